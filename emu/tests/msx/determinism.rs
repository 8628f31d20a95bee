//! Random machine code, which writes to every port, runs the same however it is watched.

use quickcheck::{Arbitrary, Gen};
use retick_emu::{Cycles, Probes};

use super::*;

/// A banked cartridge that loops over random port accesses, bank switches and waits.
fn wild_cartridge(seed: u64) -> Vec<u8> {
    let mut random = Gen::from_size_and_seed(100, seed);
    let mut byte = || (u64::arbitrary(&mut random) % 65521) as u8;
    let mut rom = b"AB\x10\x40\0\0\0\0\0\0\0\0\0\0\0\0\x21\0\xC0".to_vec();
    while rom.len() < 0x1F00 {
        let out = |port: u8, value: u8| vec![0x3E, value, 0xD3, port];
        rom.extend(match byte() % 12 {
            0 => [out(0x99, byte() | 0x40), out(0x99, 0x80 | byte())].concat(),
            1 => [out(0x99, byte()), out(0x99, byte() & 0x7F)].concat(),
            2..=5 => out(0x98, byte()),
            6 => [out(0xA0, byte()), out(0xA1, byte())].concat(),
            7 => out(0xAA, byte()),
            // What is read is added up in memory.
            8 | 9 => vec![0xDB, [0x98, 0x99, 0xA2, 0xA9][usize::from(byte() % 4)], 0x86, 0x77],
            10 => vec![0x32, 0, 0x68 + byte() % 3 * 8],
            _ => vec![0x06, byte(), 0x10, 0xFE, [0xF3, 0xFB][usize::from(byte() % 2)]],
        });
    }
    rom.extend([0xC3, 0x10, 0x40]);
    rom.resize(0x10000, 0);
    rom
}

#[test]
fn slices_snapshots_picture_sound_and_probes_change_nothing() {
    for (seed, setup) in (0..6).zip([built_in()].into_iter().chain(cbios()).cycle()) {
        let mut straight = start(&setup, "wild[ASCII8].rom", wild_cartridge(seed));
        straight.await_start().unwrap();
        let mut watched = straight.clone();
        watched.set_video(true);
        watched.set_audio(true);
        let instructions = (0x4000..0x6000).step_by(7).collect();
        watched.set_probes(Probes { instructions, frames: true, ..Probes::default() });
        let mut random = Gen::from_size_and_seed(100, seed);
        for _ in 0..10 {
            let until = straight.now() + Cycles(u64::arbitrary(&mut random) % 400_009);
            straight.run_until(until);
            while watched.now() < until {
                let slice = Cycles(1 + u64::arbitrary(&mut random) % 4999);
                watched.run_until(until.min(watched.now() + slice));
                watched.screen();
            }
            watched = watched.clone();
            assert_eq!(watched.digest(), straight.digest(), "seed {seed}");
        }
    }
}
