//! A snapshot at any cycle continues like the straight run, whatever the program does.
//!
//! The first three bytes are the cycle of the snapshot, the fourth picks a key to press there, and
//! the rest is a program file of any kind.
#![no_main]

use retick_emu::{Cycles, Input, MODELS, Machine, Program, Setup, TimedInput};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [low, middle, high, key, file @ ..] = bytes else { return };
    for model in MODELS {
        let setup = Setup::new(model).with_program(Program::new("fuzz", file));
        let Ok(mut straight) = Machine::new(&setup) else { continue };
        let end = straight.timing().frames(60);
        let at = Cycles(u64::from_le_bytes([*low, *middle, *high, 0, 0, 0, 0, 0]) % end.0);
        let key = model.keys[usize::from(*key) % model.keys.len()].key;
        let inputs = [TimedInput { at: Cycles(at.0 / 2), input: Input::Down(key) }];

        let (mut original, mut rest) = (straight.clone(), inputs.as_slice());
        original.play_until(&mut rest, at);
        let mut snapshot = original.clone();
        original.run_until(end);
        snapshot.play_until(&mut rest, end);

        let mut rest = inputs.as_slice();
        straight.play_until(&mut rest, end);
        assert_eq!((snapshot.now(), snapshot.digest()), (straight.now(), straight.digest()));
    }
});
