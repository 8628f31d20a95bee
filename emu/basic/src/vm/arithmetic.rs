//! Operators and conversions.

use std::cmp::Ordering;

use super::{Flow, Origin, Text, Value, Vm};
use crate::compile::op::Operator;
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::number::{Kind, Number};

impl Vm<'_> {
    /// A number as an integer.
    #[inline]
    pub fn fix(&mut self, number: Number) -> Result<i16> {
        let integer = number.to_integer()?;
        self.charge_fix(number, integer.unsigned_abs());
        Ok(integer)
    }

    /// A number as a float.
    #[inline(always)]
    pub fn float(&mut self, number: Number) -> Result<Number> {
        if number.kind() != Kind::Integer {
            return Ok(number);
        }
        self.charge_float(number);
        Ok(number.convert(Kind::Double)?)
    }

    /// A word of the workspace as a number, which on the MSX is a float.
    #[inline]
    pub fn unsigned(&mut self, word: u16) -> Result<Number> {
        self.charge_unsigned(word);
        Ok(Number::whole(self.dialect, word.into()).convert(Kind::Single)?)
    }

    /// A number as another type.
    #[inline]
    pub fn convert(&mut self, number: Number, kind: Kind) -> Result<Number> {
        match kind {
            _ if kind == number.kind() => Ok(number),
            Kind::Integer => self.fix(number).map(Number::integer),
            _ => {
                self.charge(Cost::ToSingle, u32::from(number.kind() == Kind::Double));
                Ok(self.float(number)?.convert(kind)?)
            }
        }
    }

    /// Both operands as floats, unless both are integers.
    #[inline(always)]
    fn balance(&mut self, left: Number, right: Number) -> Result<(Number, Number)> {
        if !self.is_msx() || left.kind() == Kind::Integer && right.kind() == Kind::Integer {
            return Ok((left, right));
        }
        self.floats(left, right)
    }

    #[inline(always)]
    fn floats(&mut self, left: Number, right: Number) -> Result<(Number, Number)> {
        self.charge_floats(left, right);
        Ok((self.float(left)?, self.float(right)?))
    }

    #[inline]
    pub fn multiply(&mut self, left: Number, right: Number) -> Result<Number> {
        self.charge_product(left, right);
        let (left, right) = self.balance(left, right)?;
        Ok(left.mul(right)?)
    }

    #[inline]
    pub fn divide(&mut self, left: Number, right: Number) -> Result<Number> {
        let (left, right) = self.floats(left, right)?;
        let quotient = left.div(right)?;
        self.charge_quotient(right, quotient);
        Ok(quotient)
    }

    fn raise(&mut self, left: Number, right: Number) -> Result<Number> {
        self.charge_power(left, right);
        Ok(left.pow(right, self)?)
    }

    #[inline(always)]
    fn truth(&self, holds: u8, order: Ordering) -> Number {
        Number::truth(self.dialect, holds >> (order as i8 + 1) & 1 != 0)
    }

    #[inline(always)]
    fn arithmetic(&mut self, operator: Operator, left: Number, right: Number) -> Result<Number> {
        let mut logic = |operation: fn(i16, i16) -> i16| {
            let result = operation(self.fix(left)?, self.fix(right)?);
            Ok(Number::whole(self.dialect, result.into()))
        };
        match operator {
            Operator::And => logic(|a, b| a & b),
            Operator::Or => logic(|a, b| a | b),
            Operator::Xor => logic(|a, b| a ^ b),
            Operator::Eqv => logic(|a, b| !(a ^ b)),
            Operator::Imp => logic(|a, b| !a | b),
            Operator::Add | Operator::Subtract => {
                let (left, right) = self.balance(left, right)?;
                let sum = if operator == Operator::Add { left.add(right) } else { left.sub(right) };
                Ok(self.summed(left, right, sum?))
            }
            Operator::Multiply => self.multiply(left, right),
            Operator::Divide => self.divide(left, right),
            Operator::Raise => self.raise(left, right),
            Operator::DivideWhole | Operator::Modulo => {
                let (left, right) = (self.fix(left)?, self.fix(right)?);
                let divide =
                    if operator == Operator::Modulo { Number::modulo } else { Number::int_div };
                Ok(divide(Number::integer(left), Number::integer(right))?)
            }
            Operator::Compare(holds) => {
                let (left, right) = self.balance(left, right)?;
                Ok(self.truth(holds, left.compare(right)))
            }
        }
    }

    /// Replaces the number on top of the stack with the result of an operator.
    #[inline(never)]
    pub(super) fn combine(&mut self, operator: Operator, right: Number) -> Result {
        let Some(&Value::Number(left)) = self.state.stack.last() else {
            return Err(Error::TypeMismatch);
        };
        let result = self.arithmetic(operator, left, right)?;
        if let Some(Value::Number(top)) = self.state.stack.last_mut() {
            *top = result;
        }
        Ok(())
    }

    /// Replaces the two strings on top of the stack with the result of an operator.
    pub(super) fn combine_texts(&mut self, operator: Operator) -> Result {
        let [.., Value::Text(left), Value::Text(right)] = self.state.stack[..] else {
            if let [.., left, _] = self.state.stack[..]
                && let Some(want) = operator.wants(self.dialect)
            {
                want.check(&[left])?;
            }
            return Err(Error::TypeMismatch);
        };
        let result = match operator {
            Operator::Add => self.join(left, right)?,
            Operator::Compare(holds) => {
                let order = self.compare_texts(left, right);
                Value::Number(self.truth(holds, order))
            }
            _ => return Err(Error::TypeMismatch),
        };
        self.state.stack.truncate(self.state.stack.len() - 2);
        self.state.stack.push(result);
        Ok(())
    }

    /// The number that the Dragon takes a string for: what its accumulator held before, which is
    /// the left operand if there is one.
    pub(crate) fn string_for_number(vm: &mut Vm) -> Result<Flow> {
        let before = vm.state.stack.iter().rev().nth(1).and_then(|value| value.number().ok());
        Ok(before.unwrap_or(Number::zero(Kind::Binary)).into())
    }

    /// The string that the Dragon takes a number for: its last bytes lead to the descriptor.
    pub(crate) fn number_for_string(vm: &mut Vm) -> Result<Flow> {
        let [_, _, _, high, low, ..] = vm.number(0)?.to_bytes();
        let at = vm.ram().descriptor(u16::from_be_bytes([high, low]));
        Ok(Flow::Value(Value::Text(Text { at, origin: Origin::Variable })))
    }
}
