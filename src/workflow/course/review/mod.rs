//! What comes after the tests: a team's grade goes to its members, and lateness and the staff's
//! adjustments are applied. No program is run, so saved results can be reviewed again.
//!
//! A review is prepared with the whole class, before anybody is judged. A slip in a file then costs
//! no time, and a shard is not surprised by the students of other shards.

mod adjustments;
mod directory;
mod times;

use std::collections::{HashMap, HashSet};
use std::mem;
use std::path::Path;

use self::adjustments::Adjustments;
use self::directory::Directory;
use self::times::{Timing, Worksheet};
use super::gradebook::Gradebook;
use super::layout::Layout;
use super::people::{People, Sender, repeated_id};
use super::sheet::Sheet;
use super::{listed, shard};
use crate::model::mistakes;
use crate::model::results::{Adjustment, Course, Deadline, Report, Student, SubmissionResult};
use crate::support::error::{Error, Result};
use crate::workflow::Observer;

#[derive(Clone, Copy, Default)]
pub struct ReviewRequest<'a> {
    /// Like a roster, it may list teams and times.
    pub gradebook: Option<&'a Gradebook>,
    /// Without this, saved results keep the adjustments that they have.
    pub adjustments: Option<&'a Path>,
    pub gradescope_metadata: Option<&'a Path>,
}

#[derive(Default)]
pub struct Review {
    deadline: Option<Deadline>,
    has_a_sheet: bool,
    /// By a sender's id, those who take the sender's place: the members of a team.
    successors: HashMap<String, Vec<Student>>,
    /// The whole class, with those in place.
    everyone: Vec<Student>,
    /// These two go by the ids of `everyone`.
    timings: HashMap<String, Timing>,
    adjustments: Option<HashMap<String, Adjustment>>,
}

impl Review {
    pub(super) fn prepare(
        request: ReviewRequest<'_>,
        whole_class: &Course,
        roster: Option<&Sheet>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let layout = Layout::with_id(&whole_class.layout);
        let gradebook = request.gradebook.map(|gradebook| &gradebook.sheet);
        let mut review = Self {
            deadline: whole_class.deadline,
            has_a_sheet: roster.or(gradebook).is_some(),
            everyone: whole_class.students.clone(),
            ..Self::default()
        };
        if let Some(roster) = roster {
            review.find_teams(roster, layout, &())?;
        }
        if let Some(gradebook) = gradebook {
            review.find_teams(gradebook, layout, observer)?;
        }
        for sheet in roster.into_iter().chain(gradebook) {
            review.read_worksheet(sheet, layout)?;
        }
        if let Some(path) = request.gradescope_metadata {
            let timing = times::read_gradescope_metadata(path)?;
            for student in &review.everyone {
                review.timings.insert(student.id.clone(), timing);
            }
        }
        if let Some(path) = request.adjustments {
            let adjustments = Adjustments::read(path, &review.everyone)?;
            for warning in &adjustments.warnings {
                observer.warning(warning);
            }
            review.adjustments = Some(adjustments.of_students);
        }
        review.check_times(observer)?;
        Ok(review)
    }

    fn find_teams(&mut self, sheet: &Sheet, layout: Layout, observer: &dyn Observer) -> Result<()> {
        let people = People::find(sheet, &Vec::from_iter(&self.everyone), layout)?;
        for warning in &people.warnings {
            observer.warning(warning);
        }
        let mut row_with_id = HashMap::new();
        let mut everyone = Vec::new();
        for (sender, found) in mem::take(&mut self.everyone)
            .into_iter()
            .zip(&people.senders)
        {
            let mut successors = Vec::new();
            match found {
                Sender::Team(rows) => {
                    for &row in rows {
                        let Some(id) = people.id(&sheet.rows[row]) else {
                            continue;
                        };
                        if let Some(first) = row_with_id.insert(id.clone(), row) {
                            return Err(repeated_id(sheet, &id, first.min(row), first.max(row)));
                        }
                        successors.push(Student {
                            team: Some(sender.name.clone()),
                            ..Student::new(id, people.name(&sheet.rows[row]))
                        });
                    }
                }
                Sender::Mistaken if sender.team.is_none() => {
                    let id = people.better_id(sheet, &sender, found);
                    successors.extend(id.map(|id| Student::new(id, Some(sender.name.clone()))));
                }
                _ => {}
            }
            if successors.is_empty() {
                everyone.push(sender);
                continue;
            }
            everyone.extend(successors.iter().map(|next| in_place_of(&sender, next)));
            self.successors.insert(sender.id, successors);
        }
        self.everyone = everyone;
        self.refuse_double_entries(sheet)
    }

    /// Nobody can choose for the teacher between a student's own work and their team's.
    fn refuse_double_entries(&self, sheet: &Sheet) -> Result<()> {
        let mut ids = HashSet::new();
        match self
            .everyone
            .iter()
            .find(|student| !ids.insert(&student.id))
        {
            Some(student) => {
                let message = format!("`{}` is in the class both alone and in a team", student.id);
                let help = "grade with this file as --roster, and keep one submission for them";
                Err(Error::in_file(&sheet.path, message).with_help(help))
            }
            None => Ok(()),
        }
    }

    fn read_worksheet(&mut self, sheet: &Sheet, layout: Layout) -> Result<()> {
        let people = People::find(sheet, &Vec::from_iter(&self.everyone), layout)?;
        let Some(worksheet) = Worksheet::with_titles(&sheet.rows[people.heading.unwrap_or(0)])
        else {
            return Ok(());
        };
        for (student, sender) in self.everyone.iter().zip(&people.senders) {
            let Sender::Person(row) = *sender else {
                continue;
            };
            let row = &sheet.rows[row];
            match worksheet.timing_in(row) {
                Ok(timing) => {
                    self.timings.insert(student.id.clone(), timing);
                }
                Err(cause) if self.deadline.is_some() => {
                    let help = "export the worksheet again in English, and do not save it from a \
                                spreadsheet, which rewrites dates";
                    return Err(Error::input(cause).at(sheet.place_of(row)).with_help(help));
                }
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// Says what has to be assumed about times, or cannot be known.
    fn check_times(&self, observer: &dyn Observer) -> Result<()> {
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

    /// The id of whoever sent the work of the student or the team that `text` names.
    pub(super) fn sender_named(&self, text: &str) -> Result<&str> {
        let found = Directory::of(&self.everyone).find(text)?;
        let id = &found.students[0].id;
        let mut senders = self.successors.iter();
        let team = senders.find(|(_, members)| members.iter().any(|member| member.id == *id));
        Ok(team.map_or(id, |(sender, _)| sender))
    }

    /// `report` may hold any part of the class.
    pub fn apply(&self, report: &mut Report) {
        let Some(course) = &mut report.course else {
            return;
        };
        if !self.successors.is_empty() {
            self.share_out(course, &mut report.results);
        }
        course.deadline = self.deadline;
        course.matched |= self.has_a_sheet;
        for student in &mut course.students {
            self.settle(student);
        }
        mistakes::regroup(course, &report.results);
    }

    fn share_out(&self, course: &mut Course, results: &mut Vec<SubmissionResult>) {
        for sender in mem::take(&mut course.students) {
            match self.successors.get(&sender.id) {
                Some(successors) => {
                    let students = successors.iter().map(|next| in_place_of(&sender, next));
                    course.students.extend(students);
                }
                None => course.students.push(sender),
            }
        }
        course.students.sort_by(shard::class_order);

        for result in mem::take(results) {
            let sender = result.student.as_ref();
            match sender.and_then(|id| self.successors.get(id)) {
                Some(successors) => {
                    results.extend(successors.iter().map(|next| SubmissionResult {
                        student: Some(next.id.clone()),
                        ..result.clone()
                    }))
                }
                None => results.push(result),
            }
        }
        shard::sort_by_student(results, course);
    }

    fn settle(&self, student: &mut Student) {
        student.undo_change();
        if let Some(timing) = self.timings.get(&student.id) {
            student.submitted = timing.submitted.or(student.submitted);
            student.due = timing.due;
            student.late |= timing.is_marked_late;
        }
        if let Some(adjustments) = &self.adjustments {
            student.adjustment = adjustments.get(&student.id).cloned().map(Box::new);
        }
        student.settle_grade(self.deadline.as_ref());
    }
}

/// `successor`, with all that `sender` has earned.
fn in_place_of(sender: &Student, successor: &Student) -> Student {
    Student {
        id: successor.id.clone(),
        name: successor.name.clone(),
        team: successor.team.clone(),
        ..sender.clone()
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
    for some in late.chunks(super::STUDENTS_IN_A_WARNING) {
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
            "taken as on time, since no time of submission is known: {}\nhelp: Moodle's worksheet \
             has those times, and the column `submitted` of --adjust can give them",
            listed(unknown)
        ));
    }
    let lacks_a_grade = |student: &Student| {
        let has_points = student
            .adjustment
            .as_ref()
            .is_some_and(|row| row.points.is_some());
        has_points && student.grade.is_none() && !course.unfinished
    };
    for some in ids_of(&lacks_a_grade).chunks(super::STUDENTS_IN_A_WARNING) {
        observer.warning(&format!(
            "there is no grade to add points to: {}\nhelp: the column `grade` gives one",
            some.join("; ")
        ));
    }
}
