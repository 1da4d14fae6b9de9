//! The generators that `problem.toml` names, and the recipes that call them.

use std::collections::HashSet;

use toml::Spanned;

use super::Reader;
use super::cases::name_is_taken;
use super::keys::RecipeTable;
use crate::build::Source;
use crate::package::{
    CommandLine, DeclaredGenerator, DeclaredTest, GeneratorArguments, GeneratorCall, Input, Recipe,
    TestRules, bare,
};
use crate::support::error::Result;

const MOST_TESTS_OF_A_RECIPE: u32 = 10_000;

impl Reader<'_> {
    /// Those that are listed, and then each command that another seed can vary.
    pub(super) fn generators(&self) -> Result<Vec<DeclaredGenerator>> {
        let mut commands = Vec::new();
        for table in &self.keys.recipes {
            commands.extend(self.command_of(table)?.map(|command| (table, command)));
        }
        let mut generators = Vec::new();
        for (name, setting) in &self.keys.generators {
            let table = setting.get_ref().to_table();
            let mut recipes = self.keys.recipes.iter().map(Spanned::get_ref);
            let takes_seed_and_size = table.max_size.is_some()
                || recipes.any(|recipe| recipe.generator.as_ref() == Some(name))
                || commands
                    .iter()
                    .all(|(_, (line, _))| line.generator != *name);
            let tool = self.tool(setting)?;
            if !takes_seed_and_size && !tool.arguments.is_empty() {
                let message =
                    format!("nothing is added to a `command`, so `{name}` never gets these `args`");
                return Err(self
                    .file
                    .error(setting, message)
                    .with_help("write them in each command"));
            }
            generators.push(DeclaredGenerator {
                name: name.clone(),
                about: table.about.unwrap_or_default(),
                max_size: table.max_size.map(u32::from),
                source: tool.source,
                arguments: if takes_seed_and_size {
                    GeneratorArguments::AfterSeedAndSize(tool.arguments)
                } else {
                    GeneratorArguments::Fixed(Vec::new())
                },
            });
        }
        for (table, (line, source)) in commands {
            if line.varies() {
                generators.push(DeclaredGenerator::of_line(
                    &table.get_ref().name,
                    line,
                    source,
                ));
            }
        }
        Ok(generators)
    }

    fn command_of(&self, table: &Spanned<RecipeTable>) -> Result<Option<(CommandLine, Source)>> {
        let Some(text) = &table.get_ref().command else {
            return Ok(None);
        };
        let line = CommandLine::parse(text).map_err(|cause| self.file.error(table, cause))?;
        let name = &line.generator;
        let Some(setting) = self.keys.generators.get(name) else {
            let known = self.keys.generators.keys().map(String::as_str);
            let error = self
                .file
                .error(table, format!("there is no generator named `{name}`"));
            let help = "a command starts with a name that is listed under [generators], as in gen = \"gen.cpp\"";
            return Err(error.with_help(help).suggest(name, known));
        };
        let source = self.tool(setting)?.source;
        Ok(Some((line, source)))
    }

    pub(super) fn add_recipes(&self, tests: &mut Vec<DeclaredTest>) -> Result<()> {
        let mut names: HashSet<String> = tests.iter().map(|test| test.name.clone()).collect();
        for table in &self.keys.recipes {
            let keys = table.get_ref();
            let command = self.command_of(table)?;
            if let Some(mistake) = mistake_in(keys, command.as_ref().map(|(line, _)| line)) {
                return Err(self.file.error(table, mistake));
            }
            for (name, seed) in names_and_seeds(keys) {
                if !names.insert(name.clone()) {
                    return Err(name_is_taken(&name, self.file.place(table)));
                }
                let call = match &command {
                    Some((line, source)) => GeneratorCall::Command {
                        source: source.clone(),
                        arguments: line.arguments(seed, line.max_size()),
                        output_file: None,
                    },
                    None => self.call_of_family(table, seed),
                };
                tests.push(DeclaredTest {
                    input: Input::Recipe(Recipe {
                        call,
                        sha256: keys.sha256.clone(),
                    }),
                    answer: None,
                    is_sample: bare::is_sample(&name),
                    rules: TestRules::default(),
                    name,
                });
            }
        }
        Ok(())
    }

    /// Whether its family exists is known only once all the providers of tools have been asked.
    fn call_of_family(&self, table: &Spanned<RecipeTable>, seed: u64) -> GeneratorCall {
        let keys = table.get_ref();
        let fields = keys.fields.iter();
        GeneratorCall::Family {
            name: keys.generator.clone().unwrap_or_default(),
            seed,
            size: keys.size.map(u32::from),
            fields: fields
                .map(|(name, value)| (name.clone(), value.spelling()))
                .collect(),
            place: self.file.place(table),
        }
    }
}

fn names_and_seeds(keys: &RecipeTable) -> Vec<(String, u64)> {
    let Some(count) = keys.count else {
        return vec![(keys.name.clone(), keys.seed)];
    };
    let numbered = |index: u32| {
        let name = format!("{}-{}", keys.name, index + 1);
        (name, keys.seed.wrapping_add(index.into()))
    };
    (0..count).map(numbered).collect()
}

fn mistake_in(keys: &RecipeTable, command: Option<&CommandLine>) -> Option<String> {
    let name = &keys.name;
    let count = keys.count.unwrap_or(1);
    Some(if !name.split('/').all(is_file_name) {
        format!("`{name}` cannot be a test's name; write it like large/random-1")
    } else if command.is_some() == keys.generator.is_some() {
        "a recipe has either a `command` or a `generator`".to_owned()
    } else if command.is_some() && (keys.size.is_some() || !keys.fields.is_empty()) {
        "nothing is added to a `command`, so it has no `size` or `fields`; write them as its arguments".to_owned()
    } else if count > MOST_TESTS_OF_A_RECIPE {
        format!("`count` is over the limit of {MOST_TESTS_OF_A_RECIPE}")
    } else if count != 1 && keys.sha256.is_some() {
        "`sha256` is that of one input, so it cannot go with this `count`".to_owned()
    } else if (count != 1 || keys.seed != 0) && command.is_some_and(|line| !line.varies()) {
        "this command gives the same input for every seed; put `{seed}` in it".to_owned()
    } else {
        return None;
    })
}

fn is_file_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains('\0')
}
