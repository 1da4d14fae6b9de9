//! Cuts a script into tokens.

use super::number::Numeral;
use super::value::Value;
use crate::spec::SpecError;
use crate::spec::failure::describe_next;

/// The longer ones come first.
const SYMBOLS: [&str; 21] = [
    "<=", ">=", "==", "!=", "&&", "||", "<", ">", "=", "!", "+", "-", "*", "/", "%", "^", "(", ")",
    "[", "]", ",",
];

#[derive(Debug, Clone, PartialEq)]
pub enum Token {
    /// In capitals.
    Keyword(String),
    Name(String),
    Literal(Value),
    Symbol(&'static str),
    End,
}

/// Each with its line. The last is `Token::End`.
pub fn tokens(script: &[u8]) -> Result<Vec<(Token, usize)>, SpecError> {
    let mut tokens = Vec::new();
    let mut line = 1;
    let mut rest = script;
    while let Some(&first) = rest.first() {
        let length = if first == b'#' {
            length_of(rest, |byte| byte != b'\n')
        } else if first.is_ascii_whitespace() {
            1
        } else {
            let (token, length) = token_at(rest).map_err(|cause| SpecError::new(line, cause))?;
            tokens.push((token, line));
            length
        };
        line += memchr::memchr_iter(b'\n', &rest[..length]).count();
        rest = &rest[length..];
    }
    let last_line = tokens.last().map_or(1, |&(_, line)| line);
    tokens.push((Token::End, last_line));
    Ok(tokens)
}

fn length_of(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| belongs(byte)).count()
}

/// The token at the start of `text`, and its length.
fn token_at(text: &[u8]) -> Result<(Token, usize), String> {
    let word = |length: usize| String::from_utf8_lossy(&text[..length]).into_owned();
    match text[0] {
        b'A'..=b'Z' => {
            let length = length_of(text, |byte| byte.is_ascii_uppercase());
            Ok((Token::Keyword(word(length)), length))
        }
        b'a'..=b'z' => {
            let length = length_of(text, |byte| {
                byte.is_ascii_lowercase() || byte.is_ascii_digit()
            });
            Ok((Token::Name(word(length)), length))
        }
        b'0'..=b'9' => number_at(text).ok_or_else(|| "this number is too large".to_owned()),
        b'"' => string_at(text).ok_or_else(|| "this string is never closed".to_owned()),
        _ => match SYMBOLS
            .iter()
            .find(|symbol| text.starts_with(symbol.as_bytes()))
        {
            Some(symbol) => Ok((Token::Symbol(symbol), symbol.len())),
            None => Err(format!("{} has no meaning here", describe_next(text))),
        },
    }
}

fn number_at(text: &[u8]) -> Option<(Token, usize)> {
    let numeral = Numeral::float_at(text)?;
    let is_whole = numeral.text == numeral.whole;
    // A script may write `2.` for a float.
    let ends_in_a_point = is_whole && text.get(numeral.text.len()) == Some(&b'.');
    let value = if is_whole && !ends_in_a_point {
        Value::Integer(numeral.digits()?)
    } else {
        Value::Float(numeral.fraction()?)
    };
    Some((
        Token::Literal(value),
        numeral.text.len() + usize::from(ends_in_a_point),
    ))
}

fn string_at(text: &[u8]) -> Option<(Token, usize)> {
    let mut bytes = Vec::new();
    let mut end = 1;
    loop {
        let (byte, length) = match text[end..] {
            [] => return None,
            [b'"', ..] => return Some((Token::Literal(Value::String(bytes)), end + 1)),
            [b'\\', b'\n', ..] => (None, 2),
            [b'\\', b'n', ..] => (Some(b'\n'), 2),
            [b'\\', b't', ..] => (Some(b'\t'), 2),
            [b'\\', b'r', ..] => (Some(b'\r'), 2),
            [b'\\', b'b', ..] => (Some(0x08), 2),
            [b'\\', escaped @ (b'"' | b'\\'), ..] => (Some(escaped), 2),
            [b'\\', b'0'..=b'7', ..] => {
                let digits = &text[end + 1..];
                let count = length_of(digits, |byte| matches!(byte, b'0'..=b'7')).min(3);
                let octal = |code: u8, digit: &u8| code.wrapping_mul(8).wrapping_add(digit - b'0');
                (Some(digits[..count].iter().fold(0, octal)), 1 + count)
            }
            [other, ..] => (Some(other), 1),
        };
        bytes.extend(byte);
        end += length;
    }
}
