//! The functions of strings, and assignment to MID$.

use super::Compile;
use super::maths::of_one;
use crate::compile::op::Native;
use crate::compile::{Compiler, Known, Want};
use crate::cost::{Cost, in_common, numeral, overflowing};
use crate::error::{Error, Result};
use crate::memory::tables::Type;
use crate::number::{Number, Printed};
use crate::vm::{Flow, Place, Value, Vm};

pub(super) fn statement(_: &mut Compiler, word: &str) -> Option<Compile> {
    (word == "MID$").then_some(|c| {
        c.after_function_word()?;
        c.expect("(")?;
        c.place()?;
        c.call(move_to_string_space)?;
        c.pushed();
        c.expect(",")?;
        c.argument(Want::Position)?;
        if c.eat(",") {
            c.argument(Want::Byte)?;
        } else {
            c.missing();
        }
        c.expect(")")?;
        c.expect("=")?;
        c.expression()?;
        c.call(overwrite)
    })
}

pub(super) fn function(_: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        "LEN" => |c| of_one(c, |vm| vm.whole(vm.argument(0).text()?.at.len)),
        "ASC" => |c| of_one(c, code),
        "VAL" => |c| of_one(c, value),
        "CHR$" => |c| of_one(c, |vm| vm.byte(0).and_then(|code| vm.give_text(&[code]))),
        "SPACE$" => |c| of_one(c, |vm| repeat(vm, b' ')),
        "STR$" => |c| of_one(c, |vm| format(vm, 0).and_then(|text| vm.give_text(&text))),
        "HEX$" => |c| of_one(c, |vm| in_radix(vm, |word| format!("{word:X}"))),
        "OCT$" => |c| of_one(c, |vm| in_radix(vm, |word| format!("{word:o}"))),
        "BIN$" => |c| of_one(c, |vm| in_radix(vm, |word| format!("{word:b}"))),
        "LEFT$" => |c| slice(c, Want::Byte, left),
        "RIGHT$" => |c| slice(c, Want::Byte, right),
        "MID$" => |c| slice(c, Want::Position, middle),
        "STRING$" => |c| {
            c.expect("(")?;
            c.argument(Want::Byte)?;
            c.expect(",")?;
            c.expression()?;
            c.expect(")")?;
            c.call(string)
        },
        "INSTR" => search,
        _ => return None,
    })
}

/// A function of a string and a count, or of a string, a position and perhaps a count.
fn slice(c: &mut Compiler, second: Want, native: Native) -> Result {
    c.expect("(")?;
    let known = c.typed_expression()?;
    c.expect(",")?;
    c.check(known, Want::Text);
    c.argument(if c.is_msx() { second } else { Want::Byte })?;
    if second == Want::Position && c.eat(",") {
        c.argument(Want::Byte)?;
    }
    c.expect(")")?;
    c.call(native)
}

/// INSTR, whose first argument is a position unless it is a string.
fn search(c: &mut Compiler) -> Result {
    c.expect("(")?;
    let first = c.typed_expression()?;
    if first != Known::Text {
        c.check(first, Want::TextOrPosition);
    }
    c.expect(",")?;
    // The MSX passes the bracket before it looks at the last string.
    let string = |c: &mut Compiler, last| {
        if last && c.is_msx() { c.expression() } else { c.argument(Want::Text) }
    };
    string(c, first != Known::Number)?;
    if first != Known::Text && c.eat(",") {
        string(c, true)?;
    }
    c.expect(")")?;
    c.call(find)
}

/// The first character of a string argument.
fn first_character(vm: &mut Vm, index: usize) -> Result<u8> {
    let text = vm.argument(index).text()?;
    vm.characters(text).first().copied().ok_or(Error::IllegalFunctionCall)
}

fn code(vm: &mut Vm) -> Result<Flow> {
    first_character(vm, 0).and_then(|code| vm.whole(code))
}

/// The number that `text` starts with and its length, charged for.
pub(crate) fn parse(vm: &mut Vm, text: &[u8]) -> Result<(Number, usize)> {
    let (number, len) =
        Number::parse(vm.dialect, text).inspect_err(|_| vm.charge_all([overflowing(text)]))?;
    vm.charge_all(numeral(&text[..len], number));
    Ok((number, len))
}

fn value(vm: &mut Vm) -> Result<Flow> {
    let text = vm.text(0)?;
    let parsed = parse(vm, &text);
    // The Dragon ends the string with a zero while it reads it, and an error leaves that.
    let end = vm.argument(0).text()?.at.address.wrapping_add(text.len() as u16);
    if parsed.is_err() && !vm.is_msx() && end > vm.peek_word(vm.workspace().stack) {
        vm.poke(end, 0);
    }
    Ok(parsed?.0.into())
}

/// A number argument as STR$ has it, charged for.
pub(crate) fn format(vm: &mut Vm, index: usize) -> Result<Printed> {
    let number = vm.number(index)?;
    vm.charge_format(number);
    Ok(number.format())
}

fn in_radix(vm: &mut Vm, digits: fn(u16) -> String) -> Result<Flow> {
    let word = vm.address(0)?;
    let text = digits(word);
    vm.charge(Cost::RadixShown, text.len() as u32);
    vm.charge(Cost::RadixBit, u16::BITS - word.leading_zeros());
    vm.give_text(text.as_bytes())
}

fn repeat(vm: &mut Vm, code: u8) -> Result<Flow> {
    let count = vm.byte(0)?;
    // A string that gave the character leaves its room to the result.
    vm.drop_arguments();
    Ok(Flow::Value(Value::Text(vm.repeated(code, count)?)))
}

fn string(vm: &mut Vm) -> Result<Flow> {
    vm.byte(0)?;
    let code = if vm.is_text(1) { first_character(vm, 1)? } else { vm.byte(1)? };
    repeat(vm, code)
}

/// Up to `count` characters of the first argument, after the first `skip`.
fn part(vm: &mut Vm, skip: impl FnOnce(u8) -> u8, count: u8) -> Result<Flow> {
    let text = vm.text(0)?;
    let rest = text.get(skip(text.len() as u8).into()..).unwrap_or_default();
    vm.give_text(&rest[..rest.len().min(count.into())])
}

fn left(vm: &mut Vm) -> Result<Flow> {
    vm.argument(0).text()?;
    let count = vm.byte(1)?;
    part(vm, |_| 0, count)
}

fn right(vm: &mut Vm) -> Result<Flow> {
    vm.argument(0).text()?;
    let count = vm.byte(1)?;
    part(vm, |len| len.saturating_sub(count), count)
}

/// A position in a string, counted from 1, as the number of characters before it.
fn position(vm: &mut Vm, index: usize) -> Result<u8> {
    vm.byte(index)?.checked_sub(1).ok_or(Error::IllegalFunctionCall)
}

fn middle(vm: &mut Vm) -> Result<Flow> {
    vm.argument(0).text()?;
    let (skip, count) = (position(vm, 1)?, vm.optional(2, Vm::byte)?);
    part(vm, |_| skip, count.unwrap_or(u8::MAX))
}

fn find(vm: &mut Vm) -> Result<Flow> {
    let first = usize::from(!vm.is_text(0));
    let skip = usize::from(if first == 1 { position(vm, 0)? } else { 0 });
    vm.argument(first).text()?;
    if vm.argument_count() != first + 2 {
        return Err(Error::Syntax);
    }
    let (text, wanted) = (vm.text(first)?, vm.text(first + 1)?);
    let found = (skip..text.len()).find(|&at| text[at..].starts_with(&wanted));
    for at in skip..found.map_or(text.len(), |at| at + 1) {
        vm.charge(Cost::SearchByte, 1);
        vm.charge(Cost::SearchMatch, in_common(&text[at..], &wanted));
    }
    vm.whole(found.map_or(0, |at| at as i32 + 1))
}

/// Gives a variable its own copy of a string that is part of the program, and leaves its place.
fn move_to_string_space(vm: &mut Vm) -> Result<Flow> {
    // The Dragon takes a number's bytes for a descriptor.
    let place = vm.place(0)?;
    let place = if vm.is_msx() { place } else { Place { of: Type::Text, ..place } };
    let text = vm.load(place).text()?;
    let [bottom, top] = [vm.workspace().stack, vm.workspace().top].map(|at| vm.peek_word(at));
    if text.at.address <= bottom || text.at.address > top && !vm.is_msx() {
        let characters = vm.characters(text).to_vec();
        let copy = vm.new_text(&characters)?;
        vm.store(place, Value::Text(copy))?;
    }
    Ok(Flow::Value(Value::Place(place)))
}

fn overwrite(vm: &mut Vm) -> Result<Flow> {
    let target = vm.load(vm.place(0)?).text()?;
    let (skip, count) = (position(vm, 1)?, vm.optional(2, Vm::byte)?);
    let source = vm.argument(3).text()?.at;
    let room = target.at.len.saturating_sub(skip);
    if room == 0 && !(vm.is_msx() && count == Some(0)) {
        return Err(Error::IllegalFunctionCall);
    }
    let room = room.min(count.unwrap_or(u8::MAX));
    // The Dragon takes a count of 0 for 256, and overwrites whatever follows the string.
    let runaway = room == 0 && source.len > 0 && !vm.is_msx();
    let len = if runaway { 256 } else { u16::from(source.len.min(room)) };
    vm.charge(Cost::TextByte, len.into());
    // One at a time, so that a string copied onto itself repeats its start.
    for index in 0..len {
        let code = vm.peek(source.address.wrapping_add(index));
        vm.poke(target.at.address.wrapping_add(u16::from(skip) + index), code);
    }
    Ok(Flow::Done)
}
