//! Sorts the items of a class's listing into the students who sent them.

use std::collections::BTreeMap;

use super::listing::{ClassListing, TopItem};
use super::{Class, Classmate, Naming, Upload};
use crate::workflow::course::layout::{Label, Layout, TopName};
use crate::workflow::course::listed;

/// The layout that is reported when the teacher's pattern reads the names.
const CUSTOM_LAYOUT: &str = "custom";

impl Class {
    pub(super) fn enrol(&mut self, listing: ClassListing, naming: &Naming<'_>) {
        let names = listing.names();
        let layout = match naming {
            Naming::Layout(layout) => *layout,
            Naming::Detect => Layout::detect(&names),
            Naming::Pattern(_) | Naming::OneStudent(_) => Layout::Plain,
        };
        let mut labels: Vec<Option<Label>>;
        if let Naming::Pattern(pattern) = naming {
            self.layout = CUSTOM_LAYOUT.to_owned();
            labels = names
                .iter()
                .map(|&name| Label::custom(pattern, name))
                .collect();
        } else {
            self.layout = layout.id();
            labels = names.iter().map(|&name| layout.read(name)).collect();
        }
        if layout == Layout::Blackboard {
            remove_title(&mut labels);
        }
        let labels = self.label_strays(&names, labels);

        self.members = group_by_student(listing, labels);
        if layout == Layout::Blackboard {
            for member in &mut self.members {
                member.keep_latest_attempt();
            }
        }
    }

    /// Gives a label to each name that has none, and warns of those names.
    fn label_strays(&mut self, names: &[TopName<'_>], labels: Vec<Option<Label>>) -> Vec<Label> {
        let mut complete = Vec::new();
        let mut strays = Vec::new();
        for (&name, label) in names.iter().zip(labels) {
            if let Some(label) = label {
                complete.push(label);
            } else {
                complete.push(Label::stray(name));
                strays.push(name.text());
            }
        }
        if !strays.is_empty() {
            let strays = listed(strays);
            self.warnings.push(format!(
                "not named like the rest, so each has a row of its own: {strays}"
            ));
        }
        complete
    }
}

/// There is a label for each item. The students come in the order of their ids.
fn group_by_student(listing: ClassListing, labels: Vec<Label>) -> Vec<Classmate> {
    let mut members: BTreeMap<String, Classmate> = BTreeMap::new();
    for (item, label) in listing.items.into_values().zip(labels) {
        let member = members
            .entry(label.id.clone())
            .or_insert_with(|| Classmate::new(label.id.clone(), label.name.clone()));
        member.add_item(item, &label);
    }
    members.into_values().collect()
}

impl Classmate {
    fn add_item(&mut self, item: TopItem, label: &Label) {
        if label.late {
            self.student.late = true;
        }
        let file = label.file.as_deref().unwrap_or_default();
        for piece in item.pieces {
            let path = format!("{file}/{}", piece.below);
            self.uploads.push(Upload {
                name: path.trim_matches('/').to_owned(),
                order: label.order.unwrap_or(Upload::UNORDERED),
                whereabouts: piece.whereabouts,
            });
        }
    }

    fn keep_latest_attempt(&mut self) {
        let Some(latest) = self.uploads.iter().map(|upload| upload.order).max() else {
            return;
        };
        if self.uploads.iter().any(|upload| upload.order != latest) {
            let note = "earlier attempts were passed over";
            self.student.notes.push(note.to_owned());
        }
        // Receipts go only now, because an attempt with nothing but a receipt is still the latest.
        self.uploads
            .retain(|upload| upload.order == latest && !is_receipt(upload));
    }
}

/// Blackboard adds a text file to each attempt, which bears the time but no name of the student's.
fn is_receipt(upload: &Upload) -> bool {
    upload.name.is_empty() && upload.order != Upload::UNORDERED
}

/// Takes the assignment's title off the front of Blackboard's ids.
fn remove_title(labels: &mut [Option<Label>]) {
    let ids: Vec<&str> = labels
        .iter()
        .flatten()
        .map(|label| label.id.as_str())
        .collect();
    let Some(length) = title_length(&ids) else {
        return;
    };
    for label in labels.iter_mut().flatten() {
        label.id.replace_range(..length, "");
    }
}

/// Both a title and a user name may hold `_`, so the title is the most that all the ids begin with.
fn title_length(ids: &[&str]) -> Option<usize> {
    let first = ids.first()?;
    for (underscore, _) in first.rmatch_indices('_') {
        let title = &first[..=underscore];
        let begins_with_title = |id: &&str| id.starts_with(title) && id.len() > title.len();
        if ids.iter().all(begins_with_title) {
            return Some(title.len());
        }
    }
    None
}
