//! String space, which fills downwards, and the collection of its garbage.

use std::borrow::Cow;
use std::cmp::{Ordering, Reverse};

use super::{Flow, Origin, Text, Value, Vm};
use crate::cost::{Cost, in_common};
use crate::error::{Error, Result};
use crate::memory::Ram;
use crate::memory::tables::{Descriptor, Type};

/// What holds a string that is in use.
#[derive(Clone, Copy)]
enum Holder {
    /// The descriptor at this address.
    Variable(u16),
    /// The value at this depth of the stack.
    Stack(usize),
}

impl Vm<'_> {
    /// A string's characters.
    #[inline]
    pub fn characters(&self, text: Text) -> Cow<'_, [u8]> {
        let (Descriptor { len, address }, memory) = (text.at, &self.host.bus.memory);
        // A POKE can point a string at the other half of memory, such as the font in the ROM.
        if len > 0 && (address < 0x8000) == self.is_msx() {
            return (0..len).map(|at| memory.peek(address.wrapping_add(at.into()))).collect();
        }
        Ram::of(self.dialect, memory).slice(address, len.into()).into()
    }

    /// Checks that a descriptor is left beside those of the first `depth` values on the stack.
    /// The stock ROMs have a few, for the strings of an expression that no variable holds.
    #[inline]
    pub(super) fn need_descriptor(&self, depth: usize) -> Result {
        let most = if self.is_msx() { 10 } else { 8 };
        let takes_one = |value: &&Value| value.text().is_ok_and(|it| it.origin != Origin::Variable);
        if depth >= most && self.state.stack.iter().take(depth).filter(takes_one).count() >= most {
            return Err(Error::FormulaTooComplex);
        }
        Ok(())
    }

    /// Takes room for a string. Any string on the stack may move.
    fn allocate(&mut self, len: usize) -> Result<Text> {
        let len = u8::try_from(len).map_err(|_| Error::StringTooLong)?;
        self.charge(Cost::NewText, 1);
        let at = self.workspace();
        let fit = |vm: &mut Self| {
            let ram = vm.ram();
            ram.word(at.strings).checked_sub(len.into()).filter(|&free| free >= ram.word(at.stack))
        };
        let free = fit(self).or_else(|| {
            self.collect_garbage();
            fit(self)
        });
        let free = free.ok_or(Error::OutOfStringSpace)?;
        self.poke_word(at.strings, free);
        Ok(Text {
            at: Descriptor { len, address: free.wrapping_add(1) },
            origin: Origin::Temporary,
        })
    }

    /// Makes a string.
    pub fn new_text(&mut self, characters: &[u8]) -> Result<Text> {
        let text = self.allocate(characters.len())?;
        self.charge(Cost::TextByte, text.at.len.into());
        self.poke_all(text.at.address, characters);
        Ok(text)
    }

    /// Makes a string of one character, repeated.
    pub fn repeated(&mut self, code: u8, count: u8) -> Result<Text> {
        let text = self.allocate(count.into())?;
        self.charge(Cost::FillByte, count.into());
        self.poke_all(text.at.address, &[code; 255][..count.into()]);
        Ok(text)
    }

    /// The result of a function that gives a string.
    pub fn give_text(&mut self, characters: &[u8]) -> Result<Flow> {
        let text = self.new_text(characters)?;
        self.need_descriptor(self.base)?;
        Ok(Flow::Value(Value::Text(text)))
    }

    /// Gives back the room of a temporary string, if it is the newest.
    #[inline]
    pub(super) fn release(&mut self, text: Text) {
        let pointer = self.workspace().strings;
        if text.origin == Origin::Temporary
            && self.peek_word(pointer) == text.at.address.wrapping_sub(1)
        {
            self.poke_word(
                pointer,
                text.at.address.wrapping_add(text.at.len.into()).wrapping_sub(1),
            );
        }
    }

    /// Two strings, joined.
    pub(super) fn join(&mut self, left: Text, right: Text) -> Result<Value> {
        self.charge(Cost::Join, 1);
        let joined = [self.characters(left), self.characters(right)].concat();
        self.new_text(&joined).map(Value::Text)
    }

    /// The order of two strings, which are then released.
    #[inline]
    pub(super) fn compare_texts(&mut self, left: Text, right: Text) -> Ordering {
        self.charge(Cost::CompareText, 1);
        let (first, second) = (self.characters(left), self.characters(right));
        let common = in_common(&first, &second);
        let order = first.get(common as usize).cmp(&second.get(common as usize));
        self.charge(Cost::CompareByte, common);
        self.release(right);
        self.release(left);
        order
    }

    /// A string that a variable or parameter may keep: itself if it is temporary or part of the
    /// program, and otherwise a copy.
    #[inline]
    pub fn keep(&mut self, text: Text) -> Result<Text> {
        let (ram, at) = (self.ram(), text.at.address);
        let program = ram.word(ram.workspace().program)..ram.word(ram.workspace().variables);
        if text.origin == Origin::Temporary || text.at.len == 0 || program.contains(&at) {
            return Ok(text);
        }
        let characters = self.characters(text).to_vec();
        self.new_text(&characters)
    }

    /// Packs the strings in use at the top of string space.
    pub fn collect_garbage(&mut self) {
        let (at, dialect) = (self.workspace(), self.dialect);
        let temporaries = self.temporary_descriptors();
        let ram = Ram::of(dialect, &self.host.bus.memory);
        let tables = ram.scalars().map(|entry| (entry, entry.body));
        let tables = tables.chain(ram.arrays().map(|entry| (entry, ram.elements(entry))));
        let texts =
            tables.filter(|(entry, _)| entry.key.of == Type::Text && !entry.key.is_function());
        let size = Type::Text.size(dialect).into();
        let places = texts.flat_map(|(entry, first)| (first..entry.end).step_by(size));
        let mut held: Vec<_> = places
            .chain(temporaries)
            .map(|at| (ram.descriptor(at), Holder::Variable(at)))
            .collect();
        held.extend(
            self.state
                .stack
                .iter()
                .enumerate()
                .filter_map(|(depth, value)| Some((value.text().ok()?.at, Holder::Stack(depth)))),
        );
        let others = ram.scalars().filter(|entry| entry.key.of != Type::Text).count();
        let (variables, arrays) = (ram.scalars().count() - others, ram.arrays().count());
        let elements = held.len().saturating_sub(variables);
        let filled = held.iter().filter(|(text, _)| text.len > 0).count();
        let (bottom, mut free) = (ram.word(at.stack), ram.word(at.top));
        held.retain(|(text, _)| text.len > 0 && text.address > bottom && text.address <= free);
        held.sort_by_key(|(text, _)| (Reverse(text.address), Reverse(text.len)));
        self.charge(Cost::Collect, 1);
        self.charge(Cost::CollectKept, held.len() as u32);
        // The stock ROMs look through all the tables for each string that they keep.
        for (cost, count) in [
            (Cost::CollectPassed, others),
            (Cost::CollectVisit, variables),
            (Cost::CollectElement, elements),
            (Cost::CollectHeld, filled),
            (Cost::CollectArray, arrays),
        ] {
            self.charge(cost, (count * (held.len() + 1)) as u32);
        }
        for sharers in held.chunk_by(|a, b| a.0.address == b.0.address) {
            let text = sharers[0].0;
            free = free.saturating_sub(text.len.into()).max(bottom);
            self.charge(Cost::CollectByte, text.len.into());
            self.copy(text.address, free + 1, text.len.into());
            if text.address == free + 2 && self.is_msx() {
                // The stock ROM copies from the end, which smears a string that moves down.
                let last = self.peek(free + u16::from(text.len));
                self.poke_all(free + 1, &[last; 255][..text.len.into()]);
            }
            for &(_, holder) in sharers {
                match holder {
                    Holder::Variable(at) => {
                        self.poke_word(at.wrapping_add(dialect.pointer_offset()), free + 1);
                    }
                    Holder::Stack(depth) => {
                        if let Value::Text(text) = &mut self.state.stack[depth] {
                            text.at.address = free + 1;
                        }
                    }
                }
            }
        }
        self.poke_word(at.strings, free);
    }
}
