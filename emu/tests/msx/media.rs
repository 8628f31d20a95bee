//! Each kind of program file.

use retick_emu::Status;

use super::*;

/// `10 PRINT 6*7`, linked for `$8001`.
const IMAGE: &[u8] = &[0x0A, 0x80, 10, 0, 0x91, 0x17, 0xF3, 0x18, 0, 0, 0];
/// BSAVE's addresses and then `ld a, 42: ld ($D000), a: ret`, entered past a byte of data.
const CODE: &[u8] = &[0, 0x90, 6, 0x90, 1, 0x90, 0x76, 0x3E, 42, 0x32, 0, 0xD0, 0xC9];

fn tape(files: &[(u8, &[u8])]) -> Vec<u8> {
    let mut tape = Vec::new();
    for &(kind, data) in files {
        let padding = if kind == 0xEA { vec![0x1A; 256 - data.len()] } else { vec![0; 7] };
        for block in [[&[kind; 10][..], b"FILE  "].concat(), [data, &padding].concat()] {
            tape.extend([0x1F, 0xA6, 0xDE, 0xBA, 0xCC, 0x13, 0x7D, 0x74]);
            tape.extend(block);
            tape.resize(tape.len().next_multiple_of(8), 0);
        }
    }
    tape
}

fn finish(setup: &Setup, name: &str, file: &[u8]) -> Machine {
    assert_eq!(Program::new(name, file).model(), Some(setup.model), "{name}");
    let mut machine = start(setup, name, file);
    assert_eq!(run(&mut machine, 3000), [], "{name}");
    assert_eq!(*machine.status(), Status::Ended, "{name}");
    machine
}

#[test]
fn basic_runs_from_a_saved_file_a_tape_or_a_cartridge() {
    let mut cartridge = [b"AB\0\0\0\0\0\0\x10\x80\0\0\0\0\0\0\0", IMAGE].concat();
    cartridge[17] += 0x10;
    cartridge.resize(0x4000, 0);
    for setup in with_basic() {
        for (name, file) in [
            ("saved.bas", &[&[0xFF], IMAGE].concat()),
            ("tokenised.cas", &tape(&[(0xD3, IMAGE)])),
            ("text.cas", &tape(&[(0xEA, b"10 PRINT 6*7\r\n")])),
            ("basic.rom", &cartridge),
        ] {
            assert!(shows(&finish(&setup, name, file), "42"), "{name}");
        }
    }
}

#[test]
fn a_tab_is_a_space_in_a_saved_line_and_in_data() {
    // 10 READ A,B$:PRINT A;B$ and 20 DATA 42,X, with tabs.
    let lines =
        b"\xFF\x15\x80\x0A\0\t\x87A,\tB$:\t\x91A;B$\t\0\x24\x80\x14\0\t\x84\t4\t2\t,\tX\0\0\0";
    for setup in with_basic() {
        assert!(shows(&finish(&setup, "tabs.bas", lines), "42 X"));
    }
}

#[test]
fn a_binary_starts_at_its_entry() {
    let japanese = retick_testkit::stock_rom("msx-jp").map(with_rom);
    for setup in with_basic().chain(japanese) {
        for (name, file) in [("a.bin", [&[0xFE], CODE].concat()), ("a.cas", tape(&[(0xD0, CODE)]))]
        {
            assert_eq!(start(&setup, name, &file).pc(), 0x9001);
            assert_eq!(finish(&setup, name, &file).peek(0xD000), 42);
        }
    }
}

#[test]
fn a_program_loads_the_next_files_of_its_tape() {
    let loader = b"10 BLOAD\"CAS:\",R:RUN\"CAS:\"\r\n";
    let file = tape(&[(0xEA, loader), (0xD0, CODE), (0xEA, b"10 PRINT PEEK(&HD000)+1\r\n")]);
    for setup in with_basic() {
        assert!(shows(&finish(&setup, "a.cas", &file), "43"));
    }
}

#[test]
fn code_that_bload_runs_starts_once_the_tape_has_played_and_the_clock_has_stood() {
    let file = tape(&[(0xEA, b"10 TIME=0:BLOAD\"CAS:\",R:PRINT TIME<99\r\n"), (0xD0, CODE)]);
    for setup in with_basic() {
        let mut machine = start(&setup, "a.cas", &file);
        run(&mut machine, 480);
        assert_ne!(machine.peek(0xD000), 42);
        run(&mut machine, 120);
        assert!(machine.peek(0xD000) == 42 && shows(&machine, "-1"));
    }
}

#[test]
fn the_tape_statements_pass_over_files_of_other_kinds() {
    for (line, shown, lines) in [
        (r#"BLOAD"CAS:FILE",16:PRINT PEEK(&H9010)"#, "118", &[10][..]),
        (r#"A=5:RUN"CAS:""#, "T 0", &[20]),
        (r#"LOAD"FILE",R"#, "T 0", &[20]),
        (r#"MERGE"CAS:":ERROR 1"#, "Ok", &[10, 20]),
        ("CLOAD:ERROR 1", "Ok", &[10]),
        (r#"OPEN"CAS:"FOR INPUT AS 1:INPUT#1,A:LINE INPUT#1,A$:PRINT A;EOF(1)"#, "20 -1", &[10]),
        (r#"CSAVE"A":BSAVE"CAS:B",0,9:PRINT 123:SAVE"CAS:C":ERROR 1"#, "123", &[10]),
        ("MOTOR:A=INP(&HAA)AND 16:MOTOR OFF:PRINT A;INP(&HAA)AND 16", "0  16", &[10]),
    ] {
        let main = format!("10 CLS:{line}\r\n");
        let text = b"20 PRINT\"T\";A\r\n";
        let file = tape(&[(0xEA, main.as_bytes()), (0xD3, IMAGE), (0xEA, text), (0xD0, CODE)]);
        for setup in with_basic() {
            let mut machine = start(&setup, "a.cas", &file);
            assert_eq!(run(&mut machine, 2500), [], "{line}");
            assert!(shows(&machine, shown), "{line}: {:?}", machine.screen());
            assert!(machine.listing().iter().map(|line| &line.number).eq(lines), "{line}");
        }
    }
}

#[test]
fn a_cartridge_is_started_by_every_firmware() {
    for setup in with_basic().chain(cbios()) {
        let mut machine = start(&setup, "busy.rom", BUSY);
        assert_eq!(*machine.status(), Status::Booting);
        machine.await_start().unwrap();
        assert_eq!(machine.pc(), 0x4010);
    }
}

#[test]
fn a_file_that_cannot_run_is_named_for_what_it_is() {
    let disk = [&b"\xEB\xFE\x90MSX_04  \0\x02"[..], &[0; 499]].concat();
    let megarom = [BUSY, &[0; 0x20000]].concat();
    for (name, file, what) in [
        ("game", &disk[..], "disk image"),
        ("game.dsk", &[0; 512], "disk image"),
        ("game.mx2", BUSY, "MSX2"),
        ("game.bas", b"10 CLS:SCREEN 5,2", "MSX2 program (line 10 has SCREEN 5)"),
        ("game.bas", b"10 SCREEN 0\n20 WIDTH 80", "MSX2 program (line 20 has WIDTH 80)"),
        ("game.bas", b"10 COLOR = (1,2,3,4)", "MSX2 program (line 10 has COLOR=)"),
        ("game.cas", &[0x55; 128], "Dragon or CoCo tape"),
        ("game.bas", &[0xFF, 0, 8, 0x26, 7, 0, 10, 0x9E, 0, 0, 0], "CoCo"),
        ("game.cas", &tape(&[(0xD0, &CODE[..3])])[..35], "cut short"),
        ("game.bin", &[&[0xFE], &CODE[..8]].concat(), "shorter than its header"),
        ("title.sc2", &[0xFE, 0, 0, 0, 0, 0, 0, 1], "saved screen"),
        ("game.rom", &[0; 0x4000], "`AB` header"),
        ("game.rom", &megarom, "[ASCII8]"),
        ("game.zip", b"PK\x03\x04", "unpack"),
    ] {
        let error = Machine::new(&built_in().with_program(Program::new(name, file))).err();
        let message = error.map(|error| error.to_string()).unwrap_or_default();
        assert!(message.starts_with(name) && message.contains(what), "{what}: {message}");
    }
}

#[test]
fn a_program_that_asks_before_using_an_msx2_screen_is_loaded() {
    for listing in ["10 IF A THEN SCREEN 5", "10 PRINT \":SCREEN 5\" ':SCREEN 7"] {
        assert_eq!(run(&mut start(&built_in(), "a.bas", listing), 60), []);
    }
}

#[test]
fn an_msx2_statement_that_may_not_be_reached_gets_a_warning() {
    let listing = "10 IF A=0 THEN END\n20 SCREEN 5";
    let warnings = built_in().with_program(Program::new("a.bas", listing)).warnings();
    assert!(warnings[0].starts_with("a.bas: line 20 has SCREEN 5, which needs an MSX2"));
    assert_eq!(run(&mut start(&built_in(), "a.bas", listing), 60), []);
}

#[test]
fn a_call_of_an_msx2_entry_says_so() {
    let faults = run(&mut start(&built_in(), "a.bas", "1 DEF USR=&H15F:A=USR(0)"), 60);
    assert!(faults[0].to_string().contains("only an MSX2"), "{faults:?}");
    assert!(!Fault::Lacking(0x0200).to_string().contains("MSX2"));
}

#[test]
fn machine_code_reads_on_from_where_basic_left_the_tape() {
    // call TAPION: call TAPIN: ld ($D000), a: jp TAPIOF
    let reader = [0xCD, 0xE1, 0, 0xCD, 0xE4, 0, 0x32, 0, 0xD0, 0xC3, 0xE7, 0];
    let binary = [&[0, 0x90, 11, 0x90, 0, 0x90][..], &reader].concat();
    let mut file = tape(&[(0xEA, b"10 BLOAD\"CAS:\",R\r\n"), (0xD0, &binary)]);
    file.extend([0x1F, 0xA6, 0xDE, 0xBA, 0xCC, 0x13, 0x7D, 0x74, 42]);
    for setup in with_basic() {
        assert_eq!(finish(&setup, "a.cas", &file).peek(0xD000), 42);
    }
}

#[test]
fn basic_reads_on_from_where_machine_code_left_the_tape() {
    // call TAPION: call TAPIN: jp TAPIOF
    let reader = [0, 0xA0, 8, 0xA0, 0, 0xA0, 0xCD, 0xE1, 0, 0xCD, 0xE4, 0, 0xC3, 0xE7, 0];
    let main = b"10 BLOAD\"CAS:\",R:RUN\"CAS:\"\r\n";
    let rest = [(0xEA, &b"1 ERROR 1\r\n"[..]), (0xEA, b"1 PRINT 6*7\r\n")];
    let file = tape(&[&[(0xEA, &main[..]), (0xD0, &reader)], &rest[..]].concat());
    for setup in with_basic() {
        assert!(shows(&finish(&setup, "a.cas", &file), "42"));
    }
}

#[test]
fn files_are_read_and_refused_as_on_the_stock_rom() {
    const READ: &str = r#"OPEN"CAS:"FOR INPUT AS 1:"#;
    for (line, shown) in [
        (format!("{READ}INPUT#1,A$,B$:PRINT LEN(A$);B$"), "4 cd"),
        (format!("{READ}PRINT#1,1"), "Bad file number in 10"),
        (format!("{READ}A$=INPUT$(0,1)"), "Illegal function call in 10"),
        (r#"OPEN""FOR INPUT AS 1"#.into(), "Bad file name in 10"),
        (r#"OPEN"CAS:A"AS 1"#.into(), "Bad file name in 10"),
        (r#"OPEN"CRT:"FOR APPEND AS 1"#.into(), "Bad file name in 10"),
        (r#"OPEN"CRT:"AS 1:PRINT#1,"A";TAB(5);"B","C""#.into(), "AB           C"),
    ] {
        let main = format!("10 CLS:{line}\r\n");
        let file = tape(&[(0xEA, main.as_bytes()), (0xEA, b"\"a\r\nb\",c\nd\r\n")]);
        for setup in with_basic() {
            let mut machine = start(&setup, "a.cas", &file);
            run(&mut machine, 900);
            assert!(shows(&machine, shown), "{line}: {:?}", machine.screen());
        }
    }
}

#[test]
fn a_data_file_takes_as_long_to_record_as_on_the_stock_rom() {
    let listing = r#"1 OPEN"CAS:A"FOR OUTPUT AS 1:FOR I=1 TO 6:PRINT#1,SPACE$(100):NEXT:CLOSE"#;
    for setup in with_basic() {
        let mut machine = start(&setup, "a.bas", listing);
        while machine.next_event(setup.timing().frames(3000)).unwrap() != Event::Stopped {}
        assert!((22.0..25.0).contains(&setup.timing().seconds(machine.now())));
    }
}

#[test]
fn a_file_that_is_not_there_stops_the_built_in_basic_and_says_why() {
    let mut machine = start(&built_in(), "a.bas", "1 ON ERROR GOTO 2:BLOAD\"GAME.BIN\",R\n2 END");
    assert_eq!(
        run(&mut machine, 60),
        [Fault::Basic("No disk, and no such file on tape in 1".into())]
    );
}
