//! Tests that several groups list.

use crate::world::{SUM_SH, World, column};

/// The tests `a`, `b` and `shared`, in two groups with these further keys. Each program `not-X.sh`
/// fails the test `X` alone.
fn two_groups(first: &str, second: &str) -> World {
    let world = World::new();
    let settings = format!(
        "validator = 'valid.sh'\n\
         [[groups]]\nname = 'first'\n{first}\n\
         [[groups]]\nname = 'second'\npoints = 70\n{second}\n"
    );
    world.file("t/problem.toml", settings);
    world.file("t/valid.sh", "read a b; [ $a -le ${1:-9} ]\n");
    world.file("right.sh", SUM_SH);
    for (number, name) in (1..).zip(["a", "b", "shared"]) {
        world.test(
            &format!("t/tests/{name}"),
            format!("{number} 0\n"),
            format!("{number}\n"),
        );
        world.file(
            &format!("not-{name}.sh"),
            format!("read a b; [ $a = {number} ] || echo $a\nexit 0\n"),
        );
    }
    world
}

#[track_caller]
fn assert_scores(world: &World, program: &str, scores: [&str; 2]) {
    for jobs in [1, 4] {
        let result = world.result(&format!("t {program}.sh -j {jobs}"));
        assert_eq!(column(&result["groups"], "score"), scores);
    }
}

#[test]
fn a_test_listed_by_name_runs_once_and_counts_for_each_group() {
    let world = two_groups(
        "points = 30\ntests = ['a', 'shared']",
        "tests = ['b', 'shared']",
    );
    let tests = &world.result("t right.sh")["tests"];
    assert_eq!(column(tests, "name"), ["a", "shared", "b"]);
    assert_scores(&world, "right", ["30", "70"]);
    assert_scores(&world, "not-shared", ["0", "0"]);
    assert_scores(&world, "not-b", ["30", "0"]);
    // The first group stops before the shared test, which the second still needs.
    assert_scores(&world, "not-a", ["0", "70"]);
}

#[test]
fn a_shared_test_has_each_groups_own_worth() {
    let world = two_groups("tests = ['*']", "scoring = 'each'\ntests = ['b', 'shared']");
    assert_scores(&world, "right", ["0", "70"]);
    assert_scores(&world, "not-shared", ["0", "35"]);
}

#[test]
fn a_wildcard_takes_only_what_is_left_and_says_if_that_is_nothing() {
    let world = two_groups(
        "points = 30\ntests = ['a', 'shared']",
        "tests = ['b', 's*', 'c']",
    );
    assert_scores(&world, "not-shared", ["0", "70"]);
    world
        .judge("run t right.sh")
        .says("the tests of `s*` are in earlier groups, so they do not count for `second`")
        .says("the pattern `c` matches no test");
}

#[test]
fn a_shared_test_is_validated_for_each_group() {
    let world = two_groups(
        "tests = ['*']",
        "tests = ['b', 'shared']\nvalidator_args = ['2']",
    );
    world
        .judge("check t")
        .exits(1)
        .says("t/tests/shared.in")
        .never_says("t/tests/b.in");
}
