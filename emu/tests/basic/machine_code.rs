//! Machine code that calls BASIC's routines, reads its own arguments, and adds statements.

use retick_emu::{Fault, Machine, Program, Setup, Status};

use crate::Bench;

/// Lines 1 and 2 of a listing, which put code where [`assert_with_code`] says and clear the screen.
pub fn loader(machine: &str, code: &str) -> String {
    let (start, usr) =
        if machine == "msx" { ("&HD000", "KEY OFF:DEF USR") } else { ("&H7000", "DEF USR0") };
    format!(
        "1 C$=\"{}\"\n\
         2 FOR I=0 TO LEN(C$)/2-1:POKE {start}+I,VAL(\"&H\"+MID$(C$,2*I+1,2)):NEXT:{usr}={start}:CLS\n",
        code.replace(' ', "")
    )
}

/// The rows of the screen that are not empty, with `|` between them.
pub fn rows(machine: &Machine) -> String {
    let screen = machine.screen();
    let rows: Vec<_> = screen.iter().map(|row| row.trim()).filter(|row| !row.is_empty()).collect();
    rows.join("|")
}

/// Asserts what a program prints on each firmware. The code is its USR, at `$D000` on the MSX and
/// `$7000` on the Dragon.
#[track_caller]
pub fn assert_with_code(machine: &str, code: &str, program: &str, expected: &str) {
    for bench in Bench::both(machine) {
        let (mut ended, _) = bench.finish(loader(machine, code) + program);
        ended.run_until(ended.now() + ended.timing().frames(10));
        assert_eq!(rows(&ended), expected, "{program} on {}", bench.setup.firmware());
    }
}

/// Asserts that the built-in firmware stops a program for want of something.
#[track_caller]
pub fn assert_lacks(machine: &str, code: &str, program: &str, what: &str) {
    let (ended, _) = Bench::new(crate::built_in(machine)).finish(loader(machine, code) + program);
    let message = format!("The built-in BASIC lacks {what}: use a stock ROM with --rom");
    assert_eq!(*ended.status(), Status::Failed(Fault::Basic(message)));
}

#[track_caller]
fn assert_with_usr(code: &str, program: &str, expected: &str) {
    assert_with_code("msx", code, program, expected);
}

#[test]
fn frcint_and_makint_pass_integers() {
    // CALL FRCINT, INC HL, JP MAKINT
    assert_with_usr(
        "CD8A2F23C3992F",
        "3 ON ERROR GOTO 9\n4 FOR I=1 TO 11:READ A:PRINT USR(A):NEXT:PRINT USR(7%):?USR(\"\"):END\n\
         5 DATA 0,.9,-.9,1.5,-12.9,345,32766.9,-32768,32768,70000,1E9\n\
         9 PRINT \"error\";ERR:RESUME NEXT",
        "1|1|1|2|-11|346|32767|-32767|error 6|error 6|error 6|8|error 13|Ok",
    );
}

#[test]
fn machine_code_raises_errors() {
    for (code, error) in [("1E0BC36F40", 11), ("C35540", 2), ("C36D40", 13), ("C35A47", 5)] {
        let program = "3 ON ERROR GOTO 9:A=USR(0)\n9 PRINT ERR;ERL:END";
        assert_with_usr(code, program, &format!("{error}  3|Ok"));
    }
}

#[test]
fn machine_code_goes_to_the_prompt() {
    assert_with_usr("C31F41", "3 PRINT 1:A=USR(0):PRINT 2", "1|Ok");
}

#[test]
fn machine_code_runs_the_program_again() {
    let twice = "3 PRINT B;:B=5:IF PEEK(&HD100)=7 THEN END ELSE POKE &HD100,7:A=USR(0):PRINT 9";
    // JP $73AC, and the same in two steps. The first line clears the screen each time.
    assert_with_usr("C3AC73", twice, "0|Ok");
    assert_with_usr("CD9A62C30146", twice, "0|Ok");
}

#[test]
fn machine_code_runs_text_of_its_own() {
    // LD HL,text: JP NEWSTT, and then ":PRINT A:GOTO 5".
    let code = "2106D0 C30146 3A 9141 3A 890E0500 000000";
    assert_with_usr(code, "3 A=4:B=USR(0)\n4 PRINT 0\n5 PRINT 5", "4|5|Ok");
}

/// Points H.CMD at `$D000`, whose code is to start by dropping its return address.
const CMD: &str = "3 POKE &HFE0E,0:POKE &HFE0F,&HD0:POKE &HFE0D,&HC3\n";

#[test]
fn a_statement_reads_numbers_and_assigns_to_a_variable() {
    // CMD word,byte,variable% stores their sum.
    let code = "F1 CD2F54 D5 CF2C CD1C52 E3 1600 19 E3 CF2C CDA45E C1 EB 71 23 70 EB C9";
    let program = "4 DEF FNA(X)=X*2:FOR I=1 TO 2:CMD FNA(I)*500, 7 ,A%(I):PRINT A%(I):NEXT\n\
                   5 IF I THEN CMD &H8001,LEN(\"A:B\"),B% ELSE PRINT 0\n6 PRINT B%\n\
                   7 ON ERROR GOTO 9:CMD 1,256,B%:CMD 1;1:CMD 1,1,B%,1:CMD \"\":END\n\
                   9 PRINT ERR;:RESUME NEXT";
    assert_with_usr(code, &(CMD.to_owned() + program), "1007|2007|-32764|5  2  2  13|Ok");
}

#[test]
fn a_string_outlives_a_collection_until_it_is_freed() {
    // CMD string,number prints the string: FRMEVL twice, FRESTR of the first, and CHPUT.
    let code = "F1 CD644C ED5BF8F7 D5 CF2C CD644C E3 22F8F7 3E03 3263F6 CDD067 \
                46 23 5E 23 56 1A CDA200 13 10F9 E1 C9";
    let program = "4 CLEAR 30:A$=\"AB\"+\"C\":FOR I=1 TO 3:CMD A$+STR$(I),FRE(\"\")+LEN(SPACE$(9))\n\
                   5 NEXT:CMD A$,0:PRINT FRE(\"\")";
    assert_with_usr(code, &(CMD.to_owned() + program), "ABC 1ABC 2ABC 3ABC 27|Ok");
}

#[test]
fn an_argument_may_call_machine_code_that_calls_basic() {
    // USR doubles with FRCINT and MAKINT. From $D007, CMD byte prints that character.
    let code = "CD8A2F 29 C3992F F1 CD1C52 C3A200";
    let program = "3 POKE &HFE0E,7:POKE &HFE0F,&HD0:POKE &HFE0D,&HC3:CMD USR(USR(16))+1:CMD 66";
    assert_with_usr(code, program, "AB|Ok");
}

#[test]
fn chrgtr_passes_a_number_whole() {
    // Counts the characters to the end of the statement, and prints the count.
    let code = "F1 0631 D7 2803 04 18FA 78 C3A200";
    assert_with_usr(code, &format!("{CMD}4 CMD 256,58,1.5,1#:CMD A"), "71|Ok");
}

#[test]
fn call_is_offered_to_each_statement_routine() {
    // A header, and a routine that takes names that start with P: it prints PROCNM's second letter
    // and the byte in brackets, by way of CALBAS.
    let code =
        "4142 0000 06D0 3A89FD FE50 37 C0 3A8AFD CDA200 CF28 DD211C52 CD5901 CDA200 CF29 B7 C9";
    let program = "3 FOR I=0 TO 5:POKE &HC000+I,PEEK(&HD000+I):NEXT:POKE &HFCC9+3*16+3,32\n\
                   4 CALL PA (66):_PC(60+8):CALL QA(1)";
    assert_with_usr(code, program, "ABCD|Syntax error in 4|Ok");
    assert_lacks("msx", "C9", "3 CALL PA", "CALL in 3");
}

#[test]
fn a_device_routine_is_not_passed_over() {
    let program = "3 POKE &HFCC9+17,64:OPEN \"COM:\" AS 1";
    assert_lacks("msx", "C9", program, "a cartridge's DEVICE routine in 3");
}

#[test]
fn hooks_make_functions() {
    // ATTR$(byte) gives the byte as an integer. From $D010, CVI gives its string's length.
    let code = "F1 D7 CF28 CD1C52 CF29 E5 EB CD992F E1 C9 F1 CDD067 6E 2600 C3992F";
    let program = "3 POKE &HFE1D,0:POKE &HFE1E,&HD0:POKE &HFE1C,&HC3\n\
                   4 POKE &HFE40,16:POKE &HFE41,&HD0:POKE &HFE3F,&HC3\n\
                   5 PRINT 2*ATTR$((1+2)*CVI(\")\"+\"AB\"))-1;CVI(\"\")";
    assert_with_usr(code, program, "17  0|Ok");
}

#[test]
fn exec_reads_its_own_arguments() {
    // EXEC a,word,(byte),variable stores their sum: $8C37 makes it a number, and that is copied.
    let code = "BD89AA BD8E83 3410 BD89AA BD89A7 BD8E51 3510 3A 3410 BD89A4 BD89AA BD8A94 3506 3410 \
                BD8C37 3510 DC4F C47F ED84 DC51 ED02 39";
    let program = "3 FOR I=1 TO 2:EXEC &H7000,I*500, ( 7 ),A(I):PRINT A(I):NEXT\n\
                   4 IF I THEN EXEC &H7000,1,(LEN(\"A:B\")),B ELSE PRINT 0\n5 PRINT B\n\
                   6 EXEC &H7000,1,(256),B";
    assert_with_code("dragon", code, program, "507|1007|4|?FC ERROR IN 6|OK");
    assert_with_code("dragon", "39", "3 EXEC &H7000,1", "?SN ERROR IN 3|OK");
}

#[test]
fn exec_reads_a_string_and_steps_through_the_text() {
    // Passes one character, prints a string, and passes all the rest.
    let code = "9D9F BD8887 BD8D9A A680 BDB54A 5A 26F8 9D9F 26FC 39";
    let program = "3 A$=\"AB\":EXEC &H7000;A$+\"C\",X,Y:PRINT 1";
    assert_with_code("dragon", code, program, "ABC 1|OK");
}

#[test]
fn exec_goes_on_from_where_the_text_pointer_is_left() {
    // Moves it to just before the second line after this one.
    let code = "9EA6 AE01 301F 9FA6 39";
    assert_with_code("dragon", code, "3 EXEC &H7000\n4 PRINT 4\n5 PRINT 5", "5|OK");
    assert_lacks(
        "dragon",
        code,
        "3 A=USR0(0)\n4 END",
        "a way for USR to move the text pointer in 3",
    );
}

#[test]
fn the_dragons_functions_work_on_its_accumulator() {
    let functions = "LOG 923C,SGN 9425,ABS 943E,INT 9499,SQR 9697,EXP 9713,COS 97CB,SIN 97D1,TAN 9816,\
                     ATN 9877,FIX 9956";
    let lines = (10..).zip(functions.split(',')).map(|(number, function)| {
        let (word, address) = function.split_once(' ').unwrap();
        format!("{number} DEF USR0=&H{address}:A=USR0(2.5):B={word}(2.5):PRINT A=B;\n")
    });
    let expected = ["-1"; 10].join(" ") + " -1";
    for bench in Bench::both("dragon") {
        let (ended, _) = bench.finish(format!("1 CLS\n{}", lines.clone().collect::<String>()));
        assert!(rows(&ended).replace('|', "").starts_with(&expected), "{}", rows(&ended));
    }
    // MOVFM of the variable whose address is the argument.
    let program = "3 A=-1.25:B=0:B=USR0(VARPTR(A)):PRINT B";
    assert_with_code("dragon", "BD8B2D 1F01 7E93BF", program, "-1.25|OK");
}

#[test]
fn the_dragons_second_table_of_words_is_followed() {
    // A statement prints its token less $80 and a byte. From $700D, a function gives twice its
    // token's low bits, plus the byte in its brackets.
    let code = "8080 BDB54A 9D9F BD8E51 1F98 7EB54A 3404 BD89A7 BD8E51 EBE0 BD8C36 7E89A4";
    let program = "3 POKE &H12A,1:POKE &H12D,&H70:POKE &H12E,0\n\
                   4 POKE &H12F,1:POKE &H132,&H70:POKE &H133,15:P=PEEK(27)*256+PEEK(28)\n\
                   5 POKE P-15,&HCE:POKE P-11,255:POKE P-10,&HA2\n6 X 1+YY(2):?1";
    assert_with_code("dragon", code, program, "NG 1|OK");
}

#[test]
fn added_words_are_typed_and_listed() {
    // The statement BEEP prints a star, and the function UNO gives 1. Their names come last.
    let code = "862A BDB54A 0E9F C601 7E8C36 424545D0 554ECF";
    let table = "3 FOR I=0 TO 10:READ A:POKE &H12A+I,A:NEXT:DATA 1,112,12,112,0,1,112,16,112,7,0";
    let keys = "100f type \"9 BEEP:FORI=UNOTO2:?I+UNO;ABEEP;\\\"UNO\\\":NEXT\\n\"\n\
                2000f type \"LIST9\\n\"\n2400f type \"RUN9\\n\"";
    let line = "9 BEEP:FORI=UNOTO2:?I+UNO;ABEEP;|\"UNO\":NEXT";
    let listed = "9 BEEP:FORI=UNOTO2:PRINTI+UNO;AB|EEP;\"UNO\":NEXT";
    for bench in Bench::both("dragon") {
        let shown = rows(&bench.play(loader("dragon", code) + table, keys, 2800));
        assert_eq!(shown, format!("OK|{line}|LIST9|{listed}|OK|RUN9|* 2  0 UNO|3  0 UNO|OK"));
    }
    let unset = "3 P=PEEK(27)*256+PEEK(28):POKE P-4,&HCE\n4 X";
    assert_with_code("dragon", "", unset, "?SN ERROR IN 4|OK");
}

#[test]
fn the_dragons_statements_take_their_arguments_from_the_text_pointer() {
    // EXEC passes a comma and goes to the statement at the address in $7080.
    let code = "BD89AA 6E9F7080";
    #[rustfmt::skip]
    let statements = [
        (0x8A8B, "DIM G(9)"), (0x86BC, "LET A=3"), (0x8777, "READ B"), (0x8E9D, "POKE 28900,7"),
        (0xA9AF, "PMODE 3,1"), (0xA8C0, "PCLS 2"), (0xA8D4, "COLOR 3,4"), (0xA6EF, "PSET(9,9)"),
        (0xA6F3, "PRESET(19,9)"), (0xA749, "LINE(0,0)-(30,20),PSET,B"), (0xB238, "CIRCLE(60,60),9"),
        (0xAC87, "PAINT(60,60),4,3"), (0xB051, "DRAW\"BM9,40R9D9\""), (0xAAF0, "GET(0,0)-(9,9),G,G"),
        (0xAAF3, "PUT(90,0)-(99,9),G,PSET"), (0xAABE, "PCOPY 1 TO 4"), (0xA9FE, "SCREEN 1,1"),
        (0xBA9A, "SOUND 9,1"), (0xADBD, "PLAY\"L99C\""), (0xBADF, "AUDIO OFF"), (0xBA5F, "CLS 0"),
        (0xB9D2, "SET(1,9,3)"), (0xB9D2, "SET(0,9,3)"), (0xBA03, "RESET(1,9)"),
        (0x903D, "PRINT A;B;PEEK(28900)"),
    ];
    let listing = |called: bool| {
        let lines = (10..).zip(statements).map(|(number, (address, text))| {
            let arguments = text.trim_start_matches(|letter: char| letter.is_ascii_uppercase());
            let [high, low] = u16::to_be_bytes(address);
            match called {
                true => {
                    format!("{number} POKE 28800,{high}:POKE 28801,{low}:EXEC 28672,{arguments}\n")
                }
                false => format!("{number} {text}\n"),
            }
        });
        loader("dragon", code) + &lines.collect::<String>() + "99 DATA 5"
    };
    for bench in Bench::both("dragon") {
        let [called, written] = [true, false].map(|called| {
            let ended = bench.play(listing(called), "", 400);
            (rows(&ended), (0x600..0x1E00).map(|at| ended.peek(at)).collect::<Vec<_>>())
        });
        assert!(called == written, "on {}: {}", bench.setup.firmware(), called.0);
    }
}

#[test]
fn ctrl_stop_breaks_from_iscntc_and_the_four_modifiers_if_enabled() {
    let four = "100f down ctrl\n100f down shift\n100f down graph\n100f down code";
    for (code, program, keys, expected) in [
        ("CDBA00 18FB", "3 A=USR(0)", "100f down ctrl\n100f down stop", "Break in 3|Ok"),
        ("18FE", "3 POKE &HFBB0,1:A=USR(0)", four, "Ok|Ok|Ok|Ok"),
        ("18FE", "3 A=USR(0)", four, ""),
    ] {
        let released = keys.replace("100f down", "104f up");
        for bench in Bench::both("msx") {
            let shown = rows(&bench.play(
                loader("msx", code) + program,
                &format!("{keys}\n{released}"),
                140,
            ));
            assert_eq!(shown, expected, "{program} on {}", bench.setup.firmware());
        }
    }
}

#[test]
fn a_program_peeks_its_own_place() {
    let program = "3 A=0\n4 A=PEEK(&HF6AF):B=PEEK(&HF6AF):PRINT B-A";
    assert_with_code("msx", "", program, "14|Ok");
    let program = "3 A=0\n4 A=PEEK(48):B=PEEK(48):C=PEEK(167) :PRINT B-A;C-B";
    assert_with_code("dragon", "", program, "13  20|OK");
}

#[test]
fn machine_code_draws_as_pset_and_line_do() {
    for (entry, statement) in [
        ("F557", "PSET(5,3),9"),
        ("FC58", "LINE(5,3)-(40,20),9"),
        ("1259", "LINE(5,3)-(40,20),9,B"),
        ("C158", "LINE(5,3)-(40,20),9,BF"),
    ] {
        let code = format!("010500 110300 C3{entry}");
        for bench in Bench::both("msx") {
            let [called, written] = ["A=USR(0)", statement].map(|text| {
                let program = format!("3 SCREEN 2:PSET(40,20),9:{text}\n4 GOTO 4");
                bench.play(loader("msx", &code) + &program, "", 60).component("vram")
            });
            assert!(called == written, "{statement} on {}", bench.setup.firmware());
        }
    }
}

#[test]
fn a_call_through_one_of_the_stock_roms_tables_stops_the_run() {
    // LD IX,($392E): JP CALBAS
    let listing = loader("msx", "DD2A2E39 C35901") + "3 A=USR(0)";
    let (ended, _) = Bench::new(crate::built_in("msx")).finish(listing);
    assert_eq!(*ended.status(), Status::Failed(Fault::Lacking(0xCFCF)));
}

#[test]
fn the_descriptor_of_a_string_variable_is_its_own() {
    // Each evaluates a string, and takes one from the length in its descriptor.
    let program = "4 A$=\"ABC\":B$(1)=\"DEF\":CMD A$:CMD B$(1):CMD A$+\"\":PRINT A$;B$(1)";
    let code = "F1 CD644C E5 CDD067 35 E1 C9";
    assert_with_usr(code, &(CMD.to_owned() + program), "ABDE|Ok");
    let program = program.replace("CMD", "EXEC&H7000,");
    assert_with_code("dragon", "BD89AA BD8887 9E52 6A84 7E8D9A", &program, "ABDE|OK");
}

#[test]
fn a_tape_file_starts_itself_by_loading_over_the_text_pointer() {
    let block = |kind: u8, data: &[u8]| {
        let body = [&[kind, data.len() as u8], data].concat();
        let sum = body.iter().fold(0_u8, |sum, &byte| sum.wrapping_add(byte));
        [&[0x55; 128][..], &[0x3C], &body, &[sum, 0x55]].concat()
    };
    let file = |kind: u8, data: &[u8]| {
        let head = [&b"A       "[..], &[kind, 0, 0, 0, 0xA6, 0, 0xA6]].concat();
        [block(0, &head), block(1, data), block(0xFF, &[])].concat()
    };
    // 1 CLS:CLOADM:PRINT1:PRINT2, and the address of the last colon.
    let program = b"\x1E\x10\0\x01\xA0:\x99M:\x871:\x872\0\0\0";
    let tape = [file(0, program), file(2, &[0x1E, 0x0C])].concat();
    for setup in [Some(crate::built_in("dragon")), crate::stock("dragon")].into_iter().flatten() {
        let program = Some(Program::new("test.cas", &tape));
        let mut machine = Machine::new(&Setup { program, ..setup }).unwrap();
        machine.run_until(machine.timing().frames(600));
        assert!(
            rows(&machine).ends_with("2|OK") && !rows(&machine).contains('1'),
            "{}",
            rows(&machine)
        );
    }
}

#[test]
fn machine_code_starts_with_the_stock_registers() {
    assert_with_usr("C3C300", "3 PRINT 1:A=USR(0):PRINT 2", "2|Ok");
    // STD $7100, STX $7102, RTS
    let program = "3 EXEC&H7000:FOR I=0 TO 3:PRINT PEEK(&H7100+I);:NEXT";
    assert_with_code("dragon", "FD7100BF710239", program, "0  0  112  0|OK");
}
