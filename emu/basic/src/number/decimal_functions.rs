//! The MSX's elementary functions and RND.
//!
//! The polynomials are minimax ones of the kind in Hart, *Computer Approximations* (1968), highest
//! power first. Their last digits, and the order of the rounded steps, are those that reproduce
//! the stock ROM's results.

use super::decimal::{Decimal, TEN};
use super::meter::{Meter, Metered};
use super::{NumberError, Result};

const fn c(digits: i64, exponent: i32) -> Decimal {
    Decimal::constant(digits, exponent)
}

const QUARTER: Decimal = c(25_000_000_000_000, 0);
const TURNS_PER_RADIAN: Decimal = c(15_915_494_309_190, 0);
const RIGHT_ANGLE: Decimal = c(15_707_963_267_949, 1);
const THIRTY_DEGREES: Decimal = c(52_359_877_559_830, 0);
const TAN_FIFTEEN_DEGREES: Decimal = c(26_794_919_243_112, 0);
const ROOT_THREE: Decimal = c(17_320_508_075_689, 1);
const ROOT_TEN: Decimal = c(31_622_776_601_684, 1);
const LN_10: Decimal = c(23_025_850_929_940, 1);
const LOG10_E: Decimal = c(43_429_448_190_324, 0);
const TWICE_LOG10_E: Decimal = c(86_858_896_380_650, 0);

/// The sine of up to a quarter of a turn; odd powers.
const SIN: [Decimal; 8] = [
    c(-69_215_692_291_809, 0),
    c(38_172_886_385_771, 1),
    c(-15_094_499_474_801, 2),
    c(42_058_689_667_355, 2),
    c(-76_705_859_683_291, 2),
    c(81_605_249_275_513, 2),
    c(-41_341_702_240_398, 2),
    c(62_831_853_071_796, 1),
];
/// The arctangent up to fifteen degrees; odd powers.
const ATN: [Decimal; 8] = [
    c(-52_086_939_040_000, -1),
    c(75_307_149_134_800, -1),
    c(-90_813_432_247_050, -1),
    c(11_110_794_184_029, 0),
    c(-14_285_708_554_884, 0),
    c(19_999_999_948_967, 0),
    c(-33_333_333_333_160, 0),
    Decimal::ONE,
];
/// With the next, the terms of log10((1 + x) / (1 - x)) after the first, over x cubed.
const LOG_ABOVE: [Decimal; 4] = [
    c(-71_433_382_153_226, 0),
    c(62_503_651_127_908, 1),
    c(-13_682_370_241_503, 2),
    c(85_167_319_872_389, 1),
];
const LOG_BELOW: [Decimal; 5] = [
    Decimal::ONE,
    c(-13_210_478_350_156, 2),
    c(47_925_256_043_873, 2),
    c(-64_906_682_740_943, 2),
    c(29_415_750_172_323, 2),
];
/// Ten to a power of up to a half is (even + odd) / (even - odd).
const EXP_ODD: [Decimal; 3] =
    [c(18_312_360_159_275, 2), c(83_140_672_129_371, 3), c(51_780_919_915_162, 4)];
const EXP_EVEN: [Decimal; 4] =
    [Decimal::ONE, c(15_937_415_236_031, 3), c(27_093_169_408_516, 4), c(44_976_335_574_058, 4)];

impl Decimal {
    /// A polynomial in the square of this number.
    fn even_polynomial(self, terms: &[Self], m: &mut impl Meter) -> Result<Self> {
        m.mul(self, self)?.polynomial(terms, m)
    }

    fn polynomial(self, terms: &[Self], m: &mut impl Meter) -> Result<Self> {
        terms[1..].iter().try_fold(terms[0], |sum, &term| {
            let product = m.mul(sum, self)?;
            m.add(product, term)
        })
    }

    fn odd_polynomial(self, terms: &[Self], m: &mut impl Meter) -> Result<Self> {
        let even = self.even_polynomial(terms, m)?;
        m.mul(even, self)
    }

    fn sin_of_turns(self, m: &mut impl Meter) -> Result<Self> {
        if self.is_negative() {
            return self.neg().sin_of_turns(m).map(Self::neg);
        }
        let fraction = m.sub(self, self.floor())?;
        let folded = match (fraction.exponent(), fraction.digits() / TEN[12]) {
            (0, 75..) => m.sub(fraction, Self::ONE)?,
            (0, 25..) => m.sub(Self::HALF, fraction)?,
            _ => fraction,
        };
        folded.odd_polynomial(&SIN, m)
    }

    pub fn sin(self, m: &mut impl Meter) -> Result<Self> {
        m.mul(self, TURNS_PER_RADIAN)?.sin_of_turns(m)
    }

    pub fn cos(self, m: &mut impl Meter) -> Result<Self> {
        let turns = m.mul(self, TURNS_PER_RADIAN)?;
        m.sub(QUARTER, turns.abs())?.sin_of_turns(m)
    }

    pub fn tan(self, m: &mut impl Meter) -> Result<Self> {
        let (sine, cosine) = (self.sin(m)?, self.cos(m)?);
        m.div(sine, cosine).or(Err(NumberError::Overflow))
    }

    fn atn_of_fraction(self, m: &mut impl Meter) -> Result<Self> {
        if self.rank() <= TAN_FIFTEEN_DEGREES.rank() {
            return self.odd_polynomial(&ATN, m);
        }
        let scaled = m.mul(self, ROOT_THREE)?;
        let (above, below) = (m.sub(scaled, Self::ONE)?, m.add(self, ROOT_THREE)?);
        let turned = m.div(above, below)?.odd_polynomial(&ATN, m)?;
        m.add(turned, THIRTY_DEGREES)
    }

    pub fn atn(self, m: &mut impl Meter) -> Result<Self> {
        if self.is_zero() {
            Ok(self)
        } else if self.is_negative() {
            self.neg().atn(m).map(Self::neg)
        } else if self.exponent() > 0 {
            let rest = m.div(Self::ONE, self)?.atn_of_fraction(m)?;
            m.sub(RIGHT_ANGLE, rest)
        } else {
            self.atn_of_fraction(m)
        }
    }

    pub fn log(self, m: &mut impl Meter) -> Result<Self> {
        if self.rank() <= 0 {
            return Err(NumberError::IllegalFunctionCall);
        }
        let kept = i32::from(self.digits() <= ROOT_TEN.digits());
        let near_one = Self::constant(self.digits() as i64, kept);
        let (less, more) = (m.sub(near_one, Self::ONE)?, m.add(near_one, Self::ONE)?);
        let ratio = m.div(less, more)?;
        let square = m.mul(ratio, ratio)?;
        let (above, below) = (square.polynomial(&LOG_ABOVE, m)?, square.polynomial(&LOG_BELOW, m)?);
        let rest = m.div(above, below)?;
        let rest = m.mul(rest, square)?;
        let series = m.add(rest, TWICE_LOG10_E)?;
        let fraction = m.mul(series, ratio)?;
        let common = m.add(fraction, Self::whole(self.exponent() - kept))?;
        m.mul(common, LN_10)
    }

    /// A negative fraction is not brought within a half, so its result is good to nine digits only.
    pub fn exp(self, m: &mut impl Meter) -> Result<Self> {
        let power = m.mul(self, LOG10_E)?;
        let whole = match power.to_whole() {
            -32768..-128 => return Ok(Self::ZERO),
            whole @ -128..128 => whole,
            _ => return Err(NumberError::Overflow),
        };
        let fraction = m.sub(power, Self::whole(whole))?;
        let upper = fraction.rank() > Self::HALF.rank();
        let fraction = if upper { m.sub(fraction, Self::HALF)? } else { fraction };
        let odd = fraction.odd_polynomial(&EXP_ODD, m)?;
        let even = fraction.even_polynomial(&EXP_EVEN, m)?;
        let (above, below) = (m.add(even, odd)?, m.sub(even, odd)?);
        let value = m.div(above, below)?;
        let value = if upper { m.mul(value, ROOT_TEN)? } else { value };
        Self::round(false, value.exponent() + whole - 14, value.digits())
    }

    /// By squaring for a power that is a 16-bit integer, else through LOG and EXP. The meter sees
    /// only the second way, as the first is partly done in integers.
    pub fn pow(self, power: Self, m: &mut impl Meter) -> Result<Self> {
        match (power.rank(), self.is_zero()) {
            (0, _) => return Ok(Self::ONE),
            (..0, true) => return Err(NumberError::DivisionByZero),
            (_, true) => return Ok(Self::ZERO),
            _ => {}
        }
        let whole = i16::try_from(power.to_whole()).ok().filter(|_| power.floor() == power);
        let Some(whole) = whole else {
            let logarithm = self.log(m)?;
            return m.mul(logarithm, power)?.exp(m);
        };
        let (mut square, mut product) = (self, Self::ONE);
        for bit in 0..=whole.unsigned_abs().ilog2() {
            if bit > 0 {
                square = square.mul(square)?;
            }
            if (whole.unsigned_abs() >> bit) & 1 == 1 {
                product = product.mul(square)?;
            }
        }
        if whole < 0 { Self::ONE.div(product).or(Err(NumberError::Overflow)) } else { Ok(product) }
    }

    /// Seven steps of Newton's method. The last digit can swing between steps, so the first
    /// guess matters: half the exponent, and a quarter of the first BCD byte's bits, plus one tenth.
    pub fn sqr(self, m: &mut impl Meter) -> Result<Self> {
        match self.rank() {
            ..0 => return Err(NumberError::IllegalFunctionCall),
            0 => return Ok(self),
            _ => {}
        }
        let first = (self.pack() >> 48) & 0xFF;
        let digits =
            (((first >> 6) + 1) * 10 + ((first >> 2) & 3)) * TEN[12] + self.digits() % TEN[12];
        (0..7).try_fold(Self::constant(digits as i64, (self.exponent() + 1) >> 1), |guess, _| {
            let quotient = m.div(self, guess)?;
            let sum = m.add(quotient, guess)?;
            m.mul(sum, Self::HALF)
        })
    }

    /// A linear congruential generator on 14 digits. A negative argument seeds it with its own
    /// digits, and zero repeats the last number.
    pub fn rnd(self, state: &mut [u8; 8]) -> Self {
        let mut digits = Self::digits_of(u64::from_be_bytes(*state)) % TEN[14];
        if !self.is_zero() {
            let seed = if self.is_negative() { self.digits() } else { digits };
            digits = ((u128::from(seed) * 21_132_486_540_519 + 14_389_820_420_821)
                % u128::from(TEN[14])) as u64;
            state[1..].copy_from_slice(&Self(digits).pack().to_be_bytes()[1..]);
        }
        Self::round(false, -14, digits).expect("a fraction is in range")
    }
}
