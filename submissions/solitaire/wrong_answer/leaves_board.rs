// Fault: checks only the bit number, so a piece leaves by one side and comes back at the other.
use std::collections::HashSet;

/// Bit `8 * row + column` is set under each piece.
type Position = u64;

fn after_one_move(position: Position) -> Vec<Position> {
    let is_free = |row: i32, column: i32| {
        (0..64).contains(&(8 * row + column)) && position >> (8 * row + column) & 1 == 0
    };
    let mut results = Vec::new();
    for from in (0..64).filter(|square| position >> square & 1 == 1) {
        for (down, right) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
            let (mut row, mut column) = (from / 8 + down, from % 8 + right);
            if !is_free(row, column) {
                (row, column) = (row + down, column + right);
            }
            if is_free(row, column) {
                results.push(position ^ 1 << from ^ 1 << (8 * row + column));
            }
        }
    }
    results
}

fn within_four_moves(start: Position) -> HashSet<Position> {
    let mut seen = HashSet::from([start]);
    let mut layer = vec![start];
    for _ in 0..4 {
        let reached = layer.into_iter().flat_map(after_one_move);
        layer = reached.filter(|&position| seen.insert(position)).collect();
    }
    seen
}

fn parse(line: &str) -> Position {
    let numbers: Vec<u32> = line.split(' ').map(|word| word.parse().unwrap()).collect();
    numbers
        .chunks(2)
        .map(|at| 1 << (8 * (at[0] - 1) + at[1] - 1))
        .sum()
}

fn main() {
    let positions: Vec<Position> = std::io::stdin()
        .lines()
        .map(|line| parse(&line.unwrap()))
        .collect();
    for pair in positions.chunks(2) {
        let apart = within_four_moves(pair[0]).is_disjoint(&within_four_moves(pair[1]));
        println!("{}", if apart { "NO" } else { "YES" });
    }
}
