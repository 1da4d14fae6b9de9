//! Tests are tidied unless `--verbatim` is given, and tidying never fails a byte-exact output.

use crate::world::World;

const NOTE: &str = "some tests were tidied";
/// Prints how many bytes it was given.
const COUNTS_BYTES: &str = "wc -c\n";

#[test]
fn inputs_are_tidied_with_one_note_unless_they_are_verbatim() {
    let long_line = "1".repeat(100_000);
    for (input, tidied_size) in [
        ("1 2", 4),
        ("1 2\r\n", 4),
        ("\u{feff}1 2\n", 4),
        (&long_line, 100_001),
    ] {
        let world = World::with_sum();
        for name in ["1", "2"] {
            world.test(
                &format!("sum/tests/{name}"),
                input,
                format!("{tidied_size}\n"),
            );
        }
        let tidied = world.expect("AC", "a.sh", COUNTS_BYTES, "");
        assert_eq!(tidied.stderr.matches(NOTE).count(), 1, "{tidied}");

        let given_whole = format!("got {}", input.len());
        world
            .expect("WA", "a.sh", COUNTS_BYTES, "--verbatim")
            .says(&given_whole)
            .never_says(NOTE);
        world.file("sum/problem.toml", "verbatim = true\n");
        world
            .expect("WA", "a.sh", COUNTS_BYTES, "")
            .says(&given_whole);
    }
    World::with_sum()
        .expect("AC", "a.sh", "echo 3\n", "")
        .never_says(NOTE);
}

#[test]
fn the_reference_sees_the_same_input_as_the_submission() {
    let world = World::new();
    world.file("sum/problem.toml", "reference = 'ref.sh'\n");
    world.file("sum/ref.sh", COUNTS_BYTES);
    world.file("sum/tests/1.in", "1 2");
    for options in ["", "--verbatim", ""] {
        world.expect("AC", "a.sh", COUNTS_BYTES, options);
    }
    world.expect("AC", "a.sh", "echo 3\n", "--verbatim");
}

#[test]
fn under_exact_comparison_a_reference_passes_against_itself() {
    for output in ["3", "3\\r\\n", "\\357\\273\\2773\\n"] {
        let solution = format!("printf '{output}'\n");
        let world = World::new();
        world.file(
            "sum/problem.toml",
            "compare = 'exact'\nreference = 'ref.sh'\n",
        );
        world.file("sum/ref.sh", &solution);
        world.file("sum/tests/1.in", "1 2\n");
        world.expect("AC", "same.sh", &solution, "");
        world.expect("WA", "tidy.sh", "echo 3\n", "");

        world.judge("gen sum --out data").exits(0);
        world.judge("run data same.sh --compare exact").exits(0);
    }
}

#[test]
fn a_stored_answer_matches_exactly_as_it_is_or_as_it_is_tidied() {
    let world = World::with_sum();
    world.file("sum/tests/1.ans", "3");
    world.expect("AC", "a.sh", "printf 3\n", "--compare exact");
    world.expect("AC", "a.sh", "echo 3\n", "--compare exact");
    world.expect("WA", "a.sh", "echo 3\n", "--compare exact --verbatim");
    world.expect("WA", "a.sh", "echo '3 '\n", "--compare exact");
}

#[test]
fn check_and_solve_hand_on_the_same_bytes_as_run() {
    let world = World::new();
    world.file("sum/ref.sh", COUNTS_BYTES);
    world.file("sum/valid.sh", "test $(wc -c) = 4\n");
    world.file("sum/tests/1.in", "1 2");
    let tools = "reference = 'ref.sh'\nvalidator = 'valid.sh'\n";
    world.file("sum/problem.toml", tools);
    assert_eq!(world.judge("solve sum sum/tests/1.in").stdout, "4\n");
    world.judge("check sum").never_says("invalid-input");

    world.file("sum/problem.toml", format!("{tools}verbatim = true\n"));
    assert_eq!(world.judge("solve sum sum/tests/1.in").stdout, "3\n");
    world.judge("check sum").exits(1).says("invalid-input");
}
