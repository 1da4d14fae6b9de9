//! All the values of one field.

use super::value::Value;

/// Nearly every column holds nothing but integers of 64 bits, which take a sixth of the room of a
/// [`Value`]. On a large input, most of the time would go to touching that memory.
#[derive(Clone)]
pub enum Column {
    Integers(Vec<i64>),
    Values(Vec<Value>),
}

impl Default for Column {
    fn default() -> Self {
        Self::Integers(Vec::new())
    }
}

impl Column {
    pub fn len(&self) -> usize {
        match self {
            Self::Integers(integers) => integers.len(),
            Self::Values(values) => values.len(),
        }
    }

    pub fn get(&self, index: usize) -> Option<Value> {
        match self {
            Self::Integers(integers) => Some(Value::Integer((*integers.get(index)?).into())),
            Self::Values(values) => values.get(index).cloned(),
        }
    }

    pub fn as_integers(&self) -> Option<&[i64]> {
        match self {
            Self::Integers(integers) => Some(integers),
            Self::Values(_) => None,
        }
    }

    pub fn values_from(&self, start: usize) -> impl DoubleEndedIterator<Item = Value> {
        (start..self.len()).filter_map(|index| self.get(index))
    }

    #[inline]
    pub fn push(&mut self, value: Value) {
        match (&mut *self, value.as_short_integer()) {
            (Self::Integers(integers), Some(integer)) => integers.push(integer),
            (Self::Integers(_), None) => self.widen_for(value),
            (Self::Values(values), _) => values.push(value),
        }
    }

    fn widen_for(&mut self, value: Value) {
        *self = Self::Values(self.values_from(0).chain([value]).collect());
    }

    pub fn extend(&mut self, more: &[i64]) {
        match self {
            Self::Integers(integers) => integers.extend_from_slice(more),
            Self::Values(values) => {
                values.extend(more.iter().map(|&integer| Value::Integer(integer.into())))
            }
        }
    }

    pub fn pop(&mut self) {
        self.truncate(self.len().saturating_sub(1));
    }

    pub fn truncate(&mut self, length: usize) {
        match self {
            Self::Integers(integers) => integers.truncate(length),
            Self::Values(values) => values.truncate(length),
        }
    }

    pub fn replace(&mut self, index: usize, value: Value) {
        self.push(value);
        self.swap(index, self.len() - 1);
        self.pop();
    }

    pub fn swap(&mut self, first: usize, second: usize) {
        match self {
            Self::Integers(integers) => integers.swap(first, second),
            Self::Values(values) => values.swap(first, second),
        }
    }
}

impl FromIterator<Value> for Column {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let values = values.into_iter();
        let mut column = Self::Integers(Vec::with_capacity(values.size_hint().0));
        for value in values {
            column.push(value);
        }
        column
    }
}

impl FromIterator<i128> for Column {
    fn from_iter<I: IntoIterator<Item = i128>>(integers: I) -> Self {
        let mut integers = integers.into_iter();
        let mut short = Vec::with_capacity(integers.size_hint().0);
        while let Some(integer) = integers.next() {
            let Ok(integer) = i64::try_from(integer) else {
                let all = short
                    .into_iter()
                    .map(i128::from)
                    .chain([integer])
                    .chain(integers);
                return Self::Values(all.map(Value::Integer).collect());
            };
            short.push(integer);
        }
        Self::Integers(short)
    }
}
