//! The cassette recorder: loading programs and memory, finding data files, and the motor.
//!
//! The tape holds the files that follow the program in its `.cas`, and only moves forward. Each
//! statement takes about as long as the tape would, with interrupts off. Where the stock ROM would
//! wait for ever for a file that is not there, this stops the program. The record key is never
//! down: saving takes its time and keeps nothing, as it does on a stock ROM here.

mod dragon;
mod msx;

use std::sync::Arc;

use retick_cpu::Cycles;

use crate::compile::Compiler;
use crate::error::{Error, Result};
use crate::language::Compile;
use crate::vm::{Flow, Vm};
use crate::{Dialect, Listing, TapeContent};

pub(crate) fn statement(c: &mut Compiler, word: &str) -> Option<Compile> {
    if c.is_msx() { msx::statement(c, word) } else { dragon::statement(word) }
}

/// The cycles that the tape takes: for a file's header, before each block of it, and for a byte.
struct Pace {
    header: u64,
    block: u64,
    byte: u64,
}

impl Pace {
    fn reading(vm: &Vm) -> Self {
        match vm.dialect {
            Dialect::Msx => Self { header: 24_400_000, block: 7_800_000, byte: 16_400 },
            Dialect::Dragon => Self { header: 1_000_000, block: 1_400_000, byte: 4_800 },
        }
    }

    fn recording(vm: &Vm) -> Self {
        match vm.dialect {
            Dialect::Msx => Self { header: 27_600_000, block: 9_700_000, byte: 32_900 },
            Dialect::Dragon => Self { header: 1_220_000, block: 1_110_000, byte: 6_100 },
        }
    }

    fn pass(&self, vm: &mut Vm, [headers, blocks, bytes]: [usize; 3]) {
        let parts = [(self.header, headers), (self.block, blocks), (self.byte, bytes)];
        vm.delay_deaf(Cycles(parts.iter().map(|&(each, count)| each * count as u64).sum()));
    }
}

/// The bytes in a block of a text file, before each of which the motor stops.
pub(crate) const BLOCK: usize = 256;

/// Lets a file pass the head.
fn play(vm: &mut Vm, content: &TapeContent) {
    let (blocks, bytes) = match content {
        TapeContent::Tokenised(image) => (1, image.len()),
        TapeContent::Text(text) if vm.is_msx() => {
            (text.len() / BLOCK + 1, (text.len() + 1).next_multiple_of(BLOCK))
        }
        TapeContent::Text(text) => (text.len().div_ceil(BLOCK) + 1, text.len()),
        TapeContent::Binary { segments, .. } => (1, segments.iter().map(|it| it.1.len()).sum()),
    };
    Pace::reading(vm).pass(vm, [1, blocks, bytes]);
}

/// Takes the time to record so many headers, blocks and bytes.
pub(crate) fn record(vm: &mut Vm, counts: [usize; 3]) {
    Pace::recording(vm).pass(vm, counts);
}

/// Plays to the end of the next `wanted` file with this name, or with any if it is empty.
fn find(vm: &mut Vm, name: &[u8], wanted: fn(&TapeContent) -> bool) -> Result<TapeContent> {
    let longest = if vm.is_msx() { 6 } else { 8 };
    let name = name[..name.len().min(longest)].trim_ascii_end();
    let tape = vm.state.tape.clone();
    if vm.is_msx() {
        msx::stop_motor(vm)
    } else {
        dragon::stop_motor(vm)
    }
    let reached = vm.host.peripherals.files_reached(vm.host.bus);
    vm.state.files_played = vm.state.files_played.max(reached);
    for file in tape.iter().skip(vm.state.files_played) {
        play(vm, &file.content);
        vm.state.files_played += 1;
        vm.host.peripherals.wind_tape(vm.host.bus, vm.state.files_played);
        if wanted(&file.content) && (name.is_empty() || name == file.name) {
            if !vm.is_msx() {
                dragon::note_header(vm, file);
            }
            return Ok(file.content.clone());
        }
    }
    Err(Error::NotOnTape)
}

/// The next text file with this name. The MSX passes over other kinds, and the Dragon objects.
fn find_text(vm: &mut Vm, name: &[u8]) -> Result<Vec<u8>> {
    let wanted = if vm.is_msx() { msx::is_text } else { dragon::is_any };
    match find(vm, name, wanted)? {
        TapeContent::Text(text) => Ok(text),
        _ => Err(Error::BadFileMode),
    }
}

/// The contents of a data file, for OPEN.
pub(crate) fn open(vm: &mut Vm, name: &[u8]) -> Result<Arc<[u8]>> {
    find_text(vm, name).map(Arc::from)
}

/// The program that a file holds.
fn listing(vm: &mut Vm, content: &TapeContent) -> Result<Listing> {
    /// `Direct statement in file`, and `?DS ERROR`.
    const UNNUMBERED: [Error; 2] = [Error::Code(57), Error::Code(50)];
    let unnumbered = UNNUMBERED[usize::from(!vm.is_msx())];
    match content {
        TapeContent::Tokenised(image) => vm.dialect.read_image(image).map_err(|_| Error::DeviceIo),
        TapeContent::Text(text) => vm.dialect.tokenise(text).map_err(|_| unnumbered),
        TapeContent::Binary { .. } => Err(Error::BadFileMode),
    }
}

/// Replaces the program, and runs it or goes back to the prompt.
fn replace_program(vm: &mut Vm, listing: &Listing, run: bool) -> Result<Flow> {
    vm.load_program(listing)?;
    if run {
        vm.run(None)?;
    } else {
        vm.stop();
    }
    Ok(Flow::Done)
}

/// Writes a binary file's bytes as the CPU would.
fn load_memory(vm: &mut Vm, start: u16, bytes: &[u8]) {
    (start..=u16::MAX).zip(bytes).for_each(|(address, &byte)| vm.host.write(address, byte));
    vm.forget_variables();
}

fn save_program(vm: &mut Vm) -> Result<Flow> {
    vm.optional(0, Vm::text)?;
    let length = vm.program().lines.iter().map(|line| line.tokens.len() + 5).sum();
    record(vm, [1, 1, length]);
    Ok(Flow::Done)
}

/// Takes a name, and the first and last addresses.
fn save_memory(vm: &mut Vm) -> Result<Flow> {
    vm.text(0)?;
    let (first, last) = (vm.address(1)?, vm.address(2)?);
    if last < first && !vm.is_msx() {
        return Err(Error::IllegalFunctionCall);
    }
    record(vm, [1, 1, usize::from(last.saturating_sub(first)) + 1]);
    Ok(Flow::Done)
}
