//! What the interpreter needs of a machine, and what it tells the machine's driver.

use retick_cpu::{AddressSet, Bus, Cpu, Cycles};

/// The machine under the interpreter, lent in parts so that its RAM is reached without a call.
pub struct Host<'a> {
    /// The CPU.
    pub cpu: &'a mut dyn Cpu,
    /// Its bus.
    pub bus: &'a mut Bus,
    /// All else.
    pub peripherals: &'a mut dyn Peripherals,
    /// Whether [`Peripherals::pass`] may move the clock, as nothing outside these parts follows it.
    pub may_pass: bool,
}

/// A machine's devices, as the interpreter uses them. Accesses take no time and are never too fast.
pub trait Peripherals {
    /// Reads as the CPU would, devices included.
    fn read_now(&mut self, bus: &mut Bus, address: u16) -> u8;
    /// Writes as the CPU would, devices included.
    fn write_now(&mut self, bus: &mut Bus, address: u16, value: u8);
    /// Reads a port, on a machine that has ports.
    fn input_now(&mut self, _bus: &mut Bus, _port: u8) -> u8 {
        0xFF
    }
    /// Writes a port, on a machine that has ports.
    fn output_now(&mut self, _bus: &mut Bus, _port: u8, _value: u8) {}
    /// Moves the tape to the end of this many of the files that BASIC was given, so that machine
    /// code reads on from there.
    fn wind_tape(&mut self, bus: &Bus, files: usize);
    /// How many of those files the tape has reached, whoever moved it.
    fn files_reached(&self, bus: &Bus) -> usize;
    /// The time that the stock BASIC would now need for work that takes `cycles` at the CPU's
    /// usual rate.
    fn at_present_rate(&self, cycles: u64) -> u64 {
        cycles
    }
    /// Moves the clock on by `span` if that ends before `limit` and no device has an event
    /// meanwhile. No interrupt is asserted.
    fn pass(&mut self, bus: &mut Bus, span: Cycles, limit: Cycles) -> bool;
    /// Video memory outside the CPU's address space; empty where there is none.
    fn vram(&mut self, _bus: &Bus) -> &mut [u8] {
        &mut []
    }
}

impl Host<'_> {
    /// The same parts, for a shorter time.
    pub(crate) fn lend(&mut self) -> Host<'_> {
        Host {
            cpu: self.cpu,
            bus: self.bus,
            peripherals: self.peripherals,
            may_pass: self.may_pass,
        }
    }

    /// See [`Peripherals::read_now`].
    #[inline]
    pub fn read(&mut self, address: u16) -> u8 {
        self.peripherals.read_now(self.bus, address)
    }

    /// See [`Peripherals::write_now`].
    #[inline]
    pub fn write(&mut self, address: u16, value: u8) {
        self.peripherals.write_now(self.bus, address, value);
    }

    /// See [`Peripherals::input_now`].
    #[inline]
    pub fn input(&mut self, port: u8) -> u8 {
        self.peripherals.input_now(self.bus, port)
    }

    /// See [`Peripherals::output_now`].
    #[inline]
    pub fn output(&mut self, port: u8, value: u8) {
        self.peripherals.output_now(self.bus, port, value);
    }

    /// See [`Peripherals::vram`].
    #[inline]
    pub fn vram(&mut self) -> &mut [u8] {
        self.peripherals.vram(self.bus)
    }

    /// Moves the clock on by `span` if that ends before `limit` and nothing can happen meanwhile.
    #[inline]
    pub(crate) fn pass(&mut self, span: Cycles, limit: Cycles) -> bool {
        self.may_pass && self.bus.is_quiet() && self.peripherals.pass(self.bus, span, limit)
    }
}

/// What the driver allows a step.
#[derive(Clone, Copy, Debug)]
pub struct Leave<'a> {
    /// The lines before which it must stop.
    pub probed_lines: &'a AddressSet,
    /// Whether the last step ended with [`Step::Line`], so that this one starts that line.
    pub line_reported: bool,
    /// Further statements may start before this time, each once [`Peripherals::pass`] has paid the last.
    pub limit: Cycles,
}

/// What one step of the interpreter did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Work that the guest must now pay for, with interrupts live. It is at least one cycle. The
    /// step may also have called or jumped to guest code, which runs before the debt is paid.
    Spent(Cycles),
    /// The same, after a time in which the guest does nothing and takes no interrupt.
    Deaf {
        /// That time.
        span: Cycles,
        /// The rest of the work.
        cost: Cycles,
    },
    /// Nothing to do until an interrupt has been served.
    Wait,
    /// This probed line is about to start. Nothing is owed.
    Line(u16),
    /// An error that no handler catches is about to be printed.
    Error(String),
    /// The prompt has been printed, or a typed line stored, and a command is awaited.
    Prompt,
}

/// A file on the tape in the recorder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TapeFile {
    /// Its name, without padding.
    pub name: Vec<u8>,
    /// What it holds.
    pub content: TapeContent,
}

/// The kinds of tape file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TapeContent {
    /// A linked, tokenised program image.
    Tokenised(Vec<u8>),
    /// A text listing or a data file.
    Text(Vec<u8>),
    /// Machine code or other memory contents.
    Binary {
        /// Where it is entered.
        entry: u16,
        /// Each stretch of it, with the address at which that loads.
        segments: Vec<(u16, Vec<u8>)>,
    },
}
