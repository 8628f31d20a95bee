//! Runs listings on a firmware and notes what they leave behind.

use std::ops::Range;

use retick_emu::{Event, Input, Machine, Model, Program, Setup, Status, Value, Variable};

/// The line of the MSX's last error.
const ERRLIN: u16 = 0xF6B3;

/// Starts a remark that is typed once the listing runs.
pub const TYPED: &str = "REM>";

/// A machine and a firmware, ready to run listings.
pub struct Bench(Machine);

/// What a listing left behind.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub failed: bool,
    pub screen: Vec<String>,
    pub variables: Vec<Variable>,
}

impl Bench {
    fn new(machine: &str, rom: Option<Vec<u8>>) -> Self {
        let setup =
            Setup { rom: rom.map(Into::into), ..Setup::new(Model::named(machine).unwrap()) };
        Self(Machine::at_prompt(&setup).unwrap())
    }

    pub fn built_in(machine: &str) -> Self {
        Self::new(machine, None)
    }

    /// `None` if the stock ROM is not at hand.
    pub fn stock(machine: &str) -> Option<Self> {
        let rom = std::fs::read(retick_testkit::stock_rom(machine)?).unwrap();
        Some(Self::new(machine, Some(rom)))
    }

    pub fn machine(&self) -> &'static str {
        self.0.model().name
    }

    /// The machine at the listing's first line, unless the listing is refused.
    pub fn start(&self, listing: &[u8]) -> Option<Machine> {
        self.0.clone().run_listing(&Program::new("test.bas", listing)).ok()
    }

    /// Runs a listing to its end. `None` if it is refused or takes more than 20 seconds.
    pub fn run(&self, listing: &str) -> Option<Outcome> {
        let mut machine = self.start(listing.as_bytes())?;
        for (_, line) in listing.lines().filter_map(|line| line.split_once(TYPED)) {
            wait(&mut machine, 60);
            type_line(&mut machine, line);
        }
        finish(&mut machine, 20);
        let (failed, mut variables) = (*machine.status() != Status::Ended, machine.variables());
        // The firmwares may give up a faulty statement at different points, and so leave
        // different variables made but never set.
        if failed || machine.model().name == "msx" && machine.peek_word(ERRLIN) != 0 {
            let blank = [Value::Number(0.0), Value::Text(String::new())];
            variables.retain(|variable| variable.values.iter().any(|value| !blank.contains(value)));
            variables.iter_mut().for_each(|variable| variable.address = 0);
        }
        (*machine.status() != Status::Running).then(|| Outcome {
            failed,
            screen: machine.screen(),
            variables,
        })
    }
}

pub fn wait(machine: &mut Machine, frames: u64) {
    machine.run_until(machine.now() + machine.timing().frames(frames));
}

/// Runs until the program has stopped and the prompt is drawn, or for `seconds`.
pub fn finish(machine: &mut Machine, seconds: u64) {
    let limit = machine.now() + machine.timing().frames(60 * seconds);
    while *machine.status() == Status::Running
        && machine.next_event(limit).is_some_and(|event| event != Event::Stopped)
    {}
    wait(machine, 6);
}

/// Types a line at a pace that every firmware keeps up with, and gives it five seconds to act.
pub fn type_line(machine: &mut Machine, line: &str) {
    for character in line.chars().chain(['\r']) {
        let chord = machine.model().chord(character).unwrap_or_default();
        for input in [Input::Down, Input::Up] {
            chord.iter().for_each(|&key| machine.apply(input(key)));
            wait(machine, 4);
        }
    }
    wait(machine, 300);
}

/// The seeds of a campaign: `RETICK_PROGRAMS` of them from `RETICK_SEED`, or a few from zero.
pub fn seeds(few: u64) -> Range<u64> {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let first = setting("RETICK_SEED").unwrap_or(0);
    first..first + setting("RETICK_PROGRAMS").unwrap_or(few)
}
