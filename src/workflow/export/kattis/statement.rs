//! Writes the statement, which the format has in TeX.

use std::path::Path;

use super::{Draft, Target, tex};
use crate::model::content::Content;
use crate::support::error::{Error, Result};
use crate::support::files::{self, Links};
use crate::support::text;

const FOLDER: &str = "problem_statement";
const FIGURE_EXTENSIONS: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];

impl Draft<'_> {
    pub(super) fn add_statement(&mut self) -> Result<()> {
        let Some(path) = &self.plan.package.statement else {
            self.observer
                .warning("the problem has no statement, so the package's has only a title");
            self.tree.add_bytes(
                format!("{FOLDER}/problem.en.tex"),
                tex::heading(self.title()),
            );
            return Ok(());
        };
        let text = self.statement_at(path)?;
        if files::extension_of(path) == "tex" && text.contains(tex::START_OF_POLYGON_STATEMENT) {
            self.tree.add_bytes(
                format!("{FOLDER}/problem.en.tex"),
                tex::of_polygon(&text, self.title()),
            );
            for figure in files::children(files::parent_of(path))?
                .iter()
                .filter(|path| is_a_figure(path))
            {
                self.copy_to_statement(&files::name_of(figure), figure);
            }
        } else if files::name_of(path).starts_with("problem.") {
            self.add_statement_folder(files::parent_of(path))?;
        } else {
            self.add_markdown("problem.en.tex", path)?;
        }
        if self.target == Target::Domjudge {
            self.add_statement_for_teams(path, text);
        }
        Ok(())
    }

    fn statement_at(&self, path: &Path) -> Result<String> {
        let text = text::read_text(path)?;
        let filled_in = self.plan.package.build_rules.substitute(text.into_bytes());
        Ok(String::from_utf8_lossy(&filled_in).into_owned())
    }

    /// That of a Kattis package, with all its languages and figures.
    fn add_statement_folder(&mut self, folder: &Path) -> Result<()> {
        for path in files::descendants(folder, Links::Follow)? {
            let name = files::relative(&path, folder);
            match name
                .strip_suffix(".md")
                .filter(|_| name.starts_with("problem."))
            {
                Some(stem) => self.add_markdown(&format!("{stem}.tex"), &path)?,
                None => self.copy_to_statement(&name, &path),
            }
        }
        Ok(())
    }

    fn add_markdown(&mut self, name: &str, path: &Path) -> Result<()> {
        let converted = tex::of_markdown(&self.statement_at(path)?, self.title());
        for figure in &converted.figures {
            let inner = files::inner_path(figure).map(|inner| files::parent_of(path).join(inner));
            let Some(file) = inner.filter(|file| file.is_file() && is_a_figure(file)) else {
                let message =
                    format!("the figure `{figure}` is not a PNG, JPEG or PDF file in this folder");
                return Err(Error::in_file(path, message).with_help("TeX takes no other"));
            };
            self.copy_to_statement(figure.trim_start_matches("./"), &file);
        }
        if converted.has_html {
            self.observer.warning(&format!(
                "{}: TeX shows the HTML in it as text",
                path.display()
            ));
        }
        self.tree
            .add_bytes(format!("{FOLDER}/{name}"), converted.tex);
        Ok(())
    }

    fn copy_to_statement(&mut self, name: &str, path: &Path) {
        self.tree.add(
            format!("{FOLDER}/{name}"),
            Content::of_file(path).verbatim(),
        );
    }

    /// DOMjudge hands out one file, and does not run TeX.
    fn add_statement_for_teams(&mut self, path: &Path, text: String) {
        let places = [
            path.with_extension("pdf"),
            self.plan.package.root.join("problem.pdf"),
        ];
        if let Some(pdf) = places.iter().find(|pdf| pdf.is_file()) {
            return self
                .tree
                .add("problem.pdf", Content::of_file(pdf).verbatim());
        }
        if files::extension_of(path) == "tex" {
            self.observer.warning("the teams get the statement's TeX source as text; a problem.pdf in the problem's folder is used in its place");
        }
        self.tree.add_bytes("problem.txt", text);
    }
}

fn is_a_figure(path: &Path) -> bool {
    FIGURE_EXTENSIONS.contains(&files::extension_of(path).to_lowercase().as_str())
}
