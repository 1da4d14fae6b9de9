//! After any edits to tests, tools, settings, submissions and the cache, a warm run and a resumed
//! run both equal a cold one.

use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, TestRunner};
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::world::{Ran, World, column, items, seeded};

/// Each file that is edited, and the versions that it can have. It starts with the first.
const FILES: &[(&str, &[&str])] = &[
    ("p/data/secret/1.in", &["1 2\n", "2 2\n", "1 2"]),
    ("p/data/secret/1.ans", &["3\n", "4\n", "3", "3.01\n"]),
    ("p/data/secret/2.in", &["2 2\n", "1 2\n"]),
    ("p/data/secret/2.files/bonus", &["0\n", "1\n"]),
    ("p/data/secret/2.yaml", &["args: ['0']\n", "args: ['1']\n"]),
    ("p/include/bash/library.sh", &["extra=0\n", "extra=1\n"]),
    (
        "p/submissions/accepted/a.sh",
        &[FULL_SUM, "echo 4\n", "echo 5\n"],
    ),
    (
        "p/data/test_group.yaml",
        &[
            "",
            "output_validator_args: [float_tolerance, '0.1']\n",
            "output_validator_args: [space_change_sensitive]\n",
        ],
    ),
    ("own/problem.toml", &[OWN_PROBLEM, OWN_PROBLEM_VERBATIM]),
    (
        "own/gen.sh",
        &["echo 1 2\n", "echo 2 2\n", "printf '1 2'\n"],
    ),
    (
        "own/ref.sh",
        &["read a b; echo $((a + b))\n", "wc -c\n", "echo 3\n"],
    ),
    (
        "own/check.sh",
        &["cmp -s $2 $3\n", "exit 0\n", "grep -q 4 $2\n"],
    ),
    ("staff/value", &["3\n", "4\n"]),
    (
        "judge.toml",
        &[PROJECT, PROJECT_WITH_VARIABLE, PROJECT_WITH_TINY_OUTPUT],
    ),
    ("class/ann/both.sh", &[FULL_SUM, "echo 3\n", "exit 1\n"]),
    (
        "class/bob/both.sh",
        &["cat STAFF/value\n", "echo ${VALUE:-3}\n"],
    ),
    (
        "class/cy/both.sh",
        &[
            ". $(dirname $0)/library.sh; echo $((3 + extra))\n",
            "wc -c\n",
        ],
    ),
];

const FULL_SUM: &str = "read a b; echo $((a + b + ${1:-0} + $(cat bonus 2>&- || echo 0)))\n";
const OWN_PROBLEM: &str = "reference = 'ref.sh'\nchecker = 'check.sh'\ngenerators.g = 'gen.sh'
recipes = [{ name = 'r', generator = 'g' }]\n";
const OWN_PROBLEM_VERBATIM: &str = "reference = 'ref.sh'\nverbatim = true\ngenerators.g = 'gen.sh'
recipes = [{ name = 'r', generator = 'g' }]\n";
const PROJECT: &str = "[languages.shell]\nreadable = ['STAFF']\n";
const PROJECT_WITH_VARIABLE: &str = "[languages.shell]\nreadable = ['STAFF']\nenv.VALUE = '4'\n";
const PROJECT_WITH_TINY_OUTPUT: &str =
    "output_limit = '1B'\n[languages.shell]\nreadable = ['STAFF']\n";

#[derive(Debug, Clone)]
enum Edit {
    Write {
        file: &'static str,
        text: &'static str,
    },
    /// Of one file in the cache, which may be a journal.
    Damage { file: Index, how: Damage },
}

#[derive(Debug, Clone, Copy)]
enum Damage {
    Remove,
    CutInHalf,
    ChangeDigits,
}

fn any_edit() -> impl Strategy<Value = Edit> {
    let write =
        (select(FILES), any::<Index>()).prop_map(|((file, versions), version)| Edit::Write {
            file,
            text: versions[version.index(versions.len())],
        });
    let how = select(&[Damage::Remove, Damage::CutInHalf, Damage::ChangeDigits]);
    let damage = (any::<Index>(), how).prop_map(|(file, how)| Edit::Damage { file, how });
    prop_oneof![3 => write, 1 => damage]
}

impl Edit {
    fn apply(&self, world: &World) {
        match *self {
            Self::Write { file, text } => {
                world.file(
                    file,
                    text.replace("STAFF", world.path("staff").to_str().unwrap()),
                );
            }
            Self::Damage { file, how } => {
                for cache in ["warm", "resumed"] {
                    how.apply(world, cache, file);
                }
            }
        }
    }
}

impl Damage {
    fn apply(self, world: &World, cache: &str, choice: Index) {
        let entries = WalkDir::new(world.path(cache))
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let files: Vec<_> = entries
            .filter(|entry| entry.file_type().is_file())
            .collect();
        let path = choice.get(&files).path();
        let mut bytes = fs::read(path).unwrap();
        match self {
            Self::Remove => return fs::remove_file(path).unwrap(),
            Self::CutInHalf => bytes.truncate(bytes.len() / 2),
            Self::ChangeDigits => {
                for byte in bytes.iter_mut().filter(|byte| matches!(byte, b'3' | b'4')) {
                    *byte = b'9';
                }
            }
        }
        fs::write(path, bytes).unwrap();
    }
}

/// The verdicts and scores on both problems, with this folder as the cache.
fn outcome(world: &World, cache: &str, options: &str) -> Value {
    let mut rows = Vec::new();
    for problem in ["p", "own"] {
        let mut command = world.judge_command(&format!("grade {problem} class --json - {options}"));
        let ran = Ran::of(command.env("XDG_CACHE_HOME", world.path(cache)));
        for result in items(&ran.exits(0).json()["results"]) {
            rows.push(json!([
                problem,
                result["student"],
                result["score"],
                column(&result["tests"], "verdict")
            ]));
        }
    }
    rows.into()
}

#[test]
fn warm_and_resumed_runs_equal_a_cold_one() {
    needs_landlock!();
    let mut runner = TestRunner::new(Config {
        max_shrink_iters: 0,
        ..seeded(2)
    });
    let sequences = prop::collection::vec(any_edit(), 25);
    let checked = runner.run(&sequences, |edits| {
        let world = World::new();
        world.file(
            "p/problem.yaml",
            "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n",
        );
        for &(file, versions) in FILES {
            Edit::Write {
                file,
                text: versions[0],
            }
            .apply(&world);
        }
        outcome(&world, "warm", "");
        outcome(&world, "resumed", "");
        for (step, edit) in edits.iter().enumerate() {
            edit.apply(&world);
            let cold = outcome(&world, &format!("cold-{step}"), "");
            prop_assert_eq!(&outcome(&world, "warm", ""), &cold, "after {:?}", edit);
            prop_assert_eq!(
                &outcome(&world, "resumed", "--resume"),
                &cold,
                "after {:?}",
                edit
            );
        }
        Ok(())
    });
    checked.unwrap();
}
