//! A class as people read it: a table for the staff, and a page of feedback for each student.

use std::collections::HashMap;
use std::fmt::Write;

use super::privacy::Detail;
use super::terminal::{self, bold, dim, hanging, name};
use super::wording::full_marks;
use crate::model::results::{Course, Report, Student, SubmissionResult};
use crate::model::verdict::Verdict;
use crate::support::digest::Digest;
use crate::support::text::{count, number};

const WIDEST_NAME: usize = 40;

fn by_student(report: &Report) -> HashMap<&str, Vec<&SubmissionResult>> {
    let mut results: HashMap<_, Vec<_>> = HashMap::new();
    for result in &report.results {
        results
            .entry(result.student.as_deref().unwrap_or_default())
            .or_default()
            .push(result);
    }
    results
}

fn total(course: &Course) -> String {
    number(full_marks(course))
}

fn label(student: &Student) -> String {
    if student.name == student.id {
        name(&student.id)
    } else {
        name(&format!("{} ({})", student.name, student.id))
    }
}

pub fn table(report: &Report, course: &Course) -> String {
    let results = by_student(report);
    let width = course
        .students
        .iter()
        .map(|student| label(student).chars().count())
        .max()
        .unwrap_or(0)
        .clamp(7, WIDEST_NAME);
    let part = course.shard.map_or(String::new(), |shard| {
        format!(", shard {}/{}", shard.index, shard.count)
    });
    let about = format!(
        "({}{part}, out of {})",
        count(course.students.len(), "student"),
        total(course)
    );
    let titles: String = course
        .problems
        .iter()
        .map(|problem| format!("  {:11}", name(&problem.id)))
        .collect();
    let head = format!("  {:width$} {:>6}{titles}", "student", "grade");
    let mut out = format!(
        "{}  {}\n{}\n",
        bold(name(&course.assignment)),
        dim(about),
        dim(head.trim_end())
    );
    for student in &course.students {
        let mut row = format!(
            "  {:width$} {:>6}",
            label(student),
            student.grade.map_or("-".into(), number)
        );
        for problem in &course.problems {
            let own = results
                .get(student.id.as_str())
                .into_iter()
                .flatten()
                .find(|result| result.problem == problem.id);
            let (verdict, passed) = own.map_or(("-  ".into(), String::new()), |result| {
                (
                    terminal::verdict(result.verdict),
                    format!("{}/{}", result.passed(), result.test_count),
                )
            });
            let _ = write!(
                row,
                "  {verdict} {passed:room$}",
                room = name(&problem.id).chars().count().max(11) - 4
            );
        }
        let remarks = student
            .late
            .then_some("late")
            .into_iter()
            .chain(student.reason.as_deref());
        let remarks: Vec<&str> = remarks
            .chain(student.notes.iter().map(String::as_str))
            .collect();
        let _ = writeln!(
            out,
            "{}",
            format!("{row}  {}", name(&remarks.join("; "))).trim_end()
        );
    }
    let grades: Vec<f64> = course
        .students
        .iter()
        .filter_map(|student| student.grade)
        .collect();
    let is_whole = grades.len() == course.students.len();
    let _ = write!(
        out,
        "\n{} {} of {} graded",
        terminal::tick(is_whole),
        grades.len(),
        count(course.students.len(), "student")
    );
    if grades.len() > 1 {
        let _ = write!(
            out,
            "; mean {}",
            number(grades.iter().sum::<f64>() / grades.len() as f64)
        );
    }
    out + ".\n"
}

/// Each different cause of a JE, with a student whom it struck.
pub fn faults(report: &Report) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let broken = report
        .results
        .iter()
        .filter(|result| result.verdict == Verdict::JudgeError);
    let causes = broken
        .filter_map(|result| Some((result, result.message.as_deref()?)))
        .filter(|(_, cause)| seen.insert(*cause));
    let describe = |(result, cause): (&SubmissionResult, &str)| {
        format!(
            "JE on {} for {}: {cause}",
            result.problem,
            result.student.as_deref().unwrap_or_default()
        )
    };
    causes.take(5).map(describe).collect()
}

/// The name and the text of each student's file.
pub fn feedback<'a>(
    report: &'a Report,
    course: &'a Course,
    detail: Detail,
) -> impl Iterator<Item = (String, String)> + 'a {
    let results = by_student(report);
    let empty = Course {
        students: Vec::new(),
        ..course.clone()
    };
    course.students.iter().map(move |student| {
        let own = results
            .get(student.id.as_str())
            .into_iter()
            .flatten()
            .map(|result| (*result).clone())
            .collect();
        let alone = Report {
            course: Some(Course {
                students: vec![student.clone()],
                ..empty.clone()
            }),
            ..Report::of(own)
        };
        (
            file_name(&student.id),
            anstream::adapter::strip_str(&page(&alone.for_students(detail), detail)).to_string(),
        )
    })
}

/// The id if that is safe on any file system; else a hash keeps it apart from ids that look alike.
fn file_name(id: &str) -> String {
    let is_safe = |character: char| character.is_alphanumeric() || "-_.@".contains(character);
    let safe: String = id
        .to_lowercase()
        .chars()
        .take(48)
        .map(|c| if is_safe(c) { c } else { '_' })
        .collect();
    let safe = safe.trim_start_matches(['.', '-']);
    if safe == id {
        format!("{id}.txt")
    } else {
        format!("{safe}+{}.txt", &Digest::default().with(id).hex()[..8])
    }
}

/// `report` holds one student, and nothing that they may not see.
fn page(report: &Report, detail: Detail) -> String {
    let mut out = String::new();
    let Some((course, student)) = report
        .course
        .as_ref()
        .and_then(|course| Some((course, course.students.first()?)))
    else {
        return out;
    };
    let grade = student.grade.map_or("not graded".into(), |grade| {
        format!("{} of {}", number(grade), total(course))
    });
    let late = if student.late { " (sent late)" } else { "" };
    let _ = writeln!(
        out,
        "{}: {}\nGrade: {grade}{late}",
        name(&course.assignment),
        label(student)
    );
    for remark in student.reason.iter().chain(&student.notes) {
        let _ = writeln!(out, "Note: {}", hanging(remark, 6));
    }
    for result in &report.results {
        if detail == Detail::Score {
            let (score, most) = (number(result.score), number(result.max_score));
            let _ = writeln!(
                out,
                "\n{}  {}\n{} score {score}/{most}",
                name(&result.problem),
                name(&result.submission),
                result.verdict
            );
            out.extend(
                result
                    .message
                    .iter()
                    .map(|message| format!("  {}\n", hanging(message, 2))),
            );
            continue;
        }
        let _ = write!(out, "\n{}", terminal::in_full(result, None));
        if let Some(found) = student.counterexamples.get(&result.problem) {
            let _ = write!(
                out,
                "\nYour program also fails this generated input:\n{}",
                terminal::failure(found)
            );
            out.extend(found.evidence.as_deref().map(terminal::evidence));
        }
    }
    out
}
