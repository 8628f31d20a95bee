//! Pieces of text that are compiled when machine code asks, and appended to the code for a while.

use super::op::{After, Native, Op, Pc};
use super::{Code, Compiler, DIRECT};
use crate::language::Compile;
use crate::memory::Ram;
use crate::memory::tables::Name;
use crate::number::Number;
use crate::vm::Flow;

/// Text that gives a value, and what is to be done with that.
pub(crate) struct Fragment {
    pub source: Source,
    pub read: Compile,
    pub give: Native,
}

pub(crate) enum Source {
    /// The text at this address. The text pointer is left past what was read.
    At(u16),
    /// These tokens, in which `X` stands for this number.
    OfX(Vec<u8>, Number),
}

/// How much code there was before a fragment, and among how many routines it runs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    depth: usize,
    ops: usize,
    numbers: usize,
    names: usize,
}

impl Code {
    /// Appends a fragment in place of those that ran at this depth or deeper. It gives the first
    /// operation, and how many names keep their meaning.
    pub fn append(&mut self, ram: Ram, fragment: &Fragment, depth: usize) -> (Pc, usize) {
        while let Some(mark) = self.marks.pop_if(|mark| mark.depth >= depth) {
            self.ops.truncate(mark.ops);
            self.numbers.truncate(mark.numbers);
            self.names.truncate(mark.names);
            while self.charges.pop_if(|charge| charge.0 as usize >= mark.ops).is_some() {}
        }
        let [ops, numbers, names] = [self.ops.len(), self.numbers.len(), self.names.len()];
        self.marks.push(Mark { depth, ops, numbers, names });

        let mut c = Compiler::new(ram, false);
        (c.code, c.line) = (std::mem::take(self), DIRECT);
        c.begin(After::Branch);
        match &fragment.source {
            &Source::At(address) => {
                let text = ram.slice(address, 320);
                (c.base, c.tokens) = (address, &text[..ram.dialect.line_len(text)]);
            }
            Source::OfX(tokens, _) => {
                let x = Name::parse(ram.dialect, b"X").map(|(name, _)| c.slot(name));
                (c.tokens, c.parameters) = (tokens, x.into_iter().collect());
            }
        }
        if let Err(error) = (fragment.read)(&mut c) {
            c.emit(Op::Fail(error));
        } else if let Source::At(_) = fragment.source {
            c.constant(c.address());
            let point: Native = |vm| {
                vm.set_text_pointer(vm.constant(0) as u16);
                Ok(Flow::Done)
            };
            c.emit(Op::Call(point, 1));
        }
        if let Source::OfX(_, x) = fragment.source {
            let parameters =
                c.code.ops[ops..].iter_mut().filter(|op| matches!(op, Op::Parameter(_)));
            parameters.for_each(|op| *op = Op::Number(c.code.numbers.len() as u32));
            c.code.numbers.push(x);
        }
        c.code.ops.extend([
            Op::Call(fragment.give, 1),
            Op::Call(|vm| vm.finish_routine(), 0),
            Op::End,
        ]);
        *self = c.code;
        (ops as Pc, names)
    }
}
