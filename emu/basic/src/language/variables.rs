//! Assignment, DIM, ERASE, SWAP, CLEAR, and DEFINT and its kin.

use super::Compile;
use crate::compile::op::Op;
use crate::compile::{Compiler, Want};
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::memory::{dragon, msx};
use crate::vm::{Flow, Vm};

/// The highest address that CLEAR takes on the MSX: the start of the work area.
const MSX_WORK_AREA: u16 = 0xF380;
/// An MSX file's buffer, control block and pointer.
const FILE_BYTES: u16 = 267;

pub(super) fn statement(c: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        "LET" => assignment,
        "DIM" => |c| each(c, dim),
        "ERASE" => |c| each(c, |c| c.bare_name().and_then(|()| c.call(erase))),
        "SWAP" => |c| {
            c.place()?;
            c.expect(",")?;
            c.existing_place()?;
            c.call(swap)
        },
        "CLEAR" => |c| {
            if !c.at_end() {
                c.argument(Want::Subscript)?;
                if !(c.at_end() || c.sees(",")) {
                    return Err(Error::Syntax);
                }
                c.options(&[Want::Address])?;
            }
            if c.at_end() || !c.is_msx() { c.call(clear) } else { Err(Error::Syntax) }
        },
        "MAX" if c.eat_all(&["FILES", "="]) => |c| c.expression().and_then(|()| c.call(max_files)),
        "DEFINT" => |c| default_type(c, 2),
        "DEFSTR" => |c| default_type(c, 3),
        "DEFSNG" => |c| default_type(c, 4),
        "DEFDBL" => |c| default_type(c, 8),
        _ => return None,
    })
}

/// One or more items, between commas.
pub(super) fn each(c: &mut Compiler, mut item: impl FnMut(&mut Compiler) -> Result) -> Result {
    item(c)?;
    while c.eat(",") {
        item(c)?;
    }
    Ok(())
}

pub(super) fn assignment(c: &mut Compiler) -> Result {
    c.charge(Cost::Assign, 1);
    c.place()?;
    c.expect("=")?;
    c.typed_expression()?;
    c.consume(Op::Store)
}

fn dim(c: &mut Compiler) -> Result {
    c.bare_name()?;
    let rank = c.subscripts()?.unwrap_or(0);
    c.consume(Op::Call(dimension, rank + 1))
}

fn dimension(vm: &mut Vm) -> Result<Flow> {
    let bounds = (1..vm.argument_count()).map(|index| vm.subscript(vm.argument(index)));
    let (bounds, key) = (bounds.collect::<Result<Vec<_>>>()?, vm.key(0));
    if bounds.is_empty() {
        vm.find_or_make(vm.constant(0) as u16)?;
    } else if vm.find_array(key).is_some() {
        return Err(Error::Redimensioned);
    } else {
        vm.dimension(key, &bounds)?;
    }
    Ok(Flow::Done)
}

fn erase(vm: &mut Vm) -> Result<Flow> {
    let key = vm.key(0);
    let array = vm.find_array(key).ok_or(Error::IllegalFunctionCall)?;
    vm.erase(array);
    Ok(Flow::Done)
}

fn swap(vm: &mut Vm) -> Result<Flow> {
    // A second variable that is new is made, and then refused.
    let existed = vm.existing_place(1);
    let other = existed.or_else(|_| vm.find_or_make(vm.constant(1) as u16))?;
    let one = vm.place(0)?;
    if one.of != other.of {
        return Err(Error::TypeMismatch);
    }
    existed?;
    let (size, held) = (one.of.size(vm.dialect), vm.ram().array::<8>(one.address));
    vm.charge(Cost::SwapByte, size.into());
    vm.copy(other.address, one.address, size);
    vm.poke_all(other.address, &held[..size.into()]);
    Ok(Flow::Done)
}

fn default_type(c: &mut Compiler, code: u8) -> Result {
    let letter = |c: &mut Compiler| match *c.ahead() {
        [letter @ b'A'..=b'Z', ..] => {
            c.advance(1);
            Ok(letter - b'A')
        }
        _ => Err(Error::Syntax),
    };
    each(c, |c| {
        let first = letter(c)?;
        let last = if c.eat("-") { letter(c)? } else { first };
        let count = last.checked_sub(first).ok_or(Error::Syntax)? + 1;
        c.charge(Cost::DefaultRange, 1);
        c.charge(Cost::DefaultLetter, count.into());
        [code, first, count].into_iter().for_each(|value| c.constant(value));
        c.call(|vm| {
            let [code, first, count] = [0, 1, 2].map(|index| vm.constant(index) as u8);
            vm.poke_all(msx::DEFTBL + u16::from(first), &[code; 26][..count.into()]);
            vm.forget_variables();
            Ok(Flow::Done)
        })
    })
}

fn clear(vm: &mut Vm) -> Result<Flow> {
    let read = |vm: &mut Vm, at| vm.subscript(vm.argument(at));
    let (strings, top) = (vm.optional(0, read)?, vm.optional(1, Vm::address)?);
    match top {
        Some(top) if vm.is_msx() => {
            if !(0x8000..=MSX_WORK_AREA).contains(&top) {
                return Err(Error::IllegalFunctionCall);
            }
            let files = vm.peek(msx::MAXFIL);
            lay_out_files(vm, top, files, strings)?;
        }
        Some(top) if top.wrapping_sub(1) > vm.peek_word(dragon::RAM_TOP) => {
            return Err(Error::OutOfMemory);
        }
        None if strings.is_none() => {}
        _ => lay_out_strings(vm, top.map(|top| top.wrapping_sub(1)), strings)?,
    }
    vm.clear();
    if top.is_some() && vm.is_msx() {
        // Until the next garbage collection, string space reaches one byte higher.
        let at = vm.workspace();
        let top = vm.peek_word(at.top);
        vm.poke_word(at.strings, top + 1);
    }
    Ok(Flow::Done)
}

fn max_files(vm: &mut Vm) -> Result<Flow> {
    let files = Some(vm.byte(0)?).filter(|&files| files < 16).ok_or(Error::IllegalFunctionCall)?;
    let top = vm.peek_word(msx::HIMEM);
    lay_out_files(vm, top, files, None)?;
    vm.clear();
    Ok(Flow::Done)
}

/// Puts the MSX's file buffers under `top`, and string space under them.
fn lay_out_files(vm: &mut Vm, top: u16, files: u8, strings: Option<u16>) -> Result {
    let count = u16::from(files % 16) + 1;
    let table = top.saturating_sub(count * FILE_BYTES);
    lay_out_strings(vm, Some(table.saturating_sub(2)), strings)?;
    vm.charge(Cost::FileBuffer, count.into());
    vm.poke_word(msx::HIMEM, top);
    vm.poke(msx::MAXFIL, files);
    vm.poke_word(msx::FILTAB, table);
    vm.poke_word(msx::NULBUF, table + 2 * count + 9);
    for index in 0..count {
        let block = table + 2 * count + index * (FILE_BYTES - 2);
        vm.poke_word(table + 2 * index, block);
        vm.poke(block, 0);
    }
    Ok(())
}

/// Moves the top of string space or changes its size.
fn lay_out_strings(vm: &mut Vm, top: Option<u16>, size: Option<u16>) -> Result {
    let at = vm.workspace();
    let [old_top, old_stack, variables] =
        [at.top, at.stack, at.variables].map(|at| vm.peek_word(at));
    let top = top.unwrap_or(old_top);
    let stack = top.checked_sub(size.unwrap_or(old_top.wrapping_sub(old_stack)));
    let lowest = variables.saturating_add(if vm.is_msx() { 160 } else { 58 });
    let stack = stack.filter(|&stack| stack >= lowest).ok_or(Error::OutOfMemory)?;
    vm.poke_word(at.top, top);
    vm.poke_word(at.stack, stack);
    Ok(())
}
