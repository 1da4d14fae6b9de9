//! Solitaire: search from both ends on bitboards, pruned by an exact solution of a simpler game.
//!
//! Looking at the pieces' rows alone gives a game of only 330 states, a *shadow*, and so does
//! looking at their columns. A move changes one shadow and leaves the other, so the distances in
//! the two shadows add up to a lower bound. Counting steps settles many pairs before that.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};
use std::io::Read;
use std::sync::OnceLock;

/// Bit `8 * row + column` is set where a piece stands, with both counted from 0.
pub type Position = u64;

pub const MOVE_LIMIT: u8 = 8;
const DIGITS_PER_POSITION: usize = 8;
/// Room for the positions that a usual search sees from one end.
const USUAL_SEARCH_SIZE: usize = 400;

fn main() -> std::io::Result<()> {
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input)?;
    print!("{}", solve(&input));
    Ok(())
}

pub fn solve(input: &[u8]) -> String {
    parse(input).into_iter().map(answer).collect()
}

fn answer([start, goal]: [Position; 2]) -> &'static str {
    if reachable(start, goal, MOVE_LIMIT) {
        "YES\n"
    } else {
        "NO\n"
    }
}

fn parse(input: &[u8]) -> Vec<[Position; 2]> {
    let digits: Vec<u8> = input.iter().copied().filter(u8::is_ascii_digit).collect();
    let pairs = digits.chunks_exact(2 * DIGITS_PER_POSITION);
    pairs.map(parse_pair).collect()
}

fn parse_pair(digits: &[u8]) -> [Position; 2] {
    let (start, goal) = digits.split_at(DIGITS_PER_POSITION);
    [parse_position(start), parse_position(goal)]
}

fn parse_position(digits: &[u8]) -> Position {
    let mut position = 0;
    for piece in digits.chunks(2) {
        let row = piece[0] - b'1';
        let column = piece[1] - b'1';
        position |= 1 << (8 * row + column);
    }
    position
}

/// Whether at most `moves` moves lead from `start` to `goal`.
pub fn reachable(start: Position, goal: Position, moves: u8) -> bool {
    let steps = steps_without_jumps(start, goal);
    let limit = usize::from(moves);
    if steps <= limit {
        return true;
    }
    // A jump saves one step at most, and there is none until two pieces have met.
    let most_jumps = limit.saturating_sub(steps_to_meet(start) + steps_to_meet(goal));
    if steps > limit + most_jumps {
        return false;
    }

    static GAME: OnceLock<ShadowGame> = OnceLock::new();
    let game = GAME.get_or_init(ShadowGame::new);
    let ends = [start, goal].map(|position| game.node(position));
    if lower_bound(&game.distances_to(ends[1]), ends[0]) > moves {
        return false;
    }
    search_from_both_ends(game, ends, moves)
}

/// Every move can be undone, so each move of the way is made from the end where that is cheaper.
fn search_from_both_ends(game: &ShadowGame, ends: [Node; 2], moves: u8) -> bool {
    let mut layers = ends.map(|end| vec![end]);
    let mut moves_left = [moves; 2];
    let mut seen = ends.map(|end| {
        let mut seen = PositionSet::with_capacity_and_hasher(USUAL_SEARCH_SIZE, Default::default());
        seen.insert(end.position);
        seen
    });
    for still_to_make in (0..moves).rev() {
        let near = usize::from(layers[1].len() < layers[0].len());
        let far = 1 - near;
        moves_left[near] -= 1;
        let target = game.distances_to(ends[far]);
        layers[near] = game.advance(&layers[near], &target, moves_left[near]);
        if still_to_make > 0 {
            layers[near].retain(|node| seen[near].insert(node.position));
        }
        let is_seen_from_far_end = |node: &Node| seen[far].contains(&node.position);
        if layers[near].iter().any(is_seen_from_far_end) {
            return true;
        }
    }
    false
}

/// The cheapest way to pair pieces with goal squares. Pieces are alike, so one that stands in
/// another's way can take over its errand, and none ever has to go round.
pub fn steps_without_jumps(start: Position, goal: Position) -> usize {
    let Some(from) = squares(start).next() else {
        return 0;
    };
    let others = |to: usize| steps_without_jumps(start ^ (1 << from), goal ^ (1 << to));
    let totals = squares(goal).map(|to| steps_between(from, to) + others(to));
    totals.min().unwrap_or(0)
}

/// The fewest steps that put two pieces side by side.
fn steps_to_meet(position: Position) -> usize {
    let mut fewest = usize::MAX;
    for from in squares(position) {
        for to in squares(position ^ (1 << from)) {
            fewest = fewest.min(steps_between(from, to) - 1);
        }
    }
    fewest
}

pub fn steps_between(from: usize, to: usize) -> usize {
    (from / 8).abs_diff(to / 8) + (from % 8).abs_diff(to % 8)
}

pub fn squares(mut position: Position) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let square = (position != 0).then(|| position.trailing_zeros() as usize);
        position &= position.wrapping_sub(1);
        square
    })
}

/// As (axis, sign): axis 0 changes the row, axis 1 the column.
pub const DIRECTIONS: [(usize, isize); 4] = [(0, 1), (0, -1), (1, 1), (1, -1)];

fn line_of(square: usize, axis: usize) -> usize {
    [square / 8, square % 8][axis]
}

/// Where the piece on `from` lands, and whether that move is legal. Written without branches,
/// which the processor would often guess wrong.
pub fn landing(position: Position, from: usize, (axis, sign): (usize, isize)) -> (usize, bool) {
    let ahead = |length: isize| from.wrapping_add_signed(length * sign * [8, 1][axis]) % 64;
    let length = 1 + (position >> ahead(1) & 1) as isize;
    let on_board = line_of(from, axis).wrapping_add_signed(length * sign) < 8;
    let to = ahead(length);
    let is_free = position >> to & 1 == 0;
    (to, on_board & is_free)
}

/// A position with the numbers of its two shadows.
#[derive(Clone, Copy, Default)]
struct Node {
    position: Position,
    shadows: [u16; 2],
}

/// The ways to put four pieces on eight lines.
const SHADOWS: usize = 330;

/// For each axis, how far every shadow is from that of one position.
type Distances<'a> = [&'a [u8; SHADOWS]; 2];

fn lower_bound(distances: &Distances, node: Node) -> u8 {
    distances[0][usize::from(node.shadows[0])] + distances[1][usize::from(node.shadows[1])]
}

/// The game on lines: a piece steps to the next line, or jumps a line that holds a piece.
struct ShadowGame {
    /// Each shadow's pieces on each line, as one hexadecimal digit a line. Sorted.
    counts: Vec<u32>,
    /// The shadow after a legal move, by shadow, line left and line entered.
    moved: Vec<[[u16; 8]; 8]>,
    neighbours: Vec<Vec<u16>>,
    /// Each is found on first use.
    distances: Vec<OnceLock<[u8; SHADOWS]>>,
}

fn one_piece(line: usize) -> u32 {
    1 << (4 * line)
}

fn number_of(counts: &[u32], count: u32) -> u16 {
    counts.partition_point(|&other| other < count) as u16
}

impl ShadowGame {
    fn new() -> Self {
        let mut counts = vec![0];
        for _piece in 0..4 {
            let with_one_more = |count: u32| (0..8).map(move |line| count + one_piece(line));
            counts = counts.into_iter().flat_map(with_one_more).collect();
            counts.sort_unstable();
            counts.dedup();
        }
        let mut moved = vec![[[0; 8]; 8]; SHADOWS];
        let mut neighbours = vec![Vec::new(); SHADOWS];
        for (shadow, &count) in counts.iter().enumerate() {
            let holds_piece = |line: usize| count >> (4 * line) & 15 != 0;
            for from in (0..8).filter(|&line| holds_piece(line)) {
                for (to, entry) in moved[shadow][from].iter_mut().enumerate() {
                    let length = from.abs_diff(to);
                    if length == 1 || (length == 2 && holds_piece((from + to) / 2)) {
                        *entry = number_of(&counts, count - one_piece(from) + one_piece(to));
                        neighbours[shadow].push(*entry);
                    }
                }
            }
        }
        let distances = vec![OnceLock::new(); SHADOWS];
        ShadowGame {
            counts,
            moved,
            neighbours,
            distances,
        }
    }

    fn node(&self, position: Position) -> Node {
        let shadows = [0, 1].map(|axis| {
            let pieces = squares(position).map(|square| one_piece(line_of(square, axis)));
            number_of(&self.counts, pieces.sum())
        });
        Node { position, shadows }
    }

    fn distances_to(&self, target: Node) -> Distances<'_> {
        let shadows = target.shadows.map(usize::from);
        shadows.map(|shadow| self.distances[shadow].get_or_init(|| self.distances_from(shadow)))
    }

    fn distances_from(&self, source: usize) -> [u8; SHADOWS] {
        let mut distances = [u8::MAX; SHADOWS];
        distances[source] = 0;
        let mut queue = [source; SHADOWS + 1];
        let mut queued = 1;
        for head in 0..SHADOWS {
            let further = distances[queue[head]] + 1;
            for &next in &self.neighbours[queue[head]] {
                let next = usize::from(next);
                // Written always and kept only if new, which saves a branch.
                queue[queued] = next;
                queued += usize::from(distances[next] == u8::MAX);
                distances[next] = distances[next].min(further);
            }
        }
        distances
    }

    /// All that is one move from `layer` and may still reach the target in `moves_left`.
    fn advance(&self, layer: &[Node], target: &Distances, moves_left: u8) -> Vec<Node> {
        let mut reached = Vec::with_capacity(layer.len() * 16);
        let mut children = [Node::default(); 16];
        for node in layer {
            let mut kept = 0;
            for from in squares(node.position) {
                for (axis, sign) in DIRECTIONS {
                    let (to, legal) = landing(node.position, from, (axis, sign));
                    let moved = &self.moved[usize::from(node.shadows[axis])];
                    let mut child = *node;
                    child.position ^= 1 << from | 1 << to;
                    child.shadows[axis] = moved[line_of(from, axis)][line_of(to, axis)];
                    // As above, the next child overwrites a rejected one.
                    children[kept] = child;
                    kept += usize::from(legal & (lower_bound(target, child) <= moves_left));
                }
            }
            reached.extend_from_slice(&children[..kept]);
        }
        reached
    }
}

type PositionSet = HashSet<Position, BuildHasherDefault<PositionHasher>>;

/// One multiplication; the standard hasher would take most of the running time.
#[derive(Default)]
struct PositionHasher(u64);

impl Hasher for PositionHasher {
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.write_u64(byte.into());
        }
    }

    fn write_u64(&mut self, value: u64) {
        let product = u128::from(self.0 ^ value) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
