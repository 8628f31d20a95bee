//! BASIC's errors, with each dialect's codes and messages.

use crate::Dialect;
use crate::number::NumberError;

/// From code 1.
#[rustfmt::skip]
const MSX_MESSAGES: [&str; 25] = [
    "NEXT without FOR", "Syntax error", "RETURN without GOSUB", "Out of DATA",
    "Illegal function call", "Overflow", "Out of memory", "Undefined line number",
    "Subscript out of range", "Redimensioned array", "Division by zero", "Illegal direct",
    "Type mismatch", "Out of string space", "String too long", "String formula too complex",
    "Can't CONTINUE", "Undefined user function", "Device I/O error", "Verify error", "No RESUME",
    "RESUME without error", "Unprintable error", "Missing operand", "Line buffer overflow",
];
/// From code 50.
#[rustfmt::skip]
const MSX_FILE_MESSAGES: [&str; 10] = [
    "FIELD overflow", "Internal error", "Bad file number", "File not found", "File already open",
    "Input past end", "Bad file name", "Direct statement in file", "Sequential I/O only",
    "File not OPEN",
];
/// From code 0, in steps of two.
#[rustfmt::skip]
const DRAGON_MESSAGES: [&str; 27] = [
    "NF", "SN", "RG", "OD", "FC", "OV", "OM", "UL", "BS", "DD", "/0", "ID", "TM", "OS", "LS", "ST",
    "CN", "UF", "FD", "AO", "DN", "IO", "FM", "NO", "IE", "DS", "NE",
];

impl Dialect {
    /// The message of an error code as a firmware's error hook receives it.
    pub fn error_message(self, code: u8) -> String {
        let code = usize::from(code);
        match (self, code) {
            (Self::Msx, 1..=25) => MSX_MESSAGES[code - 1].into(),
            (Self::Msx, 50..=59) => MSX_FILE_MESSAGES[code - 50].into(),
            (Self::Msx, _) => "Unprintable error".into(),
            (Self::Dragon, _) => {
                format!("?{} ERROR", DRAGON_MESSAGES.get(code / 2).unwrap_or(&"??"))
            }
        }
    }
}

/// Why a statement cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Error {
    NextWithoutFor,
    Syntax,
    ReturnWithoutGosub,
    OutOfData,
    IllegalFunctionCall,
    Overflow,
    OutOfMemory,
    UndefinedLine,
    BadSubscript,
    Redimensioned,
    DivisionByZero,
    IllegalDirect,
    TypeMismatch,
    OutOfStringSpace,
    StringTooLong,
    FormulaTooComplex,
    CannotContinue,
    UndefinedFunction,
    DeviceIo,
    NoResume,
    NothingToResume,
    MissingOperand,
    BadFileNumber,
    BadFileData,
    BadFileMode,
    BadFileName,
    FileAlreadyOpen,
    FileNotOpen,
    InputPastEnd,
    /// An error by the dialect's own code.
    Code(u8),
    /// The same from machine code, which has been past the hooks for errors.
    Raised(u8),
    /// The user broke in. No handler catches it.
    Break,
    /// The program needs something that this BASIC lacks; `Vm::lacking` has named it.
    Lacking,
    /// The rest of the tape lacks a file, for which a stock ROM would wait for ever.
    NotOnTape,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

impl From<NumberError> for Error {
    #[inline]
    fn from(error: NumberError) -> Self {
        match error {
            NumberError::Overflow => Self::Overflow,
            NumberError::DivisionByZero => Self::DivisionByZero,
            NumberError::IllegalFunctionCall => Self::IllegalFunctionCall,
            NumberError::Syntax => Self::Syntax,
        }
    }
}

impl Error {
    /// Its code in a dialect.
    pub fn code(self, dialect: Dialect) -> u8 {
        let (msx, dragon) = match self {
            Self::NextWithoutFor => (1, 0),
            Self::Syntax => (2, 2),
            Self::ReturnWithoutGosub => (3, 4),
            Self::OutOfData => (4, 6),
            Self::IllegalFunctionCall | Self::Break | Self::Lacking => (5, 8),
            Self::Overflow => (6, 10),
            Self::OutOfMemory => (7, 12),
            Self::UndefinedLine => (8, 14),
            Self::BadSubscript => (9, 16),
            Self::Redimensioned => (10, 18),
            Self::DivisionByZero => (11, 20),
            Self::IllegalDirect => (12, 22),
            Self::TypeMismatch => (13, 24),
            Self::OutOfStringSpace => (14, 26),
            Self::StringTooLong => (15, 28),
            Self::FormulaTooComplex => (16, 30),
            Self::CannotContinue => (17, 32),
            Self::UndefinedFunction => (18, 34),
            Self::DeviceIo | Self::NotOnTape => (19, 42),
            Self::NoResume => (21, 2),
            Self::NothingToResume => (22, 2),
            Self::MissingOperand => (24, 2),
            Self::BadFileNumber => (52, 40),
            Self::BadFileData => (13, 36),
            Self::BadFileMode => (5, 44),
            Self::BadFileName => (56, 8),
            Self::FileAlreadyOpen => (54, 38),
            Self::FileNotOpen => (59, 46),
            Self::InputPastEnd => (55, 48),
            Self::Code(code) | Self::Raised(code) => (code, code),
        };
        if dialect == Dialect::Msx { msx } else { dragon }
    }
}
