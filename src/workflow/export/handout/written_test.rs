//! Writes a public test as a `[[tests]]` table that needs no reference solution.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Serialize;
use toml::{Table, Value};

use super::non_empty;
use super::problem::{save_files, spelt_time};
use super::secrets::Secrets;
use crate::execute::Test;
use crate::model::content::Content;
use crate::model::invocation::Channel;
use crate::model::settings::Settings;
use crate::model::suite::Framework;
use crate::package::{CaseTable, DeclaredTest, ExpectedExit, Scenario, SuiteRunner};
use crate::support::error::Result;

/// In bytes. A longer text goes to a file.
const LONGEST_IN_PLACE: usize = 2000;

#[derive(Default, Serialize)]
pub struct TestKeys {
    name: String,
    public: bool,
    suite: Option<Framework>,
    args: Option<Vec<String>>,
    command: Option<String>,
    report: Option<String>,
    files: Option<Vec<String>>,
    stdin: Option<Value>,
    stdout: Option<Value>,
    stderr: Option<Value>,
    creates: Option<BTreeMap<String, Value>>,
    exit: Option<Value>,
    memory_check: Option<bool>,
    time_limit: Option<String>,
    hint: Option<String>,
    cases: Option<Vec<CaseTable>>,
}

pub struct Destination<'a> {
    pub problem: &'a Path,
    /// The folder in there for this test's own files.
    pub data: &'a str,
}

impl Destination<'_> {
    /// `declared` is one test, or all the cases of one suite. `test` is made from the first.
    pub fn write(
        &self,
        declared: &[&DeclaredTest],
        test: &Test,
        scenario: &Scenario,
        secrets: &Secrets,
    ) -> Result<TestKeys> {
        let mut keys = TestKeys {
            name: test.name.clone(),
            public: true,
            command: scenario
                .command
                .as_ref()
                .map(|command| command.line.value.clone()),
            files: non_empty(self.write_files(scenario, secrets)?),
            memory_check: scenario.memory_check.then_some(true),
            time_limit: scenario.time_limit.map(spelt_time),
            hint: scenario.hint.clone(),
            ..TestKeys::default()
        };
        if test.input().size() > 0 {
            keys.stdin = Some(self.text_or_file(test.input(), "stdin", &Settings::default())?);
        }
        let mut arguments = declared[0].rules.arguments.clone();
        if let Some(suite) = &scenario.suite {
            let cases = declared.iter().filter_map(|test| test.rules.case.as_ref());
            keys.cases = Some(cases.clone().map(CaseTable::of).collect());
            keys.name = cases
                .map(|case| case.suite.clone())
                .next()
                .unwrap_or(keys.name);
            keys.suite = suite.framework();
            match &suite.runner {
                SuiteRunner::Compiled(_) => arguments = [suite.files.clone(), arguments].concat(),
                SuiteRunner::Reporting(report) => keys.report = Some(report.clone()),
                SuiteRunner::Started(_) => {}
            }
        } else {
            self.add_expectations(&mut keys, test, scenario)?;
        }
        keys.args = non_empty(arguments);
        Ok(keys)
    }

    /// Gives the paths of those at the top.
    fn write_files(&self, scenario: &Scenario, secrets: &Secrets) -> Result<Vec<String>> {
        let folder = format!("{}/files", self.data);
        let mut given = Vec::new();
        for (name, item) in &scenario.files {
            let content = item.content().map(Content::bytes).transpose()?;
            if !secrets.holds(name, &content.unwrap_or_default()) {
                item.save(&self.problem.join(&folder).join(name))?;
                given.push(name);
            }
        }
        let code = scenario.suite.as_ref().and_then(|suite| suite.code());
        let mut code = code.map(|code| code.files.clone()).unwrap_or_default();
        code.retain(|name, content| !secrets.holds(name, content));
        save_files(&code, &self.problem.join(&folder))?;

        let names = given.into_iter().chain(code.keys());
        let tops: BTreeSet<&str> = names.filter_map(|name| name.split('/').next()).collect();
        Ok(tops.iter().map(|top| format!("{folder}/{top}")).collect())
    }

    fn add_expectations(
        &self,
        keys: &mut TestKeys,
        test: &Test,
        scenario: &Scenario,
    ) -> Result<()> {
        keys.exit = match scenario.exit {
            ExpectedExit::Zero => None,
            ExpectedExit::Stated(code) => Some(code.into()),
            ExpectedExit::Any => Some("any".into()),
        };
        for (channel, output) in &scenario.outputs {
            let file = match channel {
                Channel::Stdout => "stdout".to_owned(),
                Channel::Stderr => "stderr".to_owned(),
                Channel::File(name) => format!("creates/{name}"),
            };
            let expected = self.text_or_file(test.answer_for(channel), &file, &output.settings)?;
            match channel {
                Channel::Stdout => keys.stdout = Some(expected),
                Channel::Stderr => keys.stderr = Some(expected),
                Channel::File(name) => {
                    keys.creates
                        .get_or_insert_default()
                        .insert(name.clone(), expected);
                }
            }
        }
        Ok(())
    }

    /// `file` is its name if it has to be one. `settings` say how it is compared.
    fn text_or_file(&self, content: &Content, file: &str, settings: &Settings) -> Result<Value> {
        let bytes = content.bytes()?;
        let text = str::from_utf8(&bytes).ok();
        let text = text.filter(|text| text.len() <= LONGEST_IN_PLACE);
        let mut table = Table::new();
        match (text, settings.compare) {
            (Some(text), _) if !settings.changes_comparison() => return Ok(text.into()),
            (Some(text), Some(matcher)) if !matcher.finds_nothing_in(&bytes) => {
                table.insert(matcher.name().into(), text.into());
            }
            (_, matcher) => {
                let path = format!("{}/{file}", self.data);
                content.save(&self.problem.join(&path))?;
                table.insert("file".into(), path.into());
                table.extend(matcher.map(|matcher| ("compare".to_owned(), matcher.name().into())));
            }
        }
        table.extend(
            settings
                .ignore_case
                .map(|value| ("ignore_case".to_owned(), value.into())),
        );
        table.extend(
            settings
                .tolerance
                .map(|value| ("tolerance".to_owned(), value.into())),
        );
        Ok(table.into())
    }
}
