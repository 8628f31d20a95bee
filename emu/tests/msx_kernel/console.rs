//! Text output and the line editor.

use crate::names::*;
use crate::script::{ANY, In, Random, Script, a, assert_as_stock, read};

/// Starts a text mode of a random width, with or without the function keys.
fn random_screen(script: &mut Script, random: &mut Random) -> u8 {
    let mode = random.below(2);
    let width = random.pick(&[3, 8, 10, 17, 29, 32, 40 - 8 * mode]);
    script.poke(LINL40, &[width, width]).call(CHGMOD, a(mode));
    script.call(random.pick(&[DSPFNK, ERAFNK]), ANY);
    mode
}

fn note_screen(script: &mut Script, mode: u8) {
    script.vram(0x1800 * u16::from(mode), 960 - 192 * u16::from(mode));
    script.memory(CSRY, 2).memory(TTYPOS, 1).memory(GRPHED, 2).memory(CSRSW, 1);
    script.note(|machine| {
        let flags = read(machine, LINTTB, 24).into_iter();
        flags.map(|flag| if flag == 0 { '+' } else { '.' }).collect()
    });
}

fn random_output(random: &mut Random) -> Vec<u8> {
    match random.below(10) {
        0..=2 => (0..random.below(30)).map(|_| b' ' + random.below(200)).collect(),
        3..=5 => vec![random.pick(b"\x00\x02\x08\x08\t\n\n\x0B\r\x1C\x1D\x1E\x1F\x7F")],
        6 => vec![27, random.pick(b"ABCDHKJlLMLMEjq\x1B\r")],
        7 => vec![27, b'Y', random.pick(&[0, 31, 32, 40, 53, 54, 55, 56]), 31 + random.below(44)],
        8 => vec![27, random.pick(b"xy"), random.pick(b"145")],
        _ => vec![1, random.pick(b"@A_`a \r\x01\x1B")],
    }
}

#[test]
fn random_text_and_codes_give_the_stock_screen() {
    let script = |seed: u64| {
        let (mut script, mut random) = (Script::with_own_font(), Random(seed << 32));
        for _ in 0..4 {
            let mode = random_screen(&mut script, &mut random);
            for _ in 0..10 {
                let text: Vec<u8> = (0..5).flat_map(|_| random_output(&mut random)).collect();
                note_screen(script.each(CHPUT, &text), mode);
            }
            script.vram(0xFF8 - 0x800 * u16::from(mode), 8).each(CHPUT, b"  \x1Bx5");
        }
        script
    };
    assert_as_stock(&[1, 2, 3, 4].map(script), 0xD879_CD53_D4CB_F548);
}

#[test]
fn random_edits_give_the_stock_screen_and_line() {
    let script = |seed: u64| {
        let (mut script, mut random) = (Script::with_own_font(), Random(seed << 32));
        for _ in 0..4 {
            let mode = random_screen(&mut script, &mut random);
            script.each(CHPUT, &[27, b'Y', random.pick(b" 56"), b' ']);
            for _ in 0..10 {
                let mut keys = Vec::new();
                while keys.len() < 28 {
                    match random.below(3) {
                        0 => keys.extend((0..random.below(10)).map(|_| random.pick(b"aZ9 ,\x87"))),
                        1 => keys.push(random.pick(b"\x08\x08\x12\x12\x1C\x1D\x1D\x1E\x1F\x7F")),
                        _ => keys.push(random.pick(b"\x02\x05\x06\t\n\x0E\x15\x18\x1B\x1D\x12xy")),
                    }
                }
                keys.push(random.pick(b"\r\r\r\r\x03"));
                let entry = random.pick(&[PINLIN, INLIN, QINLIN]);
                script.type_ahead(&keys).call(entry, ANY).registers("hl carry");
                script.about(format!("${entry:04X} with \"{}\"", keys.escape_ascii()));
                note_screen(&mut script, mode);
                script.memory(INSFLG, 3).note(|machine| {
                    let line = read(machine, BUF, 256);
                    line.split(|&byte| byte == 0).next().unwrap().escape_ascii().to_string()
                });
            }
        }
        script
    };
    assert_as_stock(&[1, 2, 3, 4].map(script), 0xE357_E462_54B5_F937);
}

#[test]
fn posit_keeps_the_cursor_on_the_screen() {
    let mut script = Script::new();
    script.call(INITXT, ANY).call(DSPFNK, ANY);
    for hl in [0x0101, 0x0A05, 0x2517, 0x2618, 0x0000, 0xFFFF] {
        script.call(POSIT, In { hl, ..ANY }).registers("bc de hl").memory(CSRY, 2);
    }
    assert_as_stock(&[script], 0x8C79_76B1_BA79_7B56);
}

#[test]
fn a_place_gives_the_address_of_its_cell() {
    let mut script = Script::new();
    for mode in [0, 1] {
        script.call(CHGMOD, a(mode));
        for hl in [0x0101, 0x1701, 0x0518] {
            script.call(0x0BF2, In { hl, ..ANY }).registers("hl");
        }
    }
    assert_as_stock(&[script], 0x2C5B_0CF5_938A_5C9E);
}

#[test]
fn the_function_key_row_follows_the_width_and_shift() {
    let mut script = Script::new();
    script.poke(FNKSTR, b"\x01Ab\x02cdefghi").call(DSPFNK, ANY);
    for width in [1, 4, 8, 9, 14, 20, 29, 37, 39, 40] {
        script.poke(LINL40, &[width]).call(INITXT, ANY).vram(920, 40);
    }
    for down in [true, false] {
        script.key("shift", down).frames(2).call(CHSNS, ANY).vram(920, 40);
    }
    assert_as_stock(&[script], 0x620A_D5B9_6FDE_6159);
}

#[test]
fn printing_a_string_equals_printing_each_character() {
    // It is no entry, so DCOMPR is made to return to it: LD DE, PUSH DE, JP.
    let kernel = retick_emu::Machine::at_prompt(&Script::new().setup()).unwrap();
    let way_in = [0x11, kernel.peek(0x4011), kernel.peek(0x4012), 0xD5, 0xC3, 0x20, 0x00];
    let run = |as_string: bool| {
        let (mut script, mut random) = (Script::new(), Random(0));
        for _ in 0..3 {
            let mode = random_screen(&mut script, &mut random);
            for _ in 0..10 {
                let mut text: Vec<u8> = (0..6).flat_map(|_| random_output(&mut random)).collect();
                text.push(b'.');
                if as_string {
                    script.poke(0xC000, &text).poke(0xC800, &way_in);
                    script.call(0xC800, In { hl: 0xC000, bc: 256 * text.len() as u16, ..ANY });
                } else {
                    script.each(CHPUT, &text);
                }
                note_screen(&mut script, mode);
            }
        }
        script.notes()
    };
    assert_eq!(run(true), run(false));
}
