//! Calls of guest code: the kernel's routines and the program's own.

use super::{Mode, Vm};
use crate::compile::DIRECT;
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::memory::{dragon, msx};
use crate::{Dialect, Host, language};

/// The kernels' entry points. The MSX's have their documented names.
pub(crate) mod entry {
    pub const CHGET: u16 = 0x009F;
    pub const PINLIN: u16 = 0x00AE;
    pub const INLIN: u16 = 0x00B1;
    pub const CLS: u16 = 0x00C3;
    pub const POSIT: u16 = 0x00C6;
    pub const DSPFNK: u16 = 0x00CF;
    pub const TOTEXT: u16 = 0x00D2;
    /// ISCNTC, but it leaves the break to BASIC.
    pub const MSX_POLL: u16 = 0x3F03;
    /// The same after H.NEWS.
    pub const MSX_BETWEEN: u16 = 0x3F06;
    /// Calls the hook at IX, which must return.
    pub const MSX_NOTIFY: u16 = 0x3F09;
    /// Calls the hook at IX, and sets the carry if that drops its return address.
    pub const MSX_OFFER: u16 = 0x3F0C;
    /// Calls the STATEMENT routine of slot C, whose header is in the page with the high byte D.
    pub const MSX_STATEMENT: u16 = 0x3F0F;
    /// Raises the error in E, once H.ERRO has had it.
    pub const MSX_ERROR: u16 = 0x3F12;
    /// Stops the run for a call of HL.
    pub const MSX_LACKING: u16 = 0x4003;
    /// Prints B characters from HL.
    pub const MSX_PRINT: u16 = 0x4010;
    /// The same on the graphics screen.
    pub const MSX_PRINT_GRAPHIC: u16 = 0x4013;
    /// The same through OUTDO.
    pub const MSX_PRINT_HOOKED: u16 = 0x4016;

    /// Gives a new key in A, or zero.
    pub const DRAGON_KEY: u16 = 0x8006;
    /// Stops the run for a call of X.
    pub const DRAGON_LACKING: u16 = 0x8043;
    /// Prints B characters from X.
    pub const DRAGON_PRINT: u16 = 0x8046;
    /// `DRAGON_POLL`, for a hook that may move the text pointer.
    pub const DRAGON_BETWEEN: u16 = 0x804C;
    /// Calls the hook at U, which must return.
    pub const DRAGON_NOTIFY: u16 = 0x804F;
    /// Calls the hook at U, and sets the carry if that drops its return address.
    pub const DRAGON_OFFER: u16 = 0x8052;
    /// Raises the error in B, once the hooks have had it.
    pub const DRAGON_ERROR: u16 = 0x8344;
    /// The hook and the scan that come between statements.
    pub const DRAGON_POLL: u16 = 0x8510;
    /// Reads a line; carry means BREAK.
    pub const DRAGON_LINE: u16 = 0xB5C6;
    /// Fills the text screen with B.
    pub const DRAGON_FILL: u16 = 0xBA79;
}

impl Dialect {
    /// Where the kernel hands over to BASIC, and where BASIC's calls return.
    pub const fn gate(self) -> u16 {
        match self {
            Self::Msx => 0x3F00,
            Self::Dragon => 0x8040,
        }
    }
}

/// What INTFLG holds after CTRL+STOP.
const CTRL_STOP: u8 = 3;
/// The Dragon's keyboard rows and columns.
const PIA0_A: u16 = 0xFF00;
const PIA0_B: u16 = 0xFF02;

impl Vm<'_> {
    /// Sets registers and calls guest code, which runs when this step ends. At most one call can
    /// be made before returning; to see its results, return `Flow::Again`.
    pub fn call_guest(&mut self, address: u16, registers: &[(&str, u16)]) {
        self.set_registers(registers);
        let Host { cpu, bus, .. } = &mut self.host;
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

    /// Sets registers of the CPU, by their lower-case names.
    pub fn set_registers(&mut self, registers: &[(&str, u16)]) {
        registers.iter().for_each(|&(name, value)| self.host.cpu.set_register(name, value));
    }

    pub(super) fn set_stack_pointer(&mut self, address: u16) {
        self.set_registers(&[(if self.is_msx() { "sp" } else { "s" }, address)]);
    }

    /// Puts the CPU's stack just under string space.
    pub fn reset_stack(&mut self) {
        let top = self.peek_word(self.workspace().stack).wrapping_sub(2);
        self.set_stack_pointer(top);
        if self.is_msx() {
            self.poke_word(msx::SAVSTK, top);
        }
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
        self.call_guest(if self.is_msx() { entry::MSX_POLL } else { entry::DRAGON_POLL }, &[]);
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
        let (polled, ram) = (self.state.phase > 0, self.ram());
        let hooked = |dialect: Dialect| {
            let [between, each] = dialect.statement_hooks().map(|hook| ram.byte(hook));
            between != dialect.hooks().1 || each != between
        };
        let (poll, hooked) = if ram.dialect == Dialect::Msx {
            let (pressed, events) = (ram.byte(msx::INTFLG), ram.byte(msx::ONGSBF));
            let hooked = hooked(Dialect::Msx);
            if pressed | events == 0 && !hooked {
                return Ok(true);
            }
            if polled && pressed == CTRL_STOP {
                self.check_break()?;
            }
            if events != 0 && !polled && self.state.line != DIRECT && language::take_event(self)? {
                return Ok(false);
            }
            (pressed != 0 && !polled, hooked)
        } else {
            let hooked = hooked(Dialect::Dragon);
            (!polled && !hooked && !self.keys_unchanged(), hooked)
        };
        if hooked {
            return Ok(self.between_hooked_statements());
        }
        if poll {
            self.poll_keys();
            self.state.phase = 1;
        }
        Ok(!poll)
    }

    /// Calls the hook between statements, and has the kernel look for the pause and break keys.
    pub fn call_between(&mut self) {
        self.show_text(self.before(self.state.pc));
        let routine = if self.is_msx() { entry::MSX_BETWEEN } else { entry::DRAGON_BETWEEN };
        self.call_guest(routine, &[]);
        self.state.phase = 1;
    }

    /// The rest of [`Vm::between_statements`], when one of the hooks that come before each statement is set.
    #[cold]
    fn between_hooked_statements(&mut self) -> bool {
        if self.state.phase == 0 {
            self.call_between();
            return false;
        }
        let [_, each] = self.dialect.statement_hooks();
        let stale = self.is_hooked(each) && !self.code.hooked;
        if stale {
            self.state.mode = Mode::Compile(self.code.address_of(self.state.statement));
        }
        !stale
    }
}
