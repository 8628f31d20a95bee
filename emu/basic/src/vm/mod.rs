//! The machine that runs compiled BASIC, and what it offers to statements and functions.
//!
//! A statement or function is a `fn(&mut Vm) -> Result<Flow>`. It reads its arguments by position,
//! works on guest memory and devices, charges for the work, and says in its [`Flow`] whether it has
//! finished. One that must wait or call guest code is run again with the same arguments and a
//! higher [`Vm::phase`].

mod arguments;
mod arithmetic;
mod border;
mod control;
mod effort;
mod execute;
mod guest;
mod output;
mod screen_effort;
mod session;
mod state;
mod strings;
mod variables;

use retick_cpu::{Cycles, Memory};

pub(crate) use border::{Routine, hooks};
pub(crate) use control::{Frame, Loop};
pub(crate) use guest::entry;
pub(crate) use output::FORM_FEED;
pub(crate) use session::Mode;
pub(crate) use state::{Call, Origin, Place, State, Text, Value};

use crate::compile::Code;
use crate::cost::{Cost, Item, Table};
use crate::error::{Error, Result};
use crate::memory::{Ram, Workspace};
use crate::number::Number;
use crate::{Dialect, Host};

/// What a statement or function wants next.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Flow {
    /// The statement has finished.
    Done,
    /// The function has finished, with this result.
    Value(Value),
    /// Run it again once any guest call has returned and the cost so far is paid.
    Again,
    /// Run it again after the next interrupt.
    Wait,
}

impl From<Number> for Flow {
    #[inline]
    fn from(number: Number) -> Self {
        Self::Value(Value::Number(number))
    }
}

/// The interpreter at work on a machine, for the length of one step.
pub(crate) struct Vm<'a> {
    pub dialect: Dialect,
    pub host: Host<'a>,
    pub state: &'a mut State,
    pub code: &'a Code,
    costs: &'static Table,
    /// Modelled cycles, which `cost_percent` scales.
    spent: u64,
    /// Cycles that nothing scales.
    delay: u64,
    /// The part of that in which interrupts are off.
    deaf: u64,
    /// Where on the stack the arguments of the running statement or function start.
    base: usize,
    /// What an [`Error::Lacking`] is about.
    lacking: &'static str,
}

impl<'a> Vm<'a> {
    #[inline]
    pub fn new(
        dialect: Dialect,
        host: Host<'a>,
        code: &'a Code,
        costs: &'static Table,
        state: &'a mut State,
    ) -> Self {
        Self {
            dialect,
            host,
            state,
            code,
            costs,
            spent: 0,
            delay: 0,
            deaf: 0,
            base: 0,
            lacking: "",
        }
    }

    #[inline]
    pub fn is_msx(&self) -> bool {
        self.dialect == Dialect::Msx
    }

    #[inline]
    pub fn workspace(&self) -> &'static Workspace {
        self.dialect.workspace()
    }

    /// Charges `count` times a row of the cost table.
    #[inline]
    pub fn charge(&mut self, item: impl Into<Item>, count: u32) {
        let index = usize::from(item.into().0);
        self.spent += u64::from(self.costs[index]) * u64::from(count);
        if let Some(tally) = &mut self.state.tally {
            tally[index] += u64::from(count);
        }
    }

    /// Does work that is charged for elsewhere.
    pub fn without_cost<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (spent, tally) = (self.spent, self.state.tally.take());
        let outcome = work(self);
        (self.spent, self.state.tally) = (spent, tally);
        outcome
    }

    /// Charges several rows, which is quicker than one at a time.
    #[inline(always)]
    pub fn charge_all<const N: usize>(&mut self, work: [(Cost, u32); N]) {
        let cycles =
            |(cost, count): (Cost, u32)| u64::from(self.costs[cost as usize]) * u64::from(count);
        self.spent += work.into_iter().map(cycles).sum::<u64>();
        if let Some(tally) = &mut self.state.tally {
            work.into_iter().for_each(|(cost, count)| tally[cost as usize] += u64::from(count));
        }
    }

    /// Charges cycles that were summed from the cost table beforehand.
    #[inline]
    pub fn spend(&mut self, cycles: u32) {
        self.spent += u64::from(cycles);
    }

    /// The time that the work since the last payment takes.
    #[inline]
    fn owed(&self) -> Cycles {
        Cycles((self.spent * u64::from(self.state.scale) / 100 + self.delay).max(1))
    }

    /// Notes the machine's speed, after something that may have changed it. The work so far was
    /// done at the old one.
    pub fn note_speed(&mut self) {
        self.delay += std::mem::take(&mut self.spent) * u64::from(self.state.scale) / 100;
        let percent = self.state.cost_percent.into();
        self.state.scale = self.host.peripherals.at_present_rate(percent) as u32;
    }

    /// Lets time pass that is not the interpreter's own, such as a tape's.
    pub fn delay(&mut self, span: Cycles) {
        self.delay += span.0;
    }

    /// The same with interrupts off, for a span of more than a frame, which ends the step.
    pub fn delay_deaf(&mut self, span: Cycles) {
        self.delay(span);
        self.deaf += span.0;
    }

    /// How often this statement or function has returned [`Flow::Again`] or [`Flow::Wait`].
    #[inline]
    pub fn phase(&self) -> u32 {
        self.state.phase
    }

    /// The error for something that the stock ROM has and this BASIC has not.
    pub fn lacking(&mut self, what: &'static str) -> Error {
        self.lacking = what;
        Error::Lacking
    }

    /// The result of a function that gives a whole number.
    #[inline]
    pub fn whole(&self, value: impl Into<i32>) -> Result<Flow> {
        Ok(Number::whole(self.dialect, value.into()).into())
    }
}

/// Guest RAM. Devices are reached through [`Vm::host`].
impl Vm<'_> {
    #[inline]
    pub fn memory(&mut self) -> &mut Memory {
        &mut self.host.bus.memory
    }

    #[inline]
    pub fn ram(&mut self) -> Ram<'_> {
        Ram::of(self.dialect, self.memory())
    }

    #[inline]
    pub fn peek(&mut self, address: u16) -> u8 {
        self.ram().byte(address)
    }

    /// A word in the CPU's byte order.
    #[inline]
    pub fn peek_word(&mut self, address: u16) -> u16 {
        self.ram().word(address)
    }

    #[inline]
    pub fn poke(&mut self, address: u16, value: u8) {
        self.poke_all(address, &[value]);
    }

    #[inline]
    pub fn poke_word(&mut self, address: u16, value: u16) {
        self.poke_all(address, &self.dialect.bytes(value));
    }

    /// Writes bytes, unless they would pass the end of RAM.
    #[inline]
    pub fn poke_all(&mut self, address: u16, bytes: &[u8]) {
        let memory = self.memory();
        if usize::from(address) + bytes.len() <= memory.ram().len() {
            memory.write_ram(address.into(), bytes);
        }
    }

    /// Copies bytes, which may overlap, unless either run would pass the end of RAM.
    pub fn copy(&mut self, from: u16, to: u16, len: u16) {
        let ([from, to, len], memory) = ([from, to, len].map(usize::from), self.memory());
        if from.max(to) + len <= memory.ram().len() {
            memory.copy_ram(from..from + len, to);
        }
    }
}
