//! The unit-test suites of `problem.toml`, and the files that each needs.

use std::path::Path;
use std::sync::Arc;

use toml::Spanned;

use super::Reader;
use super::test_keys::{CaseTable, TestTable};
use crate::build::{Files, StaffRules, SuiteCode, analysis};
use crate::model::provided::ProvidedFiles;
use crate::model::suite::Framework;
use crate::package::formats::scenario_parts::add_files_at;
use crate::package::{Suite, SuiteRunner};
use crate::support::error::Result;
use crate::support::files;

const SOURCE_EXTENSIONS: [&str; 6] = ["py", "java", "c", "cc", "cpp", "cxx"];

impl Reader<'_> {
    /// A file that `arguments` name is added to `own_files` unless it is provided.
    pub(super) fn suite(
        &self,
        table: &Spanned<TestTable>,
        staff: &StaffRules,
        arguments: &mut Vec<String>,
        own_files: &mut ProvidedFiles,
    ) -> Result<Suite> {
        let keys = table.get_ref();
        let mut named = Vec::new();
        let runner = match keys.suite {
            None => {
                let report = keys.report.as_deref().unwrap_or_default();
                SuiteRunner::Reporting(self.inner_path(table, report)?)
            }
            Some(framework) if keys.command.is_some() => SuiteRunner::Started(framework),
            Some(framework) => {
                let mut sources = Vec::new();
                for argument in arguments.iter() {
                    if let Some(name) = self.file_named_by(argument, table, staff, own_files)? {
                        named.push(argument.clone());
                        sources.push(name);
                    }
                }
                if framework == Framework::Pytest {
                    SuiteRunner::Started(framework)
                } else {
                    arguments.retain(|argument| !named.contains(argument));
                    let code = SuiteCode::new(framework, take_code(own_files)?, sources);
                    SuiteRunner::Compiled(Arc::new(code))
                }
            }
        };
        Ok(Suite {
            runner,
            files: named,
            is_counted: false,
            listed_cases: keys.cases.iter().map(CaseTable::to_case).collect(),
        })
    }

    /// Its name in the run's folder. None for an option, or an option's value.
    fn file_named_by(
        &self,
        argument: &str,
        table: &Spanned<TestTable>,
        staff: &StaffRules,
        own_files: &mut ProvidedFiles,
    ) -> Result<Option<String>> {
        // pytest's `test_lists.py::TestPush` names a part of a file.
        let path = argument.split("::").next().unwrap_or_default();
        let Some(path) = self
            .inner_path(table, path)
            .ok()
            .filter(|_| !path.starts_with('-'))
        else {
            return Ok(None);
        };
        let mut spellings = vec![path.clone()];
        if table.get_ref().suite == Some(Framework::Junit) {
            // A class need not lie in the folder of its package.
            let class = path.rsplit('.').next().unwrap_or_default();
            spellings.extend([path.replace('.', "/"), class.to_owned()].map(|name| name + ".java"));
        }
        for spelling in &spellings {
            let mut at_hand = own_files.keys().chain(staff.provided.keys());
            let is_meant =
                |name: &&String| Path::new(name).ends_with(spelling) && spelling.ends_with(".java");
            if let Some(name) = at_hand.clone().find(is_meant) {
                return Ok(Some(name.clone()));
            }
            if at_hand.any(|name| Path::new(name).starts_with(spelling)) {
                return Ok(Some(spelling.clone()));
            }
        }

        let beside = spellings
            .into_iter()
            .find(|name| self.root.join(name).exists());
        let Some(name) = beside.or(is_a_source(&path).then_some(path)) else {
            return Ok(None);
        };
        let setting = table.get_ref().args.as_ref().expect("it has an argument");
        let full_path = self.use_path(setting, &name)?;
        self.refuse_secrets_in(&full_path, setting)?;
        add_files_at(&full_path, &name, own_files)?;
        Ok(Some(name))
    }
}

fn is_a_source(name: &str) -> bool {
    SOURCE_EXTENSIONS.contains(&files::extension_of(Path::new(name)).as_str())
}

/// What the compiler needs is of no use to the run.
fn take_code(own_files: &mut ProvidedFiles) -> Result<Files> {
    let is_code = |name: &String| {
        is_a_source(name) || analysis::is_header(Path::new(name)) || name.ends_with(".jar")
    };
    let mut code = Files::new();
    for (name, provided) in own_files.extract_if(.., |name, _| is_code(name)) {
        if let Some(content) = provided.content() {
            code.insert(name, content.bytes()?);
        }
    }
    Ok(code)
}
