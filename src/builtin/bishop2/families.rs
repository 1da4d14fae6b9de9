//! The generators. The size is N, raised to the least at which a family's shape fits.

use super::MAX_SIDE;
use super::board::{BLOCKED, Board, DIAGONALS, FREE, Square, colour};
use crate::builtin::Family;
use crate::builtin::random::Random;

macro_rules! family {
    ($name:literal, $build:ident, least_side = $least:literal, $about:literal) => {
        Family {
            name: $name,
            about: $about,
            max_size: MAX_SIDE as u32,
            generate: |seed, size| generate($build, seed, size.max($least)),
        }
    };
}

#[rustfmt::skip]
pub const FAMILIES: &[Family] = &[
    family!("random", random_walls, least_side = 2, "up to half blocked; A and B share a colour"),
    family!("far", far, least_side = 2, "5% to 35% blocked; B is the most steps from A"),
    family!("sparse", sparse, least_side = 2, "10% blocked; A and B in opposite corners"),
    family!("open", open, least_side = 2, "nothing blocked; A and B share a colour"),
    family!("walled", walled, least_side = 3, "open, but for the squares that shut B in"),
    family!("colours", colours, least_side = 2, "A and B on different colours"),
    family!("ray", ray, least_side = 2, "one move from corner to corner"),
    family!("edge", edge, least_side = 3, "a zigzag that must turn on one edge"),
    family!("maze", maze, least_side = 3, "narrow corridors with a few loops"),
    family!("diamonds", diamonds, least_side = 5, "a chain of forks that double the best paths"),
    family!("winding", winding, least_side = 2, "one path of about N²/3 moves"),
];

/// Mirrors every board at random, so that no family favours an edge or a direction.
fn generate(build: fn(&mut Random, usize) -> Board, seed: u64, side: u32) -> Vec<u8> {
    let mut random = Random::new(seed, side);
    let board = build(&mut random, side as usize).mirrored(random.below(8));
    board.to_input().expect("every family places A and B apart")
}

fn free_if(condition: bool) -> u8 {
    if condition { FREE } else { BLOCKED }
}

fn scatter(random: &mut Random, side: usize, percent_blocked: usize) -> Board {
    Board::from_fn(side, |_| free_if(!random.percent(percent_blocked)))
}

fn any_square(random: &mut Random, side: usize) -> Square {
    (random.below(side), random.below(side))
}

fn two_squares(random: &mut Random, side: usize, same_colour: bool) -> (Square, Square) {
    loop {
        let (start, goal) = (any_square(random, side), any_square(random, side));
        if start != goal && (colour(start) == colour(goal)) == same_colour {
            return (start, goal);
        }
    }
}

/// Puts B on the square that a flood from A reaches last. A must have a free neighbour.
fn with_farthest_goal(board: Board, start: Square) -> Board {
    let mut unvisited = board.clone();
    unvisited[start] = BLOCKED;
    let mut queue = std::collections::VecDeque::from([start]);
    let mut goal = start;
    while let Some(square) = queue.pop_front() {
        goal = square;
        for next in DIAGONALS.iter().filter_map(|&way| board.step(square, way)) {
            if std::mem::replace(&mut unvisited[next], BLOCKED) == FREE {
                queue.push_back(next);
            }
        }
    }
    board.with_ends(start, goal)
}

fn random_walls(random: &mut Random, side: usize) -> Board {
    let percent_blocked = random.between(0, 50);
    let (start, goal) = two_squares(random, side, true);
    scatter(random, side, percent_blocked).with_ends(start, goal)
}

fn far(random: &mut Random, side: usize) -> Board {
    let percent_blocked = random.between(5, 35);
    let mut board = scatter(random, side, percent_blocked);
    let start = any_square(random, side);
    for way in DIAGONALS {
        if let Some(neighbour) = board.step(start, way) {
            board[neighbour] = FREE;
        }
    }
    with_farthest_goal(board, start)
}

fn sparse(random: &mut Random, side: usize) -> Board {
    let mut board = scatter(random, side, 10);
    let last = side - 1;
    // A corner has one way out, which chance alone would often close.
    for along in 0..side.div_ceil(4).min(8) {
        board[(along, along)] = FREE;
        board[(last - along, last - along)] = FREE;
    }
    board.with_ends((0, 0), (last, last))
}

fn open(random: &mut Random, side: usize) -> Board {
    let (start, goal) = two_squares(random, side, true);
    Board::from_fn(side, |_| FREE).with_ends(start, goal)
}

fn walled(random: &mut Random, side: usize) -> Board {
    loop {
        let (start, goal) = two_squares(random, side, true);
        let touches_goal =
            |(row, column): Square| row.abs_diff(goal.0) == 1 && column.abs_diff(goal.1) == 1;
        if !touches_goal(start) {
            return Board::from_fn(side, |square| free_if(!touches_goal(square)))
                .with_ends(start, goal);
        }
    }
}

fn colours(random: &mut Random, side: usize) -> Board {
    let percent_blocked = random.between(0, 30);
    let (start, goal) = two_squares(random, side, false);
    scatter(random, side, percent_blocked).with_ends(start, goal)
}

fn ray(random: &mut Random, side: usize) -> Board {
    let board = Board::from_fn(side, |(row, column)| {
        free_if(row == column || random.percent(60))
    });
    board.with_ends((0, 0), (side - 1, side - 1))
}

fn edge(random: &mut Random, side: usize) -> Board {
    let board = Board::from_fn(side, |(row, _)| {
        free_if(row < 2 || (row > 2 && random.percent(70)))
    });
    let first = random.below(2).min(side - 3);
    board.with_ends((1, first), (1, first + (side - 1 - first) / 2 * 2))
}

/// A depth-first maze whose rooms are two diagonal steps apart.
fn maze(random: &mut Random, side: usize) -> Board {
    let mut board = Board::from_fn(side, |_| BLOCKED);
    let start = (0, random.below(side - 2));
    board[start] = FREE;
    let mut trail = vec![start];
    while let Some(&room) = trail.last() {
        let mut ways = DIAGONALS;
        random.shuffle(&mut ways);
        let onward = ways.into_iter().find_map(|way| {
            let door = board.step(room, way)?;
            let next = board.step(door, way)?;
            (board[next] == BLOCKED).then_some((door, next))
        });
        match onward {
            Some((door, next)) => {
                board[door] = FREE;
                board[next] = FREE;
                trail.push(next);
            }
            None => _ = trail.pop(),
        }
    }
    for _ in 0..side * side / 16 {
        board[any_square(random, side)] = FREE;
    }
    with_farthest_goal(board, start)
}

/// Rings of eight squares along the main diagonal, each joined to the next by one square.
fn diamonds(_: &mut Random, side: usize) -> Board {
    let board = Board::from_fn(side, |(row, column)| {
        let (along, aside) = ((row + column) / 2, row.abs_diff(column));
        free_if(match along % 4 {
            0 => aside == 0,
            2 => aside == 2,
            _ => aside == 0 || aside == 2,
        })
    });
    let last_joint = (side - 1) / 4 * 4;
    board.with_ends((0, 0), (last_joint, last_joint))
}

/// Zigzags two rows tall, between walls that have a gap at alternate ends.
fn winding(random: &mut Random, side: usize) -> Board {
    let path_colour = random.below(2);
    let board = Board::from_fn(side, |(row, column)| {
        let from_gap_end = if row / 3 % 2 == 0 {
            side - 1 - column
        } else {
            column
        };
        free_if(colour((row, column)) == path_colour && (row % 3 < 2 || from_gap_end < 2))
    });
    with_farthest_goal(board, (path_colour, 0))
}
