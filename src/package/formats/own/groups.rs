//! Shares out the tests among the `[[groups]]` of `problem.toml`.

use std::collections::HashSet;

use toml::Spanned;

use super::Reader;
use super::arrangement::{Arrangement, Members};
use super::cases::{Tests, quoted_pattern};
use super::keys::{GroupTable, Scoring};
use crate::model::finding::Finding;
use crate::model::scoring::{Group, Member};
use crate::package::{DeclaredTest, Package, Pattern};
use crate::support::error::{Error, Result};

pub(super) const MOST_POINTS: f64 = 1e9;
const SAMPLE_GROUP: &str = "sample";

impl Reader<'_> {
    /// Gives the package its tests, in the order in which its scoring lists them.
    pub(super) fn score(&self, tests: Tests, package: &mut Package) -> Result<()> {
        let has_own_points = tests.all.iter().any(|test| test.rules.scenario.is_some());
        package.has_points =
            !tests.all.is_empty() && (has_own_points || !self.keys.groups.is_empty());
        if !package.has_points {
            package.scoring = Group::pass_fail(tests.all.len());
            package.tests = tests.all;
            return Ok(());
        }
        (package.scoring, package.tests) = self.arrange_in_groups(tests, &mut package.findings)?;
        Ok(())
    }

    /// Puts each test in the first group that takes it, and in any other that lists its very name.
    /// Samples that no group takes form a group with no points. A written test that none takes is a
    /// group of its own, and where there are no groups so is every test.
    fn arrange_in_groups(
        &self,
        tests: Tests,
        findings: &mut Vec<Finding>,
    ) -> Result<(Group, Vec<DeclaredTest>)> {
        let tables = &self.keys.groups;
        let Tests {
            all: tests,
            states_its_worth,
        } = tests;
        let mut is_taken = states_its_worth.clone();
        let mut members_by_table = Vec::new();
        for table in tables {
            let members = self.take_tests_of(table, &tests, &mut is_taken, findings)?;
            if let Some(&index) = members.iter().find(|&&index| states_its_worth[index]) {
                let message = format!("the test `{}` has points of its own", tests[index].name);
                return Err(self
                    .file
                    .error(table, message)
                    .with_help("remove those, or take it out of this group"));
            }
            members_by_table.push(members);
        }
        let (singles, others): (Members, Members) = (0..tests.len())
            .filter(|&index| !is_taken[index] || states_its_worth[index])
            .partition(|&index| tests[index].rules.scenario.is_some() || tables.is_empty());
        let (samples, strays): (Members, Members) = others
            .into_iter()
            .partition(|&index| tests[index].is_sample);

        self.add_included_tests(&mut members_by_table, &samples)?;

        let mut arrangement = Arrangement::new(&tests);
        for (table, members) in tables.iter().zip(&members_by_table) {
            arrangement.note_points(table.get_ref(), members);
        }
        let mut groups = Vec::new();
        if !samples.is_empty() {
            groups.push(arrangement.group_of(&sample_table(), &samples));
        }
        for (table, members) in tables.iter().zip(&members_by_table) {
            self.check_group(table, members, &groups)?;
            groups.push(arrangement.group_of(table.get_ref(), members));
        }
        if let Some(&stray) = strays.first() {
            return Err(self.stray_test(&tests[stray]));
        }

        for index in singles {
            groups.push(arrangement.group_of_one(index));
        }

        let counted = groups.iter().filter(|group| !group.is_extra);
        let total = counted.filter_map(|group| group.max_score).sum();
        if total <= 0.0 {
            return Err(self.no_points());
        }
        let members = groups.into_iter().map(Member::from).collect();
        Ok((Group::sum_of(members, total), arrangement.ordered))
    }

    /// `samples` are those that no group has taken.
    fn add_included_tests(
        &self,
        members_by_table: &mut [Members],
        samples: &Members,
    ) -> Result<()> {
        let mut earlier: Vec<(&str, Members)> = Vec::new();
        if !samples.is_empty() {
            earlier.push((SAMPLE_GROUP, samples.clone()));
        }
        for (table, members) in self.keys.groups.iter().zip(members_by_table) {
            let GroupTable { name, include, .. } = table.get_ref();
            let mut all = Members::new();
            for wanted in include {
                let Some((_, included)) = earlier.iter().find(|(name, _)| name == wanted) else {
                    let message =
                        format!("`{name}` includes `{wanted}`, which is not an earlier group");
                    let known = earlier.iter().map(|(name, _)| *name);
                    return Err(self.file.error(table, message).suggest(wanted, known));
                };
                all.extend(included);
            }
            all.append(members);
            let mut seen = HashSet::new();
            all.retain(|&index| seen.insert(index));
            earlier.push((name, all.clone()));
            *members = all;
        }
        Ok(())
    }

    fn take_tests_of(
        &self,
        table: &Spanned<GroupTable>,
        tests: &[DeclaredTest],
        is_taken: &mut [bool],
        findings: &mut Vec<Finding>,
    ) -> Result<Members> {
        let keys = table.get_ref();
        let patterns = match &keys.tests {
            Some(patterns) => patterns.clone(),
            None => vec![globset::escape(&keys.name)],
        };
        let needs_own_tests = keys.tests.is_some() || keys.include.is_empty();
        let mut members = Members::new();
        for glob in &patterns {
            let matcher = Pattern::new(glob).map_err(|cause| self.file.error(table, cause))?;
            let is_listed = |index: usize| keys.tests.is_some() && tests[index].name == *glob;
            let mut matched: Members = (0..tests.len())
                .filter(|&index| is_listed(index) || matcher.matches(&tests[index].name))
                .collect();
            let matches_any = !matched.is_empty();
            matched.retain(|&index| is_listed(index) || !is_taken[index]);
            if matches_any && matched.is_empty() {
                findings.push(self.already_taken(table, glob));
            } else if !matches_any && needs_own_tests {
                findings.push(self.matches_no_test(table, glob, tests));
            }
            members.extend(matched);
        }
        members.sort_unstable();
        members.dedup();
        for &index in &members {
            is_taken[index] = true;
        }
        Ok(members)
    }

    fn already_taken(&self, table: &Spanned<GroupTable>, glob: &str) -> Finding {
        let message = format!(
            "the tests of `{}` are in earlier groups, so they do not count for `{}`",
            quoted_pattern(glob),
            table.get_ref().name
        );
        let help = "name those groups in `include`, or list the tests by their whole names";
        self.unmatched(table, message).with_help(help)
    }

    fn check_group(
        &self,
        table: &Spanned<GroupTable>,
        tests: &Members,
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

    fn no_points(&self) -> Error {
        match (self.keys.groups.first(), self.keys.tests.first()) {
            (Some(group), _) => {
                let error = self.file.error(group, "no group has points");
                error.with_help("give at least one group `points`")
            }
            (None, Some(test)) => self
                .file
                .error(test, "no test has points, apart from extra credit"),
            (None, None) => Error::in_file(self.root, "no test has points"),
        }
    }

    fn stray_test(&self, stray: &DeclaredTest) -> Error {
        let message = format!("the test `{}` is in no group", stray.name);
        let help = "move it to a group's folder, or add it to a group's `tests`";
        Error::in_file(&self.file.path, message).with_help(help)
    }
}

fn sample_table() -> GroupTable {
    GroupTable {
        name: SAMPLE_GROUP.to_owned(),
        points: 0.0,
        tests: None,
        include: Vec::new(),
        depends_on: Vec::new(),
        scoring: Scoring::All,
        validator_args: Vec::new(),
    }
}
