use super::*;
use crate::Program;

/// A ROM whose every 8 KiB ends with its own number, with a header and then `code` at `offset`.
fn image(kib: usize, offset: usize, init: u16, code: &[u8]) -> Vec<u8> {
    let mut image: Vec<u8> = (0..kib * 1024).map(|at| (at / 0x2000) as u8).collect();
    let start = [b"AB", &init.to_le_bytes()[..], &[0; 12], code].concat();
    image[offset..][..start.len()].copy_from_slice(&start);
    image
}

fn plugged(name: &str, image: &[u8]) -> Bench {
    let cartridge = Cartridge::new(&Program::new(name, image)).unwrap();
    let mut bench = Bench::with(Region::Ntsc, Some(cartridge), Cassette::default());
    bench.output(0xA8, &[0x55]);
    bench
}

/// Which 8 KiB of the ROM each window shows.
fn windows(bench: &Bench) -> String {
    let bank = |window: u16| match bench.0.peek(window * 0x2000 + 0x1FFF) {
        0xFF => "-".to_owned(),
        bank => format!("{bank:X}"),
    };
    (0..8).map(bank).collect()
}

#[test]
fn a_plain_cartridge_lies_where_its_header_says() {
    for (kib, offset, init, expected) in [
        (8, 0, 0x4010, "--00----"),
        (8, 0, 0x8010, "----00--"),
        (16, 0, 0x4010, "--01----"),
        (16, 0, 0x8010, "----01--"),
        (16, 0, 0x0010, "0101----"),
        (24, 0, 0x4010, "--012---"),
        (32, 0, 0x8010, "--0123--"),
        (32, 0x4000, 0x4010, "0123----"),
        (48, 0x4000, 0x4010, "012345--"),
        (48, 0, 0x4010, "--012345"),
        (64, 0x4000, 0x4010, "01234567"),
    ] {
        assert_eq!(windows(&plugged("game.rom", &image(kib, offset, init, &[]))), expected);
    }
    assert_eq!(windows(&plugged("Game [Konami].rom", &image(16, 0, 0x8010, &[]))), "----01--");
}

#[test]
fn a_mapper_may_be_a_word_of_the_name_but_a_maker_is_none() {
    let scc = image(128, 0, 0x4010, &[0x32, 0, 0x90]);
    assert_eq!(windows(&plugged("game_ascii8.rom", &scc)), "--0000--");
    let mut bench = plugged("Game (Konami).rom", &scc);
    bench.0.host().write(0x5000, 7);
    assert_eq!(windows(&bench), "--7123--");
}

/// A tag, a signature, the registers, and the windows before and after writing to them.
type Mapper = (&'static str, &'static [u8], &'static [u16], &'static str, &'static str);

const MAPPERS: [Mapper; 4] = [
    ("[ASCII8]", b"ROM_AS8 ", &[0x6000, 0x6800, 0x7000, 0x7800], "--0000--", "--4567--"),
    ("[ascii 16]", b"ROM_AS16", &[0x6000, 0x7000], "--0101--", "--89AB--"),
    ("[Konami]", b"ROM_KON4", &[0x4000, 0x6000, 0x8000, 0xA000], "--0123--", "--0567--"),
    ("[KonamiSCC]", b"ROM_KON5", &[0x5000, 0x7000, 0x9000, 0xB000], "--0123--", "--4567--"),
];

#[test]
fn a_mapper_is_known_by_name_signature_or_code_and_switches_banks() {
    for (tag, signature, registers, at_first, switched) in MAPPERS {
        let code: Vec<u8> = registers.iter().flat_map(|at| [0x32, 0, (at >> 8) as u8]).collect();
        let misleading = [0x32, 0, 0x68, 0x32, 0, 0x90];
        let by_hl: Vec<u8> =
            registers.iter().flat_map(|at| [0x21, 0, (at >> 8) as u8, 0x77]).collect();
        for (name, start) in [(tag, &misleading[..]), ("", signature), ("", &code), ("", &by_hl)] {
            let mut bench = plugged(&format!("game{name}.rom"), &image(128, 0, 0x4010, start));
            assert_eq!(windows(&bench), at_first, "{tag}");
            // Bank numbers wrap at the size of the ROM.
            (0x14..)
                .zip(registers)
                .for_each(|(bank, &register)| bench.0.host().write(register, bank));
            assert_eq!(windows(&bench), switched, "{tag}");
            bench.output(0xA8, &[0xFF]).0.host().write(0x7000, 1);
            assert_eq!(windows(bench.output(0xA8, &[0x55])), switched, "{tag}");
        }
    }
}
