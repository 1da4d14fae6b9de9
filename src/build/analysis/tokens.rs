//! Cuts a source into its tokens, to colour it and to compare it with others.

use tree_sitter::Node;

use super::Grammar;
use super::syntax::{Syntax, is_comment, walk};
use crate::support::digest::Digest;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Keyword,
    Type,
    Number,
    String,
    Comment,
    /// Also white space.
    Other,
}

/// All of `code`, in order. Without a grammar it is cut only at white space.
pub fn tokens_of(grammar: Option<Grammar>, code: &str) -> Vec<(TokenKind, &str)> {
    match parse(grammar, code) {
        Some(syntax) => tokens_in(&syntax),
        None => words_of(code),
    }
}

/// The same for two sources that differ only in comments and spacing.
pub fn fingerprint(grammar: Option<Grammar>, code: &str) -> Digest {
    let syntax = parse(grammar, code);
    let tokens = syntax.as_ref().map_or_else(|| words_of(code), tokens_in);
    let mut digest = Digest::of("tokens");
    for (kind, text) in tokens {
        if kind != TokenKind::Comment && !text.trim().is_empty() {
            digest.add(text.trim());
        }
    }
    // Python has no braces to show where a block ends.
    for node in syntax.iter().flat_map(|syntax| walk(syntax.root())) {
        if node.kind() == "block" {
            let mut cursor = node.walk();
            let statements = node.named_children(&mut cursor);
            digest.add(statements.filter(|child| !is_comment(*child)).count() as u64);
        }
    }
    digest
}

fn parse(grammar: Option<Grammar>, code: &str) -> Option<Syntax<'_>> {
    let is_of_usual_size = code.len() <= super::MOST_BYTES_OF_A_FILE;
    Syntax::parse(grammar.filter(|_| is_of_usual_size)?, code)
}

fn words_of(code: &str) -> Vec<(TokenKind, &str)> {
    let words = code.split_inclusive(char::is_whitespace);
    words.map(|word| (TokenKind::Other, word)).collect()
}

fn tokens_in<'a>(syntax: &Syntax<'a>) -> Vec<(TokenKind, &'a str)> {
    let code = syntax.code;
    let mut tokens = Vec::new();
    let mut covered = 0;
    for node in walk(syntax.root()) {
        let kind = kind_of(node);
        let is_one_token = node.child_count() == 0 || kind != TokenKind::Other;
        // There is no gap to be had before the parts of a token that has been taken whole.
        if is_one_token
            && let Some(gap) = code.get(covered..node.start_byte())
            && let Some(text) = code.get(node.byte_range())
        {
            tokens.extend([(kind_of_gap(gap), gap), (kind, text)]);
            covered = node.end_byte();
        }
    }
    tokens.push((kind_of_gap(&code[covered..]), &code[covered..]));
    tokens.retain(|(_, text)| !text.is_empty());
    tokens
}

/// Python's parser is never shown the lines that hold only a comment.
fn kind_of_gap(gap: &str) -> TokenKind {
    if gap.trim_start().starts_with('#') {
        TokenKind::Comment
    } else {
        TokenKind::Other
    }
}

fn kind_of(node: Node<'_>) -> TokenKind {
    let kind = node.kind();
    if !node.is_named() {
        let is_a_word = kind.contains(char::is_alphabetic);
        return if is_a_word {
            TokenKind::Keyword
        } else {
            TokenKind::Other
        };
    }
    match kind {
        _ if is_comment(node) => TokenKind::Comment,
        "concatenated_string" => TokenKind::Other,
        "char_literal" | "character_literal" | "rune_literal" => TokenKind::String,
        _ if kind.contains("string") => TokenKind::String,
        "integer" | "float" | "number" => TokenKind::Number,
        _ if kind.ends_with("_literal") && node.child_count() == 0 => TokenKind::Number,
        "true" | "false" | "none" | "null" => TokenKind::Keyword,
        "primitive_type" | "type_identifier" | "void_type" | "boolean_type" => TokenKind::Type,
        _ => TokenKind::Other,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn are_identical(grammar: Grammar, first: &str, second: &str) -> bool {
        fingerprint(Some(grammar), first).hex() == fingerprint(Some(grammar), second).hex()
    }

    #[test]
    fn comments_and_spacing_do_not_count_unless_they_mean_something() {
        let c = "int main(){puts(\"a b\");}";
        assert!(are_identical(
            Grammar::C,
            c,
            "/* mine */ int main ()\n{\n\tputs( \"a b\" ); // hi\n}\n"
        ));
        assert!(!are_identical(Grammar::C, c, "int main(){puts(\"ab\");}"));
        assert!(!are_identical(
            Grammar::C,
            c,
            "int main(){puts(\"a b//\");}"
        ));

        let python = "for x in y:\n    a()\n    b()\n";
        assert!(are_identical(
            Grammar::Python,
            python,
            "# mine\nfor x in y :\n  a()  # hi\n\n  # so\n  b()"
        ));
        assert!(!are_identical(
            Grammar::Python,
            python,
            "for x in y:\n    a()\nb()\n"
        ));
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn the_tokens_are_the_whole_source(code in r#"(if|int|x|é|1\.5|"|'|#|//|/\*|\*/|[ \n\t(){};:\\$]){0,30}"#) {
            for grammar in [Grammar::Bash, Grammar::C, Grammar::Java, Grammar::Python, Grammar::Rust] {
                let tokens = tokens_of(Some(grammar), &code);
                prop_assert_eq!(&String::from_iter(tokens.iter().map(|(_, text)| *text)), &code);
            }
        }
    }
}
