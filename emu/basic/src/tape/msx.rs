//! The MSX's tape statements.

use std::collections::BTreeMap;

use super::{find, listing, load_memory, replace_program, save_memory, save_program};
use crate::compile::{Compiler, Want};
use crate::error::{Error, Result};
use crate::language::Compile;
use crate::vm::{Flow, Vm};
use crate::{Listing, TapeContent};

/// The BIOS routine that stops the motor for 0, starts it for 1, and switches it for 255.
const STMOTR: u16 = 0x00F3;
/// Where BLOAD leaves the entry.
const SAVENT: u16 = 0xFCBF;
const VERIFY_ERROR: Error = Error::Code(20);

pub(super) fn statement(c: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        "CLOAD" => |c| {
            let verify = c.eat("PRINT");
            c.optional()?;
            c.constant(verify);
            c.call(cload)
        },
        "LOAD" => |c| name_and_run(c).and_then(|()| c.call(load)),
        "RUN" if !c.at_end() && !c.sees_line_number() => |c| {
            c.expression()?;
            c.constant(true);
            c.call(load)
        },
        "MERGE" => |c| c.expression().and_then(|()| c.call(merge)),
        "BLOAD" => |c| {
            name_and_run(c)?;
            c.options(&[Want::Address])?;
            c.call(bload)
        },
        "CSAVE" => |c| {
            c.expression()?;
            c.options(&[Want::Byte])?;
            c.call(save_program)
        },
        "SAVE" => |c| {
            c.expression()?;
            c.eat_all(&[",", "A"]);
            c.call(|vm| name(vm).and_then(|_| save_program(vm)).inspect(|_| vm.stop()))
        },
        "BSAVE" => |c| {
            c.arguments(&[Want::Text, Want::Address, Want::Address])?;
            c.options(&[Want::Address])?;
            c.call(|vm| name(vm).and_then(|_| save_memory(vm)))
        },
        "MOTOR" => |c| {
            let request = if c.eat("ON") { 1 } else { 255 * i32::from(!c.eat("OFF")) };
            c.constant(request);
            c.call(|vm| {
                vm.call_guest(STMOTR, &[("a", vm.constant(0) as u16)]);
                Ok(Flow::Done)
            })
        },
        _ => return None,
    })
}

/// Compiles a file's name, and whether `,R` follows.
fn name_and_run(c: &mut Compiler) -> Result {
    c.expression()?;
    let run = c.eat_all(&[",", "R"]);
    c.constant(run);
    Ok(())
}

/// The first argument less its device, which can only be the tape.
fn name(vm: &mut Vm) -> Result<Vec<u8>> {
    vm.refuse(crate::vm::hooks::Moment::File)?;
    let path = vm.text(0)?;
    match path.iter().position(|&code| code == b':') {
        None if !path.is_empty() => Ok(path),
        Some(at) if path[..at].eq_ignore_ascii_case(b"CAS") => Ok(path[at + 1..].to_vec()),
        _ => Err(crate::language::extensions::unknown_device(vm)),
    }
}

/// Sets bit 4 of the 8255's port C.
pub(super) fn stop_motor(vm: &mut Vm) {
    vm.host.output(0xAB, 9);
}

pub(super) fn is_text(content: &TapeContent) -> bool {
    matches!(content, TapeContent::Text(_))
}

fn cload(vm: &mut Vm) -> Result<Flow> {
    let name = vm.optional(0, Vm::text)?.unwrap_or_default();
    let content = find(vm, &name, |content| matches!(content, TapeContent::Tokenised(_)))?;
    let listing = listing(vm, &content)?;
    if vm.flag(1) && listing != vm.program() {
        return Err(VERIFY_ERROR);
    }
    replace_program(vm, &listing, false)
}

fn text_program(vm: &mut Vm) -> Result<Listing> {
    let name = name(vm)?;
    let content = find(vm, &name, is_text)?;
    listing(vm, &content)
}

fn load(vm: &mut Vm) -> Result<Flow> {
    let listing = text_program(vm)?;
    replace_program(vm, &listing, vm.flag(1))
}

fn merge(vm: &mut Vm) -> Result<Flow> {
    let lines = vm.program().lines.into_iter().chain(text_program(vm)?.lines);
    let lines: BTreeMap<_, _> = lines.map(|line| (line.number, line)).collect();
    replace_program(vm, &Listing { lines: lines.into_values().collect() }, false)
}

fn bload(vm: &mut Vm) -> Result<Flow> {
    if vm.phase() > 0 {
        return vm.regain_control().map(|()| Flow::Done);
    }
    let (name, offset) = (name(vm)?, vm.optional(2, Vm::address)?.unwrap_or(0));
    let content = find(vm, &name, |content| matches!(content, TapeContent::Binary { .. }))?;
    if let TapeContent::Binary { entry, segments } = content {
        for (start, bytes) in segments {
            load_memory(vm, start.wrapping_add(offset), &bytes);
        }
        vm.poke_word(SAVENT, entry);
        if vm.flag(1) {
            vm.call_program(entry.wrapping_add(offset), &[]);
        }
    }
    Ok(Flow::Again)
}
