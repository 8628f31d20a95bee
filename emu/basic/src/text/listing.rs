//! Programs as people save them: text listings and tokenised images.

use std::collections::{BTreeMap, BTreeSet};

use super::foreign::Foreign;
use super::tokens::{Piece, tag};
use crate::Dialect;

/// No program that fits in memory has a longer listing, however it is indented.
const MAX_FILE_LEN: usize = 1 << 20;
/// CP/M's and MS-DOS's end of file.
const CTRL_Z: u8 = 0x1A;

/// A tokenised program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    /// Its lines, in ascending order.
    pub lines: Vec<ProgramLine>,
}

/// One tokenised line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProgramLine {
    /// Its number.
    pub number: u16,
    /// Its tokens, without link, number or terminator.
    pub tokens: Vec<u8>,
}

/// Why a listing cannot be loaded, or what had to be changed to load it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct ListingError {
    /// The line of the file, from 1, where there is one.
    pub line: Option<usize>,
    /// What is wrong, and what to do about it.
    pub cause: String,
}

impl ListingError {
    pub(crate) fn whole(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }
}

impl Listing {
    /// The bytes that it takes in memory, with links, numbers and terminators.
    pub fn size(&self) -> usize {
        self.lines.iter().map(|line| line.tokens.len() + 5).sum::<usize>() + 2
    }
}

/// The lines of a text file, each ended by LF, CRLF or CR.
fn file_lines(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = file.split(|&byte| byte == b'\n').map(|line| {
        &line[..line.iter().rposition(|&byte| byte != b'\r').map_or(0, |last| last + 1)]
    });
    lines.flat_map(|line| line.split(|&byte| byte == b'\r'))
}

impl Dialect {
    /// The highest line number.
    pub(crate) fn last_line(self) -> u16 {
        match self {
            Self::Msx => 65529,
            Self::Dragon => 63999,
        }
    }

    /// Tokenises a text listing as a person saved it.
    pub fn tokenise(self, file: &[u8]) -> Result<Listing, ListingError> {
        self.read_text(file, &mut Vec::new())
    }

    /// Each character that [`Dialect::tokenise`] reads as another, at the first line that has it.
    pub fn substitutions(self, file: &[u8]) -> Vec<ListingError> {
        let (mut made, mut seen) = (Vec::new(), BTreeSet::new());
        let loads = self.read_text(file, &mut made).is_ok();
        made.retain(|(_, foreign)| loads && seen.insert(foreign.character));
        let note = |(line, foreign): (usize, Foreign)| ListingError {
            line: Some(line),
            cause: foreign.warning(),
        };
        made.into_iter().map(note).collect()
    }

    fn read_text(
        self,
        file: &[u8],
        made: &mut Vec<(usize, Foreign)>,
    ) -> Result<Listing, ListingError> {
        if file.starts_with(b"\xFF\xFE") || file.starts_with(b"\xFE\xFF") {
            return Err(ListingError::whole("the listing is in UTF-16; save it as UTF-8"));
        }
        let file = file.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(file);
        let file = file.split(|&byte| byte == CTRL_Z).next().unwrap_or_default();
        let file = &file[..file.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        if file.len() > MAX_FILE_LEN {
            return Err(ListingError::whole("the listing is over 1 MiB: too big for memory"));
        }
        let unicode = str::from_utf8(file).is_ok();
        let mut lines = BTreeMap::new();
        for (index, text) in file_lines(file).enumerate() {
            let mut foreign = Vec::new();
            match self.saved_line(text, unicode, &mut foreign) {
                Ok(None) => None,
                Ok(Some(line)) if line.tokens.is_empty() => lines.remove(&line.number),
                Ok(Some(line)) => lines.insert(line.number, line),
                Err(cause) => return Err(ListingError { line: Some(index + 1), cause }),
            };
            made.extend(foreign.into_iter().map(|foreign| (index + 1, foreign)));
        }
        if lines.is_empty() {
            return Err(ListingError::whole("the listing has no BASIC lines"));
        }
        Ok(Listing { lines: lines.into_values().collect() })
    }

    /// One line of a file; `None` if it is blank. `foreign` gets the characters that the machine
    /// lacks, but for those in a comment.
    fn saved_line(
        self,
        text: &[u8],
        unicode: bool,
        foreign: &mut Vec<Foreign>,
    ) -> Result<Option<ProgramLine>, String> {
        let mut codes = Vec::with_capacity(text.len());
        match str::from_utf8(text) {
            Ok(text) if unicode => text.trim_start().chars().for_each(|character| {
                if self.encode(character, &mut codes).is_none() {
                    let lacking = Foreign { character, at: codes.len() };
                    codes.push(lacking.stand_in());
                    foreign.push(lacking);
                }
            }),
            _ => codes.extend(text.trim_ascii_start()),
        }
        if codes.is_empty() {
            return Ok(None);
        }
        if codes.contains(&0) {
            return Err("this is not a text listing: it holds a zero byte".into());
        }
        if codes.iter().filter(|&&code| code == b'"').count() % 2 == 0 {
            codes.truncate(codes.trim_ascii_end().len());
        }
        let (number, body) = match self.split_number(&codes) {
            Some((Some(number), body)) => (number, body),
            Some((None, _)) => return Err(format!("line numbers end at {}", self.last_line())),
            None => {
                return Err("the line has no number; if it continues the line before, join them, \
                            and otherwise number or remove it"
                    .into());
            }
        };
        let crunched = self.crunch(body, true).map_err(|_| "a number is too large".to_owned())?;
        let start = codes.len() - body.len();
        foreign.iter_mut().for_each(|foreign| foreign.at = foreign.at.saturating_sub(start));
        foreign.retain(|foreign| crunched.comment.is_none_or(|comment| foreign.at <= comment));
        Foreign::check(foreign, body, &crunched.literals)?;
        match crunched.stray {
            Some(code) => Err(format!(
                "character ${code:02X} is outside any string or comment; remove it, or check the quotes"
            )),
            None => Ok(Some(ProgramLine { number, tokens: crunched.tokens })),
        }
    }

    /// The number that starts a line (`None` if too large) and the text that is stored after it.
    pub(crate) fn split_number(self, text: &[u8]) -> Option<(Option<u16>, &[u8])> {
        // Spaces among its digits do not count.
        let run = text.iter().take_while(|&&byte| byte.is_ascii_digit() || byte == b' ').count();
        let (number, body) = text.split_at(text[..run].trim_ascii_end().len());
        let number =
            str::from_utf8(number).ok().filter(|digits| !digits.is_empty())?.replace(' ', "");
        let body = match (self, body) {
            (Self::Msx, [b' ' | b'\t', rest @ ..]) if !body.trim_ascii().is_empty() => rest,
            _ => body.trim_ascii_start(),
        };
        Some((number.parse().ok().filter(|&number| number <= self.last_line()), body))
    }

    /// Reads a linked, tokenised program image, such as the body of a tape file.
    pub fn read_image(self, image: &[u8]) -> Result<Listing, ListingError> {
        let (mut lines, mut starts, mut at) = (Vec::<ProgramLine>::new(), Vec::new(), 0);
        while let [a, b, c, d, rest @ ..] = &image[at..]
            && [*a, *b] != [0, 0]
        {
            let (number, len) = (self.word([*c, *d]), self.line_len(rest));
            if len == rest.len() {
                return Err(ListingError::whole(format!(
                    "the tokenised program is cut short in line {number}; save it again"
                )));
            }
            lines.push(ProgramLine { number, tokens: rest[..len].to_vec() });
            starts.push(at as u16);
            at += len + 5;
        }
        let Some(first) = lines.first() else {
            return Err(ListingError::whole("the tokenised program has no lines"));
        };
        let base = self.word([image[0], image[1]]).wrapping_sub(first.tokens.len() as u16 + 5);
        starts.iter_mut().for_each(|start| *start = start.wrapping_add(base));
        Ok(self.without_pointers(lines, &starts))
    }

    /// Turns pointers to lines back into line numbers. `starts` has each line's address.
    pub(crate) fn without_pointers(self, mut lines: Vec<ProgramLine>, starts: &[u16]) -> Listing {
        for index in 0..lines.len() {
            let pieces = self.pieces(&lines[index].tokens);
            let pointers = pieces.filter(|(piece, _)| *piece == Piece::Constant(tag::POINTER));
            for at in pointers.map(|(_, place)| place.start).collect::<Vec<_>>() {
                let tokens = &lines[index].tokens;
                let address = self.word([tokens[at + 1], tokens[at + 2]]).wrapping_add(1);
                if let Ok(target) = starts.binary_search(&address) {
                    let [low, high] = lines[target].number.to_le_bytes();
                    lines[index].tokens[at..at + 3].copy_from_slice(&[tag::LINE, low, high]);
                }
            }
        }
        Listing { lines }
    }

    /// A program as it lies in memory from `base`: linked, and with its end mark.
    pub(crate) fn image(self, listing: &Listing, base: u16) -> Vec<u8> {
        let mut image = Vec::with_capacity(listing.size());
        for line in &listing.lines {
            let link = base.wrapping_add((image.len() + line.tokens.len() + 5) as u16);
            image.extend(self.bytes(link));
            image.extend(self.bytes(line.number));
            image.extend(&line.tokens);
            image.push(0);
        }
        image.extend([0, 0]);
        image
    }
}
