//! `retick inspect`.

use miette::Result;
use retick_emu::{Machine, Value, Variable};
use retick_replay::Trace;
use retick_replay::wire::FORMAT_VERSION;
use serde_json::json;

use crate::args::{self, TraceArgs};
use crate::files;
use crate::output::{Outcome, Output, moment};

/// Array elements that the prose shows. JSON has them all.
const SHOWN_ELEMENTS: usize = 8;

/// Say what a trace holds, and list its BASIC lines, pointers and variables at the end
#[derive(clap::Args)]
#[command(after_help = "Example:\n  retick inspect play.rtk")]
pub struct Inspect {
    #[command(flatten)]
    trace: TraceArgs,
}

impl Inspect {
    pub fn execute(&self, out: &Output) -> Result<Outcome> {
        let trace = files::trace(&self.trace.trace)?;
        let mut object = contents(&trace, out);
        match self.trace.setup(&trace) {
            Ok(setup) => {
                let (mut machine, mut inputs) = (args::power_on(&setup)?, trace.inputs.as_slice());
                machine.play_until(&mut inputs, trace.length);
                if machine.runs_basic() {
                    object["basic"] = inventory(&machine, out);
                }
            }
            Err(error) if self.trace.rom.is_none() => {
                out.note(format!("The BASIC inventory needs the ROM. {error}"));
            }
            Err(error) => return Err(error),
        }
        out.json(&object);
        Ok(Outcome::Held)
    }
}

fn contents(trace: &Trace, out: &Output) -> serde_json::Value {
    let (setup, firmware) = (trace.stored_setup(), trace.firmware);
    let row = |name: &str, text: String| out.say(format!("{name:<10} {text}"));
    row("machine", format!("{} {} ({})", setup.model.title, setup.region, setup.model.name));
    row("firmware", format!("{firmware}\n{:<10} SHA-256 {}", "", hex::encode(firmware.sha256)));
    if setup.cost_percent != 100 {
        row("cost", format!("{}% of the calibrated statement costs", setup.cost_percent));
    }
    let (revision, release) = (trace.revision, &trace.release);
    row(
        "versions",
        format!("format {FORMAT_VERSION}, behaviour revision {revision}, retick {release}"),
    );
    let program = setup.program.as_ref().map(|program| {
        let (name, size, hash) =
            (&program.name, program.bytes.len(), hex::encode(program.sha256()));
        let how = if setup.typed { ", typed" } else { "" };
        row("program", format!("{name}, {size} bytes{how}\n{:<10} SHA-256 {hash}", ""));
        json!({ "name": name, "bytes": size, "sha256": hash, "typed": setup.typed })
    });
    let cut = if trace.is_truncated() { ", truncated" } else { "" };
    row("length", format!("{}{cut}", moment(trace.timing(), trace.length)));
    let (inputs, interrupts, digests) = (trace.inputs.len(), trace.interrupts, trace.digests);
    let components = trace.components.join(", ");
    row(
        "holds",
        format!("{inputs} inputs, {interrupts} interrupts, {digests} digests of {components}"),
    );
    if let Some(failure) = &trace.failure {
        row(
            "violates",
            format!("{} at {}", failure.violated.join(", "), moment(trace.timing(), failure.at)),
        );
    }
    let sizes: Vec<String> =
        trace.parts.iter().map(|p| format!("{} {}", p.name, p.bytes)).collect();
    row("bytes", sizes.join(", "));
    json!({
        "machine": setup.model.name,
        "region": setup.region.to_string(),
        "firmware": firmware.to_string(),
        "firmware_sha256": hex::encode(firmware.sha256),
        "cost_percent": setup.cost_percent,
        "format": FORMAT_VERSION,
        "revision": revision,
        "release": release,
        "program": program,
        "cycles": trace.length.0,
        "seconds": trace.timing().seconds(trace.length),
        "truncated": trace.is_truncated(),
        "inputs": inputs,
        "interrupts": interrupts,
        "digests": digests,
        "components": trace.components,
        "violated": trace.failure.as_ref().map_or(&[][..], |failure| &failure.violated),
        "bytes": serde_json::Map::from_iter(trace.parts.iter().map(|p| (p.name.into(), p.bytes.into()))),
    })
}

fn inventory(machine: &Machine, out: &Output) -> serde_json::Value {
    let (lines, pointers, variables) = (machine.listing(), machine.pointers(), machine.variables());
    // Two zero bytes end the program.
    let program_bytes = lines.iter().map(|line| line.size).sum::<usize>() + 2;
    out.say(format!("\nprogram: {} lines, {program_bytes} bytes", lines.len()));
    for line in &lines {
        out.say(format!("  {:>4} B  {} {}", line.size, line.number, line.text));
    }
    out.say("\npointers");
    for (name, address) in &pointers {
        out.say(format!("  {name:<10} ${address:04X}"));
    }
    let variable_bytes: usize = variables.iter().map(|variable| usize::from(variable.size)).sum();
    out.say(format!("\nvariables: {} entries, {variable_bytes} bytes", variables.len()));
    for variable in &variables {
        let Variable { kind, address, size, .. } = variable;
        out.say(format!("  ${address:04X} {size:>5} B  {kind:<8} {}", assignment(variable)));
    }
    let lines =
        lines.iter().map(|l| json!({ "number": l.number, "bytes": l.size, "text": l.text }));
    json!({
        "program_bytes": program_bytes,
        "lines": lines.collect::<Vec<_>>(),
        "pointers": serde_json::Map::from_iter(pointers.iter().map(|&(name, at)| (name.into(), at.into()))),
        "variable_bytes": variable_bytes,
        "variables": variables.iter().map(variable_json).collect::<Vec<_>>(),
    })
}

/// A variable as `N = 3` or `A(2) = 1, 2, 3`.
pub fn assignment(variable: &Variable) -> String {
    let join = |items: Vec<String>, separator| items.join(separator);
    let bounds = join(variable.bounds.iter().map(u16::to_string).collect(), ",");
    let bounds = if bounds.is_empty() { bounds } else { format!("({bounds})") };
    let values =
        variable.values.iter().take(SHOWN_ELEMENTS).map(|value| value_json(value).to_string());
    let more = if variable.values.len() > SHOWN_ELEMENTS { ", …" } else { "" };
    format!("{}{bounds} = {}{more}", variable.name, join(values.collect(), ", "))
}

pub fn variable_json(variable: &Variable) -> serde_json::Value {
    let Variable { name, kind, bounds, address, size, values } = variable;
    let values: Vec<_> = values.iter().map(value_json).collect();
    let value = if bounds.is_empty() { json!(values.first()) } else { json!(values) };
    json!({ "name": name, "type": kind, "bounds": bounds, "address": address, "bytes": size, "value": value })
}

pub fn value_json(value: &Value) -> serde_json::Value {
    match *value {
        Value::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            json!(number as i64)
        }
        Value::Number(number) => json!(number),
        Value::Text(ref text) => json!(text),
    }
}
