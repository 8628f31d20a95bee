//! Compiles the program in guest RAM to operations that can be suspended anywhere.
//!
//! The text in RAM stays the program: each statement checks its own bytes before it runs, and the
//! whole is compiled again if they were POKEd. An error in the text becomes an operation that
//! raises it when it is reached.

mod expression;
mod fragment;
pub(crate) mod op;
mod parser;
mod want;

use std::ops::Range;

pub(crate) use fragment::Fragment;
use op::{After, Op, Pc, Skipped, Statement};
pub(crate) use parser::Compiler;
pub(crate) use want::{Known, Want};

use crate::cost::Cost;
use crate::error::Error;
use crate::language;
use crate::memory::Ram;
use crate::memory::tables::Name;
use crate::number::Number;
use crate::text::tokens::{Piece, tag};

/// The line number of a direct command.
pub(crate) const DIRECT: u16 = u16::MAX;

/// A line of the program.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    pub number: u16,
    /// The address of its link.
    pub address: u16,
    pub pc: Pc,
}

/// A function that a DEF FN statement defines.
#[derive(Clone, Debug)]
pub(crate) struct Function {
    /// The address of its text, which its variable holds.
    pub address: u16,
    pub parameters: Vec<op::Slot>,
    pub body: Pc,
    /// The body's cycles that do not depend on any value.
    pub cost: u32,
}

/// A compiled program and direct line. Clones of a machine share it, until one appends a fragment.
#[derive(Clone, Debug, Default)]
pub(crate) struct Code {
    pub ops: Vec<Op>,
    pub numbers: Vec<Number>,
    pub names: Vec<Name>,
    pub functions: Vec<Function>,
    pub lines: Vec<Line>,
    /// Whether POKEs or a doctored file have left the line numbers out of order.
    disordered: bool,
    /// The bytes that the statements were compiled from.
    pub text: Vec<u8>,
    /// The address and operation of each statement and end that a run can go on from, by address.
    starts: Vec<(u16, Pc)>,
    /// The parts of each [`Statement::cost`], each with the operation that it comes before.
    charges: Vec<(Pc, u32)>,
    /// Whether each statement is first offered to the hook for that.
    pub hooked: bool,
    /// The fragments that have been appended, innermost last.
    marks: Vec<fragment::Mark>,
}

impl Code {
    /// Compiles the program, and the direct line at `direct`. With `counting`, costs stay apart.
    pub fn new(ram: Ram, direct: u16, counting: bool) -> Self {
        let mut compiler = Compiler::new(ram, counting);
        compiler.code.hooked = ram.is_hooked(ram.dialect.statement_hooks()[1]);
        let mut end = ram.word(ram.workspace().program);
        for line in ram.lines() {
            let (number, address) = (line.number, line.address);
            compiler.code.lines.push(Line { number, address, pc: compiler.pc() });
            compiler.line(number, address + 4, line.tokens);
            end = address + line.tokens.len() as u16 + 5;
        }
        compiler.end(end);
        let text = ram.slice(direct, 320);
        let len = ram.dialect.line_len(text);
        compiler.line(DIRECT, direct, &text[..len]);
        compiler.end(direct.saturating_add(len as u16 + 1));
        let mut code = compiler.code;
        code.starts.sort_unstable();
        code.disordered = !code.lines.is_sorted_by_key(|line| line.number);
        code.link();
        code
    }

    /// Finds the line of each GOTO and GOSUB.
    fn link(&mut self) {
        let mut from = DIRECT;
        for index in 0..self.ops.len() {
            match self.ops[index] {
                Op::Statement(statement) => from = statement.line,
                Op::Goto(target) | Op::Gosub(target) => {
                    let Some((line, passed)) = self.search(from, target.number) else { continue };
                    if let Op::Goto(target) | Op::Gosub(target) = &mut self.ops[index] {
                        target.pointer = line.address.wrapping_sub(1);
                        (target.pc, target.passed) = (line.pc, passed);
                    }
                }
                _ => {}
            }
        }
    }

    /// A line, and how many the stock ROM passes to find it: it looks on from the line `from` if
    /// the number is higher, and otherwise from the start.
    pub fn search(&self, from: u16, number: u16) -> Option<(Line, u16)> {
        let lower = |line: &Line| line.number < number;
        let index = match self.disordered {
            false => self.lines.partition_point(lower),
            true => self.lines.iter().take_while(|line| lower(line)).count(),
        };
        let line = self.lines.get(index).filter(|line| line.number == number)?;
        let behind = |line: &Line| from < number && line.number <= from;
        Some((*line, index.saturating_sub(self.lines.partition_point(behind)) as u16))
    }

    /// The cycles that a statement is charged at its start for what comes after this operation.
    pub fn cost_after(&self, pc: Pc) -> u32 {
        let is_start = |op: &Op| matches!(op, Op::Statement(_) | Op::Spend(_) | Op::End);
        let rest = self.ops.iter().skip(pc as usize + 1).take_while(|op| !is_start(op)).count();
        let later = &self.charges[self.charges.partition_point(|&(before, _)| before <= pc)..];
        let own = later.iter().take_while(|&&(before, _)| before <= pc + 1 + rest as Pc);
        own.map(|&(_, cycles)| cycles).fold(0, u32::saturating_add)
    }

    /// Whether a line's number is stored at this address. No statement checks those bytes.
    #[inline]
    pub fn has_line_number_at(&self, address: u16) -> bool {
        if self.lines.last().is_none_or(|last| address.saturating_sub(last.address) > 3) {
            return false;
        }
        let index = self.lines.partition_point(|line| line.address < address);
        self.lines[..index].last().is_some_and(|line| matches!(address - line.address, 2 | 3))
    }

    /// The first statement or end at or after an address.
    pub fn at_address(&self, address: u16) -> Pc {
        let index = self.starts.partition_point(|&(start, _)| start < address);
        self.starts.get(index).map_or(self.ops.len() as Pc - 1, |&(_, pc)| pc)
    }

    /// The address of the first statement or end at or after an operation.
    pub fn address_of(&self, pc: Pc) -> u16 {
        let start = |(op, pc): (&Op, Pc)| match *op {
            Op::Statement(Statement { after: After::Branch, .. }) => None,
            Op::Statement(statement) => Some(statement.address),
            Op::End => self.starts.iter().find(|start| start.1 == pc).map(|start| start.0),
            _ => None,
        };
        self.ops.iter().skip(pc as usize).zip(pc..).find_map(start).unwrap_or_default()
    }
}

impl<'a> Compiler<'a> {
    fn end(&mut self, address: u16) {
        self.code.starts.push((address, self.pc()));
        self.emit(Op::End);
    }

    fn line(&mut self, number: u16, address: u16, tokens: &'a [u8]) {
        (self.line, self.base, self.tokens, self.at) = (number, address, tokens, 0);
        // The IFs that have met no ELSE, and the jumps that go to the next line.
        let (mut open, mut onward) = (Vec::new(), Vec::new());
        let mut after = After::LineNumber;
        loop {
            self.begin(after);
            language::extensions::before_statement(self);
            let outcome = if after == After::Colon && self.eat("ELSE") {
                self.charge_skipping_line();
                onward.push((self.emit(Op::Jump(0)), 0));
                if let Some(branch) = open.pop().flatten() {
                    self.land(branch);
                }
                Ok(true)
            } else if self.eat_word("IF") {
                self.condition().map(|branch| open.push(Some((branch, self.at)))).map(|()| true)
            } else {
                self.statement(after).map(|()| false)
            };
            let branches = outcome.unwrap_or_else(|error| {
                self.emit(Op::Fail(error));
                self.at = self.start;
                self.skip_statement();
                false
            });
            if !branches {
                // An IF that cannot run still has its ELSE.
                let passed = self.dialect.pieces(&tokens[self.start..self.at]);
                open.extend(
                    passed.filter(|(piece, _)| *piece == Piece::Keyword("IF")).map(|_| None),
                );
            }
            self.seal();
            after = if branches { After::Branch } else { After::Colon };
            if !branches && self.at >= tokens.len() {
                break;
            }
            self.at += usize::from(!branches);
        }
        open.into_iter().flatten().chain(onward).for_each(|branch| self.land(branch));
    }

    fn begin(&mut self, after: After) {
        let (address, text) = (self.address(), self.code.text.len() as u32);
        if after != After::Branch {
            self.code.starts.push((address, self.pc()));
        }
        let statement = Statement { after, len: 0, address, line: self.line, text, cost: 0 };
        (self.head, self.stuck) = (self.emit(Op::Statement(statement)), false);
        self.payer = self.head;
        (self.start, self.checked, self.arguments) = (self.at, usize::MAX, 0);
        self.charge(Cost::Line, u32::from(after == After::LineNumber));
        self.charge(Cost::Statement, u32::from(after != After::Branch));
    }

    /// Starts a part of the statement that is paid for only if it is reached.
    pub(crate) fn run_on(&mut self) {
        self.seal();
        self.begin(After::Branch);
    }

    /// Keeps a copy of the bytes on which the statement depends.
    fn seal(&mut self) {
        let start = self.start;
        let len = (self.at.min(self.checked) - start).min(255);
        self.code.text.extend(&self.tokens[start..start + len]);
        if let Op::Statement(statement) = &mut self.code.ops[self.head as usize] {
            statement.len = len as u8;
        }
    }

    /// Makes a jump, given with its place in the line, come here.
    pub(crate) fn land(&mut self, (jump, from): (Pc, usize)) {
        let here = self.pc();
        self.code.ops[jump as usize] = match self.code.ops[jump as usize] {
            Op::Unless(..) => Op::Unless(here, self.skipped(from..self.at)),
            _ => Op::Jump(here),
        };
    }

    /// What lies in a part of the line, as far as a typed line could reach.
    fn skipped(&self, part: Range<usize>) -> Skipped {
        let (mut skipped, text) = (Skipped::default(), &self.tokens[part]);
        for (piece, place) in self.dialect.pieces(&text[..text.len().min(320)]) {
            match piece {
                Piece::Constant(_) => skipped.constants = skipped.constants.saturating_add(1),
                Piece::Character(b':') => skipped.statements = skipped.statements.saturating_add(1),
                _ => skipped.count(&text[place]),
            }
        }
        skipped
    }

    /// Charges for passing over a part of the line.
    fn charge_skipping(&mut self, part: Range<usize>) {
        self.skipped(part).work().into_iter().for_each(|(cost, count)| self.charge(cost, count));
    }

    /// The same for the rest of the line.
    pub(crate) fn charge_skipping_line(&mut self) {
        self.charge_skipping(self.at..self.tokens.len());
    }

    /// The same for what has been read since this address.
    pub(crate) fn charge_skipping_from(&mut self, address: u16) {
        self.charge_skipping(address.wrapping_sub(self.base).into()..self.at);
    }

    /// The rest of an IF, up to the statement or line number that follows it.
    fn condition(&mut self) -> Result<Pc, Error> {
        if self.is_msx() {
            self.typed_expression()?;
            self.eat(",");
        } else {
            self.argument(Want::Number)?;
        }
        // The MSX takes GOTO for THEN, so that any statement may follow it.
        if !(self.eat("THEN") || if self.is_msx() { self.eat("GOTO") } else { self.sees("GO") }) {
            return Err(Error::Syntax);
        }
        Ok(self.emit(Op::Unless(0, Skipped::default())))
    }

    fn statement(&mut self, after: After) -> Result<(), Error> {
        if after == After::Branch && self.sees_line_number() {
            return language::flow::goto(self);
        }
        let before = self.tokens[..self.at].trim_ascii_end().last();
        let follows = |word| before == Some(&self.dialect.token(word));
        self.charge(
            Cost::Branch,
            u32::from(after == After::Branch && (follows("THEN") || follows("ELSE"))),
        );
        if !self.at_end() {
            language::statement(self)?;
        }
        if self.at_end() { Ok(()) } else { self.stray_text() }
    }

    /// Text after a whole statement. The MSX's RESUME NEXT goes on from its second byte, and so
    /// misses a quote or REM that opens it.
    fn stray_text(&mut self) -> Result<(), Error> {
        let mut pieces = self.dialect.pieces(self.rest());
        let opens = matches!(pieces.next(), Some((Piece::Verbatim | Piece::Keyword("REM"), _)));
        // A false IF must still find its ELSE, with the quotes as they are.
        if !self.is_msx() || !opens || pieces.any(|(piece, _)| piece == Piece::Keyword("ELSE")) {
            return Err(Error::Syntax);
        }
        self.emit(Op::Fail(Error::Syntax));
        self.advance(1);
        self.skip_statement();
        Ok(())
    }

    /// Moves to the colon or the end of line that ends the statement, and counts the bytes passed.
    pub(crate) fn skip_statement(&mut self) -> u32 {
        let mut pieces = self.dialect.pieces(self.rest());
        let colon = pieces.find(|(piece, _)| *piece == Piece::Character(b':'));
        let len = colon.map_or(self.rest().len(), |(_, place)| place.start);
        let operand =
            |(piece, _): &(Piece, _)| matches!(piece, Piece::Constant(tag::LINE | tag::POINTER));
        if let Some((_, place)) = self.dialect.pieces(&self.rest()[..len]).find(operand) {
            self.checked = self.checked.min(self.at + place.start);
        }
        self.at += len;
        len as u32
    }
}
