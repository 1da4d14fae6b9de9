//! Checks the solver against brute force, and the validator, goals and shrinker on known cases.

use super::BUILT_IN;
use super::position::{after_one_move, parse, position_of};
use super::reference::{reachable, solve};
use super::simplify::complexity;
use crate::builtin::tests::{
    assert_candidates_are_simpler, assert_violations, generated, shrink, text,
};
use std::collections::HashSet;

#[expect(
    dead_code,
    reason = "`main` serves the file's other life as a submission"
)]
#[path = "../../../reference/solitaire_brute.rs"]
mod brute;

#[test]
fn official_sample() {
    assert_eq!(solve(b"4 4 4 5 5 4 6 5\n2 4 3 3 3 6 4 6\n"), "YES\n");
}

#[test]
fn agrees_with_brute_force() {
    for input in generated(&BUILT_IN, 15, &[20]) {
        assert_eq!(
            solve(&input),
            brute::solve(text(&input)),
            "{}",
            text(&input)
        );
    }
}

/// The generators and the goals rely on limits other than eight.
#[test]
fn every_move_limit_matches_a_plain_search() {
    let start = position_of([0, 1, 9, 18]);
    let mut seen = HashSet::from([start]);
    let mut layer = vec![start];
    for distance in 1..=10 {
        layer = layer.into_iter().flat_map(after_one_move).collect();
        layer.retain(|&position| seen.insert(position));
        for &goal in layer.iter().step_by(layer.len() / 300 + 1) {
            assert!(reachable(start, goal, distance));
            assert!(!reachable(start, goal, distance - 1));
        }
    }
}

#[test]
fn violations_name_the_place_and_the_constraint() {
    #[rustfmt::skip]
    assert_violations(&BUILT_IN, &[
        ("", "1:1: expected a number (row), found the end of the input"),
        ("1 1 0 2", "1:5: row must be from 1 to 8, found 0"),
        ("1 1 1 2 1 3 1 4/1 9", "2:3: column must be from 1 to 8, found 9"),
        ("1 1 1 2 1 1 1 4/", "1:9: the four squares must differ, found 1 1 twice"),
        ("1 1 1 2 1 3/", "1:12: expected a space, found a line break"),
        ("1 1 1 2 1 3 1 4 /", "1:16: expected a line break, found a space"),
        ("1 1 1 2 1 3 1 4/", "2:1: expected the second position of the pair, found the end of the input"),
        ("\u{feff}1 1", "1:1: expected a number (row), found byte 0xef"),
    ]);
}

#[test]
fn goals_describe_the_input() {
    let reached = (BUILT_IN.goals_reached)(b"3 3 3 4 6 3 6 4\n3 7 3 8 6 7 6 8\n");
    assert_eq!(
        reached,
        [
            "one pair",
            "distance 8",
            "YES only with jumps",
            "YES only with eight jumps",
            "a piece on column 8"
        ]
    );
}

#[test]
fn every_candidate_is_simpler() {
    assert_candidates_are_simpler(&BUILT_IN, &[1, 2, 5], |input| {
        let pairs = parse(input);
        (
            pairs.len(),
            Vec::from_iter(pairs.into_iter().map(complexity)),
        )
    });
}

#[test]
fn a_full_file_shrinks_to_one_pair_on_the_brink() {
    let input = generated(&BUILT_IN, 1, &[20]).remove(0);
    let smallest = shrink(&BUILT_IN, input, |input| solve(input).contains("NO"));
    let [pair] = parse(&smallest)[..] else {
        panic!("more than one pair is left:\n{}", text(&smallest));
    };
    assert!(reachable(position_of(pair[0]), position_of(pair[1]), 10));
}
