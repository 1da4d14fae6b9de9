//! Writes the validators, the checker, the interactor and the grader.
//!
//! One that does not speak the format's convention lies in a folder with an adapter:
//!
//! ```text
//! ├── build          compiles it
//! ├── run            the adapter, from `templates/export/`
//! ├── programs.sh    how to call it
//! └── its own files
//! ```

use super::{Draft, Target, may_give_scores, plain_name};
use crate::build::analysis::Grammar;
use crate::build::language::Language;
use crate::build::{self, Files, Source};
use crate::model::scoring::CheckerScoring;
use crate::package::{Convention, Tool};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::shell_word;
use crate::tools::jury;

const OUTPUT_ADAPTER: &str = include_str!("../../../../templates/export/output_adapter.sh");
const INPUT_ADAPTER: &str = include_str!("../../../../templates/export/input_adapter.sh");
const PYTHON_LAUNCHER: &str = include_str!("../../../../templates/export/run_python.py");
const PYTHON_LAUNCHER_NAME: &str = "run_python.py";
const VALIDATOR: &str = "validator";

/// A folder with an adapter, and the programs that it calls.
struct Adapted {
    files: Files,
    build: String,
    calls: String,
}

impl Draft<'_> {
    pub(super) fn needs_output_adapter(&self) -> bool {
        let gives_points_itself = self
            .plan
            .tests
            .iter()
            .all(|test| test.rules.checker_scoring == CheckerScoring::Required);
        let needs_worth =
            self.target.takes_scores_from_validator(self.plan) && !gives_points_itself;
        let jury = self.plan.jury();
        needs_worth
            || jury.len() > 1
            || jury
                .iter()
                .any(|(_, tool)| tool.convention == Convention::Testlib)
    }

    pub(super) fn add_output_validator(&mut self) -> Result<()> {
        if let Some(grader) = self.plan.grader() {
            self.add_program("graders", grader)?;
        }
        let mut programs = self.plan.jury();
        // Such an interactor leaves nothing for a checker to read.
        if self
            .plan
            .package
            .protocol
            .interactor()
            .is_some_and(|tool| tool.convention == Convention::Kattis)
        {
            programs.retain(|&(role, _)| role == jury::INTERACTOR);
        }
        let Some(&(role, tool)) = programs.last() else {
            return Ok(());
        };
        let files = if self.needs_output_adapter() {
            let mut adapted = Adapted::with(OUTPUT_ADAPTER);
            for &(role, tool) in &programs {
                self.adapt(role, tool, &mut adapted)?;
            }
            adapted.into_files()
        } else {
            self.files_of(&tool.source)?
        };
        if let Some(name) = files
            .keys()
            .find(|name| name.contains('/') && self.target == Target::Domjudge)
        {
            let message = format!(
                "DOMjudge puts all the files of the {role} in one folder, so it cannot have `{name}`"
            );
            return Err(Error::in_file(&tool.source.path, message)
                .with_help("move that file beside the others"));
        }
        if self.plan.has_points && role == jury::INTERACTOR && self.target == Target::Domjudge {
            self.observer.warning("DOMjudge gets no score from this interactor; if it ever gives a partial one, that is a judge error");
        }
        if !self.plan.has_points && may_give_scores(self.plan) {
            self.observer.note(&format!(
                "the package is pass-fail, so a partial score from the {role} is a judge error there; if it \
                 gives any, put the tests in a group with `points`"
            ));
        }
        self.add_files(&format!("output_validators/{role}"), files);
        Ok(())
    }

    pub(super) fn add_input_validators(&mut self) -> Result<()> {
        let spec = self.plan.tools.spec.as_ref();
        if let Some(spec) = spec {
            self.tree.add_bytes(
                "input_validators/input_spec.py",
                spec.as_python_validator()?,
            );
        }
        let gets_groups = spec.is_some_and(|spec| !spec.whole.groups().is_empty());
        for tool in &self.plan.package.validators {
            let is_a_script = files::extension_of(&tool.source.path) == "ctd";
            if is_a_script
                || (tool.convention == Convention::Kattis
                    && tool.arguments.is_empty()
                    && !gets_groups)
            {
                self.add_program("input_validators", &tool.source)?;
                continue;
            }
            let mut adapted = Adapted::with(INPUT_ADAPTER);
            self.adapt(VALIDATOR, tool, &mut adapted)?;
            self.add_as_a_folder("input_validators", &tool.source, adapted.into_files());
        }
        if !self.plan.tools.has_validator() {
            self.observer.warning("the problem has no validator, which verifyproblem asks for; an input.spec gives one");
        }
        Ok(())
    }

    fn add_program(&mut self, folder: &str, source: &Source) -> Result<()> {
        let files = self.files_of(source)?;
        self.place_program(folder, source, files);
        Ok(())
    }

    /// As one file if it is one, and else as a folder.
    pub(super) fn place_program(&mut self, folder: &str, source: &Source, files: Files) {
        if source.path.is_file() && files.len() == 1 {
            let renamed = files
                .into_iter()
                .map(|(name, content)| (plain_name(&name), content));
            self.add_files(folder, renamed.collect());
        } else {
            self.add_as_a_folder(folder, source, files);
        }
    }

    /// It is named after the source, with a number if `a.c` and `a.cpp` meet.
    fn add_as_a_folder(&mut self, parent: &str, source: &Source, files: Files) {
        let stem = plain_name(&files::stem_of(&source.path));
        let mut folder = format!("{parent}/{stem}");
        let mut namesakes = 1;
        while self.tree.holds(&folder) {
            namesakes += 1;
            folder = format!("{parent}/{stem}-{namesakes}");
        }
        self.add_files(&folder, files);
    }

    fn add_files(&mut self, folder: &str, files: Files) {
        for (name, content) in files {
            self.tree.add_bytes(format!("{folder}/{name}"), content);
        }
    }

    /// With the package's constants filled in, since the format has none.
    pub(super) fn files_of(&self, source: &Source) -> Result<Files> {
        let files = build::files_of_tool(source, &self.host.builder.languages)?;
        let fill_in = |(name, content)| (name, source.build_rules.substitute(content));
        Ok(files.into_iter().map(fill_in).collect())
    }

    fn adapt(&self, role: &str, tool: &Tool, adapted: &mut Adapted) -> Result<()> {
        let source = &tool.source;
        let mut files = self.files_of(source)?;
        let refusal = |reason: &str| {
            let message = format!(
                "{} needs an adapter for this {role}, {reason}",
                self.target.name()
            );
            Error::in_file(&source.path, message)
        };
        let command = self
            .command_for(role, source, &mut files, &mut adapted.build)
            .ok_or_else(|| {
                refusal("which is written only for C, C++, Python 3 and shell")
                    .with_help("port it to one of those")
            })?;
        for (name, content) in files {
            if adapted
                .files
                .insert(name.clone(), content.clone())
                .is_some_and(|other| other != content)
            {
                return Err(
                    refusal(&format!("and another file named `{name}` lies there"))
                        .with_help("rename it"),
                );
            }
        }
        let convention = match tool.convention {
            Convention::Testlib => "testlib",
            Convention::Kattis => "kattis",
        };
        let own: String = tool
            .arguments
            .iter()
            .map(|word| format!(" {}", shell_word(word)))
            .collect();
        let body = match role {
            VALIDATOR => format!("{command}{own} \"$@\""),
            _ => format!(
                "first=$1 second=$2 third=$3\n    shift 3\n    {command} \"$first\" \"$second\" \"$third\"{own} \"$@\""
            ),
        };
        adapted.calls += &format!("{role}_convention={convention}\n{role}() {{\n    {body}\n}}\n");
        Ok(())
    }

    /// Adds what it takes to `files` and to the script `build`. Nothing if its language is not provided for.
    fn command_for(
        &self,
        role: &str,
        source: &Source,
        files: &mut Files,
        build: &mut String,
    ) -> Option<String> {
        let here = |name: &str| format!("\"$here\"/{}", shell_word(name));
        if source.path.is_dir() && (files.contains_key("build") || files.contains_key("run")) {
            return Some(here(&take_over_scripts(role, files, build)));
        }
        let (language, sources) = self.sources_among(source, files)?;
        let entry = here(sources.first()?);
        let listed = Vec::from_iter(sources.iter().map(|name| shell_word(name))).join(" ");
        let flags = Vec::from_iter(language.flags.iter().map(|flag| shell_word(flag))).join(" ");
        let mut compile = |compiler: &str| {
            *build += &format!("{compiler} {flags} -I. -o {role}.bin {listed} -lm -pthread\n");
            here(&format!("{role}.bin"))
        };
        Some(match language.grammar? {
            Grammar::C => compile("cc"),
            Grammar::Cpp => compile("c++"),
            Grammar::Python if language.id != "python2" => {
                files.insert(PYTHON_LAUNCHER_NAME.to_owned(), PYTHON_LAUNCHER.into());
                format!(
                    "\"$(command -v python3 || command -v pypy3)\" -B {} {entry}",
                    here(PYTHON_LAUNCHER_NAME)
                )
            }
            Grammar::Bash => format!("bash {entry}"),
            _ => return None,
        })
    }

    /// The one to start from comes first.
    fn sources_among(&self, source: &Source, files: &Files) -> Option<(&Language, Vec<String>)> {
        let languages = &self.host.builder.languages;
        let language_of = |name: &String| languages.of_file(name.as_ref());
        let own_name = files::name_of(&source.path);
        let stated = source.language.as_ref().and_then(|id| languages.get(id));
        if source.path.is_file() {
            return Some((stated.or(language_of(&own_name))?, vec![own_name]));
        }
        let language = stated.or_else(|| files.keys().find_map(language_of))?;
        let mut sources = Vec::from_iter(
            files
                .keys()
                .filter(|name| language_of(name).is_some_and(|own| own.grammar == language.grammar))
                .cloned(),
        );
        sources.sort_by_key(|name| !build::analysis::is_named_main(name.as_ref()));
        Some((language, sources))
    }
}

/// The adapter needs the names of the program's own two scripts. Gives the new name of `run`.
fn take_over_scripts(role: &str, files: &mut Files, build: &mut String) -> String {
    let [own_build, own_run] = ["build", "run"].map(|name| format!("{role}.{name}"));
    *build += "mv run run.adapter\n";
    if let Some(script) = files.remove("run") {
        files.insert(own_run.clone(), script);
        *build += &format!("mv {own_run} run\n");
    }
    if let Some(script) = files.remove("build") {
        files.insert(own_build.clone(), script);
        *build += &format!("chmod +x {own_build}\n./{own_build}\n");
    }
    *build += &format!("mv run {own_run}\nchmod +x {own_run}\nmv run.adapter run\n");
    own_run
}

impl Adapted {
    fn with(adapter: &str) -> Self {
        Self {
            files: Files::from([("run".to_owned(), adapter.into())]),
            build: "#!/bin/sh\nset -e\nchmod +x run\n".to_owned(),
            calls: String::new(),
        }
    }

    fn into_files(mut self) -> Files {
        self.files.insert("build".to_owned(), self.build.into());
        self.files
            .insert("programs.sh".to_owned(), self.calls.into());
        self.files
    }
}
