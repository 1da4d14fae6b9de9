//! Tells a team's work from one person's.
//!
//! A team's download bears the team's name. Moodle puts the group's number beside it, which looks
//! just like the number of some participant.

use std::collections::{HashMap, HashSet};

use crate::model::results::Student;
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

/// Whether the name in a download can be that of the person in this row.
pub fn is_named_like(sender: &Student, row: &Row, name_in_row: &str) -> bool {
    let of_sender = words_of(&sender.name);
    let of_person = words_of(name_in_row);
    let of_row: HashSet<String> = row.cells.iter().flat_map(|cell| words_of(cell)).collect();
    // Canvas runs the words of a name together, and some Moodle sites add a user name.
    let run_together = squashed(&sender.name);
    of_sender.iter().all(|word| of_row.contains(word))
        || of_person.iter().all(|word| run_together.contains(word))
}
