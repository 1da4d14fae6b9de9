//! `judge.toml`, the order of settings, and the usual mistakes.

use std::process::Stdio;

use crate::world::{PROJECT, Ran, SUM_SH, World, is_root, skip};

#[test]
fn flags_beat_the_problem_which_beats_the_project() {
    let world = World::with_sum();
    world
        .file(
            "judge.toml",
            "\u{feff}time_limit = 7\r\nmemory_limit = '100M'\r\n",
        )
        .file("deep/er/p", SUM_SH);
    let limits = |options: &str| {
        let ran = Ran::of(
            world
                .judge_command(&format!("run ../../sum p {options} --json -"))
                .current_dir(world.path("deep/er")),
        );
        ["time_limit_ms", "memory_limit_kib"]
            .map(|field| ran.json()["results"][0][field].as_u64().unwrap())
    };
    assert_eq!(limits(""), [1000, 102_400]);
    assert_eq!(
        limits("--time-limit 1.5s --memory-limit 1G"),
        [1500, 1 << 20]
    );
}

#[test]
fn a_submissions_own_settings_never_count() {
    let world = World::with_sum();
    world
        .file("mine/judge.toml", "tolerance = 100\n")
        .file("mine/a.sh", "echo 4\n");
    assert_eq!(world.result("sum mine")["verdict"], "WA");
    Ran::of(
        world
            .judge_command("run ../sum .")
            .current_dir(world.path("mine")),
    )
    .exits(1);
}

#[test]
fn a_language_can_be_added_or_changed() {
    needs!("perl", "gcc");
    let world = World::with_sum();
    // The project's own file, with every example in it switched on.
    let commented = std::fs::read_to_string(format!("{PROJECT}/judge.toml")).unwrap();
    let examples = commented
        .lines()
        .filter_map(|line| line.strip_prefix("# "))
        .filter(|line| line.contains(" = ") || line.starts_with('['));
    let more =
        "\n[languages.c]\nflags = ['-DTHREE=3']\ntime_factor = 2.5\nmemory_allowance = '100M'\n";
    world.file("judge.toml", examples.collect::<Vec<_>>().join("\n") + more);
    world.expect("AC", "a.pl", "print 3;", "");
    world.expect("CE", "b.pl", "print (;", "");
    let ran = world.expect(
        "AC",
        "a.c",
        crate::world::c_main("fill(60); printf(\"%d\", THREE);"),
        "--memory-limit 16M",
    );
    assert_eq!(ran.json()["results"][0]["time_limit_ms"], 2500);
}

#[test]
fn a_bad_setting_is_named_with_its_line_and_a_suggestion() {
    for (file, text, error, help) in [
        (
            "judge.toml",
            "\ntime_limt = 2\n",
            "judge.toml:2: unknown key `time_limt`",
            "did you mean `time_limit`?",
        ),
        (
            "judge.toml",
            "Compare = 'lines'\n",
            "judge.toml:1: unknown key `Compare`",
            "did you mean `compare`?",
        ),
        (
            "judge.toml",
            "compare = 'token'\n",
            "judge.toml:1: unknown value `token`",
            "did you mean `tokens`?",
        ),
        (
            "judge.toml",
            "\n\nmemory_limit = 'lots'\n",
            "judge.toml:3: `lots` is not a size",
            "like 256M",
        ),
        ("judge.toml", "time_limit = 2s\n", "judge.toml:1: ", "quote"),
        ("judge.toml", "jobs = 0\n", "judge.toml:1: ", "nonzero"),
        (
            "judge.toml",
            "format = 2\nnew_key = 1\n",
            "judge.toml:1: format 2 is not known",
            "upgrade judge",
        ),
        (
            "judge.toml",
            "[languages.pyton]\ntime_factor = 2\n",
            "judge.toml:1: [languages.pyton] is a new language",
            "did you mean `python`?",
        ),
        (
            "judge.toml",
            "[languages.c]\nrun = ['{dri}/main']\n",
            "judge.toml:1: [languages.c] uses {dri}",
            "dir",
        ),
        (
            "sum/problem.toml",
            "\nchecker = { path = 'tests', convension = 'kattis' }\n",
            "problem.toml:2: unknown key",
            "did you mean `convention`?",
        ),
        (
            "sum/problem.toml",
            "reference = 'test'\n",
            "problem.toml:1: `test` does not exist",
            "did you mean `tests`?",
        ),
        (
            "sum/problem.toml",
            "input_file = '../x'\n",
            "problem.toml:1: ",
            "plain file name",
        ),
        (
            "sum/submissions/acepted/p",
            "",
            "not a verdict",
            "did you mean `accepted`?",
        ),
    ] {
        World::with_sum()
            .file(file, text)
            .file("p", SUM_SH)
            .judge("run sum p")
            .exits(2)
            .says(error)
            .says(help);
    }
}

#[test]
fn the_usual_slips_on_the_command_line_say_what_to_do() {
    let world = World::with_sum();
    world
        .file("a.sh", SUM_SH)
        .file("cased/Problem.toml", "")
        .file("cased/1.in", "")
        .file("cased/1.ans", "");
    world
        .judge("run a.sh sum")
        .exits(2)
        .says("the problem or folder of tests comes first");
    world
        .judge("run smu a.sh")
        .exits(2)
        .says("there is no problem or folder named `smu`")
        .says("sum");
    world
        .judge("run sum b.sh")
        .exits(2)
        .says("cannot read b.sh")
        .says("spelling");
    world.judge("run sum").exits(2).says("judge run sum a.cpp");
    world
        .judge("run cased a.sh")
        .exits(2)
        .says("name the file exactly");
    world
        .judge("run sum a.sh --language c++")
        .exits(2)
        .says("unknown language `c++`")
        .says("cpp");
    world
        .judge("run sum --json a.sh")
        .exits(2)
        .says("cannot be written over");
    world
        .judge("run sum a.sh --language py")
        .exits(2)
        .says("did you mean `python`?");
    world
        .judge("run sum/tests a.sh")
        .exits(0)
        .says("give the folder above");
    world
        .file("class/a.sh", SUM_SH)
        .judge("grade class week1")
        .exits(2)
        .says("the assignment comes first");
    world
        .judge("stress sum a.sh")
        .exits(2)
        .says("sum has no generator")
        .says("--generator");
    world
        .judge("solve sum sum/tests/1.in")
        .exits(2)
        .says("no reference solution");
}

#[test]
fn a_report_never_replaces_what_the_command_reads() {
    let world = World::with_sum();
    world
        .file("class/a.sh", SUM_SH)
        .file("people.csv", "id\na\n")
        .judge("run sum class/a.sh --json saved.json")
        .exits(0);
    for (command, victim) in [
        (
            "run sum class/a.sh --json sum/problem.toml",
            "sum/problem.toml",
        ),
        (
            "run sum class/a.sh --gradescope sum/tests/1.ans",
            "sum/tests/1.ans",
        ),
        (
            "grade sum class --roster people.csv --csv=./people.csv",
            "people.csv",
        ),
        ("report saved.json --csv saved.json", "saved.json"),
    ] {
        let before = world.read(victim);
        world
            .judge(command)
            .exits(2)
            .says("a file that judge reads");
        assert_eq!(world.read(victim), before);
    }
    world.judge("run sum class/a.sh --json saved.json").exits(0);
}

#[test]
fn results_that_an_editor_saved_again_still_open() {
    let world = World::with_sum();
    world
        .file("p", SUM_SH)
        .judge("run sum p --json saved.json")
        .exits(0);
    let again = world
        .file(
            "marked.json",
            format!("\u{feff}{}", world.read("saved.json")),
        )
        .judge("report marked.json --json -");
    assert_eq!(again.exits(0).stdout, world.read("saved.json"));
}

#[test]
fn a_program_that_grading_passes_over_is_named() {
    let world = World::with_sum();
    world
        .file("class/a/sum.sh", "echo 4\n")
        .file("class/a/later.sh", SUM_SH)
        .judge("grade sum class")
        .says("passed over `later.sh`");
}

#[test]
fn an_unusable_cache_costs_only_a_warning() {
    let world = World::with_sum();
    world
        .file("p", SUM_SH)
        .file("cache", "a file, not a folder");
    Ran::of(
        world
            .judge_command("run sum p")
            .env("XDG_CACHE_HOME", world.path("cache")),
    )
    .exits(0)
    .says("Set XDG_CACHE_HOME");
}

#[test]
fn a_closed_pipe_loses_neither_the_report_nor_the_exit_status() {
    let world = World::with_sum();
    let closed = std::io::pipe().unwrap().1;
    let ran = Ran::of(
        world
            .file("p", "#!/bin/sh\n")
            .judge_command("run sum p --json out.json")
            .stdout(closed),
    );
    assert_eq!(ran.exits(1).stderr, "");
    assert!(world.read("out.json").contains("\"WA\""));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_the_hosts_fault() {
    needs!("gcc", "unshare");
    let world = World::with_sum();
    let full = std::fs::File::create("/dev/full").map(Stdio::from).unwrap();
    Ran::of(world.judge_command("list").stdout(full))
        .exits(3)
        .says("free some space");
    if is_root() || skip("a disk of the test's own needs root") {
        world.file("small/.keep", "").file(
            "writes",
            "#!/bin/sh\nhead -c 900000 /dev/zero > notes && echo 3\n",
        );
        world.file(
            "big.c",
            format!(
                "char data[900000] = {{1}}; /* {:?} */ int main(void) {{}}",
                world.path("")
            ),
        );
        let script = "mount -t tmpfs -o size=256k none small && TMPDIR=small exec \"$0\" run sum writes big.c -j 1 --json -";
        let ran = Ran::of(
            world
                .command("unshare")
                .args(["--mount", "sh", "-c", script])
                .arg(world.binary()),
        );
        assert_eq!(
            ran.exits(3).says("free some space").verdicts(),
            ["JE", "JE"]
        );
    }
}

#[test]
fn every_command_has_examples_completions_and_a_manual_section() {
    let world = World::new();
    let (help, manual, completions) = (
        world.judge("--help"),
        world.judge("man"),
        world.judge("completions bash"),
    );
    let listed = help
        .stdout
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.len() >= 13, "{commands:?}");
    for command in commands {
        world
            .judge(&format!("{command} --help"))
            .says("Examples:")
            .says(&format!("judge {command}"));
        manual.says(&format!("JUDGE {}", command.to_uppercase()));
        completions.says(&format!("judge,{command})"));
    }
}
