//! Shares out the tests and the points among the `[[groups]]` of `problem.toml`.

use toml::Spanned;

use super::Reader;
use crate::model::scoring::{Group, Member};
use crate::package::formats::own_file::{GroupTable, Scoring};
use crate::package::{DeclaredTest, Pattern, ValidatorArguments};
use crate::support::error::{Error, Result};

const MOST_POINTS: f64 = 1e9;

impl Reader<'_> {
    /// Puts each test in the first group that takes it. Samples that no group takes form a group
    /// with no points. Returns the scoring, and the tests in the order in which it lists them.
    pub(super) fn arrange_in_groups(
        &self,
        mut ungrouped: Vec<DeclaredTest>,
    ) -> Result<(Group, Vec<DeclaredTest>)> {
        let tables = &self.keys.groups;
        let mut tests_by_table = Vec::new();
        for table in tables {
            tests_by_table.push(self.take_tests_of(table, &mut ungrouped)?);
        }
        let (samples, strays): (Vec<DeclaredTest>, Vec<DeclaredTest>) =
            ungrouped.into_iter().partition(|test| test.is_sample);

        let mut ordered = Vec::new();
        let mut groups = Vec::new();
        if !samples.is_empty() {
            groups.push(group_of(&sample_table(), samples, &mut ordered));
        }
        for (table, tests) in tables.iter().zip(tests_by_table) {
            self.check_group(table, &tests, &groups)?;
            groups.push(group_of(table.get_ref(), tests, &mut ordered));
        }
        self.refuse_strays(&strays)?;

        let total = groups.iter().filter_map(|group| group.max_score).sum();
        if total <= 0.0 {
            let error = self.file.error(&tables[0], "no group has points");
            return Err(error.with_help("give at least one group `points`"));
        }
        let members = groups.into_iter().map(Member::from).collect();
        Ok((Group::sum_of(members, total), ordered))
    }

    fn take_tests_of(
        &self,
        table: &Spanned<GroupTable>,
        tests: &mut Vec<DeclaredTest>,
    ) -> Result<Vec<DeclaredTest>> {
        let keys = table.get_ref();
        let patterns = match &keys.tests {
            Some(patterns) => patterns.clone(),
            None => vec![globset::escape(&keys.name)],
        };
        let mut matchers = Vec::new();
        for glob in &patterns {
            let matcher = Pattern::new(glob).map_err(|cause| self.file.error(table, cause))?;
            matchers.push(matcher);
        }
        let is_taken =
            |test: &mut DeclaredTest| matchers.iter().any(|matcher| matcher.matches(&test.name));
        Ok(tests.extract_if(.., is_taken).collect())
    }

    fn check_group(
        &self,
        table: &Spanned<GroupTable>,
        tests: &[DeclaredTest],
        earlier: &[Group],
    ) -> Result<()> {
        let keys = table.get_ref();
        let name = &keys.name;
        let earlier_names: Vec<&str> = earlier.iter().map(|group| group.name.as_str()).collect();
        for needed in &keys.depends_on {
            if !earlier_names.contains(&needed.as_str()) {
                let message =
                    format!("`{name}` depends on `{needed}`, which is not an earlier group");
                return Err(self
                    .file
                    .error(table, message)
                    .suggest(needed, earlier_names));
            }
        }
        if tests.is_empty() {
            let message = format!("the group `{name}` has no tests");
            let help =
                format!("put them in tests/{name}/, or name them with tests = [\"pattern\"]");
            return Err(self.file.error(table, message).with_help(help));
        }
        if earlier_names.contains(&name.as_str()) {
            let message = format!("there are two groups named `{name}`");
            return Err(self
                .file
                .error(table, message)
                .with_help("rename one of them"));
        }
        if !(0.0..=MOST_POINTS).contains(&keys.points) {
            let message = format!("the points of `{name}` must be between 0 and a billion");
            return Err(self.file.error(table, message));
        }
        Ok(())
    }

    fn refuse_strays(&self, strays: &[DeclaredTest]) -> Result<()> {
        let Some(stray) = strays.first() else {
            return Ok(());
        };
        let message = format!("the test `{}` is in no group", stray.name);
        let help = "move it to a group's folder, or add it to a group's `tests`";
        Err(Error::in_file(&self.file.path, message).with_help(help))
    }
}

fn sample_table() -> GroupTable {
    GroupTable {
        name: "sample".to_owned(),
        points: 0.0,
        tests: None,
        depends_on: Vec::new(),
        scoring: Scoring::All,
        validator_args: Vec::new(),
    }
}

/// Moves `tests` to the end of `ordered`, where the group refers to them by index.
fn group_of(
    table: &GroupTable,
    tests: Vec<DeclaredTest>,
    ordered: &mut Vec<DeclaredTest>,
) -> Group {
    let points_of_test = match table.scoring {
        Scoring::Each => table.points / tests.len() as f64,
        Scoring::All => table.points,
    };
    let mut members = Vec::new();
    for mut test in tests {
        test.rules.points = points_of_test;
        test.rules.validator_arguments =
            vec![ValidatorArguments::for_all(table.validator_args.clone())];
        members.push(Member::Test(ordered.len()));
        ordered.push(test);
    }
    let unnamed = match table.scoring {
        Scoring::Each => Group::sum_of(members, table.points),
        Scoring::All => Group {
            members,
            max_score: Some(table.points),
            ..Group::default()
        },
    };
    Group {
        name: table.name.clone(),
        depends_on: table.depends_on.clone(),
        ..unnamed
    }
}
