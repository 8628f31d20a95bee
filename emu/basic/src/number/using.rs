//! The numeric fields of PRINT USING.

use super::format::{Digits, exponent_text};
use super::{Binary, Decimal, Kind, Number, NumberError, Result};
use crate::Dialect;

/// Where a field shows the sign.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Sign {
    /// A minus takes the place of a digit.
    #[default]
    Implied,
    /// A plus or a minus in front.
    Leading,
    /// A minus behind, or else this character.
    Trailing(u8),
}

/// A numeric field, such as `+**#,###.##^^^^`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Field {
    /// Characters before the point.
    width: i32,
    /// Digits after the point, if there is a point.
    decimals: Option<i32>,
    sign: Sign,
    stars: bool,
    dollar: bool,
    commas: bool,
    exponent: bool,
}

/// Takes `prefix` off the front of `text`, if it is there.
fn take(text: &mut &[u8], prefix: &[u8]) -> bool {
    text.strip_prefix(prefix).map(|rest| *text = rest).is_some()
}

impl Field {
    /// The field that `format` starts with, if there is one, and its length in bytes.
    pub fn parse(format: &[u8]) -> Option<(Self, usize)> {
        let (mut field, rest) = (Self::default(), &mut &*format);
        if take(rest, b"+") {
            field.sign = Sign::Leading;
        }
        if take(rest, b"**") {
            (field.stars, field.dollar) = (true, take(rest, b"$"));
        } else if take(rest, b"$$") {
            field.dollar = true;
        } else if !rest.starts_with(b"#") && !rest.starts_with(b".#") {
            return None;
        }
        while let [first @ (b'#' | b','), after @ ..] = *rest {
            field.commas |= *first == b',';
            *rest = after;
        }
        field.width = (format.len() - rest.len()) as i32;
        if take(rest, b".") {
            field.decimals = Some(std::iter::from_fn(|| take(rest, b"#").then_some(1)).sum());
        }
        field.exponent = take(rest, b"^^^^");
        if field.sign == Sign::Implied {
            if take(rest, b"+") {
                field.sign = Sign::Trailing(b'+');
            } else if take(rest, b"-") {
                field.sign = Sign::Trailing(b' ');
            }
        }
        Some((field, format.len() - rest.len()))
    }

    /// The field that the MSX's PUFOUT is asked for. `places` counts the point.
    pub fn of_flags(flags: u8, width: u8, places: u8) -> Self {
        let [exponent, _, behind, plus, dollar, stars, commas] =
            std::array::from_fn(|bit| flags >> bit & 1 != 0);
        let sign = match (behind, plus) {
            (true, _) => Sign::Trailing(if plus { b'+' } else { b' ' }),
            (false, true) => Sign::Leading,
            (false, false) => Sign::Implied,
        };
        let decimals = places.checked_sub(1).map(i32::from);
        Self { width: width.into(), decimals, sign, stars, dollar, commas, exponent }
    }

    /// How many digits come before the point, where there is an exponent.
    fn point(self) -> i32 {
        self.width - i32::from(!matches!(self.sign, Sign::Trailing(_)))
    }

    /// The digits to show, and the power of ten to show after them.
    fn digits(self, number: Number) -> (Digits, i32) {
        let decimals = self.decimals.unwrap_or(0);
        if !self.exponent || number.is_zero() {
            return (number.digits(true, |exponent| exponent + decimals).0, 0);
        }
        let point = self.point();
        let (digits, unrounded) = number.digits(true, |_| point + decimals);
        // When rounding carries, the Dragon lets the number grow wider.
        let power = if number.kind == Kind::Binary { unrounded } else { digits.exponent } - point;
        (Digits { exponent: digits.exponent - power, ..digits }, power)
    }

    /// The characters that the field shows for a number.
    pub fn format(self, number: Number) -> Result<Vec<u8>> {
        let decimals = self.decimals.unwrap_or(0);
        let (widest, too_large) = match number.dialect() {
            Dialect::Msx => (24, Decimal::constant(10_000_000_000_000, 15).into()),
            Dialect::Dragon => (17, Binary::whole(1_000_000_000).into()),
        };
        if self.width + self.decimals.map_or(0, |count| count + 1) > widest {
            return Err(NumberError::IllegalFunctionCall);
        }
        if !self.exponent && number.abs().compare(too_large).is_ge() {
            return Ok([b"%", &*number.abs().format()].concat());
        }
        let (negative, (digits, power)) = (number.sign() < 0, self.digits(number));
        let (point, dragon) = (digits.exponent, number.kind == Kind::Binary);

        let mut text = Vec::new();
        match self.sign {
            Sign::Leading | Sign::Implied if negative => text.push(b'-'),
            Sign::Leading => text.push(b'+'),
            _ => {}
        }
        text.extend(self.dollar.then_some(b'$'));
        if digits.bcd != 0 && point > 0 {
            for place in 0..point {
                let comma = self.commas && !self.exponent && place > 0 && (point - place) % 3 == 0;
                text.extend(comma.then_some(b','));
                text.push(digits.at(place));
            }
        } else if (text.len() as i32) < self.width || decimals == 0 {
            text.push(b'0');
        }
        // The Dragon stores no point behind zeros that it has added, and then misses it.
        let pointless = dragon && self.exponent && decimals == 0 && self.point() > 9;
        if pointless && self.decimals.is_none() && digits.bcd != 0 {
            text.pop();
        }
        match usize::try_from(if pointless { -1 } else { self.width - text.len() as i32 }) {
            Ok(room) => drop(
                text.splice(..0, std::iter::repeat_n(if self.stars { b'*' } else { b' ' }, room)),
            ),
            Err(_) => text.insert(0, b'%'),
        }
        text.extend(self.decimals.filter(|_| !pointless).map(|_| b'.'));
        text.extend((point..point + decimals).map(|place| digits.at(place)));
        if self.exponent {
            text.push(b'E');
            text.extend(exponent_text(power));
        }
        if let Sign::Trailing(positive) = self.sign {
            let omitted = dragon && self.stars && positive == b' ';
            text.extend(if negative { Some(b'-') } else { (!omitted).then_some(positive) });
        }
        Ok(text)
    }
}
