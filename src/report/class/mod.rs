//! A class as the staff read it on the terminal: a table of grades, what the students have in
//! common, and the judge's own faults.

mod feedback;
pub mod feedback_zip;

use std::collections::HashSet;

pub use self::feedback::Feedback;
use super::grades::{self, ResultsByStudent};
use super::terminal::{self, bold, dim, name};
use super::wording;
use crate::model::results::{AssignedProblem, Course, Report, Student, SubmissionResult};
use crate::model::verdict::Verdict;
use crate::support::text::{count, listed, number};

const STUDENT_HEADING: &str = "student";
const WIDEST_NAME: usize = 40;
const NARROWEST_PROBLEM: usize = 11;
/// The columns that a verdict and the space after it take.
const VERDICT_WIDTH: usize = 4;
const MOST_GROUPS: usize = 3;
const MOST_FAULTS: usize = 5;

pub fn table(report: &Report, course: &Course) -> String {
    let results = ResultsByStudent::of(report);
    let name_width = name_width(course);
    let mut out = format!("{}\n{}\n", title(course), headings(course, name_width));
    for student in &course.students {
        out += row(student, course, &results, name_width).trim_end();
        out += "\n";
    }
    out += &common_mistakes(course);
    out += &identical_work(course);
    format!("{out}\n{}\n", summary(course))
}

fn label(student: &Student) -> String {
    name(&student.label())
}

fn name_width(course: &Course) -> usize {
    let mut width = STUDENT_HEADING.len();
    for student in &course.students {
        width = width.max(label(student).chars().count());
    }
    width.min(WIDEST_NAME)
}

fn title(course: &Course) -> String {
    let mut facts = count(course.students.len(), "student");
    if let Some(shard) = course.shard {
        facts += &format!(", shard {}/{}", shard.index, shard.count);
    }
    let facts = format!("({facts}, out of {})", number(course.max_grade()));
    format!("{}  {}", bold(name(&course.assignment)), dim(facts))
}

fn headings(course: &Course, name_width: usize) -> String {
    let mut line = format!("  {STUDENT_HEADING:name_width$} {:>6}", "grade");
    for problem in &course.problems {
        line += &format!("  {:NARROWEST_PROBLEM$}", name(&problem.id));
    }
    dim(line.trim_end())
}

fn row(
    student: &Student,
    course: &Course,
    results: &ResultsByStudent<'_>,
    name_width: usize,
) -> String {
    let grade = student.grade.map_or("-".into(), number);
    let mut line = format!("  {:name_width$} {grade:>6}", label(student));
    for problem in &course.problems {
        line += "  ";
        line += &problem_cell(problem, results.find(student, problem));
    }
    format!("{line}  {}", remarks(student))
}

fn problem_cell(problem: &AssignedProblem, result: Option<&SubmissionResult>) -> String {
    let width = name(&problem.id).chars().count().max(NARROWEST_PROBLEM);
    let Some(result) = result else {
        return format!("{:width$}", "-");
    };
    // Padding would count the verdict's colour codes, so only the rest of the cell is padded.
    let rest = width - VERDICT_WIDTH;
    let verdict = terminal::verdict(result.verdict);
    format!("{verdict} {:rest$}", wording::tests_passed(result))
}

fn remarks(student: &Student) -> String {
    let mut remarks = Vec::from_iter(student.team.clone());
    if student.late {
        remarks.push("late".to_owned());
    }
    remarks.extend(wording::grade_change(student));
    remarks.extend(student.reason.clone());
    remarks.extend(student.notes.clone());
    name(&remarks.join("; "))
}

fn common_mistakes(course: &Course) -> String {
    let shared = course.mistakes.iter().filter(|mistake| mistake.size > 1);
    let mut out = String::new();
    for mistake in shared.take(MOST_GROUPS) {
        let mut facts = Vec::new();
        if course.problems.len() > 1 {
            facts.push(mistake.problem.clone());
        }
        if !mistake.tests.is_empty() {
            facts.push(wording::failed_tests(mistake));
        }
        facts.push(listed(&mistake.students));
        out += &format!(
            "  {:>5} × {} {}\n{:14}{}\n",
            mistake.size,
            terminal::verdict(mistake.verdict),
            name(&mistake.summary),
            "",
            dim(name(&facts.join("; ")))
        );
    }
    under_heading("The commonest mistakes", &out)
}

fn identical_work(course: &Course) -> String {
    let mut out = String::new();
    for group in course.identical.iter().take(MOST_GROUPS) {
        let line = format!("{}: {}", group.problem, listed(&group.students));
        out += &format!("  {}\n", name(&line));
    }
    if let Some(more @ 1..) = course.identical.len().checked_sub(MOST_GROUPS) {
        out += &format!("  and {}; --html shows all\n", count(more, "more group"));
    }
    under_heading("The same code, apart from comments and spacing", &out)
}

fn under_heading(heading: &str, lines: &str) -> String {
    if lines.is_empty() {
        return String::new();
    }
    format!("\n{}\n{lines}", bold(heading))
}

fn summary(course: &Course) -> String {
    let given = grades::given(course);
    let tick = terminal::tick(given.len() == course.students.len());
    let students = count(course.students.len(), "student");
    let mut sentence = format!("{tick} {} of {students} graded", given.len());
    if given.len() > 1 {
        let mean = given.iter().sum::<f64>() / given.len() as f64;
        sentence += &format!("; mean {}", number(mean));
    }
    sentence + "."
}

/// The first few different causes of a JE, each with a student whom it struck.
pub fn faults(report: &Report) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut faults = Vec::new();
    for result in &report.results {
        if result.verdict == Verdict::JudgeError
            && let Some(cause) = &result.message
            && seen.insert(cause)
        {
            let student = wording::author(result);
            faults.push(format!("JE on {} for {student}: {cause}", result.problem));
        }
        if faults.len() == MOST_FAULTS {
            break;
        }
    }
    faults
}
