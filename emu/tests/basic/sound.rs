//! SOUND and PLAY: what is queued, what is heard, and how long it takes.

use retick_emu::{Machine, SAMPLE_RATE, Status};

use crate::{Bench, deviation};

/// The pitch of what a listing plays from its second tenth of a second to its ninth.
fn pitch(bench: &Bench, listing: &str) -> f64 {
    let mut machine = bench.start(listing);
    let tenth = machine.timing().second.0 / 10;
    machine.run_until(retick_emu::Cycles(tenth));
    machine.set_audio(true);
    machine.run_until(retick_emu::Cycles(9 * tenth));
    let mut samples = Vec::new();
    machine.take_audio(&mut samples);
    let samples = &samples[samples.len() / 4..];
    let mean = samples.iter().map(|&sample| f64::from(sample)).sum::<f64>() / samples.len() as f64;
    let rises = |at: &usize| f64::from(samples[at - 1]) < mean && f64::from(samples[*at]) >= mean;
    let rises: Vec<usize> = (1..samples.len()).filter(rises).collect();
    (rises.len() - 1) as f64 * f64::from(SAMPLE_RATE) / (rises[rises.len() - 1] - rises[0]) as f64
}

#[test]
fn notes_sound_at_the_stock_pitch() {
    let notes = [
        ("msx", "PLAY\"V15L1O4A\":FOR I=0 TO 999:NEXT", 440.4),
        ("msx", "PLAY\"V15L1N72\":FOR I=0 TO 999:NEXT", 2110.6),
        ("msx", "SOUND 0,100:SOUND 1,0:SOUND 8,15:FOR I=0 TO 999:NEXT", 1118.6),
        ("dragon", "PLAY\"T1L1O1C\"", 64.6),
        ("dragon", "PLAY\"T1L1A\"", 432.4),
        ("dragon", "PLAY\"T1L1O4F#\"", 734.3),
        ("dragon", "PLAY\"T1L1O5;12\"", 1907.7),
        ("dragon", "SOUND 89,20", 257.0),
    ];
    for (machine, statements, hertz) in notes {
        for bench in Bench::both(machine) {
            let heard = pitch(&bench, &format!("1 {statements}"));
            assert!((heard / hertz - 1.0).abs() < 0.01, "{statements} gives {heard} Hz");
        }
    }
}

fn first_queue(machine: &Machine) -> String {
    let len = machine.peek(0xF959).into();
    hex::encode((0..len).map(|at: u16| machine.peek(0xF976 + at)).collect::<Vec<_>>())
}

#[test]
fn msx_commands_are_queued_as_the_stock_rom_queues_them() {
    let tunes = [
        ("", "ff"),
        ("cdr", "60198801ac601988017d201980ff"),
        ("V15O5C8.R8..N0N1N96", "60128f00d620158020058060198f0c9c60198f000dff"),
        ("M5V3CM6S2CM6CM7M6C", "a019c3000501aca019d2000601ac60199201aca019d2000601acff"),
        ("C-B+O1C-", "60198800e360198801ac6019880714ff"),
        ("T255C64.C10..T32C1......", "60058801ac60078801ac62e98801acff"),
        ("L8RN5N0...T32N0...", "201980600c880a02200580200880ff"),
        ("N7;;N7;8.", "60198808eb60128808ebff"),
        ("OLTVSMC", "60199101acff"),
        ("L=L;XA$;C;N.", "600c88017d600c8801ac200580ff"),
    ];
    for bench in Bench::both("msx") {
        for (tune, bytes) in tunes {
            let (machine, _) = bench.finish(format!("1 L=8:A$=\"D\":PLAY\"{tune}\""));
            assert_eq!(first_queue(&machine), bytes, "{tune}");
        }
    }
}

#[test]
fn malformed_tunes_are_illegal_function_calls() {
    let msx = [
        "L0", "L65", "O9", "T31", "N97", "NC", "M0", "S16", "V16", "R65", ">C", "C#-", "H", "R.",
        "R0", "C=A;",
    ];
    let dragon = ["C.", "P", "P0", "T0", "V32", "O6", "O", "13", "0", "C-", "B#", "c", "T<T<", "H"];
    for (name, tunes, message) in [("msx", &msx[..], "Illegal f"), ("dragon", &dragon[..], "?FC")] {
        for bench in Bench::both(name) {
            for tune in tunes {
                let screen = bench.finish(format!("1 PLAY\"{tune}\"")).0.screen();
                assert!(screen.iter().any(|row| row.contains(message)), "{name}: {tune}");
            }
        }
    }
}

#[test]
fn a_string_that_plays_itself_runs_out_of_memory() {
    for (name, message) in [("msx", "Out of memory"), ("dragon", "?OM")] {
        let bench = Bench::new(crate::built_in(name));
        let screen = bench.finish("1 A$=\"XA$;\":PLAY A$").0.screen();
        assert!(screen.iter().any(|row| row.contains(message)), "{screen:?}");
    }
}

#[test]
fn music_holds_a_program_up_as_long_as_on_the_stock_rom() {
    let programs = [
        ("msx", "PLAY\"CDE\",\"G2\"\n2 IF PLAY(0) THEN 2", 4_626_783),
        ("msx", "PLAY\"L16\"+STRING$(60,67),STRING$(30,68)", 13_671_446),
        ("msx", "FOR I=1 TO 30:PLAY\"T200L16CE\",\"T200L8G\":NEXT", 12_302_172),
        ("msx", "FOR I=1 TO 9:BEEP:NEXT", 1_487_583),
        ("dragon", "PLAY\"T1L1.C\"", 6_790_984),
        ("dragon", "PLAY\"T1L1..C\"", 9_067_336),
        ("dragon", "PLAY\"L4.CP4T+O-N3L<B-\"", 2_754_017),
        ("dragon", "FOR I=1 TO 12:PLAY\"T255O4;=I;CDE\":NEXT", 851_438),
        ("dragon", "FOR I=1 TO 250 STEP 25:SOUND I,1:NEXT", 709_131),
    ];
    for (machine, program, cycles) in programs {
        for bench in Bench::both(machine) {
            let (_, taken) = bench.finish(format!("1 {program}"));
            assert!(deviation(taken.0, cycles).abs() < 5.0, "{program} takes {}", taken.0);
        }
    }
}

/// What a tune leaves behind: the error if any, the settings and, on the MSX, the queue.
fn outcome(bench: &Bench, tune: &str) -> String {
    let is_msx = bench.setup.model.name == "msx";
    let clock = if is_msx { "TIME" } else { "TIMER" };
    let (machine, _) = bench.finish(format!("1 A=3:B$=\"E\":{clock}=0:PLAY\"{tune}\":A={clock}"));
    if let Status::Failed(fault) = machine.status() {
        return fault.to_string();
    }
    let bytes =
        |at: std::ops::Range<u16>| hex::encode(at.map(|at| machine.peek(at)).collect::<Vec<_>>());
    if is_msx {
        return first_queue(&machine) + &bytes(0xFB50..0xFB53);
    }
    format!("{} {:?}", bytes(0xDE..0xE3), machine.variable(&machine.variable_name("A").unwrap()))
}

#[test]
fn generated_tunes_do_as_on_the_stock_roms() {
    let words = "C D+ E- F# G A B N N7 R P8 O O3 L L8 L16 T T99 V V9 S S3 M M99 . . ; ; 4 12 0 + - > < \
                 =A; XB$; c _ _";
    let words: Vec<&str> = words.split_whitespace().collect();
    for name in crate::MACHINES {
        let [ours, stock] = &Bench::both(name).collect::<Vec<_>>()[..] else { return };
        let mut random = quickcheck::Gen::from_size_and_seed(1, 1);
        for len in (1..5).cycle().take(200) {
            let tune: String = (0..len).map(|_| *random.choose(&words).unwrap()).collect();
            let tune = format!("T60{}", tune.replace('_', " "));
            assert_eq!(outcome(ours, &tune), outcome(stock, &tune), "{name}: {tune}");
        }
    }
}
