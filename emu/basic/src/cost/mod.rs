//! What the stock ROMs spend on each part of a program's work.
//!
//! `msx.tsv` and `dragon.tsv` give the cycles of each [`Cost`] and of each reserved word that starts
//! a statement or a function. What a table lacks is free. The `calibrate` example of `retick-emu`
//! measures a stock ROM and writes them.

mod numerals;

use std::sync::LazyLock;

pub(crate) use numerals::{formatting, in_field, numeral, overflowing};

use crate::Dialect;

macro_rules! costs {
    ($($(#[doc = $doc:literal])+ $name:ident,)*) => {
        /// A unit of work that is not a reserved word's own.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Cost {
            $($(#[doc = $doc])+ $name,)*
        }

        const NAMES: &[&str] = &[$(stringify!($name),)*];
    };
}

costs! {
    /// Starting a line.
    Line,
    /// Starting a statement, with the look at the keyboard.
    Statement,
    /// A space in the text.
    Space,
    /// A byte passed over by IF, ELSE, REM or DATA.
    Skip,
    /// The same, further, for a digit or a sign before the colon in ASCII.
    SkipSign,
    /// A space passed over.
    SkipSpace,
    /// An MSX number that a false IF passes over.
    SkipConstant,
    /// A statement that it passes over.
    SkipStatement,
    /// A false IF.
    IfFalse,
    /// A statement after THEN or ELSE, as against a line number or an IF's own GOTO.
    Branch,
    /// A line number that ON passes.
    OnPassed,
    /// An ON that takes a line.
    OnTaken,
    /// A line number after the one that it calls.
    OnLeft,
    /// A digit of a line number in the text.
    LineDigit,
    /// A byte of a GOSUB's line numbers, which RETURN passes over.
    ReturnSkip,
    /// A jump to a line.
    Jump,
    /// Starting the search for a line.
    LineSearch,
    /// A line passed in that search.
    LinePassed,
    /// Evaluating an expression or an argument.
    Expression,
    /// A pair of brackets.
    Brackets,
    /// A whole literal.
    Literal,
    /// An MSX literal that is a float.
    LiteralFloat,
    /// A decimal number in text that is an MSX float.
    NumeralFloat,
    /// A digit other than 0 of any decimal number in text.
    Digit,
    /// A 0.
    DigitZero,
    /// Either, further, after the first.
    DigitLater,
    /// Its exponent.
    Exponent,
    /// A decimal place or a negative power of ten in such a number.
    Place,
    /// A one bit of a Dragon number, for each of those.
    PlaceWeight,
    /// A positive power of ten in such a number.
    Power10,
    /// A literal after `&`.
    Radix,
    /// A digit of it.
    RadixDigit,
    /// A string literal.
    Quote,
    /// A character of it.
    QuoteCharacter,
    /// A character of a name after the first.
    NameCharacter,
    /// A name that ends in the sign of a type.
    Suffix,
    /// One that does not.
    NoSuffix,
    /// Reading a variable.
    Load,
    /// The same, further, for an MSX float.
    LoadFloat,
    /// The same, further, for a string.
    LoadText,
    /// A variable passed in the search for one.
    VariablePassed,
    /// Making a variable.
    Create,
    /// Making an array.
    CreateArray,
    /// A byte of the arrays moved up for a new variable.
    ArrayMoved,
    /// A byte moved down by ERASE.
    ArrayErased,
    /// A byte of either variable of SWAP.
    SwapByte,
    /// A byte of a new array.
    ArrayByte,
    /// Finding an array's element.
    Element,
    /// A second or later subscript of it.
    Subscript,
    /// A one bit of a subscript.
    SubscriptBit,
    /// A second or later one that is not 0, or comes before one that is not.
    SubscriptProduct,
    /// An array passed in the search for one.
    ArrayPassed,
    /// A letter or range of them in DEFINT and its kin.
    DefaultRange,
    /// A letter of it.
    DefaultLetter,
    /// A file that CLEAR or MAXFILES makes room for.
    FileBuffer,
    /// An open file that CLOSE closes.
    CloseFile,
    /// An assignment.
    Assign,
    /// The same, further, for an MSX float.
    AssignFloat,
    /// The same, further, for a string.
    AssignText,
    /// Converting an integer to a float.
    ToFloat,
    /// A significant bit of that integer.
    ToFloatBit,
    /// A decimal place of it, from the ten-thousands down to its last digit that is not 0.
    ToFloatPlace,
    /// Making a float of a word of the workspace.
    Unsigned,
    /// Converting a float to an integer.
    ToInteger,
    /// A bit by which it is shifted, or on the MSX a digit of it.
    ToIntegerBit,
    /// The same, further, for an address over 32767.
    HighAddress,
    /// Rounding to single precision.
    ToSingle,
    /// Unary minus.
    Negate,
    /// Any binary operator.
    Operator,
    /// The same, further, on MSX floats of which neither is a double.
    OperatorSingle,
    /// The same if one is.
    OperatorDouble,
    /// `+` or `-` on floats other than zero.
    Add,
    /// The same, further, if the second has the higher exponent.
    AddSwap,
    /// The same, further, if their exponents differ by an odd number.
    AddOdd,
    /// A place by which one is shifted. On the MSX, any number of them count as one.
    AddShift,
    /// A place by which their sum is shifted.
    AddLost,
    /// `+` or `-` on integers, further, if the result is too large for one.
    AddOver,
    /// `*` on integers.
    MultiplyInteger,
    /// The same done again in floats, as the product is too large.
    MultiplyOver,
    /// `*` on floats other than zero.
    Multiply,
    /// A one bit of the multiplier as it is stored.
    MultiplyOne,
    /// A significant byte of the multiplier.
    MultiplyByte,
    /// `/` of a float other than zero.
    Divide,
    /// A unit of the quotient's weight.
    DivideWeight,
    /// A significant byte of the divisor.
    DivisorByte,
    /// A significant byte of the quotient.
    DivideByte,
    /// The quotient's weight, for each significant byte of the divisor.
    DivideArea,
    /// `\` or MOD.
    DivideInteger,
    /// `^` by logarithms.
    Raise,
    /// `^` with a whole exponent on the MSX.
    RaiseWhole,
    /// The same, further, if an operand is a float, which is tested for being whole.
    RaiseTested,
    /// The same, further, if the base is not whole.
    RaiseFloat,
    /// A bit of that exponent.
    RaiseStep,
    /// `^` with a zero on either side.
    RaiseZero,
    /// A sum within an elementary function, further.
    SeriesSum,
    /// The same for a product.
    SeriesProduct,
    /// The same for a quotient.
    SeriesQuotient,
    /// RND, further, for a negative argument.
    RandomSeed,
    /// The same for zero.
    RandomZero,
    /// The same for a positive one.
    RandomRange,
    /// A comparison.
    Compare,
    /// The same, further, for strings.
    CompareText,
    /// AND, OR, XOR, EQV or IMP.
    Logic,
    /// Joining two strings.
    Join,
    /// Making a string.
    NewText,
    /// A character copied.
    TextByte,
    /// A character of a string that repeats one.
    FillByte,
    /// A character that two strings have in common at their start.
    CompareByte,
    /// A place that INSTR tries.
    SearchByte,
    /// A character that matches there.
    SearchMatch,
    /// A collection of garbage.
    Collect,
    /// A string that it keeps.
    CollectKept,
    /// A byte of that string.
    CollectByte,
    /// A variable that is no string, looked at once for each string kept.
    CollectPassed,
    /// A string variable looked at, which happens as often.
    CollectVisit,
    /// The same for an element of an array.
    CollectElement,
    /// Either, further, if it is not empty.
    CollectHeld,
    /// An array looked at, which happens as often.
    CollectArray,
    /// An open loop that FOR looks at.
    ForOpen,
    /// FOR, further, for an MSX float.
    ForFloat,
    /// A variable after NEXT.
    NextName,
    /// A second or later one.
    NextMore,
    /// NEXT, further, for an MSX single.
    NextSingle,
    /// NEXT, further, for an MSX double.
    NextFloat,
    /// The NEXT that ends a loop.
    NextLast,
    /// An item of PRINT.
    PrintItem,
    /// A comma or semicolon in PRINT.
    PrintSeparator,
    /// PRINT @.
    PrintAt,
    /// A WIDTH that changes the width.
    NewWidth,
    /// A character printed, beyond the kernel's own time.
    PrintCharacter,
    /// The same for a control code.
    PrintControl,
    /// Either, further, on a file.
    PrintToFile,
    /// A row of the screen scrolled, beyond the kernel's own time.
    Scroll,
    /// The same, further, for each column of the MSX's width over 15.
    ScrollColumn,
    /// The same for each row that an escape sequence moves.
    RowMovedColumn,
    /// A row that one erases.
    RowErased,
    /// Clearing SCREEN 0 on the MSX, beyond the kernel's own time.
    ClearText,
    /// The same in SCREEN 1.
    ClearText1,
    /// The same for a graphics screen.
    ClearGraphics,
    /// The same for SCREEN 3.
    ClearBlocks,
    /// A character drawn through GRP:, beyond the kernel's own time.
    PrintGraphic,
    /// The same, further, if it is not a space.
    PrintGraphicInk,
    /// The same, further, in SCREEN 3.
    PrintGraphicBlocks,
    /// Turning zero into text.
    FormatZero,
    /// The same for any other number.
    FormatFloat,
    /// The same, further, for an MSX integer.
    FormatInteger,
    /// The same, further, for a fraction on the Dragon.
    FormatFraction,
    /// A digit of that text on the MSX.
    FormatDigit,
    /// A unit that is counted to find a digit.
    FormatCount,
    /// A power of ten by which the float is scaled down first.
    FormatTenth,
    /// A power of ten by which the float is scaled up first.
    FormatScale,
    /// A digit of HEX$, OCT$ or BIN$.
    RadixShown,
    /// A significant bit of its argument.
    RadixBit,
    /// A line that LIST shows.
    ListLine,
    /// A byte of it.
    ListByte,
    /// A line number that the MSX shows in LIST or after TRON.
    LineShown,
    /// A line that RENUM looks at.
    RenumberLine,
    /// A byte of it.
    RenumberByte,
    /// A line number in it.
    RenumberJump,
    /// A reserved word in it.
    ListWord,
    /// A word passed in the search for its name, or on the MSX a letter of the alphabet.
    ListWordPassed,
    /// A field of PRINT USING.
    UsingField,
    /// The same, further, for a number other than zero.
    UsingNumber,
    /// The same for zero.
    UsingZero,
    /// A character of the format outside the fields.
    UsingLiteral,
    /// A character of a number in it.
    UsingCharacter,
    /// A digit of the Dragon's nine that it leaves out.
    UsingDropped,
    /// The same, further, if that digit or a later one is not 0.
    UsingRounded,
    /// An item of READ or INPUT.
    ReadItem,
    /// A byte passed in the search for DATA.
    DataSearch,
    /// An MSX number passed in that search.
    DataConstant,
    /// A statement passed in that search.
    DataStatement,
    /// A call of a function that DEF FN defined, for each argument.
    Parameter,
    /// INT or FIX, further, for a float.
    FunctionFloat,
    /// A bit by which the Dragon shifts that float.
    FunctionShift,
    /// A pair of coordinates.
    Coordinates,
    /// A colour that is given.
    Colour,
    /// Finding a single pixel on the MSX.
    Locate,
    /// A pixel or part of a byte drawn in SCREEN 2 or a two-colour PMODE.
    Plot,
    /// The same in SCREEN 3 or a four-colour PMODE.
    PlotBlock,
    /// The same, further, if it brings a new colour to its byte.
    PlotColour,
    /// A line; on the Dragon, one that slopes.
    LineStart,
    /// A pixel along its longer side.
    LineStep,
    /// A pixel along its shorter side.
    LineTurn,
    /// A row that it crosses.
    LineRow,
    /// An upright line on the Dragon.
    Column,
    /// A row of a filled box, or a level line on the Dragon.
    BoxRow,
    /// A pixel of a run, where they are drawn one by one.
    RunPixel,
    /// A whole byte of a run.
    RunByte,
    /// Part of a byte at either end of one, in SCREEN 2.
    RunEnd,
    /// A row that PAINT searches.
    PaintRow,
    /// A pixel of border that it passes.
    PaintBorder,
    /// A run that it paints.
    PaintStroke,
    /// A pixel of it, going right.
    PaintRight,
    /// The same, going left.
    PaintLeft,
    /// Either, in SCREEN 3.
    PaintBlock,
    /// Eight points of an MSX circle, or a side of a Dragon's.
    CircleStep,
    /// The same, further, for an MSX ellipse.
    CircleScaled,
    /// A point of an MSX circle that is within its arc.
    CirclePoint,
    /// An angle of an arc, or a Dragon circle's ratio.
    CircleAngle,
    /// An MSX circle's ratio.
    CircleAspect,
    /// The same, further, if it is over 1.
    CircleTall,
    /// A command of DRAW.
    DrawCommand,
    /// The same, further, if it moves the pen.
    DrawMove,
    /// The same, further, if it moves by steps.
    DrawRelative,
    /// The same, further, under a scale.
    DrawScaled,
    /// A unit of that scale.
    DrawScale,
    /// SCREEN 0.
    Screen0,
    /// SCREEN 1.
    Screen1,
    /// SCREEN 2.
    Screen2,
    /// SCREEN 3.
    Screen3,
    /// COLOR, further, in SCREEN 1.
    ColourTable,
    /// Moving a table of the screen that is shown.
    BaseInUse,
    /// Setting the size of sprites.
    SpriteSize,
    /// A byte of a sprite's pattern that is written.
    SpriteByte,
    /// Reading a pattern.
    SpriteRead,
    /// A byte of it.
    SpriteByteRead,
    /// The colour or pattern in PUT SPRITE.
    SpriteOption,
    /// The mode or page in PMODE.
    MoveScreen,
    /// A byte that PCLS clears.
    ClearByte,
    /// A byte of the program that PCLEAR moves.
    ProgramByte,
    /// A row of GET or PUT.
    RectangleRow,
    /// A whole byte that either copies.
    RectangleByte,
    /// A byte of the array that GET clears first.
    RectangleClear,
    /// A bit that GET takes.
    GetBit,
    /// The same, further, if it is set.
    GetOne,
    /// A bit that PUT places.
    PutBit,
    /// The same, further, unless it can only stay as it is.
    PutWritten,
    /// A character of a DRAW or PLAY string, other than the next two.
    MacroCharacter,
    /// A space in it.
    MacroSpace,
    /// A digit in it.
    MacroDigit,
    /// A variable named in it.
    MacroVariable,
    /// An error that the program handles.
    Catch,
    /// A byte that RESUME NEXT passes over.
    ResumeSkip,
    /// An error or a STOP.
    Error,
    /// A message passed in the search for an MSX error's.
    ErrorPassed,
    /// Coming back to the prompt.
    Prompt,
    /// The same, further, after the last line.
    RunOff,
    /// A command of PLAY.
    PlayCommand,
    /// A string of PLAY on the MSX.
    PlayVoice,
    /// The same, further, for a note or a rest.
    PlayNote,
    /// A byte that PLAY queues on the MSX.
    PlayByte,
    /// Drawing the row of function keys.
    KeyRow,
    /// A key of KEY LIST.
    KeyListed,
    /// Reading the touch pad.
    TouchPad,
    /// Calling the handler of an event.
    Event,
    /// ON, OFF or STOP for a trap.
    Switch,
    /// Giving a trap its handler.
    Handler,
}

/// How many characters two strings have in common at their start.
#[inline]
pub(crate) fn in_common(left: &[u8], right: &[u8]) -> u32 {
    left.iter().zip(right).take_while(|(left, right)| left == right).count() as u32
}

/// The number of items: each [`Cost`], and then each token.
pub(crate) const ITEMS: usize = NAMES.len() + 256;

/// A row of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Item(pub u16);

impl From<Cost> for Item {
    #[inline]
    fn from(cost: Cost) -> Self {
        Self(cost as u16)
    }
}

impl Item {
    /// The item of a reserved word, given its one or two bytes.
    pub fn of_token(token: &[u8]) -> Self {
        let code = token[token.len() - 1] & if token.len() == 2 { 0x7F } else { 0xFF };
        Self(NAMES.len() as u16 + u16::from(code))
    }

    /// Its name in a table.
    pub fn name(self, dialect: Dialect) -> Option<&'static str> {
        let Some(code) = usize::from(self.0).checked_sub(NAMES.len()) else {
            return Some(NAMES[usize::from(self.0)]);
        };
        let token = [0xFF, code as u8 | 0x80];
        dialect.keyword(&token[code >> 7..]).map(|(word, _)| word)
    }
}

/// A row of the cost table, and how often it has been charged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Work {
    /// The row's name.
    pub name: &'static str,
    /// What it costs each time.
    pub cycles: u32,
    /// How many times.
    pub count: u64,
}

/// The cycles of each item.
pub(crate) type Table = [u32; ITEMS];

fn read(dialect: Dialect, text: &str) -> Table {
    let rows: std::collections::BTreeMap<_, _> =
        text.lines().filter_map(|row| row.split_once('\t')).collect();
    std::array::from_fn(|index| {
        let cycles = Item(index as u16).name(dialect).and_then(|name| rows.get(name));
        cycles.map_or(0, |cycles| cycles.parse().expect("a whole number of cycles"))
    })
}

impl Dialect {
    /// The text of the cost table, which is part of the built-in firmware's identity.
    pub fn cost_table(self) -> &'static str {
        match self {
            Self::Msx => include_str!("msx.tsv"),
            Self::Dragon => include_str!("dragon.tsv"),
        }
    }

    pub(crate) fn costs(self) -> &'static Table {
        static MSX: LazyLock<Table> =
            LazyLock::new(|| read(Dialect::Msx, Dialect::Msx.cost_table()));
        static DRAGON: LazyLock<Table> =
            LazyLock::new(|| read(Dialect::Dragon, Dialect::Dragon.cost_table()));
        match self {
            Self::Msx => &MSX,
            Self::Dragon => &DRAGON,
        }
    }
}
