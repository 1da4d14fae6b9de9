//! The output must match the answer. This is the check of a batch problem that has no checker.

use std::io;
use std::sync::Arc;

use super::{Check, Checks, Jury, Output};
use crate::execute::plan::Plan;
use crate::execute::ruling::{Fault, Ruling};
use crate::execute::test::Test;
use crate::model::comparison::{Comparison, Matcher, Wording};
use crate::model::content::Content;
use crate::model::verdict::Verdict;
use crate::package::TestRules;
use crate::support::digest::Digest;
use crate::support::error::{Context, Result};
use crate::tools::ToolRunner;

const STEP: &str = "compare the output with the answer";

struct MatchesAnswer {
    comparison: Comparison,
    /// Where a package asks for exact spacing, it means that of the answer's own bytes.
    is_verbatim: bool,
}

pub fn for_test(plan: &Plan, rules: &TestRules) -> Checks {
    if !plan.package.protocol.is_batch() || !plan.checkers().is_empty() {
        return Vec::new();
    }
    vec![Arc::new(MatchesAnswer {
        comparison: plan.comparison(rules),
        is_verbatim: rules
            .comparison
            .is_some_and(|own| own.matcher == Matcher::Exact),
    })]
}

impl MatchesAnswer {
    fn is_exact(&self) -> bool {
        self.comparison.matcher == Matcher::Exact
    }
}

impl Check for MatchesAnswer {
    fn check_output(&self, output: &Output<'_>, _: &mut Jury<'_>) -> Result<Ruling> {
        let answer = output.test.answer.clone().verbatim_if(self.is_verbatim);
        let compare_with = |answer: &Content| {
            let open_answer = || answer.reader().map_err(io::Error::other);
            let compared = self
                .comparison
                .compare(open_answer, || output.text.reader());
            compared.trying_to(STEP)
        };
        let Some(explanation) = compare_with(&answer)? else {
            return Ok(Ruling::accepted());
        };
        // Tidying the answer must not fail an output that is its file, byte for byte.
        if self.is_exact() && compare_with(&answer.verbatim())?.is_none() {
            return Ok(Ruling::accepted());
        }
        Ok(Ruling::from(Fault {
            verdict: Verdict::WrongAnswer,
            message: explanation.mismatch.describe(Wording::FOR_SUBMISSION),
            hint: explanation.hint,
            mismatch: Some(explanation.mismatch),
            diff: Some(explanation.diff),
        }))
    }

    fn digest(&self, test: &Test, _: &ToolRunner<'_>) -> Result<Digest> {
        let Self {
            comparison,
            is_verbatim,
        } = self;
        let mut digest = Digest::of("matches answer")
            .with(comparison)
            .with(is_verbatim);
        if self.is_exact() {
            digest.add(test.answer.clone().verbatim().sha256()?);
        }
        Ok(digest)
    }
}
