//! A failure in one of an input's many cases shows that case.

use crate::world::{World, as_text};

const SPEC: &str = "t: 1..500\nrepeat t:\n    n: 1..9\n    a[n]: 0..1000\n";

/// Case K holds K and some ones. Its answer is the first number, `lines_of(K)` times over.
fn world_with(lines_of: fn(usize) -> usize) -> World {
    let mut input = "500\n".to_owned();
    let mut answer = String::new();
    for case in 1..=500 {
        let length = lines_of(case);
        input += &format!("{length}\n{case}{}\n", " 1".repeat(length - 1));
        answer += &format!("{case}\n").repeat(length);
    }
    let world = World::new();
    world.file("p/input.spec", SPEC).test("p/1", input, answer);
    world
}

/// The case and the hint for a program that does this before it answers each case.
fn case_and_hint(world: &World, fault: &str) -> (String, String) {
    let program = format!(
        "#!/bin/sh\nread t\ndone=0\nwhile read n; do read first rest\n{fault}\n\
         while [ $n != 0 ]; do echo $first; n=$((n - 1)); done; done=$((done + 1)); done\n"
    );
    world.file("a.sh", program);
    let result = world.result("p a.sh");
    let evidence = &result["tests"][0]["evidence"];
    (as_text(&evidence["case"]), as_text(&evidence["hint"]))
}

#[test]
fn with_a_line_for_each_case() {
    let world = world_with(|_| 1);
    let expected = "377 of 500, from line 754:\n1\n377";
    for fault in ["first=0", "exit 0", "exit 1", "n=2"] {
        let (case, hint) = case_and_hint(&world, &format!("[ $first = 377 ] && {fault}"));
        assert_eq!(case, expected, "{fault}");
        assert!(!hint.contains("earlier case"), "{fault}");
    }
    let (case, hint) = case_and_hint(&world, "[ $done = 376 ] && first=0");
    assert_eq!(case, expected);
    assert!(hint.contains("may keep something from an earlier case"));
    world.judge("run p a.sh").says("case      377 of 500");

    std::fs::rename(world.path("p/input.spec"), world.path("other.spec")).unwrap();
    world.judge("run p a.sh").never_says("377 of 500");
    world
        .judge("run p a.sh --spec other.spec")
        .says("377 of 500");
}

#[test]
fn with_answers_of_any_length() {
    let world = world_with(|case| 1 + case % 3);
    for fault in ["first=0", "n=4", "exit 1"] {
        let (case, _) = case_and_hint(&world, &format!("[ $first = 377 ] && {fault}"));
        assert_eq!(case, "377 of 500, from line 754:\n3\n377 1 1", "{fault}");
    }
    // Nothing shows whether the missing lines are those of this case or of the one before.
    assert_eq!(
        case_and_hint(&world, "[ $first = 377 ] && exit 0").0,
        "null"
    );
}

#[test]
fn a_checker_s_verdict_is_traced_to_its_case_too() {
    let world = world_with(|_| 1);
    case_and_hint(&world, "[ $first = 377 ] && first=0");
    world.file("same.sh", "cmp -s $2 $3");
    world
        .judge("run p a.sh --checker same.sh")
        .says("377 of 500");
}

#[test]
fn an_input_that_breaks_the_spec_says_why_no_case_is_shown() {
    let world = world_with(|_| 1);
    world.file("p/input.spec", SPEC.replace("1000", "100"));
    let (case, hint) = case_and_hint(&world, "[ $first = 377 ] && first=0");
    assert_eq!(case, "null");
    assert!(
        hint.contains("line 203 of the input breaks the spec"),
        "{hint}"
    );
}

#[test]
fn the_spec_may_lie_beside_the_folder_of_tests() {
    let world = world_with(|_| 1);
    case_and_hint(&world, "[ $first = 377 ] && exit 1");
    world.run("mv", &["p/input.spec", "."]).exits(0);
    world.run("mv", &["p", "tests"]).exits(0);
    world.judge("run a.sh").says("377 of 500");
    world.judge("stress a.sh --from 1").exits(1).says("RE");
}
