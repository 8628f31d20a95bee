//! What operators and conversions cost for their operands.

use super::Vm;
use crate::cost::{Cost, formatting};
use crate::error::Result;
use crate::number::{Kind, Meter, Number};

/// The number of bits up to the highest one that is set.
#[inline]
fn bits(value: u16) -> u32 {
    u16::BITS - value.leading_zeros()
}

/// A float's stored mantissa, first byte highest.
#[inline]
fn mantissa(number: Number) -> u64 {
    u64::from_be_bytes(number.to_bytes()) << 8 | u64::from(number.kind() == Kind::Binary) << 63
}

/// The bytes of a float's mantissa, up to the last that is not zero.
#[inline]
fn mantissa_len(number: Number) -> u32 {
    8 - mantissa(number).trailing_zeros() / 8
}

/// A number as an integer, if that loses nothing.
fn whole(number: Number) -> Option<i16> {
    number.to_integer().ok().filter(|_| number.int().compare(number).is_eq())
}

impl Vm<'_> {
    #[inline(always)]
    pub(super) fn charge_fix(&mut self, number: Number, magnitude: u16) {
        let shifts = match number.kind() {
            Kind::Integer => return,
            Kind::Binary if magnitude == 0 => return,
            // The Dragon shifts by whole bytes, and then by the bits that are left.
            Kind::Binary => (16 - bits(magnitude)) % 8,
            _ => number.stored_exponent().saturating_sub(64).into(),
        };
        self.charge_all([(Cost::ToInteger, 1), (Cost::ToIntegerBit, shifts)]);
    }

    /// Charges for INT or FIX.
    #[inline]
    pub fn charge_rounding(&mut self, number: Number) {
        if number.kind() != Kind::Integer && !number.is_zero() {
            self.charge(Cost::FunctionFloat, 1);
            if number.kind() == Kind::Binary && number.stored_exponent() > 128 {
                self.charge(
                    Cost::FunctionShift,
                    u32::from(number.stored_exponent().wrapping_neg() % 8),
                );
            }
        }
    }

    /// Charges for turning a number into text.
    pub fn charge_format(&mut self, number: Number) {
        self.charge_all(formatting(number));
    }

    /// Charges for turning a line's number into text.
    pub fn charge_line_number(&mut self, line: u16) {
        if self.is_msx() {
            self.charge(Cost::LineShown, 1);
        } else {
            self.charge_format(Number::whole(self.dialect, line.into()));
        }
    }

    /// Charges for an operator that works on MSX floats.
    #[inline(always)]
    pub(super) fn charge_floats(&mut self, left: Number, right: Number) {
        let is_double = left.kind() == Kind::Double || right.kind() == Kind::Double;
        let cost = if is_double { Cost::OperatorDouble } else { Cost::OperatorSingle };
        self.charge(cost, self.is_msx().into());
    }

    /// Charges for making a float of an integer.
    #[inline(always)]
    pub(super) fn charge_float(&mut self, integer: Number) {
        let magnitude = integer.to_whole().unsigned_abs() as u16;
        if magnitude != 0 {
            let zeros =
                [10, 100, 1000, 10_000].iter().take_while(|&&ten| magnitude.is_multiple_of(ten));
            self.charge_all([
                (Cost::ToFloat, 1),
                (Cost::ToFloatBit, bits(magnitude)),
                (Cost::ToFloatPlace, 5 - zeros.count() as u32),
            ]);
        }
    }

    /// The same for a word of the workspace, which only the Dragon takes longer over than others.
    #[inline(always)]
    pub(super) fn charge_unsigned(&mut self, word: u16) {
        self.charge(Cost::Unsigned, 1);
        if !self.is_msx() {
            self.charge(Cost::ToFloatBit, (16 - bits(word)) % 8);
        }
    }

    /// Charges for starting again in floats, as a result is too large for an integer.
    #[cold]
    fn charge_overflow(&mut self, cost: Cost, operands: [Number; 2]) {
        self.charge(cost, 1);
        operands.into_iter().for_each(|operand| self.charge_float(operand));
    }

    /// Charges for a sum or difference, and gives it back.
    #[inline(always)]
    pub(super) fn summed(&mut self, left: Number, right: Number, sum: Number) -> Number {
        if left.kind() == Kind::Integer {
            if sum.kind() != Kind::Integer {
                self.charge_overflow(Cost::AddOver, [left, right]);
            }
        } else if !left.is_zero() && !right.is_zero() {
            let (left, right) = (left.stored_exponent(), right.stored_exponent());
            let all = if self.is_msx() { 1 } else { 7 };
            let lost = if sum.is_zero() {
                all
            } else {
                left.max(right).saturating_sub(sum.stored_exponent())
            };
            let gap = u32::from(left.abs_diff(right));
            // The Dragon shifts by a whole byte in the time of two bits.
            let shifts = if self.is_msx() { gap.min(1) } else { gap % 8 + gap / 8 * 2 };
            self.charge_all([
                (Cost::Add, 1),
                (Cost::AddSwap, (left < right).into()),
                (Cost::AddOdd, gap % 2),
                (Cost::AddShift, shifts),
                (Cost::AddLost, (lost % 8).into()),
            ]);
        }
        sum
    }

    /// Charges for a product of operands that have not yet been converted.
    #[inline]
    pub(super) fn charge_product(&mut self, left: Number, right: Number) {
        if left.kind() == Kind::Integer && right.kind() == Kind::Integer {
            self.charge(Cost::MultiplyInteger, 1);
            if i16::try_from(left.to_whole() * right.to_whole()).is_ok() {
                return;
            }
            self.charge_overflow(Cost::MultiplyOver, [left, right]);
        }
        if !left.is_zero() && !right.is_zero() {
            // The MSX takes the operands in the other order unless one is a double.
            let is_narrow = |factor: Number| matches!(factor.kind(), Kind::Integer | Kind::Single);
            let multiplier = if is_narrow(left) && is_narrow(right) { left } else { right };
            let multiplier = multiplier.convert(Kind::Double).unwrap_or(multiplier);
            self.charge_all([
                (Cost::Multiply, 1),
                (Cost::MultiplyOne, mantissa(multiplier).count_ones()),
                (Cost::MultiplyByte, mantissa_len(multiplier)),
            ]);
        }
    }

    #[inline]
    pub(super) fn charge_quotient(&mut self, right: Number, quotient: Number) {
        if !quotient.is_zero() {
            let (weight, len) = (quotient.weight(), mantissa_len(right));
            self.charge_all([
                (Cost::Divide, 1),
                (Cost::DivideWeight, weight),
                (Cost::DivideArea, weight * len),
                (Cost::DivisorByte, len),
                (Cost::DivideByte, mantissa_len(quotient)),
            ]);
        }
    }

    /// Charges for the multiplications by which the MSX raises a number to a whole power.
    fn charge_squaring(&mut self, base: Number, power: i16) -> Result {
        let base = whole(base).map_or(base, Number::integer);
        self.charge_all([
            (Cost::RaiseWhole, 1),
            (Cost::RaiseFloat, u32::from(base.kind() != Kind::Integer)),
        ]);
        let (mut square, mut product) = (base, Number::integer(1));
        for bit in 0..bits(power.unsigned_abs()) {
            self.charge(Cost::RaiseStep, 1);
            if bit > 0 {
                self.charge_product(square, square);
                square = square.mul(square)?;
            }
            if power.unsigned_abs() >> bit & 1 != 0 {
                // The square is the multiplier, whatever the types.
                let integers = square.kind() == Kind::Integer && product.kind() == Kind::Integer;
                let (left, right) = if integers { (square, product) } else { (product, square) };
                self.charge_product(left, right);
                product = product.mul(square)?;
            }
        }
        if power < 0 {
            self.divide(Number::integer(1), product)?;
        }
        Ok(())
    }

    /// Charges for what a [`Meter`] does not see of `^`.
    pub(super) fn charge_power(&mut self, left: Number, right: Number) {
        let tested = left.kind() != Kind::Integer || right.kind() != Kind::Integer;
        match whole(right).filter(|_| self.is_msx()) {
            _ if left.is_zero() || right.is_zero() => self.charge(Cost::RaiseZero, 1),
            Some(power) => {
                self.charge(Cost::RaiseTested, tested.into());
                // If it overflows, so does the power itself.
                self.charge_squaring(left, power).ok();
            }
            None => self.charge(Cost::Raise, 1),
        }
    }
}

/// An elementary function costs what its steps do.
impl Meter for Vm<'_> {
    fn sum(&mut self, left: Number, right: Number, sum: Number) {
        self.charge(Cost::SeriesSum, 1);
        self.summed(left, right, sum);
    }

    fn product(&mut self, left: Number, right: Number) {
        self.charge(Cost::SeriesProduct, 1);
        self.charge_product(left, right);
    }

    fn quotient(&mut self, divisor: Number, quotient: Number) {
        self.charge(Cost::SeriesQuotient, 1);
        self.charge_quotient(divisor, quotient);
    }
}
