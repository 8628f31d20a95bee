//! The MSX1: a Z80 with one wait state on each M1, a TMS9918A, an 8255 and an AY-3-8910.
//!
//! [`board`] is the schematic. Each chip catches up when it is touched, and the only scheduled
//! event is the end of the video chip's active display.

mod board;
mod cartridge;
mod cassette;
mod entries;
mod firmware;
mod keys;
mod media;
mod msx2;
mod ppi;
mod psg;
mod slots;
mod sound;
mod tape;
#[cfg(test)]
mod tests;
mod vdp;

use retick_basic::Dialect;
use retick_cpu::Cycles;

pub(crate) use msx2::remark_on_call;

use crate::board::PowerOn;
use crate::{LoadError, Model, Region, Setup, Timing};

/// Cycles of the CPU clock in a second.
const SECOND: Cycles = Cycles(3_579_545);

pub(crate) static MODEL: Model = Model {
    name: "msx",
    title: "MSX1",
    regions: &[Region::Ntsc, Region::Pal],
    keys: keys::KEYS,
    timing: |region| Timing { second: SECOND, frame: vdp::frame(region) },
    dialect: Dialect::Msx,
    kernel: firmware::KERNEL,
    hooks: entries::HOOKS,
    claims: media::claims,
    power_on,
};

fn power_on(setup: &Setup) -> Result<PowerOn, LoadError> {
    let firmware = firmware::Firmware::of(setup)?;
    let media = setup.program.as_ref().map(|program| media::read(program, &firmware));
    let media = media.transpose()?.unwrap_or_default();
    let board = board::Msx::new(setup.region, firmware, media.cartridge, media.cassette);
    Ok(PowerOn {
        board: Box::new(board),
        load: media.load,
        tape: media.files.into(),
        warning: media.warning,
    })
}
