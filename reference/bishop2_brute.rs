//! Bishop 2 by brute force: try every move from every square until no distance improves.

fn main() -> std::io::Result<()> {
    print!("{}", solve(&std::io::read_to_string(std::io::stdin())?));
    Ok(())
}

/// The fewest moves known so far to each square, by row and column.
type Moves = Vec<Vec<Option<usize>>>;

pub fn solve(input: &str) -> String {
    let words: Vec<&str> = input.split_whitespace().collect();
    let [side, start_row, start_column, goal_row, goal_column] =
        std::array::from_fn(|index| words[index].parse::<usize>().expect("a number"));
    let rows = &words[5..];
    let mut moves: Moves = vec![vec![None; side]; side];
    moves[start_row - 1][start_column - 1] = Some(0);

    let mut improved = true;
    while improved {
        improved = false;
        for row in 0..side {
            for column in 0..side {
                improved |= try_moves_from(row, column, rows, &mut moves);
            }
        }
    }
    match moves[goal_row - 1][goal_column - 1] {
        Some(fewest) => format!("{fewest}\n"),
        None => "-1\n".to_string(),
    }
}

/// Says whether a move from this square improved a distance.
fn try_moves_from(row: usize, column: usize, rows: &[&str], moves: &mut Moves) -> bool {
    let Some(so_far) = moves[row][column] else {
        return false;
    };
    let side = moves.len();
    let mut improved = false;
    for (down, right) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
        for length in 1.. {
            let to_row = row.wrapping_add_signed(down * length);
            let to_column = column.wrapping_add_signed(right * length);
            if to_row >= side || to_column >= side || rows[to_row].as_bytes()[to_column] == b'#' {
                break;
            }
            if moves[to_row][to_column].unwrap_or(usize::MAX) > so_far + 1 {
                moves[to_row][to_column] = Some(so_far + 1);
                improved = true;
            }
        }
    }
    improved
}
