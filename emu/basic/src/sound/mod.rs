//! SOUND, PLAY and BEEP. The kernels make the sound; these tell them what to make.

mod dragon;
mod msx;

pub(crate) use dragon::Tune;
pub(crate) use msx::Score;

use crate::compile::{Compiler, Want};
use crate::error::{Error, Result};
use crate::language::Compile;
use crate::vm::Vm;

pub(crate) fn statement(c: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match (word, c.is_msx()) {
        ("SOUND", true) => |c| c.arguments(&[Want::Byte; 2]).and_then(|()| c.call(msx::sound)),
        ("SOUND", false) => |c| c.arguments(&[Want::Byte; 2]).and_then(|()| c.call(dragon::sound)),
        ("PLAY", true) => msx::compile_play,
        ("PLAY", false) => |c| c.expression().and_then(|()| c.call(dragon::play)),
        ("BEEP", true) => |c| c.call(msx::beep),
        _ => return None,
    })
}

pub(crate) fn function(c: &mut Compiler, word: &str) -> Option<Compile> {
    let playing: Compile = |c| c.bracketed().and_then(|()| c.call(msx::is_playing));
    (word == "PLAY" && c.is_msx()).then_some(playing)
}

/// RUN is starting the program.
pub(crate) fn started(vm: &mut Vm) {
    if !vm.is_msx() {
        dragon::reset(vm);
    }
}

/// How many commands PLAY obeys in one step, as strings can call one another for ever.
const COMMANDS_A_STEP: usize = 256;

/// The semitones above C of a note from `A` to `G`.
fn semitone(letter: u8) -> i8 {
    [9, 11, 0, 2, 4, 5, 7][usize::from(letter - b'A')]
}

/// What a sign after a note adds to it.
fn accidental(sign: u8) -> Option<i8> {
    match sign {
        b'#' | b'+' => Some(1),
        b'-' => Some(-1),
        _ => None,
    }
}

/// A value that must lie between two bounds.
fn within(value: impl Into<i32>, low: u8, high: u8) -> Result<u8> {
    let value = u8::try_from(value.into()).ok().filter(|value| (low..=high).contains(value));
    value.ok_or(Error::IllegalFunctionCall)
}
