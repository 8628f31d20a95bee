//! Finding, making, reading and writing variables and arrays.

use super::{Origin, Place, Text, Value, Vm};
use crate::compile::op::Slot;
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::memory::tables::{Descriptor, Entry, Key, Name, Type};
use crate::number::{Kind, Number};

/// The highest subscript of an array that no DIM made.
const DEFAULT_BOUND: u16 = 10;
const MAX_RANK: usize = 32;

/// Where a variable was found. It stays there until the variables are cleared.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found {
    place: Place,
    /// The variables before it in the table.
    passed: u16,
}

impl Vm<'_> {
    /// Forgets where names were found, as the table or the default types have changed.
    pub fn forget_variables(&mut self) {
        self.state.found.fill(None);
    }

    fn search(&mut self, key: Key) -> Option<Found> {
        let mut passed = 0;
        let entry = self.ram().scalars().find(|entry| {
            passed += u16::from(entry.key != key);
            entry.key == key
        });
        self.charge(Cost::VariablePassed, passed.into());
        entry.map(|entry| Found { place: Place { address: entry.body, of: key.of }, passed })
    }

    /// A variable's place, if it exists.
    #[inline(always)]
    pub fn find(&mut self, slot: Slot) -> Option<Place> {
        if let Some(found) = self.state.found[usize::from(slot)] {
            self.charge(Cost::VariablePassed, found.passed.into());
            return Some(found.place);
        }
        self.find_anew(slot)
    }

    #[cold]
    fn find_anew(&mut self, slot: Slot) -> Option<Place> {
        let key = self.slot_key(slot);
        let found = self.search(key);
        self.state.found[usize::from(slot)] = found;
        found.map(|found| found.place)
    }

    #[inline]
    pub fn slot_key(&mut self, slot: Slot) -> Key {
        let name = self.code.names[usize::from(slot)];
        self.ram().key(name)
    }

    /// A variable's place. It is made if it does not exist.
    #[inline]
    pub fn find_or_make(&mut self, slot: Slot) -> Result<Place> {
        self.find(slot).map_or_else(|| self.make(slot), Ok)
    }

    #[cold]
    fn make(&mut self, slot: Slot) -> Result<Place> {
        let (key, at) = (self.slot_key(slot), self.workspace());
        let head = self.dialect.head_len();
        let size = head + key.of.size(self.dialect);
        let (start, end) = (self.peek_word(at.arrays), self.grow(size.into())?);
        let start = start.min(end);
        self.charge(Cost::Create, 1);
        self.charge(Cost::ArrayMoved, (end - start).into());
        self.copy(start, start + size, end - start);
        self.poke_word(at.arrays, start + size);
        self.poke_all(start, &[0; 11][..size.into()]);
        self.poke_all(start, &key.head(self.dialect)[..head.into()]);
        for value in &mut self.state.stack {
            if let Value::Place(place) = value
                && (start..end).contains(&place.address)
            {
                place.address += size;
            }
        }
        Ok(Place { address: start + head, of: key.of })
    }

    /// Moves the end of the arrays up, and gives where it was.
    fn grow(&mut self, size: u32) -> Result<u16> {
        self.need(size)?;
        let pointer = self.workspace().end;
        let end = self.peek_word(pointer);
        self.poke_word(pointer, end + size as u16);
        Ok(end)
    }

    #[inline]
    pub fn find_array(&mut self, key: Key) -> Option<Entry> {
        let mut passed = 0;
        let array = self.ram().arrays().find(|array| {
            passed += u32::from(array.key != key);
            array.key == key
        });
        self.charge(Cost::ArrayPassed, passed);
        array
    }

    /// Makes an array with these highest subscripts.
    pub fn dimension(&mut self, key: Key, bounds: &[u16]) -> Result<Entry> {
        let dialect = self.dialect;
        let mut sizes = bounds.iter().map(|&bound| bound + 1);
        let bytes = sizes.try_fold(key.of.size(dialect), u16::checked_mul);
        let bytes = u32::from(bytes.ok_or(Error::BadSubscript)?);
        let head = dialect.head_len();
        let size = u32::from(head) + 3 + 2 * bounds.len() as u32 + bytes;
        let address = self.grow(size)?;
        let (size, body) = (size as u16, address + head + 2);
        let mut entry = key.head(dialect)[..head.into()].to_vec();
        entry.extend(dialect.bytes(if self.is_msx() { size - head - 2 } else { size }));
        entry.push(bounds.len() as u8);
        entry.extend(bounds.iter().rev().flat_map(|&bound| dialect.bytes(bound + 1)));
        entry.resize(size.into(), 0);
        self.poke_all(address, &entry);
        self.charge(Cost::CreateArray, 1);
        self.charge(Cost::ArrayByte, bytes);
        Ok(Entry { key, address, body, end: address + size })
    }

    /// Removes an array.
    pub fn erase(&mut self, array: Entry) {
        let pointer = self.workspace().end;
        let rest = self.peek_word(pointer).saturating_sub(array.end);
        self.charge(Cost::ArrayErased, rest.into());
        self.copy(array.end, array.address, rest);
        self.poke_word(pointer, array.address + rest);
    }

    /// A value as a subscript.
    #[inline]
    pub fn subscript(&mut self, value: Value) -> Result<u16> {
        u16::try_from(self.fix(value.number()?)?).map_err(|_| Error::IllegalFunctionCall)
    }

    /// Pops subscripts, and gives the place of that element.
    #[inline]
    pub(super) fn pop_element(&mut self, slot: Slot, rank: u8) -> Result<Place> {
        let mut subscripts = [0; MAX_RANK];
        let subscripts = &mut subscripts[..rank.into()];
        let base = self.state.stack.len().saturating_sub(rank.into());
        for (subscript, depth) in subscripts.iter_mut().zip(base..self.state.stack.len()) {
            *subscript = self.subscript(self.state.stack[depth])?;
        }
        self.state.stack.truncate(base);
        let key = self.slot_key(slot);
        self.element(key, subscripts)
    }

    #[inline]
    fn element(&mut self, key: Key, subscripts: &[u16]) -> Result<Place> {
        let array = match self.find_array(key) {
            Some(array) => array,
            None => self.dimension(key, &vec![DEFAULT_BOUND; subscripts.len()])?,
        };
        self.charge_all([
            (Cost::SubscriptBit, subscripts.iter().map(|at| at.count_ones()).sum()),
            (
                Cost::SubscriptProduct,
                subscripts.iter().rposition(|&at| at != 0).unwrap_or(0) as u32,
            ),
        ]);
        let address = self.ram().element(array, subscripts).ok_or(Error::BadSubscript)?;
        Ok(Place { address, of: key.of })
    }

    /// A variable's value, whether it exists or not.
    pub fn value_of(&mut self, slot: Slot) -> Value {
        match self.find(slot) {
            Some(place) => self.load(place),
            None => Self::nothing(self.slot_key(slot)),
        }
    }

    /// The same for the commonest case, a numeric variable that has been found before.
    #[inline(always)]
    pub(super) fn known_number(&mut self, slot: Slot) -> Option<Number> {
        let Found { place, passed } = self.state.found[usize::from(slot)]?;
        let Type::Number(kind) = place.of else { return None };
        Some(self.load_number(kind, place.address, passed))
    }

    /// Reads a number, which was found after `passed` other variables.
    #[inline(always)]
    fn load_number(&mut self, kind: Kind, address: u16, passed: u16) -> Number {
        let is_float = matches!(kind, Kind::Single | Kind::Double);
        self.charge_all([
            (Cost::VariablePassed, passed.into()),
            (Cost::LoadFloat, is_float.into()),
        ]);
        self.ram().number(kind, address)
    }

    #[inline(always)]
    pub fn load(&mut self, place: Place) -> Value {
        match place.of {
            Type::Number(kind) => Value::Number(self.load_number(kind, place.address, 0)),
            Type::Text => {
                self.charge(Cost::LoadText, 1);
                Value::Text(Text {
                    at: self.ram().descriptor(place.address),
                    origin: Origin::Variable,
                })
            }
        }
    }

    /// The value of a variable that does not exist.
    fn nothing(key: Key) -> Value {
        match key.of {
            Type::Number(kind) => Value::Number(Number::zero(kind)),
            Type::Text => Value::Text(Text::default()),
        }
    }

    /// Assigns a value, converted to the place's type.
    pub fn store(&mut self, place: Place, value: Value) -> Result {
        if place.of != Type::Text {
            return self.assign_number(place, value.number()?);
        }
        self.charge(Cost::AssignText, 1);
        self.notify(super::hooks::ASSIGN_TEXT, 0);
        let descriptor = self.keep(value.text()?)?.at;
        self.store_descriptor(place.address, descriptor);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn assign_number(&mut self, place: Place, number: Number) -> Result {
        let Type::Number(kind) = place.of else { return Err(Error::TypeMismatch) };
        let number = if number.kind() == kind { number } else { self.convert(number, kind)? };
        self.charge(Cost::AssignFloat, matches!(kind, Kind::Single | Kind::Double).into());
        self.store_number(place.address, number);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn store_number(&mut self, address: u16, number: Number) {
        let (bytes, memory) = (number.to_bytes(), self.memory());
        match number.kind() {
            Kind::Integer => memory.poke_slice(address, &bytes[..2]),
            Kind::Single => memory.poke_slice(address, &bytes[..4]),
            Kind::Binary => memory.poke_slice(address, &bytes[..5]),
            Kind::Double => memory.poke_slice(address, &bytes),
        }
    }

    #[inline]
    pub fn store_descriptor(&mut self, address: u16, text: Descriptor) {
        self.poke(address, text.len);
        self.poke_word(address.wrapping_add(self.dialect.pointer_offset()), text.address);
    }

    /// The value of the variable or element that `text` starts with, and the length of its name.
    /// The commands of DRAW and PLAY name them so. A subscript is a number or a variable.
    pub fn named(&mut self, text: &[u8]) -> Result<(Value, usize)> {
        let text = if self.is_msx() { text.to_ascii_uppercase() } else { text.to_vec() };
        let (key, mut len) = self.named_key(&text)?;
        if text.get(len) != Some(&b'(') {
            return Ok((self.scalar(key), len));
        }
        let mut subscripts = Vec::new();
        while matches!(text.get(len), Some(b'(' | b',')) && subscripts.len() < MAX_RANK {
            let rest = &text[len + 1..];
            let (value, used) = match self.named_key(rest) {
                Ok((key, used)) => (self.scalar(key), used),
                Err(_) => {
                    Number::parse(self.dialect, rest).map(|(n, used)| (Value::Number(n), used))?
                }
            };
            subscripts.push(self.subscript(value)?);
            len += 1 + used;
        }
        if text.get(len) != Some(&b')') {
            return Err(Error::Syntax);
        }
        let place = self.element(key, &subscripts)?;
        Ok((self.load(place), len + 1))
    }

    fn named_key(&mut self, text: &[u8]) -> Result<(Key, usize)> {
        let spaces = text.iter().take_while(|&&character| character == b' ').count();
        let (name, len) =
            Name::parse(self.dialect, &text[spaces..]).ok_or(Error::IllegalFunctionCall)?;
        Ok((self.ram().key(name), spaces + len))
    }

    fn scalar(&mut self, key: Key) -> Value {
        self.search(key).map_or(Self::nothing(key), |found| self.load(found.place))
    }
}
