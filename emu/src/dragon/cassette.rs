//! The cassette recorder, with its play key down. It never records.
//!
//! A bit is one wave, of 1200 Hz for 0 and 2400 Hz for 1, and a byte starts with its lowest. A
//! `.cas` file has none of the blank tape that passes while a motor gathers speed, so each start
//! of the motor first plays a run of leader.

use std::ops::Range;
use std::sync::Arc;

use super::SECOND;

/// The byte that a leader repeats.
pub const LEADER: u8 = 0x55;
/// Bits of leader that a start of the motor plays: about a second's worth.
const RUN_UP: usize = 192 * 8;
/// Ticks in the wave of a 1.
const SHORT: u64 = SECOND / 2400;

/// A tape, and where on it each of its files lies.
#[derive(Debug, Default)]
pub struct Tape {
    pub bytes: Vec<u8>,
    pub files: Vec<Range<usize>>,
}

/// The place of the playing head.
#[derive(Clone, Copy, Debug, Default)]
struct Head {
    /// Bits of the tape that have been played.
    bit: usize,
    /// Bits of leader that come before the next of them.
    run_up: usize,
    /// The tick at which the present wave began, while the motor runs.
    since: Option<u64>,
}

/// The recorder.
#[derive(Clone, Debug, Default)]
pub struct Cassette {
    tape: Option<Arc<Tape>>,
    head: Head,
}

impl Cassette {
    /// A recorder whose tape has been played to the end of its first file.
    pub fn new(tape: Tape) -> Self {
        let mut cassette = Self { tape: Some(Arc::new(tape)), head: Head::default() };
        cassette.wind_past(0, 0);
        cassette
    }

    /// Moves the tape to the end of a file.
    pub fn wind_past(&mut self, now: u64, file: usize) {
        self.catch_up(now);
        if let Some(place) = self.tape.as_ref().and_then(|tape| tape.files.get(file)) {
            self.head.bit = place.end * 8;
        }
    }

    /// How many files after the first have begun to pass the head.
    pub fn files_reached(&self, now: u64) -> usize {
        let (files, head) = (self.tape.iter().flat_map(|tape| &tape.files), self.play(now).0);
        files.skip(1).take_while(|place| place.start * 8 < head.bit).count()
    }

    /// Switches the motor. The tape coasts to the end of a byte.
    pub fn set_motor(&mut self, now: u64, on: bool) {
        if on != self.head.since.is_some() {
            let bit = self.play(now).0.bit.next_multiple_of(8);
            self.head = Head { bit, run_up: if on { RUN_UP } else { 0 }, since: on.then_some(now) };
        }
    }

    /// Plays up to `now`, so that [`Cassette::level`] has less to do.
    pub fn catch_up(&mut self, now: u64) {
        self.head = self.play(now).0;
    }

    /// The level at the PIA's input.
    pub fn level(&self, now: u64) -> bool {
        self.play(now).1
    }

    /// The bits played, the bits of run-up to come, and the ticks since the present wave began.
    pub fn view(&self, now: u64) -> [u8; 12] {
        let head = self.play(now).0;
        let phase = head.since.map_or(0, |since| now - since);
        let words = [head.bit as u32, head.run_up as u32, phase as u32].map(u32::to_le_bytes);
        std::array::from_fn(|at| words[at / 4][at % 4])
    }

    fn play(&self, now: u64) -> (Head, bool) {
        let mut head = self.head;
        let bytes = self.tape.as_ref().map_or(&[][..], |tape| &tape.bytes);
        while let Some(since) = head.since {
            let Some(&byte) = bytes.get(head.bit / 8) else {
                return (Head { since: Some(now), ..head }, true);
            };
            let one = match head.run_up {
                0 => byte >> (head.bit % 8) & 1 != 0,
                left => left % 2 == 0,
            };
            let wave = if one { SHORT } else { 2 * SHORT };
            if now < since + wave {
                return (head, now >= since + wave / 2);
            }
            head.since = Some(since + wave);
            match head.run_up {
                0 => head.bit += 1,
                _ => head.run_up -= 1,
            }
        }
        (head, true)
    }
}
