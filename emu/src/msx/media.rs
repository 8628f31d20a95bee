//! Tells what a program file is, and makes of it what an MSX is given: a cartridge, a tape, and
//! something to load at the prompt. Contents decide; the name helps only where they cannot.

use retick_basic::{Dialect, Listing, ListingError, TapeContent, TapeFile};

use super::cartridge::{self, Cartridge};
use super::cassette::Cassette;
use super::firmware::Firmware;
use super::msx2;
use super::tape::{self, Tape};
use crate::board::Load;
use crate::{LoadError, Program};

/// The first byte of a file that SAVE or BSAVE wrote on disk.
const SAVED: u8 = 0xFF;
const BSAVED: u8 = 0xFE;

/// Where RAM begins while BASIC runs.
const BASIC_RAM: u16 = 0x8000;

pub(super) struct Media {
    pub cartridge: Option<Cartridge>,
    pub cassette: Cassette,
    /// The files that the cassette has yet to play.
    pub files: Vec<TapeFile>,
    pub load: Load,
    pub warning: Option<String>,
}

impl Default for Media {
    fn default() -> Self {
        Load::Nothing.into()
    }
}

impl From<Load> for Media {
    fn from(load: Load) -> Self {
        Self {
            cartridge: None,
            cassette: Cassette::default(),
            files: Vec::new(),
            load,
            warning: None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Cartridge,
    Tape,
    Binary,
    Tokenised,
}

/// The MSX format whose signature the file has.
fn format(program: &Program) -> Option<Format> {
    let bytes = &*program.bytes;
    let is_binary = || bytes.contains(&0);
    match *bytes {
        _ if bytes.starts_with(&tape::MARK) => Some(Format::Tape),
        [b'A', b'B', ..] if is_binary() => Some(Format::Cartridge),
        _ if cartridge::has_header(bytes) && bytes.len().is_multiple_of(0x2000) && is_binary() => {
            Some(Format::Cartridge)
        }
        [SAVED, low, high, ..] if is_first_link(bytes, u16::from_le_bytes([low, high])) => {
            Some(Format::Tokenised)
        }
        [BSAVED, ..] if tape::binary(&bytes[1..]).is_some() => Some(Format::Binary),
        _ if cartridge::has_header(bytes) && is_rom_name(program) => Some(Format::Cartridge),
        _ => None,
    }
}

fn is_rom_name(program: &Program) -> bool {
    matches!(&*program.extension(), "rom" | "mx1" | "mx2")
}

/// Whether a word links an MSX program's first line. Other BASICs put the file's length there.
fn is_first_link(file: &[u8], link: u16) -> bool {
    link >= BASIC_RAM && usize::from(link.swap_bytes()) + 3 != file.len()
}

pub(super) fn claims(program: &Program) -> bool {
    format(program).is_some()
}

pub(super) fn read(program: &Program, firmware: &Firmware) -> Result<Media, LoadError> {
    let at_fault = |cause: String| LoadError::program(program, cause);
    let bytes = &*program.bytes;
    if program.extension() == "mx2" {
        return Err(at_fault(for_msx2("its name ends in .mx2")));
    }
    match format(program) {
        Some(Format::Cartridge) => {
            let cartridge = Cartridge::new(program).map_err(at_fault)?;
            let load = cartridge.entry().map_or(Load::Nothing, |entry| Load::Cartridge { entry });
            Ok(Media { cartridge: Some(cartridge), ..load.into() })
        }
        Some(Format::Tape) => {
            let mut tape = Tape::new(bytes);
            let no_file = || Err("the tape has no file that BASIC can load".into());
            let first = tape.next_file().unwrap_or_else(no_file).map_err(at_fault)?;
            let (cassette, files) = tape.rest();
            Ok(Media { cassette, files, ..load(program, first.content, firmware)? })
        }
        Some(Format::Binary) => {
            let content = tape::binary(&bytes[1..]).expect("the format was checked");
            load(program, content, firmware)
        }
        Some(Format::Tokenised) => basic(program, Dialect::Msx.read_image(&bytes[1..])),
        None => match foreign(program) {
            Some(what) => Err(at_fault(what.into())),
            None => basic(program, Dialect::Msx.tokenise(bytes)),
        },
    }
}

/// What a file is, if it is in no MSX format and is no listing.
fn foreign(program: &Program) -> Option<&'static str> {
    Some(match (&*program.bytes, &*program.extension()) {
        ([0x55, 0x55 | 0x3C, ..], _) => "this is a Dragon or CoCo tape, not an MSX one",
        ([0x55, _, _, _, _, _, _, _, 0xAA, ..], _) => "this is a DragonDOS file, not an MSX one",
        ([b'S', b'0' | b'1', ..], _) => "these are Motorola S-records, which an MSX cannot load",
        // UTF-16 text, which the tokeniser answers for.
        ([0xFF, 0xFE, ..] | [0xFE, 0xFF, ..], "bas" | "asc" | "txt") => return None,
        ([SAVED, 0, 0], _) => "this saved program has no lines",
        ([SAVED, ..], _) if !is_rom_name(program) => {
            "this program was tokenised by another BASIC, such as the CoCo's or GW-BASIC; save it \
             as text"
        }
        ([BSAVED, ..], _) if !is_rom_name(program) => {
            "this BSAVE file is shorter than its header says; use a whole copy"
        }
        (_, "com") => "this is an MSX-DOS program, and the MSX1 here has no disk drive",
        (_, "rom" | "mx1" | "ccc") => {
            "this is not an MSX cartridge, which has an `AB` header; a BIOS belongs after --rom"
        }
        (_, "cas") => "this is not an MSX tape: it does not start with the mark of a block",
        (_, "bin") => "this is not an MSX binary: it lacks the seven-byte header that BSAVE writes",
        _ => return None,
    })
}

fn load(program: &Program, content: TapeContent, firmware: &Firmware) -> Result<Media, LoadError> {
    match content {
        TapeContent::Tokenised(image) => basic(program, Dialect::Msx.read_image(&image)),
        TapeContent::Text(text) => basic(program, Dialect::Msx.tokenise(&text)),
        TapeContent::Binary { entry, segments } => {
            let start = segments[0].0;
            if start < BASIC_RAM {
                let cause = format!(
                    "it loads at ${start:04X}, where BASIC has no RAM, so it is probably a saved \
                     screen, or needs an offset; give the program that loads it"
                );
                return Err(LoadError::program(program, cause));
            }
            let entry = if entry == 0 { start } else { entry };
            let command = firmware.command_to_call(entry);
            Ok(Load::Binary { prepare: String::new(), segments, command, entry }.into())
        }
    }
}

fn basic(program: &Program, read: Result<Listing, ListingError>) -> Result<Media, LoadError> {
    let listing = read.map_err(|error| LoadError::listing(program, error))?;
    let warning = match msx2::sign(&listing) {
        Some(sign) if sign.certain => {
            return Err(LoadError::program(program, for_msx2(&sign.what)));
        }
        sign => sign.map(|sign| {
            format!("{}, which needs an MSX2, and retick emulates the MSX1", sign.what)
        }),
    };
    Ok(Media { warning, ..Load::Basic(listing).into() })
}

fn for_msx2(why: &str) -> String {
    format!("this is an MSX2 program ({why}), and retick emulates the MSX1")
}
