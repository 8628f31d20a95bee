//! ON KEY, STOP, SPRITE, STRIG and INTERVAL, and the switches of each.
//!
//! A trap in TRPTBL is a state and the address of its handler's line. The kernel's interrupt raises
//! the traps that are on. BASIC takes a raised one before the next statement, and stops it until
//! its handler returns.

use crate::compile::{Compiler, DIRECT};
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::language::Compile;
use crate::memory::msx::{BASROM, ONEFLG, ONGSBF};
use crate::vm::{Flow, Vm};

const TRPTBL: u16 = 0xFC4C;
/// For each function key, whether the kernel raises its trap in place of typing its string.
const FNKFLG: u16 = 0xFBCE;
const INTVAL: u16 = 0xFCA0;
const INTCNT: u16 = 0xFCA2;
/// Clearing this has the built-in kernel look at the joysticks' buttons in the very next frame.
const QUIET: u16 = 0xFC99;

/// The bits of a trap's state.
const ON: u8 = 1;
const STOPPED: u8 = 2;
const RAISED: u8 = 4;

/// A trap, by its place in TRPTBL, which is also its priority.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Trap(u8);

impl Trap {
    const KEY: Self = Self(0);
    const STOP: Self = Self(10);
    const SPRITE: Self = Self(11);
    const STRIG: Self = Self(12);
    const INTERVAL: Self = Self(17);
    const COUNT: u8 = 18;

    fn address(self) -> u16 {
        TRPTBL + 3 * u16::from(self.0)
    }

    fn state(self, vm: &mut Vm) -> u8 {
        vm.peek(self.address())
    }

    fn handler(self, vm: &mut Vm) -> u16 {
        vm.peek_word(self.address() + 1)
    }

    /// Changes the state, and keeps ONGSBF's count of the traps that wait.
    fn change(self, vm: &mut Vm, change: impl FnOnce(u8) -> u8) {
        let old = self.state(vm);
        let new = change(old);
        vm.poke(self.address(), new);
        let waits = |state| u8::from(state == ON | RAISED);
        let count = vm.peek(ONGSBF).saturating_add(waits(new)).saturating_sub(waits(old));
        vm.poke(ONGSBF, count);
    }
}

pub(super) fn statement(c: &mut Compiler, word: &str) -> Option<Compile> {
    let sees_switch = |c: &mut Compiler| c.sees("ON") || c.sees("OFF") || c.sees("STOP");
    Some(match word {
        "ON" if c.eat("KEY") => |c| handlers(c, Trap::KEY, 10),
        "ON" if c.eat("STOP") => |c| handlers(c, Trap::STOP, 1),
        "ON" if c.eat("SPRITE") => |c| handlers(c, Trap::SPRITE, 1),
        "ON" if c.eat("STRIG") => |c| handlers(c, Trap::STRIG, 5),
        "ON" if c.eat_all(&["INT", "ER", "VAL"]) => on_interval,
        "KEY" if c.sees("(") => |c| numbered_switch(c, Trap::KEY),
        "STRIG" => |c| c.after_function_word().and_then(|()| numbered_switch(c, Trap::STRIG)),
        "STOP" if sees_switch(c) => |c| switch(c, Trap::STOP),
        "SPRITE" if sees_switch(c) => |c| switch(c, Trap::SPRITE),
        "INT" if c.eat_all(&["ER", "VAL"]) => |c| switch(c, Trap::INTERVAL),
        _ => return None,
    })
}

fn on_interval(c: &mut Compiler) -> Result {
    c.expect("=")?;
    c.expression()?;
    c.call(|vm| {
        let period = vm.address(0)?;
        if period == 0 {
            return Err(Error::IllegalFunctionCall);
        }
        vm.poke_word(INTVAL, period);
        vm.poke_word(INTCNT, period);
        Ok(Flow::Done)
    })?;
    handlers(c, Trap::INTERVAL, 1)
}

/// GOSUB and up to `count` lines. One that is 0 or left out takes the trap's handler away.
fn handlers(c: &mut Compiler, first: Trap, count: u8) -> Result {
    c.expect("GOSUB")?;
    for trap in first.0..first.0 + count {
        if c.at_end() {
            return Ok(());
        }
        let line = c.line_number()?.unwrap_or(0);
        c.charge(Cost::Handler, 1);
        c.constant(trap);
        c.constant(line);
        c.call(|vm| {
            let line = vm.constant(1) as u16;
            let handler = if line == 0 { 0 } else { vm.find_line_from_start(line)?.address };
            vm.poke_word(Trap(vm.constant(0) as u8).address() + 1, handler);
            Ok(Flow::Done)
        })?;
        if trap + 1 == first.0 + count || !c.eat(",") {
            break;
        }
    }
    Ok(())
}

fn numbered_switch(c: &mut Compiler, first: Trap) -> Result {
    c.bracketed()?;
    switch_after_number(c, first)
}

fn switch(c: &mut Compiler, trap: Trap) -> Result {
    c.missing();
    switch_after_number(c, trap)
}

fn switch_after_number(c: &mut Compiler, first: Trap) -> Result {
    let switches = [("ON", ON), ("STOP", STOPPED), ("OFF", 0)];
    let (_, bit) = switches.into_iter().find(|(word, _)| c.eat(word)).ok_or(Error::Syntax)?;
    c.charge(Cost::Switch, 1);
    c.constant(first.0);
    c.constant(bit);
    c.call(set_switch)
}

fn set_switch(vm: &mut Vm) -> Result<Flow> {
    let (first, bit) = (Trap(vm.constant(1) as u8), vm.constant(2) as u8);
    let offset = match first {
        Trap::KEY => vm.byte_within(0, 1, 10)? - 1,
        Trap::STRIG => vm.byte_within(0, 0, 4)?,
        _ => 0,
    };
    let trap = Trap(first.0 + offset);
    trap.change(vm, |state| match bit {
        ON => state & RAISED | ON,
        STOPPED => state | STOPPED,
        _ => 0,
    });
    if first == Trap::KEY {
        let on = trap.state(vm) & ON;
        vm.poke(FNKFLG + u16::from(offset), on);
    }
    vm.poke(QUIET, 0);
    Ok(Flow::Done)
}

/// The trap to take now. None is taken inside an error handler.
fn due(vm: &mut Vm) -> Option<Trap> {
    if vm.peek(ONEFLG) != 0 {
        return None;
    }
    (0..Trap::COUNT).map(Trap).find(|trap| trap.state(vm) == ON | RAISED && trap.handler(vm) != 0)
}

/// Whether an event would be taken now. Asked only while ONGSBF is not zero; changes nothing.
pub(crate) fn event_is_due(vm: &mut Vm) -> bool {
    due(vm).is_some()
}

/// Takes an event, if one is due, and says whether it did. Asked before each statement of a
/// program while ONGSBF is not zero.
pub(crate) fn take_event(vm: &mut Vm) -> Result<bool> {
    let Some(trap) = due(vm) else { return Ok(false) };
    vm.charge(Cost::Event, 1);
    trap.change(vm, |_| ON | STOPPED);
    let handler = trap.handler(vm);
    vm.call_for_event(handler, trap.0.into())?;
    Ok(true)
}

/// The handler of an event has returned.
pub(crate) fn event_returned(vm: &mut Vm, event: u16) {
    Trap(event as u8).change(vm, |state| state & !STOPPED);
}

/// Whether CTRL+STOP cannot break in, because a trap takes it or the program is in a cartridge.
pub(crate) fn traps_stop(vm: &mut Vm) -> bool {
    let trapped = Trap::STOP.state(vm) & ON != 0 && Trap::STOP.handler(vm) != 0;
    trapped && vm.state.line != DIRECT || vm.peek(BASROM) != 0
}

/// RUN, NEW, CLEAR or an edit has cleared the variables, and the traps go with them.
pub(crate) fn cleared(vm: &mut Vm) {
    if vm.is_msx() {
        vm.poke_all(TRPTBL, &[0; 3 * Trap::COUNT as usize]);
        vm.poke_all(FNKFLG, &[0; 10]);
        vm.poke(ONGSBF, 0);
    }
}
