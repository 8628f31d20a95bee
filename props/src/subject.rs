//! A program under test: booted once, and forked for each case.

use std::sync::Arc;

use retick_emu::{Cycles, Key, LoadError, Machine, Setup};

use crate::{
    Command, Judge, Plan, Rules, Run, Settings, Situation, Spec, SpecError, Symbols, Tally, Watcher,
};

/// Why a program cannot be tested.
#[derive(Clone, Debug, thiserror::Error, miette::Diagnostic)]
pub enum SubjectError {
    /// It cannot be loaded.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The spec does not fit it.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Spec(#[from] SpecError),
}

/// A program, its spec, and machines from which its cases start.
pub struct Subject {
    setup: Setup,
    spec: Spec,
    symbols: Symbols,
    rules: Arc<Rules>,
    settings: Settings,
    /// One for each of the settings' costs.
    starts: Vec<Machine>,
}

impl Subject {
    /// Boots the program and binds the spec to it. `length` overrides the spec's.
    pub fn new(
        setup: Setup,
        spec: Spec,
        symbols: Symbols,
        length: Option<Cycles>,
    ) -> Result<Self, SubjectError> {
        let machine = Machine::new(&setup)?;
        let rules = Arc::new(Rules::new(&spec, &symbols, &machine)?);
        let machine = started(machine, &rules)?;
        let settings = Settings::new(&spec, &rules, &setup, &machine, length)?;
        let start = |&cost_percent: &u16| {
            if cost_percent == setup.cost_percent {
                return Ok(machine.clone());
            }
            started(Machine::new(&Setup { cost_percent, ..setup.clone() })?, &rules)
        };
        let starts = settings.costs.iter().map(start).collect::<Result<_, _>>()?;
        Ok(Self { setup, spec, symbols, rules, settings, starts })
    }

    /// The machine, firmware and program.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The spec.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The program's symbols.
    pub fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// The spec, bound to the program.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// What its cases may do.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The key of a command under `[deadline]`, if cases may press it.
    pub fn key_for(&self, command: Command) -> Option<Key> {
        self.rules
            .contract
            .as_ref()?
            .key_for(command)
            .filter(|key| self.settings.keys.contains(key))
    }

    /// Runs a plan until it ends or a property is violated.
    pub fn run(&self, plan: &Plan) -> Result<Run<'_>, SpecError> {
        self.watch(plan, ())
    }

    /// The same, showing each observation to `watcher`.
    pub fn watch<W: Watcher>(&self, plan: &Plan, watcher: W) -> Result<Run<'_, W>, SpecError> {
        let mut run = self.start(plan, watcher);
        plan.moves.iter().for_each(|step| run.make(*step));
        run.finish()
    }

    /// Why runs that met only `tally` prove nothing. It is empty if they do prove something.
    pub fn unmet(&self, tally: &Tally) -> Vec<String> {
        let (rules, settings) = (&*self.rules, &self.settings);
        let lacks = |situation| tally.count(situation) == 0;
        if let Some(probe) = rules.probe().filter(|_| lacks(Situation::Observation)) {
            return vec![format!("the program never reached {probe}")];
        }
        let mut unmet = Vec::new();
        if let Some(contract) = rules.contract.as_ref().filter(|_| rules.duration() != Some(0)) {
            let commands = contract.bindings.iter().any(|bound| settings.keys.contains(&bound.key));
            let overdue = settings.stalls && contract.game.policy.catch_up;
            // No stall can bring a poll onto a deadline that hardly any poll comes before.
            let has_room = tally.running >= 4 * tally.count(Situation::Expiry);
            let needs = [
                (Situation::Expiry, true, "no deadline expired"),
                (
                    Situation::KeyWithExpiry,
                    commands,
                    "no command was delivered in an expiring iteration",
                ),
                (
                    Situation::ExactDeadline,
                    settings.stalls && has_room,
                    "no poll fell exactly on a deadline",
                ),
                (Situation::LatePoll, settings.stalls, "no poll was late"),
                (Situation::OverduePoll, overdue, "no poll was a whole duration late"),
                (Situation::Wrap, settings.clock, "the clock never wrapped while a deadline ran"),
            ];
            let missed =
                needs.into_iter().filter(|&(situation, needed, _)| needed && lacks(situation));
            let reasons = if lacks(Situation::Expiry) { 1 } else { needs.len() };
            unmet.extend(missed.take(reasons).map(|(.., why)| why.to_owned()));
        }
        for (index, property) in rules.own.list.iter().enumerate() {
            let met = tally.own.get(index).is_some_and(|&count| count > 0);
            if let Some(why) = property.unmet().filter(|_| !met && !rules.ignores(&property.name)) {
                unmet.push(format!("{}: {why}", property.name));
            }
        }
        unmet
    }

    /// The run of a plan before its first move, for making the moves one by one.
    pub fn start<W: Watcher>(&self, plan: &Plan, watcher: W) -> Run<'_, W> {
        let costs = &self.settings.costs;
        let index = costs.iter().position(|&cost| cost == plan.cost_percent).unwrap_or_default();
        let mut machine = self.starts[index].clone();
        if W::COVERAGE {
            machine.set_probes(retick_emu::Probes { coverage: true, ..self.rules.probes() });
        }
        let judge = Judge::new(Arc::clone(&self.rules));
        Run::new(self, machine, judge, watcher, costs[index], plan.length)
    }
}

/// Sets the probes, and runs a cartridge's machine until the firmware has entered it.
fn started(mut machine: Machine, rules: &Rules) -> Result<Machine, LoadError> {
    machine.set_probes(rules.probes());
    machine.await_start()?;
    Ok(machine)
}
