//! Looking at a machine. Nothing here affects its run.

use retick_basic::{Value, Variable, VariableName, Work};
use retick_cpu::{Instruction, Memory};

use super::Machine;
use crate::{Digest, Picture};

/// A line of the BASIC program in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BasicLine {
    /// Its number.
    pub number: u16,
    /// What LIST shows after the number.
    pub text: String,
    /// The bytes that it takes, with its link, number and terminator.
    pub size: usize,
}

impl Machine {
    /// The text on the screen: right-trimmed rows, without the cursor.
    pub fn screen(&self) -> Vec<String> {
        self.board.screen()
    }

    /// Replaces `text` with one row of [`Machine::screen`], or with nothing if there is no such row.
    pub fn screen_row(&self, row: usize, text: &mut String) {
        self.board.screen_row(row, text);
    }

    /// Whether [`Machine::picture`] shows the text of [`Machine::screen`].
    pub fn shows_text(&self) -> bool {
        self.board.shows_text()
    }

    /// The last whole frame if video is on, and otherwise what the present state would show.
    pub fn picture(&self) -> Picture {
        self.board.picture()
    }

    /// Draws every line as the beam passes, so that changes within a frame show. It costs time.
    pub fn set_video(&mut self, on: bool) {
        self.board.set_video(on);
    }

    /// Makes sound from now on, for [`Machine::take_audio`].
    pub fn set_audio(&mut self, on: bool) {
        self.board.set_audio(on);
    }

    /// Appends the mono samples up to now, at [`SAMPLE_RATE`](crate::SAMPLE_RATE).
    pub fn take_audio(&mut self, samples: &mut Vec<i16>) {
        self.board.take_audio(samples);
    }

    /// The byte that the CPU would read at `address`.
    pub fn peek(&self, address: u16) -> u8 {
        self.board.peek(address)
    }

    /// The word at `address`, in the CPU's byte order.
    pub fn peek_word(&self, address: u16) -> u16 {
        self.board.peek_word(address)
    }

    /// The firmware's clock word.
    pub fn clock(&self) -> u16 {
        self.board.clock()
    }

    /// The program counter.
    pub fn pc(&self) -> u16 {
        self.board.cpu().position().pc
    }

    /// A register or register pair by its lower-case name.
    pub fn register(&self, name: &str) -> Option<u16> {
        self.board.cpu().register(name)
    }

    /// The registers that a debugger shows, with the width of each in bits.
    pub fn registers(&self) -> &'static [(&'static str, u8)] {
        self.board.cpu().registers()
    }

    /// Appends the CPU's whole architectural state, for comparing one step with another.
    pub fn cpu_state(&self, out: &mut Vec<u8>) {
        self.board.cpu().view(out);
    }

    /// The instruction at `address`.
    pub fn disassemble(&self, address: u16) -> Instruction {
        self.board.cpu().disassemble(&|at| self.board.peek(at), address)
    }

    /// Whether BASIC's workspace means anything: the firmware has come to its prompt, and no
    /// machine-code program has taken over.
    pub fn runs_basic(&self) -> bool {
        self.prompts > 0 && self.entry.is_none()
    }

    /// The BASIC line being run.
    pub fn current_line(&self) -> Option<u16> {
        self.model.dialect.current_line(self.memory())
    }

    /// The BASIC program in memory.
    pub fn listing(&self) -> Vec<BasicLine> {
        let dialect = self.model.dialect;
        let lines = dialect.program(self.memory()).lines.into_iter();
        lines
            .map(|line| BasicLine {
                number: line.number,
                text: dialect.decode(&dialect.list(&line)),
                size: line.tokens.len() + 5,
            })
            .collect()
    }

    /// BASIC's workspace pointers, by name.
    pub fn pointers(&self) -> Vec<(&'static str, u16)> {
        self.model.dialect.pointers(self.memory())
    }

    /// BASIC's variable table and then its array table.
    pub fn variables(&self) -> Vec<Variable> {
        self.model.dialect.variables(self.memory())
    }

    /// Parses a name such as `DC`, `K$` or `A(3)`, which the program in memory must use.
    pub fn variable_name(&self, text: &str) -> Result<VariableName, String> {
        let dialect = self.model.dialect;
        let name = dialect.variable_name(text)?;
        if dialect.mentions(&dialect.program(self.memory()), &name) {
            Ok(name)
        } else {
            Err(format!("the program has no BASIC variable `{text}`"))
        }
    }

    /// A variable's value. One that does not exist yet is 0 or empty, as BASIC has it.
    pub fn variable(&self, name: &VariableName) -> Value {
        self.model.dialect.read_variable(self.memory(), name)
    }

    /// The built-in BASIC's work so far, if [`Setup::cost_percent`](crate::Setup) is zero.
    pub fn work(&self) -> Vec<Work> {
        self.interpreter.as_ref().map_or_else(Vec::new, |interpreter| interpreter.basic.work())
    }

    /// A fingerprint of each component's architectural state.
    pub fn digest(&self) -> Digest {
        let mut digest = Digest::default();
        self.board.view(&mut |name, state| digest.add(name, state));
        if let Some(interpreter) = &self.interpreter {
            let mut state = interpreter.debt.0.to_le_bytes().to_vec();
            interpreter.basic.view(&mut state);
            digest.add("basic", &state);
        }
        digest
    }

    /// The bytes that the digest hashes for one of the board's components, such as `vram`.
    pub fn component(&self, wanted: &str) -> Option<Vec<u8>> {
        let mut found = None;
        self.board.view(&mut |name, state| {
            found = found.take().or((name == wanted).then(|| state.to_vec()))
        });
        found
    }

    fn memory(&self) -> &Memory {
        &self.board.bus().memory
    }
}
