//! KEY n, KEY LIST, KEY ON and KEY OFF.

use crate::compile::{Compiler, Want};
use crate::cost::Cost;
use crate::error::Result;
use crate::memory::msx::CNSDFG;
use crate::vm::{Flow, Vm, entry};

const FNKSB: u16 = 0x00C9;
const ERAFNK: u16 = 0x00CC;

/// The ten strings, each padded with at least one zero.
const FNKSTR: u16 = 0xF87F;
const STRING_SIZE: usize = 16;
const GRAPHIC_HEADER: u8 = 1;

pub(super) fn compile(c: &mut Compiler) -> Result {
    if c.eat("LIST") {
        c.call(list)
    } else if c.eat("ON") {
        c.call(|vm| redraw(vm, entry::DSPFNK, true))
    } else if c.eat("OFF") {
        c.call(|vm| redraw(vm, ERAFNK, false))
    } else {
        c.arguments(&[Want::Position, Want::Text])?;
        c.call(define)
    }
}

fn redraw(vm: &mut Vm, routine: u16, shown: bool) -> Result<Flow> {
    vm.charge(Cost::KeyRow, shown.into());
    vm.call_guest(routine, &[]);
    Ok(Flow::Done)
}

fn address(key: u8) -> u16 {
    FNKSTR + STRING_SIZE as u16 * u16::from(key - 1)
}

fn define(vm: &mut Vm) -> Result<Flow> {
    let key = vm.byte_within(0, 1, 10)?;
    let mut string = vm.text(1)?;
    string.truncate(STRING_SIZE - 1);
    string.resize(STRING_SIZE, 0);
    vm.poke_all(address(key), &string);
    let shown = vm.peek(CNSDFG) != 0;
    redraw(vm, FNKSB, shown)
}

/// Control codes show as spaces, and so does the padding.
fn list(vm: &mut Vm) -> Result<Flow> {
    for key in 1..=10 {
        let string: [u8; STRING_SIZE] = vm.ram().array(address(key));
        let shown = string.map(|code| if code == GRAPHIC_HEADER { code } else { code.max(b' ') });
        vm.charge(Cost::KeyListed, 1);
        vm.print(&shown);
        vm.print_new_line();
    }
    Ok(Flow::Done)
}
