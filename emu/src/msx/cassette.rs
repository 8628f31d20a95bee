//! The cassette recorder, playing blocks of bytes as the 2400 baud signal that an MSX records.
//!
//! A 0 is one wave of 2400 Hz and a 1 is two of 4800 Hz. A block is a silence, a leader of ones,
//! long before a file's header and short otherwise, and then its bytes, each a 0, eight bits from
//! the lowest, and two 1s. The tape moves while the motor is on. Nothing is ever recorded.

use std::ops::Range;
use std::sync::Arc;

use retick_cpu::Cycles;

/// Cycles in a quarter of a bit.
const QUARTER: u64 = 373;
const BIT: u64 = 4 * QUARTER;
const BITS_IN_A_BYTE: u64 = 11;

/// Lengths in bits.
const SILENCE: u64 = 1_200;
const LONG_LEADER: u64 = 16_000;
const SHORT_LEADER: u64 = 4_000;

/// A block and its place on the tape, in bits.
struct Recording {
    leader: u64,
    data: u64,
    bytes: Vec<u8>,
}

#[derive(Clone, Default)]
pub(super) struct Cassette {
    tape: Arc<[Recording]>,
    /// The blocks of each file that BASIC could load.
    files: Arc<[Range<usize>]>,
    /// How far the tape had played when the motor was last switched.
    played: Cycles,
    running_since: Option<Cycles>,
}

impl Cassette {
    /// A recorder wound to the first of these blocks, each with whether it is a file's header.
    pub fn new<'a>(blocks: impl Iterator<Item = (&'a [u8], bool)>, files: &[Range<usize>]) -> Self {
        let mut end = 0;
        let record = |(bytes, is_header): (&[u8], bool)| {
            let leader = end + SILENCE;
            let data = leader + if is_header { LONG_LEADER } else { SHORT_LEADER };
            end = data + BITS_IN_A_BYTE * bytes.len() as u64;
            Recording { leader, data, bytes: bytes.to_vec() }
        };
        Self { tape: blocks.map(record).collect(), files: files.into(), ..Self::default() }
    }

    /// Moves the tape to the end of so many files, which the built-in BASIC reads without it.
    pub fn wind(&mut self, now: Cycles, files: usize) {
        let last = self.files.iter().take(files).next_back().map(|file| &self.tape[file.end - 1]);
        let bits = last.map_or(0, |block| block.data + BITS_IN_A_BYTE * block.bytes.len() as u64);
        (self.played, self.running_since) = (Cycles(bits * BIT), self.running_since.map(|_| now));
    }

    /// How many files' headers have begun to pass the head.
    pub fn files_reached(&self, now: Cycles) -> usize {
        self.files.partition_point(|file| self.tape[file.start].data * BIT < self.position(now).0)
    }

    #[inline]
    pub fn set_motor(&mut self, now: Cycles, on: bool) {
        if on != self.running_since.is_some() {
            (self.played, self.running_since) = (self.position(now), on.then_some(now));
        }
    }

    /// The input to the computer, which is high when there is no signal.
    #[inline]
    pub fn level(&self, now: Cycles) -> bool {
        if self.running_since.is_none() {
            return true;
        }
        let position = self.position(now).0;
        let half_wave = |bit| if bit { QUARTER } else { 2 * QUARTER };
        self.bit(position / BIT).is_none_or(|bit| (position / half_wave(bit)) % 2 == 1)
    }

    pub fn view(&self, now: Cycles, out: &mut Vec<u8>) {
        out.extend(self.position(now).0.to_le_bytes());
    }

    fn position(&self, now: Cycles) -> Cycles {
        self.played + self.running_since.map_or(Cycles::ZERO, |since| now - since)
    }

    fn bit(&self, index: u64) -> Option<bool> {
        let block = self.tape[..self.tape.partition_point(|block| block.leader <= index)].last()?;
        let Some(index) = index.checked_sub(block.data) else { return Some(true) };
        let byte = block.bytes.get((index / BITS_IN_A_BYTE) as usize)?;
        Some((0b11 << 9 | u16::from(*byte) << 1) >> (index % BITS_IN_A_BYTE) & 1 != 0)
    }
}
