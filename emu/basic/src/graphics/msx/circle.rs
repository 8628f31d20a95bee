//! CIRCLE on the MSX.
//!
//! One octant is walked by Bresenham's rule in half pixels, and each point is reflected into the
//! other seven. Angles are measured in those points, anticlockwise from the right. An ellipse is a
//! circle with one axis scaled, in 256ths.

use super::canvas::MsxCanvas;
use super::figures::{coordinates, inked, load, visit, wrapped};
use super::work;
use crate::Dialect;
use crate::compile::{Compiler, Want};
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::graphics::{Canvas, Figure, Point};
use crate::number::{Kind, Number};
use crate::vm::{Flow, Vm};

/// One end of an arc.
#[derive(Clone, Copy)]
struct End {
    /// How many points come before it.
    count: u16,
    /// Whether a line joins it to the centre, as a negative angle asks.
    has_spoke: bool,
}

struct Circle {
    canvas: MsxCanvas,
    centre: Point,
    /// The points in an octant.
    octant: u16,
    /// In ascending order.
    ends: [End; 2],
    /// Whether the arc is what lies outside its ends.
    is_outside: bool,
    /// The scale of each axis, in 256ths.
    aspect: Point,
}

pub(super) fn circle(c: &mut Compiler) -> Result {
    c.eat("@");
    coordinates(c)?;
    c.expect(",")?;
    c.argument(Want::Integer)?;
    c.options(&[Want::Byte, Want::Number, Want::Number, Want::Number])?;
    c.call(|vm| {
        visit(vm, 0)?;
        let radius = vm.integer(3)?;
        vm.poke_word(work::GXPOS, radius as u16);
        Circle::of_arguments(vm, radius)?.draw(vm, radius);
        Ok(Flow::Done)
    })
}

fn literal(text: &str) -> Result<Number> {
    Ok(Number::parse(Dialect::Msx, text.as_bytes())?.0)
}

impl Circle {
    fn of_arguments(vm: &mut Vm, radius: i16) -> Result<Self> {
        let octant = vm.multiply(Number::integer(radius), literal(".707107")?)?;
        let octant = octant.to_integer()? as u16;
        let canvas = inked(vm, 4, work::FORCLR)?;
        let mut end = |index, count| {
            let angle = vm.optional(index, Vm::number)?;
            vm.charge(Cost::CircleAngle, angle.is_some().into());
            angle.map_or(Ok(End { count, has_spoke: false }), |angle| End::at(vm, angle, octant))
        };
        let (start, finish) = (end(5, 0)?, end(6, u16::MAX)?);
        let is_outside = finish.count < start.count;
        let ends = if is_outside { [finish, start] } else { [start, finish] };
        let aspect = vm.optional(7, Vm::number)?;
        vm.charge(Cost::CircleAspect, aspect.is_some().into());
        let aspect = aspect.map_or(Ok(Point::new(256, 256)), |ratio| scales(vm, ratio))?;
        Ok(Self { canvas, centre: load(vm, work::GRPACX), octant, ends, is_outside, aspect })
    }

    fn draw(&self, vm: &mut Vm, radius: i16) {
        let (mut x, mut y, mut error) = ((radius as u16).wrapping_mul(2), 0_u16, 0_i16);
        loop {
            if y % 2 == 0 {
                self.reflect(vm, x.wrapping_add(1) / 2, y / 2);
                if y >= x || y == u16::MAX - 1 {
                    return;
                }
            }
            error = error.wrapping_add_unsigned(y.wrapping_mul(2) | 1);
            if error >= 0 {
                error = error.wrapping_sub_unsigned(x.wrapping_mul(2).wrapping_sub(1));
                x = x.wrapping_sub(1);
            }
            y += 1;
        }
    }

    /// Plots a point of the first octant in all eight.
    fn reflect(&self, vm: &mut Vm, x: u16, y: u16) {
        vm.charge(Cost::CircleStep, 1);
        vm.charge(Cost::CircleScaled, (self.aspect != Point::new(256, 256)).into());
        let (along, up) = (i32::from(x), i32::from(y));
        let mirrored = self.octant.wrapping_mul(2).wrapping_sub(y);
        for (mut offset, count) in [(Point::new(along, -up), y), (Point::new(up, -along), mirrored)]
        {
            for quadrant in 0..4 {
                self.point(vm, offset, self.octant.wrapping_mul(2 * quadrant).wrapping_add(count));
                offset = Point::new(offset.y, -offset.x);
            }
        }
    }

    fn point(&self, vm: &mut Vm, offset: Point, count: u16) {
        let scaled =
            |length: i32, scale: i32| length.signum() * ((length.abs() * scale + 128) >> 8);
        let offset = Point::new(scaled(offset.x, self.aspect.x), scaled(offset.y, self.aspect.y));
        let point = wrapped(self.centre + offset);
        let is_drawn = match self.ends.iter().find(|end| end.count == count) {
            Some(end) if end.has_spoke => {
                return self.canvas.figure(vm, Figure::Line, point, self.centre);
            }
            Some(_) => true,
            None => (self.ends[0].count..self.ends[1].count).contains(&count) != self.is_outside,
        };
        vm.charge(Cost::CirclePoint, is_drawn.into());
        if is_drawn && point.is_on_screen() {
            self.canvas.plot_alone(vm, self.canvas.pixel(point));
        }
    }
}

impl End {
    fn at(vm: &mut Vm, radians: Number, octant: u16) -> Result<Self> {
        let turns = vm.convert(radians, Kind::Single)?.abs();
        let turns = cut(vm.multiply(turns, literal(".159155")?)?);
        if turns.compare(Number::integer(1)).is_gt() {
            return Err(Error::IllegalFunctionCall);
        }
        let count = vm.multiply(turns, Number::integer(octant.wrapping_mul(8) as i16))?;
        let count = vm.fix(count)? as u16;
        Ok(Self { count, has_spoke: radians.sign() < 0 })
    }
}

/// The first six digits of a float, which is all that the stock ROM keeps here.
fn cut(number: Number) -> Number {
    Number::from_bytes(Kind::Single, number.to_bytes())
}

/// The scales of the axes that give a ratio of height to width. The longer axis keeps the radius.
fn scales(vm: &mut Vm, ratio: Number) -> Result<Point> {
    let (ratio, one) = (vm.convert(ratio, Kind::Single)?, Number::integer(1));
    if ratio.sign() <= 0 {
        return Err(Error::IllegalFunctionCall);
    }
    let is_tall = ratio.compare(one).is_gt();
    vm.charge(Cost::CircleTall, is_tall.into());
    let shorter = if is_tall { cut(vm.divide(one, ratio)?) } else { ratio };
    let scale = vm.multiply(shorter, Number::integer(256))?.to_whole();
    Ok(if is_tall { Point::new(scale, 256) } else { Point::new(256, scale) })
}
