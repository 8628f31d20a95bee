//! Tells which dialect a text listing is written in.

use super::tokens::Piece;
use crate::Dialect;

/// Words that are in one dialect only, and too long or odd to be part of a name in the other.
#[rustfmt::skip]
const MSX_MARKS: &[&str] = &[
    "LOCATE", "VPOKE", "VPEEK", "SPRITE", "DEFINT", "DEFSNG", "DEFDBL", "DEFSTR", "WIDTH", "STICK",
    "STRIG", "BLOAD", "SPACE$", "BIN$", "CSRLIN", "RESUME", "SPC(", "VDP", "KEY", "BEEP", "SWAP",
];
#[rustfmt::skip]
const DRAGON_MARKS: &[&str] = &[
    "PMODE", "PCLS", "PCLEAR", "PCOPY", "PPOINT", "JOYSTK", "TIMER", "EXEC", "AUDIO", "RESET",
];

impl Dialect {
    /// Whether a text listing reads as this dialect and not as the other.
    pub fn claims(self, file: &[u8]) -> bool {
        let other = match self {
            Self::Msx => Self::Dragon,
            Self::Dragon => Self::Msx,
        };
        self.is_marked(file) && !other.is_marked(file)
    }

    fn is_marked(self, file: &[u8]) -> bool {
        let Ok(listing) = self.tokenise(file) else { return false };
        listing.lines.iter().any(|line| {
            self.pieces(&line.tokens).any(|(piece, place)| {
                let after = line.tokens[place.end..].trim_ascii_start();
                let next = after.first();
                let named = matches!(next, Some(b'$' | b'%')) || next == Some(&self.token("="));
                match (self, piece) {
                    // The end of a name, or of a longer word such as HSCREEN.
                    (_, Piece::Keyword(_))
                        if line.tokens[..place.start]
                            .last()
                            .is_some_and(u8::is_ascii_uppercase) =>
                    {
                        false
                    }
                    (Self::Msx, Piece::Keyword("TIME")) => next != Some(&b'R'),
                    // The tokens of 2 to 9, where the Dragon has only 0 and 1.
                    (Self::Msx, Piece::Keyword("SCREEN")) => matches!(after, [0x13..=0x1A, ..]),
                    (Self::Msx, Piece::Keyword("OPEN")) => {
                        after.to_ascii_uppercase().starts_with(b"\"GRP:")
                    }
                    (Self::Msx, Piece::Keyword(word)) => !named && MSX_MARKS.contains(&word),
                    (Self::Dragon, Piece::Keyword(word)) => DRAGON_MARKS.contains(&word),
                    (Self::Dragon, Piece::Character(b'@')) => true,
                    _ => false,
                }
            })
        })
    }
}
