//! The `[submissions]` of `problem.toml`: what each of the problem's submissions should earn.

use toml::Spanned;

use super::Reader;
use super::keys::{ExpectedScore, SubmissionTable};
use crate::model::scoring::FULL_SCORE;
use crate::model::verdict::Verdict;
use crate::package::expectation::{Claims, GroupClaim};
use crate::package::{Expectation, Package};
use crate::support::error::Result;
use crate::support::text::number;

impl Reader<'_> {
    pub(super) fn add_claims(&self, package: &mut Package) -> Result<()> {
        for (name, table) in &self.keys.submissions {
            let claims = Claims {
                score: self.claimed_score(table, package)?,
                groups: self.claims_on_groups(table, package)?,
            };
            let submissions = &mut package.submissions;
            // A copy that is handed out, or built in, has none.
            if submissions.is_empty() {
                continue;
            }
            let Some(position) = submissions.iter().position(|known| known.name == *name) else {
                let error = self
                    .file
                    .error(table, format!("there is no submission `{name}`"));
                return Err(
                    error.suggest(name, submissions.iter().map(|known| known.name.as_str()))
                );
            };
            submissions[position].expectation.claims = claims;
        }
        Ok(())
    }

    fn claimed_score(
        &self,
        table: &Spanned<SubmissionTable>,
        package: &Package,
    ) -> Result<Option<[f64; 2]>> {
        let [least, most] = match table.get_ref().score {
            None => return Ok(None),
            Some(ExpectedScore::Exactly(score)) => [score, score],
            Some(ExpectedScore::Between(ends)) => ends,
        };
        if !(0.0 <= least && least <= most && most.is_finite()) {
            let full = number(package.scoring.max_score.unwrap_or(FULL_SCORE));
            let message = format!(
                "`score` is a number from 0 to {full}, or the least and the most in that order"
            );
            return Err(self.file.error(table, message));
        }
        Ok(Some([least, most]))
    }

    fn claims_on_groups(
        &self,
        table: &Spanned<SubmissionTable>,
        package: &Package,
    ) -> Result<Vec<GroupClaim>> {
        let groups = || package.scoring.subgroups();
        let mut claims = Vec::new();
        for (name, verdicts) in &table.get_ref().groups {
            let Some(group) = groups().find(|group| group.name == *name) else {
                let error = self
                    .file
                    .error(table, format!("there is no group `{name}`"));
                return Err(error.suggest(name, groups().map(|group| group.name.as_str())));
            };
            let Some(verdicts) = verdicts_named(verdicts) else {
                let error = self
                    .file
                    .error(table, format!("`{verdicts}` is not a verdict"));
                return Err(error.with_help(
                    "write AC, WA, TLE, RE, MLE or OLE, several as in \"WA or TLE\", or rejected for any failure",
                ));
            };
            let tests = group.tests().into_iter();
            claims.push(GroupClaim {
                name: name.clone(),
                tests: tests
                    .map(|index| package.tests[index].name.clone())
                    .collect(),
                verdicts,
            });
        }
        claims.sort_by_key(|claim| groups().position(|group| group.name == claim.name));
        Ok(claims)
    }
}

fn verdicts_named(text: &str) -> Option<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for name in text.split(" or ") {
        let named = Expectation::of_folder(name.trim())?.verdicts;
        if named.is_empty() || named == [Verdict::CompileError] {
            return None;
        }
        verdicts.extend(named);
    }
    Some(verdicts)
}
