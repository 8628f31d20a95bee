//! The MSX1's wiring.
//!
//! | Ports | Chip |
//! |---|---|
//! | `$98`, `$99` | TMS9918A: data, and control and status. Its INT is the Z80's. |
//! | `$A0`, `$A1`, `$A2` | AY-3-8910: select, write, read. Port A has the joysticks and the tape. |
//! | `$A8`-`$AB` | 8255: slots, keyboard columns, keyboard row with motor and click, control. |
//!
//! Every other port reads `$FF`.

use retick_basic::{Host, Peripherals};
use retick_cpu::{Bus, Cpu, Cycles, Devices, Exit, Resume, Z80};

use super::cartridge::Cartridge;
use super::cassette::Cassette;
use super::firmware::{self, Firmware};
use super::keys::Switches;
use super::ppi::Ppi;
use super::psg::Psg;
use super::slots::Slots;
use super::sound::Sound;
use super::vdp::Vdp;
use crate::board::{Board, Landmarks};
use crate::{Fault, Key, Picture, Region};

/// Wait states on each opcode fetch.
const M1_WAIT: u8 = 1;

#[derive(Clone)]
pub(super) struct Msx {
    cpu: Z80,
    bus: Bus,
    chips: Chips,
    landmarks: Landmarks,
}

/// All that the CPU reaches through ports and cartridge registers.
#[derive(Clone)]
struct Chips {
    vdp: Vdp,
    ppi: Ppi,
    psg: Psg,
    slots: Slots,
    switches: Switches,
    cassette: Cassette,
    sound: Option<Box<Sound>>,
}

impl Msx {
    pub fn new(
        region: Region,
        firmware: Firmware,
        cartridge: Option<Cartridge>,
        cassette: Cassette,
    ) -> Self {
        let landmarks = firmware.landmarks;
        let (slots, memory) = Slots::new(firmware, cartridge);
        let chips = Chips {
            vdp: Vdp::new(region),
            ppi: Ppi::default(),
            psg: Psg::default(),
            slots,
            switches: Switches::default(),
            cassette,
            sound: None,
        };
        Self { cpu: Z80::new(M1_WAIT), bus: Bus::new(memory), chips, landmarks }
    }

    /// Lets the CPU have the time up to `limit`, or to the end of the active display if sooner.
    #[inline]
    fn advance(
        &mut self,
        limit: Cycles,
        cpu: impl Fn(&mut Z80, &mut Bus, &mut Chips) -> Exit,
    ) -> Exit {
        loop {
            self.bus.limit = limit.min(self.chips.vdp.next_event());
            let exit = cpu(&mut self.cpu, &mut self.bus, &mut self.chips);
            self.chips.vdp.keep_up(&mut self.bus);
            if exit != Exit::Limit || self.bus.now >= limit || self.chips.vdp.has_fault() {
                return exit;
            }
        }
    }
}

#[cfg(test)]
impl Msx {
    /// What the CPU is wired to.
    pub fn pins(&mut self) -> (&mut Bus, &mut dyn Devices) {
        (&mut self.bus, &mut self.chips)
    }
}

impl Chips {
    /// Makes the sound up to `now`, before something that is heard changes.
    fn play(&mut self, now: Cycles) {
        if let Some(sound) = &mut self.sound {
            sound.play(now, &self.psg, self.ppi.click());
        }
    }

    #[inline(never)]
    fn other_input(&mut self, bus: &mut Bus, port: u8) -> u8 {
        match port {
            0x98 => self.vdp.read_data(bus),
            0x99 => self.vdp.read_status(bus),
            0xA2 => self.psg.read(|| self.psg_port_a(bus.now)),
            0xA8 => self.ppi.port_a(),
            0xAA => self.ppi.port_c(),
            _ => 0xFF,
        }
    }

    #[inline(never)]
    fn other_output(&mut self, bus: &mut Bus, port: u8, value: u8) {
        match port {
            0x98 => self.vdp.write_data(bus, value),
            0x99 => self.vdp.write_control(bus, value),
            0xA0 => self.psg.select(value),
            0xA1 => {
                self.play(bus.now);
                self.psg.write(value);
                if let Some(sound) = self.sound.as_mut().filter(|_| self.psg.shape_is_selected()) {
                    sound.restart_envelope();
                }
            }
            0xA8..=0xAB => {
                self.play(bus.now);
                self.ppi.write(port & 3, value);
                self.slots.select(&mut bus.memory, self.ppi.port_a());
                self.cassette.set_motor(bus.now, self.ppi.motor());
            }
            _ => {}
        }
    }

    /// The pins of the PSG's port A: a joystick, the kana layout strap (low) and the tape.
    fn psg_port_a(&self, now: Cycles) -> u8 {
        let port_b = self.psg.port_b();
        let port = port_b >> 6 & 1;
        // A joystick's switches close to pin 8, so they show only while that is low.
        let common_is_high = port_b >> (4 + port) & 1 != 0;
        let closed = if common_is_high { 0 } else { self.switches.joystick(port) };
        !closed & 0x3F | u8::from(self.cassette.level(now)) << 7
    }
}

impl Devices for Chips {
    fn read(&mut self, _bus: &mut Bus, _address: u16) -> u8 {
        0xFF
    }

    fn write(&mut self, bus: &mut Bus, address: u16, value: u8) {
        self.slots.write_cartridge(&mut bus.memory, address, value);
    }

    // A scan of the keyboard makes most of all port accesses, so its two are served without a call.

    #[inline(always)]
    fn input(&mut self, bus: &mut Bus, port: u16) -> u8 {
        match port as u8 {
            0xA9 => !self.switches.row(self.ppi.keyboard_row()),
            port => self.other_input(bus, port),
        }
    }

    #[inline(always)]
    fn output(&mut self, bus: &mut Bus, port: u16, value: u8) {
        match port as u8 {
            0xAA if self.ppi.changes_only_row(value) => self.ppi.write(2, value),
            port => self.other_output(bus, port, value),
        }
    }
}

impl Peripherals for Chips {
    fn read_now(&mut self, bus: &mut Bus, address: u16) -> u8 {
        bus.memory.peek(address)
    }

    fn write_now(&mut self, bus: &mut Bus, address: u16, value: u8) {
        bus.memory.poke(address, value);
        self.write(bus, address, value);
    }

    fn input_now(&mut self, bus: &mut Bus, port: u8) -> u8 {
        self.vdp.finish_access();
        let value = self.input(bus, port.into());
        self.vdp.finish_access();
        value
    }

    fn output_now(&mut self, bus: &mut Bus, port: u8, value: u8) {
        self.vdp.finish_access();
        self.output(bus, port.into(), value);
        self.vdp.finish_access();
    }

    fn pass(&mut self, bus: &mut Bus, span: Cycles, limit: Cycles) -> bool {
        let end = bus.now + span;
        let quiet = end < limit.min(self.vdp.next_event());
        if quiet {
            bus.now = end;
            self.vdp.keep_up(bus);
        }
        quiet
    }

    fn wind_tape(&mut self, bus: &Bus, files: usize) {
        self.cassette.wind(bus.now, files);
    }

    fn files_reached(&self, bus: &Bus) -> usize {
        self.cassette.files_reached(bus.now)
    }

    fn vram(&mut self, bus: &Bus) -> &mut [u8] {
        self.vdp.vram_mut(bus.now)
    }
}

impl Board for Msx {
    fn clone_box(&self) -> Box<dyn Board> {
        Box::new(self.clone())
    }

    fn now(&self) -> Cycles {
        self.bus.now
    }

    fn host(&mut self) -> Host<'_> {
        Host {
            cpu: &mut self.cpu,
            bus: &mut self.bus,
            peripherals: &mut self.chips,
            may_pass: true,
        }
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
        self.advance(limit, |cpu, bus, chips| cpu.run(bus, chips))
    }

    fn idle(&mut self, limit: Cycles) -> Exit {
        self.advance(limit, |cpu, bus, chips| cpu.idle(bus, chips))
    }

    fn freeze(&mut self, limit: Cycles) {
        self.bus.now = limit;
        self.chips.vdp.keep_up(&mut self.bus);
    }

    fn take_fault(&mut self) -> Option<Fault> {
        self.chips.vdp.take_fault()
    }

    fn set_key(&mut self, key: Key, down: bool) {
        self.chips.switches.set(key, down);
    }

    fn key_seen(&self, key: Key) -> bool {
        firmware::key_seen(self.bus.memory.ram(), key)
    }

    fn clock(&self) -> u16 {
        firmware::word(self.bus.memory.ram(), firmware::JIFFY)
    }

    fn set_clock(&mut self, ticks: u16) {
        for (offset, byte) in (firmware::JIFFY..).zip(ticks.to_le_bytes()) {
            self.bus.memory.poke_ram(offset, byte);
        }
    }

    fn peek(&self, address: u16) -> u8 {
        self.bus.memory.peek(address)
    }

    fn peek_word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address.wrapping_add(1))])
    }

    fn landmarks(&self) -> Landmarks {
        self.landmarks
    }

    fn firmware_at(&self, address: u16) -> bool {
        self.chips.slots.firmware_at(address)
            && !firmware::is_loading(self.bus.memory.ram(), address)
    }

    fn error_code(&self) -> Option<u8> {
        firmware::error_code(self)
    }

    fn error_line(&self) -> Option<u16> {
        firmware::error_line(self.bus.memory.ram())
    }

    fn lacking(&self) -> u16 {
        firmware::lacking(self)
    }

    fn view(&self, component: &mut dyn FnMut(&'static str, &[u8])) {
        let (chips, now) = (&self.chips, self.bus.now);
        let mut state = Vec::with_capacity(64);
        let mut small = |name, view: &dyn Fn(&mut Vec<u8>)| {
            state.clear();
            view(&mut state);
            component(name, &state);
        };
        small("cpu", &|out| self.cpu.view(out));
        small("vdp", &|out| chips.vdp.view(now, out));
        small("ppi", &|out| chips.ppi.view(out));
        small("psg", &|out| chips.psg.view(out));
        small("keys", &|out| chips.switches.view(out));
        small("media", &|out| {
            chips.slots.view(out);
            chips.cassette.view(now, out);
        });
        component("ram", self.bus.memory.ram());
        component("vram", self.chips.vdp.display().vram());
    }

    fn screen(&self) -> Vec<String> {
        let mut rows = vec![String::new(); firmware::SCREEN_ROWS];
        rows.iter_mut().enumerate().for_each(|(row, text)| self.screen_row(row, text));
        rows
    }

    fn screen_row(&self, row: usize, text: &mut String) {
        firmware::screen_row(self.chips.vdp.display(), self.bus.memory.ram(), row, text);
    }

    fn picture(&self) -> Picture {
        self.chips.vdp.picture()
    }

    fn set_video(&mut self, on: bool) {
        self.chips.vdp.set_video(self.bus.now, on);
    }

    fn set_audio(&mut self, on: bool) {
        let sound = self.chips.sound.take();
        self.chips.sound = on.then(|| sound.unwrap_or_else(|| Box::new(Sound::new(self.bus.now))));
    }

    fn take_audio(&mut self, samples: &mut Vec<i16>) {
        self.chips.play(self.bus.now);
        if let Some(sound) = &mut self.chips.sound {
            sound.take(samples);
        }
    }
}
