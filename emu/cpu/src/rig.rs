//! Shows that native code equals single stepping, on any program.

use std::sync::{Arc, LazyLock};

use crate::engine::Engine;
use crate::{AddressSet, Bus, Coverage, Cpu, Cycles, Devices, Exit, Line, M6809, Memory};
use crate::{Privacy, RomId, Sink, Source, Z80};

/// The bytes that choose the CPU and its surroundings. The rest are its program.
const HEADER: usize = 8;
/// The length of a run.
const END: Cycles = Cycles(12_000);
const BANK: usize = 0x4000;

static PRIVACY: LazyLock<Privacy> =
    LazyLock::new(|| Privacy::new((0..=u16::MAX).step_by(2), (1..=u16::MAX).step_by(4)));

/// Runs a program made of arbitrary bytes with native code, and again one instruction at a time.
///
/// The first eight bytes choose the CPU, the traps, the interrupts, the slicing and how soon code is
/// compiled. The rest are repeated through RAM and ROM, on a board whose devices switch banks, raise
/// and lower lines and bring the limit forward. A host pokes the code and takes snapshots.
///
/// # Panics
/// If the two runs differ in any exit, access to a device, register, byte of RAM or counter.
pub fn check_native_code(data: &[u8]) {
    let Some((&header, program)) = data.split_first_chunk::<HEADER>() else { return };
    if program.is_empty() {
        return;
    }
    let engine = Engine::new([0, 1, 3, 12][usize::from(header[1] & 3)]);
    if header[0] & 1 == 0 {
        compare(&Z80 { engine, ..Z80::new(header[0] >> 1 & 1) }, header, program);
    } else {
        compare(&M6809 { engine, ..M6809::new() }, header, program);
    }
}

fn compare<C: Cpu + Clone>(cpu: &C, header: [u8; HEADER], program: &[u8]) {
    let native = play(cpu.clone(), header, program, false);
    let stepped = play(cpu.clone(), header, program, true);
    for (index, (native, stepped)) in native.log.iter().zip(&stepped.log).enumerate() {
        assert_eq!(native, stepped, "at entry {index} of the log");
    }
    assert_eq!(native.log.len(), stepped.log.len(), "entries in the log");
    assert!(native.memory == stepped.memory, "RAM or coverage differs");
}

#[derive(Debug, PartialEq, Eq)]
enum Entry {
    Access { at: Cycles, address: u16, written: Option<u8> },
    Exit { at: Cycles, exit: Exit, registers: Vec<u8> },
}

struct Board {
    rom: RomId,
    /// The end of the slice, which a single step does not show the CPU.
    limit: Cycles,
    log: Vec<Entry>,
    /// The RAM and the counters at the end.
    memory: Vec<u8>,
}

impl Board {
    /// Acts on a number that the program has given it.
    fn act(&mut self, bus: &mut Bus, action: u8) {
        let (choice, line) = (usize::from(action >> 3), [Line::Irq, Line::Firq, Line::Nmi]);
        let (start, offset) = ((choice / 4 % 3 * BANK) as u16, choice % 4 * BANK);
        match action & 7 {
            0 => bus.memory.map(start, BANK, Source::Ram(offset), Sink::Ram(offset)),
            1 => bus.memory.map(start, BANK, Source::Rom(self.rom, offset), Sink::Ram(offset)),
            2 => bus.raise(line[choice % 3], bus.now + Cycles(choice as u64)),
            3 => {
                self.limit = self.limit.min(bus.now + Cycles(choice as u64));
                bus.limit = bus.limit.min(self.limit);
            }
            4 if choice < 8 => bus.memory.set_pace(0, 0x10000 >> (choice / 6), 1 << (choice & 1)),
            5 if choice < 4 => bus.now += Cycles(choice as u64),
            6 if choice < 8 => bus.memory.poke(choice as u16 * 3, action),
            _ => bus.lower(line[choice % 2]),
        }
    }
}

impl Devices for Board {
    fn read(&mut self, bus: &mut Bus, address: u16) -> u8 {
        self.log.push(Entry::Access { at: bus.now, address, written: None });
        bus.lower(Line::Irq);
        bus.now.0 as u8
    }

    fn write(&mut self, bus: &mut Bus, address: u16, value: u8) {
        self.log.push(Entry::Access { at: bus.now, address, written: Some(value) });
        self.act(bus, value ^ address as u8);
    }

    fn input(&mut self, bus: &mut Bus, port: u16) -> u8 {
        self.read(bus, port)
    }

    fn output(&mut self, bus: &mut Bus, port: u16, value: u8) {
        self.write(bus, port, value);
    }
}

fn power_on(header: [u8; HEADER], program: &[u8]) -> (Bus, Board) {
    let [kind, _, traps, breakpoint, watched, ..] = header;
    let mut image = program.repeat(4 * BANK / program.len() + 1);
    image.truncate(4 * BANK);
    let mut memory = Memory::new(image.clone());
    let rom = memory.add_rom(Arc::from(image));
    memory.map(0, 4 * BANK, Source::Ram(0), Sink::Ram(0));
    if kind & 0x20 != 0 {
        memory.set_privacy(rom, 0, &PRIVACY);
    }
    match kind >> 2 & 3 {
        0 => memory.map(0, BANK, Source::Rom(rom, 0), Sink::Ignore),
        // Every page is the code's own.
        1 => (0..=255).for_each(|page| memory.map(page << 8, 256, Source::Ram(0), Sink::Ram(0))),
        _ => {}
    }
    let source = if kind & 0x10 == 0 { Source::Open } else { Source::Device };
    memory.map(0xE000, 0x1000, source, Sink::Device);
    memory.set_pace(0, 4 * BANK, 1 + (kind >> 1 & 1));
    let mut bus = Bus::new(memory);
    bus.traps.coverage = (traps & 1 != 0).then(Coverage::default);
    if traps & 2 != 0 {
        bus.traps.breakpoints.insert(breakpoint.into());
    }
    if traps & 4 != 0 {
        bus.traps.writes = (watched.into()..=u16::MAX).step_by(7).collect();
    }
    (bus, Board { rom, limit: END, log: Vec::new(), memory: Vec::new() })
}

fn play<C: Cpu + Clone>(mut cpu: C, header: [u8; HEADER], program: &[u8], step: bool) -> Board {
    let (mut bus, mut board) = power_on(header, program);
    bus.traps.interpret = step;
    let [_, _, traps, .., slice, low, high] = header;
    let mut seed = u32::from_le_bytes([low, high, slice, 1]);
    cpu.set_register("sp", u16::from_le_bytes([low, high]));
    while bus.now < END {
        seed = seed.wrapping_mul(0x2C92_77B5).wrapping_add(0xAC56_4B05);
        let [_, a, b, c] = seed.to_le_bytes();
        bus.limit = bus.now + Cycles(1 + u64::from(slice) * u64::from(c) / 64);
        board.limit = bus.limit;
        loop {
            let exit = if step {
                single_step(&mut cpu, &mut bus, &mut board)
            } else {
                cpu.run(&mut bus, &mut board)
            };
            let mut registers = Vec::new();
            cpu.view(&mut registers);
            board.log.push(Entry::Exit { at: bus.now, exit, registers });
            if exit == Exit::Limit {
                break;
            }
        }
        let near = cpu.position().pc.wrapping_add(u16::from(b % 32)).wrapping_sub(16);
        match a % 16 {
            0..=3 => board.act(&mut bus, b),
            4 | 5 => bus.raise(Line::Irq, bus.now.since(Cycles(u64::from(b % 4)))),
            6 => bus.memory.poke(near, c),
            7 => (cpu, bus) = (cpu.clone(), bus.clone()),
            8 | 9 => cpu.jump(if b < 128 { 0 } else { b.into() }),
            10 if traps & 8 != 0 => bus.traps.breakpoints = AddressSet::from_iter([near]),
            11 if traps & 16 != 0 => bus.traps.rendezvous = (c < 64).then_some(near),
            _ => {}
        }
    }
    board.memory = bus.memory.ram().to_vec();
    board.memory.extend(bus.traps.coverage.iter().flat_map(Coverage::counters));
    board
}

/// Does what one call of [`Cpu::run`] should, with a call for each instruction.
fn single_step(cpu: &mut impl Cpu, bus: &mut Bus, board: &mut Board) -> Exit {
    while bus.now < board.limit {
        bus.limit = bus.now + Cycles(1);
        match cpu.run(bus, board) {
            Exit::Limit => {}
            exit => return exit,
        }
    }
    Exit::Limit
}
