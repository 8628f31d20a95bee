//! INPUT, LINE INPUT, INKEY$ and INPUT$.

use super::variables::each;
use super::{Compile, data, files};
use crate::compile::Compiler;
use crate::compile::op::Op;
use crate::error::{Error, Result};
use crate::memory::dragon;
use crate::memory::tables::Type;
use crate::vm::{Flow, Value, Vm, entry};

/// The MSX's keyboard buffer is empty when these two pointers are equal.
const PUTPNT: u16 = 0xF3F8;
const GETPNT: u16 = 0xF3FA;

pub(super) fn statement(c: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        "INPUT" => input,
        "LINE" if c.eat("INPUT") => line_input,
        _ => return None,
    })
}

pub(super) fn function(c: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        "INKEY$" if c.is_msx() => |c| c.call(inkey_msx),
        "INKEY$" => |c| c.call(inkey_dragon),
        "INPUT" if c.is_msx() && c.eat("$") => |c| {
            c.expect("(")?;
            c.expression()?;
            let from_file = c.eat(",");
            if from_file {
                c.eat("#");
                c.expression()?;
            }
            c.expect(")")?;
            c.call(if from_file { files::read_characters } else { read_keys })
        },
        _ => return None,
    })
}

/// Compiles what comes before the variables, and says whether they are read from a file. If not,
/// it has pushed the prompt.
fn source(c: &mut Compiler) -> Result<bool> {
    if !c.is_msx() && c.is_direct() {
        return Err(Error::IllegalDirect);
    }
    let keyboard = !c.is_msx() && c.eat_all(&["#", "0", ","]);
    if !keyboard && files::channel(c, files::select_input)? {
        // The Dragon allows a prompt, and shows it to nobody.
        if !c.is_msx() && c.sees("\"") {
            c.string()?;
            c.expect(";")?;
            c.call(|_| Ok(Flow::Done))?;
        }
        return Ok(true);
    }
    if c.sees("\"") {
        c.string()?;
        c.expect(";")?;
    } else {
        c.missing();
    }
    Ok(false)
}

fn input(c: &mut Compiler) -> Result {
    if source(c)? {
        each(c, |c| c.place().and_then(|()| c.call(files::read_item)))?;
        return c.call(files::deselect);
    }
    c.call(|vm| {
        let prompt = vm.optional(0, Vm::text)?.unwrap_or_default();
        Ok(ask(vm, &prompt)?.unwrap_or(Flow::Done))
    })?;
    each(c, |c| c.place().and_then(|()| c.call(take_item)))?;
    c.call(|vm| {
        if vm.peek(vm.state.cursor) != 0 {
            vm.print(if vm.is_msx() { b"?Extra ignored" } else { b"?EXTRA IGNORED" });
            vm.print_new_line();
        }
        Ok(Flow::Done)
    })
}

fn line_input(c: &mut Compiler) -> Result {
    let from_file = source(c)?;
    c.place()?;
    if from_file {
        c.call(files::read_line)?;
        return c.call(files::deselect);
    }
    c.call(|vm| {
        let (prompt, place) = (vm.optional(0, Vm::text)?.unwrap_or_default(), vm.place(1)?);
        if place.of != Type::Text && vm.is_msx() {
            return Err(Error::TypeMismatch);
        }
        if let Some(flow) = read_line(vm, &prompt)? {
            return Ok(flow);
        }
        let line = vm.typed_line();
        let text = vm.new_text(&line)?;
        vm.store(place, Value::Text(text)).map(|()| Flow::Done)
    })
}

/// Prints `prompt` and has the kernel read a line, over several phases. The cursor is then left on
/// a comma just before the line.
fn read_line(vm: &mut Vm, prompt: &[u8]) -> Result<Option<Flow>> {
    match vm.phase() {
        0 => vm.show_text_screen(),
        1 => vm.print(prompt),
        2 => vm.call_guest(if vm.is_msx() { entry::INLIN } else { entry::DRAGON_LINE }, &[]),
        _ if vm.carry() => return Err(Error::Break),
        _ => {
            vm.state.cursor = vm.workspace().buffer - 1;
            vm.poke(vm.state.cursor, b',');
            return Ok(None);
        }
    }
    Ok(Some(Flow::Again))
}

/// Asks for a line of items. It gives `None` once there is one.
fn ask(vm: &mut Vm, prompt: &[u8]) -> Result<Option<Flow>> {
    let flow = read_line(vm, &[prompt, b"? "].concat())?;
    // On the MSX, an empty answer leaves the remaining variables as they were.
    if flow.is_none() && vm.is_msx() && vm.typed_line().is_empty() {
        let rest = &vm.code.ops[vm.state.pc as usize..];
        let len = rest.iter().position(|op| matches!(op, Op::Statement(_) | Op::End));
        vm.jump(vm.state.pc + len.unwrap_or_default() as u32);
        return Ok(Some(Flow::Done));
    }
    Ok(flow)
}

fn take_item(vm: &mut Vm) -> Result<Flow> {
    // On the MSX a colon after a number ends the answer.
    let separator = vm.peek(vm.state.cursor);
    if (vm.phase() > 0 || separator == 0 || separator == b':' && vm.is_msx())
        && let Some(flow) = ask(vm, b"?")?
    {
        return Ok(flow);
    }
    let place = vm.place(0)?;
    let separators: &[u8] = if vm.is_msx() && place.of == Type::Text { b"," } else { b",:" };
    let (value, end) = data::item(vm, place, vm.state.cursor.wrapping_add(1), separators)?;
    vm.store(place, value)?;
    if let Some(end) = end {
        vm.state.cursor = end;
    } else {
        vm.print(if vm.is_msx() { b"?Redo from start" } else { b"?REDO" });
        vm.print_new_line();
        vm.repeat_statement();
    }
    Ok(Flow::Done)
}

fn has_key(vm: &mut Vm) -> bool {
    let ram = vm.ram();
    ram.word(PUTPNT) != ram.word(GETPNT)
}

fn give_key(vm: &mut Vm, code: Option<u8>) -> Result<Flow> {
    match code {
        Some(code) => vm.give_text(&[code]),
        None => Ok(Flow::Value(Value::Text(Default::default()))),
    }
}

fn inkey_msx(vm: &mut Vm) -> Result<Flow> {
    if vm.phase() > 0 {
        let code = vm.register("a") as u8;
        return give_key(vm, Some(code));
    }
    if !has_key(vm) {
        return give_key(vm, None);
    }
    vm.call_guest(entry::CHGET, &[]);
    Ok(Flow::Again)
}

fn inkey_dragon(vm: &mut Vm) -> Result<Flow> {
    let code = if vm.phase() > 0 { vm.register("a") as u8 } else { vm.peek(dragon::KEY) };
    if vm.phase() == 0 && code == 0 && !vm.keys_unchanged() {
        vm.call_guest(entry::DRAGON_KEY, &[]);
        return Ok(Flow::Again);
    }
    vm.poke(dragon::KEY, 0);
    give_key(vm, Some(code).filter(|&code| code != 0))
}

/// INPUT$ from the keyboard.
fn read_keys(vm: &mut Vm) -> Result<Flow> {
    let count = Some(vm.byte(0)?).filter(|&count| count > 0).ok_or(Error::IllegalFunctionCall)?;
    vm.check_break()?;
    if vm.phase() == 0 {
        vm.state.keys.clear();
    } else {
        let code = vm.register("a") as u8;
        vm.state.keys.push(code);
    }
    if vm.state.keys.len() < count.into() {
        vm.call_guest(entry::CHGET, &[]);
        return Ok(Flow::Again);
    }
    let keys = std::mem::take(&mut vm.state.keys);
    vm.give_text(&keys)
}
