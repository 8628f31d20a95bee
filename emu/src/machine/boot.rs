//! From power-on to time zero: booting, loading, and typing at the firmware's own pace.

use std::collections::VecDeque;

use retick_basic::{Basic, Listing, ListingError};
use retick_cpu::{AddressSet, Cycles};

use super::{CYCLE, Interpreter, Machine, Returns};
use crate::board::{Load, PowerOn};
use crate::{Event, Input, Key, LoadError, Probes, Program, Setup, Status};

/// Seconds that a firmware may take to reach its prompt, see a key or start a program.
const PATIENCE: u64 = 30;

impl Machine {
    /// Switches a machine on and brings it to time zero: the start of a BASIC program's first
    /// line, the entry of a loaded binary, or power-on for a cartridge or no program.
    pub fn new(setup: &Setup) -> Result<Self, LoadError> {
        let model = setup.model;
        if !model.regions.contains(&setup.region) {
            return Err(LoadError::Machine(format!(
                "there is no {} {}",
                setup.region, model.title
            )));
        }
        let PowerOn { board, load, tape, .. } = setup.power_on().map_err(|e| hint(setup, e))?;
        let interpreter = setup.rom.is_none().then(|| Interpreter {
            basic: Basic::new(model.dialect, tape, setup.cost_percent),
            debt: CYCLE,
            waiting: false,
            line_reported_at: None,
        });
        let mut machine = Self {
            model,
            timing: setup.timing(),
            landmarks: board.landmarks(),
            board,
            origin: Cycles::ZERO,
            interpreter,
            delayed_until: Cycles::ZERO,
            stalled_until: Cycles::ZERO,
            stalled_at: None,
            returns: Returns::default(),
            status: Status::Running,
            has_program: false,
            entry: None,
            error: None,
            prompts: 0,
            probes: Probes::default(),
            next_frame: Cycles::NEVER,
            queue: VecDeque::new(),
        };
        if let Some(program) = &setup.program {
            machine.load(program, load, setup.typed)?;
            machine.has_program = true;
        }
        machine.set_probes(Probes::default());
        Ok(machine)
    }

    /// Switches a machine on without its program and runs it to BASIC's prompt. Clones of it can
    /// then [run listings](Machine::run_listing) without booting again.
    pub fn at_prompt(setup: &Setup) -> Result<Self, LoadError> {
        let mut machine = Self::new(&Setup { program: None, ..setup.clone() })?;
        machine.await_first_prompt()?;
        Ok(machine)
    }

    /// Loads a text listing into a machine from [`Machine::at_prompt`], and brings it to time zero.
    pub fn run_listing(mut self, program: &Program) -> Result<Self, LoadError> {
        let listing = self.model.dialect.tokenise(&program.bytes);
        let listing = listing.map_err(|e| LoadError::listing(program, e))?;
        self.load(program, Load::Basic(listing), false)?;
        self.has_program = true;
        self.set_probes(Probes::default());
        Ok(self)
    }

    /// Runs until the firmware enters the cartridge, if there is one that it has yet to start.
    pub fn await_start(&mut self) -> Result<(), LoadError> {
        let deadline = self.deadline();
        if self.status == Status::Booting
            && !std::iter::from_fn(|| self.next_event(deadline)).any(|it| it == Event::Started)
        {
            return Err(LoadError::Machine(format!(
                "the firmware did not start the cartridge within {PATIENCE} s: check the machine \
                 and the ROM"
            )));
        }
        Ok(())
    }

    fn load(&mut self, program: &Program, load: Load, typed: bool) -> Result<(), LoadError> {
        let at_fault = |cause: String| LoadError::program(program, cause);
        match load {
            Load::Nothing => Ok(()),
            Load::Cartridge { entry } => {
                (self.status, self.entry) = (Status::Booting, Some(entry));
                Ok(())
            }
            Load::Basic(listing) => {
                self.await_first_prompt()?;
                if typed {
                    // Placing it on a copy gives the clearer error for a program that is too big.
                    self.clone().place(&listing).map_err(|e| LoadError::listing(program, e))?;
                    self.type_listing(&listing).map_err(at_fault)?;
                } else {
                    self.place(&listing).map_err(|e| LoadError::listing(program, e))?;
                }
                let first_line = Probes { lines: AddressSet::all(), ..Probes::default() };
                self.start("RUN", first_line).map_err(at_fault)
            }
            Load::Binary { prepare, segments, command, entry } => {
                self.await_first_prompt()?;
                if !prepare.is_empty() {
                    self.type_line(&prepare).map_err(at_fault)?;
                }
                // The command is typed first, as a segment may cover the firmware's input buffer
                // or the screen.
                self.entry = Some(entry);
                let instructions = AddressSet::from_iter([entry]);
                self.start(&command, Probes { instructions, ..Probes::default() })
                    .map_err(at_fault)?;
                let memory = &mut self.board.host().bus.memory;
                for (start, bytes) in segments {
                    (start..=u16::MAX).zip(bytes).for_each(|(at, byte)| memory.poke(at, byte));
                }
                Ok(())
            }
        }
    }

    fn place(&mut self, listing: &Listing) -> Result<(), ListingError> {
        self.model.dialect.install(listing, &mut self.board.host().bus.memory)
    }

    fn await_first_prompt(&mut self) -> Result<(), LoadError> {
        self.set_probes(Probes::default());
        if self.wait_for(|machine| machine.prompts > 0) {
            return Ok(());
        }
        Err(LoadError::Machine(format!(
            "this ROM shows no BASIC prompt on the {} within {PATIENCE} s, so it can run only \
             cartridges: check that it is that machine's BASIC ROM, or leave out --rom",
            self.model.title
        )))
    }

    /// Types each line, and compares what the firmware stored with the file.
    fn type_listing(&mut self, listing: &Listing) -> Result<(), String> {
        let dialect = self.model.dialect;
        for line in &listing.lines {
            let text = format!("{} {}", line.number, dialect.decode(&dialect.list(line)));
            self.type_line(&text).map_err(|cause| format!("line {}: {cause}", line.number))?;
        }
        let stored = dialect.program(&self.board.bus().memory);
        let mut pairs = listing.lines.iter().enumerate();
        match pairs.find(|&(index, line)| stored.lines.get(index) != Some(line)) {
            Some((_, line)) => Err(format!(
                "line {} differs from the file once it has been typed; leave out --type to place it in memory",
                line.number
            )),
            None => Ok(()),
        }
    }

    fn type_line(&mut self, text: &str) -> Result<(), String> {
        let prompts = self.prompts;
        self.type_text(text)?;
        self.type_text("\r")?;
        let taken = self.wait_for(|machine| machine.prompts > prompts);
        taken.then_some(()).ok_or_else(|| "the firmware did not come back to its prompt".into())
    }

    fn type_text(&mut self, text: &str) -> Result<(), String> {
        for character in text.chars() {
            let chord = self.chord(character)?;
            let key = chord[chord.len() - 1];
            chord.iter().for_each(|&key| self.apply(Input::Down(key)));
            let pressed = self.wait_for(|machine| machine.board.key_seen(key));
            // A firmware may look again before it believes a key.
            self.run_until(self.now() + self.timing.frame);
            chord.iter().for_each(|&key| self.apply(Input::Up(key)));
            if !(pressed && self.wait_for(|machine| !machine.board.key_seen(key))) {
                return Err(format!("the firmware did not read the key for {character:?}"));
            }
        }
        Ok(())
    }

    fn chord(&self, character: char) -> Result<Vec<Key>, String> {
        let lacking =
            || format!("no key types {character:?}; leave out --type to place it in memory");
        self.model.chord(character).ok_or_else(lacking)
    }

    /// Types a command, and makes time zero of the moment at which it reaches one of `probes`.
    fn start(&mut self, command: &str, probes: Probes) -> Result<(), String> {
        self.type_text(command)?;
        self.set_probes(probes);
        let enter = self.chord('\r')?[0];
        self.apply(Input::Down(enter));
        let deadline = self.deadline();
        while let Some(event) = self.next_event(deadline) {
            if let Event::Line(_) | Event::Instruction(_) = event {
                self.apply(Input::Up(enter));
                // A cycle later the same place is news again, to the caller's own probes.
                self.board.freeze(self.board.now() + CYCLE);
                self.origin = self.board.now();
                return Ok(());
            }
        }
        let why = self.error.take().map_or_else(String::new, |error| format!(": {error}"));
        Err(format!("`{command}` did not start it{why}"))
    }

    /// Runs frame by frame until `done`, and says whether that came in time.
    fn wait_for(&mut self, done: impl Fn(&Self) -> bool) -> bool {
        let deadline = self.deadline();
        while !done(self) && self.now() < deadline {
            self.run_until(self.now() + self.timing.frame);
        }
        done(self)
    }

    fn deadline(&self) -> Cycles {
        self.now() + Cycles(self.timing.second.0 * PATIENCE)
    }
}

/// Adds to a failure to load that the file is for another machine, where it is.
fn hint(setup: &Setup, error: LoadError) -> LoadError {
    match (error, setup.likelier_model()) {
        (LoadError::Program { name, line, cause }, Some(other)) => {
            let cause = format!("{cause}. It looks like a program for --machine {}", other.name);
            LoadError::Program { name, line, cause }
        }
        (error, _) => error,
    }
}
