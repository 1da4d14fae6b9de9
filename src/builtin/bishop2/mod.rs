//! Bishop 2: the fewest bishop moves between two squares of a board with blocked squares.

mod board;
mod families;
mod goals;
#[expect(
    dead_code,
    reason = "`main` serves the file's other life as a submission"
)]
#[path = "../../../reference/bishop2.rs"]
mod reference;
mod simplify;
#[cfg(test)]
mod tests;
mod validate;

use super::BuiltIn;

const MIN_SIDE: usize = 2;
const MAX_SIDE: usize = 1500;

pub static BUILT_IN: BuiltIn = BuiltIn {
    id: "bishop2",
    solve: reference::solve,
    validate: validate::validate,
    families: families::FAMILIES,
    simplify: simplify::simplify,
    goals: goals::NAMES,
    goals_reached: goals::reached,
};
