//! Every format of program file, and what is said of those that cannot be used.

use quickcheck::{Arbitrary, Gen};
use retick_emu::{Machine, Program};

use crate::guest::{
    FRAME, IMAGE, code, finish, firmwares, machine, model, run, setup, tape_file, text_file,
};

/// Machine code, to be entered at its second byte, that clears the screen and prints 7.
fn seven() -> Vec<u8> {
    code().raw(&[0x3F]).jsr(0xBA77).jsr(0x90F5).ldd(7).op(0x7E, 0x957A).bytes
}

fn decb(start: u16, bytes: &[u8]) -> Vec<u8> {
    let header = code().op(0, bytes.len() as u16).raw(&start.to_be_bytes());
    header.raw(bytes).op(0xFF, 0).raw(&(start + 1).to_be_bytes()).bytes
}

fn dragon_dos(kind: u8, start: u16, bytes: &[u8]) -> Vec<u8> {
    let words = [start, bytes.len() as u16, start + 1].map(u16::to_be_bytes);
    [&[0x55, kind], words.as_flattened(), &[0xAA], bytes].concat()
}

fn s_record(kind: u8, address: u16, data: &[u8]) -> String {
    let bytes = code().op(data.len() as u8 + 3, address).raw(data).bytes;
    let sum = bytes.iter().fold(0_u8, |sum, &byte| sum.wrapping_add(byte));
    format!("S{kind}{}{:02X}\r\n", hex::encode_upper(bytes), !sum)
}

fn with_cue(tape: &[u8]) -> Vec<u8> {
    [tape, b"[CUE\x55\x3C\x00\x02", &(tape.len() as u32).to_be_bytes(), b"CUE]"].concat()
}

/// The same tape, three bits late.
fn slipped(tape: &[u8]) -> Vec<u8> {
    let padded = [&[0x55], tape, &[0x55]].concat();
    padded.windows(2).map(|pair| pair[0] >> 5 | pair[1] << 3).collect()
}

fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let binary = tape_file("SEVEN", [2, 0, 0], [0x4001, 0x4000], &seven());
    let records = [(0, 0, &b"HDR"[..]), (1, 0x4004, &seven()[4..]), (1, 0x4000, &seven()[..4])];
    let records = records.into_iter().chain([(9, 0x4001, &[][..])]);
    vec![
        ("tokens.cas", tape_file("A", [0; 3], [0; 2], IMAGE)),
        ("text.cas", text_file("A", "\r10 CLS\r20 PRINT 7\r")),
        ("cue.cas", with_cue(&binary)),
        ("slipped.cas", slipped(&binary)),
        ("silence.cas", [&[0; 300], &binary[..]].concat()),
        ("code.cas", binary),
        (
            "loose.s19",
            format!(
                "; made by hand\n{}S9\n\0\0",
                s_record(1, 0x4001, &seven()[1..]).to_lowercase()
            )
            .into(),
        ),
        ("dos.bas", dragon_dos(1, 0x2401, IMAGE)),
        ("dos.bin", dragon_dos(2, 0x4000, &seven())),
        ("decb.bin", decb(0x4000, &seven())),
        ("under-the-stack.bin", decb(0x7F20, &seven())),
        (
            "code.s19",
            records.map(|(kind, at, data)| s_record(kind, at, data)).collect::<String>().into(),
        ),
    ]
}

fn refusal(name: &str, bytes: &[u8]) -> String {
    let result = Machine::new(&setup(None, Some(Program::new(name, bytes))));
    result.err().unwrap_or_else(|| panic!("{name} loads")).to_string()
}

#[test]
fn every_format_settles_the_machine_and_runs_on_each_firmware() {
    for (name, bytes) in samples() {
        let program = Program::new(name, bytes);
        assert_eq!(program.model(), Some(model()), "{name}");
        for rom in firmwares() {
            assert_eq!(finish(&mut machine(rom, Some(program.clone()))), " 7", "{name}");
        }
    }
}

#[test]
fn a_tape_that_loads_over_a_hook_is_entered_through_it() {
    let mut bytes = code().op(0x7E, 0x0300).bytes;
    bytes.resize(0x300 - 0x167, 0x39);
    bytes.extend(code().poke(0x167, 0x39).jsr(0x030B).op(0x7E, 0x8371).raw(&seven()[1..]).bytes);
    let tape = tape_file("AUTO", [2, 0, 0], [0xFFFF, 0x167], &bytes);
    for rom in firmwares() {
        assert_eq!(finish(&mut machine(rom, Some(Program::new("a.cas", &tape)))), " 7");
    }
}

#[test]
fn both_kinds_of_cartridge_start_and_a_small_one_repeats() {
    for mut image in [seven()[1..].to_vec(), [b"DK", &seven()[1..]].concat()] {
        // JSR in place of the last JMP, and then BRA to itself.
        let jump = image.len() - 3;
        image[jump] = 0xBD;
        image.extend([0x20, 0xFE]);
        image.resize(0x1000, 0);
        for rom in firmwares() {
            let mut machine = machine(rom, Some(Program::new("a.rom", &image)));
            run(&mut machine, 150 * FRAME);
            assert_eq!((&*machine.screen()[0], machine.peek(0xD000)), (" 7", image[0]));
        }
    }
}

#[test]
fn a_file_that_cannot_be_used_is_named_for_what_it_is() {
    let tape = tape_file("A", [2, 0, 0], [0x4000; 2], &[1; 300]);
    let mut damaged = tape.clone();
    damaged[60] ^= 1;
    let coco = b"\x1E\x0F\x00\x0AA\xB31:\x81\xA5 10\x00\x00\x00";
    for (name, bytes, said) in [
        ("a.vdk", &b"dk\x0C\x00"[..], "disk image"),
        ("a.img", &vec![0xE5; 184_320], "disk image"),
        ("a.wav", b"RIFF....WAVE", "recording of a tape"),
        ("a.cas", b"\x1F\xA6\xDE\xBA\xCC\x13\x7D\x74", "MSX tape"),
        ("a.rom", b"AB\x10\x40", "MSX cartridge"),
        ("a.bin", b"\xFE\x00\xC0\x00\xC0\x00\xC0\xC9", "MSX BLOAD"),
        ("a.bas", b"\xFF\x07\x80\x0A\x00\x81\x00\x00\x00", "MSX BASIC"),
        ("a.bas", &[b"\xFF\x00\x10", &coco[..]].concat(), "Color Computer"),
        ("a.cas", &tape_file("A", [0; 3], [0; 2], coco), "Color Computer"),
        ("a.cas", &damaged, "checksum"),
        ("a.cas", &tape[..200], "cut short"),
        ("a.cas", b"", "no file on this tape"),
        ("a.bin", &seven(), "neither a DragonDOS nor a DECB header"),
        ("a.bin", &decb(0x4000, &seven())[..12], "cut short"),
        ("a.bin", &dragon_dos(2, 0x4000, &seven())[..12], "cut short"),
        ("a.bin", &decb(0x7FFF, &seven()), "Dragon 64"),
        ("a.rom", &vec![0x12; 0x8000], "16384 bytes"),
        ("a.s19", b"S00600004844521B\nS1044000128A\n", "a.s19:2: this S-record's checksum"),
    ] {
        let message = refusal(name, bytes);
        assert!(message.contains(said), "{message}");
    }
}

#[test]
fn a_rom_that_does_not_fit_is_refused() {
    let msx = [&[0xF3, 0xC3][..], &[0; 0x7FFE]].concat();
    for (rom, said) in
        [(msx, "for an MSX"), (vec![0; 0x2000], "8192 bytes"), (vec![0; 0x4000], "reset")]
    {
        let message = Machine::new(&setup(Some(rom.into()), None)).err().unwrap().to_string();
        assert!(message.contains(said) && message.contains("--rom"), "{message}");
    }
}

#[test]
fn a_damaged_file_is_loaded_or_refused_by_name() {
    let mut random = Gen::from_size_and_seed(100, 1);
    for (name, bytes) in samples() {
        for trial in 0..30 {
            let mut bytes = bytes.clone();
            let at = *random.choose(&(0..bytes.len()).collect::<Vec<_>>()).unwrap();
            if trial % 3 == 0 {
                bytes.truncate(at);
            } else {
                bytes[at] = u8::arbitrary(&mut random);
            }
            if let Err(error) = Machine::new(&setup(None, Some(Program::new(name, bytes)))) {
                assert!(error.to_string().starts_with(name), "{error}");
            }
        }
    }
}
