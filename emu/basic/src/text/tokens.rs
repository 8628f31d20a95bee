//! Walks over a tokenised line, piece by piece.

use std::ops::Range;

use crate::Dialect;

/// The bytes that introduce a number in an MSX line.
pub(crate) mod tag {
    pub const OCTAL: u8 = 0x0B;
    pub const HEX: u8 = 0x0C;
    /// A line number that has been replaced by the address just before that line.
    pub const POINTER: u8 = 0x0D;
    pub const LINE: u8 = 0x0E;
    pub const BYTE: u8 = 0x0F;
    pub const ZERO: u8 = 0x11;
    pub const NINE: u8 = 0x1A;
    pub const INTEGER: u8 = 0x1C;
    pub const SINGLE: u8 = 0x1D;
    pub const DOUBLE: u8 = 0x1F;
}

/// What a piece of a line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    Keyword(&'static str),
    /// An MSX number, with its tag.
    Constant(u8),
    /// A string with its quotes, a comment, or the items of a DATA statement.
    Verbatim,
    /// Any other byte.
    Character(u8),
}

/// The length of the string that starts `text`, with its quotes.
pub(crate) fn quoted_len(text: &[u8]) -> usize {
    let inside = text[1..].iter().take_while(|&&byte| byte != b'"' && byte != 0).count();
    1 + inside + usize::from(text.get(1 + inside) == Some(&b'"'))
}

/// The length of `text` up to a zero or its first colon outside quotes.
pub(crate) fn data_len(text: &[u8]) -> usize {
    let mut quoted = false;
    let ends = |&byte: &u8| {
        quoted ^= byte == b'"';
        byte == 0 || byte == b':' && !quoted
    };
    text.iter().position(ends).unwrap_or(text.len())
}

impl Dialect {
    /// The length of the MSX number that starts with this byte, with its tag.
    pub(crate) fn constant_len(self, first: u8) -> Option<usize> {
        match first {
            _ if self == Self::Dragon => None,
            tag::OCTAL..=tag::LINE | tag::INTEGER => Some(3),
            tag::BYTE => Some(2),
            tag::ZERO..=tag::NINE => Some(1),
            tag::SINGLE => Some(5),
            tag::DOUBLE => Some(9),
            _ => None,
        }
    }

    /// The pieces of a line's tokens, each with its place. A zero outside a number ends the line.
    pub(crate) fn pieces(self, tokens: &[u8]) -> impl Iterator<Item = (Piece, Range<usize>)> {
        let (mut at, mut last) = (0, Piece::Verbatim);
        std::iter::from_fn(move || {
            let rest = &tokens[at..];
            let first = *rest.first().filter(|&&byte| byte != 0)?;
            let line = || rest.iter().take_while(|&&byte| byte != 0).count();
            let (piece, len) = match (last, self.keyword(rest)) {
                (Piece::Keyword("REM"), Some(("'", 1))) if self == Self::Msx => {
                    (Piece::Keyword("'"), 1)
                }
                (Piece::Keyword("REM" | "'"), _) => (Piece::Verbatim, line()),
                (Piece::Keyword("DATA"), _) if first != b':' => (Piece::Verbatim, data_len(rest)),
                (_, Some((word, len))) => (Piece::Keyword(word), len),
                _ if first == b'"' => (Piece::Verbatim, quoted_len(rest)),
                _ => match self.constant_len(first).filter(|&len| len <= rest.len()) {
                    Some(len) => (Piece::Constant(first), len),
                    None => (Piece::Character(first), 1),
                },
            };
            (at, last) = (at + len, piece);
            Some((piece, at - len..at))
        })
    }

    /// The length of the line whose tokens start `tokens`, without its terminator. As when the
    /// stock ROMs link lines, an MSX number's tag counts even in a string or a comment.
    pub(crate) fn line_len(self, tokens: &[u8]) -> usize {
        let mut len = 0;
        while let Some(&byte @ 1..) = tokens.get(len) {
            len += self.constant_len(byte).unwrap_or(1);
        }
        len.min(tokens.len())
    }
}
