//! `judge.toml`, the order of settings, and the usual mistakes.

use crate::world::{Ran, SUM_SH, World, c_main, project_file};

#[test]
fn flags_beat_the_problem_which_beats_the_project() {
    let world = World::with_sum();
    world.file(
        "judge.toml",
        "\u{feff}time_limit = 7\r\nmemory_limit = '100M'\r\n",
    );
    world.file("deep/er/p", SUM_SH);
    let result = |options: &str| {
        let run = format!("run ../../sum p {options} --json -");
        world.judge_from("deep/er", &run).first_result()
    };

    let from_files = result("");
    assert_eq!(from_files["time_limit_ms"], 1000);
    assert_eq!(from_files["memory_limit_kib"], 100 * 1024);
    let from_flags = result("--time-limit 1.5s --memory-limit 1G");
    assert_eq!(from_flags["time_limit_ms"], 1500);
    assert_eq!(from_flags["memory_limit_kib"], 1024 * 1024);
}

#[test]
fn a_submissions_own_settings_never_count() {
    let world = World::with_sum();
    world.file("mine/judge.toml", "tolerance = 100\n");
    world.file("mine/a.sh", "echo 4\n");
    assert_eq!(world.result("sum mine")["verdict"], "WA");
    world.judge_from("mine", "run ../sum .").exits(1);
}

/// The project's own `judge.toml`, with every example in its comments switched on.
fn every_example_setting() -> String {
    let mut settings = String::new();
    for line in project_file("judge.toml").lines() {
        let Some(comment) = line.strip_prefix("# ") else {
            continue;
        };
        if comment.contains(" = ") || comment.starts_with('[') {
            settings += comment;
            settings += "\n";
        }
    }
    settings
}

const CHANGES_TO_C: &str = "\
[languages.c]
flags = ['-DTHREE=3']
time_factor = 2.5
memory_allowance = '100M'
";

#[test]
fn a_language_can_be_added_or_changed() {
    needs!("perl", "gcc");
    let world = World::with_sum();
    world.file("judge.toml", every_example_setting() + CHANGES_TO_C);
    world.expect("AC", "a.pl", "print 3;", "");
    world.expect("CE", "b.pl", "print (;", "");
    let needs_the_changes = c_main(r#"fill(60); printf("%d", THREE);"#);
    let ran = world.expect("AC", "a.c", needs_the_changes, "--memory-limit 16M");
    assert_eq!(ran.first_result()["time_limit_ms"], 2500);
}

/// Judges a right program on A+B with this file added, and sees that the command is refused.
#[track_caller]
fn refusal_of(file: &str, text: &str) -> Ran {
    let world = World::with_sum();
    world.file(file, text);
    world.file("p", SUM_SH);
    let ran = world.judge("run sum p");
    ran.exits(2);
    ran
}

fn assert_faults_of_judge_toml_are_named() {
    let refusal = |text: &str| refusal_of("judge.toml", text);
    refusal("\ntime_limt = 2\n")
        .says("judge.toml:2: unknown key `time_limt`")
        .says("did you mean `time_limit`?");
    refusal("Compare = 'lines'\n")
        .says("judge.toml:1: unknown key `Compare`")
        .says("did you mean `compare`?");
    refusal("compare = 'token'\n")
        .says("judge.toml:1: unknown value `token`")
        .says("did you mean `tokens`?");
    refusal("\n\nmemory_limit = 'lots'\n")
        .says("judge.toml:3: `lots` is not a size")
        .says("like 256M");
    refusal("time_limit = 2s\n")
        .says("judge.toml:1: ")
        .says("quote");
    refusal("jobs = 0\n").says("judge.toml:1: ").says("nonzero");
    refusal("format = 2\nnew_key = 1\n")
        .says("judge.toml:1: format 2 is not known")
        .says("upgrade judge");
    refusal("[languages.pyton]\ntime_factor = 2\n")
        .says("judge.toml:1: [languages.pyton] is a new language")
        .says("did you mean `python`?");
    refusal("[languages.c]\nrun = ['{dri}/main']\n")
        .says("judge.toml:1: [languages.c] uses {dri}")
        .says("dir");
}

fn assert_faults_of_problem_toml_are_named() {
    let refusal = |text: &str| refusal_of("sum/problem.toml", text);
    refusal("\nchecker = { path = 'tests', convension = 'kattis' }\n")
        .says("problem.toml:2: unknown key")
        .says("did you mean `convention`?");
    refusal("reference = 'test'\n")
        .says("problem.toml:1: `test` does not exist")
        .says("did you mean `tests`?");
    refusal("input_file = '../x'\n")
        .says("problem.toml:1: ")
        .says("plain file name");
}

#[test]
fn a_bad_setting_is_named_with_its_line_and_a_suggestion() {
    assert_faults_of_judge_toml_are_named();
    assert_faults_of_problem_toml_are_named();
    refusal_of("sum/submissions/acepted/p", "")
        .says("not a verdict")
        .says("did you mean `accepted`?");
}

/// Each slip, and the texts that its error must have.
const SLIPS: [(&str, &[&str]); 11] = [
    (
        "run a.sh sum",
        &["the problem or folder of tests comes first"],
    ),
    (
        "run smu a.sh",
        &["there is no problem or folder named `smu`", "sum"],
    ),
    ("run sum b.sh", &["cannot read b.sh", "spelling"]),
    ("run sum", &["judge run sum a.cpp"]),
    ("run cased a.sh", &["name the file exactly"]),
    (
        "run sum a.sh --language c++",
        &["unknown language `c++`", "cpp"],
    ),
    ("run sum --json a.sh", &["cannot be written over"]),
    ("run sum a.sh --language py", &["did you mean `python`?"]),
    ("grade class week1", &["the assignment comes first"]),
    ("stress sum a.sh", &["sum has no generator", "--generator"]),
    ("solve sum sum/tests/1.in", &["no reference solution"]),
];

#[test]
fn the_usual_slips_on_the_command_line_say_what_to_do() {
    let world = World::with_sum();
    world.file("a.sh", SUM_SH);
    world.file("class/a.sh", SUM_SH);
    world.file("cased/Problem.toml", "");
    world.test("cased/1", "", "");
    for (arguments, texts) in SLIPS {
        let ran = world.judge(arguments);
        ran.exits(2);
        for text in texts {
            ran.says(text);
        }
    }
    world
        .judge("run sum/tests a.sh")
        .exits(0)
        .says("give the folder above");
}

#[test]
fn a_report_never_replaces_what_the_command_reads() {
    let world = World::with_sum();
    world.file("class/a.sh", SUM_SH);
    world.file("people.csv", "id\na\n");
    world.judge("run sum class/a.sh --json saved.json").exits(0);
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
    world.file("p", SUM_SH);
    world.judge("run sum p --json saved.json").exits(0);
    let saved = world.read("saved.json");
    world.file("marked.json", format!("\u{feff}{saved}"));
    let again = world.judge("report marked.json --json -");
    assert_eq!(again.exits(0).stdout, saved);
}

#[test]
fn a_program_that_grading_passes_over_is_named() {
    let world = World::with_sum();
    world.file("class/a/sum.sh", SUM_SH);
    world.file("class/a/later.sh", "echo 3\n");
    world
        .judge("grade sum class")
        .says("passed over `later.sh`");
}

#[test]
fn an_unusable_cache_costs_only_a_warning() {
    let world = World::with_sum();
    world.file("p", SUM_SH);
    world.file("cache", "a file, not a folder");
    world
        .judge_with_own_cache("run sum p")
        .exits(0)
        .says("Set XDG_CACHE_HOME");
}

#[test]
fn a_closed_pipe_loses_neither_the_report_nor_the_exit_status() {
    let world = World::with_sum();
    world.file("p", "#!/bin/sh\n");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = world.judge_command("run sum p --json out.json");
    let ran = Ran::of(command.stdout(writer));
    assert_eq!(ran.exits(1).stderr, "");
    assert!(world.read("out.json").contains("\"WA\""));
}

/// Runs its arguments with a disk of 256 KiB for scratch files.
#[cfg(target_os = "linux")]
const ON_A_SMALL_DISK: &str =
    r#"mount -t tmpfs -o size=256k none small && TMPDIR=small exec "$0" "$@""#;

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_the_hosts_fault() {
    needs!("gcc", "unshare");
    let world = World::with_sum();
    let full = std::fs::File::create("/dev/full").unwrap();
    Ran::of(world.judge_command("list").stdout(full))
        .exits(3)
        .says("free some space");
    if !crate::world::is_root_or_skip("a disk of the test's own needs root") {
        return;
    }

    world.file("small/.keep", "");
    world.file(
        "writes",
        "#!/bin/sh\nhead -c 900000 /dev/zero > notes && echo 3\n",
    );
    // The comment makes the source new to the cache, so that it has to be built.
    let comment = format!("/* {} */", world.path("").display());
    let big_program = format!("char data[900000] = {{1}}; {comment} int main(void) {{}}");
    world.file("big.c", big_program);
    let wrapper = ["unshare", "--mount", "sh", "-c", ON_A_SMALL_DISK];
    let run = "run sum writes big.c -j 1 --json -";
    let ran = Ran::of(&mut world.judge_command_under(&wrapper, run));
    ran.exits(3).says("free some space");
    assert_eq!(ran.verdicts(), ["JE", "JE"]);
}

/// The commands that `judge --help` lists.
fn commands_in(help: &str) -> Vec<&str> {
    let (groups, _) = help.split_once("\nOptions:\n").unwrap();
    let entries = groups.lines().filter_map(|line| line.strip_prefix("  "));
    entries
        .filter_map(|entry| entry.split(' ').next())
        .collect()
}

#[test]
fn every_command_has_examples_completions_and_a_manual_section() {
    let world = World::new();
    let help = world.judge("--help");
    let manual = world.judge("man");
    let completions = world.judge("completions bash");
    let commands = commands_in(&help.stdout);
    assert!(commands.len() >= 13, "{commands:?}");
    for command in commands {
        let own_help = world.judge(&format!("{command} --help"));
        own_help.says("Examples:").says(&format!("judge {command}"));
        manual.says(&format!("JUDGE {}", command.to_uppercase()));
        completions.says(&format!("judge,{command})"));
    }
}
