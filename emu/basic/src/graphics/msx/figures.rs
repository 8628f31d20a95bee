//! Coordinates, PSET, PRESET, POINT, LINE, PAINT and DRAW on the MSX.

use super::canvas::MsxCanvas;
use super::work;
use crate::compile::{Compiler, Want};
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::graphics::draw::Pen;
use crate::graphics::paint::Painter;
use crate::graphics::{Canvas, Figure, Point};
use crate::vm::{Flow, Vm};

/// Compiles `(x,y)` or `STEP(x,y)` into three arguments.
pub(super) fn coordinates(c: &mut Compiler) -> Result {
    c.charge(Cost::Coordinates, 1);
    c.flag("STEP");
    c.tuple(&[Want::Integer; 2])
}

/// The point that three arguments give.
fn place(vm: &mut Vm, first: usize) -> Result<Point> {
    let given = Point::new(vm.integer(first + 1)?.into(), vm.integer(first + 2)?.into());
    Ok(if vm.flag(first) { wrapped(given + load(vm, work::GRPACX)) } else { given })
}

/// The same, which becomes the last point.
pub(super) fn visit(vm: &mut Vm, first: usize) -> Result<Point> {
    let point = place(vm, first)?;
    store(vm, work::GXPOS, point);
    store(vm, work::GRPACX, point);
    Ok(point)
}

/// Coordinates are 16-bit integers.
pub(super) fn wrapped(point: Point) -> Point {
    Point::new((point.x as i16).into(), (point.y as i16).into())
}

pub(super) fn load(vm: &mut Vm, address: u16) -> Point {
    wrapped(Point::new(vm.peek_word(address).into(), vm.peek_word(address + 2).into()))
}

pub(super) fn store(vm: &mut Vm, address: u16, point: Point) {
    vm.poke_word(address, point.x as u16);
    vm.poke_word(address + 2, point.y as u16);
}

/// The canvas in the colour that an argument gives, or else in the one kept at `default`.
pub(super) fn inked(vm: &mut Vm, index: usize, default: u16) -> Result<MsxCanvas> {
    vm.charge(Cost::Colour, vm.given(index).into());
    let colour = vm.optional(index, Vm::byte)?.unwrap_or_else(|| vm.peek(default));
    MsxCanvas::inked(vm, colour)
}

pub(super) fn pset(c: &mut Compiler, default_colour: u16) -> Result {
    coordinates(c)?;
    c.options(&[Want::Byte])?;
    c.constant(default_colour as i16);
    c.call(|vm| {
        let point = visit(vm, 0)?;
        let canvas = inked(vm, 3, vm.constant(4) as u16)?;
        if point.is_on_screen() {
            canvas.plot_alone(vm, canvas.pixel(point));
        }
        Ok(Flow::Done)
    })
}

pub(super) fn point(c: &mut Compiler) -> Result {
    coordinates(c)?;
    c.call(|vm| {
        let (point, canvas) = (place(vm, 0)?, MsxCanvas::of(vm));
        if !point.is_on_screen() {
            return vm.whole(-1);
        }
        vm.charge(Cost::Locate, 1);
        let colour = canvas.colour(vm, canvas.pixel(point));
        vm.whole(colour)
    })
}

pub(super) fn line(c: &mut Compiler) -> Result {
    c.eat("@");
    if c.sees("-") {
        [1, 0, 0].into_iter().for_each(|no_step| c.without_cost(|c| c.constant(no_step)));
    } else {
        coordinates(c)?;
    }
    c.expect("-")?;
    coordinates(c)?;
    c.options(&[Want::Byte])?;
    Figure::compile(c)?;
    c.call(|vm| {
        let (from, to) = (visit(vm, 0)?, visit(vm, 3)?);
        let (canvas, figure) = (inked(vm, 6, work::FORCLR)?, Figure::of_constant(vm.constant(7)));
        canvas.figure(vm, figure, from, to);
        if let Figure::FilledBox = figure {
            let (a, b) = (canvas.pixel(from), canvas.pixel(to));
            canvas.point_at(vm, Point::new(a.x.min(b.x), a.y.max(b.y) + 1));
        }
        Ok(Flow::Done)
    })
}

pub(super) fn paint(c: &mut Compiler) -> Result {
    c.eat("@");
    coordinates(c)?;
    c.options(&[Want::Byte; 2])?;
    c.call(|vm| {
        if vm.phase() == 0 {
            let point = visit(vm, 0)?;
            let canvas = inked(vm, 3, work::FORCLR)?;
            // SCREEN 2 cannot keep a border and paint of different colours side by side.
            let border = vm.optional(4, Vm::byte)?.filter(|_| canvas.is_multicolor());
            if border > Some(15) {
                return Err(Error::IllegalFunctionCall);
            }
            vm.poke(work::BRDATR, border.unwrap_or(canvas.ink()));
            if !point.is_on_screen() {
                return Err(Error::IllegalFunctionCall);
            }
        }
        let (canvas, border) = (MsxCanvas::of(vm), vm.peek(work::BRDATR));
        let seed = canvas.pixel(load(vm, work::GRPACX));
        Painter { canvas, border }.step(vm, seed)
    })
}

pub(super) struct MsxPen;

impl Pen for MsxPen {
    const ANGLE: u16 = work::DRWANG;
    const SCALE: u16 = work::DRWSCL;
    const PREFIXES: u16 = work::DRWFLG;
    const LARGEST_SCALE: u8 = 255;

    /// The colour is that of whatever was drawn last.
    fn lower(vm: &mut Vm) -> Result {
        if vm.peek(work::SCRMOD) < 2 { Err(Error::IllegalFunctionCall) } else { Ok(()) }
    }

    fn set_colour(vm: &mut Vm, colour: u8) -> Result {
        MsxCanvas::inked(vm, colour).map(drop)
    }

    fn position(vm: &mut Vm) -> Point {
        load(vm, work::GRPACX)
    }

    fn moved(from: Point, step: Point, scale: i32, quarter_turns: u8) -> Point {
        let scaled = |length: i32| i32::from((length * scale) as i16 / 4);
        let step = Point::new(scaled(step.x), scaled(step.y));
        wrapped(from + (0..quarter_turns % 4).fold(step, |step, _| Point::new(step.y, -step.x)))
    }

    fn line(vm: &mut Vm, from: Point, to: Point) {
        store(vm, work::GXPOS, to);
        MsxCanvas::of(vm).figure(vm, Figure::Line, to, from);
    }

    fn set_position(vm: &mut Vm, point: Point) {
        store(vm, work::GRPACX, point);
    }
}
