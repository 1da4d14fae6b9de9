//! Nothing that a program prints can change what a checker or an interactor has decided.

use crate::world::World;

/// Outputs that read like a tool's own words.
const BAITS: [&str; 9] = [
    "partially correct (100)",
    "x\npartially correct (100)",
    "partially correct (1)",
    "points 1",
    "x\npoints 1\npoints -1\n\n\n\n\n\n\n\nx",
    "ok",
    "Traceback (most recent call last):\n  File \"a.py\", line 1",
    "panic: oh no",
    "Exception in thread \"main\"\n    at A.main",
];

/// Judges a program for each bait, and gives each one's verdict and score.
fn outcomes(world: &World) -> Vec<String> {
    let mut names = String::new();
    for (index, bait) in BAITS.iter().enumerate() {
        world.file(
            &format!("{index}.sh"),
            format!("cat <<'END'\n{bait}\nEND\n"),
        );
        names += &format!(" {index}.sh");
    }
    let report = world.judge(&format!("run sum {names} --json -")).json();
    let results = report["results"].as_array().unwrap();
    let outcome = |result: &serde_json::Value| {
        format!(
            "{} {}",
            result["verdict"].as_str().unwrap(),
            result["score"]
        )
    };
    results.iter().map(outcome).collect()
}

fn with_tool(role: &str, name: &str, code: &str) -> World {
    let world = World::with_sum();
    world.file("sum/problem.toml", format!("{role} = '{name}'\n"));
    world.file(&format!("sum/{name}"), code);
    world
}

#[test]
fn a_tool_that_quotes_the_output_gives_the_same_ruling_whatever_it_is() {
    for (role, quote) in [("checker", "cat $2 >&2"), ("interactor", "cat >&2")] {
        for (script, expected) in [
            ("QUOTE; exit 1", "WA 0"),
            ("echo 'wrong answer got:' >&2; QUOTE; exit 2", "WA 0"),
            ("echo 'ok got:' >&2; QUOTE; exit 0", "AC 100"),
            ("echo 'points 0.25 for:' >&2; QUOTE; exit 7", "AC 25"),
            ("QUOTE; echo 'points 0.25' >&2; exit 7", "AC 25"),
            ("QUOTE; echo 'partially correct (40)' >&2; exit 40", "AC 40"),
            ("QUOTE; exit 3", "JE 0"),
            ("QUOTE; exit 99", "JE 0"),
        ] {
            let world = with_tool(role, "tool.sh", &script.replace("QUOTE", quote));
            assert_eq!(
                outcomes(&world),
                [expected; BAITS.len()],
                "{role}: {script}"
            );
        }
    }
}

#[test]
fn a_partial_score_of_nothing_is_not_taken_for_full_marks() {
    let world = with_tool(
        "checker",
        "check.sh",
        "echo 'partially correct (0) no' >&2\n",
    );
    assert_eq!(outcomes(&world), ["WA 0"; BAITS.len()]);
}

/// A checker's file, its code, a statement that rejects, and one that crashes.
const CHECKERS: [[&str; 4]; 4] = [
    [
        "check.py",
        "import sys\nprint(open(sys.argv[2]).read(), file=sys.stderr)\nENDING\n",
        "sys.exit(1)",
        "1 / 0",
    ],
    [
        "check.js",
        "console.error(require('fs').readFileSync(process.argv[3], 'utf8'));\nENDING\n",
        "process.exit(1)",
        "null.x",
    ],
    [
        "Check.java",
        "class Check { public static void main(String[] a) throws Exception {
            System.err.println(java.nio.file.Files.readString(java.nio.file.Path.of(a[1])));
            ENDING;
        } }",
        "System.exit(1)",
        "a[9].length()",
    ],
    [
        "check.go",
        "package main\nimport \"os\"\nfunc main() {
            output, _ := os.ReadFile(os.Args[2])
            os.Stderr.Write(output)
            ENDING
        }",
        "os.Exit(2)",
        "println(os.Args[9])",
    ],
];

#[test]
fn a_checkers_own_crash_is_told_from_a_quoted_one() {
    needs!("python3", "node", "javac", "go");
    for [name, code, rejection, crash] in CHECKERS {
        let rejects = with_tool("checker", name, &code.replace("ENDING", rejection));
        assert_eq!(outcomes(&rejects), ["WA 0"; BAITS.len()], "{name}");
        let crashes = with_tool("checker", name, &code.replace("ENDING", crash));
        crashes
            .expect("JE", "a.sh", "echo 3\n", "")
            .says(&format!("the checker {name}"));
    }
}

#[test]
fn a_crash_is_seen_through_a_wrapper_script() {
    needs!("python3");
    let world = with_tool(
        "checker",
        "check.sh",
        "exec python3 -c 'import no_such_module'\n",
    );
    world
        .expect("JE", "a.sh", "echo 3\n", "")
        .says("crashed")
        .says("no_such_module");
}

#[test]
fn a_shell_checker_finds_the_files_that_it_names() {
    for place in ["", "$(dirname $0)/"] {
        let world = with_tool(
            "checker",
            "check.sh",
            &format!("grep -qxf {place}allowed.txt $2\n"),
        );
        world.file("sum/allowed.txt", "3\nthree\n");
        world.expect("AC", "a.sh", "echo three\n", "");
        world
            .expect("WA", "a.sh", "echo 4\n", "")
            .says("the checker rejected");
    }
}

#[test]
fn an_interactor_is_named_when_it_rejects_or_crashes() {
    needs!("python3");
    with_tool("interactor", "talk.sh", "exit 1\n")
        .expect("WA", "a.sh", "true\n", "")
        .says("the interactor rejected");
    with_tool("interactor", "talk.py", "input()\n")
        .expect("JE", "a.sh", "true\n", "")
        .says("ends early");
}
