//! `run`, `record`, `replay`, `inspect`, `diff` and `refresh` together.

use retick_replay::wire::Chunk;

use crate::Desk;
use crate::corrupted::rewrite;

const COUNTER: &str =
    "10 CLS\n20 IF INKEY$=\" \" THEN N=N+1:POKE 1000,N:PRINT \"COUNT\";N\n30 IF N<9 THEN 20\n";

fn recorded() -> Desk {
    let desk = Desk::new();
    desk.write("count.bas", COUNTER);
    desk.write("play.keys", "30f tap space\n300f tap space\n");
    desk.expect(
        "retick record count.bas --machine dragon --keys play.keys --for 400f -o a.rtk",
        0,
        &["COUNT 2"],
    );
    desk
}

#[test]
fn run_and_replay_agree_at_any_time_and_need_no_other_file() {
    let desk = recorded();
    let run = |length: &str| {
        let line = format!(
            "retick run count.bas -m dragon --keys play.keys --for {length} --peek '&H3E8:1' --json"
        );
        desk.expect(&line, 0, &[]).json()
    };
    let (whole, part) = (run("400f"), run("123456c"));
    assert_eq!((&whole["stopped"], &whole["peek"]), (&"time".into(), &"02".into()));
    desk.expect("rm count.bas play.keys", 0, &[]);
    for (ran, to) in [(whole, ""), (part, "--to 123456c")] {
        let replayed = desk.expect(&format!("retick replay a.rtk --json {to}"), 0, &[]).json();
        assert_eq!(replayed["verdict"], "match");
        for field in ["screen", "cycles", "state"] {
            assert_eq!(replayed[field], ran[field], "{field} {to}");
        }
    }
}

#[test]
fn a_recording_that_ends_with_the_program_replays() {
    let desk = Desk::new();
    desk.write("bad.bas", "10 PRINT \"HI\"\n20 NEXT\n");
    desk.write("none.keys", "");
    for machine in ["msx", "dragon"] {
        let line =
            format!("retick record bad.bas -m {machine} --keys none.keys -o {machine}.rtk --json");
        let recorded = desk.expect(&line, 1, &["20"]).json();
        assert_eq!(recorded["stopped"], "error");
        let replayed = desk.expect(&format!("retick replay {machine}.rtk --json"), 0, &[]).json();
        assert_eq!(
            (&replayed["state"], &replayed["cycles"]),
            (&recorded["state"], &recorded["cycles"])
        );
    }
}

#[test]
fn inspect_lists_lines_pointers_and_variables() {
    let object =
        recorded().expect("retick inspect a.rtk --json", 0, &["Dragon 32", "N = 2"]).json();
    assert_eq!((&object["inputs"], &object["program"]["name"]), (&4.into(), &"count.bas".into()));
    let basic = &object["basic"];
    assert_eq!((&basic["lines"][0]["bytes"], &basic["variable_bytes"]), (&6.into(), &7.into()));
    let [program, variables] =
        ["program", "variables"].map(|name| basic["pointers"][name].as_u64().unwrap());
    assert_eq!((program, &basic["program_bytes"]), (0x1E01, &(variables - program).into()));
}

#[test]
fn an_edited_program_says_where_it_parts() {
    let desk = recorded();
    desk.write("same.bas", COUNTER.replace('\n', "\r\n"));
    desk.expect("retick replay a.rtk --program same.bas", 0, &["match"]);
    desk.write("edited.bas", COUNTER.replace("N<9", "N<2"));
    desk.expect(
        "retick replay a.rtk --program edited.bas",
        1,
        &["what runs after line 30", "line 20", "the end"],
    );
}

#[test]
fn diff_names_the_first_difference() {
    let desk = recorded();
    desk.write("play.keys", "30f tap space\n200f tap space\n");
    desk.expect("retick record count.bas -m dragon --keys play.keys --for 400f -o b.rtk", 0, &[]);
    desk.expect("retick diff a.rtk a.rtk", 0, &["match"]);
    desk.expect(
        "retick diff a.rtk b.rtk",
        1,
        &["number 3 is down space at cycle 3556800", "digest", "ram"],
    );
}

#[test]
fn a_truncated_trace_names_the_command_that_seals_it() {
    let desk = recorded();
    let whole = desk.read("a.rtk");
    desk.write("cut it's.rtk", &whole[..whole.len() - 9]);
    let ran = desk.expect("retick replay \"cut it's.rtk\" --json", 2, &[]);
    assert_eq!(ran.json()["verdict"], "truncated");
    desk.expect(ran.stderr.lines().find(|line| line.contains("retick seal")).unwrap(), 0, &[]);
    assert_eq!(desk.read("cut it's.sealed.rtk"), whole);
}

#[test]
fn a_trace_from_another_revision_replays_or_says_that_the_emulator_changed() {
    let desk = recorded();
    let older = |chunks: &mut Vec<Chunk>| {
        let Chunk::Head(head) = &mut chunks[0] else { unreachable!() };
        head.revision = 0;
    };
    desk.write("old.rtk", rewrite(&desk.read("a.rtk"), older));
    desk.expect("retick replay old.rtk", 0, &["match"]);

    let slower = |chunks: &mut Vec<Chunk>| {
        let Chunk::Span(span) = &mut chunks[2] else { unreachable!() };
        span.latencies[99] += 1;
    };
    desk.write("old.rtk", rewrite(&desk.read("old.rtk"), slower));
    desk.expect(
        "retick replay old.rtk",
        1,
        &["The emulator changed", "interrupt 100", "retick refresh"],
    );
    desk.expect("retick refresh old.rtk -o new.rtk && cmp new.rtk a.rtk", 0, &[]);
}

#[test]
fn a_rom_is_named_by_hash_found_by_hash_and_never_stored() {
    let Some(cbios) = retick_testkit::cbios() else { return };
    let (desk, rom) = (Desk::new(), std::fs::read(cbios).unwrap());
    desk.expect("mkdir roms && : > none.keys", 0, &[]);
    desk.write("roms/any name", &rom);
    desk.write("other.rom", [&rom[..0x7FFF], &[!rom[0x7FFF]]].concat());
    desk.expect(
        "retick record -m msx --rom 'roms/any name' --keys none.keys --for 3s -o a.rtk",
        0,
        &[],
    );
    assert!(desk.read("a.rtk").len() < 1000);

    let hash = |name: &str| hex::encode(retick_emu::Firmware::of_rom(&desk.read(name)).sha256);
    let (right, wrong) = (hash("roms/any name"), hash("other.rom"));
    desk.expect("retick replay a.rtk", 2, &[&right, "--rom"]);
    desk.expect("retick replay a.rtk --rom other.rom", 2, &[&right, &wrong]);
    desk.expect(
        "retick replay a.rtk --rom roms && RETICK_ROMS=roms retick replay a.rtk",
        0,
        &["match"],
    );
}

#[test]
fn compare_shows_where_the_firmwares_differ() {
    let Some(rom) = retick_testkit::stock_rom("dragon") else { return };
    let (desk, rom) = (Desk::new(), format!("-m dragon --rom '{}'", rom.display()));
    desk.write("same.bas", "10 DIM A(20):PRINT @33,1:FOR I=0 TO 20:A(I)=SQR(I):NEXT:PRINT A(7)\n");
    desk.expect(&format!("retick compare same.bas {rom}"), 0, &["match"]);
    desk.write(
        "peek.bas",
        "10 CLS:DIM A(20):FOR I=0 TO 9:A(20)=A(20)+PEEK(40000+I):NEXT:PRINT A(20)\n",
    );
    let phrases = ["screen row 0 differs", "element 20 of the array A"];
    desk.expect(&format!("retick compare peek.bas {rom}"), 1, &phrases);
}

#[test]
fn a_character_that_is_read_as_another_gets_a_warning() {
    let desk = Desk::new();
    desk.write("zero.bas", "10 CLS\n20 PRINT 4Ø+2\n");
    desk.expect(
        "retick run zero.bas -m dragon",
        0,
        &["warning: zero.bas:2: ", "reads it as 0", "42"],
    );
}
