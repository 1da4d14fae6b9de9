//! The bounds and shapes that a full set of tests reaches, and which of them one input does.

mod list;
mod reached;

pub use self::list::goals_of;
pub use self::reached::reached_by;
use super::generate::{Aim, Shape};
use super::syntax::{ConditionId, FieldId};

pub struct Goal {
    pub name: String,
    target: Target,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    /// A constant, or else whatever the field's bound comes to.
    Bound(Aim, Option<i128>),
    Option(FieldId, usize),
    Alternative(usize, usize),
    Total(ConditionId, i128),
    /// Of the list that starts with this field, with at least so many items.
    Shape(FieldId, Shape, usize),
}

impl Goal {
    pub(super) fn aim(&self) -> Option<Aim> {
        match self.target {
            Target::Bound(aim, _) => Some(aim),
            _ => None,
        }
    }

    pub(super) fn shape(&self) -> Option<Shape> {
        match self.target {
            Target::Shape(_, shape, _) => Some(shape),
            _ => None,
        }
    }
}
