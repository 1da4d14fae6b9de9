// Dijkstra over (square, diagonal): going on is free, changing diagonal costs a move.
use std::cmp::Reverse;
use std::collections::BinaryHeap;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let words: Vec<&str> = input.split_whitespace().collect();
    let number = |index: usize| words[index].parse::<usize>().unwrap();
    let (n, start, goal) = (number(0), (number(1), number(2)), (number(3), number(4)));
    let is_free = |row: usize, column: usize| {
        row >= 1
            && row <= n
            && column >= 1
            && column <= n
            && words[4 + row].as_bytes()[column - 1] == b'.'
    };

    let mut best = vec![vec![[u32::MAX; 2]; n + 1]; n + 1];
    let mut heap = BinaryHeap::from([Reverse((1, start, 0)), Reverse((1, start, 1))]);
    while let Some(Reverse((moves, (row, column), diagonal))) = heap.pop() {
        if (row, column) == goal {
            return println!("{moves}");
        }
        for (r, c, along) in [
            (row + 1, column + 1, 0),
            (row - 1, column - 1, 0),
            (row + 1, column - 1, 1),
            (row - 1, column + 1, 1),
        ] {
            let cost = moves + u32::from(along != diagonal);
            if is_free(r, c) && cost < best[r][c][along] {
                best[r][c][along] = cost;
                heap.push(Reverse((cost, (r, c), along)));
            }
        }
    }
    println!("-1");
}
