//! retick beside openMSX and MAME.
//!
//! A peer is charged only its user time, less that of starting up and loading. retick is charged
//! the user and system time of its whole process, with a trace being recorded.

use std::path::Path;

use retick_testkit::{cbios, corpus, stock_rom};

use crate::measure::Bench;

/// The emulated seconds of retick's runs and openMSX's.
const SECONDS: f64 = 1800.0;
/// MAME is slow enough to be measured in fewer, but they must outweigh the noise in its loading.
const MAME_SECONDS: f64 = 750.0;
/// Emulated seconds in which a peer has booted and had the listing typed in.
const LOADING: f64 = 250.0;
const TIMELINES: f64 = 40.0;

pub fn table(bench: &Bench) {
    // The articles' listing where the outside suites are at hand, and otherwise our own.
    for machine in ["msx", "dragon"] {
        let outside = |name: &str| retick_testkit::suite(&format!("deadline/{machine}/{name}"));
        let own = |name: &str| corpus(&format!("{machine}/{name}"));
        bench.link(
            &outside("working.bas").unwrap_or_else(|| own("turns.bas")),
            &format!("{machine}.bas"),
        );
        bench.link(
            &outside("deadline.toml").unwrap_or_else(|| own("turns.toml")),
            &format!("{machine}.toml"),
        );
    }
    println!("| Work | retick | Peer | Ratio | Target |\n|---|--:|--:|--:|--:|");
    if bench.has("openmsx") {
        beside_openmsx(bench);
    }
    if bench.has("mame") {
        beside_mame(bench);
    }
    let check =
        |jobs: u32| format!("retick check msx.toml --program msx.bas --cases 4000 --jobs {jobs}");
    let [one, two] = [1, 2].map(|jobs| bench.time(&check(jobs)).wall);
    let peak = bench.megabytes(&check(2));
    println!(
        "| `check` on two cores, against one | {peak:.0} MB | | {:.2}x | 1.8x, 100 MB |",
        one / two
    );
}

fn row(work: &str, unit: &str, retick: f64, peer: f64, target: &str) {
    println!("| {work} | {retick:.0}{unit} | {peer:.0}{unit} | {:.1}x | {target} |", retick / peer);
}

/// Emulated seconds in a CPU second.
fn record(bench: &Bench, arguments: &str, rom: &Path) -> f64 {
    let rest =
        format!("--rom '{}' --keys none.keys --for {SECONDS}s -o run.rtk --force", rom.display());
    SECONDS / bench.time(&format!("retick record {arguments} {rest}")).cpu
}

fn beside_openmsx(bench: &Bench) {
    let openmsx = |arguments: &str, script: &str| {
        let settings =
            "set renderer none; set sound_driver null; set throttle off; set speed 10000";
        bench.write("run.tcl", &format!("{settings}\n{script}\n"));
        bench.time(&format!("openmsx {arguments} -script run.tcl"))
    };
    let rate = |arguments: &str, script: &str| {
        let until = |end: f64| openmsx(arguments, &format!("{script}\nafter time {end} exit")).user;
        SECONDS / (until(LOADING + SECONDS) - until(LOADING))
    };
    let Some(cbios) = cbios() else { return };
    let busy = rate("-machine C-BIOS_MSX1_JP -carta workloads/busy-z80.rom", "");
    let ours = record(bench, "workloads/busy-z80.rom -m msx", &cbios);
    row("MSX, busy machine code on C-BIOS", "x", ours, busy, "3x");

    let checked =
        bench.time("retick check msx.toml --program msx.bas --cases 4000 --jobs 1 --json");
    let emulated = checked.field("emulated_seconds") / checked.cpu;
    row("`check` on the built-in BASIC, against openMSX on busy code", "x", emulated, busy, "40x");

    if let Some(rom) = stock_rom("msx") {
        bench.link(&rom, ".openMSX/share/machines/stock.rom");
        bench.link(&bench.path("workloads/stock-msx.xml"), ".openMSX/share/machines/stock.xml");
        let load =
            "after time 10 {type_via_keybuf [string map {\\n \\r} [read [open msx.bas]]RUN\\n]}";
        let peer = rate("-machine stock", load);
        row(
            "MSX, the deadline listing on the stock ROM",
            "x",
            record(bench, "msx.bas -m msx", &rom),
            peer,
            "2x",
        );

        let script = |count: f64| {
            format!(
                "{load}\nsource workloads/timelines.tcl\nafter time {LOADING} {{timelines {count}}}"
            )
        };
        let [none, some] =
            [0.0, TIMELINES].map(|count| openmsx("-machine stock", &script(count)).user);
        let work = "Twenty-second timelines, against openMSX scripted in Tcl";
        row(work, "/s", emulated / 20.0, TIMELINES / (some - none), "50x");
    }

    bench.write("short.bas", "10 PRINT \"HELLO\"\n");
    let ours = bench.time("retick run short.bas -m msx").wall;
    let peer = openmsx("-machine C-BIOS_MSX1_JP", "after time 0 exit").wall;
    let [ours_ms, peer_ms, ratio] = [ours * 1e3, peer * 1e3, peer / ours];
    println!(
        "| `run` of a short listing, against openMSX's start-up | {ours_ms:.1} ms | {peer_ms:.0} ms | {ratio:.1}x | 2x |"
    );
}

fn beside_mame(bench: &Bench) {
    let rate = |folder: &str, rom: &Path, lua: &str| {
        bench.link(rom, &format!("{folder}/dragon32/d32.rom"));
        bench.write("run.lua", lua);
        let options = "-ext '' -video none -sound none -nothrottle -autoboot_delay 3";
        let mame = format!("mame dragon32 -rompath {folder} {options} -autoboot_script run.lua");
        let until = |end: f64| {
            // With a script, MAME 0.251 may crash on its way out, so its last line must tell.
            let cost = bench.time(&format!("{mame} -str {end} || true"));
            assert!(
                cost.stdout.contains(&format!("({} seconds)", end - 1.0)),
                "MAME stopped early"
            );
            cost.user
        };
        MAME_SECONDS / (until(LOADING + MAME_SECONDS) - until(LOADING))
    };
    let busy = bench.path("workloads/busy-6809.rom");
    row(
        "Dragon, busy machine code, against MAME",
        "x",
        record(bench, "-m dragon", &busy),
        rate("busy", &busy, ""),
        "30x",
    );
    if let Some(rom) = stock_rom("dragon") {
        let load = "manager.machine.natkeyboard:post(io.open('dragon.bas'):read('a') .. 'RUN\\n')";
        let (ours, peer) = (record(bench, "dragon.bas -m dragon", &rom), rate("stock", &rom, load));
        row("Dragon, the deadline listing on the stock ROM, against MAME", "x", ours, peer, "30x");
    }
}
