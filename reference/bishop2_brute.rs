//! Bishop 2 by brute force: try every move from every square until no distance improves.

fn main() -> std::io::Result<()> {
    print!("{}", solve(&std::io::read_to_string(std::io::stdin())?));
    Ok(())
}

pub fn solve(input: &str) -> String {
    let words: Vec<&str> = input.split_whitespace().collect();
    let number = |index: usize| words[index].parse::<usize>().expect("a number");
    let (side, rows) = (number(0), &words[5..]);
    let mut moves = vec![vec![None::<usize>; side]; side];
    moves[number(1) - 1][number(2) - 1] = Some(0);

    let mut improved = true;
    while improved {
        improved = false;
        for (row, column) in (0..side * side).map(|index| (index / side, index % side)) {
            let Some(so_far) = moves[row][column] else {
                continue;
            };
            for (down, right) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
                for length in 1.. {
                    let r = row.wrapping_add_signed(down * length);
                    let c = column.wrapping_add_signed(right * length);
                    if r >= side || c >= side || rows[r].as_bytes()[c] == b'#' {
                        break;
                    }
                    if moves[r][c].unwrap_or(usize::MAX) > so_far + 1 {
                        moves[r][c] = Some(so_far + 1);
                        improved = true;
                    }
                }
            }
        }
    }
    match moves[number(3) - 1][number(4) - 1] {
        Some(fewest) => format!("{fewest}\n"),
        None => "-1\n".to_string(),
    }
}
