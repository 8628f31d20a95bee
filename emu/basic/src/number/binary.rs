//! The Dragon's binary floats.
//!
//! A stored float is an excess-128 exponent, then 32 bits that follow the binary point. The first
//! of them is always one, so its place holds the sign. An exponent of zero means zero. An
//! operation keeps eight more bits, and rounds half up on the first of them. A sum that carries
//! leaves those bits behind, and they can disturb the next sum.
//!
//! While it is worked on, a number's sign is a whole byte: at first the stored one that holds it,
//! and then what complements and exclusive ors make of that. Its low bits show in `0^n`.

use super::{NumberError, Result};

const SIGN: u64 = 0xFF << 56;
const LEFTOVER: u64 = 0xFF << 40;
const TOP: u64 = 1 << 31;

/// From the top: the sign, any leftover bits at 40, the stored exponent at 32, the whole mantissa.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Binary(pub u64);

impl Binary {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self::whole(1);
    pub const HALF: Self = Self::new(0, 0, TOP);

    #[inline]
    pub const fn new(sign: u8, exponent: i32, mantissa: u64) -> Self {
        Self((sign as u64) << 56 | ((exponent + 128) as u64) << 32 | mantissa)
    }

    /// Reads the five stored bytes, first byte highest.
    #[inline]
    pub const fn unpack(stored: u64) -> Self {
        if stored >> 32 == 0 { Self::ZERO } else { Self(stored << 32 & SIGN | stored | TOP) }
    }

    /// The five stored bytes, first byte highest.
    #[inline]
    pub const fn pack(self) -> u64 {
        self.0 & !(SIGN | LEFTOVER | TOP) | self.0 >> 32 & TOP
    }

    #[inline]
    pub const fn whole(value: i32) -> Self {
        if value == 0 {
            return Self::ZERO;
        }
        let zeros = value.unsigned_abs().leading_zeros();
        Self::new((value >> 31) as u8, 32 - zeros as i32, (value.unsigned_abs() << zeros) as u64)
    }

    /// `value` times two to the `scale`, rounded half up to 32 bits.
    #[inline]
    pub fn round(sign: u8, scale: i32, value: u64) -> Result<Self> {
        if value == 0 {
            return Ok(Self::ZERO);
        }
        let zeros = value.leading_zeros();
        let exponent = scale + 64 - zeros as i32;
        let mantissa = (((value << zeros) >> 31) + 1) >> 1;
        let carry = mantissa >> 32;
        if exponent <= -128 {
            Ok(Self::ZERO)
        } else if exponent + carry as i32 > 127 {
            Err(NumberError::Overflow)
        } else {
            Ok(Self::new(sign, exponent + carry as i32, mantissa >> carry))
        }
    }

    #[inline]
    pub fn mantissa(self) -> u64 {
        self.0 & 0xFFFF_FFFF
    }

    #[inline]
    pub fn exponent(self) -> i32 {
        i32::from((self.0 >> 32) as u8) - 128
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.exponent() == -128
    }

    #[inline]
    pub fn sign(self) -> u8 {
        (self.0 >> 56) as u8
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.sign() >= 0x80
    }

    /// An integer that orders as the value does.
    #[inline]
    pub fn rank(self) -> i64 {
        let magnitude = (self.0 & !(SIGN | LEFTOVER)) as i64;
        if self.is_negative() { -magnitude } else { magnitude }
    }

    #[inline]
    pub fn abs(self) -> Self {
        Self(self.0 & !SIGN)
    }

    #[inline]
    pub fn neg(self) -> Self {
        if self.is_zero() { self } else { Self(self.0 ^ SIGN) }
    }

    #[inline]
    fn signed(self) -> i64 {
        if self.is_negative() { -(self.mantissa() as i64) } else { self.mantissa() as i64 }
    }

    /// The whole number at or below it, saturated.
    #[inline]
    pub fn to_whole(self) -> i32 {
        match self.exponent() {
            32.. if self.is_negative() => i32::MIN,
            32.. => i32::MAX,
            exponent => (self.signed() >> (32 - exponent).min(63)) as i32,
        }
    }

    pub fn to_f64(self) -> f64 {
        self.signed() as f64 * 2f64.powi(self.exponent() - 32)
    }

    #[inline]
    pub fn floor(self) -> Self {
        if self.exponent() >= 32 { self } else { Self::whole(self.to_whole()) }
    }

    /// A sum of 40-bit mantissas, rounded.
    #[inline]
    fn sum(sign: u8, exponent: i32, sum: u64) -> Result<Self> {
        let leftover = if sum >= 1 << 40 { sum << 40 & LEFTOVER } else { 0 };
        Ok(Self(Self::round(sign, exponent - 40, sum)?.0 | leftover))
    }

    /// If the exponents are equal, the leftover bits of `other` extend `self`. In a difference
    /// that keeps the sign of `self`, they count as two units less themselves.
    #[inline]
    pub fn add(self, other: Self) -> Result<Self> {
        let (large, small) =
            if self.exponent() > other.exponent() { (self, other) } else { (other, self) };
        let gap = (large.exponent() - small.exponent()).min(63);
        let leftover = if gap == 0 { (other.0 & LEFTOVER) >> 40 } else { 0 };
        let (base, addend) = (large.mantissa() << 8, (small.mantissa() << 8) >> gap | leftover);
        let (sign, sum) = if large.is_negative() == small.is_negative() {
            (large.sign(), base + addend)
        } else if base >= addend {
            (large.sign(), base - addend)
        } else {
            (!large.sign(), addend - base + 2 * (leftover.wrapping_neg() & 0xFF))
        };
        Self::sum(sign, large.exponent(), sum)
    }

    #[inline]
    pub fn sub(self, other: Self) -> Result<Self> {
        self.add(other.neg())
    }

    /// The range is checked on the sum of the exponents, before the product is normalised.
    #[inline]
    pub fn mul(self, other: Self) -> Result<Self> {
        if self.exponent() + other.exponent() > 127 {
            return Err(NumberError::Overflow);
        }
        let product = self.mantissa() * other.mantissa();
        Self::round(self.sign() ^ other.sign(), self.exponent() + other.exponent() - 64, product)
    }

    /// The range is checked on the difference of the exponents. The smallest quotients lose
    /// their sign.
    #[inline]
    pub fn div(self, other: Self) -> Result<Self> {
        let exponent = self.exponent() - other.exponent();
        if other.is_zero() {
            return Err(NumberError::DivisionByZero);
        } else if exponent > 126 {
            return Err(NumberError::Overflow);
        }
        let (dividend, divisor) = (self.mantissa() << 32, other.mantissa());
        let quotient = (dividend / divisor) << 1 | u64::from(dividend % divisor * 2 >= divisor);
        Self::round(
            if exponent == -128 { 0 } else { self.sign() ^ other.sign() },
            exponent - 33,
            quotient,
        )
    }

    /// Times ten, which reaches nearer to the top of the range than [`Binary::mul`] does.
    #[inline]
    pub fn tenfold(self) -> Result<Self> {
        Self::sum(self.sign(), self.exponent() + 3, self.mantissa() * (256 + 64))
    }

    #[inline]
    pub fn tenth(self) -> Result<Self> {
        let tenth = self.abs().div(Self::whole(10))?;
        Ok(if self.is_negative() { tenth.neg() } else { tenth })
    }

    /// As it is once it has been stored and loaded.
    #[inline]
    pub const fn stored(self) -> Self {
        Self::unpack(self.pack())
    }

    /// The nearest float to a decimal constant of up to 19 digits.
    pub const fn constant(digits: i64, decimals: u32) -> Self {
        let zeros = (digits.unsigned_abs() as u128).leading_zeros();
        let value = ((digits.unsigned_abs() as u128) << zeros) / 10u128.pow(decimals);
        let length = 128 - value.leading_zeros();
        let mantissa = (((value >> (length - 33)) + 1) >> 1) as u64;
        Self::new((digits >> 63) as u8, length as i32 - zeros as i32, mantissa).stored()
    }
}
