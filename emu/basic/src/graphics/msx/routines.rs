//! The parts of PSET and LINE that machine code calls, compiled BASIC above all. No manual lists
//! them. They draw in ATRBYT, at or from the point in BC and DE, and to that in GXPOS and GYPOS.

use super::canvas::MsxCanvas;
use super::figures::{load, store, wrapped};
use super::work;
use crate::error::Result;
use crate::graphics::{Canvas, Figure, Point};
use crate::vm::Vm;

fn given(vm: &mut Vm) -> Point {
    wrapped(Point::new(vm.register("bc").into(), vm.register("de").into()))
}

fn draw(vm: &mut Vm, figure: Figure) {
    let (from, to) = (given(vm), load(vm, work::GXPOS));
    MsxCanvas::of(vm).figure(vm, figure, from, to);
}

pub(crate) fn point(vm: &mut Vm) -> Result {
    let (point, canvas) = (given(vm), MsxCanvas::of(vm));
    if point.is_on_screen() {
        canvas.plot_alone(vm, canvas.pixel(point));
    }
    Ok(())
}

pub(crate) fn line(vm: &mut Vm) -> Result {
    draw(vm, Figure::Line);
    let last = load(vm, work::GRPACX);
    store(vm, work::GXPOS, last);
    Ok(())
}

pub(crate) fn frame(vm: &mut Vm) -> Result {
    if load(vm, work::GXPOS) != load(vm, work::GRPACX) {
        return Err(vm.lacking("a box whose corner is not also the last point"));
    }
    draw(vm, Figure::Box);
    Ok(())
}

pub(crate) fn filled_box(vm: &mut Vm) -> Result {
    draw(vm, Figure::FilledBox);
    Ok(())
}
