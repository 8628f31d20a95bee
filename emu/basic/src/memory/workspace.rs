//! Where each BASIC keeps its pointers.

use retick_cpu::Memory;

use super::Ram;
use crate::Dialect;

/// The addresses of the words that both dialects have.
pub(crate) struct Workspace {
    /// TXTTAB: the first line's link.
    pub program: u16,
    /// VARTAB: just past the program.
    pub variables: u16,
    /// ARYTAB: just past the variables.
    pub arrays: u16,
    /// STREND: just past the arrays.
    pub end: u16,
    /// The top of the stack, which is the bottom of string space.
    pub stack: u16,
    /// The highest free byte of string space.
    pub strings: u16,
    /// The highest byte of string space.
    pub top: u16,
    /// CURLIN: the line being run, or `$FFFF`.
    pub line: u16,
    /// SAVTXT: the colon or zero before the running statement. It is set only for what may read it.
    pub statement: u16,
    /// The byte before the next DATA item.
    pub data: u16,
    /// The line of the last DATA item.
    pub data_line: u16,
    /// The line at which CONT goes on.
    pub old_line: u16,
    /// The statement at which CONT goes on, or zero.
    pub old_text: u16,
    /// The firmware's clock.
    pub clock: u16,
    /// The first of the ten USR addresses.
    pub usr: u16,
    /// The start of the line editor's buffer; this is no pointer.
    pub buffer: u16,
    /// A byte that is not zero while TRON is on.
    pub trace: u16,
}

const MSX: Workspace = Workspace {
    program: 0xF676,
    variables: 0xF6C2,
    arrays: 0xF6C4,
    end: 0xF6C6,
    stack: 0xF674,
    strings: 0xF69B,
    top: 0xF672,
    line: 0xF41C,
    statement: 0xF6AF,
    data: 0xF6C8,
    data_line: 0xF6A3,
    old_line: 0xF6BE,
    old_text: 0xF6C0,
    clock: 0xFC9E,
    usr: 0xF39A,
    buffer: 0xF55E,
    trace: 0xF7C4,
};

const DRAGON: Workspace = Workspace {
    program: 0x19,
    variables: 0x1B,
    arrays: 0x1D,
    end: 0x1F,
    stack: 0x21,
    strings: 0x23,
    top: 0x27,
    line: 0x68,
    statement: 0x2F,
    data: 0x33,
    data_line: 0x31,
    old_line: 0x29,
    old_text: 0x2D,
    clock: 0x112,
    usr: 0x134,
    buffer: 0x2DD,
    trace: 0xAF,
};

/// The MSX's own work area, by its documented names.
pub(crate) mod msx {
    /// What USRTAB holds for a routine that no DEF USR has set.
    pub const NO_ROUTINE: u16 = 0x475A;
    pub const LINL40: u16 = 0xF3AE;
    pub const LINL32: u16 = 0xF3AF;
    pub const LINLEN: u16 = 0xF3B0;
    pub const CRTCNT: u16 = 0xF3B1;
    pub const CLMLST: u16 = 0xF3B2;
    pub const CSRY: u16 = 0xF3DC;
    pub const CSRX: u16 = 0xF3DD;
    pub const CNSDFG: u16 = 0xF3DE;
    pub const ERRFLG: u16 = 0xF414;
    pub const KBUF: u16 = 0xF41F;
    pub const TTYPOS: u16 = 0xF661;
    pub const VALTYP: u16 = 0xF663;
    /// Here, the number in the text at which the text pointer last stopped.
    pub const CONTXT: u16 = 0xF666;
    pub const TEMPPT: u16 = 0xF678;
    pub const TEMPST: u16 = 0xF67A;
    pub const DSCTMP: u16 = 0xF698;
    pub const SUBFLG: u16 = 0xF6A5;
    pub const SAVSTK: u16 = 0xF6B1;
    pub const ERRLIN: u16 = 0xF6B3;
    pub const DOT: u16 = 0xF6B5;
    pub const ERRTXT: u16 = 0xF6B7;
    pub const ONELIN: u16 = 0xF6B9;
    pub const ONEFLG: u16 = 0xF6BB;
    pub const DEFTBL: u16 = 0xF6CA;
    pub const FBUFFR: u16 = 0xF7C5;
    pub const DAC: u16 = 0xF7F6;
    pub const ARG: u16 = 0xF847;
    pub const MAXFIL: u16 = 0xF85F;
    pub const FILTAB: u16 = 0xF860;
    pub const NULBUF: u16 = 0xF862;
    pub const BASROM: u16 = 0xFBB1;
    pub const ONGSBF: u16 = 0xFBD8;
    pub const HIMEM: u16 = 0xFC4A;
    pub const INTFLG: u16 = 0xFC9B;
    pub const SCRMOD: u16 = 0xFCAF;
    pub const OLDSCR: u16 = 0xFCB0;
    pub const SLTATR: u16 = 0xFCC9;
    pub const PROCNM: u16 = 0xFD89;
}

/// The Dragon's own workspace.
pub(crate) mod dragon {
    /// The last 16-bit argument that was read.
    pub const BINVAL: u16 = 0x2B;
    /// Zero if the accumulator holds a number.
    pub const VALUE_TYPE: u16 = 0x06;
    /// The first free temporary descriptor.
    pub const DESCRIPTORS: u16 = 0x0B;
    /// The variable that was last looked up.
    pub const VARIABLE: u16 = 0x39;
    /// The floating-point accumulator: exponent, four bytes of mantissa, and sign.
    pub const ACCUMULATOR: u16 = 0x4F;
    /// The highest byte of RAM that BASIC may use.
    pub const RAM_TOP: u16 = 0x74;
    /// The key that the scan between statements found.
    pub const KEY: u16 = 0x87;
    /// The address of the cursor.
    pub const CURSOR: u16 = 0x88;
    /// Where EXEC goes.
    pub const EXEC: u16 = 0x9D;
    /// The text pointer.
    pub const TEXT: u16 = 0xA6;
    /// How many statements a program has added, their names, and the routine that runs them.
    pub const ADDED_WORDS: u16 = 0x12A;
    /// The same for functions.
    pub const ADDED_FUNCTIONS: u16 = 0x12F;
    /// The keyboard's rows at the last scan.
    pub const ROWS: u16 = 0x151;
    /// The first temporary descriptor, which USR is given.
    pub const DESCRIPTOR: u16 = 0x1A9;
    /// Where numbers are turned into text.
    pub const TEXT_BUFFER: u16 = 0x3D7;
    /// The first address of the chip that sets the machine's speed.
    pub const SAM: u16 = 0xFFC0;
    pub const SCREEN: u16 = 0x400;
}

impl Dialect {
    #[inline]
    pub(crate) fn workspace(self) -> &'static Workspace {
        match self {
            Self::Msx => &MSX,
            Self::Dragon => &DRAGON,
        }
    }

    /// The line being run, or `None` in direct mode.
    pub fn current_line(self, memory: &Memory) -> Option<u16> {
        Some(Ram::of(self, memory).word(self.workspace().line)).filter(|&line| line != u16::MAX)
    }

    /// The workspace pointers by name: `program`, `variables`, `arrays`, `end` and the rest.
    pub fn pointers(self, memory: &Memory) -> Vec<(&'static str, u16)> {
        let at = self.workspace();
        let pointers = [
            ("program", at.program),
            ("variables", at.variables),
            ("arrays", at.arrays),
            ("end", at.end),
            ("stack", at.stack),
            ("strings", at.strings),
            ("top", at.top),
        ];
        pointers.map(|(name, address)| (name, Ram::of(self, memory).word(address))).into()
    }
}
