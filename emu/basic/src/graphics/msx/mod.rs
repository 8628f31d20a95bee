//! The graphics of MSX BASIC.

mod canvas;
mod circle;
mod figures;
pub(crate) mod routines;
mod screen;
mod sprites;

pub(crate) use screen::charge_text;

use super::draw::draw;
use crate::compile::{Compiler, Want};
use crate::error::Result;
use crate::language::Compile;

/// The work area, by its documented names.
mod work {
    pub use crate::memory::msx::SCRMOD;

    /// The twenty table addresses of BASE.
    pub const TXTNAM: u16 = 0xF3B3;
    pub const GRPCOL: u16 = 0xF3C9;
    pub const GRPCGP: u16 = 0xF3CB;
    pub const MLTCGP: u16 = 0xF3D5;
    pub const CLIKSW: u16 = 0xF3DB;
    /// Copies of the VDP's eight registers, and then of its status.
    pub const RG0SAV: u16 = 0xF3DF;
    pub const RG1SAV: u16 = 0xF3E0;
    pub const FORCLR: u16 = 0xF3E9;
    pub const BAKCLR: u16 = 0xF3EA;
    /// The colour being drawn in.
    pub const ATRBYT: u16 = 0xF3F2;
    /// The tape's five timings for 1200 baud, those for 2400 baud, and those in use.
    pub const CS1200: u16 = 0xF3FC;
    pub const LOW: u16 = 0xF406;
    pub const NTMSXP: u16 = 0xF417;
    pub const PATBAS: u16 = 0xF926;
    pub const ATRBAS: u16 = 0xF928;
    /// The address and the mask of the current pixel.
    pub const CLOC: u16 = 0xF92A;
    pub const CMASK: u16 = 0xF92C;
    /// The colour at which PAINT stops.
    pub const BRDATR: u16 = 0xFCB2;
    /// Two points: the last that was named, and the one that STEP starts from.
    pub const GXPOS: u16 = 0xFCB3;
    pub const GRPACX: u16 = 0xFCB7;
    pub const DRWFLG: u16 = 0xFCBB;
    pub const DRWSCL: u16 = 0xFCBC;
    pub const DRWANG: u16 = 0xFCBD;
}

pub(super) fn statement(c: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        "SCREEN" => screen::screen,
        "COLOR" => screen::colour,
        "VPOKE" => {
            |c| c.arguments(&[Want::Integer, Want::Byte]).and_then(|()| c.call(screen::vpoke))
        }
        "VDP" => |c| assignment(c).and_then(|()| c.call(screen::set_register)),
        "BASE" => |c| assignment(c).and_then(|()| c.call(screen::set_base)),
        "SPRITE" if c.eat("$") => |c| assignment(c).and_then(|()| c.call(sprites::set_pattern)),
        "PUT" if c.eat("SPRITE") => sprites::put,
        "PSET" => |c| figures::pset(c, work::FORCLR),
        "PRESET" => |c| figures::pset(c, work::BAKCLR),
        "LINE" => figures::line,
        "PAINT" => figures::paint,
        "CIRCLE" => circle::circle,
        "DRAW" => |c| c.expression().and_then(|()| c.call(draw::<figures::MsxPen>)),
        _ => return None,
    })
}

pub(super) fn function(word: &str) -> Option<Compile> {
    Some(match word {
        "VPEEK" => |c| c.bracketed().and_then(|()| c.call(screen::vpeek)),
        "VDP" => |c| c.bracketed().and_then(|()| c.call(screen::register)),
        "BASE" => |c| c.bracketed().and_then(|()| c.call(screen::base)),
        "SPRITE" => |c| {
            c.expect("$")?;
            c.bracketed()?;
            c.call(sprites::pattern)
        },
        "POINT" => figures::point,
        _ => return None,
    })
}

/// `(index) = value`.
fn assignment(c: &mut Compiler) -> Result {
    c.bracketed()?;
    c.expect("=")?;
    c.expression()
}
