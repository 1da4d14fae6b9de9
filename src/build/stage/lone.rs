//! Lays out a program that is one file.

use std::path::Path;

use super::obey_build_rules;
use crate::build::analysis::Grammar;
use crate::build::language::Language;
use crate::build::read::Files;
use crate::build::renaming::Renaming;
use crate::build::staged::Staged;
use crate::build::{Author, BuildError, Builder, Source, nearby, neighbours};
use crate::support::files;

impl Builder {
    /// Gives the file a plain name. `data` was sent with it. A problem's own program also gets what
    /// it needs from beside it.
    pub(super) fn stage_lone_file(
        &self,
        source: &Source,
        language: &Language,
        name: &str,
        content: Vec<u8>,
        data: Files,
    ) -> Result<Staged<'_>, BuildError> {
        obey_build_rules(source, language, content.len())?;
        let mut staged = self.begin(source, language)?;
        staged.own_data_files = data.keys().cloned().collect();
        staged.files = data;
        if (source.is_tool || source.author == Author::Reference) && !source.is_folder() {
            staged.files = neighbours::headers_and_modules(&source.path, &content, language)?;
        }
        if source.is_tool && language.grammar == Some(Grammar::Bash) {
            let named = neighbours::named_by_script(&source.path, &content)?;
            staged.data_files = named.keys().cloned().collect();
            staged.files.extend(named);
        }

        let built_as = plain_name(Path::new(name), language);
        let mut path = built_as.clone();
        let mut folders = Vec::new();
        if let Some(layout) = nearby::layout_for(source, &content, language) {
            staged.files.extend(layout.headers);
            path = layout.source_folder + &built_as;
            folders = layout.renamed_folders;
        }
        staged.files.insert(path.clone(), content);
        staged.sources = vec![path.clone()];
        staged.entry = if language.starts_from_class() && !source.is_folder() {
            source.entry.clone()
        } else {
            Some(path)
        };
        staged.renaming = Renaming::Renamed {
            original: files::name_of(Path::new(name)),
            built_as,
            folders,
        };
        self.finish(&mut staged, source)?;
        Ok(staged)
    }
}

/// Keeps the extension if the language has it, since `.mjs` and `.cjs` mean different things.
fn plain_name(path: &Path, language: &Language) -> String {
    let extension = files::extension_of(path);
    if language.extensions.contains(&extension) {
        return format!("main.{extension}");
    }
    format!("main.{}", language.usual_extension())
}
