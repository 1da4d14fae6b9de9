//! Sample talks with an interactor, for people to read.

use schemars::JsonSchema;
use serde::Serialize;

use crate::execute::{Executor, Plan};
use crate::host::Host;
use crate::model::dialogue;
use crate::support::error::{Error, Result};
use crate::support::{files, text};

#[derive(Serialize, JsonSchema)]
pub struct Exchange {
    /// That of its sample.
    pub name: String,
    /// What a right solution `sent:` and `got:`, line by line.
    pub dialogue: String,
}

/// Those that the package has written down, or else those of a right solution on the samples.
pub fn sample_exchanges(host: &Host, plan: &Plan) -> Result<Vec<Exchange>> {
    let package = &plan.package;
    let mut exchanges = Vec::new();
    for path in &package.sample_exchanges {
        exchanges.push(Exchange {
            name: format!("sample/{}", files::stem_of(path)),
            dialogue: dialogue::of_kattis_interaction(&text::read_text(path)?),
        });
    }
    let Some(solution) = package.right_solution() else {
        return Ok(exchanges);
    };
    if !exchanges.is_empty() || package.protocol.interactor().is_none() {
        return Ok(exchanges);
    }
    let plan = plan.clone().showing_everything();
    let executor = Executor::new(host, &plan)?;
    let program = executor.maker.runner.build("solution", solution)?;
    for declared in plan.tests.iter().filter(|test| test.is_sample) {
        let result = executor.run_test(&program, &executor.maker.test(declared)?)?;
        if !result.verdict.is_accepted() {
            let cause = result.message.unwrap_or_default();
            let message = format!(
                "this solution gets {} on {}: {cause}",
                result.verdict, result.name
            );
            return Err(Error::in_file(&solution.path, message));
        }
        exchanges.push(Exchange {
            name: result.name,
            dialogue: result.evidence.unwrap_or_default().dialogue,
        });
    }
    Ok(exchanges)
}
