//! Whole classes and size limits, on reports that are written out here.

use anstream::adapter::strip_str;
use serde_json::{Value, json};

use super::privacy::Detail;
use super::{csv, findings, github, gradescope, junit, markdown};
use crate::model::finding::{Code, Finding};
use crate::model::results::{Report, Shard};

/// A result that passes its sample and gets `verdict` on its hidden test.
fn result(student: &str, problem: &str, verdict: &str, score: u32) -> Value {
    let mut result = json!({
        "problem": problem,
        "submission": "a.py",
        "student": student,
        "verdict": verdict,
        "score": score,
        "max_score": 100,
        "test_count": 2,
        "tests": [
            {
                "name": "sample/1",
                "verdict": "AC",
                "cpu_ms": 1, "wall_ms": 2, "memory_kib": 3,
                "sample": true,
            },
            {
                "name": "SECRET-1",
                "verdict": verdict,
                "cpu_ms": 4321, "wall_ms": 4321, "memory_kib": 4321,
                "evidence": {"input": "SECRET ".repeat(100)},
            },
        ],
    });
    if verdict != "AC" {
        result["tests"][1]["message"] = json!("expected SECRET");
    }
    if verdict == "JE" {
        result["message"] = json!("expected SECRET");
    }
    result
}

fn problem(id: &str, weight: u32) -> Value {
    json!({"id": id, "weight": weight, "tests": ["sample/1", "SECRET-1"], "samples": ["sample/1"]})
}

fn class(students: Vec<Value>, results: Vec<Value>) -> Report {
    let problems = [problem("sum", 30), problem("max", 10)];
    let course = json!({"assignment": "hw1", "problems": problems, "students": students});
    serde_json::from_value(json!({"schema": 1, "results": results, "course": course})).unwrap()
}

fn small_class() -> Report {
    let counterexample =
        json!({"name": "random", "verdict": "WA", "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1});
    let students = vec![
        json!({"id": "s1", "name": "Student, One", "late": true, "grade": 25,
            "notes": ["a link was passed over"], "counterexamples": {"sum": counterexample}}),
        json!({"id": "s2", "name": "=1+1", "late": false, "grade": 30, "reason": "max: no file"}),
        json!({"id": "s3", "name": "Student Three", "late": false, "grade": null,
            "reason": "JE: expected SECRET"}),
        json!({"id": "s4", "name": "Student Four", "late": false, "grade": null,
            "reason": "sent nothing"}),
    ];
    let results = vec![
        result("s1", "sum", "WA", 50),
        result("s1", "max", "AC", 100),
        result("s2", "sum", "AC", 100),
        result("s3", "sum", "JE", 0),
    ];
    class(students, results)
}

fn large_class(size: usize) -> Report {
    let mut students = Vec::new();
    let mut results = Vec::new();
    for index in 0..size {
        let id = format!("s{index}");
        students.push(json!({"id": id, "name": "", "late": false, "grade": 0}));
        results.push(result(&id, "sum", "WA", 0));
    }
    class(students, results)
}

fn text(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn gradescope_of(id: &str) -> Value {
    let mut report = small_class();
    report
        .results
        .retain(|result| result.student.as_deref() == Some(id));
    let course = report.course.as_mut().unwrap();
    course.students.retain(|student| student.id == id);
    json!(gradescope::ResultsFile::of(&report, Detail::Samples, None).unwrap())
}

#[test]
fn the_gradebook_has_a_row_for_everyone_and_no_zero_that_was_not_earned() {
    let rows = "id,name,grade,max_grade,late,sum,max,reason\n\
        s1,\"Student, One\",25,40,late,15,10,\n\
        s2,'=1+1,30,40,,30,0,max: no file\n\
        s3,Student Three,,40,,,,JE: expected SECRET\n\
        s4,Student Four,,40,,,,sent nothing\n";
    assert_eq!(text(|out| csv::write(&small_class(), out)), rows);
}

#[test]
fn a_student_with_nothing_judged_is_in_every_format() {
    let report = small_class();
    assert!(text(|out| junit::write(&report, out)).contains(">sent nothing</error>"));
    assert!(
        text(|out| markdown::write(&report, out))
            .contains("| `s4` | `Student Four` | not graded |  |  | `sent nothing` |")
    );
    assert!(
        github::annotations(&report).contains("::error title=s4 is not graded::sent nothing\n")
    );
}

#[test]
fn nothing_of_a_hidden_test_is_left_for_students() {
    let mut report = small_class();
    report.results[0].unmet = Some("WA on SECRET-1".into());
    report.findings = Some(vec![
        Finding::new(Code::InvalidInput, "SECRET.in".as_ref(), "SECRET").with_help("SECRET"),
    ]);
    for detail in [Detail::Score, Detail::Samples] {
        let shown = json!(report.for_students(detail)).to_string();
        assert!(
            !shown.contains("SECRET") && !shown.contains("4321"),
            "{shown}"
        );
        assert_eq!(
            ["hidden 1", "sample/1", "random"].map(|name| shown.contains(name)),
            [detail == Detail::Samples; 3]
        );
    }
    assert_eq!(report.for_students(Detail::Full), report);
}

#[test]
fn gradescope_entries_add_up_to_the_weighted_grade() {
    for (id, scores, grade) in [("s1", [15.0, 10.0], 25.0), ("s2", [30.0, 0.0], 30.0)] {
        let file = gradescope_of(id);
        let entries = file["tests"].as_array().unwrap();
        let shown = entries.iter().filter_map(|entry| entry["score"].as_f64());
        assert_eq!(shown.collect::<Vec<_>>(), scores);
        assert!(
            file["score"] == grade && entries.iter().all(|entry| entry["visibility"] == "visible"),
            "{file}"
        );
    }
}

#[test]
fn gradescope_passes_on_notes_and_counterexamples() {
    let file = gradescope_of("s1");
    assert_eq!(file["output"], "note: a link was passed over\n");
    assert_eq!(file["tests"][3]["name"], "sum: a generated input");
}

#[test]
fn part_of_a_class_does_not_pass_for_the_whole() {
    let mut report = small_class();
    let course = report.course.as_mut().unwrap();
    course.shard = Some(Shard { index: 2, count: 4 });
    course.unfinished = true;
    assert!(
        text(|out| markdown::write(&report, out)).starts_with("## `hw1, shard 2/4 (unfinished)`")
    );
}

#[test]
fn gradescope_shows_no_total_where_there_is_no_grade() {
    for (id, why) in [("s3", "no fault of yours"), ("s4", "sent nothing")] {
        let file = gradescope_of(id);
        let entries = file["tests"].as_array().unwrap();
        assert!(file["output"].as_str().unwrap().contains(why), "{file}");
        assert!(
            entries.iter().all(|entry| entry["score"].is_null()),
            "{file}"
        );
        assert!(
            entries.iter().any(|entry| entry["visibility"] == "hidden"),
            "{file}"
        );
    }
    assert!(gradescope::ResultsFile::of(&small_class(), Detail::Samples, None).is_err());
}

#[test]
fn junit_gives_up_details_before_it_gives_up_students() {
    let report = large_class(100);
    let mut largest = 1_000_000;
    for (cases, has_evidence) in [(200, true), (201, false), (101, false), (51, false)] {
        let xml = text(|out| junit::write_within(&report, largest, out));
        let document = roxmltree::Document::parse(&xml).unwrap();
        let nodes = document.descendants();
        let written = nodes.filter(|node| node.has_tag_name("testcase")).count();
        assert_eq!(written, cases, "{largest}");
        assert_eq!(xml.contains("input:"), has_evidence);
        assert_eq!(xml.contains("report cut"), !has_evidence);
        largest = xml.len() - 1;
    }
}

#[test]
fn markdown_is_cut_between_blocks_and_says_so() {
    let page = markdown::within(&large_class(2000), markdown::LARGEST);
    assert!((markdown::LARGEST - 2000..=markdown::LARGEST).contains(&page.len()));
    assert!(page.contains("| `s1999` |") && page.contains("```\n\n**The rest is cut"));
}

#[test]
fn annotations_keep_within_the_limits() {
    let finding = Finding::new(
        Code::InvalidInput,
        "a,b:c.in".as_ref(),
        "100%\n".to_owned() + &"𝄞".repeat(9000),
    );
    let report = Report {
        findings: Some(vec![finding.at(b"x", 1, Some(2)); 25]),
        ..Report::of(Vec::new())
    };
    let commands = github::annotations(&report);
    let lines: Vec<_> = commands.lines().collect();
    assert!(
        lines[0]
            .starts_with("::error title=invalid-input,file=a%2Cb%3Ac.in,line=1,col=2::100%25%0A𝄞")
    );
    assert!(lines[0].rsplit("::").next().unwrap().encode_utf16().count() < 4096);
    assert_eq!(
        lines[9..],
        ["::error title=judge::16 more are in the step summary"]
    );
    assert!(
        text(|out| csv::write(&report, out))
            .contains("\nerror,invalid-input,\"a,b:c.in\",1,100%\\n")
    );
    let xml = text(|out| junit::write(&report, out));
    assert_eq!(xml.matches("</failure>").count(), 25);
    assert_eq!(xml.matches("name=\"invalid-input a,b:c.in:1\"").count(), 1);
}

/// The lines below a finding's message, without their colours.
fn drawing_of(finding: &Finding) -> String {
    let shown = strip_str(&findings::finding(finding)).to_string();
    let drawing = shown.strip_prefix("error[invalid-input]: bad\n").unwrap();
    drawing.to_owned()
}

fn bad_input() -> Finding {
    Finding::new(Code::InvalidInput, "1.in".as_ref(), "bad")
}

#[test]
fn a_finding_shows_as_much_of_its_place_as_is_known() {
    let whole_file = bad_input().with_help("mend\nit");
    assert_eq!(
        drawing_of(&whole_file),
        " --> 1.in\n  = help: mend\n          it\n\n"
    );

    let tenth_line = "\n".repeat(9) + "1 2";
    let whole_line = bad_input().at(tenth_line.as_bytes(), 10, None);
    assert_eq!(
        drawing_of(&whole_line.with_help("mend it")),
        "  --> 1.in:10\n10 | 1 2\n   = help: mend it\n\n"
    );
}

#[test]
fn a_caret_may_follow_the_line_but_not_lie_beyond_it() {
    let drawn = |line: &str, column| drawing_of(&bad_input().at(line.as_bytes(), 1, Some(column)));
    assert_eq!(drawn("é x", 3), " --> 1.in:1:3\n1 | é x\n  |   ^\n\n");
    assert_eq!(drawn("12", 3), " --> 1.in:1:3\n1 | 12\n  |   ^\n\n");
    assert_eq!(drawn("12", 4), " --> 1.in:1:4\n1 | 12\n\n");
    assert_eq!(drawn("", 1), " --> 1.in:1:1\n1 |\n  | ^\n\n");
}
