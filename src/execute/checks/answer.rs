//! The output must match the answer. This is the check of a batch problem that has no checker.

use std::io;
use std::sync::Arc;

use super::{Check, Checks, Jury, Output};
use crate::execute::plan::Plan;
use crate::execute::ruling::{Fault, Ruling};
use crate::model::comparison::{self, Comparison, Spacing, Wording};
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
            .is_some_and(|own| own.spacing == Spacing::Exact),
    })]
}

impl Check for MatchesAnswer {
    fn check_output(&self, output: &Output<'_>, _: &mut Jury<'_>) -> Result<Ruling> {
        let mut answer = output.test.answer.clone();
        if self.is_verbatim {
            answer = answer.verbatim();
        }
        let difference = self
            .comparison
            .first_difference(answer.reader()?, output.text.reader())
            .trying_to(STEP)?;
        let Some(difference) = difference else {
            return Ok(Ruling::accepted());
        };

        let open_answer = || answer.reader().map_err(io::Error::other);
        let explanation = comparison::explain(self.comparison, difference, open_answer, || {
            output.text.reader()
        })
        .trying_to(STEP)?;
        Ok(Ruling::from(Fault {
            verdict: Verdict::WrongAnswer,
            message: explanation.mismatch.describe(Wording::FOR_SUBMISSION),
            hint: explanation.hint,
            mismatch: Some(explanation.mismatch),
            diff: Some(explanation.diff),
        }))
    }

    fn digest(&self, _: &ToolRunner<'_>) -> Result<Digest> {
        let Self {
            comparison,
            is_verbatim,
        } = self;
        Ok(Digest::of("matches answer")
            .with(comparison)
            .with(is_verbatim))
    }
}
