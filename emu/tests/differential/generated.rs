//! Generated listings leave the same screen, variables and status on both firmwares.
//!
//! `RETICK_PROGRAMS=10000` runs the full campaign, and `RETICK_SEED` moves it to other listings.

use std::fmt::Write;

use crate::bench::{Bench, Outcome, seeds};
use crate::expression::Writer;

/// How many differences are cut down and shown.
const SHOWN: usize = 40;

/// The kinds of listing that keep to the language, in their proportions.
const LANGUAGE: [fn(&Writer) -> String; 10] = {
    let (sums, program) = (Writer::expressions, Writer::program);
    [Writer::sweep, program, sums, program, sums, program, sums, program, sums, program]
};

/// Removes lines, then statements, then ever shorter runs of characters, while `differs` holds.
/// The first line stays, as it clears the firmware's banner.
fn shrink(listing: &str, differs: impl Fn(&str) -> bool) -> String {
    let (head, body) = listing.split_at(listing.find('\n').unwrap() + 1);
    let mut body = body.to_owned();
    for ends in ["\n", ":\n", ";,:+-*/ \n"] {
        let mut parts: Vec<_> = body.split_inclusive(|c| ends.contains(c)).collect();
        for index in (0..parts.len()).rev() {
            let part = parts[index];
            parts[index] = if ends != "\n" && part.ends_with('\n') { "\n" } else { "" };
            let numbered =
                |line: &str| line.bytes().take(2).all(|c| c.is_ascii_digit()) && line.len() != 1;
            let shorter = parts.concat();
            if !shorter.lines().all(numbered) || !differs(&(head.to_owned() + &shorter)) {
                parts[index] = part;
            }
        }
        body = parts.concat();
    }
    head.to_owned() + &body.split_inclusive('\n').filter(|line| line.len() > 1).collect::<String>()
}

fn describe(stock: &Outcome, ours: Option<&Outcome>) -> String {
    let Some(ours) = ours else { return "  the built-in BASIC does not finish\n".into() };
    let mut text = String::new();
    let mut pair = |stock: &dyn std::fmt::Debug, ours: &dyn std::fmt::Debug| {
        writeln!(text, "  stock    {stock:?}\n  built-in {ours:?}").unwrap();
    };
    if let Some((stock, ours)) = stock.screen.iter().zip(&ours.screen).find(|(a, b)| a != b) {
        pair(stock, ours);
    } else if stock.failed != ours.failed {
        pair(&stock.failed, &ours.failed);
    } else {
        let same = stock.variables.iter().zip(&ours.variables).take_while(|(a, b)| a == b).count();
        pair(&stock.variables.get(same), &ours.variables.get(same));
    }
    text
}

fn campaign(machine: &str, writer: fn(bool, u64) -> Writer, kinds: &[fn(&Writer) -> String]) {
    let Some(stock) = Bench::stock(machine) else { return };
    let built_in = Bench::built_in(machine);
    let difference = |listing: &str| {
        let (expected, actual) = (stock.run(listing)?, built_in.run(listing));
        Some((Some(&expected) != actual.as_ref()).then(|| describe(&expected, actual.as_ref())))
    };
    let (mut compared, mut different) = (0, Vec::new());
    for seed in seeds(30) {
        let writer = writer(machine == "msx", seed);
        let write = kinds[seed as usize % kinds.len()];
        // A listing that is refused, or that never ends on the stock ROM, gives way to another.
        let (listing, found) = std::iter::repeat_with(|| write(&writer))
            .take(10)
            .find_map(|listing| difference(&listing).map(|found| (listing, found)))
            .expect("the stock ROM runs listings");
        compared += 1;
        different.extend(found.is_some().then_some(seed));
        if found.is_some() && different.len() <= SHOWN {
            let small = shrink(&listing, |listing| difference(listing).flatten().is_some());
            println!("seed {seed}:\n{small}{}", difference(&small).flatten().unwrap());
        }
    }
    println!("{machine}: {compared} listings compared, {} differ", different.len());
    assert_eq!(different, [0_u64; 0], "seeds that differ");
}

#[test]
fn msx() {
    campaign("msx", Writer::new, &LANGUAGE);
}

#[test]
fn dragon() {
    campaign("dragon", Writer::new, &LANGUAGE);
}

#[test]
fn hasty_msx() {
    campaign("msx", Writer::hasty, &LANGUAGE);
}

#[test]
fn hasty_dragon() {
    campaign("dragon", Writer::hasty, &LANGUAGE);
}

#[test]
fn system_msx() {
    campaign("msx", Writer::new, &[Writer::system]);
}

#[test]
fn system_dragon() {
    campaign("dragon", Writer::new, &[Writer::system]);
}

#[test]
fn dialogue_msx() {
    campaign("msx", Writer::new, &[Writer::dialogue]);
}

#[test]
fn dialogue_dragon() {
    campaign("dragon", Writer::new, &[Writer::dialogue]);
}
