//! How a talk with an interactor is written down. It is shown from the submission's side.

pub const SENT: &str = "sent: ";
pub const GOT: &str = "got:  ";
/// Each label, and what stands for it in the `.interaction` file of a Kattis package.
const KATTIS_MARKS: [(&str, &str); 2] = [(SENT, ">"), (GOT, "<")];

pub fn of_kattis_interaction(text: &str) -> String {
    relabelled(text, KATTIS_MARKS.map(|(label, mark)| (mark, label)))
}

pub fn as_kattis_interaction(dialogue: &str) -> String {
    relabelled(dialogue, KATTIS_MARKS) + "\n"
}

fn relabelled(text: &str, changes: [(&str, &str); 2]) -> String {
    let relabel = |line: &str| {
        let changed = |(old, new): &(&str, &str)| Some(format!("{new}{}", line.strip_prefix(old)?));
        changes
            .iter()
            .find_map(changed)
            .unwrap_or_else(|| line.to_owned())
    };
    Vec::from_iter(text.lines().map(relabel)).join("\n")
}
