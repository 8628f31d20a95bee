//! PRINT, and the statements that move the cursor or clear the text screen.

use super::maths::of_one;
use super::{Compile, files, strings, using};
use crate::compile::{Compiler, Want};
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::memory::{dragon, msx};
use crate::vm::{FORM_FEED, Flow, Vm, entry, hooks};

const MSX_ZONE: u8 = 14;
const DRAGON_ZONE: u8 = 16;

pub(super) fn statement(c: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        "PRINT" => print,
        "CLS" if c.is_msx() => |c| if c.at_end() { c.call(clear_msx) } else { Ok(()) },
        "CLS" => |c| c.optional().and_then(|()| c.call(clear_dragon)),
        "LOCATE" => |c| {
            c.option(Want::Byte)?;
            c.options(&[Want::Byte; 2])?;
            if c.at_end() { c.call(locate) } else { Err(Error::Syntax) }
        },
        "WIDTH" => |c| c.expression().and_then(|()| c.call(width)),
        _ => return None,
    })
}

pub(super) fn function(_: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        "POS" => |c| {
            of_one(c, |vm| {
                // The Dragon's argument is a device: the screen, the tape or the printer.
                let column = match if vm.is_msx() { 0 } else { vm.integer(0)? } {
                    0 => vm.screen_column(),
                    -2..0 => 0,
                    _ => return Err(Error::BadFileNumber),
                };
                vm.whole(column)
            })
        },
        "LPOS" => |c| of_one(c, |vm| vm.whole(0)),
        "CSRLIN" => |c| {
            c.call(|vm| {
                let row = vm.peek(msx::CSRY);
                vm.whole(row.wrapping_sub(1))
            })
        },
        _ => return None,
    })
}

fn print(c: &mut Compiler) -> Result {
    let redirected = files::channel(c, files::select_output)?;
    if !redirected && !c.is_msx() && c.eat("@") {
        c.charge(Cost::PrintAt, 1);
        c.expression()?;
        c.call(print_at)?;
        if !c.at_end() {
            c.expect(",")?;
            if c.at_end() {
                return Err(Error::Syntax);
            }
        }
    }
    let mut ends_line = true;
    let mut first = true;
    while !c.at_end() {
        // The kernel prints each item before the next is worked out.
        if ends_line && !first {
            c.pay_from_here();
        }
        if (std::mem::take(&mut first) || c.is_msx()) && c.eat_word("USING") {
            ends_line = using::items(c)?;
            break;
        }
        ends_line = item(c)?;
    }
    if ends_line {
        c.call(|vm| {
            vm.print_new_line();
            Ok(Flow::Done)
        })?;
    }
    if redirected { c.call(files::deselect) } else { Ok(()) }
}

/// One item or separator, and whether the line ends if nothing follows it.
fn item(c: &mut Compiler) -> Result<bool> {
    if c.eat(";") {
        c.charge(Cost::PrintSeparator, 1);
    } else if c.eat(",") {
        c.charge(Cost::PrintSeparator, 1);
        c.call(next_zone)?;
    } else if let Some(word) = ["TAB(", "SPC("].into_iter().find(|word| c.eat_word(word)) {
        c.argument(Want::Byte)?;
        c.expect(")")?;
        c.constant(word == "TAB(");
        c.call(space)?;
    } else {
        c.charge(Cost::PrintItem, 1);
        c.expression()?;
        // The Dragon leaves out the space after a number if a comma follows.
        let spaced = c.is_msx() || !c.sees(",");
        c.call(if spaced { |vm| value(vm, b" ") } else { |vm| value(vm, b"") })?;
        return Ok(true);
    }
    Ok(false)
}

fn value(vm: &mut Vm, after_number: &[u8]) -> Result<Flow> {
    if vm.is_text(0) {
        let text = vm.text(0)?;
        vm.print(&text);
        return Ok(Flow::Done);
    }
    let text = strings::format(vm, 0)?;
    let on_screen = vm.is_msx() && vm.state.channel.is_none();
    if on_screen && usize::from(vm.column()) + text.len() > vm.peek(msx::LINLEN).into() {
        vm.print_new_line();
    }
    vm.print(&text);
    vm.print(after_number);
    Ok(Flow::Done)
}

fn print_spaces(vm: &mut Vm, count: u8) -> Result<Flow> {
    vm.print(&[b' '; 255][..count.into()]);
    Ok(Flow::Done)
}

fn next_zone(vm: &mut Vm) -> Result<Flow> {
    let (zone, last) =
        if vm.is_msx() { (MSX_ZONE, vm.peek(msx::CLMLST)) } else { (DRAGON_ZONE, DRAGON_ZONE) };
    let column = vm.column();
    if column >= last && vm.state.channel.is_none() {
        vm.print_new_line();
        return Ok(Flow::Done);
    }
    print_spaces(vm, zone - column % zone)
}

fn space(vm: &mut Vm) -> Result<Flow> {
    let (count, from) = (vm.byte(0)?, if vm.flag(1) { vm.column() } else { 0 });
    print_spaces(vm, count.saturating_sub(from))
}

fn print_at(vm: &mut Vm) -> Result<Flow> {
    let cell = Some(vm.address(0)?).filter(|&cell| cell < 512).ok_or(Error::IllegalFunctionCall)?;
    vm.poke_word(dragon::CURSOR, dragon::SCREEN + cell);
    Ok(Flow::Done)
}

fn clear_msx(vm: &mut Vm) -> Result<Flow> {
    const ZERO_FLAG: u16 = 0x40;
    vm.charge_clearing();
    vm.call_guest(entry::CLS, &[("f", ZERO_FLAG)]);
    Ok(Flow::Done)
}

fn clear_dragon(vm: &mut Vm) -> Result<Flow> {
    let cell = match vm.optional(0, Vm::byte)? {
        None | Some(9..) => 0x60,
        Some(0) => 0x80,
        Some(colour) => 0x8F | (colour - 1) << 4,
    };
    vm.call_guest(entry::DRAGON_FILL, &[("b", cell.into())]);
    Ok(Flow::Done)
}

fn locate(vm: &mut Vm) -> Result<Flow> {
    let rows = vm.peek(msx::CRTCNT).wrapping_add(vm.peek(msx::CNSDFG));
    let columns = vm.peek(msx::LINLEN);
    let mut coordinate = |index, present, size: u8| -> Result<u16> {
        let given = vm.optional(index, Vm::byte)?.map(|place| place.saturating_add(1));
        Ok(given.unwrap_or(vm.peek(present)).min(size).into())
    };
    let (column, row) = (coordinate(0, msx::CSRX, columns)?, coordinate(1, msx::CSRY, rows)?);
    if let Some(shown) = vm.optional(2, Vm::byte)? {
        // The kernel must see the switch change, to draw the cursor or to take it away.
        vm.print(if shown == 0 { b"\x1Bx5" } else { b"\x1By5" });
    }
    vm.call_guest(entry::POSIT, &[("hl", column << 8 | row)]);
    Ok(Flow::Done)
}

/// Notes the last column from which a comma stays on the MSX's row.
pub(crate) fn fit_zones(vm: &mut Vm) {
    let columns = vm.peek(msx::LINLEN);
    vm.poke(msx::CLMLST, columns.wrapping_sub(MSX_ZONE + columns % MSX_ZONE));
}

fn width(vm: &mut Vm) -> Result<Flow> {
    let columns = if vm.phase() == 0 { vm.byte(0)? } else { vm.register("e") as u8 };
    if vm.phase() == 0 && vm.is_hooked(hooks::WIDT) {
        vm.notify(hooks::WIDT, columns);
        return Ok(Flow::Again);
    }
    let (saved, most) =
        if vm.peek(msx::OLDSCR) == 0 { (msx::LINL40, 40) } else { (msx::LINL32, 32) };
    if columns == vm.peek(msx::LINLEN) {
        return Ok(Flow::Done);
    }
    if !(1..=most).contains(&columns) {
        return Err(Error::IllegalFunctionCall);
    }
    vm.poke(msx::LINLEN, columns);
    vm.poke(saved, columns);
    fit_zones(vm);
    vm.charge(Cost::NewWidth, 1);
    vm.print(&[FORM_FEED]);
    Ok(Flow::Done)
}
