//! Puts a student's files where the problem expects them, and lays the staff's over them.

mod root;
mod submitted;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::Path;

use super::language::Languages;
use super::read::{self, Files, Folders};
use super::survey::{self, Kind};
use super::{Author, Method, Source};
use crate::support::error::Result;
use crate::support::files;
use crate::support::text::listed;

/// `make` reads the first of these that it finds.
const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
/// Every package or module has a file of such a name, so it is no copy of another.
const COMMON_NAMES: [&str; 2] = ["__init__.py", "mod.rs"];

/// The files of one build.
#[derive(Default)]
pub struct Tree {
    pub files: Files,
    /// The names of those that are the staff's.
    pub provided: BTreeSet<String>,
    /// Kept only for the problem's own commands.
    pub folders: Folders,
    /// What the student called the files that have been moved.
    original_names: BTreeMap<String, String>,
    /// What was decided for the student.
    pub notes: Vec<String>,
}

impl Tree {
    /// An error says which file the student should have sent, or that it is unclear which is meant.
    pub fn lay_out(
        own_files: Files,
        provided: &Files,
        source: &Source,
        languages: &Languages,
    ) -> Result<Self> {
        let rules = source.staff_rules();
        let mut tree = Self {
            files: own_files,
            ..Self::default()
        };
        if !rules.builds_by_language() {
            // `make` might take a stale program for a fresh one.
            tree.files
                .retain(|name, content| !survey::is_build_product(name, content));
        }
        tree.files.retain(|name, _| {
            let file_name = files::name_of(Path::new(name));
            !rules.barred_names.contains(&file_name.as_str())
        });
        tree.drop_txt_endings(languages);

        let matches = submitted::find(&tree.files, provided, source, languages)?;
        if source.is_a_contestant_s() || rules.shapes_the_files() {
            let root = root::find(&tree.files, &matches, provided, rules, languages);
            let moves = tree.move_root(&root);
            // One file may lie in the way of another's name, so all are read before any is moved.
            let contents: Vec<Vec<u8>> = matches
                .iter()
                .map(|found| tree.files[&moves[&found.sent]].clone())
                .collect();
            for (submitted::Match { wanted, sent }, content) in matches.iter().zip(contents) {
                tree.take_as(&moves[sent], wanted, content, source, languages);
            }
            if rules.has_commands() {
                tree.add_folders(source, &root);
            }
        }
        tree.lay_over(provided, source, languages);
        for (name, content) in &rules.fallbacks {
            if !tree.is_taken(name) {
                tree.files.insert(name.clone(), content.clone());
            }
        }
        Ok(tree)
    }

    /// The student's own name for a file.
    pub fn original_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.original_names.get(name).map_or(name, String::as_str)
    }

    fn rename(&mut self, old: &str, new: &str) {
        if let Some(content) = self.files.remove(old) {
            let original = self.original_name(old).to_owned();
            self.files.insert(new.to_owned(), content);
            self.original_names.insert(new.to_owned(), original);
        }
    }

    /// Beside real sources, such a file is more likely a copy that was put aside.
    fn drop_txt_endings(&mut self, languages: &Languages) {
        let is_source =
            |name: &String| matches!(Kind::by_name(name, languages), Some(Kind::Source(_)));
        if self.files.keys().any(is_source) {
            return;
        }
        let names: Vec<String> = self.files.keys().cloned().collect();
        for name in names {
            if let Some(inner) = survey::without_txt_ending(&name, languages) {
                self.rename(&name, inner);
            }
        }
    }

    /// Makes `root` the top. Files outside it keep the part of their path that is their own. Gives
    /// each file's new name by its old one.
    fn move_root(&mut self, root: &Path) -> BTreeMap<String, String> {
        let mut old_files = Vec::from_iter(mem::take(&mut self.files));
        let old_names = mem::take(&mut self.original_names);
        old_files.sort_by_key(|(name, _)| !Path::new(name).starts_with(root));
        let mut moves = BTreeMap::new();
        for (name, content) in old_files {
            let path = Path::new(&name);
            let shared = root.ancestors().find(|above| path.starts_with(above));
            let mut new_name = files::relative(path, shared.unwrap_or(root));
            while self.is_taken(&new_name) {
                new_name = format!("outside/{new_name}");
            }
            let original = old_names.get(&name).unwrap_or(&name).clone();
            self.original_names.insert(new_name.clone(), original);
            self.files.insert(new_name.clone(), content);
            moves.insert(name, new_name);
        }
        moves
    }

    fn add_folders(&mut self, source: &Source, root: &Path) {
        self.folders
            .clone_from(&source.staff_rules().provided_folders);
        if source.is_folder() {
            self.folders
                .extend(read::folders_in(&source.path.join(root)));
        }
    }

    /// Whether a file, or a folder, is in the way of a file of this name.
    pub fn is_taken(&self, name: &str) -> bool {
        let as_folder = format!("{name}/");
        let mut later = self.files.range(as_folder.clone()..);
        let is_folder = later
            .next()
            .is_some_and(|(other, _)| other.starts_with(&as_folder));
        let is_file = |path: &Path| {
            path.to_str()
                .is_some_and(|path| self.files.contains_key(path))
        };
        is_folder || Path::new(name).ancestors().any(is_file)
    }

    fn take_as(
        &mut self,
        name: &str,
        wanted: &str,
        content: Vec<u8>,
        source: &Source,
        languages: &Languages,
    ) {
        if name == wanted {
            return;
        }
        let original = self.original_name(name).to_owned();
        self.clear_way_for(wanted);
        self.files.insert(name.to_owned(), content.clone());
        self.rename(name, wanted);
        // The student's other files may include a header by its old name.
        if Kind::by_name(name, languages) == Some(Kind::Header) && !self.is_taken(name) {
            self.files.insert(name.to_owned(), content);
        }
        let is_renamed = files::name_of(Path::new(name)) != files::name_of(Path::new(wanted));
        if is_renamed && source.author != Author::Reference {
            let note = format!("took {} as `{wanted}`", listed([original]));
            self.notes.push(note);
        }
    }

    fn clear_way_for(&mut self, name: &str) {
        if self.is_taken(name) {
            let path = Path::new(name);
            self.files
                .retain(|other, _| !path.starts_with(other) && !Path::new(other).starts_with(path));
        }
    }

    fn lay_over(&mut self, provided: &Files, source: &Source, languages: &Languages) {
        let rules = source.staff_rules();
        let rivals = rivals_of(provided, languages);
        let is_replaced = |name: &String| {
            let file_name = files::name_of(Path::new(name));
            let is_rival = rivals.contains_key(&file_name.to_lowercase())
                && (!is_makefile(&file_name) || *name == file_name);
            // Without a build of ours, files of one name in two folders do not meet.
            let may_meet = !matches!(rules.method, Method::AsSent);
            // Python imports a package in place of a module of the same name.
            let package = name.strip_suffix("/__init__.py");
            let hides_a_module =
                package.is_some_and(|package| provided.contains_key(&format!("{package}.py")));
            provided.contains_key(name)
                || hides_a_module
                || (is_rival && may_meet && !rules.submit.contains(name))
        };
        let replaced: Files = self
            .files
            .extract_if(.., |name, _| is_replaced(name))
            .collect();

        let mut changed = Vec::new();
        for (name, content) in &replaced {
            let file_name = files::name_of(Path::new(name)).to_lowercase();
            let staff_s = provided.get(name).or(rivals.get(&file_name).copied());
            if staff_s.is_none_or(|staff_s| !is_same_text(staff_s, content)) {
                changed.push(self.original_name(name));
            }
        }
        if !changed.is_empty() && source.is_a_contestant_s() {
            let note = format!("used the staff's version in place of {}", listed(changed));
            self.notes.push(note);
        }
        for (name, content) in provided {
            self.clear_way_for(name);
            self.files.insert(name.clone(), content.clone());
            self.original_names.remove(name);
            self.provided.insert(name.clone());
        }
    }
}

/// The names, in lower case, under which a student's file anywhere could be used in place of a
/// provided one. Each leads to that file's content.
fn rivals_of<'a>(provided: &'a Files, languages: &Languages) -> BTreeMap<String, &'a Vec<u8>> {
    let mut rivals = BTreeMap::new();
    for (name, content) in provided {
        let file_name = files::name_of(Path::new(name));
        if is_makefile(name) {
            rivals.extend(MAKEFILES.map(|other| (other.to_lowercase(), content)));
        } else if Kind::by_name(name, languages).is_some() && !COMMON_NAMES.contains(&&*file_name) {
            rivals.insert(file_name.to_lowercase(), content);
        }
    }
    rivals
}

fn is_makefile(name: &str) -> bool {
    MAKEFILES.contains(&name)
}

/// An editor may have changed the line ends of a file that was only opened.
fn is_same_text(one: &[u8], other: &[u8]) -> bool {
    read::cleaned(one) == read::cleaned(other)
}
