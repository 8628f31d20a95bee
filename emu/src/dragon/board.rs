//! The whole machine, as the driver and the built-in BASIC see it.
//!
//! The bus counts quarter cycles and a [`Board`] whole ones, rounded down. No instruction takes less
//! than a whole cycle, so no two boundaries share one, and a limit is always a whole cycle.

use retick_basic::{Host, Peripherals};
use retick_cpu::{Bus, Cpu, Cycles, Exit, M6809, Memory, Resume};

use super::cassette::Cassette;
use super::chips::Chips;
use super::firmware::{self, Rom};
use super::media::Cartridge;
use super::pia::Signal;
use super::sam::{CARTRIDGE, DEVICES, ROM, Rate, Sam};
use super::speaker::Speaker;
use super::vdg::{Beam, Scene};
use super::{CYCLE, NEVER, RAM, text};
use crate::board::{Board, Landmarks};
use crate::{Fault, Key, Picture};

const RESET_VECTOR: u16 = 0xFFFE;
/// The time that the stock BASIC takes at the address-dependent rate, as a percentage. It runs from
/// ROM, and only its reads and writes of RAM stay slow.
const BASIC_BY_ADDRESS: u64 = 71;

/// A Dragon 32.
#[derive(Clone)]
pub struct Dragon {
    cpu: M6809,
    bus: Bus,
    chips: Chips,
    landmarks: Landmarks,
    beam: Option<Box<Beam>>,
}

impl Dragon {
    /// A machine at power-on, with its RAM cleared.
    pub fn new(rom: Rom, cartridge: Option<Cartridge>, cassette: Cassette) -> Self {
        let mut memory = Memory::new(vec![0; RAM]);
        let vectors = *rom.image.last_chunk().expect("a ROM is 16 KiB");
        let starts_itself = cartridge.as_ref().is_some_and(Cartridge::starts_itself);
        let cart = if starts_itself { Signal::Q } else { Signal::Still };
        let firmware = memory.add_rom(rom.image);
        if let Some(privacy) = rom.privacy {
            memory.set_privacy(firmware, ROM, privacy);
        }
        let cartridge = cartridge.map(|cartridge| memory.add_rom(cartridge.image));
        let sam = Sam::new(&mut memory, firmware, cartridge);
        let mut dragon = Self {
            cpu: M6809::new(),
            bus: Bus::new(memory),
            chips: Chips::new(sam, vectors, cart, cassette),
            landmarks: rom.landmarks,
            beam: None,
        };
        dragon.cpu.reset_to(dragon.peek_word(RESET_VECTOR));
        dragon
    }

    /// Lets `work` have the time up to `limit`, in pieces that end at each device event.
    #[inline]
    fn drive(
        &mut self,
        limit: Cycles,
        work: impl Fn(&mut M6809, &mut Bus, &mut Chips) -> Exit,
    ) -> Exit {
        let limit = limit.0 * CYCLE;
        loop {
            let line = self.beam.as_ref().map_or(NEVER, |beam| beam.due());
            self.bus.limit = Cycles(limit.min(self.chips.due()).min(line));
            let exit = work(&mut self.cpu, &mut self.bus, &mut self.chips);
            self.chips.catch_up(&mut self.bus);
            if let Some(beam) = &mut self.beam {
                beam.catch_up(self.bus.now.0, scene(&self.chips, &self.bus));
            }
            match exit {
                Exit::Limit if self.bus.now.0 < limit => {}
                Exit::Interrupt { line, raised, taken, resume } => {
                    return Exit::Interrupt {
                        line,
                        raised: whole(raised),
                        taken: whole(taken),
                        resume,
                    };
                }
                exit => return exit,
            }
        }
    }
}

fn whole(ticks: Cycles) -> Cycles {
    Cycles(ticks.0 / CYCLE)
}

fn scene<'a>(chips: &'a Chips, bus: &'a Bus) -> Scene<'a> {
    Scene { mode: chips.mode(), sam: &chips.sam, ram: bus.memory.ram() }
}

impl Peripherals for Chips {
    fn read_now(&mut self, bus: &mut Bus, address: u16) -> u8 {
        match address {
            DEVICES.. => self.load(bus, address),
            _ => bus.memory.peek(address),
        }
    }

    fn write_now(&mut self, bus: &mut Bus, address: u16, value: u8) {
        match address {
            DEVICES.. => self.store(bus, address, value),
            _ => bus.memory.poke(address, value),
        }
    }

    fn wind_tape(&mut self, bus: &Bus, files: usize) {
        self.cassette.wind_past(bus.now.0, files);
    }

    fn files_reached(&self, bus: &Bus) -> usize {
        self.cassette.files_reached(bus.now.0)
    }

    fn at_present_rate(&self, cycles: u64) -> u64 {
        match self.sam.rate() {
            Rate::Slow => cycles,
            Rate::ByAddress => cycles * BASIC_BY_ADDRESS / 100,
            Rate::Fast => cycles / 2,
        }
    }

    fn pass(&mut self, bus: &mut Bus, span: Cycles, limit: Cycles) -> bool {
        let end = (whole(bus.now) + span).0 * CYCLE;
        let quiet = end < self.due().min(limit.0 * CYCLE);
        if quiet {
            bus.now = Cycles(end);
        }
        quiet
    }
}

impl Board for Dragon {
    fn clone_box(&self) -> Box<dyn Board> {
        Box::new(self.clone())
    }

    fn now(&self) -> Cycles {
        whole(self.bus.now)
    }

    fn host(&mut self) -> Host<'_> {
        let may_pass = self.beam.is_none();
        Host { cpu: &mut self.cpu, bus: &mut self.bus, peripherals: &mut self.chips, may_pass }
    }

    fn position(&self) -> Resume {
        self.cpu.position()
    }

    fn cpu(&self) -> &dyn Cpu {
        &self.cpu
    }

    fn bus(&self) -> &Bus {
        &self.bus
    }

    fn execute(&mut self, limit: Cycles) -> Exit {
        self.drive(limit, |cpu, bus, chips| cpu.run(bus, chips))
    }

    fn idle(&mut self, limit: Cycles) -> Exit {
        self.drive(limit, |cpu, bus, chips| cpu.idle(bus, chips))
    }

    fn freeze(&mut self, limit: Cycles) {
        self.drive(limit, |_, bus, _| {
            bus.now = bus.now.max(bus.limit);
            Exit::Limit
        });
    }

    fn take_fault(&mut self) -> Option<Fault> {
        None
    }

    fn set_key(&mut self, key: Key, down: bool) {
        self.chips.keyboard.set(key, down);
    }

    fn key_seen(&self, key: Key) -> bool {
        let (row, column) = (key.0 / 8, key.0 % 8);
        row < 7 && self.peek(firmware::ROLLOVER + u16::from(column)) >> row & 1 == 0
    }

    fn clock(&self) -> u16 {
        self.peek_word(firmware::TIMER)
    }

    fn set_clock(&mut self, ticks: u16) {
        for (address, byte) in (firmware::TIMER..).zip(ticks.to_be_bytes()) {
            self.bus.memory.poke(address, byte);
        }
    }

    fn peek(&self, address: u16) -> u8 {
        match address {
            DEVICES.. => self.chips.peek(self.bus.now.0, address),
            _ => self.bus.memory.peek(address),
        }
    }

    fn peek_word(&self, address: u16) -> u16 {
        u16::from_be_bytes([self.peek(address), self.peek(address.wrapping_add(1))])
    }

    fn landmarks(&self) -> Landmarks {
        self.landmarks
    }

    fn firmware_at(&self, address: u16) -> bool {
        // The lines of a text file come in at the prompt too, where no command is then awaited.
        let loading = self.landmarks.prompt == Some(address) && self.peek(firmware::DEVICE) != 0;
        !loading && (address < ROM || address < CARTRIDGE && self.chips.sam.roms_mapped())
    }

    fn error_code(&self) -> Option<u8> {
        self.cpu.register("b").map(|code| code as u8)
    }

    fn lacking(&self) -> u16 {
        self.cpu.register("x").unwrap_or_default()
    }

    fn view(&self, component: &mut dyn FnMut(&'static str, &[u8])) {
        let (chips, now) = (&self.chips, self.bus.now.0);
        let mut cpu = Vec::new();
        self.cpu.view(&mut cpu);
        component("cpu", &cpu);
        component("ram", self.bus.memory.ram());
        let [low, high] = chips.sam.register().to_le_bytes();
        component("sam", &[low, high, (now % CYCLE) as u8]);
        component("pia0", chips.view_pia(now, 0).as_flattened());
        component("pia1", chips.view_pia(now, 1).as_flattened());
        component("keyboard", chips.keyboard.view());
        component("cassette", &chips.cassette.view(now));
    }

    fn screen(&self) -> Vec<String> {
        let mut rows = vec![String::new(); text::ROWS];
        rows.iter_mut().enumerate().for_each(|(row, text)| self.screen_row(row, text));
        rows
    }

    fn screen_row(&self, row: usize, text: &mut String) {
        let cursor = || firmware::cursor(&self.bus.memory, self.cpu.position().sp);
        text::row(scene(&self.chips, &self.bus), row, cursor, text);
    }

    fn shows_text(&self) -> bool {
        !self.chips.mode().graphics()
    }

    fn picture(&self) -> Picture {
        match &self.beam {
            Some(beam) => beam.picture(),
            None => scene(&self.chips, &self.bus).picture(),
        }
    }

    fn set_video(&mut self, on: bool) {
        let start = || Box::new(Beam::new(self.bus.now.0, scene(&self.chips, &self.bus)));
        self.beam = on.then(|| self.beam.take().unwrap_or_else(start));
    }

    fn set_audio(&mut self, on: bool) {
        let (now, level) = (self.bus.now.0, self.chips.sound());
        let start = || Box::new(Speaker::new(now, level));
        self.chips.speaker = on.then(|| self.chips.speaker.take().unwrap_or_else(start));
    }

    fn take_audio(&mut self, samples: &mut Vec<i16>) {
        if let Some(speaker) = &mut self.chips.speaker {
            speaker.take(self.bus.now.0, samples);
        }
    }
}
