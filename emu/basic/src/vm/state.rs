//! What the interpreter holds outside guest memory.

use std::sync::Arc;

use super::border::Caller;
use super::hooks::Notice;
use super::variables::Found;
use super::{Frame, Mode};
use crate::TapeFile;
use crate::compile::Code;
use crate::compile::op::Pc;
use crate::cost::ITEMS;
use crate::language::files::File;
use crate::language::line_editor::Edit;
use crate::memory::tables::{Descriptor, Type};
use crate::number::Number;
use crate::sound::{Score, Tune};

/// A string on the stack.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Text {
    pub at: Descriptor,
    pub origin: Origin,
}

/// Where a string on the stack came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A variable holds its descriptor.
    #[default]
    Variable,
    /// It is part of the program or of a typed line.
    Literal,
    /// It was made in string space for this expression.
    Temporary,
}

/// Where a variable's or element's value is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub address: u16,
    pub of: Type,
}

/// A value on the stack.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Value {
    Number(Number),
    Text(Text),
    Place(Place),
    /// An argument that was left out.
    Missing,
}

/// A call of a function that DEF FN defined.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    /// Its index among the code's functions.
    pub function: usize,
    pub resume: Pc,
    /// Where its arguments are on the stack.
    pub base: usize,
}

/// The interpreter's state, less its code.
#[derive(Clone, Default)]
pub(crate) struct State {
    pub mode: Mode,
    /// The next operation.
    pub pc: Pc,
    /// The operation that began the running statement.
    pub statement: Pc,
    /// The running line, as it was last written to the workspace.
    pub line: u16,
    /// How often the operation at `pc` has been suspended.
    pub phase: u32,
    /// Whether guest code has been called in this step or, at the start of one, in the last.
    pub called: bool,
    /// The machine code that waits for routines of BASIC, innermost last.
    pub callers: Vec<Caller>,
    /// The hooks that wait to be called, in order.
    pub notices: Vec<Notice>,
    pub stack: Vec<Value>,
    pub calls: Vec<Call>,
    /// Open loops and subroutines, innermost last.
    pub frames: Vec<Frame>,
    /// The bytes that `frames` would take on the stock ROM's stack.
    pub frame_bytes: u16,
    /// Where each of the code's names was found.
    pub found: Vec<Option<Found>>,
    /// Characters that the kernel has yet to be given, and whether they are for GRP:.
    pub output: Vec<u8>,
    pub output_is_graphic: bool,
    /// The file that PRINT or INPUT is using, if it is not the screen or the keyboard.
    pub channel: Option<i16>,
    pub files: Vec<File>,
    /// The format of PRINT USING.
    pub format: Vec<u8>,
    /// The characters that INPUT$ has so far.
    pub keys: Vec<u8>,
    /// The place in that format, in the line that INPUT read, or in the program being listed.
    pub cursor: u16,
    /// The line that the Dragon's EDIT has open.
    pub edit: Edit,
    /// The next line number and the step, while AUTO is on.
    pub auto: Option<(u16, u16)>,
    pub drawing: crate::graphics::Unfinished,
    /// What is left of the running PLAY statement, on the MSX and on the Dragon.
    pub score: Score,
    pub tune: Tune,
    pub tape: Arc<[TapeFile]>,
    /// How many of its files have passed the head.
    pub files_played: usize,
    /// The cycles of a statement that failed, until its error has been reported.
    pub unpaid: u64,
    /// The percentage of the table's costs that was asked for.
    pub cost_percent: u16,
    /// The same at the machine's present speed.
    pub scale: u32,
    /// How often each cost has been charged, during calibration.
    pub tally: Option<Box<[u64; ITEMS]>>,
}

impl State {
    /// Moves from `old` code to `new`, at the statement with this address.
    pub fn enter(&mut self, old: &Code, new: &Code, address: u16) {
        for frame in &mut self.frames {
            let resume = frame.resume_mut();
            *resume = new.at_address(old.address_of(*resume));
        }
        self.found = vec![None; new.names.len()];
        self.stack.clear();
        self.calls.clear();
        self.callers.clear();
        self.pc = new.at_address(address);
        (self.mode, self.statement) = (Mode::Running, self.pc);
    }

    /// Whether there is something to print or a hook to call before BASIC can go on.
    #[inline]
    pub fn has_errands(&self) -> bool {
        self.output.len() | self.notices.len() != 0
    }

    /// Appends the state that the digest covers. Words are little-endian.
    pub fn view(&self, code: &Code, out: &mut Vec<u8>) {
        let running = self.mode == Mode::Running;
        out.push(running.into());
        out.extend(if running { code.address_of(self.statement) } else { 0 }.to_le_bytes());
        out.extend((self.frames.len() as u16).to_le_bytes());
        self.frames.iter().for_each(|frame| frame.view(code, out));
        out.extend((self.output.len() as u16).to_le_bytes());
        out.extend(&self.output);
        out.push(self.files.len() as u8);
        self.files.iter().for_each(|file| file.view(out));
        self.edit.view(out);
        self.score.view(out);
        self.tune.view(out);
        self.drawing.view(out);
        out.extend((self.files_played as u16).to_le_bytes());
        out.extend([self.callers.len() as u8, self.notices.len() as u8]);
    }
}
