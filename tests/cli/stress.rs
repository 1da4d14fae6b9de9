//! `judge stress` and `judge harden`.

use std::fs;

use serde_json::Value;

use crate::world::{PROJECT, Ran, World, as_text, is_installed, items, project_file};

const BUILT_IN_PROBLEMS: [&str; 2] = ["bishop2", "solitaire"];
/// Their faults need a big board.
const ONLY_ON_BIG_INPUTS: [&str; 3] = ["narrow_distance.c", "small_array.rs", "deep_recursion.py"];
const NEED_TWO_PAIRS: [&str; 2] = ["keeps_state.c", "first_pair_only.py"];

const TOOL_OF_EXTENSION: [(&str, &str); 6] = [
    (".c", "gcc"),
    (".cpp", "g++"),
    (".py", "python3"),
    (".java", "javac"),
    (".js", "node"),
    (".go", "go"),
];

fn can_build(path: &str) -> bool {
    for (extension, tool) in TOOL_OF_EXTENSION {
        if path.ends_with(extension) {
            return is_installed(tool);
        }
    }
    true
}

fn is_one_of(path: &str, names: &[&str]) -> bool {
    names.iter().any(|name| path.ends_with(name))
}

/// The bundled submissions in these folders whose toolchain is here.
fn bundled(problem: &str, folders: &[&str]) -> Vec<String> {
    let mut paths = Vec::new();
    for folder in folders {
        for entry in fs::read_dir(format!("{PROJECT}/submissions/{problem}/{folder}")).unwrap() {
            paths.push(entry.unwrap().path().display().to_string());
        }
    }
    paths.retain(|path| can_build(path));
    paths
}

#[track_caller]
fn counterexample(ran: &Ran) -> Value {
    ran.json()["counterexample"].take()
}

#[track_caller]
fn failing_input(ran: &Ran) -> String {
    let found = counterexample(ran.exits(1));
    found["input"].as_str().unwrap().to_owned()
}

/// How long a well shrunk input may be.
fn most_lines(problem: &str, submission: &str) -> usize {
    if problem == "bishop2" {
        // The size, the start, the goal and six rows.
        3 + 6
    } else if is_one_of(submission, &NEED_TWO_PAIRS) {
        4
    } else {
        2
    }
}

fn assert_shrinks_to_a_tiny_valid_input(problem: &str, submission: &str) {
    let world = World::new();
    // The count ends the search, not the time, so that a busy host cannot fail it.
    let options = "--count 1000 --budget 5m --out found --json -";
    let ran = world.judge(&format!("stress {problem} '{submission}' {options}"));
    let lines = failing_input(&ran).lines().count();
    assert!(
        lines <= most_lines(problem, submission),
        "{submission}: {ran}"
    );

    world
        .judge(&format!("check {problem} --tests found --strict"))
        .exits(0);
    let reproduction = ran.stderr.split("Reproduce: judge ").nth(1).unwrap();
    world.judge(reproduction).exits(1);
}

#[test]
fn every_bundled_fault_shrinks_to_a_tiny_valid_input() {
    for problem in BUILT_IN_PROBLEMS {
        for submission in bundled(problem, &["wrong_answer", "run_time_error"]) {
            if !is_one_of(&submission, &ONLY_ON_BIG_INPUTS) {
                assert_shrinks_to_a_tiny_valid_input(problem, &submission);
            }
        }
    }
}

#[test]
fn nothing_is_found_against_accepted_submissions() {
    for problem in BUILT_IN_PROBLEMS {
        for path in bundled(problem, &["accepted"]) {
            World::new()
                .judge(&format!("stress {problem} '{path}' --count 30 --budget 5m"))
                .exits(0)
                .says("30 inputs")
                .says("No difference found");
        }
    }
}

#[test]
fn a_seed_gives_the_same_counterexample_at_any_number_of_jobs() {
    let path = format!("{PROJECT}/submissions/bishop2/wrong_answer/stops_at_visited.rs");
    let found = |options: &str| {
        let stress = format!("stress bishop2 '{path}' --budget 5m {options} --json -");
        counterexample(&World::new().judge(&stress))
    };
    assert_eq!(found("--seed 7 -j 1"), found("--seed 7 -j 5"));
    assert_ne!(
        found("--seed 7 -j 1")["seed"],
        found("--seed 8 -j 1")["seed"]
    );
}

const MAX_SUBARRAY_TOML: &str = "\
reference = 'solve.py'
validator = 'valid.py'
generators.random = 'gen.py'
";

/// Maximum subarray in `max/`, and the faulty `zero.py`. The generator gives at least four numbers.
fn max_subarray() -> World {
    let world = World::new();
    world.file("max/problem.toml", MAX_SUBARRAY_TOML);
    world.file("max/gen.py", project_file("examples/contest/gen.py"));
    world.file("max/valid.py", project_file("examples/contest/valid.py"));
    world.file("max/solve.py", project_file("examples/contest/brute.py"));
    world.file("max/tests/sample.in", "2\n1 2\n");
    world.file("zero.py", project_file("examples/contest/mine.py"));
    world
}

#[test]
fn an_all_negative_array_shrinks_to_one_element() {
    needs!("python3");
    let world = max_subarray();
    let input = |arguments: &str| {
        failing_input(&world.judge(&format!("stress {arguments} --budget 5m --json -")))
    };
    assert_eq!(input("max zero.py"), "1\n-1\n");
    let loose_tools = "zero.py --generator max/gen.py --reference max/solve.py";
    let with_validator = format!("{loose_tools} --validator max/valid.py");
    assert_eq!(input(&with_validator), "1\n-1\n");
    assert!(
        input(loose_tools).starts_with("4\n"),
        "with no validator, only the generator makes inputs"
    );

    world.file("max/valid.py", "exit(1)\n");
    world
        .judge("stress max zero.py --budget 5m")
        .exits(2)
        .says("gives an invalid input");
}

#[test]
fn gen_and_solve_work_with_a_problems_own_programs() {
    needs!("python3");
    let world = max_subarray();
    world
        .judge("gen max --out made --seed 4 --count 2 --size 3")
        .exits(0);
    assert!(world.read("made/random-5.in").starts_with("6\n"));
    let solved = world.judge("solve max made/random-5.in");
    assert_eq!(solved.stdout, world.read("made/random-5.ans"));

    let stale_recipe = "recipes = [{ name = 'r', generator = 'random', sha256 = '0000' }]\n";
    world.file(
        "max/problem.toml",
        format!("{MAX_SUBARRAY_TOML}{stale_recipe}"),
    );
    world
        .judge("gen max --out made")
        .exits(2)
        .says("the generator's output has changed");
}

/// The validator rejects any input with an `x` in it.
fn stress_with(generator: &str) -> Ran {
    let world = World::new();
    world.file("a.sh", "");
    world.file("gen.sh", generator);
    world.file("valid.sh", "! grep x\n");
    world.judge("stress a.sh --generator gen.sh --reference a.sh --validator valid.sh --count 3")
}

#[test]
fn a_useless_generator_is_pointed_out() {
    stress_with("echo $1 > input.txt")
        .exits(2)
        .says("prints nothing");
    stress_with("echo x$1")
        .exits(2)
        .says("gives an invalid input");
    stress_with("echo 1")
        .exits(0)
        .says("the same input for every seed");
    stress_with("echo $$").exits(0).says("ignores its seed");
    stress_with("echo $1").exits(0).never_says("warning");
}

#[test]
fn a_timeout_is_reported_with_its_input_and_timing() {
    let world = World::new();
    world.file("spin", "#!/bin/sh\nwhile :; do :; done\n");
    world
        .judge("stress bishop2 spin --time-limit 0.1s")
        .exits(1)
        .says("TLE counterexample  CPU time ran out: 0.")
        .says("input     2\n");
}

/// Runs `stress`, and then each command that it offers, up to the `run` that shows the verdict.
#[track_caller]
fn assert_reproduces(world: &World, arguments: &str, verdict: &str) -> String {
    let mut command = format!("stress --budget 5m {arguments}");
    while command.starts_with("stress") {
        let ran = world.judge(&command);
        ran.exits(1).says("Reproduce: judge ");
        let printed = ran.stdout + &ran.stderr;
        let (_, offer) = printed.split_once("Reproduce: judge ").unwrap();
        command = offer.lines().next().unwrap().to_owned();
    }
    let result = world.judge(&format!("{command} --json -")).first_result();
    assert_eq!(result["verdict"], verdict, "{command}");
    command
}

#[test]
fn the_line_to_reproduce_works_with_every_option() {
    let world = World::new();
    world.file("gen.sh", "echo $1\n");
    world.file("right.sh", "echo 1\n");
    world.file("my program.txt", "cat in.txt >/dev/null && echo 2\n");
    world.file("-dash.sh", "echo 2\n");
    world.file("spaced.sh", "echo ' 1'\n");
    world.file("kept/1.in", "an input with no answer\n");
    let tools = "--generator gen.sh --reference right.sh";
    for options in [
        "'my program.txt' --language shell --input-file in.txt --out a",
        "'my program.txt' --language=shell --input-file in.txt --json",
        "--out=-b -- -dash.sh",
        "-- -dash.sh",
        "spaced.sh --compare exact --out kept",
        "spaced.sh --compare lines --tolerance 0 --output-limit 1K --memory-limit 99.5M \
         --time-limit 1.5s --output-file out.txt --seed 3 --count 9 --max-size 2 -j 1 --out .",
    ] {
        assert_reproduces(&world, &format!("{tools} {options}"), "WA");
    }

    world.file(
        "confined.sh",
        format!("cat {}\n", world.path("gen.sh").display()),
    );
    assert_reproduces(&world, &format!("{tools} confined.sh --out c"), "RE");
    assert_reproduces(
        &world,
        &format!("{tools} confined.sh --out d --sandbox off"),
        "WA",
    );
}

#[test]
fn the_line_to_reproduce_keeps_a_time_limit_that_was_worked_out() {
    let world = World::new();
    world.file("k/problem.yaml", "name: One\n");
    world.test("k/data/secret/1", "1\n", "1\n");
    world.file("k/submissions/accepted/a.sh", "echo 1\n");
    world.file("gen.sh", "echo $1\n");
    world.file("two.sh", "echo 2\n");
    let command = assert_reproduces(&world, "k two.sh --generator gen.sh", "WA");
    assert!(command.contains("--time-limit 1000ms"), "{command}");
}

#[test]
fn what_was_not_tried_gets_no_tick() {
    needs!("gcc");
    let world = World::new();
    world.file("max/submissions/accepted/a.c", LARGER_OF_TWO_C);
    world.test("max/tests/1", "5 2\n", "5\n");
    world.test("max/tests/2", "2 5\n", "5\n");
    world.file("max/solve.sh", "read a b; echo $((a > b ? a : b))\n");
    world.file("max/gen.sh", "echo $(($1 % 7)) $(($1 % 5))\n");
    let settings = "reference = 'solve.sh'\ngenerators.pairs = 'gen.sh'\n";
    world.file("max/problem.toml", settings);
    world
        .judge("harden max --budget 1ms -j 1")
        .says("Time ran out before")
        .says("\n? ")
        .never_says("✓");
    world
        .judge("stress max max/solve.sh --count 0")
        .says("No input was tried")
        .never_says("✓");
}

const LARGER_OF_TWO_C: &str = r#"#include <stdio.h>
int main(void) {
  long long a, b;
  scanf("%lld %lld", &a, &b);
  if (a < b) a = b;
  printf("%lld", a);
}
"#;

/// What became of the mutant that has this line.
#[track_caller]
fn fate_of(ran: &Ran, mutated_line: &str) -> String {
    let report = ran.json();
    let mutants = items(&report["mutants"]);
    let mutant = mutants
        .iter()
        .find(|mutant| mutant["after"] == mutated_line);
    as_text(&mutant.expect(mutated_line)["fate"])
}

#[test]
fn harden_writes_tests_that_catch_what_the_samples_miss() {
    needs!("gcc");
    let world = World::new();
    world.file("max/submissions/accepted/a.c", LARGER_OF_TWO_C);
    world.file("max/submissions/accepted/b.sh", "exit 1\n");
    world.file("max/tests/sample.in", "5 2\n");
    world.file("max/solve.sh", "read a b; echo $((a > b ? a : b))\n");
    world.file("max/gen.sh", "echo $(($1 % 7)) $(($1 % 5))\n");
    world.file("max/problem.toml", "reference = 'solve.sh'\n");
    world
        .judge("harden max --json -")
        .exits(2)
        .says("max has no generator");

    let with_generator = "reference = 'solve.sh'\ngenerators.pairs = 'gen.sh'\n";
    world.file("max/problem.toml", with_generator);
    let first = world.judge("harden max --budget 15s --out max/tests --json -");
    first
        .exits(1)
        .says("accepted/a.c:5")
        .says("+ if (0) a = b;")
        .says("b.sh is not mutated")
        .never_says("equivalent");
    assert_eq!(fate_of(&first, "if (0) a = b;"), "newly-caught");
    assert_eq!(fate_of(&first, "if (a <= b) a = b;"), "no-difference-found");

    let second = world.judge("harden max --budget 6s --json -");
    assert_eq!(fate_of(&second, "if (0) a = b;"), "caught");
}
