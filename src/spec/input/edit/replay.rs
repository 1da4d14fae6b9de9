//! Supplies the values of an edited trace. One that no longer fits is replaced by the nearest that does.

use std::collections::VecDeque;

use super::trace::{Edit, Source, Trace};
use crate::spec::input::generate::LARGEST_INPUT;
use crate::spec::input::state::State;
use crate::spec::input::supplier::{Allowed, Fixed, Supplier};
use crate::spec::input::syntax::{FieldId, Repeat, Spec};
use crate::spec::input::value::{Decimal, Value};
use crate::spec::input::walk;

/// Each field takes its values from a queue of its own, so an edit to one leaves the others in step.
struct Replayer {
    /// Those of the fields, and then those of the open blocks.
    queues: Vec<VecDeque<Value>>,
    fields: usize,
    output: Vec<u8>,
}

/// Nothing if the result would break a condition.
pub fn replay(spec: &Spec, trace: &Trace, edit: Edit) -> Option<Vec<u8>> {
    let fields = spec.fields.len();
    let mut queues = vec![VecDeque::new(); fields + spec.alternatives.len()];
    for (draw, value) in trace.draws.iter().zip(edit) {
        let queue = match draw.source {
            Source::Field(field) => field,
            Source::Block(block) => fields + block,
        };
        queues[queue].extend(value);
    }
    let mut replayer = Replayer {
        queues,
        fields,
        output: Vec::new(),
    };
    walk::walk(spec, &mut replayer, trace.draws.len()).ok()?;
    Some(replayer.output)
}

impl Replayer {
    fn next_choice(&mut self, open_block: usize, [fewest, most]: [i128; 2]) -> usize {
        let wanted = self.queues[self.fields + open_block]
            .pop_front()
            .and_then(|choice| choice.as_integer());
        wanted.unwrap_or(0).min(most).max(fewest).max(0) as usize
    }
}

fn nearest(allowed: &Allowed<'_>, wanted: Option<Value>) -> Option<Value> {
    let number = wanted
        .as_ref()
        .and_then(Value::as_decimal)
        .unwrap_or(Decimal::of_integer(0));
    Some(match allowed {
        Allowed::Integer([low, high]) => Value::Integer(number.digits.min(*high).max(*low)),
        Allowed::Real {
            bounds: [low, high],
            decimals: [fewest, most],
        } => {
            let decimals = number.decimals.clamp(*fewest, *most);
            let digits = number
                .floor_to(decimals)
                .min(high.floor_to(decimals))
                .max(low.ceiling_to(decimals));
            Value::Real(Decimal { digits, decimals })
        }
        Allowed::Text {
            alphabet,
            length: [shortest, longest],
        } => {
            let mut text = wanted.map(|text| text.spelling()).unwrap_or_default();
            let length = (text.len() as i128).min(*longest).max(*shortest);
            text.resize(
                usize::try_from(length)
                    .ok()
                    .filter(|&length| length <= LARGEST_INPUT)?,
                alphabet.characters[0],
            );
            Value::text(text)
        }
        Allowed::Pattern(_) => wanted?,
        Allowed::OneOf(options) => {
            options[number.digits.clamp(0, options.len() as i128 - 1) as usize].clone()
        }
    })
}

impl Supplier for Replayer {
    type Mark = usize;

    fn input(&self) -> &[u8] {
        &self.output
    }

    fn mark(&self) -> usize {
        self.offset()
    }

    fn go_back(&mut self, mark: usize, _: &State<'_>) {
        self.output.truncate(mark);
    }

    fn fixed(&mut self, text: Fixed<'_>) -> Result<(), String> {
        self.output.extend_from_slice(text.bytes());
        if self.output.len() > LARGEST_INPUT {
            return Err("the input is too large".to_owned());
        }
        Ok(())
    }

    fn value(
        &mut self,
        field: FieldId,
        allowed: &Allowed<'_>,
        _: &mut State<'_>,
    ) -> Result<Value, String> {
        let value =
            nearest(allowed, self.queues[field].pop_front()).filter(|value| allowed.admits(value));
        let value = value.ok_or("no value fits")?;
        value.write_to(&mut self.output);
        Ok(value)
    }

    fn alternative(&mut self, open_block: usize, count: usize) -> usize {
        self.next_choice(open_block, [0, count as i128 - 1])
    }

    fn rounds(
        &mut self,
        _: &Repeat,
        open_block: usize,
        bounds: [i128; 2],
        _: &State<'_>,
    ) -> Option<usize> {
        Some(self.next_choice(open_block, bounds))
    }
}
