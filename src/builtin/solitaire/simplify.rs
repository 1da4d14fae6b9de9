//! Simpler inputs: fewer pairs, or else positions closer together, or else smaller numbers.

use std::ops::Range;

use super::position::{
    FIRST_COLUMN, FIRST_ROW, Line, PIECES, Pair, SIDE, SQUARES, parse, position_of, to_input,
};
use super::reference::steps_between;
use crate::builtin::Candidates;
use crate::support::shrinking::halvings;

pub fn simplify(input: &[u8]) -> Candidates {
    let pairs = parse(input);
    Box::new(with_fewer_pairs(pairs.clone()).chain(with_a_simpler_pair(pairs)))
}

fn with_fewer_pairs(pairs: Vec<Pair>) -> impl Iterator<Item = Vec<u8>> {
    let removals = stretches(pairs.len()).into_iter();
    removals.map(move |removed| {
        let kept = [&pairs[..removed.start], &pairs[removed.end..]].concat();
        to_input(&kept)
    })
}

/// The halves of `0..count`, then its quarters, and so on down to single items.
fn stretches(count: usize) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    for length in halvings(count / 2) {
        for first in (0..count).step_by(length) {
            stretches.push(first..count.min(first + length));
        }
    }
    stretches
}

fn with_a_simpler_pair(pairs: Vec<Pair>) -> impl Iterator<Item = Vec<u8>> {
    (0..pairs.len()).flat_map(move |index| with_this_pair_simpler(pairs.clone(), index))
}

fn with_this_pair_simpler(pairs: Vec<Pair>, index: usize) -> impl Iterator<Item = Vec<u8>> {
    let variants = simpler_variants(pairs[index]).into_iter();
    variants.map(move |variant| {
        let mut edited = pairs.clone();
        edited[index] = variant;
        to_input(&edited)
    })
}

/// The simplest comes first.
fn simpler_variants(pair: Pair) -> Vec<Pair> {
    let [start, goal] = pair;
    let mut variants = vec![[start, start], [sorted(start), sorted(goal)], [goal, start]];
    let occupied = position_of(start) | position_of(goal);
    if occupied & FIRST_ROW == 0 {
        variants.push(slid_back(pair, SIDE));
    }
    if occupied & FIRST_COLUMN == 0 {
        variants.push(slid_back(pair, 1));
    }
    for moved_start in with_one_piece_moved(start, goal) {
        variants.push([moved_start, goal]);
    }
    for moved_goal in with_one_piece_moved(goal, start) {
        variants.push([start, moved_goal]);
    }
    variants.retain(|&variant| complexity(variant) < complexity(pair));
    variants.sort_by_key(|&variant| complexity(variant));
    variants.dedup();
    variants
}

fn sorted(mut line: Line) -> Line {
    line.sort_unstable();
    line
}

/// The pair with every piece this many squares earlier.
fn slid_back(pair: Pair, squares: usize) -> Pair {
    pair.map(|line| line.map(|square| square - squares))
}

/// One piece goes to a square of the other position, or takes a step.
fn with_one_piece_moved(line: Line, other: Line) -> Vec<Line> {
    let mut variants = Vec::new();
    for piece in 0..PIECES {
        let neighbours = (0..SQUARES).filter(|&to| steps_between(line[piece], to) == 1);
        for to in other.into_iter().chain(neighbours) {
            if !line.contains(&to) {
                let mut variant = line;
                variant[piece] = to;
                variants.push(variant);
            }
        }
    }
    variants
}

/// How far each piece is from the nearest of the other position, then the numbers as written.
pub fn complexity(pair: Pair) -> (usize, Pair) {
    let [start, goal] = pair;
    (
        gaps_to_nearest(start, goal) + gaps_to_nearest(goal, start),
        pair,
    )
}

fn gaps_to_nearest(line: Line, other: Line) -> usize {
    let mut total = 0;
    for from in line {
        let gaps = other.iter().map(|&to| steps_between(from, to));
        total += gaps.min().expect("a position has four pieces");
    }
    total
}
