//! The kinds of input that can be asked for.

use crate::spec::input::guide::{Arrangement, Form, Guide, Role};
use crate::spec::input::syntax::{Kind, Spec};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Mixed,
    Small,
    Random,
    Extremes,
    Min,
    Max,
    Equal,
    Few,
    Sorted,
    Reversed,
    Path,
    Star,
    Caterpillar,
    Binary,
    Broom,
    Sparse,
    Dense,
    Cycle,
    Grid,
    Periodic,
    ThueMorse,
    OneHuge,
    ManyTiny,
}

/// `stress` takes the shapes in this order, so a change would change what a seed gives.
const SHAPES: [(Shape, &str, &str); 23] = [
    (
        Shape::Mixed,
        "mixed",
        "any sizes up to the given one, with values of many sorts",
    ),
    (
        Shape::Small,
        "small",
        "values near zero, and strings of few different characters",
    ),
    (
        Shape::Random,
        "random",
        "the full size, with values drawn evenly",
    ),
    (
        Shape::Extremes,
        "extremes",
        "values at and next to their bounds",
    ),
    (Shape::Min, "min", "each field at its lower bound"),
    (Shape::Max, "max", "each field at its upper bound"),
    (
        Shape::Equal,
        "equal",
        "all the values of a list are the same",
    ),
    (
        Shape::Few,
        "few",
        "a list has two or three different values",
    ),
    (Shape::Sorted, "sorted", "lists rise"),
    (Shape::Reversed, "reversed", "lists fall"),
    (Shape::Path, "path", "the edges form a path"),
    (Shape::Star, "star", "all edges meet in one vertex"),
    (
        Shape::Caterpillar,
        "caterpillar",
        "a path with leaves along it",
    ),
    (Shape::Binary, "binary", "a complete binary tree"),
    (Shape::Broom, "broom", "a path with a star at its end"),
    (Shape::Sparse, "sparse", "hardly more edges than vertices"),
    (Shape::Dense, "dense", "an edge between nearly all pairs"),
    (Shape::Cycle, "cycle", "one cycle through all vertices"),
    (Shape::Grid, "grid", "the edges of a square grid"),
    (Shape::Periodic, "periodic", "strings repeat a short piece"),
    (
        Shape::ThueMorse,
        "thue-morse",
        "strings that make hashes modulo 2^64 collide",
    ),
    (Shape::OneHuge, "one-huge", "one test case of the full size"),
    (
        Shape::ManyTiny,
        "many-tiny",
        "as many test cases as there may be, all tiny",
    ),
];

impl Shape {
    pub const TREES: [Self; 5] = [
        Self::Path,
        Self::Star,
        Self::Caterpillar,
        Self::Binary,
        Self::Broom,
    ];

    pub(in crate::spec::input) fn all_for(spec: &Spec, guide: &Guide) -> Vec<Self> {
        let shapes = SHAPES.iter().map(|&(shape, ..)| shape);
        shapes.filter(|shape| shape.suits(spec, guide)).collect()
    }

    fn suits(self, spec: &Spec, guide: &Guide) -> bool {
        let has = |is_such: fn(&Arrangement) -> bool| guide.arrangements.iter().any(is_such);
        let mut fields = spec.fields.iter().zip(&guide.fields);
        let has_strings = fields
            .any(|(field, guide)| matches!(field.kind, Kind::Text { .. }) && guide.extremes[1] > 1);
        match self {
            Self::Mixed | Self::Small | Self::Random | Self::Extremes | Self::Min | Self::Max => {
                true
            }
            Self::Equal | Self::Few => {
                has_strings || has(|list| list.form == Form::Values && !list.is_distinct())
            }
            Self::Sorted | Self::Reversed => {
                has_strings || has(|list| list.form == Form::Values && !list.is_sorted())
            }
            Self::Path | Self::Star | Self::Caterpillar | Self::Binary | Self::Broom => {
                has(|list| matches!(list.form, Form::Edges | Form::Parents))
            }
            Self::Sparse | Self::Dense | Self::Cycle | Self::Grid => {
                has(|graph| graph.is_a_free_graph() && !graph.demands.is_empty())
            }
            Self::Periodic | Self::ThueMorse => has_strings,
            Self::OneHuge | Self::ManyTiny => {
                guide.fields.iter().any(|field| field.role == Role::Cases)
                    || !spec.open_rounds.is_empty()
            }
        }
    }

    pub fn name(self) -> &'static str {
        SHAPES[self as usize].1
    }

    pub fn about(self) -> &'static str {
        SHAPES[self as usize].2
    }

    /// Whether it is as large as the size allows.
    pub fn is_full(self) -> bool {
        !matches!(self, Self::Mixed | Self::Small | Self::Extremes | Self::Min)
    }

    pub(super) fn is_of_a_graph(self) -> bool {
        Self::TREES.contains(&self) || matches!(self, Self::Sparse | Self::Cycle | Self::Grid)
    }
}
