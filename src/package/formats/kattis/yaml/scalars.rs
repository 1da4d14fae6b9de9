//! Makes every scalar reach its reader as it was typed.
//!
//! Where a value may have several shapes, the parser guesses a scalar's type and forgets its text:
//! `n` becomes `false`, and `1.50` becomes `1.5`. It never guesses about one in quotes.

use serde_saphyr::granit_parser::{Event, Parser};

const NULLS: [&str; 4] = ["~", "null", "Null", "NULL"];

#[derive(PartialEq)]
enum Container {
    List,
    Mapping,
}

/// The same YAML on the same lines, with quotes round all that might not be taken for text.
///
/// What follows a syntax error stays as it is, for the real reading to report.
pub fn quoted(yaml: &str) -> String {
    let mut result = String::new();
    let mut copied_up_to = 0;
    let mut containers = Vec::new();
    for (event, span) in Parser::new_from_str(yaml).map_while(Result::ok) {
        match event {
            Event::SequenceStart { .. } => containers.push(Container::List),
            Event::MappingStart { .. } => containers.push(Container::Mapping),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                containers.pop();
            }
            Event::Scalar { value, style, .. } if style.is_plain() => {
                // A key may be null to say that it is not given, but an argument is always text.
                let is_null =
                    NULLS.contains(&&*value) && containers.last() != Some(&Container::List);
                if let Some(range) = span.byte_range()
                    && !is_null
                    && may_be_guessed_at(&yaml[range.clone()])
                {
                    // A tag such as `!!float` would convert it in spite of the quotes.
                    let tag = span.tag_span().and_then(|tag| tag.byte_range());
                    if let Some(tag) = tag {
                        result += &yaml[copied_up_to..tag.start];
                        copied_up_to = tag.end;
                    }
                    result += &yaml[copied_up_to..range.start];
                    result += &format!("'{value}'");
                    copied_up_to = range.end;
                }
            }
            _ => {}
        }
    }
    result + &yaml[copied_up_to..]
}

/// Numbers, booleans and nulls are all spelt with these characters, which need no escapes.
fn may_be_guessed_at(scalar: &str) -> bool {
    let fits = |character: char| character.is_ascii_alphanumeric() || "+-._~".contains(character);
    !scalar.is_empty() && scalar.chars().all(fits)
}
