//! The value that BASIC and machine code hand each other: the MSX's DAC, and the Dragon's FAC.
//!
//! A string is there as the address of its descriptor. Those that machine code has asked for stay
//! in the workspace's list of temporary descriptors, where a collection of garbage finds them.

use std::ops::Range;

use crate::Dialect;
use crate::error::{Error, Result};
use crate::memory::tables::Type;
use crate::memory::{dragon, msx};
use crate::number::{Kind, Number};
use crate::vm::{Flow, Origin, Text, Value, Vm};

/// The Dragon's accumulator shows the mantissa's top bit, and keeps the sign in a byte of its own.
const TOP: u8 = 0x80;

impl Dialect {
    /// Where the accumulator has a descriptor's address, and the MSX's an integer.
    fn word_in_accumulator(self) -> u16 {
        match self {
            Self::Msx => msx::DAC + 2,
            Self::Dragon => dragon::ACCUMULATOR + 3,
        }
    }

    /// The pointer to the first free temporary descriptor, and the room for them.
    fn temporaries(self) -> (u16, Range<u16>) {
        match self {
            Self::Msx => (msx::TEMPPT, msx::TEMPST..msx::DSCTMP),
            Self::Dragon => (dragon::DESCRIPTORS, dragon::DESCRIPTOR..dragon::DESCRIPTOR + 40),
        }
    }
}

impl Vm<'_> {
    /// Puts a value in the accumulator. A string's descriptor is stored at `descriptor`.
    pub fn put_value(&mut self, value: Value, descriptor: u16) -> Result {
        let Value::Text(text) = value else {
            return value.number().map(|number| self.put_number(number));
        };
        self.store_descriptor(descriptor, text.at);
        self.poke_word(self.dialect.word_in_accumulator(), descriptor);
        self.set_type(Type::Text);
        Ok(())
    }

    pub(super) fn put_number(&mut self, number: Number) {
        let bytes @ [exponent, a, b, c, d, ..] = number.to_bytes();
        match number.kind() {
            Kind::Binary => {
                self.poke_all(dragon::ACCUMULATOR, &[exponent, a | TOP, b, c, d]);
                self.poke(dragon::ACCUMULATOR + 5, (a as i8 >> 7) as u8);
            }
            Kind::Integer => self.poke_all(msx::DAC + 2, &bytes[..2]),
            kind => self.poke_all(msx::DAC, &bytes[..kind.size()]),
        }
        self.set_type(Type::Number(number.kind()));
    }

    pub(super) fn set_type(&mut self, of: Type) {
        match self.dialect {
            Dialect::Msx => self.poke(msx::VALTYP, of.size(Dialect::Msx) as u8),
            Dialect::Dragon => self.poke(dragon::VALUE_TYPE, 0xFF * u8::from(of == Type::Text)),
        }
    }

    /// The value in the accumulator.
    pub(super) fn accumulator(&mut self) -> Value {
        if let Ok(descriptor) = self.descriptor_in_accumulator() {
            return Value::Text(Text {
                at: self.ram().descriptor(descriptor),
                origin: Origin::Variable,
            });
        }
        let ram = self.ram();
        Value::Number(match Type::of_code(ram.byte(msx::VALTYP)) {
            _ if ram.dialect == Dialect::Dragon => self.float_in_accumulator(),
            Type::Number(Kind::Integer) => ram.number(Kind::Integer, msx::DAC + 2),
            Type::Number(Kind::Single) => ram.number(Kind::Single, msx::DAC),
            _ => self.float_in_accumulator(),
        })
    }

    /// The result that machine code has left in the accumulator. A string may be the argument
    /// with this index, changed in place.
    pub fn take_result(&mut self, index: usize) -> Flow {
        let mut result = self.accumulator();
        if let Value::Text(text) = &mut result {
            let same =
                self.argument(index).text().ok().filter(|it| it.at.address == text.at.address);
            text.origin = same.map_or(Origin::Variable, |argument| argument.origin);
            self.drop_arguments_unreleased();
        }
        if self.state.callers.is_empty() {
            self.free_descriptors();
        }
        Flow::Value(result)
    }

    /// The accumulator as a float with all its digits, whatever its type is said to be.
    pub(super) fn float_in_accumulator(&mut self) -> Number {
        if self.is_msx() {
            return self.ram().number(Kind::Double, msx::DAC);
        }
        let [exponent, a, b, c, d, sign] = self.ram().array(dragon::ACCUMULATOR);
        Number::from_bytes(Kind::Binary, [exponent, a & !TOP | sign & TOP, b, c, d, 0, 0, 0])
    }

    /// The address of the descriptor of the string in the accumulator.
    pub(super) fn descriptor_in_accumulator(&mut self) -> Result<u16> {
        let is_text = match self.dialect {
            Dialect::Msx => Type::of_code(self.peek(msx::VALTYP)) == Type::Text,
            Dialect::Dragon => self.peek(dragon::VALUE_TYPE) != 0,
        };
        let descriptor = self.peek_word(self.dialect.word_in_accumulator());
        is_text.then_some(descriptor).ok_or(Error::TypeMismatch)
    }

    /// The addresses of the temporary descriptors that are in use.
    pub fn temporary_descriptors(&mut self) -> impl Iterator<Item = u16> + use<> {
        let (pointer, room) = self.dialect.temporaries();
        let size = Type::Text.size(self.dialect);
        (room.start..self.peek_word(pointer).min(room.end)).step_by(size.into())
    }

    /// Takes the next temporary descriptor, or the first again if none was ever given back.
    pub(super) fn new_descriptor(&mut self) -> u16 {
        let (pointer, room) = self.dialect.temporaries();
        let next = Some(self.peek_word(pointer)).filter(|next| room.contains(next));
        let descriptor = next.unwrap_or(room.start);
        self.poke_word(pointer, descriptor + Type::Text.size(self.dialect));
        descriptor
    }

    /// Gives back a descriptor, if it is the newest temporary one. Its string becomes garbage.
    pub(super) fn free_descriptor(&mut self, descriptor: u16) {
        if self.temporary_descriptors().last() == Some(descriptor) {
            self.poke_word(self.dialect.temporaries().0, descriptor);
        }
    }

    /// Gives back all of them.
    pub fn free_descriptors(&mut self) {
        let (pointer, room) = self.dialect.temporaries();
        self.poke_word(pointer, room.start);
    }
}
