//! Draws strings.

use regex_syntax::hir::{Class, Hir, HirKind};

use super::{Drawer, LARGEST_INPUT, Shape, Style};
use crate::spec::input::outlook::{self, Range};
use crate::spec::input::state::State;
use crate::spec::input::strings::{Alphabet, Pattern, ranges_in};
use crate::spec::input::syntax::{Comparison, FieldId};
use crate::spec::input::value::Value;

const LONGEST_PERIOD: usize = 5;
/// Beyond this length, the parts of a regular expression repeat as seldom as they may.
const LONGEST_MATCH: usize = 1 << 20;

impl Drawer<'_> {
    pub(super) fn text(
        &mut self,
        id: FieldId,
        alphabet: &Alphabet,
        length: Range,
        state: &mut State<'_>,
    ) -> Option<Value> {
        if let Some(fixed) = self.fixed_text(id, state) {
            return Some(fixed);
        }
        let length = outlook::overlap(length, [0, LARGEST_INPUT as i128])?;
        let length = self.quantity(id, length, state)?.1 as usize;
        let mut characters = alphabet.characters.clone();
        characters.retain(|&character| character != b' ' || self.spec.fields[id].may_hold_spaces());
        let last = characters.len().checked_sub(1)?;
        let shape = self.shape();
        let style = self.style_of(id);
        let mut any = |count: usize, style: Style| {
            Vec::from_iter(
                (0..count).map(|_| characters[style.choose(characters.len(), &mut self.random)]),
            )
        };
        let mut text = match shape {
            Shape::Periodic => {
                let piece = any(LONGEST_PERIOD, Style::Even);
                let period = self.random.between(2, LONGEST_PERIOD);
                (0..length)
                    .map(|position| piece[position % period])
                    .collect()
            }
            Shape::ThueMorse => {
                let first = self.random.below(2) as u32;
                let letter = |position: usize| ((position.count_ones() + first) % 2) as usize;
                (0..length)
                    .map(|position| characters[letter(position).min(last)])
                    .collect()
            }
            // One character in excess, such as the free cells of a maze.
            _ if matches!(style, Style::Related | Style::Special) => {
                let mut text = any(length, Style::Even);
                let common = self.random.pick(&characters[..=last.min(1)]);
                let share = self.random.between(50, 95);
                for character in &mut text {
                    if self.random.percent(share) {
                        *character = common;
                    }
                }
                text
            }
            _ => any(length, style),
        };
        match shape {
            Shape::Sorted => text.sort_unstable(),
            Shape::Reversed => text.sort_unstable_by(|left, right| right.cmp(left)),
            _ => {}
        }
        Some(Value::text(text))
    }

    pub(super) fn match_of(
        &mut self,
        id: FieldId,
        pattern: &Pattern,
        state: &mut State<'_>,
    ) -> Option<Value> {
        self.fixed_text(id, state).or_else(|| {
            let mut text = Vec::new();
            let style = self.style_of(id);
            self.write_match(id, &pattern.syntax, style, &mut text)?;
            Some(Value::text(text))
        })
    }

    fn fixed_text(&self, id: FieldId, state: &mut State<'_>) -> Option<Value> {
        let mut limits = self.limits_on(id, state).into_iter();
        limits.find_map(|(comparison, text)| (comparison == Comparison::Equal).then_some(text))
    }

    fn write_match(
        &mut self,
        id: FieldId,
        syntax: &Hir,
        style: Style,
        text: &mut Vec<u8>,
    ) -> Option<()> {
        match syntax.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => text.extend_from_slice(&literal.0),
            HirKind::Class(class) => {
                let characters = characters_of(class, self.spec.fields[id].may_hold_spaces());
                if characters.is_empty() {
                    return None;
                }
                let character = characters[style.choose(characters.len(), &mut self.random)];
                text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            }
            HirKind::Capture(capture) => self.write_match(id, &capture.sub, style, text)?,
            HirKind::Concat(parts) => parts
                .iter()
                .try_for_each(|part| self.write_match(id, part, style, text))?,
            HirKind::Alternation(parts) => {
                let part = &parts[self.random.below(parts.len())];
                self.write_match(id, part, style, text)?;
            }
            HirKind::Repetition(repetition) => {
                let is_at_full_size = self.order.size >= self.guide.max_size;
                let ceiling = repetition
                    .max
                    .filter(|&most| is_at_full_size || most < self.order.size);
                let most = ceiling.unwrap_or(self.order.size).max(repetition.min);
                let count =
                    style.draw([repetition.min.into(), most.into()], &[], &mut self.random) as u32;
                for done in 0..count {
                    let before = text.len();
                    self.write_match(id, &repetition.sub, style, text)?;
                    if done >= repetition.min
                        && (text.len() == before || text.len() > LONGEST_MATCH)
                    {
                        break;
                    }
                }
            }
        }
        Some(())
    }
}

/// The printable ones of ASCII, or else the first of each range.
fn characters_of(class: &Class, may_be_a_space: bool) -> Vec<char> {
    let ranges = ranges_in(class);
    let first = if may_be_a_space { ' ' } else { '!' };
    let printable = Vec::from_iter(
        ranges
            .iter()
            .flat_map(|&(start, end)| start.max(first)..=end.min('~')),
    );
    if printable.is_empty() {
        ranges.iter().map(|&(start, _)| start).collect()
    } else {
        printable
    }
}
