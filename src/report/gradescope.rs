//! Gradescope's `results.json`, for one student.
//!
//! Each problem is one scored entry, so the entries add up to the grade whatever the rules of its
//! groups. Its tests follow, with a status but no score.

use serde::Serialize;

use super::privacy::Detail;
use super::terminal::name;
use super::wording::{self, Marks};
use crate::model::results::{Course, Report, Student, SubmissionResult};
use crate::model::verdict::Verdict;
use crate::support::error::{Error, Result};
use crate::support::text::{count, printable, to_hundredths};

const UNFINISHED: &str =
    "Grading stopped before its end. Finished tests keep their points; the others earn nothing.";
const NOT_A_GRADE: &str =
    "This submission has not been graded, and any score shown is not its grade.";

#[derive(Serialize)]
pub struct Results {
    score: f64,
    output: String,
    /// The default would render HTML.
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    /// The log shows hidden tests.
    stdout_visibility: &'static str,
    tests: Vec<Entry>,
}

#[derive(Default, Serialize)]
struct Entry {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<f64>,
    status: &'static str,
    output: String,
    visibility: &'static str,
}

impl Entry {
    fn new(title: &str, has_passed: bool, output: &str) -> Self {
        let status = if has_passed { "passed" } else { "failed" };
        Self {
            name: name(title),
            status,
            output: printable(output),
            visibility: "visible",
            ..Self::default()
        }
    }

    fn scored(self, score: f64, max_score: f64) -> Self {
        Self {
            score: Some(to_hundredths(score)),
            max_score: Some(to_hundredths(max_score)),
            ..self
        }
    }
}

impl Results {
    fn blank() -> Self {
        Self {
            score: 0.0,
            output: String::new(),
            output_format: "text",
            test_output_format: "text",
            test_name_format: "text",
            stdout_visibility: "hidden",
            tests: Vec::new(),
        }
    }

    /// What stands if the judge is killed before any test has run.
    pub fn before_any_test() -> Self {
        let mut results = Self::blank();
        results.withhold("Grading stopped before the first test had run. Submit again, or tell the course staff.");
        results
    }

    pub fn of(report: &Report, detail: Detail) -> Result<Self> {
        let report = report.for_students(detail);
        let mut results = Self::blank();
        let student = report.course.as_ref().map(only_student).transpose()?;
        match report.course.as_ref().zip(student) {
            Some((course, student)) => results.add_assignment(course, student, &Marks::of(&report)),
            None => report
                .results
                .iter()
                .for_each(|result| results.add_problem(result, result.max_score)),
        }
        results.score = to_hundredths(
            student
                .and_then(|student| student.grade)
                .unwrap_or(results.score),
        );
        let (unfinished, finished): (Vec<_>, Vec<_>) = report
            .results
            .iter()
            .partition(|result| wording::is_unfinished(result));
        if finished
            .iter()
            .any(|result| result.verdict == Verdict::JudgeError)
        {
            results.withhold("The judge failed, through no fault of yours. Tell the course staff.");
        } else if !unfinished.is_empty() {
            results.say(UNFINISHED);
        } else if let Some(student) = student.filter(|student| student.grade.is_none()) {
            results.withhold(
                student
                    .reason
                    .as_deref()
                    .unwrap_or("Tell the course staff."),
            );
        } else if student.is_none() && finished.is_empty() {
            results.withhold("No submission was judged.");
        }
        Ok(results)
    }

    /// Notes that the command failed. Points that were earned before then stay.
    pub fn add_error(&mut self, error: &Error, may_be_shown: bool) {
        if self.tests.iter().all(|entry| entry.visibility == "hidden") {
            *self = Self::blank();
            self.say(NOT_A_GRADE);
        }
        self.say(&match may_be_shown {
            true => format!("error: {error}"),
            false => {
                "The judge stopped with an error, which the course staff can read here. Tell them."
                    .into()
            }
        });
        self.tell_staff(&format!("error: {error}"));
    }

    fn add_assignment<'a>(&mut self, course: &'a Course, student: &'a Student, marks: &Marks<'a>) {
        for problem in &course.problems {
            match marks.result(student, problem) {
                Some(result) => self.add_problem(result, problem.weight),
                None => {
                    let entry = Entry::new(
                        &problem.id,
                        false,
                        student.reason.as_deref().unwrap_or("not judged"),
                    );
                    self.tests.push(if student.grade.is_some() {
                        entry.scored(0.0, problem.weight)
                    } else {
                        entry
                    });
                }
            }
            self.tests
                .extend(student.counterexamples.get(&problem.id).map(|found| {
                    Entry::new(
                        &format!("{}: a generated input", problem.id),
                        false,
                        &wording::test_in_full(found),
                    )
                }));
        }
        student
            .notes
            .iter()
            .for_each(|note| self.say(&format!("note: {note}")));
    }

    fn add_problem(&mut self, result: &SubmissionResult, weight: f64) {
        let entry = Entry::new(
            &result.problem,
            result.verdict.is_accepted(),
            &wording::overview(result),
        );
        if result.verdict == Verdict::JudgeError && !wording::is_unfinished(result) {
            self.tests.push(entry);
        } else {
            let points = wording::points(result, weight);
            self.score += points;
            self.tests.push(entry.scored(points, weight));
        }
        self.tests.extend(result.tests.iter().map(|test| {
            let title = format!("{}: {}", result.problem, test.name);
            Entry::new(
                &title,
                test.verdict.is_accepted(),
                &wording::test_in_full(test),
            )
        }));
    }

    fn say(&mut self, text: &str) {
        self.output += &(printable(text) + "\n");
    }

    /// Gradescope needs a score in any case, but shows students no total while an entry is hidden.
    fn withhold(&mut self, why: &str) {
        self.say(&format!("{NOT_A_GRADE}\n{why}"));
        self.tell_staff(
            "The score is not a grade. The autograder's log has the cause; mend it and regrade.",
        );
    }

    fn tell_staff(&mut self, text: &str) {
        self.tests.push(Entry {
            visibility: "hidden",
            ..Entry::new("For the course staff", false, text)
        });
    }
}

fn only_student(course: &Course) -> Result<&Student> {
    match &course.students[..] {
        [student] => Ok(student),
        class => {
            let students = count(class.len(), "student");
            let error = Error::input(format!(
                "a Gradescope file is for one student, but the class has {students}"
            ));
            Err(error.with_help("use --csv for a whole class"))
        }
    }
}
