//! Shares out a student's files among the problems of an assignment.
//!
//! Which of a problem's files its program starts from is decided later, just as for `run`.

use super::Assignment;
use crate::build::language::Languages;
use crate::build::survey::{self, Kind, Member, Survey};
use crate::build::{self, Files};
use crate::support::text::listed;

pub enum Choice<'a> {
    Program {
        files: Vec<&'a str>,
        /// If there are any, the program starts from one of these.
        candidates: Vec<&'a str>,
    },
    Missing,
    /// A person must decide, for this reason.
    Unclear(String),
}

struct Chooser<'a> {
    files: &'a Files,
    /// The names of the files that were not read.
    others: &'a [String],
    survey: Survey<'a>,
    assignment: &'a Assignment,
}

/// Gives one choice for each problem. Programs that no problem takes are named in `notes`.
pub fn choose<'a>(
    files: &'a Files,
    others: &'a [String],
    assignment: &'a Assignment,
    languages: &'a Languages,
    notes: &mut Vec<String>,
) -> Vec<Choice<'a>> {
    let chooser = Chooser {
        files,
        others,
        survey: Survey::of(files, languages),
        assignment,
    };
    if assignment.parts.len() == 1 {
        return vec![chooser.for_only_problem()];
    }
    let unclaimed = chooser.unclaimed_programs();
    let parts = 0..assignment.parts.len();
    let choices: Vec<Choice<'a>> = parts
        .map(|part| chooser.for_part(part, &unclaimed))
        .collect();
    let is_settled = !choices
        .iter()
        .any(|choice| matches!(choice, Choice::Unclear(_)));
    if is_settled && !unclaimed.is_empty() {
        let names = listed(&unclaimed);
        notes.push(format!(
            "passed over {names}: another program's name fits better"
        ));
    }
    choices
}

/// Takes `sum.py.txt` as `sum.py`, unless a real source is meant for the same problems.
pub fn drop_txt_endings(files: &mut Files, assignment: &Assignment, languages: &Languages) {
    let mut renamings = Vec::new();
    for name in files.keys() {
        let Some(inner) = survey::without_txt_ending(name, languages) else {
            continue;
        };
        let is_rival = |other: &String| {
            let is_source = matches!(Kind::by_name(other, languages), Some(Kind::Source(_)));
            let is_for_the_same = || {
                assignment.parts.len() == 1
                    || assignment.claimants(other) == assignment.claimants(inner)
            };
            other == inner || (is_source && is_for_the_same())
        };
        if !files.keys().any(is_rival) {
            renamings.push((name.clone(), inner.to_owned()));
        }
    }
    for (name, inner) in renamings {
        if let Some(content) = files.remove(&name) {
            files.insert(inner, content);
        }
    }
}

/// Why these files cannot be judged, if none is of use to any problem.
pub fn why_no_program(
    files: &Files,
    others: &[String],
    assignment: &Assignment,
    languages: &Languages,
) -> Option<String> {
    let takes_headers = assignment.parts.iter().any(|part| part.decides_the_entry());
    let names_its_files = assignment
        .parts
        .iter()
        .any(|part| !part.staff_rules().submit.is_empty());
    let is_of_use = |(name, content): (&String, &Vec<u8>)| match Kind::of(name, content, languages)
    {
        Some(Kind::Header) => takes_headers,
        Some(_) => true,
        None => names_its_files,
    };
    if files.iter().any(is_of_use) {
        return None;
    }
    let names: Vec<&String> = others.iter().chain(files.keys()).collect();
    Some(with_advice(
        format!(
            "sent no program in a known language, only {}",
            listed(&names)
        ),
        &names,
    ))
}

fn with_advice(reason: String, names: &[&String]) -> String {
    match build::advice_on(names.iter()) {
        Some(advice) => format!("{reason}; {advice}"),
        None => reason,
    }
}

impl<'a> Chooser<'a> {
    fn is_claimed_by(&self, name: &str, part: usize) -> bool {
        self.assignment.claimants(name).contains(&part)
    }

    fn is_unclaimed(&self, name: &str) -> bool {
        self.assignment.claimants(name).is_empty()
    }

    /// Any name will do, unless the assignment has patterns and some program fits them.
    fn for_only_problem(&self) -> Choice<'a> {
        let mut candidates = Vec::new();
        if self.assignment.parts[0].has_patterns() && self.files.len() > 1 {
            candidates = self.programs_of(0);
        }
        Choice::Program {
            files: self.files.keys().map(String::as_str).collect(),
            candidates,
        }
    }

    fn programs_of(&self, part: usize) -> Vec<&'a str> {
        let entries = self
            .survey
            .entries(|member| self.is_claimed_by(member.name, part));
        entries.iter().map(|entry| entry.name).collect()
    }

    /// Those whose names fit no problem, and which no other file uses.
    fn unclaimed_programs(&self) -> Vec<&'a str> {
        let mut programs = self.survey.entries(|_| true);
        programs.retain(|program| {
            self.is_unclaimed(program.name)
                && !self.survey.is_used(program)
                && !self.survey.is_test(program)
        });
        programs.iter().map(|program| program.name).collect()
    }

    fn for_part(&self, part: usize, unclaimed: &[&str]) -> Choice<'a> {
        let problem = &self.assignment.parts[part];
        let mut claimed: Vec<&Member<'a>> = self.survey.members().iter().collect();
        claimed.retain(|member| {
            self.is_claimed_by(member.name, part)
                && (member.kind != Kind::Header || problem.decides_the_entry())
        });
        let candidates = self.programs_of(part);
        let has_program =
            !candidates.is_empty() || (problem.decides_the_entry() && !claimed.is_empty());
        if !has_program && !unclaimed.is_empty() {
            let (id, names) = (&problem.id, listed(unclaimed));
            return Choice::Unclear(format!(
                "no program is named for {id}, but {names} may be meant for it; rename it to hold the word `{id}`, or list it in the problem's `files` in judge.toml"
            ));
        }
        if claimed.is_empty() {
            return self.without_code(part);
        }

        let reached = self.survey.reached_from(&claimed);
        let mut files: Vec<&'a str> = self.files.keys().map(String::as_str).collect();
        files.retain(|name| {
            self.is_claimed_by(name, part)
                || (self.is_unclaimed(name) && !unclaimed.contains(name))
                || reached.iter().any(|member| member.name == *name)
        });
        Choice::Program { files, candidates }
    }

    /// A file that is named for the problem shows that work was sent, even if it cannot be judged.
    fn without_code(&self, part: usize) -> Choice<'a> {
        let mut names = self.others.iter().chain(self.files.keys());
        match names.find(|name| self.is_claimed_by(name, part)) {
            Some(name) => {
                let reason = format!("{} is no program in a known language", listed([name]));
                Choice::Unclear(with_advice(reason, &[name]))
            }
            None => Choice::Missing,
        }
    }
}
