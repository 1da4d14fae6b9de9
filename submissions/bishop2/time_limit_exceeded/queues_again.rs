// Fault: queues a square again at an equal distance, so its copies double at every fork.
use std::collections::{HashMap, HashSet, VecDeque};

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let words: Vec<&str> = input.split_whitespace().collect();
    let number = |index: usize| words[index].parse::<i16>().unwrap();
    let (start, goal) = ((number(1), number(2)), (number(3), number(4)));
    let mut free = HashSet::new();
    for (row, line) in (1..).zip(&words[5..]) {
        let squares = (1..).zip(line.bytes());
        free.extend(
            squares
                .filter(|&(_, cell)| cell == b'.')
                .map(|(column, _)| (row, column)),
        );
    }

    let mut moves = HashMap::from([(start, 0)]);
    let mut queue = VecDeque::from([start]);
    while let Some(from) = queue.pop_front() {
        let next = moves[&from] + 1;
        for (down, right) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let mut at = (from.0 + down, from.1 + right);
            while free.contains(&at) && *moves.entry(at).or_insert(next) >= next {
                if at == goal {
                    return println!("{next}");
                }
                queue.push_back(at);
                at = (at.0 + down, at.1 + right);
            }
        }
    }
    println!("-1");
}
