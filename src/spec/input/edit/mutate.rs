//! Makes a valid input that is much like a given one.

use super::replay::replay;
use super::trace::{DrawId, Edit, Source, Trace};
use crate::spec::input::generate::Style;
use crate::spec::input::read;
use crate::spec::input::syntax::{Expression, Spec};
use crate::spec::input::value::Value;
use crate::support::random::Random;

const TRIES: usize = 30;
const MOST_CHANGES: usize = 3;

/// No count changes, so the result is about as large. There is none if the input is not valid, or
/// no change to it has been.
pub fn mutate(spec: &Spec, input: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    let trace = Trace::of(spec, input).ok()?;
    let mut is_a_size = vec![false; trace.draws.len()];
    let sizes = trace
        .runs
        .iter()
        .map(|run| run.size)
        .chain(trace.draws.iter().map(|draw| draw.size));
    for size in sizes.flatten() {
        is_a_size[size] = true;
    }
    let mut columns = trace.by_source();
    let counted = Vec::from_iter(
        spec.fields
            .iter()
            .flat_map(|field| field.counts().flatten())
            .flat_map(Expression::scalars),
    );
    columns.retain(|ids| match trace.draws[ids[0]].source {
        Source::Field(field) if counted.contains(&spec.fields[field].variable) => false,
        _ => !ids.iter().any(|&id| is_a_size[id]),
    });
    if columns.is_empty() {
        return None;
    }
    (0..TRIES).find_map(|_| {
        let mut edit = trace.unedited();
        for _ in 0..random.between(1, MOST_CHANGES) {
            let ids = &columns[random.below(columns.len())];
            let stretch = &ids[stretch_of(ids.len(), random)];
            change(&trace, stretch, &mut edit, random);
        }
        replay(spec, &trace, edit)
            .filter(|mutant| mutant != input && read::read(spec, mutant, &mut ()).is_ok())
    })
}

/// The whole as often as a part, and a short part as often as a long one.
fn stretch_of(whole: usize, random: &mut Random) -> std::ops::Range<usize> {
    let part = Style::AnyMagnitude.draw([1, whole as i128], &[], random) as usize;
    let length = random.pick(&[part, part, whole]);
    let start = random.between(0, whole - length);
    start..start + length
}

fn change(trace: &Trace, ids: &[DrawId], edit: &mut Edit, random: &mut Random) {
    let mut values = Vec::from_iter(ids.iter().map(|&id| trace.draws[id].value.clone()));
    let draw = &trace.draws[ids[0]];
    match (draw.text(), random.percent(50) && ids.len() > 1) {
        (_, true) => rearrange(&mut values, random, Value::order_or_equal),
        (Some(text @ [_, ..]), _) => {
            let mut text = text.to_vec();
            let piece = text[stretch_of(text.len(), random)].to_vec();
            let stretch = stretch_of(text.len(), random);
            match random.below(3) {
                0 => rearrange(&mut text[stretch], random, u8::cmp),
                1 => drop(text.splice(stretch.start..stretch.start, piece)),
                _ => drop(text.splice(stretch, piece)),
            }
            values[0] = Value::text(text);
        }
        (Some([]), _) => {}
        (None, _) => {
            let style = random.pick(&[
                Style::Changing,
                Style::Related,
                Style::NearBounds,
                Style::Highest,
                Style::Even,
            ]);
            for (value, draw) in values
                .iter_mut()
                .zip(ids.iter().map(|&id| &trace.draws[id]))
            {
                if let Some(number) = draw.number() {
                    *value = draw.with_number(style.draw(draw.range, &[number], random));
                }
            }
        }
    }
    for (&id, value) in ids.iter().zip(values) {
        edit[id] = Some(value);
    }
}

fn rearrange<T: Clone>(
    items: &mut [T],
    random: &mut Random,
    order: impl Fn(&T, &T) -> std::cmp::Ordering,
) {
    match random.below(5) {
        0 => items.sort_by(order),
        1 => items.sort_by(|left, right| order(right, left)),
        2 => items.reverse(),
        3 => random.shuffle(items),
        _ => items.fill(items[random.below(items.len())].clone()),
    }
}
