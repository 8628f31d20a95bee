//! The text pointer: HL on the MSX, and the word at `$A6` on the Dragon.
//!
//! Compiled BASIC has no use for one. So it is set only when machine code is about to get control,
//! and read back when that has finished with a statement.

use crate::compile::DIRECT;
use crate::compile::op::{After, Op, Pc};
use crate::error::{Error, Result};
use crate::memory::{dragon, msx};
use crate::vm::{Mode, Vm};

/// A line's link and number.
const LINE_HEAD: u16 = 4;
/// The room for a direct command.
const DIRECT_ROOM: u16 = 320;

impl Vm<'_> {
    /// The text pointer, moved on past any spaces.
    pub fn text_pointer(&mut self) -> u16 {
        let at = if self.is_msx() { self.register("hl") } else { self.peek_word(dragon::TEXT) };
        self.past_spaces(at)
    }

    pub fn past_spaces(&mut self, address: u16) -> u16 {
        let spaces = self.ram().from(address).iter().take_while(|&&byte| byte == b' ').count();
        address.wrapping_add(spaces as u16)
    }

    /// Sets the text pointer, and puts the character there in A. The flags are as CHRGTR leaves
    /// them: zero at the end of a statement, and carry for a digit.
    pub fn set_text_pointer(&mut self, address: u16) {
        let address = self.past_spaces(address);
        if self.is_msx() {
            self.set_registers(&[("hl", address)]);
        } else {
            self.poke_word(dragon::TEXT, address);
        }
        let character = self.peek(address);
        self.set_a(if character == b':' { 0 } else { character }, character.is_ascii_digit());
        self.set_registers(&[("a", character.into())]);
        if self.dialect.constant_len(character).is_some() {
            self.poke_word(msx::CONTXT, address);
        }
    }

    /// The address of the colon or zero before the statement or end that starts at an operation.
    pub fn before(&self, pc: Pc) -> u16 {
        match self.code.ops.get(pc as usize) {
            Some(Op::Statement(it)) if it.after == After::LineNumber && it.line != DIRECT => {
                it.address.wrapping_sub(LINE_HEAD + 1)
            }
            _ => self.code.address_of(pc).wrapping_sub(1),
        }
    }

    /// Notes in the workspace where the running statement starts.
    pub fn show_statement(&mut self) {
        self.poke_word(self.workspace().statement, self.before(self.state.statement));
    }

    /// Shows machine code that, and where the statement has got to.
    pub fn show_text(&mut self, address: u16) {
        self.show_statement();
        self.set_text_pointer(address);
    }

    /// The text pointer, if it is in RAM, from where alone BASIC can read.
    pub(super) fn readable_text(&mut self) -> Result<u16> {
        let address = self.text_pointer();
        if self.memory().peek_array::<4>(address) == self.ram().array(address) {
            Ok(address)
        } else {
            Err(self.lacking("a way to read text that is in a ROM"))
        }
    }

    /// Goes on from the text pointer, unless that is still at the address where it was set.
    pub fn go_on_if_moved(&mut self, address: u16) -> Result {
        let moved = self.text_pointer() != self.past_spaces(address);
        if moved { self.go_on() } else { self.regain_control() }
    }

    /// Goes on from a hook between statements that has looked at the keyboard itself.
    pub(super) fn go_on_unhooked(&mut self) -> Result {
        let waiting = self.before(self.state.pc);
        if self.state.mode != Mode::Running || self.text_pointer() != waiting {
            return self.go_on();
        }
        self.state.phase = 1;
        self.regain_control()
    }

    /// Goes on with the statement after the text pointer, which must be at the end of one.
    pub fn go_on(&mut self) -> Result {
        self.regain_control()?;
        self.abandon_statement();
        self.reset_stack();
        self.free_descriptors();
        let program = self.peek_word(self.workspace().program);
        if self.is_msx() && self.register("hl").wrapping_add(1) == program {
            self.read_cartridge();
        }
        let end = self.readable_text()?;
        let (next, direct) = (end.wrapping_add(1), self.dialect.direct_buffer());
        let head = match self.peek(end) {
            0 => LINE_HEAD,
            b':' => 0,
            _ => return Err(Error::Syntax),
        };
        // At its start, the text may well be a new one.
        let pc = self.code.at_address(next);
        let known = [next, next.wrapping_add(head)].contains(&self.code.address_of(pc));
        if known && next != program && next != direct {
            self.state.mode = Mode::Running;
            self.jump(pc);
            return Ok(());
        }
        let inside = |start: u16, len| usize::from(next.wrapping_sub(start)) <= len;
        self.state.mode = if next == program
            || inside(direct, DIRECT_ROOM.into())
            || self.ram().lines().any(|line| inside(line.address, line.tokens.len() + 5))
        {
            Mode::Compile(next)
        } else if head == 0 {
            Mode::CompileDirect(next)
        } else {
            return Err(self.lacking("a way to run lines outside the program"));
        };
        Ok(())
    }
}
