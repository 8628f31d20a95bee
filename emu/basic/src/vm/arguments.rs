//! The arguments of a statement or function, by position from 0.
//!
//! Each reader raises the error that BASIC has for the wrong type or range, and charges for the
//! conversion.

use std::ops::Range;

use super::{Place, Text, Value, Vm};
use crate::compile::Want;
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::memory::tables::Key;
use crate::number::Number;

impl Value {
    #[inline]
    pub fn number(self) -> Result<Number> {
        match self {
            Self::Number(number) => Ok(number),
            Self::Missing => Err(Error::MissingOperand),
            _ => Err(Error::TypeMismatch),
        }
    }

    #[inline]
    pub fn text(self) -> Result<Text> {
        match self {
            Self::Text(text) => Ok(text),
            Self::Missing => Err(Error::MissingOperand),
            _ => Err(Error::TypeMismatch),
        }
    }
}

impl Vm<'_> {
    /// How many arguments there are, missing ones included.
    #[inline]
    pub fn argument_count(&self) -> usize {
        self.state.stack.len() - self.base
    }

    #[inline]
    pub fn argument(&self, index: usize) -> Value {
        self.state.stack.get(self.base + index).copied().unwrap_or(Value::Missing)
    }

    /// Whether the argument is there.
    #[inline]
    pub fn given(&self, index: usize) -> bool {
        !matches!(self.argument(index), Value::Missing)
    }

    #[inline]
    pub fn is_text(&self, index: usize) -> bool {
        matches!(self.argument(index), Value::Text(_))
    }

    /// An argument that may be missing, as in `vm.optional(2, Vm::byte)?`.
    #[inline]
    pub fn optional<T>(
        &mut self,
        index: usize,
        read: impl FnOnce(&mut Self, usize) -> Result<T>,
    ) -> Result<Option<T>> {
        self.given(index).then(|| read(self, index)).transpose()
    }

    #[inline]
    pub fn number(&mut self, index: usize) -> Result<Number> {
        self.argument(index).number()
    }

    /// -32768 to 32767.
    #[inline]
    pub fn integer(&mut self, index: usize) -> Result<i16> {
        self.fix(self.argument(index).number()?)
    }

    /// 0 to 255.
    #[inline]
    pub fn byte(&mut self, index: usize) -> Result<u8> {
        u8::try_from(self.integer(index)?).map_err(|_| Error::IllegalFunctionCall)
    }

    /// `low` to `high`.
    pub fn byte_within(&mut self, index: usize, low: u8, high: u8) -> Result<u8> {
        let value = self.byte(index)?;
        (low..=high).contains(&value).then_some(value).ok_or(Error::IllegalFunctionCall)
    }

    /// Up to 65535; on the MSX also down to -32768.
    #[inline]
    pub fn address(&mut self, index: usize) -> Result<u16> {
        self.fix_address(self.argument(index).number()?)
    }

    #[inline]
    fn fix_address(&mut self, number: Number) -> Result<u16> {
        let address = number.to_address()?;
        self.charge_fix(number, address);
        self.charge(Cost::HighAddress, u32::from(address > 0x7FFF && number.sign() > 0));
        Ok(address)
    }

    /// Checks the top of the stack. An address is left as an integer, as it is slow to convert.
    #[inline]
    pub(super) fn check(&mut self, want: Want) -> Result {
        if want != Want::Address {
            return want.check(&self.state.stack);
        }
        let number = self.state.stack.pop().unwrap_or(Value::Missing).number()?;
        let address = self.fix_address(number)?;
        self.state.stack.push(Value::Number(Number::integer(address as i16)));
        Ok(())
    }

    /// What `Compiler::constant` pushed.
    #[inline]
    pub fn constant(&self, index: usize) -> i32 {
        self.argument(index).number().map_or(0, Number::to_whole)
    }

    /// What `Compiler::flag` pushed.
    #[inline]
    pub fn flag(&self, index: usize) -> bool {
        self.constant(index) != 0
    }

    /// A string's characters.
    pub fn text(&mut self, index: usize) -> Result<Vec<u8>> {
        let text = self.argument(index).text()?;
        Ok(self.characters(text).to_vec())
    }

    /// What `Compiler::place` pushed.
    #[inline]
    pub fn place(&self, index: usize) -> Result<Place> {
        match self.argument(index) {
            Value::Place(place) => Ok(place),
            _ => Err(Error::Syntax),
        }
    }

    /// What `Compiler::existing_place` pushed.
    pub fn existing_place(&mut self, index: usize) -> Result<Place> {
        let place = self.place(index).ok().or_else(|| self.find(self.constant(index) as u16));
        place.ok_or(Error::IllegalFunctionCall)
    }

    /// The name that `Compiler::bare_name` pushed.
    pub fn key(&mut self, index: usize) -> Key {
        let name = self.code.names[self.constant(index) as usize];
        self.ram().key(name)
    }

    /// The addresses of the elements of the array that `Compiler::bare_name` named.
    pub fn array(&mut self, index: usize) -> Result<Range<u16>> {
        let key = self.key(index);
        let array = self.find_array(key).ok_or(Error::IllegalFunctionCall)?;
        Ok(self.ram().elements(array)..array.end)
    }
}
