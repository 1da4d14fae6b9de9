//! The generators. The size is the number of pairs.

use super::position::{after_one_move, sorted_line, to_input};
use super::reference::{MOVE_LIMIT, Position, reachable};
use crate::builtin::Family;
use crate::builtin::random::Random;

/// The most that a test holds, by the statement. The generators themselves take any size.
pub const MAX_PAIRS: u32 = 20;

macro_rules! family {
    ($name:literal, $next_pair:ident, $about:literal) => {
        Family {
            name: $name,
            about: $about,
            max_size: MAX_PAIRS,
            generate: |seed, size| generate($next_pair, seed, size),
        }
    };
}

#[rustfmt::skip]
pub const FAMILIES: &[Family] = &[
    family!("random", unrelated, "two positions drawn independently"),
    family!("ladder", ladder, "distances 0, 1, 2 and so on up to 10, in turn"),
    family!("spread", spread, "scattered pieces, 7 to 10 moves apart"),
    family!("cluster", cluster, "pieces close enough to jump, 7 to 10 moves apart"),
    family!("leapfrog", leapfrog, "from one cluster to another, 8 or 9 moves apart"),
    family!("edge", edge, "both positions along the edges"),
    family!("related", related, "each pair shares a position with the one before"),
];

type Pair = [Position; 2];

/// `next_pair` sees the pairs so far. Pieces are listed in random order.
fn generate(next_pair: fn(&mut Random, &[Pair]) -> Pair, seed: u64, size: u32) -> Vec<u8> {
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
    while position.count_ones() < 4 {
        position |= 1 << any_square();
    }
    position
}

fn scattered(random: &mut Random) -> Position {
    four_distinct(|| random.below(64))
}

/// Four pieces in a box of four to nine squares, anywhere on the board.
fn clustered(random: &mut Random) -> Position {
    let (height, width) = random.pick(&[
        (1, 4),
        (4, 1),
        (1, 5),
        (5, 1),
        (2, 2),
        (2, 3),
        (3, 2),
        (3, 3),
    ]);
    let corner = 8 * random.below(9 - height) + random.below(9 - width);
    four_distinct(|| corner + 8 * random.below(height) + random.below(width))
}

/// A position exactly `distance` moves from `start`, or the farthest before a dead end.
fn walk_away(random: &mut Random, start: Position, distance: usize) -> Position {
    let mut position = start;
    for made in 0..distance as u8 {
        let mut options = after_one_move(position);
        random.shuffle(&mut options);
        match options
            .into_iter()
            .find(|&next| !reachable(start, next, made))
        {
            Some(next) => position = next,
            None => break,
        }
    }
    position
}

/// Either end may come first, since some faults show in one direction only.
fn pair_at(random: &mut Random, start: Position, distance: usize) -> Pair {
    let mut pair = [start, walk_away(random, start, distance)];
    random.shuffle(&mut pair);
    pair
}

fn unrelated(random: &mut Random, _: &[Pair]) -> Pair {
    [scattered(random), scattered(random)]
}

fn ladder(random: &mut Random, earlier: &[Pair]) -> Pair {
    let start = if random.percent(50) {
        scattered(random)
    } else {
        clustered(random)
    };
    pair_at(random, start, earlier.len() % 11)
}

fn spread(random: &mut Random, _: &[Pair]) -> Pair {
    let (start, distance) = (scattered(random), random.between(7, 10));
    pair_at(random, start, distance)
}

fn cluster(random: &mut Random, _: &[Pair]) -> Pair {
    let (start, distance) = (clustered(random), random.between(7, 10));
    pair_at(random, start, distance)
}

/// On the brink between YES and NO, where any change to the rule for jumps flips the answer.
fn leapfrog(random: &mut Random, _: &[Pair]) -> Pair {
    loop {
        let (start, goal) = (clustered(random), clustered(random));
        if !reachable(start, goal, MOVE_LIMIT - 1) && reachable(start, goal, MOVE_LIMIT + 1) {
            return [start, goal];
        }
    }
}

fn edge(random: &mut Random, _: &[Pair]) -> Pair {
    let mut on_edge = || {
        let (line, along) = (random.pick(&[0, 7]), random.below(8));
        random.pick(&[8 * line + along, 8 * along + line])
    };
    [four_distinct(&mut on_edge), four_distinct(&mut on_edge)]
}

fn related(random: &mut Random, earlier: &[Pair]) -> Pair {
    let shared = match earlier.last() {
        Some(previous) => random.pick(previous),
        None => clustered(random),
    };
    let distance = random.pick(&[1, 4, 8, 9, 10]);
    pair_at(random, shared, distance)
}
