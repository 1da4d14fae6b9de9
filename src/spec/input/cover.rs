//! Chooses a set of inputs that has every shape and reaches every goal.

use super::generate::{Order, Shape};
use super::{InputSpec, goals};
use crate::support::error::Result;

const SMALL_SIZE: u32 = 10;
const SEEDS_FOR_A_GOAL: u64 = 8;
/// One of these usually leaves room for a field to be at its bound. The cheap ones come first.
const SHAPES_FOR_A_GOAL: [Shape; 7] = [
    Shape::Min,
    Shape::Extremes,
    Shape::Mixed,
    Shape::OneHuge,
    Shape::Max,
    Shape::ManyTiny,
    Shape::Dense,
];

pub struct Cover {
    /// Each with a name for it. No input is there twice.
    pub inputs: Vec<(String, Vec<u8>)>,
    /// The names of the goals that none of them reaches.
    pub missed: Vec<String>,
}

struct Covering<'a> {
    spec: &'a InputSpec,
    accepts: &'a dyn Fn(&[u8]) -> Result<bool>,
    inputs: Vec<(String, Vec<u8>)>,
    is_reached: Vec<bool>,
}

impl InputSpec {
    /// Only inputs that `accepts` lets pass are taken.
    pub fn cover(&self, first_seed: u64, accepts: &dyn Fn(&[u8]) -> Result<bool>) -> Result<Cover> {
        let mut covering = Covering {
            spec: self,
            accepts,
            inputs: Vec::new(),
            is_reached: vec![false; self.goals.len()],
        };
        let seeds = || (0..SEEDS_FOR_A_GOAL).map(|step| first_seed.wrapping_add(step));
        for shape in self.shapes() {
            let size = if shape == Shape::Small {
                SMALL_SIZE
            } else {
                self.max_size()
            };
            for seed in seeds() {
                if covering.add(Order::new(shape, seed, size), None)? {
                    break;
                }
            }
        }
        for (index, goal) in self.goals.iter().enumerate() {
            let shapes = goal
                .shape()
                .map_or(SHAPES_FOR_A_GOAL.to_vec(), |shape| vec![shape]);
            let mut orders =
                seeds().flat_map(|seed| shapes.iter().map(move |&shape| (shape, seed)));
            while let Some((shape, seed)) = orders.next().filter(|_| !covering.is_reached[index]) {
                let size = if shape.is_full() {
                    self.max_size()
                } else {
                    SMALL_SIZE
                };
                covering.add(
                    Order {
                        aim: goal.aim(),
                        ..Order::new(shape, seed, size)
                    },
                    Some(index),
                )?;
            }
        }
        let missed = self
            .goals
            .iter()
            .zip(covering.is_reached)
            .filter(|(_, is_reached)| !is_reached);
        Ok(Cover {
            inputs: covering.inputs,
            missed: missed.map(|(goal, _)| goal.name.clone()).collect(),
        })
    }
}

impl Covering<'_> {
    /// Says whether the set now has such an input.
    fn add(&mut self, order: Order, goal: Option<usize>) -> Result<bool> {
        let Ok(input) = self.spec.generate(order) else {
            return Ok(false);
        };
        if self.inputs.iter().any(|(_, earlier)| *earlier == input) {
            return Ok(true);
        }
        let reached = goals::reached_by(&self.spec.spec, &self.spec.goals, &input);
        if goal.is_some_and(|goal| !reached[goal]) || !(self.accepts)(&input)? {
            return Ok(false);
        }
        for (is_reached, is_reached_now) in self.is_reached.iter_mut().zip(reached) {
            *is_reached |= is_reached_now;
        }
        let kind = if goal.is_some() {
            "bound"
        } else {
            order.shape.name()
        };
        self.inputs
            .push((format!("{:02}-{kind}", self.inputs.len() + 1), input));
        Ok(true)
    }
}
