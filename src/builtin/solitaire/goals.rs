//! What a full test set should reach.

use super::families::MAX_PAIRS;
use super::position::{Pair, parse, position_of};
use super::reference::{MOVE_LIMIT, reachable, steps_without_jumps};

pub const GOALS: &[&str] = &[
    "one pair",
    "20 pairs",
    "YES and NO in one file",
    "distance 0",
    "distance 1",
    "distance 2",
    "distance 3",
    "distance 4",
    "distance 5",
    "distance 6",
    "distance 7",
    "distance 8",
    "distance 9",
    "distance 10",
    "distance above 10",
    "YES only with jumps",
    "YES only with eight jumps",
    "the same position in another order",
    "a piece on row 1",
    "a piece on row 8",
    "a piece on column 1",
    "a piece on column 8",
];

const FARTHEST_NAMED: u8 = 10;
const EDGES: [u64; 4] = [
    0xff,
    0xff << 56,
    0x0101_0101_0101_0101,
    0x8080_8080_8080_8080,
];

pub fn reached(input: &[u8]) -> Vec<&'static str> {
    let pairs = parse(input);
    let distances: Vec<u8> = pairs.iter().map(|&pair| capped_distance(pair)).collect();
    let is_yes = |distance: &u8| *distance <= MOVE_LIMIT;
    let yes_pairs = || {
        pairs
            .iter()
            .zip(&distances)
            .filter(|(_, distance)| is_yes(distance))
    };
    let steps = |pair: &Pair| steps_without_jumps(position_of(pair[0]), position_of(pair[1]));
    let occupied = pairs
        .as_flattened()
        .iter()
        .fold(0, |all, &line| all | position_of(line));

    // In the order of `GOALS`.
    let mut facts = vec![
        pairs.len() == 1,
        pairs.len() == MAX_PAIRS as usize,
        distances.iter().any(is_yes) && !distances.iter().all(is_yes),
    ];
    facts.extend((0..=FARTHEST_NAMED + 1).map(|distance| distances.contains(&distance)));
    facts.extend([
        yes_pairs().any(|(pair, _)| steps(pair) > usize::from(MOVE_LIMIT)),
        yes_pairs().any(|(pair, _)| steps(pair) == 2 * usize::from(MOVE_LIMIT)),
        yes_pairs().any(|(pair, &distance)| distance == 0 && pair[0] != pair[1]),
    ]);
    facts.extend(EDGES.map(|edge| occupied & edge != 0));
    GOALS
        .iter()
        .zip(facts)
        .filter_map(|(&goal, holds)| holds.then_some(goal))
        .collect()
}

fn capped_distance(pair: Pair) -> u8 {
    let [start, goal] = pair.map(position_of);
    let distance = (0..=FARTHEST_NAMED).find(|&moves| reachable(start, goal, moves));
    distance.unwrap_or(FARTHEST_NAMED + 1)
}
