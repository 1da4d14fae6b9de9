//! Damaged settings files and zips give a clear error, never a panic.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::kattis::zipped;
use crate::world::{Ran, World, seeded};

const JUDGE_TOML: &str = r#"time_limit = "1s"
jobs = 2
[languages.x]
like = "c"
time_factor = 2.5
run = ["{dir}/a"]
"#;

const PROBLEM_TOML: &str = r#"memory_limit = 64
native = "bishop2"
samples = ["a*"]
recipes = [{ name = "g/r", generator = "open", size = 9 }]
[[groups]]
name = "g"
points = 10
"#;

const PROBLEM_YAML: &str = "\
type: scoring
validator_flags: float_tolerance 1e-6
limits:
  memory: 512
  time_multiplier: 3
";

const TESTDATA_YAML: &str = "\
on_reject: continue
range: 0 100
accept_score: 5
grader_flags: min
input_validator_flags: {name: v, flags: n=1}
";

const TEST_GROUP_YAML: &str = r#"max_score: 100
score_aggregation: sum
require_pass: [sample]
args: ["{{c}}"]
"#;

const SUBMISSIONS_YAML: &str = "\
accepted/*:
  score: [1, 100]
  secret/{g,h}:
    permitted: [AC]
";

/// The path and the sound content of each file that gets damaged.
const SETTINGS: [(&str, &str); 7] = [
    ("judge.toml", JUDGE_TOML),
    ("problems/own/problem.toml", PROBLEM_TOML),
    ("problems/old/problem.yaml", PROBLEM_YAML),
    ("problems/old/data/secret/testdata.yaml", TESTDATA_YAML),
    (
        "problems/new/data/secret/g/test_group.yaml",
        TEST_GROUP_YAML,
    ),
    (
        "problems/new/submissions/submissions.yaml",
        SUBMISSIONS_YAML,
    ),
    ("problems/polygon/problem.xml", crate::polygon::XML),
];

/// Text that is likely to upset a parser.
const SPLINTERS: [&str; 16] = [
    "",
    "\n",
    "\0",
    "\"",
    "[",
    "}",
    ": ",
    "-1",
    "0",
    "1e999",
    ".nan",
    "99999999999999999999",
    "*a",
    "é",
    "../",
    "%",
];

fn project() -> World {
    let world = World::new();
    for (path, content) in SETTINGS {
        world.file(path, content);
    }
    let modern = "problem_format_version: 2025-09\ntype: scoring\nconstants: {c: 1}\n";
    world.file("problems/new/problem.yaml", modern);
    world.file("problems/old/data/secret/1.in", "1\n");
    world.file("problems/new/data/secret/g/1.in", "1\n");
    world.file("problems/new/submissions/accepted/a.sh", "1\n");
    world.file("problems/polygon/tests/01", "1\n");
    world
}

/// Replaces a few bytes with a splinter.
#[derive(Debug, Clone)]
struct Edit {
    place: Index,
    bytes_removed: usize,
    inserted: &'static str,
}

impl Edit {
    fn any() -> impl Strategy<Value = Self> {
        let parts = (any::<Index>(), 0..8usize, select(&SPLINTERS[..]));
        parts.prop_map(|(place, bytes_removed, inserted)| Self {
            place,
            bytes_removed,
            inserted,
        })
    }

    fn apply(&self, bytes: &mut Vec<u8>) {
        let start = self.place.index(bytes.len());
        let end = bytes.len().min(start + self.bytes_removed);
        bytes.splice(start..end, self.inserted.bytes());
    }
}

/// Whether the damage did no harm, or else was refused with this text in the error.
fn passes_or_blames(ran: &Ran, culprit: &str) -> bool {
    match ran.code {
        Some(0) => true,
        Some(2) => ran.stderr.contains(culprit),
        _ => false,
    }
}

#[test]
fn the_undamaged_project_loads() {
    project().judge("list").exits(0).says("problems/polygon");
}

proptest! {
    #![proptest_config(seeded(350))]

    #[test]
    fn damaged_settings((path, content) in select(&SETTINGS[..]), edits in vec(Edit::any(), 1..3)) {
        let mut bytes = Vec::from(content);
        for edit in edits {
            edit.apply(&mut bytes);
        }
        let world = project();
        world.file(path, bytes);
        let ran = world.judge("list");
        // The error may be about another file of the same problem.
        let start_of_path: Vec<&str> = path.split('/').take(2).collect();
        let culprit = format!("error: {}", start_of_path.join("/"));
        prop_assert!(passes_or_blames(&ran, &culprit), "{}", ran);
    }

    #[test]
    fn damaged_zips(
        edits in vec((any::<Index>(), any::<u8>()), 1..4),
        cut in prop::option::weighted(0.1, any::<Index>()),
    ) {
        let mut bytes = zipped(&[
            ("k/problem.yaml", b"name: Sum\n"),
            ("k/data/secret/1.in", b"1 2\n"),
            ("k/data/secret/1.ans -> 1.in", b""),
        ]);
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        if let Some(cut) = cut {
            bytes.truncate(cut.index(bytes.len()));
        }
        let world = World::new();
        world.file("problems/k.zip", bytes);
        let ran = world.judge_with_own_cache("list");
        prop_assert!(passes_or_blames(&ran, "problems/k.zip"), "{}", ran);
    }
}
