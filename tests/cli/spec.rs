//! `input.spec`, and the Checktestdata scripts of Kattis packages.

mod stress;

use crate::world::{World, column, items, project_file};

const ARRAY: &str = "n: 1..1000\na[n]: 1..1e9\ngroup small: n <= 5 and a <= 9\n";
const TOTAL: &str = "#!/bin/sh\nread n; read a; s=0; for x in $a; do s=$((s + x)); done; echo $s\n";

/// The problem `p`, which asks for the sum of an array.
fn world_with(spec: &str, settings: &str) -> World {
    let world = World::new();
    world.file("p/input.spec", spec).file("p/total.sh", TOTAL);
    world.file(
        "p/problem.toml",
        format!("reference = \"total.sh\"\n{settings}"),
    );
    world.test("p/tests/sample/1", "2\n3 4\n", "7\n");
    world
}

#[test]
fn check_validates_each_group_and_lists_what_no_test_reaches() {
    let world = world_with(ARRAY, "");
    world.test("p/tests/small/1", "2\n3 40\n", "43\n");
    world.test("p/tests/large/1", "2\n40 0\n", "40\n");
    let ran = world.judge("check p");
    ran.exits(1)
        .says("small/1.in:2:3")
        .says("`a <= 9` does not hold, as the group `small` demands: `a` is 40");
    ran.says("large/1.in:2:4")
        .says("`a[2]` is 0, below its bound 1");
    ran.says("n = 1000;")
        .says("n = 5 in the group `small`")
        .says("a long `a` that is sorted");
}

#[test]
fn a_group_that_no_test_is_in_and_a_guess_are_warnings() {
    let world = world_with("n: 1..9  # guessed\na[n]: 1..9\ngroup tiny: n == 1\n", "");
    world
        .judge("check p")
        .exits(0)
        .says("no test is in the group `tiny`")
        .says("still guessed");
}

#[test]
fn a_cover_leaves_check_nothing_to_ask_for() {
    let world = world_with(ARRAY, "");
    world
        .judge("gen p --cover --out p/tests")
        .exits(0)
        .never_says("no input was found");
    world
        .judge("check p")
        .exits(0)
        .never_says("no test has")
        .never_says("no test is in");
    assert_eq!(world.read("p/tests/small/06-max.in"), "5\n9 9 9 9 9\n");
}

#[test]
fn a_recipe_names_a_shape_fixes_fields_and_keeps_to_its_group() {
    let recipes = "[[recipes]]\nname = \"small/top\"\ngenerator = \"max\"\n\
                   [[recipes]]\nname = \"fixed\"\ngenerator = \"max\"\nfields = { n = 3, a = \"n..2 * n\" }\n";
    let world = world_with(ARRAY, recipes);
    world.judge("gen p --out all").exits(0);
    assert_eq!(world.read("all/small/top.in"), "5\n9 9 9 9 9\n");
    assert_eq!(world.read("all/fixed.in"), "3\n6 6 6\n");

    let world = world_with(ARRAY, &recipes.replace("n = 3", "nn = 3"));
    world
        .judge("gen p --out all")
        .exits(2)
        .says("problem.toml:5")
        .says("no field `nn`");
    let world = world_with(ARRAY, &recipes.replace("n = 3", "n = 5000"));
    world
        .judge("gen p --out all")
        .exits(2)
        .says("test fixed")
        .says("`fields` that the spec allows");
}

#[test]
fn the_problems_validator_has_to_accept_what_is_generated() {
    let world = world_with(ARRAY, "validator = \"odd.sh\"\n");
    world.file("p/odd.sh", "#!/bin/sh\nread n; [ $((n % 2)) = 1 ]\n");
    let written = world
        .judge("gen p --out odd --size 8 --count 12 --json -")
        .exits(0)
        .json();
    for path in column(&written["tests"], "input") {
        assert!(
            world.read(&path).starts_with(['1', '3', '5', '7', '9']),
            "{path}"
        );
    }
    world.file("p/odd.sh", "#!/bin/sh\necho never >&2; exit 1\n");
    world
        .judge("gen p --out odd --size 8 --count 1")
        .exits(2)
        .says("rejects 100 inputs in a row");
}

#[test]
fn a_mistake_in_a_spec_names_its_line_however_it_was_saved() {
    let world = world_with("\u{feff}size: 1..9\r\na[szie]: 1..9\r\n", "");
    world
        .judge("check p")
        .exits(2)
        .says("input.spec:2")
        .says("`size`");
    world.file("p/input.spec", "\u{feff}size: 1..9\r\na[size]: 1..9\r\n");
    world.judge("check p").exits(0);
    world.file("p/input.spec", "# x\n".repeat(20_000));
    world.judge("check p").exits(2).says("64 KiB");
}

#[test]
fn a_draft_is_marked_and_replaces_nothing() {
    let world = World::new();
    world.test("tests/1", "3\n5 1 9\n", "15\n");
    world.test("tests/2", "2\r\n7 7\r\n", "14\n");
    world
        .judge("init spec tests")
        .exits(0)
        .says("a[n]: 1..9  # guessed");
    world
        .judge("init spec tests")
        .exits(2)
        .says("exists already");
    world
        .file("total.sh", TOTAL)
        .file("wrong.sh", "#!/bin/sh\necho 0\n");
    world
        .judge("stress tests wrong.sh --reference total.sh")
        .exits(1)
        .says("may be invalid");
}

/// Each accepts what the native generators make, and makes what the native validator accepts.
#[test]
fn the_built_in_specs_agree_with_the_native_validators() {
    for problem in ["bishop2", "solitaire"] {
        let world = World::new();
        world.file(
            "own.spec",
            project_file(&format!("problems/{problem}/input.spec")),
        );
        world
            .judge(&format!("gen {problem} --out native --size 1 --count 40"))
            .exits(0);
        world
            .judge(&format!(
                "gen {problem} --spec own.spec --out drawn --size 6 --count 60"
            ))
            .exits(0);
        world.copy_from_project(&format!("problems/{problem}/invalid"), "invalid");
        let count_invalid = |folder: &str, problem: &str| {
            let report = world
                .judge(&format!(
                    "check {problem} --tests {folder} --spec own.spec --verbatim --json -"
                ))
                .json();
            let findings = items(&report["findings"]).iter();
            findings
                .filter(|finding| finding["code"] == "invalid-input")
                .count()
        };
        assert_eq!(count_invalid("native", "native"), 0);
        assert_eq!(count_invalid("drawn", problem), 0);
        assert_eq!(
            count_invalid("invalid", "invalid"),
            world.entries("invalid").len()
        );
    }
}

#[test]
fn the_specs_of_the_manual_generate_what_they_accept() {
    let page = project_file("docs/spec.md");
    let specs = Vec::from_iter(
        page.split("```spec\n")
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap()),
    );
    assert!(specs.len() >= 6);
    for spec in specs {
        let world = World::new();
        world
            .file("p/input.spec", spec)
            .file("p/nothing.sh", "#!/bin/sh\n");
        world.file("p/problem.toml", "reference = \"nothing.sh\"\n");
        world
            .judge("gen p --out p/tests --size 5 --count 8")
            .exits(0);
        world.judge("check p").exits(0);
    }
}

#[test]
fn a_kattis_package_is_checked_by_its_script() {
    let world = World::new();
    world.file("k/problem.yaml", "name: K\n");
    world.file(
        "k/input_validators/v.ctd",
        "INT(1, 10, n) SPACE INT(1, n) NEWLINE\nEOF\n",
    );
    world.test("k/data/secret/1", "5 5\n", "10\n");
    world.judge("check k --time-limit 1s").exits(0);
    world.test("k/data/secret/2", "5 6\n", "11\n");
    world
        .judge("check k --time-limit 1s")
        .exits(1)
        .says("2.in:1:3");
    world.file("k/input_validators/v.ctd", "EOF\nINT(1\n");
    world
        .judge("check k --time-limit 1s")
        .exits(1)
        .says("v.ctd:");
}

#[test]
fn a_spec_alone_gives_inputs_and_with_a_reference_answers_too() {
    let world = world_with(ARRAY, "");
    let ran = world.judge("gen --spec p/input.spec --out bare --family max --size 2 --count 1");
    ran.exits(0).says("Wrote 1 input to bare");
    assert_eq!(world.read("bare/max-1.in"), "2\n1000000000 1000000000\n");
    assert_eq!(world.entries("bare").len(), 1);

    let both = "gen --spec p/input.spec --reference p/total.sh --out both --family max --size 2";
    world.judge(both).exits(0).says("Wrote 10 tests");
    assert_eq!(world.read("both/max-1.ans"), "2000000000\n");
}

#[test]
fn one_input_in_two_groups_is_no_duplicate() {
    let world = world_with(ARRAY, "");
    world.test("p/tests/small/1", "1\n5\n", "5\n");
    world.test("p/tests/full/1", "1\n5\n", "5\n");
    world.judge("check p").never_says("duplicate-test");
    world.test("p/tests/full/2", "1\n5\n", "5\n");
    world.judge("check p").says("duplicate-test");
}

#[test]
fn the_branches_of_a_choice_may_read_their_names_in_any_order() {
    let world = World::new();
    let branches = "    \"a\", x: 1..9, y: 1..9\n    \"b\", y: 1..9, x: 1..9\n";
    world.file(
        "p/input.spec",
        format!("one of:\n{branches}require x < y\n"),
    );
    world.test("p/1", "b 5 1\n", "0\n");
    world.judge("check p").exits(0);
    world.test("p/2", "b 1 5\n", "0\n");
    world.judge("check p").exits(1).says("2.in");
}

#[test]
fn an_input_is_not_replaced_beside_an_answer_that_stays() {
    let world = world_with(ARRAY, "");
    let generate = |size| {
        world.judge(&format!(
            "gen --spec p/input.spec --out data --family max --count 1 --size {size}"
        ))
    };
    generate(2).exits(0);
    let input = world.read("data/max-1.in");
    world.file("data/max-1.ans", "kept");
    generate(2).exits(0);
    generate(3)
        .exits(2)
        .says("max-1.ans: this answer would not fit the new input");
    assert_eq!(world.read("data/max-1.in"), input);
}

#[test]
fn a_java_validator_s_complaint_is_its_exception() {
    needs!("javac");
    let world = world_with(ARRAY, "validator = 'V.java'\n");
    let throws =
        "class V { public static void main(String[] a) { throw new Error(\"too large\"); } }";
    world.file("p/V.java", throws);
    world.judge("check p").exits(1).says("too large");
}
