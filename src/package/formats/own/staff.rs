//! The keys of `problem.toml` that say which files a submission has and how it is built.

use std::path::Path;

use toml::Spanned;

use super::Reader;
use crate::build::{self, Method, StaffRules};
use crate::support::error::{Placed, Result};
use crate::support::{files, text};

/// An entry is taken for a misspelling of a file's name that is at most this many typos away.
const MOST_TYPOS: usize = 2;

impl Reader<'_> {
    pub(super) fn staff_rules(&self) -> Result<StaffRules> {
        let keys = &self.keys;
        let mut rules = StaffRules::default();
        if let Some(setting) = &keys.languages {
            rules.languages = Some(self.words(setting)?);
        }
        if let Some(setting) = &keys.flags
            && !setting.get_ref().is_empty()
        {
            rules.flags = Some(self.words(setting)?);
        }
        if let Some(setting) = &keys.run {
            rules.run = Some(self.words(setting)?);
        }
        if let Some(setting) = &keys.provide {
            let folder = self.use_path(setting, setting.get_ref())?;
            self.refuse_secrets_in(&folder, setting)?;
            rules.provided = build::provided_files(&folder)?;
            rules.provided_folders = build::folders_in(&folder);
            rules.place_of_provided = Some(self.file.place(setting));
            if rules.provided.is_empty() {
                return Err(self.file.error(setting, "this folder holds no files"));
            }
        }
        for setting in &keys.submit {
            let name = self.inner_path(setting, setting.get_ref())?;
            if rules.provided.contains_key(&name) {
                let message =
                    format!("`{name}` is also provided, so the student's would never be used");
                return Err(self
                    .file
                    .error(setting, message)
                    .with_help("take it out of the provided folder"));
            }
            if !rules.submit.contains(&name) {
                rules.submit.push(name);
            }
        }
        if let Some(setting) = &keys.run {
            let program = setting.get_ref()[0].trim_start_matches("./");
            if program.contains(' ') && !rules.provided.contains_key(program) {
                let error = self
                    .file
                    .error(setting, format!("`{program}` is not one program"));
                return Err(
                    error.with_help("give each word by itself, as in [\"python3\", \"a.py\"]")
                );
            }
        }
        if let Some(setting) = &keys.entry {
            self.add_entry(setting, &mut rules)?;
        }
        if let Some(setting) = &keys.build {
            if keys.flags.is_some() || keys.entry.is_some() {
                let message = "`build` replaces the language's command, so `flags` and `entry` would do nothing";
                return Err(self
                    .file
                    .error(setting, message)
                    .with_help("say those things in the build itself"));
            }
            rules.method = Method::Command(self.shell_line(setting)?);
        }
        Ok(rules)
    }

    fn words(&self, setting: &Spanned<Vec<String>>) -> Result<Placed<Vec<String>>> {
        let words = setting.get_ref();
        if words.first().is_none_or(String::is_empty)
            || words.iter().any(|word| word.contains('\0'))
        {
            return Err(self
                .file
                .error(setting, "this list needs at least one word of plain text"));
        }
        Ok(self.placed(setting))
    }

    /// An entry that is not provided is a file that the student must hand in.
    fn add_entry(&self, setting: &Spanned<String>, rules: &mut StaffRules) -> Result<()> {
        let name = self.inner_path(setting, setting.get_ref())?;
        let mut known: Vec<String> = rules.provided.keys().cloned().collect();
        known.extend_from_slice(&rules.submit);

        let entry = if let Some(file) = known.iter().find(|file| names_the_file(&name, file)) {
            file.clone()
        } else if let Some(file) = known.iter().find(|file| is_slip_for(&name, file)) {
            let message = format!("`{name}` is neither provided nor in `submit`");
            let error = self.file.error(setting, message);
            return Err(error.with_help(format!("did you mean `{file}`?")));
        } else {
            rules.submit.push(name.clone());
            name
        };
        rules.entry = Some(Placed {
            value: entry,
            place: self.file.place(setting),
        });
        Ok(())
    }
}

/// In Java an entry may be a class, such as `app.Main`.
fn names_the_file(entry: &str, file: &str) -> bool {
    let file_of_class = format!("{}.java", entry.replace('.', "/"));
    entry == file || Path::new(file).ends_with(file_of_class)
}

/// `list.c` is no slip for `list.h`.
fn is_slip_for(entry: &str, file: &str) -> bool {
    let entry = Path::new(entry);
    let file = Path::new(file);
    let is_its_header =
        build::analysis::is_header(file) && file.with_extension("") == entry.with_extension("");
    let typos = text::typos_between(&files::name_of(entry), &files::name_of(file));
    typos <= MOST_TYPOS && !is_its_header
}
