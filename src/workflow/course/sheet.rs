//! A CSV file as a spreadsheet or a platform saved it. Cells can be changed with every other byte
//! kept.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::support::error::{Context, Error, Place, Result};
use crate::support::quantities::{MIB, Size};
use crate::support::text;

const LARGEST: Size = Size(16 * MIB);
const MOST_LINES: usize = 200_000;
const MOST_CELLS: usize = 2_000_000;
/// Of two that fit equally well, the earlier one is taken.
const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];
/// This many rows are looked at to find the separator.
const SAMPLE_ROWS: usize = 200;
/// And no more bytes than these.
const SAMPLE_BYTES: usize = 256 * 1024;
const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// New cells, each of one line, by the index of the row and then of the column.
pub type CellChanges = BTreeMap<usize, BTreeMap<usize, String>>;

pub struct Sheet {
    pub path: PathBuf,
    /// Without the empty ones.
    pub rows: Vec<Row>,
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    text: String,
    separator: char,
}

pub struct Row {
    pub line: usize,
    /// Trimmed.
    pub cells: Vec<String>,
    /// Where it lies in the sheet's text.
    span: Range<usize>,
}

/// How well a separator fits: the most rows that it cuts into one number of cells, and that number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Evenness {
    rows: usize,
    width: usize,
}

impl Row {
    /// A cell beyond the end of the row is empty.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// In a row of headings, the first column of this title. Case and punctuation do not count.
    pub fn column_titled(&self, title: &str) -> Option<usize> {
        let wanted = text::squashed(title);
        self.cells
            .iter()
            .position(|cell| text::squashed(cell) == wanted)
    }
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self> {
        // It may be a pipe, which does not tell its size.
        let mut bounded = File::open(path).reading(path)?.take(LARGEST.0 + 1);
        let mut bytes = Vec::new();
        bounded.read_to_end(&mut bytes).reading(path)?;
        if bytes.len() as u64 > LARGEST.0 {
            return Err(Error::too_large(path, LARGEST));
        }
        let decoded = text::decode(&bytes);
        if decoded.is_lossy || decoded.text.contains('\0') {
            let error = Error::in_file(path, "not a CSV file");
            return Err(error.with_help("export or save it as CSV, in UTF-8"));
        }
        let separator = find_separator(&decoded.text);
        check_limits(path, &decoded.text, separator)?;
        let sheet = Self {
            path: path.to_owned(),
            rows: parse(&decoded.text, separator),
            encoding: decoded.encoding,
            text: decoded.text.into_owned(),
            bytes,
            separator,
        };
        sheet.check_is_whole()?;
        Ok(sheet)
    }

    fn check_is_whole(&self) -> Result<()> {
        let Some(last) = self.rows.last() else {
            let error = Error::in_file(&self.path, "has no rows");
            return Err(error.with_help("give a CSV file with a row for each student"));
        };
        // An open quote takes in the rest of the file, so it can only be in the last row.
        if self.cell_spans(last).is_none() {
            let error = Error::at_line(&self.path, last.line, "a quote is never closed");
            return Err(error.with_help("close it, or export the file again"));
        }
        Ok(())
    }

    pub fn place_of(&self, row: &Row) -> Place {
        Place::line(&self.path, row.line)
    }

    /// Names the encoding unless it is UTF-8, because a wrong guess spoils people's names.
    pub fn encoding_warning(&self) -> Option<String> {
        if self.encoding == UTF_8 {
            return None;
        }
        Some(format!(
            "{} is not UTF-8, and was read as {}; if names come out wrong, save it as UTF-8",
            self.path.display(),
            self.encoding.name()
        ))
    }

    /// Refuses a sheet whose bytes [`Self::with_cells`] would not keep.
    ///
    /// Some encodings spell one letter in two ways, or have letters that can only be read.
    pub fn check_can_be_rewritten(&self) -> Result<()> {
        if self.encode(&self.text) == self.bytes {
            return Ok(());
        }
        let message = format!(
            "was read as {}, and cannot be written back with every other cell unchanged",
            self.encoding.name()
        );
        Err(Error::in_file(&self.path, message).with_help("export or save it as CSV, in UTF-8"))
    }

    /// The file's bytes with some cells changed.
    pub fn with_cells(&self, changes: &CellChanges) -> Vec<u8> {
        let mut text = String::new();
        let mut copied_up_to = 0;
        for (&row, cells) in changes {
            let spans = self.cell_spans(&self.rows[row]).unwrap_or_default();
            let Some(last) = spans.last() else {
                continue;
            };
            let row_end = last.end..last.end;
            let mut width = spans.len();
            for (&column, cell) in cells {
                let old = spans.get(column).unwrap_or(&row_end);
                text.push_str(&self.text[copied_up_to..old.start]);
                // A row that stops short of the column is lengthened.
                while width <= column {
                    text.push(self.separator);
                    width += 1;
                }
                let was_quoted = self.text[old.clone()].starts_with('"');
                if was_quoted || cell.contains([self.separator, '"', ' ']) {
                    text.push_str(&format!("\"{}\"", cell.replace('"', "\"\"")));
                } else {
                    text.push_str(cell);
                }
                copied_up_to = old.end;
            }
        }
        text.push_str(&self.text[copied_up_to..]);
        self.encode(&text)
    }

    /// `text` with the file's byte order mark, in the file's encoding.
    fn encode(&self, text: &str) -> Vec<u8> {
        let mut bytes = Vec::new();
        if let Some((_, length)) = Encoding::for_bom(&self.bytes) {
            bytes.extend_from_slice(&self.bytes[..length]);
        }
        // The encoding_rs crate reads UTF-16, but does not write it.
        if self.encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            let (encoded, ..) = self.encoding.encode(text);
            bytes.extend_from_slice(&encoded);
        }
        bytes
    }

    /// Where the cells of a row lie, quotes included, which the `csv` crate does not tell.
    ///
    /// There are none if a quote stays open.
    fn cell_spans(&self, row: &Row) -> Option<Vec<Range<usize>>> {
        let raw = self.text[row.span.clone()].trim_end_matches(LINE_ENDS);
        let mut spans = Vec::new();
        let mut cell_start = row.span.start;
        let mut in_quotes = false;
        for (offset, character) in raw.char_indices() {
            let place = row.span.start + offset;
            if character == '"' {
                in_quotes = !in_quotes && quote_opens(&self.text[cell_start..place]);
            } else if character == self.separator && !in_quotes {
                spans.push(cell_start..place);
                cell_start = place + character.len_utf8();
            }
        }
        if in_quotes {
            return None;
        }
        spans.push(cell_start..row.span.start + raw.len());
        Some(spans)
    }
}

/// Comes before parsing, where a cell costs far more than its text.
fn check_limits(path: &Path, text: &str, separator: char) -> Result<()> {
    let mut cells = 0;
    for (index, line) in text
        .replace("\r\n", "\n")
        .split_terminator(LINE_ENDS)
        .enumerate()
    {
        if index == MOST_LINES {
            return Err(Error::too_many(path, index + 1, MOST_LINES, "lines"));
        }
        cells += line.split(separator).count();
        if cells > MOST_CELLS {
            return Err(Error::too_many(path, index + 1, MOST_CELLS, "cells"));
        }
    }
    Ok(())
}

/// Whether a quote after this much of a cell opens quoted text.
///
/// It does at the start of the cell, and as the second half of `""` in a quoted cell.
fn quote_opens(cell_so_far: &str) -> bool {
    cell_so_far.is_empty() || (cell_so_far.starts_with('"') && cell_so_far.ends_with('"'))
}

/// The right separator cuts the most rows into the same number of cells. If none cuts any, it is a
/// comma.
fn find_separator(text: &str) -> char {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let mut best = ',';
    let mut best_evenness = None;
    for separator in SEPARATORS {
        let evenness = Evenness::of(&parse(sample, separator));
        if evenness > best_evenness {
            best = separator;
            best_evenness = evenness;
        }
    }
    best
}

impl Evenness {
    /// Rows of one cell do not count.
    fn of(rows: &[Row]) -> Option<Self> {
        let mut rows_of_width: BTreeMap<usize, usize> = BTreeMap::new();
        for row in rows.iter().take(SAMPLE_ROWS) {
            if row.cells.len() > 1 {
                *rows_of_width.entry(row.cells.len()).or_default() += 1;
            }
        }
        let tallies = rows_of_width.into_iter();
        tallies.map(|(width, rows)| Self { rows, width }).max()
    }
}

/// The rows that are not empty.
fn parse(text: &str, separator: char) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator as u8)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let mut record = csv::StringRecord::new();
    let mut line = 1;
    let mut previous = 0..0;
    // The text is UTF-8, and rows may have any length, so reading cannot fail.
    while reader.read_record(&mut record).unwrap_or(false) {
        let end = reader.position().byte() as usize;
        // The reader takes the blank lines before a record together with it.
        let raw = text[previous.end..end].trim_start_matches(LINE_ENDS);
        let span = end - raw.len()..end;
        line += count_line_ends(&text[previous.start..span.start]);
        previous = span.clone();

        let cells: Vec<String> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        // A table that is copied from a chat comes with Markdown's fences round it.
        let is_a_fence = raw.starts_with("```");
        if cells.iter().any(|cell| !cell.is_empty()) && !is_a_fence {
            rows.push(Row { line, cells, span });
        }
    }
    rows
}

fn count_line_ends(text: &str) -> usize {
    text.replace("\r\n", "\n").matches(LINE_ENDS).count()
}

/// Reads digits with a decimal point or comma, and with the other mark between the thousands.
///
/// Three decimals alone are refused, since `1,000` and `1.000` may each mean a thousand.
pub fn parse_number(cell: &str) -> Option<f64> {
    let (whole, decimals) = cell.rsplit_once(['.', ',']).unwrap_or((cell, "0"));
    let thousands_mark = if decimal_mark(cell) == Some(',') {
        '.'
    } else {
        ','
    };
    let groups: Vec<&str> = whole.split(thousands_mark).collect();
    let is_ambiguous = groups.len() == 1 && decimals.len() == 3;
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let is_well_formed = groups.iter().all(|group| is_digits(group))
        && groups[1..].iter().all(|group| group.len() == 3)
        && is_digits(decimals);
    if whole.is_empty() || is_ambiguous || !is_well_formed {
        return None;
    }
    let number: f64 = format!("{}.{decimals}", groups.concat()).parse().ok()?;
    number.is_finite().then_some(number)
}

/// The last point or comma of a number.
pub fn decimal_mark(number: &str) -> Option<char> {
    number.chars().rfind(|mark| matches!(mark, '.' | ','))
}
