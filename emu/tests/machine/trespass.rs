//! Every way into the built-in kernel that is no entry stops the run, and every way back works.

use std::collections::BTreeSet;
use std::ops::Range;

use retick_emu::{Cycles, Fault, Input, Machine, Model, Probes, Program, Setup, Status};

/// A machine's ROM, and code that goes round and round to the address in its clock word.
struct Sweep {
    machine: &'static str,
    rom: Range<u16>,
    /// The opcode that calls a hook.
    call: u8,
    /// Sets the clock word to a harmless entry, and then each time loads it and stacks the way back.
    preamble: &'static str,
    jumps: &'static [&'static str],
    returns: &'static [&'static str],
    basic: &'static [&'static str],
}

const MSX: Sweep = Sweep {
    machine: "msx",
    rom: 0..0x8000,
    call: 0xCD,
    preamble: "F3 212000 229EFC 3100D2 2107D0 E5 2A9EFC",
    jumps: &[
        "2215D0 CD0000 C9",          // CALL
        "2216D0 AF CA0000",          // JP Z
        "E9",                        // JP (HL)
        "E5 DDE1 FD210000 C31C00",   // CALSLT
        "2216D0 F7 00 0000 C9",      // CALLF
        "3EC3 320CFF 220DFF C30CFF", // a hook
    ],
    returns: &["E5 C9", "E5 ED4D"],
    basic: &["10 DEF USR=TIME:A=USR(0)"],
};

const DRAGON: Sweep = Sweep {
    machine: "dragon",
    rom: 0x8000..0xC000,
    call: 0xBD,
    preamble: "1A50 8E8C37 BF0112 10CE6200 8E6008 3410 BE0112",
    jumps: &[
        "BF6018 BD0000 39",          // JSR
        "6E84",                      // JMP ,X
        "6E9F0112",                  // JMP [TIMER]
        "1F15",                      // TFR X,PC
        "1F10 83601F FD601D 160000", // LBRA
        "867E B70164 BF0165 7E0164", // a hook
    ],
    returns: &["3410 39", "3412 3582", "3410 8650 3402 3B"],
    basic: &["10 EXEC TIMER", "10 DEF USR0=TIMER:A=USR0(0)"],
};

fn start(machine: &str, listing: &str) -> Machine {
    let setup = Setup::new(Model::named(machine).unwrap());
    Machine::new(&setup.with_program(Program::new("test.bas", listing))).unwrap()
}

/// Runs BASIC for a while, with machine code at `$D000` or `$6000` as USR0.
fn run(machine: &str, code: &str, basic: &str) -> Machine {
    let (code, at) = (code.replace(' ', ""), if machine == "msx" { "&HD000" } else { "&H6000" });
    let listing = format!(
        "1 C$=\"{code}\"\n2 FOR I=0 TO LEN(C$)/2-1:POKE {at}+I,VAL(\"&H\"+MID$(C$,2*I+1,2)):NEXT\n\
         3 DEF USR0={at}\n4 {basic}"
    );
    let mut machine = start(machine, &listing);
    machine.run_until(machine.timing().frames(400));
    machine
}

impl Sweep {
    /// The addresses that do not stop the run with their own number.
    fn open(&self, machine: &Machine, patience: u64) -> BTreeSet<u16> {
        let is_open = |&address: &u16| {
            let mut machine = machine.clone();
            machine.apply(Input::Clock(address));
            let end = machine.now() + Cycles(patience);
            while *machine.status() == Status::Running && machine.next_event(end).is_some() {}
            *machine.status() != Status::Failed(Fault::Lacking(address))
        };
        self.rom.clone().filter(is_open).collect()
    }

    fn open_to_code(&self, code: &str, interpret: bool) -> BTreeSet<u16> {
        let mut machine = run(self.machine, &format!("{}{code}", self.preamble), "A=USR0(0)");
        assert_eq!(*machine.status(), Status::Running, "{code}");
        machine.set_probes(Probes { interpret, ..Probes::default() });
        self.open(&machine, 2000)
    }

    fn check(&self) {
        let entries = self.open_to_code(self.jumps[0], true);
        assert!((50..self.rom.len() / 50).contains(&entries.len()), "{entries:04X?}");
        let others = |open: BTreeSet<u16>| Vec::from_iter(open.difference(&entries).copied());
        for code in self.jumps {
            assert_eq!(others(self.open_to_code(code, false)), [], "{code}");
        }
        for listing in self.basic {
            assert_eq!(others(self.open(&start(self.machine, listing), 20_000)), [], "{listing}");
        }
        // No return can be told from that of a hook, or from that of BASIC's own call.
        let kernel = start(self.machine, "10 REM");
        let after_hook = |at: u16| {
            let hook = [kernel.peek(at - 2), kernel.peek(at - 1)];
            kernel.peek(at - 3) == self.call && matches!(hook, [0x01, _] | [_, 0xFD..=0xFF])
        };
        for (index, code) in self.returns.iter().enumerate() {
            let mut open = others(self.open_to_code(code, index == 1));
            open.retain(|&at| !after_hook(at));
            assert_eq!(open, [kernel.pc()], "{code}");
        }
    }
}

#[test]
fn only_the_entries_of_the_msx_kernel_are_open() {
    MSX.check();
}

#[test]
fn only_the_entries_of_the_dragon_kernel_are_open() {
    DRAGON.check();
}

#[test]
fn the_ways_back_into_a_kernel_are_open() {
    const PRINTS: &str = "A=USR0(0):FOR I=1 TO 40:PRINT I:NEXT";
    // Sends interrupts to the code that follows it.
    const MODE_2: &str =
        "2100D1 1101D1 010001 36D2 EDB0 3EC3 32D2D2 211FD0 22D3D2 3ED1 ED47 ED5E C9";
    let msx_hook = |code: &str| format!("210CD0 22A5FD 3EC3 32A4FD C9 {code}");
    let dragon_hook = |code: &str| format!("8E600C BF0168 867E B70167 39 {code}");
    for (machine, code) in [
        // USR pops its return address and jumps to it.
        ("msx", "E1 E9".into()),
        ("dragon", "6EF1".into()),
        // So does the hook for printing.
        ("msx", msx_hook("DDE1 DDE9")),
        ("dragon", dragon_hook("6EF1")),
        // The hook takes itself out.
        ("msx", msx_hook("F5 3EC9 32A4FD F1 C9")),
        ("dragon", dragon_hook("3402 8639 B70167 3582")),
        // It returns in place of the routine that called it.
        ("dragon", dragon_hook("3262 39")),
        // The program has its own interrupt handler, which returns or chains to the kernel's.
        ("msx", format!("{MODE_2} F5 DB99 F1 FB C9")),
        ("msx", format!("{MODE_2} C33800")),
        ("dragon", "8E6007 BF010D 39 B6FF02 3B".into()),
        ("dragon", "BE010D BF6100 8E600D BF010D 39 6E9F6100".into()),
    ] {
        assert_eq!(*run(machine, &code, PRINTS).status(), Status::Ended, "{code}");
    }
}

#[test]
fn an_interrupt_vector_is_no_way_in() {
    // Fills a table for mode 2 with $0202.
    let machine = run("msx", "2100D1 1101D1 010001 3602 EDB0 3ED1 ED47 ED5E 18FE", "A=USR0(0)");
    assert_eq!(*machine.status(), Status::Failed(Fault::Lacking(0x0202)));
}
