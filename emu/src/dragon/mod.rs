//! The PAL Dragon 32: an MC6809E, a SAM, an MC6847, two MC6821s and 32 KiB of RAM.
//!
//! The SAM can run the CPU at twice its rate, so the bus clock here counts *ticks* of a quarter of
//! a cycle. Only [`board`] converts them to the nominal cycles that the rest of retick uses.

mod board;
mod cassette;
mod chips;
mod entries;
mod firmware;
mod font;
mod keyboard;
mod media;
mod pia;
mod raster;
mod sam;
mod speaker;
mod text;
mod vdg;

use retick_basic::Dialect;
use retick_cpu::Cycles;

use crate::board::PowerOn;
use crate::{LoadError, Model, Region, Setup, Timing};

/// Ticks of the bus clock in a nominal CPU cycle.
const CYCLE: u64 = 4;
/// Ticks in a second: the crystal runs at 14.218 MHz, and a cycle is 16 of its periods.
const SECOND: u64 = 14_218_000 / 16 * CYCLE;
/// A tick later than any run.
const NEVER: u64 = Cycles::NEVER.0 * CYCLE;
/// Bytes of RAM.
const RAM: usize = 0x8000;

pub(crate) static MODEL: Model = Model {
    name: "dragon",
    title: "Dragon 32",
    regions: &[Region::Pal],
    keys: keyboard::KEYS,
    timing: |_| Timing { second: Cycles(SECOND / CYCLE), frame: Cycles(raster::FRAME / CYCLE) },
    dialect: Dialect::Dragon,
    kernel: firmware::KERNEL,
    hooks: entries::HOOKS,
    claims: media::claims,
    power_on,
};

fn power_on(setup: &Setup) -> Result<PowerOn, LoadError> {
    let rom = firmware::Rom::new(setup.rom.as_ref())?;
    let media = setup.program.as_ref().map(media::read).transpose()?.unwrap_or_default();
    let board = board::Dragon::new(rom, media.cartridge, media.cassette);
    Ok(PowerOn {
        board: Box::new(board),
        load: media.load,
        tape: media.files.into(),
        warning: None,
    })
}
