//! Tells what each of a submission's files is for: which start a program, and which those need.

mod binaries;
mod member;
mod names;

use std::collections::HashSet;
use std::path::Path;
use std::ptr;
use std::rc::Rc;

pub use self::binaries::is_build_product;
use self::member::Rank;
pub use self::member::{Kind, Member};
pub use self::names::{is_leftover, is_named_like_a_test, without_txt_ending};
use super::analysis::Analyser;
use super::language::Languages;
use super::read::Files;
use super::script::Shebang;
use crate::support::files;

/// The code among a submission's files.
pub struct Survey<'a> {
    members: Vec<Member<'a>>,
}

impl<'a> Survey<'a> {
    pub fn of(files: &'a Files, languages: &'a Languages) -> Self {
        let analyser = Rc::new(Analyser::new());
        let mut members = Vec::new();
        for (name, content) in files {
            let is_installed = Path::new(name).ancestors().any(files::is_tool_folder);
            if let Some(kind) = Kind::of(name, content, languages).filter(|_| !is_installed) {
                let is_leftover = is_leftover(name, files);
                members.push(Member::new(
                    name,
                    kind,
                    content,
                    is_leftover,
                    analyser.clone(),
                ));
            }
        }
        let mut survey = Self { members };
        survey.join_scripts_to_their_sources();
        survey
    }

    /// A script such as `bin/run` is a source like the others of its language, since it may load them.
    fn join_scripts_to_their_sources(&mut self) {
        for index in 0..self.members.len() {
            if let Some(source) = self.as_a_source(&self.members[index]) {
                self.members[index] = source;
            }
        }
    }

    /// A shell script more often builds or starts the program, so it must be seen to load another.
    fn as_a_source(&self, script: &Member<'a>) -> Option<Member<'a>> {
        let shebang = Shebang::of(script.content).filter(|_| script.kind == Kind::Executable)?;
        let mut languages = self.members.iter().filter_map(Member::language);
        let language =
            languages.find(|language| language.is_interpreted() && shebang.is_for(language))?;
        let source = script.read_as(language);
        let loads_another = || self.others(script).any(|other| source.needs(other));
        (source.rank() == Rank::Source || loads_another()).then_some(source)
    }

    pub fn members(&self) -> &[Member<'a>] {
        &self.members
    }

    pub fn get(&self, name: &str) -> Option<&Member<'a>> {
        self.members.iter().find(|member| member.name == name)
    }

    /// The files that a program could start from, among those that are `eligible`.
    ///
    /// Sources come before shell scripts, which often only build the real program, and those come
    /// before ready executables. Of identical files, the one nearest the top stands for all.
    pub fn entries(&self, eligible: impl Fn(&Member<'a>) -> bool) -> Vec<&Member<'a>> {
        let mut entries: Vec<&Member<'a>> = self.members.iter().collect();
        entries.retain(|member| member.kind != Kind::Header && !member.is_leftover);
        entries.retain(|member| eligible(member));
        let best_rank = entries.iter().map(|member| member.rank()).min();
        entries.retain(|member| Some(member.rank()) == best_rank);
        prefer(&mut entries, |member| !member.is_tooling());

        entries.retain(|member| self.starts_a_program(member));
        prefer(&mut entries, |member| !self.does_nothing(member));
        entries.sort_by_key(|member| member.depth());
        let mut seen = HashSet::new();
        entries.retain(|member| seen.insert((member.path().extension(), member.content)));
        entries
    }

    pub(super) fn starts_a_program(&self, member: &Member<'a>) -> bool {
        match member.kind {
            Kind::Header => false,
            Kind::Executable => true,
            Kind::Source(_) if member.starts_at_main() => member.outline().has_main,
            Kind::Source(_) if member.is_package_marker() => false,
            // A script that another imports may still be the one that was meant.
            Kind::Source(_) => !member.outline().only_defines || !self.is_used(member),
        }
    }

    /// Whether another file, which is no test, calls on it.
    pub fn is_used(&self, member: &Member<'a>) -> bool {
        self.others(member).any(|other| {
            other.uses(member) && !other.is_leftover && !other.is_tooling() && !self.is_test(other)
        })
    }

    /// Whether it seems to try out other code. It may yet be the program: `prime_test.py` often is.
    pub fn is_test(&self, member: &Member<'a>) -> bool {
        let Some(subject) = names::subject_of_test(&member.stem) else {
            return false;
        };
        self.others(member).any(|other| {
            let is_only_called_test = subject.is_empty() && member.needs(other);
            is_only_called_test || other.stem.eq_ignore_ascii_case(&subject)
        })
    }

    /// A script may act only by importing another.
    fn does_nothing(&self, member: &Member<'a>) -> bool {
        member.outline().only_defines
            && self
                .reached_from(&[member])
                .iter()
                .all(|reached| reached.outline().only_defines)
    }

    /// These files, and all that they name, directly or through others.
    pub fn reached_from<'s>(&'s self, starts: &[&'s Member<'a>]) -> Vec<&'s Member<'a>> {
        let mut reached = starts.to_vec();
        let mut left: Vec<&Member<'a>> = self.members.iter().collect();
        left.retain(|member| !starts.iter().any(|start| ptr::eq(*start, *member)));
        // The list grows while it is read, as each file brings in those that it names.
        let mut next = 0;
        while let Some(&user) = reached.get(next) {
            reached.extend(left.extract_if(.., |member| user.needs(member)));
            next += 1;
        }
        reached
    }

    fn others<'s>(&'s self, member: &'s Member<'a>) -> impl Iterator<Item = &'s Member<'a>> {
        self.members
            .iter()
            .filter(move |other| !ptr::eq(*other, member))
    }
}

/// Keeps only the better ones, if there are any.
pub fn prefer<T>(all: &mut Vec<T>, is_better: impl Fn(&T) -> bool) {
    if all.len() > 1 && all.iter().any(&is_better) {
        all.retain(is_better);
    }
}
