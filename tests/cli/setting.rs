//! Preparing a contest problem: recipes, subtasks, bounds, the time limit and interaction.

mod stress;

use crate::world::{SUM_SH, World, column, items};

/// `pair A B` prints its two arguments, and takes no others.
const PAIR_SH: &str = "#!/bin/sh\n[ $# = 2 ] || exit 1\necho \"$1 $2\"\n";
/// It is right for numbers of one digit.
const SMALL_SUM_SH: &str = "#!/bin/sh\nread a b\necho $((a % 10 + b % 10))\n";

/// The problem A+B in `p/`, with a generator `pair` and one sample.
fn world_with(settings: &str) -> World {
    let world = World::new();
    let common = "reference = 'sum.sh'\ngenerators.pair = 'pair.sh'\n";
    world.file("p/problem.toml", format!("{common}{settings}"));
    world.file("p/sum.sh", SUM_SH).file("p/pair.sh", PAIR_SH);
    world.test("p/tests/sample/1", "1 2\n", "3\n");
    world
}

#[test]
fn a_command_gets_nothing_added_and_a_count_numbers_its_tests() {
    let world = world_with(
        "recipes = [{ name = 'one', command = 'pair 7 8' },\n\
         { name = 'many', command = 'pair {seed} {-3..-3}', seed = 10, count = 3 },\n\
         { name = 'none', command = 'pair {1..9} 0', count = 0 }]",
    );
    world
        .judge("gen p --out data")
        .exits(0)
        .says("Wrote 5 tests")
        .never_says("warning");
    assert_eq!(world.read("data/one.in"), "7 8\n");
    assert_eq!(world.read("data/many-1.in"), "10 -3\n");
    assert_eq!(world.read("data/many-3.ans"), "9\n");

    let shown = world.judge("show p --json -").json();
    assert_eq!(column(&shown["families"], "name"), ["many", "none"]);
}

#[test]
fn an_answer_that_is_left_beside_a_new_input_is_named() {
    let world = World::new();
    world
        .file("a.spec", "a: 1..9, b: 1..9\n")
        .file("sum.sh", SUM_SH);
    let generate = "gen --spec a.spec --out data --count 1";
    world
        .judge(&format!("{generate} --reference sum.sh"))
        .exits(0)
        .never_says("warning");
    world
        .judge(generate)
        .exits(0)
        .says("did not write")
        .says(".ans");
}

#[test]
fn the_args_of_a_generator_still_follow_its_seed_and_size() {
    let world = world_with(
        "generators.all = { path = 'all.sh', args = ['x'] }\nrecipes = [{ name = 'a', generator = 'all', seed = 4, size = 5, count = 2 }]",
    );
    world
        .file("p/all.sh", "#!/bin/sh\necho \"$@\"\n")
        .file("p/sum.sh", "#!/bin/sh\n");
    world.judge("gen p --out data").exits(0);
    assert_eq!(world.read("data/a-2.in"), "5 5 x\n");
}

#[test]
fn a_mistake_in_a_recipe_names_its_line() {
    for (recipe, cause) in [
        ("command = 'piar 1 2'", "did you mean `pair`"),
        ("command = 'pair {sed} 2'", "neither `{seed}` nor a range"),
        ("command = 'pair 1 2', count = 2", "put `{seed}` in it"),
        ("command = 'pair 1 2', size = 2", "no `size` or `fields`"),
        (
            "command = 'pair 1 2', generator = 'pair'",
            "either a `command` or a `generator`",
        ),
        ("seed = 1", "either a `command` or a `generator`"),
        (
            "command = 'pair {seed} 2', count = 2, sha256 = 'ab'",
            "that of one input",
        ),
        (
            "command = 'pair {seed} 2', count = 999999",
            "over the limit of 10000",
        ),
    ] {
        let world = world_with(&format!("recipes = [{{ name = 'a', {recipe} }}]"));
        world
            .judge("show p")
            .exits(2)
            .says("problem.toml:3")
            .says(cause);
    }
}

#[test]
fn gen_says_when_the_folder_holds_other_files() {
    let world = world_with("");
    world.test("data/old", "1 1\n", "2\n");
    let ran = world.judge("gen p --out data");
    ran.exits(0)
        .says("data also holds 2 files that this command did not write: old.ans, old.in");
}

const SUBTASKS: &str = "\
groups = [
  { name = 'small', points = 20, include = ['sample'] },
  { name = 'middle', points = 30, include = ['small'] },
  { name = 'full', points = 50, include = ['middle'] },
]
";

fn world_with_subtasks(claims: &str) -> World {
    let world = world_with(&format!("{SUBTASKS}[submissions]\n{claims}"));
    world.test("p/tests/small/1", "4 5\n", "9\n");
    world.test("p/tests/middle/1", "40 5\n", "45\n");
    world.file("p/submissions/accepted/sum.sh", SUM_SH);
    world.file("p/submissions/partially_accepted/digit.sh", SMALL_SUM_SH);
    world
}

#[test]
fn a_group_counts_the_tests_that_it_includes_and_each_runs_once() {
    let world = world_with_subtasks("");
    world.file(
        "a.sh",
        "#!/bin/sh\nread a b\n[ $a != 4 ] && echo $((a + b))\n",
    );
    let result = world.result("p a.sh --all");
    assert_eq!(
        column(&result["tests"], "name"),
        ["sample/1", "small/1", "middle/1"]
    );
    assert_eq!(
        column(&result["groups"], "verdict"),
        ["AC", "RE", "RE", "RE"]
    );
    assert_eq!(world.result("p p/sum.sh")["score"], 100);

    let world =
        world_with("groups = [{ name = 'a', points = 1, include = ['b'] }, { name = 'b' }]");
    world
        .judge("show p")
        .exits(2)
        .says("`a` includes `b`, which is not an earlier group");
}

#[test]
fn check_fails_when_a_solution_earns_more_than_it_should() {
    let world = world_with_subtasks(
        "'partially_accepted/digit.sh' = { score = 20, groups = { small = 'AC', middle = 'WA or RE' } }",
    );
    for command in ["run p", "check p"] {
        let ran = world.judge(command);
        ran.exits(0)
            .says("small (20)  middle (30)  full (50)  score");
        ran.says("partially_accepted/digit.sh  AC          WA           WA            20");
    }

    world.test("p/tests/middle/1", "8 5\n", "13\n");
    world.test("p/tests/full/1", "80 5\n", "85\n");
    let ran = world.judge("check p");
    ran.exits(1)
        .says("expected 20 points, got 50; expected WA or RE in `middle`, got AC");
    world
        .judge("run p")
        .exits(1)
        .says("expected 20 points, got 50");
}

#[test]
fn a_claim_that_names_nothing_is_an_error() {
    for (claim, cause) in [
        ("'digit.sh' = { score = 20 }", "partially_accepted/digit.sh"),
        (
            "'accepted/sum.sh' = { groups = { smal = 'AC' } }",
            "did you mean `small`",
        ),
        (
            "'accepted/sum.sh' = { groups = { small = 'OK' } }",
            "`OK` is not a verdict",
        ),
        ("'accepted/sum.sh' = { score = [50, 20] }", "in that order"),
    ] {
        world_with_subtasks(claim)
            .judge("run p")
            .exits(2)
            .says("problem.toml:9")
            .says(cause);
    }
}

#[test]
fn the_time_limit_is_shown_as_a_range_with_its_arithmetic() {
    let world = world_with("time_limit = '500ms'");
    world.file("p/submissions/accepted/sum.sh", SUM_SH);
    world.file(
        "p/submissions/time_limit_exceeded/spin.sh",
        "#!/bin/sh\nwhile :; do :; done\n",
    );
    let ran = world.judge("check p");
    ran.exits(0)
        .says("Time limit 0.5 s; 0.5 s to at least 1 s suits the submissions");
    ran.says("accepted/sum.sh takes ").says("; × 2 = ");
    ran.says("spin.sh takes at least 1.5 s on sample/1; ÷ 1.5 = 1 s");
}

/// As much of testlib as writes the record of bounds.
const RECORDING_HEADER: &str = r#"#include <stdio.h>
#include <string.h>
static int readBounded(int count, char **words, int low, int high) {
    int a, b;
    if (scanf("%d %d", &a, &b) != 2 || a < low || a > high) return 3;
    for (int i = 1; i < count; i++)
        if (!strcmp(words[i], "--testOverviewLogFileName"))
            fprintf(fopen(words[i + 1], "w"), "\"a\":%s%s\nconstant-bounds \"a\": %d %d\n",
                    a == low ? " min-value-hit" : "", a == high ? " max-value-hit" : "", low, high);
    return 0;
}
"#;

#[test]
fn a_shared_testlib_is_found_and_its_record_gives_the_bounds_that_no_test_reaches() {
    needs!("gcc");
    let world = World::new();
    let settings = "validator = 'tools/valid.c'\n\
        groups = [{ name = 'small', points = 1, validator_args = ['small'] }, { name = 'large', points = 1 }]";
    world
        .file("problems/p/problem.toml", settings)
        .file("include/testlib.h", RECORDING_HEADER);
    world.file(
        "problems/p/tools/valid.c",
        "#include \"testlib.h\"\nint main(int c, char **v) { return readBounded(c, v, 1, c > 1 && v[1][0] == 's' ? 9 : 99); }\n",
    );
    world.test("problems/p/tests/small/1", "1 2\n", "3\n");
    world.test("problems/p/tests/large/1", "99 2\n", "101\n");
    world
        .judge("check p")
        .exits(0)
        .says("no test has: a = 1; a = 9 under `small`\n");
}

fn world_with_interactor() -> World {
    let world = World::new();
    let interactor = "#!/bin/sh\nread rounds < \"$1\"\nfor i in $(seq \"$rounds\"); do echo $i; read echoed; done\necho 0\necho \"$rounds rounds\" >&2\n";
    let parrot =
        "#!/bin/sh\nwhile read line && [ $line != 0 ]; do echo \"$line!\"; echo heard >&2; done\n";
    world
        .file("p/problem.toml", "interactor = 'talk.sh'")
        .file("p/talk.sh", interactor);
    world.file("p/submissions/accepted/parrot.sh", parrot);
    world
        .file("p/tests/sample/1.in", "2\n")
        .file("p/tests/long.in", "50\n");
    world
}

#[test]
fn the_interactor_is_heard_on_ac_and_verbose_shows_the_whole_dialogue() {
    let world = world_with_interactor();
    let run = "run p p/submissions/accepted/parrot.sh";
    world
        .judge(run)
        .exits(0)
        .says("long: 50 rounds")
        .never_says("sent:");

    let tests = world.judge(&format!("{run} -v --json -")).first_result()["tests"].take();
    let evidence = &items(&tests)[1]["evidence"];
    let dialogue = evidence["dialogue"].as_str().unwrap();
    assert!(
        dialogue.starts_with("got:  1\nsent: 1!\n") && dialogue.ends_with("sent: 50!\ngot:  0")
    );
    assert_eq!(dialogue.lines().count(), 101);
    assert_eq!(evidence["stderr"].as_str().unwrap().lines().count(), 50);

    world
        .judge(&format!("{run} -v --detail samples"))
        .says("sent: 2!")
        .never_says("sent: 3!")
        .never_says("50 rounds");
}

#[test]
fn show_prints_a_sample_exchange() {
    let ran = world_with_interactor().judge("show p --json -");
    let exchanges = &ran.exits(0).json()["exchanges"];
    assert_eq!(
        column(exchanges, "dialogue"),
        ["got:  1\nsent: 1!\ngot:  2\nsent: 2!\ngot:  0"]
    );
}

#[test]
fn each_kind_of_problem_starts_in_python_with_nothing_to_mend() {
    needs!("python3");
    for kind in ["subtasks", "checker", "interactor"] {
        let world = World::new();
        world
            .judge(&format!("init problem p --kind {kind} --language python"))
            .exits(0)
            .never_says(".cpp");
        let report = world.judge("check p --json -").exits(0).json();
        let mut codes = column(&report["findings"], "code");
        // That depends on the host's speed.
        codes.retain(|code| code != "time-limit-tight");
        assert_eq!(codes, Vec::<String>::new(), "{kind}");
    }
}

#[test]
fn a_kind_of_one_language_refuses_another() {
    let world = World::new();
    world
        .judge("init problem p --language cpp")
        .exits(2)
        .says("--language goes with");
    world
        .judge("init problem p --language python")
        .exits(0)
        .says("gen.py");
}
