//! What comes after the tests: a team's grade goes to its members, and lateness and the staff's
//! adjustments are applied. No program is run, so saved results can be reviewed again.
//!
//! A review is prepared with the whole class, before anybody is judged. A slip in a file then costs
//! no time, and a shard is not surprised by the students of other shards.

mod adjustments;
mod directory;
mod doubts;
mod teams;
mod times;

use std::collections::HashMap;
use std::path::Path;

use self::adjustments::Adjustments;
pub use self::doubts::warn_of_open_cases;
use self::times::{Timing, Worksheet};
use super::gradebook::Gradebook;
use super::layout::Layout;
use super::people::{People, Sender};
use super::sheet::Sheet;
use crate::model::mistakes;
use crate::model::results::{Adjustment, Course, Deadline, Report, Student};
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
    adjustments_fingerprint: Option<String>,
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
            review.adjustments_fingerprint = Some(adjustments.fingerprint());
            review.adjustments = Some(adjustments.of_students);
        }
        if layout == Layout::Moodle {
            review.doubt_team_numbers(&whole_class.students, observer);
        }
        review.check_times(observer)?;
        Ok(review)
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
        if self.adjustments.is_some() {
            course
                .adjustments_fingerprint
                .clone_from(&self.adjustments_fingerprint);
        }
        for student in &mut course.students {
            self.settle(student);
        }
        mistakes::regroup(course, &report.results);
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
