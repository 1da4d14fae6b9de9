//! Supplies the values of an input that is given, as a strict validator reads them.

use super::state::State;
use super::supplier::{Allowed, Fixed, Supplier};
use super::syntax::{Bounds, ConditionId, Expression, Field, FieldId, Kind, Repeat, Spec};
use super::value::{Decimal, Value, parse_number};
use super::walk::{self, Stop};
use crate::model::violation::Violation;
use crate::spec::Failure;
use crate::spec::failure::describe_next;

/// Follows an input as it is read. The methods are those of [`Supplier`].
pub trait Watcher {
    type Mark: Copy;

    fn mark(&self) -> Self::Mark;
    fn go_back(&mut self, mark: Self::Mark);

    /// `state` does not have the value yet.
    fn value(
        &mut self,
        _field: FieldId,
        _allowed: &Allowed<'_>,
        _value: &Value,
        _state: &mut State<'_>,
    ) {
    }
    fn begin_open_rounds(&mut self, _open_block: usize, _bounds: [i128; 2]) {}
    fn begin_list(&mut self, _count: Option<&Expression>) {}
    fn begin_item(&mut self, _offset: usize) {}
    fn end_list(&mut self, _offset: usize) {}
    fn has_taken_alternative(&mut self, _open_block: usize, _index: usize) {}
    fn has_met(&mut self, _condition: ConditionId, _state: &mut State<'_>) {}
}

impl Watcher for () {
    type Mark = ();

    fn mark(&self) {}
    fn go_back(&mut self, (): ()) {}
}

struct Reader<'a, W> {
    input: &'a [u8],
    offset: usize,
    watcher: &'a mut W,
}

pub fn read(spec: &Spec, input: &[u8], watcher: &mut impl Watcher) -> Result<(), Failure> {
    let mut reader = Reader {
        input,
        offset: 0,
        watcher,
    };
    let (offset, message) = match walk::walk(spec, &mut reader, input.len() / 2) {
        Ok(()) if reader.offset == input.len() => return Ok(()),
        Ok(()) => (reader.offset, reader.expected("the end of the input")),
        Err(Stop::Broken(breach)) => (breach.offset, breach.message),
        Err(Stop::Mistake(error)) => return Err(Failure::Spec(*error)),
    };
    Err(Failure::Input(Violation::at(input, offset, message)))
}

impl<'a, W> Reader<'a, W> {
    fn rest(&self) -> &'a [u8] {
        &self.input[self.offset..]
    }

    fn expected(&self, what: &str) -> String {
        format!("expected {what}, found {}", describe_next(self.rest()))
    }

    fn token(&self, may_hold_spaces: bool) -> &'a [u8] {
        let rest = self.rest();
        let ends_it =
            |&byte: &u8| byte == b'\n' || byte == b'\r' || (byte == b' ' && !may_hold_spaces);
        &rest[..rest.iter().position(ends_it).unwrap_or(rest.len())]
    }

    /// The value and its length. An error says what is wrong, without the field's name.
    fn next_value(&self, field: &Field, allowed: &Allowed<'_>) -> Result<(Value, usize), String> {
        let token = self.token(match allowed {
            Allowed::Text { alphabet, .. } => field.may_hold_spaces() && alphabet.holds(b' '),
            Allowed::Pattern(pattern) => field.may_hold_spaces() && pattern.may_hold_spaces,
            _ => false,
        });
        let unlike = |what: &str| {
            format!(
                "must be {what}, but there is {}",
                describe_next(self.rest())
            )
        };
        let value = match (allowed, &field.kind) {
            (Allowed::Integer([low, high]), Kind::Integer(stated)) => {
                let Some(Decimal {
                    digits,
                    decimals: 0,
                }) = parse_number(token)
                else {
                    return Err(unlike("an integer with no needless sign or zero"));
                };
                if !(*low..=*high).contains(&digits) {
                    let bounds = [*low, *high].map(Value::Integer);
                    return Err(format!(
                        "is {digits}, {}",
                        beyond(stated, bounds, digits > *high)
                    ));
                }
                Value::Integer(digits)
            }
            (
                Allowed::Real {
                    bounds,
                    decimals: [fewest, most],
                },
                Kind::Real { bounds: stated, .. },
            ) => {
                let real =
                    parse_number(token).filter(|real| (*fewest..=*most).contains(&real.decimals));
                let real = real.ok_or_else(|| {
                    unlike(&format!(
                        "a number with {fewest}..{most} decimals and no needless sign or zero"
                    ))
                })?;
                let is_above = real.order(bounds[1]).is_gt();
                if is_above || real.order(bounds[0]).is_lt() {
                    return Err(format!(
                        "is {}, {}",
                        Value::Real(real),
                        beyond(stated, bounds.map(Value::Real), is_above)
                    ));
                }
                Value::Real(real)
            }
            (
                Allowed::Text {
                    alphabet,
                    length: [shortest, longest],
                },
                Kind::Text { length: stated, .. },
            ) => {
                if let Some(index) = token
                    .iter()
                    .position(|&character| !alphabet.holds(character))
                {
                    let character = Value::text(&token[index..=index]);
                    return Err(format!(
                        "has {character} at position {}, which is not in {}",
                        index + 1,
                        alphabet.spelling
                    ));
                }
                let length = token.len() as i128;
                if !(*shortest..=*longest).contains(&length) {
                    let bounds = [*shortest, *longest].map(Value::Integer);
                    return Err(format!(
                        "has the length {length}, {}",
                        beyond(stated, bounds, length > *longest)
                    ));
                }
                Value::text(token)
            }
            (Allowed::Pattern(pattern), _) if pattern.matches(token) => Value::text(token),
            (Allowed::Pattern(pattern), _) => {
                return Err(unlike(&format!("a match of {}", pattern.spelling)));
            }
            (Allowed::OneOf(options), _) => {
                let spelt = options.iter().map(|option| (option, option.spelling()));
                let fitting = spelt.filter(|(_, spelling)| self.starts_with_word(spelling));
                let Some((option, spelling)) = fitting.max_by_key(|(_, spelling)| spelling.len())
                else {
                    return Err(unlike(
                        &Vec::from_iter(options.iter().map(Value::to_string)).join(" or "),
                    ));
                };
                return Ok((option.clone(), spelling.len()));
            }
            _ => unreachable!("what is allowed has the kind of its field"),
        };
        Ok((value, token.len()))
    }

    fn starts_with_word(&self, word: &[u8]) -> bool {
        let after = self.rest().strip_prefix(word);
        after.is_some_and(|after| after.first().is_none_or(u8::is_ascii_whitespace))
    }
}

/// Such as "above its bound n = 5".
fn beyond(stated: &Bounds, bounds: [Value; 2], is_above: bool) -> String {
    let (side, index) = if is_above { ("above", 1) } else { ("below", 0) };
    let (spelling, value) = (&stated.spelling[index], &bounds[index]);
    match [&stated.low, &stated.high][index] {
        Expression::Literal(_) => format!("{side} its bound {value}"),
        _ => format!("{side} its bound {spelling} = {value}"),
    }
}

impl<W: Watcher> Supplier for Reader<'_, W> {
    type Mark = (usize, W::Mark);

    fn input(&self) -> &[u8] {
        self.input
    }

    fn offset(&self) -> usize {
        self.offset
    }

    fn mark(&self) -> Self::Mark {
        (self.offset, self.watcher.mark())
    }

    fn go_back(&mut self, (offset, mark): Self::Mark, _: &State<'_>) {
        self.offset = offset;
        self.watcher.go_back(mark);
    }

    fn fixed(&mut self, text: Fixed<'_>) -> Result<(), String> {
        let is_there = match text {
            Fixed::Word(word) => self.starts_with_word(word),
            _ => self.rest().first() == text.bytes().first(),
        };
        if !is_there {
            return Err(self.expected(&match text {
                Fixed::Word(word) => Value::text(word).to_string(),
                _ => describe_next(text.bytes()),
            }));
        }
        self.offset += text.bytes().len();
        Ok(())
    }

    fn value(
        &mut self,
        id: FieldId,
        allowed: &Allowed<'_>,
        state: &mut State<'_>,
    ) -> Result<Value, String> {
        let field = &state.spec.fields[id];
        let (value, length) = self.next_value(field, allowed).map_err(|complaint| {
            let name = state.spec.name_of(field);
            match state.lists.last().filter(|_| field.array.is_some()) {
                Some(progress) => format!("`{name}[{}]` {complaint}", progress.done + 1),
                None => format!("`{name}` {complaint}"),
            }
        })?;
        self.watcher.value(id, allowed, &value, state);
        self.offset += length;
        Ok(value)
    }

    fn alternative(&mut self, _: usize, _: usize) -> usize {
        0
    }

    fn rounds(
        &mut self,
        _: &Repeat,
        open_block: usize,
        bounds: [i128; 2],
        _: &State<'_>,
    ) -> Option<usize> {
        self.watcher.begin_open_rounds(open_block, bounds);
        None
    }

    fn begin_list(&mut self, count: Option<&Expression>) {
        self.watcher.begin_list(count);
    }

    fn begin_item(&mut self) {
        self.watcher.begin_item(self.offset);
    }

    fn end_list(&mut self) {
        self.watcher.end_list(self.offset);
    }

    fn has_taken_alternative(&mut self, open_block: usize, index: usize) {
        self.watcher.has_taken_alternative(open_block, index);
    }

    fn has_met(&mut self, condition: ConditionId, state: &mut State<'_>) {
        self.watcher.has_met(condition, state);
    }
}
