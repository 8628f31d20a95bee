//! The ways into the built-in kernel. A jump to any other of its code is a call of what it lacks.

use std::sync::LazyLock;

use retick_cpu::Privacy;

use super::firmware::KERNEL;
use super::sam::ROM;
use crate::machine::Hooks;

/// The entries besides the jumps at `$8000` and the vectors at `$A000`.
#[rustfmt::skip]
const ENTRIES: &[u16] = &[
    // Keys. A hook keeps BREAK from being seen by returning to the first.
    0x8517, 0x851B, 0x852B, 0xA0EA, 0xB505, 0xB5C6, 0xBBB5, 0xBBE5,
    // Text.
    0x90A1, 0x90E5, 0x90F5, 0x90F8, 0x957A, 0xB54A, 0xBA77, 0xBA79, 0xBCA0, 0xBCAB,
    // Display.
    0xA8C7, 0xA938, 0xA93A, 0xA989, 0xA99D, 0xA9A4,
    // Sound and joysticks.
    0xBAA0, 0xBAC3, 0xBAC5, 0xBAD4, 0xBAD6, 0xBAEC, 0xBAED, 0xBD41, 0xBD52,
    // Tape.
    0xB933, 0xB93E, 0xB991, 0xB999, 0xBDA5, 0xBDAD, 0xBDCF, 0xBDDC, 0xBDE7, 0xBE12, 0xBE68,
    // BASIC.
    0x8342, 0x8344, 0x83ED, 0x8882, 0x89B4, 0x8B29, 0x8B2D,
    0x8B8D, 0x8C35, 0x8C36, 0x8C37, 0x9C3E, 0xB7CC, 0xBB26,
    // Reset and interrupts.
    0x9D3D, 0xB3B4, 0xB400, 0xB44F, 0xB469,
];

const JSR: u8 = 0xBD;
/// SWI, which fills the kernel's gaps and reports a call by itself.
const UNUSED: u8 = 0x3F;

pub(super) const HOOKS: Hooks = Hooks {
    area: 0x015E..0x01A9,
    size: 3,
    unset: 0x39,
    call: JSR,
    relay: 0x8060..0x8078,
    // JSR extended, LBSR, BSR, JSR direct and JSR indexed.
    ends_with_call: |bytes| matches!(bytes, [JSR | 0x17, ..] | [_, 0x8D | 0x9D | 0xAD, _]),
};

pub(super) static PRIVACY: LazyLock<Privacy> = LazyLock::new(|| {
    let byte = |address: u16| KERNEL[usize::from(address - ROM)];
    let jumps = (0x8000..0x802A).step_by(3);
    // The operands of those jumps, and the vectors at $A000.
    let vectors = (jumps.clone().map(|jump| jump + 1))
        .chain((0xA000..0xA00E).step_by(2))
        .map(|at| u16::from_be_bytes([byte(at), byte(at + 1)]));
    let public: Vec<u16> = jumps.chain(vectors).chain(ENTRIES.iter().copied()).collect();
    let code = (ROM..).zip(KERNEL).filter(|&(_, &byte)| byte != UNUSED).map(|(at, _)| at);
    Privacy::new(code.filter(|address| !public.contains(address)), HOOKS.area)
});
