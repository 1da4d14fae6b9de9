//! Input past a stated limit is refused in a few words, and input of a real size loads.

use std::fs::File;

use crate::kattis::zipped;
use crate::world::{Ran, SUM_SH, World, column, items};

/// Far longer than any message may be.
const LONG: usize = 60_000;
const MOST_PRINTED: usize = 3000;
const MIB: u64 = 1 << 20;

/// The text that `piece` gives for each number below `count`, run together.
fn numbered(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

#[track_caller]
fn assert_is_brief(ran: &Ran) {
    assert!(ran.stdout.len() + ran.stderr.len() < MOST_PRINTED, "{ran}");
}

#[track_caller]
fn assert_refuses(world: &World, arguments: &str, complaint: &str) {
    assert_is_brief(world.judge(arguments).exits(2).says(complaint));
}

/// Writes a settings file into a problem of its own, and expects this complaint about it.
#[track_caller]
fn assert_refuses_settings(name: &str, content: &str, complaint: &str) {
    let world = World::new();
    world.file(&format!("p/{name}"), content);
    world.test("p/data/secret/1", "1 2\n", "3\n");
    assert_refuses(&world, "show p", complaint);
}

#[test]
fn too_much_yaml_is_refused() {
    let keys = |count| numbered(count, |number| format!("k{number}: 1\n"));
    let aliases = numbered(9, |level| {
        let uses = format!("*a{level}, ").repeat(9);
        format!("a{0}: &a{0} [{uses}]\n", level + 1)
    });
    for (yaml, complaint) in [
        (
            keys(80_000),
            "problem.yaml: larger than the limit of 256 KiB",
        ),
        (
            keys(6000),
            "problem.yaml:5000: over the limit of 10000 keys and values",
        ),
        (
            format!("a0: &a0 x\n{aliases}"),
            "over the limit of 10000 keys and values",
        ),
        (
            format!("a: &a {}\nb: [{}]", "x".repeat(LONG), "*a, ".repeat(9)),
            "bytes of text",
        ),
        (
            format!("a: {}{}", "[".repeat(40), "]".repeat(40)),
            "32 levels of nesting",
        ),
    ] {
        assert_refuses_settings("problem.yaml", &yaml, complaint);
    }
}

#[test]
fn constants_cannot_blow_up_a_yaml_file() {
    let world = World::new();
    let value = "x".repeat(LONG);
    let yaml = format!("problem_format_version: 2025-09\nconstants: {{c: {value}}}\n");
    world.file("p/problem.yaml", yaml);
    world.test("p/data/secret/1", "1 2\n", "3\n");
    let arguments = format!("args: {}\n", "{{c}}".repeat(40_000));
    world.file("p/data/secret/test_group.yaml", arguments);
    assert_refuses(&world, "show p", "with its constants, larger than");
}

#[test]
fn a_pipe_in_place_of_settings_is_not_waited_for() {
    let world = World::new();
    world.file("p/problem.yaml", "");
    world.test("p/data/secret/1", "1 2\n", "3\n");
    world.run("mkfifo", &["p/data/testdata.yaml"]).exits(0);
    assert_refuses(&world, "show p", "testdata.yaml: is a pipe");
}

#[test]
fn too_much_xml_is_refused() {
    let attributes = numbered(60_000, |number| format!(" a{number}=''"));
    let namespaces = numbered(100, |number| format!("<a xmlns:n{number}='n'>"));
    for (xml, complaint) in [
        (
            format!("\n<problem{attributes}/>"),
            "problem.xml:2: over the limit of 64 attributes",
        ),
        ("<a>".repeat(LONG), "over the limit of 20000 elements"),
        (namespaces, "over the limit of 64 namespaces"),
        (
            " ".repeat(5 * MIB as usize),
            "larger than the limit of 4 MiB",
        ),
    ] {
        assert_refuses_settings("problem.xml", &xml, complaint);
    }
}

#[test]
fn too_much_toml_is_refused() {
    let samples = |item: &str, count| format!("samples = [{}]", item.repeat(count));
    for (toml, complaint) in [
        (
            samples("1,", 7_000_000),
            "problem.toml: larger than the limit of 2 MiB",
        ),
        (
            samples("{},", 200_000),
            "problem.toml:1: over the limit of 150000 keys and values",
        ),
        (samples("'a*',", 1001), "over the limit of 1000 patterns"),
    ] {
        assert_refuses_settings("problem.toml", &toml, complaint);
    }
}

#[test]
fn packages_with_ten_thousand_tests_load() {
    const TESTS: usize = 10_000;
    let world = World::new();
    let recipes = numbered(TESTS, |number| {
        format!(
            "[[recipes]]\nname = 'large/random-{number}'\ngenerator = 'open'\nseed = {number}\n\
             size = 100\nsha256 = '0123456789abcdef'\n"
        )
    });
    world.file("own/problem.toml", format!("native = 'bishop2'\n{recipes}"));

    let tests = numbered(TESTS, |number| {
        format!("<test cmd='gen -n 100000 {number}' method='generated' group='1' points='1'/>\n")
    });
    let xml = format!(
        "<problem><judging><testset name='tests'>
        <time-limit>1000</time-limit><memory-limit>268435456</memory-limit>
        <test-count>{TESTS}</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern>
        <answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests>{tests}</tests></testset></judging>
        <files><executables><executable><source path='files/gen.sh'/></executable></executables>
        </files></problem>"
    );
    world.file("polygon/problem.xml", xml);
    world.file("polygon/files/gen.sh", "echo 1\n");

    for problem in ["own", "polygon"] {
        let shown = world.judge(&format!("show {problem} --json -"));
        assert_eq!(items(&shown.exits(0).json()["tests"]).len(), TESTS);
    }
}

/// A+B, and a class of one student who has solved it.
fn course() -> World {
    let world = World::with_sum();
    world.file("class/ann.sh", SUM_SH);
    world
}

#[test]
fn too_large_a_roster_gradebook_or_saved_result_is_refused() {
    let world = course();
    world.file("lines.csv", "a\n".repeat(200_001));
    world.file("cells.csv", "a,".repeat(2_000_001));
    let huge = File::create(world.path("huge")).unwrap();
    huge.set_len(300 * MIB).unwrap();
    for (file, complaint) in [
        (
            "lines.csv",
            "lines.csv:200001: over the limit of 200000 lines",
        ),
        ("cells.csv", "over the limit of 2000000 cells"),
        ("huge", "larger than the limit of 16 MiB"),
        ("/dev/zero", "larger than the limit of 16 MiB"),
    ] {
        for option in ["--roster", "--gradebook-out - --gradebook"] {
            assert_refuses(
                &world,
                &format!("grade sum class {option} {file}"),
                complaint,
            );
        }
    }
    assert_refuses(&world, "report huge", "larger than the limit of 256 MiB");
}

#[test]
fn too_long_a_list_of_zip_entries_is_refused() {
    let names: Vec<String> = (0..450).map(|number| format!("{number:0LONG$}")).collect();
    let entries: Vec<(&str, &[u8])> = names.iter().map(|name| (&**name, &b""[..])).collect();
    let world = course();
    world.file("a.zip", zipped(&entries));
    for arguments in ["show a.zip", "grade sum a.zip"] {
        assert_refuses(
            &world,
            arguments,
            "list of entries is over the limit of 24 MiB",
        );
    }
}

#[test]
fn a_long_name_in_a_zip_is_cut_and_costs_nobody_else_a_grade() {
    let world = course();
    for name in [
        "x".repeat(LONG),
        "x/".repeat(LONG / 2) + "x",
        "x ".repeat(LONG / 2),
    ] {
        let inner = zipped(&[("sum.sh", SUM_SH.as_bytes()), (&name, b"")]);
        let entries: [(&str, &[u8]); 3] = [
            ("ann.sh", SUM_SH.as_bytes()),
            ("bob.zip", &inner),
            (&name, b""),
        ];
        world.file("a.zip", zipped(&entries));
        assert_refuses(&world, "show a.zip", "over the limit of 4095 bytes");

        let graded = world.judge("grade sum a.zip --json grades.json");
        assert_is_brief(graded.exits(0).says("a name of over 4095 bytes"));
        let students = &world.read_json("grades.json")["course"]["students"];
        assert_eq!(column(students, "grade"), ["100.0", "100.0"]);
        assert!(students[1]["notes"].to_string().contains("too long a name"));
    }
}

#[test]
fn a_pattern_that_is_too_long_or_too_deep_is_refused() {
    let long = "a*".repeat(LONG / 2);
    let deep = format!("{}b{}", "{a,".repeat(60), "}".repeat(60));
    let world = course();
    for (pattern, complaint) in [
        (long.clone(), "over the limit of 256 characters"),
        (long + "[", "unclosed"),
        (format!("{}a{}", "{".repeat(120), "}".repeat(120)), "nest"),
    ] {
        assert_refuses_settings(
            "problem.toml",
            &format!("samples = ['{pattern}']"),
            complaint,
        );
        assert_refuses(&world, &format!("show sum --filter '{pattern}'"), complaint);
        let problems = format!("problems = [{{ problem = 'sum', files = ['{pattern}'] }}]");
        world.file("judge.toml", format!("[assignments.a]\n{problems}"));
        assert_refuses(&world, "grade a class", complaint);
    }
    assert_refuses(
        &world,
        &format!("show sum --filter '{deep}'"),
        "matches the filter",
    );

    let assignment = "[assignments.a]\nproblems = [{ problem = 'sum' }]\n";
    let pattern = "student_pattern = '(?<id>(.{0,300}){0,300})'";
    world.file("judge.toml", format!("{assignment}{pattern}"));
    assert_refuses(&world, "grade a class", "`student_pattern` cannot be used");
}

#[test]
fn no_error_or_warning_repeats_a_long_text() {
    for long in ["x".repeat(LONG), "x ".repeat(LONG / 2)] {
        for (name, content) in [
            ("problem.toml", format!("'{long}' = 1")),
            ("problem.toml", format!("time_limit = '{long}'")),
            ("problem.toml", format!("reference = '{long}'")),
            ("problem.toml", format!("[[groups]]\nname = '{long}'")),
            ("problem.yaml", format!("problem_format_version: {long}")),
            ("problem.yaml", format!("limits:\n  ? {long}\n  : 1")),
            (
                "problem.xml",
                format!("<a><assets><checker><source path='/{long}'/></checker></assets></a>"),
            ),
        ] {
            assert_refuses_settings(name, &content, "(cut)");
        }

        let world = course();
        world.file("saved.json", format!(r#"{{"schema": "{long}"}}"#));
        assert_refuses(&world, "report saved.json", "(cut)");
        world.file("p/problem.yaml", format!("? {long}\n: 1\n"));
        world.test("p/data/secret/1", "1 2\n", "3\n");
        assert_is_brief(world.judge("show p").exits(0).says("(cut)"));
    }
}

#[test]
fn no_student_is_cut_from_the_list_of_those_to_enter_by_hand() {
    let world = course();
    let ids: Vec<String> = (0..45).map(|number| format!("{number:x<60}")).collect();
    for id in &ids {
        world.file(&format!("class/{id}.sh"), SUM_SH);
    }
    world.file("book.csv", "id,Grade\nann,\n");
    let graded = world.judge("grade sum class --gradebook book.csv --gradebook-out out.csv");
    for id in &ids {
        assert!(graded.stderr.contains(id), "{graded}");
    }
}

#[test]
fn too_many_arguments_are_refused() {
    let world = World::with_sum();
    world.file("sum/tests/1.args", "a ".repeat(100_000));
    assert_refuses(
        &world,
        "check sum",
        "1.args: larger than the limit of 64 KiB",
    );
}
