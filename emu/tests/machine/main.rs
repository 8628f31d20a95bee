//! What holds of every machine, whatever its board and firmware.

mod determinism;
mod inputs;
mod loading;
mod scripts;
mod trespass;

use retick_emu::{Cycles, MODELS, Machine, Model, Program, Setup, TimedInput};

/// Keeps the CPU, the clock, the keyboard, the screen and the string heap busy in either dialect.
const BUSY: &str = "\
10 DIM A(9)
20 K$=INKEY$:IF K$<>\"\" THEN S$=RIGHT$(S$+K$,9):PRINT S$
30 I=I+1:A(I AND 7)=I/3:IF (I AND 15)=0 THEN PRINT I;
40 GOTO 20";

/// Each machine on its built-in firmware and, where it is at hand, on its stock ROM.
fn firmwares() -> Vec<Setup> {
    let both = |model: &&'static Model| {
        let rom = retick_testkit::stock_rom(model.name).map(|path| std::fs::read(path).unwrap());
        let stock = rom.map(|rom| Setup { rom: Some(rom.into()), ..Setup::new(model) });
        [Some(Setup::new(model)), stock]
    };
    MODELS.iter().flat_map(both).flatten().collect()
}

/// The same, each with a listing.
fn running(listing: &str) -> Vec<Setup> {
    let program = Program::new("test.bas", listing);
    firmwares().into_iter().map(|setup| setup.with_program(program.clone())).collect()
}

fn play(machine: &mut Machine, mut inputs: &[TimedInput], until: Cycles) {
    machine.play_until(&mut inputs, until);
}

fn label(setup: &Setup) -> String {
    let program = setup.program.as_ref().map_or("", |program| &program.name);
    format!("{} {program} on {}", setup.model.name, setup.firmware())
}
