//! Every report format, read back by parsers that share no code with the judge.

use std::collections::HashSet;

use serde_json::Value;

use crate::world::{PROJECT, Ran, SUM_SH, World, column, skip};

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

/// Each format into a file of its own name.
fn every_format() -> String {
    FORMATS
        .map(|format| format!("--{format} {format}.out"))
        .join(" ")
}

fn python(world: &World, code: &str) -> Value {
    let code = format!("import csv, json, xml.etree.ElementTree as xml\nprint(json.dumps({code}))");
    Ran::of(world.command("python3").args(["-c", &code]))
        .exits(0)
        .json()
}

fn junit_cases(world: &World) -> Value {
    let case =
        "dict(c.attrib, outcome=''.join(e.tag for e in c), body=''.join(c.itertext()).strip())";
    python(
        world,
        &format!("[{case} for c in xml.parse('junit.out').iter('testcase')]"),
    )
}

fn csv_rows(world: &World) -> Value {
    python(
        world,
        "list(csv.DictReader(open('csv.out', newline='', encoding='utf-8'), strict=True))",
    )
}

/// Checks JSON or TOML files against one of the published schemas. None if that cannot be done here.
fn validate(world: &World, schema: &str, files: &[String]) -> Option<Ran> {
    let code = "import json, jsonschema, sys, tomllib\n\
        for name in sys.argv[2:]: jsonschema.validate(\
        (tomllib if name.endswith('.toml') else json).load(open(name, 'rb')), json.load(open(sys.argv[1])))";
    let has_modules = |python: &&str| {
        world
            .command(python)
            .args(["-c", "import jsonschema, tomllib"])
            .output()
            .is_ok_and(|ran| ran.status.success())
    };
    let Some(python) = ["/usr/bin/python3", "python3"]
        .into_iter()
        .find(has_modules)
    else {
        skip("Python 3.11 with `jsonschema` is not installed");
        return None;
    };
    let schema = format!("{PROJECT}/schemas/{schema}.schema.json");
    Some(Ran::of(
        world
            .command(python)
            .args(["-c", code, &schema])
            .args(files),
    ))
}

#[track_caller]
fn assert_inert_in_a_log(text: &str) {
    assert!(
        !text.contains(|character: char| character.is_control() && character != '\n'),
        "{text}"
    );
    assert!(
        !text.contains("##[")
            && text
                .lines()
                .all(|line| !line.trim_start().starts_with("::")),
        "{text}"
    );
}

/// Submissions with hostile names and output, on a sample with a hostile name. Gives the arguments that judge them.
pub fn hostile_world() -> (World, String) {
    let world = World::new();
    let test = "sum/tests/sample/<b> ##[error]]>|";
    world
        .file(&format!("{test}.in"), "::error::in\n")
        .file(&format!("{test}.ans"), "3\n");
    let lines = HOSTILE.join("\n") + "</script><!--\\0";
    for name in HOSTILE {
        world.file(
            name,
            format!("#!/bin/sh\nprintf '{lines}\\n'\nprintf '{lines}\\n' >&2\n"),
        );
    }
    (
        world,
        format!("run sum/tests {}", shlex::try_join(HOSTILE).unwrap()),
    )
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
    FORMATS
        .iter()
        .for_each(|format| assert_inert_in_a_log(&world.read(&format!("{format}.out"))));

    assert_eq!(
        column(
            &python(&world, "json.load(open('json.out'))['results']"),
            "submission"
        ),
        HOSTILE
    );
    let cases = junit_cases(&world);
    assert_eq!(column(&cases, "outcome"), ["failure"; 8]);
    assert!(
        column(&cases, "body")
            .iter()
            .all(|body| body.contains("]]>") && body.contains("<script>")),
        "{cases}"
    );
    let names = column(&csv_rows(&world), "submission");
    assert_eq!(
        names[..6],
        [
            r"\::error::x",
            r"a ##\[error]x",
            "'=1+1",
            "]]>",
            HOSTILE[4],
            HOSTILE[5]
        ]
    );
    let gradescope = python(&world, "json.load(open('gradescope.out'))");
    for format in ["output_format", "test_output_format", "test_name_format"] {
        assert_eq!(gradescope[format], "text");
    }
    let page =
        Ran::of(
            world
                .command("cmark-gfm")
                .args(["--unsafe", "-e", "table", "markdown.out"]),
        );
    page.never_says("<script")
        .never_says("<b>")
        .says("<td><code>``` `x` a|b \\\\x7c</code></td>");
    assert_eq!(
        ["<td>WA</td>", "<pre>"].map(|part| page.stdout.matches(part).count()),
        [8, 8],
        "{page}"
    );
}

#[test]
fn binary_output_and_a_huge_line_leave_every_report_small_and_readable() {
    needs!("python3");
    let world = World::new();
    world
        .file("t/sample1.in", "1 2\n")
        .file("t/sample1.ans", "3\n");
    world.file("bytes.sh", "#!/bin/sh\nprintf '\\377\\000\\033'\n");
    world.file(
        "line.sh",
        "#!/bin/sh\nhead -c 50000000 /dev/zero | tr '\\0' x\n",
    );
    world
        .judge(&format!(
            "run t bytes.sh line.sh --time-limit 20s {}",
            every_format()
        ))
        .exits(1);
    for text in FORMATS.map(|format| world.read(&format!("{format}.out"))) {
        assert!(
            text.len() < 100_000 && text.contains("xff") && text.contains("(cut)"),
            "{text:.3000}"
        );
    }
    assert_eq!(column(&junit_cases(&world), "outcome"), ["failure"; 2]);
    assert_eq!(column(&csv_rows(&world), "verdict"), ["WA"; 2]);
    assert_eq!(
        python(&world, "json.load(open('gradescope.out'))['score']"),
        0.0
    );
    validate(&world, "report", &["json.out".into()]).inspect(|ran| _ = ran.exits(0));
}

#[test]
fn junit_names_stay_apart_as_gitlab_compares_them() {
    needs!("python3");
    let world = World::new();
    for test in ["a.1", "a_1", "甲", "乙"] {
        world
            .file(&format!("t/{test}.in"), "1 2\n")
            .file(&format!("t/{test}.ans"), "3\n");
    }
    world
        .file("a-b.sh", SUM_SH)
        .file("a_b.sh", SUM_SH)
        .file("bad.py", "def (\n");
    world
        .judge("run t a-b.sh a_b.sh bad.py --junit junit.out")
        .exits(1);
    let cases = junit_cases(&world);
    let keys = column(&cases, "classname")
        .into_iter()
        .zip(column(&cases, "name"));
    let keys = keys.map(|(class, name)| {
        (class + &name).replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")
    });
    assert_eq!(keys.collect::<HashSet<_>>().len(), 9, "{cases}");
    assert!(
        cases[8]["outcome"] == "failure" && column(&cases, "body")[8].contains("SyntaxError"),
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
    assert_eq!(
        column(&junit_cases(&world), "outcome"),
        ["system-out", "failure"]
    );
    assert_eq!(column(&csv_rows(&world), "as_expected"), ["true", "false"]);
    assert!(
        world
            .read("markdown.out")
            .starts_with("## 1 of 2 submissions as expected")
    );
}

#[test]
fn any_one_report_can_have_standard_output_to_itself() {
    let world = World::with_sum();
    world.file("a.sh", SUM_SH);
    for (format, start) in FORMATS.into_iter().zip([
        "{\"schema\"",
        "<?xml",
        "## 1 of 1",
        "problem,",
        "{\"score\":100",
        "<!doctype",
    ]) {
        let ran = world.judge(&format!("run sum a.sh --{format} -"));
        assert!(
            ran.exits(0).stdout.starts_with(start) && ran.stderr.contains("1 test passed"),
            "{ran}"
        );
    }
    world
        .judge("run sum a.sh --csv - --junit /dev/stdout")
        .exits(2)
        .says("two reports");
    world
        .judge("run sum a.sh --csv x --junit ./x")
        .exits(2)
        .says("two reports");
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
    let ran = Ran::of(
        command
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_STEP_SUMMARY", "summary.md"),
    );
    assert_eq!(ran.verdicts(), ["WA"; 8]);
    let (commands, rest): (Vec<_>, Vec<_>) = ran
        .stderr
        .lines()
        .partition(|line| line.starts_with("::error title="));
    assert_inert_in_a_log(&rest.join("\n"));
    assert!(
        commands.len() == 8 && commands.iter().all(|line| !line.contains("##[")),
        "{ran}"
    );
    assert!(
        commands[2].starts_with("::error title==1+1 on tests%3A WA,file==1+1::WA (wrong answer)"),
        "{ran}"
    );
    assert!(
        world
            .read("summary.md")
            .starts_with("earlier\n\n## 0 of 8 submissions accepted")
    );

    world.file("summary.md", "x".repeat(998_000));
    Ran::of(&mut command).exits(1);
    assert!(
        world.read("summary.md").len() < 1_000_100
            && world.read("summary.md").contains("The rest is cut")
    );
}

#[test]
fn the_published_schemas_are_current_and_fit_this_projects_files() {
    let world = World::new();
    for name in ["report", "judge", "problem"] {
        let published =
            std::fs::read_to_string(format!("{PROJECT}/schemas/{name}.schema.json")).unwrap();
        let is_current = world.judge(&format!("schema {name}")).stdout == published;
        assert!(
            is_current,
            "run `cargo run -- schema {name} > schemas/{name}.schema.json`"
        );
    }
    for name in ["judge", "problem"] {
        let entries = walkdir::WalkDir::new(PROJECT)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != "target");
        let found = entries
            .flatten()
            .filter(|entry| entry.file_name() == &*format!("{name}.toml"));
        let files: Vec<_> = found
            .map(|entry| entry.path().display().to_string())
            .collect();
        assert!(!files.is_empty());
        validate(&world, name, &files).inspect(|ran| _ = ran.exits(0));
    }
    world.file("typo.toml", "time_limt = \"1s\"\n");
    validate(&world, "problem", &["typo.toml".into()])
        .inspect(|ran| _ = ran.exits(1).says("time_limt"));
}
