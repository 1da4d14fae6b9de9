//! Damaged settings files and zips give a clear error, never a panic.

use proptest::prelude::*;

use crate::kattis::zipped;
use crate::world::{World, seeded};

const SETTINGS: [(&str, &str); 7] = [
    (
        "judge.toml",
        "time_limit = \"1s\"\njobs = 2\n[languages.x]\nlike = \"c\"\ntime_factor = 2.5\nrun = [\"{dir}/a\"]\n",
    ),
    (
        "problems/own/problem.toml",
        "memory_limit = 64\nnative = \"bishop2\"\nsamples = [\"a*\"]\nrecipes = [{ name = \"g/r\", generator = \"open\", size = 9 }]\n[[groups]]\nname = \"g\"\npoints = 10\n",
    ),
    (
        "problems/old/problem.yaml",
        "type: scoring\nvalidator_flags: float_tolerance 1e-6\nlimits:\n  memory: 512\n  time_multiplier: 3\n",
    ),
    (
        "problems/old/data/secret/testdata.yaml",
        "on_reject: continue\nrange: 0 100\naccept_score: 5\ngrader_flags: min\ninput_validator_flags: {name: v, flags: n=1}\n",
    ),
    (
        "problems/new/data/secret/g/test_group.yaml",
        "max_score: 100\nscore_aggregation: sum\nrequire_pass: [sample]\nargs: [\"{{c}}\"]\n",
    ),
    (
        "problems/new/submissions/submissions.yaml",
        "accepted/*:\n  score: [1, 100]\n  secret/{g,h}:\n    permitted: [AC]\n",
    ),
    ("problems/polygon/problem.xml", crate::polygon::XML),
];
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
    world.file(
        "problems/new/problem.yaml",
        "problem_format_version: 2025-09\ntype: scoring\nconstants: {c: 1}\n",
    );
    for path in [
        "old/data/secret/1.in",
        "new/data/secret/g/1.in",
        "new/submissions/accepted/a.sh",
        "polygon/tests/01",
    ] {
        world.file(&format!("problems/{path}"), "1\n");
    }
    world
}

#[test]
fn the_undamaged_project_loads() {
    project().judge("list").exits(0).says("problems/polygon");
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn damaged_settings(
        (path, content) in prop::sample::select(&SETTINGS[..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..8usize, prop::sample::select(&SPLINTERS[..])), 1..3),
    ) {
        let mut bytes = content.as_bytes().to_vec();
        for (place, removed, inserted) in edits {
            let start = place.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + removed), inserted.bytes());
        }
        let ran = project().file(path, bytes).judge("list");
        let folder = path.split('/').take(2).collect::<Vec<_>>().join("/");
        prop_assert!(ran.code == Some(0) || (ran.code == Some(2) && ran.stderr.contains(&format!("error: {folder}"))), "{}", ran);
    }

    #[test]
    fn damaged_zips(edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4), cut in prop::option::weighted(0.1, any::<prop::sample::Index>())) {
        let mut bytes = zipped(&[("k/problem.yaml", b"name: Sum\n"), ("k/data/secret/1.in", b"1 2\n"), ("k/data/secret/1.ans -> 1.in", b"")]);
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        let world = World::new();
        let ran = crate::world::Ran::of(world.file("problems/k.zip", bytes).judge_command("list").env("XDG_CACHE_HOME", world.path("cache")));
        prop_assert!(ran.code == Some(0) || (ran.code == Some(2) && ran.stderr.contains("problems/k.zip")), "{}", ran);
    }
}
