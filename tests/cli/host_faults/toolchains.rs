//! Toolchains as they are installed outside the system's folders, and toolchains that are broken.

use std::process::Command;

use super::THREE_JAVA;
use crate::world::{Ran, SUM_SH, World, c_main};

/// With this folder of the world first on the PATH, and a cache of its own.
fn with_tools(world: &World, folder: &str, arguments: &str) -> Command {
    let mut command = world.judge_command_with_own_cache(arguments);
    command.env(
        "PATH",
        format!("{}:/usr/bin:/bin", world.path(folder).display()),
    );
    command
}

/// Builds `libthree.so` in this folder. Its function `three` gives 3.
fn build_library(world: &World, folder: &str) {
    world.file(
        &format!("{folder}/three.c"),
        "int three(void) { return 3; }\n",
    );
    let build = format!("cd {folder} && gcc -shared -fPIC three.c -o libthree.so && rm three.c");
    world.run("sh", &["-c", &build]).exits(0);
}

const USES_THREE: &str = r#"int three(void); printf("%d", three());"#;

#[test]
fn a_compilers_own_libraries_are_found_at_run_time() {
    needs!("gcc");
    for (folder, is_on_library_path) in [("gcc/lib64", false), ("elsewhere/x86_64", true)] {
        let world = World::with_sum();
        build_library(&world, folder);
        let library = world.path(folder);
        world.file("gcc/lib/README", "");
        world.file(
            "gcc/bin/gcc",
            format!("#!/bin/sh\nexec /usr/bin/gcc \"$@\" -L{library:?} -lthree\n"),
        );
        world.file("a.c", c_main(USES_THREE));
        let mut run = with_tools(&world, "gcc/bin", "run sum a.c");
        if is_on_library_path {
            run.env("LD_LIBRARY_PATH", library);
        }
        Ran::of(&mut run).exits(0);
    }
}

#[test]
fn the_library_path_opens_nothing_but_libraries() {
    needs_landlock!();
    let world = World::with_sum();
    world.file("tools/bin/bash", "#!/bin/sh\nexec /bin/bash \"$@\"\n");
    world.file("course/answer", "3\n");
    world.file("a.sh", format!("cat {:?}\n", world.path("course/answer")));
    let mut run = with_tools(&world, "tools/bin", "run sum a.sh");
    Ran::of(run.env("LD_LIBRARY_PATH", world.path("course")))
        .exits(1)
        .says("Permission denied");
}

/// Stands in for bash, and cannot start without its library.
const NEEDY_BASH: &str = r#"#include <unistd.h>
int three(void);
int main(int count, char **arguments) { three(); return execv("/bin/bash", arguments); }
"#;

#[test]
fn a_tool_may_load_libraries_from_a_sibling_folder() {
    needs!("gcc");
    let world = World::with_sum();
    build_library(&world, "packages/three/lib");
    world.file("packages/bash/bin/bash.c", NEEDY_BASH);
    let build = "cd packages/bash/bin && gcc bash.c -o bash -L../../three/lib -lthree \
                 '-Wl,-rpath,$ORIGIN/../../three/lib'";
    world.run("sh", &["-c", build]).exits(0);
    world.file("a.sh", "echo 3\n");
    Ran::of(&mut with_tools(&world, "packages/bash/bin", "run sum a.sh")).exits(0);
}

#[test]
fn a_tool_from_homebrew_may_use_the_other_packages() {
    let world = World::with_sum();
    world.file(
        "brew/Cellar/helper/1/bin/helper",
        "#!/bin/sh\nexec /bin/bash \"$@\"\n",
    );
    let helper = world.path("brew/opt/helper/bin/helper");
    world.file(
        "brew/Cellar/bash/5/bin/bash",
        format!("#!/bin/sh\nexec {helper:?} \"$@\"\n"),
    );
    let link = "cd brew && mkdir opt bin && ln -s ../Cellar/helper/1 opt/helper \
                && ln -s ../Cellar/bash/5/bin/bash bin/bash";
    world.run("sh", &["-c", link]).exits(0);
    world.file("a.sh", "echo 3\n");
    Ran::of(&mut with_tools(&world, "brew/bin", "run sum a.sh")).exits(0);
}

#[test]
fn javac_is_found_behind_a_shim() {
    needs!("javac");
    let world = World::with_sum();
    let javac = which::which("javac").unwrap();
    world.file("jenv/version", javac.display().to_string());
    let version = world.path("jenv/version");
    world.file(
        "jenv/shims/javac",
        format!("#!/bin/sh\nexec \"$(cat {version:?})\" \"$@\"\n"),
    );
    world.file("A.java", THREE_JAVA);
    Ran::of(&mut with_tools(&world, "jenv/shims", "run sum A.java")).exits(0);
}

#[test]
fn java_8_works() {
    let Some(home) = std::env::var_os("JAVA8_HOME") else {
        crate::world::skip("JAVA8_HOME is not set");
        return;
    };
    let world = World::with_sum();
    world.file("A.java", THREE_JAVA);
    world.file(
        "B.java",
        "public class B { public static void main(String[] a) { var b = 3; } }",
    );
    let bin = format!("{}/bin", home.display());
    let ran = Ran::of(&mut with_tools(
        &world,
        &bin,
        "run sum A.java B.java --json -",
    ));
    assert_eq!(ran.verdicts(), ["AC", "CE"], "{ran}");
}

#[test]
fn a_runtime_that_cannot_run_anything_gives_no_verdict() {
    let world = World::with_sum();
    world.file("a.sh", "echo 3\n");
    for broken in [
        "echo 'cannot load libtinfo' >&2; exit 127",
        "echo 'Welcome!'; exec /bin/bash \"$@\"",
    ] {
        world.file("tools/bin/bash", format!("#!/bin/sh\n{broken}\n"));
        let ran = Ran::of(&mut with_tools(
            &world,
            "tools/bin",
            "run sum a.sh --json -",
        ));
        ran.exits(3).says("a trivial program in Bash");
        assert_eq!(ran.verdicts(), ["JE"]);
    }
}

#[test]
fn a_checker_whose_runtime_cannot_start_rejects_nobody() {
    let world = World::with_sum();
    world.file("sum/problem.toml", "checker = 'check.sh'\n");
    world.file("sum/check.sh", "exit 0\n");
    world.file("tools/bin/bash", "#!/bin/sh\nexit 1\n");
    world.file("right", SUM_SH);
    Ran::of(&mut with_tools(&world, "tools/bin", "run sum right"))
        .exits(3)
        .says("the checker cannot be trusted");
}

#[test]
fn a_compiler_that_has_broken_since_it_last_worked_gives_no_compile_error() {
    needs!("gcc");
    let world = World::with_sum();
    let helper = world.path("gcc/libexec/cc1");
    world.file(
        "gcc/bin/gcc",
        format!("#!/bin/sh\nexec {helper:?} \"$@\"\n"),
    );
    world.file("gcc/libexec/cc1", "#!/bin/sh\nexec /usr/bin/gcc \"$@\"\n");
    world.file("bad.c", "oops");
    world.file("wrong.c", c_main(""));
    let run = |names: &str| {
        Ran::of(&mut with_tools(
            &world,
            "gcc/bin",
            &format!("run sum {names} --json -"),
        ))
    };
    assert_eq!(run("bad.c wrong.c").verdicts(), ["CE", "WA"]);

    std::fs::remove_file(helper).unwrap();
    world.file("right.c", c_main(r#"puts("3");"#));
    assert_eq!(run("right.c").verdicts(), ["JE"]);
}

/// Its compiler needs 3 s to fill its own cache, and no time after that.
const SLOW_WHEN_COLD: &str = r#"
compile_time_limit = '0.1s'
[languages.slow]
extensions = ['slow']
tool = ['sh']
compile = ['{tool}', '-c', 'test -e {shared}/warm || { sleep 3; touch {shared}/warm; }']
run = ['{tool}', '{dir}/{entry}']
hello = 'echo hello'
"#;

#[test]
fn filling_a_compilers_own_cache_is_not_charged_to_the_first_program() {
    let world = World::with_sum();
    world.file("judge.toml", SLOW_WHEN_COLD);
    world.file("a.slow", SUM_SH);
    world.judge_with_own_cache("run sum a.slow").exits(0);
}

#[test]
fn go_builds_from_a_cold_cache_within_a_packages_limit() {
    needs!("go");
    let world = World::new();
    world.file(
        "p/problem.yaml",
        "limits:\n  time_limit: 2\n  compilation_time: 2\n",
    );
    world.test("p/data/secret/1", "\n", "3\n");
    world.file(
        "a.go",
        "package main\nimport \"fmt\"\nfunc main() { fmt.Println(3) }\n",
    );
    // Since Go 1.20 the library is not installed ready built. With this flag it never was.
    world.file("judge.toml", "[languages.go]\nflags = ['-trimpath']\n");
    world.judge_with_own_cache("run p a.go").exits(0);
}

#[test]
fn an_include_folder_that_the_sandbox_shuts_is_the_fault_of_the_settings() {
    needs_landlock!();
    needs!("gcc");
    let world = World::with_sum();
    world.file("library/three.h", "#define THREE \"3\"\n");
    let library = world.path("library").display().to_string();
    let code = format!("#include <three.h>\n{}", c_main("puts(THREE);"));
    let flags = format!("[languages.c]\nflags = ['-I{library}']\n");
    world.file("judge.toml", &flags);
    world
        .expect("JE", "a.c", &code, "")
        .says("add it to `readable` under [languages.c]");
    world.expect("CE", "b.c", "oops", "");
    world.file("judge.toml", format!("{flags}readable = ['{library}']\n"));
    world.expect("AC", "a.c", &code, "");
}
