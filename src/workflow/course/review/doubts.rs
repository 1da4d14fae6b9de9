//! Says what a review has to assume, and what looks like a slip.

use super::Review;
use crate::model::results::{Course, Deadline, Student};
use crate::support::error::{Error, Result};
use crate::support::text::{listed, number};
use crate::workflow::Observer;
use crate::workflow::course::STUDENTS_IN_A_WARNING;
use crate::workflow::course::layout::Layout;

impl Review {
    /// A teacher may have known a Moodle team by its number, which is also some participant's.
    pub(super) fn doubt_team_numbers(&self, senders: &[Student], observer: &dyn Observer) {
        for sender in senders
            .iter()
            .filter(|sender| self.successors.contains_key(&sender.id))
        {
            let Student { id, name, .. } = sender;
            let taken_for = match &self.adjustments {
                Some(adjustments) if adjustments.contains_key(id) => "the participant",
                None if sender.adjustment.is_some() => "the team",
                _ => continue,
            };
            if id != name {
                observer.warning(&format!(
                    "`{id}` is the number of the team `{name}` too, and its adjustment goes to \
                     {taken_for}\nhelp: give --adjust a file that has the name in place of the number"
                ));
            }
        }
    }

    /// Says what has to be assumed about times, or cannot be known.
    pub(super) fn check_times(&self, observer: &dyn Observer) -> Result<()> {
        let mut everyone = self.everyone.clone();
        for student in &mut everyone {
            self.settle(student);
        }
        let Some(Deadline { due, .. }) = self.deadline else {
            let mut rows = everyone
                .iter()
                .filter_map(|student| student.adjustment.as_ref());
            if rows.any(|row| row.extension.is_some() || row.submitted.is_some()) {
                observer
                    .warning("without `due` in judge.toml, extensions and times have no effect");
            }
            return Ok(());
        };
        let times = || everyone.iter().filter_map(Student::time_of_submission);
        if !due.has_zone() && times().any(|time| time.has_zone()) {
            let error = Error::input("a time of submission has a time zone, but `due` has none");
            return Err(
                error.with_help("add the zone in judge.toml, as in 2030-01-15T23:59:00+01:00")
            );
        }
        if due.has_zone() && times().any(|time| !time.has_zone()) {
            observer.note(&format!(
                "times without a zone are read on the clock of the due date, {}",
                due.for_people()
            ));
        }
        Ok(())
    }
}

/// Names those whose grades lateness or an adjustment should perhaps have changed, and has not.
pub fn warn_of_open_cases(course: &Course, observer: &dyn Observer) {
    let ids_of = |is_meant: &dyn Fn(&Student) -> bool| {
        let students = course.students.iter().filter(|student| is_meant(student));
        students.map(Student::label).collect::<Vec<_>>()
    };
    let costs_points = course
        .deadline
        .is_some_and(|deadline| deadline.per_day > 0.0);
    let is_timeless = |student: &Student| {
        let is_overridden = student
            .adjustment
            .as_ref()
            .is_some_and(|row| row.grade.is_some());
        costs_points
            && student.grade.is_some()
            && !is_overridden
            && student.time_of_submission().is_none()
    };
    let late = ids_of(&|student| is_timeless(student) && student.late);
    for some in late.chunks(STUDENTS_IN_A_WARNING) {
        observer.warning(&format!(
            "marked late with no time, so not penalised: {}\nhelp: give --adjust a file with the \
             columns `id` and `submitted`",
            some.join("; ")
        ));
    }
    // Canvas marks all that is late, so its other work needs no time.
    let unknown = ids_of(&|student| is_timeless(student) && !student.late);
    if !unknown.is_empty() && Layout::with_id(&course.layout) != Layout::Canvas {
        observer.warning(&format!(
            "taken as on time, since no time of submission is known: {}\nhelp: give the times in \
             the column `submitted` of --adjust; for Moodle, the worksheet has them",
            listed(unknown)
        ));
    }
    let is_shortened = |student: &Student| {
        let own = student
            .change
            .as_ref()
            .and_then(|change| change.extended_until);
        own.zip(course.deadline)
            .is_some_and(|(own, usual)| own.seconds_after(usual.due) < 0)
    };
    let shortened = ids_of(&is_shortened);
    if !shortened.is_empty() {
        observer.warning(&format!(
            "the extension ends before the due date: {}",
            listed(shortened)
        ));
    }
    let max_grade = course.max_grade();
    let above = ids_of(&|student| {
        student
            .adjustment
            .as_ref()
            .is_some_and(|row| row.grade > Some(max_grade))
    });
    if !above.is_empty() {
        let maximum = number(max_grade);
        observer.warning(&format!(
            "given a grade above the maximum of {maximum}: {}",
            listed(above)
        ));
    }
    let lacks_a_grade = |student: &Student| {
        let has_points = student
            .adjustment
            .as_ref()
            .is_some_and(|row| row.points.is_some());
        has_points && student.grade.is_none() && !course.unfinished
    };
    for some in ids_of(&lacks_a_grade).chunks(STUDENTS_IN_A_WARNING) {
        observer.warning(&format!(
            "there is no grade to add points to: {}\nhelp: the column `grade` gives one",
            some.join("; ")
        ));
    }
}
