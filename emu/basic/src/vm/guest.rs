//! Calls of guest code: the kernel's routines and the program's own.

use super::{Mode, Vm};
use crate::compile::DIRECT;
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::memory::{dragon, msx};
use crate::{Host, language};

/// The kernels' entry points. The MSX's have their documented names.
pub(crate) mod entry {
    pub const CHGET: u16 = 0x009F;
    pub const PINLIN: u16 = 0x00AE;
    pub const INLIN: u16 = 0x00B1;
    pub const ISCNTC: u16 = 0x00BA;
    pub const CLS: u16 = 0x00C3;
    pub const POSIT: u16 = 0x00C6;
    pub const DSPFNK: u16 = 0x00CF;
    pub const TOTEXT: u16 = 0x00D2;
    /// Stops the run for a call of HL.
    pub const MSX_LACKING: u16 = 0x4003;
    /// Prints B characters from HL.
    pub const MSX_PRINT: u16 = 0x4010;
    /// The same on the graphics screen.
    pub const MSX_PRINT_GRAPHIC: u16 = 0x4013;

    /// Gives a new key in A, or zero.
    pub const DRAGON_KEY: u16 = 0x8006;
    /// Stops the run for a call of X.
    pub const DRAGON_LACKING: u16 = 0x8043;
    /// Prints B characters from X.
    pub const DRAGON_PRINT: u16 = 0x8046;
    /// The hook and the scan that come between statements.
    pub const DRAGON_POLL: u16 = 0x8510;
    /// Reads a line; carry means BREAK.
    pub const DRAGON_LINE: u16 = 0xB5C6;
    /// Fills the text screen with B.
    pub const DRAGON_FILL: u16 = 0xBA79;
}

/// What INTFLG holds after CTRL+STOP.
const CTRL_STOP: u8 = 3;
/// The Dragon's hook between statements, and what it holds until a program sets it.
const NEXT_HOOK: u16 = 0x019A;
const RTS: u8 = 0x39;
/// The Dragon's keyboard rows and columns.
const PIA0_A: u16 = 0xFF00;
const PIA0_B: u16 = 0xFF02;

impl Vm<'_> {
    /// Sets registers and calls guest code, which runs when this step ends. At most one call can
    /// be made before returning; to see its results, return `Flow::Again`.
    pub fn call_guest(&mut self, address: u16, registers: &[(&str, u16)]) {
        let Host { cpu, bus, .. } = &mut self.host;
        registers.iter().for_each(|&(name, value)| cpu.set_register(name, value));
        cpu.call(bus, address);
        self.state.called = true;
    }

    /// The same for an address that the program gave, which may be one that the kernel lacks.
    pub fn call_program(&mut self, address: u16, registers: &[(&str, u16)]) {
        match (self.host.bus.memory.is_private(address), self.is_msx()) {
            (false, _) => self.call_guest(address, registers),
            (true, true) => self.call_guest(entry::MSX_LACKING, &[("hl", address)]),
            (true, false) => self.call_guest(entry::DRAGON_LACKING, &[("x", address)]),
        }
    }

    /// A register of the CPU, by its lower-case name.
    pub fn register(&mut self, name: &str) -> u16 {
        self.host.cpu.register(name).unwrap_or_default()
    }

    /// The CPU's carry flag.
    pub fn carry(&mut self) -> bool {
        self.register(if self.is_msx() { "f" } else { "cc" }) & 1 != 0
    }

    /// Puts the CPU's stack just under string space.
    pub fn reset_stack(&mut self) {
        let top = self.peek_word(self.workspace().stack).wrapping_sub(2);
        let name = if self.is_msx() { "sp" } else { "s" };
        self.host.cpu.set_register(name, top);
    }

    /// Does what the kernel asked for during the last call, or before the cold start.
    #[inline]
    pub(super) fn serve_request(&mut self) -> Result {
        let address = if self.is_msx() { msx::REQUEST } else { dragon::REQUEST };
        let request = self.peek(address);
        if request == 0 {
            return Ok(());
        }
        self.poke(address, 0);
        self.serve(request)
    }

    #[cold]
    fn serve(&mut self, request: u8) -> Result {
        const CLEAR_FIRST: u8 = 0x80;
        if request & CLEAR_FIRST != 0 {
            self.clear();
        }
        self.reset_stack();
        self.read_cartridge();
        match request & !CLEAR_FIRST {
            0 => {}
            1 => return Err(Error::Break),
            2 => {
                let code = self.register(if self.is_msx() { "e" } else { "b" });
                return Err(Error::Code(code as u8));
            }
            3 => self.stop(),
            4 => self.run(None)?,
            6 if self.is_msx() => {
                let next = self.register("hl").wrapping_add(1);
                let inside = self.ram().lines().any(|line| {
                    usize::from(next.wrapping_sub(line.address)) <= line.tokens.len() + 5
                });
                if !inside {
                    return Err(self.lacking("a way to run text outside the program"));
                }
                self.state.mode = Mode::Compile(next);
            }
            _ => self.state.mode = Mode::Cold,
        }
        Ok(())
    }

    /// An MSX program may be in a cartridge. It is then read from a copy in the RAM that this hides.
    pub(super) fn read_cartridge(&mut self) {
        if self.is_msx() {
            let page: Vec<u8> = (0x8000..0xC000).map(|at| self.host.read(at)).collect();
            self.poke_all(0x8000, &page);
        }
    }

    /// Whether the Dragon's keys are as its last scan left them. It touches the PIA as a scan does.
    #[inline]
    pub fn keys_unchanged(&mut self) -> bool {
        self.host.read(PIA0_B);
        self.host.write(PIA0_B, 0);
        self.host.read(PIA0_A) | 0x80 == self.peek(dragon::ROWS)
    }

    /// Raises [`Error::Break`] if CTRL+STOP has been pressed on the MSX and no trap takes it. For
    /// statements that wait.
    pub fn check_break(&mut self) -> Result {
        if self.is_msx() && self.peek(msx::INTFLG) == CTRL_STOP && !language::traps_stop(self) {
            return Err(Error::Break);
        }
        Ok(())
    }

    /// Has the kernel look for the pause and break keys.
    pub fn poll_keys(&mut self) {
        self.call_guest(if self.is_msx() { entry::ISCNTC } else { entry::DRAGON_POLL }, &[]);
    }

    /// Leaves an MSX graphics screen.
    pub fn show_text_screen(&mut self) {
        if self.is_msx() && self.peek(msx::SCRMOD) > 1 {
            let cost = if self.peek(msx::OLDSCR) == 0 { Cost::Screen0 } else { Cost::Screen1 };
            self.charge(cost, 1);
            self.call_guest(entry::TOTEXT, &[]);
        }
    }

    /// Whether an MSX trap will run before the next statement.
    #[inline]
    pub(super) fn event_waits(&mut self) -> bool {
        self.is_msx() && self.peek(msx::ONGSBF) != 0 && language::event_is_due(self)
    }

    /// Looks at the keyboard and for events, and says whether the next statement can start now.
    #[inline]
    pub fn between_statements(&mut self) -> Result<bool> {
        let polled = self.state.phase > 0;
        let poll = if self.is_msx() {
            let ram = self.ram();
            let (pressed, events) = (ram.byte(msx::INTFLG), ram.byte(msx::ONGSBF));
            if pressed | events == 0 {
                return Ok(true);
            }
            if polled && pressed == CTRL_STOP {
                self.check_break()?;
            }
            if events != 0 && !polled && self.state.line != DIRECT && language::take_event(self)? {
                return Ok(false);
            }
            pressed != 0 && !polled
        } else {
            !polled && (self.peek(NEXT_HOOK) != RTS || !self.keys_unchanged())
        };
        if poll {
            self.poll_keys();
            self.state.phase = 1;
        }
        Ok(!poll)
    }
}
