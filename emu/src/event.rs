//! What a running machine reports, and how to ask for it.

use retick_cpu::{AddressSet, Cycles, Line};

/// What to stop for, besides the events that are always reported. Probes never change a run.
#[derive(Clone, Debug, Default)]
pub struct Probes {
    /// BASIC lines, for [`Event::Line`].
    pub lines: AddressSet,
    /// Instruction addresses, for [`Event::Instruction`].
    pub instructions: AddressSet,
    /// Memory addresses, for [`Event::Wrote`].
    pub writes: AddressSet,
    /// Whether to report [`Event::Statement`].
    pub statements: bool,
    /// Whether to report [`Event::Frame`].
    pub frames: bool,
    /// Whether to count branch edges, for [`Machine::coverage`](crate::Machine::coverage).
    pub coverage: bool,
    /// Whether to interpret every instruction, even where native code could run.
    pub interpret: bool,
}

/// An interrupt that the CPU took. Times are since time zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interrupt {
    /// Which one.
    pub line: Line,
    /// When the line was asserted; zero if that was before time zero.
    pub raised: Cycles,
    /// When the CPU began to respond.
    pub taken: Cycles,
}

/// Something that is wrong in any program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// BASIC stopped with an error.
    #[error("{0}")]
    Basic(String),
    /// The CPU waits for an interrupt that cannot come.
    #[error("the CPU halted at ${0:04X} with interrupts off")]
    Stuck(u16),
    /// The CPU executed something that its data sheet does not define.
    #[error("illegal opcode at ${0:04X}")]
    Illegal(u16),
    /// Video memory was accessed again before the video chip could serve the last access.
    #[error("video memory was accessed {gap} cycles after the last access, and needs {needed}")]
    VramTooFast {
        /// Cycles between the two accesses.
        gap: Cycles,
        /// The gap that is always safe in this screen mode.
        needed: Cycles,
    },
    /// The program called a part of the stock ROM that the built-in firmware lacks.
    #[error(
        "the program called ${0:04X}, which the built-in firmware lacks: use a stock ROM with --rom{later}",
        later = crate::msx::remark_on_call(*.0)
    )]
    Lacking(u16),
}

/// Why [`Machine::next_event`](crate::Machine::next_event) returned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// The CPU took an interrupt.
    Interrupt(Interrupt),
    /// Something went wrong. The machine runs on, as the real one would.
    Fault(Fault),
    /// The program got control. Only a cartridge does so after time zero.
    Started,
    /// The program is over; [`Machine::status`](crate::Machine::status) says how.
    Stopped,
    /// A probed BASIC line is about to start.
    Line(u16),
    /// The instruction at a probed address is about to execute.
    Instruction(u16),
    /// The instruction at this address wrote to a probed address.
    Wrote(u16),
    /// A stock BASIC is between statements, or the built-in one took a step. The built-in one's
    /// writes are not the CPU's, so they give no `Wrote`.
    Statement,
    /// A whole number of frames has passed since time zero.
    Frame,
}

/// How far the program has got.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// The firmware has not entered the cartridge yet.
    Booting,
    /// It runs. A machine with no program stays so.
    Running,
    /// It is back at the prompt.
    Ended,
    /// It stopped with a BASIC error, or called firmware that is lacking.
    Failed(Fault),
}
