//! The lines of `listen`.

use super::in_brackets;
use crate::report::terminal::{bold, name, tick};
use crate::support::text::{count, quote, shell_word};
use crate::workflow::listen::{Port, Received};

const TITLE_WIDTH: usize = 60;

pub fn greeting(port: &Port) -> String {
    let mut page = format!("Listening on localhost:{}. ", port.number);
    if !port.is_usual() {
        page += "Competitive Companion needs this port under \"Custom ports\" in its options.\n";
    }
    page + "Press the extension's button on a problem or a contest; Ctrl-C stops.\n"
}

pub fn received(received: &Received<'_>) -> String {
    let problem = received.problem;
    let folder = format!("{}/", received.folder.display());
    let mut facts = vec![count(problem.test_count(), "sample")];
    facts.extend(problem.time_limit().map(|limit| limit.to_string()));
    facts.extend(problem.memory_limit().map(|limit| limit.to_string()));
    if !received.is_new {
        facts = vec!["it was there already, and is left as it is".to_owned()];
    }
    if received.contest_size > 1 {
        facts.push(format!("{} of {}", received.number, received.contest_size));
    }
    let mut page = format!(
        "{} {}  {}  {}\n",
        tick(true),
        bold(name(&folder)),
        name(&quote(problem.name.as_bytes(), TITLE_WIDTH)),
        in_brackets(&facts)
    );
    if received.contest_size == 1 {
        let program = shell_word(&format!("{folder}a.cpp"));
        page += &format!("  Next: judge run {} --watch\n", name(&program));
    }
    page
}
