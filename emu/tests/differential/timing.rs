//! Generated listings take much the same time on both firmwares, from the first line to the prompt.
//!
//! None of them is a sample of the calibration. `RETICK_PROGRAMS` and `RETICK_SEED` set the campaign,
//! and `--nocapture` shows its figures and its worst listings.

use retick_emu::Event;

use crate::bench::{Bench, seeds};
use crate::drawing;
use crate::expression::Writer;

/// How many of the worst listings of each kind are shown.
const SHOWN: usize = 3;

type Write = fn(&Writer) -> String;

const KINDS: [(&str, Write); 5] = [
    ("programs", Writer::program),
    ("expressions", Writer::expressions),
    ("sweeps", Writer::sweep),
    ("drawings", |writer| drawing::listing(writer.msx, &drawing::line(writer, writer.msx))),
    ("tunes", tunes),
];

/// A few PLAY statements, which on the MSX may fill its queues.
fn tunes(writer: &Writer) -> String {
    let command = || match writer.below(12) {
        0 => format!("T{}", writer.within(if writer.msx { 100..=255 } else { 4..=60 })),
        1 => format!("L{}", writer.pick("4|8|12|16|32")),
        2 => format!("{}{}", writer.pick("O|V"), writer.within(1..=5)),
        3 => format!("{}{}", if writer.msx { "R" } else { "P" }, writer.pick("8|16")),
        4 if writer.msx => writer.pick("S1|M900|N40|C8.|E16").into(),
        _ => writer.pick("C|D|E|F|G|A|B|C#|E-").into(),
    };
    let voices = if writer.msx { 1..=3 } else { 1..=1 };
    let voice = || format!("\"{}\"", writer.list(1..=14, "", command));
    let play = || format!("PLAY {}", writer.list(voices.clone(), ",", voice));
    (1..=writer.within(1..=7)).map(|line| format!("{line} {}\n", play())).collect()
}

/// The cycles to the prompt, unless the listing is refused or takes over a minute.
fn cycles(bench: &Bench, listing: &str) -> Option<f64> {
    let mut machine = bench.start(listing.as_bytes())?;
    let limit = machine.timing().frames(3600);
    while machine.next_event(limit)? != Event::Stopped {}
    Some(machine.now().0 as f64)
}

fn campaign(machine: &str) {
    let Some(stock) = Bench::stock(machine) else { return };
    let built_in = Bench::built_in(machine);
    for (kind, write) in KINDS {
        let measure = |seed| {
            let listing = write(&Writer::new(machine == "msx", seed));
            let expected = cycles(&stock, &listing)?;
            let actual = cycles(&built_in, &listing).unwrap_or(f64::INFINITY);
            Some(((actual / expected - 1.0) * 100.0, seed, listing))
        };
        let mut results: Vec<_> = seeds(20).filter_map(measure).collect();
        results.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
        for (error, seed, listing) in results.iter().take(SHOWN) {
            println!("seed {seed}, {error:+.1}%:\n{listing}");
        }
        let (count, median) = (results.len(), results[results.len() / 2].0.abs());
        let missed = results.iter().filter(|result| result.0.abs() > 10.0).count();
        println!(
            "{machine}: {} of {count} {kind} within 10%, median error {median:.1}%, worst {:+.1}%",
            count - missed,
            results[0].0
        );
        assert!(missed <= count.div_ceil(50), "{machine} {kind}: {missed} of {count} are mistimed");
    }
}

#[test]
fn msx() {
    campaign("msx");
}

#[test]
fn dragon() {
    campaign("dragon");
}
