//! Solitaire: whether four pieces can get from one position to another in eight moves.

mod families;
mod goals;
mod position;
#[expect(
    dead_code,
    reason = "`main` serves the file's other life as a submission"
)]
#[path = "../../../reference/solitaire.rs"]
mod reference;
mod simplify;
#[cfg(test)]
mod tests;
mod validate;

use super::BuiltIn;

pub static BUILT_IN: BuiltIn = BuiltIn {
    id: "solitaire",
    solve: reference::solve,
    validate: validate::validate,
    families: families::FAMILIES,
    simplify: simplify::simplify,
    goals: goals::NAMES,
    goals_reached: goals::reached,
};
