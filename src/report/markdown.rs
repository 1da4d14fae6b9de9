//! GitHub-flavoured Markdown. Users' text is always code, where no link, mention or markup takes
//! effect.

use std::io::{self, Write};

use super::grades::{self, ResultsByStudent};
use super::terminal::name;
use super::wording;
use crate::model::finding::Finding;
use crate::model::results::{AssignedProblem, Course, Report, Skipped, Student, SubmissionResult};
use crate::model::verdict::Verdict;
use crate::support::text::{count, number, printable};

/// GitHub drops the whole of a step summary that is over 1 MiB.
pub const LARGEST: usize = 1_000_000;
const FAILURES_IN_FULL: usize = 3;
const MOST_MISTAKES: usize = 10;
const LONGEST_REASON: usize = 200;
const NOTICE_OF_CUT: &str =
    "\n**The rest is cut to fit the size limit.** `--json` and `--html` hold everything.\n";

const BLANK: String = String::new();
const RESULT_HEADINGS: [&str; 9] = [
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

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(within(report, LARGEST).as_bytes())
}

/// At most `largest` bytes. Tables come first, so a cut takes details before it takes anyone's row.
pub fn within(report: &Report, largest: usize) -> String {
    let Some(room) = largest.checked_sub(NOTICE_OF_CUT.len()) else {
        return String::new();
    };
    let mut document = Document {
        text: String::new(),
        room,
    };
    match document.add_report(report) {
        Ok(()) => document.text,
        Err(NoRoom) => document.text + NOTICE_OF_CUT,
    }
}

/// Text that grows by whole blocks, until one does not fit.
struct Document {
    text: String,
    /// How many more bytes it can take.
    room: usize,
}

struct NoRoom;

impl Document {
    fn add(&mut self, block: &str) -> Result<(), NoRoom> {
        self.room = self.room.checked_sub(block.len()).ok_or(NoRoom)?;
        self.text += block;
        Ok(())
    }

    fn add_row(&mut self, cells: &[impl AsRef<str>]) -> Result<(), NoRoom> {
        let mut row = String::from("|");
        for cell in cells {
            row += &format!(" {} |", escape_bars(cell.as_ref()));
        }
        row += "\n";
        self.add(&row)
    }

    fn start_table(&mut self, headings: &[impl AsRef<str>]) -> Result<(), NoRoom> {
        self.add_row(headings)?;
        self.add_row(&vec!["---"; headings.len()])
    }

    fn add_report(&mut self, report: &Report) -> Result<(), NoRoom> {
        if let Some(findings) = &report.findings {
            self.add_findings(findings)?;
        }
        let has_only_findings = report.findings.is_some() && report.results.is_empty();
        if let Some(course) = &report.course {
            self.add_class_table(course, &ResultsByStudent::of(report))?;
            self.add_mistakes(course)?;
        } else if !has_only_findings {
            self.add_results_table(report)?;
        }
        for result in &report.results {
            if !result.is_as_expected() {
                self.add_details(result)?;
            }
        }
        Ok(())
    }

    fn add_findings(&mut self, findings: &[Finding]) -> Result<(), NoRoom> {
        let amount = count(findings.len(), "finding");
        self.add(&format!("## Check: {amount}\n\n"))?;
        for finding in findings {
            let severity = wording::severity(finding.severity);
            let kind = finding.code.name();
            let place = wording::place(finding).as_deref().map_or(BLANK, code_span);
            let body = code_block(&wording::finding_in_full(finding));
            self.add(&format!("**{severity}** {kind} {place}\n\n{body}\n"))?;
        }
        Ok(())
    }

    fn add_class_table(
        &mut self,
        course: &Course,
        results: &ResultsByStudent<'_>,
    ) -> Result<(), NoRoom> {
        let title = code_span(&wording::title(course));
        let graded = grades::given(course).len();
        let students = count(course.students.len(), "student");
        self.add(&format!("## {title}: {graded} of {students} graded\n\n"))?;

        let grade = format!("Grade (of {})", number(course.max_grade()));
        let mut headings = vec!["Student".into(), "Name".into(), grade];
        for problem in &course.problems {
            headings.push(code_span(&problem.id));
        }
        headings.push("Note".into());
        self.start_table(&headings)?;

        for student in &course.students {
            self.add_row(&student_row(student, course, results))?;
        }
        Ok(())
    }

    fn add_mistakes(&mut self, course: &Course) -> Result<(), NoRoom> {
        let mut shared = course
            .mistakes
            .iter()
            .filter(|mistake| mistake.size > 1)
            .peekable();
        if shared.peek().is_none() {
            return Ok(());
        }
        self.add("\n### Common mistakes\n\n")?;
        self.start_table(&["Students", "Problem", "Verdict", "Mistake", "Tests"])?;
        for mistake in shared.take(MOST_MISTAKES) {
            self.add_row(&[
                mistake.size.to_string(),
                code_span(&mistake.problem),
                mistake.verdict.to_string(),
                code_span(&mistake.summary),
                code_span(&wording::failed_tests(mistake)),
            ])?;
        }
        Ok(())
    }

    fn add_results_table(&mut self, report: &Report) -> Result<(), NoRoom> {
        self.add(&format!("## {}\n\n", tally(&report.results)))?;
        self.start_table(&RESULT_HEADINGS)?;
        for result in &report.results {
            self.add_row(&result_row(result))?;
        }
        for skipped in &report.skipped {
            self.add_row(&skipped_row(skipped))?;
        }
        Ok(())
    }

    fn add_details(&mut self, result: &SubmissionResult) -> Result<(), NoRoom> {
        let author = code_span(wording::author(result));
        let problem = code_span(&result.problem);
        let body = code_block(&wording::result_in_full(result, FAILURES_IN_FULL));
        self.add(&format!("\n### {author} on {problem}\n\n{body}"))
    }
}

fn student_row(student: &Student, course: &Course, results: &ResultsByStudent<'_>) -> Vec<String> {
    let mut grade = student.grade.map_or("not graded".into(), number);
    if student.late {
        grade += " (late)";
    }
    let mut row = vec![code_span(&student.id), code_span(&student.name), grade];
    for problem in &course.problems {
        row.push(problem_cell(student, problem, results));
    }
    let mut remarks = Vec::from_iter(wording::grade_change(student));
    if let Some(reason) = &student.reason {
        remarks.push(wording::shortened(reason, LONGEST_REASON));
    }
    row.push(code_span(&remarks.join("; ")));
    row
}

/// The points and the verdict, where the student has them.
fn problem_cell(
    student: &Student,
    problem: &AssignedProblem,
    results: &ResultsByStudent<'_>,
) -> String {
    let mut words = Vec::new();
    if let Some(points) = results.points(student, problem) {
        words.push(number(points));
    }
    if let Some(result) = results.find(student, problem) {
        words.push(result.verdict.to_string());
    }
    words.join(" ")
}

/// Such as `2 of 3 submissions accepted`.
fn tally(results: &[SubmissionResult]) -> String {
    let met = results.iter().filter(|result| result.is_as_expected());
    let submissions = count(results.len(), "submission");
    let goal = if results.iter().any(|result| result.expected.is_some()) {
        "as expected"
    } else {
        "accepted"
    };
    format!("{} of {submissions} {goal}", met.count())
}

fn result_row(result: &SubmissionResult) -> [String; RESULT_HEADINGS.len()] {
    let tick = if result.is_as_expected() {
        "✓"
    } else {
        "✗"
    };
    let score = match result.verdict {
        Verdict::JudgeError => BLANK,
        _ => wording::score(result.score, result.max_score),
    };
    let mut passed = BLANK;
    let mut slowest = BLANK;
    let mut memory = BLANK;
    if !result.tests.is_empty() {
        passed = wording::tests_passed(result);
        // The most that only some of the tests took would pass for the most that any took.
        if result.tests.iter().all(|test| test.usage.is_some()) {
            slowest = wording::seconds(result.slowest_ms());
            memory = wording::memory(result.peak_kib());
        }
    }
    [
        tick.into(),
        code_span(&result.problem),
        code_span(&result.submission),
        result.verdict.to_string(),
        score,
        passed,
        slowest,
        memory,
        code_span(&wording::cause(result)),
    ]
}

/// Every column is blank between the verdict and the note, which is the last.
fn skipped_row(skipped: &Skipped) -> Vec<String> {
    let mut row = vec![
        BLANK,
        code_span(&skipped.problem),
        code_span(&skipped.submission),
        "skipped".into(),
    ];
    row.resize(RESULT_HEADINGS.len() - 1, BLANK);
    row.push(code_span(&skipped.reason));
    row
}

/// A bar would end a table's cell. Parsers disagree about a bar after a backslash, so that one is
/// spelt out.
fn escape_bars(cell: &str) -> String {
    cell.replace(r"\|", r"\\x7c").replace('|', r"\|")
}

/// A run of backticks that is longer than any in `text`, and no shorter than `shortest`.
fn fence(text: &str, shortest: usize) -> String {
    let runs = text.split(|character| character != '`');
    let longest_run = runs.map(str::len).max().unwrap_or(0);
    "`".repeat(shortest.max(longest_run + 1))
}

fn code_span(text: &str) -> String {
    let line = name(text);
    if line.is_empty() {
        return line;
    }
    let fence = fence(&line, 1);
    if line.contains('`') {
        // The spaces keep a backtick at either end from joining the fence.
        format!("{fence} {line} {fence}")
    } else {
        format!("{fence}{line}{fence}")
    }
}

fn code_block(text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}text\n{}\n{fence}\n", printable(text))
}
