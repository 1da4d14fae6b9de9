//! Finds the `package` declaration of a Java source.

use std::ops::Range;

use super::syntax::walk;
use super::{Grammar, Syntax};

pub struct JavaPackage<'a> {
    pub name: String,
    code: &'a str,
    declaration: Range<usize>,
}

impl<'a> JavaPackage<'a> {
    pub fn of(code: &'a str) -> Option<Self> {
        let syntax = Syntax::parse(Grammar::Java, code)?;
        let declaration = walk(syntax.root()).find(|node| node.kind() == "package_declaration")?;
        let parts = walk(declaration).filter(|node| node.kind() == "identifier");
        let parts = Vec::from_iter(parts.map(|part| syntax.text_of(part)));
        Some(Self {
            name: parts.join("."),
            code,
            declaration: declaration.byte_range(),
        })
    }

    /// Every line keeps its number.
    pub fn code_without_it(&self) -> String {
        let mut code = self.code.to_owned();
        let line_ends = self.code[self.declaration.clone()].matches('\n');
        code.replace_range(self.declaration.clone(), &String::from_iter(line_ends));
        code
    }
}
