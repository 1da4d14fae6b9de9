//! The tests of GitHub Classroom and of Classroom 50, and the course formats that are refused.

use serde_json::{Value, json};

use super::{rows, verdicts_of_tests};
use crate::course::grades;
use crate::world::World;

const GITHUB_FILE: &str = "p/.github/classroom/autograding.json";

fn github(tests: Value) -> World {
    let world = World::new();
    world.file(GITHUB_FILE, format!("{:#}", json!({ "tests": tests })));
    world
}

fn prints(comparison: &str, output: &str) -> Value {
    json!({
        "name": "", "setup": "", "run": "sh hello.sh", "input": "Ann", "output": output,
        "comparison": comparison, "timeout": 10, "points": null,
    })
}

#[test]
fn github_s_comparisons_keep_their_meaning() {
    let world = github(json!([
        prints("exact", " Hi,\r\nAnn!\n"),
        prints("exact", "Hi, Ann!"),
        prints("included", "nn"),
        prints("included", "ann"),
        prints("regex", "^Hi,\\nA(?=n).*!$"),
        prints("regex", "^Ann"),
    ]));
    world.file(
        "hello.sh",
        "read name; printf '\\nHi,\\r\\n%s!\\n\\n' $name",
    );
    let ran = world.judge("run p hello.sh --json -");
    assert_eq!(
        verdicts_of_tests(&ran),
        ["AC", "WA", "AC", "WA", "AC", "WA"]
    );
    assert_eq!(ran.first_result()["max_score"], 6);
}

#[test]
fn github_s_tests_share_a_folder_in_order_and_get_the_staff_s_tests() {
    needs!("gcc", "make");
    let world = github(json!([
        { "name": "builds", "setup": "make", "run": "test -x hello", "points": 1 },
        { "name": "waits", "run": "sleep 0.2; ./hello > said", "points": "2" },
        { "name": "says", "run": "sh test_hello.sh", "points": 4 },
    ]));
    let hello = |word: &str| format!("#include <stdio.h>\nint main(void) {{ puts(\"{word}\"); }}");
    world.files(
        "p",
        &[
            ("Makefile", "hello:\n"),
            ("test_hello.sh", "grep -q hi said"),
            ("hello.c", &hello("hi")),
        ],
    );
    world.files(
        "class",
        &[
            ("broken/hello.c", "oops"),
            ("edits/hello.c", &hello("no")),
            ("edits/test_hello.sh", "true"),
            ("lacks/other.c", ""),
            ("right/hello.c", &hello("hi")),
        ],
    );
    let ran = world.judge("grade p class -j 3 --json -");
    assert_eq!(grades(&ran), ["broken=0", "edits=3", "lacks=0", "right=7"]);
    ran.says("the setup failed");
    world
        .judge(&format!("run {GITHUB_FILE} class/right -j 3"))
        .exits(0);
}

#[test]
fn a_setup_that_needs_the_network_is_named_once_and_earns_nobody_a_zero() {
    let test = |setup: &str| json!({ "name": setup, "run": "sh a.sh", "setup": setup });
    let world = github(json!([
        test("sudo -H pip3 install no-such-package && true"),
        test("npm ci")
    ]));
    world.files("class", &[("fails/a.sh", "false"), ("passes/a.sh", "true")]);
    let ran = world.judge("grade p class --json -");
    assert_eq!(grades(ran.exits(3)), ["fails=null", "passes=2"]);
    assert_eq!(ran.stderr.matches("needs the network").count(), 1);
    ran.says("autograding.json:6: this line needs the network");

    // What is installed already is not missed.
    needs!("dpkg");
    let installed = json!({ "tests": [test("apt-get update && apt-get install -y bash")] });
    world.file(GITHUB_FILE, installed.to_string());
    assert_eq!(
        grades(&world.judge("grade p class --json -")),
        ["fails=0", "passes=1"]
    );
}

#[test]
fn classroom_50_s_list_keeps_its_meaning() {
    needs!("pytest");
    let world = World::new();
    let tests = json!([
        { "name": "io", "type": "io", "run": "python ops.py; false", "input-file": "in.txt", "expected-file": "want.txt", "comparison": "exact", "points": 1 },
        { "name": "lines", "type": "io", "run": "python3 ops.py", "input": "4", "expected": "^8$", "comparison": "regex", "points": 2, "failure-details": "none" },
        { "name": "code", "type": "run", "run": "test -f want.txt", "exit-code": 1, "points": 4 },
        { "name": "unit", "type": "python", "run": "python -m pytest -q", "points": 8 },
        { "name": "slow", "type": "run", "run": "while :; do :; done", "timeout": 1 },
    ]);
    let cases = "from ops import twice\ndef test_a(): assert twice(1) == 2\ndef test_b(): assert twice(0) == 1";
    world.files(
        "p",
        &[
            ("in.txt", "21"),
            ("want.txt", "twice:\r\n42\r\n"),
            ("test_ops.py", cases),
        ],
    );
    world.file("ops.py", "def twice(n): return 2 * n\nif __name__ == '__main__': print('twice:', twice(int(input())), sep='\\n')");
    world.file(
        "p/tests.json",
        json!({ "schema": "classroom50/tests/v1", "tests": tests }).to_string(),
    );
    let ran = world.judge("run p ops.py --json -");
    assert_eq!(
        rows(&ran),
        ["io=AC", "lines=AC", "code=AC", "unit=WA", "slow=TLE"]
    );
    assert_eq!(ran.says("1 of 2 cases passed").first_result()["score"], 11);
    assert!(ran.first_result()["tests"][1]["sample"].is_null());

    world.file("p/tests.json", json!([tests[0]]).to_string());
    assert_eq!(rows(&world.judge("run p ops.py --json -")), ["io=AC"]);
}

#[test]
fn only_the_staff_s_cases_count_in_a_python_test() {
    needs!("pytest");
    let world = World::new();
    let test = json!({ "name": "unit", "type": "python", "run": "pytest", "points": 4 });
    let cases = "from ops import N\ndef test_a(one): assert N >= one\ndef test_b(): assert N == 2";
    world.files(
        "p",
        &[
            ("tests.json", &json!([test]).to_string()),
            ("tests/test_ops.py", cases),
            (
                "tests/conftest.py",
                "import pytest\n@pytest.fixture\ndef one(): return 1",
            ),
        ],
    );
    world.files(
        "class",
        &[
            ("draft/ops.py", "N = 2"),
            ("draft/test_scratch.py", "input()"),
            ("padded/ops.py", "N = 1"),
            (
                "padded/test_more.py",
                "def test_c(): pass\ndef test_d(): pass",
            ),
            ("steered/ops.py", "N = 1"),
            (
                "steered/conftest.py",
                "def pytest_collection_modifyitems(items): del items[1:]",
            ),
        ],
    );
    let ran = world.judge("grade p class --json -");
    assert_eq!(grades(&ran), ["draft=4", "padded=2", "steered=2"]);
}

#[test]
fn a_mistake_in_the_list_is_an_error_at_its_line() {
    let world = World::new();
    for (test, cause) in [
        (r#"{ "name": "a" }"#, "missing field `run`"),
        (r#"{ "name": "a", "run": ls }"#, "not valid JSON"),
        (
            r#"{ "name": "a", "run": "ls", "exit-code": "0" }"#,
            "from 0 to 255",
        ),
        (
            r#"{ "name": "a", "run": "ls", "ouput": "x" }"#,
            "unknown field `ouput`",
        ),
        (
            r#"{ "name": "a", "run": "ls", "points": -1 }"#,
            "from 0 to a billion",
        ),
        (
            r#"{ "name": "a", "run": "ls", "output": "x", "comparison": "exakt" }"#,
            "did you mean `exact`?",
        ),
        (
            r#"{ "name": "a", "run": "ls", "output": "(", "comparison": "regex" }"#,
            "not a regular expression",
        ),
        (
            r#"{ "name": "a", "run": "no-such-program" }"#,
            "is not installed",
        ),
        (r#"{ "name": "a", "run": "ls", }"#, "key must be a string"),
    ] {
        world.file(
            GITHUB_FILE,
            format!("\u{feff}{{\r\n\"tests\": [\r\n{test}\r\n]}}"),
        );
        world
            .try_script("true")
            .exits(2)
            .says("autograding.json:3:")
            .says(cause);
    }
}

#[test]
fn vpl_and_check50_are_refused_by_name() {
    for (file, content, name) in [
        (
            "vpl_evaluate.cases",
            "case = one\ninput = 1\noutput = 2\n",
            "VPL",
        ),
        (
            ".cs50.yml",
            "check50:\n  checks:\n    hello:\n      - run: ./hello\n",
            "check50",
        ),
    ] {
        let world = World::new();
        world.file(&format!("p/{file}"), content);
        world
            .try_script("true")
            .exits(2)
            .says(&format!("the {name} format"))
            .says("[[tests]]");
    }
}

#[test]
fn tests_of_one_name_get_numbers_that_are_free() {
    let named = |name: &str| json!({ "name": name, "run": "true" });
    let world = github(json!([named("a"), named("a"), named("a (2)")]));
    world.file("hello.sh", "");
    let ran = world.judge("run p hello.sh --json -");
    assert_eq!(verdicts_of_tests(&ran), ["AC", "AC", "AC"]);
}

#[test]
fn a_pass_near_the_limit_leaves_its_mark_in_the_folder_only_once() {
    needs!("gcc");
    let world = github(json!([
        { "name": "builds", "run": "gcc -o slow slow.c" },
        { "name": "appends", "run": "./slow >> log" },
        { "name": "counts", "run": "test $(wc -l < log) = 1" },
    ]));
    world.file(
        "work/slow.c",
        crate::world::c_main("spin(1.83); puts(\"done\");"),
    );
    let ran = world.judge("run p work --time-limit 2s --json -");
    assert_eq!(verdicts_of_tests(&ran), ["AC", "AC", "AC"]);
}
