//! BASIC's hooks. What is expected here was seen on the stock ROMs.

use crate::machine_code::{assert_lacks, assert_with_code, loader, rows};
use crate::{Bench, built_in};

/// The order in which a program, and then these typed keys, call some hooks. Each hook jumps to
/// code that adds the letter of its place in `hooks` to a log.
fn calls(bench: &Bench, hooks: &[u16], program: &str, keys: &str) -> String {
    let machine = bench.setup.model.name;
    // The word at $80 past the code points to the end of the log.
    let (code, base, call) = match machine {
        "msx" => ("E3 F5 D5 7E 2A80D0 77 23 2280D0 D1 F1 E1 C9", 0xD000, 0xCD),
        _ => ("3413 A6F804 BE7080 A780 BF7080 3513 3262 39", 0x7000, 0xBD),
    };
    let bytes = |word: u16| if machine == "msx" { word.to_le_bytes() } else { word.to_be_bytes() };
    let mut pokes: Vec<_> = (base + 0x80..).zip(bytes(base + 0x100)).collect();
    for ((&hook, letter), stub) in hooks.iter().zip(b'a'..).zip((base + 0x20..).step_by(4)) {
        let [first, second] = bytes(base);
        pokes.extend((stub..).zip([call, first, second, letter]));
        pokes.extend((hook + 1..).zip(bytes(stub)));
    }
    pokes.extend(hooks.iter().map(|&hook| (hook, if machine == "msx" { 0xC3 } else { 0x7E })));
    let lines = (10..).zip(pokes).map(|(line, (at, byte))| format!("{line} POKE {at},{byte}\n"));
    let start = format!("199 POKE {},0\n", base + 0x80 + u16::from(machine != "msx"));
    let listing = loader(machine, code) + &lines.collect::<String>() + &start + program;
    let ended = bench.play(listing, keys, 500);
    (base + 0x100..ended.peek_word(base + 0x80)).map(|at| char::from(ended.peek(at))).collect()
}

#[track_caller]
fn assert_calls(machine: &str, hooks: &[u16], cases: &[(&str, &str, &str)]) {
    for bench in Bench::both(machine) {
        for (program, keys, expected) in cases {
            let found = calls(&bench, hooks, program, keys);
            assert_eq!(found, *expected, "{program} on {}", bench.setup.firmware());
        }
    }
}

#[test]
fn the_msx_calls_its_hooks_from_the_prompt_and_back() {
    let [runc, clea, lopd, stke, prge, erro] = [0xFECB, 0xFED0, 0xFED5, 0xFEDA, 0xFEF8, 0xFFB1];
    let [errp, errf, read, main, dird, fini, fine] =
        [0xFEFD, 0xFF02, 0xFF07, 0xFF0C, 0xFF11, 0xFF16, 0xFF1B];
    assert_calls(
        "msx",
        &[runc, clea, lopd, stke, prge, erro, errp, errf, read, main, dird, fini, fine],
        &[
            ("200 END", "", "ij"),
            ("200 CLEAR", "", "bcdeij"),
            ("200 RUN 210\n210 STOP", "", "bcdhij"),
            ("200 ERROR 7", "", "fdghij"),
            ("200 ON ERROR GOTO 210:A=1/0\n210 END", "", "fdij"),
            ("200 END", "200f type \"5 end\\n\"", "ijklabcdmj"),
            ("200 END", "200f type \"end\\n\"", "ijkij"),
        ],
    );
}

#[test]
fn the_msx_calls_its_hooks_around_statements() {
    let [news, gone, scre, widt, play] = [0xFF3E, 0xFF43, 0xFFC0, 0xFF84, 0xFFC5];
    assert_calls(
        "msx",
        &[news, gone, scre, widt, play],
        &[
            ("200 A=1::IF A THEN B=2", "", "abaabba"),
            ("200 SCREEN 0:WIDTH 30:PLAY \"\":END", "", "abcabdabeab"),
            ("200 FOR I=1 TO 2:NEXT:IF I THEN 210\n210 END", "", "ababababab"),
        ],
    );
    assert_calls("msx", &[0xFEE4], &[("200 PRINT \"AB\";:POKE &HFEE4,201", "", "aa")]);
}

#[test]
fn the_dragon_calls_its_hooks() {
    let [next, command, user_error, system_error, run, screen, assign, close_all, close] =
        [0x19A, 0x179, 0x18E, 0x191, 0x194, 0x1A0, 0x19D, 0x173, 0x176];
    assert_calls(
        "dragon",
        &[next, command, user_error, system_error, run, screen, assign, close_all, close],
        &[
            ("200 A$=\"\":IF 1 THEN CLS", "", "abgabbfa"),
            ("200 RUN 210\n210 END", "", "abehiabhi"),
            ("200 A=1/0", "", "abcd"),
        ],
    );
}

/// A line that points an MSX hook at `$D000`, or a Dragon hook at `$7000`.
fn set(hook: u16) -> String {
    let [jump, first, second] = if hook > 0x8000 { [0xC3, 0, 0xD0] } else { [0x7E, 0x70, 0] };
    format!("3 POKE {},{first}:POKE {},{second}:POKE {hook},{jump}\n", hook + 1, hook + 2)
}

#[test]
fn hooks_change_what_they_are_given() {
    // INC E.
    assert_with_code("msx", "1C C9", &(set(0xFFB1) + "4 ERROR 5"), "Overflow in 4|Ok");
    let program = set(0xFF84) + "4 WIDTH 30:PRINT PEEK(&HF3B0)";
    assert_with_code("msx", "1C C9", &program, "31|Ok");
}

#[test]
fn the_hook_at_the_prompt_runs_the_program_again() {
    // It takes itself out, and jumps to RUN.
    let program = set(0xFF07) + "4 IF PEEK(&HD100)=7 THEN POKE &HFF07,201:?2 ELSE POKE &HD100,7:?1";
    assert_with_code("msx", "C3AC73", &program, "2|Ok");
}

#[test]
fn a_hook_that_takes_itself_out_still_returns() {
    let program = set(0xFF07) + "4 PRINT 1";
    assert_with_code("msx", "3EC9 3207FF 3E41 C3A200", &program, "1|A|Ok");
}

#[test]
fn an_error_hook_passes_over_the_statement() {
    // From the saved text pointer to the next colon, and on from there.
    let program = "4 A=1:ERROR 2:PRINT A:A=1/0:PRINT A";
    let code = "2AAFF6 23 7E FE3A 20FA ED7BB1F6 C30146";
    assert_with_code("msx", code, &(set(0xFFB1) + program), "1|1|Ok");
    let code = "9E2F 9FA6 9D9F 26FC BD8434 7E849F";
    assert_with_code("dragon", code, &(set(0x191) + program), "1|1|OK");
}

#[test]
fn the_hook_between_statements_moves_the_text_pointer() {
    // Once the byte at $80 is 1, it makes that 2 and passes over a statement of three bytes.
    let program = |at| format!("4 POKE {at},0:A=1:POKE {at},1:A=B:PRINT A");
    let code = "3A80D0 3D C0 3E02 3280D0 23232323 C9";
    assert_with_code("msx", code, &(set(0xFF3E) + &program("&HD080")), "1|Ok");
    let code = "B67080 4A 2609 7C7080 9EA6 3004 9FA6 39";
    assert_with_code("dragon", code, &(set(0x19A) + &program("&H7080")), "1|OK");
}

#[test]
fn a_hook_takes_a_statement_over() {
    // It prints a star in place of CLS.
    let program = "4 PRINT 1;:CLS:PRINT 2";
    let code = "FE9F C0 F1 3E2A CDA200 D7 C9";
    assert_with_code("msx", code, &(set(0xFF43) + program), "1 * 2|Ok");
    let code = "81A0 2701 39 3262 862A BDB54A 0E9F";
    assert_with_code("dragon", code, &(set(0x179) + program), "1 * 2|OK");
    assert_with_code("dragon", "3262 862A 7EB54A", &(set(0x1A0) + program), "1 * 2|OK");
}

#[test]
fn a_disk_word_whose_hook_returns_is_an_illegal_call() {
    assert_with_code("msx", "C9", &(set(0xFDFE) + "4 KILL A$"), "Illegal function call in 4|Ok");
}

#[test]
fn a_hook_that_cannot_be_called_stops_the_run_when_it_would_matter() {
    for (machine, hook, program, what) in [
        ("msx", 0xFF66, "4 END", "the hook H.FRME in 3"),
        ("msx", 0xFEB2, "4 A=1\n5 OPEN \"GRP:\" AS 1", "the hook H.PARD in 5"),
        ("msx", 0xFF8E, "4 A=1\n5 LIST", "the hook H.BUFL in 5"),
        ("dragon", 0x18B, "4 END", "the hook at $018B in 3"),
        ("dragon", 0x17F, "4 A=1\n5 LIST", "the hook at $017F in 5"),
        ("dragon", 0x170, "4 A=1\n5 PRINT #0,1", "the hook at $0170 in 5"),
    ] {
        assert_lacks(machine, "C9", &(set(hook) + program), what);
    }
    // Machine code sets H.EVAL.
    assert_lacks("msx", "3EC3 3270FF C9", "3 A=USR(0)", "the hook H.EVAL in 3");
    let cut_short = "a way for this hook to skip what called it in 4";
    assert_lacks("msx", "F1 C9", &(set(0xFED0) + "4 CLEAR"), cut_short);

    let listing = loader("msx", "C9") + &set(0xFF20);
    let typed = Bench::new(built_in("msx")).play(listing, "100f type \"end\\n\"", 300);
    assert!(rows(&typed).contains("lacks the hook H.C"), "{}", rows(&typed));
}

#[test]
fn a_hook_may_look_at_the_keys_in_place_of_basic() {
    // It drops its return address, keeps any key, BREAK included, and goes on with the statement.
    let code = "3262 BD8006 2702 9787 7E84A6";
    let listing =
        loader("dragon", code) + &set(0x19A) + "4 K$=INKEY$:IF K$=\"\" THEN 4 ELSE ?ASC(K$)";
    for bench in Bench::both("dragon") {
        assert_eq!(rows(&bench.play(&listing, "100f down break", 120)), "3|OK");
    }
}

#[test]
fn a_change_to_the_dragons_own_tables_stops_the_run() {
    assert_lacks("dragon", "", "3 POKE &H123,&H70", "the table of statements at $0123 in 3");
    assert_lacks("dragon", "", "3 POKE 167,0", "a text pointer that POKE can move in 3");
    assert_lacks("dragon", "0CA9 39", "3 EXEC &H7000", "the jump at $00A8 as a hook in 3");
}
