//! Small 6809 programs, and machines that run them.

use std::sync::Arc;

use retick_emu::{Cycles, Event, Input, Machine, Model, Program, Setup};

/// Cycles in a line and in a field.
pub const LINE: u64 = 57;
pub const FRAME: u64 = 312 * LINE;
/// Where a program's results go, one byte after another.
pub const RESULTS: u16 = 0x3000;
/// Where [`Code::rom`] puts the handler of IRQ and FIRQ.
const HANDLER: usize = 0x3000;

/// Straight-line code.
#[derive(Clone, Default)]
pub struct Code {
    pub bytes: Vec<u8>,
    results: u16,
}

impl Code {
    pub fn raw(mut self, bytes: &[u8]) -> Self {
        self.bytes.extend(bytes);
        self
    }

    /// An opcode with a 16-bit operand.
    pub fn op(self, opcode: u8, operand: u16) -> Self {
        self.raw(&[opcode]).raw(&operand.to_be_bytes())
    }

    pub fn ldd(self, value: u16) -> Self {
        self.op(0xCC, value)
    }

    pub fn ldx(self, value: u16) -> Self {
        self.op(0x8E, value)
    }

    pub fn jsr(self, address: u16) -> Self {
        self.op(0xBD, address)
    }

    /// LDA #value, STA address: 7 cycles.
    pub fn poke(self, address: u16, value: u8) -> Self {
        self.raw(&[0x86, value]).op(0xB7, address)
    }

    pub fn pokes(self, start: u16, values: &[u8]) -> Self {
        (start..).zip(values).fold(self, |code, (address, &value)| code.poke(address, value))
    }

    /// Stores A as the next result: 5 cycles.
    pub fn keep_a(mut self) -> Self {
        self.results += 1;
        let address = RESULTS + self.results - 1;
        self.op(0xB7, address)
    }

    /// Stores A and B as the next two results.
    pub fn keep_d(self) -> Self {
        self.keep_a().raw(&[0x1F, 0x98]).keep_a()
    }

    /// Reads a byte as the next result: 10 cycles.
    pub fn peek(self, address: u16) -> Self {
        self.op(0xB6, address).keep_a()
    }

    /// Counts X down for about this many cycles.
    pub fn wait(self, cycles: u64) -> Self {
        self.ldx((cycles / 8) as u16).raw(&[0x30, 0x1F, 0x26, 0xFC])
    }

    /// Gives a side of a PIA its directions, and then its control register.
    pub fn pia(self, side: u16, outputs: u8, control: u8) -> Self {
        self.poke(side + 1, 0).poke(side, outputs).poke(side + 1, control)
    }

    /// Writes `count` bits of the SAM's register, from the bit `first`.
    pub fn sam(self, first: u16, count: u16, value: u16) -> Self {
        (0..count).fold(self, |code, n| code.op(0xB7, 0xFFC0 + 2 * (first + n) + (value >> n & 1)))
    }

    /// LDS #$7000, ANDCC #$AF.
    pub fn allow_interrupts(self) -> Self {
        self.raw(&[0x10]).op(0xCE, 0x7000).raw(&[0x1C, 0xAF])
    }

    /// BRA to itself.
    pub fn stop(self) -> Self {
        self.raw(&[0x20, 0xFE])
    }

    /// A ROM that runs this from reset, with a handler for both interrupts, which RTI ends.
    pub fn rom(&self, handler: &Self) -> Arc<[u8]> {
        let mut rom = self.clone().stop().bytes;
        rom.resize(HANDLER, 0xFF);
        rom.extend(&handler.bytes);
        rom.resize(0x3FF6, 0x3B);
        rom.extend([0xB0, 0x00, 0xB0, 0x00, 0, 0, 0, 0, 0x80, 0x00]);
        rom.into()
    }

    /// A machine with this for its only firmware.
    pub fn bare(&self) -> Machine {
        machine(Some(self.rom(&Self::default())), None)
    }

    /// A machine that has just entered this as a cartridge.
    pub fn cartridge(&self, rom: Option<Arc<[u8]>>) -> Machine {
        let program = Program::new("test.rom", self.clone().stop().bytes);
        let mut machine = machine(rom, Some(program));
        machine.await_start().unwrap();
        machine
    }

    /// Runs `machine` for some fields, and gives this code's results.
    pub fn results(&self, machine: &mut Machine, frames: u64) -> Vec<u8> {
        run(machine, frames * FRAME);
        bytes(machine, RESULTS, self.results)
    }
}

pub fn code() -> Code {
    Code::default()
}

pub fn model() -> &'static Model {
    Model::named("dragon").unwrap()
}

pub fn setup(rom: Option<Arc<[u8]>>, program: Option<Program>) -> Setup {
    Setup { rom, program, ..Setup::new(model()) }
}

pub fn machine(rom: Option<Arc<[u8]>>, program: Option<Program>) -> Machine {
    Machine::new(&setup(rom, program)).unwrap()
}

pub fn stock() -> Option<Arc<[u8]>> {
    Some(std::fs::read(retick_testkit::stock_rom("dragon")?).unwrap().into())
}

/// The built-in firmware, and the stock ROM where it is at hand.
pub fn firmwares() -> impl Iterator<Item = Option<Arc<[u8]>>> {
    std::iter::once(None).chain(stock().map(Some))
}

pub fn run(machine: &mut Machine, cycles: u64) {
    machine.run_until(machine.now() + Cycles(cycles));
}

pub fn bytes(machine: &Machine, start: u16, count: u16) -> Vec<u8> {
    (start..start + count).map(|address| machine.peek(address)).collect()
}

/// Presses or releases keys, whose names are separated by spaces.
pub fn keys(machine: &mut Machine, names: &str, down: bool) {
    for name in names.split_whitespace() {
        let key = model().key(name).unwrap().key;
        machine.apply(if down { Input::Down(key) } else { Input::Up(key) });
    }
}

/// Holds keys for four fields, and waits for as long again.
pub fn tap(machine: &mut Machine, names: &str) {
    for down in [true, false] {
        keys(machine, names, down);
        run(machine, 4 * FRAME);
    }
}

pub fn basic(rom: Option<Arc<[u8]>>, listing: &str) -> Machine {
    machine(rom, Some(Program::new("test.bas", listing)))
}

/// Runs a program to its end, and gives the rows from the top to the prompt, with `|` between.
pub fn finish(machine: &mut Machine) -> String {
    let limit = machine.now() + Cycles(3000 * FRAME);
    while machine.next_event(limit).expect("the program ends") != Event::Stopped {}
    let screen = machine.screen();
    let prompt = screen.iter().rposition(|row| row == "OK").expect("a prompt");
    screen[..prompt].join("|")
}

/// One block of a tape, after a leader of a single byte.
pub fn block(kind: u8, data: &[u8]) -> Vec<u8> {
    let body = [&[kind, data.len() as u8], data].concat();
    let sum = body.iter().fold(0_u8, |sum, &byte| sum.wrapping_add(byte));
    [&[0x55, 0x3C], &body[..], &[sum, 0x55]].concat()
}

/// A file on tape. `kind` is its type, its text flag and its gap flag.
pub fn tape_file(name: &str, kind: [u8; 3], [entry, start]: [u16; 2], data: &[u8]) -> Vec<u8> {
    let name = format!("{name:8}");
    let header = [name.as_bytes(), &kind, &entry.to_be_bytes(), &start.to_be_bytes()].concat();
    let data = data.chunks(255).flat_map(|chunk| block(1, chunk));
    [vec![0x55; 16], block(0, &header), data.collect(), block(0xFF, &[])].concat()
}

pub fn text_file(name: &str, text: &str) -> Vec<u8> {
    tape_file(name, [0, 0xFF, 0xFF], [0, 0], text.as_bytes())
}

/// `10 CLS` and `20 PRINT 7`, tokenised as they lie at $1E01.
pub const IMAGE: &[u8] = b"\x1E\x07\x00\x0A\xA0\x00\x1E\x0F\x00\x14\x87 7\x00\x00\x00";
