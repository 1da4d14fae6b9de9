//! The public library, through the example that uses it.

use std::path::{Path, PathBuf};

use judge::{ErrorKind, Judge};

use crate::world::{JUDGE, Ran, SUM_SH, World};

/// `cargo test` builds the examples too, beside the binary.
fn example() -> PathBuf {
    Path::new(JUDGE).with_file_name("examples/judge_one")
}

fn judge_one(world: &World, problem: &str, submission: &str) -> Ran {
    Ran::of(world.command(example()).args([problem, submission]))
}

#[test]
fn a_program_of_ones_own_can_load_a_problem_judge_and_read_the_result() {
    if !example().exists() && !crate::world::skip("the example has not been built") {
        return;
    }
    let world = World::with_sum();
    world
        .file("right.sh", SUM_SH)
        .file("wrong.sh", "echo 4\n")
        .file("notes.txt", "3\n");

    judge_one(&world, "sum", "right.sh")
        .exits(0)
        .says("AC, 100 of 100 points");
    judge_one(&world, "sum", "wrong.sh")
        .exits(1)
        .says("expected 3, got 4")
        .says("WA, 0 of 100 points");
    judge_one(&world, "sum", "notes.txt")
        .exits(2)
        .says("notes.txt: not a program");
    judge_one(&world, "sun", "right.sh")
        .exits(2)
        .says("did you mean `sum`?");
}

#[test]
fn opening_a_judge_without_init_is_refused() {
    let Err(error) = Judge::open() else {
        panic!("each helper of the sandbox would run these tests again");
    };
    assert_eq!(error.kind(), ErrorKind::Input);
    assert!(error.message().contains("judge::init"), "{error}");
}
