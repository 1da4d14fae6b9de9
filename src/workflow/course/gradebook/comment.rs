//! Feedback as a cell of Moodle's worksheet, which holds HTML.

use quick_xml::escape::partial_escape;

/// In characters. A spreadsheet takes 32,767 in a cell, and escaping adds some.
const LONGEST: usize = 6000;
const START: &str = "<pre class='judge'>";
const END: &str = "</pre>";

/// One line, in which the feedback stays text.
pub fn of(feedback: &str) -> String {
    let mut text: String = feedback.trim_end().chars().take(LONGEST).collect();
    if text.len() < feedback.trim_end().len() {
        text += "… (cut)";
    }
    let mut html = partial_escape(text).replace('\n', "<br>");
    // A spreadsheet that splits a row at semicolons would take what follows for a formula.
    for sign in ['=', '+', '-', '@'] {
        html = html.replace(sign, &format!("&#{};", u32::from(sign)));
    }
    format!("{START}{html}{END}")
}

/// Whether a cell is empty, or holds an earlier comment of ours and nothing else.
pub fn may_replace(cell: &str) -> bool {
    cell.is_empty() || (cell.replace('"', "'").starts_with(START) && cell.ends_with(END))
}
