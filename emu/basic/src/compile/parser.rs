//! What a statement or function uses to read its text and to say what it does.

use super::op::{Native, Op, Pc, Skipped, Slot, Statement, Target};
use super::{Code, Known};
use crate::Dialect;
use crate::cost::{Cost, Item};
use crate::error::{Error, Result};
use crate::memory::Ram;
use crate::memory::tables::Name;
use crate::number::Number;
use crate::text::tokens::tag;

/// A place in a line's tokens, and the code so far.
///
/// Words and signs are named by their text, as in `eat("STEP")`, `eat("=")` and `expect(",")`,
/// whether the dialect tokenises them or not. Spaces are skipped.
pub(crate) struct Compiler<'a> {
    pub dialect: Dialect,
    pub(crate) code: Code,
    /// The parameters of the MSX function whose body this is.
    pub(crate) parameters: Vec<Slot>,
    pub(super) ram: Ram<'a>,
    counting: bool,
    slots: std::collections::BTreeMap<([u8; 2], u16), Slot>,
    pub(super) line: u16,
    /// The address of `tokens`.
    pub(super) base: u16,
    pub(super) tokens: &'a [u8],
    pub(super) at: usize,
    /// Where in `tokens` this statement starts.
    pub(super) start: usize,
    /// The operation that starts this statement.
    pub(super) head: Pc,
    /// The operation that pays for what is being read.
    pub(super) payer: Pc,
    /// Where the statement's bytes start to be ones that may change under it.
    pub(super) checked: usize,
    /// The values pushed for the next [`Compiler::call`].
    pub(super) arguments: u8,
    /// Whether a space comes next that the MSX fails to skip, as after a binary literal. Most
    /// statements get past it once they have their argument, and so does whatever wants a byte.
    pub(super) stuck: bool,
    /// How deep expressions are nested here.
    pub(crate) depth: u8,
}

/// Reading.
impl<'a> Compiler<'a> {
    pub(super) fn new(ram: Ram<'a>, counting: bool) -> Self {
        Self {
            dialect: ram.dialect,
            code: Code::default(),
            parameters: Vec::new(),
            ram,
            counting,
            slots: Default::default(),
            line: 0,
            base: 0,
            tokens: &[],
            at: 0,
            start: 0,
            head: 0,
            payer: 0,
            checked: 0,
            arguments: 0,
            stuck: false,
            depth: 0,
        }
    }

    pub fn is_msx(&self) -> bool {
        self.dialect == Dialect::Msx
    }

    /// Whether this is a command typed at the prompt.
    pub fn is_direct(&self) -> bool {
        self.line == super::DIRECT
    }

    /// The address of what comes next.
    pub fn address(&self) -> u16 {
        self.base.wrapping_add(self.at as u16)
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        &self.tokens[self.at..]
    }

    /// The rest of the line, from its next byte that is not a space.
    pub fn ahead(&mut self) -> &'a [u8] {
        let spaces = self
            .rest()
            .iter()
            .take_while(|&&byte| self.dialect.is_blank(byte) && !self.stuck)
            .count();
        self.charge(Cost::Space, spaces as u32);
        self.at += spaces;
        self.rest()
    }

    /// Passes bytes that [`Compiler::ahead`] showed.
    pub fn advance(&mut self, len: usize) {
        self.at += len;
    }

    /// Passes bytes that nothing is compiled from, so that a POKE may change them freely.
    pub fn ignore(&mut self, len: usize) {
        self.checked = self.checked.min(self.at);
        let mut skipped = Skipped::default();
        skipped.count(&self.rest()[..len]);
        skipped.work().into_iter().for_each(|(cost, count)| self.charge(cost, count));
        self.at += len;
    }

    /// The reserved word that comes next, if one does.
    pub fn word(&mut self) -> Option<&'static str> {
        let text = self.ahead();
        self.dialect.keyword(text).map(|(word, _)| word)
    }

    /// The length of `word`, if it comes next.
    fn next_is(&mut self, word: &str) -> Option<usize> {
        let text = self.ahead();
        match self.dialect.keyword(text) {
            Some((found, len)) => (found == word).then_some(len),
            None if !text.starts_with(word.as_bytes()) => None,
            // After a name, the Dragon leaves a reserved word as letters, and then does not know it.
            None => (word.len() == 1 || !self.dialect.reserves(word)).then_some(word.len()),
        }
    }

    /// Whether this word, sign or run of letters comes next.
    pub fn sees(&mut self, word: &str) -> bool {
        self.next_is(word).is_some()
    }

    /// Passes this word, sign or run of letters if it comes next.
    pub fn eat(&mut self, word: &str) -> bool {
        self.next_is(word).map(|len| self.at += len).is_some()
    }

    /// Passes all of these or none, as in `eat_all(&["INT", "ER", "VAL"])`.
    pub fn eat_all(&mut self, words: &[&str]) -> bool {
        self.ahead();
        let start = self.at;
        let all = words.iter().all(|word| self.eat(word));
        self.at = if all { self.at } else { start };
        all
    }

    /// Passes this reserved word if it comes next, and charges its row of the cost table.
    pub fn eat_word(&mut self, word: &str) -> bool {
        let token = self.ahead();
        let Some(len) = self.dialect.keyword(token).filter(|found| found.0 == word).map(|f| f.1)
        else {
            return false;
        };
        self.charge(Item::of_token(&token[..len]), 1);
        self.at += len;
        true
    }

    /// Passes this word or sign, which must come next.
    pub fn expect(&mut self, word: &str) -> Result {
        if self.eat(word) { Ok(()) } else { Err(Error::Syntax) }
    }

    /// The MSX allows no space after a function's word that starts a statement.
    pub fn after_function_word(&mut self) -> Result {
        if self.is_msx() && self.rest().starts_with(b" ") { Err(Error::Syntax) } else { Ok(()) }
    }

    /// Whether the statement ends here.
    pub fn at_end(&mut self) -> bool {
        matches!(self.ahead(), [] | [b':', ..])
    }

    /// Whether a line number comes next.
    pub fn sees_line_number(&mut self) -> bool {
        matches!(
            (self.dialect, self.ahead()),
            (Dialect::Msx, [tag::LINE | tag::POINTER, _, _, ..]) | (_, [b'0'..=b'9', ..])
        )
    }

    /// The line number that comes next, if one does, without passing it.
    pub fn peek_line_number(&mut self) -> Option<u16> {
        self.ahead();
        let start = self.at;
        let number = self.without_cost(Self::line_number);
        self.at = start;
        number.ok()?
    }

    /// Passes a line number if one comes next.
    pub fn line_number(&mut self) -> Result<Option<u16>> {
        if !self.sees_line_number() {
            return Ok(None);
        }
        if let [tag @ (tag::LINE | tag::POINTER), low, high, ..] = *self.rest() {
            self.checked = self.checked.min(self.at);
            self.at += 3;
            let word = u16::from_le_bytes([low, high]);
            return Ok(Some(if tag == tag::LINE {
                word
            } else {
                self.ram.word(word.wrapping_add(3))
            }));
        }
        let mut number = 0_u32;
        while let [digit @ b'0'..=b'9', ..] = self.ahead() {
            number = number * 10 + u32::from(digit - b'0');
            self.charge(Cost::LineDigit, 1);
            self.at += 1;
            if number > self.dialect.last_line().into() {
                return Err(Error::Syntax);
            }
        }
        Ok(Some(number as u16))
    }

    /// Passes the line number of a jump. The Dragon takes none for 0.
    pub fn target(&mut self) -> Result<Target> {
        self.ahead();
        let operand = self.address();
        let absent = (!self.is_msx()).then_some(0);
        let number = self.line_number()?.or(absent).ok_or(Error::Syntax)?;
        Ok(Target { number, operand, ..Target::ABSENT })
    }

    /// Passes a variable's name.
    pub fn name(&mut self) -> Result<Name> {
        let text = self.ahead();
        let (name, len) = Name::parse(self.dialect, text).ok_or(Error::Syntax)?;
        let marked = !text[len - 1].is_ascii_alphanumeric();
        self.charge(Cost::NameCharacter, len as u32 - 1 - u32::from(marked));
        self.charge(if marked { Cost::Suffix } else { Cost::NoSuffix }, 1);
        self.at += len;
        Ok(name)
    }

    /// The index of a name.
    pub fn slot(&mut self, name: Name) -> Slot {
        let kind = name.suffix.map_or(0, |of| of.size(Dialect::Msx));
        *self.slots.entry((name.letters, kind)).or_insert_with(|| {
            self.code.names.push(name);
            self.code.names.len() as Slot - 1
        })
    }
}

/// Arguments. Each of these pushes one value for the next [`Compiler::call`].
impl Compiler<'_> {
    /// An expression of any type.
    pub fn expression(&mut self) -> Result {
        self.typed_expression()?;
        self.stuck &= self.depth > 0;
        Ok(())
    }

    /// The same, with what is known of its type, and for a statement that can be left `stuck`.
    pub fn typed_expression(&mut self) -> Result<Known> {
        self.charge(Cost::Expression, 1);
        let known = self.operation(0)?;
        self.pushed();
        Ok(known)
    }

    /// An expression, or the mark of a missing one if a comma, bracket or the end comes next.
    pub fn optional(&mut self) -> Result {
        if self.is_left_out() { Ok(()) } else { self.expression() }
    }

    /// Pushes the mark of a missing argument, if a comma, bracket or the end comes next.
    pub(super) fn is_left_out(&mut self) -> bool {
        let left_out = self.at_end() || self.sees(",") || self.sees(")");
        if left_out {
            self.missing();
        }
        left_out
    }

    /// The mark of a missing argument.
    pub fn missing(&mut self) {
        self.emit(Op::Missing);
        self.pushed();
    }

    /// A number that the text settles, such as which form of a statement this is.
    pub fn constant(&mut self, value: impl Into<i32>) {
        self.number(Number::whole(self.dialect, value.into()));
        self.pushed();
    }

    /// Whether this word comes next, which is then passed; see `Vm::flag`.
    pub fn flag(&mut self, word: &str) {
        let found = self.eat(word);
        self.constant(found);
    }

    /// A variable or element to assign to; see `Vm::place`.
    pub fn place(&mut self) -> Result {
        let name = self.name()?;
        let slot = self.slot(name);
        let rank = self.subscripts()?;
        self.element(slot, rank.unwrap_or(0));
        Ok(())
    }

    /// The same, but a variable is not made if it does not exist; see `Vm::existing_place`.
    pub fn existing_place(&mut self) -> Result {
        let name = self.name()?;
        let slot = self.slot(name);
        match self.subscripts()? {
            Some(rank) => self.element(slot, rank),
            None => self.constant(slot),
        }
        Ok(())
    }

    /// The place of a name whose subscripts, if it has any, have been pushed.
    pub fn element(&mut self, slot: Slot, rank: u8) {
        self.emit(if rank == 0 { Op::Place(slot) } else { Op::PlaceElement(slot, rank) });
        self.pushed();
    }

    /// A name alone; see `Vm::key` and `Vm::array`.
    pub fn bare_name(&mut self) -> Result {
        let name = self.name()?;
        let slot = self.slot(name);
        self.constant(slot);
        Ok(())
    }

    /// An expression in brackets, which is looked at only once they are closed.
    pub fn bracketed(&mut self) -> Result {
        self.expect("(")?;
        self.expression()?;
        self.expect(")")
    }

    /// Counts a value that a call has left for the next.
    pub fn pushed(&mut self) {
        self.arguments = self.arguments.saturating_add(1);
    }
}

/// Emitting.
impl Compiler<'_> {
    /// Calls `native` with the values pushed since the last call or the word that began this.
    pub fn call(&mut self, native: Native) -> Result {
        let arguments = std::mem::take(&mut self.arguments);
        self.emit(Op::Call(native, arguments));
        Ok(())
    }

    /// The same with only the last `count` of them. The others stay for the next call.
    pub fn call_beside(&mut self, count: u8, native: Native) {
        self.arguments -= count;
        self.emit(Op::Call(native, count));
    }

    /// Adds to what the statement costs whenever it runs.
    pub fn charge(&mut self, item: impl Into<Item>, count: u32) {
        let item = item.into();
        if self.counting && count > 0 {
            self.emit(Op::Count(item, count));
        } else if count > 0 {
            let cycles = self.dialect.costs()[usize::from(item.0)].saturating_mul(count);
            self.change_cost(|cost| cost.saturating_add(cycles));
            self.code.charges.push((self.pc(), cycles));
        }
    }

    /// Changes the cost of what is being read, and gives what it was.
    fn change_cost(&mut self, change: impl FnOnce(u32) -> u32) -> u32 {
        match &mut self.code.ops[self.payer as usize] {
            Op::Statement(Statement { cost, .. }) | Op::Spend(cost) => {
                std::mem::replace(cost, change(*cost))
            }
            _ => 0,
        }
    }

    /// Has what follows paid for when it is reached, and not at the start of the statement.
    pub fn pay_from_here(&mut self) {
        self.payer = self.emit(Op::Spend(0));
    }

    /// Compiles something whose cost is not the statement's, and gives that cost.
    pub fn cost_of<T>(&mut self, part: impl FnOnce(&mut Self) -> T) -> (T, u32) {
        let before = self.change_cost(|_| 0);
        (part(self), self.change_cost(|_| before))
    }

    /// Reads something free of charge.
    pub fn without_cost<T>(&mut self, part: impl FnOnce(&mut Self) -> T) -> T {
        let counting = std::mem::take(&mut self.counting);
        let charges = self.code.charges.len();
        let (outcome, _) = self.cost_of(part);
        self.code.charges.truncate(charges);
        self.counting = counting;
        outcome
    }

    pub fn pc(&self) -> Pc {
        self.code.ops.len() as Pc
    }

    /// Appends an operation, and gives its index.
    pub fn emit(&mut self, op: Op) -> Pc {
        // These make the check themselves, and nothing can come between.
        if let Op::Call(_, 1..) | Op::LoadElement(..) | Op::PlaceElement(..) = op {
            self.code.ops.pop_if(|last| matches!(last, Op::Check(_)));
        }
        self.code.ops.push(op);
        self.pc() - 1
    }

    /// Appends an operation that takes the values pushed so far.
    pub fn consume(&mut self, op: Op) -> Result {
        self.arguments = 0;
        self.emit(op);
        Ok(())
    }

    pub(super) fn number(&mut self, number: Number) {
        self.code.numbers.push(number);
        self.emit(Op::Number(self.code.numbers.len() as u32 - 1));
    }
}
