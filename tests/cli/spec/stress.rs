//! What `stress` and `harden` find with a spec alone.

use serde_json::Value;

use super::{ARRAY, TOTAL, world_with};
use crate::world::{World, as_text, c_main, is_installed, items};

/// The output is right, since the value that overflows is not used.
const OVERFLOWS: &str = r#"#include <stdio.h>
int main(void) {
    int n, x, last = 0;
    long long sum = 0;
    scanf("%d", &n);
    while (n-- && scanf("%d", &x)) {
        volatile int twice = 2 * x + last;
        sum += last = x;
    }
    printf("%lld\n", sum);
}
"#;

const QUICKSORT: &str = r#"static int a[200000];
void sort(int l, int r) {
    if (l >= r) return;
    int m = l;
    for (int i = l + 1; i <= r; i++)
        if (a[i] < a[l]) { int t = a[++m]; a[m] = a[i]; a[i] = t; }
    int t = a[m]; a[m] = a[l]; a[l] = t;
    sort(l, m - 1);
    sort(m + 1, r);
}
#include <stdio.h>
int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &a[i]);
    sort(0, n - 1);
    printf("%d\n", a[0]);
}
"#;

const UNION_FIND: &str = r#"static int up[200001]; int n, q, u, v, joins = 0;
    scanf("%d %d", &n, &q);
    while (q-- && scanf("%d %d", &u, &v)) {
        while (up[u]) u = up[u];
        while (up[v]) v = up[v];
        if (u != v) up[u] = v, joins++;
    }
    printf("%d\n", joins);"#;

const CLEARS_FOR_EACH_CASE: &str = r#"static int seen[1000001]; int t, n, x;
    scanf("%d", &t);
    while (t-- && scanf("%d", &n)) {
        __builtin_memset(seen, 0, sizeof seen);
        int different = 0;
        while (n-- && scanf("%d", &x)) different += !seen[x]++;
        printf("%d\n", different);
    }"#;

const SORTING: &str = "n: 1..2e5\na[n]: 1..1e9\n";

#[test]
fn a_stored_or_given_input_is_shrunk() {
    let world = world_with(ARRAY, "");
    world.file("wrong.sh", TOTAL.replace("s + x", "s + (x < 77 ? x : 0)"));
    world.test(
        "p/tests/big",
        format!("1000\n{}80\n", "5 ".repeat(999)),
        "5075\n",
    );
    for from in ["big", "p/tests/big.in"] {
        let report = world
            .judge(&format!("stress p wrong.sh --from {from} --json -"))
            .exits(1)
            .json();
        assert_eq!(report["counterexample"]["input"], "1\n77\n");
        assert_eq!(report["counterexample"]["from"], from);
    }
    world
        .judge("stress p wrong.sh --from sample/1")
        .exits(0)
        .says("No difference");
    world.file("bad.in", "2\n1\n");
    world
        .judge("stress p wrong.sh --from bad.in")
        .exits(2)
        .says("bad.in:2");
    world.file("p/tests/big.args", "-v\n");
    world
        .judge("stress p wrong.sh --from big")
        .exits(2)
        .says("only an input can be shrunk");

    let loose = "stress wrong.sh --spec p/input.spec --reference p/total.sh --json -";
    assert_eq!(
        world.judge(loose).exits(1).json()["counterexample"]["input"],
        "1\n77\n"
    );
    world
        .judge(&format!("{loose} --group small --count 50"))
        .exits(0);
}

#[test]
fn undefined_behaviour_is_found_although_the_output_is_right() {
    if !is_installed("gcc") {
        return;
    }
    let world = world_with(ARRAY, "");
    world.file("a.c", OVERFLOWS);
    let ran = world.judge("stress p a.c --out found");
    ran.exits(1)
        .says("undefined behaviour")
        .says("a.c:7: signed integer overflow")
        .says("--sanitize");
    world.judge("run found a.c").exits(0);

    world.test("p/tests/big", "3\n1 900000000 900000000\n", "1800000001\n");
    let found = &world
        .judge("stress p a.c --budget 60s --json -")
        .exits(1)
        .json()["counterexample"];
    assert_eq!(found["from"], "big");
    assert_eq!(found["undefined_behaviour"], true);
    assert_eq!(found["input"], "2\n147483648 1000000000\n");
    world.judge("run p a.c").exits(0);
}

fn slowest_for(spec: &str, code: &str, status: i32) -> Value {
    let world = World::new();
    world.file("input.spec", spec).file("a.c", code);
    let stress =
        "stress a.c --spec input.spec --slow --time-limit 1s --budget 1s --out found --json -";
    let report = world.judge(stress).exits(status).json();
    assert_eq!(world.entries("found").len(), 1);
    report
}

#[test]
fn slow_programs_are_made_to_pass_their_limit() {
    if !is_installed("gcc") {
        return;
    }
    for (spec, code) in [
        (SORTING, QUICKSORT.to_owned()),
        (
            "n: 2..2e5, q: 1..2e5\nrepeat q:\n    u: 1..n, v: 1..n\n",
            c_main(UNION_FIND),
        ),
        (
            "t: 1..1e5\nrepeat t:\n    n: 1..2e5\n    a[n]: 1..1e6\nrequire sum(n) <= 2e5\n",
            c_main(CLEARS_FOR_EACH_CASE),
        ),
    ] {
        let report = slowest_for(spec, &code, 1);
        assert_eq!(report["results"][0]["verdict"], "TLE", "{spec}");
        assert_eq!(
            items(&report["slowest"]["growth"])[0]["was_stopped"],
            false,
            "{spec}"
        );
    }
    let report = slowest_for(SORTING, &c_main(""), 0);
    assert_eq!(
        items(&report["slowest"]["growth"]).last().unwrap()["size"],
        200_000
    );
}

#[test]
fn harden_finds_a_test_for_a_slow_solution_that_passes() {
    if !is_installed("gcc") {
        return;
    }
    let least = r#"int n, x, least = 2e9; scanf("%d", &n);
        while (n-- && scanf("%d", &x)) if (x < least) least = x;
        printf("%d\n", least);"#;
    let world = World::new();
    world
        .file("p/input.spec", SORTING)
        .file("p/submissions/accepted/least.c", c_main(least));
    world.file("p/submissions/time_limit_exceeded/sort.c", QUICKSORT);
    world.file(
        "p/problem.toml",
        "time_limit = \"1s\"\nreference = \"submissions/accepted/least.c\"\n",
    );
    world.test("p/tests/1", "3\n2 1 3\n", "1\n");
    world
        .judge("harden p --budget 1s --out p/tests")
        .exits(1)
        .says("sort.c  newly caught by harden-");
    world
        .judge("run p p/submissions/time_limit_exceeded/sort.c")
        .exits(1)
        .says("TLE");
}

#[test]
fn a_student_gets_a_counterexample_from_a_spec_alone() {
    let world = world_with(ARRAY, "");
    world.test("p/tests/hidden", "2\n80 1\n", "81\n");
    world.file(
        "class/one.sh",
        TOTAL.replace("s + x", "s + (x < 77 ? x : 0)"),
    );
    let ran = world.judge("grade p class --counterexamples 20s --json -");
    let found = &ran.json()["course"]["students"][0]["counterexamples"]["p"];
    assert_eq!(as_text(&found["evidence"]["input"]).trim_end(), "1\n77");
}

#[test]
fn a_test_that_is_saved_onto_itself_stays_whole() {
    let world = world_with(ARRAY, "");
    world.file("wrong.sh", TOTAL.replace("s + x", "s + (x < 77 ? x : 0)"));
    let stress = "stress p wrong.sh --out p/tests --json -";
    let report = world.judge(stress).exits(1).json();
    let file = report["counterexample"]["file"].as_str().unwrap();
    let saved = || [file, &file.replace(".in", ".ans")].map(|name| world.read(name));
    assert_eq!(saved(), ["1\n77\n", "77\n"]);

    world.judge(&format!("{stress} --from {file}")).exits(1);
    assert_eq!(saved(), ["1\n77\n", "77\n"]);

    let addition = file.replace(".in", ".args");
    world.file(&addition, "kept");
    world.judge(stress).exits(2).says("rename the old test");
    assert_eq!(world.read(&addition), "kept");
}

#[test]
fn a_stored_test_with_files_is_not_shrunk_and_keeps_them() {
    needs!("gcc");
    let world = world_with(ARRAY, "");
    world.file("a.c", OVERFLOWS);
    let input = "2\n1000000000 1000000000\n";
    world.test("p/tests/with_files", input, "2000000000\n");
    world.file("p/tests/with_files.files/data.txt", "kept");

    // The second time, it finds the first one's copy and saves that onto itself.
    let mut saved = Vec::new();
    for origin in ["with_files", "stress-"] {
        let ran = world.judge("stress p a.c --out p/tests --json -");
        let found = &ran.exits(1).json()["counterexample"];
        assert!(as_text(&found["from"]).starts_with(origin), "{found}");
        let file = as_text(&found["file"]);
        assert_eq!(world.read(&file), input);
        assert_eq!(world.read(&file.replace(".in", ".files/data.txt")), "kept");
        saved.push(file);
    }
    assert_eq!(saved[0], saved[1]);
}

#[test]
fn one_input_with_other_arguments_is_saved_as_another_test() {
    needs!("gcc");
    let world = world_with(ARRAY, "");
    world.file("a.c", OVERFLOWS);
    world.test(
        "p/tests/large",
        "2\n1000000000 1000000000\n",
        "2000000000\n",
    );
    let saved = ["one", "two"].map(|word| {
        world.file("p/tests/large.args", word);
        let report = world.judge("stress p a.c --out found --json -").json();
        as_text(&report["counterexample"]["file"]).replace(".in", ".args")
    });
    assert_eq!(saved.map(|file| world.read(&file)), ["one\n", "two\n"]);
}
