// Fault: tries all walks of up to eight moves, some 16^8, with no pruning.
/// Bit `8 * row + column` is set under each piece.
type Position = u64;

fn after_one_move(position: Position) -> Vec<Position> {
    let is_free = |row: i32, column: i32| {
        (0..8).contains(&row) && (0..8).contains(&column) && position >> (8 * row + column) & 1 == 0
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

fn count_walks(position: Position, goal: Position, moves_left: u32) -> u64 {
    if position == goal || moves_left == 0 {
        return u64::from(position == goal);
    }
    let onward = after_one_move(position).into_iter();
    onward
        .map(|next| count_walks(next, goal, moves_left - 1))
        .sum()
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
        let found = count_walks(pair[0], pair[1], 8) > 0;
        println!("{}", if found { "YES" } else { "NO" });
    }
}
