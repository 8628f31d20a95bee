//! The border between BASIC and machine code.
//!
//! **Machine code calls BASIC** at the addresses of a stock ROM's routines. The kernel has no code
//! there, only the trap that fills all its unused bytes, and the trap leads to its *door*. If the
//! address is a [`Routine`], whatever the interpreter was doing is set aside, the routine is served
//! and paid for at the gate, and the CPU goes back to the caller. This nests, and needs no BASIC
//! to have started, so it works from a cartridge or an interrupt handler too.
//!
//! **BASIC calls machine code** through USR, EXEC and CALL, and at the [`hooks`].
//!
//! The two share a value in the [`accumulator`] and a place in the program: the [`text`] pointer.

mod accumulator;
mod dragon;
pub(crate) mod hooks;
mod math_pack;
mod msx;
mod text;

use retick_cpu::Cycles;

use super::{Flow, Mode, Value, Vm};
use crate::Dialect;
use crate::compile::op::{Native, Op, Pc, Slot};
use crate::compile::{Compiler, DIRECT, Fragment};
use crate::error::{Error, Result};
use crate::language::Compile;
use crate::memory::tables::Type;
use hooks::Notice;

/// No stack has room for more routines within one another.
const DEEPEST: usize = 64;
/// The MSX's slot register, and its bits for the page that holds BASIC.
const SLOTS: u8 = 0xA8;
const PAGE_1: u8 = 0b1100;

/// A routine of a stock BASIC that machine code may call.
#[derive(Clone, Copy)]
pub(crate) struct Routine {
    address: u16,
    /// What it takes on the stock ROM, less the way through the door and the work that it charges.
    /// That work is priced for BASIC, which has more to do around it, so this may be negative.
    cycles: i32,
    work: Work,
}

#[derive(Clone, Copy)]
enum Work {
    /// It works on registers and memory.
    Plain(fn(&mut Vm) -> Result),
    /// It reads a value at the text pointer, and hands that to the native.
    Reads(Compile, Native),
    /// It is BASIC's statement of this name, with its arguments at the text pointer.
    Statement(&'static str),
    /// It is BASIC's function of this name, of the accumulator, with the result handed on likewise.
    Function(&'static str, Native),
}

impl Routine {
    const fn plain(address: u16, cycles: i32, work: fn(&mut Vm) -> Result) -> Self {
        Self { address, cycles, work: Work::Plain(work) }
    }

    const fn reads(address: u16, cycles: i32, read: Compile, give: Native) -> Self {
        Self { address, cycles, work: Work::Reads(read, give) }
    }

    const fn statement(address: u16, word: &'static str) -> Self {
        Self { address, cycles: 0, work: Work::Statement(word) }
    }

    const fn function(address: u16, word: &'static str, give: Native) -> Self {
        Self { address, cycles: 0, work: Work::Function(word, give) }
    }

    /// The routine at an address, if there is one.
    pub fn at(dialect: Dialect, address: u16) -> Option<Self> {
        let tables: &[&[Self]] = match dialect {
            Dialect::Msx => &[math_pack::ROUTINES, msx::ROUTINES],
            Dialect::Dragon => &[dragon::ROUTINES],
        };
        tables.iter().copied().flatten().find(|routine| routine.address == address).copied()
    }
}

/// Machine code that waits for a routine, and what the interpreter was doing when it called.
#[derive(Clone, Debug)]
pub(crate) struct Caller {
    resume: u16,
    sp: u16,
    debt: Cycles,
    mode: Mode,
    pc: Pc,
    phase: u32,
    called: bool,
    stack: usize,
    calls: usize,
    output: Vec<u8>,
    notices: Vec<Notice>,
}

impl Vm<'_> {
    /// At the door, sets the interpreter's work and `debt` aside and starts on a routine. It gives
    /// the text, if any, that must be compiled and run for it.
    pub fn admit(&mut self, routine: Routine, debt: Cycles) -> Result<Option<Fragment>> {
        let [_, _, first, second] = self.pop_bytes();
        let (resume, sp) = (self.dialect.word([first, second]), self.host.cpu.position().sp);
        let gate = self.dialect.gate();
        self.host.cpu.jump(gate);
        // An interrupt handler may have given up an earlier call from the same depth of the stack.
        while resume != gate && self.state.callers.iter().any(|caller| caller.sp == sp) {
            self.drop_caller();
        }
        let state = &mut *self.state;
        state.callers.push(Caller {
            resume,
            sp,
            debt,
            mode: std::mem::replace(&mut state.mode, Mode::Returning),
            pc: state.pc,
            phase: std::mem::take(&mut state.phase),
            called: std::mem::take(&mut state.called),
            stack: state.stack.len(),
            calls: state.calls.len(),
            output: std::mem::take(&mut state.output),
            notices: std::mem::take(&mut state.notices),
        });
        if state.callers.len() > DEEPEST {
            return Err(Error::OutOfMemory);
        }
        self.note_speed();
        self.claim_arguments(usize::MAX);
        let fragment = self.start(routine.work);
        self.spent = self.spent.saturating_add_signed(routine.cycles.into());
        fragment
    }

    fn start(&mut self, work: Work) -> Result<Option<Fragment>> {
        Ok(Some(match work {
            Work::Plain(work) => return work(self).map(|()| None),
            Work::Reads(read, give) => Fragment::Value(self.readable_text()?, read, give),
            Work::Statement(word) => Fragment::Statement(self.readable_text()?, word),
            Work::Function(word, give) => {
                let tokens = self.dialect.crunch(format!("{word}(X)").as_bytes(), false)?.tokens;
                Fragment::OfX(tokens, self.float_in_accumulator(), give)
            }
        }))
    }

    /// Ends a fragment.
    pub fn finish_routine(&mut self) -> Result<Flow> {
        self.state.mode = Mode::Returning;
        Ok(Flow::Done)
    }

    /// Goes back to the machine code that called, now that its routine has been paid for.
    pub(super) fn return_to_caller(&mut self) {
        if let Some(resume) = self.drop_caller() {
            self.host.cpu.jump(resume);
        }
    }

    /// Takes up again what the innermost routine interrupted, and gives its return address.
    pub(super) fn drop_caller(&mut self) -> Option<u16> {
        let Caller { resume, debt, mode, pc, phase, called, stack, calls, output, notices, .. } =
            self.state.callers.pop()?;
        self.delay(debt);
        let state = &mut *self.state;
        (state.mode, state.pc, state.phase, state.called) = (mode, pc, phase, called);
        (state.output, state.notices) = (output, notices);
        state.stack.truncate(stack);
        state.calls.truncate(calls);
        Some(resume)
    }

    /// Gives up all machine code that waits for a routine, and whatever called it.
    pub(super) fn leave_machine_code(&mut self) {
        if self.state.callers.is_empty() {
            return;
        }
        while self.drop_caller().is_some() {}
        if self.state.mode == Mode::Cold {
            self.set_line(DIRECT);
        }
        self.state.called = false;
        self.state.output.clear();
        self.state.notices.clear();
        self.abandon_statement();
        self.reset_stack();
        self.enable_interrupts();
        if self.is_msx() {
            let slots = self.host.input(SLOTS);
            self.host.output(SLOTS, slots & !PAGE_1);
        } else {
            self.host.cpu.set_register("dp", 0);
        }
    }

    /// What BASIC does whenever the program's machine code has returned to it.
    pub fn regain_control(&mut self) -> Result {
        self.enable_interrupts();
        self.refuse(hooks::Moment::Always)
    }

    fn enable_interrupts(&mut self) {
        const MASKS: u16 = 0x50;
        if self.is_msx() {
            self.set_registers(&[("iff1", 1), ("iff2", 1)]);
        } else {
            let flags = self.register("cc");
            self.set_registers(&[("cc", flags & !MASKS)]);
        }
    }

    fn pop_bytes<const N: usize>(&mut self) -> [u8; N] {
        let sp = self.host.cpu.position().sp;
        self.set_stack_pointer(sp.wrapping_add(N as u16));
        self.memory().peek_array(sp)
    }

    /// Sets A, and the flags to say whether it is zero or negative.
    fn set_a(&mut self, value: u8, carry: bool) {
        let (name, kept, zero, negative) =
            if self.is_msx() { ("f", 0, 0x40, 0x80) } else { ("cc", 0xF0, 0x04, 0x08) };
        let sign = if value == 0 { zero } else { negative * u16::from(value >> 7) };
        let flags = self.register(name) & kept | sign | u16::from(carry);
        self.set_registers(&[("a", value.into()), (name, flags)]);
    }
}

// The routines that both dialects have.

fn cold_start(vm: &mut Vm) -> Result {
    vm.leave_machine_code();
    vm.state.mode = Mode::Cold;
    Ok(())
}

fn show_prompt(vm: &mut Vm) -> Result {
    vm.leave_machine_code();
    vm.stop();
    Ok(())
}

fn run(vm: &mut Vm) -> Result {
    vm.leave_machine_code();
    vm.read_cartridge();
    vm.run(None)
}

/// What RUN does before the first line. It leaves the text pointer before the program.
fn prepare_run(vm: &mut Vm) -> Result {
    vm.notify(hooks::RUNC, 0);
    vm.clear();
    let program = vm.peek_word(vm.workspace().program);
    vm.set_text_pointer(program.wrapping_sub(1));
    Ok(())
}

fn next_statement(vm: &mut Vm) -> Result {
    vm.leave_machine_code();
    vm.go_on()
}

/// An error that has been past the hooks.
fn fail(vm: &mut Vm) -> Result {
    Err(Error::Raised(vm.register(vm.dialect.error_register()) as u8))
}

/// Where a hook returns to if it drops its own return address, and BASIC cannot allow that.
fn cut_short(vm: &mut Vm) -> Result {
    Err(vm.lacking("a way for this hook to skip what called it"))
}

/// An expression. Of a string variable alone it gives the place, as machine code may change that.
fn read_value(c: &mut Compiler) -> Result {
    c.expression()?;
    let is_text = |slot: Slot| c.code.names[usize::from(slot)].suffix == Some(Type::Text);
    let place = match c.code.ops.last() {
        Some(&Op::Load(slot)) if is_text(slot) => Op::Place(slot),
        Some(&Op::LoadElement(slot, rank)) if is_text(slot) => Op::PlaceElement(slot, rank),
        _ => return Ok(()),
    };
    c.code.ops.pop();
    c.emit(place);
    Ok(())
}

/// Finishes a routine whose result is in the accumulator.
fn give_value(vm: &mut Vm) -> Result<Flow> {
    let (value, descriptor) = match vm.argument(0) {
        Value::Place(place) => (vm.load(place), place.address),
        text @ Value::Text(_) => (text, vm.new_descriptor()),
        other => (other, 0),
    };
    vm.put_value(value, descriptor)?;
    vm.drop_arguments_unreleased();
    Ok(Flow::Done)
}
