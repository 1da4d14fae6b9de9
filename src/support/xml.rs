//! Reads the XML that a run has written. That may be cut short, or made to be slow to read.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

const MOST_ELEMENTS: usize = 200_000;
const MOST_LEVELS: usize = 64;
const MOST_ATTRIBUTES: usize = 32;

#[derive(Debug, Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    /// Its own, without that of its children.
    pub text: String,
    pub children: Vec<Element>,
}

impl Element {
    /// A nameless element that holds the document's. One that is never closed is left out, though
    /// not those inside it, so a fault loses only what follows it.
    pub fn parse(xml: &str) -> Self {
        let mut reader = Reader::from_str(xml);
        let mut open = vec![Self::default()];
        let mut elements = 0;
        while elements < MOST_ELEMENTS && open.len() <= MOST_LEVELS {
            let level = open.len() - 1;
            match reader.read_event() {
                Ok(Event::Start(tag)) => open.push(Self::of_tag(&tag)),
                Ok(Event::Empty(tag)) => {
                    open[level].children.push(Self::of_tag(&tag));
                    elements += 1;
                }
                Ok(Event::End(_)) if level > 0 => {
                    let closed = open.remove(level);
                    open[level - 1].children.push(closed);
                    elements += 1;
                }
                Ok(Event::Text(text)) => open[level].text += &text.into_inner(),
                Ok(Event::CData(text)) => open[level].text += &text.into_inner(),
                Ok(Event::GeneralRef(name)) => {
                    open[level].text += &unescaped(&format!("&{};", name.into_inner()));
                }
                Ok(Event::Eof | Event::End(_)) | Err(_) => break,
                Ok(_) => {}
            }
        }
        Self {
            children: open
                .into_iter()
                .flat_map(|element| element.children)
                .collect(),
            ..Self::default()
        }
    }

    fn of_tag(tag: &BytesStart<'_>) -> Self {
        let mut attributes = Vec::new();
        for attribute in tag
            .attributes()
            .with_checks(false)
            .take(MOST_ATTRIBUTES)
            .flatten()
        {
            attributes.push((
                attribute.key.into_inner().to_owned(),
                unescaped(&attribute.value),
            ));
        }
        Self {
            name: tag.name().into_inner().to_owned(),
            attributes,
            ..Self::default()
        }
    }

    /// Empty if it has none of that name.
    pub fn attribute(&self, name: &str) -> &str {
        let found = self.attributes.iter().find(|(key, _)| key == name);
        found.map_or("", |(_, value)| value)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// Empty if it has no such child.
    pub fn text_of(&self, name: &str) -> &str {
        self.child(name).map_or("", |child| &child.text)
    }

    /// Those of this name at any depth, in the order of the document.
    pub fn all(&self, name: &str) -> Vec<&Self> {
        let mut found = Vec::new();
        for child in &self.children {
            if child.name == name {
                found.push(child);
            } else {
                found.extend(child.all(name));
            }
        }
        found
    }
}

fn unescaped(text: &str) -> String {
    unescape(text).map_or_else(|_| text.to_owned(), String::from)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const REPORT: &str =
        "<?xml version='1.0'?><a><b n='1 &lt; 2&#10;'>x &amp; <![CDATA[<y>]]></b><c><b/></c></a>";

    #[test]
    fn text_and_attributes_are_unescaped() {
        let document = Element::parse(REPORT);
        let found = document.all("b");
        assert_eq!(found.len(), 2);
        assert_eq!(
            (found[0].attribute("n"), found[0].text.as_str()),
            ("1 < 2\n", "x & <y>")
        );
    }

    #[test]
    fn a_document_that_is_cut_short_gives_only_its_whole_elements() {
        let first_end = REPORT.find("<c>").unwrap();
        for length in 0..=first_end {
            let expected = usize::from(length == first_end);
            assert_eq!(Element::parse(&REPORT[..length]).all("b").len(), expected);
        }
        assert!(Element::parse(&"<b>".repeat(1_000_000)).all("b").is_empty());
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn no_more_elements_are_found_than_are_opened(xml in "(<b>|</b>|<b/>|<b a='|'|&|;|é|<!|>){0,12}") {
            prop_assert!(Element::parse(&xml).all("b").len() <= xml.matches("<b").count());
        }
    }
}
