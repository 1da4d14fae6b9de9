//! Finds every path that the code in `src/` names: in imports, expressions, macros and attributes.
//!
//! The parser tells code from comments and strings, and says which module each token is in. Paths
//! are then read from the tokens, because the arguments of macros have no other structure.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;
use std::{fmt, fs};

use tree_sitter::{Node, Parser};
use walkdir::WalkDir;

use crate::world::PROJECT;

/// A path such as `std::io::stdout` or `println!`, or a lone word such as `unsafe`.
pub struct Mention {
    file: String,
    line: usize,
    /// The module that the mention is in, from the crate's root.
    module: Vec<String>,
    segments: Vec<String>,
    pub is_test_code: bool,
}

impl Mention {
    /// The top-level module that the mention is in. `lib.rs` and `main.rs` are in none.
    pub fn layer(&self) -> Option<&str> {
        self.module.first().map(String::as_str)
    }

    pub fn is_in(&self, module: &[&str]) -> bool {
        self.module.iter().take(module.len()).eq(module)
    }

    pub fn first_segment(&self) -> &str {
        &self.segments[0]
    }

    pub fn last_segment(&self) -> &str {
        &self.segments[self.segments.len() - 1]
    }

    pub fn includes(&self, neighbours: [&str; 2]) -> bool {
        self.segments.windows(2).any(|pair| pair == neighbours)
    }

    /// What the path names in the crate's root, if it gets there by `crate` or by `super`.
    pub fn item_of_crate_root(&self) -> Option<&str> {
        let mut depth = self.module.len();
        let mut is_relative = false;
        for segment in &self.segments {
            match segment.as_str() {
                "crate" | "$crate" => depth = 0,
                "super" => depth = depth.saturating_sub(1),
                "self" => {}
                item if is_relative && depth == 0 => return Some(item),
                _ => return None,
            }
            is_relative = true;
        }
        None
    }
}

impl fmt::Display for Mention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.segments.join("::");
        write!(f, "src/{}:{}: {path}", self.file, self.line)
    }
}

/// The folders and files directly in `src/`, apart from the two crate roots.
pub fn top_level_modules() -> BTreeSet<String> {
    let files = rust_files();
    let modules = files.iter().map(|file| module_of(file));
    modules.filter_map(|path| path.first().cloned()).collect()
}

pub fn mentions_in_src() -> &'static [Mention] {
    static MENTIONS: LazyLock<Vec<Mention>> = LazyLock::new(|| {
        let mut scan = Scan::default();
        for file in rust_files() {
            let code = fs::read_to_string(format!("{PROJECT}/src/{file}")).unwrap();
            scan.add_file(&file, &code);
        }
        scan.finish()
    });
    &MENTIONS
}

/// Their paths from `src/`.
fn rust_files() -> Vec<String> {
    let src = Path::new(PROJECT).join("src");
    let mut files = Vec::new();
    for entry in WalkDir::new(&src).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path.strip_prefix(&src).unwrap().display().to_string());
        }
    }
    files
}

fn module_of(file: &str) -> Vec<String> {
    if file == "lib.rs" || file == "main.rs" {
        return Vec::new();
    }
    let path = file.trim_end_matches(".rs").trim_end_matches("/mod");
    path.split('/').map(String::from).collect()
}

/// What surrounds a piece of code.
#[derive(Clone, Default)]
struct Scope {
    module: Vec<String>,
    is_test_code: bool,
    is_attribute: bool,
}

struct Token {
    text: String,
    line: usize,
    scope: Scope,
}

#[derive(Default)]
struct Scan {
    mentions: Vec<Mention>,
    /// The modules under `#[cfg(test)]`. Their code may lie in other files.
    test_modules: Vec<Vec<String>>,
}

impl Scan {
    fn add_file(&mut self, file: &str, code: &str) {
        let mut parser = Parser::new();
        let rust = tree_sitter_rust::LANGUAGE.into();
        parser.set_language(&rust).unwrap();
        let tree = parser.parse(code, None).unwrap();
        let scope = Scope {
            module: module_of(file),
            ..Scope::default()
        };
        let tokens = self.tokens_of(tree.root_node(), code, scope);

        let mut rest = tokens.as_slice();
        while let Some(first) = rest.first() {
            if !is_word(&first.text) {
                rest = &rest[1..];
                continue;
            }
            for segments in take_paths(&mut rest, Vec::new()) {
                self.mentions.push(Mention {
                    file: file.to_owned(),
                    line: first.line,
                    module: first.scope.module.clone(),
                    segments,
                    is_test_code: first.scope.is_test_code,
                });
            }
        }
    }

    fn tokens_of(&mut self, node: Node<'_>, code: &str, mut scope: Scope) -> Vec<Token> {
        match node.kind() {
            "line_comment" | "block_comment" => return Vec::new(),
            "string_literal" | "raw_string_literal" => return tokens_of_string(node, code, &scope),
            _ if node.child_count() == 0 => return vec![token(text_of(node, code), node, &scope)],
            _ => {}
        }
        scope.is_test_code |= is_marked_for_tests(node, code);
        scope.is_attribute |= node.kind() == "attribute";
        if node.kind() == "mod_item" {
            let name = node.child_by_field_name("name").unwrap();
            scope.module.push(text_of(name, code).to_owned());
            if scope.is_test_code {
                self.test_modules.push(scope.module.clone());
            }
        }
        let mut tokens = Vec::new();
        for child in node.children(&mut node.walk()) {
            tokens.extend(self.tokens_of(child, code, scope.clone()));
        }
        tokens
    }

    fn finish(mut self) -> Vec<Mention> {
        for mention in &mut self.mentions {
            let mut test_modules = self.test_modules.iter();
            mention.is_test_code |= test_modules.any(|module| mention.module.starts_with(module));
        }
        self.mentions
    }
}

fn text_of<'a>(node: Node<'_>, code: &'a str) -> &'a str {
    &code[node.byte_range()]
}

fn token(text: &str, node: Node<'_>, scope: &Scope) -> Token {
    Token {
        text: text.to_owned(),
        line: node.start_position().row + 1,
        scope: scope.clone(),
    }
}

/// A string is only text, except in an attribute: serde names functions so.
fn tokens_of_string(node: Node<'_>, code: &str, scope: &Scope) -> Vec<Token> {
    let content = text_of(node, code).trim_matches('"');
    if !scope.is_attribute || !content.contains("::") {
        return vec![token("\"", node, scope)];
    }
    let spaced = content.replace("::", " :: ");
    let words = spaced.split(' ');
    words.map(|word| token(word, node, scope)).collect()
}

/// Whether `#[cfg(test)]` is among the attributes just before an item.
fn is_marked_for_tests(item: Node<'_>, code: &str) -> bool {
    let mut earlier = item.prev_sibling();
    while let Some(node) = earlier {
        if !["attribute_item", "line_comment"].contains(&node.kind()) {
            return false;
        }
        let text = text_of(node, code);
        if text == "#[cfg(test)]" || text.starts_with("#[cfg(all(test,") {
            return true;
        }
        earlier = node.prev_sibling();
    }
    false
}

fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_' || first == '$')
}

/// Takes the next token if it has this text.
fn take(tokens: &mut &[Token], text: &str) -> bool {
    let is_next = tokens.first().is_some_and(|token| token.text == text);
    if is_next {
        *tokens = &tokens[1..];
    }
    is_next
}

/// Takes one path, which continues `segments`. It gives several where it branches, as `a::{b, c}`.
fn take_paths(tokens: &mut &[Token], mut segments: Vec<String>) -> Vec<Vec<String>> {
    while let Some(next) = tokens.first() {
        if take(tokens, "{") {
            return take_branches(tokens, &segments);
        }
        if !is_word(&next.text) && next.text != "*" {
            break;
        }
        *tokens = &tokens[1..];
        // A keyword is no part of the path in `use ::libc::kill`.
        if next.text == "use" {
            break;
        }
        if take(tokens, "!") {
            segments.push(format!("{}!", next.text));
            break;
        }
        segments.push(next.text.clone());
        if !take(tokens, "::") {
            break;
        }
    }
    if segments.is_empty() {
        return Vec::new();
    }
    vec![segments]
}

/// Takes the rest of a list in braces.
fn take_branches(tokens: &mut &[Token], prefix: &[String]) -> Vec<Vec<String>> {
    let mut paths = Vec::new();
    while !take(tokens, "}") {
        paths.extend(take_paths(tokens, prefix.to_vec()));
        if take(tokens, "as") {
            *tokens = &tokens[1..];
        }
        if !take(tokens, ",") {
            take(tokens, "}");
            break;
        }
    }
    paths
}

#[test]
fn every_way_to_name_another_module_is_seen() {
    let code = r#"
        use crate::{
            first::{self, Deep as Renamed, deeper::*},
            second,
        };
        use super::super::third::Thing;
        use super::sibling;

        /// crate::comment
        #[serde(with = "crate::fourth::codec")]
        fn f(x: crate::fifth::Type<crate::sixth::Type>) {
            println!("crate::string {}", crate::seventh::value());
        }

        mod inner {
            use super::super::sibling;
            use super::super::super::eighth;
        }
    "#;
    let mut scan = Scan::default();
    scan.add_file("layer/file.rs", code);
    let mentions = scan.finish();
    let mut used: Vec<&str> = mentions
        .iter()
        .filter_map(Mention::item_of_crate_root)
        .collect();
    used.dedup();
    let expected = "first second third fourth fifth sixth seventh eighth";
    assert_eq!(used.join(" "), expected);
}

#[test]
fn test_code_is_told_apart() {
    let code = r#"
        #[cfg(test)]
        mod tests;
        #[cfg(test)]
        #[inline]
        fn helper() { println!("only in tests") }
        fn shipped() { unsafe { libc::abort() } }
    "#;
    let mut scan = Scan::default();
    scan.add_file("layer/mod.rs", code);
    scan.add_file("layer/tests.rs", "use std::process::Command;");
    let mentions = scan.finish();
    for (last_segment, is_test_code) in [
        ("println!", true),
        ("Command", true),
        ("unsafe", false),
        ("abort", false),
    ] {
        let is_wanted = |mention: &&Mention| mention.last_segment() == last_segment;
        let mention = mentions.iter().find(is_wanted).expect(last_segment);
        assert_eq!(mention.is_test_code, is_test_code, "{mention}");
    }
}
