//! The draws that make an input, and how they depend on each other.

use std::ops::Range;

use crate::spec::Failure;
use crate::spec::input::read::{self, Watcher};
use crate::spec::input::state::State;
use crate::spec::input::supplier::Allowed;
use crate::spec::input::syntax::{Expression, FieldId, Kind, Spec, VariableId};
use crate::spec::input::value::{Decimal, Value};

pub type DrawId = usize;

/// What a draw decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Field(FieldId),
    /// Which alternative is taken, or how many rounds there are, in the open block with this number.
    Block(usize),
}

pub struct Draw {
    pub source: Source,
    /// For a choice among words or lines, the position of the one that is taken.
    pub value: Value,
    /// Of an integer, of the digits of a real number, or of the length of a string.
    pub range: [i128; 2],
    /// The size whose positions it names, or that is its length if it is a string.
    pub size: Option<DrawId>,
}

/// An array, or the rounds of a `repeat`.
pub struct Run {
    /// The draw that its count follows.
    pub size: Option<DrawId>,
    /// Where each item starts, and then where the last one ends.
    pub borders: Vec<DrawId>,
}

#[derive(Default)]
pub struct Trace {
    pub draws: Vec<Draw>,
    /// In the order in which they begin.
    pub runs: Vec<Run>,
}

/// A value for each draw of a trace, or none for one that is left out.
pub type Edit = Vec<Option<Value>>;

impl Draw {
    pub fn number(&self) -> Option<i128> {
        self.value.as_decimal().map(|number| number.digits)
    }

    pub fn with_number(&self, digits: i128) -> Value {
        match self.value {
            Value::Real(real) => Value::Real(Decimal { digits, ..real }),
            _ => Value::Integer(digits),
        }
    }

    pub fn simplest_number(&self) -> i128 {
        0.clamp(self.range[0], self.range[1])
    }

    pub fn text(&self) -> Option<&[u8]> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl Run {
    pub fn len(&self) -> usize {
        self.borders.len() - 1
    }

    pub fn item(&self, position: usize) -> Range<DrawId> {
        self.borders[position]..self.borders[position + 1]
    }
}

impl Trace {
    pub fn of(spec: &Spec, input: &[u8]) -> Result<Self, Failure> {
        let mut tracer = Tracer {
            trace: Self::default(),
            latest: vec![None; spec.variables.len()],
            open_runs: Vec::new(),
            open_rounds: None,
            spec,
        };
        read::read(spec, input, &mut tracer)?;
        Ok(tracer.trace)
    }

    pub fn unedited(&self) -> Edit {
        self.draws
            .iter()
            .map(|draw| Some(draw.value.clone()))
            .collect()
    }

    /// The draws of each source, in the order of the sources.
    pub fn by_source(&self) -> Vec<Vec<DrawId>> {
        let mut ids = Vec::from_iter(0..self.draws.len());
        ids.sort_by_key(|&id| self.draws[id].source);
        let groups =
            ids.chunk_by(|&left, &right| self.draws[left].source == self.draws[right].source);
        groups.map(<[DrawId]>::to_vec).collect()
    }
}

struct Tracer<'a> {
    spec: &'a Spec,
    trace: Trace,
    /// The last draw of each variable.
    latest: Vec<Option<DrawId>>,
    open_runs: Vec<usize>,
    /// The draw for the `repeat until` that is about to begin.
    open_rounds: Option<DrawId>,
}

impl Tracer<'_> {
    fn latest_of(&self, variable: VariableId) -> Option<DrawId> {
        self.latest[variable].filter(|&id| id < self.trace.draws.len())
    }

    /// The `n` of `1..n`, also by way of other names, as in `1..r` and `1..i - 1`.
    fn size_behind(&self, highest: &Expression) -> Option<DrawId> {
        let (variable, _) = highest.as_shifted_variable()?;
        if let Some(positions) = &self.spec.variables[variable].positions {
            return self.size_behind(&positions.high);
        }
        let id = self.latest_of(variable)?;
        let is_beside_it = self
            .open_runs
            .last()
            .is_some_and(|&run| self.trace.runs[run].borders.last() <= Some(&id));
        self.trace.draws[id]
            .size
            .filter(|_| is_beside_it)
            .or(Some(id))
    }

    fn add_choice(&mut self, open_block: usize, choice: usize, range: [i128; 2]) {
        self.trace.draws.push(Draw {
            source: Source::Block(open_block),
            value: Value::Integer(choice as i128),
            range,
            size: None,
        });
    }
}

impl Watcher for Tracer<'_> {
    type Mark = (usize, usize, usize);

    fn mark(&self) -> Self::Mark {
        (
            self.trace.draws.len(),
            self.trace.runs.len(),
            self.open_runs.len(),
        )
    }

    fn go_back(&mut self, (draws, runs, open_runs): Self::Mark) {
        self.trace.draws.truncate(draws);
        self.trace.runs.truncate(runs);
        self.open_runs.truncate(open_runs);
    }

    fn value(&mut self, id: FieldId, allowed: &Allowed<'_>, value: &Value, _: &mut State<'_>) {
        let field = &self.spec.fields[id];
        let mut value = value.clone();
        let range = match allowed {
            Allowed::Integer(range) | Allowed::Text { length: range, .. } => *range,
            Allowed::Real {
                bounds: [low, high],
                ..
            } => {
                let decimals = value.as_decimal().map_or(0, |real| real.decimals);
                [low.ceiling_to(decimals), high.floor_to(decimals)]
            }
            Allowed::Pattern(_) => [0, i128::MAX],
            Allowed::OneOf(options) => {
                value = Value::Integer(
                    options
                        .iter()
                        .position(|option| *option == value)
                        .unwrap_or(0) as i128,
                );
                [0, options.len() as i128 - 1]
            }
        };
        let size = match &field.kind {
            Kind::Integer(bounds) => self.size_behind(&bounds.high),
            Kind::Text { length, .. } if length.low == length.high => {
                self.size_behind(&length.high)
            }
            _ => None,
        };
        self.latest[field.variable] = Some(self.trace.draws.len());
        self.trace.draws.push(Draw {
            source: Source::Field(id),
            value,
            range,
            size,
        });
    }

    fn begin_open_rounds(&mut self, open_block: usize, bounds: [i128; 2]) {
        self.open_rounds = Some(self.trace.draws.len());
        self.add_choice(open_block, 0, bounds);
    }

    fn begin_list(&mut self, count: Option<&Expression>) {
        let size = match count {
            Some(count) => count
                .as_shifted_variable()
                .and_then(|(variable, _)| self.latest_of(variable)),
            None => self.open_rounds.take(),
        };
        self.open_runs.push(self.trace.runs.len());
        self.trace.runs.push(Run {
            size,
            borders: Vec::new(),
        });
    }

    fn begin_item(&mut self, _: usize) {
        if let Some(&run) = self.open_runs.last() {
            self.trace.runs[run].borders.push(self.trace.draws.len());
        }
    }

    fn end_list(&mut self, offset: usize) {
        self.begin_item(offset);
        let Some(run) = self.open_runs.pop().map(|run| &self.trace.runs[run]) else {
            return;
        };
        if let Some(rounds) = run
            .size
            .map(|id| &mut self.trace.draws[id])
            .filter(|draw| matches!(draw.source, Source::Block(_)))
        {
            rounds.value = Value::Integer(run.len() as i128);
        }
    }

    fn has_taken_alternative(&mut self, open_block: usize, index: usize) {
        self.add_choice(
            open_block,
            index,
            [0, self.spec.alternatives[open_block].len() as i128 - 1],
        );
    }
}
