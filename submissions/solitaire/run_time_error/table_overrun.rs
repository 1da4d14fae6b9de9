// Fault: squares count from 1 but the table has only eight rows and columns, so 8 overruns it.
use std::collections::HashSet;

type Position = Vec<(usize, usize)>;

fn within_four_moves(numbers: &[usize]) -> HashSet<Position> {
    let mut start: Position = numbers.chunks(2).map(|at| (at[0], at[1])).collect();
    start.sort();
    let mut seen = HashSet::from([start]);
    for _ in 0..4 {
        for position in seen.clone() {
            let mut occupied = [[false; 8]; 8];
            for &(row, column) in &position {
                occupied[row][column] = true;
            }
            for (piece, &(row, column)) in position.iter().enumerate() {
                for (down, right) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                    let landing = [1, 2]
                        .map(|length| {
                            (
                                row.wrapping_add_signed(down * length),
                                column.wrapping_add_signed(right * length),
                            )
                        })
                        .into_iter()
                        .find(|&(r, c)| {
                            (1..=8).contains(&r) && (1..=8).contains(&c) && !occupied[r][c]
                        });
                    if let Some(to) = landing {
                        let mut next = position.clone();
                        next[piece] = to;
                        next.sort();
                        seen.insert(next);
                    }
                }
            }
        }
    }
    seen
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = input
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    for pair in numbers.chunks(16) {
        let apart = within_four_moves(&pair[..8]).is_disjoint(&within_four_moves(&pair[8..]));
        println!("{}", if apart { "NO" } else { "YES" });
    }
}
