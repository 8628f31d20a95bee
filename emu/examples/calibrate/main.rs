//! Measures a stock ROM, and writes the cost table of the built-in BASIC.
//!
//! ```text
//! cargo run --release -p retick-emu --example calibrate -- msx MSX.rom emu/basic/src/cost/msx.tsv
//! ```
//!
//! Each sample program runs on the stock ROM, which gives its cycles, and on the built-in firmware,
//! which counts its work by the rows of the table. The table is the least-squares fit of the one to
//! the other, by relative error and with no cost below zero. A row that no sample uses stays as it is.

mod fit;
mod samples;

use std::error::Error;
use std::fmt::Write;

use retick_emu::{AddressSet, Cycles, Event, Machine, Model, Probes, Program, Setup, Work};

/// The line at which every sample's loop starts.
const LOOP: u16 = 100;
/// A loop runs for at least this many frames, so that the phase of the interrupt hardly counts.
const FRAMES: u64 = 24;
/// So many turns of an empty FOR take about a frame, on either machine.
const PHASES: u32 = 15;

/// What a sample took between two starts of its loop, or from the first to the prompt.
struct Run {
    passes: u32,
    cycles: f64,
    work: Vec<Work>,
}

fn run(prompt: &Machine, text: &str, enough: impl Fn(u32, Cycles) -> bool) -> Result<Run, String> {
    let machine = prompt.clone().run_listing(&Program::new("sample.bas", text));
    let mut machine = machine.map_err(|error| error.to_string())?;
    machine.set_probes(Probes { lines: AddressSet::from_iter([LOOP]), ..Probes::default() });
    let (mut start, mut passes) = (None, 0);
    loop {
        let event = machine.next_event(machine.timing().frames(20_000)).ok_or("it never loops")?;
        match (event, &start) {
            (Event::Line(_), None) => start = Some((machine.now(), machine.work())),
            (Event::Stopped, None) => return Err(format!("{:?}", machine.status())),
            (event @ (Event::Line(_) | Event::Stopped), Some((since, before))) => {
                passes += 1;
                let cycles = machine.now() - *since;
                if event == Event::Stopped && !text.contains("'STOPS") {
                    return Err(format!("{:?}", machine.status()));
                }
                if event == Event::Stopped || enough(passes, cycles) {
                    let mut work = machine.work();
                    work.iter_mut().zip(before).for_each(|(row, old)| row.count -= old.count);
                    return Ok(Run { passes, cycles: cycles.0 as f64, work });
                }
            }
            _ => {}
        }
    }
}

/// The same, but what runs only once is averaged over the places in a frame at which it may start.
fn run_in_every_phase(
    prompt: &Machine,
    text: &str,
    enough: impl Fn(u32, Cycles) -> bool,
) -> Result<Run, String> {
    let mut mean = run(prompt, text, &enough)?;
    if text.contains("'STOPS") {
        let delayed = |turns| text.replace("\n3 ", &format!("\n3 FOR Z0=0 TO {turns}:NEXT:"));
        let runs = (0..PHASES).map(|turns| Ok(run(prompt, &delayed(turns), &enough)?.cycles));
        mean.cycles = runs.sum::<Result<f64, String>>()? / f64::from(PHASES);
    }
    Ok(mean)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [name, rom, table] = &arguments[..] else {
        return Err("usage: calibrate msx|dragon ROM TABLE.tsv".into());
    };
    let setup = Setup::new(Model::named(name)?);
    let stock =
        Machine::at_prompt(&Setup { rom: Some(std::fs::read(rom)?.into()), ..setup.clone() })?;
    let counting = Machine::at_prompt(&Setup { cost_percent: 0, ..setup.clone() })?;
    let long = |_, cycles| cycles >= setup.timing().frames(FRAMES);

    // Interrupts stretch every cost, by the share of a frame that the kernel's handler takes.
    let idle = "1 A=1\n100 A=A:A=A:A=A:A=A:GOTO 100";
    let paid = run(&Machine::at_prompt(&setup)?, idle, |passes, _| passes == 2000)?;
    let free = run(&counting, idle, |passes, _| passes == 2000)?;
    let owed: u64 = free.work.iter().map(|row| row.count * u64::from(row.cycles)).sum();
    let stretch = paid.cycles / owed as f64;

    let (mut observations, mut labels) = (Vec::new(), Vec::new());
    for (label, text) in samples::programs(name) {
        let both = run_in_every_phase(&stock, &text, long)
            .and_then(|real| Ok((run(&counting, &text, |passes, _| passes == real.passes)?, real)));
        match both {
            Ok((ours, mut real)) => {
                if text.contains("'STOPS") {
                    real.cycles -= prompt_cycles(name) / 2.0;
                }
                let counts = ours.work.iter().map(|row| row.count as f64 * stretch / real.cycles);
                observations.push((counts.collect(), 1.0 - ours.cycles / real.cycles));
                labels.push(label);
            }
            Err(cause) => eprintln!("left out: {label}: {cause}"),
        }
    }

    let present: Vec<f64> = free.work.iter().map(|row| row.cycles.into()).collect();
    let costs = fit::solve(&observations, &present);
    let mut text = format!("# Cycles, fitted to {} by the calibrate example.\n", stock_name(rom)?);
    for (row, cost) in free.work.iter().zip(&costs) {
        let cycles = cost.map_or(row.cycles, |cycles| cycles.round() as u32);
        if cycles > 0 {
            writeln!(text, "{}\t{cycles}", row.name)?;
        }
    }
    std::fs::write(table, text)?;

    let errors = observations.iter().map(|observation| fit::error(observation, &costs) * 100.0);
    let mut errors: Vec<(f64, String)> = errors.zip(labels).collect();
    errors.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
    errors.iter().take(40).for_each(|(error, label)| println!("{error:+6.1}%  {label}"));
    let within = errors.iter().filter(|(error, _)| error.abs() <= 10.0).count();
    let median = errors[errors.len() / 2].0.abs();
    println!("{} samples, {within} within 10%, median error {median:.1}%", errors.len());
    Ok(())
}

/// The cycles in which a stock ROM prints its prompt. A run may be timed to the start or to the end
/// of that, so the table is fitted to the middle.
fn prompt_cycles(machine: &str) -> f64 {
    if machine == "msx" { 7480.0 } else { 1730.0 }
}

/// The start of a ROM's SHA-256.
fn stock_name(path: &str) -> std::io::Result<String> {
    let hash = retick_emu::Firmware::of_rom(&std::fs::read(path)?).sha256;
    Ok(format!("ROM {}", hex::encode(&hash[..8])))
}
