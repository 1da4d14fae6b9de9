//! Tells what a source file imports, whether it has a `main`, and which classes it names.
//!
//! Which files are built is decided from this. It reads syntax trees, so comments and strings never
//! count. It never rejects a source: only the compiler may do that.

mod classes;
mod grammar;
mod hazards;
mod imports;
mod java_package;
mod python;
pub mod shell;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
mod without_grammar;

use std::cell::Cell;
use std::collections::HashSet;
use std::path::Path;

use memchr::memmem;

pub use self::classes::Classes;
pub use self::grammar::Grammar;
pub use self::imports::Include;
pub use self::java_package::JavaPackage;
pub use self::syntax::Syntax;
use self::syntax::Token;
pub use self::tokens::{TokenKind, fingerprint, tokens_of};
use super::read;
use crate::support::files;
use crate::support::text;

const HEADER_EXTENSIONS: [&str; 7] = ["h", "hpp", "hh", "hxx", "inc", "tpp", "ipp"];
const MAIN_NAMES: [&str; 3] = ["main", "__main__", "index"];

const MOST_BYTES_OF_A_FILE: usize = 512 * 1024;
const MOST_BYTES_OF_A_SUBMISSION: usize = 4 * 1024 * 1024;
/// So much of each further file is read once a submission has used up its share.
const FEWEST_BYTES_OF_A_FILE: usize = 1024;

/// What one source file says about its place in a program.
#[derive(Debug, Default)]
pub struct Outline {
    /// The files and modules that it asks for, by name, without their folders.
    pub imports: HashSet<String>,
    /// Empty unless the file is C or C++.
    pub includes: Vec<Include>,
    /// The same for the names of the macros that it defines.
    pub macros: HashSet<String>,
    /// Whether it has a function or method called `main`.
    pub has_main: bool,
    /// Whether a script is known to do nothing when it is started.
    pub only_defines: bool,
    /// Empty unless the file is Java.
    pub classes: Classes,
}

/// Outlines the files of one submission, with a bound on the work for all of them together.
pub struct Analyser {
    bytes_left: Cell<usize>,
}

impl Analyser {
    pub fn new() -> Self {
        Self {
            bytes_left: Cell::new(MOST_BYTES_OF_A_SUBMISSION),
        }
    }

    /// `content` is the file as it was saved. The outline is empty if the parser gives up on it.
    pub fn outline(&self, grammar: Option<Grammar>, content: &[u8]) -> Outline {
        let bytes_left = self.bytes_left.get();
        let most_bytes = bytes_left.clamp(FEWEST_BYTES_OF_A_FILE, MOST_BYTES_OF_A_FILE);
        let excerpt = without_middle(read::cleaned(content), most_bytes);
        self.bytes_left
            .set(bytes_left.saturating_sub(excerpt.len()));

        let code = text::decode(&excerpt).text;
        let Some(grammar) = grammar else {
            return Outline {
                imports: without_grammar::imports(&code),
                only_defines: without_grammar::is_a_unit(&code),
                ..Outline::default()
            };
        };
        match Syntax::parse(grammar, &code) {
            Some(syntax) => Outline::of(grammar, &syntax),
            None => Outline::default(),
        }
    }
}

impl Outline {
    fn of(grammar: Grammar, syntax: &Syntax<'_>) -> Self {
        let tokens = syntax.tokens();
        let classes = match grammar {
            Grammar::Java => Classes::among(&tokens),
            _ => Classes::default(),
        };
        let found = imports::imports(grammar, syntax);
        Self {
            imports: found.names,
            includes: found.includes,
            macros: macros(&tokens),
            has_main: grammar
                .main_function()
                .is_some_and(|name| has_function(&tokens, name)),
            only_defines: grammar == Grammar::Python && python::only_defines(syntax),
            classes,
        }
    }

    /// Whether it asks for this file. Only the name counts, not the folder or the extension.
    pub fn imports_file(&self, path: &Path) -> bool {
        self.imports.contains(&files::stem_of(path))
    }
}

/// Whether this is a file that C and C++ sources include.
pub fn is_header(path: &Path) -> bool {
    let extension = files::extension_of(path).to_lowercase();
    HEADER_EXTENSIONS.contains(&extension.as_str())
}

pub fn is_testlib(path: &Path) -> bool {
    path.ends_with("testlib.h")
}

/// Whether a file's name says that the program starts there.
pub fn is_named_main(path: &Path) -> bool {
    let stem = files::stem_of(path).to_lowercase();
    MAIN_NAMES.contains(&stem.as_str())
}

/// Whether a C++ source includes `header`, such as `<vector>`, with only comments before it.
pub fn starts_with_include(content: &[u8], header: &str) -> bool {
    // Nothing after the header's last mention can matter, so most files need little or no parsing.
    let start = &content[..content.len().min(MOST_BYTES_OF_A_FILE)];
    let Some(mention) = memmem::rfind(start, header.as_bytes()) else {
        return false;
    };
    let code = text::decode(&start[..mention + header.len()]).text + "\n";
    let Some(syntax) = Syntax::parse(Grammar::Cpp, &code) else {
        return false;
    };
    imports::leading_include(&syntax) == Some(header)
}

/// Looks at tokens, since macros often keep the definition of `main` from being parsed as one.
fn has_function(tokens: &[Token<'_>], name: &str) -> bool {
    for (index, token) in tokens.iter().enumerate() {
        if *token != Token::Name(name) {
            continue;
        }
        let has_parameters = tokens.get(index + 1) == Some(&Token::Symbol("("));
        let is_of_another = matches!(
            tokens[..index].last(),
            Some(Token::Symbol("." | "->" | "::"))
        );
        if has_parameters && !is_of_another {
            return true;
        }
    }
    false
}

fn macros(tokens: &[Token<'_>]) -> HashSet<String> {
    let mut names = HashSet::new();
    for pair in tokens.windows(2) {
        if let [Token::Symbol("#define"), Token::Name(name)] = pair {
            names.insert((*name).to_owned());
        }
    }
    names
}

/// Keeps both ends of a long file. Its bulk is usually a table between the imports and `main`.
fn without_middle(mut content: Vec<u8>, most_bytes: usize) -> Vec<u8> {
    if content.len() <= most_bytes {
        return content;
    }
    // Both cuts lie beside an ASCII byte, so that no character is split.
    let half = most_bytes / 2;
    let head_end = content[..half].iter().rposition(u8::is_ascii).unwrap_or(0);
    let tail_start = (content.len() - half..content.len())
        .find(|&index| content[index].is_ascii())
        .unwrap_or(content.len());
    content.drain(head_end..tail_start);
    content
}
