//! Expressions.

use super::op::{Op, Operator, Slot};
use super::{Compiler, Known, Want};
use crate::cost::{Cost, numeral, overflowing};
use crate::error::{Error, Result};
use crate::language;
use crate::memory::tables::{Descriptor, Type};
use crate::number::{Kind, Number};
use crate::text::list::constant;
use crate::text::tokens::quoted_len;
use crate::vm::Vm;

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
    pub(super) fn operation(&mut self, floor: u8) -> Result<Known> {
        if self.depth == MAX_DEPTH {
            return Err(Error::OutOfMemory);
        }
        let outer = std::mem::take(&mut self.arguments);
        self.depth += 1;
        let outcome = self.joined_operands().and_then(|left| self.operators(left, floor));
        self.depth -= 1;
        self.arguments = outer;
        outcome
    }

    /// An operand. A string takes each `+` and operand after it at once, whatever came before.
    fn joined_operands(&mut self) -> Result<Known> {
        let known = self.operand()?;
        while known == Known::Text && self.eat("+") {
            self.arguments = 0;
            self.operand()?;
            self.charge(Cost::Operator, 1);
            self.emit(Op::Binary(Operator::Add));
        }
        Ok(known)
    }

    fn operators(&mut self, mut left: Known, floor: u8) -> Result<Known> {
        while let Some((found, binding)) = self.word().and_then(operator)
            && binding > floor
        {
            let found = self.operator(found, binding)?;
            let start = self.code.ops.len();
            found.wants(self.dialect).into_iter().for_each(|want| self.check(left, want));
            let checked = self.code.ops.len();
            let right = self.operation(binding)?;
            let hidden = right == Known::Text && binding >= COMPARISON && self.hide_string();
            let whole = match self.code.ops[checked..] {
                [Op::Number(index)] => Some(Op::BinaryNumber(found, index)),
                [Op::Load(slot)] => Some(Op::BinaryLoad(found, slot)),
                _ => None,
            };
            // A plain right operand has no fault that could come first.
            self.code.ops.truncate(if whole.is_some() { start } else { usize::MAX });
            self.emit(whole.unwrap_or(Op::Binary(found)));
            left = match (found, left) {
                _ if hidden => {
                    self.emit(Op::Call(Vm::number_for_string, 1));
                    Known::Text
                }
                (Operator::Add, Known::Neither) => right,
                _ => Known::Number,
            };
        }
        Ok(left)
    }

    /// Passes an operator, with any further signs of a relation, and charges for it.
    fn operator(&mut self, mut found: Operator, binding: u8) -> Result<Operator> {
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
        Ok(found)
    }

    fn operand(&mut self) -> Result<Known> {
        while self.eat("+") {}
        let text = self.ahead();
        match *text {
            [] | [b':', ..] => return Err(Error::MissingOperand),
            [b'A'..=b'Z', ..] => return self.variable(),
            [b'"', ..] => return self.string().map(|()| Known::Text),
            [b'(', ..] => {
                self.charge(Cost::Brackets, 1);
                self.advance(1);
                let known = self.typed_expression()?;
                return self.expect(")").map(|()| known);
            }
            [b'.', ..] if self.is_msx() => return Err(Error::Syntax),
            [b'0'..=b'9' | b'.' | b'&', ..] => {
                let (number, len) = Number::parse(self.dialect, text).inspect_err(|_| {
                    let (cost, count) = overflowing(text);
                    self.charge(cost, count);
                })?;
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
                    if self.operation(NEGATION)? == Known::Text {
                        self.hide_string();
                    }
                    self.emit(Op::Negate);
                    self.lose_relations();
                }
                None if self.eat_word("NOT") => {
                    self.operation(NOT)?;
                    self.emit(Op::Call(|vm| vm.integer(0).and_then(|bits| vm.whole(!bits)), 1));
                }
                None => return self.function(),
            },
        }
        Ok(Known::Number)
    }

    fn function(&mut self) -> Result<Known> {
        let known = match self.word() {
            Some(word) if word.ends_with('$') => Known::Text,
            Some("FN") if !self.is_msx() => Known::Number,
            // SPRITE$ and INPUT$ end in a separate sign.
            Some("FN" | "USR" | "SPRITE" | "INPUT") => Known::Neither,
            _ => Known::Number,
        };
        language::function(self).map(|()| known)
    }

    fn sees_relation(&mut self) -> bool {
        matches!(self.word(), Some("<" | "=" | ">"))
    }

    /// At a relation the Dragon notes that the operand before it is a string, and marks that a
    /// number. If the string belongs to an earlier operator, as in `1+A$<B$`, that one so takes it
    /// for a number, and the relation takes the result for a string. This says whether it does.
    fn hide_string(&mut self) -> bool {
        let hidden = !self.is_msx() && self.sees_relation();
        if hidden {
            self.emit(Op::Call(Vm::string_for_number, 1));
        }
        hidden
    }

    /// After a negated operand the Dragon reads a relation, and then steps back only one character.
    /// So `-A<=B` is `-A=B`, and in `-A< B` there is no relation at all.
    fn lose_relations(&mut self) {
        if !self.is_msx() && self.sees_relation() {
            while self.sees_relation() {
                self.advance(1);
            }
            self.at -= 1;
        }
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

    fn variable(&mut self) -> Result<Known> {
        let name = self.name()?;
        let slot = self.slot(name);
        self.charge(Cost::Load, 1);
        let letters = |&parameter: &Slot| self.code.names[usize::from(parameter)].letters;
        let is_parameter = self.parameters.iter().any(|slot| letters(slot) == name.letters);
        let op = match self.subscripts()? {
            Some(rank) => Op::LoadElement(slot, rank),
            None if is_parameter => Op::Parameter(slot),
            None => Op::Load(slot),
        };
        self.emit(op);
        Ok(match name.suffix {
            Some(Type::Text) => Known::Text,
            Some(Type::Number(_)) => Known::Number,
            None => Known::Neither,
        })
    }

    /// Pushes the subscripts after a name, if it has any, and counts them.
    pub(crate) fn subscripts(&mut self) -> Result<Option<u8>> {
        if !(self.eat("(") || self.is_msx() && self.eat("[")) {
            return Ok(None);
        }
        self.charge(Cost::Element, 1);
        for rank in 1..=MAX_RANK {
            self.charge(Cost::Subscript, u32::from(rank > 1));
            let known = self.operation(0)?;
            self.check(known, Want::Subscript);
            if self.eat(")") || self.is_msx() && self.eat("]") {
                return Ok(Some(rank));
            }
            self.expect(",")?;
        }
        Err(Error::OutOfMemory)
    }
}
