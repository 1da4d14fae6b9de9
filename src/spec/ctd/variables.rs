//! The variables of a running script. Each is an array, and a plain one has the empty index.

use std::collections::{HashMap, HashSet};

use super::value::Value;

#[derive(Default, Clone)]
pub struct Array {
    values: HashMap<Vec<Value>, Value>,
    /// How often each value occurs under an index. It is counted from the first search for one.
    occurrences: Option<HashMap<Value, usize>>,
}

impl Array {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn get(&self, index: &[Value]) -> Option<&Value> {
        self.values.get(index)
    }

    pub fn set(&mut self, index: Vec<Value>, value: Value) {
        let Some(occurrences) = self.occurrences.as_mut().filter(|_| !index.is_empty()) else {
            self.values.insert(index, value);
            return;
        };
        *occurrences.entry(value.canonical()).or_default() += 1;
        if let Some(replaced) = self.values.insert(index, value) {
            *occurrences.entry(replaced.canonical()).or_insert(1) -= 1;
        }
    }

    pub fn holds(&mut self, value: &Value) -> bool {
        let occurrences = self.occurrences.get_or_insert_with(|| {
            let mut occurrences = HashMap::new();
            for (_, value) in self.values.iter().filter(|(index, _)| !index.is_empty()) {
                *occurrences.entry(value.canonical()).or_default() += 1;
            }
            occurrences
        });
        occurrences
            .get(&value.canonical())
            .is_some_and(|&times| times > 0)
    }
}

/// Whether the arrays have the same indices, and no two of those give the same values.
pub fn are_unique(arrays: &[&Array]) -> bool {
    let first = arrays[0];
    if arrays.iter().any(|array| array.len() != first.len()) {
        return false;
    }
    let mut seen = HashSet::new();
    first.values.keys().all(|index| {
        let values = arrays
            .iter()
            .map(|array| array.get(index).map(Value::canonical));
        values
            .collect::<Option<Vec<Value>>>()
            .is_some_and(|tuple| seen.insert(tuple))
    })
}
