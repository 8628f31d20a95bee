//! ROM cartridges: where a plain one lies, and how the others switch banks.
//!
//! The firmware looks at `$4000` and `$8000` for a header: `AB`, and the addresses of the code
//! that starts the cartridge, of two extensions to BASIC, and of a BASIC program.
//!
//! | Mapper | Bank | Windows | Selected by a write to | At power-on |
//! |---|---|---|---|---|
//! | ASCII8 | 8 KiB | `$4000`, `$6000`, `$8000`, `$A000` | `$6000`, `$6800`, `$7000`, `$7800` | 0 0 0 0 |
//! | ASCII16 | 16 KiB | `$4000`, `$8000` | `$6000`, `$7000` | 0 0 |
//! | Konami | 8 KiB | `$6000`, `$8000`, `$A000` | anywhere in the window | 1 2 3 |
//! | Konami SCC | 8 KiB | `$4000`, `$6000`, `$8000`, `$A000` | `$5000`, `$7000`, `$9000`, `$B000` | 0 1 2 3 |
//!
//! Each register given by one address answers to 2 KiB from it. The SCC's sound is not emulated.

use std::ops::Range;
use std::sync::Arc;

use super::slots::PAGE;
use crate::Program;

/// The smallest part of the address space that a cartridge switches.
pub(super) const WINDOW: usize = 0x2000;

/// The windows in which banks appear.
const BANKED: Range<usize> = 2..6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mapper {
    Ascii8,
    Ascii16,
    Konami,
    KonamiScc,
}

impl Mapper {
    /// In the order of preference, when code suits several equally.
    const ALL: [Self; 4] = [Self::Ascii16, Self::Konami, Self::Ascii8, Self::KonamiScc];

    /// What stands for it between brackets in a file's name, and its signature in a ROM.
    fn labels(self) -> (&'static [&'static str], &'static [u8]) {
        match self {
            Self::Ascii8 => (&["ascii8", "asc8", "ascii8k"], b"ROM_AS8 "),
            Self::Ascii16 => (&["ascii16", "asc16", "ascii16k"], b"ROM_AS16"),
            Self::Konami => (&["konami", "konami4"], b"ROM_KON4"),
            Self::KonamiScc => (&["konamiscc", "konami5", "scc"], b"ROM_KON5"),
        }
    }

    /// The addresses by which programs usually reach its registers.
    fn usual_addresses(self) -> &'static [u16] {
        match self {
            Self::Ascii8 => &[0x6000, 0x6800, 0x7000, 0x7800],
            Self::Ascii16 => &[0x6000, 0x7000, 0x77FF],
            Self::Konami => &[0x4000, 0x6000, 0x8000, 0xA000],
            Self::KonamiScc => &[0x5000, 0x7000, 0x9000, 0xB000],
        }
    }

    /// The register that a write to `address` reaches.
    fn register(self, address: u16) -> Option<usize> {
        let address = usize::from(address);
        match (self, address) {
            (Self::Ascii8, 0x6000..0x8000) => Some(address >> 11 & 3),
            (Self::Ascii16, 0x6000..0x6800) => Some(0),
            (Self::Ascii16, 0x7000..0x7800) => Some(1),
            (Self::Konami, 0x6000..0xC000) => Some(address / WINDOW - BANKED.start),
            (Self::KonamiScc, 0x4000..0xC000) if address & 0x1800 == 0x1000 => {
                Some(address / WINDOW - BANKED.start)
            }
            _ => None,
        }
    }

    fn windows_in_a_bank(self) -> usize {
        if self == Self::Ascii16 { 2 } else { 1 }
    }

    /// The mapper that the file's name or its signature gives.
    fn declared(program: &Program) -> Option<Self> {
        let tags = name_tags(&program.name);
        let named = |mapper: &Self| tags.iter().any(|tag| mapper.labels().0.contains(&&**tag));
        // Small cartridges from Konami are plain, and often have the maker in their names.
        let is_maker = |mapper: &Self| *mapper == Self::Konami && program.bytes.len() <= 2 * PAGE;
        let signed = |mapper: &Self| signature(&program.bytes) == mapper.labels().1;
        let by_name = Self::ALL.into_iter().filter(|mapper| !is_maker(mapper)).rfind(named);
        by_name.or_else(|| Self::ALL.into_iter().find(signed))
    }

    /// The mapper whose registers the code stores to most, if it stores to any.
    fn used(image: &[u8]) -> Option<Self> {
        let mut scores = [0usize; 4];
        for code in image.windows(4) {
            let weight = match code {
                // LD (nn),A; and LD HL,nn before LD (HL),n or LD (HL),r, which also clears RAM.
                [0x32, ..] => 16,
                [0x21, _, _, 0x36 | 0x70..=0x73 | 0x77] => 1,
                _ => continue,
            };
            let address = u16::from_le_bytes([code[1], code[2]]);
            for (mapper, score) in Self::ALL.iter().zip(&mut scores) {
                *score += weight * usize::from(mapper.usual_addresses().contains(&address));
            }
        }
        let best = Self::ALL.into_iter().zip(scores).rev().max_by_key(|&(_, score)| score);
        best.filter(|&(_, score)| score > 0).map(|(mapper, _)| mapper)
    }
}

/// A file name's words and what it has between square brackets, in lower case and without punctuation.
fn name_tags(name: &str) -> Vec<String> {
    let tags = name.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
    // Outside brackets, Konami and SCC may be only the maker and the sound chip.
    let words = name.split(|it: char| !it.is_alphanumeric());
    let words = words.filter(|word| !["konami", "scc"].contains(&&*word.to_ascii_lowercase()));
    tags.chain(words).map(|tag| tag.to_ascii_lowercase().replace([' ', '-', '_'], "")).collect()
}

/// The eight bytes after the header, in which a ROM may name its mapper.
fn signature(image: &[u8]) -> &[u8] {
    image.get(16..24).unwrap_or_default()
}

/// The addresses in a cartridge's header that start it; zero for none.
#[derive(Clone, Copy)]
struct Header {
    init: u16,
    text: u16,
}

impl Header {
    fn at(image: &[u8], offset: usize) -> Option<Self> {
        let bytes = image.get(offset..offset + 16).filter(|bytes| bytes.starts_with(b"AB"))?;
        let word = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        Some(Self { init: word(2), text: word(8) })
    }
}

/// Whether a file has a cartridge's header in one of the places where the firmware could find it.
pub(super) fn has_header(image: &[u8]) -> bool {
    (0..3).any(|page| Header::at(image, page * PAGE).is_some())
}

#[derive(Clone)]
enum Wiring {
    /// The image repeats over these addresses.
    Plain(Range<usize>),
    Banked(Mapper, [u8; 4]),
}

#[derive(Clone)]
pub(super) struct Cartridge {
    image: Arc<[u8]>,
    wiring: Wiring,
}

impl Cartridge {
    /// Works out how a ROM image is wired. The error says why that cannot be done.
    pub fn new(program: &Program) -> Result<Self, String> {
        let image = program.bytes.clone();
        let (len, first) = (image.len(), Header::at(&image, 0));
        if [b"ROM_NEO8", b"ROM_NE16", b"ASCII16X"].iter().any(|other| signature(&image) == *other) {
            let mapper = String::from_utf8_lossy(signature(&image));
            return Err(format!(
                "this cartridge needs the mapper {mapper}; build it for ASCII8, ASCII16, Konami or \
                 Konami SCC"
            ));
        }
        // A plain 64 KiB cartridge starts at $0000, so its header is in its second page.
        let second = Header::at(&image, PAGE);
        let is_banked = len > 4 * PAGE || len > 3 * PAGE && first.is_some() && second.is_none();
        let used = || is_banked.then(|| Mapper::used(&image)).flatten();
        let wiring = match Mapper::declared(program).or_else(used) {
            Some(mapper @ (Mapper::Ascii8 | Mapper::Ascii16)) => Wiring::Banked(mapper, [0; 4]),
            Some(mapper) => Wiring::Banked(mapper, [0, 1, 2, 3]),
            None if is_banked => {
                return Err("this cartridge's code does not show how it switches banks; put \
                            [ASCII8], [ASCII16], [Konami] or [KonamiSCC] in the file's name"
                    .into());
            }
            None => Wiring::Plain(plain_addresses(len, first, second)),
        };
        let cartridge = Self { image, wiring };
        if cartridge.headers().next().is_none() {
            return Err(
                "this cartridge has no `AB` header at $4000 or $8000, so an MSX would not \
                        start it"
                    .into(),
            );
        }
        Ok(cartridge)
    }

    /// Where the firmware enters the cartridge, unless it only holds BASIC or extends it.
    pub fn entry(&self) -> Option<u16> {
        self.headers().map(|header| header.init).find(|&init| init != 0)
    }

    pub fn image(&self) -> Arc<[u8]> {
        self.image.clone()
    }

    pub fn is_banked(&self) -> bool {
        matches!(self.wiring, Wiring::Banked(..))
    }

    /// The bank registers; zeros where there are none.
    pub fn registers(&self) -> [u8; 4] {
        match self.wiring {
            Wiring::Plain(_) => [0; 4],
            Wiring::Banked(_, registers) => registers,
        }
    }

    /// Where in the image one of the eight windows reads from.
    pub fn offset(&self, window: usize) -> Option<usize> {
        // Address lines that the ROM does not have are not connected.
        let size = self.image.len().next_power_of_two().max(WINDOW);
        match &self.wiring {
            Wiring::Plain(span) => {
                span.contains(&(window * WINDOW)).then(|| (window * WINDOW - span.start) % size)
            }
            Wiring::Banked(mapper, registers) => BANKED.contains(&window).then(|| {
                let (index, per_bank) = (window - BANKED.start, mapper.windows_in_a_bank());
                let bank = usize::from(registers[index / per_bank]);
                (bank * per_bank + index % per_bank) * WINDOW % size
            }),
        }
    }

    /// Takes a write, and gives the windows that it switched.
    pub fn write(&mut self, address: u16, value: u8) -> Range<usize> {
        let Wiring::Banked(mapper, registers) = &mut self.wiring else { return 0..0 };
        let Some(register) = mapper.register(address) else { return 0..0 };
        if std::mem::replace(&mut registers[register], value) == value {
            return 0..0;
        }
        let first = BANKED.start + register * mapper.windows_in_a_bank();
        first..first + mapper.windows_in_a_bank()
    }

    /// The headers that show at `$4000` and `$8000`.
    fn headers(&self) -> impl Iterator<Item = Header> {
        [2, 4].into_iter().filter_map(|window| Header::at(&self.image, self.offset(window)?))
    }
}

/// The addresses of a plain cartridge, from the headers of its first two pages.
fn plain_addresses(len: usize, first: Option<Header>, second: Option<Header>) -> Range<usize> {
    let pages = len.div_ceil(PAGE);
    let home =
        |header: Header| usize::from(if header.init == 0 { header.text } else { header.init });
    let first_page = match (first.map(home), second) {
        (None, _) => 0,
        _ if pages == 4 => 0,
        // It runs in page 0, and the firmware finds its header repeated in page 1.
        (Some(1..PAGE), None) if pages == 1 => return 0..2 * PAGE,
        (Some(home), Some(_)) if home < PAGE && home != 0 || pages == 3 => 0,
        (Some(0x8000..0xC000), _) if pages == 1 => 2,
        _ => 1,
    };
    first_page * PAGE..(first_page + pages) * PAGE
}
