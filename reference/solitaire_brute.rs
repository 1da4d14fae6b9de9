//! Solitaire by brute force: list all that four moves reach from each end, and look for a match.

use std::collections::HashSet;

/// Four (row, column) squares, sorted because the pieces are alike.
type Position = [(i8, i8); 4];

fn main() -> std::io::Result<()> {
    print!("{}", solve(&std::io::read_to_string(std::io::stdin())?));
    Ok(())
}

pub fn solve(input: &str) -> String {
    let words = input.split_whitespace();
    let numbers: Vec<i8> = words.map(|word| word.parse().expect("a number")).collect();
    let mut answers = String::new();
    for pair in numbers.chunks_exact(16) {
        let (start, goal) = pair.split_at(8);
        if within_four_moves(start).is_disjoint(&within_four_moves(goal)) {
            answers += "NO\n";
        } else {
            answers += "YES\n";
        }
    }
    answers
}

fn within_four_moves(line: &[i8]) -> HashSet<Position> {
    let mut start: Position = std::array::from_fn(|piece| (line[2 * piece], line[2 * piece + 1]));
    start.sort_unstable();
    let mut seen = HashSet::from([start]);
    let mut layer = vec![start];
    for _ in 0..4 {
        let mut next_layer = Vec::new();
        for position in layer.into_iter().flat_map(after_one_move) {
            if seen.insert(position) {
                next_layer.push(position);
            }
        }
        layer = next_layer;
    }
    seen
}

fn after_one_move(position: Position) -> Vec<Position> {
    let mut results = Vec::new();
    for (piece, (row, column)) in position.into_iter().enumerate() {
        for (down, right) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
            let mut to = (row + down, column + right);
            if position.contains(&to) {
                to = (to.0 + down, to.1 + right);
            }
            if (1..=8).contains(&to.0) && (1..=8).contains(&to.1) && !position.contains(&to) {
                let mut next = position;
                next[piece] = to;
                next.sort_unstable();
                results.push(next);
            }
        }
    }
    results
}
