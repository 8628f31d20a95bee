//! What every CPU offers to a board.

use crate::{Bus, Cycles, Devices, Line, Transfer};

/// The point to which a handler or subroutine will return.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resume {
    /// The program counter.
    pub pc: u16,
    /// The stack pointer, once the return has popped all that was pushed.
    pub sp: u16,
}

/// Why [`Cpu::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The clock reached `bus.limit`.
    Limit,
    /// The next instruction is at this breakpoint, the clock is before the limit and no interrupt
    /// is due. Running again at the same cycle executes it without a second report.
    Breakpoint(u16),
    /// An interrupt was taken; the next instruction is its handler's first.
    Interrupt {
        /// Which one.
        line: Line,
        /// When the line was asserted.
        raised: Cycles,
        /// When the CPU began to respond.
        taken: Cycles,
        /// Where the handler will return to.
        resume: Resume,
    },
    /// The instruction at this address wrote to a watched address.
    Wrote(u16),
    /// The instruction just executed, at this address, is not one that the CPU defines.
    Illegal(u16),
    /// The instruction at this address stopped the CPU with every maskable interrupt off.
    Stuck(u16),
    /// The instruction just executed has led into a ROM's private code from outside that ROM; see
    /// [`Memory::set_privacy`](crate::Memory::set_privacy).
    Trespass(Transfer),
}

/// A disassembled instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// Its bytes.
    pub bytes: Vec<u8>,
    /// Its text. Numbers are written `$12` and `$1234`.
    pub text: String,
    /// The address that it names, if any, which `text` holds as `$1234`.
    pub target: Option<u16>,
}

/// A processor.
pub trait Cpu {
    /// Executes whole instructions until there is something to report. At each boundary it looks
    /// at the limit, then at interrupts, then at breakpoints. How a run is sliced into calls, and
    /// which traps are set, never changes its course.
    fn run(&mut self, bus: &mut Bus, devices: &mut dyn Devices) -> Exit;

    /// Executes nothing: takes an interrupt if it can begin to before `bus.limit`, and otherwise
    /// moves the clock to exactly that limit.
    fn idle(&mut self, bus: &mut Bus, devices: &mut dyn Devices) -> Exit;

    /// The program counter and the stack pointer.
    fn position(&self) -> Resume;

    /// Continues at `pc`, leaving any wait for an interrupt.
    fn jump(&mut self, pc: u16);

    /// Pushes the program counter and continues at `pc`, in no time.
    fn call(&mut self, bus: &mut Bus, pc: u16);

    /// The registers that a debugger shows, in lower case, with the width of each in bits.
    fn registers(&self) -> &'static [(&'static str, u8)];

    /// A register or register pair by its lower-case name.
    fn register(&self, name: &str) -> Option<u16>;

    /// Sets a register or register pair. An unknown name is a bug in the caller.
    fn set_register(&mut self, name: &str, value: u16);

    /// Appends the architectural state, in the order that the digest documents.
    fn view(&self, out: &mut Vec<u8>);

    /// Decodes the instruction at `address`.
    fn disassemble(&self, peek: &dyn Fn(u16) -> u8, address: u16) -> Instruction;
}
