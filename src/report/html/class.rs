//! What the page's first line says of a class.

use serde::Serialize;

use super::data::{Notes, notes_of};
use crate::model::results::{Course, IdenticalWork, Mistake, Student};
use crate::model::verdict::Verdict;
use crate::report::terminal::name;
use crate::report::wording;
use crate::support::text::printable;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ShownCourse<'a> {
    assignment: String,
    full_marks: f64,
    identical: &'a [IdenticalWork],
    mistakes: Vec<ShownMistake<'a>>,
    students: Vec<ShownStudent<'a>>,
}

impl<'a> ShownCourse<'a> {
    pub fn of(course: &'a Course) -> Self {
        Self {
            assignment: name(&wording::title(course)),
            full_marks: course.max_grade(),
            identical: &course.identical,
            mistakes: course.mistakes.iter().map(ShownMistake::of).collect(),
            students: course.students.iter().map(ShownStudent::of).collect(),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownStudent<'a> {
    change: Option<String>,
    grade: Option<f64>,
    grade_before: Option<f64>,
    id: String,
    key: &'a str,
    late: bool,
    name: String,
    notes: String,
    reason: Option<String>,
    team: Option<String>,
}

impl<'a> ShownStudent<'a> {
    fn of(student: &'a Student) -> Self {
        Self {
            change: wording::grade_change(student).as_deref().map(name),
            grade: student.grade,
            grade_before: student.grade_from_tests(),
            id: name(&student.id),
            key: &student.id,
            late: student.late,
            name: name(&student.name),
            notes: printable(&student.notes.join("\n")),
            reason: student.reason.as_deref().map(printable),
            team: student.team.as_deref().map(name),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownMistake<'a> {
    /// The name of the test that shows it best.
    example: Option<String>,
    failed_tests: String,
    id: &'a str,
    problem: &'a str,
    shrunk: Option<Notes>,
    students: &'a [String],
    summary: String,
    verdict: Verdict,
}

impl<'a> ShownMistake<'a> {
    fn of(mistake: &'a Mistake) -> Self {
        Self {
            example: mistake.example.as_ref().map(|test| name(&test.name)),
            failed_tests: name(&wording::failed_tests(mistake)),
            id: &mistake.id,
            problem: &mistake.problem,
            shrunk: mistake.shrunk.as_ref().map(notes_of),
            students: &mistake.students,
            summary: name(&mistake.summary),
            verdict: mistake.verdict,
        }
    }
}
