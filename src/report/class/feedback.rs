//! A page of feedback for each student, in plain text.

use anstream::adapter::strip_str;

use crate::model::results::{Course, Report, Student, SubmissionResult, TestResult};
use crate::report::grades::ResultsByStudent;
use crate::report::privacy::Detail;
use crate::report::terminal::{self, hanging, name};
use crate::report::wording;
use crate::support::text::{as_file_name, number};

const NOTE_LABEL: &str = "Note: ";
const MESSAGE_MARGIN: &str = "  ";

pub struct Feedback<'a> {
    results: ResultsByStudent<'a>,
    /// The course with nobody in it.
    assignment: Course,
    detail: Detail,
}

impl<'a> Feedback<'a> {
    pub fn of(report: &'a Report, course: &Course, detail: Detail) -> Self {
        Self {
            results: ResultsByStudent::of(report),
            assignment: Course {
                assignment: course.assignment.clone(),
                problems: course.problems.clone(),
                ..Course::default()
            },
            detail,
        }
    }

    pub fn file_name(student: &Student) -> String {
        format!("{}.txt", as_file_name(&student.id))
    }

    /// It is made from a report of a class that has only this student in it.
    pub fn text_for(&self, student: &Student) -> String {
        let own_results = self.results.all(student).iter().copied().cloned();
        let mut report = Report::of(own_results.collect());
        report.course = Some(Course {
            students: vec![student.clone()],
            ..self.assignment.clone()
        });
        let page = page(&report.for_students(self.detail), self.detail);
        strip_str(&page).to_string()
    }
}

/// `report` holds one student, and nothing that they may not see.
fn page(report: &Report, detail: Detail) -> String {
    let course = report.course.as_ref().expect("`text_for` gives a course");
    let student = &course.students[0];
    let mut out = heading(course, student);
    for result in &report.results {
        out += "\n";
        if detail == Detail::Score {
            out += &score_only(result);
            continue;
        }
        out += &terminal::in_full(result, None);
        if let Some(test) = student.counterexamples.get(&result.problem) {
            out += &counterexample(test);
        }
    }
    out
}

fn heading(course: &Course, student: &Student) -> String {
    let mut grade = match student.grade {
        Some(grade) => format!("{} of {}", number(grade), number(course.max_grade())),
        None => "not graded".into(),
    };
    if student.late {
        grade += " (sent late)";
    }
    let assignment = name(&course.assignment);
    let mut out = format!("{assignment}: {}\n", name(&student.label()));
    if let Some(team) = &student.team {
        out += &format!("Team: {}\n", name(team));
    }
    out += &format!("Grade: {grade}\n");
    let change = wording::grade_change(student);
    for remark in change.iter().chain(&student.reason).chain(&student.notes) {
        out += &format!("{NOTE_LABEL}{}\n", hanging(remark, NOTE_LABEL.len()));
    }
    out
}

fn score_only(result: &SubmissionResult) -> String {
    let mut out = format!("{}  {}\n", name(&result.problem), name(&result.submission));
    let score = wording::score(result.score, result.max_score);
    out += &format!("{} score {score}\n", result.verdict);
    if let Some(message) = &result.message {
        let message = hanging(message, MESSAGE_MARGIN.len());
        out += &format!("{MESSAGE_MARGIN}{message}\n");
    }
    out
}

fn counterexample(test: &TestResult) -> String {
    let mut out = String::from("\nYour program also fails this generated input:\n");
    out += &terminal::failure(test);
    if let Some(evidence) = &test.evidence {
        out += &terminal::evidence(evidence);
    }
    out
}
