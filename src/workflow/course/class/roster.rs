//! Gives students their names from a roster, and adds those who sent nothing.

use std::collections::HashSet;
use std::path::Path;

use super::{Class, Classmate};
use crate::model::results::Student;
use crate::support::error::Result;
use crate::support::text::{listed, squashed};
use crate::workflow::course::layout::Layout;
use crate::workflow::course::people::{People, Sender};
use crate::workflow::course::sheet::Sheet;

/// Canvas adds this row to a course once a teacher has used its Student View.
const TEST_STUDENT: [&str; 2] = ["studenttest", "teststudent"];

impl Class {
    pub fn add_roster(&mut self, path: &Path) -> Result<()> {
        let sheet = Sheet::read(path)?;
        self.warnings.extend(sheet.encoding_warning());
        let people = People::find(&sheet, &self.students(), self.layout)?;
        self.warnings.extend(people.warnings.iter().cloned());
        self.take_names(&sheet, &people);
        self.add_absent(&sheet, &people);
        self.roster = Some(sheet);
        Ok(())
    }

    fn take_names(&mut self, roster: &Sheet, people: &People) {
        let mut unlisted = Vec::new();
        for (member, sender) in self.members.iter_mut().zip(&people.senders) {
            let student = &mut member.student;
            if let Some(id) = people.better_id(roster, student, sender) {
                student.rename(id);
            }
            match sender {
                Sender::Person(row) => {
                    if let Some(name) = people.name(&roster.rows[*row]) {
                        student.name = name;
                    }
                }
                Sender::Team(_) => {}
                Sender::Unlisted | Sender::Mistaken => unlisted.push(student.id.clone()),
            }
        }
        if unlisted.is_empty() {
            return;
        }
        let mut warning = format!(
            "graded, although {} has no row that fits just this student: {}",
            roster.path.display(),
            listed(&unlisted)
        );
        if self.layout == Layout::Plain && unlisted.len() == self.members.len() {
            warning += "\nhelp: `student_pattern` can pick the id out of these names";
        }
        self.warnings.push(warning);
    }

    fn add_absent(&mut self, roster: &Sheet, people: &People) {
        let mut taken_ids = HashSet::new();
        for member in &self.members {
            taken_ids.insert(member.student.id.clone());
        }
        for &row in &people.others {
            let row = &roster.rows[row];
            let name = people.name(row);
            let is_test_student = name
                .as_ref()
                .is_some_and(|name| TEST_STUDENT.contains(&squashed(name).as_str()));
            let Some(mut id) = people.id(row).filter(|_| !is_test_student) else {
                continue;
            };
            if !taken_ids.insert(id.clone()) {
                id = format!("{id} (line {})", row.line);
            }
            self.members.push(Classmate {
                student: Student::new(id, name),
                uploads: Vec::new(),
            });
        }
    }
}
