//! Turns the text of a line into tokens, as each stock ROM does.

use std::ops::Range;

use super::tokens::{data_len, quoted_len, tag};
use crate::Dialect;
use crate::number::{Number, NumberError};

/// After these words, an MSX number is a line number.
#[rustfmt::skip]
const TAKE_LINES: &[&str] = &[
    "RESTORE", "AUTO", "RENUM", "DELETE", "RESUME", "ERL", "ELSE", "RUN", "LIST", "LLIST", "GOTO",
    "RETURN", "THEN", "GOSUB",
];

/// A tokenised line.
#[derive(Default)]
pub(crate) struct Crunched {
    pub tokens: Vec<u8>,
    /// Where in the text a comment starts.
    pub comment: Option<usize>,
    /// Where in the text each string and each list of DATA lies.
    pub literals: Vec<Range<usize>>,
    /// The first character that was dropped, as it would have read as a token.
    pub stray: Option<u8>,
}

/// What a digit would be part of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Number,
    LineNumber,
    Name,
}

impl Dialect {
    /// Tokenises the text after a line's number. The Dragon itself knows only capitals, so its
    /// lower case is raised only in a `saved` listing.
    pub(crate) fn crunch(self, text: &[u8], saved: bool) -> Result<Crunched, NumberError> {
        let (mut line, mut context, mut at) = (Crunched::default(), Context::Number, 0);
        let msx = self == Self::Msx;
        while let rest @ [first, ..] = &text[at..] {
            let out = &mut line.tokens;
            let first = if msx || saved { first.to_ascii_uppercase() } else { *first };
            let in_name = context == Context::Name;
            let plain = first.is_ascii_lowercase() || !msx && in_name && first.is_ascii_uppercase();
            if !plain && let Some((word, len)) = self.crunch_keyword(rest, out) {
                let after = &rest[len..];
                let verbatim = match word {
                    "REM" | "'" => {
                        line.comment = Some(at);
                        after.len()
                    }
                    "DATA" => {
                        line.literals.push(at + len..at + len + data_len(after));
                        data_len(after)
                    }
                    "CALL" => {
                        at += crunch_call(after, out);
                        0
                    }
                    _ => 0,
                };
                out.extend(&after[..verbatim]);
                at += len + verbatim;
                context = match context {
                    _ if msx && TAKE_LINES.contains(&word) => Context::LineNumber,
                    Context::LineNumber if len == 1 && word != "PRINT" => Context::LineNumber,
                    _ => Context::Number,
                };
                continue;
            }
            at += match first {
                b'"' => {
                    let len = quoted_len(rest);
                    out.extend(&rest[..len]);
                    line.literals.push(at..at + len);
                    len
                }
                b'0'..=b'9' if msx && context == Context::LineNumber => crunch_line(rest, out),
                b'0'..=b'9' | b'.' if msx && context == Context::Number => {
                    let (number, len) = Number::parse(self, rest)?;
                    number.push_token(out);
                    len
                }
                b'&' if msx => crunch_radix(rest, out)?,
                b'_' if msx => {
                    out.push(first);
                    crunch_call(&rest[1..], out) + 1
                }
                b'\t' => {
                    out.push(b' ');
                    1
                }
                ..b' ' | 0x7F.. => {
                    line.stray.get_or_insert(first);
                    1
                }
                _ => {
                    out.push(first);
                    1
                }
            };
            context = match first {
                b'A'..=b'Z' => Context::Name,
                b':' => Context::Number,
                b'0'..=b'9' => context,
                b' ' | b'.' if msx => context,
                _ if in_name => Context::Number,
                _ => context,
            };
        }
        Ok(line)
    }

    /// Appends the token of the word that starts `text`, and gives it with its length there.
    fn crunch_keyword(self, text: &[u8], out: &mut Vec<u8>) -> Option<(&'static str, usize)> {
        let (word, len) = match text {
            [b'?', ..] => ("PRINT", 1),
            [b'G' | b'g', b'O' | b'o', b' ', b'T' | b't', b'O' | b'o', ..] if self == Self::Msx => {
                ("GOTO", 5)
            }
            [b' ' | b'0'..=b';', ..] => return None,
            _ => return self.crunch_word(text, out).map(|word| (word, word.len())),
        };
        out.push(self.token(word));
        Some((word, len))
    }
}

/// Copies the name of an extended statement, in which words are not tokenised.
fn crunch_call(text: &[u8], out: &mut Vec<u8>) -> usize {
    let name = text.split(|byte| b":(".contains(byte)).next().unwrap_or_default();
    out.extend(name.iter().filter(|byte| (b' '..0x7F).contains(byte)).map(u8::to_ascii_uppercase));
    name.len()
}

/// An MSX line number, whose digits may have spaces among them.
fn crunch_line(text: &[u8], out: &mut Vec<u8>) -> usize {
    let (mut number, mut len) = (0_u16, 0);
    for (index, &byte) in text.iter().enumerate().filter(|(_, byte)| **byte != b' ') {
        if !byte.is_ascii_digit() || number > 6552 {
            break;
        }
        (number, len) = (number * 10 + u16::from(byte - b'0'), index + 1);
    }
    out.push(tag::LINE);
    out.extend(number.to_le_bytes());
    len
}

/// An MSX number after `&`. A binary one stays text.
fn crunch_radix(text: &[u8], out: &mut Vec<u8>) -> Result<usize, NumberError> {
    let (tag, radix) = match text.get(1).map(u8::to_ascii_uppercase) {
        Some(b'H') => (tag::HEX, 16),
        Some(b'O') => (tag::OCTAL, 8),
        _ => {
            out.push(b'&');
            return Ok(1);
        }
    };
    let len = 2 + text[2..].iter().take_while(|&&byte| char::from(byte).is_digit(radix)).count();
    out.push(tag);
    out.extend(&Number::parse(Dialect::Msx, &text[..len])?.0.to_bytes()[..2]);
    Ok(len)
}
