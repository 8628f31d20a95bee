//! The order of faults.
//!
//! The stock ROMs act on a statement as they read it, so a wrong argument is refused before the
//! next one is evaluated or found malformed. Compiled code evaluates every argument and then makes
//! one call. To meet the same fault first, it checks each argument on the spot, but for those that
//! cannot be wrong and those that the call takes at once.

use super::Compiler;
use super::op::Op;
use crate::error::{Error, Result};
use crate::memory::tables::Type;
use crate::vm::{Place, Value};

/// What the text tells of a value's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Known {
    Number,
    Text,
    /// DEFSTR or machine code decides.
    Neither,
}

/// What an argument must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Want {
    Text,
    Number,
    /// -32768 to 32767.
    Integer,
    /// Up to 65535.
    Address,
    /// 0 to 32767.
    Subscript,
    /// 0 to 255.
    Byte,
    /// A place in a string, 1 to 255.
    Position,
    TextOrPosition,
    /// The place of a number.
    Counter,
    /// A number that the place before it could hold.
    Limit,
}

impl Want {
    /// Raises the error for the last of these values, if it is not as wanted.
    #[inline]
    pub fn check(self, values: &[Value]) -> Result {
        let value = values.last().copied().unwrap_or(Value::Missing);
        let within = |low, high| match value.number()?.to_integer()? {
            integer if (low..=high).contains(&integer) => Ok(()),
            _ => Err(Error::IllegalFunctionCall),
        };
        match self {
            Self::Text => value.text().map(drop),
            Self::Number => value.number().map(drop),
            Self::Integer => within(i16::MIN, i16::MAX),
            Self::Address => Ok(value.number()?.to_address().map(drop)?),
            Self::Subscript => within(0, i16::MAX),
            Self::Byte => within(0, 255),
            Self::Position => within(1, 255),
            Self::TextOrPosition => value.text().map(drop).or_else(|_| within(1, 255)),
            Self::Counter | Self::Limit => match *values {
                [.., Value::Place(Place { of: Type::Number(_), .. })] => Ok(()),
                [.., Value::Place(Place { of: Type::Number(kind), .. }), limit] => {
                    Ok(limit.number()?.convert(kind).map(drop)?)
                }
                _ => Err(Error::TypeMismatch),
            },
        }
    }
}

impl Compiler<'_> {
    /// Checks the value that was pushed last.
    pub fn check(&mut self, known: Known, want: Want) {
        let passes = match (self.code.ops.last(), known, want) {
            (_, Known::Number, Want::Number) | (_, Known::Text, Want::Text) => true,
            (Some(&Op::Number(index)), ..) => {
                want.check(&[Value::Number(self.code.numbers[index as usize])]).is_ok()
            }
            _ => false,
        };
        self.stuck &= !matches!(want, Want::Byte | Want::Position | Want::TextOrPosition);
        if !passes {
            self.emit(Op::Check(want));
        }
    }

    /// An expression that must be as wanted before anything after it is read.
    pub fn argument(&mut self, want: Want) -> Result {
        let known = self.typed_expression()?;
        self.check(known, want);
        Ok(())
    }

    /// Such expressions, between commas.
    pub fn arguments(&mut self, wants: &[Want]) -> Result {
        wants.iter().enumerate().try_for_each(|(index, &want)| {
            if index > 0 {
                self.expect(",")?;
            }
            self.argument(want)
        })
    }

    /// The same in brackets.
    pub fn tuple(&mut self, wants: &[Want]) -> Result {
        self.expect("(")?;
        self.arguments(wants)?;
        self.expect(")")
    }

    /// Such an expression, or the mark of a missing one if a comma or bracket comes next.
    pub fn option(&mut self, want: Want) -> Result {
        if self.at_end() {
            return Err(Error::MissingOperand);
        }
        if self.is_left_out() { Ok(()) } else { self.argument(want) }
    }

    /// More of those, each after a comma. It pushes a value for each, even if the list ends sooner.
    pub fn options(&mut self, wants: &[Want]) -> Result {
        for &want in wants {
            if self.eat(",") { self.option(want)? } else { self.missing() }
        }
        Ok(())
    }
}
