//! The Dragon's elementary functions and RND.
//!
//! The polynomials are minimax ones of the kind in Hart, *Computer Approximations* (1968), highest
//! power first. Their last digits, and the order of the rounded steps, are those that reproduce
//! the stock ROM's results.

use super::binary::Binary;
use super::meter::{Meter, Metered};
use super::{NumberError, Result};

const fn c(digits: i64, decimals: u32) -> Binary {
    Binary::constant(digits, decimals)
}

const QUARTER: Binary = c(25, 2);
const TURN: Binary = c(62_831_853_069, 10);
const RIGHT_ANGLE: Binary = c(15_707_963_267, 10);
const ROOT_TWO: Binary = c(14_142_135_624, 10);
const ROOT_HALF: Binary = c(70_710_678_119, 11);
const LN_2: Binary = c(69_314_718_056, 11);
const LOG2_E: Binary = c(14_426_950_409, 10);

/// The sine of up to a quarter of a turn; odd powers.
const SIN: [Binary; 6] = [
    c(-14_381_390_672, 9),
    c(42_007_797_122, 9),
    c(-76_704_170_257, 9),
    c(81_605_223_686, 9),
    c(-41_341_702_104, 9),
    c(62_831_853_069, 10),
];
/// log2((1 + x) / (1 - x)); odd powers.
const LOG: [Binary; 4] =
    [c(43_425_594_189, 11), c(57_658_454_124, 11), c(96_180_075_919, 11), c(28_853_900_731, 10)];
/// Two to the power of a fraction.
const EXP: [Binary; 8] = [
    c(21_498_763_701, 15),
    c(14_352_314_037, 14),
    c(13_422_634_825, 13),
    c(96_140_170_135, 13),
    c(55_505_126_860, 12),
    c(24_022_638_460, 11),
    c(69_314_718_618, 11),
    Binary::ONE,
];
/// The arctangent of up to one; odd powers.
const ATN: [Binary; 12] = [
    c(-68_479_391_189, 14),
    c(48_509_421_558, 13),
    c(-16_111_701_843, 12),
    c(34_209_638_048, 12),
    c(-54_279_132_761, 12),
    c(72_457_196_540, 12),
    c(-89_802_395_378, 12),
    c(11_093_241_343, 11),
    c(-14_283_980_767, 11),
    c(19_999_912_049, 11),
    c(-33_333_331_568, 11),
    Binary::ONE,
];

impl Binary {
    fn polynomial(self, terms: &[Self], m: &mut impl Meter) -> Result<Self> {
        terms[1..].iter().try_fold(terms[0], |sum, &term| {
            let product = m.mul(self, sum)?;
            m.add(product, term)
        })
    }

    fn odd_polynomial(self, terms: &[Self], m: &mut impl Meter) -> Result<Self> {
        let even = m.mul(self, self)?.polynomial(terms, m)?;
        m.mul(self, even)
    }

    /// The angle within a quarter of a turn of zero that has the same sine, in turns, and whether
    /// the cosine was negative.
    fn fold(self, m: &mut impl Meter) -> Result<(Self, bool)> {
        let turns = m.div(self, TURN)?;
        let fraction = m.sub(turns, turns.floor())?;
        let short = m.sub(QUARTER, fraction)?;
        if !short.is_negative() {
            return Ok((m.sub(QUARTER, short)?, false));
        }
        let short = m.add(short, Self::HALF)?;
        Ok((m.sub(short.abs(), QUARTER)?, !short.is_negative()))
    }

    pub fn sin(self, m: &mut impl Meter) -> Result<Self> {
        self.fold(m)?.0.odd_polynomial(&SIN, m)
    }

    pub fn cos(self, m: &mut impl Meter) -> Result<Self> {
        m.add(RIGHT_ANGLE, self)?.sin(m)
    }

    pub fn tan(self, m: &mut impl Meter) -> Result<Self> {
        let (angle, negative) = self.fold(m)?;
        let cosine = m.sub(QUARTER, angle.abs())?.odd_polynomial(&SIN, m)?;
        let sine = angle.odd_polynomial(&SIN, m)?;
        m.div(sine, if negative { cosine.neg() } else { cosine }).or(Err(NumberError::Overflow))
    }

    pub fn atn(self, m: &mut impl Meter) -> Result<Self> {
        if self.is_negative() {
            self.neg().atn(m).map(Self::neg)
        } else if self.exponent() > 0 {
            let rest = m.div(Self::ONE, self)?.odd_polynomial(&ATN, m)?;
            m.sub(RIGHT_ANGLE, rest)
        } else {
            self.odd_polynomial(&ATN, m)
        }
    }

    pub fn log(self, m: &mut impl Meter) -> Result<Self> {
        if self.rank() <= 0 {
            return Err(NumberError::IllegalFunctionCall);
        }
        let below = m.add(Self::new(0, 0, self.mantissa()), ROOT_HALF)?;
        let quotient = m.div(ROOT_TWO, below)?;
        let series = m.sub(Self::ONE, quotient)?.odd_polynomial(&LOG, m)?;
        let fraction = m.sub(series, Self::HALF)?;
        let binary = m.add(fraction, Self::whole(self.exponent()))?;
        m.mul(LN_2, binary)
    }

    pub fn exp(self, m: &mut impl Meter) -> Result<Self> {
        let power = m.mul(LOG2_E, self)?;
        match power.to_whole() {
            ..=-128 => Ok(Self::ZERO),
            127.. => Err(NumberError::Overflow),
            whole => {
                let value = m.sub(power, power.floor())?.polynomial(&EXP, m)?;
                Self::round(0, value.exponent() + whole - 32, value.mantissa())
            }
        }
    }

    /// Always through LOG and EXP, so 3^2 is not quite 9.
    pub fn pow(self, power: Self, m: &mut impl Meter) -> Result<Self> {
        match (power.rank(), self.is_zero()) {
            (0, _) => Ok(Self::ONE),
            (..0, true) => Err(NumberError::DivisionByZero),
            // It clears the power's exponent with the byte of its sign, which need not be zero.
            (_, true) if power.sign() == 0 => Ok(Self::ZERO),
            (_, true) => Ok(Self::new(0, i32::from(power.sign()) - 128, power.mantissa())),
            _ if self.is_negative() && power.floor().rank() == power.rank() => {
                let odd = power.exponent() < 32 && power.to_whole() & 1 == 1;
                self.neg().pow(power, m).map(|value| if odd { value.neg() } else { value })
            }
            _ => {
                let logarithm = self.log(m)?;
                m.mul(power, logarithm)?.exp(m)
            }
        }
    }

    pub fn sqr(self, m: &mut impl Meter) -> Result<Self> {
        self.pow(Self::HALF, m)
    }

    /// A linear congruential generator on 32 bits, which a negative argument seeds with its
    /// mantissa. A byte of the product's upper half fills out the fraction.
    pub fn rnd(self, state: &mut [u8; 8]) -> Result<Self> {
        let stored = u32::from_be_bytes([state[1], state[2], state[3], state[4]]);
        let seed = if self.is_negative() { self.mantissa() } else { stored.into() };
        let product = seed * 0x40E6_4DAB;
        let next = (product as u32).wrapping_add(0x05B0_658B);
        state[1..5].copy_from_slice(&next.to_be_bytes());
        let fraction = Self::round(0, -40, u64::from(next) << 8 | (product >> 40) & 0xFF)?;
        if self.rank() <= 0 {
            Ok(fraction)
        } else {
            Ok(fraction.mul(self.floor())?.add(Self::ONE)?.floor())
        }
    }
}
