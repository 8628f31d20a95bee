//! Corners of the language, each with the screen that the stock ROM shows.
//!
//! A row of `cases/*.txt` is `PROGRAM => SCREEN` or `PROGRAM <<< KEYS => SCREEN`. The program is
//! line 10, with further numbered lines after each ` || `. In the keys, `¶` is Return and `×` is
//! the break key. The screen's rows are joined by `|`.

use retick_emu::{Input, Machine};

use crate::Bench;

fn press(machine: &mut Machine, key: char) {
    let model = machine.model();
    let named = |names: &[&str]| names.iter().map(|name| model.key(name).unwrap().key).collect();
    let chord: Vec<_> = match key {
        '×' if model.name == "msx" => named(&["ctrl", "stop"]),
        '×' => named(&["break"]),
        '¶' => model.chord('\r').unwrap(),
        _ => model.chord(key).unwrap(),
    };
    let pause = if key.is_ascii() { 4 } else { 50 };
    for (input, frames) in [(Input::Down as fn(_) -> _, 4), (Input::Up, pause)] {
        chord.iter().for_each(|&key| machine.apply(input(key)));
        machine.run_until(machine.now() + machine.timing().frames(frames));
    }
}

fn screen(bench: &Bench, case: &str) -> String {
    let (program, keys) = case.split_once(" <<< ").unwrap_or((case, ""));
    let listing = format!("1 CLS\n10 {}", program.replace(" || ", "\n"));
    let mut machine =
        if keys.is_empty() { bench.finish(listing).0 } else { bench.play(listing, "", 30) };
    keys.chars().for_each(|key| press(&mut machine, key));
    let mut rows = machine.screen();
    if machine.model().name == "msx" {
        // The row of function keys, and the margin.
        rows.pop();
        rows.iter_mut().filter(|row| row.starts_with("  ")).for_each(|row| drop(row.drain(..2)));
    }
    rows.join("|").trim_end_matches('|').to_owned()
}

fn check(machine: &str, cases: &str) {
    for bench in Bench::both(machine) {
        for (case, expected) in cases.lines().map(|row| row.split_once(" => ").unwrap()) {
            assert_eq!(screen(&bench, case), expected, "{case} on {}", bench.setup.firmware());
        }
    }
}

#[test]
fn msx() {
    check("msx", include_str!("cases/msx.txt"));
}

#[test]
fn dragon() {
    check("dragon", include_str!("cases/dragon.txt"));
}

#[test]
fn what_is_lacking_is_named_with_its_line_and_no_handler_hides_it() {
    for (machine, listing, message) in [
        ("msx", "10 ON ERROR GOTO 30\n20 LPRINT 1\n30 RESUME NEXT", "LPRINT in 20"),
        ("msx", "10 A=1\n20 A=DSKF(0)", "DSKF in 20"),
        ("msx", "10 DEF FNA(X)=X+1\n20 ?FNA(1) 2", "the crash at a number straight after FN in 20"),
        ("dragon", "10 A=1\n20 LLIST", "LLIST in 20"),
        ("dragon", "10 PRINT #-2,1", "a printer in 10"),
    ] {
        let (ended, _) = Bench::new(crate::built_in(machine)).finish(listing);
        let retick_emu::Status::Failed(fault) = ended.status() else { panic!("{listing} ran") };
        let expected = format!("The built-in BASIC lacks {message}: use a stock ROM with --rom");
        assert_eq!(fault.to_string(), expected);
    }
}
