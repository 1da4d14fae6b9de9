//! Finds each student's results, and the points that they add to a grade.

use std::collections::HashMap;

use crate::model::results::{AssignedProblem, Course, Report, Student, SubmissionResult};
use crate::model::verdict::Verdict;

/// An index, so that no format searches the whole class for each student.
pub struct ResultsByStudent<'a> {
    by_id: HashMap<&'a str, Vec<&'a SubmissionResult>>,
}

impl<'a> ResultsByStudent<'a> {
    pub fn of(report: &'a Report) -> Self {
        let mut by_id: HashMap<&str, Vec<&SubmissionResult>> = HashMap::new();
        for result in &report.results {
            if let Some(student) = &result.student {
                by_id.entry(student).or_default().push(result);
            }
        }
        Self { by_id }
    }

    pub fn all(&self, student: &Student) -> &[&'a SubmissionResult] {
        match self.by_id.get(student.id.as_str()) {
            Some(results) => results,
            None => &[],
        }
    }

    pub fn find(
        &self,
        student: &Student,
        problem: &AssignedProblem,
    ) -> Option<&'a SubmissionResult> {
        let mut results = self.all(student).iter().copied();
        results.rfind(|result| result.problem == problem.id)
    }

    /// None after a JE, and for an ungraded student with no result, where a zero would pass for a
    /// mark.
    pub fn points(&self, student: &Student, problem: &AssignedProblem) -> Option<f64> {
        match self.find(student, problem) {
            Some(result) if result.verdict == Verdict::JudgeError => None,
            Some(result) => Some(result.points_out_of(problem.weight)),
            None if student.grade.is_some() => Some(0.0),
            None => None,
        }
    }
}

/// The grades of the students who have one.
pub fn given(course: &Course) -> Vec<f64> {
    let students = course.students.iter();
    students.filter_map(|student| student.grade).collect()
}
