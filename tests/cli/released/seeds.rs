//! People store seeds, so a seed must give the input that it gave in the release.

use std::fs;

use sha2::{Digest, Sha256};

use super::{assert_same_text, steps_of, world_with_problem};
use crate::world::World;

/// The first 16 hex digits of the SHA-256.
fn short_hash(content: &[u8]) -> String {
    let hash = Sha256::digest(content);
    let start = u64::from_be_bytes(hash[..8].try_into().unwrap());
    format!("{start:016x}")
}

#[track_caller]
fn assert_same_inputs(record: &str) {
    for step in steps_of(record) {
        let world = World::new();
        world.judge(&step.arguments).exits(0);
        for line in &step.lines {
            let (released_hash, file) = line.split_once(' ').unwrap();
            let hash = short_hash(&world.read_bytes(file));
            assert_eq!(hash, released_hash, "{file} of `{}`", step.arguments);
        }
    }
}

#[test]
fn bishop2_gives_the_same_inputs() {
    assert_same_inputs("bishop2-inputs.txt");
}

#[test]
fn solitaire_gives_the_same_inputs() {
    assert_same_inputs("solitaire-inputs.txt");
}

/// The problem `logging`, whose generators note their arguments in `log`.
fn world_with_log() -> World {
    let world = world_with_problem("logging");
    let log = world.path("log").display().to_string();
    for generator in ["narrow", "usual", "wide"] {
        let path = world.path(&format!("logging/{generator}.sh"));
        let script = fs::read_to_string(&path).unwrap();
        fs::write(path, script.replace("LOG_FILE", &log)).unwrap();
    }
    world
}

#[test]
fn a_generator_gets_the_same_seeds_and_sizes_in_the_same_order() {
    for step in steps_of("generator-calls.txt") {
        let world = world_with_log();
        world.judge_with_own_cache(&step.arguments).exits(0);
        let today = format!("{}\n{}", step.arguments, world.read("log"));
        let released = format!("{}\n{}\n", step.arguments, step.lines.join("\n"));
        assert_same_text(&today, &released);
    }
}
