//! Random expressions.

use std::ops::{Deref, RangeInclusive};

use crate::random::Random;

/// Writes random BASIC in one dialect.
pub struct Writer {
    random: Random,
    pub msx: bool,
    /// How many times likelier than usual a mistake is.
    haste: usize,
}

impl Deref for Writer {
    type Target = Random;

    fn deref(&self) -> &Random {
        &self.random
    }
}

impl Writer {
    pub fn new(msx: bool, seed: u64) -> Self {
        Self { random: Random::new(seed), msx, haste: 1 }
    }

    /// The same, with a mistake in most lines.
    pub fn hasty(msx: bool, seed: u64) -> Self {
        Self { haste: 12, ..Self::new(msx, seed) }
    }

    /// Whether to make a mistake that is usually made once in `count` times.
    pub fn slips(&self, count: usize) -> bool {
        self.below(count) < self.haste
    }

    /// One of the choices that both dialects have, or of the MSX's own.
    pub fn either<'a>(&self, both: &'a str, msx: &'a str) -> &'a str {
        self.pick(if self.msx && self.one_in(2) { msx } else { both })
    }

    fn digits(&self, count: RangeInclusive<i32>) -> String {
        let set = self.pick("0123456789|0123456789|0123456789|09|059|99999994|00001").as_bytes();
        self.list(count, "", || char::from(set[self.below(set.len())]).into())
    }

    pub fn literal(&self) -> String {
        let longest = if self.msx { 16 } else { 11 };
        match self.below(20) {
            0..=5 => self.within(1..=12).to_string(),
            6 | 7 => self.within(0..=1000).to_string(),
            8 => self
                .pick("0|255|256|32767|32768|65535|65536|999999|1000000|.01|.1|.5|999999999|1E9")
                .into(),
            9..=12 => format!("{}.{}", self.digits(0..=3), self.digits(1..=4)),
            13 => format!("{}.{}", self.digits(0..=6), self.digits(0..=longest)),
            14 => self.digits(1..=longest),
            15 => {
                let widest = if self.one_in(6) { 4 * longest - 5 } else { 12 };
                let (letter, sign) = (self.either("E", "D"), self.pick("|+|-|-"));
                format!(
                    "{}.{}{letter}{sign}{}",
                    self.digits(1..=2),
                    self.digits(0..=8),
                    self.within(0..=widest)
                )
            }
            16 => format!("&H{:X} ", self.below(0x10000) >> self.below(12)),
            17 if self.msx && self.one_in(2) => format!("&B{:b}", self.below(300)),
            17 => format!("&O{:o}", self.below(0x10000) >> self.below(12)),
            _ => format!(
                "{}{}{}{}",
                self.digits(1..=4),
                self.pick("|."),
                self.digits(0..=1),
                self.either("", "!|#|#")
            ),
        }
    }

    pub fn variable(&self) -> String {
        match self.below(8) {
            0 => format!("{}({})", self.either("P|Q", "P%|Q!"), self.small(0..=10)),
            1 if self.one_in(3) => format!("M({},{})", self.small(0..=3), self.small(0..=2)),
            _ => self.either("A|B|C|X1|XY|XYZ", "A%|B%|A!|C!|B#").into(),
        }
    }

    pub fn text_variable(&self) -> String {
        if self.one_in(6) {
            format!("T$({})", self.small(0..=10))
        } else {
            self.either("A$|B$|C$|S1$", "A$|B$|S1$|S1|S").into()
        }
    }

    /// An argument that is mostly within `range`.
    pub fn small(&self, range: RangeInclusive<i32>) -> String {
        match self.below(15) {
            _ if self.slips(120) => self.number(1),
            _ if self.slips(120) => self.pick("-1|0|11|255|256|-.5|32768|70000|1/0").into(),
            0 => format!("{}.{}", self.within(range), self.within(0..=9)),
            _ => self.within(range).to_string(),
        }
    }

    /// An operand that mostly fits in 16 bits.
    fn integer(&self, depth: u32) -> String {
        match self.below(10) {
            0 => self.number(depth),
            1 | 2 => format!("({})", self.condition(depth)),
            3 => format!("{}.{}", self.within(-300..=300), self.within(0..=9)),
            4 | 5 => self.within(-32768..=32767).to_string(),
            _ => self.within(-9..=99).to_string(),
        }
    }

    pub fn condition(&self, depth: u32) -> String {
        let relation = self.pick("=|<>|<|>|<=|>=|=<|=>|><|< >");
        match self.below(6) {
            0 => format!("{}{relation}{}", self.text(depth), self.text(depth)),
            1 if depth > 0 => {
                let (left, right) = (self.condition(depth - 1), self.condition(depth - 1));
                format!("{left} {} {right}", self.pick("AND|OR|AND NOT"))
            }
            _ => format!("{}{relation}{}", self.number(depth), self.number(depth)),
        }
    }

    pub fn number(&self, depth: u32) -> String {
        if depth == 0 {
            return match self.below(10) {
                _ if self.slips(400) => self.text(0),
                0..=2 => self.variable(),
                3 => format!("-{}", self.literal()),
                _ => self.literal(),
            };
        }
        let depth = self.below(depth as usize) as u32;
        let number = || self.number(depth);
        match self.below(28) {
            0..=7 => format!("{}{}{}", number(), self.pick("+|-|*|+|-|*| + |*-|--"), number()),
            8 | 9 => {
                format!("{}/{}", number(), if self.one_in(4) { number() } else { self.literal() })
            }
            10 => format!("{}^{}", number(), self.pick("2|2|3|-1|-2|0|1|.5|1.5|(1/3)")),
            11 => format!("{}^{}", self.within(0..=12), self.small(-9..=18)),
            12 | 13 => format!("{}({})", self.pick("|-|+"), self.number(depth + 1)),
            14 => format!("({})", self.condition(depth)),
            15 | 16 => {
                let operator = self.either("AND|OR|AND NOT", "XOR|EQV|IMP|MOD|MOD|\\|\\");
                format!("{} {operator} {}", self.integer(depth), self.integer(depth))
            }
            17 => format!("{}({})", self.either("NOT", "CINT"), self.integer(depth)),
            18 | 19 => {
                format!("{}({})", self.either("INT|FIX|ABS|SGN", "CSNG|CDBL|INT|FIX"), number())
            }
            20 | 21 => format!("{}({})", self.pick("SIN|COS|TAN|ATN"), number()),
            22 if self.one_in(8) => {
                format!("{}({})", self.pick("SQR|LOG|EXP"), self.typed(number()))
            }
            22 => format!("{}(ABS({})+.001)", self.pick("SQR|LOG"), number()),
            23 => format!("EXP({}.{})", self.within(-20..=20), self.digits(0..=6)),
            24 => {
                format!("RND({})", if self.one_in(2) { self.pick("0|1").into() } else { number() })
            }
            25 if self.msx && self.one_in(3) => format!("FNC({},{})", number(), self.text(depth)),
            25 => format!("FN{}({})", self.pick("A|B"), number()),
            _ => self.measure(depth),
        }
    }

    /// Has the Dragon refuse a string before a function gets it. Otherwise the function first runs
    /// on what the last statement left in the accumulator, and may fail in another way.
    fn typed(&self, argument: String) -> String {
        if self.msx { argument } else { argument + "-0" }
    }

    /// A number from a string.
    fn measure(&self, depth: u32) -> String {
        let text = || self.text(depth);
        match self.below(7) {
            0 => format!("LEN({})", text()),
            1 => format!("ASC({}{})", text(), self.pick("+\"Z\"|+\"Z\"|+\"Z\"|")),
            2 => format!("VAL({})", text()),
            3 => format!("VAL(\"{}{}\")", self.pick("|-|+| |- "), self.literal()),
            4 => format!(
                "VAL(\"{}\")",
                self.list(1..=7, "", || self
                    .pick("1|2|0|95|.| |-|+|E|D|e|&|&H|&O|&B|F|%|!|#|,")
                    .into())
            ),
            5 => format!("INSTR({},{})", text(), self.text(0)),
            _ => {
                format!("INSTR({},{},\"{}\")", self.small(1..=5), text(), self.pick("|A|B|AB|1| "))
            }
        }
    }

    pub fn words(&self) -> String {
        self.list(0..=5, "", || self.pick("A|B|AB|XYZ|1|23| |.|-|TO|:|,|'").into())
    }

    pub fn text(&self, depth: u32) -> String {
        if depth == 0 {
            return match self.below(5) {
                _ if self.slips(400) => self.literal(),
                0 | 1 => self.text_variable(),
                _ => format!("\"{}\"", self.words()),
            };
        }
        let depth = self.below(depth as usize) as u32;
        let text = || self.text(depth);
        match self.below(14) {
            0..=3 => format!("{}+{}", text(), text()),
            4 | 5 => format!("{}$({},{})", self.pick("LEFT|RIGHT"), text(), self.small(0..=6)),
            6 => format!("MID$({},{})", text(), self.small(1..=6)),
            7 => format!("MID$({},{},{})", text(), self.small(1..=6), self.small(0..=4)),
            8 => format!("STR$({})", self.number(depth)),
            9 => format!("CHR$({})", self.within(32..=126)),
            10 => {
                format!("{}$({})", self.either("HEX", "OCT|BIN"), self.typed(self.small(0..=65535)))
            }
            11 => {
                format!("STRING$({},{})", self.small(0..=12), self.pick("42|65.5|\"AB\"|A$+\"-\""))
            }
            12 if self.msx => format!("SPACE$({})", self.small(0..=9)),
            13 if self.msx && self.one_in(2) => format!("FND$({})", text()),
            _ => format!("({})", text()),
        }
    }

    /// A numeric field of PRINT USING.
    pub fn field(&self) -> String {
        let marks = |count| self.list(count, "", || "#".into());
        let (sign, fill) = (self.pick("|||+"), self.pick("||||||**|$$|**$|$"));
        let whole = format!("{}{}", marks(0..=6), self.pick("|||#|,|,###"));
        let fraction = if self.one_in(3) { String::new() } else { format!(".{}", marks(0..=5)) };
        let (exponent, after) = (self.pick("|||^^^^"), self.pick("||||-|+"));
        let field = format!("{sign}{fill}{whole}{fraction}{exponent}{after}");
        // What the Dragon prints in these depends on what earlier numbers left in its buffer.
        let wide = sign.len() + fill.len() + whole.len() > 9 && !exponent.is_empty();
        let stale = wide && fraction.len() < 2 || matches!(&*field, "#" | "$#" | "$$");
        if stale && !self.msx { self.field() } else { field }
    }
}
