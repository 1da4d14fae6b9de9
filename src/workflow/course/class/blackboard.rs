//! Takes the assignment's title off the front of Blackboard's ids.
//!
//! Both a title and a user name may hold `_`, so the names alone cannot tell `hw_cs` and `ann` from
//! `hw` and `cs_ann`.

use super::members::SentItem;
use super::{Class, Whereabouts};
use crate::model::content::Content;
use crate::support::text::{self, squashed};

/// The student's name and id stand in a receipt's first line.
const START_OF_RECEIPT: u64 = 1024;
const MOST_RECEIPTS_READ: usize = 5;

impl Class {
    pub(super) fn remove_title(&mut self, items: &mut [SentItem], assignment: &str) {
        let ids: Vec<&str> = items.iter().map(|item| item.label.id.as_str()).collect();
        let titles = possible_titles(&ids);
        let title = match titles[..] {
            [] => return,
            [only] => only,
            _ => self
                .title_by_receipts(&titles, items)
                .or_else(|| title_like(&titles, assignment))
                .unwrap_or_else(|| self.guess_title(&titles, ids[0])),
        };
        let length = title.len();
        for item in items {
            item.label.id.replace_range(..length, "");
        }
    }

    /// A receipt begins `Name: NAME (ID)`.
    fn title_by_receipts<'a>(&mut self, titles: &[&'a str], items: &[SentItem]) -> Option<&'a str> {
        let receipts = items.iter().filter(|item| item.label.file.is_none());
        receipts.take(MOST_RECEIPTS_READ).find_map(|receipt| {
            let start = self.start_of(&receipt.item.pieces.first()?.whereabouts)?;
            let text = text::decode(&start).text;
            let first_line = text.lines().next()?;
            let is_borne_out = |title: &&str| {
                first_line.contains(&format!("({})", &receipt.label.id[title.len()..]))
            };
            titles.iter().copied().find(is_borne_out)
        })
    }

    fn start_of(&mut self, file: &Whereabouts) -> Option<Vec<u8>> {
        match file {
            Whereabouts::Disk(path) if path.symlink_metadata().ok()?.is_file() => {
                Content::of_file(path).start(START_OF_RECEIPT).ok()
            }
            Whereabouts::Disk(_) => None,
            Whereabouts::Zipped(entry) => {
                let archive = self.archive.as_mut()?;
                archive.start_of(entry, START_OF_RECEIPT).ok()
            }
        }
    }

    /// Titles tend to end in a number. Otherwise too long an id does less harm than too short a one.
    fn guess_title<'a>(&mut self, titles: &[&'a str], example: &str) -> &'a str {
        let ends_in_number =
            |title: &&&str| title.trim_end_matches('_').ends_with(char::is_numeric);
        let title = titles.iter().rfind(ends_in_number).unwrap_or(&titles[0]);
        self.warnings.push(format!(
            "no receipt tells where the title ends, so `{example}` was read as the student `{}`\n\
             help: keep Blackboard's .txt files in the download, or set `student_pattern`",
            &example[title.len()..]
        ));
        title
    }
}

/// What all the ids begin with, up to each `_` in it. The shortest comes first.
fn possible_titles<'a>(ids: &[&'a str]) -> Vec<&'a str> {
    let Some(first) = ids.first() else {
        return Vec::new();
    };
    let starts = first
        .match_indices('_')
        .map(|(offset, _)| &first[..=offset]);
    let is_shared = |title: &&str| {
        ids.iter()
            .all(|id| id.starts_with(title) && id.len() > title.len())
    };
    starts.filter(is_shared).collect()
}

fn title_like<'a>(titles: &[&'a str], assignment: &str) -> Option<&'a str> {
    let is_alike = |title: &&str| squashed(title) == squashed(assignment);
    titles.iter().copied().find(is_alike)
}
