//! `judge grade`: assignments, credit, the choice of files, and feedback.

use serde_json::{Value, json};

use crate::world::{JUDGE, PROJECT, Ran, SUM_SH, World, column};

/// Right only on the first test of `two_tests`.
pub const HALF_SH: &str = "#!/bin/sh\necho 3\n";
pub const WRONG_SH: &str = "#!/bin/sh\necho 0\n";

pub fn two_tests() -> World {
    let world = World::with_sum();
    world
        .file("sum/tests/2.in", "20 30\n")
        .file("sum/tests/2.ans", "50\n");
    world
}

/// Each student as `id=grade`.
pub fn grades(ran: &Ran) -> Vec<String> {
    let students = &ran.json()["course"]["students"];
    let pairs = column(students, "id")
        .into_iter()
        .zip(column(students, "grade"));
    pairs
        .map(|(id, grade)| format!("{id}={}", grade.trim_end_matches(".0")))
        .collect()
}

#[track_caller]
pub fn student(ran: &Ran, id: &str) -> Value {
    let students = ran.json()["course"]["students"].take();
    students
        .as_array()
        .unwrap()
        .iter()
        .find(|student| student["id"] == id)
        .expect(id)
        .clone()
}

#[track_caller]
pub fn assert_reason(ran: &Ran, id: &str, text: &str) {
    let student = student(ran, id);
    assert!(
        student["reason"]
            .as_str()
            .is_some_and(|reason| reason.contains(text)),
        "{student}"
    );
}

#[test]
fn the_example_class_is_graded_by_one_command() {
    needs!("python3", "gcc");
    let world = World::new();
    let mut command =
        world.judge_command("grade examples/course/problems/sum examples/course/class --json -");
    let ran = Ran::of(command.current_dir(PROJECT));
    assert_eq!(
        grades(ran.exits(0)),
        [
            "student-a=100",
            "student-b=100",
            "student-c=50",
            "student-d=0"
        ]
    );
    assert_eq!(ran.verdicts(), ["AC", "AC", "WA", "CE"]);
}

#[test]
fn credit_comes_from_tests_or_groups() {
    let world = two_tests();
    world.file("class/a.sh", HALF_SH);
    assert_eq!(
        grades(world.judge("grade sum class --json -").exits(0)),
        ["a=50"]
    );
    assert_eq!(
        grades(&world.judge("grade sum class --credit all --json -")),
        ["a=0"]
    );
    let group = |name, points| {
        format!("[[groups]]\nname = \"g{name}\"\ntests = [\"{name}\"]\npoints = {points}\n")
    };
    world.file("sum/problem.toml", group(1, 3) + &group(2, 7));
    assert_eq!(grades(&world.judge("grade sum class --json -")), ["a=3"]);
    assert_eq!(
        grades(&world.judge("grade sum class --credit tests --json -")),
        ["a=5"]
    );
    world.judge("grade sum class --pass-mark 3").exits(0);
    world
        .judge("grade sum class --pass-mark 3.5")
        .exits(1)
        .says("below the pass mark");
}

#[test]
fn an_assignment_maps_files_to_weighted_problems() {
    let world = two_tests();
    world.file("zero/1.in", "1\n").file("zero/1.ans", "0\n");
    let problems =
        r#"[{ problem = "sum", weight = 6 }, { problem = "zero", weight = 4, files = ["ex2*"] }]"#;
    world.file(
        "judge.toml",
        format!("[assignments.week1]\nproblems = {problems}\n"),
    );
    world
        .file("class/a/My_Sum.sh", SUM_SH)
        .file("class/a/EX2.sh", WRONG_SH);
    world
        .file("class/b/week/sum/main.sh", HALF_SH)
        .file("class/b/week/ex2/main.sh", WRONG_SH);
    world.file("class/c/sum.sh", SUM_SH);
    world
        .file("class/d/sum.sh", SUM_SH)
        .file("class/d/second.sh", WRONG_SH);
    world
        .file("class/e/sum.sh", SUM_SH)
        .file("class/e/ex2.hs", "main = print 0");
    world
        .file("class/f/sum.sh", SUM_SH)
        .file("class/f/ex2_test.sh", WRONG_SH);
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
            "problems = [{ problem = \"sun\" }]",
            "judge.toml:2: there is no problem or folder named `sun`",
        ),
        (
            "problems = [{ problem = \"sum\", wieght = 1 }]",
            "judge.toml:2: unknown key `wieght`",
        ),
        (
            "problems = [{ problem = \"sum\", weight = nan }]",
            "judge.toml:2: the weight of `sum`",
        ),
        (
            "problems = [{ problem = \"sum\" }, { problem = \"sum\" }]",
            "two problems named `sum`",
        ),
        (
            "problems = [{ problem = \"sum\", files = [\"[\"] }]",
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

#[test]
fn the_program_is_found_whatever_its_name_and_a_real_choice_is_not_guessed() {
    needs!("python3", "gcc");
    let (world, sum_py) = (two_tests(), "print(sum(map(int, input().split())))\n");
    let main_c = "#include <stdio.h>\n#include \"add.h\"\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", add(a, b)); }";
    world
        .file("class/a/final version (2).py", sum_py)
        .file("class/a/notes.pdf", "%PDF");
    world
        .file("class/b/go.py", "import util\n")
        .file("class/b/util.py", sum_py)
        .file("class/b/test_go.py", "import go");
    world
        .file("class/c/src/x.c", main_c)
        .file("class/c/src/add.h", "int add(int, int);");
    world
        .file(
            "class/c/src/add.c",
            "int add(int a, int b) { return a + b; }",
        )
        .file("class/c/build.sh", WRONG_SH);
    world
        .file("class/d/Sum.py", sum_py)
        .file("class/d/scratch.py", "print(0)");
    world
        .file("class/e/sum.py", sum_py)
        .file("class/e/copy/sum.py", sum_py);
    world
        .file("class/f/main.py", sum_py)
        .file("class/f/main-1.py", "mod = main = 0");
    world
        .file("class/g/one.c", "int main() {}")
        .file("class/g/two.c", "int main(void) { return 0; }");
    world
        .file("class/h.py", sum_py)
        .file("class/h.c", "int main() {}");
    let ran = world.judge("grade sum class --json -");
    assert_eq!(
        grades(ran.exits(1)),
        [
            "a=100", "b=100", "c=100", "d=100", "e=100", "f=null", "g=null", "h=null"
        ]
    );
    assert_reason(&ran, "f", "cannot tell which of `main-1.py`, `main.py`");
    assert_reason(&ran, "g", "`one.c`, `two.c`");
}

#[test]
fn a_java_helper_s_own_main_is_not_the_program() {
    needs!("javac");
    let world = two_tests();
    let reading = "var in = new java.util.Scanner(System.in); System.out.println(Sum.of(in.nextInt(), in.nextInt()));";
    world.file(
        "class/a/Work.java",
        format!("class Work {{ public static void main(String[] x) {{ {reading} }} }}"),
    );
    let helper = "public class Sum { static int of(int a, int b) { return a + b; } public static void main(String[] x) {} }";
    world.file("class/a/Sum.java", helper);
    world
        .file("class/b/Sum.java", helper)
        .file("class/b/Sum-1.java", format!("{helper} // new Sum"));
    assert_eq!(
        grades(&world.judge("grade sum class --time-limit 10s --json -")),
        ["a=100", "b=null"]
    );
}

#[test]
fn nothing_in_a_student_s_folder_changes_judging() {
    let world = two_tests();
    world
        .file("class/wrong_answer/a.sh", SUM_SH)
        .file("class/accepted/a.sh", WRONG_SH);
    world
        .file("class/judge/a.sh", WRONG_SH)
        .file("class/judge/judge.toml", "tolerance = 1000\n");
    world.file("class/make/a.sh", WRONG_SH).file(
        "class/make/Makefile",
        "#!/usr/bin/make -f\nall:\n\ttouch made\n",
    );
    world
        .file("class/make/run", SUM_SH)
        .file("class/make/build", "#!/bin/sh\n");
    world
        .file("right.sh", SUM_SH)
        .file("class/linked/readme.txt", "");
    for link in ["class/lone.sh", "class/linked/a.sh"] {
        std::os::unix::fs::symlink(world.path("right.sh"), world.path(link)).unwrap();
    }
    std::os::unix::fs::symlink(
        world.path("class/wrong_answer"),
        world.path("class/copycat"),
    )
    .unwrap();
    let ran = world.judge("grade sum class --json -");
    let expected = [
        "accepted=0",
        "copycat=null",
        "judge=0",
        "linked=null",
        "lone=null",
        "make=0",
        "wrong_answer=100",
    ];
    assert_eq!(grades(ran.exits(1)), expected);
    assert_reason(&ran, "lone", "is a link");
    let from_inside = Ran::of(
        world
            .judge_command("grade ../../sum .. --json -")
            .current_dir(world.path("class/judge")),
    );
    assert_eq!(grades(&from_inside), expected);
    assert_eq!(
        grades(&world.judge("grade sum class/copycat/ --student x --json -")),
        ["x=null"]
    );
}

#[test]
fn a_fault_of_the_judge_leaves_the_grade_blank() {
    let world = two_tests();
    let language =
        "[languages.x]\nextensions = [\"x\"]\ntool = [\"no-such-compiler\"]\nrun = [\"{tool}\"]\n";
    world
        .file("judge.toml", language)
        .file("class/a.sh", SUM_SH)
        .file("class/b.x", "1");
    let ran = world.judge("grade sum class --json - --csv grades.csv");
    assert_eq!(grades(ran.exits(3)), ["a=100", "b=null"]);
    assert_reason(&ran, "b", "no-such-compiler");
    assert!(world.read("grades.csv").contains("\nb,b,,100,"));

    world
        .file("sum/problem.toml", "checker = \"check.sh\"")
        .file("sum/check.sh", "#!/bin/sh\necho secret >&2\nexit 3\n");
    let ran = world.judge("grade sum class --json - --feedback out");
    assert_eq!(grades(ran.exits(3).says("secret")), ["a=null", "b=null"]);
    assert!(
        world.read("out/a.txt").contains("not graded")
            && !world.read("out/a.txt").contains("secret")
    );
}

#[test]
fn only_the_command_line_weakens_the_sandbox() {
    let world = two_tests();
    world
        .file("judge.toml", "sandbox = \"off\"")
        .file("class/a.sh", SUM_SH);
    let protections = |flag: &str| {
        world
            .judge(&format!("grade sum class --json - {flag}"))
            .json()["results"][0]["protections"]
            .take()
    };
    assert_eq!(protections("").as_array().unwrap().len(), 7);
    assert_eq!(protections("--sandbox off"), json!([]));
}

/// Runs its arguments as on a kernel without Landlock, whose first call (444) then fails with ENOSYS (38).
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
    world
        .file("judge.toml", "sandbox = \"auto\"")
        .file("class/a.sh", SUM_SH);
    let grade = |options: &[&str]| {
        Ran::of(
            world
                .command("python3")
                .args(["-c", OLD_KERNEL_PY, JUDGE, "grade", "sum", "class"])
                .args(options),
        )
    };
    grade(&[])
        .exits(3)
        .says("the sandbox is weakened")
        .says("--sandbox auto")
        .never_says("graded");
    grade(&["--sandbox", "auto"])
        .exits(0)
        .says("the sandbox is weakened")
        .says("1 of 1 student graded");
}

#[test]
fn feedback_tells_nothing_of_hidden_tests_unless_asked() {
    let world = World::new();
    world
        .file("p/sample/1.in", "1111\n")
        .file("p/sample/1.ans", "2222\n");
    world
        .file("p/secret/tricky.in", "777001\n")
        .file("p/secret/tricky.ans", "888002\n");
    world
        .file("class/a.sh", "#!/bin/sh\nread a\necho $a\necho $a >&2\n")
        .file("class/b.sh", "echo 2222");
    let feedback = |detail: &str| {
        world
            .judge(&format!("grade p class --feedback out {detail}"))
            .exits(0);
        world.read("out/a.txt")
    };
    let usual = feedback("");
    assert!(
        usual.contains("Grade: 0 of 100") && usual.contains("1111") && usual.contains("hidden 1"),
        "{usual}"
    );
    assert!(
        ["777001", "888002", "tricky", "b.sh", "\x1b"]
            .iter()
            .all(|secret| !usual.contains(secret)),
        "{usual}"
    );
    assert!(!feedback("--detail score").contains("1111"));
    assert!(feedback("--detail full").contains("777001"));
}

#[test]
fn a_counterexample_stands_in_for_a_hidden_test_but_never_is_one() {
    let world = World::new();
    world.file(
        "p/problem.toml",
        "reference = \"right.sh\"\n[generators]\none = \"gen.sh\"\n",
    );
    world
        .file("p/right.sh", "#!/bin/sh\necho yes\n")
        .file("p/gen.sh", "#!/bin/sh\necho x\n");
    world
        .file("p/tests/1.in", "hidden-input\n")
        .file("class/a.sh", WRONG_SH);
    let feedback = || {
        world
            .judge("grade p class --counterexamples 20s --json all.json")
            .exits(0);
        world.judge("report all.json --feedback out").exits(0);
        world.read("out/a.txt")
    };
    let found = feedback();
    assert!(
        found.contains("generated input")
            && found.contains("- yes")
            && !found.contains("hidden-input"),
        "{found}"
    );
    world.file("p/tests/2.in", " x \r\n");
    assert!(!feedback().contains("generated input"));
}

#[test]
fn names_and_output_stay_text() {
    let world = two_tests();
    let names = [
        "\x1b[31mred",
        "]]><script>",
        "`a`|b",
        "=1+1",
        "::error::x",
        "a ##[error]x",
        "line\n::error::y",
        "A",
        "a",
    ];
    for name in names {
        world.file(
            &format!("class/{name}/{name}.sh"),
            "printf '\\033[2J\\0]]>\\n::error::z\\n'",
        );
    }
    let ran = world.judge(
        "grade sum class --csv g.csv --junit j.xml --markdown m.md --feedback out --detail full",
    );
    ran.exits(0)
        .says("9 of 9 students graded")
        .never_says("\x1b")
        .never_says("##[");
    assert!(
        ran.stdout
            .lines()
            .all(|line| !line.trim_start().starts_with("::")),
        "{ran}"
    );
    assert!(!world.read("g.csv").contains("\n=1+1"));
    roxmltree::Document::parse(&world.read("j.xml")).unwrap();
    let pages: Vec<_> = std::fs::read_dir(world.path("out"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert_eq!(pages.len(), names.len());
    assert!(
        pages
            .iter()
            .all(|page| !std::fs::read(page).unwrap().contains(&0x1b))
    );
}

#[test]
fn bad_usage_is_refused_before_any_judging() {
    let world = two_tests();
    world
        .file("class/.DS_Store", "")
        .file("a.sh", SUM_SH)
        .file("bad.zip", "PK");
    world
        .judge("grade sum class")
        .exits(2)
        .says("holds no submissions");
    world
        .judge("grade sum nowhere")
        .exits(2)
        .says("cannot read nowhere");
    world.judge("grade sum a.sh").exits(2).says("--student");
    world
        .judge("grade sum bad.zip")
        .exits(2)
        .says("not a readable zip");
    world
        .judge("grade sum class --shard 0/4")
        .exits(2)
        .says("counted from 1");
    world
        .judge("grade sum a.sh --student a --feedback a.sh/out")
        .exits(2)
        .says("cannot write in")
        .never_says("graded");
}
