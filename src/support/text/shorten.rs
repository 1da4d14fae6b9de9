//! Bounds the length of a message, whatever it quotes.
//!
//! Errors, warnings and findings all pass through here, so the code that words them may quote a
//! user's text as it is.

const LONGEST_WORD: usize = 300;
const LONGEST_MESSAGE: usize = 2000;
const CUT_MARK: &str = " … (cut) … ";

/// Cuts the middle out of each overlong word, and then out of the whole if need be.
///
/// Both ends stay, because the cause often follows what is quoted.
pub fn shorten(message: &str) -> String {
    let mut with_short_words = String::new();
    for word in message.split_inclusive([' ', '\n']) {
        push_ends(&mut with_short_words, word, LONGEST_WORD);
    }
    let mut shortened = String::new();
    push_ends(&mut shortened, &with_short_words, LONGEST_MESSAGE);
    shortened
}

/// Adds all of `text` if it has at most `longest` characters, and otherwise a quarter of that many
/// from each end.
fn push_ends(shortened: &mut String, text: &str, longest: usize) {
    let length = text.chars().count();
    if length <= longest {
        shortened.push_str(text);
        return;
    }
    let kept = longest / 4;
    shortened.extend(text.chars().take(kept));
    shortened.push_str(CUT_MARK);
    shortened.extend(text.chars().skip(length - kept));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_round_a_long_quotation_stay() {
        for piece in ["é", "a ", "a\n"] {
            let quoted = piece.repeat(60_000);
            let message = shorten(&format!("the name `{quoted}` is wrong"));
            assert!(message.chars().count() <= LONGEST_MESSAGE);
            assert!(message.starts_with("the name `"), "{message}");
            assert!(message.ends_with("` is wrong"), "{message}");
            assert!(message.contains("(cut)"), "{message}");
            assert_eq!(shorten(&message), message);
        }
    }

    #[test]
    fn a_usual_message_is_unchanged() {
        let message = "a.toml:1: invalid  string\n  | a = \"b\n";
        assert_eq!(shorten(message), message);
    }
}
