//! Bishop 2: breadth-first search that slides on 64 squares at a time.
//!
//! Turned by 45 degrees, the squares of one colour form a grid on which the bishop is a rook.
//! That grid is cut into 8×8 tiles of one `u64` each. A move floods every run of free squares
//! that the previous move crossed. A run is flooded only once, so the work is O(N²).

use std::collections::VecDeque;
use std::io::Read;

/// A row and a column, from 0.
type Square = (isize, isize);

fn main() -> std::io::Result<()> {
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input)?;
    print!("{}", solve(&input));
    Ok(())
}

pub fn solve(input: &[u8]) -> String {
    match fewest_moves(input) {
        Some(moves) => format!("{moves}\n"),
        None => "-1\n".to_string(),
    }
}

pub fn fewest_moves(input: &[u8]) -> Option<u32> {
    let board = Board::parse(input);
    if colour(board.start) != colour(board.goal) {
        return None;
    }
    let (start_tile, start_bit) = board.tile_and_bit(board.start);
    let (goal_tile, goal_bit) = board.tile_and_bit(board.goal);
    let next_tile = [1, board.tiles_across()];
    let mut unflooded = board.free_squares();
    let mut this_move = Frontier::new(unflooded.len());
    let mut next_move = Frontier::new(unflooded.len());
    this_move.add(start_tile, 0, start_bit);
    this_move.add(start_tile, 1, start_bit);

    let mut moves = 0;
    while !this_move.queue.is_empty() {
        moves += 1;
        while let Some(Flood { tile, axis, seeds }) = this_move.pop() {
            let runs = AXES[axis].flood(seeds, unflooded[tile][axis]);
            if tile == goal_tile && runs & goal_bit != 0 {
                return Some(moves);
            }
            unflooded[tile][axis] &= !runs;
            let before = tile - next_tile[axis];
            let after = tile + next_tile[axis];
            let (into_before, into_after) = AXES[axis].spill(runs);
            this_move.add(before, axis, into_before & unflooded[before][axis]);
            this_move.add(after, axis, into_after & unflooded[after][axis]);
            next_move.add(tile, 1 - axis, runs & unflooded[tile][1 - axis]);
        }
        std::mem::swap(&mut this_move, &mut next_move);
    }
    None
}

fn colour((row, column): Square) -> isize {
    (row + column) % 2
}

struct Board<'a> {
    side: isize,
    start: Square,
    goal: Square,
    /// The rows as in the input, line breaks included.
    rows: &'a [u8],
}

impl<'a> Board<'a> {
    fn parse(input: &'a [u8]) -> Self {
        let mut fields = input.splitn(6, u8::is_ascii_whitespace);
        let mut number = || parse_number(fields.next().unwrap_or_default());
        Board {
            side: number(),
            start: (number() - 1, number() - 1),
            goal: (number() - 1, number() - 1),
            rows: fields.next().unwrap_or_default(),
        }
    }

    /// Counts a blocked tile at each end, so that every flooded tile has four neighbours.
    fn tiles_across(&self) -> usize {
        self.side as usize / 8 + 3
    }

    /// Where a square lies on the turned grid.
    fn turned(&self, (row, column): Square) -> Square {
        ((row + column) / 2 + 8, (row - column + self.side) / 2 + 8)
    }

    fn tile_and_bit(&self, square: Square) -> (usize, u64) {
        let (y, x) = self.turned(square);
        let tile = (y / 8) as usize * self.tiles_across() + (x / 8) as usize;
        (tile, 1 << (y % 8 * 8 + x % 8))
    }

    /// The free squares of every tile, once for each axis.
    fn free_squares(&self) -> Vec<[u64; 2]> {
        let across = self.tiles_across() as isize;
        let (start_row, start_column) = self.start;
        let (start_y, start_x) = self.turned(self.start);
        let tiles = (0..across * across).map(|tile| {
            let y = tile / across * 8 - start_y;
            let x = tile % across * 8 - start_x;
            let first_square = (start_row + y + x, start_column + y - x);
            [self.tile_below(first_square); 2]
        });
        tiles.collect()
    }

    /// On the board a tile is a diamond, 15 squares each way, that hangs from its first square.
    fn tile_below(&self, (top, middle): Square) -> u64 {
        let side = self.side;
        let is_free = |row, column| self.rows[(row * (side + 1) + column) as usize] == b'.';
        let bottom = top + 14;
        let left = middle - 7;
        let right = middle + 7;
        if bottom < 0 || top >= side || right < 0 || left >= side {
            0
        } else if top >= 0 && bottom < side && left >= 0 && right < side {
            pack_tile(top, middle, is_free)
        } else {
            pack_tile(top, middle, |row, column| {
                (0..side).contains(&row) && (0..side).contains(&column) && is_free(row, column)
            })
        }
    }
}

fn parse_number(digits: &[u8]) -> isize {
    let mut value = 0;
    for digit in digits {
        value = value * 10 + isize::from(digit - b'0');
    }
    value
}

fn pack_tile(top: isize, middle: isize, is_free: impl Fn(isize, isize) -> bool) -> u64 {
    let mut bits = 0;
    for y in (0..8).rev() {
        for x in (0..8).rev() {
            bits = bits * 2 + u64::from(is_free(top + y + x, middle + y - x));
        }
    }
    bits
}

/// One of the two ways to slide within a tile.
struct Axis {
    /// How many bits apart two neighbouring squares are.
    step: u32,
    first_edge: u64,
    last_edge: u64,
}

const AXES: [Axis; 2] = [
    Axis {
        step: 1,
        first_edge: 0x0101_0101_0101_0101,
        last_edge: 0x8080_8080_8080_8080,
    },
    Axis {
        step: 8,
        first_edge: 0xff,
        last_edge: 0xff << 56,
    },
];

impl Axis {
    /// The runs of `open` that hold a seed, by a Kogge-Stone fill: the reach doubles each round.
    fn flood(&self, seeds: u64, open: u64) -> u64 {
        let mut forward = seeds & open;
        let mut backward = seeds & open;
        let mut forward_open = open & !self.first_edge;
        let mut backward_open = open & !self.last_edge;
        for reach in [self.step, 2 * self.step, 4 * self.step] {
            forward |= forward_open & (forward << reach);
            forward_open &= forward_open << reach;
            backward |= backward_open & (backward >> reach);
            backward_open &= backward_open >> reach;
        }
        forward | backward
    }

    /// The squares where `runs` would go on in the tile before and in the tile after.
    fn spill(&self, runs: u64) -> (u64, u64) {
        let span = 7 * self.step;
        let into_before = (runs & self.first_edge) << span;
        let into_after = (runs & self.last_edge) >> span;
        (into_before, into_after)
    }
}

/// The squares to flood from in one move. Those of a tile and axis are merged while they wait.
struct Frontier {
    seeds: Vec<[u64; 2]>,
    queue: VecDeque<(u32, u32)>,
}

/// Squares of one tile, to be flooded from along one axis.
struct Flood {
    tile: usize,
    axis: usize,
    seeds: u64,
}

impl Frontier {
    fn new(tiles: usize) -> Self {
        Frontier {
            seeds: vec![[0; 2]; tiles],
            queue: VecDeque::new(),
        }
    }

    fn add(&mut self, tile: usize, axis: usize, squares: u64) {
        let seeds = &mut self.seeds[tile][axis];
        if *seeds == 0 && squares != 0 {
            self.queue.push_back((tile as u32, axis as u32));
        }
        *seeds |= squares;
    }

    fn pop(&mut self) -> Option<Flood> {
        let (tile, axis) = self.queue.pop_front()?;
        let tile = tile as usize;
        let axis = axis as usize;
        let seeds = std::mem::take(&mut self.seeds[tile][axis]);
        Some(Flood { tile, axis, seeds })
    }
}
