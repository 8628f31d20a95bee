//! The pixels of SCREEN 2 and the blocks of SCREEN 3.

use super::work;
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::graphics::{Canvas, Point};
use crate::vm::Vm;

/// The addresses of video memory wrap here.
pub(super) const VRAM: usize = 0x4000;

#[derive(Clone, Copy)]
pub(super) struct MsxCanvas {
    /// The colour table of SCREEN 2. In SCREEN 3 the patterns are the colours.
    colours: Option<u16>,
    patterns: u16,
    ink: u8,
}

impl MsxCanvas {
    /// The screen as it is, with ATRBYT as the ink. Any mode but SCREEN 2 counts as SCREEN 3.
    pub fn of(vm: &mut Vm) -> Self {
        let ram = vm.ram();
        let colours = (ram.byte(work::SCRMOD) == 2).then(|| ram.word(work::GRPCOL));
        let patterns = ram.word(if colours.is_some() { work::GRPCGP } else { work::MLTCGP });
        Self { colours, patterns, ink: ram.byte(work::ATRBYT) & 0x0F }
    }

    /// The same once ATRBYT has been set. It is an error in a text mode.
    pub fn inked(vm: &mut Vm, colour: u8) -> Result<Self> {
        if colour > 15 || vm.peek(work::SCRMOD) < 2 {
            return Err(Error::IllegalFunctionCall);
        }
        vm.poke(work::ATRBYT, colour);
        Ok(Self::of(vm))
    }

    pub fn is_multicolor(self) -> bool {
        self.colours.is_none()
    }

    /// The address of a pixel's pattern byte, and its bits there.
    pub fn locate(self, pixel: Point) -> (u16, u8) {
        let (column, mask) = match self.colours {
            Some(_) => (pixel.x / 8, 0x80 >> (pixel.x % 8)),
            None => (pixel.x / 2, 0xF0 >> (pixel.x % 2 * 4)),
        };
        (self.patterns.wrapping_add((pixel.y / 8 * 256 + column * 8 + pixel.y % 8) as u16), mask)
    }

    /// Makes a pixel the current one.
    pub fn point_at(self, vm: &mut Vm, pixel: Point) {
        let (address, mask) = self.locate(pixel);
        vm.poke_word(work::CLOC, address);
        vm.poke(work::CMASK, mask);
    }

    /// Finds a pixel, and draws it.
    pub fn plot_alone(self, vm: &mut Vm, pixel: Point) {
        vm.charge(Cost::Locate, 1);
        self.point_at(vm, pixel);
        self.plot(vm, pixel);
    }

    pub fn colour(self, vm: &mut Vm, pixel: Point) -> u8 {
        let (address, mask) = self.locate(pixel);
        let vram = vm.host.vram();
        let pattern = vram[usize::from(address) % VRAM];
        let (colours, is_high) = match self.colours_of(address) {
            Some(colours) => (vram[colours], pattern & mask != 0),
            None => (pattern, mask == 0xF0),
        };
        if is_high { colours >> 4 } else { colours & 0x0F }
    }

    fn colours_of(self, address: u16) -> Option<usize> {
        let offset = address.wrapping_sub(self.patterns);
        self.colours.map(|table| usize::from(table.wrapping_add(offset)) % VRAM)
    }

    /// Inks some bits of a pattern byte. Eight pixels share two colours: a third replaces that of
    /// the ones, unless no zero would be left, and then it takes the place of the zeros' colour.
    fn ink_bits(self, vm: &mut Vm, address: u16, mask: u8) {
        let (vram, at) = (vm.host.vram(), usize::from(address) % VRAM);
        let Some(colours) = self.colours_of(address) else {
            vram[at] = vram[at] & !mask | (self.ink * 0x11) & mask;
            return vm.charge(Cost::PlotBlock, 1);
        };
        let (pattern, ones, zeros) = (vram[at], vram[colours] >> 4, vram[colours] & 0x0F);
        let is_new = self.ink != ones && self.ink != zeros;
        (vram[at], vram[colours]) = if self.ink == zeros || is_new && pattern | mask == 0xFF {
            (pattern & !mask, ones << 4 | self.ink)
        } else {
            (pattern | mask, self.ink << 4 | zeros)
        };
        vm.charge(Cost::Plot, 1);
        vm.charge(Cost::PlotColour, is_new.into());
    }
}

impl Canvas for MsxCanvas {
    fn coarseness(self) -> Point {
        if self.is_multicolor() { Point::new(2, 2) } else { Point::new(0, 0) }
    }

    fn ink(self) -> u8 {
        self.ink
    }

    fn has(self, vm: &mut Vm, pixel: Point, ink: u8) -> bool {
        self.colour(vm, pixel) == ink
    }

    fn paint_cost(self, direction: i32) -> Cost {
        match direction {
            _ if self.is_multicolor() => Cost::PaintBlock,
            1 => Cost::PaintRight,
            _ => Cost::PaintLeft,
        }
    }

    fn plot(self, vm: &mut Vm, pixel: Point) {
        let (address, mask) = self.locate(pixel);
        self.ink_bits(vm, address, mask);
    }

    /// In SCREEN 2 a whole byte becomes zeros of the ink, with transparent ones.
    fn run(self, vm: &mut Vm, start: Point, len: i32) {
        let (mut x, end) = (start.x, start.x + len);
        while x < end {
            let (address, mask) = self.locate(Point::new(x, start.y));
            let count = if self.is_multicolor() { 1 } else { (8 - x % 8).min(end - x) };
            match self.colours_of(address) {
                None => self.ink_bits(vm, address, mask),
                Some(colours) if count == 8 => {
                    let vram = vm.host.vram();
                    (vram[usize::from(address) % VRAM], vram[colours]) = (0, self.ink);
                    vm.charge(Cost::RunByte, 1);
                }
                Some(_) => {
                    self.ink_bits(vm, address, 0xFF << (8 - count) >> (x % 8));
                    vm.charge(Cost::RunEnd, 1);
                }
            }
            vm.charge(Cost::RunPixel, self.is_multicolor().into());
            x += count;
        }
    }

    /// A line is drawn downwards.
    fn line(self, vm: &mut Vm, a: Point, b: Point) {
        let (from, to) = if a.y < b.y { (a, b) } else { (b, a) };
        self.walk(vm, from, to);
        self.point_at(vm, to);
    }
}
