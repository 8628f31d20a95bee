//! PMODE, SCREEN, COLOR, PCLS, PCOPY and PCLEAR.

use super::canvas::{DragonCanvas, pattern};
use super::figures::{ink, store};
use super::work;
use crate::compile::{Compiler, DIRECT};
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::graphics::Point;
use crate::graphics::{further, up_to};
use crate::memory::dragon;
use crate::vm::{Flow, Mode, Vm};

/// Bytes in a graphics page.
const PAGE: u16 = 0x600;

/// The PIA port whose top five bits are the MC6847's mode, and the first of the SAM's bits.
const PIA1_B: u16 = 0xFF22;
const SAM: u16 = 0xFFC0;

/// RUN puts the pen back as it is at first, and keeps the colours.
pub(crate) fn started(vm: &mut Vm) {
    if !vm.is_msx() {
        vm.poke_all(work::DRAW_ANGLE, &[0, 0]);
        store(vm, work::POSITION, Point::new(128, 96));
    }
}

/// Two arguments, of which either may be left out.
pub(super) fn pair(c: &mut Compiler) -> Result {
    if c.sees(",") {
        c.missing()
    } else {
        c.expression()?
    }
    further(c)
}

fn page_address(vm: &mut Vm, page: u8) -> Result<u16> {
    let before = page.checked_sub(1).ok_or(Error::IllegalFunctionCall)?;
    let first = u16::from_be_bytes([vm.peek(work::FIRST_PAGE), 0]);
    Ok(first.wrapping_add(PAGE.wrapping_mul(before.into())))
}

pub(super) fn set_mode(vm: &mut Vm) -> Result<Flow> {
    if let Some(mode) = vm.optional(0, |vm, index| up_to(vm, index, 4))? {
        let start = page_address(vm, 1)?;
        move_screen(vm, start, PAGE << mode.div_ceil(2))?;
        vm.poke(work::MODE, mode);
        vm.poke(work::ROW_BYTES, if matches!(mode, 0 | 2) { 16 } else { 32 });
        vm.poke_all(work::FOREGROUND, &[3, 0]);
    }
    if let Some(page) = vm.optional(1, Vm::byte)? {
        let len = vm.peek_word(work::SCREEN_END).wrapping_sub(vm.peek_word(work::SCREEN));
        let start = page_address(vm, page)?;
        move_screen(vm, start, len)?;
    }
    Ok(Flow::Done)
}

/// Puts the screen somewhere before the program.
fn move_screen(vm: &mut Vm, start: u16, len: u16) -> Result {
    let program = vm.peek_word(vm.workspace().program);
    let end = start.checked_add(len).filter(|&end| end <= program);
    vm.poke_word(work::SCREEN_END, end.ok_or(Error::IllegalFunctionCall)?);
    vm.poke_word(work::SCREEN, start);
    vm.charge(Cost::MoveScreen, 1);
    Ok(())
}

pub(super) fn show(vm: &mut Vm) -> Result<Flow> {
    if let Some(kind) = vm.optional(0, Vm::byte)? {
        let (vdg, sam, start) = if kind == 0 {
            (0, 0, dragon::SCREEN)
        } else {
            let mode = vm.peek(work::MODE);
            let vdg = 0x80 | mode.wrapping_add(3) << 4 | vm.peek(work::COLOUR_SET);
            (vdg, mode.min(3) + 3, vm.peek_word(work::SCREEN))
        };
        let others = vm.host.read(PIA1_B) & 7;
        vm.host.write(PIA1_B, vdg | others);
        // The SAM takes three bits of mode and seven of address, each through a pair of addresses.
        let bits = u16::from(sam) | start >> 9 << 3;
        (0..10).for_each(|bit| vm.host.write(SAM + 2 * bit + (bits >> bit & 1), 0));
        vm.charge(if kind == 0 { Cost::Screen0 } else { Cost::Screen1 }, 1);
    }
    if let Some(set) = vm.optional(1, Vm::byte)? {
        let (bit, others) = (if set == 0 { 0 } else { 8 }, vm.host.read(PIA1_B) & !8);
        vm.poke(work::COLOUR_SET, bit);
        vm.host.write(PIA1_B, others | bit);
    }
    Ok(Flow::Done)
}

pub(super) fn set_colours(vm: &mut Vm) -> Result<Flow> {
    for (index, address) in [work::FOREGROUND, work::BACKGROUND].into_iter().enumerate() {
        let colour = ink(vm, index, address)?;
        vm.poke(address, colour);
    }
    Ok(Flow::Done)
}

pub(super) fn clear(vm: &mut Vm) -> Result<Flow> {
    let byte = pattern(ink(vm, 0, work::BACKGROUND)?);
    let (start, _) = DragonCanvas::of(vm).locate(Point::default());
    let screen = start..vm.peek_word(work::SCREEN_END);
    vm.charge(Cost::ClearByte, screen.len() as u32);
    let memory = vm.memory();
    screen.for_each(|address| memory.poke(address, byte));
    Ok(Flow::Done)
}

/// Like the stock ROM, it takes a page whether reserved or not: its limit is the high byte of the
/// program's address, not divided by the size of a page.
pub(super) fn copy_page(c: &mut Compiler) -> Result {
    c.expression()?;
    c.expect("TO")?;
    c.expression()?;
    c.call(|vm| {
        let last = vm.peek(vm.workspace().program);
        let mut address = |index| up_to(vm, index, last).and_then(|page| page_address(vm, page));
        let (from, to) = (address(0)?, address(1)?);
        let memory = vm.memory();
        (0..PAGE)
            .for_each(|at| memory.poke(to.wrapping_add(at), memory.peek(from.wrapping_add(at))));
        Ok(Flow::Done)
    })
}

/// PCLEAR moves the program to just past the pages, and clears the variables.
pub(super) fn reserve_pages(c: &mut Compiler) -> Result {
    c.expression()?;
    if !c.at_end() {
        return Err(Error::Syntax);
    }
    c.constant(c.address());
    c.call(|vm| {
        let pages = Some(up_to(vm, 0, 8)?).filter(|&pages| pages > 0);
        let end = page_address(vm, pages.ok_or(Error::IllegalFunctionCall)? + 1)?;
        if end < vm.peek_word(work::SCREEN_END) {
            return Err(Error::IllegalFunctionCall);
        }
        let (at, listing) = (vm.workspace(), vm.program());
        let (old, new) = (vm.peek_word(at.program), end + 1);
        vm.charge(Cost::ProgramByte, listing.size() as u32);
        vm.poke_word(at.program, new);
        if vm.load_program(&listing).is_err() {
            vm.poke_word(at.program, old);
            return Err(Error::IllegalFunctionCall);
        }
        vm.poke(end, 0);
        let shift = if vm.state.line == DIRECT { 0 } else { new.wrapping_sub(old) };
        vm.state.mode = Mode::Compile((vm.constant(1) as u16).wrapping_add(shift));
        Ok(Flow::Done)
    })
}
