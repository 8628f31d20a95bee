//! Dense fingerprints of a run, by which two builds find the very instruction where they part.

use std::collections::VecDeque;

use retick_emu::{
    AddressSet, Cycles, Digest, Event, LoadError, Machine, Probes, Setup, TimedInput,
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// How many steps a state remembers.
const RECENT: usize = 8;

/// An instruction, or a step of the built-in BASIC.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// When it began.
    pub at: Cycles,
    /// Its address and disassembly, or its BASIC line.
    pub text: String,
}

/// The machine at the end of a stretch of the run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    /// Where the stretch was asked to end.
    pub at: Cycles,
    /// The instruction boundary at which it did.
    pub reached: Cycles,
    /// A hash of the time and the CPU at every step so far, so that no passing difference is lost.
    pub path: u64,
    /// The digest.
    pub digest: Digest,
    /// The last few steps, oldest first.
    pub recent: Vec<Step>,
}

/// A run that is followed step by step.
pub struct States<'a> {
    machine: Machine,
    inputs: &'a [TimedInput],
    path: u64,
    recent: VecDeque<(Cycles, Place)>,
    cpu: Vec<u8>,
}

#[derive(Clone, Copy)]
enum Place {
    Instruction(u16),
    Basic(Option<u16>),
    Interrupt,
}

impl<'a> States<'a> {
    /// Runs at full speed to `from`, and is ready to follow every step from there.
    pub fn new(
        setup: &Setup,
        mut inputs: &'a [TimedInput],
        from: Cycles,
    ) -> Result<Self, LoadError> {
        let mut machine = Machine::new(setup)?;
        machine.play_until(&mut inputs, from);
        let instructions = AddressSet::all();
        machine.set_probes(Probes { instructions, statements: true, ..Probes::default() });
        Ok(Self { machine, inputs, path: 0, recent: VecDeque::new(), cpu: Vec::new() })
    }

    /// Follows the run to `at`.
    pub fn at(&mut self, at: Cycles) -> State {
        while let Some(event) = self.machine.play(&mut self.inputs, at) {
            let now = self.machine.now();
            let step = match event {
                Event::Instruction(address) => (now, Place::Instruction(address)),
                Event::Statement => (now, Place::Basic(self.machine.current_line())),
                Event::Interrupt(interrupt) => (interrupt.taken, Place::Interrupt),
                _ => continue,
            };
            self.cpu.clear();
            self.cpu.extend(now.0.to_le_bytes());
            self.machine.cpu_state(&mut self.cpu);
            self.path = xxh3_64_with_seed(&self.cpu, self.path);
            if self.recent.len() == RECENT {
                self.recent.pop_front();
            }
            self.recent.push_back(step);
        }
        let recent = self.recent.iter().map(|&(at, place)| Step { at, text: self.describe(place) });
        let (reached, digest) = (self.machine.now(), self.machine.digest());
        State { at, reached, path: self.path, digest, recent: recent.collect() }
    }

    fn describe(&self, place: Place) -> String {
        match place {
            Place::Instruction(pc) => format!("${pc:04X} {}", self.machine.disassemble(pc).text),
            Place::Basic(Some(line)) => format!("BASIC, in line {line}"),
            Place::Basic(None) => "BASIC, in direct mode".to_owned(),
            Place::Interrupt => "interrupt taken".to_owned(),
        }
    }
}
