//! Where the 6809 finds its operands: addressing modes, register codes and stack lists.

use super::{A, ARMED, B, DP, S, U, X, Y, alu};
use crate::Transfer;
use crate::isa::{Core, Reg, Val};
use crate::{Exit, Line};

/// An addressing mode, as bits 4 and 5 of the opcodes from `$60` up give it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Immediate,
    Direct,
    Indexed,
    Extended,
}

impl Mode {
    #[inline(always)]
    pub fn of(opcode: u8) -> Self {
        match opcode >> 4 {
            0 => Self::Direct,
            row => [Self::Immediate, Self::Direct, Self::Indexed, Self::Extended][row as usize & 3],
        }
    }
}

/// Whether the data sheet defines an index postbyte.
#[inline(always)]
pub fn defined_index(postbyte: u8) -> bool {
    postbyte < 0x80
        || !matches!(postbyte & 0x1F, 7 | 0xA | 0xE | 0xF | 0x10 | 0x12 | 0x17 | 0x1A | 0x1E)
}

/// Whether the data sheet defines a postbyte of TFR and EXG.
#[inline(always)]
pub fn defined_pair(postbyte: u8) -> bool {
    matches!((postbyte >> 4, postbyte & 0xF), (0..=5, 0..=5) | (8..=11, 8..=11))
}

/// The effective address, in a mode other than immediate.
#[inline(always)]
pub fn address<C: Core>(c: &mut C, mode: Mode) -> Val<C> {
    let address = match mode {
        Mode::Direct => c.get(DP) << 8 | c.operand(),
        Mode::Indexed => return indexed(c),
        _ => c.operand_word(),
    };
    c.tick(1);
    address
}

#[inline(always)]
fn indexed<C: Core>(c: &mut C) -> Val<C> {
    let postbyte = c.opcode();
    let reg = Reg(X.0 + (postbyte >> 5 & 3));
    let base = c.get(reg);
    if postbyte < 0x80 {
        c.glance(c.pc());
        c.tick(1);
        return (base + (u64::from(postbyte & 0x1F ^ 0x10)) - 0x10).word();
    }
    if !defined_index(postbyte) {
        c.report(Exit::Illegal);
    }
    let (form, step) = (postbyte & 0xF, u64::from(postbyte & 1) + 1);
    let (address, cycles) = if form == 8 || form == 0xC {
        let offset = c.operand().signed();
        (if form == 8 { base } else { c.pc() } + offset, 1)
    } else {
        let offset = if matches!(form, 9 | 0xD | 0xF) { c.operand_word() } else { 0.into() };
        c.glance(c.pc());
        match form {
            0 | 1 => {
                c.advance(reg, step as i64);
                (base, 1 + step)
            }
            2 | 3 => (c.advance(reg, -(step as i64)), 1 + step),
            5 => (base + c.get(B).signed(), 1),
            6 | 7 => (base + c.get(A).signed(), 1),
            9 => (base + offset, 2),
            0xB => {
                c.glance((c.pc() + 1).word());
                c.glance((c.pc() + 2).word());
                (base + d(c), 2)
            }
            0xD => (c.pc() + offset, 3),
            0xF => (offset, 0),
            _ => (base, 0),
        }
    };
    c.tick(cycles);
    if postbyte & 0x10 == 0 {
        return address.word();
    }
    let pointed = c.read_word(address.word());
    c.tick(1);
    pointed
}

#[inline(always)]
pub fn d<C: Core>(c: &mut C) -> Val<C> {
    c.get(A) << 8 | c.get(B)
}

/// The codes by which TFR and EXG name registers.
pub mod code {
    pub const D: u8 = 0;
    pub const X: u8 = 1;
    pub const Y: u8 = 2;
    pub const U: u8 = 3;
    pub const S: u8 = 4;
    pub const PC: u8 = 5;
    pub const A: u8 = 8;
    pub const B: u8 = 9;
    pub const CC: u8 = 10;
    pub const DP: u8 = 11;
}

/// A register by its code. Bits that no register drives are set.
#[inline(always)]
pub fn get<C: Core>(c: &mut C, which: u8) -> Val<C> {
    match which {
        code::D => d(c),
        code::X => c.get(X),
        code::Y => c.get(Y),
        code::U => c.get(U),
        code::S => c.get(S),
        code::PC => c.pc(),
        code::A => c.get(A) | 0xFF00,
        code::B => c.get(B) | 0xFF00,
        code::CC => alu::cc(c) | 0xFF00,
        code::DP => c.get(DP) | 0xFF00,
        _ => 0xFFFF.into(),
    }
}

#[inline(always)]
pub fn set<C: Core>(c: &mut C, which: u8, value: Val<C>) {
    match which {
        code::D => {
            c.set(A, value >> 8);
            c.set(B, value.byte());
        }
        code::X => c.set(X, value),
        code::Y => c.set(Y, value),
        code::U => c.set(U, value),
        code::S => {
            c.set(S, value);
            c.set(ARMED, 1);
            c.unmask((1 << Line::Nmi as u64).into());
        }
        code::PC => c.transfer(value, Transfer::Jump),
        code::A => c.set(A, value.byte()),
        code::B => c.set(B, value.byte()),
        code::CC => alu::set_cc(c, value.byte()),
        code::DP => c.set(DP, value.byte()),
        _ => {}
    }
}

/// The register that a bit of a stack list names.
#[inline(always)]
fn listed(bit: u8, stack: Reg) -> u8 {
    let other = if stack == S { code::U } else { code::S };
    [code::CC, code::A, code::B, code::DP, code::X, code::Y, other, code::PC][usize::from(bit)]
}

#[inline(always)]
pub fn push<C: Core>(c: &mut C, stack: Reg, list: u8) {
    seq_macro::seq!(STEP in 0..8 {
        let bit = u8::abs_diff(7, STEP);
        if list >> bit & 1 != 0 {
            let value = get(c, listed(bit, stack));
            if bit >= 4 {
                c.push_word(stack, value);
            } else {
                let top = c.advance(stack, -1);
                c.write(top, value.byte());
            }
        }
    });
}

#[inline(always)]
pub fn pull<C: Core>(c: &mut C, stack: Reg, list: u8) {
    seq_macro::seq!(BIT in 0..8 {
        let bit = BIT;
        if list >> bit & 1 != 0 {
            let top = c.get(stack);
            c.advance(stack, if bit >= 4 { 2 } else { 1 });
            let value = if bit >= 4 { c.read_word(top) } else { c.read(top) };
            match listed(bit, stack) {
                code::PC => c.transfer(value, Transfer::Return),
                which => set(c, which, value),
            }
        }
    });
}
