//! The two BASICs.

/// One of the two BASICs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// MSX BASIC 1.0.
    Msx,
    /// Dragon Extended BASIC.
    Dragon,
}

impl Dialect {
    /// Whether the interpreter passes over this character as a space.
    #[inline]
    pub(crate) fn is_blank(self, code: u8) -> bool {
        code == b' ' || matches!(code, b'\t' | b'\n') && self == Self::Msx
    }

    /// Two bytes as a word, in the CPU's order.
    #[inline]
    pub(crate) fn word(self, bytes: [u8; 2]) -> u16 {
        match self {
            Self::Msx => u16::from_le_bytes(bytes),
            Self::Dragon => u16::from_be_bytes(bytes),
        }
    }

    /// A word as two bytes, in the CPU's order.
    #[inline]
    pub(crate) fn bytes(self, word: u16) -> [u8; 2] {
        match self {
            Self::Msx => word.to_le_bytes(),
            Self::Dragon => word.to_be_bytes(),
        }
    }
}
