//! The ways into the built-in kernel. A jump to any other of its code is a call of what it lacks.

use std::ops::Range;
use std::sync::LazyLock;

use retick_cpu::Privacy;

use super::firmware::KERNEL;
use crate::machine::Hooks;

/// The entries that are not in the BIOS's jump table.
const ENTRIES: &[u16] = &[0x0000, 0x0BF2, 0x4055, 0x406D, 0x406F, 0x4666, 0x475A];

const JUMP_TABLE: Range<u16> = 0x0001..0x015C;
/// The routines in RAM that reach other slots.
const SLOT_ROUTINES: Range<u16> = 0xF380..0xF39A;

const JP: u8 = 0xC3;
const CALL: u8 = 0xCD;
/// RST 8, which fills the kernel's gaps and reports a call by itself.
const UNUSED: u8 = 0xCF;

pub(super) const HOOKS: Hooks = Hooks {
    area: 0xFD9A..0xFFCA,
    size: 5,
    unset: 0xC9,
    call: CALL,
    relay: 0x3F40..0x3F60,
    // CALL, CALL cc and RST.
    ends_with_call: |[first, _, last]| first == CALL || first & 0xC7 == 0xC4 || last & 0xC7 == 0xC7,
};

pub(super) static PRIVACY: LazyLock<Privacy> = LazyLock::new(|| {
    let mut public: Vec<bool> = KERNEL.iter().map(|&byte| byte == UNUSED).collect();
    ENTRIES.iter().for_each(|&entry| public[usize::from(entry)] = true);
    let mut at = usize::from(JUMP_TABLE.start);
    while at < JUMP_TABLE.end.into() {
        if let [JP, low, high, ..] = KERNEL[at..] {
            public[at] = true;
            // A program may skip the table by copying a jump out of it.
            if let Some(target) = public.get_mut(usize::from(u16::from_le_bytes([low, high]))) {
                *target = true;
            }
            at += 2;
        }
        at += 1;
    }
    let private = (0..).zip(public).filter(|(_, public)| !public).map(|(address, _)| address);
    Privacy::new(private, SLOT_ROUTINES.chain(HOOKS.area))
});
