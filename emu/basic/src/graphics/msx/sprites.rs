//! SPRITE$ and PUT SPRITE.

use super::figures::{coordinates, visit};
use super::screen::{read, write};
use super::work;
use crate::compile::{Compiler, Want};
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::graphics::up_to;
use crate::vm::{Flow, Vm};

/// The bit of a sprite's colour that moves it 32 pixels to the left.
const EARLY_CLOCK: u8 = 0x80;

/// How many 8 by 8 patterns make a sprite.
fn quarters(vm: &mut Vm) -> u8 {
    if vm.peek(work::RG1SAV) & 2 == 0 { 1 } else { 4 }
}

/// The first of the patterns of the sprite that an argument numbers.
fn first_pattern(vm: &mut Vm, index: usize) -> Result<u8> {
    vm.byte(index)?.checked_mul(quarters(vm)).ok_or(Error::IllegalFunctionCall)
}

/// The address and length of the pattern that the first argument numbers.
fn pattern_bytes(vm: &mut Vm) -> Result<(u16, usize)> {
    let (number, len) = (u16::from(vm.byte(0)?), 8 * u16::from(quarters(vm)));
    Ok((vm.peek_word(work::PATBAS).wrapping_add(number * len), len.into()))
}

fn need_sprites(vm: &mut Vm) -> Result {
    if vm.peek(work::SCRMOD) == 0 { Err(Error::IllegalFunctionCall) } else { Ok(()) }
}

pub(super) fn pattern(vm: &mut Vm) -> Result<Flow> {
    let (address, len) = pattern_bytes(vm)?;
    vm.charge(Cost::SpriteRead, 1);
    vm.charge(Cost::SpriteByteRead, len as u32);
    let bytes = read::<32>(vm, address);
    vm.give_text(&bytes[..len])
}

pub(super) fn set_pattern(vm: &mut Vm) -> Result<Flow> {
    need_sprites(vm)?;
    let ((address, len), mut bytes) = (pattern_bytes(vm)?, vm.text(1)?);
    vm.charge(Cost::SpriteByte, len as u32);
    bytes.resize(len, 0);
    write(vm, address, &bytes);
    Ok(Flow::Done)
}

pub(super) fn put(c: &mut Compiler) -> Result {
    c.argument(Want::Byte)?;
    c.expect(",")?;
    if c.sees(",") {
        (0..3).for_each(|_| c.missing())
    } else {
        coordinates(c)?
    }
    c.options(&[Want::Byte; 2])?;
    c.call(|vm| {
        need_sprites(vm)?;
        let plane = up_to(vm, 0, 31)?;
        let address = vm.peek_word(work::ATRBAS).wrapping_add(4 * u16::from(plane));
        let [_, _, pattern, mut colour] = read(vm, address);
        if vm.given(1) {
            let point = visit(vm, 1)?;
            let (shift, clock) = if point.x < 0 { (32, EARLY_CLOCK) } else { (0, 0) };
            colour = colour & 0x0F | clock;
            write(vm, address, &[point.y as u8, (point.x + shift) as u8, pattern, colour]);
        }
        if let Some(ink) = vm.optional(4, |vm, index| up_to(vm, index, 15))? {
            vm.charge(Cost::SpriteOption, 1);
            write(vm, address.wrapping_add(3), &[colour & EARLY_CLOCK | ink]);
        }
        if let Some(pattern) = vm.optional(5, first_pattern)? {
            vm.charge(Cost::SpriteOption, 1);
            write(vm, address.wrapping_add(2), &[pattern]);
        }
        Ok(Flow::Done)
    })
}
