//! `.cas` files: the bits of a tape, packed into bytes.
//!
//! A block is a leader of `$55`s, `$3C`, a type, a length, the data and a checksum. A file is a
//! name block (type 0), data blocks (1) and an end block (`$FF`). The name block holds:
//!
//! | Bytes | |
//! |---|---|
//! | 0–7 | The name |
//! | 8 | 0 BASIC, 1 data, 2 machine code |
//! | 9 | `$FF` if the file is text |
//! | 10 | `$FF` if the motor stops between blocks. Machine code is then in segments, as in a DECB file |
//! | 11–14 | The entry, and the address at which it loads |
//!
//! A file made from a recording may slip by some bits between blocks. A CUE trailer, which gives
//! pauses and pitches, is passed over.

use retick_basic::{TapeContent, TapeFile};

use super::binary::{self, Image};
use crate::dragon::cassette::{LEADER, Tape};

const SYNC: u8 = 0x3C;
const NAME: u8 = 0;
const END: u8 = 0xFF;
const NAME_LEN: usize = 15;
/// The leader that is added wherever the motor stops, as many files have had theirs cut.
const GAP: usize = 32;

struct Block {
    kind: u8,
    data: Vec<u8>,
    sound: bool,
    /// Its bytes in the file, from the last of its leader.
    span: std::ops::Range<usize>,
}

/// Whether a file starts with a leader and a whole name block.
pub fn is_cas(file: &[u8]) -> bool {
    let leads = file.iter().take(64).filter(|&&byte| byte == LEADER || byte == !LEADER).count();
    let start = &file[..file.len().min(4096)];
    (file.first() == Some(&LEADER) || leads >= 16)
        && blocks(start).next().is_some_and(|block| block.is_name())
}

/// The first file, the files after it that BASIC could load, and the tape itself.
pub fn read(file: &[u8]) -> Result<(TapeFile, Vec<TapeFile>, Tape), String> {
    let file = without_cue(file);
    let (mut files, mut tape) = (Vec::new(), Tape::default());
    let mut open: Option<(Block, Vec<u8>)> = None;
    let (mut copied, mut stops, mut start) = (0, false, 0);
    for block in blocks(file) {
        if stops && block.span.start >= copied {
            tape.bytes.extend(&file[copied..block.span.start]);
            tape.bytes.extend([LEADER; GAP]);
            copied = block.span.start;
        }
        tape.bytes.extend(&file[copied..block.span.end]);
        copied = block.span.end;
        stops = block.kind == NAME || block.kind == END;
        match open.take() {
            Some(_) if files.is_empty() && !block.sound => {
                let at = block.span.start;
                return Err(format!(
                    "the tape is damaged: the block at byte {at} fails its checksum"
                ));
            }
            _ if !block.sound => {}
            _ if block.is_name() => {
                start = tape.bytes.len() - block.data.len();
                open = Some((block, Vec::new()));
            }
            Some((name, mut bytes)) => {
                bytes.extend(&block.data);
                stops |= name.data[10] == 0xFF;
                if block.kind == END {
                    files.push(tape_file(&name.data, bytes));
                    tape.files.push(start..tape.bytes.len());
                } else {
                    open = Some((name, bytes));
                }
            }
            None => {}
        }
    }
    tape.bytes.extend(&file[copied..]);
    // A reader needs the start of one more wave to tell the length of the last.
    tape.bytes.push(LEADER);
    if files.is_empty() {
        return Err(match open {
            Some(_) => "the tape is cut short: its first file has no end block".into(),
            None => "there is no file on this tape that a Dragon's BASIC can load".into(),
        });
    }
    Ok((files.remove(0), files, tape))
}

impl Block {
    fn is_name(&self) -> bool {
        self.kind == NAME && self.sound && self.data.len() >= NAME_LEN
    }
}

fn tape_file(header: &[u8], bytes: Vec<u8>) -> TapeFile {
    let word = |at: usize| u16::from_be_bytes([header[at], header[at + 1]]);
    let content = match (header[8], header[9]) {
        (2, _) => {
            let segmented = binary::decb(&bytes).ok().filter(|_| header[10] == 0xFF);
            let whole = || Image { segments: vec![(word(13), bytes)], entry: word(11) };
            let Image { segments, entry } = segmented.unwrap_or_else(whole);
            TapeContent::Binary { entry, segments }
        }
        (0, 0) => TapeContent::Tokenised(bytes),
        _ => TapeContent::Text(bytes),
    };
    TapeFile { name: header[..8].trim_ascii_end().to_vec(), content }
}

/// A trailer runs from `[CUE` to the offset of that mark and `CUE]`.
fn without_cue(file: &[u8]) -> &[u8] {
    let offset = file.strip_suffix(b"CUE]").and_then(<[u8]>::last_chunk);
    let parts = offset.and_then(|&at| file.split_at_checked(u32::from_be_bytes(at) as usize));
    parts.filter(|(_, cue)| cue.starts_with(b"[CUE")).map_or(file, |(tape, _)| tape)
}

fn blocks(file: &[u8]) -> impl Iterator<Item = Block> {
    let byte_at = move |bit: usize| {
        let pair = [*file.get(bit / 8)?, file.get(bit / 8 + 1).copied().unwrap_or(0)];
        Some((u16::from_le_bytes(pair) >> (bit % 8)) as u8)
    };
    let mut bit = 0;
    std::iter::from_fn(move || {
        while (byte_at(bit)?, byte_at(bit + 8)?) != (LEADER, SYNC) {
            bit += 1;
        }
        let (kind, length) = (byte_at(bit + 16)?, byte_at(bit + 24)?);
        let body = (bit + 32..).step_by(8).take(usize::from(length) + 1);
        let mut data: Vec<u8> = body.map(byte_at).collect::<Option<_>>()?;
        let start = bit / 8;
        bit += 32 + 8 * data.len();
        let checksum = data.pop()?;
        let sum = data.iter().fold(kind.wrapping_add(length), |sum, &byte| sum.wrapping_add(byte));
        Some(Block {
            kind,
            data,
            sound: sum == checksum,
            span: start..file.len().min(bit.div_ceil(8)),
        })
    })
}
