//! The 6809's opcodes. The high digit of one is its row in the opcode map, and the low its column.

use super::alu::{self, BYTE, WORD};
use super::operand::{self, Mode, code};
use super::{A, B, CARRY, ENTIRE, FIRQ_MASK, IN_CWAI, IN_SYNC, IRQ_MASK, MASKS, NONZERO, S, U};
use super::{WAITING, X, Y};
use crate::isa::{Core, Val};
use crate::{Exit, Transfer};

/// Whether the data sheet defines an opcode that has no prefix.
#[inline(always)]
pub fn defined(opcode: u8) -> bool {
    match opcode {
        0x00..=0x0F | 0x40..=0x7F if matches!(opcode & 0xF, 1 | 2 | 5 | 0xB) => false,
        0x14 | 0x15 | 0x18 | 0x1B | 0x38 | 0x3E | 0x4E | 0x5E => false,
        0x87 | 0x8F | 0xC7 | 0xCD | 0xCF => false,
        _ => true,
    }
}

/// Whether the data sheet defines an opcode after the prefix `$10` or `$11`.
#[inline(always)]
pub fn defined_after(prefix: u8, opcode: u8) -> bool {
    match (opcode >> 4, opcode & 0xF) {
        (3, 0xF) | (8..=0xB, 3 | 0xC) => true,
        (2, 1..) | (8.., 0xE | 0xF) => prefix == 0x10 && defined(opcode),
        _ => false,
    }
}

#[inline(always)]
pub fn step<C: Core>(c: &mut C) {
    let opcode = c.opcode();
    c.specialise(
        opcode,
        #[inline(always)]
        |c, opcode| {
            if !defined(opcode) {
                c.report(Exit::Illegal);
            }
            match opcode {
                0x00..=0x0F | 0x40..=0x7F => unary(c, opcode),
                0x10 | 0x11 => prefixed(c, opcode),
                0x20..=0x2F => {
                    let offset = c.operand().signed();
                    c.tick(1);
                    if taken(c, opcode) {
                        c.transfer((c.pc() + offset).word(), Transfer::Jump);
                    }
                }
                0x12..=0x3F => miscellaneous(c, opcode),
                0x80..=0xFF => binary(c, opcode),
            }
        },
    );
}

#[inline(always)]
fn taken<C: Core>(c: &mut C, opcode: u8) -> bool {
    if opcode <= 0x21 {
        return opcode == 0x20;
    }
    let condition = alu::condition(c, opcode);
    c.branch(condition)
}

#[inline(always)]
fn call<C: Core>(c: &mut C, target: Val<C>) {
    c.glance(target);
    c.tick(1);
    c.push_word(S, c.pc());
    c.transfer(target, Transfer::Jump);
}

/// Stacks every register, or only PC and CC, and notes which in E.
#[inline(always)]
pub fn stack_state<C: Core>(c: &mut C, entire: bool) {
    c.rare();
    c.glance(c.pc());
    c.tick(1);
    let masks = c.get(MASKS);
    c.set(MASKS, if entire { masks | ENTIRE } else { masks & !ENTIRE });
    operand::push(c, S, if entire { 0xFF } else { 0x81 });
}

/// Sets `masks` and jumps through a vector.
#[inline(always)]
pub fn take_vector<C: Core>(c: &mut C, vector: u64, masks: u64) {
    let old = c.get(MASKS);
    c.set(MASKS, old | masks);
    c.tick(1);
    let handler = c.read_word(vector.into());
    c.tick(1);
    c.jump(handler);
}

/// Rows 0 and 4 to 7: an operation on one byte, or JMP.
#[inline(always)]
fn unary<C: Core>(c: &mut C, opcode: u8) {
    let column = opcode & 0xF;
    if let 0x40..=0x5F = opcode {
        let reg = if opcode < 0x50 { A } else { B };
        c.glance(c.pc());
        let value = c.get(reg);
        let result = alu::unary(c, column, value);
        return c.set(reg, result);
    }
    let address = operand::address(c, Mode::of(opcode));
    if column == 0xE {
        return c.transfer(address, Transfer::Jump);
    }
    let value = c.read(address);
    let result = alu::unary(c, column, value);
    c.tick(1);
    if column == 0xD { c.tick(1) } else { c.write(address, result) }
}

/// Rows 8 to F: a register and an operand.
#[inline(always)]
fn binary<C: Core>(c: &mut C, opcode: u8) {
    let (mode, column, second) = (Mode::of(opcode), opcode & 0xF, opcode >= 0xC0);
    let accumulator = if second { B } else { A };
    match column {
        0xD if opcode == 0x8D => {
            let offset = c.operand().signed();
            c.tick(1);
            call(c, (c.pc() + offset).word());
        }
        0xD if !second => {
            let target = operand::address(c, mode);
            call(c, target);
        }
        // A store to an immediate operand skips it.
        7 | 0xD | 0xF if mode == Mode::Immediate => {
            if column == 7 {
                c.operand()
            } else {
                c.operand_word()
            };
        }
        3 => wide(c, if second { Wide::Add } else { Wide::Subtract }, code::D, mode),
        0xC if !second => wide(c, Wide::Compare, code::X, mode),
        0xC | 0xD => wide(c, Wide::transfer(column), code::D, mode),
        0xE | 0xF => wide(c, Wide::transfer(column), if second { code::U } else { code::X }, mode),
        7 => {
            let (address, value) = (operand::address(c, mode), c.get(accumulator));
            alu::pass(c, BYTE, value);
            c.write(address, value);
        }
        _ if mode == Mode::Immediate => {
            let value = c.operand();
            alu::binary(c, column, accumulator, value);
        }
        _ => {
            let address = operand::address(c, mode);
            let value = c.read(address);
            alu::binary(c, column, accumulator, value);
        }
    }
}

/// An operation on a 16-bit register.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wide {
    Add,
    Subtract,
    Compare,
    Load,
    Store,
}

impl Wide {
    #[inline(always)]
    fn transfer(column: u8) -> Self {
        if column & 1 == 0 { Self::Load } else { Self::Store }
    }
}

#[inline(always)]
fn wide<C: Core>(c: &mut C, operation: Wide, which: u8, mode: Mode) {
    let b = if mode == Mode::Immediate {
        c.operand_word()
    } else {
        let address = operand::address(c, mode);
        if operation == Wide::Store {
            let value = operand::get(c, which);
            alu::pass(c, WORD, value);
            return c.write_word(address, value);
        }
        c.read_word(address)
    };
    let result = if operation == Wide::Load {
        alu::pass(c, WORD, b)
    } else {
        let a = operand::get(c, which);
        c.tick(1);
        alu::arithmetic(c, WORD, a, b, if operation == Wide::Add { a + b } else { a - b })
    };
    if operation != Wide::Compare {
        operand::set(c, which, result);
    }
}

/// What follows `$10` or `$11`.
#[inline(always)]
fn prefixed<C: Core>(c: &mut C, prefix: u8) {
    let (opcode, third) = (c.opcode(), prefix == 0x11);
    if !defined_after(prefix, opcode) {
        c.unfetch();
        return c.report(Exit::Illegal);
    }
    match opcode {
        0x80.. => {
            let (operation, which) = match opcode & 0xF {
                3 => (Wide::Compare, if third { code::U } else { code::D }),
                0xC => (Wide::Compare, if third { code::S } else { code::Y }),
                column => (Wide::transfer(column), if opcode < 0xC0 { code::Y } else { code::S }),
            };
            wide(c, operation, which, Mode::of(opcode));
        }
        0x3F => {
            stack_state(c, true);
            take_vector(c, if third { 0xFFF2 } else { 0xFFF4 }, 0);
        }
        _ => {
            let offset = c.operand_word();
            c.tick(1);
            if taken(c, opcode) {
                c.tick(1);
                c.transfer((c.pc() + offset).word(), Transfer::Jump);
            }
        }
    }
}

/// Rows 1 and 3.
#[inline(always)]
fn miscellaneous<C: Core>(c: &mut C, opcode: u8) {
    match opcode {
        // LBRA and LBSR
        0x16 | 0x17 => {
            let offset = c.operand_word();
            let target = (c.pc() + offset).word();
            c.tick(2);
            if opcode == 0x16 { c.transfer(target, Transfer::Jump) } else { call(c, target) }
        }
        0x1A | 0x1C | 0x38 => {
            let mask = c.operand();
            alu::mask_cc(c, opcode == 0x1A, mask);
            c.glance(c.pc());
        }
        // EXG and TFR
        0x1E | 0x1F => {
            let postbyte = c.opcode();
            if !operand::defined_pair(postbyte) {
                c.report(Exit::Illegal);
            }
            let (from, to) = (postbyte >> 4, postbyte & 0xF);
            let value = operand::get(c, from);
            if opcode == 0x1E {
                let other = operand::get(c, to);
                operand::set(c, from, other);
                c.tick(2);
            }
            operand::set(c, to, value);
            c.tick(4);
        }
        // LEA
        0x30..=0x33 => {
            let address = operand::address(c, Mode::Indexed);
            c.set([X, Y, S, U][usize::from(opcode & 3)], address);
            c.tick(1);
            if opcode < 0x32 {
                c.set(NONZERO, address);
            }
        }
        // PSH and PUL
        0x34..=0x37 => {
            let (list, stack) = (c.opcode(), if opcode < 0x36 { S } else { U });
            c.tick(2);
            if opcode & 1 != 0 {
                operand::pull(c, stack, list);
            }
            let top = c.get(stack);
            c.glance(top);
            if opcode & 1 == 0 {
                operand::push(c, stack, list);
            }
        }
        // CWAI
        0x3C => {
            let mask = c.operand();
            alu::mask_cc(c, false, mask);
            stack_state(c, true);
            c.set(WAITING, IN_CWAI);
            let lines = alu::unmasked(c.get(MASKS));
            if !c.test(lines) {
                c.report(Exit::Stuck);
            }
        }
        // SWI, and an undefined neighbour that takes the reset vector
        0x3E | 0x3F => {
            stack_state(c, true);
            take_vector(c, if opcode == 0x3F { 0xFFFA } else { 0xFFFE }, FIRQ_MASK | IRQ_MASK);
        }
        _ => inherent(c, opcode),
    }
}

/// The opcodes of rows 1 and 3 that are one byte long.
#[inline(always)]
fn inherent<C: Core>(c: &mut C, opcode: u8) {
    c.glance(c.pc());
    match opcode {
        0x13 => {
            c.rare();
            c.set(WAITING, IN_SYNC);
        }
        0x19 => alu::decimal_adjust(c),
        // SEX
        0x1D => {
            let b = c.get(B);
            alu::judge(c, BYTE, b);
            c.set(A, (b >> 7) * 0xFF);
        }
        // RTS and RTI
        0x39 | 0x3B => {
            if opcode == 0x3B {
                operand::pull(c, S, 0x01);
                let entire = c.get(MASKS) & ENTIRE;
                if c.test(entire) {
                    operand::pull(c, S, 0x7E);
                }
            }
            operand::pull(c, S, 0x80);
            c.tick(1);
        }
        // ABX
        0x3A => {
            let sum = c.get(X) + c.get(B);
            c.set(X, sum.word());
            c.tick(1);
        }
        // MUL
        0x3D => {
            let product = c.get(A) * c.get(B);
            operand::set(c, code::D, product);
            c.set(NONZERO, product);
            c.set(CARRY, product << 1);
            c.tick(9);
        }
        _ => {}
    }
}
