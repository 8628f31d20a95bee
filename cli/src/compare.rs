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
        let mut machines = [built_in, stock];
        // A cartridge starts seconds later on a stock ROM, so its times count from its start.
        // One that never starts shows in its ending.
        machines.iter_mut().for_each(|machine| _ = machine.await_start());
        let banners = rows(machines.each_ref());
        let machines = machines.map(|mut machine| {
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
        let (banner, others): (Vec<_>, Vec<_>) = (rows(machines).into_iter().enumerate())
            .filter(|(_, [a, b])| a != b)
            .partition(|(_, row)| banners.iter().any(|banner| differs_only_as(row, banner)));
        differences.extend(others.into_iter().map(|(at, row)| (format!("screen row {at}"), row)));
        // Pictures of text are compared where both have one font, and no banner is left.
        let same_font = ours.component("vram").is_none();
        if same_font && banner.is_empty() || !machines.iter().any(|it| it.shows_text()) {
            differences.extend(picture(machines));
        }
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

fn rows([a, b]: [&Machine; 2]) -> Vec<[String; 2]> {
    a.screen().into_iter().zip(b.screen()).map(Into::into).collect()
}

/// Whether two rows differ only where they still show what each firmware had printed at the start.
fn differs_only_as(row: &[String; 2], banner: &[String; 2]) -> bool {
    let cells =
        |texts: &[String; 2], at| texts.each_ref().map(|it| it.chars().nth(at).unwrap_or(' '));
    (0..row[0].len().max(row[1].len())).all(|at| {
        let [a, b] = cells(row, at);
        a == b || [a, b] == cells(banner, at)
    })
}

/// The first pixel that differs.
fn picture(machines: [&Machine; 2]) -> Option<Difference> {
    let [a, b] = machines.map(|machine| machine.picture().pixels);
    let first = a.iter().zip(&b).position(|(a, b)| a != b)?;
    let (x, y) = (first % Picture::WIDTH, first / Picture::WIDTH);
    let colours = [a[first], b[first]].map(|colour| format!("colour {colour}"));
    Some((format!("the picture, first at pixel {x}, {y},"), colours))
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
