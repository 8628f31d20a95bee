//! PRINT USING.

use crate::Dialect;
use crate::compile::{Compiler, Want};
use crate::cost::{Cost, in_field};
use crate::error::{Error, Result};
use crate::number::Field;
use crate::vm::{Flow, Vm};

/// A place in the format for a value.
enum Blank {
    Number(Field),
    /// A string cut or padded to this width, or whole.
    Text(Option<usize>),
}

/// Compiles the format and the values, and says whether the line ends after them.
pub(super) fn items(c: &mut Compiler) -> Result<bool> {
    c.argument(Want::Text)?;
    c.expect(";")?;
    c.call(|vm| {
        (vm.state.format, vm.state.cursor) = (vm.text(0)?, 0);
        Ok(Flow::Done)
    })?;
    if !c.is_msx() && c.at_end() {
        return c
            .call(|vm| {
                print_to_blank(vm);
                Ok(Flow::Done)
            })
            .map(|()| true);
    }
    loop {
        c.call(find_blank)?;
        c.pay_from_here();
        c.charge(Cost::UsingField, 1);
        c.expression()?;
        c.call(fill_blank)?;
        let separated = c.eat(";") || c.eat(",");
        if !separated && !c.at_end() {
            return Err(Error::Syntax);
        } else if c.at_end() {
            c.constant(separated);
            c.call(|vm| {
                // With blanks left over, the Dragon ends the line in spite of a separator.
                if print_to_blank(vm) && !vm.is_msx() && vm.flag(0) {
                    vm.print_new_line();
                }
                Ok(Flow::Done)
            })?;
            return Ok(!separated);
        }
    }
}

/// The blank that `format` starts with, and its length.
fn blank(dialect: Dialect, format: &[u8]) -> Option<(Blank, usize)> {
    match (dialect, format) {
        (_, [b'!', ..]) => Some((Blank::Text(Some(1)), 1)),
        (Dialect::Msx, [b'&', ..]) => Some((Blank::Text(None), 1)),
        (Dialect::Msx, [mark @ b'\\', rest @ ..]) | (Dialect::Dragon, [mark @ b'%', rest @ ..]) => {
            let spaces = rest.iter().take_while(|&&code| code == b' ').count();
            (rest.get(spaces) == Some(mark)).then_some((Blank::Text(Some(spaces + 2)), spaces + 2))
        }
        _ => Field::parse(format).map(|(field, len)| (Blank::Number(field), len)),
    }
}

/// Prints the format up to its next blank, and says whether it has one.
fn print_to_blank(vm: &mut Vm) -> bool {
    let rest = vm.state.format.get(vm.state.cursor.into()..).unwrap_or_default().to_vec();
    let found = (0..rest.len()).find(|&at| blank(vm.dialect, &rest[at..]).is_some());
    // For a point that starts no field, the Dragon prints the character after it.
    let shown = |at: usize| match rest[at..] {
        [b'.', next, ..] if !vm.is_msx() => next,
        _ => rest[at],
    };
    let literal: Vec<u8> = (0..found.unwrap_or(rest.len())).map(shown).collect();
    vm.charge(Cost::UsingLiteral, literal.len() as u32);
    vm.print(&literal);
    vm.state.cursor += literal.len() as u16;
    found.is_some()
}

/// Moves on to the next blank, from the start of the format again if it has been used up.
fn find_blank(vm: &mut Vm) -> Result<Flow> {
    let started = vm.state.cursor > 0;
    if print_to_blank(vm) {
        return Ok(Flow::Done);
    }
    vm.state.cursor = 0;
    if started && print_to_blank(vm) { Ok(Flow::Done) } else { Err(Error::IllegalFunctionCall) }
}

fn fill_blank(vm: &mut Vm) -> Result<Flow> {
    let rest = vm.state.format.get(vm.state.cursor.into()..).unwrap_or_default();
    let (blank, len) = blank(vm.dialect, rest).ok_or(Error::IllegalFunctionCall)?;
    vm.state.cursor += len as u16;
    let text = match blank {
        Blank::Number(field) => {
            let number = vm.number(0)?;
            let text = field.format(number)?;
            vm.charge_format(number);
            vm.charge_all(in_field(&text, number));
            text
        }
        Blank::Text(width) => {
            let mut text = vm.text(0)?;
            text.resize(width.unwrap_or(text.len()), b' ');
            text
        }
    };
    vm.print(&text);
    Ok(Flow::Done)
}
