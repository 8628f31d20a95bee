//! Statements and functions that machine code adds or takes over: by a hook, or as a cartridge's
//! CALL.
//!
//! Machine code reads its own arguments, so a statement goes on from wherever that leaves the text
//! pointer. The rest of an expression has been compiled by then, so a function must leave it just
//! past its brackets.

use super::errors;
use crate::compile::Compiler;
use crate::error::{Error, Result};
use crate::memory::msx;
use crate::text::tokens::Piece;
use crate::vm::hooks::Moment;
use crate::vm::{Flow, Vm, entry};

/// The hooks that are offered a statement once its first word has been read.
#[rustfmt::skip]
const STATEMENTS: &[(&str, u16)] = &[
    // The MSX's.
    ("DSKO$", 0xFDEF), ("SET", 0xFDF4), ("NAME", 0xFDF9), ("KILL", 0xFDFE), ("IPL", 0xFE03),
    ("COPY", 0xFE08), ("CMD", 0xFE0D), ("LSET", 0xFE21), ("RSET", 0xFE26), ("FIELD", 0xFE2B),
    ("FILES", 0xFE7B), ("LFILES", 0xFE7B), ("LIST", 0xFF89), ("SCREEN", 0xFFC0), ("PLAY", 0xFFC5),
    // The Dragon's.
    ("RUN", 0x194), ("CLS", 0x1A0), ("GET", 0x1A0), ("PUT", 0x1A0),
];
/// The hooks of the MSX's functions that read their own text.
const READING: &[(&str, u16)] = &[("DSKI$", 0xFE17), ("ATTR$", 0xFE1C)];
/// Those that are given their argument in DAC.
#[rustfmt::skip]
const GIVEN: &[(&str, u16)] = &[
    ("DSKF", 0xFE12), ("MKI$", 0xFE30), ("MKS$", 0xFE35), ("MKD$", 0xFE3A), ("CVI", 0xFE3F),
    ("CVS", 0xFE44), ("CVD", 0xFE49),
];

/// The bits of SLTATR for a page that has a STATEMENT routine, and a DEVICE routine.
const HAS_STATEMENT: u8 = 0x20;
const HAS_DEVICE: u8 = 0x40;
const LONGEST_NAME: usize = 15;

fn hook_of(c: &Compiler, table: &[(&str, u16)], word: &str) -> Option<u16> {
    let hooks = c.dialect.hooks().0;
    table.iter().find(|(name, hook)| *name == word && hooks.contains(hook)).map(|it| it.1)
}

/// Compiles the offer of any statement to the hook for that, if this code is for one that is set.
pub(crate) fn before_statement(c: &mut Compiler) {
    if c.code.hooked && !c.at_end() && !c.sees_line_number() {
        offer_statement(c, c.dialect.statement_hooks()[1]);
    }
}

/// Compiles the offer of a statement whose word has just been passed, if that has a hook.
pub(super) fn after_word(c: &mut Compiler, word: &str) {
    if let Some(hook) = hook_of(c, STATEMENTS, word) {
        offer_statement(c, hook);
    }
}

fn offer_statement(c: &mut Compiler, hook: u16) {
    c.constant(hook);
    c.constant(c.address());
    let _ = c.call(|vm| {
        let [hook, address] = [0, 1].map(|index| vm.constant(index) as u16);
        if vm.phase() == 0 {
            if vm.is_hooked(hook) {
                vm.offer(hook, address);
                return Ok(Flow::Again);
            }
        } else if vm.carry() {
            vm.go_on()?;
        } else if vm.text_pointer() == vm.past_spaces(address) {
            vm.regain_control()?;
        } else {
            return Err(vm.lacking("a way for a hook to move the text pointer and return"));
        }
        Ok(Flow::Done)
    });
}

/// Compiles a word that has been passed, and that only a disk, a printer or a hook gives a meaning.
pub(super) fn lacking(c: &mut Compiler, word: &'static str, token: &[u8]) -> Result {
    let (given, reading) = (hook_of(c, GIVEN, word), hook_of(c, READING, word));
    let hook = given.or(reading).or(hook_of(c, STATEMENTS, word));
    c.constant(u16::from_le_bytes([token[0], token.get(1).copied().unwrap_or(0)]));
    c.constant(hook.unwrap_or(0));
    if given.is_some() {
        c.bracketed()?;
    } else if reading.is_some() {
        c.constant(c.address().wrapping_sub(1));
        skip_brackets(c);
    } else {
        c.call(refuse)?;
        return Err(Error::Syntax);
    }
    c.call(hooked_function)
}

/// Raises the error for the word and the hook that are the first two arguments.
fn refuse(vm: &mut Vm) -> Result<Flow> {
    let [token, hook] = [0, 1].map(|index| vm.constant(index) as u16);
    // Programs look for a disk or an extension by handling the error that its absence gives.
    let expected = vm.is_msx() && errors::has_handler(vm) || vm.is_hooked(hook);
    Err(match vm.dialect.keyword(&token.to_le_bytes()).map(|(word, _)| word) {
        Some(word @ ("LPRINT" | "LLIST")) => vm.lacking(word),
        None | Some("MAX") => Error::Syntax,
        Some(word) if !expected => vm.lacking(word),
        Some(_) if hook == 0 => vm.refuse(Moment::File).err().unwrap_or(Error::IllegalFunctionCall),
        Some(_) => Error::IllegalFunctionCall,
    })
}

/// Passes whatever is in the brackets that come next, if any do, and pushes the address after them.
pub(super) fn skip_brackets(c: &mut Compiler) {
    let (text, mut depth) = (c.ahead(), 0);
    let last = c.dialect.pieces(text).find(|(piece, _)| {
        depth += i32::from(*piece == Piece::Character(b'('));
        depth -= i32::from(*piece == Piece::Character(b')'));
        depth <= 0
    });
    c.advance(last.filter(|_| text[0] == b'(').map_or(0, |(_, place)| place.end));
    c.constant(c.address());
}

/// The result of a function whose text ends at the address in an argument, if that is there.
pub(super) fn result(vm: &mut Vm, end: usize) -> Result<Flow> {
    vm.regain_control()?;
    if vm.given(end) && vm.text_pointer() != vm.past_spaces(vm.constant(end) as u16) {
        return Err(vm.lacking("a way for a function to read past its brackets"));
    }
    Ok(vm.take_result(2))
}

/// Its arguments are a token and its hook, and then a value or the start and end of its text.
fn hooked_function(vm: &mut Vm) -> Result<Flow> {
    let hook = vm.constant(1) as u16;
    if vm.phase() > 0 && vm.carry() {
        return result(vm, 3);
    } else if vm.phase() > 0 || !vm.is_hooked(hook) {
        return refuse(vm);
    }
    if vm.given(3) {
        vm.offer(hook, vm.constant(2) as u16);
    } else {
        vm.put_value(vm.argument(2), msx::DSCTMP)?;
        vm.offer(hook, 0);
    }
    Ok(Flow::Again)
}

/// Compiles the MSX's CALL, from just past its word.
pub(super) fn call(c: &mut Compiler) -> Result {
    c.constant(c.address());
    c.call(call_cartridges)?;
    Err(Error::Syntax)
}

/// The slots and pages whose bit in SLTATR is set.
fn pages_with(vm: &mut Vm, bit: u8) -> impl Iterator<Item = (u16, u16)> + use<> {
    let attributes: [u8; 64] = vm.ram().array(msx::SLTATR);
    let found = (0..).zip(attributes).filter(move |(_, attribute)| attribute & bit != 0);
    found.map(|(index, _)| (index / 16, index % 4))
}

/// Offers the statement to each STATEMENT routine in turn. One that declines sets the carry.
fn call_cartridges(vm: &mut Vm) -> Result<Flow> {
    if vm.phase() > 0 && !vm.carry() {
        return vm.go_on().map(|()| Flow::Done);
    }
    vm.regain_control()?;
    let start = vm.past_spaces(vm.constant(0) as u16);
    let text = vm.ram().slice(start, LONGEST_NAME);
    let name = text.split(|code| b"\0:(".contains(code)).next().unwrap_or_default().to_vec();
    let turn = vm.phase() as usize;
    match pages_with(vm, HAS_STATEMENT).nth(turn) {
        Some((slot, page)) if !name.is_empty() => {
            vm.poke_all(msx::PROCNM, &[name.trim_ascii_end(), &[0]].concat());
            vm.show_text(start.wrapping_add(name.len() as u16));
            vm.call_guest(entry::MSX_STATEMENT, &[("c", slot), ("d", page << 6)]);
            Ok(Flow::Again)
        }
        None if turn == 0 && !errors::has_handler(vm) => Err(vm.lacking("CALL")),
        _ => Err(Error::Syntax),
    }
}

/// The error for a device that MSX BASIC does not have by itself.
pub(crate) fn unknown_device(vm: &mut Vm) -> Error {
    match pages_with(vm, HAS_DEVICE).next() {
        Some(_) => vm.lacking("a cartridge's DEVICE routine"),
        None => Error::BadFileName,
    }
}
