//! Where an edited program first parts from the recorded one, in the program's own terms.
//!
//! Digests cannot say: the edit itself makes them differ at time zero. So both programs are run
//! side by side on the recorded inputs.

use std::collections::BTreeMap;

use retick_emu::{AddressSet, Cycles, Event, LoadError, Machine, Probes, Setup, TimedInput, Value};

use crate::Trace;

/// The first difference of one kind between two runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parting {
    /// When it shows in the edited run.
    pub at: Cycles,
    /// What differs.
    pub what: String,
    /// What the recorded run has.
    pub recorded: String,
    /// What the edited run has.
    pub edited: String,
}

/// The first difference in what the programs do, and the first on the screen, earliest first.
pub fn partings(
    trace: &Trace,
    recorded: &Setup,
    edited: &Setup,
) -> Result<Vec<Parting>, LoadError> {
    let run =
        |setup| Ok(Run { machine: Machine::new(setup)?, inputs: &trace.inputs, end: trace.length });
    let runs = [run(recorded)?, run(edited)?];
    let [old, new] = runs.each_ref().map(|run: &Run<'_>| run.machine.listing());
    let course = if old.is_empty() || new.is_empty() {
        in_instructions(runs.clone())
    } else {
        // A line that only one of them has shows by its effect, if it has any.
        let in_old: AddressSet = old.iter().map(|line| line.number).collect();
        let lines = new.iter().map(|line| line.number).filter(|&number| in_old.contains(number));
        in_lines(runs.clone(), &lines.collect())
    };
    let mut partings: Vec<Parting> = course.into_iter().chain(on_screen(runs)).collect();
    partings.sort_by_key(|parting| parting.at);
    Ok(partings)
}

#[derive(Clone)]
struct Run<'a> {
    machine: Machine,
    inputs: &'a [TimedInput],
    end: Cycles,
}

impl Run<'_> {
    /// The next probed line or address.
    fn next(&mut self) -> Option<u16> {
        loop {
            if let Event::Line(place) | Event::Instruction(place) =
                self.machine.play(&mut self.inputs, self.end)?
            {
                return Some(place);
            }
        }
    }

    fn variables(&self) -> BTreeMap<String, Vec<Value>> {
        let variables = self.machine.variables().into_iter().filter(|v| v.kind != "function");
        variables
            .map(|v| (v.name + if v.bounds.is_empty() { "" } else { "()" }, v.values))
            .collect()
    }

    /// Whether the program ended, rather than the trace.
    fn is_over(&self) -> bool {
        use retick_emu::Status::{Ended, Failed};
        matches!(self.machine.status(), Ended | Failed(_))
    }
}

fn in_lines([mut old, mut new]: [Run<'_>; 2], lines: &AddressSet) -> Option<Parting> {
    for run in [&mut old, &mut new] {
        run.machine.set_probes(Probes { lines: lines.clone(), ..Probes::default() });
    }
    let mut after = "at the start".to_owned();
    loop {
        let next = [old.next(), new.next()];
        if next[0].is_none() && !old.is_over() || next[1].is_none() && !new.is_over() {
            return None;
        }
        let at = new.machine.now();
        let variables = new.variables();
        for (name, values) in old.variables() {
            let pairs = values.iter().zip(variables.get(&name).into_iter().flatten());
            if let Some((recorded, edited)) = pairs.into_iter().find(|(a, b)| a != b) {
                let [recorded, edited] = [recorded, edited].map(|value| match value {
                    Value::Number(number) => number.to_string(),
                    Value::Text(text) => format!("{text:?}"),
                });
                return Some(Parting { at, what: format!("{name} {after}"), recorded, edited });
            }
        }
        if next[0] != next[1] {
            let [recorded, edited] =
                next.map(|line| line.map_or("the end".into(), |n| format!("line {n}")));
            return Some(Parting { at, what: format!("what runs {after}"), recorded, edited });
        }
        after = format!("after line {}", next[0]?);
    }
}

fn in_instructions([mut old, mut new]: [Run<'_>; 2]) -> Option<Parting> {
    for run in [&mut old, &mut new] {
        run.machine.set_probes(Probes { instructions: AddressSet::all(), ..Probes::default() });
    }
    let mut states = [Vec::new(), Vec::new()];
    let mut last = old.machine.pc();
    loop {
        let pc = old.next()?;
        new.next()?;
        for (run, state) in [&old, &new].into_iter().zip(&mut states) {
            state.clear();
            state.extend(run.machine.now().0.to_le_bytes());
            run.machine.cpu_state(state);
        }
        if states[0] != states[1] {
            let differs = |name: &&str| old.machine.register(name) != new.machine.register(name);
            let [recorded, edited] = [&old.machine, &new.machine].map(|machine| {
                let names = machine.registers().iter().map(|&(name, _)| name).filter(differs);
                let values = names
                    .map(|name| format!("{name}=${:X}, ", machine.register(name).unwrap_or(0)));
                let (text, now) = (machine.disassemble(last).text, machine.now());
                format!("{text} leaves {}cycle {now}", values.collect::<String>())
            });
            let what = format!("the instruction at ${last:04X}");
            return Some(Parting { at: new.machine.now(), what, recorded, edited });
        }
        last = pc;
    }
}

fn on_screen(mut runs: [Run<'_>; 2]) -> Option<Parting> {
    let (frame, end) = (runs[0].machine.timing().frame, runs[0].end);
    let mut at = Cycles::ZERO;
    // Text that is merely printed a moment later is no parting: a difference must last.
    let mut first: Option<Parting> = None;
    while at < end {
        at = (at + frame).min(end);
        let [old, new] = runs.each_mut().map(|run| {
            run.machine.play_until(&mut run.inputs, at);
            run.machine.screen()
        });
        let Some((row, (recorded, edited))) =
            old.iter().zip(&new).enumerate().find(|(_, (a, b))| a != b)
        else {
            first = None;
            continue;
        };
        let since = first.map_or(at, |parting| parting.at);
        let (recorded, edited) = (format!("{recorded:?}"), format!("{edited:?}"));
        first = Some(Parting { at: since, what: format!("screen row {row}"), recorded, edited });
        if (at - since).0 >= 10 * frame.0 {
            break;
        }
    }
    first
}
