//! The Dragon's tape statements.

use super::{find, listing, load_memory, replace_program, save_memory, save_program};
use crate::compile::{Compiler, Want};
use crate::error::{Error, Result};
use crate::language::Compile;
use crate::memory::dragon;
use crate::vm::{Flow, Vm};
use crate::{TapeContent, TapeFile};

/// The kernel's routines.
const MOTOR_ON: u16 = 0x8015;
const MOTOR_OFF: u16 = 0x8018;
const SOUND_OFF: u16 = 0xBAC3;
const HEAR_TAPE: u16 = 0xBAEC;

/// The control register with the motor's bit.
const PIA1_CONTROL_A: u16 = 0xFF21;
/// The name block that was last read, and the address after the last byte loaded.
const NAME_BLOCK: u16 = 0x01DA;
const LOAD_END: u16 = 0x007E;

pub(super) fn statement(word: &str) -> Option<Compile> {
    Some(match word {
        "CLOAD" => |c| {
            let memory = c.eat("M");
            c.optional()?;
            if memory {
                c.options(&[Want::Address])?;
                c.constant(c.address());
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

pub(super) fn stop_motor(vm: &mut Vm) {
    let control = vm.host.read(PIA1_CONTROL_A);
    vm.host.write(PIA1_CONTROL_A, control & !8);
}

/// Leaves a file's name, kind and addresses where programs that copy tapes look for them.
pub(super) fn note_header(vm: &mut Vm, file: &TapeFile) {
    let mut name = file.name.clone();
    name.resize(8, b' ');
    vm.poke_all(NAME_BLOCK, &name);
    if let TapeContent::Binary { entry, segments } = &file.content {
        vm.poke(NAME_BLOCK + 8, 2);
        vm.poke_word(NAME_BLOCK + 11, *entry);
        vm.poke_word(NAME_BLOCK + 13, segments.first().map_or(0, |&(start, _)| start));
    }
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
    let TapeContent::Binary { entry, segments } = named(vm)? else {
        return Err(Error::BadFileMode);
    };
    // A file can start itself by loading over the text pointer.
    let end = vm.constant(2) as u16;
    vm.show_text(end);
    vm.poke_word(dragon::EXEC, entry.wrapping_add(offset));
    for (start, bytes) in segments {
        let start = start.wrapping_add(offset);
        vm.poke_word(LOAD_END, start.wrapping_add(bytes.len() as u16));
        // The load stops at the first byte that is not RAM.
        let room = vm.memory().ram().len().saturating_sub(start.into());
        load_memory(vm, start, &bytes[..bytes.len().min(room)]);
        if bytes.len() > room {
            return Err(Error::DeviceIo);
        }
    }
    vm.go_on_if_moved(end).map(|()| Flow::Done)
}
