//! Learns which bounds the tests reach from the record that a testlib validator keeps.

use std::collections::BTreeMap;

use super::program::{VALIDATOR, ValidatorProgram};
use super::{Goals, ToolRunner, ValidInput};
use crate::build;
use crate::model::invocation::Channel;
use crate::package::TestRules;
use crate::support::error::Result;

const OPTION: &str = "--testOverviewLogFileName";
const RECORD_FILE: &str = "bounds.log";
const LONGEST_RECORD: u64 = 1 << 20;
/// For the lower bound and the upper.
const HIT_WORDS: [&str; 2] = ["min-value-hit", "max-value-hit"];
const END_NAMES: [&str; 2] = ["lower", "upper"];

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Bound { variable: String, end: usize },
    Feature(String),
}

#[derive(Debug, Default, PartialEq)]
struct Sighting {
    is_hit: bool,
    /// The value of a bound, as long as it has always been the same.
    value: Option<String>,
}

type Record = BTreeMap<Target, Sighting>;

impl Goals for ValidatorProgram {
    fn missed_by(&self, inputs: &[ValidInput<'_>], runner: &ToolRunner<'_>) -> Result<Vec<String>> {
        // Any other validator may take the option for a mistake.
        if !build::includes_testlib(&self.0.source, &runner.host.builder.languages) {
            return Ok(Vec::new());
        }
        let mut calls = Vec::new();
        for input in inputs {
            calls.extend(
                input
                    .test
                    .rules
                    .for_each_validation()
                    .map(|rules| (input, rules)),
            );
        }
        let records = runner.host.pool().map(&calls, |(input, rules)| {
            self.record_of(input, rules, runner)
        })?;

        // Other arguments, such as a group's, may mean other bounds.
        let mut by_arguments: BTreeMap<Vec<String>, Record> = BTreeMap::new();
        for ((_, rules), record) in calls.iter().zip(records) {
            merge(
                by_arguments
                    .entry(rules.arguments_for_validator(&self.0))
                    .or_default(),
                record,
            );
        }
        let are_of_samples = |arguments: &Vec<String>| {
            let mut own = calls
                .iter()
                .filter(|(_, rules)| rules.arguments_for_validator(&self.0) == *arguments);
            own.all(|(input, _)| input.test.is_sample)
        };
        let has_several = by_arguments.len() > 1;
        by_arguments.retain(|arguments, _| !(has_several && are_of_samples(arguments)));

        let mut missed = Vec::new();
        for (arguments, record) in &by_arguments {
            for (target, sighting) in record.iter().filter(|(_, sighting)| !sighting.is_hit) {
                missed.push(describe(target, sighting, arguments));
            }
        }
        Ok(missed)
    }
}

impl ValidatorProgram {
    fn record_of(
        &self,
        input: &ValidInput<'_>,
        rules: &TestRules,
        runner: &ToolRunner<'_>,
    ) -> Result<Record> {
        let mut invocation = self.invocation(input.content.clone(), rules)?;
        invocation
            .arguments
            .extend([OPTION, RECORD_FILE].map(String::from));
        invocation.creates.push(RECORD_FILE.to_owned());
        let run = runner.run(VALIDATOR, &self.0.source, &invocation)?;
        let written = run.written_to(&Channel::File(RECORD_FILE.to_owned()));
        let text = written
            .map(|file| file.start(LONGEST_RECORD))
            .unwrap_or_default();
        Ok(parse(&String::from_utf8_lossy(&text)))
    }
}

fn parse(text: &str) -> Record {
    let mut record = Record::new();
    for line in text.lines() {
        let Some((kind, rest)) = line.split_once('"') else {
            continue;
        };
        let Some((name, words)) = rest.rsplit_once("\":") else {
            continue;
        };
        let words = Vec::from_iter(words.split_whitespace());
        let bound = |end| Target::Bound {
            variable: name.to_owned(),
            end,
        };
        match kind.trim() {
            "" => {
                for (end, word) in HIT_WORDS.iter().enumerate() {
                    record.entry(bound(end)).or_default().is_hit = words.contains(word);
                }
            }
            "constant-bounds" => {
                for (end, &value) in words.iter().enumerate().filter(|(_, value)| **value != "?") {
                    record
                        .entry(bound(end))
                        .and_modify(|sighting| sighting.value = Some(value.to_owned()));
                }
            }
            "feature" => {
                record
                    .entry(Target::Feature(name.to_owned()))
                    .or_default()
                    .is_hit = words.contains(&"hit")
            }
            _ => {}
        }
    }
    record
}

fn merge(all: &mut Record, one: Record) {
    for (target, sighting) in one {
        let Some(so_far) = all.get_mut(&target) else {
            all.insert(target, sighting);
            continue;
        };
        so_far.is_hit |= sighting.is_hit;
        if so_far.value != sighting.value {
            so_far.value = None;
        }
    }
}

fn describe(target: &Target, sighting: &Sighting, arguments: &[String]) -> String {
    let goal = match (target, &sighting.value) {
        (Target::Bound { variable, .. }, Some(value)) => format!("{variable} = {value}"),
        (Target::Bound { variable, end }, None) => {
            format!("{variable} at its {} bound", END_NAMES[*end])
        }
        (Target::Feature(name), _) => format!("the feature `{name}`"),
    };
    match arguments {
        [] => goal,
        _ => format!("{goal} under `{}`", arguments.join(" ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hits_add_up_and_a_bound_that_differs_loses_its_value() {
        let mut all = parse(
            "\"n\": min-value-hit\n\"u\":\nfeature \"odd\":\nfeature \"even\": hit\n\
             constant-bounds \"n\": 1 100\nconstant-bounds \"u\": 1 1\nvariable \"n\"\n",
        );
        merge(
            &mut all,
            parse(
                "\"n\":\n\"u\": min-value-hit\nconstant-bounds \"n\": 1 100\nconstant-bounds \"u\": 1 7\n",
            ),
        );
        let missed = all.iter().filter(|(_, sighting)| !sighting.is_hit);
        let missed =
            Vec::from_iter(missed.map(|(target, sighting)| describe(target, sighting, &[])));
        assert_eq!(
            missed,
            ["n = 100", "u at its upper bound", "the feature `odd`"]
        );
    }
}
