//! `retick compare`: one program on the built-in firmware and on a stock ROM.

use std::collections::{BTreeMap, BTreeSet};

use miette::Result;
use retick_emu::{Event, Machine, Picture, Setup, Status};
use serde_json::json;

use crate::args::power_on;
use crate::inspect::{assignment, value_json};
use crate::output::{Outcome, Output, failure};
use crate::run::{Script, ScriptArgs};

/// How far modelled timing may be from the stock ROM's, in per cent.
const TOLERANCE: u64 = 10;

/// Run a program on the built-in firmware and on a stock ROM, and show where they differ
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  retick compare game.bas --rom MSX.rom --keys play.keys --for 30s"
)]
pub struct Compare {
    #[command(flatten)]
    script: ScriptArgs,
}

/// What differs, and what the built-in firmware and the ROM have there.
type Difference = (String, [String; 2]);

impl Compare {
    pub fn execute(&self, out: &Output) -> Result<Outcome> {
        if self.script.machine.rom.is_none() || self.script.program.is_none() {
            return Err(failure("name a program, and with --rom the ROM to compare with"));
        }
        let Script { setup, machine: stock, inputs, end } = self.script.open()?;
        let built_in = power_on(&Setup { rom: None, ..setup.clone() })?;
        let machines = [built_in, stock].map(|mut machine| {
            // A cartridge starts seconds later on a stock ROM, so its times count from its start.
            // One that never starts shows in its ending.
            machine.await_start().ok();
            let start = machine.now();
            let mut inputs = inputs.clone();
            inputs.iter_mut().for_each(|input| input.at += start);
            let mut inputs = inputs.as_slice();
            while machine.play(&mut inputs, start + end).is_some_and(|it| it != Event::Stopped) {}
            let cycles = (machine.now() - start).0;
            (machine, cycles)
        });
        let [(ours, our_cycles), (theirs, their_cycles)] = &machines;
        let (machines, cycles) = ([ours, theirs], [*our_cycles, *their_cycles]);

        let mut differences = vec![("the ending".to_owned(), machines.map(ending))];
        if cycles[0].abs_diff(cycles[1]) * 100 > cycles[1] * TOLERANCE {
            differences
                .push(("the time taken".to_owned(), cycles.map(|it| format!("{it} cycles"))));
        }
        let rows = ours.screen().into_iter().zip(theirs.screen()).enumerate();
        differences.extend(rows.map(|(row, texts)| (format!("screen row {row}"), texts.into())));
        differences.extend(picture(machines));
        differences.extend(variables(machines));
        differences.retain(|(_, [a, b])| a != b);

        for (what, [a, b]) in &differences {
            out.say(format!("{what} differs\n  built-in │{a}\n  ROM      │{b}"));
        }
        let same = differences.is_empty();
        let verdict = if same { "match" } else { "diverged" };
        out.say(format!(
            "{verdict}: {} cycles built in, and {} on {}",
            cycles[0],
            cycles[1],
            setup.firmware()
        ));
        let objects = differences
            .iter()
            .map(|(what, [a, b])| json!({ "what": what, "built_in": a, "rom": b }));
        out.json(&json!({
            "verdict": verdict,
            "cycles": { "built_in": cycles[0], "rom": cycles[1] },
            "differences": objects.collect::<Vec<_>>(),
        }));
        Ok(Outcome::held_if(same))
    }
}

fn ending(machine: &Machine) -> String {
    match machine.status() {
        Status::Booting => "never started".to_owned(),
        Status::Running => "still running".to_owned(),
        Status::Ended => "ended".to_owned(),
        Status::Failed(fault) => fault.to_string(),
    }
}

/// The first pixel that differs, unless there is text and each firmware brings its own font.
fn picture(machines: [&Machine; 2]) -> Option<Difference> {
    let [a, b] = machines.map(|machine| machine.picture().pixels);
    let first = a.iter().zip(&b).position(|(a, b)| a != b)?;
    let has_text =
        machines.iter().any(|machine| machine.screen().iter().any(|row| !row.is_empty()));
    let (x, y) = (first % Picture::WIDTH, first / Picture::WIDTH);
    let colours = [a[first], b[first]].map(|colour| format!("colour {colour}"));
    let same_font = machines[0].component("vram").is_none();
    (same_font || !has_text).then(|| (format!("the picture, first at pixel {x}, {y},"), colours))
}

fn variables(machines: [&Machine; 2]) -> Vec<Difference> {
    let [a, b] = machines.map(|machine| {
        let variables = machine
            .variables()
            .into_iter()
            .filter(|it| machine.runs_basic() && it.kind != "function");
        variables
            .map(|it| ((it.name.clone(), it.bounds.is_empty()), it))
            .collect::<BTreeMap<_, _>>()
    });
    let names: BTreeSet<_> = a.keys().chain(b.keys()).collect();
    let compare = |key: &(String, bool)| {
        let sides = [a.get(key), b.get(key)];
        // Long arrays are shown in part, so say which element is the first to differ.
        let element = sides[0].zip(sides[1]).filter(|_| !key.1).and_then(|(a, b)| {
            let mut pairs = a.values.iter().zip(&b.values).enumerate();
            pairs.find(|(_, (a, b))| a != b).map(|(index, (a, b))| (index, [a, b]))
        });
        match element {
            Some((index, values)) => {
                let texts = values.map(|value| value_json(value).to_string());
                (format!("element {index} of the array {}", key.0), texts)
            }
            None => (
                format!("the variable {}", key.0),
                sides.map(|it| it.map_or("none".into(), assignment)),
            ),
        }
    };
    names.into_iter().map(compare).collect()
}
