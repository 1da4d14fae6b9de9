//! `judge grade`: assignments, credit, faults and the sandbox.

mod choice;
mod feedback;
mod hand_back;
mod handout;
mod lateness;
mod mistakes;
mod rows;
mod teams;

use serde_json::{Value, json};

use crate::world::{PROJECT, Ran, SUM_SH, World, as_text, items};

/// Right only on the first test of `two_tests`.
pub const HALF_SH: &str = "#!/bin/sh\necho 3\n";
pub const WRONG_SH: &str = "#!/bin/sh\necho 0\n";

/// A+B in `sum/`, with a second test.
pub fn two_tests() -> World {
    let world = World::with_sum();
    world.test("sum/tests/2", "20 30\n", "50\n");
    world
}

/// Each student as `id=grade`.
pub fn grades(ran: &Ran) -> Vec<String> {
    let mut grades = Vec::new();
    for student in items(&ran.json()["course"]["students"]) {
        let id = as_text(&student["id"]);
        let grade = as_text(&student["grade"]);
        grades.push(format!("{id}={}", grade.trim_end_matches(".0")));
    }
    grades
}

#[track_caller]
pub fn student(ran: &Ran, id: &str) -> Value {
    let report = ran.json();
    let students = items(&report["course"]["students"]);
    let found = students.iter().find(|student| student["id"] == id);
    found.expect(id).clone()
}

/// Grades `class` on `sum` into a gradebook with this text, and gives the filled one.
pub fn fill_gradebook(world: &World, export: &str, options: &str) -> (Ran, String) {
    world.file("export.csv", export);
    world.file("filled.csv", "");
    let files = "--gradebook export.csv --gradebook-out filled.csv";
    let ran = world.judge(&format!("grade sum class {files} {options}"));
    (ran, world.read("filled.csv"))
}

#[track_caller]
pub fn assert_reason(ran: &Ran, id: &str, text: &str) {
    let student = student(ran, id);
    let reason = student["reason"].as_str();
    assert!(
        reason.is_some_and(|reason| reason.contains(text)),
        "{student}"
    );
}

#[test]
fn the_example_class_is_graded_by_one_command() {
    needs!("python3", "gcc");
    let grade = "grade examples/course/problems/sum examples/course/class --json -";
    let ran = World::new().judge_from(PROJECT, grade);
    let expected = [
        "student-a=100",
        "student-b=100",
        "student-c=50",
        "student-d=0",
    ];
    assert_eq!(grades(ran.exits(0)), expected);
    assert_eq!(ran.verdicts(), ["AC", "AC", "WA", "CE"]);
}

const A_GROUP_FOR_EACH_TEST: &str = r#"
[[groups]]
name = "g1"
tests = ["1"]
points = 3

[[groups]]
name = "g2"
tests = ["2"]
points = 7
"#;

#[test]
fn credit_comes_from_tests_or_groups() {
    let world = two_tests();
    world.file("class/a.sh", HALF_SH);
    let grade = |options: &str| world.judge(&format!("grade sum class {options} --json -"));
    assert_eq!(grades(grade("").exits(0)), ["a=50"]);
    assert_eq!(grades(&grade("--credit all")), ["a=0"]);

    world.file("sum/problem.toml", A_GROUP_FOR_EACH_TEST);
    assert_eq!(grades(&grade("")), ["a=3"]);
    assert_eq!(grades(&grade("--credit tests")), ["a=5"]);
    world.judge("grade sum class --pass-mark 3").exits(0);
    world
        .judge("grade sum class --pass-mark 3.5")
        .exits(1)
        .says("below the pass mark");
}

const WEEK_1: &str = r#"[assignments.week1]
problems = [{ problem = "sum", weight = 6 }, { problem = "zero", weight = 4, files = ["ex2*"] }]
"#;

#[test]
fn an_assignment_maps_files_to_weighted_problems() {
    let world = two_tests();
    world.test("zero/1", "1\n", "0\n");
    world.file("judge.toml", WEEK_1);
    for (name, code) in [
        ("a/My_Sum.sh", SUM_SH),
        ("a/EX2.sh", WRONG_SH),
        ("b/week/sum/main.sh", HALF_SH),
        ("b/week/ex2/main.sh", WRONG_SH),
        ("c/sum.sh", SUM_SH),
        ("d/sum.sh", SUM_SH),
        ("d/second.sh", WRONG_SH),
        ("e/sum.sh", SUM_SH),
        ("e/ex2.lisp", "(print 0)"),
        ("f/sum.sh", SUM_SH),
        ("f/ex2_test.sh", WRONG_SH),
    ] {
        world.file(&format!("class/{name}"), code);
    }
    let ran = world.judge("grade week1 class --json -");
    assert_eq!(
        grades(ran.exits(1)),
        ["a=10", "b=7", "c=6", "d=null", "e=null", "f=10"]
    );
    assert_reason(&ran, "c", "sent nothing for zero");
    assert_reason(&ran, "d", "`second.sh` may be meant for it");
    world
        .judge("grade week2 class")
        .exits(2)
        .says("did you mean `week1`?");
}

#[test]
fn a_broken_assignment_names_its_line() {
    let world = two_tests();
    world.file("class/a.sh", SUM_SH);
    for (table, complaint) in [
        (
            r#"problems = [{ problem = "sun" }]"#,
            "judge.toml:2: there is no problem or folder named `sun`",
        ),
        (
            r#"problems = [{ problem = "sum", wieght = 1 }]"#,
            "judge.toml:2: unknown key `wieght`",
        ),
        (
            r#"problems = [{ problem = "sum", weight = nan }]"#,
            "judge.toml:2: the weight of `sum`",
        ),
        (
            r#"problems = [{ problem = "sum" }, { problem = "sum" }]"#,
            "two problems named `sum`",
        ),
        (
            r#"problems = [{ problem = "sum", files = ["["] }]"#,
            "judge.toml:2: error parsing glob",
        ),
        ("problems = []", "has no problems"),
        (
            "problems = [{ problem = \"sum\" }]\nstudent_pattern = 'x'",
            "judge.toml:3: `student_pattern`",
        ),
    ] {
        world.file("judge.toml", format!("[assignments.a]\n{table}\n"));
        world.judge("grade a class").exits(2).says(complaint);
    }
}

const LANGUAGE_WITHOUT_A_COMPILER: &str = r#"[languages.x]
extensions = ["x"]
tool = ["no-such-compiler"]
run = ["{tool}"]
"#;

#[test]
fn a_fault_of_the_judge_leaves_the_grade_blank() {
    let world = two_tests();
    world.file("judge.toml", LANGUAGE_WITHOUT_A_COMPILER);
    world.file("class/a.sh", SUM_SH);
    world.file("class/b.x", "1");
    let ran = world.judge("grade sum class --json - --csv grades.csv");
    assert_eq!(grades(ran.exits(3)), ["a=100", "b=null"]);
    assert_reason(&ran, "b", "no-such-compiler");
    assert!(world.read("grades.csv").contains("\nb,b,,100,"));

    world.file("sum/problem.toml", "checker = \"check.sh\"");
    world.file("sum/check.sh", "#!/bin/sh\necho secret >&2\nexit 3\n");
    let ran = world.judge("grade sum class --json - --feedback out");
    ran.exits(3).says("secret");
    assert_eq!(grades(&ran), ["a=null", "b=null"]);
    let feedback = world.read("out/a.txt");
    assert!(feedback.contains("not graded"));
    assert!(!feedback.contains("secret"));
}

#[test]
fn only_the_command_line_weakens_the_sandbox() {
    let world = two_tests();
    world.file("judge.toml", "sandbox = \"off\"");
    world.file("class/a.sh", SUM_SH);
    let confined = world.judge("grade sum class --json -").first_result();
    assert_eq!(items(&confined["protections"]).len(), 7);
    let free = world
        .judge("grade sum class --json - --sandbox off")
        .first_result();
    assert_eq!(free["protections"], json!([]));
}

/// Runs its arguments as on a kernel without Landlock, whose first call (444) fails with ENOSYS
/// (38).
#[cfg(target_os = "linux")]
const OLD_KERNEL_PY: &str = "\
import ctypes, os, struct, sys
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, 444), (6, 0, 0, 0x50000 + 38), (6, 0, 0, 0x7FFF0000)]
code = ctypes.create_string_buffer(b''.join(struct.pack('HBBI', *step) for step in steps))
prctl = ctypes.CDLL(None).prctl
assert prctl(38, 1, 0, 0, 0) == prctl(22, 2, struct.pack('HP', len(steps), ctypes.addressof(code))) == 0
os.execv(sys.argv[1], sys.argv[1:])
";

#[test]
#[cfg(target_os = "linux")]
fn a_weakened_sandbox_is_refused_unless_accepted() {
    needs!("python3");
    let world = two_tests();
    world.file("judge.toml", "sandbox = \"auto\"");
    world.file("class/a.sh", SUM_SH);
    let on_old_kernel = |arguments: &str| {
        let wrapper = ["python3", "-c", OLD_KERNEL_PY];
        Ran::of(&mut world.judge_command_under(&wrapper, arguments))
    };
    on_old_kernel("grade sum class")
        .exits(3)
        .says("the sandbox is weakened")
        .says("--sandbox auto")
        .never_says("graded");
    on_old_kernel("grade sum class --sandbox auto")
        .exits(0)
        .says("the sandbox is weakened")
        .says("1 of 1 student graded");
}

#[test]
fn bad_usage_is_refused_before_any_judging() {
    let world = two_tests();
    world.file("class/.DS_Store", "");
    world.file("a.sh", SUM_SH);
    world.file("bad.zip", "PK");
    for (arguments, complaint) in [
        ("grade sum class", "holds no submissions"),
        ("grade sum nowhere", "cannot read nowhere"),
        ("grade sum a.sh", "--student"),
        ("grade sum bad.zip", "not a readable zip"),
        ("grade sum class --shard 0/4", "counted from 1"),
    ] {
        world.judge(arguments).exits(2).says(complaint);
    }
    world
        .judge("grade sum a.sh --student a --feedback a.sh/out")
        .exits(2)
        .says("cannot write in")
        .never_says("graded");
}
