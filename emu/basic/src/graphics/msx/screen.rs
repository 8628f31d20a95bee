//! SCREEN, COLOR, and direct access to the VDP. The kernel sets up the screen modes.

use super::canvas::VRAM;
use super::work;
use crate::compile::Compiler;
use crate::compile::op::Native;
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::graphics::up_to;
use crate::language;
use crate::number::Number;
use crate::vm::{Flow, Vm};

/// The kernel's entries, by their documented names.
const CHGMOD: u16 = 0x005F;
const CHGCLR: u16 = 0x0062;
const CLRSPR: u16 = 0x0069;
const SETTXT: u16 = 0x0078;
const SETGRP: u16 = 0x007E;
const SETMLT: u16 = 0x0081;

/// The VDP's ports.
const DATA: u8 = 0x98;
const CONTROL: u8 = 0x99;

/// Writes video memory through the ports, as a program would.
pub(super) fn write(vm: &mut Vm, address: u16, bytes: &[u8]) {
    aim(vm, address, 0x40);
    bytes.iter().for_each(|&byte| vm.host.output(DATA, byte));
}

pub(super) fn read<const N: usize>(vm: &mut Vm, address: u16) -> [u8; N] {
    aim(vm, address, 0);
    [DATA; N].map(|port| vm.host.input(port))
}

fn aim(vm: &mut Vm, address: u16, direction: u8) {
    let [low, high] = address.to_le_bytes();
    vm.host.output(CONTROL, low);
    vm.host.output(CONTROL, high & 0x3F | direction);
}

/// Each argument takes effect before the next is read.
pub(super) fn screen(c: &mut Compiler) -> Result {
    let click = |vm: &mut Vm| set_switch(vm, work::CLIKSW);
    let printer = |vm: &mut Vm| set_switch(vm, work::NTMSXP);
    let parts: [Native; 5] = [set_mode, set_sprite_size, click, set_baud_rate, printer];
    for (index, part) in parts.into_iter().enumerate() {
        if index > 0 && !c.eat(",") {
            break;
        }
        if !c.sees(",") {
            c.expression()?;
            c.call(part)?;
        }
    }
    Ok(())
}

fn set_mode(vm: &mut Vm) -> Result<Flow> {
    if vm.phase() > 0 {
        language::fit_zones(vm);
        return Ok(Flow::Done);
    }
    let mode = up_to(vm, 0, 3)?;
    let costs = [Cost::Screen0, Cost::Screen1, Cost::Screen2, Cost::Screen3];
    vm.charge(costs[usize::from(mode)], 1);
    vm.call_guest(CHGMOD, &[("a", mode.into())]);
    Ok(Flow::Again)
}

fn set_sprite_size(vm: &mut Vm) -> Result<Flow> {
    let register = vm.peek(work::RG1SAV) & !3 | up_to(vm, 0, 3)?;
    vm.poke(work::RG1SAV, register);
    vm.charge(Cost::SpriteSize, 1);
    vm.call_guest(CLRSPR, &[]);
    Ok(Flow::Done)
}

fn set_switch(vm: &mut Vm, address: u16) -> Result<Flow> {
    let value = vm.byte(0)?;
    vm.poke(address, value);
    Ok(Flow::Done)
}

fn set_baud_rate(vm: &mut Vm) -> Result<Flow> {
    let choice = up_to(vm, 0, 2)?.checked_sub(1).ok_or(Error::IllegalFunctionCall)?;
    vm.copy(work::CS1200 + 5 * u16::from(choice), work::LOW, 5);
    Ok(Flow::Done)
}

pub(super) fn colour(c: &mut Compiler) -> Result {
    if c.sees(",") {
        c.missing()
    } else {
        c.expression()?
    }
    if c.eat(",") {
        c.optional()?
    } else {
        c.missing()
    }
    // A second comma must have the border after it.
    if c.eat(",") {
        c.expression()?
    } else {
        c.missing()
    }
    c.call(|vm| {
        let mut colours: [u8; 3] = vm.ram().array(work::FORCLR);
        for (index, colour) in colours.iter_mut().enumerate() {
            *colour = vm.optional(index, |vm, index| up_to(vm, index, 15))?.unwrap_or(*colour);
        }
        vm.poke_all(work::FORCLR, &colours);
        vm.poke(work::ATRBYT, colours[0]);
        let has_table = vm.peek(work::SCRMOD) == 1;
        vm.charge(Cost::ColourTable, has_table.into());
        vm.call_guest(CHGCLR, &[]);
        Ok(Flow::Done)
    })
}

/// Charges for text on GRP:, beyond the kernel's own time.
pub(crate) fn charge_text(vm: &mut Vm, characters: &[u8]) {
    let from = |first: u8| characters.iter().filter(|&&code| code >= first).count() as u32;
    vm.charge(Cost::PrintGraphic, from(b' '));
    vm.charge(Cost::PrintGraphicInk, from(b'!'));
    if vm.peek(work::SCRMOD) == 3 {
        vm.charge(Cost::PrintGraphicBlocks, from(b' '));
    }
}

fn vram_address(vm: &mut Vm, index: usize) -> Result<u16> {
    let address = vm.integer(index)? as u16;
    if usize::from(address) < VRAM { Ok(address) } else { Err(Error::IllegalFunctionCall) }
}

pub(super) fn vpoke(vm: &mut Vm) -> Result<Flow> {
    let (address, value) = (vram_address(vm, 0)?, vm.byte(1)?);
    write(vm, address, &[value]);
    Ok(Flow::Done)
}

pub(super) fn vpeek(vm: &mut Vm) -> Result<Flow> {
    let address = vram_address(vm, 0)?;
    let [value] = read(vm, address);
    vm.whole(value)
}

pub(super) fn register(vm: &mut Vm) -> Result<Flow> {
    let number = up_to(vm, 0, 8)?;
    let value = vm.peek(work::RG0SAV + u16::from(number));
    vm.whole(value)
}

pub(super) fn set_register(vm: &mut Vm) -> Result<Flow> {
    let (number, value) = (up_to(vm, 0, 7)?, vm.byte(1)?);
    vm.poke(work::RG0SAV + u16::from(number), value);
    vm.host.output(CONTROL, value);
    vm.host.output(CONTROL, 0x80 | number);
    Ok(Flow::Done)
}

pub(super) fn base(vm: &mut Vm) -> Result<Flow> {
    let table = up_to(vm, 0, 19)?;
    let address = vm.peek_word(work::TXTNAM + 2 * u16::from(table));
    Ok(vm.float(Number::integer(address as i16))?.into())
}

/// Each mode has five tables: names, colours, patterns, sprite attributes and sprite patterns.
pub(super) fn set_base(vm: &mut Vm) -> Result<Flow> {
    let (table, address) = (up_to(vm, 0, 19)?, vram_address(vm, 1)?);
    let alignment = match table {
        11 | 12 => 0x2000,
        _ => [0x400, 0x40, 0x800, 0x80, 0x800][usize::from(table % 5)],
    };
    if address % alignment != 0 {
        return Err(Error::IllegalFunctionCall);
    }
    vm.poke_word(work::TXTNAM + 2 * u16::from(table), address);
    if vm.peek(work::SCRMOD) == table / 5 {
        // The stock ROM sets the registers for the next mode up in SCREEN 1 and SCREEN 2.
        vm.charge(Cost::BaseInUse, 1);
        vm.call_guest([SETTXT, SETGRP, SETMLT, SETMLT][usize::from(table / 5)], &[]);
    }
    Ok(Flow::Done)
}
