//! Finds whom a teacher means by an id, a name or the name of a team.

use std::collections::HashMap;

use crate::model::results::Student;
use crate::support::error::{Error, Result};
use crate::support::text::{listed, squashed};
use crate::workflow::course::people::{key_of_id, without_zeros};

type Index<'a> = HashMap<String, Vec<&'a Student>>;

#[derive(Default)]
pub struct Directory<'a> {
    students: &'a [Student],
    by_exact_id: Index<'a>,
    by_id: Index<'a>,
    by_number: Index<'a>,
    by_name: Index<'a>,
    by_team: Index<'a>,
}

pub struct Found<'a> {
    /// Only a team has more than one.
    pub students: Vec<&'a Student>,
    pub is_team: bool,
}

impl<'a> Directory<'a> {
    pub fn of(students: &'a [Student]) -> Self {
        let mut directory = Self {
            students,
            ..Self::default()
        };
        for student in students {
            let add = |index: &mut Index<'a>, key| index.entry(key).or_default().push(student);
            add(&mut directory.by_exact_id, student.id.clone());
            add(&mut directory.by_id, key_of_id(&student.id));
            add(&mut directory.by_name, squashed(&student.name));
            if let Some(number) = without_zeros(&student.id) {
                add(&mut directory.by_number, number.to_owned());
            }
            if let Some(team) = &student.team {
                add(&mut directory.by_team, key_of_id(team));
            }
        }
        directory
    }

    pub fn find(&self, text: &str) -> Result<Found<'a>> {
        if text.is_empty() {
            return Err(Error::input("the id is blank"));
        }
        let by_id = self.by_exact_id.get(text);
        let by_id = by_id.or_else(|| self.by_id.get(&key_of_id(text)));
        if let (None, Some(members)) = (by_id, self.by_team.get(&key_of_id(text))) {
            return Ok(Found {
                students: members.clone(),
                is_team: true,
            });
        }
        let people = by_id
            .or_else(|| self.by_number.get(without_zeros(text)?))
            .or_else(|| self.by_name.get(&squashed(text)));
        match people {
            Some(people) if people.len() == 1 => Ok(Found {
                students: people.clone(),
                is_team: false,
            }),
            Some(people) => {
                let ids = listed(people.iter().map(|student| &student.id));
                let error = Error::input(format!("`{text}` could be any of {ids}"));
                Err(error.with_help("give the id"))
            }
            None => Err(self.nobody_is(text)),
        }
    }

    fn nobody_is(&self, text: &str) -> Error {
        let ids = listed(self.students.iter().map(|student| &student.id));
        Error::input(format!("nobody in the class has the id or name `{text}`")).with_help(format!(
            "the ids are {ids}; a student who sent nothing is in the class only with --roster"
        ))
    }
}
