//! Picks, among a student's files, the program for each problem. Where two would do, it picks
//! neither.

mod candidate;
mod helpers;

use std::collections::HashSet;

use self::candidate::Candidate;
use super::collect::{CodeFile, CodeKind};
use super::{Assignment, listed};
use crate::support::files;

/// Bounds the time spent comparing programs with each other.
const MOST_RIVALS: usize = 8;

pub enum Choice<'a> {
    /// The file to start from, and then those that it needs.
    Program(Vec<&'a CodeFile>),
    Missing,
    /// A person must decide, for this reason.
    Unclear(String),
}

/// Gives one choice for each problem. `others` are the names of the files that are no code.
/// Programs that no problem takes are named in `notes`.
pub fn choose<'a>(
    code: &'a [CodeFile],
    others: &[String],
    assignment: &Assignment,
    notes: &mut Vec<String>,
) -> Vec<Choice<'a>> {
    // One file for one problem leaves nothing to choose, so it is not even parsed.
    if let [only] = code
        && assignment.parts.len() == 1
        && only.kind != CodeKind::Header
    {
        return vec![Choice::Program(vec![only])];
    }

    let candidates = candidate::candidates(code, assignment);
    let mut choices = Vec::new();
    for part in 0..assignment.parts.len() {
        let choice = match choose_for(part, &candidates, assignment) {
            Choice::Missing => choose_without_code(part, others, assignment),
            choice => choice,
        };
        choices.push(choice);
    }

    let passed_over = programs_passed_over(&candidates, &choices);
    if !passed_over.is_empty() {
        let names = names_of(&passed_over);
        notes.push(format!(
            "passed over {names}: another program's name fits better"
        ));
    }
    choices
}

fn choose_for<'a>(
    part: usize,
    candidates: &[Candidate<'a>],
    assignment: &Assignment,
) -> Choice<'a> {
    let id = &assignment.parts[part].id;
    let mut found: Vec<&Candidate<'a>> = candidates
        .iter()
        .filter(|file| file.code.kind != CodeKind::Header)
        .collect();
    if assignment.parts.len() > 1 {
        let unclaimed = unclaimed_programs(&found);
        found.retain(|file| file.is_claimed_by(part));
        let has_program = found.iter().any(|file| file.starts_a_program);
        if !has_program && !unclaimed.is_empty() {
            let names = names_of(&unclaimed);
            return Choice::Unclear(format!(
                "no program is named for {id}, but {names} may be meant for it; rename it"
            ));
        }
    }

    keep_the_likeliest(&mut found, part);
    drop_copies(&mut found);
    let Some(first) = found.first() else {
        return Choice::Missing;
    };
    if found.len() > 1 && !is_one_library(&found) {
        let names = names_of(&found);
        return Choice::Unclear(format!(
            "cannot tell which of {names} is meant for {id}; remove all but one"
        ));
    }
    Choice::Program(helpers::with_helpers(first, part, candidates))
}

/// A file that is named for the problem shows that work was sent, even if it cannot be judged.
fn choose_without_code<'a>(part: usize, others: &[String], assignment: &Assignment) -> Choice<'a> {
    let is_named_for_it = |name: &&String| assignment.claimants(name).contains(&part);
    match others.iter().find(is_named_for_it) {
        Some(name) => Choice::Unclear(format!(
            "{} is no program in a known language",
            listed([name])
        )),
        None => Choice::Missing,
    }
}

/// The programs of the best rank whose names fit no problem.
fn unclaimed_programs<'c, 'a>(files: &[&'c Candidate<'a>]) -> Vec<&'c Candidate<'a>> {
    let mut unclaimed = files.to_vec();
    keep_the_best_rank(&mut unclaimed);
    unclaimed.retain(|file| file.starts_a_program && file.is_unclaimed());
    unclaimed
}

/// Applies each preference in turn, the strongest first.
fn keep_the_likeliest(found: &mut Vec<&Candidate<'_>>, part: usize) {
    // A lone `build.sh` is no better than the code that it builds, even if that has no `main`.
    keep_the_best_rank(found);
    prefer(found, |file| file.starts_a_program);

    // In Java, a class that another uses may have a `main` too, for trying it out.
    let rivals: Vec<_> = found.iter().copied().take(MOST_RIVALS).collect();
    prefer(found, |file| {
        !rivals.iter().any(|rival| rival.uses_class_of(file))
    });

    prefer(found, |file| {
        file.is_claimed_by(part) && file.code.kind != CodeKind::Executable
    });
    // `main.py` settles it, unless there is a `main-2.py` too.
    prefer(found, |file| {
        file.is_named_main() || file.stem.to_lowercase().starts_with("main")
    });
}

fn keep_the_best_rank(files: &mut Vec<&Candidate<'_>>) {
    let best = files.iter().map(|file| file.rank()).min();
    files.retain(|file| Some(file.rank()) == best);
}

/// Keeps only the better files, if there are any.
fn prefer(files: &mut Vec<&Candidate<'_>>, is_better: impl Fn(&Candidate<'_>) -> bool) {
    if files.len() > 1 && files.iter().any(|file| is_better(file)) {
        files.retain(|file| is_better(file));
    }
}

/// Files with the same content and extension are one program, so the first stands for all.
fn drop_copies(files: &mut Vec<&Candidate<'_>>) {
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert((files::extension_of(file.path()), &file.code.content)));
}

/// Files of one language, none of which starts a program, are no rivals. They are built together.
fn is_one_library(files: &[&Candidate<'_>]) -> bool {
    files
        .iter()
        .all(|file| !file.starts_a_program && file.code.kind == files[0].code.kind)
}

/// The programs of the best rank that no problem takes.
fn programs_passed_over<'c, 'a>(
    candidates: &'c [Candidate<'a>],
    choices: &[Choice<'_>],
) -> Vec<&'c Candidate<'a>> {
    let mut programs: Vec<_> = candidates
        .iter()
        .filter(|file| file.starts_a_program)
        .collect();
    keep_the_best_rank(&mut programs);
    programs.retain(|file| !choices.iter().any(|choice| choice.may_take(file.code)));
    programs
}

impl Choice<'_> {
    fn may_take(&self, code: &CodeFile) -> bool {
        match self {
            Self::Program(taken) => taken.iter().any(|other| other.content == code.content),
            Self::Missing => false,
            Self::Unclear(_) => true,
        }
    }
}

fn names_of(files: &[&Candidate<'_>]) -> String {
    listed(files.iter().map(|file| &file.code.name))
}
