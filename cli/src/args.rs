//! Arguments that several commands share.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use miette::Result;
use retick_emu::{Cycles, MODELS, Machine, Model, Program, Region, Setup, Span, Timing};
use retick_replay::{Trace, find_rom};

use crate::files::{self, about};
use crate::output::{failure, warn};

/// Which machine to run, and on what firmware.
#[derive(Clone, clap::Args)]
pub struct MachineArgs {
    /// The machine [default: inferred from the program, where the file settles it]
    #[arg(long, short, ignore_case = true, value_parser = model_parser())]
    pub machine: Option<&'static Model>,
    /// Run this stock ROM or C-BIOS, with exact timing, in place of the built-in firmware
    #[arg(long, value_name = "FILE")]
    pub rom: Option<PathBuf>,
    /// Run the 50 Hz version of the machine
    #[arg(long)]
    pub pal: bool,
    /// Type a BASIC program on the keyboard, and compare the result with the file
    #[arg(long = "type")]
    pub typed: bool,
}

fn model_parser() -> impl TypedValueParser<Value = &'static Model> {
    PossibleValuesParser::new(MODELS.iter().map(|model| model.name))
        .try_map(|name| Model::named(&name))
}

impl MachineArgs {
    /// Reads the ROM and the program.
    pub fn setup(&self, program: Option<&Path>) -> Result<Setup> {
        let program = program.map(files::program).transpose()?;
        self.setup_of(program, None)
    }

    /// The same for a program that has been read, and the machine that its spec names.
    pub fn setup_of(
        &self,
        program: Option<Program>,
        named: Option<&'static Model>,
    ) -> Result<Setup> {
        let Some(model) = self.machine.or(named).or_else(|| program.as_ref()?.model()) else {
            if let Some(refusals) = program.as_ref().and_then(Program::refusals) {
                let reasons: Vec<_> = refusals.iter().map(ToString::to_string).collect();
                return Err(failure(reasons.join("\n")));
            }
            let choices: Vec<String> =
                MODELS.iter().map(|m| format!("--machine {}", m.name)).collect();
            let subject =
                program.map_or_else(String::new, |program| format!(" {} is for", program.name));
            return Err(failure(format!(
                "say which machine{subject}: add {}, or `machine` to a spec",
                choices.join(" or ")
            )));
        };
        let mut setup = Setup { program, typed: self.typed, ..Setup::new(model) };
        setup.rom = self.rom.as_deref().map(files::rom).transpose()?;
        if self.pal {
            setup.region = Region::Pal;
        }
        warn(&setup.warnings());
        Ok(setup)
    }
}

/// A trace to run.
#[derive(Clone, clap::Args)]
pub struct TraceArgs {
    /// The trace
    pub trace: PathBuf,
    /// The ROM that the trace names, or a folder that holds it [default: the folder RETICK_ROMS]
    #[arg(long, value_name = "FILE|DIR")]
    pub rom: Option<PathBuf>,
}

impl TraceArgs {
    /// Reads the trace, and finds its ROM if it has one.
    pub fn open(&self) -> Result<(Trace, Setup)> {
        let trace = files::trace(&self.trace)?;
        let setup = self.setup(&trace)?;
        Ok((trace, setup))
    }

    /// Finds the ROM of a trace that has been read.
    pub fn setup(&self, trace: &Trace) -> Result<Setup> {
        let folder =
            self.rom.clone().or_else(|| std::env::var_os("RETICK_ROMS").map(PathBuf::from));
        let rom = match (&self.rom, folder) {
            (Some(file), _) if !file.is_dir() => Some(files::rom(file)?),
            (_, Some(folder)) if !trace.firmware.built_in => find_rom(&folder, trace.firmware)
                .map_err(|error| about(&folder, format!("cannot look for ROMs there: {error}")))?,
            _ => None,
        };
        trace.setup(rom).map_err(|error| about(&self.trace, error))
    }
}

/// Brings a machine to time zero.
pub fn power_on(setup: &Setup) -> Result<Machine> {
    Machine::new(setup).map_err(failure)
}

/// A duration argument in cycles.
pub fn cycles(span: Option<&Span>, timing: Timing) -> Result<Option<Cycles>> {
    span.map(|span| span.cycles(timing)).transpose().map_err(failure)
}

/// A stretch of memory, written `ADDR:LEN`.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub start: u16,
    pub len: usize,
}

impl Extent {
    pub fn read(self, machine: &Machine) -> Vec<u8> {
        (self.start..=u16::MAX).take(self.len).map(|address| machine.peek(address)).collect()
    }
}

impl std::str::FromStr for Extent {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (start, len) = text.split_once(':').unwrap_or((text, "1"));
        let number = |text: &str| {
            retick_emu::parse_number(text)
                .ok_or_else(|| format!("`{text}` is not a number: write decimal, 0x…, $… or &H…"))
        };
        let (start, len) = (number(start)?, number(len)?);
        match u16::try_from(start) {
            Ok(first) if u64::from(start) + u64::from(len) <= 0x1_0000 => {
                Ok(Self { start: first, len: len as usize })
            }
            _ => Err("it reaches past the last address, $FFFF".to_owned()),
        }
    }
}
