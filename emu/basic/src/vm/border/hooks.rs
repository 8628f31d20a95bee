//! BASIC's hooks: bytes of RAM that hold a return until a program puts a jump there.
//!
//! A hook is met in one of three ways.
//!
//! - It is told of something ([`Vm::notify`]), in turn with what is being printed.
//! - It is offered a statement or function ([`Vm::offer`]), with the text pointer. It takes that
//!   over by dropping its own return address, as on the stock ROMs. `language::extensions` has these.
//! - It belongs to a part of the stock interpreter that has no counterpart here. If it is set when
//!   its [`Moment`] comes, the run stops ([`Vm::refuse`]).
//!
//! The two machines' hooks lie far apart, so that of the other machine is never set.

use std::ops::Range;

use crate::Dialect;
use crate::error::{Error, Result};
use crate::memory::Ram;
use crate::vm::{Vm, entry};

// The MSX's, by their documented names.
pub(crate) const RUNC: u16 = 0xFECB;
pub(crate) const CLEA: u16 = 0xFED0;
pub(crate) const LOPD: u16 = 0xFED5;
pub(crate) const STKE: u16 = 0xFEDA;
const ISFL: u16 = 0xFEDF;
const OUTD: u16 = 0xFEE4;
pub(crate) const PRGE: u16 = 0xFEF8;
pub(crate) const ERRP: u16 = 0xFEFD;
pub(crate) const ERRF: u16 = 0xFF02;
pub(crate) const READ: u16 = 0xFF07;
pub(crate) const MAIN: u16 = 0xFF0C;
pub(crate) const DIRD: u16 = 0xFF11;
pub(crate) const FINI: u16 = 0xFF16;
pub(crate) const FINE: u16 = 0xFF1B;
const NEWS: u16 = 0xFF3E;
const GONE: u16 = 0xFF43;
pub(crate) const WIDT: u16 = 0xFF84;
const ERRO: u16 = 0xFFB1;

// The Dragon's.
const CLOSE_ALL: u16 = 0x173;
const CLOSE: u16 = 0x176;
const COMMAND: u16 = 0x179;
const USER_ERROR: u16 = 0x18E;
const SYSTEM_ERROR: u16 = 0x191;
const NEXT_COMMAND: u16 = 0x19A;
pub(crate) const ASSIGN_TEXT: u16 = 0x19D;

/// Pointers that the stock Dragon's interpreter follows all the time, and so serve as hooks. Each
/// is given with what it holds here.
const DRAGON_POINTERS: [(u16, u16, &str); 3] = [
    (0x0A9, 0xBB26, "the jump at $00A8 as a hook"),
    (0x123, 0, "the table of statements at $0123"),
    (0x128, 0, "the table of functions at $0128"),
];

/// When a hook that BASIC cannot call would first matter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moment {
    /// At once.
    Always,
    /// When a file is named or numbered.
    File,
    /// When a typed line is tokenised.
    Typing,
    /// At LIST.
    Listing,
}

macro_rules! named {
    ($($address:literal $name:literal),* $(,)?) => { &[$(($address, concat!("the hook ", $name))),*] };
}

impl Dialect {
    /// The hooks that BASIC cannot call at a moment, with their names.
    #[rustfmt::skip]
    fn refused_hooks(self, moment: Moment) -> &'static [(u16, &'static str)] {
        match (self, moment) {
            (Self::Msx, Moment::Always) => named![
                0xFDEA "H.ONGO", 0xFEE9 "H.CRDO", 0xFEF3 "H.DOGR", 0xFF39 "H.SNGF", 0xFF48 "H.CHRG",
                0xFF4D "H.RETU", 0xFF52 "H.PRTF", 0xFF57 "H.COMP", 0xFF5C "H.FINP", 0xFF61 "H.TRMN",
                0xFF66 "H.FRME", 0xFF6B "H.NTPL", 0xFF70 "H.EVAL", 0xFF75 "H.OKNO", 0xFF7A "H.FING",
                0xFF7F "H.ISMI", 0xFF93 "H.FRQI", 0xFF98 "H.SCNE", 0xFF9D "H.FRET", 0xFFA2 "H.PTRG",
            ],
            (Self::Msx, Moment::File) => named![
                0xFE4E "H.GETP", 0xFE53 "H.SETF", 0xFE58 "H.NOFO", 0xFE5D "H.NULO", 0xFE62 "H.NTFL",
                0xFE67 "H.MERG", 0xFE6C "H.SAVE", 0xFE71 "H.BINS", 0xFE76 "H.BINL", 0xFE80 "H.DGET",
                0xFE85 "H.FILO", 0xFE8A "H.INDS", 0xFE8F "H.RSLF", 0xFE94 "H.SAVD", 0xFE99 "H.LOC",
                0xFE9E "H.LOF", 0xFEA3 "H.EOF", 0xFEA8 "H.FPOS", 0xFEAD "H.BAKU", 0xFEB2 "H.PARD",
                0xFEB7 "H.NODE", 0xFEBC "H.POSD", 0xFEC1 "H.DEVN", 0xFEC6 "H.GEND", 0xFEEE "H.DSKC",
            ],
            (Self::Msx, Moment::Typing) => named![
                0xFF20 "H.CRUN", 0xFF25 "H.CRUS", 0xFF2A "H.ISRE", 0xFF2F "H.NTFN", 0xFF34 "H.NOTR",
            ],
            (Self::Msx, Moment::Listing) => named![0xFF8E "H.BUFL"],
            (Self::Dragon, Moment::Always) => named![
                0x164 "at $0164", 0x17C "at $017C", 0x18B "at $018B", 0x197 "at $0197",
            ],
            (Self::Dragon, Moment::File) => named![
                0x15E "at $015E", 0x161 "at $0161", 0x16D "at $016D", 0x170 "at $0170",
                0x185 "at $0185", 0x188 "at $0188",
            ],
            (Self::Dragon, Moment::Typing) => named![0x1A3 "at $01A3"],
            (Self::Dragon, Moment::Listing) => named![0x17F "at $017F", 0x1A6 "at $01A6"],
        }
    }

    /// The addresses of all hooks, and what each holds until it is set.
    #[inline(always)]
    pub(crate) fn hooks(self) -> (Range<u16>, u8) {
        match self {
            Self::Msx => (0xFD9A..0xFFCA, 0xC9),
            Self::Dragon => (0x015E..0x01A9, 0x39),
        }
    }

    /// The hook between statements, and the one that is offered each of them.
    #[inline(always)]
    pub(crate) fn statement_hooks(self) -> [u16; 2] {
        match self {
            Self::Msx => [NEWS, GONE],
            Self::Dragon => [NEXT_COMMAND, COMMAND],
        }
    }

    /// The register that holds an error's code.
    pub(crate) fn error_register(self) -> &'static str {
        match self {
            Self::Msx => "e",
            Self::Dragon => "b",
        }
    }
}

impl Ram<'_> {
    /// Whether a program has set this hook.
    #[inline(always)]
    pub fn is_hooked(self, hook: u16) -> bool {
        let (addresses, unset) = self.dialect.hooks();
        addresses.contains(&hook) && self.byte(hook) != unset
    }
}

/// A hook that is yet to be told of something.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Notice {
    hook: u16,
    /// What it is given in A, and on the MSX in E too.
    value: u8,
    /// How much of the waiting output comes first.
    after: usize,
}

impl Vm<'_> {
    /// Whether a program has set this hook.
    #[inline(always)]
    pub fn is_hooked(&self, hook: u16) -> bool {
        Ram::of(self.dialect, &self.host.bus.memory).is_hooked(hook)
    }

    /// Has a hook called, if it is set, before the next statement and any further output.
    #[inline]
    pub fn notify(&mut self, hook: u16, value: u8) {
        if self.is_hooked(hook) {
            self.state.notices.push(Notice { hook, value, after: self.state.output.len() });
            self.host.may_pass = false;
        }
    }

    /// Tells the Dragon's hooks that its files are being closed.
    pub fn notify_closing(&mut self) {
        const TAPE: u8 = 0xFF;
        [(CLOSE_ALL, 0), (CLOSE, TAPE)].into_iter().for_each(|(hook, a)| self.notify(hook, a));
    }

    /// Calls the first hook that waits, or prints what comes before it.
    #[cold]
    pub(in crate::vm) fn deliver_notice(&mut self) {
        let Notice { hook, value, after } = self.state.notices[0];
        if after == 0 {
            self.state.notices.remove(0);
            let (routine, second, target) = match self.dialect {
                Dialect::Msx => (entry::MSX_NOTIFY, "e", "ix"),
                Dialect::Dragon => (entry::DRAGON_NOTIFY, "a", "u"),
            };
            let value = value.into();
            return self.call_guest(routine, &[("a", value), (second, value), (target, hook)]);
        }
        let later = self.state.output.split_off(after);
        self.flush();
        let printed = after - self.state.output.len();
        self.state.output.extend(later);
        self.state.notices.iter_mut().for_each(|notice| notice.after -= printed);
    }

    /// Calls a hook with the text pointer at `address`. When it returns, the carry says whether it
    /// has taken the work over.
    pub fn offer(&mut self, hook: u16, address: u16) {
        self.show_text(address);
        match self.dialect {
            Dialect::Msx => self.call_guest(entry::MSX_OFFER, &[("ix", hook)]),
            Dialect::Dragon => self.call_guest(entry::DRAGON_OFFER, &[("u", hook)]),
        }
    }

    /// Fails if a hook is set that BASIC cannot call at this moment.
    pub fn refuse(&mut self, moment: Moment) -> Result {
        let set = self.dialect.refused_hooks(moment).iter().find(|hook| self.is_hooked(hook.0));
        let (dragon, ram) = (!self.is_msx(), self.ram());
        let patched = DRAGON_POINTERS
            .iter()
            .find(|&&(at, unset, _)| dragon && moment == Moment::Always && ram.word(at) != unset);
        let name = set.map(|hook| hook.1).or(patched.map(|pointer| pointer.2));
        name.map_or(Ok(()), |name| Err(self.lacking(name)))
    }

    /// Whether the MSX's text must go through OUTDO, for the hooks there.
    #[inline]
    pub(in crate::vm) fn output_is_hooked(&mut self) -> bool {
        [ISFL, OUTD].into_iter().any(|hook| self.is_hooked(hook))
    }

    /// Hands an error to its hooks, if one is set and has not had it. The kernel then raises it again.
    pub(in crate::vm) fn hand_over_error(&mut self, error: Error) -> bool {
        let hooks = [ERRO, USER_ERROR, SYSTEM_ERROR];
        let hooked = hooks.into_iter().any(|hook| self.is_hooked(hook));
        if !hooked || matches!(error, Error::Break | Error::Lacking | Error::Raised(_)) {
            return false;
        }
        // The hook may go back into the machine code whose routine failed, and that to BASIC.
        if self.drop_caller().is_none() {
            self.show_text(self.code.address_of(self.state.statement));
        }
        let routine = if self.is_msx() { entry::MSX_ERROR } else { entry::DRAGON_ERROR };
        let code = (self.dialect.error_register(), error.code(self.dialect).into());
        self.call_guest(routine, &[code]);
        true
    }
}
