//! The program as the page lists it, with what ran on the way to the violation.

use std::collections::{BTreeSet, VecDeque};

use retick_emu::{AddressSet, Cycles, Event, Machine, Probes, TimedInput};

use crate::query::Terms;

/// The instructions that are shown of a machine-code program.
const INSTRUCTIONS: usize = 60;

/// A machine, and the inputs that it has yet to be given.
pub type Snapshot<'a> = (Machine, &'a [TimedInput]);

/// A BASIC line or an instruction.
#[derive(serde::Serialize)]
pub struct Row {
    /// Its number or address.
    place: String,
    label: String,
    text: String,
    ran: bool,
    failing: bool,
}

/// The listing at `to`, with the lines that started from `from` until then marked.
pub fn listing(snapshot: Snapshot<'_>, from: Cycles, to: Cycles, failing: Option<u16>) -> Vec<Row> {
    let (mut machine, mut inputs) = snapshot;
    machine.set_probes(Probes { lines: AddressSet::all(), ..Probes::default() });
    let mut ran = BTreeSet::new();
    while let Some(event) = machine.play(&mut inputs, to) {
        if let Event::Line(number) = event
            && machine.now() >= from
        {
            ran.insert(number);
        }
    }
    let row = |line: retick_emu::BasicLine| Row {
        place: line.number.to_string(),
        label: String::new(),
        ran: ran.contains(&line.number),
        failing: failing == Some(line.number),
        text: line.text,
    };
    machine.listing().into_iter().map(row).collect()
}

/// The last instructions that began up to `to`, in the order in which they ran.
pub fn instructions(snapshot: Snapshot<'_>, to: Cycles, terms: &Terms, fails: bool) -> Vec<Row> {
    let (mut machine, mut inputs) = snapshot;
    let from = to.since(machine.timing().frames(2));
    machine.set_probes(Probes::default());
    machine.play_until(&mut inputs, from);
    machine.set_probes(Probes { instructions: AddressSet::all(), ..Probes::default() });
    let mut last = VecDeque::new();
    while let Some(event) = machine.play(&mut inputs, to) {
        if let Event::Instruction(address) = event {
            last.push_back(address);
            last.drain(..last.len().saturating_sub(INSTRUCTIONS));
        }
    }
    let row = |(index, &address): (usize, &u16)| Row {
        place: format!("${address:04X}"),
        label: terms.symbols.name(address).unwrap_or_default().to_owned(),
        text: terms.disassemble(&machine, address).text,
        ran: false,
        failing: fails && index + 1 == last.len(),
    };
    last.iter().enumerate().map(row).collect()
}
