//! `stress` on command lines, and what makes its "nothing found" worth trusting.

use super::{PAIR_SH, SMALL_SUM_SH, world_with};
use crate::world::{SUM_SH, World};

#[test]
fn it_draws_from_a_recipe_and_names_the_command_that_broke_the_program() {
    let world = world_with("recipes = [{ name = 'a', command = 'pair {1..100} 0', count = 0 }]");
    world.file("a.sh", SMALL_SUM_SH);
    world
        .judge("stress p a.sh --budget 5m")
        .exits(1)
        .says("found with `pair 1");
    let given = world.judge("stress p a.sh --command 'pair 3 {20..20}' --json -");
    assert_eq!(
        given.exits(1).json()["counterexample"]["command"],
        "pair 3 20"
    );
}

#[test]
fn a_command_with_only_large_inputs_waits_for_the_small_ones() {
    let world = world_with(
        "generators.long = 'long.sh'\n\
         recipes = [{ name = 'large', command = 'long {seed}' }, { name = 'small', command = 'pair {seed} 1' }]",
    );
    world.file("p/long.sh", "#!/bin/sh\necho 1 $1\nseq 2000\n");
    let largest_within = |count: u32| {
        let ran = world.judge(&format!(
            "stress p p/sum.sh --budget 5m --count {count} --json -"
        ));
        ran.exits(0).json()["largest"]["family"].take()
    };
    assert_eq!(largest_within(14), "small");
    assert_eq!(largest_within(16), "large");
}

#[test]
fn it_stops_if_the_reference_fails_a_stored_test() {
    let world = world_with("");
    world.test("p/tests/big", "40 2\n", "42\n");
    world
        .file("brute.sh", SMALL_SUM_SH)
        .file("crash.sh", "#!/bin/sh\nexit 3\n");
    let stress = "stress p p/sum.sh --command 'pair {1..9} 1' --count 5 --budget 5m";
    let ran = world.judge(&format!("{stress} --reference brute.sh"));
    ran.exits(2)
        .says("the reference fails the test `big`")
        .says("this file has 42, the reference gives 2");
    world
        .judge(&format!("{stress} --reference crash.sh"))
        .exits(2)
        .says("fails the test `sample/1`")
        .says("exit code 3");
    world
        .judge(&format!("{stress} --reference brute.sh --trust-reference"))
        .exits(0);
}

#[test]
fn it_needs_no_reference_to_find_a_crash() {
    let world = World::new();
    world
        .file("pair.sh", PAIR_SH)
        .file("a.sh", "#!/bin/sh\nread a b\n[ $a -lt 3 ]\n");
    let ran = world.judge("stress a.sh --command 'pair.sh {1..3} 0' --budget 5m --out found");
    ran.exits(1).says("RE").says("input     3 0");
    assert_eq!(world.entries("found").len(), 1);

    let ran = world.judge("stress a.sh --command 'pair.sh {1..2} 0' --count 20 --budget 5m");
    ran.exits(0)
        .says("Output was not checked")
        .never_says("No difference");
}

#[test]
fn it_says_where_the_sizes_end() {
    let world = World::new();
    world
        .file("sum.sh", SUM_SH)
        .file("gen.sh", "#!/bin/sh\necho 1 $1\nseq $2\n");
    let ran =
        world.judge("stress sum.sh --generator gen.sh --reference sum.sh --count 40 --budget 5m");
    ran.exits(0).says("at size 100 of 100").says("--max-size");
}

#[test]
fn a_reference_that_is_too_slow_for_large_inputs_is_given_up_and_the_search_goes_on() {
    let world = world_with("tool_time_limit = '10m'");
    world.test("p/tests/big", "1000000 2\n", "1000002\n");
    world.file(
        "brute.sh",
        "#!/bin/sh\nread a b\n[ $a -lt 1000 ] || sleep 600\necho $((a + b))\n",
    );
    world.file(
        "gen.sh",
        "#!/bin/sh\n[ $2 -lt 8 ] && echo $(($1 % 9)) $2 || echo 1000000 $1\n",
    );
    let ran = world
        .judge("stress p p/sum.sh --generator gen.sh --reference brute.sh --budget 6s --count 30");
    ran.exits(0).says("on only 1 of 2 stored tests");
    ran.says("the reference did not finish in time with family gen")
        .says("No difference found");
}

#[test]
fn a_partial_score_is_a_failure_unless_it_is_accepted() {
    let world =
        world_with("checker = 'check.sh'\nrecipes = [{ name = 'a', command = 'pair {10..99} 0' }]");
    world.file(
        "p/check.sh",
        "#!/bin/sh\n[ \"$(cat $2)\" = \"$(cat $3)\" ] && exit 0\necho points 0.4 >&2\nexit 7\n",
    );
    world.file("p/submissions/accepted/a.sh", SMALL_SUM_SH);
    let stress = "stress p p/submissions/accepted/a.sh --count 5 --budget 5m";
    world
        .judge(stress)
        .exits(1)
        .says("it earns only 40% of the points");
    world.judge(&format!("{stress} --accept-partial")).exits(0);

    world.test("p/tests/big", "40 2\n", "42\n");
    world
        .judge("stress p p/sum.sh --reference p/submissions/accepted/a.sh --budget 5m")
        .exits(2)
        .says("the reference fails the test `big`");
    world
        .judge("check p")
        .says("accepted-loses-points")
        .says("earns only 40 of 100 points");
}

#[test]
fn the_sizes_of_a_command_grow_fast() {
    let world = world_with("");
    let ran = world
        .judge("stress p p/sum.sh --command 'pair {1..1e6} 0' --count 24 --budget 5m --json -");
    assert_eq!(ran.exits(0).json()["largest"]["size"], 512);
}

#[test]
fn a_tool_that_hangs_is_named_within_the_budget() {
    let world = world_with("tool_time_limit = '10m'");
    world.file("hang.sh", "#!/bin/sh\nsleep 600\n");
    for (tools, role) in [
        ("--command 'hang.sh {seed}'", "generator"),
        ("--generator hang.sh", "generator"),
        (
            "--command 'pair {1..9} 1' --reference hang.sh --trust-reference",
            "reference",
        ),
    ] {
        world
            .judge(&format!("stress p p/sum.sh {tools} --budget 2s"))
            .exits(2)
            .says(&format!("the {role} did not finish in time"));
    }
}

#[test]
fn a_command_that_options_cannot_vary_is_pointed_out() {
    let world = world_with("");
    world
        .judge("stress p p/sum.sh --command 'pair 1 2' --max-size 5 --count 2")
        .says("--command has no `{seed}`")
        .says("these commands have none: `pair`");
    world
        .judge("stress p p/sum.sh --command 'python3 gen.py {seed}'")
        .exits(2)
        .says("the first word is the generator's source file");
}
