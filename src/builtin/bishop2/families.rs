//! The generators. The size is N, raised to the least at which a family's shape fits.
//!
//! A seed gives the same input in every release, so the random draws must keep their order.

use std::collections::VecDeque;

use super::MAX_SIDE;
use super::board::{BLOCKED, Board, DIAGONALS, FREE, SYMMETRIES, Square, colour};
use crate::builtin::BuiltInFamily;
use crate::support::random::Random;

macro_rules! family {
    ($name:literal, $build:ident, least_side = $least:literal, $about:literal) => {
        BuiltInFamily {
            name: $name,
            about: $about,
            max_size: MAX_SIDE as u32,
            generate: |seed, size| generate($build, seed, size.max($least)),
        }
    };
}

#[rustfmt::skip]
pub const FAMILIES: &[BuiltInFamily] = &[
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
    let board = build(&mut random, side as usize);
    let mirrored = board.mirrored(random.below(SYMMETRIES));
    mirrored
        .to_input()
        .expect("every family places A and B apart")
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

#[derive(Clone, Copy)]
enum Colours {
    Same,
    Different,
}

fn two_squares(random: &mut Random, side: usize, colours: Colours) -> (Square, Square) {
    loop {
        let start = any_square(random, side);
        let goal = any_square(random, side);
        let colours_fit = match colours {
            Colours::Same => colour(start) == colour(goal),
            Colours::Different => colour(start) != colour(goal),
        };
        if colours_fit && start != goal {
            return (start, goal);
        }
    }
}

/// Puts B on the square that a flood from A reaches last. A must have a free neighbour.
fn with_farthest_goal(board: Board, start: Square) -> Board {
    let mut unvisited = board.clone();
    unvisited[start] = BLOCKED;
    let mut queue = VecDeque::from([start]);
    let mut goal = start;
    while let Some(square) = queue.pop_front() {
        goal = square;
        for way in DIAGONALS {
            if let Some(next) = board.step(square, way)
                && unvisited[next] == FREE
            {
                unvisited[next] = BLOCKED;
                queue.push_back(next);
            }
        }
    }
    board.with_ends(start, goal)
}

fn random_walls(random: &mut Random, side: usize) -> Board {
    let percent_blocked = random.between(0, 50);
    let (start, goal) = two_squares(random, side, Colours::Same);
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
    let opening_length = side.div_ceil(4).min(8);
    for along in 0..opening_length {
        board[(along, along)] = FREE;
        board[(last - along, last - along)] = FREE;
    }
    board.with_ends((0, 0), (last, last))
}

fn open(random: &mut Random, side: usize) -> Board {
    let (start, goal) = two_squares(random, side, Colours::Same);
    Board::from_fn(side, |_| FREE).with_ends(start, goal)
}

fn walled(random: &mut Random, side: usize) -> Board {
    loop {
        let (start, goal) = two_squares(random, side, Colours::Same);
        if !touch_diagonally(start, goal) {
            let board = Board::from_fn(side, |square| free_if(!touch_diagonally(square, goal)));
            return board.with_ends(start, goal);
        }
    }
}

fn touch_diagonally((row, column): Square, (other_row, other_column): Square) -> bool {
    row.abs_diff(other_row) == 1 && column.abs_diff(other_column) == 1
}

fn colours(random: &mut Random, side: usize) -> Board {
    let percent_blocked = random.between(0, 30);
    let (start, goal) = two_squares(random, side, Colours::Different);
    scatter(random, side, percent_blocked).with_ends(start, goal)
}

fn ray(random: &mut Random, side: usize) -> Board {
    let board = Board::from_fn(side, |(row, column)| {
        free_if(row == column || random.percent(60))
    });
    board.with_ends((0, 0), (side - 1, side - 1))
}

/// A and B lie on the second row, and a wall along the third leaves only the first to turn on.
fn edge(random: &mut Random, side: usize) -> Board {
    let board = Board::from_fn(side, |(row, _)| match row {
        0 | 1 => FREE,
        2 => BLOCKED,
        _ => free_if(random.percent(70)),
    });
    let start_column = random.below(2).min(side - 3);
    let zigzags = (side - 1 - start_column) / 2;
    board.with_ends((1, start_column), (1, start_column + 2 * zigzags))
}

/// A depth-first maze whose rooms are two diagonal steps apart.
fn maze(random: &mut Random, side: usize) -> Board {
    let mut board = Board::from_fn(side, |_| BLOCKED);
    let start = (0, random.below(side - 2));
    board[start] = FREE;
    let mut trail = vec![start];
    while let Some(&room) = trail.last() {
        if let Some(next_room) = dig_onward(random, &mut board, room) {
            trail.push(next_room);
        } else {
            trail.pop();
        }
    }
    // These make the loops.
    let extra_openings = side * side / 16;
    for _ in 0..extra_openings {
        board[any_square(random, side)] = FREE;
    }
    with_farthest_goal(board, start)
}

/// Opens a door to a room that is still shut, if there is one beside `room`, and gives that room.
fn dig_onward(random: &mut Random, board: &mut Board, room: Square) -> Option<Square> {
    let mut ways = DIAGONALS;
    random.shuffle(&mut ways);
    for way in ways {
        if let Some(door) = board.step(room, way)
            && let Some(next_room) = board.step(door, way)
            && board[next_room] == BLOCKED
        {
            board[door] = FREE;
            board[next_room] = FREE;
            return Some(next_room);
        }
    }
    None
}

/// Rings of eight squares along the main diagonal, each joined to the next by one square.
fn diamonds(_: &mut Random, side: usize) -> Board {
    const JOINT_SPACING: usize = 4;
    let board = Board::from_fn(side, |(row, column)| {
        let along = (row + column) / 2;
        let is_on_diagonal = row == column;
        let is_beside_diagonal = row.abs_diff(column) == 2;
        match along % JOINT_SPACING {
            0 => free_if(is_on_diagonal),
            2 => free_if(is_beside_diagonal),
            _ => free_if(is_on_diagonal || is_beside_diagonal),
        }
    });
    let last_joint = (side - 1) / JOINT_SPACING * JOINT_SPACING;
    board.with_ends((0, 0), (last_joint, last_joint))
}

/// Zigzags two rows tall, between walls that have a gap at alternate ends.
fn winding(random: &mut Random, side: usize) -> Board {
    const BAND_HEIGHT: usize = 3;
    const GAP_WIDTH: usize = 2;
    let path_colour = random.below(2);
    let board = Board::from_fn(side, |(row, column)| {
        let band = row / BAND_HEIGHT;
        let from_gap_end = if band.is_multiple_of(2) {
            side - 1 - column
        } else {
            column
        };
        let is_wall = row % BAND_HEIGHT == BAND_HEIGHT - 1 && from_gap_end >= GAP_WIDTH;
        free_if(colour((row, column)) == path_colour && !is_wall)
    });
    with_farthest_goal(board, (path_colour, 0))
}
