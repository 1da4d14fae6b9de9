//! Simpler inputs: fewer pairs, or else positions closer together, or else smaller numbers.

use super::position::{Pair, parse, position_of, to_input};
use super::reference::steps_between;
use crate::builtin::Candidates;

pub fn simplify(input: &[u8]) -> Candidates {
    let pairs = parse(input);
    Box::new(with_fewer_pairs(pairs.clone()).chain(with_a_simpler_pair(pairs)))
}

fn with_fewer_pairs(pairs: Vec<Pair>) -> impl Iterator<Item = Vec<u8>> {
    let count = pairs.len();
    let lengths = std::iter::successors(Some(count / 2), |length| Some(length / 2));
    let runs = lengths
        .take_while(|&length| length > 0)
        .flat_map(move |length| {
            (0..count)
                .step_by(length)
                .map(move |first| (first, count.min(first + length)))
        });
    runs.map(move |(first, end)| to_input(&[&pairs[..first], &pairs[end..]].concat()))
}

fn with_a_simpler_pair(pairs: Vec<Pair>) -> impl Iterator<Item = Vec<u8>> {
    (0..pairs.len()).flat_map(move |index| {
        let mut edited = pairs.clone();
        simpler_variants(pairs[index])
            .into_iter()
            .map(move |variant| {
                edited[index] = variant;
                to_input(&edited)
            })
    })
}

fn simpler_variants(pair @ [start, goal]: Pair) -> Vec<Pair> {
    let sorted = pair.map(|mut line| {
        line.sort_unstable();
        line
    });
    let mut variants = vec![[start, start], sorted, [goal, start]];
    // The whole pair slides towards the first row or the first column.
    for (stride, edge) in [(8, 0xff), (1, 0x0101_0101_0101_0101)] {
        if (position_of(start) | position_of(goal)) & edge == 0 {
            variants.push(pair.map(|line| line.map(|square| square - stride)));
        }
    }
    // One piece goes to a square of the other position, or takes a step.
    for (end, piece) in (0..8).map(|index| (index / 4, index % 4)) {
        let steps = (0..64).filter(|&to| steps_between(pair[end][piece], to) == 1);
        for to in pair[1 - end]
            .into_iter()
            .chain(steps)
            .filter(|to| !pair[end].contains(to))
        {
            let mut variant = pair;
            variant[end][piece] = to;
            variants.push(variant);
        }
    }
    variants.retain(|&variant| complexity(variant) < complexity(pair));
    variants.sort_by_key(|&variant| complexity(variant));
    variants.dedup();
    variants
}

/// How far each piece is from the nearest of the other position, then the numbers as written.
pub fn complexity(pair @ [start, goal]: Pair) -> (usize, Pair) {
    let nearest =
        |from, others: [usize; 4]| others.map(|to| steps_between(from, to)).into_iter().min();
    let gaps = (0..4).flat_map(|piece| [nearest(start[piece], goal), nearest(goal[piece], start)]);
    (gaps.flatten().sum(), pair)
}
