//! What must hold for every built-in problem, and helpers for each one's own tests.

use super::{ALL, BuiltIn, find};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use sha2::{Digest, Sha256};
use std::collections::HashSet;
use std::fmt::Debug;
use std::path::{Path, PathBuf};

/// One input of every family for each seed and size.
pub fn generated(native: &BuiltIn, seeds: u64, sizes: &[u32]) -> Vec<Vec<u8>> {
    let mut inputs = Vec::new();
    for family in native.families {
        for &size in sizes.iter().filter(|&&size| size <= family.max_size) {
            inputs.extend((0..seeds).map(|seed| (family.generate)(seed, size)));
        }
    }
    inputs
}

pub fn text(input: &[u8]) -> &str {
    std::str::from_utf8(input).unwrap()
}

/// In each input `/` stands for a line break; each violation reads `line:column: message`.
pub fn assert_violations(native: &BuiltIn, cases: &[(&str, &str)]) {
    for (input, expected) in cases {
        let found = (native.validate)(input.replace('/', "\n").as_bytes()).unwrap_err();
        assert_eq!(
            format!("{}:{}: {}", found.line, found.column, found.message),
            *expected
        );
    }
}

pub fn assert_candidates_are_simpler<M: Ord + Debug>(
    native: &BuiltIn,
    sizes: &[u32],
    measure: fn(&[u8]) -> M,
) {
    let mut candidates = 0;
    for input in generated(native, 3, sizes) {
        for candidate in (native.simplify)(&input) {
            assert_eq!((native.validate)(&candidate), Ok(()));
            assert!(measure(&candidate) < measure(&input), "{}", text(&input));
            candidates += 1;
        }
    }
    assert!(candidates > 1000);
}

pub fn shrink(native: &BuiltIn, mut input: Vec<u8>, keep: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    assert!(keep(&input));
    while let Some(simpler) = (native.simplify)(&input).find(|candidate| keep(candidate)) {
        input = simpler;
    }
    input
}

fn short_hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..8]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

fn folder(native: &BuiltIn) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("problems")
        .join(native.id)
}

fn inputs_under(folder: &Path) -> Vec<PathBuf> {
    let mut inputs = Vec::new();
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            inputs.extend(inputs_under(&path));
        } else if path.extension() == Some("in".as_ref()) {
            inputs.push(path);
        }
    }
    inputs
}

pub fn generate(native: &BuiltIn, family: &str, seed: u64, size: u32) -> Vec<u8> {
    let family = native.families.iter().find(|known| known.name == family);
    (family.unwrap().generate)(seed, size)
}

fn recipe_inputs(native: &BuiltIn) -> Vec<Vec<u8>> {
    let settings = std::fs::read_to_string(folder(native).join("problem.toml")).unwrap();
    let settings: toml::Table = settings.parse().unwrap();
    let mut inputs = Vec::new();
    for recipe in settings["recipes"].as_array().unwrap() {
        let family = recipe["generator"].as_str().unwrap();
        let seed = recipe["seed"].as_integer().unwrap() as u64;
        let size = recipe["size"].as_integer().unwrap() as u32;
        let input = generate(native, family, seed, size);
        assert_eq!(recipe["sha256"].as_str().unwrap(), short_hash(&input));
        inputs.push(input);
    }
    inputs
}

#[test]
fn problems_are_found_by_id() {
    assert_eq!(find("solitaire").unwrap().id, "solitaire");
    assert!(find("bishop").is_none());
}

#[test]
fn every_generated_input_is_valid() {
    let sizes: Vec<u32> = (1..=40).chain([63, 64, 65, 200]).collect();
    for native in ALL {
        for input in generated(native, 4, &sizes) {
            assert_eq!((native.validate)(&input), Ok(()), "{}", text(&input));
        }
    }
}

#[test]
fn families_never_change_their_output() {
    let mut hashes = String::new();
    for native in ALL {
        for family in native.families {
            let mut inputs = Vec::new();
            for (seed, size) in [(0, 1), (1, 7), (u64::MAX, 20)] {
                inputs.extend((family.generate)(seed, size));
            }
            let hash = short_hash(&inputs);
            hashes += &format!("{hash} {} {}\n", native.id, family.name);
        }
    }
    assert_eq!(hashes, include_str!("family_hashes.txt"));
}

#[test]
fn test_sets_are_valid_and_distinct_and_reach_every_goal() {
    for native in ALL {
        let mut inputs = recipe_inputs(native);
        for path in inputs_under(&folder(native).join("tests")) {
            let input = std::fs::read(&path).unwrap();
            let answer = std::fs::read_to_string(path.with_extension("ans")).unwrap();
            assert_eq!((native.solve)(&input), answer, "{}", path.display());
            inputs.push(input);
        }
        assert_eq!(inputs.iter().collect::<HashSet<_>>().len(), inputs.len());
        let mut missed = native.goals.to_vec();
        for input in &inputs {
            assert_eq!((native.validate)(input), Ok(()));
            let reached = (native.goals_reached)(input);
            missed.retain(|goal| !reached.contains(goal));
        }
        assert!(missed.is_empty(), "{} misses {missed:?}", native.id);
    }
}

#[test]
fn known_invalid_inputs_are_rejected() {
    for native in ALL {
        let paths = inputs_under(&folder(native).join("invalid"));
        assert!(!paths.is_empty());
        for path in paths {
            let verdict = (native.validate)(&std::fs::read(&path).unwrap());
            assert!(verdict.is_err(), "{}", path.display());
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_input_is_solvable_or_rejected_at_a_real_place(
        (problem, family, place) in any::<(Index, Index, Index)>(),
        (seed, size, removed) in (any::<u64>(), 1..4_u32, 0..4_usize),
        inserted in proptest::string::bytes_regex(r"(?s-u)[0-9 \n.#]{0,2}|.|9{25}").unwrap(),
    ) {
        let native = problem.get(ALL);
        let mut input = (family.get(native.families).generate)(seed, size);
        let from = place.index(input.len());
        input.splice(from..input.len().min(from + removed), inserted);
        match (native.validate)(&input) {
            Ok(()) => prop_assert!((native.solve)(&input).ends_with('\n')),
            Err(violation) => {
                let line = input.split(|&byte| byte == b'\n').nth(violation.line - 1);
                prop_assert!(line.is_some_and(|line| violation.column <= line.len() + 1));
            }
        }
    }
}
