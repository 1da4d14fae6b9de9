//! A CSV file as a spreadsheet or a platform saved it. Cells can be changed with every other byte kept.

use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::support::error::{Context, Error, Result};
use crate::support::quantities::{MIB, Size};
use crate::support::text;

const LARGEST: Size = Size(32 * MIB);

pub struct Sheet {
    pub path: PathBuf,
    /// Without the empty ones.
    pub rows: Vec<Row>,
    text: String,
    separator: char,
    encoding: &'static Encoding,
    mark: Vec<u8>,
}

pub struct Row {
    pub line: usize,
    /// Trimmed.
    pub cells: Vec<String>,
    span: Range<usize>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self> {
        if path.metadata().reading(path)?.len() > LARGEST.0 {
            return Err(Error::in_file(
                path,
                format!("larger than the limit of {LARGEST}"),
            ));
        }
        let bytes = std::fs::read(path).reading(path)?;
        let (encoding, mark) =
            Encoding::for_bom(&bytes).unwrap_or_else(|| (unmarked_encoding(&bytes), 0));
        let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
        let Some(text) = text.filter(|text| !text.contains('\0')) else {
            return Err(Error::in_file(path, "not a CSV file")
                .with_help("export or save it as CSV, in UTF-8"));
        };
        // The right separator cuts the most rows into the same number of cells. The last wins a tie.
        let evenness = |rows: &[Row]| {
            let mut widths: Vec<usize> = rows
                .iter()
                .take(200)
                .map(|row| row.cells.len())
                .filter(|&n| n > 1)
                .collect();
            widths.sort_unstable();
            widths
                .chunk_by(|a, b| a == b)
                .map(|same| (same.len(), same[0]))
                .max()
        };
        let readings = ['|', ',', ';', '\t'].map(|separator| (separator, parse(&text, separator)));
        let best = readings.into_iter().max_by_key(|(separator, rows)| {
            (
                evenness(rows),
                evenness(rows).is_none() && *separator == ',',
            )
        });
        let (separator, rows) = best.unwrap_or_default();
        let sheet = Self {
            path: path.into(),
            rows,
            text: text.into(),
            separator,
            encoding,
            mark: bytes[..mark].into(),
        };
        match sheet.rows.last() {
            None => Err(Error::in_file(path, "has no rows")
                .with_help("give a CSV file with a row for each student")),
            Some(last) if sheet.cell_spans(last).is_none() => {
                Err(Error::at_line(path, last.line, "a quote is never closed")
                    .with_help("close it, or export the file again"))
            }
            Some(_) => Ok(sheet),
        }
    }

    /// Where the cells of a row lie, quotes included, which the `csv` crate does not tell. None if a quote stays open.
    fn cell_spans(&self, row: &Row) -> Option<Vec<Range<usize>>> {
        let raw = self.text[row.span.clone()].trim_end_matches(['\r', '\n']);
        let (mut spans, mut start, mut in_quotes, mut last) = (Vec::new(), 0, false, ' ');
        for (place, character) in raw.char_indices() {
            if character == '"'
                && (in_quotes || place == start || (last == '"' && raw[start..].starts_with('"')))
            {
                in_quotes = !in_quotes;
            } else if character == self.separator && !in_quotes {
                spans.push(row.span.start + start..row.span.start + place);
                start = place + 1;
            }
            last = character;
        }
        spans.push(row.span.start + start..row.span.start + raw.len());
        (!in_quotes).then_some(spans)
    }

    /// The file's bytes with numbers in one column of some rows, which must be in order.
    pub fn with_cells(&self, column: usize, changes: &[(usize, String)]) -> Vec<u8> {
        let (mut text, mut copied) = (String::new(), 0);
        for (row, value) in changes {
            let spans = self.cell_spans(&self.rows[*row]).unwrap_or_default();
            let Some(end) = spans.last().map(|span| span.end) else {
                continue;
            };
            let span = spans.get(column).cloned().unwrap_or(end..end);
            text += &self.text[copied..span.start];
            text.extend(std::iter::repeat_n(
                self.separator,
                (column + 1).saturating_sub(spans.len()),
            ));
            let quote =
                if self.text[span.clone()].starts_with('"') || value.contains(self.separator) {
                    "\""
                } else {
                    ""
                };
            text.extend([quote, value, quote]);
            copied = span.end;
        }
        text += &self.text[copied..];
        let body: Vec<u8> = match self.encoding {
            utf16 if utf16 == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            utf16 if utf16 == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            other => other.encode(&text).0.into(),
        };
        [self.mark.clone(), body].concat()
    }
}

/// Windows-1252 gives every byte back unchanged, whatever it was meant to be.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    match text::to_utf8(bytes) {
        std::borrow::Cow::Borrowed(_) => UTF_8,
        text if GBK.encode(&text).0 == bytes => GBK,
        _ => WINDOWS_1252,
    }
}

fn parse(text: &str, separator: char) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator as u8)
        .from_reader(text.as_bytes());
    let (mut rows, mut record, mut line, mut counted) =
        (Vec::new(), csv::StringRecord::new(), 1, 0);
    // The text is UTF-8, and rows may have any length, so reading cannot fail.
    while reader.read_record(&mut record).unwrap_or(false) {
        let (from, end) = (
            record
                .position()
                .map_or(0, |position| position.byte() as usize),
            reader.position().byte() as usize,
        );
        let start = end - text[from..end].trim_start_matches(['\r', '\n']).len();
        line += text[counted..start]
            .replace("\r\n", "\n")
            .matches(['\r', '\n'])
            .count();
        counted = start;
        let cells: Vec<String> = record.iter().map(|cell| cell.trim().into()).collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            rows.push(Row {
                line,
                cells,
                span: start..end,
            });
        }
    }
    rows
}
