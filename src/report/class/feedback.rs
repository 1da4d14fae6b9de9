//! A page of feedback for each student, in plain text.

use anstream::adapter::strip_str;

use super::label;
use crate::model::results::{Course, Report, Student, SubmissionResult, TestResult};
use crate::report::grades::{self, ResultsByStudent};
use crate::report::privacy::Detail;
use crate::report::terminal::{self, hanging, name};
use crate::report::wording;
use crate::support::digest::Digest;
use crate::support::text::number;

const LONGEST_FILE_STEM: usize = 48;
const HASH_DIGITS: usize = 8;
const NOTE_LABEL: &str = "Note: ";
const MESSAGE_MARGIN: &str = "  ";

pub struct Feedback {
    pub file_name: String,
    pub text: String,
}

/// The name and the text of each student's file.
pub fn feedback<'a>(
    report: &'a Report,
    course: &'a Course,
    detail: Detail,
) -> impl Iterator<Item = Feedback> + 'a {
    let results = ResultsByStudent::of(report);
    let assignment = Course {
        students: Vec::new(),
        ..course.clone()
    };
    course.students.iter().map(move |student| {
        let own = report_on(student, &assignment, &results).for_students(detail);
        let text = strip_str(&page(&own, detail)).to_string();
        Feedback {
            file_name: file_name(&student.id),
            text,
        }
    })
}

/// A report of a class that has only this student in it.
fn report_on(student: &Student, assignment: &Course, results: &ResultsByStudent<'_>) -> Report {
    let own_results = results.all(student).iter().copied().cloned().collect();
    let mut report = Report::of(own_results);
    report.course = Some(Course {
        students: vec![student.clone()],
        ..assignment.clone()
    });
    report
}

/// The id if that is safe on any file system. Otherwise a hash keeps it apart from ids that look
/// alike.
fn file_name(id: &str) -> String {
    let mut stem = String::new();
    for character in id.to_lowercase().chars().take(LONGEST_FILE_STEM) {
        let is_safe = character.is_alphanumeric() || "-_.@".contains(character);
        stem.push(if is_safe { character } else { '_' });
    }
    let stem = stem.trim_start_matches(['.', '-']);
    if stem == id {
        return format!("{id}.txt");
    }
    let hash = Digest::default().with(id).hex();
    format!("{stem}+{}.txt", &hash[..HASH_DIGITS])
}

/// `report` holds one student, and nothing that they may not see.
fn page(report: &Report, detail: Detail) -> String {
    let course = report.course.as_ref().expect("`report_on` gives a course");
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
        Some(grade) => format!("{} of {}", number(grade), number(grades::max_grade(course))),
        None => "not graded".into(),
    };
    if student.late {
        grade += " (sent late)";
    }
    let assignment = name(&course.assignment);
    let mut out = format!("{assignment}: {}\nGrade: {grade}\n", label(student));
    for remark in student.reason.iter().chain(&student.notes) {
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
