//! Pieces of text that are compiled when machine code asks, and appended to the code for a while.

use super::op::{After, Native, Op, Pc};
use super::{Code, Compiler, DIRECT};
use crate::cost::Item;
use crate::error::Result;
use crate::language::{self, Compile};
use crate::memory::Ram;
use crate::memory::tables::Name;
use crate::number::Number;
use crate::vm::Flow;

/// What machine code wants run. Text at an address leaves the text pointer past what was read.
pub(crate) enum Fragment {
    /// The value that is read at this address, for the native.
    Value(u16, Compile, Native),
    /// The statement with this word, whose arguments are at this address.
    Statement(u16, &'static str),
    /// A function's tokens, in which `X` stands for the number, with the result for the native.
    OfX(Vec<u8>, Number, Native),
}

/// How much code there was before a fragment, and among how many routines it runs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    depth: usize,
    ops: usize,
    numbers: usize,
    names: usize,
    text: usize,
}

impl Code {
    /// Appends a fragment in place of those that ran at this depth or deeper. It gives the first
    /// operation, and how many names keep their meaning.
    pub fn append(&mut self, ram: Ram, fragment: &Fragment, depth: usize) -> (Pc, usize) {
        while let Some(mark) = self.marks.pop_if(|mark| mark.depth >= depth) {
            self.ops.truncate(mark.ops);
            self.numbers.truncate(mark.numbers);
            self.names.truncate(mark.names);
            self.text.truncate(mark.text);
            while self.charges.pop_if(|charge| charge.0 as usize >= mark.ops).is_some() {}
        }
        let [ops, numbers, names] = [self.ops.len(), self.numbers.len(), self.names.len()];
        self.marks.push(Mark { depth, ops, numbers, names, text: self.text.len() });

        let mut c = Compiler::new(ram, false);
        (c.code, c.line) = (std::mem::take(self), DIRECT);
        c.begin(After::Branch);
        if let Err(error) = c.fragment(fragment) {
            c.emit(Op::Fail(error));
        }
        c.code.ops.extend([Op::Call(|vm| vm.finish_routine(), 0), Op::End]);
        *self = c.code;
        (ops as Pc, names)
    }
}

impl<'a> Compiler<'a> {
    fn fragment(&mut self, fragment: &'a Fragment) -> Result {
        match *fragment {
            Fragment::Value(address, read, give) => {
                self.read_at(address, read)?;
                self.emit(Op::Call(give, 1));
            }
            Fragment::Statement(address, word) => {
                self.read_at(address, |c| language::statement_of(c, word))?;
            }
            Fragment::OfX(ref tokens, x, give) => {
                let name = Name::parse(self.dialect, b"X").map(|(name, _)| self.slot(name));
                (self.tokens, self.parameters) = (tokens, name.into_iter().collect());
                self.without_cost(Self::expression)?;
                self.charge(Item::of_token(&tokens[..2]), 1);
                let Code { ops, numbers, .. } = &mut self.code;
                let uses = ops[self.head as usize..].iter_mut();
                for op in uses.filter(|op| matches!(op, Op::Parameter(_))) {
                    *op = Op::Number(numbers.len() as u32);
                }
                numbers.push(x);
                self.emit(Op::Call(give, 1));
            }
        }
        Ok(())
    }

    fn read_at(&mut self, address: u16, read: impl FnOnce(&mut Self) -> Result) -> Result {
        let text = self.ram.slice(address, 320);
        (self.base, self.tokens) = (address, &text[..self.dialect.line_len(text)]);
        read(self)?;
        self.constant(self.address());
        let point: Native = |vm| {
            vm.set_text_pointer(vm.constant(0) as u16);
            Ok(Flow::Done)
        };
        self.emit(Op::Call(point, 1));
        Ok(())
    }
}
