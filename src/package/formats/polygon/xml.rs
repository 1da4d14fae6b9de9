//! The elements of `problem.xml`, with errors that name the element and its line.

use std::fmt::Display;
use std::path::{Component, Path, PathBuf};

use quick_xml::events::{BytesStart, Event};
use roxmltree::Node;

use super::FILE_NAME;
use crate::model::settings::parse_file_name;
use crate::support::error::{Error, Result};
use crate::support::quantities::{MIB, Size};
use crate::support::text::LineIndex;

/// No limit, count or score comes near this.
const TOO_LARGE: f64 = 1e15;

const LARGEST_FILE: Size = Size(4 * MIB);
/// A test is one element.
const MOST_ELEMENTS: usize = 20_000;
/// The parser compares each attribute of an element with every other.
const MOST_ATTRIBUTES: usize = 64;
/// The parser copies them all into each element that declares one more.
const MOST_NAMESPACES: usize = 64;

pub struct Document<'a> {
    tree: roxmltree::Document<'a>,
    lines: LineIndex,
}

pub fn parse<'a>(content: &'a str, path: &Path) -> Result<Document<'a>> {
    if content.len() as u64 > LARGEST_FILE.0 {
        return Err(Error::too_large(path, LARGEST_FILE));
    }
    let lines = LineIndex::of(content);
    check_limits(content, path, &lines)?;
    match roxmltree::Document::parse(content) {
        Ok(tree) => Ok(Document { tree, lines }),
        Err(cause) => Err(syntax_error(path, cause.pos().row as usize, cause)),
    }
}

/// Uses a streaming parser, whose time does not depend on the shape of the file.
fn check_limits(content: &str, path: &Path, lines: &LineIndex) -> Result<()> {
    let mut reader = quick_xml::Reader::from_str(content);
    let mut elements = 0;
    let mut namespaces = 0;
    loop {
        let line = lines.line_at(reader.buffer_position() as usize);
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                if tag.attributes().with_checks(false).count() > MOST_ATTRIBUTES {
                    let things = "attributes in one element";
                    return Err(Error::too_many(path, line, MOST_ATTRIBUTES, things));
                }
                elements += 1;
                namespaces += count_namespaces(&tag);
            }
            Ok(Event::Comment(_) | Event::PI(_)) => elements += 1,
            Ok(Event::Eof) => return Ok(()),
            Ok(_) => {}
            Err(cause) => return Err(syntax_error(path, line, cause)),
        }
        if elements > MOST_ELEMENTS {
            let things = "elements and comments";
            return Err(Error::too_many(path, line, MOST_ELEMENTS, things));
        }
        if namespaces > MOST_NAMESPACES {
            return Err(Error::too_many(path, line, MOST_NAMESPACES, "namespaces"));
        }
    }
}

fn count_namespaces(tag: &BytesStart<'_>) -> usize {
    let attributes = tag.attributes().flatten();
    attributes
        .filter(|attribute| attribute.key.as_namespace_binding().is_some())
        .count()
}

fn syntax_error(path: &Path, line: usize, cause: impl Display) -> Error {
    Error::at_line(path, line, format!("not valid XML: {cause}"))
        .with_help("correct this line, or download the package again")
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: Node<'a, 'a>,
    lines: &'a LineIndex,
    /// The package's folder.
    root: &'a Path,
}

impl<'a> Element<'a> {
    pub fn top_of(document: &'a Document<'a>, root: &'a Path) -> Self {
        Self {
            node: document.tree.root_element(),
            lines: &document.lines,
            root,
        }
    }

    pub fn error(self, message: impl Display) -> Error {
        let line = self.lines.line_at(self.node.range().start);
        let message = format!("<{}> {message}", self.node.tag_name().name());
        Error::at_line(&self.root.join(FILE_NAME), line, message)
    }

    /// The elements at a path below this one, such as `assets/checker`.
    pub fn all(self, path: &str) -> Vec<Self> {
        let mut found = vec![self];
        for name in path.split('/') {
            found = found
                .iter()
                .flat_map(|parent| parent.children(name))
                .collect();
        }
        found
    }

    pub fn child(self, name: &str) -> Result<Self> {
        let first = self.children(name).next();
        first.ok_or_else(|| self.error(format!("has no <{name}>")))
    }

    fn children(self, name: &str) -> impl Iterator<Item = Self> {
        let nodes = self
            .node
            .children()
            .filter(move |node| node.has_tag_name(name));
        nodes.map(move |node| Self { node, ..self })
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name)
    }

    pub fn has(self, attribute: &str, value: &str) -> bool {
        self.attribute(attribute) == Some(value)
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    pub fn number(self) -> Result<f64> {
        self.parse_number(self.text())
    }

    pub fn points(self) -> Result<Option<f64>> {
        match self.attribute("points") {
            Some(text) => Ok(Some(self.parse_number(text.trim())?)),
            None => Ok(None),
        }
    }

    fn parse_number(self, text: &str) -> Result<f64> {
        match text.parse() {
            Ok(number) if (0.0..TOO_LARGE).contains(&number) => Ok(number),
            _ => Err(self.error(format!("needs a number, not `{text}`"))),
        }
    }

    /// An attribute that names a file in a program's working folder.
    pub fn file_name(self, attribute: &str) -> Result<Option<String>> {
        let Some(name) = self.attribute(attribute) else {
            return Ok(None);
        };
        let name = parse_file_name(name).map_err(|cause| self.error(cause))?;
        Ok(Some(name))
    }

    /// The file that the `path` attribute names.
    pub fn path(self) -> Result<PathBuf> {
        self.path_in_package(self.attribute("path").unwrap_or_default())
    }

    /// The file that this element names as `path`, which must not lead out of the package.
    pub fn path_in_package(self, path: &str) -> Result<PathBuf> {
        let path = PathBuf::from(path.replace('\\', "/"));
        let only_descends = path
            .components()
            .all(|part| matches!(part, Component::Normal(_)));
        if !only_descends || path.file_name().is_none() {
            let path = path.display();
            return Err(self.error(format!("names `{path}`, which is not inside the package")));
        }
        Ok(self.root.join(path))
    }
}
