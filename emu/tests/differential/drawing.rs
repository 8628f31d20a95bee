//! Drawing statements leave the same video memory, workspace and error on both firmwares, and take
//! much the same time.
//!
//! Each row of `drawings.tsv` has a machine, what the stock ROM left and took, and a line of BASIC.
//! The built-in BASIC needs no ROM to be held to these. To add one, give it dashes for results and
//! run these tests with the stock ROMs and `RETICK_RECORD=1`.

use retick_emu::{AddressSet, Event, Machine, Probes};
use xxhash_rust::xxh3::xxh3_64;

use crate::bench::{Bench, seeds};
use crate::random::Random;

/// A program whose line 2 is this one.
pub fn listing(is_msx: bool, line: &str) -> String {
    let first = if is_msx { "SCREEN 2" } else { "PMODE 4:PCLS" };
    format!("1 {first}:N=7:K=-5:Q=0:A$=\"R3D2\":DIM G(40)\n2 {line}\n3 REM\n")
}

/// What a line of BASIC left, as a hash or an error, and the cycles that it took.
fn draw(bench: &Bench, line: &str) -> (String, u64) {
    let is_msx = bench.machine() == "msx";
    let mut machine = bench.start(listing(is_msx, line).as_bytes()).expect(line);
    machine.set_probes(Probes { lines: AddressSet::from_iter([2, 3]), ..Probes::default() });
    let mut began = 0;
    loop {
        match machine.next_event(machine.timing().frames(20_000)).expect(line) {
            Event::Line(2) => began = machine.now().0,
            Event::Line(_) => break,
            Event::Fault(fault) => return (fault.to_string(), 0),
            _ => {}
        }
    }
    let mut state = if is_msx { msx_state(&machine) } else { dragon_state(&machine) };
    // PAINT leaves its own working in CLOC and CMASK.
    if is_msx && !line.contains("PAINT") {
        state.extend((0xF92A..0xF92D).map(|address| machine.peek(address)));
    }
    state.extend(format!("{:?}", machine.variables()).bytes());
    (format!("{:016x}", xxh3_64(&state)), machine.now().0 - began)
}

fn msx_state(machine: &Machine) -> Vec<u8> {
    let mut state = machine.component("vram").unwrap();
    let workspace =
        [0xF3B0..0xF3DC, 0xF3DF..0xF3E7, 0xF3E9..0xF3EC, 0xF3F2..0xF3F3, 0xFCB7..0xFCBE];
    state.extend(workspace.into_iter().flatten().map(|address| machine.peek(address)));
    state.extend(&machine.component("vdp").unwrap()[..8]);
    state
}

fn dragon_state(machine: &Machine) -> Vec<u8> {
    // The firmwares' banners differ, so only the last rows of the text screen count.
    let memory = [0x19..0x21, 0xB2..0xBD, 0xC1..0xC2, 0xC7..0xCB, 0xE8..0xEA, 0x5C0..0x1E00];
    let mut state: Vec<u8> = memory.into_iter().flatten().map(|at| machine.peek(at)).collect();
    state.extend(&machine.component("sam").unwrap()[..2]);
    state.extend(machine.component("pia1").unwrap());
    state
}

/// Within 10%, or within what an interrupt more or less can take.
fn is_about(ours: u64, stock: u64) -> bool {
    ours.abs_diff(stock) <= (stock / 10).max(5000)
}

const RECORDED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/differential/drawings.tsv");

fn rows(text: &str) -> impl Iterator<Item = [&str; 4]> {
    text.lines().map(|row| row.split('\t').collect::<Vec<_>>().try_into().expect(row))
}

#[test]
fn the_built_in_basic_gives_the_recorded_results() {
    let text = std::fs::read_to_string(RECORDED).unwrap();
    let mut wrong = Vec::new();
    for machine in ["msx", "dragon"] {
        let bench = Bench::built_in(machine);
        for [_, result, cycles, line] in rows(&text).filter(|row| row[0] == machine) {
            let ours = draw(&bench, line);
            if ours.0 != result || !is_about(ours.1, cycles.parse().unwrap()) {
                wrong.push(format!("{line}: {ours:?}, not {result} in {cycles}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_recorded_results_are_those_of_the_stock_roms() {
    let (Some(msx), Some(dragon)) = (Bench::stock("msx"), Bench::stock("dragon")) else { return };
    let text = std::fs::read_to_string(RECORDED).unwrap();
    let measure = |[machine, _, _, line]: [&str; 4]| {
        let (result, cycles) = draw(if machine == "msx" { &msx } else { &dragon }, line);
        format!("{machine}\t{result}\t{cycles}\t{line}\n")
    };
    let measured: String = rows(&text).map(measure).collect();
    if std::env::var_os("RETICK_RECORD").is_some() {
        return std::fs::write(RECORDED, measured).unwrap();
    }
    for (now, then) in rows(&measured).zip(rows(&text)) {
        assert_eq!(now[1], then[1], "{}", now[3]);
    }
}

/// Shapes for [`Random::expand`]. `P` is a point, `S` a point inside a small box, `C` a colour, `W`
/// a command of DRAW and `Z` a rectangle.
const MSX: &[&str] = &[
    "{PSET|PRESET}{P}{|,{C}}:Q=POINT{{P}| STEP(0,0)}",
    "LINE{{P}|}-{P}{|,{C}|,{C},B|,,BF}",
    "CIRCLE{P},{{0..9}|{0..150}}{|,{C}|,,{-6..5}.{0..25},{-6..5}.{0..25}|,,,,{0..2}.{1..99}}",
    "DRAW\"{W}{W}{W}{|R-{0..30}|D=K;}\"",
    "LINE(90,80)-(130,110),1,B:LINE{S}-{S},{1|{C}}{|,B}:LINE{S}-{S},1:PAINT{S},{1|{C}},1",
    "COLOR {C}{|,{C}|,,{C}}{|:CLS}",
    "SPRITE$({0..70})=STRING$({0..40},{0..255}):Q=LEN(SPRITE$({0..99}))",
    "PUT SPRITE {0..31},{{P}|{P},{C}|,,{0..70}|{P},{C},{0..9}}",
    "SCREEN {2|3|,{0..3}|2,{0..3},0}",
    "VPOKE {0..16383},{0..255}:Q=VPEEK({6000..9000})+VDP({0..7})+BASE({0..19})",
];
const DRAGON: &[&str] = &[
    "{PSET|PRESET}({0..300},{0..200}{|,{C}}):Q=PPOINT{P}",
    "LINE{{P}|}-{P},{PSET|PSET|PRESET}{||,B|,BF}",
    "CIRCLE{P},{{0..9}|{0..300}}{|,{C}|,,{0..2}.{0..99}|,,1,.{0..99},.{0..99}}",
    "DRAW\"{W}{W}{W}\"",
    "COLOR3:LINE(90,80)-(130,110),PSET,B:LINE{S}-{S},PSET{|,B}:CIRCLE{S},6,{C}:PAINT{S},{C},3",
    "{COLOR{C}|COLOR{C},{C}|PCLS{C}|POKE178,{0..255}}",
    "GET{Z},G{|,G}:PUT{Z},G{|,PSET|,PRESET|,OR|,AND|,NOT}",
    "{PMODE{0..4}|PMODE{0..3},{1..2}|SCREEN{0..1},{0..1}|PCOPY{1..4}TO{1..4}}",
    "{SET({0..3},{28..31},{C})|RESET({0..3},30)}:Q=POINT({0..3},{28..31})",
];

fn expand(shape: &str, random: &Random, is_msx: bool) -> String {
    random.expand(shape, |name| {
        Some(match name {
            "P" if is_msx => {
                "{({-20..280},{-20..210})|({0..255},{0..191})| STEP({-30..30},9)}".into()
            }
            "P" => "({0..280},{0..210})".into(),
            "S" => "({92..128},{82..108})".into(),
            "C" => if is_msx { "{0..15}" } else { "{0..8}" }.into(),
            "W" => "{{|B|N}{{U|D|L|R|E|F|G|H}{|{0..60}|=N;}|M{0..255},{0..200}|\
                    M{+|-}{0..40},{-40..40}}|{A{0..3}|S{0..20}|C{C}|XA$;}}"
                .into(),
            "Z" => {
                let (x, y) = (random.within(0..=220), random.within(0..=170));
                format!("({x},{y})-({{{x}..{}}},{{{y}..{}}})", x + 30, y + 12)
            }
            _ => return None,
        })
    })
}

/// A choice of mode, and then up to four statements.
pub fn line(random: &Random, is_msx: bool) -> String {
    let (modes, shapes) = match is_msx {
        true => ("{Q=0|Q=0|SCREEN 3}", MSX),
        false => ("PMODE{0..4}:LINE(0,{0..191})-(255,{0..191}),PSET", DRAGON),
    };
    let expand = |shape| expand(shape, random, is_msx);
    let mut line = expand(modes);
    for statement in (0..4).map(|_| expand(shapes[random.below(shapes.len())])) {
        if line.len() + statement.len() < 240 {
            line = format!("{line}:{statement}");
        }
    }
    line
}

/// `RETICK_PROGRAMS` sets the size of the campaign.
fn campaign(machine: &str) {
    let Some(stock) = Bench::stock(machine) else { return };
    let built_in = Bench::built_in(machine);
    let (mut different, mut slow_or_fast) = (Vec::new(), 0);
    for seed in seeds(40) {
        let line = line(&Random::new(seed), machine == "msx");
        let (expected, actual) = (draw(&stock, &line), draw(&built_in, &line));
        slow_or_fast += usize::from(!is_about(actual.1, expected.1));
        if expected.0 != actual.0 {
            different.push(format!("{line}: {}, not {}", actual.0, expected.0));
        }
    }
    let count = seeds(40).count();
    println!("{machine}: {count} drawings, {} differ, {slow_or_fast} mistimed", different.len());
    assert!(different.is_empty(), "{}", different[..different.len().min(12)].join("\n"));
    assert!(slow_or_fast <= count / 20);
}

#[test]
fn generated_msx() {
    campaign("msx");
}

#[test]
fn generated_dragon() {
    campaign("dragon");
}
