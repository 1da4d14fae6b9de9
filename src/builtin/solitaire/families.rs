//! The generators. The size is the number of pairs.
//!
//! A seed gives the same input in every release, so the random draws must keep their order.

use super::position::{PIECES, SIDE, SQUARES, after_one_move, sorted_line, square_at, to_input};
use super::reference::{MOVE_LIMIT, Position, reachable};
use crate::builtin::BuiltInFamily;
use crate::support::random::Random;

/// The most that a test holds, by the statement. The generators themselves take any size.
pub const MAX_PAIRS: u32 = 20;

macro_rules! family {
    ($name:literal, $next_pair:ident, $about:literal) => {
        BuiltInFamily {
            name: $name,
            about: $about,
            max_size: MAX_PAIRS,
            generate: |seed, size| generate($next_pair, seed, size),
        }
    };
}

#[rustfmt::skip]
pub const FAMILIES: &[BuiltInFamily] = &[
    family!("random", unrelated, "two positions drawn independently"),
    family!("ladder", ladder, "distances 0, 1, 2 and so on up to 10, in turn"),
    family!("spread", spread, "scattered pieces, 7 to 10 moves apart"),
    family!("cluster", cluster, "pieces close enough to jump, 7 to 10 moves apart"),
    family!("leapfrog", leapfrog, "from one cluster to another, 8 or 9 moves apart"),
    family!("edge", edge, "both positions along the edges"),
    family!("related", related, "each pair shares a position with the one before"),
];

/// The heights and widths of the boxes that a cluster may lie in.
#[rustfmt::skip]
const CLUSTER_BOXES: [(usize, usize); 8] =
    [(1, 4), (4, 1), (1, 5), (5, 1), (2, 2), (2, 3), (3, 2), (3, 3)];
const LADDER_TOP: usize = 10;

type PositionPair = [Position; 2];

/// `next_pair` sees the pairs so far. Pieces are listed in random order.
fn generate(
    next_pair: fn(&mut Random, &[PositionPair]) -> PositionPair,
    seed: u64,
    size: u32,
) -> Vec<u8> {
    let mut random = Random::new(seed, size);
    let mut pairs = Vec::new();
    for _ in 0..size {
        pairs.push(next_pair(&mut random, &pairs));
    }
    let mut lines: Vec<_> = pairs.iter().map(|pair| pair.map(sorted_line)).collect();
    for line in lines.as_flattened_mut() {
        random.shuffle(line);
    }
    to_input(&lines)
}

fn four_distinct(mut any_square: impl FnMut() -> usize) -> Position {
    let mut position: Position = 0;
    while position.count_ones() < PIECES as u32 {
        position |= 1 << any_square();
    }
    position
}

fn scattered(random: &mut Random) -> Position {
    four_distinct(|| random.below(SQUARES))
}

/// Four pieces in a box of four to nine squares, anywhere on the board.
fn clustered(random: &mut Random) -> Position {
    let (height, width) = random.pick(&CLUSTER_BOXES);
    let top = random.between(0, SIDE - height);
    let left = random.between(0, SIDE - width);
    four_distinct(|| square_at(top + random.below(height), left + random.below(width)))
}

/// A position exactly `distance` moves from `start`, or the farthest before a dead end.
fn walk_away(random: &mut Random, start: Position, distance: usize) -> Position {
    let mut position = start;
    for made in 0..distance as u8 {
        let mut options = after_one_move(position);
        random.shuffle(&mut options);
        let leads_away = |&next: &Position| !reachable(start, next, made);
        let Some(next) = options.into_iter().find(leads_away) else {
            break;
        };
        position = next;
    }
    position
}

/// Either end may come first, since some faults show in one direction only.
fn pair_at(random: &mut Random, start: Position, distance: usize) -> PositionPair {
    let mut pair = [start, walk_away(random, start, distance)];
    random.shuffle(&mut pair);
    pair
}

fn distance_near_the_limit(random: &mut Random) -> usize {
    random.between(7, 10)
}

fn unrelated(random: &mut Random, _: &[PositionPair]) -> PositionPair {
    [scattered(random), scattered(random)]
}

fn ladder(random: &mut Random, earlier: &[PositionPair]) -> PositionPair {
    let start = if random.percent(50) {
        scattered(random)
    } else {
        clustered(random)
    };
    pair_at(random, start, earlier.len() % (LADDER_TOP + 1))
}

fn spread(random: &mut Random, _: &[PositionPair]) -> PositionPair {
    let start = scattered(random);
    let distance = distance_near_the_limit(random);
    pair_at(random, start, distance)
}

fn cluster(random: &mut Random, _: &[PositionPair]) -> PositionPair {
    let start = clustered(random);
    let distance = distance_near_the_limit(random);
    pair_at(random, start, distance)
}

/// On the brink between YES and NO, where any change to the rule for jumps flips the answer.
fn leapfrog(random: &mut Random, _: &[PositionPair]) -> PositionPair {
    loop {
        let start = clustered(random);
        let goal = clustered(random);
        if !reachable(start, goal, MOVE_LIMIT - 1) && reachable(start, goal, MOVE_LIMIT + 1) {
            return [start, goal];
        }
    }
}

fn edge(random: &mut Random, _: &[PositionPair]) -> PositionPair {
    let start = four_distinct(|| square_on_an_edge(random));
    let goal = four_distinct(|| square_on_an_edge(random));
    [start, goal]
}

fn square_on_an_edge(random: &mut Random) -> usize {
    let line = random.pick(&[0, SIDE - 1]);
    let along = random.below(SIDE);
    random.pick(&[square_at(line, along), square_at(along, line)])
}

fn related(random: &mut Random, earlier: &[PositionPair]) -> PositionPair {
    let shared = match earlier.last() {
        Some(previous) => random.pick(previous),
        None => clustered(random),
    };
    let distance = random.pick(&[1, 4, 8, 9, 10]);
    pair_at(random, shared, distance)
}
