//! Every flag and argument of the release is still there. New ones may be added.

use std::collections::BTreeSet;

use regex_lite::Regex;

use super::written;
use crate::world::World;

const COMMANDS: [&str; 17] = [
    "run",
    "list",
    "show",
    "solve",
    "gen",
    "check",
    "stress",
    "harden",
    "doctor",
    "schema",
    "completions",
    "man",
    "grade",
    "report",
    "init",
    "init course",
    "init problem",
];

/// The start of a flag's entry, such as `  -j, --jobs <N>` or `      --json [<FILE>]`.
const FLAG: &str = r"^  (?:(?<short>-\w), |    )(?<long>--[\w-]+)(?<value> <| \[<)?";
/// The start of an argument's entry, such as `  <PROBLEM>` or `  [SUBMISSION]...`.
const ARGUMENT: &str = r"^  (?<bracket>[<\[])(?<name>[^>\]]+)[>\]](?<dots>\.\.\.)?";
/// A possible value on a line of its own, such as `          - auto: Use every protection`.
const LISTED_VALUE: &str = r"^ +- (?<value>[\w-]+)(?::|$)";
const INLINE_VALUES: &str = r"\[possible values: (?<values>[^\]]+)\]";

/// What a command's `--help` promises, as statements such as `--jobs takes a value`.
fn promises_of(help: &str) -> BTreeSet<String> {
    let flag = Regex::new(FLAG).unwrap();
    let argument = Regex::new(ARGUMENT).unwrap();
    let listed_value = Regex::new(LISTED_VALUE).unwrap();
    let inline_values = Regex::new(INLINE_VALUES).unwrap();

    let mut promises = BTreeSet::new();
    let mut argument_count = 0;
    // The flag or argument whose entry is being read.
    let mut subject = String::new();
    for line in help.lines().take_while(|line| *line != "Examples:") {
        if let Some(found) = flag.captures(line) {
            subject = found["long"].to_owned();
            promises.extend(promises_of_flag(&found));
        } else if let Some(found) = argument.captures(line) {
            argument_count += 1;
            subject = format!("argument {argument_count}");
            promises.extend(promises_of_argument(&subject, &found));
        }
        if let Some(found) = listed_value.captures(line) {
            promises.insert(format!("{subject} accepts {}", &found["value"]));
        } else if let Some(found) = inline_values.captures(line) {
            for value in found["values"].split(", ") {
                promises.insert(format!("{subject} accepts {value}"));
            }
        }
    }
    promises
}

fn promises_of_flag(found: &regex_lite::Captures<'_>) -> Vec<String> {
    let long = &found["long"];
    let takes = match found.name("value").map(|start| start.as_str()) {
        None => "no value",
        Some(" <") => "a value",
        Some(_) => "a value or none",
    };
    let mut promises = vec![format!("{long} takes {takes}")];
    if let Some(short) = found.name("short") {
        promises.push(format!("{} is {long}", short.as_str()));
    }
    promises
}

fn promises_of_argument(subject: &str, found: &regex_lite::Captures<'_>) -> Vec<String> {
    let mut promises = vec![format!("{subject} is {}", &found["name"])];
    if &found["bracket"] == "[" {
        promises.push(format!("{subject} may be left out"));
    }
    if found.name("dots").is_some() {
        promises.push(format!("{subject} may be repeated"));
    }
    promises
}

fn released_promises(command: &str) -> BTreeSet<String> {
    let file_name = command.replace(' ', "-");
    promises_of(&written(&format!("help/{file_name}.txt")))
}

#[test]
fn every_flag_and_argument_is_still_there() {
    let world = World::new();
    world.judge("--version").exits(0).says("judge ");
    world.judge("-V").exits(0).says("judge ");
    for command in COMMANDS {
        let help = world.judge(&format!("{command} --help"));
        let kept = promises_of(&help.exits(0).stdout);
        let promised = released_promises(command);
        let lost: Vec<&String> = promised.difference(&kept).collect();
        assert!(lost.is_empty(), "no longer true of `{command}`: {lost:#?}");
    }
}

#[test]
fn each_kind_of_promise_is_read_from_the_help() {
    for (command, promise) in [
        ("run", "-j is --jobs"),
        ("run", "--jobs takes a value"),
        ("run", "--all takes no value"),
        ("run", "--json takes a value or none"),
        ("run", "--sandbox accepts strict"),
        ("run", "argument 1 may be left out"),
        ("run", "argument 2 may be repeated"),
        ("grade", "argument 2 is CLASS"),
        ("init course", "--ci accepts gitlab"),
        ("completions", "argument 1 accepts zsh"),
    ] {
        assert!(released_promises(command).contains(promise), "{promise}");
    }
}
