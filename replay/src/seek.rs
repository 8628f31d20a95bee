//! Going to any cycle of a run, from snapshots that are built in memory.

use retick_emu::{Cycles, LoadError, Machine, Setup, TimedInput};

use crate::Trace;

/// The most snapshots that are kept, which bounds memory at about 130 MB for a run of any length.
const MAX_SNAPSHOTS: u64 = 1400;

/// Random access to the run of a trace. Snapshots are taken the first time that a seek passes them.
pub struct Seeker<'a> {
    trace: &'a Trace,
    interval: Cycles,
    /// The machine at each multiple of the interval, with the inputs that it has yet to be given.
    snapshots: Vec<(Machine, &'a [TimedInput])>,
}

impl<'a> Seeker<'a> {
    /// Brings `setup`, which is normally [`Trace::setup`], to time zero.
    pub fn new(trace: &'a Trace, setup: &Setup) -> Result<Self, LoadError> {
        let interval = Cycles(trace.length.0 / MAX_SNAPSHOTS).max(trace.timing().frames(30));
        Ok(Self { trace, interval, snapshots: vec![(Machine::new(setup)?, &trace.inputs)] })
    }

    /// The machine as playing to `at` would leave it, and the inputs that it has yet to be given.
    /// Past the end of the trace, that is the machine at the end.
    pub fn seek(&mut self, at: Cycles) -> (Machine, &'a [TimedInput]) {
        let at = at.min(self.trace.length);
        let index = (at.0 / self.interval.0) as usize;
        while self.snapshots.len() <= index {
            let next = self.snapshots.len();
            let snapshot = self.play(next - 1, Cycles(self.interval.0 * next as u64));
            self.snapshots.push(snapshot);
        }
        self.play(index, at)
    }

    fn play(&self, from: usize, until: Cycles) -> (Machine, &'a [TimedInput]) {
        let (mut machine, mut inputs) = self.snapshots[from].clone();
        machine.play_until(&mut inputs, until);
        (machine, inputs)
    }
}
