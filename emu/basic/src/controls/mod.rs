//! The MSX's function keys, controllers and event traps.

pub(crate) mod events;
mod function_keys;

use crate::compile::Compiler;
use crate::cost::Cost;
use crate::error::Result;
use crate::language::Compile;
use crate::vm::{Flow, Vm};

const GTSTCK: u16 = 0x00D5;
const GTTRIG: u16 = 0x00D8;
const GTPAD: u16 = 0x00DB;
const GTPDL: u16 = 0x00DE;

pub(crate) fn statement(c: &mut Compiler, word: &str) -> Option<Compile> {
    if !c.is_msx() {
        return None;
    }
    let key: Compile = function_keys::compile;
    events::statement(c, word).or((word == "KEY").then_some(key))
}

pub(crate) fn function(c: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        _ if !c.is_msx() => return None,
        "STICK" => |c| c.bracketed().and_then(|()| c.call(|vm| read(vm, GTSTCK, 0, 2))),
        "STRIG" => |c| c.bracketed().and_then(|()| c.call(|vm| read(vm, GTTRIG, 0, 4))),
        "PAD" => |c| c.bracketed().and_then(|()| c.call(|vm| read(vm, GTPAD, 0, 7))),
        "PDL" => |c| c.bracketed().and_then(|()| c.call(|vm| read(vm, GTPDL, 1, 12))),
        _ => return None,
    })
}

/// Asks the kernel about the controller that the argument names, which lies between two bounds.
fn read(vm: &mut Vm, routine: u16, low: u8, high: u8) -> Result<Flow> {
    if vm.phase() == 0 {
        let device = vm.byte_within(0, low, high)?;
        vm.charge(Cost::TouchPad, u32::from(routine == GTPAD && device % 4 == 0));
        vm.call_guest(routine, &[("a", device.into())]);
        return Ok(Flow::Again);
    }
    let answer = vm.register("a") as u8;
    let is_truth = routine == GTTRIG || routine == GTPAD && matches!(vm.constant(0) % 4, 0 | 3);
    if is_truth { vm.whole(answer as i8) } else { vm.whole(answer) }
}
