//! What the cost model sees of numbers: each rounded step of an elementary function, and the parts
//! of a number that its time follows.

use super::binary::Binary;
use super::decimal::Decimal;
use super::{Kind, Number, Result};

/// Sees the steps of a function. The right factor of a product is the multiplier, whose digits
/// decide how long it takes.
pub trait Meter {
    /// A sum; a difference has `right` negated.
    fn sum(&mut self, _left: Number, _right: Number, _sum: Number) {}
    /// A product.
    fn product(&mut self, _left: Number, _right: Number) {}
    /// A quotient.
    fn quotient(&mut self, _divisor: Number, _quotient: Number) {}
}

/// Sees nothing.
impl Meter for () {}

/// Arithmetic that a [`Meter`] sees.
pub(super) trait Metered<F> {
    fn add(&mut self, left: F, right: F) -> Result<F>;
    fn sub(&mut self, left: F, right: F) -> Result<F>;
    fn mul(&mut self, left: F, right: F) -> Result<F>;
    fn div(&mut self, left: F, right: F) -> Result<F>;
}

macro_rules! metered {
    ($($float:ty),*) => {$(
        impl<M: Meter> Metered<$float> for M {
            fn add(&mut self, left: $float, right: $float) -> Result<$float> {
                left.add(right).inspect(|&sum| self.sum(left.into(), right.into(), sum.into()))
            }

            fn sub(&mut self, left: $float, right: $float) -> Result<$float> {
                self.add(left, right.neg())
            }

            fn mul(&mut self, left: $float, right: $float) -> Result<$float> {
                left.mul(right).inspect(|_| self.product(left.into(), right.into()))
            }

            fn div(&mut self, left: $float, right: $float) -> Result<$float> {
                left.div(right).inspect(|&quotient| self.quotient(right.into(), quotient.into()))
            }
        }
    )*};
}

metered!(Binary, Decimal);

impl Number {
    /// A float's exponent as it is stored, in digits on the MSX and in bits on the Dragon.
    #[inline(always)]
    pub fn stored_exponent(self) -> u8 {
        (if self.kind == Kind::Binary {
            self.binary().exponent() + 128
        } else {
            Decimal(self.bits).exponent() + 64
        }) as u8
    }

    /// Its digits as it is printed, and how many of them come before the point.
    pub fn figures(self) -> ([u8; 14], i32) {
        let (digits, exponent) = self.digits(false, |_| 14);
        (std::array::from_fn(|place| digits.at(place as i32) - b'0'), exponent)
    }
}
