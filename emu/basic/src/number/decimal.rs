//! The MSX's decimal floats.
//!
//! A stored float is a byte of sign and excess-64 exponent, then 6 or 14 BCD digits that follow
//! the decimal point. A first byte of zero means zero. Here the digits are one binary integer.
//!
//! An operation that gives zero may only clear that byte. The digits that stay show when a single
//! is made of them: 9999995 rounds up to 1E-64.

use super::{NumberError, Result};

/// Powers of ten.
pub(super) const TEN: [u64; 20] = {
    let mut powers = [1; 20];
    let mut i = 1;
    while i < 20 {
        powers[i] = powers[i - 1] * 10;
        i += 1;
    }
    powers
};

const SIGN: u64 = 1 << 63;
const DIGITS: u64 = (1 << 56) - 1;

/// The stored first byte, above the 14 digits as an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Decimal(pub u64);

/// How many digits a number above zero has.
#[inline]
fn length(value: u64) -> usize {
    let guess = ((64 - value.leading_zeros() as usize) * 1233) >> 12;
    guess + usize::from(value >= TEN[guess])
}

/// Eight digits as BCD.
#[inline(always)]
fn to_bcd(value: u64) -> u64 {
    let fours = value + (value / 10_000) * ((1 << 32) - 10_000);
    let twos = fours + (((fours * 10_486) >> 20) & 0x7F_0000_007F) * ((1 << 16) - 100);
    let bcd = twos + (((twos * 103) >> 10) & 0x000F_000F_000F_000F) * 6;
    let pairs = (bcd | bcd >> 8) & 0xFFFF_0000_FFFF;
    (pairs | pairs >> 16) & 0xFFFF_FFFF
}

impl Decimal {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self::constant(10_000_000_000_000, 1);
    pub const HALF: Self = Self::constant(50_000_000_000_000, 0);

    /// `0.digits` times ten to the `exponent`, given all 14 digits.
    pub const fn constant(digits: i64, exponent: i32) -> Self {
        Self::new(digits < 0, exponent, digits.unsigned_abs())
    }

    #[inline]
    const fn new(negative: bool, exponent: i32, digits: u64) -> Self {
        Self((negative as u64) << 63 | ((exponent + 64) as u64) << 56 | digits)
    }

    /// The 14 BCD digits after the first byte, as an integer.
    #[inline]
    pub fn digits_of(stored: u64) -> u64 {
        let bcd = stored & DIGITS;
        let twos = bcd - ((bcd >> 4) & 0x0F0F_0F0F_0F0F_0F0F) * 6;
        let fours = twos - ((twos >> 8) & 0x00FF_00FF_00FF_00FF) * (256 - 100);
        let eights = fours - ((fours >> 16) & 0xFFFF_0000_FFFF) * (65_536 - 10_000);
        eights - (eights >> 32) * ((1 << 32) - 100_000_000)
    }

    /// Reads the stored bytes, first byte highest.
    #[inline(always)]
    pub fn unpack(stored: u64) -> Self {
        let digits = Self::digits_of(stored);
        if (TEN[13]..TEN[14]).contains(&digits) {
            Self(stored & !DIGITS | digits)
        } else if stored >> 56 == 0 {
            Self::ZERO
        } else {
            Self(stored & !DIGITS).with_stray(digits)
        }
    }

    /// Brings into range digits that no arithmetic makes, which only a POKE can store.
    #[cold]
    fn with_stray(self, digits: u64) -> Self {
        let digits = if digits < TEN[14] { digits } else { TEN[14] - TEN[8] };
        Self::round(self.is_negative(), self.exponent() - 14, digits).unwrap_or(Self::ZERO)
    }

    /// The stored bytes, first byte highest.
    #[inline(always)]
    pub fn pack(self) -> u64 {
        let (high, low) = (self.digits() / TEN[8], self.digits() % TEN[8]);
        self.0 & !DIGITS | to_bcd(high) << 32 | if low == 0 { 0 } else { to_bcd(low) }
    }

    #[inline]
    pub fn whole(value: i32) -> Self {
        if value == 0 {
            return Self::ZERO;
        }
        let magnitude = u64::from(value.unsigned_abs());
        let length = length(magnitude);
        Self::new(value < 0, length as i32, magnitude * TEN[14 - length])
    }

    /// `value` times ten to the `scale`, rounded half up to 14 digits. A result too small to store
    /// is an overflow too.
    #[inline]
    pub fn round(negative: bool, scale: i32, value: u64) -> Result<Self> {
        if value == 0 {
            return Ok(Self::ZERO);
        }
        let length = length(value);
        let digits = match length {
            ..=14 => value * TEN[14 - length],
            15 => (value + 5) / 10,
            16 => (value + 50) / 100,
            _ => (value / TEN[length - 15] + 5) / 10,
        };
        let carry = digits == TEN[14];
        match scale + length as i32 + i32::from(carry) {
            64.. | ..-64 => Err(NumberError::Overflow),
            exponent => Ok(Self::new(negative, exponent, if carry { TEN[13] } else { digits })),
        }
    }

    #[inline]
    pub fn digits(self) -> u64 {
        self.0 & DIGITS
    }

    #[inline]
    pub fn exponent(self) -> i32 {
        ((self.0 >> 56) & 0x7F) as i32 - 64
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.0 <= DIGITS
    }

    /// Zero, with this number's digits.
    #[inline]
    fn zeroed(self) -> Self {
        Self(self.digits())
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.0 & SIGN != 0
    }

    /// An integer that orders as the value does.
    #[inline]
    pub fn rank(self) -> i64 {
        let magnitude = if self.is_zero() { 0 } else { self.magnitude() as i64 };
        if self.is_negative() { -magnitude } else { magnitude }
    }

    #[inline]
    pub fn digit_sum(self) -> u32 {
        let bcd = self.pack() & DIGITS;
        let pairs = (bcd & 0x0F0F_0F0F_0F0F_0F0F) + ((bcd >> 4) & 0x0F0F_0F0F_0F0F_0F0F);
        (pairs.wrapping_mul(0x0101_0101_0101_0101) >> 56) as u32
    }

    #[inline]
    fn magnitude(self) -> u64 {
        self.0 & !SIGN
    }

    #[inline]
    pub fn abs(self) -> Self {
        if self.is_negative() { self.neg() } else { self }
    }

    #[inline]
    pub fn neg(self) -> Self {
        if self.exponent() == -64 { self.zeroed() } else { Self(self.0 ^ SIGN) }
    }

    #[inline]
    pub fn six_digits(self) -> Self {
        Self(self.0 - self.digits() % TEN[8])
    }

    pub fn to_single(self) -> Result<Self> {
        Self::round(self.is_negative(), self.exponent() - 6, (self.digits() + 5 * TEN[7]) / TEN[8])
    }

    /// The whole part, saturated.
    #[inline]
    pub fn to_whole(self) -> i32 {
        let magnitude = match self.exponent() {
            ..=0 => 0,
            exponent @ 1..=9 => (self.digits() / TEN[14 - exponent as usize]) as i32,
            _ => i32::MAX,
        };
        if self.is_negative() { -magnitude } else { magnitude }
    }

    pub fn to_f64(self) -> f64 {
        if self.is_zero() {
            return 0.0;
        }
        // The digits and these powers are exact as host floats, so their quotient is the nearest.
        let places = 14 - self.exponent();
        if let Some(&power) = usize::try_from(places).ok().and_then(|places| TEN.get(places)) {
            let magnitude = self.digits() as f64 / power as f64;
            return if self.is_negative() { -magnitude } else { magnitude };
        }
        let sign = if self.is_negative() { "-" } else { "" };
        format!("{sign}{}e{}", self.digits(), self.exponent() - 14)
            .parse()
            .expect("digits and an exponent")
    }

    #[inline]
    pub fn floor(self) -> Self {
        match self.exponent() {
            14.. => self,
            ..=0 if self.is_negative() => Self::ONE.neg(),
            ..=0 => self.zeroed(),
            exponent => {
                let unit = TEN[14 - exponent as usize];
                let fraction = self.digits() % unit;
                if fraction == 0 || !self.is_negative() {
                    Self(self.0 - fraction)
                } else if self.digits() - fraction + unit == TEN[14] {
                    Self::new(true, exponent + 1, TEN[13])
                } else {
                    Self(self.0 - fraction + unit)
                }
            }
        }
    }

    /// The smaller operand keeps two guard digits. In a difference, guard digits of 50 count as 49.
    #[inline]
    pub fn add(self, other: Self) -> Result<Self> {
        let (large, small) =
            if self.magnitude() < other.magnitude() { (other, self) } else { (self, other) };
        let aligned = match (large.exponent() - small.exponent()) as usize {
            _ if small.is_zero() => return Ok(if other.is_zero() { self } else { other }),
            0 => small.digits() * 100,
            1 => small.digits() * 10,
            gap @ 2..=15 => small.digits() / TEN[gap - 2],
            _ => return Ok(large),
        };
        let digits = large.digits() * 100;
        if large.is_negative() == small.is_negative() {
            return Self::round(large.is_negative(), large.exponent() - 16, digits + aligned);
        }
        let difference = digits - aligned - u64::from(aligned % 100 == 50);
        Self::round(large.is_negative(), large.exponent() - 16, difference)
    }

    #[inline]
    pub fn sub(self, other: Self) -> Result<Self> {
        self.add(other.neg())
    }

    /// The range is checked on the sum of the exponents, so 1E31 * 1E31 overflows.
    #[inline]
    pub fn mul(self, other: Self) -> Result<Self> {
        let exponent = self.exponent() + other.exponent();
        match exponent {
            _ if self.is_zero() || other.is_zero() => return Ok(self.zeroed()),
            64.. => return Err(NumberError::Overflow),
            ..=-64 => return Ok(self.zeroed()),
            _ => {}
        }
        // The top 16 of 28 digits, from halves of seven digits so that no step needs 128 bits.
        let halves = |value: Self| (value.digits() / TEN[7], value.digits() % TEN[7]);
        let ((a, b), (c, d)) = (halves(self), halves(other));
        let top = a * c * 100 + (a * d + b * c + b * d / TEN[7]) / TEN[5];
        Self::round(self.is_negative() != other.is_negative(), exponent - 16, top)
    }

    /// Long division to 15 digits. After every second digit, two more of the remainder's last
    /// digits stay where they are when it moves left, so a quotient can be up to five units short.
    #[inline]
    pub fn div(self, other: Self) -> Result<Self> {
        let exponent = self.exponent() - other.exponent() + 1;
        match exponent {
            _ if other.is_zero() => return Err(NumberError::DivisionByZero),
            _ if self.is_zero() => return Ok(self),
            64.. => return Err(NumberError::Overflow),
            ..=-64 => return Ok(self.zeroed()),
            _ => {}
        }
        let divisor = other.digits();
        let smaller = self.digits() < divisor;
        let dividend = if smaller { self.digits() * 10 } else { self.digits() };
        // While the digits that stay behind are zeros, the steps are exact and go as one.
        let quotient = if divisor.is_multiple_of(TEN[12]) {
            dividend * 100 / (divisor / TEN[12])
        } else if divisor.is_multiple_of(TEN[10]) {
            long_division::<10>(dividend, divisor)
        } else if divisor.is_multiple_of(TEN[8]) {
            long_division::<8>(dividend, divisor)
        } else {
            long_division::<0>(dividend, divisor)
        };
        Self::round(
            self.is_negative() != other.is_negative(),
            exponent - 15 - i32::from(smaller),
            quotient,
        )
    }
}

/// The 15 digits of [`Decimal::div`], for a divisor that ends in `ZEROS` zeros.
#[inline]
fn long_division<const ZEROS: usize>(dividend: u64, divisor: u64) -> u64 {
    let short = divisor / TEN[ZEROS];
    let (mut quotient, mut remainder) =
        (dividend * 100 / short, dividend * 100 % short * TEN[ZEROS]);
    for done in ZEROS + 2..14 {
        remainder = remainder * 10 - remainder % TEN[done & !1] * 9;
        quotient = quotient * 10 + remainder / divisor;
        remainder %= divisor;
    }
    quotient
}
