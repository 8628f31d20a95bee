//! Text to numbers, for literals, VAL, INPUT and READ.

use super::binary::Binary;
use super::decimal::{Decimal, TEN};
use super::{Kind, Number, NumberError, Result};
use crate::Dialect;

/// A place in text where spaces do not count.
struct Scanner<'a> {
    text: &'a [u8],
    /// Just past the last character taken.
    end: usize,
    dialect: Dialect,
}

impl Scanner<'_> {
    /// Takes the next character if `read` makes something of it.
    #[inline]
    fn take<T>(&mut self, read: impl FnOnce(u8) -> Option<T>) -> Option<T> {
        let spaces = self.text[self.end..].iter().position(|&c| !self.dialect.is_blank(c))?;
        let value = read(self.text[self.end + spaces])?;
        self.end += spaces + 1;
        Some(value)
    }

    #[inline]
    fn one_of(&mut self, set: &[u8]) -> Option<u8> {
        self.take(|c| set.contains(&c).then_some(c))
    }

    #[inline]
    fn digit(&mut self) -> Option<u8> {
        self.take(|c| c.is_ascii_digit().then(|| c - b'0'))
    }

    /// The number after an `E`. `signs` is minus and plus, as characters and then as tokens.
    fn exponent(&mut self, signs: [u8; 4]) -> i32 {
        let negative = self.one_of(&signs).is_some_and(|c| c == signs[0] || c == signs[2]);
        let mut value = 0;
        while let Some(digit) = self.digit() {
            value = value * 10 + i32::from(digit);
            // A huge one stays huge, and keeps the low byte that the Dragon goes by.
            value = if value > 0xFFF { value & 0xFF | 0x1000 } else { value };
        }
        if negative { -value } else { value }
    }

    /// The number after an `&`.
    fn radix(&mut self, dialect: Dialect) -> Result<Number> {
        let msx = dialect == Dialect::Msx;
        let radix = match self.one_of(if msx { b"HOBhob" } else { b"HO" }) {
            Some(b'H' | b'h') => 16,
            Some(b'B' | b'b') => 2,
            None if msx => return Err(NumberError::Syntax),
            _ => 8,
        };
        // The Dragon takes 8 for an octal digit, and the MSX stops at white space.
        let allowed = if radix == 8 && !msx { 9 } else { radix };
        let mut value = 0;
        while !(msx && matches!(self.text.get(self.end), Some(b' ' | b'\t' | b'\n')))
            && let Some(digit) =
                self.take(|c| char::from(c).to_digit(allowed).filter(|_| msx || c < b'a'))
        {
            value = value * radix + digit;
            if value > 0xFFFF {
                return Err(NumberError::Overflow);
            }
        }
        if allowed == 9 && self.digit().is_some() {
            return Err(NumberError::Syntax);
        }
        Ok(match dialect {
            Dialect::Msx => Number::integer(value as i16),
            Dialect::Dragon => Binary::whole(value as i32).into(),
        })
    }

    fn decimal(&mut self, negative: bool) -> Result<Number> {
        let (mut value, mut scale, mut count, mut point) = (0, 0, 0, false);
        loop {
            if let Some(digit) = self.digit() {
                if value < TEN[14] {
                    value = value * 10 + u64::from(digit);
                    scale -= i32::from(point);
                } else {
                    scale += i32::from(!point);
                }
                count += u32::from(value != 0);
            } else if !point && self.one_of(b".").is_some() {
                point = true;
            } else {
                break;
            }
        }
        let float = if count > 6 { Kind::Double } else { Kind::Single };
        let rest = self.text[self.end..].trim_ascii_start();
        let keyword = matches!(rest, [b'E' | b'e', b'L' | b'l' | b'Q' | b'q', ..]);
        let kind = match if keyword { None } else { self.one_of(b"%!#EeDd") } {
            Some(b'%') => Kind::Integer,
            Some(b'!') => Kind::Single,
            Some(b'#') => Kind::Double,
            Some(letter) => {
                scale += self.exponent([b'-', b'+', 0xF2, 0xF1]);
                if letter.eq_ignore_ascii_case(&b'D') { Kind::Double } else { float }
            }
            None if !point && value <= 32767 => Kind::Integer,
            None => float,
        };
        let number = Number::from(Decimal::round(negative, scale, value)?).convert(kind)?;
        // The lowest integer has no positive twin, so it is picked out from among the singles.
        let lowest = Number::integer(i16::MIN);
        Ok(if kind == Kind::Single && number.compare(lowest).is_eq() { lowest } else { number })
    }

    /// Each digit and each power of ten is a rounded operation. The power wraps at eight bits.
    #[inline]
    fn binary(&mut self) -> Result<Number> {
        let mut exact = 0;
        while exact < 100_000_000
            && let Some(digit) = self.digit()
        {
            exact = exact * 10 + i32::from(digit);
        }
        // The last step is taken as the ROM takes it, for the sake of the sign's byte.
        let mut value =
            Binary::whole(exact - exact % 10).stored().add(Binary::whole(exact % 10))?;
        let (mut scale, mut point) = (0, false);
        loop {
            if let Some(digit) = self.digit() {
                value = value.tenfold()?.stored().add(Binary::whole(digit.into()))?;
                scale -= i32::from(point);
            } else if !point && self.one_of(b".").is_some() {
                point = true;
            } else {
                break;
            }
        }
        if self.one_of(b"E").is_some() {
            scale += self.exponent([b'-', b'+', 0xC4, 0xC3]);
        }
        let scale = scale as i8;
        for _ in 0..scale.unsigned_abs() {
            value = if scale < 0 { value.tenth() } else { value.tenfold() }?;
        }
        Ok(value.into())
    }
}

impl Number {
    /// Reads the number that `text` starts with, and says how many bytes it took.
    ///
    /// It takes a sign, `&H`, `&O`, `&B`, an exponent whose sign may be a token, and a type
    /// suffix, as far as the dialect has them. Spaces before and inside the number are skipped;
    /// those after it are not taken. Text that starts with no number is zero.
    #[inline]
    pub fn parse(dialect: Dialect, text: &[u8]) -> Result<(Self, usize)> {
        let mut scanner = Scanner { dialect, text, end: 0 };
        let value = match scanner.one_of(b"&+-") {
            Some(b'&') => scanner.radix(dialect)?,
            sign if dialect == Dialect::Msx => scanner.decimal(sign == Some(b'-'))?,
            Some(b'-') => scanner.binary()?.neg(),
            _ => scanner.binary()?,
        };
        Ok((value, scanner.end))
    }
}
