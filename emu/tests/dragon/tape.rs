//! Programs that go on to use the tape they came from, on each firmware.

use retick_emu::{Machine, Program};

use crate::guest::{IMAGE, block, bytes, code, finish, firmwares, machine, tape_file, text_file};

/// A tape of a one-line program and then some files.
fn tape(line: &str, files: &[Vec<u8>]) -> Program {
    Program::new(
        "test.cas",
        [text_file("MAIN", &format!("\r10 CLS:{line}\r")), files.concat()].concat(),
    )
}

fn check(line: &str, files: &[Vec<u8>], expected: &str) -> Vec<Machine> {
    let mut machines: Vec<_> =
        firmwares().map(|rom| machine(rom, Some(tape(line, files)))).collect();
    machines.iter_mut().for_each(|machine| assert_eq!(finish(machine), expected, "{line}"));
    machines
}

/// Machine code that loads at 20000, starts with its mark, and counts its calls at 19999.
fn counter(name: &str, mark: u8) -> Vec<u8> {
    let mut bytes = code().raw(&[mark]).op(0x7C, 19_999).raw(&[0x39]).bytes;
    bytes.resize(600, 0);
    tape_file(name, [2, 0, 0], [20_001, 20_000], &bytes)
}

#[test]
fn cloadm_finds_a_file_by_name_and_sets_where_exec_goes() {
    let files = [counter("ONE", 1), counter("TWO", 2), counter("THREE", 3)];
    check("CLOADM\"TWO\":EXEC:PRINT PEEK(20000);PEEK(19999)", &files, " 2  1");
    check("CLOADM:CLOADM\"\",1000:EXEC:PRINT PEEK(20000);PEEK(21000)", &files, " 1  2");
    check("SKIPF:SKIPF\"TWO\":CLOADM:PRINT PEEK(20000)", &files, " 3");
    check("CLOADM\"\",13000", &files, "?IO ERROR IN 10");
}

#[test]
fn the_clock_stands_while_a_file_loads() {
    check("TIMER=0:CLOADM:PRINT TIMER<50", &[counter("A", 0)], "-1");
}

#[test]
fn cload_replaces_the_program_and_stops() {
    for file in [tape_file("A", [0; 3], [0; 2], IMAGE), text_file("A", "\r10 CLS\r20 PRINT 7\r")] {
        for rom in firmwares() {
            let mut machine =
                machine(rom, Some(tape("CLOAD:PRINT 1", std::slice::from_ref(&file))));
            assert_eq!(finish(&mut machine), "");
            assert_eq!(bytes(&machine, 0x1E01, IMAGE.len() as u16), IMAGE);
        }
    }
}

#[test]
fn a_file_of_the_wrong_kind_is_an_error() {
    check("CLOAD", &[counter("A", 1)], "?FM ERROR IN 10");
    check("CLOADM", &[text_file("A", "10 END\r")], "?FM ERROR IN 10");
}

#[test]
fn a_data_file_is_read_to_its_end() {
    let data =
        tape_file("D", [1, 0xFF, 0xFF], [0; 2], format!("{}END\r", " 12\r".repeat(70)).as_bytes());
    let line = "OPEN\"I\",#-1,\"D\":FOR I=1 TO 70:INPUT#-1,A:S=S+A:NEXT:E=EOF(-1):INPUT#-1,A$:\
        PRINT S;E;A$;EOF(-1):CLOSE";
    check(line, &[counter("X", 0), data], " 840  0 END-1");
}

#[test]
fn input_takes_a_line_at_a_time_and_a_string_runs_past_commas() {
    let data = [tape_file("D", [1, 0xFF, 0xFF], [0; 2], b"1, A,B\r\"C\",2,LOST\r\n3 4\rCUT")];
    let open = "OPEN\"I\",#-1,\"D\":INPUT#-1,\"P\";A,A$,B$,B:INPUT#-1,C:";
    check(&format!("{open}PRINT A;A$;B$;B;C;EOF(0)"), &data, " 1 A,BC 2  34  0");
    check(&format!("{open}LINE INPUT#-1,A$"), &data, "?IE ERROR IN 10");
}

#[test]
fn machine_code_may_be_in_segments() {
    // At 20000: INC 21000, RTS. At 21000: 6.
    let body = b"\0\0\x04\x4E\x20\x7C\x52\x08\x39\0\0\x01\x52\x08\x06\xFF\0\0\x4E\x20";
    let file = tape_file("S", [2, 0, 0xFF], [0; 2], body);
    check("CLOADM:EXEC:PRINT PEEK(21000)", std::slice::from_ref(&file), " 7");
    let mut alone = machine(None, Some(Program::new("s.cas", file)));
    finish(&mut alone);
    assert_eq!(alone.peek(21_000), 7);
}

#[test]
fn a_load_leaves_the_files_addresses_and_stops_the_motor() {
    let word = |at: u16| format!("PEEK({at})*256+PEEK({})", at + 1);
    let line =
        format!("MOTOR ON:CLOADM:PRINT {};{};{};PEEK(65313)AND 8", word(487), word(126), word(485));
    check(&line, &[counter("A", 0)], " 20000  20600  20001  0");
}

#[test]
fn basic_reads_on_from_where_machine_code_stopped() {
    let reader = code().pokes(0x7E, &[0x50, 0x00]).jsr(0x8021).raw(&[0xAD, 0x9F, 0xA0, 0x06]);
    let reader = reader.jsr(0x8018).jsr(0x8021).raw(&[0xAD, 0x9F, 0xA0, 0x06]);
    let reader = tape_file("R", [2, 0, 0], [21_000; 2], &reader.op(0x7E, 0x8018).bytes);
    let files = [reader, tape_file("A", [2, 0, 0], [20_000; 2], &[]), counter("B", 2)];
    check("CLOADM:EXEC:CLOADM:PRINT PEEK(20000)", &files, " 2");
}

#[test]
fn machine_code_reads_on_from_where_basic_stopped() {
    let reader = code().pokes(0x7E, &[0x50, 0x00]).jsr(0x8021).raw(&[0xAD, 0x9F, 0xA0, 0x06]);
    let reader = reader.jsr(0x8018).raw(&[0x39]).bytes;
    let files = [tape_file("R", [2, 0, 0], [20_000; 2], &reader), block(7, &[0, 255, 42])];
    let line = "CLOADM:EXEC:PRINT PEEK(124);PEEK(125);PEEK(129);PEEK(20482)";
    check(line, &files, " 7  3  0  42");
}

#[test]
fn saving_takes_its_time_and_the_program_goes_on() {
    for machine in check("CSAVE\"A\":CSAVEM\"B\",1024,2047,0:PRINT 1", &[], " 1") {
        let seconds = machine.timing().seconds(machine.now());
        assert!((7.0..14.0).contains(&seconds), "{seconds}");
    }
}

#[test]
fn motor_and_audio_switch_the_relay_and_the_sound() {
    let state = "PRINT PEEK(65313)AND 8;PEEK(65315)AND 8;";
    check(&format!("MOTOR ON:AUDIO ON:{state}:MOTOR OFF:AUDIO OFF:{state}"), &[], " 8  8  0  0");
}

#[test]
fn the_built_in_basic_does_not_wait_for_a_file_that_is_not_there() {
    let mut machine = machine(None, Some(tape("CLOADM\"B\"", &[counter("A", 0)])));
    assert!(finish(&mut machine).starts_with("NO DISK, AND NO SUCH FILE"));
}
