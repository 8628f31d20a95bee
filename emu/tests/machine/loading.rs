//! From a file to time zero, and from the program's end back to the prompt.

use retick_emu::{Event, Fault, Machine, Program, Setup, Status};

use crate::{firmwares, label, running};

fn finish(setup: &Setup) -> Machine {
    let mut machine =
        Machine::new(setup).unwrap_or_else(|error| panic!("{}: {error}", label(setup)));
    while machine.next_event(setup.timing().frames(2000)).expect("it ends") != Event::Stopped {}
    machine
}

#[test]
fn typing_survives_scrolling_and_gives_the_program_that_placing_does() {
    let lines = (1..=30).map(|n| format!("{n}0 AA={n}:PRINT \"MISSISSIPPI\";AA*100;\n"));
    for placed in running(&("1 CLS\n".to_owned() + &lines.collect::<String>())) {
        let (typed, placed) = (finish(&Setup { typed: true, ..placed.clone() }), finish(&placed));
        assert_eq!(typed.listing(), placed.listing());
        assert_eq!(typed.listing().len(), 31);
        assert_eq!(typed.screen(), placed.screen());
    }
}

#[test]
fn the_status_tells_an_end_from_an_error() {
    for setup in running("10 PRINT 1") {
        assert_eq!(*finish(&setup).status(), Status::Ended, "{}", label(&setup));
    }
    for setup in running("10 PRINT 1\n25 RETURN") {
        let status = finish(&setup).status().clone();
        let names_line =
            matches!(&status, Status::Failed(Fault::Basic(text)) if text.ends_with(" 25"));
        assert!(names_line, "{}: {status:?}", label(&setup));
    }
}

#[test]
fn a_rom_without_basic_says_that_it_runs_only_cartridges() {
    let Some(cbios) = retick_testkit::cbios() else { return };
    let setup = firmwares().remove(0).with_program(Program::new("a.bas", "10 END"));
    let setup = Setup { rom: Some(std::fs::read(cbios).unwrap().into()), ..setup };
    assert!(Machine::new(&setup).err().unwrap().to_string().contains("only cartridges"));
}

#[test]
fn a_file_that_no_machine_can_load_is_named_without_choosing_one() {
    for (name, file, what) in [
        ("a.dsk", &[0xFF; 600][..], "disk image"),
        ("a.zip", b"PK\x03\x04", "unpack"),
        ("a.wav", b"RIFF", "recording"),
        ("a.hex", b":00000001FF", "Intel HEX"),
        ("a.bas", b"\xFF\0\x08\x26\x07\0\x0A\x9E\0\0\0", "Color Computer"),
        ("a.bas", b"10 CLS\nPRINT", "no number"),
    ] {
        let program = Program::new(name, file);
        assert_eq!(program.model(), None, "{name}");
        let refusals = program.refusals().unwrap();
        assert!(refusals.last().unwrap().to_string().contains(what), "{refusals:?}");
    }
    assert_eq!(Program::new("a.bas", "10 CLS").refusals(), None);
}
