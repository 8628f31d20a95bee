//! The routines of MSX BASIC that machine code calls, less the Math-Pack.

use super::{Routine, cold_start, cut_short, fail, give_value, next_statement, prepare_run};
use super::{read_value, run, show_prompt};
use crate::error::{Error, Result};
use crate::graphics::routines;
use crate::memory::msx;
use crate::vm::{Flow, Vm};

pub(super) const ROUTINES: &[Routine] = &[
    // Only the kernel goes to these five.
    Routine::plain(0x3F80, 0, cold_start),
    Routine::plain(0x3F81, 0, |_| Err(Error::Break)),
    Routine::plain(0x3F82, 0, fail),
    Routine::plain(0x3F83, 0, cut_short),
    Routine::plain(0x3F84, 0, show_prompt),
    Routine::plain(0x409B, 0, show_prompt),    // READYR
    Routine::plain(0x411F, 0, show_prompt),    // READY
    Routine::plain(0x4601, 0, next_statement), // NEWSTT
    Routine::reads(0x4C64, 0, read_value, give_value), // FRMEVL
    Routine::reads(0x521C, 0, |c| c.expression(), give_byte), // GETBYT
    Routine::reads(0x542F, 0, |c| c.expression(), give_word), // FRMQNT
    Routine::plain(0x57F5, 0, routines::point),
    Routine::plain(0x58C1, 0, routines::filled_box),
    Routine::plain(0x58FC, 0, routines::line),
    Routine::plain(0x5912, 0, routines::frame),
    Routine::reads(0x5EA4, 0, |c| c.place(), give_place), // PTRGET
    Routine::plain(0x629A, 0, prepare_run),
    Routine::plain(0x67D0, 0, free_string), // FRESTR
    Routine::plain(0x73AC, 0, run),
];

fn give_byte(vm: &mut Vm) -> Result<Flow> {
    let value = vm.byte(0)?.into();
    vm.set_registers(&[("a", value), ("de", value)]);
    Ok(Flow::Done)
}

fn give_word(vm: &mut Vm) -> Result<Flow> {
    let value = vm.address(0)?;
    vm.set_registers(&[("de", value)]);
    Ok(Flow::Done)
}

fn give_place(vm: &mut Vm) -> Result<Flow> {
    if vm.peek(msx::SUBFLG) != 0 {
        return Err(vm.lacking("PTRGET with SUBFLG set"));
    }
    let place = vm.place(0)?;
    vm.set_type(place.of);
    vm.set_registers(&[("de", place.address)]);
    Ok(Flow::Done)
}

fn free_string(vm: &mut Vm) -> Result {
    let descriptor = vm.descriptor_in_accumulator()?;
    vm.free_descriptor(descriptor);
    vm.set_registers(&[("hl", descriptor)]);
    Ok(())
}
