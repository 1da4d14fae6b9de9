//! Loads a folder with a `problem.toml`.

use std::path::{Path, PathBuf};

use toml::Spanned;

use super::own_file::{GroupTable, PathOrTable, ProblemFile, RecipeTable, Scoring, ToolTable};
use crate::build::Source;
use crate::builtin;
use crate::package::model::{Generator, Input, Maker, Problem, Recipe, Test, Tool, ToolLimits};
use crate::package::scoring::{Group, Member};
use crate::package::{bare, expectation, pattern};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::toml_file::TomlFile;

pub const FILE_NAME: &str = "problem.toml";

struct Loader<'a> {
    root: &'a Path,
    file: TomlFile,
}

pub fn load(root: &Path) -> Result<Problem> {
    let loader = Loader {
        root,
        file: TomlFile::read(&root.join(FILE_NAME))?,
    };
    let parsed: ProblemFile = loader.file.parse()?;
    let tool = |setting: &Option<Spanned<PathOrTable>>| {
        setting
            .as_ref()
            .map(|setting| loader.tool(setting))
            .transpose()
    };
    let mut problem = Problem {
        title: parsed.title.clone().unwrap_or_default(),
        settings_file: loader.file.path.clone(),
        statement: Some(root.join("statement.md")).filter(|path| path.is_file()),
        settings: parsed.settings(),
        native: parsed
            .native
            .as_ref()
            .map(|id| loader.native(id))
            .transpose()?,
        reference: parsed
            .reference
            .as_ref()
            .map(|path| loader.path(path, path.get_ref()).map(Source::tool))
            .transpose()?,
        validators: tool(&parsed.validator)?.into_iter().collect(),
        checkers: tool(&parsed.checker)?.into_iter().collect(),
        interactor: tool(&parsed.interactor)?,
        tool_limits: parsed
            .tool_time_limit
            .map_or_else(Default::default, |time| ToolLimits {
                time: time.0,
                ..Default::default()
            }),
        submissions: expectation::by_folder(&submissions_folder(root))?,
        ..Problem::default()
    };
    problem.generators = loader.generators(&parsed, problem.native)?;
    let stored = |folder: &Path, findings: &mut _| {
        if folder.is_dir() {
            bare::find_tests(folder, findings)
        } else {
            Ok(Vec::new())
        }
    };
    problem.invalid_inputs = stored(&root.join("invalid"), &mut Vec::new())?;
    problem.tests = stored(&root.join("tests"), &mut problem.findings)?;
    if !root.join("tests").exists() {
        // Settings were added to a plain folder of tests.
        problem.tests = stored(root, &mut problem.findings)?;
        problem.tests.retain(|test| {
            !["invalid/", "submissions/"]
                .iter()
                .any(|folder| test.name.starts_with(folder))
        });
    }
    for recipe in &parsed.recipes {
        let test = loader.recipe(recipe, &problem)?;
        problem.tests.push(test);
    }
    if let Some(samples) = &parsed.samples {
        let matchers = samples
            .iter()
            .map(|text| pattern(text.get_ref()).map_err(|cause| loader.file.error(text, cause)));
        let matchers = matchers.collect::<Result<Vec<_>>>()?;
        problem
            .tests
            .iter_mut()
            .for_each(|test| test.is_sample = matchers.iter().any(|matches| matches(&test.name)));
    }
    problem.scoring = Group::pass_fail(problem.tests.len());
    if !parsed.groups.is_empty() && !problem.tests.is_empty() {
        loader.arrange(&parsed.groups, &mut problem)?;
    }
    Ok(problem)
}

/// The problem's own `submissions/`, else the project's `submissions/<id>/`.
fn submissions_folder(root: &Path) -> PathBuf {
    let (own, real) = (
        root.join("submissions"),
        root.canonicalize().unwrap_or_default(),
    );
    let project = match root.parent().filter(|parent| parent.ends_with("problems")) {
        Some(problems) => problems.parent().map(Path::to_owned),
        None => real
            .parent()
            .filter(|parent| parent.ends_with("problems"))
            .map(|_| root.join("../..")),
    };
    project.filter(|_| !own.is_dir()).map_or(own, |project| {
        project.join("submissions").join(files::name_of(&real))
    })
}

impl Loader<'_> {
    fn path<T>(&self, setting: &Spanned<T>, path: &str) -> Result<PathBuf> {
        let full = self.root.join(path);
        if full.exists() && !path.is_empty() {
            return Ok(full);
        }
        let present: Vec<_> = files::children(files::parent_of(&full))?
            .iter()
            .map(|other| files::relative(other, self.root))
            .collect();
        Err(self
            .file
            .error(setting, format!("`{path}` does not exist"))
            .suggest(path, present.iter().map(String::as_str)))
    }

    fn tool(&self, setting: &Spanned<PathOrTable>) -> Result<Tool> {
        let table = match setting.get_ref() {
            PathOrTable::Path(path) => &ToolTable {
                path: path.clone(),
                ..ToolTable::default()
            },
            PathOrTable::Table(table) => table,
        };
        let source = Source {
            language: table.language.clone(),
            ..Source::tool(self.path(setting, &table.path)?)
        };
        Ok(Tool {
            source,
            convention: table.convention,
            arguments: table.args.clone(),
        })
    }

    fn native(&self, id: &Spanned<String>) -> Result<&'static builtin::BuiltIn> {
        let unknown = || {
            self.file.error(
                id,
                format!("no built-in problem is named `{}`", id.get_ref()),
            )
        };
        builtin::find(id.get_ref()).ok_or_else(|| {
            unknown().suggest(id.get_ref(), builtin::ALL.iter().map(|native| native.id))
        })
    }

    fn generators(
        &self,
        parsed: &ProblemFile,
        native: Option<&'static builtin::BuiltIn>,
    ) -> Result<Vec<Generator>> {
        let of_family = |family: &'static builtin::Family| Generator {
            name: family.name.into(),
            about: family.about.into(),
            max_size: family.max_size,
            maker: Maker::BuiltIn(family),
            arguments: Vec::new(),
        };
        let mut generators: Vec<_> = native
            .iter()
            .flat_map(|native| native.families)
            .map(of_family)
            .collect();
        for (name, setting) in &parsed.generators {
            let Tool {
                source, arguments, ..
            } = self.tool(setting)?;
            let mut generator = Generator {
                arguments,
                ..Generator::program(name.clone(), source)
            };
            if let PathOrTable::Table(table) = setting.get_ref() {
                generator.max_size = table.max_size.map_or(generator.max_size, Into::into);
                generator.about = table.about.clone().unwrap_or_default();
            }
            generators.push(generator);
        }
        Ok(generators)
    }

    fn recipe(&self, table: &Spanned<RecipeTable>, problem: &Problem) -> Result<Test> {
        let RecipeTable {
            name,
            generator,
            seed,
            size,
            sha256,
        } = table.get_ref();
        let at_line = |error: Error| error.at(self.file.place(table));
        let generator = problem.generator(generator).map_err(at_line)?;
        let size = size.map_or(generator.max_size, Into::into);
        let complaint = if name
            .split('/')
            .any(|part| matches!(part, "" | "." | "..") || part.contains('\0'))
        {
            format!("`{name}` cannot be a test's name; write it like large/random-1")
        } else if problem.tests.iter().any(|test| test.name == *name) {
            format!("there is already a test named `{name}`; rename one of them")
        } else if size > generator.max_size {
            format!(
                "the size {size} is above the generator's `max_size` of {}",
                generator.max_size
            )
        } else {
            let input = Input::Recipe(Recipe {
                sha256: sha256.clone(),
                ..generator.recipe(*seed, size)
            });
            return Ok(Test {
                name: name.clone(),
                input,
                is_sample: bare::is_sample(name),
                ..Test::default()
            });
        };
        Err(self.file.error(table, complaint))
    }

    /// Puts each test in the first group that takes it. Samples that none takes form a group with no points.
    fn arrange(&self, tables: &[Spanned<GroupTable>], problem: &mut Problem) -> Result<()> {
        let mut rest = std::mem::take(&mut problem.tests);
        let mut parts = Vec::new();
        for table in tables {
            let patterns = table
                .get_ref()
                .tests
                .clone()
                .unwrap_or_else(|| vec![globset::escape(&table.get_ref().name)]);
            let matchers = patterns
                .iter()
                .map(|text| pattern(text).map_err(|cause| self.file.error(table, cause)));
            let matchers = matchers.collect::<Result<Vec<_>>>()?;
            let tests: Vec<Test> = rest
                .extract_if(.., |test| {
                    matchers.iter().any(|matches| matches(&test.name))
                })
                .collect();
            parts.push((table, tests));
        }
        let mut groups: Vec<Group> = Vec::new();
        let mut add = |tests: Vec<Test>, points: f64, arguments: &[String]| {
            let start = problem.tests.len();
            for mut test in tests {
                (test.rules.points, test.rules.validator_arguments) =
                    (points, vec![(None, arguments.to_vec())]);
                problem.tests.push(test);
            }
            (start..problem.tests.len()).map(Member::Test).collect()
        };
        let stray = rest
            .iter()
            .find(|test| !test.is_sample)
            .map(|test| test.name.clone());
        if rest.iter().any(|test| test.is_sample) {
            groups.push(Group {
                name: "sample".into(),
                members: add(rest, 0.0, &[]),
                max_score: Some(0.0),
                ..Group::default()
            });
        }
        for (table, tests) in parts {
            let GroupTable {
                name,
                points,
                depends_on,
                scoring,
                validator_args,
                ..
            } = table.get_ref();
            let earlier = || groups.iter().map(|group| group.name.as_str());
            if let Some(unknown) = depends_on
                .iter()
                .find(|wanted| earlier().all(|name| name != *wanted))
            {
                let error = self.file.error(
                    table,
                    format!("`{name}` depends on `{unknown}`, which is not an earlier group"),
                );
                return Err(error.suggest(unknown, earlier()));
            } else if tests.is_empty() {
                let error = self
                    .file
                    .error(table, format!("the group `{name}` has no tests"));
                return Err(error.with_help(format!(
                    "put them in tests/{name}/, or name them with tests = [\"pattern\"]"
                )));
            } else if earlier().any(|other| other == name) {
                return Err(self
                    .file
                    .error(table, format!("there are two groups named `{name}`"))
                    .with_help("rename one of them"));
            } else if !(0.0..=1e9).contains(points) {
                return Err(self.file.error(
                    table,
                    format!("the points of `{name}` must be between 0 and a billion"),
                ));
            }
            let share = if *scoring == Scoring::Each {
                points / tests.len() as f64
            } else {
                *points
            };
            let members = add(tests, share, validator_args);
            let group = match scoring {
                Scoring::Each => Group::sum_of(members, *points),
                Scoring::All => Group {
                    members,
                    max_score: Some(*points),
                    ..Group::default()
                },
            };
            groups.push(Group {
                name: name.clone(),
                depends_on: depends_on.clone(),
                ..group
            });
        }
        if let Some(name) = stray {
            let error =
                Error::in_file(&self.file.path, format!("the test `{name}` is in no group"));
            return Err(
                error.with_help("move it to a group's folder, or add it to a group's `tests`")
            );
        }
        let total = groups.iter().filter_map(|group| group.max_score).sum();
        if total <= 0.0 {
            return Err(self
                .file
                .error(&tables[0], "no group has points")
                .with_help("give at least one group `points`"));
        }
        problem.scoring = Group::sum_of(groups.into_iter().map(Member::from).collect(), total);
        problem.has_points = true;
        Ok(())
    }
}
