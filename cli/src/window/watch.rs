//! A trace that is being watched.

use std::path::{Path, PathBuf};

use miette::Result;
use retick_emu::{Cycles, Machine, Setup, TimedInput};
use retick_replay::{Seeker, Trace};
use winit::keyboard::{Key, NamedKey};

use super::live::Live;
use super::paint::{Caption, Progress, Tone, clock};
use crate::args;
use crate::files::Force;
use crate::output::failure;
use crate::query::line_at;

/// The controls, for the help and the terminal.
pub const CONTROLS: &[(&str, &str)] = &[
    ("Space", "pause or play"),
    (", .", "one frame back or on"),
    ("Left Right", "one second back or on"),
    ("R F", "rewind or fast-forward; again for faster"),
    ("Home End", "the start or the end; or click the bar"),
    ("V", "the violation"),
    ("T", "take over from here, into a new trace"),
    ("Q", "quit"),
    ("F12", "show or hide the controls"),
];

/// The speeds that fast-forward and rewind go through.
const SPEEDS: [i64; 3] = [4, 16, 64];

/// What to watch.
pub struct Viewing<'a> {
    pub trace: &'a Trace,
    pub setup: &'a Setup,
    pub path: &'a Path,
    /// Where to start, paused.
    pub start: Option<Cycles>,
    /// What `V` jumps to, and its name.
    pub violation: Option<(Cycles, String)>,
}

/// What a key asks of the window.
pub enum Request {
    TakeOver,
    Quit,
}

pub struct Watch<'a> {
    viewing: Viewing<'a>,
    seeker: Seeker<'a>,
    machine: Machine,
    inputs: &'a [TimedInput],
    /// The time that the machine has been asked to reach.
    time: Cycles,
    /// Frames played in one of the host's: none while paused, and below zero for rewind.
    speed: i64,
    /// Why the last take-over did not start.
    pub refusal: Option<String>,
}

impl<'a> Watch<'a> {
    pub fn new(viewing: Viewing<'a>) -> Result<Self> {
        let mut seeker = Seeker::new(viewing.trace, viewing.setup).map_err(failure)?;
        let (machine, inputs) = seeker.seek(Cycles::ZERO);
        let (start, speed) = viewing.start.map_or((Cycles::ZERO, 1), |start| (start, 0));
        let (time, refusal) = (Cycles::ZERO, None);
        let mut watch = Self { viewing, seeker, machine, inputs, time, speed, refusal };
        watch.go(start);
        Ok(watch)
    }

    pub fn machine(&mut self) -> &mut Machine {
        &mut self.machine
    }

    pub fn speed(&self) -> i64 {
        self.speed
    }

    pub fn advance(&mut self, frames: u64) {
        if self.speed != 0 {
            self.skip(self.speed * frames as i64);
        }
    }

    pub fn key(&mut self, key: &Key, repeat: bool) -> Option<Request> {
        let (timing, length) = (self.machine.timing(), self.viewing.trace.length);
        let second = (timing.second.0 as f64 / timing.frame.0 as f64).round() as i64;
        let text = key.to_text().unwrap_or_default().to_lowercase();
        self.refusal = None;
        match (key, text.as_str()) {
            (Key::Named(NamedKey::ArrowLeft), _) => self.skip(-second),
            (Key::Named(NamedKey::ArrowRight), _) => self.skip(second),
            (_, "," | ".") => {
                self.speed = 0;
                self.skip(if text == "," { -1 } else { 1 });
            }
            _ if repeat => {}
            (Key::Named(NamedKey::Home), _) => self.go(Cycles::ZERO),
            (Key::Named(NamedKey::End), _) => self.go(length),
            (_, " ") if self.time == length => {
                self.go(Cycles::ZERO);
                self.speed = 1;
            }
            (_, " ") => self.speed = i64::from(self.speed == 0),
            (_, "f" | "r") => {
                let way = if text == "f" { 1 } else { -1 };
                let faster = SPEEDS.into_iter().find(|&speed| speed > self.speed * way);
                self.speed = faster.map_or(1, |speed| speed * way);
            }
            (_, "v") => {
                let &(at, _) = self.viewing.violation.as_ref()?;
                self.go(at);
                self.halt();
            }
            (_, "t") => return Some(Request::TakeOver),
            (Key::Named(NamedKey::Escape), _) | (_, "q") => return Some(Request::Quit),
            _ => {}
        }
        None
    }

    /// Goes to a fraction of the trace's length.
    pub fn scrub(&mut self, fraction: f64) {
        self.go(Cycles((self.viewing.trace.length.0 as f64 * fraction) as u64));
    }

    /// Starts a new trace beside the old one, which has the run so far.
    pub fn take_over(&self) -> Result<Live> {
        let Viewing { trace, setup, path, .. } = self.viewing;
        let names = (1..).map(|take| path.with_extension(format!("take{take}.rtk")));
        let mut free = names.filter(|name: &PathBuf| name.symlink_metadata().is_err());
        let path = free.next().expect("the names never end");
        let (machine, file) = (args::power_on(setup)?, Force { force: false }.create(&path)?);
        let mut live = Live::new(setup, machine, file, &path, trace.timing().longest())?;
        live.inherit(&trace.inputs[..trace.inputs.len() - self.inputs.len()], self.machine.now())?;
        Ok(live)
    }

    pub fn caption(&self) -> Caption {
        let (timing, length) = (self.machine.timing(), self.viewing.trace.length);
        let fraction = |at: Cycles| at.0 as f64 / length.0.max(1) as f64;
        let violation = self.viewing.violation.as_ref();
        let reached = violation.filter(|&&(at, _)| self.time >= at).map(|(_, name)| name);
        let badge = match self.speed {
            0 if self.time == length => ("END".to_owned(), Tone::Plain),
            0 => ("PAUSED".to_owned(), Tone::Plain),
            1 => ("PLAY".to_owned(), Tone::Good),
            speed => {
                (format!("{} x{}", if speed < 0 { "<<" } else { ">>" }, speed.abs()), Tone::Good)
            }
        };
        let line = (self.speed == 0).then(|| line_at(&self.machine)).flatten();
        let place = [
            Some(format!("{} / {}", clock(timing, self.time), clock(timing, length))),
            Some(format!("frame {}", self.time.0 / timing.frame.0)),
            line.map(|line| format!("line {line}")),
            reached.cloned(),
        ];
        let hints = [("Space", "pause"), (", .", "step"), ("R", "rewind"), ("F", "fast")];
        let rest = violation
            .map(|_| ("V", "violation"))
            .into_iter()
            .chain([("T", "take over"), ("F12", "more")]);
        Caption {
            badge,
            status: self
                .refusal
                .clone()
                .unwrap_or_else(|| place.into_iter().flatten().collect::<Vec<_>>().join("  ")),
            hints: hints
                .into_iter()
                .chain(rest)
                .map(|(key, what)| (key, what.to_owned()))
                .collect(),
            progress: Some(Progress {
                played: fraction(self.time),
                mark: violation.map(|&(at, _)| fraction(at)),
            }),
        }
    }

    fn skip(&mut self, frames: i64) {
        let cycles = frames * self.machine.timing().frame.0 as i64;
        self.go(Cycles(self.time.0.saturating_add_signed(cycles)));
    }

    fn go(&mut self, at: Cycles) {
        let (length, timing) = (self.viewing.trace.length, self.machine.timing());
        let at = at.min(length);
        // The picture is the last whole frame, so the beam must draw for two before it.
        let lead_in = at.since(timing.frames(2));
        if at < self.time || lead_in > self.time + timing.frames(15) {
            (self.machine, self.inputs) = self.seeker.seek(lead_in);
        }
        self.machine.set_video(true);
        self.machine.play_until(&mut self.inputs, at);
        self.time = at;
        if at == length || at == Cycles::ZERO && self.speed <= 0 {
            self.halt();
        }
    }

    /// Pauses, and shows all that has been drawn, even if the beam has yet to reach it.
    fn halt(&mut self) {
        self.speed = 0;
        self.machine.set_video(false);
    }
}

#[cfg(test)]
mod tests {
    use retick_emu::{KeyScript, MODELS};

    use super::*;

    #[test]
    fn every_way_of_moving_arrives_at_the_state_that_playing_does() {
        let setup = Setup::new(MODELS[0]);
        let (keys, timing) =
            (KeyScript::parse("60f type \"abcdefgh\"", &setup).unwrap(), setup.timing());
        let bytes = retick_replay::record(&setup, &keys.inputs, timing.frames(400), None).unwrap();
        let (trace, path) = (&Trace::from_bytes(&bytes).unwrap(), Path::new(""));
        let viewing = Viewing { trace, setup: &setup, path, start: None, violation: None };
        let mut watch = Watch::new(viewing).unwrap();
        for (key, frames, expected) in [
            ("", 70, 70),
            (" ", 9, 70),
            (".", 9, 71),
            ("f", 5, 91),
            ("f", 5, 171),
            ("r", 10, 131),
            (",", 9, 130),
            (" ", 2, 132),
            ("r", 99, 0),
            ("", 9, 0),
        ] {
            watch.key(&Key::Character(key.into()), false);
            watch.advance(frames);
            let mut played = retick_replay::Replay::new(trace, &setup).unwrap();
            played.run_until(timing.frames(expected));
            assert_eq!(watch.machine.digest(), played.machine().digest(), "frame {expected}");
        }
    }
}
