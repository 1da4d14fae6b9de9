//! Calls a Kattis package's own grader, which gives the verdict and score of a group.

use super::ToolRunner;
use crate::build::Source;
use crate::model::content::Content;
use crate::model::invocation::Invocation;
use crate::model::scoring::Outcome;
use crate::model::verdict::Verdict;
use crate::support::error::Result;
use crate::support::text;

pub const ROLE: &str = "grader";

/// The grader reads a line such as `AC 10` for each member, and prints one for the group.
pub fn grade(
    runner: &ToolRunner<'_>,
    grader: &Source,
    arguments: &[String],
    members: &[Outcome],
) -> Result<Outcome> {
    let mut lines = String::new();
    for member in members {
        lines += &format!("{} {}\n", code_of(member.verdict), member.score);
    }
    let invocation = Invocation {
        input: Content::of_bytes(lines.into_bytes()),
        ..Invocation::with_arguments(arguments.to_vec())
    };
    let run = runner.run(ROLE, grader, &invocation)?;
    let reply = run.stdout.start(256);
    match parse_reply(&reply) {
        Some(outcome) if run.facts.succeeded() => Ok(outcome),
        _ => {
            let printed = text::escape(reply.trim_ascii());
            let help = format!("it printed `{printed}`, and must print a verdict and a score");
            Err(runner.failure(ROLE, grader, &run).with_help(help))
        }
    }
}

/// The format has only four verdicts.
fn code_of(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "AC",
        Verdict::WrongAnswer => "WA",
        Verdict::TimeLimit => "TLE",
        _ => "RTE",
    }
}

fn parse_reply(reply: &[u8]) -> Option<Outcome> {
    let words: Vec<&str> = str::from_utf8(reply).ok()?.split_whitespace().collect();
    let [code, score] = words[..] else {
        return None;
    };
    let verdict = match code {
        "AC" => Verdict::Accepted,
        "WA" => Verdict::WrongAnswer,
        "TLE" => Verdict::TimeLimit,
        "RTE" => Verdict::RunTimeError,
        "MLE" => Verdict::MemoryLimit,
        "OLE" => Verdict::OutputLimit,
        _ => return None,
    };
    let score: f64 = score.parse().ok()?;
    score.is_finite().then_some(Outcome { verdict, score })
}
