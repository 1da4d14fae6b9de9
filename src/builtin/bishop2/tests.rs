//! Checks the solver against brute force, and the validator, goals and shrinker on known cases.

use super::BUILT_IN;
use super::board::{BLOCKED, Board, FREE};
use super::reference::{fewest_moves, solve};
use super::simplify::separation;
use crate::builtin::tests::{
    assert_candidates_are_simpler, assert_violations, generate, generated, shrink, text,
};

#[expect(
    dead_code,
    reason = "`main` serves the file's other life as a submission"
)]
#[path = "../../../reference/bishop2_brute.rs"]
mod brute;

fn assert_agrees_with_brute_force(input: &[u8]) {
    assert_eq!(solve(input), brute::solve(text(input)), "{}", text(input));
}

#[test]
fn official_samples() {
    assert_eq!(
        solve(b"5\n1 3\n3 5\n....#\n...#.\n.....\n.#...\n#....\n"),
        "3\n"
    );
    assert_eq!(solve(b"4\n3 2\n4 2\n....\n....\n....\n....\n"), "-1\n");
}

#[test]
fn agrees_with_brute_force_on_every_board_up_to_three_by_three() {
    for side in [2, 3] {
        for blocks in 0..1 << (side * side) {
            let board = Board::from_fn(side, |(row, column)| {
                let bit = 1 << (row * side + column);
                if blocks & bit == 0 { FREE } else { BLOCKED }
            });
            assert_agrees_wherever_the_ends_are(&board);
        }
    }
}

fn assert_agrees_wherever_the_ends_are(board: &Board) {
    let side = board.side;
    let squares = (0..side * side).map(|index| (index / side, index % side));
    let free: Vec<_> = squares.filter(|&square| board[square] == FREE).collect();
    for &start in &free {
        for &goal in &free {
            if start != goal {
                let input = board.clone().with_ends(start, goal).to_input();
                assert_agrees_with_brute_force(&input.unwrap());
            }
        }
    }
}

#[test]
fn agrees_with_brute_force_within_a_tile_and_across_many() {
    let small = generated(&BUILT_IN, 20, &Vec::from_iter(4..=33));
    for input in small.iter().chain(&generated(&BUILT_IN, 3, &[47, 64, 81])) {
        assert_agrees_with_brute_force(input);
    }
}

#[test]
fn violations_name_the_place_and_the_constraint() {
    #[rustfmt::skip]
    assert_violations(&BUILT_IN, &[
        ("", "1:1: expected a number (N), found the end of the input"),
        ("1501/", "1:1: N must be from 2 to 1500, found 1501"),
        ("99999999999999999999999/", "1:1: N must be from 2 to 1500, found far more"),
        ("02/", "1:1: N must not have a leading zero"),
        ("2\r/", "1:2: expected a line break, found a carriage return"),
        ("2/1  1/", "2:3: expected a number (Ay), found a space"),
        ("2/1 1/2 3/", "3:3: By must be from 1 to 2, found 3"),
        ("2/1 1/1 1/", "3:1: B must differ from A"),
        ("2/1 1/2 2/../.#/", "5:2: B must be a free square"),
        ("2/1 1/2 2/.x/../", "4:2: expected `.` or `#` in a row of 2, found `x`"),
        ("2/1 1/2 2/./../", "4:2: expected `.` or `#` in a row of 2, found a line break"),
        ("2/1 1/2 2/.../../", "4:3: expected a line break, found `.`"),
        ("2/1 1/2 2/../..", "5:3: expected a line break, found the end of the input"),
        ("2/1 1/2 2/../..//", "6:1: expected the end of the input, found a line break"),
    ]);
}

#[test]
fn goals_describe_the_input() {
    let reached = (BUILT_IN.goals_reached)(b"3\n2 1\n2 3\n.#.\n...\n...\n");
    assert_eq!(reached, ["Ay = 1", "By = N", "must turn on the last row"]);
}

#[test]
fn every_candidate_is_simpler() {
    assert_candidates_are_simpler(&BUILT_IN, &[2, 3, 4, 5, 9, 20], |input| {
        let board = Board::parse(input);
        (
            board.side,
            board.blocked_count(),
            separation(board.ends().unwrap()),
        )
    });
}

#[test]
fn a_full_size_board_shrinks_to_a_tiny_one() {
    let needs_turns = |input: &[u8]| fewest_moves(input) >= Some(3);
    let input = generate(&BUILT_IN, "sparse", 1, 1500);
    let smallest = shrink(&BUILT_IN, input, needs_turns);
    assert!(Board::parse(&smallest).side <= 6, "{}", text(&smallest));
}
