//! Finds the files that a problem asks for, under whatever names a student gave them.

use std::path::Path;

use crate::build::analysis;
use crate::build::language::Languages;
use crate::build::read::Files;
use crate::build::survey::{self, Kind, prefer};
use crate::build::{Author, Source, identify};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::{holds_words, listed};

pub struct Match {
    /// The name in `submit`.
    pub wanted: String,
    pub sent: String,
}

/// How plainly a file is the one that is asked for, the plainest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    SameName,
    /// `Hangman.py`, `hangman.py.txt`, or `list.hpp` for `list.h`.
    SameStem,
    /// `ps2_hangman.py`.
    HoldsStem,
    /// Any name, where no other file could be meant.
    SameKind,
}

struct Search<'a> {
    sent: &'a Files,
    provided: &'a Files,
    submit: &'a [String],
    languages: &'a Languages,
}

/// In the order of `submit`.
pub fn find(
    sent: &Files,
    provided: &Files,
    source: &Source,
    languages: &Languages,
) -> Result<Vec<Match>> {
    let search = Search {
        sent,
        provided,
        submit: &source.staff_rules().submit,
        languages,
    };
    let mut matches: Vec<Match> = Vec::new();
    let mut missing = Vec::new();
    for wanted in search.submit {
        match search.file_for(wanted, &matches)? {
            Some(sent) => matches.push(Match {
                wanted: wanted.clone(),
                sent: sent.to_owned(),
            }),
            None => missing.push(wanted),
        }
    }
    if missing.is_empty() || (source.author == Author::Reference && !matches.is_empty()) {
        return Ok(matches);
    }
    let mut message = format!("nothing was sent for {}", listed(missing));
    if !sent.is_empty() {
        message += &format!(", only {}", listed(sent.keys()));
    }
    if let Some(advice) = identify::advice_on(sent.keys()) {
        message += &format!("; {advice}");
    }
    Err(Error::input(message))
}

impl Search<'_> {
    fn file_for(&self, wanted: &str, earlier: &[Match]) -> Result<Option<&str>> {
        let mut likenesses = Vec::new();
        for name in self.sent.keys() {
            if earlier.iter().all(|taken| taken.sent != *name) {
                likenesses.extend(self.likeness(name, wanted).map(|how| (how, name.as_str())));
            }
        }
        let Some(&(best, _)) = likenesses.iter().min() else {
            return Ok(None);
        };
        likenesses.retain(|(how, _)| *how == best);
        let mut names: Vec<&str> = likenesses.into_iter().map(|(_, name)| name).collect();
        prefer(&mut names, |name| Path::new(name).ends_with(wanted));
        if best == Likeness::SameName {
            let depth = |name: &&str| name.matches('/').count();
            let least = names.iter().map(depth).min();
            names.retain(|name| Some(depth(name)) == least);
        }
        if names
            .iter()
            .all(|name| self.sent[*name] == self.sent[names[0]])
        {
            return Ok(Some(names[0]));
        }
        Err(Error::input(format!(
            "cannot tell which of {} is `{wanted}`; remove all but one",
            listed(names)
        )))
    }

    fn likeness(&self, name: &str, wanted: &str) -> Option<Likeness> {
        let file_name = files::name_of(Path::new(name));
        if file_name == files::name_of(Path::new(wanted)) {
            return Some(Likeness::SameName);
        }
        let is_spoken_for = |other: &String| {
            other != wanted && files::name_of(Path::new(other)).eq_ignore_ascii_case(&file_name)
        };
        let name = survey::without_txt_ending(name, self.languages).unwrap_or(name);
        let mut known_names = self.submit.iter().chain(self.provided.keys());
        if !self.is_same_kind(name, wanted) || known_names.any(is_spoken_for) {
            return None;
        }

        let stem = files::stem_of(Path::new(name));
        let wanted_stem = files::stem_of(Path::new(wanted));
        if stem.to_lowercase() == wanted_stem.to_lowercase() {
            return Some(Likeness::SameStem);
        }
        let is_alone = self.sent.len() == 1;
        if survey::is_named_like_a_test(&stem) && !is_alone {
            return None;
        }
        if holds_words(&stem, &wanted_stem) {
            return Some(Likeness::HoldsStem);
        }
        // Beside the staff's files, a `main.c` is the student's own driver.
        let is_driver = analysis::is_named_main(Path::new(name)) && !self.provided.is_empty();
        let of_this_kind = self
            .submit
            .iter()
            .filter(|other| self.is_same_kind(name, other));
        let is_code = Kind::by_name(name, self.languages).is_some();
        (is_code && of_this_kind.count() == 1 && (!is_driver || is_alone))
            .then_some(Likeness::SameKind)
    }

    fn is_same_kind(&self, name: &str, wanted: &str) -> bool {
        let extension = |name: &str| files::extension_of(Path::new(name)).to_lowercase();
        let kind = Kind::by_name(name, self.languages);
        extension(name) == extension(wanted)
            || (kind.is_some() && kind == Kind::by_name(wanted, self.languages))
    }
}
