// Fault: the table is sized for N up to 1000.
use std::collections::VecDeque;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let words: Vec<&str> = input.split_whitespace().collect();
    let number = |index: usize| words[index].parse::<usize>().unwrap();
    let (n, rows) = (number(0), &words[5..]);
    let (start, goal) = (
        (number(1) - 1, number(2) - 1),
        (number(3) - 1, number(4) - 1),
    );

    let mut moves = vec![[-1; 1000]; 1000];
    moves[start.0][start.1] = 0;
    let mut queue = VecDeque::from([start]);
    while let Some((row, column)) = queue.pop_front() {
        let next = moves[row][column] + 1;
        for (down, right) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            for length in 1.. {
                let r = row.wrapping_add_signed(down * length);
                let c = column.wrapping_add_signed(right * length);
                if r >= n || c >= n || rows[r].as_bytes()[c] == b'#' {
                    break;
                }
                if moves[r][c] == -1 {
                    moves[r][c] = next;
                    queue.push_back((r, c));
                } else if moves[r][c] < next {
                    break;
                }
            }
        }
    }
    println!("{}", moves[goal.0][goal.1]);
}
