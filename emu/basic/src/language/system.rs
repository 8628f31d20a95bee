//! Memory, ports, the clock and machine code.

use super::Compile;
use super::maths::of_one;
use crate::compile::op::Op;
use crate::compile::{Compiler, Want};
use crate::error::{Error, Result};
use crate::memory::{dragon, msx};
use crate::text::tokens::Piece;
use crate::vm::hooks::Moment;
use crate::vm::{Flow, Mode, Value, Vm};

pub(super) fn statement(c: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        "POKE" => compile_poke,
        "OUT" => |c| c.arguments(&[Want::Address, Want::Byte]).and_then(|()| c.call(out)),
        "WAIT" => |c| {
            c.arguments(&[Want::Address, Want::Byte])?;
            c.options(&[Want::Byte])?;
            c.call(wait)
        },
        "TIME" | "TIMER" => |c| {
            c.constant(c.dialect.workspace().clock);
            assign_word(c)
        },
        "DEF" if c.eat("USR") => |c| {
            let vector = usr_vector(c);
            c.constant(vector);
            assign_word(c)
        },
        "EXEC" => |c| {
            if c.at_end() {
                c.missing()
            } else {
                c.expression()?
            }
            c.constant(c.address());
            c.call(exec)
        },
        _ => return None,
    })
}

pub(super) fn function(c: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        "PEEK" => compile_peek,
        "INP" => |c| of_one(c, input),
        "TIME" | "TIMER" => |c| c.call(clock),
        "MEM" => |c| {
            c.missing();
            free_here(c)
        },
        "FRE" => |c| c.bracketed().and_then(|()| free_here(c)),
        "VARPTR" if c.eat_all(&["(", "#"]) => |c| {
            c.expression()?;
            c.expect(")")?;
            c.call(file_block)
        },
        "VARPTR" => variable_pointer,
        "USR" => |c| {
            // The Dragon passes over one character before it looks for the digit.
            if !c.is_msx() && !c.at_end() {
                c.advance(1);
            }
            let vector = usr_vector(c);
            c.constant(vector);
            c.bracketed()?;
            c.constant(c.address());
            c.call(usr)
        },
        _ => return None,
    })
}

/// Passes the digit after USR, if there is one, and gives the address of that routine's vector.
fn usr_vector(c: &mut Compiler) -> u16 {
    let zero = if c.is_msx() { crate::text::tokens::tag::ZERO } else { b'0' };
    let digit = c.ahead().first().map(|code| code.wrapping_sub(zero)).filter(|&digit| digit < 10);
    c.advance(digit.is_some().into());
    c.dialect.workspace().usr + 2 * u16::from(digit.unwrap_or(0))
}

/// `= value`, for the word whose address has been pushed.
fn assign_word(c: &mut Compiler) -> Result {
    c.expect("=")?;
    c.expression()?;
    c.call(|vm| {
        let value = vm.address(1)?;
        vm.poke_word(vm.constant(0) as u16, value);
        Ok(Flow::Done)
    })
}

/// A Dragon program finds its own place by reading the text pointer, which is kept only for that.
fn compile_peek(c: &mut Compiler) -> Result {
    c.bracketed()?;
    let literal = match c.code.ops.last() {
        Some(&Op::Number(index)) if !c.is_msx() => c.code.numbers[index as usize].to_whole(),
        _ => 0,
    };
    if literal & !1 != dragon::TEXT.into() {
        return c.call(peek);
    }
    c.constant(c.address());
    c.call(|vm| {
        let next = vm.past_spaces(vm.constant(1) as u16);
        vm.poke_word(dragon::TEXT, next);
        peek(vm)
    })
}

fn peek(vm: &mut Vm) -> Result<Flow> {
    let address = vm.address(0)?;
    if address.wrapping_sub(vm.workspace().statement) < 2 {
        vm.show_statement();
    }
    let value = vm.host.read(address);
    vm.whole(value)
}

/// The Dragon keeps POKE's address where PPOINT then leaves its column.
fn compile_poke(c: &mut Compiler) -> Result {
    let text = c.ahead();
    c.arguments(&[Want::Address, Want::Byte])?;
    let mut pieces = c.dialect.pieces(&text[..text.len() - c.ahead().len()]);
    if pieces.any(|(piece, _)| piece == Piece::Keyword("PPOINT")) {
        return c.call(|vm| {
            let address = vm.peek_word(dragon::BINVAL);
            poke(vm, address)
        });
    }
    c.call(|vm| vm.address(0).and_then(|address| poke(vm, address)))
}

#[inline]
fn poke(vm: &mut Vm, address: u16) -> Result<Flow> {
    let value = vm.byte(1)?;
    vm.host.write(address, value);
    if address >= dragon::SAM {
        vm.note_speed();
    }
    let tables = vm.workspace().variables;
    if (tables..tables + 6).contains(&address) || (msx::DEFTBL..msx::DEFTBL + 26).contains(&address)
    {
        vm.forget_variables();
    }
    if vm.code.has_line_number_at(address) {
        vm.state.mode = Mode::Compile(vm.code.address_of(vm.state.pc));
    }
    let hooks = vm.dialect.hooks().0;
    if address < hooks.end && (address >= hooks.start || !vm.is_msx()) {
        if address & !1 == dragon::TEXT {
            return Err(vm.lacking("a text pointer that POKE can move"));
        }
        vm.refuse(Moment::Always)?;
    }
    Ok(Flow::Done)
}

fn input(vm: &mut Vm) -> Result<Flow> {
    let port = vm.address(0)? as u8;
    let value = vm.host.input(port);
    vm.whole(value)
}

fn out(vm: &mut Vm) -> Result<Flow> {
    let (port, value) = (vm.address(0)? as u8, vm.byte(1)?);
    vm.host.output(port, value);
    Ok(Flow::Done)
}

fn wait(vm: &mut Vm) -> Result<Flow> {
    /// The time between two looks at the port.
    const TURN: retick_cpu::Cycles = retick_cpu::Cycles(120);
    let (port, mask) = (vm.address(0)? as u8, vm.byte(1)?);
    let inverted = vm.optional(2, Vm::byte)?.unwrap_or(0);
    vm.check_break()?;
    vm.delay(TURN);
    Ok(if (vm.host.input(port) ^ inverted) & mask == 0 { Flow::Again } else { Flow::Done })
}

fn clock(vm: &mut Vm) -> Result<Flow> {
    let ticks = vm.peek_word(vm.workspace().clock);
    Ok(vm.unsigned(ticks)?.into())
}

fn free_here(c: &mut Compiler) -> Result {
    c.constant(c.depth);
    c.call(free)
}

/// What the stock ROM would have on its stack for the assignment, the operators and the brackets
/// that wait for this function, beyond what it has for PRINT.
fn stacked(vm: &Vm) -> i32 {
    let (assignment, bracket) = if vm.is_msx() { (4, 6) } else { (-1, 5) };
    let waiting = vm.state.stack.iter().rev().skip(vm.argument_count()).map(|value| match value {
        Value::Place(_) => assignment,
        Value::Number(number) if vm.is_msx() => 8 + number.kind().size() as i32 - bracket,
        _ => 12 - bracket,
    });
    waiting.sum::<i32>() + (vm.constant(1) - 1) * bracket
}

fn free(vm: &mut Vm) -> Result<Flow> {
    let bytes = if vm.is_text(0) {
        vm.drop_arguments();
        vm.collect_garbage();
        let at = vm.workspace();
        vm.peek_word(at.strings).wrapping_sub(vm.peek_word(at.stack))
    } else {
        (vm.free_for_program() - stacked(vm)) as u16
    };
    Ok(vm.unsigned(bytes)?.into())
}

fn variable_pointer(c: &mut Compiler) -> Result {
    c.expect("(")?;
    if !c.is_msx() {
        // The Dragon makes a variable or array that is new, and then refuses it.
        c.call(|vm| {
            let end = vm.peek_word(vm.workspace().end);
            vm.whole(end)
        })?;
        c.pushed();
        c.place()?;
        c.expect(")")?;
        return c.call(|vm| {
            let grown = vm.constant(0) != vm.peek_word(vm.workspace().end).into();
            if grown { Err(Error::IllegalFunctionCall) } else { pointer(vm, vm.place(1)?.address) }
        });
    }
    c.existing_place()?;
    c.expect(")")?;
    c.call(|vm| vm.existing_place(0).and_then(|place| pointer(vm, place.address)))
}

fn pointer(vm: &mut Vm, address: u16) -> Result<Flow> {
    if vm.is_msx() { vm.whole(address as i16) } else { vm.whole(address) }
}

fn file_block(vm: &mut Vm) -> Result<Flow> {
    let number = vm.byte(0)?;
    if number > vm.peek(msx::MAXFIL) {
        return Err(Error::BadFileNumber);
    }
    let block = super::files::control_block(vm, number);
    pointer(vm, block)
}

/// Its arguments are the routine's address, which may be missing, and that of the text after it.
fn exec(vm: &mut Vm) -> Result<Flow> {
    let end = vm.constant(1) as u16;
    if vm.phase() > 0 {
        return vm.go_on_if_moved(end).map(|()| Flow::Done);
    }
    if let Some(address) = vm.optional(0, Vm::address)? {
        vm.poke_word(dragon::EXEC, address);
    }
    let address = vm.peek_word(dragon::EXEC);
    vm.show_text(end);
    // Code that can be moved finds itself by X.
    let cc = vm.register("cc") & 0xF0;
    vm.call_program(address, &[("x", address), ("d", 0), ("cc", cc)]);
    Ok(Flow::Again)
}

/// Its arguments are the address of the routine's vector, a value, and the address of the text
/// after that.
fn usr(vm: &mut Vm) -> Result<Flow> {
    let end = vm.constant(2) as u16;
    if vm.phase() > 0 {
        vm.regain_control()?;
        if !vm.is_msx() && vm.text_pointer() != vm.past_spaces(end) {
            return Err(vm.lacking("a way for USR to move the text pointer"));
        }
        return match vm.take_result(1) {
            Flow::Value(Value::Text(_)) if !vm.is_msx() => Err(Error::TypeMismatch),
            result => Ok(result),
        };
    }
    let routine = vm.peek_word(vm.constant(0) as u16);
    if vm.is_msx() {
        if routine == msx::NO_ROUTINE {
            return Err(Error::IllegalFunctionCall);
        }
        vm.put_value(vm.argument(1), msx::DSCTMP)?;
        // Programs count on the stock flags: CLS does nothing unless Z is set.
        let af = u16::from_be_bytes([vm.peek(msx::VALTYP), 0x6A]);
        vm.call_program(routine, &[("af", af), ("b", 0), ("hl", msx::DAC), ("de", msx::DSCTMP)]);
    } else {
        let (kind, pointer) =
            if vm.is_text(1) { (0xFF, dragon::DESCRIPTOR) } else { (0, dragon::ACCUMULATOR) };
        vm.put_value(vm.argument(1), dragon::DESCRIPTOR)?;
        vm.show_text(end);
        vm.call_program(routine, &[("a", kind), ("x", pointer)]);
    }
    Ok(Flow::Again)
}
