//! The students of a class, grouped by their mistakes and by their code.

use serde_json::{Value, json};

use super::{HALF_SH, WRONG_SH, student, two_tests};
use crate::world::{SUM_SH, World, as_text, column, items};

/// Each mistake as its students and its summary.
fn groups(report: &Value) -> Vec<String> {
    let mut groups = Vec::new();
    for mistake in items(&report["course"]["mistakes"]) {
        let students: Vec<String> = items(&mistake["students"]).iter().map(as_text).collect();
        groups.push(format!(
            "{}: {}",
            students.join(" "),
            as_text(&mistake["summary"])
        ));
    }
    groups
}

#[test]
fn students_are_grouped_by_output_by_crash_and_by_compile_error() {
    needs!("gcc", "python3");
    let world = two_tests();
    let c_main = |body: &str| format!("#include <stdio.h>\nint main(void) {{\n{body}\n}}\n");
    world.file("class/right.sh", SUM_SH);
    world.file("class/half1.sh", HALF_SH);
    world.file("class/half2.py", "print(3)\n");
    world.file("class/half3.c", c_main("puts(\"3\");"));
    world.file("class/half4.sh", "#!/bin/sh\necho 3 # mine\n");
    world.file("class/semi1.c", c_main("puts(\"3\")"));
    world.file("class/semi2.c", c_main("\n\nint a;\nreturn 0"));
    world.file("class/semi3.c", c_main("int b = 1;\nb++"));
    world.file("class/index1.py", "print([][1])\n");
    world.file(
        "class/index2.py",
        "\nwords = input().split()\nprint(words[2])\n",
    );
    world.file(
        "class/pointer1.c",
        c_main("int a; printf(\"%p\", (void *)&a);"),
    );
    world.file("class/pointer2.c", c_main("printf(\"%p\", (void *)main);"));
    world.file("class/zero.py", "print(1 // 0)\n");

    let ran = world.judge("grade sum class --json -");
    let report = ran.json();
    let found = groups(&report);
    assert_eq!(
        found[0],
        "half1 half2 half3 half4: prints `3` in place of `50`"
    );
    assert!(
        found[1].starts_with("semi1 semi2 semi3: expected "),
        "{found:?}"
    );
    assert_eq!(
        found[2],
        "index1 index2: IndexError: list index out of range"
    );
    assert!(
        found[3].starts_with("pointer1 pointer2: prints `0x"),
        "{found:?}"
    );
    assert!(found[4].starts_with("zero: ZeroDivisionError"), "{found:?}");
    let largest = &report["course"]["mistakes"][0];
    assert_eq!(
        (&largest["size"], &largest["tests"]),
        (&json!(4), &json!(["2"]))
    );
    assert_eq!(largest["example"]["evidence"]["input"], "20 30");
    assert_eq!(
        report["course"]["identical"],
        json!([{"problem": "sum", "students": ["half1", "half4"]}])
    );

    ran.says("4 × WA  prints `3`").says("2 × RE  IndexError");
    assert!(!ran.stderr.contains("prints `0x"), "{ran}");

    for shard in 1..=2 {
        world.judge(&format!(
            "grade sum class --resume --shard {shard}/2 --json {shard}.json"
        ));
    }
    let merged = world.judge("report 1.json 2.json --json -").json();
    let ids = |report: &Value| column(&report["course"]["mistakes"], "id");
    assert_eq!(ids(&merged), ids(&report));
}

#[test]
fn two_mistakes_that_begin_alike_have_different_summaries() {
    let world = two_tests();
    world.file("class/a.sh", WRONG_SH);
    world.file("class/b.sh", "#!/bin/sh\nread a b\necho $((a - 1))\n");
    let expected = [
        "a: prints `0` in place of `3`",
        "b: prints `0` in place of `3`; on 2, prints `19` in place of `50`",
    ];
    assert_eq!(
        groups(&world.judge("grade sum class --json -").json()),
        expected
    );
}

/// Two students go wrong on a first number above 4, each with a remark of their own on standard error.
fn class_with_a_generator() -> World {
    let world = two_tests();
    world.file(
        "sum/problem.toml",
        "reference = \"right.sh\"\nvalidator = \"valid.sh\"\n[generators]\npair = \"pair.sh\"\n",
    );
    world.file("sum/right.sh", SUM_SH);
    world.file(
        "sum/valid.sh",
        "#!/bin/sh\ngrep -qx '[0-9][0-9]* [0-9][0-9]*'\n",
    );
    world.file("sum/pair.sh", "#!/bin/sh\necho $(($1 % 90 + 10)) 77\n");
    for id in ["first", "second"] {
        let program =
            format!("#!/bin/sh\nread a b\necho {id}-remark >&2\necho $((a > 4 ? 0 - 1 : a + b))\n");
        world.file(&format!("class/{id}.sh"), program);
    }
    world
}

#[test]
fn a_shared_mistake_gets_a_shrunk_input_unasked() {
    let world = class_with_a_generator();
    let ran = world.judge("grade sum class --json saved.json");
    let saved = world.read_json("saved.json");
    let shrunk = &saved["course"]["mistakes"][0]["shrunk"];
    assert!(
        as_text(&shrunk["evidence"]["input"]).starts_with('5'),
        "{shrunk} {ran}"
    );
    assert!(saved["course"]["students"][0]["counterexamples"].is_null());
    let again = world.judge("report saved.json --json -").json();
    assert_eq!(&again["course"]["mistakes"][0]["shrunk"], shrunk);
}

#[test]
fn each_member_is_shown_their_own_run_on_the_group_s_input() {
    let world = class_with_a_generator();
    let ran = world.judge("grade sum class --counterexamples 5s --feedback f --json -");
    let [first, second] = ["first", "second"]
        .map(|id| student(&ran, id)["counterexamples"]["sum"]["evidence"].take());
    assert_eq!(first["input"], second["input"]);
    let feedback = world.read("f/second.txt");
    assert!(
        feedback.contains("second-remark") && !feedback.contains("first"),
        "{feedback}"
    );
}

#[test]
fn below_full_detail_no_mistake_code_or_circumstance_is_shown() {
    let world = two_tests();
    world.test("sum/tests/rare", "31415 0\n", "31415\n");
    for id in ["sa", "sb"] {
        world.file(
            &format!("class/{id}.sh"),
            format!("{WRONG_SH}# {id}-own-words\n"),
        );
    }
    world.file("adjust.csv", "id,points,note\nsa,1,was-in-hospital\n");
    let reports = "--adjust adjust.csv --html r.html --markdown r.md --junit r.xml";
    let secrets = [
        "31415",
        "own-words",
        "was-in-hospital",
        "`sa`, `sb`",
        "[\"sa\",\"sb\"]",
    ];
    let all_shown = |detail: &str| {
        let ran = world.judge(&format!("grade sum class {reports} --detail {detail}"));
        ["r.html", "r.md", "r.xml"]
            .map(|name| world.read(name))
            .concat()
            + &ran.stdout
    };
    for (detail, is_shown) in [("full", true), ("samples", false), ("score", false)] {
        let shown = all_shown(detail);
        for secret in secrets {
            assert_eq!(shown.contains(secret), is_shown, "{secret} at {detail}");
        }
    }

    world.judge("grade sum class --adjust adjust.csv --feedback f --detail full");
    let feedback = world.read("f/sb.txt");
    assert!(
        !feedback.contains("sa") && !feedback.contains("hospital"),
        "{feedback}"
    );
}

#[test]
fn a_leftover_copy_has_no_bearing_on_whose_code_is_the_same() {
    let world = World::with_sum();
    for (name, code) in [
        ("a/sum.sh", "echo 3"),
        ("b/sum.sh", "echo 3"),
        ("b/sum_old.sh", "echo 4"),
        ("c/sum.sh", "echo 4"),
        ("c/sum_old.sh", "echo 3"),
    ] {
        world.file(&format!("class/{name}"), code);
    }
    let report = world.judge("grade sum class --json -").json();
    assert_eq!(
        report["course"]["identical"],
        json!([{"problem": "sum", "students": ["a", "b"]}])
    );
}
