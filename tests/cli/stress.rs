//! `judge stress` and `judge harden`.

use crate::world::{PROJECT, Ran, World, column};

/// Their faults need a big board.
const ONLY_ON_BIG_INPUTS: [&str; 3] = ["narrow_distance.c", "small_array.rs", "deep_recursion.py"];
const NEED_TWO_PAIRS: [&str; 2] = ["keeps_state.c", "first_pair_only.py"];

/// The bundled submissions of these kinds whose toolchain is here.
fn bundled(problem: &str, folders: &[&str]) -> Vec<String> {
    let files = folders.iter().flat_map(|folder| {
        std::fs::read_dir(format!("{PROJECT}/submissions/{problem}/{folder}")).unwrap()
    });
    let tools = [
        (".c", "gcc"),
        (".cpp", "g++"),
        (".py", "python3"),
        (".java", "javac"),
        (".js", "node"),
        (".go", "go"),
    ];
    let can_run = |path: &String| {
        tools
            .iter()
            .all(|(end, tool)| !path.ends_with(end) || crate::world::is_installed(tool))
    };
    files
        .map(|entry| entry.unwrap().path().display().to_string())
        .filter(can_run)
        .collect()
}

#[test]
fn every_bundled_fault_shrinks_to_a_tiny_valid_input() {
    for problem in ["bishop2", "solitaire"] {
        for path in bundled(problem, &["wrong_answer", "run_time_error"])
            .iter()
            .filter(|path| !ONLY_ON_BIG_INPUTS.iter().any(|name| path.ends_with(name)))
        {
            let world = World::new();
            // Bounded by count, not time, so that a busy host cannot fail it.
            let ran = world.judge(&format!(
                "stress {problem} '{path}' --count 1000 --budget 5m --out found --json -"
            ));
            let lines = ran.exits(1).json()["counterexample"]["input"]
                .as_str()
                .unwrap()
                .lines()
                .count();
            let most = if problem == "bishop2" {
                3 + 6
            } else if NEED_TWO_PAIRS.iter().any(|name| path.ends_with(name)) {
                4
            } else {
                2
            };
            assert!(lines <= most, "{path}: {ran}");
            world
                .judge(&format!("check {problem} --tests found --strict"))
                .exits(0);
            world
                .judge(ran.stderr.split("Reproduce: judge ").nth(1).unwrap())
                .exits(1);
        }
    }
}

#[test]
fn nothing_is_found_against_accepted_submissions() {
    for problem in ["bishop2", "solitaire"] {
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
        World::new()
            .judge(&format!(
                "stress bishop2 '{path}' --budget 5m {options} --json -"
            ))
            .json()["counterexample"]
            .take()
    };
    assert_eq!(found("--seed 7 -j 1"), found("--seed 7 -j 5"));
    assert_ne!(
        found("--seed 7 -j 1")["seed"],
        found("--seed 8 -j 1")["seed"]
    );
}

/// Maximum subarray. Its generator never gives fewer than four numbers.
fn max_subarray() -> World {
    let world = World::new();
    for (name, example) in [
        ("max/gen.py", "gen"),
        ("max/valid.py", "valid"),
        ("max/solve.py", "brute"),
        ("zero.py", "mine"),
    ] {
        world.file(
            name,
            std::fs::read(format!("{PROJECT}/examples/contest/{example}.py")).unwrap(),
        );
    }
    world.file(
        "max/problem.toml",
        "reference = 'solve.py'\nvalidator = 'valid.py'\ngenerators.random = 'gen.py'\n",
    );
    world.file("max/tests/sample.in", "2\n1 2\n");
    world
}

#[test]
fn an_all_negative_array_shrinks_to_one_element() {
    needs!("python3");
    let world = max_subarray();
    let input = |arguments: &str| {
        world
            .judge(&format!("stress {arguments} --budget 5m --json -"))
            .exits(1)
            .json()["counterexample"]["input"]
            .take()
    };
    assert_eq!(input("max zero.py"), "1\n-1\n");
    let loose = "zero.py --generator max/gen.py --reference max/solve.py";
    assert_eq!(
        input(&format!("{loose} --validator max/valid.py")),
        "1\n-1\n"
    );
    assert!(
        input(loose).as_str().unwrap().starts_with("4\n"),
        "with no validator, only the generator makes inputs"
    );
    world
        .judge("stress zero.py --generator max/gen.py")
        .exits(2)
        .says("no reference solution")
        .says("--reference");
    world
        .file("max/valid.py", "exit(1)\n")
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
    assert_eq!(
        world.judge("solve max made/random-5.in").stdout,
        world.read("made/random-5.ans")
    );
    let settings = world.read("max/problem.toml")
        + "recipes = [{ name = 'r', generator = 'random', sha256 = '0000' }]\n";
    world
        .file("max/problem.toml", settings)
        .judge("gen max --out made")
        .exits(2)
        .says("the generator's output has changed");
}

#[test]
fn a_useless_generator_is_pointed_out() {
    let stress = |generator: &str| {
        let world = World::new();
        world
            .file("a.sh", "")
            .file("gen.sh", generator)
            .file("valid.sh", "! grep x\n");
        world
            .judge("stress a.sh --generator gen.sh --reference a.sh --validator valid.sh --count 3")
    };
    stress("echo $1 > input.txt")
        .exits(2)
        .says("prints nothing");
    stress("echo x$1").exits(2).says("gives an invalid input");
    stress("echo 1")
        .exits(0)
        .says("the same input for every seed");
    stress("echo $$").exits(0).says("ignores its seed");
    stress("echo $1").exits(0).never_says("warning");
}

#[test]
fn a_timeout_is_reported_with_its_input_and_timing() {
    let ran = World::new()
        .file("spin", "#!/bin/sh\nwhile :; do :; done\n")
        .judge("stress bishop2 spin --time-limit 0.1s");
    ran.exits(1)
        .says("TLE counterexample  CPU time ran out: 0.")
        .says("input     2\n");
}

#[test]
fn harden_writes_tests_that_catch_what_the_samples_miss() {
    needs!("gcc");
    let world = World::new();
    let code = "#include <stdio.h>\nint main(void) {\n  long long a, b;\n  scanf(\"%lld %lld\", &a, &b);\n  if (a < b) a = b;\n  printf(\"%lld\", a);\n}\n";
    world
        .file("max/submissions/accepted/a.c", code)
        .file("max/submissions/accepted/b.sh", "exit 1\n")
        .file("max/tests/sample.in", "5 2\n");
    world
        .file("max/solve.sh", "read a b; echo $((a > b ? a : b))\n")
        .file("max/gen.sh", "echo $(($1 % 7)) $(($1 % 5))\n");
    let harden = |options: &str| {
        Ran::of(&mut world.judge_command(&format!("harden max {options} --json -")))
    };
    world.file("max/problem.toml", "reference = 'solve.sh'\n");
    harden("").exits(2).says("max has no generator");
    world.file(
        "max/problem.toml",
        "reference = 'solve.sh'\ngenerators.pairs = 'gen.sh'\n",
    );
    let fate_of = |ran: &Ran, line: &str| {
        let mutants = ran.json()["mutants"].take();
        column(&mutants, "fate").remove(
            column(&mutants, "after")
                .iter()
                .position(|after| after == line)
                .unwrap(),
        )
    };
    let first = harden("--budget 15s --out max/tests");
    first
        .exits(1)
        .says("accepted/a.c:5")
        .says("+ if (0) a = b;")
        .says("b.sh is not mutated")
        .never_says("equivalent");
    assert_eq!(
        (
            fate_of(&first, "if (0) a = b;"),
            fate_of(&first, "if (a <= b) a = b;")
        ),
        ("newly-caught".into(), "no-difference-found".into())
    );
    assert_eq!(fate_of(&harden("--budget 6s"), "if (0) a = b;"), "caught");
}
