//! Gradescope's `results.json`, for one student.
//!
//! Each problem is one scored entry, so the entries add up to the grade whatever the rules of its
//! groups. Its tests follow, with a status but no score.

use serde::Serialize;

use super::grades::ResultsByStudent;
use super::privacy::{Detail, is_judge_fault};
use super::terminal::name;
use super::wording;
use crate::model::results::{
    AssignedProblem, Course, Report, State, Student, SubmissionResult, Visibility,
};
use crate::model::verdict::Verdict;
use crate::support::error::{Error, Result};
use crate::support::text::{count, printable, to_hundredths};

const FOR_THE_STAFF: &str = "For the course staff";
const NOT_STARTED: &str =
    "Grading stopped before the first test had run. Submit again, or tell the course staff.";
const UNFINISHED: &str =
    "Grading stopped before its end. Finished tests keep their points; the others earn nothing.";
const JUDGE_FAILED: &str = "The judge failed, through no fault of yours. Tell the course staff.";
const ERROR_WITHHELD: &str =
    "The judge stopped with an error, which the course staff can read here. Tell them.";
const NOT_A_GRADE: &str =
    "This submission has not been graded, and any score shown is not its grade.";
const NOT_A_GRADE_FOR_STAFF: &str =
    "The score is not a grade. The autograder's log has the cause; mend it and regrade.";

#[derive(Serialize)]
pub struct ResultsFile {
    score: f64,
    output: String,
    output_format: TextFormat,
    test_output_format: TextFormat,
    test_name_format: TextFormat,
    /// Of all that tells the score, or tells of a hidden test.
    visibility: Visibility,
    stdout_visibility: Visibility,
    tests: Vec<TestEntry>,
}

/// What Gradescope calls a test: a problem, one of its tests, or a note for the staff.
#[derive(Serialize)]
struct TestEntry {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<f64>,
    status: EntryStatus,
    output: String,
    visibility: Visibility,
}

/// The format is always named, because Gradescope's default would render HTML.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum TextFormat {
    Text,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum EntryStatus {
    Passed,
    Failed,
}

impl EntryStatus {
    fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Passed,
            _ => Self::Failed,
        }
    }
}

impl TestEntry {
    fn new(title: &str, status: EntryStatus, output: &str) -> Self {
        Self {
            name: name(title),
            score: None,
            max_score: None,
            status,
            output: printable(output),
            visibility: Visibility::Visible,
        }
    }

    fn set_score(&mut self, score: f64, max_score: f64) {
        self.score = Some(to_hundredths(score));
        self.max_score = Some(to_hundredths(max_score));
    }
}

impl ResultsFile {
    fn blank() -> Self {
        Self {
            score: 0.0,
            output: String::new(),
            output_format: TextFormat::Text,
            test_output_format: TextFormat::Text,
            test_name_format: TextFormat::Text,
            visibility: Visibility::Visible,
            // The log shows hidden tests.
            stdout_visibility: Visibility::Hidden,
            tests: Vec::new(),
        }
    }

    /// What stands if the judge is killed before any test has run.
    pub fn before_any_test() -> Self {
        let mut results = Self::blank();
        results.withhold_total(NOT_STARTED);
        results
    }

    /// Without a `visibility`, the assignment's counts.
    pub fn of(report: &Report, detail: Detail, visibility: Option<Visibility>) -> Result<Self> {
        let report = report.for_students(detail);
        let mut results = Self::blank();
        let of_assignment = report.course.as_ref().and_then(|course| course.visibility);
        results.visibility = visibility.or(of_assignment).unwrap_or_default();
        if let Some(course) = &report.course {
            let student = only_student(course)?;
            results.add_assignment(course, student, &ResultsByStudent::of(&report));
            results.warn_if_not_final(&report.results, Some(student));
        } else {
            for result in &report.results {
                results.add_problem(result, result.max_score);
            }
            results.warn_if_not_final(&report.results, None);
        }
        results.score = to_hundredths(results.score);
        Ok(results)
    }

    /// Notes that the command failed. Points that were earned before then stay.
    pub fn add_error(&mut self, error: &Error, may_be_shown: bool) {
        let has_results = self.tests.iter().any(|entry| entry.name != FOR_THE_STAFF);
        // Running out of time is no fault for the staff to mend, and must not hide the total.
        if has_results && error.is_interruption() {
            if !self.output.contains(UNFINISHED) {
                self.tell_student(UNFINISHED);
            }
            return;
        }
        if !has_results {
            *self = Self::blank();
            self.tell_student(NOT_A_GRADE);
        }
        let message = format!("error: {error}");
        if may_be_shown {
            self.tell_student(&message);
        } else {
            self.tell_student(ERROR_WITHHELD);
        }
        self.tell_staff(&message);
    }

    fn add_assignment(
        &mut self,
        course: &Course,
        student: &Student,
        results: &ResultsByStudent<'_>,
    ) {
        for problem in &course.problems {
            match results.find(student, problem) {
                Some(result) => self.add_problem(result, problem.weight),
                None => self.add_unjudged_problem(problem, student),
            }
            if let Some(test) = student.counterexamples.get(&problem.id) {
                let title = format!("{}: a generated input", problem.id);
                let output = wording::test_in_full(test);
                self.add_revealing(TestEntry::new(&title, EntryStatus::Failed, &output));
            }
        }
        for note in &student.notes {
            self.tell_student(&format!("note: {note}"));
        }
        // Until there is a grade, the score is what the points so far would come to.
        let of_tests = self.score;
        let mut so_far = Student {
            grade: Some(of_tests),
            change: None,
            ..student.clone()
        };
        so_far.settle_grade(course.deadline.as_ref());
        self.score = student.grade.or(so_far.grade).unwrap_or(of_tests);
        if let Some(change) = wording::grade_change(student) {
            let difference = to_hundredths(self.score - of_tests);
            let status = if difference < 0.0 {
                EntryStatus::Failed
            } else {
                EntryStatus::Passed
            };
            let mut entry = TestEntry::new("Lateness and adjustments", status, &change);
            entry.set_score(difference, 0.0);
            self.add_revealing(entry);
        }
    }

    /// Adds an entry that gives away the score, or something of a hidden test.
    fn add_revealing(&mut self, entry: TestEntry) {
        self.tests.push(TestEntry {
            visibility: self.visibility,
            ..entry
        });
    }

    fn add_problem(&mut self, result: &SubmissionResult, weight: f64) {
        let status = EntryStatus::of(result.verdict);
        let mut entry = TestEntry::new(&result.problem, status, &wording::overview(result));
        if !is_judge_fault(result) {
            let points = result.points_out_of(weight);
            entry.set_score(points, weight);
            self.score += points;
        }
        // A student must learn in time that their program does not compile.
        if result.verdict == Verdict::CompileError {
            self.tests.push(entry);
        } else {
            self.add_revealing(entry);
        }

        for test in &result.tests {
            let title = format!("{}: {}", result.problem, test.name);
            let output = wording::test_in_full(test);
            let entry = TestEntry::new(&title, EntryStatus::of(test.verdict), &output);
            if test.sample {
                self.tests.push(entry);
            } else {
                self.add_revealing(entry);
            }
        }
    }

    fn add_unjudged_problem(&mut self, problem: &AssignedProblem, student: &Student) {
        let reason = student.reason.as_deref().unwrap_or("not judged");
        let mut entry = TestEntry::new(&problem.id, EntryStatus::Failed, reason);
        if student.grade.is_some() {
            entry.set_score(0.0, problem.weight);
        }
        self.tests.push(entry);
    }

    /// Says so if the score is not the whole grade. There is no `student` outside a course.
    fn warn_if_not_final(&mut self, judged: &[SubmissionResult], student: Option<&Student>) {
        if student.is_some_and(|student| student.grade.is_some()) {
            return;
        }
        if judged.iter().any(is_judge_fault) {
            self.withhold_total(JUDGE_FAILED);
        } else if judged
            .iter()
            .any(|result| result.state == State::Unfinished)
        {
            self.tell_student(UNFINISHED);
        } else if let Some(student) = student {
            let reason = student.reason.as_deref();
            self.withhold_total(reason.unwrap_or("Tell the course staff."));
        } else if judged.is_empty() {
            self.withhold_total("No submission was judged.");
        }
    }

    /// Gradescope needs a score in any case, but shows students no total while an entry is hidden.
    fn withhold_total(&mut self, why: &str) {
        self.tell_student(NOT_A_GRADE);
        self.tell_student(why);
        self.tell_staff(NOT_A_GRADE_FOR_STAFF);
    }

    fn tell_student(&mut self, text: &str) {
        self.output += &printable(text);
        self.output += "\n";
    }

    fn tell_staff(&mut self, text: &str) {
        let mut entry = TestEntry::new(FOR_THE_STAFF, EntryStatus::Failed, text);
        entry.visibility = Visibility::Hidden;
        self.tests.push(entry);
    }
}

fn only_student(course: &Course) -> Result<&Student> {
    if let [student] = course.students.as_slice() {
        return Ok(student);
    }
    let students = count(course.students.len(), "student");
    let message = format!("a Gradescope file is for one student, but the class has {students}");
    Err(Error::input(message).with_help("use --csv for a whole class"))
}
