//! Cuts an input into its cases, where the spec is one `repeat` with at most its count before it.

use std::ops::Range;

use super::read::{self, Watcher};
use super::syntax::{Expression, Extent, Item, Line, Repeat, Spec, Statement};
use crate::spec::Failure;

pub struct Cases<'a> {
    input: &'a [u8],
    /// Where each case starts, and then where the last one ends.
    borders: Vec<usize>,
}

impl<'a> Cases<'a> {
    /// Nothing if the spec has another form.
    pub(super) fn of(spec: &Spec, input: &'a [u8]) -> Result<Option<Self>, Failure> {
        if !is_a_series(spec) {
            return Ok(None);
        }
        let mut finder = BorderFinder::default();
        read::read(spec, input, &mut finder)?;
        Ok(Some(Self {
            input,
            borders: finder.borders,
        }))
    }

    pub fn count(&self) -> usize {
        self.borders.len() - 1
    }

    pub fn text_of(&self, index: usize) -> &'a [u8] {
        &self.input[self.borders[index]..self.borders[index + 1]]
    }

    pub fn first_line_of(&self, index: usize) -> usize {
        1 + memchr::memchr_iter(b'\n', &self.input[..self.borders[index]]).count()
    }

    /// An input with only these cases.
    pub fn input_of(&self, indexes: Range<usize>) -> Vec<u8> {
        let mut input = Vec::new();
        let starts_with_count = self.borders[0] > 0;
        if starts_with_count {
            input.extend(format!("{}\n", indexes.len()).bytes());
        }
        input.extend(&self.input[self.borders[indexes.start]..self.borders[indexes.end]]);
        let closing_line = &self.input[self.borders[self.count()]..];
        input.extend(closing_line);
        input
    }
}

fn is_a_series(spec: &Spec) -> bool {
    let is_read = |statement: &&Statement| !matches!(statement, Statement::Require(_));
    match Vec::from_iter(spec.body.iter().filter(is_read))[..] {
        [Statement::Repeat(repeat)] => matches!(repeat.extent, Extent::Until { .. }),
        [Statement::Line(line), Statement::Repeat(repeat)] => is_the_count_of(repeat, line, spec),
        _ => false,
    }
}

fn is_the_count_of(repeat: &Repeat, line: &Line, spec: &Spec) -> bool {
    let ([Item::Field(field)], Extent::Counted(rounds)) = (&line.items[..], &repeat.extent) else {
        return false;
    };
    let unshifted = (spec.fields[*field].variable, 0);
    rounds.count.as_shifted_variable() == Some(unshifted)
}

#[derive(Default)]
struct BorderFinder {
    borders: Vec<usize>,
    /// How many lists are under way.
    depth: usize,
}

impl Watcher for BorderFinder {
    type Mark = usize;

    fn mark(&self) -> usize {
        self.depth
    }

    fn go_back(&mut self, depth: usize) {
        self.depth = depth;
    }

    fn begin_list(&mut self, _: Option<&Expression>) {
        self.depth += 1;
    }

    fn begin_item(&mut self, offset: usize) {
        if self.depth == 1 {
            self.borders.push(offset);
        }
    }

    fn end_list(&mut self, offset: usize) {
        self.begin_item(offset);
        self.depth -= 1;
    }
}

#[cfg(test)]
mod tests {
    use crate::spec::input::InputSpec;

    /// The input that holds only the second case.
    fn second_case(spec: &str, input: &str) -> Option<String> {
        let spec = InputSpec::parse(spec, &[]).unwrap();
        let alone = spec.cases_in(input.as_bytes()).unwrap()?.input_of(1..2);
        spec.validate(&alone).unwrap();
        Some(String::from_utf8(alone).unwrap())
    }

    #[test]
    fn a_case_keeps_the_count_before_it_or_the_line_after_it() {
        let body = "    n: 1..9\n    a[n]: 1..9\n";
        let cases = "1\n7\n2\n8 9\n1\n5\n";
        for (start, before, after, alone) in [
            ("t: 1..9\nrepeat t:\n", "3\n", "", "1\n2\n8 9\n"),
            ("t: 1..9\nrepeat i in 1..t:\n", "3\n", "", "1\n2\n8 9\n"),
            ("repeat until end:\n", "", "", "2\n8 9\n"),
            ("repeat until \"0\":\n", "", "0\n", "2\n8 9\n0\n"),
        ] {
            let found = second_case(
                &format!("{start}{body}"),
                &format!("{before}{cases}{after}"),
            );
            assert_eq!(found.as_deref(), Some(alone), "{start}");
        }
    }

    #[test]
    fn edges_and_queries_are_no_cases() {
        assert_eq!(
            second_case("n: 2..9\nrepeat n - 1:\n    p: 1..n\n", "3\n1\n1\n"),
            None
        );
        assert_eq!(
            second_case("n: 1..9, q: 1..9\nrepeat q:\n    x: 1..n\n", "3 2\n1\n1\n"),
            None
        );
    }
}
