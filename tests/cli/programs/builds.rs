//! Compilers that are missing or broken, the cache of builds, and what is precompiled.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::process::Stdio;

use walkdir::WalkDir;

use crate::world::{Ran, SUM_SH, World, column, skip};

#[test]
fn a_missing_or_broken_compiler_is_never_a_compile_error() {
    let world = World::with_sum();
    world.file("a.cpp", "int main() {}");
    world.file("sum/submissions/accepted/a.cpp", "int main() {}");
    world.file("sum/submissions/accepted/p", SUM_SH);
    let with_own_tools = |arguments: &str| {
        let mut command = world.judge_command(arguments);
        Ran::of(command.env("PATH", world.path("tools/bin")))
    };

    let missing = with_own_tools("run sum a.cpp --json -");
    missing.exits(3).says("install g++");
    assert_eq!(missing.verdicts(), ["JE"]);
    with_own_tools("run sum")
        .exits(0)
        .says("skipped: C++20 needs `g++`");

    let broken_compiler = "#!/bin/sh\necho 'cannot execute cc1plus' >&2\nexit 1\n";
    world.file("tools/bin/g++", broken_compiler);
    let broken = with_own_tools("run sum a.cpp --json -");
    broken.exits(3).says("cannot build a trivial program");
    assert_eq!(broken.verdicts(), ["JE"]);
    with_own_tools("doctor")
        .exits(1)
        .says("cannot execute cc1plus");
}

/// A language whose builds can be told apart: each prints the process id of its compiler.
/// Three of them fill the cache.
const STAMPING: &str = "\
cache_limit = '1M'
[languages.stamp]
extensions = ['st']
tool = ['sh']
run = ['{tool}', '{dir}/out']
compile = ['{tool}', '-c', 'head -c 300000 /dev/zero > pad; echo echo $$ > out']
";

/// The stamp is a wrong answer, so the test's message quotes it.
fn stamp_in(ran: &Ran) -> String {
    let result = ran.exits(1).first_result();
    column(&result["tests"], "message").remove(0)
}

fn stamp_of(world: &World, source: &str) -> String {
    stamp_in(&world.judge_with_own_cache(&format!("run sum {source} --json -")))
}

/// The stamps that six commands get when they all start at once.
fn stamps_of_a_race(world: &World, source: &str) -> Vec<String> {
    let mut racers = Vec::new();
    for _ in 0..6 {
        let mut command = world.judge_command_with_own_cache(&format!("run sum {source} --json -"));
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        racers.push(command.spawn().unwrap());
    }
    let mut stamps = Vec::new();
    for racer in racers {
        let ran = Ran::from(racer.wait_with_output().unwrap());
        stamps.push(stamp_in(&ran));
    }
    stamps
}

#[test]
fn builds_are_cached_by_content_shared_safely_and_trimmed() {
    let world = World::with_sum();
    world.file("judge.toml", STAMPING);
    world.file("a.st", "a");
    world.file("same.st", "a");

    let stamps = stamps_of_a_race(&world, "a.st");
    let first = &stamps[0];
    assert!(stamps.iter().all(|stamp| stamp == first), "{stamps:?}");
    assert_eq!(&stamp_of(&world, "same.st"), first);
    for version in 0..8 {
        world.file("a.st", version.to_string());
        assert_ne!(&stamp_of(&world, "a.st"), first);
    }
    assert_eq!(world.entries("cache/judge/entries").len(), 3);
}

/// A stand-in for `bits/stdc++.h`, since the real one would take a minute here.
const SMALL_HEADER: &str = "#include <cstdio>
#ifdef MINE
const int three = 4;
#else
const int three = 3;
#endif
";

/// A program that prints the header's `three`. The number makes it differ from others.
fn user_of_header(number: u32) -> String {
    let main = format!(r#"int main() {{ printf("%d", three); return {number} * 0; }}"#);
    format!("#include <bits/stdc++.h>\n{main}\n")
}

/// The files in the cache that have this name.
fn cached(world: &World, name: &str) -> Vec<PathBuf> {
    let entries = WalkDir::new(world.path("cache")).into_iter().flatten();
    let named = entries.filter(|entry| entry.file_name() == name);
    named.map(|entry| entry.into_path()).collect()
}

fn world_with_small_header() -> World {
    let world = World::with_sum();
    world.file("inc/bits/stdc++.h", SMALL_HEADER);
    use_small_header(&world, "");
    for number in 0..8 {
        let code = format!("// a comment\n{}", user_of_header(number));
        world.file(&format!("{number}.cpp"), code);
    }
    world
}

fn use_small_header(world: &World, other_settings: &str) {
    let include = world.path("inc").display().to_string();
    let settings = format!("flags = ['-isystem', '{include}']\nreadable = ['{include}']\n");
    world.file(
        "judge.toml",
        format!("{other_settings}\n[languages.cpp]\n{settings}"),
    );
}

fn verdicts_of(world: &World, names: &str) -> Vec<String> {
    let ran = world.judge_with_own_cache(&format!("run sum {names} -j 1 --json -"));
    ran.verdicts()
}

#[test]
fn the_header_is_precompiled_for_many_programs_and_changes_none() {
    needs!("g++");
    let world = world_with_small_header();
    world.file("macro.cpp", format!("#define MINE\n{}", user_of_header(0)));
    world.file("broken.cpp", user_of_header(0) + "oops");
    world.file("own/main.cpp", user_of_header(0));
    world.file(
        "own/cstdio",
        "#define MINE\nextern \"C\" int printf(const char *, ...);",
    );
    let without_header = verdicts_of(&world, "own");
    let many = "0.cpp 1.cpp 2.cpp 3.cpp 4.cpp 5.cpp macro.cpp broken.cpp";
    std::fs::remove_dir_all(world.path("cache")).unwrap();
    assert_eq!(
        verdicts_of(&world, many),
        ["AC", "AC", "AC", "AC", "AC", "AC", "WA", "CE"]
    );
    assert_eq!(cached(&world, "stdc++.h.gch").len(), 1);
    assert_eq!(verdicts_of(&world, "own"), without_header);
}

#[test]
fn the_header_is_kept_from_the_second_edit_on_if_the_cache_has_room() {
    needs!("g++");
    let world = world_with_small_header();
    assert_eq!(verdicts_of(&world, "0.cpp 1.cpp"), ["AC", "AC"]);
    use_small_header(&world, "cache_limit = '100M'");
    assert_eq!(verdicts_of(&world, "2.cpp"), ["AC"]);
    assert!(cached(&world, "stdc++.h.gch").is_empty());

    use_small_header(&world, "");
    world.file("debug.h", "#define DEBUG(x)\n");
    world.file("3.cpp", user_of_header(3) + "#include \"debug.h\"\n");
    assert_eq!(verdicts_of(&world, "3.cpp"), ["AC"]);
    assert_eq!(cached(&world, "stdc++.h.gch").len(), 1);

    world.file("inc/bits/stdc++.h", SMALL_HEADER.replace('3', "5"));
    assert_eq!(verdicts_of(&world, "4.cpp"), ["WA"]);
}

/// Its compiler spends 0.4 s on starting, unless that has been done for it, and then as many tenths of
/// a second as the source says. The program tells how it was built.
const SLOW_TO_START: &str = r#"
compile_time_limit = '900ms'
[languages.slow]
extensions = ['slow']
tool = ['perl']
hello = '0'
precompile = ['{tool}', '-e', '1 while (times)[0] + (times)[1] < 0.4; open F, ">started"']
precompiled = ['{precompiled}/started']
compile = ['{tool}', '-e', '''
  ($source, $started) = @ARGV; open S, $source; $time = <S> / 10 + ($started && -e $started ? 0 : 0.4);
  1 while (times)[0] + (times)[1] < $time; open F, ">out"; print F "print 3; warn q(built from $started)"
''', '{entry}', '{flags}']
run = ['{tool}', '{dir}/out']
"#;

#[test]
fn nothing_builds_from_precompiled_work_that_would_run_out_of_time_without() {
    needs!("perl");
    let world = World::with_sum();
    world.file("judge.toml", SLOW_TO_START);
    let run = |tenths: &str| {
        world.file("a.slow", tenths);
        world.judge_with_own_cache("run sum a.slow -v")
    };
    run("7").exits(1).says("the compiler ran out of time");
    run("1").exits(0).says("started");
    run("7").exits(1).says("the compiler ran out of time");
    run("4").exits(0).never_says("started");
}

#[test]
fn the_java_compiler_starts_from_an_archive_that_may_be_damaged() {
    needs!("javac");
    let world = World::with_sum();
    let edit = |number: u32| {
        let body = format!("System.out.println({number});");
        world.file(
            "A.java",
            format!("class A {{ public static void main(String[] a) {{ {body} }} }}"),
        );
        verdicts_of(&world, "A.java")
    };
    assert_eq!(edit(1), ["WA"]);
    assert!(cached(&world, "javac.jsa").is_empty());
    assert_eq!(edit(2), ["WA"]);
    let [archive] = &cached(&world, "javac.jsa")[..] else {
        skip("javac has made no archive, which takes version 13");
        return;
    };

    // With its size and time as before, the cache cannot tell.
    let metadata = archive.metadata().unwrap();
    let mut file = File::options().write(true).open(archive).unwrap();
    file.seek(SeekFrom::Start(metadata.len() / 4)).unwrap();
    file.write_all(&vec![0xff; metadata.len() as usize / 2])
        .unwrap();
    file.set_modified(metadata.modified().unwrap()).unwrap();
    assert_eq!(edit(3), ["AC"]);
}
