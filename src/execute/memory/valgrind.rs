//! Reads Valgrind's XML.

use super::{MemoryFault, culprit_among};
use crate::build::{Program, SourceLine};
use crate::support::xml::Element;

/// Whether the program ran to its end under Valgrind, so that leaks were looked for.
pub fn is_complete(xml: &str) -> bool {
    xml.contains("<state>FINISHED</state>")
}

/// A bad access comes before any leak in the report, and is often its cause.
pub fn first_fault(xml: &str, program: &Program) -> Option<MemoryFault> {
    let document = Element::parse(xml);
    let error = *document.all("error").first()?;
    let stacks = error.all("stack");
    let frames_of = |position: usize| {
        stacks
            .get(position)
            .map(|stack| frames_in(stack, program))
            .unwrap_or_default()
    };
    let what = match error.child("xwhat") {
        Some(leak) if error.text_of("kind").starts_with("Leak") => {
            format!(
                "leaked {} bytes that were allocated here",
                leak.text_of("leakedbytes")
            )
        }
        Some(other) => other.text_of("text").to_lowercase(),
        None => error.text_of("what").to_lowercase(),
    };
    // It is like "Address 0x4a48040 is 0 bytes after a block of size 16 alloc'd".
    let about_address = error
        .text_of("auxwhat")
        .split_once(" is ")
        .map(|(_, rest)| rest);
    let origin = frames_of(1);
    let detail = about_address.map(|about| match culprit_among(&origin) {
        Some(origin) => format!("the address is {about} at {}", origin.place),
        None => format!("the address is {about}"),
    });
    Some(MemoryFault {
        what,
        frames: frames_of(0),
        detail,
    })
}

fn frames_in(stack: &Element, program: &Program) -> Vec<SourceLine> {
    let is_in_system_code = |frame: &Element| {
        ["/usr/", "/lib"].iter().any(|start| {
            frame.text_of("dir").starts_with(start) || frame.text_of("obj").starts_with(start)
        })
    };
    let frames = stack
        .children
        .iter()
        .filter(|frame| !is_in_system_code(frame));
    let line_of = |frame: &Element| {
        let file = format!("{}/{}", frame.text_of("dir"), frame.text_of("file"));
        program.source_line(&file, frame.text_of("line").parse().ok()?)
    };
    frames.filter_map(line_of).collect()
}
