//! The operations that a program is compiled to. They work on a stack of values.

use super::Want;
use crate::Dialect;
use crate::cost::{Cost, Item};
use crate::error::{Error, Result};
use crate::memory::tables::Descriptor;
use crate::vm::{Flow, Vm};

/// A statement or function written in Rust. Its arguments are the top of the stack.
pub(crate) type Native = fn(&mut Vm) -> Result<Flow>;

/// The index of an operation.
pub(crate) type Pc = u32;

/// The index of a name among those that the program uses.
pub(crate) type Slot = u16;

/// What comes before a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum After {
    LineNumber,
    Colon,
    /// THEN or ELSE. The statement runs on from its IF, with no look at the keyboard.
    Branch,
}

/// The start of a statement.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Statement {
    pub after: After,
    /// How many of its bytes must still be as they were compiled.
    pub len: u8,
    pub address: u16,
    pub line: u16,
    /// Where the code's copy of those bytes starts.
    pub text: u32,
    /// The cycles that do not depend on any value.
    pub cost: u32,
}

/// A line that a statement names.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub number: u16,
    /// The address of the MSX's operand, which it turns into a pointer on first use.
    pub operand: u16,
    /// That pointer.
    pub pointer: u16,
    /// The lines that the search passes.
    pub passed: u16,
    /// The line's first statement, or `Pc::MAX`.
    pub pc: Pc,
}

impl Target {
    /// A gap in the list of an MSX's ON.
    pub const ABSENT: Self =
        Self { number: u16::MAX, operand: 0, pointer: 0, passed: 0, pc: Pc::MAX };
}

/// Text that is passed over, as by a false IF.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Skipped {
    /// The bytes that are not spaces or part of an MSX number.
    pub bytes: u16,
    /// Those of them that come before the colon in ASCII.
    pub signs: u8,
    pub spaces: u8,
    pub constants: u8,
    pub statements: u8,
}

impl Skipped {
    /// Counts bytes that are not an MSX number.
    pub fn count(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.bytes += u16::from(byte != b' ');
            self.signs = self.signs.saturating_add((b'!'..b':').contains(&byte).into());
            self.spaces = self.spaces.saturating_add((byte == b' ').into());
        }
    }

    #[inline(always)]
    pub fn work(self) -> [(Cost, u32); 5] {
        [
            (Cost::Skip, self.bytes.into()),
            (Cost::SkipSign, self.signs.into()),
            (Cost::SkipSpace, self.spaces.into()),
            (Cost::SkipConstant, self.constants.into()),
            (Cost::SkipStatement, self.statements.into()),
        ]
    }
}

/// A binary operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Raise,
    DivideWhole,
    Modulo,
    And,
    Or,
    Xor,
    Eqv,
    Imp,
    /// Bits 0, 1 and 2 say whether it holds for less, equal and greater.
    Compare(u8),
}

impl Operator {
    /// What its left operand must be before the right one is read, if that is settled.
    pub fn wants(self, dialect: Dialect) -> Option<Want> {
        use Operator::*;
        match self {
            Add | Compare(_) => None,
            DivideWhole | Modulo | And | Or | Xor | Eqv | Imp if dialect == Dialect::Msx => {
                Some(Want::Integer)
            }
            _ => Some(Want::Number),
        }
    }
}

/// An operation.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Op {
    Statement(Statement),
    /// The end of the program or of the direct line.
    End,
    /// An error that was found while compiling.
    Fail(Error),
    /// Pays for a later part of a statement.
    Spend(u32),
    /// Counts work. Only calibration keeps these apart from [`Statement::cost`].
    Count(Item, u32),

    /// Pushes one of the code's constants.
    Number(u32),
    /// Pushes a string of the program's text.
    Text(Descriptor),
    /// Pushes the mark of an argument that was left out.
    Missing,
    /// Pushes a variable's value.
    Load(Slot),
    /// Pushes a variable's place, and makes the variable if need be.
    Place(Slot),
    /// Replaces this many subscripts with an element's value.
    LoadElement(Slot, u8),
    /// Replaces this many subscripts with an element's place.
    PlaceElement(Slot, u8),
    /// Pushes an argument of the MSX function being evaluated or, if none has this name, a variable.
    Parameter(Slot),
    /// Looks at the top value.
    Check(Want),
    /// Pops a value and a place.
    Store,
    Negate,
    /// Combines the top two values.
    Binary(Operator),
    /// Combines the top value with one of the code's constants.
    BinaryNumber(Operator, u32),
    /// Combines the top value with a variable's.
    BinaryLoad(Operator, Slot),
    /// Calls Rust with this many arguments.
    Call(Native, u8),

    Jump(Pc),
    /// Pops a value. If it is zero, passes over some text and jumps.
    Unless(Pc, Skipped),
    Goto(Target),
    Gosub(Target),
    Return,
    /// Pops a value, and goes to one of this many operations that follow, or past them.
    On(u8),
    /// Steps the innermost loop, or that of the place that it pops.
    Next {
        named: bool,
    },
}
