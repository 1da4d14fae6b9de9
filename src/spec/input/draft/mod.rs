//! Writes a spec from sample inputs. Their layout can be found, but their bounds only guessed.

mod fields;
mod layout;

/// Nothing if no simple layout fits all the samples.
pub fn draft(samples: &[Vec<u8>]) -> Option<String> {
    let texts = Vec::from_iter(samples.iter().map(|sample| String::from_utf8_lossy(sample)));
    let tables = Vec::from_iter(texts.iter().map(|text| {
        text.lines()
            .map(|line| line.split_whitespace().collect())
            .collect()
    }));
    let (layout, cases) = layout::find(&tables)?;
    Some(fields::describe(&layout, &cases))
}
