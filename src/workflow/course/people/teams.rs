//! Tells a team's work from one person's.
//!
//! A team's download bears the team's name. Moodle puts the group's number beside it, which looks
//! just like the number of some participant.

use std::collections::{HashMap, HashSet};

use crate::model::results::Student;
use crate::support::error::{Error, Result};
use crate::support::text::{squashed, words_of};
use crate::workflow::course::sheet::{Row, Sheet};

const TEAM_TITLES: [&str; 10] = [
    "group",
    "groupname",
    "team",
    "teamname",
    "gruppe",
    "groupe",
    "grupo",
    "gruppo",
    "groep",
    "grupp",
];

pub fn team_column(heading: &Row) -> Option<usize> {
    let is_team_title = |cell: &String| TEAM_TITLES.contains(&squashed(cell).as_str());
    heading.cells.iter().position(is_team_title)
}

/// For each sender, the rows of the team of that name. There are none where that is in doubt.
pub fn members_of_teams(
    sheet: &Sheet,
    rows: &[usize],
    column: usize,
    senders: &[&Student],
) -> Vec<Vec<usize>> {
    let team_in = |row: usize| sheet.rows[row].cell(column);
    let mut teams: HashMap<String, Vec<usize>> = HashMap::new();
    for &row in rows.iter().filter(|&&row| !team_in(row).is_empty()) {
        teams.entry(squashed(team_in(row))).or_default().push(row);
    }
    let mut namesakes: HashMap<String, usize> = HashMap::new();
    for sender in senders {
        *namesakes.entry(squashed(&sender.name)).or_default() += 1;
    }

    let mut members = Vec::new();
    for sender in senders {
        let key = squashed(&sender.name);
        let mut rows = teams.get(&key).cloned().unwrap_or_default();
        let spellings: HashSet<String> = rows
            .iter()
            .map(|&row| team_in(row).to_lowercase())
            .collect();
        let mut is_sure = namesakes[&key] == 1 && spellings.len() == 1;
        // `Team 1.1` and `Team 11` are told apart by their exact names.
        if spellings.len() > 1 {
            rows.retain(|&row| team_in(row) == sender.name);
            is_sure = true;
        }
        let is_a_member_already = sender.team.is_some();
        members.push(if is_sure && !is_a_member_already {
            rows
        } else {
            Vec::new()
        });
    }
    members
}

/// A sender may have the name of a group and also be a student, as where ids and lab groups are both
/// numbers. The other senders then decide, and `teams` loses those who are taken for students.
///
/// `own_rows` has each sender's row as a student.
pub fn tell_from_people(
    teams: &mut [Vec<usize>],
    own_rows: &[Option<usize>],
    senders: &[&Student],
) -> Result<()> {
    let mut has_teams = false;
    let mut has_people = false;
    let mut doubtful = Vec::new();
    for (index, (members, own_row)) in teams.iter_mut().zip(own_rows).enumerate() {
        match (&members[..], *own_row) {
            ([], None) => {}
            ([], Some(_)) => has_people = true,
            (_, None) => has_teams = true,
            (&[only], Some(row)) if only == row => members.clear(),
            (_, Some(_)) => doubtful.push(index),
        }
    }
    if has_teams == has_people
        && let Some(&index) = doubtful.first()
    {
        let name = &senders[index].name;
        let error = Error::input(format!("`{name}` could be a student or a group"));
        return Err(
            error.with_help("if the work is not done in teams, rename the column of the groups")
        );
    }
    if has_people {
        for index in doubtful {
            teams[index].clear();
        }
    }

    let in_teams: HashSet<&usize> = teams.iter().flatten().collect();
    for ((sender, members), own_row) in senders.iter().zip(teams.iter()).zip(own_rows) {
        if members.is_empty() && own_row.is_some_and(|row| in_teams.contains(&row)) {
            let message = format!(
                "`{}` has sent work alone, and so has their team",
                sender.label()
            );
            let help = "remove one of the two, or take the student out of the team in this file";
            return Err(Error::input(message).with_help(help));
        }
    }
    Ok(())
}

/// Whether the name in a download can be that of the person whom these cells are about.
pub fn is_named_like<'a>(
    sender: &Student,
    cells: impl Iterator<Item = &'a String>,
    name_in_row: &str,
) -> bool {
    let of_sender = words_of(&sender.name);
    let of_person = words_of(name_in_row);
    let of_row: HashSet<String> = cells.flat_map(|cell| words_of(cell)).collect();
    // Canvas runs the words of a name together, and some Moodle sites add a user name.
    let run_together = squashed(&sender.name);
    of_sender.iter().all(|word| of_row.contains(word))
        || of_person.iter().all(|word| run_together.contains(word))
}
