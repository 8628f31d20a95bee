//! Whole programs, none of which is a sample of the calibration, against the stock ROMs' cycles.
//!
//! In each file a program follows its name and its cycles on the MSX and the Dragon, from the first
//! line to the prompt. They are zero where it does not run.

use retick_emu::Status;

use crate::{Bench, MACHINES, deviation};

fn assert_within_a_tenth(programs: &str) {
    let mut faults = Vec::new();
    for (column, machine) in MACHINES.into_iter().enumerate() {
        for bench in Bench::both(machine) {
            let on_stock = bench.setup.rom.is_some();
            for program in programs.split("\n== ").skip(1) {
                let (title, listing) = program.split_once('\n').unwrap();
                let words: Vec<_> = title.split(' ').collect();
                let stock = words[1 + column].parse().unwrap();
                if stock == 0 {
                    continue;
                }
                let (ended, cycles) = bench.finish(listing);
                let failed = matches!(ended.status(), Status::Failed(_));
                assert_eq!(failed, words.get(3) == Some(&"fails"), "{machine} {title}");
                let off = deviation(cycles.0, stock);
                let result = format!("{machine} {}: {cycles}, {off:+.1}%", words[0]);
                if !on_stock {
                    println!("{result}");
                }
                faults.extend((off.abs() > if on_stock { 1.0 } else { 10.0 }).then_some(result));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// Programs that had no part in shaping the model.
#[test]
fn each_takes_the_stock_cycles_within_a_tenth() {
    assert_within_a_tenth(include_str!("timing.txt"));
}

/// Programs that each lean on one feature, and showed what the model had to follow.
#[test]
fn each_feature_takes_the_stock_cycles_within_a_tenth() {
    assert_within_a_tenth(include_str!("timing_features.txt"));
}
