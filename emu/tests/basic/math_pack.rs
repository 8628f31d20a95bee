//! The MSX's Math-Pack. What is expected here was seen on the stock ROM.

use retick_emu::{Cycles, Event, Machine, Probes, Program, Setup, Status};

use crate::machine_code::{assert_with_code, loader, rows};
use crate::{Bench, built_in, deviation, stock};

/// An entry, what it is given, and what it leaves. A place is a register or pair, `t` for VALTYP,
/// `dac`, `int` for DAC+2, `arg`, `m` for `$D0A0` (where HL points unless told), `n` for `$D0B0`
/// (and DE), `top` of the stack, or the `text` at HL. Bytes in memory are given in their order.
#[rustfmt::skip]
const CASES: &[(u16, &str, &str)] = &[
    (0x268C, "dac=4115 arg=412250", "dac=C075000000000000"),
    (0x269A, "t=02 dac=4115 arg=432250", "t=02 dac=4322650000000000"),
    (0x26FA, "dac=410123456789012378", "dac=4012345678901238"),
    (0x273C, "dac=419999999999999999", "dac=4210000000000000"),
    (0x27E6, "dac=4115 arg=412250", "dac=4133750000000000"),
    (0x289F, "dac=4115 arg=412250", "dac=4066666666666667"),
    (0x2993, "dac=412511223344", "dac=C080780987640498"),
    (0x29AC, "dac=412511223344", "dac=4058944313006646"),
    (0x29FB, "dac=00", "dac=00"),
    (0x2A14, "dac=00", "dac=00"),
    (0x2A72, "t=04 dac=412511223344", "t=08 dac=4092077002245648"),
    (0x2AFF, "dac=412511223344", "dac=4115846839886866"),
    (0x2B4A, "dac=412511223344", "dac=4212319992434223"),
    (0x2BDF, "dac=4125", "dac=4059521943994623"),
    (0x2C4D, "dac=4110203040506071", "arg=4110203040506071"),
    (0x2C50, "m=4110203040506071", "arg=4110203040506071 hl=D0A8"),
    (0x2C53, "m=4110203040506071", "n=4110203040506071 de=D0B8"),
    (0x2C59, "arg=4110203040506071", "dac=4110203040506071"),
    (0x2C5C, "m=4110203040506071", "dac=4110203040506071 hl=D0A8"),
    (0x2C67, "dac=4110203040506071", "m=4110203040506071 hl=D0A8"),
    (0x2C6A, "n=4110203040506071", "m=4110203040506071 de=D0B8"),
    (0x2C6F, "dac=4112 top=4234", "dac=4234 top=4112 sp=D0E0"),
    (0x2CC7, "arg=4110203040506071", "top=4110203040506071 sp=D0D8"),
    (0x2CCC, "dac=4110203040506071", "top=4110203040506071 sp=D0D8"),
    (0x2CDC, "top=4110203040506071", "arg=4110203040506071 sp=D0E8"),
    (0x2CE1, "top=4110203040506071", "dac=4110203040506071 sp=D0E8"),
    (0x2E71, "dac=C125 bc=1234", "a=FF bc=1234 hl=D0A0"),
    (0x2E82, "t=02 int=FDFF", "t=02 int=0300"),
    (0x2E8D, "dac=4125", "dac=C125"),
    (0x2E97, "dac=C125", "t=02 int=FFFF"),
    (0x2EB1, "dac=41102030", "top=41102030 sp=D0DC hl=D0A0"),
    (0x2EBE, "m=41123456", "dac=34564112 hl=D0A4"),
    (0x2EC1, "bc=1241 de=5634", "dac=41123456 hl=D0A0"),
    (0x2ECC, "dac=41123456", "bc=1241 de=5634"),
    (0x2ED6, "m=41123456", "bc=1241 de=5634 hl=D0A4"),
    (0x2EDF, "m=41123456", "bc=5634 de=1241 hl=D0A4"),
    (0x2EE8, "dac=4112345678", "m=4112345600 hl=D0A4"),
    (0x2EEB, "n=4112345678", "m=4112345600 de=D0B4"),
    (0x2EEF, "t=04 m=4112345678", "arg=4112345600"),
    (0x2EF2, "t=02 m=411234", "n=411200"),
    (0x2EF3, "t=02 n=411234", "m=411200"),
    (0x2F05, "t=02 arg=411234", "dac=0000411200"),
    (0x2F08, "t=04 m=4112345678", "dac=4112345600"),
    (0x2F0D, "t=02 dac=41123456", "arg=345600"),
    (0x2F10, "t=02 dac=41123456", "m=345600 hl=D0A2"),
    (0x2F21, "dac=4125 bc=1041 de=0000", "a=01 bc=1041"),
    (0x2F4D, "de=0003 hl=FFFF", "a=FF de=0003"),
    (0x2F5C, "dac=4125 arg=4125", "a=00"),
    (0x2F8A, "dac=C125", "t=02 int=FEFF hl=FFFE"),
    (0x2FB2, "dac=412718285", "t=04 dac=41271829"),
    (0x303A, "t=02 int=FDFF", "t=08 dac=C130000000000000"),
    (0x30BE, "t=04 dac=C1250000112233", "t=04 dac=C1200000"),
    (0x314A, "bc=012C de=00C8", "de=EA60 hl=D0A0"),
    (0x3167, "de=FFEF hl=0005", "t=02 hl=FFEA"),
    (0x3172, "de=7530 hl=4E20", "t=08 dac=4550000000000000"),
    (0x3193, "de=FFEF hl=0005", "hl=FFAB"),
    (0x31E6, "de=FFEF hl=0005", "hl=FFFD de=0004"),
    (0x323A, "de=FFEF hl=0005", "hl=FFFE de=0004"),
    (0x3299, "a=31 m=3120322C", "t=02 int=0C00 hl=D0A3 bc=00FF d=02"),
    (0x3299, "a=2D m=2D31322E353078", "t=04 dac=C2125000 hl=D0A6"),
    (0x3425, "dac=C125", "text=-2.5"),
    (0x3426, "dac=4412345670 a=08", "text=+1234.567"),
    (0x3426, "dac=4412345670 a=F0 bc=0903", "text=***$1,234.57"),
    (0x3426, "dac=4412345670 a=8C bc=0400", "text=1235+"),
    (0x3426, "dac=4412345670 a=89 bc=0303", "text=+12.35E+02"),
    (0x3426, "dac=4412345670 a=80 bc=0201", "text=%1235."),
    (0x371A, "t=02 int=D4FE", "text=1111111011010100"),
    (0x371E, "t=02 int=D4FE", "text=177324"),
    (0x3722, "dac=45368640", "text=9000"),
    (0x37D7, "dac=4125 arg=4115", "t=08 dac=4139528470752099"),
    (0x383F, "de=0003 hl=0004", "t=02 int=5100"),
    (0x383F, "de=0002 hl=FFFE", "t=08 dac=4025"),
];

/// Where the call is made, with interrupts off.
const CALL: u16 = 0xD00F;

fn address(place: &str) -> Option<u16> {
    let places = [
        ("t", 0xF663),
        ("dac", 0xF7F6),
        ("int", 0xF7F8),
        ("arg", 0xF847),
        ("m", 0xD0A0),
        ("n", 0xD0B0),
    ];
    places.iter().find(|(name, _)| *name == place).map(|(_, address)| *address)
}

fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split(' ').map(|pair| pair.split_once('=').unwrap())
}

/// The machine just after the call, and the cycles that it took.
fn call(bench: &Bench, entry: u16, given: &str) -> (Machine, u64) {
    let given = format!(
        "t=08 dac={0} arg={0} m={0} n={0} a=00 bc=0000 de=D0B0 hl=D0A0 {given}",
        "0".repeat(18)
    );
    let word = |name| {
        let value = pairs(&given).filter(|pair| pair.0 == name).last().unwrap().1;
        u16::from_str_radix(value, 16).unwrap().swap_bytes()
    };
    let (a, bc, de, hl, entry) =
        (word("a") >> 8, word("bc"), word("de"), word("hl"), entry.swap_bytes());
    let mut code =
        format!("C313D0 00 3E{a:02X} 01{bc:04X} 11{de:04X} 21{hl:04X} CD{entry:04X} 76 F3 31E0D0");
    // Each run of bytes is stored by LD HL and then LD (HL) with INC HL, but for zeros by LDIR.
    for (place, value) in pairs(&given) {
        let Some(at) = address(place).or((place == "top").then_some(0xD0E0)) else { continue };
        code += &format!("21{:04X}", at.swap_bytes());
        if value.len() == 18 && value.bytes().all(|digit| digit == b'0') {
            code += "0609 3600 23 10FB";
            continue;
        }
        value
            .as_bytes()
            .chunks(2)
            .for_each(|byte| code += &format!("36{:0<2}23", str::from_utf8(byte).unwrap()));
    }
    let code = code.replace(' ', "") + "C304D0";
    let (first, rest) = code.split_at(code.len().min(120));
    let listing = loader("msx", first).replace("\"\n2", &format!("\"\n2 C$=C$+\"{rest}\":"));
    let mut machine = bench.start(format!("0 CLEAR 600\n{listing}3 A=USR(0)"));
    machine.set_probes(Probes {
        instructions: [CALL, CALL + 3].into_iter().collect(),
        ..Probes::default()
    });
    let [start, end] = [CALL, CALL + 3].map(|wanted| {
        let limit = machine.timing().frames(1000);
        while machine.next_event(limit).expect("it returns") != Event::Instruction(wanted) {}
        machine.now().0
    });
    (machine, end - start)
}

fn read(machine: &Machine, place: &str, digits: usize) -> String {
    let register = |name| machine.register(name).unwrap();
    match address(place).or((place == "top").then(|| register("sp"))) {
        Some(at) => (at..).take(digits / 2).map(|at| format!("{:02X}", machine.peek(at))).collect(),
        None if place == "text" => {
            let text = (register("hl")..).map(|at| machine.peek(at));
            text.take_while(|&code| code != 0).map(char::from).collect()
        }
        None => format!("{:0digits$X}", register(place)),
    }
}

#[test]
fn each_entry_gives_the_stock_result() {
    let mut totals = Vec::new();
    for bench in Bench::both("msx") {
        let cycles = CASES.iter().map(|&(entry, given, expected)| {
            let (machine, cycles) = call(&bench, entry, given);
            for (place, value) in pairs(expected) {
                let (found, firmware) =
                    (read(&machine, place, value.len()), bench.setup.firmware());
                assert_eq!(found, value, "{place} after ${entry:04X} on {firmware}");
            }
            cycles
        });
        totals.push(cycles.sum());
    }
    if let [ours, stock] = totals[..] {
        // BASIC's costs allow for the longer stock interrupt, which these calls shut out.
        assert!((-5.0..15.0).contains(&deviation(ours, stock)), "{ours} cycles for {stock}");
    }
}

#[test]
fn errors_go_to_basic() {
    // DECDIV of DAC by a zero in ARG, and UMULT of $300 by itself.
    for (code, error) in [("AF 3247F8 C39F28", 11), ("010003 50 59 C34A31", 9)] {
        let program = "3 ON ERROR GOTO 9:A=USR(1#):PRINT 1:END\n9 PRINT ERR;ERL:RESUME NEXT";
        assert_with_code("msx", code, program, &format!("{error}  3|1|Ok"));
    }
}

#[test]
fn h_erro_keeps_an_error_from_basic() {
    // SQR, with the stack pointer saved. The hook puts that back, and USR gives the error's code.
    let code = "ED7380D0 C3FF2A ED7B80D0 6B 2600 C3992F";
    let program = "3 POKE &HFFB2,7:POKE &HFFB3,&HD0:POKE &HFFB1,&HC3:PRINT 1+USR(-4#);USR(4#)";
    assert_with_code("msx", code, program, "6  2|Ok");
}

#[test]
fn an_interrupt_handler_may_call_it_while_basic_works_or_waits() {
    // H.TIMI triples the word at $D080 with UMULT, into $D082.
    let code = "F5 ED4B80D0 110300 CD4A31 ED5382D0 F1 C9";
    let program = "3 POKE &HD080,7:POKE &HD081,0:POKE &HFDA0,0:POKE &HFDA1,&HD0:POKE &HFD9F,&HC3\n\
                   4 FOR I=1 TO 99:A=A+SQR(I*I):NEXT:PLAY \"CDE\",\"\":PRINT CINT(A);PEEK(&HD082)";
    assert_with_code("msx", code, program, "4950  21|Ok");
}

/// Runs code as a cartridge at `$4010`, on each firmware.
fn cartridges(code: &str) -> impl Iterator<Item = Machine> {
    let digits = format!("41421040{:024}{}", 0, code.replace(' ', ""));
    let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
    let mut image: Vec<u8> = (0..digits.len()).step_by(2).map(byte).collect();
    image.resize(0x4000, 0);
    [Some(built_in("msx")), stock("msx")].into_iter().flatten().map(move |setup| {
        let program = Some(Program::new("test.rom", &image));
        let mut machine = Machine::new(&Setup { program, ..setup }).unwrap();
        machine.run_until(machine.timing().frames(400));
        machine
    })
}

#[test]
fn a_cartridge_calls_it_with_no_basic_and_keeps_its_interrupts() {
    // It counts frames by a hook in its own page, and keeps dividing the 1 there by the 3.
    let code = "CD6C00 3EC3 213740 22A0FD 329FFD AF 3200D0 FB 213C40 CD5C2C CD502C CD9F28 \
                2110D0 CD672C 18EC 2100D0 34 C9 4110000000000000 4130000000000000";
    for machine in cartridges(code) {
        assert_eq!((machine.peek_word(0xD010), rows(&machine)), (0x3340, String::new()));
        assert_eq!(*machine.status(), Status::Running);
        assert_ne!(machine.peek(0xD000), 0);
    }
}

#[test]
fn an_error_in_a_cartridge_is_reported() {
    // IDIV by zero. The stock ROM would jump into the cartridge.
    let machine = cartridges("210000 CDE631 18FE").next().unwrap();
    let fault = retick_emu::Fault::Basic("Division by zero".into());
    assert_eq!(*machine.status(), Status::Failed(fault));
}

#[test]
fn no_operand_upsets_the_host() {
    // Copies RND's bytes at $D0A0 to DAC, ARG and the registers, and goes to the address at $D080.
    let code = "21A0D0 11F6F7 010900 EDB0 1147F8 0E08 EDB0 7E 3263F6 ED4BB2D0 3AB4D0 \
                2A80D0 E5 21A0D0 11B0D0 C9";
    let (bench, readers) = (Bench::new(built_in("msx")), [0x4C64, 0x521C, 0x542F, 0x5EA4, 0x67D0]);
    // Those that move the stack pointer would not come back.
    let returning = CASES.iter().filter(|case| !case.2.contains("sp=")).map(|case| case.0);
    for entry in returning.chain(readers) {
        let [low, high] = entry.to_le_bytes();
        let program = format!(
            "3 DEFINT I-J:ON ERROR GOTO 9:POKE &HD080,{low}:POKE &HD081,{high}:A=RND(-{entry})\n\
             4 FOR J=1 TO 12:FOR I=0 TO 20:POKE &HD0A0+I,RND(1)^(J MOD 3+1)*256:NEXT\n\
             5 POKE &HD0B1,2^(J MOD 4):A=USR(0):NEXT:END\n9 RESUME NEXT"
        );
        let (ended, _) = bench.finish(loader("msx", code) + &program);
        assert_eq!(*ended.status(), Status::Ended, "${entry:04X}");
    }
}

#[test]
fn a_run_that_calls_it_does_not_depend_on_its_slices() {
    // USR is SQR. From $D003, H.TIMI calls UMULT. H.NEWS is a NOP.
    let code = "C3FF2A F5 010700 110300 CD4A31 F1 C9";
    let program = "3 POKE &HFDA0,3:POKE &HFDA1,&HD0:POKE &HFD9F,&HC3:POKE &HFF3F,201:POKE &HFF3E,0\n\
                   4 A=USR(A+2#):GOTO 4";
    let start = Bench::new(built_in("msx")).start(loader("msx", code) + program);
    let end = start.timing().frames(60);
    let [whole, sliced] = [end.0, 37].map(|slice| {
        let mut machine = start.clone();
        (slice..end.0).step_by(slice as usize).for_each(|at| machine.run_until(Cycles(at)));
        machine.run_until(end);
        (machine.status().clone(), machine.digest())
    });
    assert_eq!(whole.0, Status::Running);
    assert_eq!(whole, sliced);
}
