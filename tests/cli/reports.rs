//! Every report format, read back by parsers that share no code with the judge.

use std::collections::HashSet;

use serde_json::Value;
use walkdir::WalkDir;

use crate::world::{PROJECT, Ran, SUM_SH, World, as_text, column, items, project_file, skip};

pub const WRONG_SH: &str = "#!/bin/sh\necho 0\n";
const FORMATS: [&str; 6] = ["json", "junit", "markdown", "csv", "gradescope", "html"];
const HOSTILE: [&str; 8] = [
    "::error::x",
    "a ##[error]x",
    "=1+1",
    "]]>",
    "<script>alert(1)",
    "``` `x` a|b \\|",
    "\x1b[31m",
    "x\n::error::y",
];

/// The options that write each format to `FORMAT.out`.
fn every_format() -> String {
    let options = FORMATS.map(|format| format!("--{format} {format}.out"));
    options.join(" ")
}

/// The value of a Python expression.
fn python(world: &World, expression: &str) -> Value {
    let imports = "import csv, json, xml.etree.ElementTree as xml";
    let code = format!("{imports}\nprint(json.dumps({expression}))");
    world.run("python3", &["-c", &code]).exits(0).json()
}

/// Each test case's attributes, with its children's tags as `outcome` and its text as `body`.
fn junit_cases(world: &World) -> Value {
    let cases = "[
        dict(case.attrib, outcome=''.join(child.tag for child in case), body=''.join(case.itertext()).strip())
        for case in xml.parse('junit.out').iter('testcase')
    ]";
    python(world, cases)
}

fn csv_rows(world: &World) -> Value {
    let rows = "list(csv.DictReader(open('csv.out', newline='', encoding='utf-8'), strict=True))";
    python(world, rows)
}

const VALIDATE_PY: &str = "\
import json, jsonschema, sys, tomllib
schema = json.load(open(sys.argv[1]))
for name in sys.argv[2:]:
    parser = tomllib if name.endswith('.toml') else json
    # Editors hold a TOML date against a schema as a string.
    as_json = json.dumps(parser.load(open(name, 'rb')), default=str)
    jsonschema.validate(json.loads(as_json), schema)
";

fn python_with_jsonschema(world: &World) -> Option<&'static str> {
    for python in ["/usr/bin/python3", "python3"] {
        let mut command = world.command(python);
        command.args(["-c", "import jsonschema, tomllib"]);
        if command.output().is_ok_and(|output| output.status.success()) {
            return Some(python);
        }
    }
    skip("Python 3.11 with `jsonschema` is not installed");
    None
}

/// Checks JSON or TOML files against a published schema. Gives `None` if that cannot be done here.
fn validate(world: &World, schema: &str, files: &[String]) -> Option<Ran> {
    let mut command = world.command(python_with_jsonschema(world)?);
    command.args(["-c", VALIDATE_PY]);
    command.arg(format!("{PROJECT}/schemas/{schema}.schema.json"));
    command.args(files);
    Some(Ran::of(&mut command))
}

/// Asserts that neither a terminal nor a CI system would take any of the text as a command.
#[track_caller]
fn assert_inert_in_a_log(text: &str) {
    let is_control = |character: char| character.is_control() && character != '\n';
    assert!(!text.contains(is_control), "{text}");
    assert!(!text.contains("##["), "{text}");
    for line in text.lines() {
        assert!(!line.trim_start().starts_with("::"), "{text}");
    }
}

/// Submissions with hostile names and output, on a sample with a hostile name.
/// Also gives the arguments that judge them.
pub fn hostile_world() -> (World, String) {
    let world = World::new();
    world.test("sum/tests/sample/<b> ##[error]]>|", "::error::in\n", "3\n");
    let lines = HOSTILE.join("\n") + "</script><!--\\0";
    let script = format!("#!/bin/sh\nprintf '{lines}\\n'\nprintf '{lines}\\n' >&2\n");
    for name in HOSTILE {
        world.file(name, &script);
    }
    let run = format!("run sum/tests {}", shlex::try_join(HOSTILE).unwrap());
    (world, run)
}

fn assert_hostile_text_survives_as_data(world: &World) {
    let results = python(world, "json.load(open('json.out'))['results']");
    assert_eq!(column(&results, "submission"), HOSTILE);

    let cases = junit_cases(world);
    assert_eq!(column(&cases, "outcome"), ["failure"; 8]);
    for body in column(&cases, "body") {
        assert!(body.contains("]]>"), "{cases}");
        assert!(body.contains("<script>"), "{cases}");
    }

    let names = column(&csv_rows(world), "submission");
    let defused = [r"\::error::x", r"a ##\[error]x", "'=1+1"];
    assert_eq!(names[..3], defused);
    assert_eq!(names[3..6], HOSTILE[3..6]);

    let gradescope = python(world, "json.load(open('gradescope.out'))");
    for format in ["output_format", "test_output_format", "test_name_format"] {
        assert_eq!(gradescope[format], "text");
    }
}

fn assert_hostile_markdown_renders_as_text(world: &World) {
    let page = world.run("cmark-gfm", &["--unsafe", "-e", "table", "markdown.out"]);
    page.never_says("<script")
        .never_says("<b>")
        .says("<td><code>``` `x` a|b \\\\x7c</code></td>");
    assert_eq!(page.stdout.matches("<td>WA</td>").count(), 8, "{page}");
    assert_eq!(page.stdout.matches("<pre>").count(), 8, "{page}");
}

#[test]
fn hostile_text_stays_text_in_every_format() {
    needs!("python3", "cmark-gfm");
    let (world, run) = hostile_world();
    let ran = world.judge(&format!("{run} {}", every_format()));
    ran.exits(1)
        .says(r"\x1b[31m")
        .says(r"\x00")
        .says(r"a ##\[error]x");
    assert_inert_in_a_log(&(ran.stdout + &ran.stderr));
    for format in FORMATS {
        assert_inert_in_a_log(&world.read(&format!("{format}.out")));
    }
    assert_hostile_text_survives_as_data(&world);
    assert_hostile_markdown_renders_as_text(&world);
}

#[test]
fn binary_output_and_a_huge_line_leave_every_report_small_and_readable() {
    needs!("python3");
    let world = World::new();
    world.test("t/sample1", "1 2\n", "3\n");
    world.file("bytes.sh", "#!/bin/sh\nprintf '\\377\\000\\033'\n");
    world.file(
        "line.sh",
        "#!/bin/sh\nhead -c 50000000 /dev/zero | tr '\\0' x\n",
    );
    let run = format!("run t bytes.sh line.sh --time-limit 20s {}", every_format());
    world.judge(&run).exits(1);

    for format in FORMATS {
        let text = world.read(&format!("{format}.out"));
        assert!(text.len() < 100_000, "{text:.3000}");
        assert!(text.contains("xff"), "{text:.3000}");
        assert!(text.contains("(cut)"), "{text:.3000}");
    }
    assert_eq!(column(&junit_cases(&world), "outcome"), ["failure"; 2]);
    assert_eq!(column(&csv_rows(&world), "verdict"), ["WA"; 2]);
    let score = python(&world, "json.load(open('gradescope.out'))['score']");
    assert_eq!(score, 0.0);
    if let Some(validation) = validate(&world, "report", &["json.out".into()]) {
        validation.exits(0);
    }
}

/// GitLab takes two test cases as one if they have the same key.
fn gitlab_key(case: &Value) -> String {
    let full_name = as_text(&case["classname"]) + &as_text(&case["name"]);
    full_name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")
}

#[test]
fn junit_names_stay_apart_as_gitlab_compares_them() {
    needs!("python3");
    let world = World::new();
    for test in ["a.1", "a_1", "甲", "乙"] {
        world.test(&format!("t/{test}"), "1 2\n", "3\n");
    }
    world.file("a-b.sh", SUM_SH);
    world.file("a_b.sh", SUM_SH);
    world.file("bad.py", "def (\n");
    world
        .judge("run t a-b.sh a_b.sh bad.py --junit junit.out")
        .exits(1);

    let cases = junit_cases(&world);
    let keys: HashSet<String> = items(&cases).iter().map(gitlab_key).collect();
    assert_eq!(keys.len(), 9, "{cases}");
    let compile_error = &cases[8];
    assert_eq!(compile_error["outcome"], "failure", "{cases}");
    assert!(
        as_text(&compile_error["body"]).contains("SyntaxError"),
        "{cases}"
    );
}

#[test]
fn a_problems_own_submissions_pass_when_they_get_what_is_expected() {
    needs!("python3");
    let world = World::with_sum();
    world.file("sum/submissions/wrong_answer/1-wrong.sh", WRONG_SH);
    world.file("sum/submissions/wrong_answer/2-right.sh", SUM_SH);
    world.judge(&format!("run sum {}", every_format())).exits(1);
    let outcomes = column(&junit_cases(&world), "outcome");
    assert_eq!(outcomes, ["system-out", "failure"]);
    assert_eq!(column(&csv_rows(&world), "as_expected"), ["true", "false"]);
    let markdown = world.read("markdown.out");
    assert!(markdown.starts_with("## 1 of 2 submissions as expected"));
}

#[test]
fn any_one_report_can_have_standard_output_to_itself() {
    let world = World::with_sum();
    world.file("a.sh", SUM_SH);
    for (format, start) in [
        ("json", r#"{"schema""#),
        ("junit", "<?xml"),
        ("markdown", "## 1 of 1"),
        ("csv", "problem,"),
        ("gradescope", r#"{"score":100"#),
        ("html", "<!doctype"),
    ] {
        let ran = world.judge(&format!("run sum a.sh --{format} -"));
        ran.exits(0);
        assert!(ran.stdout.starts_with(start), "{ran}");
        assert!(ran.stderr.contains("1 test passed"), "{ran}");
    }
    for clash in ["--csv - --junit /dev/stdout", "--csv x --junit ./x"] {
        let ran = world.judge(&format!("run sum a.sh {clash}"));
        ran.exits(2).says("two reports");
    }
    world
        .judge("run sum a.sh --junit a.sh/x.xml")
        .exits(2)
        .says("cannot write")
        .never_says("passed");
}

#[test]
fn on_github_only_the_judges_own_annotations_are_commands() {
    let (world, run) = hostile_world();
    world.file("summary.md", "earlier\n");
    let mut command = world.judge_command(&format!("{run} --json -"));
    command.env("GITHUB_ACTIONS", "true");
    command.env("GITHUB_STEP_SUMMARY", "summary.md");
    let ran = Ran::of(&mut command);
    assert_eq!(ran.verdicts(), ["WA"; 8]);

    let mut annotations = Vec::new();
    for line in ran.stderr.lines() {
        if line.starts_with("::error title=") {
            assert!(!line.contains("##["), "{ran}");
            annotations.push(line);
        } else {
            assert_inert_in_a_log(line);
        }
    }
    assert_eq!(annotations.len(), 8, "{ran}");
    let escaped = "::error title==1+1 on tests%3A WA,file==1+1::WA (wrong answer)";
    assert!(annotations[2].starts_with(escaped), "{ran}");
    let summary = world.read("summary.md");
    assert!(summary.starts_with("earlier\n\n## 0 of 8 submissions accepted"));

    world.file("summary.md", "x".repeat(998_000));
    Ran::of(&mut command).exits(1);
    let nearly_full = world.read("summary.md");
    assert!(nearly_full.len() < 1_000_100);
    assert!(nearly_full.contains("The rest is cut"));
}

/// The paths of this repository's files of that name.
fn project_files_named(name: &str) -> Vec<String> {
    let walk = WalkDir::new(PROJECT).into_iter();
    let mut paths = Vec::new();
    for entry in walk
        .filter_entry(|entry| entry.file_name() != "target")
        .flatten()
    {
        if entry.file_name() == name {
            paths.push(entry.path().display().to_string());
        }
    }
    paths
}

#[test]
fn the_published_schemas_are_current_and_fit_this_projects_files() {
    let world = World::new();
    let of_commands = ["list", "show", "solve", "gen", "stress", "harden", "doctor"];
    for name in ["report", "judge", "problem"]
        .into_iter()
        .chain(of_commands)
    {
        let published = project_file(&format!("schemas/{name}.schema.json"));
        let is_current = world.judge(&format!("schema {name}")).stdout == published;
        assert!(
            is_current,
            "run `cargo run -- schema {name} > schemas/{name}.schema.json`"
        );
    }
    for name in ["judge", "problem"] {
        let files = project_files_named(&format!("{name}.toml"));
        assert!(!files.is_empty());
        if let Some(validation) = validate(&world, name, &files) {
            validation.exits(0);
        }
    }
    world.file("typo.toml", "time_limt = \"1s\"\n");
    if let Some(validation) = validate(&world, "problem", &["typo.toml".into()]) {
        validation.exits(1).says("time_limt");
    }
}

#[test]
fn csv_cells_stay_text_under_any_separator() {
    needs!("python3");
    let world = World::with_sum();
    for name in ["a;=1+1", "b; \"@x", "c\t=1+1", "d,-1;+1", "\"=1"] {
        world.file(&format!("class/{name}.sh"), "echo 3\n");
    }
    world.judge("grade sum class --csv csv.out").exits(0);
    assert!(world.read("csv.out").contains("\n\"a;'=1+1\","));
    assert_eq!(column(&csv_rows(&world), "grade"), ["100"; 5]);

    let print_formulas = r"
import csv
for separator in ',;\t':
    for row in csv.reader(open('csv.out', newline=''), delimiter=separator):
        print(*[cell for cell in row if cell.strip().startswith(tuple('=+-@'))], end='')
";
    let formulas = world.run("python3", &["-c", print_formulas]);
    assert_eq!(formulas.exits(0).stdout, "");
}
