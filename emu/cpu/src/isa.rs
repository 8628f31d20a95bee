//! The machine against which the meaning of each instruction is written, once.
//!
//! An [`Isa`] decodes an instruction and acts it out on a [`Core`]. The interpreter's core does
//! each thing as it is asked; the translator's core notes it, to be compiled.

use crate::value::{Number, Value};
use crate::{Bus, Cycles, Devices, Exit, Transfer};

/// A slot of the register file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reg(pub u8);

/// The number of slots in the register file.
pub(crate) const SLOTS: usize = 26;

/// All that a CPU remembers.
#[derive(Clone, Default)]
pub(crate) struct State {
    pub slots: [u64; SLOTS],
    pub pc: u16,
    /// The wait states in each of the Z80's opcode fetches.
    pub wait: u8,
}

impl std::ops::Index<Reg> for State {
    type Output = u64;
    #[inline(always)]
    fn index(&self, reg: Reg) -> &u64 {
        &self.slots[usize::from(reg.0)]
    }
}

impl std::ops::IndexMut<Reg> for State {
    #[inline(always)]
    fn index_mut(&mut self, reg: Reg) -> &mut u64 {
        &mut self.slots[usize::from(reg.0)]
    }
}

/// What a CPU does at a boundary between instructions.
pub(crate) enum Boundary {
    /// It executes, and no interrupt can be due before this time, which is after the present.
    Execute(Cycles),
    /// It has waited, and the clock has moved.
    Waited,
    /// It has taken an interrupt.
    Exit(Exit),
}

/// An instruction set.
pub(crate) trait Isa: Sized {
    /// How many slots its registers take.
    const SLOTS: usize;
    const BIG_ENDIAN: bool;
    /// The cycles of a memory access that come before its strobe.
    const LEAD: u64;
    /// The cycles of a memory access, or `None` for one cycle at the pace of its page.
    const ACCESS: Option<u64>;

    /// The bits that a register can hold.
    fn bits(reg: Reg) -> u64;

    /// Fetches and executes one instruction.
    fn step<C: Core<Isa = Self>>(c: &mut C);

    /// Takes an interrupt that is due, or waits for one if told to, up to `bus.limit`.
    fn boundary(state: &mut State, bus: &mut Bus, devices: &mut dyn Devices) -> Boundary;
}

/// A value on the core `C`.
pub(crate) type Val<C> = Value<<C as Core>::Number>;

/// Registers, memory and a clock. Addresses and data must be given already cut to their width.
pub(crate) trait Core: Sized {
    type Isa: Isa;
    type Number: Number;

    fn get(&mut self, reg: Reg) -> Val<Self>;
    fn set(&mut self, reg: Reg, value: impl Into<Val<Self>>);
    fn pc(&self) -> Val<Self>;
    fn jump(&mut self, target: Val<Self>);

    /// Spends cycles off the bus.
    fn tick(&mut self, cycles: u64);
    /// Spends the wait states of an opcode fetch.
    fn wait(&mut self);
    /// Spends an access on a read whose result is not used.
    fn glance(&mut self, address: Val<Self>);

    /// Fetches a byte that decides what the instruction is.
    fn opcode(&mut self) -> u8;
    /// Takes back [`Core::opcode`], leaving the byte to start the next instruction.
    fn unfetch(&mut self);
    /// Fetches a byte that is only data.
    fn operand(&mut self) -> Val<Self>;
    /// Calls `execute(self, opcode)`, in a copy made for that opcode if that is quicker.
    fn specialise(&mut self, opcode: u8, execute: impl FnOnce(&mut Self, u8));

    fn read(&mut self, address: Val<Self>) -> Val<Self>;
    /// An instruction may not read memory after it has written.
    fn write(&mut self, address: Val<Self>, value: Val<Self>);
    fn input(&mut self, port: Val<Self>) -> Val<Self>;
    fn output(&mut self, port: Val<Self>, value: Val<Self>);

    /// Whether `condition` is other than zero. An instruction may ask once.
    fn test(&mut self, condition: Val<Self>) -> bool;
    /// The same for the condition of a branch, which coverage counts.
    fn branch(&mut self, condition: Val<Self>) -> bool;

    /// Says that these lines, a bit for each [`Line`](crate::Line), are now unmasked.
    fn unmask(&mut self, lines: Val<Self>);
    /// Reports an [`Exit::Trespass`] if passing control to `target` is one.
    fn respect_privacy(&mut self, target: Val<Self>, how: Transfer);
    /// Leaves this instruction to the interpreter, with a look at the boundary after it.
    fn rare(&mut self);
    /// Ends the run after this instruction, with an exit made from its address.
    fn report(&mut self, exit: fn(u16) -> Exit);

    /// Jumps to where the program says.
    #[inline(always)]
    fn transfer(&mut self, target: Val<Self>, how: Transfer) {
        self.respect_privacy(target, how);
        self.jump(target);
    }

    #[inline(always)]
    fn operand_word(&mut self) -> Val<Self> {
        let (first, second) = (self.operand(), self.operand());
        join::<Self>(first, second)
    }

    #[inline(always)]
    fn read_word(&mut self, address: Val<Self>) -> Val<Self> {
        let (first, second) = (self.read(address), self.read((address + 1).word()));
        join::<Self>(first, second)
    }

    #[inline(always)]
    fn write_word(&mut self, address: Val<Self>, value: Val<Self>) {
        let (first, second) = split::<Self>(value);
        self.write(address, first);
        self.write((address + 1).word(), second);
    }

    /// Writes a word as a stack does, its upper address first.
    #[inline(always)]
    fn write_word_down(&mut self, address: Val<Self>, value: Val<Self>) {
        let (first, second) = split::<Self>(value);
        self.write((address + 1).word(), second);
        self.write(address, first);
    }

    /// Adds to a 16-bit register, and gives the sum.
    #[inline(always)]
    fn advance(&mut self, reg: Reg, by: i64) -> Val<Self> {
        let sum = (self.get(reg) + by as u64).word();
        self.set(reg, sum);
        sum
    }

    #[inline(always)]
    fn push_word(&mut self, stack: Reg, value: Val<Self>) {
        let top = self.advance(stack, -2);
        self.write_word_down(top, value);
    }

    #[inline(always)]
    fn pop_word(&mut self, stack: Reg) -> Val<Self> {
        let top = self.get(stack);
        self.advance(stack, 2);
        self.read_word(top)
    }
}

/// The word that two bytes make, given in the order of their addresses.
#[inline(always)]
pub(crate) fn join<C: Core>(first: Val<C>, second: Val<C>) -> Val<C> {
    if C::Isa::BIG_ENDIAN { first << 8 | second } else { second << 8 | first }
}

#[inline(always)]
fn split<C: Core>(word: Val<C>) -> (Val<C>, Val<C>) {
    if C::Isa::BIG_ENDIAN { (word >> 8, word.byte()) } else { (word.byte(), word >> 8) }
}
