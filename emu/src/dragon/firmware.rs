//! The 16 KiB of firmware, and the places at which it shows what it is doing.

use std::sync::Arc;

use retick_basic::Dialect;
use retick_cpu::{Memory, Privacy};

use super::entries::PRIVACY;
use super::sam::ROM;
use crate::LoadError;
use crate::board::Landmarks;

const SIZE: usize = 0x4000;

/// The built-in kernel, assembled from `kernel/kernel.asm`.
pub const KERNEL: &[u8; SIZE] = include_bytes!("kernel/kernel.rom");

/// The device that BASIC is using: 0 for the screen and keyboard.
pub const DEVICE: u16 = 0x006F;
/// The clock word.
pub const TIMER: u16 = 0x0112;
/// The rows that the last scan found in each column of the keyboard, with 0 for a key down.
pub const ROLLOVER: u16 = 0x0152;

const BUILT_IN: Landmarks = Landmarks {
    gate: Some(Dialect::Dragon.gate()),
    door: Some(0x8055),
    lacking: Some(0x8043),
    line: None,
    statement: None,
    prompt: None,
    error: None,
};

/// The error is the documented entry that comes after the program's own hooks have had it.
const STOCK: Landmarks = Landmarks {
    gate: None,
    door: None,
    lacking: None,
    line: Some((0x84BF, "d")),
    statement: Some(0x019A),
    prompt: Some(0x837A),
    error: Some(0x835E),
};

/// A firmware image that fits the machine.
pub struct Rom {
    pub image: Arc<[u8]>,
    pub landmarks: Landmarks,
    /// Code at which a program that knows the stock ROM would expect something else.
    pub privacy: Option<&'static Privacy>,
}

impl Rom {
    /// The user's ROM, or else the built-in kernel.
    pub fn new(image: Option<&Arc<[u8]>>) -> Result<Self, LoadError> {
        let Some(image) = image else {
            return Ok(Self {
                image: Arc::new(*KERNEL),
                landmarks: BUILT_IN,
                privacy: Some(&PRIVACY),
            });
        };
        if let Some(cause) = unfit(image) {
            return Err(LoadError::Machine(format!(
                "{cause}: give the Dragon 32's 16 KiB BASIC ROM, or leave out --rom"
            )));
        }
        let landmarks = if has_basic(image) { STOCK } else { Landmarks::default() };
        Ok(Self { image: image.clone(), landmarks, privacy: None })
    }
}

fn unfit(image: &[u8]) -> Option<String> {
    let size = image.len();
    match *image {
        // DI and JP, with which every MSX BIOS starts.
        [0xF3, 0xC3, ..] => Some("this ROM is for an MSX (--machine msx)".into()),
        _ if size != SIZE => Some(format!("this ROM has {size} bytes, not {SIZE}")),
        [.., high, low] if !(ROM..u16::MAX).contains(&u16::from_be_bytes([high, low])) => {
            Some("this ROM does not end with a 6809 reset vector that leads into it".into())
        }
        _ => None,
    }
}

/// Whether a ROM has the documented jump table and RAM vectors of Dragon BASIC. Any other is a
/// program in its own right, in which BASIC's landmarks would mean nothing.
fn has_basic(image: &[u8]) -> bool {
    const JMP: u8 = 0x7E;
    const IRQ_VECTOR: usize = 0x3FF8;
    image.iter().step_by(3).take(14).all(|&opcode| opcode == JMP)
        && image[IRQ_VECTOR..].starts_with(&[0x01, 0x0C])
}

/// The address of the cell on which the cursor flashes, while either firmware waits for a key.
pub fn cursor(memory: &Memory, stack: u16) -> Option<u16> {
    const CURSOR: u16 = 0x0088;
    /// The return address that the wait leaves on the stack.
    const WAITING: u16 = 0xB507;
    /// The most that a key scan and an interrupt push above it.
    const DEPTH: u16 = 40;
    let word = |address: u16| u16::from_be_bytes(memory.peek_array(address));
    (0..DEPTH).any(|depth| word(stack.wrapping_add(depth)) == WAITING).then(|| word(CURSOR))
}
