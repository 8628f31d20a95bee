//! CIRCLE on the Dragon: a polygon of 64 sides, clockwise from the right.
//!
//! Each corner is rounded towards the centre and then moved on to the screen. An arc starts and
//! ends at corners.

use super::figures::{coordinates, inked, place, store};
use super::work;
use crate::compile::{Compiler, Want};
use crate::cost::Cost;
use crate::error::Result;
use crate::graphics::{Canvas, Point, further};
use crate::number::Number;
use crate::vm::{Flow, Vm};

const SIDES: u8 = 64;

/// 65536 sin(n pi / 32) to the nearest whole number, over a quarter turn.
const SINES: [i64; 17] = [
    0, 6424, 12785, 19024, 25080, 30893, 36410, 41576, 46341, 50660, 54491, 57798, 60547, 62714,
    64277, 65220, 65536,
];

pub(super) fn circle(c: &mut Compiler) -> Result {
    c.eat("@");
    coordinates(c)?;
    c.expect(",")?;
    c.argument(Want::Address)?;
    c.options(&[Want::Byte])?;
    for _ in ["ratio", "start", "end"] {
        further(c)?;
    }
    c.call(draw)
}

fn draw(vm: &mut Vm) -> Result<Flow> {
    let (centre, radius) = (place(vm, 0)?, vm.address(2)?);
    let canvas = inked(vm, 3, work::FOREGROUND)?;
    let ratio = in_parts(vm, 4, 256)?.map_or(Ok(256), Number::to_address)?;
    let mut corner = |index| -> Result<u8> {
        Ok(in_parts(vm, index, SIDES.into())?.map_or(Ok(0), Number::to_byte)? % SIDES)
    };
    let (start, end) = (corner(5)?, corner(6)?);

    // The radius is in pixels across, which may be wider than they are high.
    let (centre, shift, last) = (canvas.pixel(centre), canvas.coarseness(), canvas.last());
    let (radius, ratio) = (radius >> shift.x, ratio << (shift.x - shift.y));
    store(vm, work::CENTRE, centre);
    vm.poke_word(work::RADIUS, radius);
    let corner = |number: u8| {
        let across = sine(radius, number + SIDES / 4);
        let down = sine(radius, number);
        let down =
            down.signum() * ((i64::from(down.abs()) * i64::from(ratio)) >> 8 & 0xFFFF) as i32;
        Point::new((centre.x + across).clamp(0, last.x), (centre.y + down).clamp(0, last.y))
    };
    let sides = (end + SIDES - 1 - start) % SIDES + 1;
    vm.charge(Cost::CircleStep, sides.into());
    (start..start + sides).for_each(|side| canvas.line(vm, corner(side), corner(side + 1)));
    Ok(Flow::Done)
}

/// An argument that may be missing, times `parts`.
fn in_parts(vm: &mut Vm, index: usize, parts: i32) -> Result<Option<Number>> {
    vm.optional(index, |vm, index| {
        vm.charge(Cost::CircleAngle, 1);
        Ok(vm.number(index)?.mul(Number::whole(vm.dialect, parts))?)
    })
}

/// The radius times the sine of a corner's angle.
fn sine(radius: u16, corner: u8) -> i32 {
    let in_half = usize::from(corner % (SIDES / 2));
    let length = (i64::from(radius) * SINES[in_half.min(32 - in_half)]) >> 16;
    if corner % SIDES < SIDES / 2 { length as i32 } else { -length as i32 }
}
