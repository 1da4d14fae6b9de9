//! Decides which file of a project its program starts from, as far as the files can tell.

use super::BuildError;
use super::analysis::Grammar;
use super::project_files::Project;
use super::survey::{Member, prefer};
use crate::support::error::{Error, Placed};
use crate::support::text::listed;

/// For a user whose folder has no clear entry.
pub const HOW_TO_CHOOSE: &str = "give that file alone, or name it `main`";

/// A file that could start a submission, among several. Only running them can tell which is meant.
#[derive(Debug, Clone)]
pub struct Candidate {
    /// Its path as it was sent.
    pub name: String,
    pub is_named_main: bool,
    /// Whether it seems to try out another file.
    pub is_a_test: bool,
    /// Whether it is neither that nor called on by another file.
    pub stands_alone: bool,
}

impl Candidate {
    /// The one that all the others are helpers or tests of, if there is one.
    pub fn only_root(candidates: &[Self]) -> Option<&Self> {
        let mut roots = candidates.iter().filter(|candidate| candidate.stands_alone);
        roots.next().filter(|_| roots.next().is_none())
    }
}

impl<'s, 'a> Project<'s, 'a> {
    /// None if no file starts a program, which the compiler will then say.
    pub fn find_entry(&self) -> Result<Option<&'s Member<'a>>, BuildError> {
        if let Some(Placed { value: name, .. }) = &self.source.staff_rules().entry {
            return match self.survey.get(name) {
                Some(entry) => Ok(Some(entry)),
                None => Err(self.refusal(Error::input(format!("nothing was sent for `{name}`")))),
            };
        }
        if let Some(entry) = self.asked_for().or_else(|| self.provided_entry()) {
            return Ok(Some(entry));
        }
        let mut entries = self.survey.entries(|member| self.is_eligible(member));
        let submit = &self.source.staff_rules().submit;
        prefer(&mut entries, |entry| {
            submit.iter().any(|name| name == entry.name)
        });
        if entries.len() <= 1 {
            return Ok(entries.pop());
        }

        let candidates: Vec<Candidate> = entries.iter().map(|entry| self.describe(entry)).collect();
        if self.source.is_a_contestant_s() {
            return Err(BuildError::SeveralEntries(candidates));
        }
        let named_main = candidates.iter().find(|candidate| candidate.is_named_main);
        let likeliest = named_main.or(Candidate::only_root(&candidates));
        let is_likeliest = |entry: &&&Member<'_>| {
            likeliest.is_some_and(|likeliest| likeliest.name == self.tree.original_name(entry.name))
        };
        match entries.iter().find(is_likeliest) {
            Some(entry) => Ok(Some(entry)),
            // The compiled classes will tell.
            None if entries[0].grammar() == Some(Grammar::Java) => Ok(None),
            None => Err(BuildError::SeveralEntries(candidates)),
        }
    }

    fn asked_for(&self) -> Option<&'s Member<'a>> {
        let name = self.source.entry.as_ref()?;
        let mut members = self.survey.members().iter();
        members.find(|member| self.tree.original_name(member.name) == name)
    }

    fn is_eligible(&self, member: &Member<'a>) -> bool {
        let candidates = &self.source.candidates;
        let name = self.tree.original_name(member.name);
        self.is_own(member)
            && self.is_in_allowed_language(member)
            && (candidates.is_empty() || candidates.iter().any(|candidate| candidate == name))
    }

    /// A provided file that starts a program wins over any of the student's. A provided library may
    /// have a `main` too, for trying it out, and a provided module is imported by nothing at first.
    fn provided_entry(&self) -> Option<&'s Member<'a>> {
        if self.tree.provided.is_empty() {
            return None;
        }
        let own: Vec<&Member<'a>> = self.own_members().collect();
        let mut entries = self.survey.entries(|member| {
            let fits = |language| own.iter().any(|own| own.goes_with(language));
            !self.is_own(member) && !member.is_tooling() && member.language().is_some_and(fits)
        });
        let has_own_entry = !self
            .survey
            .entries(|member| self.is_eligible(member))
            .is_empty();
        entries.retain(|entry| {
            let drives = own.iter().any(|own| entry.needs(own));
            let is_used = own.iter().any(|own| own.needs(entry));
            let can_only_be_the_start = match entry.grammar() {
                Some(Grammar::Java) => !has_own_entry,
                _ => entry.starts_at_main(),
            };
            entry.is_named_main() || can_only_be_the_start || (drives && !is_used)
        });
        prefer(&mut entries, |entry| entry.is_named_main());
        prefer(&mut entries, |entry| !self.survey.is_used(entry));
        entries.first().copied()
    }

    fn describe(&self, entry: &Member<'a>) -> Candidate {
        Candidate {
            name: self.tree.original_name(entry.name).to_owned(),
            is_named_main: entry.is_named_main(),
            is_a_test: self.survey.is_test(entry),
            stands_alone: !self.survey.is_used(entry) && !self.survey.is_test(entry),
        }
    }
}

/// For a message, such as "`a.py`, `b.py`".
pub fn names_of(candidates: &[Candidate]) -> String {
    listed(candidates.iter().map(|candidate| &candidate.name))
}
