//! All that has been read of an input so far. `evaluate` gives the value of an expression on that.

use super::column::Column;
use super::syntax::{List, Spec, VariableId};
use super::value::Value;

/// These bound the work on one input to some seconds, and more for a long one.
const STEPS_FOR_ANY_INPUT: u64 = 100_000_000;
const STEPS_FOR_EACH_VALUE: u64 = 200;

/// An error says what is wrong with the spec.
pub type Evaluated<T> = Result<T, String>;

/// How far a `repeat` or an array has come.
#[derive(Clone, Copy)]
pub struct Progress {
    /// Unknown while a `repeat until` is being read.
    pub count: Option<usize>,
    pub done: usize,
}

pub struct State<'a> {
    pub spec: &'a Spec,
    /// Each variable's values. A counter keeps only its latest.
    pub columns: Vec<Column>,
    /// For each variable and each depth of a [`List`], where that list starts in the column.
    starts: Vec<Vec<usize>>,
    /// Those that are under way, the outermost first.
    pub lists: Vec<Progress>,
    /// Why the latest condition such as `tree(n, u, v)` has failed.
    pub reason: Option<String>,
    /// Within `Each`.
    pub position: usize,
    steps_left: u64,
}

impl<'a> State<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        let variables = spec.variables.iter();
        Self {
            spec,
            columns: vec![Column::default(); spec.variables.len()],
            starts: variables
                .map(|variable| vec![0; variable.repeats.len() + 1])
                .collect(),
            lists: Vec::new(),
            reason: None,
            position: 0,
            steps_left: STEPS_FOR_ANY_INPUT,
        }
    }

    pub fn add(&mut self, variable: VariableId, value: Value) {
        self.columns[variable].push(value);
    }

    /// The work that may be done grows with the input.
    pub fn allow_work_for(&mut self, values: usize) {
        self.steps_left += STEPS_FOR_EACH_VALUE * values as u64;
    }

    pub fn set_counter(&mut self, counter: VariableId, value: i128) {
        self.columns[counter].truncate(0);
        self.columns[counter].push(Value::Integer(value));
        self.starts[counter].fill(0);
    }

    /// Of the innermost `repeat`, which has these variables.
    pub fn begin_round(&mut self, variables: &[VariableId]) {
        let depth = self.lists.len();
        for &variable in variables {
            let length = self.columns[variable].len();
            self.starts[variable][depth..].fill(length);
        }
    }

    /// Forgets what has been read in the present round of the innermost `repeat`.
    pub fn undo_round(&mut self, variables: &[VariableId]) {
        let depth = self.lists.len();
        for &variable in variables {
            self.columns[variable].truncate(self.starts[variable][depth]);
        }
    }

    pub fn start_of(&self, list: List) -> usize {
        self.starts[list.variable][list.depth]
    }

    pub fn length_of(&self, list: List) -> usize {
        self.columns[list.variable].len() - self.start_of(list)
    }

    pub fn item_of(&self, list: List, index: usize) -> Option<Value> {
        self.columns[list.variable].get(self.start_of(list).checked_add(index)?)
    }

    pub fn values_of(&self, list: List) -> impl Iterator<Item = Value> {
        self.columns[list.variable].values_from(self.start_of(list))
    }

    /// Nothing if its line has not been read in this round.
    pub fn current(&self, variable: VariableId) -> Option<Value> {
        let start = *self.starts[variable].last()?;
        self.columns[variable].values_from(start).next_back()
    }

    pub fn spend(&mut self, steps: usize) -> Evaluated<()> {
        let left = self.steps_left.checked_sub(steps as u64);
        self.steps_left = left
            .ok_or("this takes too much work, as a condition on all pairs of a long list does")?;
        Ok(())
    }
}
