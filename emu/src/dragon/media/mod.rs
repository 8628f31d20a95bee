//! Program files, as people save them.

mod binary;
mod cas;
mod foreign;

use std::sync::Arc;

use retick_basic::{Dialect, TapeContent, TapeFile};

use super::RAM;
use super::cassette::Cassette;
use super::sam::{CARTRIDGE, DEVICES};
use crate::board::Load;
use crate::{LoadError, Program};
use binary::{Image, Segment};

/// The room in the cartridge port's part of the memory map.
const CARTRIDGE_SIZE: usize = 0x4000;

/// What a program file amounts to.
pub struct Media {
    pub load: Load,
    pub cartridge: Option<Cartridge>,
    pub cassette: Cassette,
    /// The files on the tape after the first.
    pub files: Vec<TapeFile>,
}

impl Default for Media {
    fn default() -> Self {
        Load::Nothing.into()
    }
}

impl From<Load> for Media {
    fn from(load: Load) -> Self {
        Self { load, cartridge: None, cassette: Cassette::default(), files: Vec::new() }
    }
}

/// A ROM in the cartridge port.
pub struct Cartridge {
    pub image: Arc<[u8]>,
}

impl Cartridge {
    /// Whether it starts by FIRQ. The firmware itself finds one that begins with `DK`.
    pub fn starts_itself(&self) -> bool {
        !self.image.starts_with(b"DK")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Cassette,
    DragonDos,
    Decb,
    SRecords,
    Cartridge,
}

/// The format that a file's contents show.
fn signature(file: &[u8]) -> Option<Format> {
    [
        (binary::is_dragon_dos as fn(&[u8]) -> bool, Format::DragonDos),
        (binary::is_decb, Format::Decb),
        (binary::is_s_records, Format::SRecords),
        (cas::is_cas, Format::Cassette),
    ]
    .into_iter()
    .find_map(|(test, format)| test(file).then_some(format))
}

/// Whether a file is plainly for a Dragon.
pub fn claims(program: &Program) -> bool {
    let extension = program.extension();
    signature(&program.bytes).is_some()
        || match &*extension {
            "rom" => program.bytes.starts_with(b"DK"),
            "cas" => cas::read(&program.bytes).is_ok(),
            other => matches!(other, "ccc" | "dgn" | "s19" | "srec" | "mot"),
        }
}

/// Reads a program file of any format.
pub fn read(program: &Program) -> Result<Media, LoadError> {
    let file = &*program.bytes;
    let at_fault = |cause: String| LoadError::program(program, cause);
    if let Some(cause) = foreign::file(program) {
        return Err(at_fault(cause));
    }
    let format = match (signature(file), &*program.extension()) {
        (Some(format), _) => format,
        (None, "rom" | "ccc" | "dgn") => Format::Cartridge,
        (None, "cas") => Format::Cassette,
        (None, "s19" | "srec" | "mot") => Format::SRecords,
        (None, "bin") if file.first() == Some(&0) => Format::Decb,
        (None, "bin") => return Err(at_fault(binary::HEADERLESS.into())),
        (None, _) => return start(program, &TapeContent::Text(file.to_vec())),
    };
    match format {
        Format::Cartridge => cartridge(file).map_err(at_fault),
        Format::Decb => binary::decb(file).and_then(machine_code).map_err(at_fault),
        Format::SRecords => {
            let image = binary::s_records(file).map_err(|e| LoadError::listing(program, e))?;
            machine_code(image).map_err(at_fault)
        }
        Format::DragonDos => start(program, &binary::dragon_dos(file).map_err(at_fault)?),
        Format::Cassette => {
            let (first, files, tape) = cas::read(file).map_err(at_fault)?;
            Ok(Media { cassette: Cassette::new(tape), files, ..start(program, &first.content)? })
        }
    }
}

/// How to start the contents of one file.
fn start(program: &Program, content: &TapeContent) -> Result<Media, LoadError> {
    let at_fault = |cause: String| LoadError::program(program, cause);
    let listing = match content {
        TapeContent::Text(text) => Dialect::Dragon.tokenise(text),
        TapeContent::Tokenised(image) => Dialect::Dragon.read_image(image),
        TapeContent::Binary { entry, segments } => {
            let (entry, segments) =
                (segments.iter().find_map(hooked).unwrap_or(*entry), segments.clone());
            return machine_code(Image { segments, entry }).map_err(at_fault);
        }
    };
    let listing = listing.map_err(|error| LoadError::listing(program, error))?;
    match foreign::tokens(&listing).filter(|_| matches!(content, TapeContent::Tokenised(_))) {
        Some(cause) => Err(at_fault(cause)),
        None => Ok(Load::Basic(listing).into()),
    }
}

/// Where a file that starts itself is entered. It loads a jump over a hook that BASIC calls on
/// its way back to the prompt: next statement, character out, line in or character in.
fn hooked((start, bytes): &Segment) -> Option<u16> {
    [0x019A_u16, 0x0167, 0x0182, 0x016A].into_iter().find_map(|hook| {
        match *bytes.get(usize::from(hook.checked_sub(*start)?)..)? {
            [0x7E | 0xBD, high, low, ..] => Some(u16::from_be_bytes([high, low])),
            _ => None,
        }
    })
}

fn cartridge(file: &[u8]) -> Result<Media, String> {
    if !(1..=CARTRIDGE_SIZE).contains(&file.len()) {
        return Err(format!(
            "a Dragon cartridge holds 1 to {CARTRIDGE_SIZE} bytes, and this has {}",
            file.len()
        ));
    }
    // A small ROM does not see the upper address lines, so it repeats.
    let copies =
        if file.len().is_power_of_two() { CARTRIDGE_SIZE / file.len().max(2048) } else { 1 };
    let cartridge = Cartridge { image: file.repeat(copies).into() };
    let entry = if cartridge.starts_itself() { CARTRIDGE } else { CARTRIDGE + 2 };
    Ok(Media { cartridge: Some(cartridge), ..Load::Cartridge { entry }.into() })
}

fn machine_code(Image { mut segments, entry }: Image) -> Result<Media, String> {
    /// BASIC's stack and strings lie above this, until CLEAR moves them.
    const STACK: usize = 0x7E00;
    /// The lowest ceiling that leaves them room above the graphics pages.
    const LOWEST_CEILING: u16 = 0x2100;

    segments.retain(|(_, bytes)| !bytes.is_empty());
    let end_of = |(start, bytes): &Segment| usize::from(*start) + bytes.len();
    let lowest = segments.iter().map(|(start, _)| *start).min().ok_or("it holds no code")?;
    let end = segments.iter().map(end_of).max().unwrap_or_default();
    if lowest == CARTRIDGE && end <= usize::from(DEVICES) {
        let mut image = vec![0xFF; CARTRIDGE_SIZE];
        for (start, bytes) in &segments {
            image[usize::from(start - CARTRIDGE)..][..bytes.len()].copy_from_slice(bytes);
        }
        return cartridge(&image);
    }
    if end > RAM {
        return Err(format!(
            "it loads up to ${:04X}, and the RAM of a Dragon 32 ends at $7FFF: it may be for a \
             Dragon 64, or need assembling at a lower address",
            end - 1
        ));
    }
    let ceiling = segments.iter().filter(|&segment| end_of(segment) > LOWEST_CEILING.into());
    let prepare = match ceiling.map(|(start, _)| *start).min() {
        Some(start @ LOWEST_CEILING..) if end > STACK => format!("CLEAR200,{}", start - 1),
        _ => String::new(),
    };
    // Assemblers write an entry of zero when the source names none.
    let entry = if entry == 0 { segments[0].0 } else { entry };
    Ok(Load::Binary { prepare, segments, command: format!("EXEC{entry}"), entry }.into())
}
