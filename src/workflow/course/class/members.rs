//! Sorts the items of a class's listing into the students who sent them.

use std::collections::{BTreeMap, HashMap};

use super::listing::{ClassListing, TopItem};
use super::{Class, Classmate, Naming, Upload};
use crate::model::results::Student;
use crate::support::text::listed;
use crate::workflow::course::layout::{Label, Layout, TopName};

/// A file or folder at the top of the class, with what its name says.
pub(super) struct SentItem {
    pub label: Label,
    pub item: TopItem,
}

impl Class {
    pub(super) fn enrol(&mut self, listing: ClassListing, naming: &Naming<'_>, assignment: &str) {
        self.layout = match naming {
            Naming::Layout(layout) => *layout,
            Naming::Detect => Layout::detect(&listing.names()),
            Naming::Pattern(_) => Layout::Custom,
        };
        let (mut items, strays) = self.read_names(listing, naming);
        if self.layout == Layout::Blackboard {
            self.remove_title(&mut items, assignment);
        }
        let mut by_student: BTreeMap<String, Vec<SentItem>> = BTreeMap::new();
        for item in items.into_iter().chain(strays) {
            let id = item.label.id.clone();
            by_student.entry(id).or_default().push(item);
        }
        if matches!(naming, Naming::Detect) {
            self.doubt_a_lone_student(&by_student);
        }
        for items in by_student.into_values() {
            self.members.push(Classmate::sending(items, self.layout));
        }
    }

    /// Gives the items that follow the layout, and then those that do not, with a warning.
    fn read_names(
        &mut self,
        listing: ClassListing,
        naming: &Naming<'_>,
    ) -> (Vec<SentItem>, Vec<SentItem>) {
        let mut usual = Vec::new();
        let mut strays = Vec::new();
        for (text, item) in listing.items {
            if self.layout.is_index(&text) {
                continue;
            }
            let name: TopName<'_> = item.named(&text);
            let label = match naming {
                Naming::Pattern(pattern) => Label::custom(pattern, name),
                _ => self.layout.read(name),
            };
            match label {
                Some(label) => usual.push(SentItem { label, item }),
                None => strays.push(SentItem {
                    label: Label::stray(name),
                    item,
                }),
            }
        }
        if !strays.is_empty() {
            let names = listed(strays.iter().map(|stray| &stray.label.id));
            self.warnings.push(format!(
                "not named like the rest, so each has a row of its own: {names}"
            ));
        }
        (usual, strays)
    }

    /// Any names with two numbers in them look like Canvas's.
    fn doubt_a_lone_student(&mut self, by_student: &BTreeMap<String, Vec<SentItem>>) {
        if self.layout == Layout::Canvas
            && let [(id, items)] = Vec::from_iter(by_student)[..]
            && items.len() > 1
        {
            self.warnings.push(format!(
                "all {} files were read as those of one student, `{id}`\nhelp: if they are \
                 several students', give --layout plain, or set `student_pattern`",
                items.len()
            ));
        }
    }
}

impl Classmate {
    /// There is at least one item.
    fn sending(mut items: Vec<SentItem>, layout: Layout) -> Self {
        let first = &items[0].label;
        let mut student = Student::new(first.id.clone(), first.name.clone());
        if drop_earlier_attempts(&mut items, layout) {
            let note = "earlier attempts were passed over";
            student.notes.push(note.to_owned());
        }
        student.late = items.iter().any(|item| item.label.late);
        let labels = || items.iter().map(|item| &item.label);
        let last = labels().max_by_key(|label| label.order);
        student.submitted = last.and_then(|label| label.time);
        if labels().any(|label| label.time != student.submitted) {
            let file = listed(last.and_then(|label| label.file.as_ref()));
            student.notes.push(format!(
                "the last file, {file}, gives the time of submission"
            ));
        }

        let mut uploads = Vec::new();
        for SentItem { label, item } in items {
            // Receipts go only now, because an attempt with nothing but a receipt is still the latest.
            if layout == Layout::Blackboard && label.file.is_none() && label.time.is_some() {
                continue;
            }
            let file = label.file.unwrap_or_default();
            for piece in item.pieces {
                let path = format!("{file}/{}", piece.below);
                uploads.push(Upload {
                    name: path.trim_matches('/').to_owned(),
                    order: label.order,
                    whereabouts: piece.whereabouts,
                });
            }
        }
        Self { student, uploads }
    }
}

/// Says whether there were any.
fn drop_earlier_attempts(items: &mut Vec<SentItem>, layout: Layout) -> bool {
    // What a later item replaces: the whole attempt, or only a file of its own name.
    let replaces: fn(&Label) -> Option<String> = match layout {
        Layout::Blackboard | Layout::Autolab => |_| None,
        Layout::Brightspace => |label| label.file.clone(),
        Layout::Plain | Layout::Canvas | Layout::Moodle | Layout::Custom => return false,
    };
    let mut latest: HashMap<Option<String>, Option<u128>> = HashMap::new();
    for SentItem { label, .. } in items.iter() {
        let order = latest.entry(replaces(label)).or_default();
        *order = label.order.max(*order);
    }
    let amount = items.len();
    items.retain(|item| item.label.order == latest[&replaces(&item.label)]);
    items.len() < amount
}
