//! The work of turning text into a number, and a number into text.

use super::Cost;
use crate::number::{Kind, Number};

/// The work of reading `number` from `text`.
pub(crate) fn numeral(text: &[u8], number: Number) -> [(Cost, u32); 8] {
    if let [b'&', rest @ ..] = text.trim_ascii_start() {
        let mut work = [(Cost::RadixDigit, 0); 8];
        work[..2].copy_from_slice(&[(Cost::Radix, 1), (Cost::RadixDigit, rest.len() as u32)]);
        return work;
    }
    let digits = |part: &[u8]| part.iter().filter(|byte| byte.is_ascii_digit()).count() as u32;
    let mut parts = text.splitn(2, |byte| b"ED".contains(byte));
    let (mantissa, exponent) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let places = mantissa.splitn(2, |&byte| byte == b'.').nth(1).map_or(0, digits);
    let figures = exponent.iter().filter(|byte| byte.is_ascii_digit());
    let power = figures.fold(0, |power, digit| (power * 10 + i32::from(digit - b'0')).min(99));
    let negative = exponent.iter().any(|byte| matches!(byte, b'-' | 0xC4));
    let scale = if negative { -power } else { power } - places as i32;
    let zeros = mantissa.iter().filter(|&&byte| byte == b'0').count() as u32;
    // Dividing zero is quick, and a number under 1E-39 has become zero.
    let tenths = if zeros == digits(mantissa) {
        0
    } else {
        ((-scale).max(0) as u32).min(39 + digits(mantissa))
    };
    [
        (Cost::NumeralFloat, matches!(number.kind(), Kind::Single | Kind::Double).into()),
        (Cost::Digit, digits(mantissa) - zeros),
        (Cost::DigitZero, zeros),
        (Cost::DigitLater, digits(mantissa).saturating_sub(1)),
        (Cost::Exponent, u32::from(!exponent.is_empty())),
        (Cost::Place, tenths),
        (
            Cost::PlaceWeight,
            if number.kind() == Kind::Binary { tenths * number.weight() } else { 0 },
        ),
        (Cost::Power10, scale.max(0) as u32),
    ]
}

/// The work of reading a number from `text` until it overflows, past the 38th power of ten.
pub(crate) fn overflowing(text: &[u8]) -> (Cost, u32) {
    (Cost::Power10, if text.trim_ascii_start().starts_with(b"&") { 0 } else { 38 })
}

/// The work of finding a number's digits.
pub(crate) fn formatting(number: Number) -> [(Cost, u32); 6] {
    let (digits, exponent) = number.figures();
    let mut work = [(Cost::FormatZero, 0); 6];
    if number.is_zero() {
        work[0].1 = 1;
    } else if number.kind() == Kind::Binary {
        // The Dragon scales by tens to nine digits, a fraction by 10^9 at once first. It then
        // counts each digit up from 0, and the next down from 9.
        let tens = 9 - exponent - if exponent <= 0 { 9 } else { 0 };
        let counts = digits[..9].iter().zip([0, 9].into_iter().cycle());
        work[1..].copy_from_slice(&[
            (Cost::FormatFloat, 1),
            (Cost::FormatFraction, (exponent <= 0).into()),
            (Cost::FormatScale, tens.max(0) as u32),
            (Cost::FormatTenth, (-tens).max(0) as u32),
            (Cost::FormatCount, counts.map(|(digit, from)| u32::from(digit.abs_diff(from))).sum()),
        ]);
    } else {
        let is_integer = number.kind() == Kind::Integer;
        work[1..5].copy_from_slice(&[
            (Cost::FormatFloat, 1),
            (Cost::FormatInteger, is_integer.into()),
            (Cost::FormatCount, if is_integer { number.weight() } else { 0 }),
            (Cost::FormatDigit, significant(digits).max(exponent.min(14)) as u32),
        ]);
    }
    work
}

/// The further work of a number that PRINT USING shows as `text`.
pub(crate) fn in_field(text: &[u8], number: Number) -> [(Cost, u32); 4] {
    let (digits, exponent) = number.figures();
    let count = |part: &[u8]| part.iter().filter(|code| code.is_ascii_digit()).count() as i32;
    let kept = match text.iter().position(|&code| code == b'E') {
        Some(end) => count(&text[..end]),
        None => exponent + text.splitn(2, |&code| code == b'.').nth(1).map_or(0, count),
    };
    // The Dragon divides by ten for each digit that it leaves out.
    let is_divided = number.kind() == Kind::Binary && !number.is_zero();
    let after_kept = |len: i32| if is_divided { (len - kept).max(0) as u32 } else { 0 };
    [
        (if number.is_zero() { Cost::UsingZero } else { Cost::UsingNumber }, 1),
        (Cost::UsingCharacter, text.len() as u32),
        (Cost::UsingDropped, after_kept(9)),
        (Cost::UsingRounded, after_kept(significant(digits))),
    ]
}

/// How many digits there are before the trailing zeros.
fn significant(digits: [u8; 14]) -> i32 {
    digits.iter().rposition(|&digit| digit != 0).map_or(0, |last| last as i32 + 1)
}
