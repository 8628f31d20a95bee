//! The functions of numbers.

use super::Compile;
use crate::compile::Compiler;
use crate::compile::op::Native;
use crate::cost::Cost;
use crate::error::Result;
use crate::number::{Kind, Number, NumberError, Seed};
use crate::vm::{Flow, Vm};

pub(super) fn function(_: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        "ABS" => |c| of_one(c, |vm| Ok(vm.number(0)?.abs().into())),
        "SGN" => |c| of_one(c, |vm| Ok(vm.number(0)?.sgn().into())),
        "INT" => |c| of_one(c, |vm| round(vm, Number::int)),
        "FIX" => |c| of_one(c, |vm| round(vm, Number::fix)),
        "CINT" => |c| of_one(c, |vm| convert(vm, Kind::Integer)),
        "CSNG" => |c| of_one(c, |vm| convert(vm, Kind::Single)),
        "CDBL" => |c| of_one(c, |vm| convert(vm, Kind::Double)),
        "SQR" => |c| of_one(c, |vm| elementary(vm, Number::sqr)),
        "LOG" => |c| of_one(c, |vm| elementary(vm, Number::log)),
        "EXP" => |c| of_one(c, |vm| elementary(vm, Number::exp)),
        "SIN" => |c| of_one(c, |vm| elementary(vm, Number::sin)),
        "COS" => |c| of_one(c, |vm| elementary(vm, Number::cos)),
        "TAN" => |c| of_one(c, |vm| elementary(vm, Number::tan)),
        "ATN" => |c| of_one(c, |vm| elementary(vm, Number::atn)),
        "RND" => |c| of_one(c, random),
        _ => return None,
    })
}

/// A function of one argument.
pub(crate) fn of_one(c: &mut Compiler, native: Native) -> Result {
    c.bracketed()?;
    c.call(native)
}

#[inline]
fn round(vm: &mut Vm, round: fn(Number) -> Number) -> Result<Flow> {
    let number = vm.number(0)?;
    vm.charge_rounding(number);
    Ok(round(number).into())
}

fn convert(vm: &mut Vm, kind: Kind) -> Result<Flow> {
    let number = vm.number(0)?;
    Ok(vm.convert(number, kind)?.into())
}

fn elementary<'a>(
    vm: &mut Vm<'a>,
    function: fn(Number, &mut Vm<'a>) -> std::result::Result<Number, NumberError>,
) -> Result<Flow> {
    let number = vm.number(0).and_then(|number| vm.float(number))?;
    Ok(function(number, vm)?.into())
}

fn random(vm: &mut Vm) -> Result<Flow> {
    let (argument, seed) = (vm.number(0)?, Seed::of(vm.dialect));
    let costs = [Cost::RandomSeed, Cost::RandomZero, Cost::RandomRange];
    vm.charge(costs[(argument.sign() + 1) as usize], 1);
    let mut state = vm.ram().array(seed.address);
    let number = vm.float(argument)?.rnd(&mut state)?;
    vm.poke_all(seed.address, &state[..seed.initial.len()]);
    Ok(number.into())
}
