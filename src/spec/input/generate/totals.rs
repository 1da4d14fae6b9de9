//! Keeps running totals within their limits, with room left for the values that are still to come.

use super::{Drawer, Shape};
use crate::spec::input::evaluate::occurrences_in;
use crate::spec::input::guide::{Measure, Role, Total};
use crate::spec::input::outlook::{self, Range};
use crate::spec::input::state::State;
use crate::spec::input::supplier::Allowed;
use crate::spec::input::syntax::{Expression, FieldId, List};
use crate::spec::input::value::Value;
use crate::support::random::Random;

const NARROWING_STEPS: usize = 2;
const TRIES_FOR_ANOTHER_VALUE: usize = 20;

/// How many places of one value must hold `wanted`.
struct Quota<T> {
    wanted: T,
    count: Range,
}

impl Drawer<'_> {
    pub(super) fn add_to_totals(&mut self, id: FieldId, value: &Value, state: &State<'_>) {
        let variable = self.spec.fields[id].variable;
        for (index, total) in self.guide.totals.iter().enumerate() {
            if total.list.variable != variable {
                continue;
            }
            let amount = match &total.measure {
                Measure::Sum(item) => {
                    let quantity = value.quantity();
                    let [least, most] = self
                        .outlook(state)
                        .supposing(variable, [quantity; 2])
                        .of(item);
                    if least == most { least } else { 0 }
                }
                Measure::Occurrences(wanted) => occurrences_in(
                    value,
                    wanted,
                    self.spec.fields[id].kind.whole_bounds().is_some(),
                ) as i128,
            };
            let running = &mut self.running_totals[index];
            running.push(running[running.len() - 1].saturating_add(amount));
        }
    }

    pub(super) fn take_back_totals(&mut self, state: &State<'_>) {
        for (total, running) in self.guide.totals.iter().zip(&mut self.running_totals) {
            running.truncate(state.columns[total.list.variable].len() + 1);
        }
    }

    /// What this item and those after it must come to.
    fn still_due(&self, index: usize, state: &State<'_>) -> Range {
        let Total {
            list, least, most, ..
        } = &self.guide.totals[index];
        let running = &self.running_totals[index];
        let so_far = running[running.len() - 1].saturating_sub(running[state.start_of(*list)]);
        let outlook = self.outlook(state).for_any_round(list.depth);
        outlook::difference([outlook.of(least)[0], outlook.of(most)[1]], [so_far; 2])
    }

    /// How many values of the list follow the present one.
    pub(super) fn values_to_follow(&self, id: FieldId, list: List, state: &State<'_>) -> Range {
        let field = &self.spec.fields[id];
        let mut following = [0, 0];
        for (depth, progress) in state.lists.iter().enumerate().skip(list.depth) {
            let outlook = self.outlook(state).for_any_round(depth);
            let inner = field.counts().skip(depth + 1).map(|count| match count {
                Some(count) => outlook.of(count).map(|end| end.max(0)),
                None => [0, i128::MAX],
            });
            let rounds = progress
                .count
                .unwrap_or(0)
                .saturating_sub(progress.done + 1);
            following = outlook::sum(following, inner.fold([rounds as i128; 2], outlook::product));
        }
        following
    }

    /// The part of `range` that the sums allow, and the part of that which is no more than a fair share.
    pub(super) fn room_in_totals(
        &self,
        id: FieldId,
        mut range: Range,
        state: &State<'_>,
    ) -> Option<(Range, Range)> {
        let variable = self.spec.fields[id].variable;
        let narrowed = |range: Range, item: &Expression, room: Range| {
            if *item == Expression::Current(variable) {
                return outlook::overlap(range, room);
            }
            let [least, most] = room.map(Expression::integer);
            let tests = [least.at_most(item.clone()), item.clone().at_most(most)];
            self.outlook(state)
                .narrowed(variable, range, &tests, NARROWING_STEPS)
        };
        let mut fair = range;
        for &index in &self.guide.fields[id].totals {
            let Total {
                list,
                measure: Measure::Sum(item),
                ..
            } = &self.guide.totals[index]
            else {
                continue;
            };
            let due = self.still_due(index, state);
            let following = self.values_to_follow(id, *list, state);
            let each = self.outlook(state).for_any_round(list.depth).of(item);
            range = narrowed(
                range,
                item,
                outlook::difference(due, outlook::product(following, each)),
            )?;

            let is_even = self.shape() == Shape::Max || self.guide.fields[id].role != Role::Value;
            let share = due.map(|end| end.div_euclid(following[0].saturating_add(1)));
            let leeway = if is_even {
                [0, 0]
            } else {
                outlook::difference(share, each)
            };
            let share = [
                share[0].saturating_add(leeway[0].min(0)),
                share[1].saturating_add(leeway[1].max(0)),
            ];
            fair = outlook::overlap(fair, range).unwrap_or(range);
            fair = narrowed(fair, item, share).unwrap_or(fair);
        }
        Some((range, fair))
    }

    /// Changes `value` as far as conditions such as `count(row, "S") == 1` need.
    pub(super) fn within_quotas(
        &mut self,
        id: FieldId,
        allowed: &Allowed<'_>,
        value: Value,
        state: &mut State<'_>,
    ) -> Value {
        if self.guide.fields[id].totals.is_empty() {
            return value;
        }
        if let (Allowed::Text { alphabet, length }, Value::Text(text)) = (allowed, &value) {
            let as_character = |Quota { wanted, count }| match wanted {
                Value::Text(character) if character.len() == 1 => Some(Quota {
                    wanted: character[0],
                    count,
                }),
                _ => None,
            };
            let quotas = Vec::from_iter(
                self.quotas(id, text.len(), length[0], state)
                    .into_iter()
                    .filter_map(as_character),
            );
            let mut text = text.to_vec();
            meet_quotas(&mut text, &quotas, &mut self.random, |random| {
                random.pick(&alphabet.characters)
            });
            return Value::text(text);
        }
        let quotas = self.quotas(id, 1, 1, state);
        let mut values = [value.clone()];
        meet_quotas(
            &mut values,
            &quotas,
            &mut self.random,
            |random| match allowed {
                Allowed::Integer(range) => Value::Integer(random.within(*range)),
                Allowed::OneOf(options) => options[random.below(options.len())].clone(),
                _ => value.clone(),
            },
        );
        let [value] = values;
        value
    }

    /// This value has `places`, and each later one at least `places_of_each`.
    fn quotas(
        &mut self,
        id: FieldId,
        places: usize,
        places_of_each: i128,
        state: &State<'_>,
    ) -> Vec<Quota<Value>> {
        let mut quotas = Vec::new();
        for &index in &self.guide.fields[id].totals {
            let Total {
                list,
                measure: Measure::Occurrences(wanted),
                ..
            } = &self.guide.totals[index]
            else {
                continue;
            };
            let [least, most] = self.still_due(index, state).map(|end| end.max(0));
            let later =
                self.values_to_follow(id, *list, state)[0].saturating_mul(places_of_each.max(0));
            let all = later.saturating_add(places as i128).max(1);
            // Rounded up or down at random, so that each place is as likely as any other.
            let share = least
                .saturating_mul(places as i128)
                .saturating_add(self.random.within([0, all - 1]))
                / all;
            quotas.push(Quota {
                wanted: wanted.clone(),
                count: [share, share.saturating_add((most - least).max(0))],
            });
        }
        quotas
    }
}

fn meet_quotas<T: Clone + PartialEq>(
    places: &mut [T],
    quotas: &[Quota<T>],
    random: &mut Random,
    any: impl Fn(&mut Random) -> T,
) {
    let is_free = |item: &T| quotas.iter().all(|quota| quota.wanted != *item);
    let positions = |places: &[T], is_such: &dyn Fn(&T) -> bool, random: &mut Random| {
        let mut found =
            Vec::from_iter((0..places.len()).filter(|&position| is_such(&places[position])));
        random.shuffle(&mut found);
        found
    };
    for Quota {
        wanted,
        count: [_, most],
    } in quotas
    {
        let kept = usize::try_from(*most).unwrap_or(usize::MAX);
        for position in positions(places, &|item| item == wanted, random)
            .into_iter()
            .skip(kept)
        {
            let mut others = (0..TRIES_FOR_ANOTHER_VALUE).map(|_| any(random));
            places[position] = others.find(is_free).unwrap_or_else(|| any(random));
        }
    }
    for Quota {
        wanted,
        count: [least, _],
    } in quotas
    {
        let present = places.iter().filter(|&item| item == wanted).count();
        let missing = usize::try_from(*least)
            .unwrap_or(usize::MAX)
            .saturating_sub(present);
        if missing > 0 {
            for position in positions(places, &is_free, random)
                .into_iter()
                .take(missing)
            {
                places[position] = wanted.clone();
            }
        }
    }
}
