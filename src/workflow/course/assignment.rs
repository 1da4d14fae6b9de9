//! The problems of an assignment, their weights, and which of a student's files belong to each.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use regex_lite::Regex;
use toml::Spanned;

use super::squashed;
use crate::host::config::AssignedTable;
use crate::host::workspace::Workspace;
use crate::model::settings::Credit;
use crate::package::{self, Overrides, Problem};
use crate::support::error::{Cause, Error, Result};
use crate::support::files;

pub struct Assignment {
    pub name: String,
    pub problems: Vec<Problem>,
    /// One for each problem.
    pub parts: Vec<Part>,
    pub student_pattern: Option<Regex>,
}

pub struct Part {
    pub id: String,
    pub weight: f64,
    patterns: Vec<GlobMatcher>,
}

impl Assignment {
    /// `name` is an assignment in `judge.toml`, else a problem.
    pub fn load(
        name: &str,
        workspace: &Workspace,
        overrides: &Overrides,
        credit: Option<Credit>,
    ) -> Result<Self> {
        let config = &workspace.config;
        let mut assignment = Self {
            name: name.into(),
            problems: Vec::new(),
            parts: Vec::new(),
            student_pattern: None,
        };
        let Some(table) = config.assignments.get(name) else {
            let explain = |error: Error| match matches!(error.cause(), Cause::UnknownProblem { .. })
            {
                true if config.assignments.is_empty() => error,
                true => Error::from(Cause::UnknownAssignment { name: name.into() })
                    .suggest(name, config.assignments.keys().map(String::as_str)),
                false => error,
            };
            let problem = package::load(name, workspace, overrides).map_err(explain)?;
            assignment.name.clone_from(&problem.id);
            assignment.add(problem, credit, None, Vec::new())?;
            return Ok(assignment);
        };
        let listed = &table.get_ref().problems;
        if listed.is_empty() {
            let error = config
                .file
                .error(table, format!("the assignment `{name}` has no problems"));
            return Err(
                error.with_help("list them, as in problems = [{ problem = \"sum\", weight = 10 }]")
            );
        } else if listed.len() > 1 && overrides.tests.is_some() {
            return Err(
                Error::input(format!("--tests cannot serve all the problems of `{name}`"))
                    .with_help("grade one problem at a time, or leave --tests out"),
            );
        }
        for entry in listed {
            assignment.add_listed(
                entry,
                workspace,
                overrides,
                credit.or(entry.get_ref().credit).or(table.get_ref().credit),
            )?;
        }
        if let Some(text) = &table.get_ref().student_pattern {
            let refuse = |cause: String| {
                let error = config
                    .file
                    .error(text, format!("`student_pattern` cannot be used: {cause}"));
                error.with_help("write it like '^(?<id>\\w+)-(?<file>.+)$'")
            };
            let pattern = Regex::new(text.get_ref()).map_err(|cause| refuse(cause.to_string()))?;
            if !pattern.capture_names().any(|group| group == Some("id")) {
                return Err(refuse("it has no group named `id`".into()));
            }
            assignment.student_pattern = Some(pattern);
        }
        Ok(assignment)
    }

    fn add_listed(
        &mut self,
        entry: &Spanned<AssignedTable>,
        workspace: &Workspace,
        overrides: &Overrides,
        credit: Option<Credit>,
    ) -> Result<()> {
        let (
            file,
            AssignedTable {
                problem: name,
                weight,
                files,
                ..
            },
        ) = (&workspace.config.file, entry.get_ref());
        if weight.is_some_and(|weight| !(0.0..=1e9).contains(&weight)) {
            return Err(file.error(
                entry,
                format!("the weight of `{name}` must be between 0 and a billion"),
            ));
        }
        // Never from the working folder, where a student's folder may have the same name.
        let places = [name.clone(), format!("problems/{name}")]
            .map(|place| workspace.config.root.join(place));
        let place = places
            .iter()
            .find(|path| path.exists())
            .map_or(name.clone(), |path| path.display().to_string());
        let problem = package::load(&place, workspace, overrides)
            .map_err(|error| error.at(file.place(entry)))?;
        if self.parts.iter().any(|part| part.id == problem.id) {
            let error = file.error(
                entry,
                format!("the assignment has two problems named `{}`", problem.id),
            );
            return Err(error.with_help("remove one, or rename its folder"));
        }
        let compile = |text: &String| {
            let glob = GlobBuilder::new(text.trim_end_matches('/'))
                .case_insensitive(true)
                .build();
            glob.map(|glob| glob.compile_matcher())
                .map_err(|cause| file.error(entry, cause))
        };
        self.add(
            problem,
            credit,
            *weight,
            files.iter().map(compile).collect::<Result<_>>()?,
        )
    }

    fn add(
        &mut self,
        mut problem: Problem,
        credit: Option<Credit>,
        weight: Option<f64>,
        patterns: Vec<GlobMatcher>,
    ) -> Result<()> {
        let weight = weight.unwrap_or(problem.max_score());
        match credit.unwrap_or(if problem.has_points {
            Credit::Groups
        } else {
            Credit::Tests
        }) {
            Credit::Groups if problem.scoring.max_score.is_none() => {
                let error = Error::input(format!(
                    "{} has no full score, so its points cannot become a grade",
                    problem.id
                ));
                return Err(error
                    .with_help("give it a `range` or `max_score`, or grade with --credit tests"));
            }
            Credit::Groups => {}
            Credit::Tests => problem.score_each_test(),
            Credit::All => problem.forget_groups(),
        }
        self.parts.push(Part {
            id: problem.id.clone(),
            weight,
            patterns,
        });
        self.problems.push(problem);
        Ok(())
    }

    /// The problems that a student's file is meant for, by its name or else by the nearest folder's.
    pub fn claimants(&self, file: &str) -> Vec<usize> {
        let of_level = |(level, path): (usize, &Path)| {
            let name = if level == 0 {
                files::stem_of(path)
            } else {
                files::name_of(path)
            };
            let fits: Vec<usize> = self
                .parts
                .iter()
                .map(|part| part.fit(path, &name))
                .collect();
            let best = fits.iter().copied().max().filter(|&best| best > 0)?;
            Some(
                (0..fits.len())
                    .filter(|&index| fits[index] == best)
                    .collect(),
            )
        };
        Path::new(file)
            .ancestors()
            .enumerate()
            .find_map(of_level)
            .unwrap_or_default()
    }
}

impl Part {
    /// Zero for no fit. The longer id fits better, so that `sum-big.py` goes to `sum-big` and not to `sum`.
    fn fit(&self, path: &Path, name: &str) -> usize {
        if self.patterns.is_empty() {
            let id = squashed(&self.id);
            return if holds_words(name, &id) { id.len() } else { 0 };
        }
        let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
        let matches = |tail: String| self.patterns.iter().any(|pattern| pattern.is_match(&tail));
        if (0..parts.len()).any(|from| matches(parts[from..].join("/"))) {
            usize::MAX
        } else {
            0
        }
    }
}

/// Whether some of the words of `name`, run together, spell `id`.
fn holds_words(name: &str, id: &str) -> bool {
    let mut words = vec![String::new()];
    let mut last = ' ';
    for character in name.chars().take(255) {
        let same_word = last.is_alphanumeric()
            && last.is_numeric() == character.is_numeric()
            && !(last.is_lowercase() && character.is_uppercase());
        match words.last_mut() {
            Some(word) if same_word => word.push(character),
            _ => words.push(character.into()),
        }
        last = character;
    }
    let words: Vec<String> = words.iter().map(|word| squashed(word)).collect();
    (0..words.len()).any(|from| {
        let mut rests = words[from..].iter().scan(id, |rest, word| {
            *rest = rest.strip_prefix(word.as_str())?;
            Some(*rest)
        });
        rests.any(str::is_empty)
    })
}

#[cfg(test)]
mod tests {
    use super::holds_words;

    #[test]
    fn a_name_holds_an_id_only_as_whole_words() {
        for (name, id) in [
            ("hw1_Sum (2)", "sum"),
            ("TwoSum", "twosum"),
            ("Bishop_2", "bishop2"),
            ("my-p1", "p1"),
        ] {
            assert!(holds_words(name, id), "{name}");
        }
        for (name, id) in [("main", "a"), ("p10", "p1"), ("summary", "sum")] {
            assert!(!holds_words(name, id), "{name}");
        }
    }
}
