//! Expressions.

use super::Compiler;
use super::op::{Op, Operator};
use crate::cost::{Cost, numeral};
use crate::error::{Error, Result};
use crate::language;
use crate::memory::tables::{Descriptor, Name, Type};
use crate::number::{Kind, Number};
use crate::text::list::constant;
use crate::text::tokens::quoted_len;
use crate::vm::Flow;

const NEGATION: u8 = 12;
const COMPARISON: u8 = 7;
const NOT: u8 = 6;
/// No line that can be typed nests deeper.
const MAX_DEPTH: u8 = 130;
const MAX_RANK: u8 = 32;

/// The operator that a word is, and how tightly it binds.
fn operator(word: &str) -> Option<(Operator, u8)> {
    Some(match word {
        "^" => (Operator::Raise, 13),
        "*" => (Operator::Multiply, 11),
        "/" => (Operator::Divide, 11),
        "\\" => (Operator::DivideWhole, 10),
        "MOD" => (Operator::Modulo, 9),
        "+" => (Operator::Add, 8),
        "-" => (Operator::Subtract, 8),
        "<" => (Operator::Compare(1), COMPARISON),
        "=" => (Operator::Compare(2), COMPARISON),
        ">" => (Operator::Compare(4), COMPARISON),
        "AND" => (Operator::And, 5),
        "OR" => (Operator::Or, 4),
        "XOR" => (Operator::Xor, 3),
        "EQV" => (Operator::Eqv, 2),
        "IMP" => (Operator::Imp, 1),
        _ => return None,
    })
}

impl Compiler<'_> {
    /// An operand, with the operators after it that bind more tightly than `floor`.
    pub(super) fn operation(&mut self, floor: u8) -> Result {
        if self.depth == MAX_DEPTH {
            return Err(Error::OutOfMemory);
        }
        let outer = std::mem::take(&mut self.arguments);
        self.depth += 1;
        let outcome = self.joined_operands().and_then(|()| self.operators(floor));
        self.depth -= 1;
        self.arguments = outer;
        outcome
    }

    /// An operand. A string takes each `+` and operand after it at once, whatever came before.
    fn joined_operands(&mut self) -> Result {
        let text = self.ahead();
        let is_string = text.starts_with(b"\"")
            || self.word().is_some_and(|word| word.ends_with('$'))
            || Name::parse(self.dialect, text)
                .is_some_and(|(name, _)| name.suffix == Some(Type::Text));
        self.operand()?;
        while is_string && self.eat("+") {
            self.arguments = 0;
            self.operand()?;
            self.charge(Cost::Operator, 1);
            self.emit(Op::Binary(Operator::Add));
        }
        Ok(())
    }

    fn operators(&mut self, floor: u8) -> Result {
        while let Some((mut found, binding)) = self.word().and_then(operator)
            && binding > floor
        {
            self.advance(1);
            while let Operator::Compare(holds) = &mut found
                && let Some((Operator::Compare(more), _)) = self.word().and_then(operator)
            {
                if *holds & more != 0 {
                    return Err(Error::Syntax);
                }
                *holds |= more;
                self.advance(1);
            }
            self.charge(Cost::Operator, 1);
            match found {
                Operator::Compare(_) => self.charge(Cost::Compare, 1),
                Operator::DivideWhole | Operator::Modulo => self.charge(Cost::DivideInteger, 1),
                _ if binding < NOT => self.charge(Cost::Logic, 1),
                _ => {}
            }
            let right = self.code.ops.len();
            if self.is_msx() && found.takes_integers() {
                self.after_checking(
                    |vm| vm.integer(0).map(|_| Flow::Done),
                    |c| c.operation(binding),
                )?;
            } else {
                self.operation(binding)?;
            }
            match &mut self.code.ops[right..] {
                [only] if let Op::Number(index) = *only => *only = Op::BinaryNumber(found, index),
                [only] if let Op::Load(slot) = *only => *only = Op::BinaryLoad(found, slot),
                _ => drop(self.emit(Op::Binary(found))),
            }
        }
        Ok(())
    }

    fn operand(&mut self) -> Result {
        while self.eat("+") {}
        let text = self.ahead();
        match *text {
            [] | [b':', ..] => return Err(Error::MissingOperand),
            [b'A'..=b'Z', ..] => return self.variable(),
            [b'"', ..] => return self.string(),
            [b'(', ..] => {
                self.charge(Cost::Brackets, 1);
                return self.bracketed(1);
            }
            [b'.', ..] if self.is_msx() => return Err(Error::Syntax),
            [b'0'..=b'9' | b'.' | b'&', ..] => {
                let (number, len) = Number::parse(self.dialect, text)?;
                numeral(&text[..len], number)
                    .into_iter()
                    .for_each(|(cost, count)| self.charge(cost, count));
                self.literal(number, len);
                self.stuck = self.is_msx() && text[0] == b'&' && text.get(len) == Some(&b' ');
            }
            [tag, ..] => match self.dialect.constant_len(tag).and_then(|len| text.get(..len)) {
                Some(bytes) => self.literal(constant(bytes), bytes.len()),
                None if self.eat("-") => {
                    self.charge(Cost::Negate, 1);
                    self.operation(NEGATION)?;
                    self.emit(Op::Negate);
                    self.lose_relations();
                }
                None if self.eat_word("NOT") => {
                    self.operation(NOT)?;
                    self.emit(Op::Call(|vm| vm.integer(0).and_then(|bits| vm.whole(!bits)), 1));
                }
                None => return language::function(self),
            },
        }
        Ok(())
    }

    /// After a negated operand the Dragon sees only a relation's last sign: `-A<=B` is `-A=B`.
    fn lose_relations(&mut self) {
        let is_relation = |c: &mut Self| matches!(c.word(), Some("<" | "=" | ">"));
        let mut last = self.at;
        while !self.is_msx() && is_relation(self) {
            last = self.at;
            self.advance(1);
        }
        self.at = last;
    }

    fn literal(&mut self, number: Number, len: usize) {
        self.charge(Cost::Literal, 1);
        let float = matches!(number.kind(), Kind::Single | Kind::Double);
        self.charge(Cost::LiteralFloat, float.into());
        self.advance(len);
        self.number(number);
    }

    /// The string literal that comes next.
    pub(crate) fn string(&mut self) -> Result {
        let text = self.ahead();
        let len = quoted_len(text);
        let inside = len - 1 - usize::from(len > 1 && text[len - 1] == b'"');
        let address = self.address().wrapping_add(1);
        let inside = u8::try_from(inside).map_err(|_| Error::StringTooLong)?;
        self.charge(Cost::Quote, 1);
        self.charge(Cost::QuoteCharacter, inside.into());
        self.advance(len);
        self.emit(Op::Text(Descriptor { len: inside, address }));
        self.pushed();
        Ok(())
    }

    fn variable(&mut self) -> Result {
        let name = self.name()?;
        let slot = self.slot(name);
        self.charge(Cost::Load, 1);
        let parameter = self.parameters.iter().position(|&parameter| parameter == slot);
        let op = match (self.subscripts()?, parameter) {
            (Some(rank), _) => Op::LoadElement(slot, rank),
            (None, Some(index)) => Op::Parameter(index as u8),
            (None, None) => Op::Load(slot),
        };
        self.emit(op);
        Ok(())
    }

    /// Pushes the subscripts after a name, if it has any, and counts them.
    pub(crate) fn subscripts(&mut self) -> Result<Option<u8>> {
        if !(self.eat("(") || self.is_msx() && self.eat("[")) {
            return Ok(None);
        }
        self.charge(Cost::Element, 1);
        for rank in 1..=MAX_RANK {
            self.charge(Cost::Subscript, u32::from(rank > 1));
            self.operation(0)?;
            if self.eat(")") || self.is_msx() && self.eat("]") {
                return Ok(Some(rank));
            }
            self.expect(",")?;
        }
        Err(Error::OutOfMemory)
    }
}
