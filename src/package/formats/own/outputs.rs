//! What a test in `problem.toml` expects a run to write.

use toml::Spanned;

use super::Reader;
use super::test_keys::{OutputTable, TestTable, TextOr};
use crate::model::comparison::Matcher;
use crate::model::settings::Settings;
use crate::package::ExpectedOutput;
use crate::package::formats::scenario_parts::as_written;
use crate::support::error::Result;

impl Reader<'_> {
    pub(super) fn has_a_solver(&self) -> bool {
        self.keys.reference.is_some() || self.keys.native.is_some()
    }

    pub(super) fn output_of_reference(&self, table: &Spanned<TestTable>) -> ExpectedOutput {
        ExpectedOutput {
            text: None,
            settings: table.get_ref().settings(),
            place: self.file.place(table),
        }
    }

    pub(super) fn expected_output(
        &self,
        setting: &Spanned<TextOr<OutputTable>>,
        test: &TestTable,
    ) -> Result<ExpectedOutput> {
        let mut output = ExpectedOutput {
            text: None,
            settings: test.settings(),
            place: self.file.place(setting),
        };
        let table = match setting.get_ref() {
            TextOr::Text(text) => {
                output.text = Some(as_written(text));
                return Ok(output);
            }
            TextOr::Table(table) => table,
        };

        let mut own = Settings {
            compare: table.compare,
            ignore_case: table.ignore_case,
            tolerance: table.tolerance,
            ..Settings::default()
        };
        match (&table.matchers()[..], &table.file, table.reference) {
            (&[(matcher, text)], None, false) if table.compare.is_none() => {
                if matcher.finds_nothing_in(text.as_bytes()) {
                    let message = format!("`{}` has nothing to look for here", matcher.name());
                    return Err(self.file.error(setting, message));
                }
                own.compare = Some(matcher);
                output.text = Some(as_written(text));
            }
            ([], Some(path), false) => output.text = Some(self.content_of(setting, path)?),
            ([], None, true) if self.has_a_solver() => {}
            ([], None, true) => {
                let error = self
                    .file
                    .error(setting, "there is no reference solution to give this");
                return Err(error.with_help("set `reference` above the first [[tests]]"));
            }
            _ => {
                let error = self
                    .file
                    .error(setting, "this must say in one way what is expected");
                return Err(error.with_help(
                    "give one of `file`, `reference`, `ending`, `numbers`, `contains` and `regex`; \
                     `compare` goes with the first two",
                ));
            }
        }
        output.settings = own.over(&output.settings);
        Ok(output)
    }
}

impl TestTable {
    fn settings(&self) -> Settings {
        Settings {
            compare: self.compare,
            ignore_case: self.ignore_case,
            tolerance: self.tolerance,
            ..Settings::default()
        }
    }
}

impl OutputTable {
    /// Those of its keys that are named after a matcher, with their texts.
    fn matchers(&self) -> Vec<(Matcher, &str)> {
        let keys = [
            (
                Matcher::Tokens,
                self.tokens.as_ref().map(|tokens| &tokens.0),
            ),
            (Matcher::Lines, self.lines.as_ref()),
            (Matcher::Exact, self.exact.as_ref()),
            (
                Matcher::Ending,
                self.ending.as_ref().map(|tokens| &tokens.0),
            ),
            (
                Matcher::Numbers,
                self.numbers.as_ref().map(|tokens| &tokens.0),
            ),
            (
                Matcher::Contains,
                self.contains.as_ref().map(|tokens| &tokens.0),
            ),
            (Matcher::Regex, self.regex.as_ref()),
        ];
        let given = keys.into_iter();
        given
            .filter_map(|(matcher, text)| Some((matcher, text?.as_str())))
            .collect()
    }
}
