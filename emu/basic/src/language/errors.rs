//! The MSX's ON ERROR, RESUME, ERROR, ERR and ERL.

use super::{Compile, flow};
use crate::compile::op::{After, Op, Statement};
use crate::compile::{Compiler, DIRECT, Want};
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::memory::msx;
use crate::vm::{Flow, Vm};

pub(super) fn statement(c: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        "ON" if c.eat("ERROR") => |c| {
            c.expect("GOTO")?;
            let number = c.line_number()?.unwrap_or(0);
            c.constant(number);
            c.call(set_handler)
        },
        "ERROR" => |c| {
            c.argument(Want::Byte)?;
            if !c.at_end() {
                return Ok(());
            }
            c.call(|vm| match vm.byte(0)? {
                0 => Err(Error::IllegalFunctionCall),
                code => Err(Error::Code(code)),
            })
        },
        "RESUME" => |c| {
            let line = c.peek_line_number().filter(|&number| number != 0);
            if let Some(number) = line {
                c.constant(number);
                c.call(leave_for_line)?;
                return flow::goto(c);
            }
            c.line_number()?;
            c.flag("NEXT");
            if c.at_end() {
                c.call(resume)
            } else {
                c.call(|vm| in_handler(vm).map(|()| Flow::Done))
            }
        },
        _ => return None,
    })
}

pub(super) fn function(_: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        "ERR" => |c| {
            c.call(|vm| {
                let code = vm.peek(msx::ERRFLG);
                vm.whole(code)
            })
        },
        "ERL" => |c| {
            c.call(|vm| {
                let line = vm.peek_word(msx::ERRLIN);
                vm.whole(line)
            })
        },
        _ => return None,
    })
}

/// Whether the program would handle an error now.
pub(super) fn has_handler(vm: &mut Vm) -> bool {
    vm.peek_word(msx::ONELIN) != 0 && vm.peek(msx::ONEFLG) == 0
}

/// Notes an error, and says whether the program's handler has taken it.
pub(crate) fn catch(vm: &mut Vm, error: Error) -> bool {
    vm.state.line = vm.peek_word(vm.workspace().line);
    vm.poke(msx::ERRFLG, error.code(vm.dialect));
    vm.poke_word(msx::ERRLIN, vm.state.line);
    vm.poke_word(msx::ERRTXT, vm.code.address_of(vm.state.statement));
    if vm.state.line != DIRECT {
        vm.poke_word(msx::DOT, vm.state.line);
    }
    let handler = vm.peek_word(msx::ONELIN);
    let caught = has_handler(vm);
    vm.poke(msx::ONEFLG, if caught { 0xFF } else { 0 });
    if caught {
        vm.charge(Cost::Catch, 1);
        if error == Error::OutOfMemory {
            vm.close_frames(0);
        }
        vm.abandon_statement();
        vm.state.mode = crate::vm::Mode::Running;
        vm.jump(vm.code.at_address(handler));
    } else {
        // The messages of codes 50 to 59 follow that of 25, and any other code has that of 23.
        let passed = match error.code(vm.dialect) {
            code @ ..=25 => code,
            code @ 50..=59 => code - 24,
            _ => 23,
        };
        vm.charge(Cost::ErrorPassed, passed.into());
    }
    caught
}

fn set_handler(vm: &mut Vm) -> Result<Flow> {
    let number = vm.constant(0) as u16;
    let handler = if number == 0 { 0 } else { vm.find_line_from_start(number)?.address };
    vm.poke_word(msx::ONELIN, handler);
    if handler == 0 && vm.peek(msx::ONEFLG) != 0 {
        let line = vm.peek_word(msx::ERRLIN);
        vm.set_line(line);
        return Err(Error::Code(vm.peek(msx::ERRFLG)));
    }
    Ok(Flow::Done)
}

fn in_handler(vm: &mut Vm) -> Result {
    if vm.peek(msx::ONEFLG) == 0 {
        vm.poke_word(msx::ONELIN, 0);
        return Err(Error::NothingToResume);
    }
    Ok(())
}

/// Comes before the jump of a RESUME. If its line is missing, that is a fault of the handler.
fn leave_for_line(vm: &mut Vm) -> Result<Flow> {
    in_handler(vm)?;
    vm.code.search(DIRECT, vm.constant(0) as u16).ok_or(Error::UndefinedLine)?;
    leave_handler(vm).map(|_| Flow::Done)
}

/// Ends the handling of an error, and gives the operation that began the statement at fault.
fn leave_handler(vm: &mut Vm) -> Result<u32> {
    in_handler(vm)?;
    vm.poke(msx::ONEFLG, 0);
    vm.poke(msx::ERRFLG, 0);
    let address = vm.peek_word(msx::ERRTXT);
    Ok(vm.code.at_address(address))
}

fn resume(vm: &mut Vm) -> Result<Flow> {
    let pc = leave_handler(vm)?;
    let skips = vm.flag(0) && !matches!(vm.code.ops[pc as usize], Op::End);
    let from = vm.code.address_of(pc);
    let pc = if skips { vm.code.at_address(vm.code.address_of(pc + 1)) } else { pc };
    vm.charge(Cost::ResumeSkip, vm.code.address_of(pc).saturating_sub(from).into());
    // After a fault in DATA, the rest of the READ's line passes for the DATA's.
    if let Op::Statement(Statement { after: After::Colon, line, .. }) = vm.code.ops[pc as usize] {
        let blamed = vm.peek_word(msx::ERRLIN);
        vm.set_line(blamed);
        vm.state.line = line;
    }
    vm.jump(pc);
    Ok(Flow::Done)
}
