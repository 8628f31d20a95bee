//! What the board knows of its firmware: the image, its landmarks, and the documented work area,
//! which the stock ROMs, C-BIOS and the built-in kernel share.

use std::sync::Arc;

use retick_basic::Dialect;
use retick_cpu::Privacy;

use super::entries::PRIVACY;
use super::keys::ROWS;
use super::vdp::{Display, Mode};
use crate::board::{Board, Landmarks};
use crate::{Key, LoadError, Region, Setup};

pub(super) const KERNEL: &[u8] = include_bytes!("kernel/kernel.rom");

const LEN: usize = 0x8000;
/// Bit 7 of this byte of the ROM says that the machine runs at 50 Hz.
const IDBYT0: usize = 0x2B;
/// The low half of this one is zero for a Japanese keyboard.
const IDBYT1: usize = 0x2C;
/// This one says which generation it is, from 0 for the MSX1.
const IDBYT2: usize = 0x2D;

const LINLEN: usize = 0xF3B0;
const CSRY: usize = 0xF3DC;
const CSRX: usize = 0xF3DD;
const ERRLIN: usize = 0xF6B3;
/// The file that BASIC is reading, or zero.
const PTRFIL: usize = 0xF864;
/// The character under the cursor.
const CODSAV: usize = 0xFBCC;
const NEWKEY: usize = 0xFBE5;
pub(super) const JIFFY: usize = 0xFC9E;

/// The hooks that BASIC calls before it prints an error, and before it reads a command.
const H_ERRP: u16 = 0xFEFD;
const H_MAIN: u16 = 0xFF0C;

/// The character whose pattern the firmware redraws as its cursor.
const CURSOR: u8 = 0xFF;

const JP: u8 = 0xC3;

pub(super) struct Firmware {
    pub image: Arc<[u8]>,
    pub landmarks: Landmarks,
    /// Code at which a program that knows a stock ROM would expect something else.
    pub privacy: Option<&'static Privacy>,
}

impl Firmware {
    pub fn of(setup: &Setup) -> Result<Self, LoadError> {
        let Some(image) = setup.rom.clone() else { return Ok(Self::built_in(setup.region)) };
        if let Some(problem) = problem(&image) {
            return Err(LoadError::Machine(format!(
                "{problem}; --rom takes the 32 KiB main ROM of an MSX1, or leave it out to use \
                 the built-in firmware"
            )));
        }
        let landmarks = Landmarks {
            line: Some((0x462B, "hl")),
            statement: Some(0xFF3E),
            prompt: Some(H_MAIN),
            error: Some(H_ERRP),
            ..Landmarks::default()
        };
        Ok(Self { image, landmarks, privacy: None })
    }

    /// The command that calls machine code, as the international keys that type it here.
    pub fn command_to_call(&self, entry: u16) -> String {
        // An IF takes the result without a variable, which could lie under the code.
        let command = format!("defusr={entry}:if usr(0) then rem");
        let japanese = |character| match character {
            '=' => '_',
            ':' => '\'',
            '(' => '*',
            ')' => '(',
            other => other,
        };
        if self.image[IDBYT1] & 0x0F == 0 {
            command.chars().map(japanese).collect()
        } else {
            command
        }
    }

    fn built_in(region: Region) -> Self {
        let mut image = KERNEL.to_vec();
        image[IDBYT0] |= u8::from(region == Region::Pal) << 7;
        let landmarks = Landmarks {
            gate: Some(Dialect::Msx.gate()),
            door: Some(0x3F15),
            lacking: Some(0x4003),
            ..Landmarks::default()
        };
        Self { image: image.into(), landmarks, privacy: Some(&PRIVACY) }
    }
}

/// Why an image cannot be an MSX1's main ROM.
fn problem(image: &[u8]) -> Option<String> {
    const DI: u8 = 0xF3;
    // A 6809 starts from the address in the last two bytes, which lies in the Dragon's ROM.
    let resets_into_dragon_rom = matches!(image, [.., 0x80..0xC0, _]);
    Some(match image.len() {
        _ if image.starts_with(b"AB") => {
            "this ROM is a cartridge, to be given as the program".into()
        }
        0x4000 if resets_into_dragon_rom => "this ROM looks like one for --machine dragon".into(),
        LEN if !matches!(image, [DI | JP, ..]) => {
            "this ROM does not start as an MSX BIOS does".into()
        }
        LEN if image[IDBYT2] != 0 => "this ROM is for an MSX2 or later".into(),
        LEN => return None,
        len => format!("this ROM has {len} bytes"),
    })
}

pub(super) fn word(ram: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([ram[at], ram[at + 1]])
}

pub(super) fn key_seen(ram: &[u8], key: Key) -> bool {
    let (row, column) = (usize::from(key.0 / 8), key.0 % 8);
    row < ROWS && ram[NEWKEY + row] >> column & 1 == 0
}

/// Whether BASIC is at `H.MAIN` for the next line of a text file, and so not at its prompt.
#[inline]
pub(super) fn is_loading(ram: &[u8], address: u16) -> bool {
    address == H_MAIN && word(ram, PTRFIL) != 0
}

/// At `H.ERRP`, which is not called for an error that ON ERROR catches, the code is in E.
pub(super) fn error_code(board: &dyn Board) -> Option<u8> {
    board.cpu().register("de").map(|de| de as u8)
}

/// It is not the current line when a handler gives up with ON ERROR GOTO 0.
pub(super) fn error_line(ram: &[u8]) -> Option<u16> {
    Some(word(ram, ERRLIN)).filter(|&line| line != u16::MAX)
}

pub(super) fn lacking(board: &dyn Board) -> u16 {
    board.cpu().register("hl").unwrap_or_default()
}

/// Rows of text on the screen.
pub(super) const SCREEN_ROWS: usize = 24;

/// Replaces `text` with a row of the name table, right-trimmed and without the cursor.
pub(super) fn screen_row(display: &Display, ram: &[u8], row: usize, text: &mut String) {
    text.clear();
    if row >= SCREEN_ROWS {
        return;
    }
    let names = display.names(row);
    match display.mode() {
        Mode::Text | Mode::Graphics1 => {
            let cursor = cursor(names, row, ram);
            for (column, &name) in names.iter().enumerate() {
                match cursor.filter(|&(at, _)| at == column).map_or(name, |(_, hidden)| hidden) {
                    0 | CURSOR => text.push(' '),
                    name @ 0x20..0x80 => text.push(name.into()),
                    // BASIC takes two codes to print each of the first 32 patterns.
                    name @ ..0x20 => *text += &Dialect::Msx.decode(&[1, name + 0x40]),
                    name => *text += &Dialect::Msx.decode(&[name]),
                }
            }
        }
        // Tiles are taken to be ASCII where they could be. Names that count up make a bitmap.
        Mode::Graphics2 if names.windows(2).any(|pair| pair[1] != pair[0].wrapping_add(1)) => {
            let legible = |&name: &u8| if name.is_ascii_graphic() { name.into() } else { ' ' };
            text.extend(names.iter().map(legible));
        }
        _ => {}
    }
    text.truncate(text.trim_end().len());
}

/// The column at which the cursor is drawn in this row, and the character that it hides.
fn cursor(names: &[u8], row: usize, ram: &[u8]) -> Option<(usize, u8)> {
    let margin = names.len().checked_sub(ram[LINLEN].into())?.div_ceil(2);
    let column = (margin + usize::from(ram[CSRX])).checked_sub(1)?;
    let is_drawn = usize::from(ram[CSRY]) == row + 1 && names.get(column) == Some(&CURSOR);
    is_drawn.then_some((column, ram[CODSAV]))
}
