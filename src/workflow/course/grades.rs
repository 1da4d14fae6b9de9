//! Turns how each student stands on each problem into grades.

use super::journal::Record;
use crate::model::results::{AssignedProblem, Course, Report, Student, SubmissionResult};
use crate::model::verdict::Verdict;
use crate::support::text;

/// How far one student has come on one problem.
#[derive(Clone)]
pub enum Standing {
    /// Nothing was sent for it, so it earns nothing.
    Missing,
    /// A person must decide, for this reason.
    Unclear(String),
    /// With the result so far.
    Waiting(Box<SubmissionResult>),
    Judged(Box<Record>),
}

/// `standings` has a row for each of the course's students.
pub fn report(mut course: Course, standings: Vec<Vec<Standing>>) -> Report {
    course.unfinished = standings
        .iter()
        .flatten()
        .any(|standing| matches!(standing, Standing::Waiting(_)));
    let mut results = Vec::new();
    for (student, standings) in course.students.iter_mut().zip(standings) {
        results.extend(grade_student(student, &course.problems, standings));
    }
    Report {
        course: Some(course),
        ..Report::of(results)
    }
}

/// Sets the student's grade and reason, and gives their results. Any doubt leaves the grade blank.
fn grade_student(
    student: &mut Student,
    problems: &[AssignedProblem],
    standings: Vec<Standing>,
) -> Vec<SubmissionResult> {
    let mut has_grade = student.reason.is_none();
    let mut reasons = Vec::from_iter(student.reason.take());
    let mut points = 0.0;
    let mut results = Vec::new();
    for (problem, standing) in problems.iter().zip(standings) {
        match standing {
            Standing::Missing => reasons.push(format!("sent nothing for {}", problem.id)),
            Standing::Unclear(reason) => {
                has_grade = false;
                reasons.push(reason);
            }
            Standing::Waiting(so_far) => {
                has_grade = false;
                reasons.push(format!(
                    "grading stopped before {} was finished",
                    problem.id
                ));
                results.push(*so_far);
            }
            Standing::Judged(record) => {
                let Record {
                    mut result,
                    counterexample,
                    ..
                } = *record;
                student.notes.append(&mut result.notes);
                if result.verdict == Verdict::JudgeError {
                    has_grade = false;
                    reasons.push(why_not_judged(&result));
                }
                if let Some(found) = counterexample {
                    student.counterexamples.insert(problem.id.clone(), found);
                }
                points += result.points_out_of(problem.weight);
                results.push(result);
            }
        }
    }
    student.grade = has_grade.then(|| text::to_hundredths(points));
    if !reasons.is_empty() {
        student.reason = Some(reasons.join("; "));
    }
    results
}

/// Students read the reason too, and what a checker says about a test may quote a hidden one.
fn why_not_judged(result: &SubmissionResult) -> String {
    let first_line = result
        .message
        .as_deref()
        .and_then(|message| message.lines().next());
    let cause = match first_line {
        Some(line) if result.tests.is_empty() => line,
        _ => "a fault of the problem or the host",
    };
    format!("{} could not be judged (JE): {cause}", result.problem)
}
