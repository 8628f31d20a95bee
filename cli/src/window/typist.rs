//! Turns presses of host keys into timed inputs that firmware is sure to see.
//!
//! A press takes effect at its own cycle, unless that would lose it. Firmware scans the matrix
//! now and then, so a very short tap is lengthened, and a key that follows too closely on another
//! waits. Their order never changes. The trace holds the inputs as they come out of here.

use std::collections::BTreeMap;

use retick_emu::{Cycles, Input, Key, Model, TimedInput, Timing};
use winit::keyboard::PhysicalKey;

use super::layout::{Binding, Shift};

/// The least frames for which a key stays down.
const HOLD_FRAMES: u64 = 3;
/// The least frames from a release to the next character, and to the next press of the same key.
/// They are short enough for a player who hammers the keys. Typing at the prompt gets one more.
const GAP_FRAMES: u64 = 1;
const REPEAT_FRAMES: u64 = 2;

pub struct Typist {
    timing: Timing,
    shift: Option<Key>,
    /// The host keys that are down, oldest first.
    held: Vec<(PhysicalKey, Binding)>,
    /// Whether each machine key will be down once the queue has been played, and from when.
    keys: BTreeMap<Key, (bool, Cycles)>,
    /// When the last key that was pressed is sure to have been seen.
    seen: Cycles,
    /// When the last key came up.
    released: Option<Cycles>,
    /// Inputs that are yet to be played, in time order.
    pub queue: Vec<TimedInput>,
}

impl Typist {
    pub fn new(model: &Model, timing: Timing) -> Self {
        let shift = model.key("shift").ok().map(|info| info.key);
        let (held, keys, seen, released, queue) = Default::default();
        Self { timing, shift, held, keys, seen, released, queue }
    }

    /// Presses a key. At the prompt, a character releases those before it, as not every firmware
    /// can follow a typist who rolls from key to key.
    pub fn press(&mut self, now: Cycles, host: PhysicalKey, binding: Binding, at_prompt: bool) {
        if self.held.iter().any(|&(other, _)| other == host) {
            return;
        }
        while let Some(&(other, _)) =
            self.held.iter().find(|(_, other)| at_prompt && binding.types && other.types)
        {
            self.release(now, other);
        }
        self.held.push((host, binding));
        let after = |moment: Option<Cycles>, frames| {
            moment.map_or(now, |at| now.max(at + self.timing.frames(frames + u64::from(at_prompt))))
        };
        let at = after(self.released.filter(|_| binding.types), GAP_FRAMES);
        if Some(binding.key) == self.shift {
            return self.settle_shift(at, true);
        }
        let at = at.max(after(self.changed(binding.key), REPEAT_FRAMES));
        self.settle_shift(at, false);
        if let Some(at) = self.set(at, binding.key, true) {
            self.seen = at + self.timing.frames(HOLD_FRAMES);
        }
    }

    pub fn release(&mut self, now: Cycles, host: PhysicalKey) {
        let Some(index) = self.held.iter().position(|&(other, _)| other == host) else { return };
        let (_, Binding { key, .. }) = self.held.remove(index);
        let is_shift = Some(key) == self.shift;
        if is_shift {
            let shifted = self.held.iter_mut().filter(|(_, other)| other.shift == Shift::Down);
            shifted.for_each(|(_, other)| other.shift = Shift::Either);
        } else if self.held.iter().all(|(_, other)| other.key != key) {
            self.set(now.max(self.steady(key)), key, false);
        }
        self.settle_shift(now, is_shift);
        self.released = Some(self.next(now));
    }

    pub fn release_all(&mut self, now: Cycles) {
        while let Some(&(host, _)) = self.held.last() {
            self.release(now, host);
        }
    }

    /// Moves the shift key to where the latest key that cares wants it. It is `tapped` if the
    /// host's own shift key has just moved.
    fn settle_shift(&mut self, at: Cycles, tapped: bool) {
        let Some(shift) = self.shift else { return };
        let mut held = self.held.iter().rev().map(|(_, binding)| binding);
        let forced = held.clone().any(|binding| binding.shift == Shift::Forced);
        let latest = held.find(|binding| binding.shift != Shift::Either || binding.key == shift);
        let down = forced || latest.is_some_and(|binding| binding.shift != Shift::Up);
        let at = if tapped { at.max(self.steady(shift)) } else { at };
        self.set(at.max(self.seen), shift, down);
    }

    /// When a key has been as it is for long enough.
    fn steady(&self, key: Key) -> Cycles {
        self.changed(key).map_or(Cycles::ZERO, |since| since + self.timing.frames(HOLD_FRAMES))
    }

    fn changed(&self, key: Key) -> Option<Cycles> {
        self.keys.get(&key).map(|&(_, since)| since)
    }

    /// The first time from `at` on that keeps the queue in order.
    fn next(&self, at: Cycles) -> Cycles {
        self.queue.last().map_or(at, |last| last.at.max(at))
    }

    /// Queues a change of a key, if it is one, and gives its time.
    fn set(&mut self, at: Cycles, key: Key, down: bool) -> Option<Cycles> {
        if self.keys.get(&key).is_some_and(|&(is_down, _)| is_down) == down {
            return None;
        }
        let at = self.next(at);
        self.keys.insert(key, (down, at));
        self.queue
            .push(TimedInput { at, input: if down { Input::Down(key) } else { Input::Up(key) } });
        Some(at)
    }
}

#[cfg(test)]
mod tests {
    use retick_emu::{MODELS, Machine, Setup};
    use winit::keyboard::{KeyCode, NamedKey};

    use super::super::layout::{HostKey, Layout};
    use super::*;

    #[test]
    fn a_burst_at_one_cycle_types_true_on_every_machine() {
        let text = r#"PRINT "AABB:*=+(@)'";11-2"#;
        for model in MODELS {
            let mut machine = Machine::new(&Setup::new(model)).unwrap();
            let (layout, mut typist) = (Layout::new(model), Typist::new(model, machine.timing()));
            let now = machine.timing().frames(300);
            let [shift, other] = [KeyCode::ShiftLeft, KeyCode::KeyA].map(PhysicalKey::Code);
            let characters = text.chars().map(HostKey::Character);
            for host in characters.chain([HostKey::Named(NamedKey::Enter)]) {
                // As on a US keyboard.
                if matches!(
                    host,
                    HostKey::Character('A'..='Z' | '"' | ':' | '*' | '+' | '(' | '@' | ')')
                ) {
                    typist.press(
                        now,
                        shift,
                        layout.bind(HostKey::Named(NamedKey::Shift)).unwrap(),
                        true,
                    );
                }
                typist.press(now, other, layout.bind(host).unwrap(), true);
                typist.release(now, shift);
                typist.release(now, other);
            }
            let (mut inputs, end) =
                (typist.queue.as_slice(), typist.next(now) + machine.timing().second);
            machine.play_until(&mut inputs, end);
            let screen = machine.screen();
            assert!(screen.iter().any(|row| row.trim() == "AABB:*=+(@)' 9"), "{screen:#?}");
        }
    }
}
