//! Supplies random values that keep to a spec.
//!
//! Users store seeds, so what is drawn for a spec, a shape, a seed and a size must never change.

mod edges;
mod numbers;
mod plans;
mod rows;
mod shape;
mod sizes;
mod style;
mod texts;
mod totals;

use self::plans::Plan;
pub use self::shape::Shape;
pub use self::style::Style;
use super::guide::Guide;
use super::outlook::Outlook;
use super::read;
use super::state::State;
use super::supplier::{Allowed, Fixed, Supplier};
use super::syntax::{Expression, FieldId, Kind, Line, Repeat, Spec};
use super::value::Value;
use super::walk::{self, Stop};
use crate::spec::{Failure, SpecError};
use crate::support::random::Random;

pub const LARGEST_INPUT: usize = 256 << 20;
/// Each is kept until the end, so this bounds the memory.
const MOST_VALUES_OF_A_FIELD: usize = 16_000_000;
/// After so many tries at one round, the shape is given up for it, and later the size too.
const SETBACKS_FOR_VALUES: usize = 4;
const SETBACKS_FOR_SIZES: usize = 12;
/// A long try that fails counts as several, since there is time for fewer.
const BYTES_OF_A_SETBACK: usize = 200_000;
/// How often to begin again if the text turns out to read differently from how it was meant.
const READINGS: usize = 10;
const RECENT_VALUES: usize = 8;

/// All that decides one input.
#[derive(Clone, Copy)]
pub struct Order {
    pub shape: Shape,
    pub seed: u64,
    /// No count or length is above this, unless the spec demands it.
    pub size: u32,
    pub(super) aim: Option<Aim>,
}

/// A field that is to be at one of its bounds, whatever the shape.
#[derive(Clone, Copy, PartialEq)]
pub struct Aim {
    pub field: FieldId,
    /// 0 for the lower one, and 1 for the upper.
    pub end: usize,
}

impl Order {
    pub fn new(shape: Shape, seed: u64, size: u32) -> Self {
        Self {
            shape,
            seed,
            size,
            aim: None,
        }
    }
}

/// One list that is being drawn, or else the whole input.
#[derive(Clone, Copy)]
struct Level {
    /// No other has the same.
    id: usize,
    /// How often its present round has failed.
    setbacks: usize,
}

struct Drawer<'a> {
    spec: &'a Spec,
    guide: &'a Guide,
    order: Order,
    random: Random,
    output: Vec<u8>,
    levels: Vec<Level>,
    levels_begun: usize,
    /// By field, each with the level that it was chosen for.
    styles: Vec<Option<(usize, Style)>>,
    /// The same for each `one of`.
    habits: Vec<Option<(usize, Style)>>,
    recent: Vec<i128>,
    /// By field.
    narrowings: Vec<Option<numbers::Narrowing>>,
    /// These two run beside the lists of the guide.
    plans: Vec<Option<Plan>>,
    running_totals: Vec<Vec<i128>>,
}

pub fn generate(spec: &Spec, guide: &Guide, order: Order) -> Result<Vec<u8>, SpecError> {
    let is_unambiguous = spec.alternatives.is_empty()
        && spec
            .fields
            .iter()
            .all(|field| matches!(field.kind, Kind::Integer(_)));
    let mut random = Random::new(order.seed, order.size);
    let mut complaint = String::new();
    for _ in 0..READINGS {
        let mut drawer = Drawer::new(spec, guide, order, random);
        match walk::walk(spec, &mut drawer, 4 * order.size as usize) {
            Ok(()) if is_unambiguous => return Ok(drawer.output),
            Ok(()) => {}
            Err(Stop::Mistake(error)) => return Err(*error),
            Err(Stop::Broken(breach)) => {
                let message = format!("too few draws get past this line: {}", breach.message);
                let help = "make sure that it can hold, and say it through bounds or a built condition if you can";
                return Err(SpecError::new(breach.line_of_spec, message).with_help(help));
            }
        }
        match read::read(spec, &drawer.output, &mut ()) {
            Ok(()) => return Ok(drawer.output),
            Err(Failure::Spec(error)) => return Err(error),
            Err(Failure::Input(violation)) => complaint = violation.message,
        }
        random = drawer.random;
    }
    let error = SpecError::new(
        1,
        format!("what is drawn reads back as something else: {complaint}"),
    );
    Err(error.with_help("begin each alternative with a word of its own, and keep spaces out of all but a line's last string"))
}

impl<'a> Drawer<'a> {
    fn new(spec: &'a Spec, guide: &'a Guide, order: Order, random: Random) -> Self {
        Self {
            spec,
            guide,
            order,
            random,
            output: Vec::new(),
            levels: vec![Level { id: 0, setbacks: 0 }],
            levels_begun: 0,
            styles: vec![None; spec.fields.len()],
            habits: vec![None; spec.alternatives.len()],
            recent: Vec::new(),
            narrowings: vec![None; spec.fields.len()],
            plans: vec![None; guide.arrangements.len()],
            running_totals: vec![vec![0]; guide.totals.len()],
        }
    }

    fn outlook<'s>(&self, state: &'s State<'_>) -> Outlook<'s>
    where
        'a: 's,
    {
        Outlook::new(state, &self.guide.extremes)
    }

    fn setbacks(&self) -> usize {
        self.levels.iter().map(|level| level.setbacks).sum()
    }

    /// The one that was asked for, as long as there is hope for it.
    fn shape(&self) -> Shape {
        if self.setbacks() < SETBACKS_FOR_VALUES {
            self.order.shape
        } else {
            Shape::Mixed
        }
    }

    fn level(&self) -> Level {
        self.levels[self.levels.len() - 1]
    }

    /// It stays the same throughout a list.
    fn style_of(&mut self, field: FieldId) -> Style {
        let level = self.level();
        match self.styles[field] {
            _ if level.setbacks >= SETBACKS_FOR_VALUES => Style::Changing,
            Some((chosen_for, style)) if chosen_for == level.id && level.setbacks == 0 => style,
            _ => {
                let style = Style::of(self.shape(), self.order.size, &mut self.random);
                self.styles[field] = Some((level.id, style));
                style
            }
        }
    }

    /// To be called before it is written.
    fn remember(&mut self, integer: i128) {
        match self.recent.len() {
            RECENT_VALUES => self.recent[self.output.len() % RECENT_VALUES] = integer,
            _ => self.recent.push(integer),
        }
    }

    fn aimed_end(&self, field: FieldId) -> Option<usize> {
        let aim = self
            .order
            .aim
            .filter(|aim| aim.field == field && self.setbacks() < SETBACKS_FOR_SIZES);
        aim.map(|aim| aim.end)
    }

    /// An aim at one of the field's bounds comes before its style.
    fn aimed_style_of(&mut self, field: FieldId) -> Style {
        match self.aimed_end(field) {
            Some(end) => [Style::Lowest, Style::Highest][end],
            None => self.style_of(field),
        }
    }

    fn draw(&mut self, id: FieldId, allowed: &Allowed<'_>, state: &mut State<'_>) -> Option<Value> {
        if let Some(planned) = self.planned(id, allowed, state) {
            return Some(planned);
        }
        let value = self.unplanned(id, allowed, state)?;
        Some(self.within_quotas(id, allowed, value, state))
    }

    fn unplanned(
        &mut self,
        id: FieldId,
        allowed: &Allowed<'_>,
        state: &mut State<'_>,
    ) -> Option<Value> {
        match allowed {
            Allowed::Integer(range) => self.integer(id, *range, state).map(Value::Integer),
            Allowed::Real { bounds, decimals } => {
                self.real(id, *bounds, *decimals, state).map(Value::Real)
            }
            Allowed::Text { alphabet, length } => self.text(id, alphabet, *length, state),
            Allowed::Pattern(pattern) => self.match_of(id, pattern, state),
            Allowed::OneOf(options) => {
                let fitting = Vec::from_iter(
                    options
                        .iter()
                        .filter(|option| passes_checks(id, option, state)),
                );
                let style = if self.shape() == Shape::Max {
                    Style::Even
                } else {
                    self.style_of(id)
                };
                if fitting.is_empty() {
                    return None;
                }
                Some(fitting[style.choose(fitting.len(), &mut self.random)].clone())
            }
        }
    }
}

/// A check that cannot be worked out passes here, so that the walk reports it.
fn passes_checks(id: FieldId, value: &Value, state: &mut State<'_>) -> bool {
    let spec = state.spec;
    let field = &spec.fields[id];
    if field.checks.is_empty() {
        return true;
    }
    state.add(field.variable, value.clone());
    let passes = field
        .checks
        .iter()
        .all(|&check| state.holds(&spec.conditions[check].test) != Ok(false));
    state.columns[field.variable].pop();
    passes
}

impl Supplier for Drawer<'_> {
    type Mark = usize;

    const TRIES: usize = 40;

    fn input(&self) -> &[u8] {
        &self.output
    }

    fn mark(&self) -> usize {
        self.offset()
    }

    fn go_back(&mut self, mark: usize, state: &State<'_>) {
        let depth = state.lists.len();
        self.levels.truncate(depth + 1);
        self.levels[depth].setbacks += 1 + (self.output.len() - mark) / BYTES_OF_A_SETBACK;
        self.output.truncate(mark);
        self.take_back_totals(state);
    }

    fn fixed(&mut self, text: Fixed<'_>) -> Result<(), String> {
        self.output.extend_from_slice(text.bytes());
        if self.output.len() > LARGEST_INPUT {
            return Err(format!("the input outgrows {} MiB", LARGEST_INPUT >> 20));
        }
        Ok(())
    }

    fn value(
        &mut self,
        id: FieldId,
        allowed: &Allowed<'_>,
        state: &mut State<'_>,
    ) -> Result<Value, String> {
        let field = &self.spec.fields[id];
        if state.columns[field.variable].len() >= MOST_VALUES_OF_A_FIELD {
            return Err(format!(
                "`{}` has more than {MOST_VALUES_OF_A_FIELD} values",
                self.spec.name_of(field)
            ));
        }
        let value = self
            .draw(id, allowed, state)
            .filter(|value| allowed.admits(value));
        let value =
            value.ok_or_else(|| format!("no value is left for `{}`", self.spec.name_of(field)))?;
        self.add_to_totals(id, &value, state);
        if let Value::Integer(integer) = value {
            self.remember(integer);
        }
        value.write_to(&mut self.output);
        Ok(value)
    }

    /// Some lists keep to a few of the alternatives.
    fn alternative(&mut self, open_block: usize, count: usize) -> usize {
        let level = self.level().id;
        let habit = match self.habits[open_block] {
            Some((chosen_for, habit)) if chosen_for == level => habit,
            _ if self.shape() == Shape::Random || self.random.percent(70) => Style::Even,
            _ => Style::of(Shape::Few, self.order.size, &mut self.random),
        };
        self.habits[open_block] = Some((level, habit));
        habit.choose(count, &mut self.random)
    }

    fn rounds(
        &mut self,
        repeat: &Repeat,
        _: usize,
        [fewest, most]: [i128; 2],
        state: &State<'_>,
    ) -> Option<usize> {
        let fewest = fewest.max(0);
        let count = self.number_of_rounds(repeat, [fewest, most.max(fewest)], state);
        Some(usize::try_from(count).unwrap_or(usize::MAX))
    }

    fn rows_at_once(&mut self, row: &Line, count: usize, state: &mut State<'_>) -> bool {
        self.planned_rows(row, count, state).is_some()
    }

    fn begin_list(&mut self, _: Option<&Expression>) {
        self.levels_begun += 1;
        self.levels.push(Level {
            id: self.levels_begun,
            setbacks: 0,
        });
    }

    fn begin_item(&mut self) {
        let innermost = self.levels.len() - 1;
        self.levels[innermost].setbacks = 0;
    }

    fn end_list(&mut self) {
        self.levels.pop();
    }
}
