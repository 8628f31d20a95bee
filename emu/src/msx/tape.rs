//! The `.cas` format: the blocks of a tape, each after an eight-byte mark.
//!
//! A file is a header block, of ten bytes that give its kind and six of name, and then its data:
//! one block for a tokenised program or a binary, and blocks of 256 bytes up to a ^Z for text.
//! Programs with their own loaders have blocks that belong to no file.

use retick_basic::{TapeContent, TapeFile};

use super::cassette::Cassette;

/// What stands for a block's leader.
pub(super) const MARK: [u8; 8] = [0x1F, 0xA6, 0xDE, 0xBA, 0xCC, 0x13, 0x7D, 0x74];

const TOKENISED: u8 = 0xD3;
const TEXT: u8 = 0xEA;
const BINARY: u8 = 0xD0;
const END_OF_TEXT: u8 = 0x1A;

/// The blocks of a tape that are still to be read.
pub(super) struct Tape<'a>(std::vec::IntoIter<&'a [u8]>);

impl<'a> Tape<'a> {
    pub fn new(image: &'a [u8]) -> Self {
        let marks: Vec<usize> =
            (0..image.len()).filter(|&at| image[at..].starts_with(&MARK)).collect();
        let ends = marks.iter().copied().skip(1).chain([image.len()]);
        let blocks = marks.iter().zip(ends).map(|(&mark, end)| &image[mark + MARK.len()..end]);
        Self(blocks.collect::<Vec<_>>().into_iter())
    }

    /// A recorder that will play the rest of the tape, and the whole files among that.
    pub fn rest(mut self) -> (Cassette, Vec<TapeFile>) {
        let blocks = self.0.clone().map(|block| (block, header(block).is_some()));
        let next = || {
            let header = self.0.as_slice().iter().position(|block| header(block).is_some())?;
            let first = blocks.len() - self.0.len() + header;
            self.next_file().map(|file| Some((file.ok()?, first..blocks.len() - self.0.len())))
        };
        let (files, places): (Vec<_>, Vec<_>) = std::iter::from_fn(next).flatten().unzip();
        (Cassette::new(blocks, &places), files)
    }

    /// Reads the next file. The error says how it is damaged.
    pub fn next_file(&mut self) -> Option<Result<TapeFile, String>> {
        let (kind, name) = self.0.find_map(header)?;
        let content = match kind {
            TEXT => self.text(),
            TOKENISED => self.data().map(|block| TapeContent::Tokenised(block.to_vec())),
            _ => self.data().and_then(binary),
        };
        let cut_short = || {
            let name = String::from_utf8_lossy(name);
            format!("the tape's file {name:?} is cut short; use a whole copy of the tape")
        };
        Some(content.map(|content| TapeFile { name: name.to_vec(), content }).ok_or_else(cut_short))
    }

    fn data(&mut self) -> Option<&'a [u8]> {
        let block = self.0.as_slice().first()?;
        if header(block).is_some() { None } else { self.0.next() }
    }

    fn text(&mut self) -> Option<TapeContent> {
        let mut text = Vec::new();
        loop {
            let block = self.data()?;
            let end = block.iter().position(|&byte| byte == END_OF_TEXT);
            text.extend(&block[..end.unwrap_or(block.len().min(256))]);
            if end.is_some() {
                return Some(TapeContent::Text(text));
            }
        }
    }
}

/// The kind and name in a header block.
fn header(block: &[u8]) -> Option<(u8, &[u8])> {
    let (kind, name) = (block.get(..10)?, block.get(10..16)?);
    let kind = [TOKENISED, TEXT, BINARY].into_iter().find(|&byte| kind == [byte; 10])?;
    Some((kind, name.trim_ascii_end()))
}

/// What BSAVE writes on tape and disk alike: the first, last and entry addresses, and the bytes.
pub(super) fn binary(saved: &[u8]) -> Option<TapeContent> {
    let (addresses, bytes) = saved.split_first_chunk::<6>()?;
    let [start, end, entry] =
        [0, 2, 4].map(|at| u16::from_le_bytes([addresses[at], addresses[at + 1]]));
    let len = usize::from(end.checked_sub(start)?) + 1;
    // Many assemblers give the address after the last byte as the end.
    let bytes = bytes.get(..len).or((bytes.len() + 1 == len).then_some(bytes))?;
    Some(TapeContent::Binary { entry, segments: vec![(start, bytes.to_vec())] })
}
