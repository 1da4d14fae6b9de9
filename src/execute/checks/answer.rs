//! What a run writes must match its answer. This is the check of a batch problem that has no checker,
//! and of standard error and created files in any.

use std::io;
use std::sync::Arc;

use super::{Check, Checks, Jury, Output};
use crate::execute::plan::Plan;
use crate::execute::ruling::{Fault, Ruling};
use crate::execute::test::Test;
use crate::model::comparison::{Comparison, Matcher, Wording};
use crate::model::content::Content;
use crate::model::invocation::Channel;
use crate::model::verdict::Verdict;
use crate::package::TestRules;
use crate::support::digest::Digest;
use crate::support::error::{Context, Result};
use crate::tools::ToolRunner;

const STEP: &str = "compare the output with the answer";

#[derive(Clone)]
struct MatchesAnswer {
    channel: Channel,
    comparison: Comparison,
    /// Where a package asks for exact spacing, it means that of the answer's own bytes.
    is_verbatim: bool,
    /// Whether a written test has only inherited its matcher. Under a problem's `ending`, its
    /// `stderr = ""` must still mean that nothing is written.
    is_inherited: bool,
}

pub fn for_test(plan: &Plan, rules: &TestRules) -> Checks {
    let usual = MatchesAnswer {
        channel: Channel::Stdout,
        comparison: plan.comparison(rules),
        is_verbatim: rules
            .comparison
            .is_some_and(|own| own.matcher == Matcher::Exact),
        is_inherited: false,
    };
    let is_left_to_checker = !plan.checkers_of(rules).is_empty();
    let Some(scenario) = &rules.scenario else {
        if !plan.package.protocol.is_batch() || is_left_to_checker {
            return Vec::new();
        }
        return vec![Arc::new(usual)];
    };
    let mut checks = Checks::new();
    for (channel, output) in &scenario.outputs {
        if *channel != Channel::Stdout || !is_left_to_checker {
            checks.push(Arc::new(MatchesAnswer {
                channel: channel.clone(),
                comparison: output.settings.applied_to(usual.comparison),
                is_inherited: output.settings.compare.is_none() && rules.comparison.is_none(),
                ..usual.clone()
            }));
        }
    }
    checks
}

impl MatchesAnswer {
    fn is_exact(&self) -> bool {
        self.comparison.matcher == Matcher::Exact
    }

    fn answer_of(&self, test: &Test) -> Content {
        let answer = test.answer_for(&self.channel);
        answer.clone().verbatim_if(self.is_verbatim)
    }

    fn comparison_for(&self, answer: &Content) -> Result<Comparison> {
        let mut comparison = self.comparison;
        if self.is_inherited
            && !comparison.matcher.is_whole()
            && comparison.matcher.finds_nothing_in(&answer.bytes()?)
        {
            comparison.matcher = Matcher::Tokens;
        }
        Ok(comparison)
    }
}

impl Check for MatchesAnswer {
    fn check_output(&self, output: &Output<'_>, _: &mut Jury<'_>) -> Result<Ruling> {
        let channel = &self.channel;
        let Some(written) = output.written_to(channel) else {
            return Ok(
                Fault::new(Verdict::WrongAnswer, format!("did not create {channel}")).into(),
            );
        };
        let answer = self.answer_of(output.test);
        let comparison = self.comparison_for(&answer)?;
        let compare_with = |answer: &Content| {
            let open_answer = || answer.reader().map_err(io::Error::other);
            comparison
                .compare(open_answer, || written.reader())
                .trying_to(STEP)
        };
        let Some(explanation) = compare_with(&answer)? else {
            return Ok(Ruling::accepted());
        };
        // Tidying the answer must not fail an output that is its file, byte for byte.
        if self.is_exact() && compare_with(&answer.verbatim())?.is_none() {
            return Ok(Ruling::accepted());
        }
        let mut message = explanation.mismatch.describe(Wording::FOR_SUBMISSION);
        if *channel != Channel::Stdout {
            message = format!("{channel}: {message}");
        }
        Ok(Ruling::from(Fault {
            hint: explanation.hint,
            mismatch: Some(explanation.mismatch),
            diff: Some(explanation.diff),
            ..Fault::new(Verdict::WrongAnswer, message)
        }))
    }

    fn digest(&self, test: &Test, _: &ToolRunner<'_>) -> Result<Digest> {
        let Self {
            channel,
            comparison,
            is_verbatim,
            is_inherited,
        } = self;
        let mut digest = Digest::of("matches answer")
            .with(channel.to_string())
            .with(comparison)
            .with(is_verbatim)
            .with(is_inherited);
        if self.is_exact() {
            digest.add(self.answer_of(test).verbatim().sha256()?);
        }
        Ok(digest)
    }
}
