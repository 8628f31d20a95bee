//! The Z80's main page of opcodes, with the prefixes DD, FD and CB.
//!
//! An opcode is three fields, `xxyyyzzz`. `hl` is the register that a prefix has put in HL's place.

use super::alu::{self, CF, HF, SZXYP, XY};
use super::{A, AF2, BC, BC2, DE, DE2, F, HALTED, HL, HL2, IFF1, IFF2, IX, IY, LAST, REFRESH, SP};
use super::{WAS_EI, WAS_PREFIX, WZ, extended};
use crate::isa::{Core, Reg, Val};
use crate::{Exit, Line, Transfer};

/// The register code that means the byte at HL.
pub const AT_HL: u8 = 6;

#[inline(always)]
pub fn step<C: Core>(c: &mut C) {
    let opcode = m1(c);
    let mut prefixed = false;
    c.specialise(
        opcode,
        #[inline(always)]
        |c, opcode| prefixed = main(c, opcode, HL),
    );
    if prefixed {
        match opcode {
            0xCB => bits(c),
            0xED => extended::execute(c),
            _ => indexed(c, if opcode == 0xDD { IX } else { IY }),
        }
    }
}

/// Fetches an opcode.
#[inline(always)]
pub fn m1<C: Core>(c: &mut C) -> u8 {
    let opcode = c.opcode();
    refresh(c);
    opcode
}

/// The part of an opcode fetch that is more than a read.
#[inline(always)]
fn refresh<C: Core>(c: &mut C) {
    c.wait();
    c.tick(1);
    let count = c.get(REFRESH);
    c.set(REFRESH, count + 1);
}

/// Jumps by way of WZ.
#[inline(always)]
pub fn go<C: Core>(c: &mut C, target: Val<C>) {
    c.set(WZ, target);
    c.jump(target);
}

/// B, C, D, E, H, L or A.
#[inline(always)]
pub fn get<C: Core>(c: &mut C, code: u8, hl: Reg) -> Val<C> {
    let pair = c.get(if code == 7 { A } else { pair(code >> 1, hl) });
    if code & 1 == 0 { pair >> 8 } else { pair.byte() }
}

#[inline(always)]
pub fn set<C: Core>(c: &mut C, code: u8, hl: Reg, value: Val<C>) {
    if code == 7 {
        return c.set(A, value);
    }
    let reg = pair(code >> 1, hl);
    let old = c.get(reg);
    c.set(reg, if code & 1 == 0 { old.byte() | value << 8 } else { old & 0xFF00 | value });
}

#[inline(always)]
pub fn pair(code: u8, hl: Reg) -> Reg {
    match code {
        0 => BC,
        1 => DE,
        2 => hl,
        _ => SP,
    }
}

/// HL, or IX+d or IY+d with `cycles` spent on the sum.
#[inline(always)]
fn address<C: Core>(c: &mut C, hl: Reg, cycles: u64) -> Val<C> {
    if hl == HL {
        return c.get(HL);
    }
    let address = (c.get(hl) + c.operand().signed()).word();
    c.set(WZ, address);
    c.tick(cycles);
    address
}

/// A register, or the byte at HL.
#[inline(always)]
fn source<C: Core>(c: &mut C, code: u8, hl: Reg) -> Val<C> {
    if code != AT_HL {
        return get(c, code, hl);
    }
    let address = address(c, hl, 5);
    c.read(address)
}

/// LD between a pair and the word at an address that follows.
#[inline(always)]
pub fn move_word<C: Core>(c: &mut C, reg: Reg, load: bool) {
    let address = c.operand_word();
    c.set(WZ, (address + 1).word());
    if load {
        let value = c.read_word(address);
        c.set(reg, value);
    } else {
        let value = c.get(reg);
        c.write_word(address, value);
    }
}

#[inline(always)]
fn exchange<C: Core>(c: &mut C, one: Reg, other: Reg) {
    let (a, b) = (c.get(one), c.get(other));
    c.set(one, b);
    c.set(other, a);
}

#[inline(always)]
fn af<C: Core>(c: &mut C) -> Val<C> {
    c.get(A) << 8 | c.get(F)
}

#[inline(always)]
fn set_af<C: Core>(c: &mut C, value: Val<C>) {
    c.set(A, value >> 8);
    c.set(F, value.byte());
}

/// Jumps by way of WZ to where the program says.
#[inline(always)]
fn enter<C: Core>(c: &mut C, target: Val<C>, how: Transfer) {
    c.respect_privacy(target, how);
    go(c, target);
}

#[inline(always)]
fn call<C: Core>(c: &mut C, target: Val<C>) {
    c.tick(1);
    c.push_word(SP, c.pc());
    enter(c, target, Transfer::Jump);
}

#[inline(always)]
pub fn ret<C: Core>(c: &mut C) {
    let target = c.pop_word(SP);
    enter(c, target, Transfer::Return);
}

/// Executes an opcode of the main page, or gives `true` if it is a prefix.
#[inline(always)]
fn main<C: Core>(c: &mut C, opcode: u8, hl: Reg) -> bool {
    let last = c.get(LAST);
    // Q outlasts an index prefix.
    c.set(LAST, if matches!(opcode, 0xDD | 0xFD) { last } else { 0.into() });
    let (y, z) = (opcode >> 3 & 7, opcode & 7);
    match opcode {
        0xCB | 0xDD | 0xED | 0xFD => return true,
        0x76 => {
            c.rare();
            c.set(HALTED, 1);
            let enabled = c.get(IFF1);
            if !c.test(enabled) {
                c.report(Exit::Stuck);
            }
        }
        0x00..=0x3F => first_quarter(c, y, z, hl, last),
        0x40..=0x7F if y == AT_HL => {
            let (address, value) = (address(c, hl, 5), get(c, z, HL));
            c.write(address, value);
        }
        0x40..=0x7F => {
            let value = source(c, z, hl);
            set(c, y, if z == AT_HL { HL } else { hl }, value);
        }
        0x80..=0xBF => {
            let value = source(c, z, hl);
            alu::accumulate(c, y, value);
        }
        0xC0..=0xFF => last_quarter(c, y, z, hl),
    }
    false
}

#[inline(always)]
fn first_quarter<C: Core>(c: &mut C, y: u8, z: u8, hl: Reg, last: Val<C>) {
    let (reg, odd) = (pair(y >> 1, hl), y & 1 != 0);
    match (z, y) {
        (0, 0) => {}
        (0, 1) => {
            let (af, other) = (af(c), c.get(AF2));
            c.set(AF2, af);
            set_af(c, other);
        }
        // DJNZ, JR and JR cc
        (0, _) => {
            c.tick((y == 2).into());
            let offset = c.operand().signed();
            let condition =
                if y == 2 { c.advance(BC, -0x100) >> 8 } else { alu::condition(c, y & 3) };
            if y == 3 || c.branch(condition) {
                c.tick(5);
                enter(c, (c.pc() + offset).word(), Transfer::Jump);
            }
        }
        (1, _) if odd => {
            let (a, b) = (c.get(hl), c.get(reg));
            let sum = alu::add_word(c, a, b);
            c.set(hl, sum);
            c.tick(7);
        }
        (1, _) => {
            let value = c.operand_word();
            c.set(reg, value);
        }
        (2, 4 | 5) => move_word(c, hl, odd),
        // LD between A and (BC), (DE) or (nn)
        (2, _) => {
            let address = if y < 4 { c.get(reg) } else { c.operand_word() };
            if odd {
                let value = c.read(address);
                c.set(A, value);
                c.set(WZ, (address + 1).word());
            } else {
                let a = c.get(A);
                c.write(address, a);
                c.set(WZ, a << 8 | (address + 1).byte());
            }
        }
        (3, _) => {
            c.advance(reg, if odd { -1 } else { 1 });
            c.tick(2);
        }
        (4 | 5, AT_HL) => {
            let address = address(c, hl, 5);
            let value = c.read(address);
            let result = alu::count(c, z == 5, value);
            c.tick(1);
            c.write(address, result);
        }
        (4 | 5, _) => {
            let value = get(c, y, hl);
            let result = alu::count(c, z == 5, value);
            set(c, y, hl, result);
        }
        (6, AT_HL) => {
            let (address, value) = (address(c, hl, 0), c.operand());
            c.tick(if hl == HL { 0 } else { 2 });
            c.write(address, value);
        }
        (6, _) => {
            let value = c.operand();
            set(c, y, hl, value);
        }
        _ => alu::adjust(c, y, last),
    }
}

#[inline(always)]
fn last_quarter<C: Core>(c: &mut C, y: u8, z: u8, hl: Reg) {
    match (z, y) {
        (0, _) => {
            c.tick(1);
            let condition = alu::condition(c, y);
            if c.branch(condition) {
                ret(c);
            }
        }
        (1, 1) => ret(c),
        (1, 3) => {
            exchange(c, BC, BC2);
            exchange(c, DE, DE2);
            exchange(c, HL, HL2);
        }
        (1, 5) => {
            let target = c.get(hl);
            c.transfer(target, Transfer::Jump);
        }
        (1, 7) => {
            let value = c.get(hl);
            c.set(SP, value);
            c.tick(2);
        }
        (1, _) => {
            let value = c.pop_word(SP);
            if y == 6 { set_af(c, value) } else { c.set(pair(y >> 1, hl), value) }
        }
        // JP cc and CALL cc
        (2 | 4, _) => {
            let (target, condition) = (c.operand_word(), alu::condition(c, y));
            c.set(WZ, target);
            if c.branch(condition) {
                if z == 2 { enter(c, target, Transfer::Jump) } else { call(c, target) }
            }
        }
        (3, 0) => {
            let target = c.operand_word();
            enter(c, target, Transfer::Jump);
        }
        (3, 2) => {
            let (a, low) = (c.get(A), c.operand());
            c.set(WZ, a << 8 | (low + 1).byte());
            c.output(a << 8 | low, a);
        }
        (3, 3) => {
            let port = c.get(A) << 8 | c.operand();
            c.set(WZ, (port + 1).word());
            let value = c.input(port);
            c.set(A, value);
        }
        (3, 4) => {
            let (top, old) = (c.get(SP), c.get(hl));
            let new = c.read_word(top);
            c.tick(1);
            c.write_word_down(top, old);
            c.tick(2);
            c.set(hl, new);
            c.set(WZ, new);
        }
        (3, 5) => exchange(c, DE, HL),
        // DI and EI
        (3, _) => {
            let enable = u64::from(y & 1);
            c.set(IFF1, enable);
            c.set(IFF2, enable);
            c.set(LAST, enable * WAS_EI);
            c.unmask((enable << Line::Irq as u64).into());
        }
        (5, 1) => {
            let target = c.operand_word();
            call(c, target);
        }
        (5, _) => {
            let value = if y == 6 { af(c) } else { c.get(pair(y >> 1, hl)) };
            c.tick(1);
            c.push_word(SP, value);
        }
        (6, _) => {
            let value = c.operand();
            alu::accumulate(c, y, value);
        }
        _ => call(c, (u64::from(y) * 8).into()),
    }
}

/// What follows DD or FD.
#[inline(always)]
fn indexed<C: Core>(c: &mut C, index: Reg) {
    let opcode = c.opcode();
    if matches!(opcode, 0xDD | 0xED | 0xFD) {
        c.unfetch();
        return c.set(LAST, WAS_PREFIX);
    }
    refresh(c);
    if main(c, opcode, index) && opcode == 0xCB {
        let (address, opcode) = (address(c, index, 0), c.opcode());
        c.tick(2);
        if let Some(result) = bits_in_memory(c, opcode, address)
            && opcode & 7 != AT_HL
        {
            set(c, opcode & 7, HL, result);
        }
    }
}

/// What follows CB.
#[inline(always)]
fn bits<C: Core>(c: &mut C) {
    let opcode = m1(c);
    if opcode & 7 == AT_HL {
        let address = c.get(HL);
        bits_in_memory(c, opcode, address);
    } else {
        let value = get(c, opcode & 7, HL);
        if let Some(result) = bit_operation(c, opcode, value, value) {
            set(c, opcode & 7, HL, result);
        }
    }
}

#[inline(always)]
fn bits_in_memory<C: Core>(c: &mut C, opcode: u8, address: Val<C>) -> Option<Val<C>> {
    let (value, leaked) = (c.read(address), c.get(WZ) >> 8);
    c.tick(1);
    let result = bit_operation(c, opcode, value, leaked)?;
    c.write(address, result);
    Some(result)
}

/// A shift, BIT, RES or SET. BIT has no result, and takes flags 3 and 5 from `leaked`.
#[inline(always)]
fn bit_operation<C: Core>(c: &mut C, opcode: u8, value: Val<C>, leaked: Val<C>) -> Option<Val<C>> {
    let y = opcode >> 3 & 7;
    let bit: u64 = 1 << y;
    match opcode >> 6 {
        0 => {
            let (result, carry) = alu::shift(c, y, value);
            alu::set_flags(c, result.lookup(&SZXYP) | carry);
            Some(result)
        }
        1 => {
            alu::update_flags(c, CF, (value & bit).lookup(&SZXYP) & !XY | leaked & XY | HF);
            None
        }
        2 => Some(value & !bit),
        _ => Some(value | bit),
    }
}
