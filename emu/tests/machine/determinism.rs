//! A run depends on its setup and inputs, and on nothing else.

use quickcheck::{Arbitrary, Gen};
use retick_emu::{
    AddressSet, Cycles, Digest, Event, Input, Interrupt, KeyRole, Machine, Probes, Program, Setup,
    TimedInput,
};

use crate::{BUSY, firmwares, label, running};

const FRAMES: u64 = 90;

/// A number below `bound`. quickcheck's integers favour their extremes, so they are mixed first.
fn below(source: &mut Gen, bound: u64) -> u64 {
    let mixed = (0..2)
        .fold(0u64, |sum, _| (sum ^ u64::arbitrary(source)).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    (mixed >> 16) % bound
}

/// BASIC and machine code on every firmware, each at the start of its program.
fn subjects() -> Vec<(String, Machine)> {
    let machine_code = firmwares().into_iter().map(|setup| {
        let program = retick_testkit::machine_code(setup.model.name);
        let name = program.file_name().unwrap().to_str().unwrap();
        setup.with_program(Program::new(name, std::fs::read(&program).unwrap()))
    });
    let start = |setup: Setup| {
        let mut machine = Machine::new(&setup).unwrap();
        machine.await_start().unwrap();
        (label(&setup), machine)
    };
    running(BUSY).into_iter().chain(machine_code).map(start).collect()
}

fn timeline(source: &mut Gen, machine: &Machine) -> Vec<TimedInput> {
    let (frame, start) = (machine.timing().frame.0, machine.now());
    let keys = machine.model().keys.iter().filter(|info| info.role != KeyRole::Break);
    let keys: Vec<_> = keys.map(|info| info.key).collect();
    let mut inputs = Vec::new();
    for _ in 0..12 {
        let at = start + Cycles(below(source, FRAMES * frame));
        let span = Cycles(below(source, 8 * frame));
        let key = keys[below(source, keys.len() as u64) as usize];
        let mut push = |at, input| inputs.push(TimedInput { at, input });
        match below(source, 8) {
            0 => push(at, Input::Stall(span)),
            1 => push(at, Input::Delay(Cycles(span.0 / 8))),
            2 => push(at, Input::Clock(span.0 as u16)),
            _ => {
                push(at, Input::Down(key));
                push(at + span, Input::Up(key));
            }
        }
    }
    inputs.sort_by_key(|input| input.at);
    inputs
}

/// Plays in slices, calling `between` after each.
fn run(
    mut machine: Machine,
    mut inputs: &[TimedInput],
    mut slice: impl FnMut() -> u64,
    mut between: impl FnMut(&mut Machine),
) -> (Cycles, Digest, Vec<Interrupt>) {
    let end = machine.now() + machine.timing().frames(FRAMES);
    let mut interrupts = Vec::new();
    while machine.now() < end {
        let until = end.min(machine.now() + Cycles(slice()));
        while let Some(event) = machine.play(&mut inputs, until) {
            if let Event::Interrupt(interrupt) = event {
                interrupts.push(interrupt);
            }
        }
        between(&mut machine);
    }
    (machine.now(), machine.digest(), interrupts)
}

/// Checks that running as `variant` does changes neither the last digest nor any interrupt.
fn same_as_straight(
    variant: impl Fn(&mut Gen, Machine, &[TimedInput]) -> (Cycles, Digest, Vec<Interrupt>),
) {
    for (name, machine) in subjects() {
        for seed in 0..3 {
            let mut source = Gen::from_size_and_seed(100, seed);
            let inputs = timeline(&mut source, &machine);
            let straight = run(machine.clone(), &inputs, || 1 << 40, |_| {});
            assert!(straight.2.len() as u64 > FRAMES / 2, "{name}: interrupts come");
            assert_eq!(
                variant(&mut source, machine.clone(), &inputs),
                straight,
                "{name}, seed {seed}"
            );
        }
    }
}

#[test]
fn the_size_of_slices_changes_nothing() {
    same_as_straight(|source, machine, inputs| {
        let slice = || {
            let scale = 1 << below(source, 13);
            1 + below(source, scale)
        };
        run(machine, inputs, slice, |_| {})
    });
}

#[test]
fn a_snapshot_at_any_cycle_continues_like_the_original() {
    same_as_straight(|source, machine, inputs| {
        let fork = |machine: &mut Machine| {
            // The original runs on too, in case the two share anything.
            let snapshot = machine.clone();
            machine.run_until(machine.now() + Cycles(5000));
            *machine = snapshot;
        };
        run(machine, inputs, || 1 + below(source, 50_000), fork)
    });
}

#[test]
fn picture_sound_and_looking_change_nothing() {
    same_as_straight(|source, mut machine, inputs| {
        machine.set_video(true);
        machine.set_audio(true);
        let look = |machine: &mut Machine| {
            machine.take_audio(&mut Vec::new());
            let _ = (machine.picture(), machine.screen(), machine.digest(), machine.variables());
            (0xFF00..=0xFFFF).for_each(|address| _ = machine.peek(address));
        };
        run(machine, inputs, || 1 + below(source, 200_000), look)
    });
}

#[test]
fn probes_change_nothing() {
    same_as_straight(|source, machine, inputs| {
        let probe = |machine: &mut Machine| {
            let mut set =
                || if bool::arbitrary(source) { AddressSet::all() } else { AddressSet::default() };
            let (lines, instructions, writes) = (set(), set(), set());
            let [statements, frames, coverage, interpret] =
                [(); 4].map(|()| bool::arbitrary(source));
            machine.set_probes(Probes {
                lines,
                instructions,
                writes,
                statements,
                frames,
                coverage,
                interpret,
            });
        };
        run(machine, inputs, || 123_457, probe)
    });
}

#[test]
fn a_probe_fires_once_for_each_passage() {
    for setup in running("10 FOR I=1 TO 400\n20 N=N+1\n30 NEXT") {
        let mut machine = Machine::new(&setup).unwrap();
        machine.set_probes(Probes { lines: AddressSet::from_iter([10, 20]), ..Probes::default() });
        let stall = Input::Stall(machine.timing().frames(5));
        let mut inputs = &[TimedInput { at: machine.timing().frames(3), input: stall }][..];
        let mut lines = Vec::new();
        loop {
            match machine.play(&mut inputs, machine.timing().frames(1000)).expect("it ends") {
                Event::Line(line) => lines.push(line),
                Event::Stopped => break,
                _ => {}
            }
        }
        assert_eq!(lines, [vec![10], vec![20; 400]].concat(), "{}", label(&setup));
    }
}
