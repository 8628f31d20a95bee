//! The graphics of Dragon Extended BASIC.

mod blocks;
mod canvas;
mod circle;
mod figures;
mod rectangles;
mod screen;

pub(crate) use screen::started;

use super::draw::draw;
use crate::compile::Want;
use crate::language::Compile;

/// The workspace. A colour is kept as two bits, and a pattern is a byte full of one colour.
mod work {
    pub const FOREGROUND: u16 = 0xB2;
    pub const BACKGROUND: u16 = 0xB3;
    /// The colour being drawn in, and its pattern.
    pub const INK: u16 = 0xB4;
    pub const PATTERN: u16 = 0xB5;
    pub const MODE: u16 = 0xB6;
    /// Just past the graphics screen.
    pub const SCREEN_END: u16 = 0xB7;
    pub const ROW_BYTES: u16 = 0xB9;
    pub const SCREEN: u16 = 0xBA;
    /// The high byte of the address of page 1.
    pub const FIRST_PAGE: u16 = 0xBC;
    /// The pixel of the last PSET, PRESET or PPOINT.
    pub const HORBEG: u16 = 0xBD;
    /// 8 for the second colour set.
    pub const COLOUR_SET: u16 = 0xC1;
    /// 1 after PSET, and 0 after PRESET, whether alone or in LINE.
    pub const SETFLG: u16 = 0xC2;
    /// The pixel at which the last LINE ended.
    pub const HOREND: u16 = 0xC3;
    /// The point at which LINE and DRAW go on.
    pub const POSITION: u16 = 0xC7;
    /// The centre of the last circle, and then its radius, in pixels.
    pub const CENTRE: u16 = 0xCB;
    pub const RADIUS: u16 = 0xCF;
    pub const DRAW_PREFIXES: u16 = 0xD5;
    /// The pattern at which PAINT stops.
    pub const BORDER: u16 = 0xD8;
    pub const DRAW_ANGLE: u16 = 0xE8;
    pub const DRAW_SCALE: u16 = 0xE9;
}

pub(super) fn statement(word: &str) -> Option<Compile> {
    Some(match word {
        "PMODE" => |c| screen::pair(c).and_then(|()| c.call(screen::set_mode)),
        "SCREEN" => |c| screen::pair(c).and_then(|()| c.call(screen::show)),
        "COLOR" => |c| screen::pair(c).and_then(|()| c.call(screen::set_colours)),
        "PCLS" => |c| c.optional().and_then(|()| c.call(screen::clear)),
        "PCLEAR" => screen::reserve_pages,
        "PCOPY" => screen::copy_page,
        "PSET" => |c| figures::pset(c, work::FOREGROUND),
        "PRESET" => |c| figures::pset(c, work::BACKGROUND),
        "LINE" => figures::line,
        "PAINT" => figures::paint,
        "CIRCLE" => circle::circle,
        "DRAW" => |c| c.expression().and_then(|()| c.call(draw::<figures::DragonPen>)),
        "GET" => rectangles::get,
        "PUT" => rectangles::put,
        "SET" => |c| c.tuple(&[Want::Byte; 3]).and_then(|()| c.call(blocks::set)),
        "RESET" => |c| c.tuple(&[Want::Byte; 2]).and_then(|()| c.call(blocks::reset)),
        _ => return None,
    })
}

pub(super) fn function(word: &str) -> Option<Compile> {
    Some(match word {
        "PPOINT" => |c| figures::coordinates(c).and_then(|()| c.call(figures::point)),
        "POINT" => |c| c.tuple(&[Want::Byte; 2]).and_then(|()| c.call(blocks::point)),
        _ => return None,
    })
}
