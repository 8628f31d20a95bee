//! The built-in BASIC on both machines, held against what the stock ROMs do.

mod cases;
mod controls;
mod deadline;
mod hooks;
mod machine_code;
mod math_pack;
mod shared;
mod sound;
mod timing;
mod wild;

use retick_emu::{Cycles, Event, KeyScript, Machine, Model, Program, Setup};

const MACHINES: [&str; 2] = ["msx", "dragon"];

fn built_in(machine: &str) -> Setup {
    Setup::new(Model::named(machine).unwrap())
}

fn stock(machine: &str) -> Option<Setup> {
    let rom = std::fs::read(retick_testkit::stock_rom(machine)?).unwrap();
    Some(Setup { rom: Some(rom.into()), ..built_in(machine) })
}

/// A machine at its prompt, from which any number of listings can be run.
struct Bench {
    setup: Setup,
    prompt: Machine,
}

impl Bench {
    fn new(setup: Setup) -> Self {
        Self { prompt: Machine::at_prompt(&setup).unwrap(), setup }
    }

    /// The built-in firmware, and then the stock ROM if it is there.
    fn both(machine: &str) -> impl Iterator<Item = Self> {
        [Some(built_in(machine)), stock(machine)].into_iter().flatten().map(Self::new)
    }

    fn start(&self, listing: impl AsRef<[u8]>) -> Machine {
        self.prompt.clone().run_listing(&Program::new("test.bas", listing)).unwrap()
    }

    /// Runs a listing under a key script for so many frames.
    fn play(&self, listing: impl AsRef<[u8]>, keys: &str, frames: u64) -> Machine {
        let mut machine = self.start(listing);
        let script = KeyScript::parse(keys, &self.setup).unwrap();
        let (mut inputs, end) = (&script.inputs[..], machine.timing().frames(frames));
        machine.play_until(&mut inputs, end);
        machine
    }

    /// Runs a listing until it is back at the prompt.
    fn finish(&self, listing: impl AsRef<[u8]>) -> (Machine, Cycles) {
        let mut machine = self.start(listing);
        let end = machine.timing().frames(10_000);
        while machine.next_event(end).is_some_and(|event| event != Event::Stopped) {}
        let cycles = machine.now();
        (machine, cycles)
    }
}

/// How far a count of cycles is from the stock ROM's, in per cent.
fn deviation(ours: u64, stock: u64) -> f64 {
    (ours as f64 / stock as f64 - 1.0) * 100.0
}
