//! Looks for a failure that the whole class shares. Where no reference has shown that the problem
//! works, that is more likely the problem's fault than everybody's.

use super::grades::Standing;
use crate::execute::Task;
use crate::model::compiler_messages;
use crate::model::verdict::Verdict;
use crate::support::error::Error;
use crate::workflow::Observer;

/// `task` is any student's for this problem, and `standings` are the whole class's.
pub fn doubt_problem(
    id: &str,
    task: &Task<'_>,
    mut standings: Vec<&mut Standing>,
    observer: &dyn Observer,
) {
    if task.executor.reference_as_student().is_some() {
        return;
    }
    standings.retain(|standing| matches!(standing, Standing::Judged(_)));
    let staff = &task.executor.plan.package.build_rules.staff;
    if staff.bears_on_the_build()
        && let Some(error) = shared_compile_error(&standings)
    {
        for standing in standings {
            *standing = Standing::Unclear(format!("no program of the class builds: {error}"));
        }
        observer.warning(&format!(
            "{id}: every program fails to build in the same way, so the fault may be the \
             problem's, and nobody has a grade: {error}\nhelp: correct its settings or \
             files, or give it a `reference` to show that they work"
        ));
        return;
    }
    for test in task.tests {
        if let Some(scenario) = &test.scenario
            && all_fail_alike(&standings, &test.name)
        {
            let doubt = Error::input("every program fails this test in the same way");
            observer.warning(&format!(
                "{}\nhelp: see that the test is right, or give the problem a `reference` that \
                 passes it",
                doubt.at(scenario.place.clone()).message()
            ));
        }
    }
}

fn shared_compile_error(standings: &[&mut Standing]) -> Option<String> {
    shared_by(standings.iter().map(|standing| compile_error_in(standing)))?
}

/// Whether several programs were run on this test, and all failed it with one message.
fn all_fail_alike(standings: &[&mut Standing], test: &str) -> bool {
    let runs = standings.iter().filter_map(|standing| match &**standing {
        Standing::Judged(record) => record.result.tests.iter().find(|run| run.name == test),
        _ => None,
    });
    shared_by(runs.map(|run| (run.verdict, &run.message)))
        .is_some_and(|(verdict, _)| !matches!(verdict, Verdict::Accepted | Verdict::JudgeError))
}

/// The one value, if there are at least two and all are equal.
fn shared_by<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let (first, second) = (values.next()?, values.next()?);
    (second == first && values.all(|value| value == first)).then_some(first)
}

/// The line of the compiler's that says most.
fn compile_error_in(standing: &Standing) -> Option<String> {
    let Standing::Judged(record) = standing else {
        return None;
    };
    let result = &record.result;
    let messages = result
        .message
        .as_ref()
        .filter(|_| result.verdict == Verdict::CompileError)?;
    Some(compiler_messages::first_error(messages).to_owned())
}
