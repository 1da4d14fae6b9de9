mod drafts;
mod generating;
mod reading;
mod shrinking;

use super::InputSpec;
use crate::support::error::Result;
use crate::support::shrinking::Trials;

fn spec(text: &str) -> InputSpec {
    InputSpec::parse(text, &[]).unwrap_or_else(|error| panic!("{error:?} in\n{text}"))
}

fn many_specs() -> Vec<&'static str> {
    include_str!("specs.txt").split("\n\n").collect()
}

fn as_text(input: &[u8]) -> String {
    String::from_utf8_lossy(input).into_owned()
}

/// Stands for a program with a fault, and insists that it is only given valid inputs.
struct Fault<'a> {
    spec: &'a InputSpec,
    shows_on: &'a dyn Fn(&str) -> bool,
    smallest: String,
    tries: usize,
}

impl Trials for Fault<'_> {
    fn first_failure(
        &mut self,
        candidates: &mut dyn Iterator<Item = Vec<u8>>,
    ) -> Result<Option<Vec<u8>>> {
        for input in candidates {
            let text = as_text(&input);
            assert_eq!(self.spec.validate(&input), Ok(()), "{text}");
            self.tries += 1;
            if (self.shows_on)(&text) {
                self.smallest = text;
                return Ok(Some(input));
            }
        }
        Ok(None)
    }

    fn is_out_of_time(&mut self) -> bool {
        false
    }
}

/// The smallest input, and how many were tried.
fn shrunk(spec: &InputSpec, input: &[u8], shows_on: &dyn Fn(&str) -> bool) -> (String, usize) {
    let mut fault = Fault {
        spec,
        shows_on,
        smallest: as_text(input),
        tries: 0,
    };
    spec.shrink(input, &mut fault).unwrap();
    (fault.smallest, fault.tries)
}
