//! GitHub-flavoured Markdown. Users' text is always code, where no link, mention or markup takes effect.

use std::io::{self, Write};

use super::terminal::{name, seconds};
use super::wording::{self, Marks};
use crate::model::finding::Finding;
use crate::model::results::{Course, Report, SubmissionResult};
use crate::model::verdict::Verdict;
use crate::support::quantities::Size;
use crate::support::text::{count, number, printable};

/// GitHub drops a step summary of more than 1 MiB whole.
pub const LARGEST: usize = 1_000_000;
const FAILURES_IN_FULL: usize = 3;
const NOTICE_OF_CUT: &str =
    "\n**The rest is cut to fit the size limit.** `--json` and `--html` hold everything.\n";

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(within(report, LARGEST).as_bytes())
}

/// At most `largest` bytes. Tables come first, so a cut takes details before it takes anyone's row.
pub fn within(report: &Report, largest: usize) -> String {
    let Some(room) = largest.checked_sub(NOTICE_OF_CUT.len()) else {
        return String::new();
    };
    let mut page = Page {
        text: String::new(),
        room,
    };
    if page.fill(report).is_none() {
        page.text += NOTICE_OF_CUT;
    }
    page.text
}

/// Its methods give None once it is full.
struct Page {
    text: String,
    room: usize,
}

impl Page {
    fn add(&mut self, block: String) -> Option<()> {
        self.room = self.room.checked_sub(block.len())?;
        self.text += &block;
        Some(())
    }

    fn row(&mut self, cells: impl IntoIterator<Item = String>) -> Option<()> {
        // Parsers disagree about a bar after a backslash, so that one is spelt out.
        let guarded = cells
            .into_iter()
            .map(|cell| cell.replace("\\|", "\\\\x7c").replace('|', "\\|"));
        self.add(format!("| {} |\n", guarded.collect::<Vec<_>>().join(" | ")))
    }

    fn table(&mut self, heads: Vec<String>) -> Option<()> {
        let rule = vec!["---".into(); heads.len()];
        self.row(heads)?;
        self.row(rule)
    }

    fn fill(&mut self, report: &Report) -> Option<()> {
        if let Some(findings) = &report.findings {
            self.findings(findings)?;
        }
        match &report.course {
            Some(course) => self.class(course, &Marks::of(report))?,
            None if report.findings.is_some() && report.results.is_empty() => {}
            None => self.results(report)?,
        }
        report
            .results
            .iter()
            .filter(|result| !result.is_as_expected())
            .try_for_each(|result| {
                let title = format!(
                    "{} on {}",
                    code(wording::author(result)),
                    code(&result.problem)
                );
                self.add(format!(
                    "\n### {title}\n\n{}",
                    fenced(&wording::account(result, FAILURES_IN_FULL))
                ))
            })
    }

    fn findings(&mut self, findings: &[Finding]) -> Option<()> {
        self.add(format!(
            "## Check: {}\n\n",
            count(findings.len(), "finding")
        ))?;
        findings.iter().try_for_each(|finding| {
            let (severity, place) = (wording::severity(finding), code(&wording::place(finding)));
            let body = fenced(&wording::finding_in_full(finding));
            self.add(format!(
                "**{severity}** {} {place}\n\n{body}\n",
                finding.code.name()
            ))
        })
    }

    fn class<'a>(&mut self, course: &'a Course, marks: &Marks<'a>) -> Option<()> {
        let graded = course
            .students
            .iter()
            .filter(|student| student.grade.is_some())
            .count();
        let students = count(course.students.len(), "student");
        self.add(format!(
            "## {}: {graded} of {students} graded\n\n",
            code(&wording::title(course))
        ))?;
        let grade = format!("Grade (of {})", number(wording::full_marks(course)));
        let problems = course.problems.iter().map(|problem| code(&problem.id));
        let heads = ["Student".into(), "Name".into(), grade]
            .into_iter()
            .chain(problems);
        self.table(heads.chain(["Note".into()]).collect())?;
        course.students.iter().try_for_each(|student| {
            let grade = student.grade.map_or("not graded".into(), number)
                + if student.late { " (late)" } else { "" };
            let problems = course.problems.iter().map(|problem| {
                let verdict = marks
                    .result(student, problem)
                    .map(|result| result.verdict.to_string());
                marks
                    .points(student, problem)
                    .map(number)
                    .into_iter()
                    .chain(verdict)
                    .collect::<Vec<_>>()
                    .join(" ")
            });
            let reason = code(&wording::shortened(
                student.reason.as_deref().unwrap_or_default(),
                200,
            ));
            self.row(
                [code(&student.id), code(&student.name), grade]
                    .into_iter()
                    .chain(problems)
                    .chain([reason]),
            )
        })
    }

    fn results(&mut self, report: &Report) -> Option<()> {
        let met = report
            .results
            .iter()
            .filter(|result| result.is_as_expected())
            .count();
        let has_expectations = report
            .results
            .iter()
            .any(|result| result.expected.is_some());
        let goal = if has_expectations {
            "as expected"
        } else {
            "accepted"
        };
        self.add(format!(
            "## {met} of {} {goal}\n\n",
            count(report.results.len(), "submission")
        ))?;
        let heads = [
            "",
            "Problem",
            "Submission",
            "Verdict",
            "Score",
            "Passed",
            "Slowest",
            "Memory",
            "Note",
        ];
        self.table(heads.map(String::from).into())?;
        report
            .results
            .iter()
            .try_for_each(|result| self.row(cells(result)))?;
        report.skipped.iter().try_for_each(|skipped| {
            let mut cells = vec![
                String::new(),
                code(&skipped.problem),
                code(&skipped.submission),
                "skipped".into(),
            ];
            cells.resize(heads.len() - 1, String::new());
            self.row(cells.into_iter().chain([code(&skipped.reason)]))
        })
    }
}

fn cells(result: &SubmissionResult) -> [String; 9] {
    let only_if = |is_known: bool, text: String| if is_known { text } else { String::new() };
    let was_run = !result.tests.is_empty();
    let is_measured = was_run && result.tests.iter().all(wording::is_measured);
    [
        if result.is_as_expected() {
            "✓"
        } else {
            "✗"
        }
        .into(),
        code(&result.problem),
        code(&result.submission),
        result.verdict.to_string(),
        only_if(
            result.verdict != Verdict::JudgeError,
            format!("{}/{}", number(result.score), number(result.max_score)),
        ),
        only_if(
            was_run,
            format!("{}/{}", result.passed(), result.test_count),
        ),
        only_if(is_measured, seconds(result.slowest_ms())),
        only_if(is_measured, Size(result.peak_kib() * 1024).to_string()),
        code(&wording::cause(result)),
    ]
}

/// More backticks than any run of them in `text`, and `least` at least.
fn fence(text: &str, least: usize) -> String {
    let longest = text
        .split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn code(text: &str) -> String {
    let line = name(text);
    let (fence, gap) = (fence(&line, 1), if line.contains('`') { " " } else { "" });
    if line.is_empty() {
        line
    } else {
        format!("{fence}{gap}{line}{gap}{fence}")
    }
}

fn fenced(text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}text\n{}\n{fence}\n", printable(text))
}
