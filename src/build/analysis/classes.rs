//! Finds the classes that a Java source declares and uses.
//!
//! It looks at tokens, so that it also works on a file with errors or with syntax newer than the
//! grammar. A public class that went unnoticed would turn a right program into a compile error.

use std::collections::HashSet;

use super::syntax::Token;

#[derive(Debug, Default)]
pub struct Classes {
    /// The public class, interface, enum or record at the top level.
    pub public: Option<String>,
    /// All that it declares at the top level.
    pub top_level: Vec<String>,
    names: HashSet<String>,
    declared: HashSet<String>,
    /// The names that follow `new` or come before a dot.
    called: HashSet<String>,
}

impl Classes {
    pub(super) fn among(tokens: &[Token<'_>]) -> Self {
        let mut classes = Self {
            public: public_class(tokens).map(String::from),
            top_level: top_level_classes(tokens),
            ..Self::default()
        };
        for pair in tokens.windows(2) {
            if let Token::Name(name) = pair[1] {
                classes.names.insert(name.into());
            }
            if let Some(name) = declared_by(pair) {
                classes.declared.insert(name.into());
            }
            if let [Token::Symbol("new"), Token::Name(name)]
            | [Token::Name(name), Token::Symbol(".")] = *pair
            {
                classes.called.insert(name.into());
            }
        }
        classes
    }

    /// Whether the code names a class that is not its own. Java needs no import for one beside it.
    pub fn mentions(&self, class: &str) -> bool {
        self.names.contains(class) && !self.declared.contains(class)
    }

    /// Whether the code calls on another file's class. A second draft of that class does not.
    pub fn uses(&self, class: &str) -> bool {
        self.called.contains(class) && !self.declared.contains(class)
    }
}

fn public_class<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    let mut is_public = false;
    for pair in pairs_at_top_level(tokens) {
        if word_of(pair[0]) == Some("public") {
            is_public = true;
        } else if is_public && let Some(name) = declared_by(pair) {
            return Some(name);
        }
    }
    None
}

fn top_level_classes(tokens: &[Token<'_>]) -> Vec<String> {
    let mut classes = Vec::new();
    for pair in pairs_at_top_level(tokens) {
        classes.extend(declared_by(pair).map(String::from));
    }
    classes
}

/// Each token outside all braces, with the one that follows it.
fn pairs_at_top_level<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let mut depth = 0;
    let mut pairs = Vec::new();
    for pair in tokens.windows(2) {
        match pair[0] {
            Token::Symbol("{") => depth += 1,
            Token::Symbol("}") => depth -= 1,
            _ if depth == 0 => pairs.push(pair),
            _ => {}
        }
    }
    pairs
}

/// The `Sum` of `class Sum`.
fn declared_by<'a>(pair: &[Token<'a>]) -> Option<&'a str> {
    let [keyword, Token::Name(name)] = *pair else {
        return None;
    };
    match word_of(keyword)? {
        "class" | "interface" | "@interface" | "enum" | "record" => Some(name),
        _ => None,
    }
}

/// Near an error, the parser may take a keyword for a name.
fn word_of(token: Token<'_>) -> Option<&str> {
    match token {
        Token::Name(word) | Token::Symbol(word) => Some(word),
        Token::Other => None,
    }
}
