//! The Dragon's second table of reserved words, with which machine code adds its own.
//!
//! Their tokens follow BASIC's. One routine is given all the statements, and one all the functions.

use super::extensions::{result, skip_brackets};
use crate::ProgramLine;
use crate::compile::Compiler;
use crate::error::{Error, Result};
use crate::memory::dragon;
use crate::text::tokens::Piece;
use crate::vm::{Flow, Vm};

/// The bit that marks the last letter of a word in a table.
const LAST: u8 = 0x80;

/// Compiles a Dragon statement whose token is past BASIC's own.
pub(super) fn statement(c: &mut Compiler) -> Result {
    c.constant(c.address());
    c.call(|vm| {
        if vm.phase() > 0 {
            return vm.go_on().map(|()| Flow::Done);
        }
        let routine = vm.peek_word(dragon::ADDED_WORDS + 3);
        vm.show_text(vm.constant(0) as u16);
        vm.call_program(routine, &[]);
        Ok(Flow::Again)
    })?;
    Err(Error::Syntax)
}

/// The same for a function, of which this is the second byte.
pub(super) fn function(c: &mut Compiler, code: u8) -> Result {
    c.advance(2);
    c.constant(code.wrapping_mul(2));
    c.constant(c.address());
    c.missing();
    skip_brackets(c);
    c.call(|vm| {
        if vm.phase() > 0 {
            return result(vm, 3);
        }
        let routine = vm.peek_word(dragon::ADDED_FUNCTIONS + 3);
        vm.show_text(vm.constant(1) as u16);
        vm.call_program(routine, &[("b", vm.constant(0) as u16)]);
        Ok(Flow::Again)
    })
}

/// The letters and the token of each added word.
fn words(vm: &mut Vm) -> Vec<(Vec<u8>, Vec<u8>)> {
    let tables = [(dragon::ADDED_WORDS, &[][..], 0xCE), (dragon::ADDED_FUNCTIONS, &[0xFF], 0xA2)];
    let mut words = Vec::new();
    for (table, prefix, first) in if vm.is_msx() { &[][..] } else { &tables } {
        let (count, start) = (vm.peek(*table), vm.peek_word(table + 1));
        let text: [u8; 1024] = vm.memory().peek_array(start);
        let names = text.split_inclusive(|code| code & LAST != 0).take(count.into());
        words.extend(names.zip(*first..0xFF).map(|(name, code)| {
            (name.iter().map(|letter| letter & !LAST).collect(), [prefix, &[code][..]].concat())
        }));
    }
    words
}

/// Tokenises a typed line, added words included.
pub(crate) fn crunch(vm: &mut Vm, text: &[u8]) -> Result<Vec<u8>> {
    let (dialect, words) = (vm.dialect, words(vm));
    let (mut done, mut rest) = (Vec::new(), dialect.crunch(text, false)?.tokens);
    loop {
        let mut in_name = false;
        let found = dialect.pieces(&rest).find_map(|(piece, place)| {
            let code = if let Piece::Character(code) = piece { code } else { 0 };
            let may_start = code != 0 && !in_name;
            in_name = code.is_ascii_uppercase() || in_name && code.is_ascii_digit();
            let word =
                words.iter().find(|word| may_start && rest[place.start..].starts_with(&word.0));
            Some((place.start, word?))
        });
        let Some((at, (name, token))) = found else { return Ok([done, rest].concat()) };
        done.extend(rest[..at].iter().chain(token));
        // What follows was taken for more of a name.
        let after = ProgramLine { number: 0, tokens: rest[at + name.len()..].to_vec() };
        rest = dialect.crunch(&dialect.list(&after), false)?.tokens;
    }
}

/// A line's text, added words included.
pub(super) fn list(vm: &mut Vm, line: &ProgramLine) -> Vec<u8> {
    let (words, mut tokens, mut passed) = (words(vm), Vec::new(), 0);
    for (piece, place) in vm.dialect.pieces(&line.tokens) {
        let rest = &line.tokens[place.start..];
        let word = words.iter().find(|word| piece != Piece::Verbatim && rest.starts_with(&word.1));
        if let Some((name, token)) = word.filter(|_| place.start >= passed) {
            tokens.extend(line.tokens[passed..place.start].iter().chain(name));
            passed = place.start + token.len();
        }
    }
    tokens.extend(&line.tokens[passed..]);
    vm.dialect.list(&ProgramLine { number: line.number, tokens })
}
