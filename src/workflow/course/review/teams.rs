//! Puts the members of each team in the place of the team.

use std::collections::{HashMap, HashSet};
use std::mem;

use super::Review;
use super::directory::Directory;
use crate::model::results::{Course, Student, SubmissionResult};
use crate::support::error::{Error, Result};
use crate::workflow::Observer;
use crate::workflow::course::layout::Layout;
use crate::workflow::course::people::{People, Sender, repeated_id};
use crate::workflow::course::shard;
use crate::workflow::course::sheet::Sheet;

impl Review {
    pub(super) fn find_teams(
        &mut self,
        sheet: &Sheet,
        layout: Layout,
        observer: &dyn Observer,
    ) -> Result<()> {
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

    /// The id of whoever sent the work of the student or the team that `text` names.
    pub fn sender_named(&self, text: &str) -> Result<&str> {
        let found = Directory::of(&self.everyone).find(text)?;
        let id = &found.students[0].id;
        let mut senders = self.successors.iter();
        let team = senders.find(|(_, members)| members.iter().any(|member| member.id == *id));
        Ok(team.map_or(id, |(sender, _)| sender))
    }

    pub(super) fn share_out(&self, course: &mut Course, results: &mut Vec<SubmissionResult>) {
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
