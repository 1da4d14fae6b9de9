//! `judge run --watch`.

use std::fs;
use std::time::Duration;

use crate::ongoing::Ongoing;
use crate::world::{SUM_SH, World};

const END_OF_ROUND: &str = "Waiting for a save";

fn watch(world: &World, arguments: &str) -> Ongoing {
    Ongoing::start(world.judge_command(&format!("run {arguments} --watch")))
}

/// As editors do that write a draft and put it in the file's place.
fn save(world: &World, name: &str, content: &str) {
    world.file(".draft", content);
    fs::rename(world.path(".draft"), world.path(name)).unwrap();
}

/// What is printed up to the end of the first round that says `text`.
#[track_caller]
fn round_with(watching: &Ongoing, text: &str) -> String {
    watching.until(text) + &watching.until(END_OF_ROUND)
}

#[test]
fn every_kind_of_save_is_judged_and_nothing_else_is() {
    let world = World::with_sum();
    world.file("sum/a.sh", "echo 0");
    let watching = watch(&world, "sum/a.sh --json sum/out.json");
    round_with(&watching, "expected 3, got 0");

    save(&world, "sum/a.sh", SUM_SH);
    round_with(&watching, "AC  1/1");
    for bystander in ["sum/.a.sh.swp", "sum/a.sh~", "sum/notes.md", "sum/b.sh"] {
        world.file(bystander, "x");
    }
    watching.stays_silent_for(Duration::from_millis(500));

    world.file("sum/tests/new/2.in", "2 2\n");
    round_with(&watching, "no answer");
    world.file("sum/tests/new/2.ans", "5\n");
    round_with(&watching, "expected 5, got 4");
    fs::remove_dir_all(world.path("sum/tests/new")).unwrap();
    round_with(&watching, "AC  1/1");

    save(&world, "sum/problem.toml", "time_limit = ?");
    round_with(&watching, "problem.toml:1");
    save(&world, "sum/problem.toml", "time_limit = '3s'");
    round_with(&watching, "3 s");

    // Vim moves the old file aside, and then writes a new one.
    fs::rename(world.path("sum/a.sh"), world.path("sum/a.sh~")).unwrap();
    round_with(&watching, "cannot read");
    world.file("sum/a.sh", "echo 7");
    round_with(&watching, "got 7");
    assert_eq!(
        world.read_json("sum/out.json")["results"][0]["verdict"],
        "WA"
    );
    assert_eq!(watching.interrupt(), Some(130));
}

#[test]
fn a_header_is_watched_even_before_it_exists() {
    needs!("gcc");
    let world = World::with_sum();
    world.file(
        "x/a.c",
        "#include \"../lib/n.h\"\nint main(void) { printf(\"%d\", N); }\n",
    );
    world.file("lib/other.h", "");
    let watching = watch(&world, "sum x/a.c");
    round_with(&watching, "CE");
    save(&world, "lib/n.h", "#include <stdio.h>\n#define N 2\n");
    round_with(&watching, "got 2");
    save(&world, "lib/n.h", "#include <stdio.h>\n#define N 3\n");
    round_with(&watching, "AC  1/1");
}

#[test]
fn the_last_failure_runs_first_and_a_save_cancels_the_run() {
    let world = World::new();
    for number in 1..=3 {
        world.test(
            &format!("tests/{number}"),
            format!("{number}\n"),
            format!("{number}\n"),
        );
    }
    world.file("a.sh", "read n; echo $((n % 3))");
    let watching = watch(&world, "a.sh -j 1 --time-limit 10m");
    round_with(&watching, "expected 3, got 0");

    // In the usual order, the third test would never be reached.
    save(&world, "a.sh", "read n; [ $n = 3 ] || sleep 600; echo $n");
    watching.until("The last failure first");
    watching.until("✓ AC  3");

    // The verdict is still that of the usual order.
    save(&world, "a.sh", "read n; echo 1");
    let round = round_with(&watching, "WA  1/3 passed");
    assert!(
        round.contains("WA  2  line 1: expected 2, got 1"),
        "{round}"
    );
    assert!(!round.contains("interrupted"), "{round}");
}

#[test]
fn a_folder_of_tests_that_is_made_anew_is_watched() {
    let world = World::new();
    world.file("a.sh", SUM_SH).test("tests/1", "1 2\n", "3\n");
    let watching = watch(&world, "a.sh");
    round_with(&watching, "AC  1/1");
    fs::remove_dir_all(world.path("tests")).unwrap();
    round_with(&watching, "no tests were found");
    fs::create_dir(world.path("tests")).unwrap();
    std::thread::sleep(Duration::from_millis(300));
    world.test("tests/1", "1 2\n", "4\n");
    round_with(&watching, "expected 4, got 3");
}
