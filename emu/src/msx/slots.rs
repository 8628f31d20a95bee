//! The four primary slots. Each 16 KiB page of the Z80's addresses shows the slot that two bits
//! of the 8255's port A select.
//!
//! | Slot | Holds |
//! |---|---|
//! | 0 | the firmware, `$0000`-`$7FFF` |
//! | 1 | the cartridge, if any |
//! | 2 | nothing |
//! | 3 | 64 KiB of RAM |
//!
//! No slot is expanded, so `$FFFF` is an ordinary address.

use retick_cpu::{Memory, RomId, Sink, Source};

use super::cartridge::{Cartridge, WINDOW};
use super::firmware::Firmware;

/// Bytes in a page.
pub(super) const PAGE: usize = 0x4000;

const FIRMWARE: u8 = 0;
const CARTRIDGE: u8 = 1;
const RAM: u8 = 3;

/// Every byte of RAM at power-on.
const FRESH_RAM: u8 = 0xFF;

#[derive(Clone)]
pub(super) struct Slots {
    selected: u8,
    firmware: RomId,
    cartridge: Option<(RomId, Cartridge)>,
}

impl Slots {
    /// The slots and their memory at power-on, when every page shows slot 0.
    pub fn new(firmware: Firmware, cartridge: Option<Cartridge>) -> (Self, Memory) {
        let mut memory = Memory::new(vec![FRESH_RAM; 4 * PAGE]);
        let Firmware { image, privacy, .. } = firmware;
        let firmware = memory.add_rom(image);
        if let Some(privacy) = privacy {
            memory.set_privacy(firmware, 0, privacy);
        }
        let cartridge = cartridge.map(|cartridge| (memory.add_rom(cartridge.image()), cartridge));
        let slots = Self { selected: 0, firmware, cartridge };
        (0..4).for_each(|page| slots.map_page(&mut memory, page));
        (slots, memory)
    }

    /// Follows the 8255's port A.
    #[inline]
    pub fn select(&mut self, memory: &mut Memory, selected: u8) {
        let changed = std::mem::replace(&mut self.selected, selected) ^ selected;
        if changed != 0 {
            let pages = (0..4).filter(|page| changed >> (2 * page) & 3 != 0);
            pages.for_each(|page| self.map_page(memory, page));
        }
    }

    /// Passes a write to the cartridge's bank registers, if it is selected at that address.
    pub fn write_cartridge(&mut self, memory: &mut Memory, address: u16, value: u8) {
        if self.slot(usize::from(address) / PAGE) != CARTRIDGE {
            return;
        }
        let Some((_, cartridge)) = &mut self.cartridge else { return };
        for window in cartridge.write(address, value) {
            if self.slot(window * WINDOW / PAGE) == CARTRIDGE {
                self.map_window(memory, window);
            }
        }
    }

    /// Whether `address` shows the firmware, or RAM while BASIC's page shows the firmware.
    #[inline]
    pub fn firmware_at(&self, address: u16) -> bool {
        match usize::from(address) / PAGE {
            page @ (0 | 1) => self.slot(page) == FIRMWARE,
            page => self.slot(page) == RAM && self.slot(1) == FIRMWARE,
        }
    }

    pub fn view(&self, out: &mut Vec<u8>) {
        out.extend(self.cartridge.as_ref().map_or([0; 4], |(_, cartridge)| cartridge.registers()));
    }

    #[inline]
    fn slot(&self, page: usize) -> u8 {
        self.selected >> (2 * page) & 3
    }

    fn map_page(&self, memory: &mut Memory, page: usize) {
        let start = page * PAGE;
        let (source, sink) = match self.slot(page) {
            FIRMWARE if page < 2 => (Source::Rom(self.firmware, start), Sink::Ignore),
            CARTRIDGE if self.cartridge.is_some() => {
                return (2 * page..2 * page + 2).for_each(|window| self.map_window(memory, window));
            }
            RAM => (Source::Ram(start), Sink::Ram(start)),
            _ => (Source::Open, Sink::Ignore),
        };
        memory.map(start as u16, PAGE, source, sink);
    }

    fn map_window(&self, memory: &mut Memory, window: usize) {
        let Some((rom, cartridge)) = &self.cartridge else { return };
        let source = cartridge.offset(window).map_or(Source::Open, |at| Source::Rom(*rom, at));
        let sink = if cartridge.is_banked() { Sink::Device } else { Sink::Ignore };
        memory.map((window * WINDOW) as u16, WINDOW, source, sink);
    }
}
