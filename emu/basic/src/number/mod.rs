//! The numbers of both BASICs, computed with integers only.
//!
//! MSX BASIC has 16-bit integers and decimal floats of 6 and 14 digits. Its arithmetic on floats
//! is always done in 14 digits. Dragon BASIC has one type, a five-byte binary float, which every
//! operation rounds.

mod binary;
mod binary_functions;
mod decimal;
mod decimal_functions;
mod format;
mod meter;
mod parse;
#[cfg(test)]
mod tests;
mod using;

use std::cmp::Ordering;

use crate::Dialect;
use binary::Binary;
use decimal::Decimal;
pub use format::Printed;
pub use meter::Meter;
pub use using::Field;

/// Why an operation has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    /// `Overflow`, or `?OV ERROR`.
    Overflow,
    /// `Division by zero`, or `?/0 ERROR`.
    DivisionByZero,
    /// `Illegal function call`, or `?FC ERROR`.
    IllegalFunctionCall,
    /// `Syntax error`, or `?SN ERROR`, from a malformed literal.
    Syntax,
}

type Result<T> = std::result::Result<T, NumberError>;

/// A numeric type. Its value is its size in a variable, which on the MSX is also its type code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// MSX `%`.
    Integer = 2,
    /// MSX `!`.
    Single = 4,
    /// The Dragon's only type.
    Binary = 5,
    /// MSX `#`.
    Double = 8,
}

impl Kind {
    /// Bytes in a variable.
    #[inline]
    pub const fn size(self) -> usize {
        self as usize
    }
}

/// A number of either dialect. `==` compares representations; [`Number::compare`] compares values.
///
/// The operands of an operation belong to one dialect, and so does its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    kind: Kind,
    bits: u64,
}

impl From<Binary> for Number {
    #[inline]
    fn from(value: Binary) -> Self {
        Self { kind: Kind::Binary, bits: value.0 }
    }
}

impl From<Decimal> for Number {
    #[inline]
    fn from(value: Decimal) -> Self {
        Self { kind: Kind::Double, bits: value.0 }
    }
}

/// Construction, storage and conversion.
impl Number {
    /// An MSX integer.
    #[inline]
    pub const fn integer(value: i16) -> Self {
        Self { kind: Kind::Integer, bits: value as u16 as u64 }
    }

    /// Zero of a type.
    #[inline]
    pub const fn zero(kind: Kind) -> Self {
        Self { kind, bits: 0 }
    }

    /// A whole number. On the MSX it is an integer if it fits, else a single, else a double.
    #[inline]
    pub fn whole(dialect: Dialect, value: i32) -> Self {
        match (dialect, i16::try_from(value)) {
            (Dialect::Dragon, _) => Binary::whole(value).into(),
            (Dialect::Msx, Ok(small)) => Self::integer(small),
            (Dialect::Msx, Err(_)) if value.unsigned_abs() < 1_000_000 => {
                Self::single(Decimal::whole(value))
            }
            (Dialect::Msx, Err(_)) => Decimal::whole(value).into(),
        }
    }

    /// The result of a comparison: -1 or 0.
    #[inline]
    pub fn truth(dialect: Dialect, holds: bool) -> Self {
        Self::whole(dialect, -i32::from(holds))
    }

    #[inline]
    const fn single(value: Decimal) -> Self {
        Self { kind: Kind::Single, bits: value.0 }
    }

    /// Its type.
    #[inline]
    pub const fn kind(self) -> Kind {
        self.kind
    }

    #[inline]
    fn dialect(self) -> Dialect {
        if self.kind == Kind::Binary { Dialect::Dragon } else { Dialect::Msx }
    }

    #[inline]
    fn small(self) -> i32 {
        i32::from(self.bits as i16)
    }

    #[inline]
    fn binary(self) -> Binary {
        Binary(self.bits)
    }

    #[inline]
    fn decimal(self) -> Decimal {
        if self.kind == Kind::Integer { Decimal::whole(self.small()) } else { Decimal(self.bits) }
    }

    /// Reads a variable or the body of an MSX token. Bytes past the type's size are ignored.
    #[inline(always)]
    pub fn from_bytes(kind: Kind, bytes: [u8; 8]) -> Self {
        let word = u64::from_be_bytes(bytes);
        match kind {
            Kind::Integer => Self::integer(i16::from_le_bytes([bytes[0], bytes[1]])),
            Kind::Single => Self::single(Decimal::unpack(word & !0xFFFF_FFFF)),
            Kind::Double => Decimal::unpack(word).into(),
            Kind::Binary => Binary::unpack(word >> 24).into(),
        }
    }

    /// Its stored form, in the first `kind().size()` bytes. The rest are zero.
    #[inline(always)]
    pub fn to_bytes(self) -> [u8; 8] {
        match self.kind {
            Kind::Integer => self.bits.to_le_bytes(),
            Kind::Single | Kind::Double => Decimal(self.bits).pack().to_be_bytes(),
            Kind::Binary => (self.binary().pack() << 24).to_be_bytes(),
        }
    }

    /// Appends the MSX token of a decimal literal, which is never negative.
    pub fn push_token(self, tokens: &mut Vec<u8>) {
        let bytes = self.to_bytes();
        let (token, size) = match (self.kind, self.small()) {
            (Kind::Integer, 0..=9) => (0x11 + bytes[0], 0),
            (Kind::Integer, 10..=255) => (0x0F, 1),
            (Kind::Integer, _) => (0x1C, 2),
            (Kind::Single, _) => (0x1D, 4),
            _ => (0x1F, 8),
        };
        tokens.push(token);
        tokens.extend(&bytes[..size]);
    }

    /// CINT, CSNG, CDBL, or the conversion on assignment. A Dragon number stays as it is.
    #[inline]
    pub fn convert(self, kind: Kind) -> Result<Self> {
        match (self.kind, kind) {
            (from, to) if from == to => Ok(self),
            (Kind::Binary, _) | (_, Kind::Binary) => Ok(self),
            (_, Kind::Integer) => self.to_integer().map(Self::integer),
            (_, Kind::Single) => self.decimal().to_single().map(Self::single),
            (_, Kind::Double) => Ok(self.decimal().into()),
        }
    }

    /// The same for the counter of NEXT, where a single is cut to six digits and not rounded.
    #[inline]
    pub fn truncate(self, kind: Kind) -> Result<Self> {
        if kind == Kind::Single {
            Ok(Self::single(self.decimal().six_digits()))
        } else {
            self.convert(kind)
        }
    }

    /// The whole part, saturated. The MSX cuts towards zero and the Dragon rounds down.
    #[inline]
    pub fn to_whole(self) -> i32 {
        match self.kind {
            Kind::Integer => self.small(),
            Kind::Binary => self.binary().to_whole(),
            _ => Decimal(self.bits).to_whole(),
        }
    }

    #[inline]
    fn range_error(self) -> NumberError {
        if self.kind == Kind::Binary {
            NumberError::IllegalFunctionCall
        } else {
            NumberError::Overflow
        }
    }

    /// A signed 16-bit argument.
    #[inline]
    pub fn to_integer(self) -> Result<i16> {
        i16::try_from(self.to_whole()).map_err(|_| self.range_error())
    }

    /// An argument from 0 to 255.
    #[inline]
    pub fn to_byte(self) -> Result<u8> {
        u8::try_from(self.to_integer()?).map_err(|_| NumberError::IllegalFunctionCall)
    }

    /// An address: 0 to 65535 on the Dragon, and from -32768 on the MSX. The MSX rounds a positive
    /// one to six digits, and makes one from 32768 negative first, so that its fraction rounds up.
    #[inline]
    pub fn to_address(self) -> Result<u16> {
        let rounds = self.kind == Kind::Double && self.decimal().six_digits() != self.decimal();
        let number = if rounds && self.sign() > 0 { self.convert(Kind::Single)? } else { self };
        match (number.to_whole(), self.dialect()) {
            (whole @ 32768..=65535, Dialect::Msx) => {
                Ok((whole + i32::from(number.int() != number)) as u16)
            }
            (whole @ 0..=65535, _) | (whole @ -32768..0, Dialect::Msx) => Ok(whole as u16),
            _ => Err(self.range_error()),
        }
    }

    /// The nearest host float, for observers only.
    pub fn to_f64(self) -> f64 {
        if self.kind == Kind::Binary { self.binary().to_f64() } else { self.decimal().to_f64() }
    }
}

/// Operators.
impl Number {
    /// Whether it is zero, which IF takes as false.
    #[inline(always)]
    pub fn is_zero(self) -> bool {
        match self.kind {
            Kind::Integer => self.small() == 0,
            Kind::Binary => self.binary().is_zero(),
            _ => Decimal(self.bits).is_zero(),
        }
    }

    /// -1, 0 or 1.
    #[inline]
    pub fn sign(self) -> i8 {
        match self.kind {
            Kind::Integer => self.small().signum() as i8,
            Kind::Binary => self.binary().rank().signum() as i8,
            _ => Decimal(self.bits).rank().signum() as i8,
        }
    }

    #[inline]
    fn both_integers(self, other: Self) -> bool {
        self.kind == Kind::Integer && other.kind == Kind::Integer
    }

    /// The order of two values.
    #[inline]
    pub fn compare(self, other: Self) -> Ordering {
        if self.kind == Kind::Binary {
            self.binary().rank().cmp(&other.binary().rank())
        } else if self.both_integers(other) {
            self.small().cmp(&other.small())
        } else {
            self.decimal().rank().cmp(&other.decimal().rank())
        }
    }

    /// Unary minus.
    #[inline]
    pub fn neg(self) -> Self {
        match self.kind {
            Kind::Integer => Self::whole(Dialect::Msx, -self.small()),
            Kind::Binary => self.binary().neg().into(),
            kind => Self { kind, bits: Decimal(self.bits).neg().0 },
        }
    }

    #[inline]
    fn promoted(value: i32) -> Self {
        i16::try_from(value).map_or_else(|_| Decimal::whole(value).into(), Self::integer)
    }

    /// `+`.
    #[inline]
    pub fn add(self, other: Self) -> Result<Self> {
        if self.kind == Kind::Binary {
            self.binary().add(other.binary()).map(Self::from)
        } else if self.both_integers(other) {
            Ok(Self::promoted(self.small() + other.small()))
        } else {
            self.decimal().add(other.decimal()).map(Self::from)
        }
    }

    /// `-`. The MSX cannot negate the integer -32768 here, and adds it to one that is not negative.
    #[inline]
    pub fn sub(self, other: Self) -> Result<Self> {
        if self.kind == Kind::Binary {
            self.binary().sub(other.binary()).map(Self::from)
        } else if self.both_integers(other) {
            let (left, right) = (self.small(), other.small());
            Ok(Self::promoted(if right == -32768 && left >= 0 {
                left + right
            } else {
                left - right
            }))
        } else {
            self.decimal().sub(other.decimal()).map(Self::from)
        }
    }

    /// `*`.
    #[inline]
    pub fn mul(self, other: Self) -> Result<Self> {
        if self.kind == Kind::Binary {
            self.binary().mul(other.binary()).map(Self::from)
        } else if self.both_integers(other) {
            Ok(Self::promoted(self.small() * other.small()))
        } else {
            self.decimal().mul(other.decimal()).map(Self::from)
        }
    }

    /// `/`.
    #[inline]
    pub fn div(self, other: Self) -> Result<Self> {
        if self.kind == Kind::Binary {
            self.binary().div(other.binary()).map(Self::from)
        } else {
            self.decimal().div(other.decimal()).map(Self::from)
        }
    }

    /// `^`.
    pub fn pow(self, other: Self, meter: &mut impl Meter) -> Result<Self> {
        if self.kind == Kind::Binary {
            self.binary().pow(other.binary(), meter).map(Self::from)
        } else {
            self.decimal().pow(other.decimal(), meter).map(Self::from)
        }
    }

    #[inline]
    fn divide_integers(self, other: Self, part: fn(i32, i32) -> Option<i32>) -> Result<Self> {
        let result = part(self.to_integer()?.into(), other.to_integer()?.into());
        Ok(Self::whole(self.dialect(), result.ok_or(NumberError::DivisionByZero)?))
    }

    /// `\`.
    #[inline]
    pub fn int_div(self, other: Self) -> Result<Self> {
        self.divide_integers(other, i32::checked_div)
    }

    /// MOD.
    #[inline]
    pub fn modulo(self, other: Self) -> Result<Self> {
        self.divide_integers(other, i32::checked_rem)
    }

    /// The sum of a float's decimal digits, or the count of its one bits. The stock ROMs' time
    /// grows with this figure for the quotient of `/`.
    #[inline]
    pub fn weight(self) -> u32 {
        match self.kind {
            Kind::Binary => self.binary().mantissa().count_ones(),
            _ => self.decimal().digit_sum(),
        }
    }
}

/// Functions.
impl Number {
    /// ABS.
    #[inline]
    pub fn abs(self) -> Self {
        if self.sign() < 0 { self.neg() } else { self }
    }

    /// SGN.
    #[inline]
    pub fn sgn(self) -> Self {
        Self::whole(self.dialect(), self.sign().into())
    }

    /// INT.
    #[inline]
    pub fn int(self) -> Self {
        match self.kind {
            Kind::Integer => self,
            Kind::Binary => self.binary().floor().into(),
            kind => Self { kind, bits: Decimal(self.bits).floor().0 },
        }
    }

    /// FIX.
    #[inline]
    pub fn fix(self) -> Self {
        if self.sign() < 0 { self.neg().int().neg() } else { self.int() }
    }

    fn apply<M: Meter>(
        self,
        meter: &mut M,
        binary: fn(Binary, &mut M) -> Result<Binary>,
        decimal: fn(Decimal, &mut M) -> Result<Decimal>,
    ) -> Result<Self> {
        if self.kind == Kind::Binary {
            binary(self.binary(), meter).map(Self::from)
        } else {
            decimal(self.decimal(), meter).map(Self::from)
        }
    }

    /// SQR.
    pub fn sqr(self, meter: &mut impl Meter) -> Result<Self> {
        self.apply(meter, Binary::sqr, Decimal::sqr)
    }

    /// LOG.
    pub fn log(self, meter: &mut impl Meter) -> Result<Self> {
        self.apply(meter, Binary::log, Decimal::log)
    }

    /// EXP.
    pub fn exp(self, meter: &mut impl Meter) -> Result<Self> {
        self.apply(meter, Binary::exp, Decimal::exp)
    }

    /// SIN.
    pub fn sin(self, meter: &mut impl Meter) -> Result<Self> {
        self.apply(meter, Binary::sin, Decimal::sin)
    }

    /// COS.
    pub fn cos(self, meter: &mut impl Meter) -> Result<Self> {
        self.apply(meter, Binary::cos, Decimal::cos)
    }

    /// TAN.
    pub fn tan(self, meter: &mut impl Meter) -> Result<Self> {
        self.apply(meter, Binary::tan, Decimal::tan)
    }

    /// ATN.
    pub fn atn(self, meter: &mut impl Meter) -> Result<Self> {
        self.apply(meter, Binary::atn, Decimal::atn)
    }

    /// RND of this argument. `state` holds the guest's bytes that [`Seed`] describes.
    pub fn rnd(self, state: &mut [u8; 8]) -> Result<Self> {
        if self.kind == Kind::Binary {
            self.binary().rnd(state).map(Self::from)
        } else {
            Ok(self.decimal().rnd(state).into())
        }
    }
}

/// Where RND keeps its state in guest RAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed {
    /// The address of the first byte.
    pub address: u16,
    /// Its bytes after a cold start; on the MSX also after RUN, NEW and CLEAR.
    pub initial: &'static [u8],
}

impl Seed {
    /// The state of a dialect's generator.
    pub const fn of(dialect: Dialect) -> Self {
        match dialect {
            Dialect::Msx => {
                Self { address: 0xF857, initial: &[0x00, 0x40, 0x64, 0x96, 0x51, 0x37, 0x23, 0x58] }
            }
            Dialect::Dragon => Self { address: 0x0115, initial: &[0x80, 0x4F, 0xC7, 0x52, 0x59] },
        }
    }
}
