//! Finds a small input for each mistake of a class. The staff see it with the mistake, and a student
//! may be shown it in place of the hidden test that they failed.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::journal::{Journal, Record};
use crate::execute::{Task, Test};
use crate::model::mistakes;
use crate::model::results::{SubmissionResult, TestResult};
use crate::model::verdict::Verdict;
use crate::support::error::Result;
use crate::workflow::stress::Search;
use crate::workflow::{Observer, Stage};

/// One search for each. Shrinking often ends on the same few inputs, so more would seldom help.
const SEEDS: [u64; 3] = [1_000_003, 2_000_006, 3_000_009];
/// Unless more is asked for, only so many of the mistakes that students share are looked into.
const MOST_UNASKED_SEARCHES: usize = 10;
const UNASKED_BUDGET: Duration = Duration::from_secs(1);

pub struct Hunt<'a> {
    pub journal: &'a Journal,
    /// Without it, no student is given a counterexample.
    pub budget_for_feedback: Option<Duration>,
    pub stage: &'a Stage<'a>,
    pub observer: &'a dyn Observer,
}

pub struct Judged<'a> {
    pub task: &'a Task<'a>,
    pub record: &'a mut Record,
}

impl Hunt<'_> {
    /// Gives the shrunk inputs by the ids of their mistakes. A record is left with a counterexample
    /// only if that is for its student.
    ///
    /// A fault of a problem's own programs here costs feedback, but never a grade.
    pub fn go_through(&self, mut judged: Vec<Judged<'_>>) -> Result<HashMap<String, TestResult>> {
        let id_of = |index: usize| {
            let Judged { task, record } = &judged[index];
            can_search(task, &record.result).then(|| mistakes::id_of(&record.result))?
        };
        let mut groups = mistakes::largest_first(0..judged.len(), id_of);
        if self.budget_for_feedback.is_none() {
            groups.retain(|(_, members)| members.len() > 1);
            groups.truncate(MOST_UNASKED_SEARCHES);
        }

        let mut shrunk_inputs = HashMap::new();
        let mut first_fault = None;
        for (id, members) in groups {
            let mut known = None;
            for (position, index) in members.into_iter().enumerate() {
                let member = &mut judged[index];
                if position > 0 && !self.is_for_feedback(member) {
                    continue;
                }
                if let Err(error) = self.renew(member, &mut known) {
                    member.task.executor.host.cancel.check()?;
                    member.record.counterexample = None;
                    first_fault.get_or_insert(error);
                }
                if let Some(found) = &member.record.counterexample {
                    shrunk_inputs.entry(id.clone()).or_insert(found.clone());
                }
            }
        }
        for member in &mut judged {
            if !self.is_for_feedback(member) {
                member.record.counterexample = None;
            }
        }
        if let Some(fault) = first_fault {
            let warning = format!("some mistakes have no counterexample: {fault}");
            self.observer.warning(&warning);
        }
        Ok(shrunk_inputs)
    }

    /// A student who failed a sample already has an input to work on.
    fn is_for_feedback(&self, member: &Judged<'_>) -> bool {
        let result = &member.record.result;
        self.budget_for_feedback.is_some()
            && can_search(member.task, result)
            && result.failures().all(|test| !test.sample)
    }

    /// Searches, unless the record has the outcome of the same search with the same tools, or the
    /// program fails the input that is `known` for its mistake.
    fn renew(&self, member: &mut Judged<'_>, known: &mut Option<Test>) -> Result<()> {
        let Judged { task, record } = member;
        let executor = task.executor;
        let budget = self.budget_for_feedback.unwrap_or(UNASKED_BUDGET);
        let tools = executor.plan.tools.prepare(&executor.maker.runner)?;
        let search = Some(tools.with(budget).hex());
        if record.search == search {
            return Ok(());
        }
        let student = record.result.student.as_deref().unwrap_or_default();
        self.stage.doing(&format!("a counterexample for {student}"));
        record.counterexample = find(task, budget, known)?;
        record.search = search;
        self.journal.append(record)
    }
}

fn can_search(task: &Task<'_>, result: &SubmissionResult) -> bool {
    let plan = task.executor.plan;
    !plan.tools.drawn_families().is_empty()
        && plan.can_judge_fresh_inputs()
        && result.verdict != Verdict::JudgeError
        && result.failures().any(shows_on_small_input)
}

fn shows_on_small_input(test: &TestResult) -> bool {
    matches!(test.verdict, Verdict::WrongAnswer | Verdict::RunTimeError)
}

/// The result is always this program's own, so that no student is shown another's output.
fn find(task: &Task<'_>, budget: Duration, known: &mut Option<Test>) -> Result<Option<TestResult>> {
    let built = task.executor.build_submission(&task.source, task.tests);
    let program = built.map_err(|error| error.into_error("submission", &task.source))?;
    if let Some(test) = known {
        let result = task.executor.run_test(&program, test)?;
        if shows_on_small_input(&result) {
            return Ok(Some(result));
        }
    }
    for seed in SEEDS {
        let search = Search::new(task.executor, seed)?;
        let searched = search.find(&program, 0..usize::MAX, Instant::now() + budget, &|| {})?;
        let Some(found) = searched.counterexample else {
            break;
        };
        let shrunk = search.shrink(&program, found, Instant::now() + budget)?;
        if !is_a_hidden_input(&shrunk.test.input().bytes()?, task.tests)? {
            known.get_or_insert(shrunk.test);
            return Ok(Some(shrunk.result));
        }
    }
    Ok(None)
}

/// White space aside.
fn is_a_hidden_input(input: &[u8], tests: &[Test]) -> Result<bool> {
    // Enough of a hidden input to hold the same tokens, however it is spaced.
    let enough = 8 * input.len() as u64 + 4096;
    for test in tests.iter().filter(|test| !test.is_sample) {
        if tokens(&test.input().start(enough)?).eq(tokens(input)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
}
