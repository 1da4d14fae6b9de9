//! Makes the tests that are written out in settings.

use super::TestMaker;
use crate::build::analysis::shell::ShellLine;
use crate::execute::suite;
use crate::execute::test::Test;
use crate::model::comparison::{self, Matcher};
use crate::model::content::Content;
use crate::model::invocation::{Channel, Invocation};
use crate::model::provided::Provided;
use crate::package::{DeclaredCommand, DeclaredTest, ExpectedOutput, Scenario, TestRules};
use crate::sandbox::Exit;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::text;

impl TestMaker<'_> {
    pub(super) fn test_of_scenario(
        &self,
        declared: &DeclaredTest,
        scenario: &Scenario,
    ) -> Result<Test> {
        let builder = &self.runner.host.builder;
        let rules = &declared.rules;
        let mut invocation = self.invocation(self.input(declared)?, rules)?;
        let mut setup = None;
        if let Some(DeclaredCommand {
            line,
            shell,
            shown,
            setup: setup_line,
        }) = &scenario.command
        {
            let mut command = builder.shell_command(line, *shell)?;
            command.shown = shown.clone().unwrap_or(command.shown);
            let started_by_scripts = self.programs_in_scripts(&line.value, &invocation)?;
            command.program_names.extend(started_by_scripts);
            invocation.command = Some(command);
            if let Some(line) = setup_line {
                setup = Some(Invocation {
                    command: Some(builder.shell_command(line, *shell)?),
                    ..Invocation::default()
                });
            }
        }
        for channel in scenario.outputs.keys() {
            if let Channel::File(name) = channel {
                invocation.creates.push(name.clone());
            }
        }
        if let Some(suite) = &scenario.suite {
            suite::prepare(suite, scenario, &declared.name, builder, &mut invocation)?;
        }
        if scenario.memory_check {
            builder
                .valgrind()
                .map_err(|error| error.at(scenario.place.clone()))?;
        }

        let mut test = self.assemble(&declared.name, invocation, Content::empty(), rules);
        test.is_sample = declared.is_sample;
        test.setup = setup;
        let mut downloads = scenario.downloads.iter();
        let missing = downloads.find(|download| !builder.has_at_hand(&download.value));
        test.missing_download = missing.map(|download| download.place.clone());
        for (channel, output) in &scenario.outputs {
            let answer = self.answer_on(channel, output, &test, rules);
            let answer = answer.map_err(|error| error.at(output.place.clone()))?;
            if *channel == Channel::Stdout {
                test.answer = answer;
            } else {
                test.other_answers.insert(channel.clone(), answer);
            }
        }
        Ok(test)
    }

    /// Those that are started by the staff's shell scripts which `line` names.
    fn programs_in_scripts(&self, line: &str, invocation: &Invocation) -> Result<Vec<String>> {
        const LARGEST_SCRIPT: u64 = 64 * 1024;
        let provided = &self.plan.package.build_rules.staff.provided;
        let mut programs = Vec::new();
        for word in ShellLine::parse(line).words {
            let name = word.trim_start_matches("./");
            let of_test = invocation.files.get(name).and_then(Provided::content);
            let script = match (of_test, provided.get(name)) {
                (Some(content), _) => content.start(LARGEST_SCRIPT)?,
                (None, Some(bytes)) => Content::of_bytes(&bytes[..]).start(LARGEST_SCRIPT)?,
                (None, None) => continue,
            };
            if name.ends_with(".sh") || script.starts_with(b"#!") {
                programs.extend(ShellLine::parse(&text::decode(&script).text).own_programs());
            }
        }
        Ok(programs)
    }

    fn answer_on(
        &self,
        channel: &Channel,
        output: &ExpectedOutput,
        test: &Test,
        rules: &TestRules,
    ) -> Result<Content> {
        let comparison = output.settings.applied_to(self.plan.comparison(rules));
        let is_verbatim = self.plan.settings.is_verbatim();
        match (&output.text, comparison.matcher) {
            (Some(text), Matcher::Regex) => {
                comparison::compile_regex(&text.bytes()?, comparison.case).map_err(Error::input)?;
                Ok(text.clone())
            }
            (Some(text), _) => Ok(text.clone().verbatim_if(is_verbatim)),
            (None, Matcher::Regex) => Err(super::no_regex_from_reference()),
            (None, matcher) => {
                let written = self.written_by_reference(channel, test)?;
                Ok(written.verbatim_if(is_verbatim || matcher == Matcher::Exact))
            }
        }
    }

    fn written_by_reference(&self, channel: &Channel, test: &Test) -> Result<Content> {
        let invocation = &test.invocation;
        let solver = self.plan.tools.solver.as_ref();
        let Some(reference) = solver.and_then(|solver| solver.source()) else {
            return match channel {
                Channel::Stdout => self.solve(invocation),
                _ => Err(Error::input(format!(
                    "a built-in solver does not write {channel}"
                ))),
            };
        };
        let key = Digest::of("written by the reference")
            .with(&self.runner.build("reference", reference)?.key)
            .with(test.digest(&self.runner)?)
            .with(channel.to_string());
        let path = self.cached(&key, || {
            let run = self.runner.run("reference", reference, invocation)?;
            let exit = test.expected_exit();
            let has_ended_well = matches!(run.facts.exit, Exit::Code(code) if exit.allows(code));
            if run.facts.stop.is_some() || !has_ended_well {
                let help = "if that is how a right program ends here, say so with `exit`, and write \
                            stdout = { reference = true }";
                return Err(self.runner.failure("reference", reference, &run).with_help(help));
            }
            match run.written_to(channel) {
                Some(written) => Ok(Content::of_spool(written.clone())),
                None => Err(Error::input(format!("the reference did not create {channel}"))),
            }
        })?;
        Ok(Content::of_file(path))
    }
}
