//! DATA, READ and RESTORE, and the items that READ and INPUT take.

use super::variables::each;
use super::{Compile, strings};
use crate::Dialect;
use crate::compile::Compiler;
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::memory::tables::{Descriptor, Type};
use crate::text::tokens::{Piece, data_len};
use crate::vm::{Flow, Origin, Place, Text, Value, Vm};

pub(super) fn statement(_: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        "DATA" => |c| {
            let len = data_len(c.ahead());
            c.ignore(len);
            Ok(())
        },
        "READ" => |c| {
            let mut first = true;
            each(c, |c| {
                c.place()?;
                let last = c.at_end();
                c.constant(std::mem::take(&mut first));
                c.constant(last);
                c.call(read)
            })
        },
        "RESTORE" => |c| {
            if c.is_msx() && !c.at_end() {
                let number = c.line_number()?.unwrap_or(0);
                c.constant(number);
            }
            c.call(restore)
        },
        _ => return None,
    })
}

fn restore(vm: &mut Vm) -> Result<Flow> {
    let line = if vm.given(0) {
        vm.find_line_from_start(vm.constant(0) as u16)?.address
    } else {
        vm.peek_word(vm.workspace().program)
    };
    vm.poke_word(vm.workspace().data, line.wrapping_sub(1));
    Ok(Flow::Done)
}

/// Reads one item. Only the statement's last moves the workspace's pointer on.
fn read(vm: &mut Vm) -> Result<Flow> {
    let at = vm.workspace();
    let mut before = if vm.flag(1) { vm.peek_word(at.data) } else { vm.state.cursor };
    // The Dragon takes whatever follows a colon for another item.
    let separator = vm.peek(before);
    if separator != b',' && (vm.is_msx() || separator == 0) {
        before = find_data(vm, before)?;
    }
    let (value, end) = item(vm, vm.place(0)?, before.wrapping_add(1), b",:")?;
    vm.store(vm.place(0)?, value)?;
    let Some(end) = end else {
        let line = vm.peek_word(at.data_line);
        vm.set_line(line);
        return Err(Error::Syntax);
    };
    vm.state.cursor = end;
    if vm.flag(2) {
        vm.poke_word(at.data, end);
    }
    Ok(Flow::Done)
}

/// From the end of a statement, the address of the next DATA token that starts one.
fn find_data(vm: &mut Vm, from: u16) -> Result<u16> {
    let (dialect, msx, mut at) = (vm.dialect, vm.is_msx(), from);
    let forward = |at: u16, len: usize| at.checked_add(len as u16).ok_or(Error::OutOfData);
    loop {
        if vm.peek(at) == 0 {
            if vm.peek_word(forward(at, 1)?) == 0 {
                return Err(Error::OutOfData);
            }
            at = forward(at, 4)?;
            let line = vm.peek_word(at - 1);
            vm.poke_word(vm.workspace().data_line, line);
        }
        at = forward(at, 1)?;
        let (mut len, mut first, mut constants, mut bytes) = (0, true, 0, 0);
        for (piece, place) in dialect.pieces(vm.ram().from(at)) {
            match piece {
                Piece::Keyword("DATA") if first => return forward(at, place.start),
                Piece::Character(b':') => break,
                Piece::Constant(_) => constants += 1,
                _ => bytes += place.len() as u32,
            }
            // The Dragon misses a DATA that has a space before it.
            (len, first) = (
                place.end,
                first
                    && msx
                    && matches!(piece, Piece::Character(code) if Dialect::Msx.is_blank(code)),
            );
        }
        vm.charge(Cost::DataStatement, 1);
        vm.charge(Cost::DataSearch, bytes);
        vm.charge(Cost::DataConstant, constants);
        at = forward(at, len)?;
    }
}

/// Reads the item at an address as the type of `place`. It gives the value and the address of the
/// zero or separator after it, unless something else follows.
pub(super) fn item(
    vm: &mut Vm,
    place: Place,
    address: u16,
    separators: &[u8],
) -> Result<(Value, Option<u16>)> {
    let line = vm.ram().slice(address, 320).split(|&code| code == 0).next();
    let line = line.unwrap_or_default().to_vec();
    let dialect = vm.dialect;
    let spaces = |from: usize| {
        from + line[from..].iter().take_while(|&&code| dialect.is_blank(code)).count()
    };
    let start = spaces(0);
    vm.charge(Cost::ReadItem, 1);
    let (value, end) = if place.of == Type::Text {
        let quoted = line.get(start) == Some(&b'"');
        let start = start + usize::from(quoted);
        let ends = |code: &u8| if quoted { *code == b'"' } else { separators.contains(code) };
        let whole = line[start..].split(ends).next().unwrap_or_default();
        let len = u8::try_from(whole.len()).map_err(|_| Error::StringTooLong)?;
        vm.charge(Cost::QuoteCharacter, len.into());
        let at = Descriptor { len, address: address.wrapping_add(start as u16) };
        let end = start + whole.len() + usize::from(quoted);
        (Value::Text(Text { at, origin: Origin::Literal }), end.min(line.len()))
    } else {
        let (number, len) = strings::parse(vm, &line[start..])?;
        (Value::Number(number), start + len)
    };
    let end = spaces(end);
    let separated = line.get(end).is_none_or(|code| separators.contains(code));
    Ok((value, separated.then_some(address.wrapping_add(end as u16))))
}
