//! What a machine must provide to be driven: a [`Model`] that describes it and a [`Board`].

use std::sync::Arc;

use retick_basic::{Dialect, Host, Listing, TapeFile};
use retick_cpu::{Bus, Cpu, Cycles, Exit, Resume};

use crate::machine::Hooks;
use crate::{Fault, Key, KeyInfo, LoadError, Picture, Program, Region, Setup, Timing};

/// A kind of machine, as registered in [`MODELS`](crate::MODELS).
#[derive(Debug)]
pub struct Model {
    /// Its name on the command line, in specs and in traces.
    pub name: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// The television standards that it was built for, the default first.
    pub regions: &'static [Region],
    /// Every key and joystick switch.
    pub keys: &'static [KeyInfo],
    pub(crate) timing: fn(Region) -> Timing,
    pub(crate) dialect: Dialect,
    /// The built-in kernel.
    pub(crate) kernel: &'static [u8],
    pub(crate) hooks: Hooks,
    /// Whether a file's signature shows it to be this machine's. Text listings have none.
    pub(crate) claims: fn(&Program) -> bool,
    pub(crate) power_on: fn(&Setup) -> Result<PowerOn, LoadError>,
}

/// A board that has just been switched on, and what is left to load.
pub(crate) struct PowerOn {
    pub board: Box<dyn Board>,
    pub load: Load,
    /// The files of the tape that the program came from, which it may go on to load.
    pub tape: Arc<[TapeFile]>,
    /// Why the program may not run to its end.
    pub warning: Option<String>,
}

/// How the program gets started.
pub(crate) enum Load {
    /// There is none.
    Nothing,
    /// It is plugged in already, and the firmware will enter it at this address.
    Cartridge { entry: u16 },
    /// It is placed or typed at the prompt, and RUN.
    Basic(Listing),
    /// At the prompt `prepare` is typed, if not empty, the segments are placed, and `command` is
    /// typed, which enters the code at `entry`.
    Binary { prepare: String, segments: Vec<(u16, Vec<u8>)>, command: String, entry: u16 },
}

/// Addresses at which a firmware shows what it is doing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Landmarks {
    /// Built in: where the kernel hands over to BASIC, and where BASIC's calls return.
    pub gate: Option<u16>,
    /// Built in: where the kernel asks BASIC whether an address that it has no code at is a routine.
    pub door: Option<u16>,
    /// Built in: where the kernel goes for something that it lacks; see [`Board::lacking`].
    pub lacking: Option<u16>,
    /// Stock: a line starts here, with its number in the named register.
    pub line: Option<(u16, &'static str)>,
    /// Stock: the interpreter passes here between statements.
    pub statement: Option<u16>,
    /// Stock: the prompt has been printed, or a typed line stored, and a command is awaited.
    pub prompt: Option<u16>,
    /// Stock: an error is about to be printed; see [`Board::error_code`].
    pub error: Option<u16>,
}

/// A whole machine, less the logic that all machines share. Times are CPU cycles since power-on.
pub(crate) trait Board: Send + Sync {
    fn clone_box(&self) -> Box<dyn Board>;
    fn now(&self) -> Cycles;
    /// Lends the parts that the built-in BASIC works on.
    fn host(&mut self) -> Host<'_>;
    /// The CPU's [`Cpu::position`], in one call.
    fn position(&self) -> Resume;
    fn cpu(&self) -> &dyn Cpu;
    fn bus(&self) -> &Bus;

    /// Runs the CPU and devices until `limit` or another exit. [`Exit::Limit`] may come sooner,
    /// as it does when a fault has been noted.
    fn execute(&mut self, limit: Cycles) -> Exit;
    /// The same with the CPU executing nothing: it only takes an interrupt.
    fn idle(&mut self, limit: Cycles) -> Exit;
    /// Moves time to exactly `limit` with the CPU off the bus, so that it takes no interrupt.
    fn freeze(&mut self, limit: Cycles);
    /// A fault that a device has noted since this was last called.
    fn take_fault(&mut self) -> Option<Fault>;

    fn set_key(&mut self, key: Key, down: bool);
    /// Whether the firmware's latest scan of the keyboard found this key down.
    fn key_seen(&self, key: Key) -> bool;
    /// The firmware's clock word.
    fn clock(&self) -> u16;
    fn set_clock(&mut self, ticks: u16);
    /// Reads as the CPU would, but with no effect on any device.
    fn peek(&self, address: u16) -> u8;
    /// Reads a word in the CPU's byte order.
    fn peek_word(&self, address: u16) -> u16;

    fn landmarks(&self) -> Landmarks;
    /// Whether the firmware's ROM or RAM, and no cartridge, is mapped at a landmark's address.
    fn firmware_at(&self, address: u16) -> bool;
    /// At [`Landmarks::error`], the code of the error, unless the program's handler will catch it.
    fn error_code(&self) -> Option<u8>;
    /// There, the line that the message will name, on a machine where it need not be the current one.
    fn error_line(&self) -> Option<u16> {
        None
    }
    /// At [`Landmarks::lacking`], the firmware address that the program called.
    fn lacking(&self) -> u16;

    /// Gives each component's name and architectural state, as the digest documents them.
    fn view(&self, component: &mut dyn FnMut(&'static str, &[u8]));
    /// The text on the screen: right-trimmed rows, without the cursor.
    fn screen(&self) -> Vec<String>;
    /// Replaces `text` with one row of [`Board::screen`], or with nothing if there is no such row.
    fn screen_row(&self, row: usize, text: &mut String) {
        *text = self.screen().into_iter().nth(row).unwrap_or_default();
    }
    /// Whether the picture shows that text.
    fn shows_text(&self) -> bool {
        self.screen().iter().any(|row| !row.is_empty())
    }
    /// The last whole frame if video is on, and otherwise what the present state would show.
    fn picture(&self) -> Picture;
    /// Draws every line as the beam passes, so that changes within a frame show.
    fn set_video(&mut self, on: bool);
    /// Makes sound from now on.
    fn set_audio(&mut self, on: bool);
    /// Appends the mono samples up to now, at [`SAMPLE_RATE`](crate::SAMPLE_RATE).
    fn take_audio(&mut self, samples: &mut Vec<i16>);
}
