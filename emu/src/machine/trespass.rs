//! Tells a program's return into the built-in kernel from a call of what the kernel lacks.
//!
//! Where a stock ROM has one routine the kernel may have a part of another, so the CPU reports
//! each way into the kernel's code but for its entries. All are faults, except the ways back.

use std::ops::Range;

use retick_cpu::{Resume, Transfer};

use crate::board::Board;

/// The most stack depths at which an interrupt of the kernel is remembered.
const DEPTHS: usize = 64;
/// The bytes of stack that the kernel uses to call a hook for BASIC.
const RELAY_DEPTH: u16 = 6;

/// How a kernel calls a program's hooks.
#[derive(Debug)]
pub(crate) struct Hooks {
    pub area: Range<u16>,
    /// The bytes of each.
    pub size: usize,
    /// The opcode with which each starts until a program sets it.
    pub unset: u8,
    /// The opcode that calls one, before its address.
    pub call: u8,
    /// The kernel's code that calls whichever hook BASIC names.
    pub relay: Range<u16>,
    /// Whether three bytes end with a call of any kind.
    pub ends_with_call: fn([u8; 3]) -> bool,
}

/// The places at which the kernel expects to get control back, whatever it calls.
#[derive(Clone, Default)]
pub(super) struct Returns {
    /// Where BASIC's last call returns to.
    pub basic: Option<Resume>,
    interrupted: Vec<Resume>,
}

impl Returns {
    /// Notes that the kernel's code was interrupted.
    pub fn interrupt(&mut self, resume: Resume) {
        if let Some(old) = self.interrupted.iter_mut().find(|old| old.sp == resume.sp) {
            *old = resume;
            return;
        }
        if self.interrupted.len() == DEPTHS {
            self.interrupted.remove(0);
        }
        self.interrupted.push(resume);
    }

    /// Whether the CPU, which has just come into the kernel's code, has come back to it.
    pub fn allow(&self, board: &dyn Board, hooks: &Hooks, transfer: Transfer) -> bool {
        let (here, returned) = (board.position(), transfer == Transfer::Return);
        if self.basic.is_some_and(|it| it == here || returned && it.pc == here.pc)
            || self.interrupted.contains(&here)
        {
            return true;
        }
        let is_set = |hook: u16| board.peek(hook) != hooks.unset;
        let before = board.bus().memory.peek_array(here.pc.wrapping_sub(3));
        let callee = board.peek_word(here.pc.wrapping_sub(2));
        if before[0] == hooks.call && hooks.area.contains(&callee) {
            // A hook may take itself out before it returns, or pop the address and jump to it.
            return returned || is_set(callee);
        }
        let just_under = self.basic.is_some_and(|it| it.sp.wrapping_sub(here.sp) <= RELAY_DEPTH);
        if hooks.relay.contains(&here.pc) && (hooks.ends_with_call)(before) && just_under {
            return true;
        }
        // Or it may drop the address, and return in place of the routine that called it.
        returned
            && (hooks.ends_with_call)(before)
            && hooks.area.clone().step_by(hooks.size).any(is_set)
    }
}
