//! Coordinates, PSET, PRESET, PPOINT, LINE, PAINT and DRAW on the Dragon.

use super::canvas::{DragonCanvas, pattern};
use super::work;
use crate::compile::{Compiler, Want};
use crate::cost::Cost;
use crate::error::Result;
use crate::graphics::draw::Pen;
use crate::graphics::paint::Painter;
use crate::graphics::{Canvas, Figure, Point, further};
use crate::memory::dragon;
use crate::vm::{Flow, Vm};

const POINT: &[Want] = &[Want::Address, Want::Byte];

/// Compiles `(x,y)` into two arguments.
pub(super) fn coordinates(c: &mut Compiler) -> Result {
    c.charge(Cost::Coordinates, 1);
    c.tuple(POINT)
}

/// Compiles `(x,y)-(x,y)`, of which the first point may be left out, into four arguments.
pub(super) fn corners(c: &mut Compiler) -> Result {
    c.eat("@");
    if c.sees("-") {
        (0..2).for_each(|_| c.missing())
    } else {
        coordinates(c)?
    }
    c.expect("-")?;
    coordinates(c)
}

/// The point that two arguments give, moved on to the screen, or else the pen's position.
pub(super) fn place(vm: &mut Vm, first: usize) -> Result<Point> {
    if !vm.given(first) {
        return Ok(DragonPen::position(vm));
    }
    Ok(Point::new(vm.address(first)?.into(), vm.byte(first + 1)?.into()).clamped())
}

/// The colour that an argument gives, or else the one kept at `default`.
pub(super) fn ink(vm: &mut Vm, index: usize, default: u16) -> Result<u8> {
    let Some(number) = vm.optional(index, Vm::byte)? else { return Ok(vm.peek(default)) };
    vm.charge(Cost::Colour, 1);
    DragonCanvas::of(vm).colour(number)
}

pub(super) fn inked(vm: &mut Vm, index: usize, default: u16) -> Result<DragonCanvas> {
    let colour = ink(vm, index, default)?;
    Ok(DragonCanvas::inked(vm, colour))
}

pub(super) fn store(vm: &mut Vm, address: u16, point: Point) {
    vm.poke_word(address, point.x as u16);
    vm.poke_word(address + 2, point.y as u16);
}

/// Notes whether the colour kept at this address is the foreground.
fn note_ink(vm: &mut Vm, address: i32) {
    vm.poke(work::SETFLG, (address == work::FOREGROUND.into()).into());
}

pub(super) fn pset(c: &mut Compiler, default_colour: u16) -> Result {
    c.charge(Cost::Coordinates, 1);
    c.expect("(")?;
    c.arguments(POINT)?;
    further(c)?;
    c.expect(")")?;
    c.constant(default_colour);
    c.call(|vm| {
        let (point, canvas) = (place(vm, 0)?, inked(vm, 2, vm.constant(3) as u16)?);
        note_ink(vm, vm.constant(3));
        store(vm, work::HORBEG, canvas.pixel(point));
        canvas.plot(vm, canvas.pixel(point));
        Ok(Flow::Done)
    })
}

pub(super) fn point(vm: &mut Vm) -> Result<Flow> {
    let (point, canvas) = (place(vm, 0)?, DragonCanvas::of(vm));
    let column = vm.number(0)?.to_address()?;
    vm.poke_word(dragon::BINVAL, column);
    store(vm, work::HORBEG, canvas.pixel(point));
    let (address, mask) = canvas.locate(canvas.pixel(point));
    let bits = (vm.memory().peek(address) & mask) >> mask.trailing_zeros();
    let set = vm.peek(work::COLOUR_SET) / 2;
    vm.whole(match (canvas.depth(), bits) {
        (1, 0) => 0,
        (1, _) => 1 + set,
        _ => 1 + bits + set,
    })
}

pub(super) fn line(c: &mut Compiler) -> Result {
    corners(c)?;
    c.expect(",")?;
    let sets = c.eat("PSET") || c.expect("PRESET").map(|()| false)?;
    c.constant(if sets { work::FOREGROUND } else { work::BACKGROUND });
    Figure::compile(c)?;
    c.call(|vm| {
        let (from, to) = (place(vm, 0)?, place(vm, 2)?);
        store(vm, work::POSITION, to);
        note_ink(vm, vm.constant(4));
        let colour = vm.peek(vm.constant(4) as u16);
        let canvas = DragonCanvas::inked(vm, colour);
        store(vm, work::HOREND, canvas.pixel(to));
        canvas.figure(vm, Figure::of_constant(vm.constant(5)), from, to);
        Ok(Flow::Done)
    })
}

pub(super) fn paint(c: &mut Compiler) -> Result {
    c.eat("@");
    coordinates(c)?;
    c.options(&[Want::Byte; 2])?;
    c.call(|vm| {
        let mut seed = Point::default();
        if vm.phase() == 0 {
            seed = place(vm, 0)?;
            inked(vm, 2, work::FOREGROUND)?;
            let border = ink(vm, 3, work::FOREGROUND)?;
            vm.poke(work::BORDER, pattern(border));
        }
        let (canvas, border) = (DragonCanvas::of(vm), vm.peek(work::BORDER));
        Painter { canvas, border }.step(vm, canvas.pixel(seed))
    })
}

pub(super) struct DragonPen;

impl Pen for DragonPen {
    const ANGLE: u16 = work::DRAW_ANGLE;
    const SCALE: u16 = work::DRAW_SCALE;
    const PREFIXES: u16 = work::DRAW_PREFIXES;
    const LARGEST_SCALE: u8 = 62;

    fn lower(vm: &mut Vm) -> Result {
        let colour = vm.peek(work::FOREGROUND);
        DragonCanvas::inked(vm, colour);
        Ok(())
    }

    fn set_colour(vm: &mut Vm, number: u8) -> Result {
        let colour = DragonCanvas::of(vm).colour(number)?;
        vm.poke(work::FOREGROUND, colour);
        Self::lower(vm)
    }

    fn position(vm: &mut Vm) -> Point {
        Point::new(vm.peek_word(work::POSITION).into(), vm.peek_word(work::POSITION + 2).into())
    }

    fn moved(from: Point, step: Point, scale: i32, quarter_turns: u8) -> Point {
        let scaled = |length: i32| length * scale / 4;
        let step = Point::new(scaled(step.x), scaled(step.y));
        let to = from + (0..quarter_turns % 4).fold(step, |step, _| Point::new(-step.y, step.x));
        to.clamped()
    }

    fn line(vm: &mut Vm, from: Point, to: Point) {
        DragonCanvas::of(vm).figure(vm, Figure::Line, from, unsigned(to));
    }

    fn set_position(vm: &mut Vm, point: Point) {
        store(vm, work::POSITION, unsigned(point));
    }
}

/// Where an absolute `M` goes, which takes a negative row for a very large one.
fn unsigned(point: Point) -> Point {
    Point::new(point.x, (point.y as u16).into()).clamped()
}
