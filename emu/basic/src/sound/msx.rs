//! Sound on the MSX.
//!
//! PLAY turns each voice's commands into notes in that voice's queue, and the kernel's interrupt
//! plays them; the kernel's `sound.asm` gives their form. The statement ends once its last note is
//! queued. A voice's settings stay in its block of the work area.

use super::{COMMANDS_A_STEP, accidental, semitone, within};
use crate::compile::Compiler;
use crate::compile::op::Op;
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::macro_language::Macro;
use crate::memory::msx::DAC;
use crate::number::{Kind, Number};
use crate::vm::{Flow, Text, Vm};

const STRTMS: u16 = 0x0099;
const BEEP: u16 = 0x00C0;

const PSG_SELECT: u8 = 0xA0;
const PSG_WRITE: u8 = 0xA1;
const PSG_MIXER: u8 = 7;

const QUEUES: u16 = 0xF3F3;
/// A bit for each voice that is playing.
const MUSICF: u16 = 0xFB3F;
/// How many statements are queued and not begun.
const PLYCNT: u16 = 0xFB40;
const VCBA: u16 = 0xFB41;
const VCB_SIZE: u16 = 37;

/// Offsets in a voice's block.
const OCTAVE: u16 = 15;
const LENGTH: u16 = 16;
const TEMPO: u16 = 17;
const VOLUME: u16 = 18;
const ENVELOPE: u16 = 19;

/// The bits of a note's amplitude byte, which a voice's block holds as it will next be queued.
const AMPLITUDE: u8 = 0x80;
const NEW_ENVELOPE: u8 = 0x40;
const SHAPED: u8 = 0x10;

const END_OF_MUSIC: u8 = 0xFF;
/// A voice's next command waits until its queue has this much room.
const ROOM: u8 = 8;

/// Frames in four minutes, which a whole note lasts at a tempo of 1. Like the international ROM,
/// this counts 50 a second at either frame rate.
const WHOLE_NOTE: u16 = 12_000;
const WHOLE_NOTE_STORED: [u8; 4] = [0x45, 0x12, 0, 0];
const SHORTEST_NOTE: u16 = 5;
/// The length of `N0`, whatever `L` says.
const NOTE_ZERO: u8 = 78;

/// The tone periods of octave 1: the PSG's 111,861 Hz over each frequency from C at 32.7 Hz.
const PERIODS: [u16; 12] = [3421, 3228, 3047, 2876, 2715, 2562, 2419, 2283, 2155, 2034, 1920, 1812];

/// What a PLAY statement has yet to queue.
#[derive(Clone, Debug, Default)]
pub(crate) struct Score {
    /// `None` once the voice's end is queued.
    voices: [Option<Macro>; 3],
    /// Whether the kernel has been told to play it.
    begun: bool,
}

impl Score {
    pub fn view(&self, out: &mut Vec<u8>) {
        out.push(self.begun.into());
        for voice in &self.voices {
            out.push(voice.is_some().into());
            voice.iter().for_each(|commands| commands.view(out));
        }
    }
}

pub(super) fn sound(vm: &mut Vm) -> Result<Flow> {
    let register = vm.byte_within(0, 0, 13)?;
    let value = vm.byte(1)?;
    vm.host.output(PSG_SELECT, register);
    // The mixer's top bits set the directions of the joystick ports.
    vm.host.output(PSG_WRITE, if register == PSG_MIXER { value & 0x3F | 0x80 } else { value });
    Ok(Flow::Done)
}

pub(super) fn beep(vm: &mut Vm) -> Result<Flow> {
    vm.call_guest(BEEP, &[]);
    Ok(Flow::Done)
}

pub(super) fn is_playing(vm: &mut Vm) -> Result<Flow> {
    let voices = match vm.byte_within(0, 0, 3)? {
        0 => 0b111,
        voice => 1 << (voice - 1),
    };
    let playing = vm.peek(MUSICF) & voices != 0;
    vm.whole(-i32::from(playing))
}

pub(super) fn compile_play(c: &mut Compiler) -> Result {
    c.expression()?;
    for _ in 1..3 {
        if c.eat(",") {
            if c.sees(",") {
                return Err(Error::Syntax);
            }
            c.expression()?;
        }
    }
    if !c.at_end() {
        return Err(Error::Syntax);
    }
    c.call(play)
}

fn play(vm: &mut Vm) -> Result<Flow> {
    let mut score = std::mem::take(&mut vm.state.score);
    if vm.phase() == 0 {
        score.begun = false;
        // Our arithmetic leaves the accumulator alone, where almost any statement would clear it.
        if !follows_play(vm) {
            vm.poke_all(DAC, &[0; 8]);
        }
        vm.charge(Cost::PlayVoice, vm.argument_count() as u32);
        for (index, voice) in score.voices.iter_mut().enumerate() {
            let text = if vm.given(index) { vm.argument(index).text()? } else { Text::default() };
            *voice = Some(Macro::new(text));
        }
    }
    vm.check_break()?;
    let mut obeyed = 0;
    for (number, commands) in (0..).zip(&mut score.voices) {
        obeyed += Voice(number).fill(vm, commands, COMMANDS_A_STEP - obeyed)?;
    }
    // The music begins in a step of its own, once the work of queueing it has been paid for.
    let flow = if obeyed > 0 && (!score.begun || obeyed == COMMANDS_A_STEP) {
        Flow::Again
    } else {
        if !std::mem::replace(&mut score.begun, true) {
            let queued = vm.peek(PLYCNT).wrapping_add(1);
            vm.poke(PLYCNT, queued);
            vm.call_guest(STRTMS, &[]);
        }
        if score.voices.iter().all(Option::is_none) {
            return Ok(Flow::Done);
        }
        if obeyed > 0 || vm.state.called { Flow::Again } else { Flow::Wait }
    };
    vm.state.score = score;
    Ok(flow)
}

/// Whether the statement before this one in the text is a PLAY.
fn follows_play(vm: &mut Vm) -> bool {
    let before = vm.code.ops[..vm.state.statement as usize].iter().rev().find_map(|op| match op {
        Op::Statement(statement) => Some(statement.address),
        _ => None,
    });
    let word = |address| vm.dialect.keyword(vm.ram().from(address).trim_ascii_start());
    before.and_then(word).is_some_and(|(word, _)| word == "PLAY")
}

/// One of the three voices, from 0.
#[derive(Clone, Copy)]
struct Voice(u16);

impl Voice {
    /// Obeys commands while the queue has room, up to a limit, and says how many.
    fn fill(self, vm: &mut Vm, rest: &mut Option<Macro>, limit: usize) -> Result<usize> {
        let mut obeyed = 0;
        while let Some(commands) = rest.as_mut().filter(|_| obeyed < limit)
            && self.room(vm) >= if commands.is_finished() { 1 } else { ROOM }
        {
            obeyed += 1;
            match commands.command(vm)? {
                Some(letter) => self.obey(vm, commands, letter)?,
                None => {
                    self.queue(vm, &[END_OF_MUSIC]);
                    *rest = None;
                }
            }
        }
        Ok(obeyed)
    }

    fn obey(self, vm: &mut Vm, commands: &mut Macro, letter: u8) -> Result {
        vm.charge(Cost::PlayCommand, 1);
        match letter {
            b'X' => Ok(()),
            b'A'..=b'G' => {
                let shift = commands.peek(vm).and_then(accidental);
                if shift.is_some() {
                    commands.next(vm);
                }
                // C flat and B sharp stay in their octave.
                let note = (semitone(letter) + shift.unwrap_or(0)).rem_euclid(12) as u8;
                let (octave, frames) = (self.get(vm, OCTAVE), self.length(vm, commands)?);
                self.note(vm, commands, frames, Some(period(octave.wrapping_sub(1), note)));
                Ok(())
            }
            b'R' => {
                let length = within(operand(vm, commands)?.unwrap_or(4), 1, 64)?;
                let frames = self.frames(vm, length);
                self.note(vm, commands, frames, None);
                Ok(())
            }
            b'N' => {
                let (frames, tone) = match within(operand(vm, commands)?.unwrap_or(-1), 0, 96)? {
                    0 => (self.frames(vm, NOTE_ZERO), None),
                    note => (self.length(vm, commands)?, Some(period(note / 12, note % 12))),
                };
                self.note(vm, commands, frames, tone);
                Ok(())
            }
            _ => {
                let value = operand(vm, commands)?;
                self.set(vm, letter, value)
            }
        }
    }

    /// A setting with no number takes its first value again.
    fn set(self, vm: &mut Vm, letter: u8, value: Option<i16>) -> Result {
        let volume = self.get(vm, VOLUME);
        let pending = volume & NEW_ENVELOPE;
        let (field, value) = match letter {
            b'O' => (OCTAVE, within(value.unwrap_or(4), 1, 8)?),
            b'L' => (LENGTH, within(value.unwrap_or(4), 1, 64)?),
            b'T' => (TEMPO, within(value.unwrap_or(120), 32, 255)?),
            b'V' => (VOLUME, pending | within(value.unwrap_or(8), 0, 15)?),
            b'S' => (VOLUME, pending | SHAPED | within(value.unwrap_or(1), 0, 15)?),
            b'M' if value != Some(0) => {
                let (address, period) = (self.field(ENVELOPE), value.unwrap_or(255) as u16);
                let changed = vm.peek_word(address) != period;
                vm.poke_word(address, period);
                (VOLUME, if changed { volume | NEW_ENVELOPE } else { volume })
            }
            _ => return Err(Error::IllegalFunctionCall),
        };
        vm.poke(self.field(field), value);
        Ok(())
    }

    /// Passes a note's length, for which 0 or nothing means the voice's own, and gives it in frames.
    fn length(self, vm: &mut Vm, commands: &mut Macro) -> Result<u16> {
        let has_length = matches!(commands.peek(vm), Some(b'0'..=b'9' | b';'));
        let given = if has_length { commands.number(vm)? } else { None };
        let length = within(given.unwrap_or(0), 0, 64)?;
        let length = if length == 0 { self.get(vm, LENGTH) } else { length };
        Ok(self.frames(vm, length))
    }

    fn frames(self, vm: &mut Vm, length: u8) -> u16 {
        let rate = (u16::from(length) * u16::from(self.get(vm, TEMPO))).max(1);
        charge_division(vm, rate);
        WHOLE_NOTE / rate
    }

    /// Passes any dots, and queues a note or a rest.
    fn note(self, vm: &mut Vm, commands: &mut Macro, mut frames: u16, tone: Option<u16>) {
        vm.charge(Cost::PlayNote, 1);
        let mut half = frames;
        while commands.eat(vm, b'.') {
            frames += half.div_ceil(2);
            half /= 2;
        }
        let mut note = Vec::from(frames.max(SHORTEST_NOTE).to_be_bytes());
        let volume = if tone.is_some() { self.get(vm, VOLUME) } else { 0 };
        note.push(AMPLITUDE | volume);
        if volume & NEW_ENVELOPE != 0 {
            note.extend(vm.peek_word(self.field(ENVELOPE)).to_be_bytes());
            vm.poke(self.field(VOLUME), volume & !NEW_ENVELOPE);
        }
        note.extend(tone.into_iter().flat_map(u16::to_be_bytes));
        note[0] = note[0] & 0x1F | (note.len() as u8 - 2) << 5;
        self.queue(vm, &note);
    }

    fn field(self, offset: u16) -> u16 {
        VCBA + VCB_SIZE * self.0 + offset
    }

    fn get(self, vm: &mut Vm, offset: u16) -> u8 {
        vm.peek(self.field(offset))
    }

    /// The address and the contents of the voice's entry in the table of queues.
    fn entry(self, vm: &mut Vm) -> (u16, [u8; 6]) {
        let address = vm.peek_word(QUEUES).wrapping_add(6 * self.0);
        (address, vm.ram().array(address))
    }

    fn room(self, vm: &mut Vm) -> u8 {
        let (_, [put, get, _, mask, ..]) = self.entry(vm);
        get.wrapping_sub(put).wrapping_sub(1) & mask
    }

    fn queue(self, vm: &mut Vm, bytes: &[u8]) {
        vm.charge(Cost::PlayByte, bytes.len() as u32);
        let (entry, [mut put, _, _, mask, low, high]) = self.entry(vm);
        for &byte in bytes {
            put = put.wrapping_add(1) & mask;
            vm.poke(u16::from_le_bytes([low, high]).wrapping_add(put.into()), byte);
        }
        vm.poke(entry, put);
    }
}

/// The stock ROM finds a note's frames by dividing floats. Its dividend keeps the last digits of
/// whatever was in the accumulator, so that one inexact quotient slows those after it.
fn charge_division(vm: &mut Vm, rate: u16) {
    let mut dividend: [u8; 8] = vm.ram().array(DAC);
    dividend[..4].copy_from_slice(&WHOLE_NOTE_STORED);
    let dividend = Number::from_bytes(Kind::Double, dividend);
    if let Ok(quotient) = vm.divide(dividend, Number::whole(vm.dialect, rate.into())) {
        vm.poke_all(DAC, &quotient.to_bytes());
    }
}

/// Passes the number of a command that is not a note. Whatever follows it but a letter is read as
/// one, so that `R.` is `R0.`.
fn operand(vm: &mut Vm, commands: &mut Macro) -> Result<Option<i16>> {
    let is_there = commands.peek(vm).is_some_and(|next| !next.is_ascii_alphabetic());
    Ok(commands.number(vm)?.or(is_there.then_some(0)))
}

/// The tone period of a note, this many octaves above the lowest, to the nearest whole number.
fn period(octaves: u8, note: u8) -> u16 {
    ((2 * PERIODS[usize::from(note)]) >> octaves.min(15)).div_ceil(2)
}
