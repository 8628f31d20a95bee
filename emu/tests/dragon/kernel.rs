//! The built-in kernel. Each test holds of the stock ROM too, and is run on it where it is at hand.

use retick_emu::{Event, Fault, Input, KeyRole, Machine, Status};

use crate::guest::{
    Code, FRAME, RESULTS, basic, bytes, code, finish, firmwares, keys, model, run, tap,
};
use crate::sound::waves;

const POLCAT: u16 = 0x8006;

/// Runs `test` on each firmware, in a cartridge that keeps all that POLCAT gives.
fn scanning(test: impl Fn(&mut Machine)) {
    let program = code().op(0xCE, RESULTS).jsr(POLCAT).raw(&[0x27, 0xFB, 0xA7, 0xC0, 0x20, 0xF7]);
    for rom in firmwares() {
        let mut machine = program.cartridge(rom);
        run(&mut machine, FRAME);
        test(&mut machine);
    }
}

fn delivered(machine: &Machine) -> String {
    let count = machine.register("u").unwrap() - RESULTS;
    String::from_utf8(bytes(machine, RESULTS, count)).unwrap()
}

/// Checks the results of a cartridge on each firmware.
fn check(program: &Code, held: &str, expected: &[u8]) {
    for rom in firmwares() {
        let mut machine = program.cartridge(rom);
        keys(&mut machine, held, true);
        assert_eq!(program.results(&mut machine, 5), expected);
    }
}

#[test]
fn every_key_gives_the_characters_that_the_model_lists() {
    scanning(|machine| {
        let mut expected = String::new();
        for key in model().keys.iter().filter(|key| key.role == KeyRole::Ordinary) {
            tap(machine, key.name);
            expected.extend(key.plain);
            // SHIFT shares a row with ENTER and CLEAR, so it must go down with them.
            if let Some(character) = key.shifted {
                tap(machine, &format!("shift {}", key.name));
                expected.push(character);
            }
        }
        assert_eq!(delivered(machine), expected);
    });
}

#[test]
fn shift_0_changes_the_case_of_letters() {
    scanning(|machine| {
        for chord in ["a", "shift 0", "a", "shift a", "1", "shift 0", "a", "shift at", "break"] {
            tap(machine, chord);
        }
        assert_eq!(delivered(machine), "AaA1A\x13\x03");
    });
}

#[test]
fn a_held_key_never_repeats_and_hides_the_others_of_its_row() {
    scanning(|machine| {
        keys(machine, "t", true);
        run(machine, 100 * FRAME);
        tap(machine, "q");
        tap(machine, "a");
        assert_eq!(delivered(machine), "TA");
        assert_eq!(bytes(machine, 0x151, 9), [0xEF, 255, 255, 255, 255, 0xEF, 255, 255, 255]);
    });
}

#[test]
fn a_key_must_outlast_the_debounce_of_10_ms() {
    scanning(|machine| {
        for (name, hold) in [("a", 8_800), ("b", 10_200)] {
            keys(machine, name, true);
            run(machine, hold);
            keys(machine, name, false);
            run(machine, FRAME);
        }
        assert_eq!(delivered(machine), "B");
    });
}

#[test]
fn no_key_is_seen_while_a_fire_button_is_down() {
    scanning(|machine| {
        tap(machine, "joy1-fire");
        tap(machine, "joy2-fire h");
        assert_eq!(delivered(machine), "");
    });
}

#[test]
fn basic_keeps_only_the_last_key_and_pauses_with_the_clock_running() {
    for rom in firmwares() {
        let mut machine =
            basic(rom, "10 CLS:TIMER=0\n20 IF TIMER<50 THEN 20\n30 PRINT INKEY$;INKEY$");
        run(&mut machine, 2 * FRAME);
        tap(&mut machine, "a");
        tap(&mut machine, "shift at");
        run(&mut machine, 100 * FRAME);
        assert_eq!((machine.status(), machine.clock() > 100), (&Status::Running, true));
        keys(&mut machine, "b", true);
        assert_eq!(finish(&mut machine), "B");
    }
}

#[test]
fn break_stops_a_program() {
    for rom in firmwares() {
        let mut machine = basic(rom, "10 CLS\n20 GOTO 20");
        run(&mut machine, 2 * FRAME);
        keys(&mut machine, "break", true);
        assert!(finish(&mut machine).ends_with("BREAK IN 20"));
    }
}

#[test]
fn the_hook_between_statements_can_hide_break() {
    // LDD ,S: ADDB #4: STD ,S, running on into the next hooks' RTS.
    let listing = "10 CLS:FOR I=411 TO 415:READ B:POKE I,B:NEXT:POKE 410,236
        20 DATA 228,203,4,237,228
        30 FOR I=1 TO 200:NEXT:PRINT ASC(INKEY$)";
    for rom in firmwares() {
        let mut machine = basic(rom, listing);
        run(&mut machine, 8 * FRAME);
        keys(&mut machine, "break", true);
        assert_eq!(finish(&mut machine), " 3");
    }
}

#[test]
fn machine_code_can_mend_and_run_the_program() {
    // JSR $83ED, JSR $841F, JMP $849F, after the first link has been spoilt.
    let listing = "10 CLS:IF PEEK(19999) THEN 40
        20 FOR I=0 TO 8:READ B:POKE 20000+I,B:NEXT:POKE 19999,1:POKE 7682,0:EXEC 20000
        30 DATA 189,131,237,189,132,31,126,132,159
        40 READ A:PRINT I;A";
    for rom in firmwares() {
        assert_eq!(finish(&mut basic(rom, listing)), " 0  189");
    }
}

#[test]
fn machine_code_can_fill_and_show_the_graphics_screen() {
    for (mode, pins, v) in [(0, 0xB8, 3), (1, 0xC8, 4), (2, 0xD8, 5), (3, 0xE8, 6), (4, 0xF8, 6)] {
        let start = code().poke(0xB6, mode).poke(0xC1, 8).ldd(0x011B).jsr(0xA8C7);
        let program = start.ldd(1).jsr(0xA938).peek(0xFF22).peek(0xBFF).peek(0xC00);
        for rom in firmwares() {
            let mut machine = program.cartridge(rom);
            assert_eq!(program.results(&mut machine, 3), [pins | 1, 0x1B, 0]);
            assert_eq!(machine.component("sam").unwrap()[0], 3 << 3 | v);
        }
    }
}

#[test]
fn the_clock_counts_fields_and_wraps() {
    for rom in firmwares() {
        let mut machine = basic(rom, "10 GOTO 10");
        machine.apply(Input::Clock(65_530));
        run(&mut machine, 10 * FRAME);
        assert_eq!(machine.clock(), 4);
    }
}

#[test]
fn a_line_can_be_edited_as_it_is_typed() {
    for rom in firmwares() {
        let mut machine = basic(rom, "10 CLS:LINE INPUT A$:PRINT LEN(A$);A$");
        run(&mut machine, 5 * FRAME);
        for chord in ["x", "clear", "y", "y", "shift left", "left", "a", "b", "left", "down", "c"] {
            tap(&mut machine, chord);
        }
        keys(&mut machine, "enter", true);
        assert_eq!(finish(&mut machine), "AC| 2 AC");
    }
}

#[test]
fn the_cursor_does_not_show_in_the_text() {
    for rom in firmwares() {
        let mut machine = basic(rom, "10 CLS:PRINT \"abCD\";:PRINT@2,;:LINE INPUT A$");
        run(&mut machine, 5 * FRAME);
        let mut cells = std::collections::BTreeSet::new();
        for _ in 0..2000 {
            run(&mut machine, 997);
            assert_eq!(machine.screen()[0], "abCD");
            cells.insert(machine.peek(0x402));
        }
        assert_eq!(cells.len(), 2, "it flashes");
    }
}

#[test]
fn printing_converts_characters_and_scrolls() {
    let print = |code: Code, &byte: &u8| code.raw(&[0x86, byte]).jsr(0x800C);
    let program = b"A1a\x8F\x07XY\x08\rZ".iter().fold(code().pokes(0x88, &[0x05, 0xE0]), print);
    let program = (0x5C0..0x5C6).chain([0x5E0, 0x88, 0x89]).fold(program, Code::peek);
    check(&program, "", &[0x41, 0x71, 0x01, 0x8F, 0x58, 0x60, 0x5A, 0x05, 0xE1]);
}

#[test]
fn strings_and_numbers_are_printed() {
    let start = code().jsr(0xBA77).pokes(0x2000, b"H\0I\"!").ldx(0x1FFF);
    let start = start.jsr(0x90E5).jsr(0x90E5).jsr(0x90F8);
    let number = |code: Code, number| code.jsr(0x90F5).ldd(number).jsr(0x957A);
    let program = [0, 9, 1020, 65535].into_iter().fold(start.jsr(0x90A1), number);
    for rom in firmwares() {
        let mut machine = program.cartridge(rom);
        run(&mut machine, 5 * FRAME);
        assert_eq!(machine.screen()[..2], ["HI?", " 0 9 1020 65535"]);
    }
}

#[test]
fn a_string_of_258_characters_is_printed_as_one_of_two() {
    let program = code().pokes(0x2000, &[b'A'; 258]).ldx(0x1FFF).jsr(0x90E5).raw(&[0x1F, 0x10]);
    check(&program.keep_d().peek(0x89), "", &[0x20, 0x02, 2]);
}

#[test]
fn the_joysticks_are_measured() {
    let program = (0x15A..0x15E).fold(code().raw(&[0xAD, 0x9F, 0xA0, 0x0A]), Code::peek);
    check(&program, "joy1-right joy2-up", &[63, 31, 31, 0]);
    for rom in firmwares() {
        let mut machine = basic(rom, "10 CLS:PRINT JOYSTK(1);JOYSTK(0);JOYSTK(1);JOYSTK(4)");
        keys(&mut machine, "joy1-left joy1-down", true);
        assert_eq!(finish(&mut machine), " 0  0  63|?FC ERROR IN 10");
    }
}

#[test]
fn machine_code_draws_the_random_numbers_of_rnd() {
    let program = (0x116..0x11A).fold(code().jsr(0x978E), Code::peek);
    check(&program, "", &[0x7F, 0x8F, 0x2B, 0xFE]);
}

#[test]
fn usr_routines_take_and_give_whole_numbers() {
    // JSR $8B2D, ADDD #1, JMP $8C37.
    let listing = "10 CLS:FOR I=0 TO 8:READ B:POKE 20000+I,B:NEXT:DEF USR0=20000
        20 DATA 189,139,45,195,0,1,126,140,55
        30 PRINT USR0(0);USR0(-1);USR0(5.5);USR0(-5.5);USR0(-32768);USR0(32766)
        40 PRINT USR0(40000)";
    for rom in firmwares() {
        assert_eq!(finish(&mut basic(rom, listing)), " 1  0  6 -5 -32767  32767|?FC ERROR IN 40");
    }
}

#[test]
fn the_hook_sees_each_character_before_it_is_printed() {
    // INCA, RTS: the hook has three bytes.
    let listing = "10 CLS:POKE 359,76:PRINT \"HAL\";:POKE 359,57";
    for rom in firmwares() {
        assert_eq!(finish(&mut basic(rom, listing)), "IBM");
    }
}

#[test]
fn a_beep_has_the_stock_pitch() {
    let clock = code().poke(0xFF03, 0x35).raw(&[0x1C, 0xEF]);
    for rom in firmwares() {
        let mut machine = clock.clone().poke(0x8C, 89).ldd(20).jsr(0xBAA0).cartridge(rom);
        assert!((254..=259).contains(&waves(&mut machine)));
    }
}

#[test]
fn a_tone_has_the_period_and_length_that_it_is_given() {
    let tone = |half_period| {
        let clock = code().poke(0xFF03, 0x35).raw(&[0x1C, 0xEF]);
        // It is no entry, so $BB26, which keeps A, B, X and Y, is made to return to it.
        let stacked = clock.ldx(0xC020).raw(&[0x34, 0x10]).ldx(0x8049).raw(&[0x34, 0x10]);
        let mut call = stacked.ldx(half_period).raw(&[0x10]).ldx(25).ldd(0xBA42).op(0x7E, 0xBB26);
        call.bytes.resize(0x20, 0x12);
        waves(&mut call.cartridge(None)) as u64
    };
    for half_period in [100, 103, 1010] {
        // The first field may be all but over, and each interrupt takes a little of the next.
        let waves_in = |fields| fields * (FRAME - 100) / (2 * u64::from(half_period));
        let (least, most) = (waves_in(24) - 1, waves_in(25));
        let found = tone(half_period);
        assert!((least..=most).contains(&found), "{half_period}: {found} for {least} to {most}");
    }
}

#[test]
fn a_reset_keeps_the_program_and_comes_back_to_the_prompt() {
    for rom in firmwares() {
        let mut machine = basic(rom, "10 EXEC &HB3B4");
        assert_eq!(finish(&mut machine), "");
        assert_eq!((machine.status(), machine.listing().len()), (&Status::Ended, 1));
    }
}

#[test]
fn a_call_of_what_is_lacking_names_the_address_and_suggests_a_rom() {
    for address in [0x9123, 0x800F, 0xBFEF] {
        let mut machine = code().jsr(address).cartridge(None);
        let fault = Fault::Lacking(address);
        assert!(fault.to_string().contains("--rom"));
        assert_eq!(machine.next_event(machine.timing().second), Some(Event::Fault(fault)));
    }
}

#[test]
fn a_program_keeps_its_own_swi() {
    // The handler is INC 1,S and RTI: it adds one to A.
    check(&code().pokes(0x106, &[0x6C, 0x61, 0x3B]).ldd(0x0600).raw(&[0x3F]).keep_d(), "", &[7, 0]);
}
