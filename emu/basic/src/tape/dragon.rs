//! The Dragon's tape statements.

use super::{find, listing, load_memory, replace_program, save_memory, save_program};
use crate::TapeContent;
use crate::compile::{Compiler, Want};
use crate::error::{Error, Result};
use crate::language::Compile;
use crate::memory::dragon;
use crate::vm::{Flow, Vm};

/// The kernel's routines.
const MOTOR_ON: u16 = 0x8015;
const MOTOR_OFF: u16 = 0x8018;
const SOUND_OFF: u16 = 0xBAC3;
const HEAR_TAPE: u16 = 0xBAEC;

pub(super) fn statement(word: &str) -> Option<Compile> {
    Some(match word {
        "CLOAD" => |c| {
            let memory = c.eat("M");
            c.optional()?;
            if memory {
                c.options(&[Want::Address])?;
            }
            c.call(if memory { cloadm } else { cload })
        },
        "CSAVE" => |c| {
            if c.eat("M") {
                return c
                    .arguments(&[Want::Text, Want::Address, Want::Address, Want::Address])
                    .and_then(|()| c.call(save_memory));
            }
            c.optional()?;
            c.eat_all(&[",", "A"]);
            c.call(save_program)
        },
        "SKIPF" => |c| c.optional().and_then(|()| c.call(|vm| named(vm).map(|_| Flow::Done))),
        "MOTOR" => |c| switch(c, MOTOR_ON, MOTOR_OFF),
        "AUDIO" => |c| switch(c, HEAR_TAPE, SOUND_OFF),
        _ => return None,
    })
}

/// Compiles ON or OFF as a call of one routine or the other.
fn switch(c: &mut Compiler, on: u16, off: u16) -> Result {
    let routine = if c.eat("ON") { on } else { c.expect("OFF").map(|()| off)? };
    c.constant(routine);
    c.call(|vm| {
        vm.call_guest(vm.constant(0) as u16, &[("b", 0)]);
        Ok(Flow::Done)
    })
}

pub(super) fn is_any(_: &TapeContent) -> bool {
    true
}

/// The file that the first argument names, if it is given, and otherwise the next.
fn named(vm: &mut Vm) -> Result<TapeContent> {
    let name = vm.optional(0, Vm::text)?.unwrap_or_default();
    find(vm, &name, is_any)
}

fn cload(vm: &mut Vm) -> Result<Flow> {
    let content = named(vm)?;
    let listing = listing(vm, &content)?;
    replace_program(vm, &listing, false)
}

fn cloadm(vm: &mut Vm) -> Result<Flow> {
    let offset = vm.optional(1, Vm::address)?.unwrap_or(0);
    let TapeContent::Binary { start, entry, bytes } = named(vm)? else {
        return Err(Error::BadFileMode);
    };
    let start = start.wrapping_add(offset);
    vm.poke_word(dragon::EXEC, entry.wrapping_add(offset));
    // The load stops at the first byte that is not RAM.
    let room = vm.memory().ram().len().saturating_sub(start.into());
    load_memory(vm, start, &bytes[..bytes.len().min(room)]);
    if bytes.len() > room { Err(Error::DeviceIo) } else { Ok(Flow::Done) }
}
