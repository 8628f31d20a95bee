//! OPEN and CLOSE, and reading and writing open files.

use std::sync::Arc;

use super::maths::of_one;
use super::variables::each;
use super::{Compile, strings};
use crate::compile::op::Native;
use crate::compile::{Compiler, Want};
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::memory::msx;
use crate::memory::tables::Type;
use crate::vm::{Flow, Value, Vm};

/// The Dragon's numbers for its devices.
const SCREEN: i16 = 0;
const TAPE: i16 = -1;
const PRINTER: i16 = -2;

/// What an open file is connected to.
#[derive(Clone, Debug)]
pub(crate) enum Device {
    /// The MSX's CRT:.
    Screen,
    /// The MSX's GRP:.
    Graphics,
    /// A recording, which nothing keeps.
    Recorder,
    /// Data to read, with lines ended by CR or CRLF, and how much of it has been read.
    Reader(Arc<[u8]>, usize),
}

/// An open file.
#[derive(Clone, Debug)]
pub(crate) struct File {
    pub number: i16,
    /// Where TAB and a comma take it to be. The MSX has a byte for that in the file's control block,
    /// and its own devices neither set that nor move it.
    pub column: u8,
    pub device: Device,
}

impl File {
    pub fn view(&self, out: &mut Vec<u8>) {
        let (kind, read) = match self.device {
            Device::Screen => (0, 0),
            Device::Graphics => (1, 0),
            Device::Recorder => (2, 0),
            Device::Reader(_, read) => (3, read as u32),
        };
        out.extend([self.number as u8, self.column, kind]);
        out.extend(read.to_le_bytes());
    }
}

pub(super) fn statement(c: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        "OPEN" if c.is_msx() => |c| {
            c.expression()?;
            let reads = c.eat_all(&["FOR", "INPUT"]);
            let _ = reads || c.eat_all(&["FOR", "OUT", "PUT"]) || c.eat_all(&["FOR", "APP", "END"]);
            c.constant(reads);
            c.expect("AS")?;
            numbered(c, open_msx)
        },
        "OPEN" => |c| {
            c.expression()?;
            c.expect(",")?;
            c.eat("#");
            c.expression()?;
            c.options(&[Want::Text])?;
            c.call(open_dragon)
        },
        "CLOSE" if c.at_end() => |c| c.call(close),
        "CLOSE" => |c| each(c, |c| numbered(c, close)),
        _ => return None,
    })
}

pub(super) fn function(_: &mut Compiler, word: &str) -> Option<Compile> {
    (word == "EOF").then_some(|c| {
        of_one(c, |vm| {
            select_input(vm)?;
            let ended = unread(vm).is_empty();
            vm.state.channel = None;
            vm.whole(-i32::from(ended))
        })
    })
}

/// A file's number, after an optional `#`, as the last argument of `native`.
fn numbered(c: &mut Compiler, native: Native) -> Result {
    c.eat("#");
    c.expression()?;
    c.call(native)
}

/// Compiles the `#1,` that may follow PRINT or INPUT, and says whether it was there.
pub(super) fn channel(c: &mut Compiler, select: Native) -> Result<bool> {
    if !c.sees("#") {
        return Ok(false);
    }
    numbered(c, select)?;
    if !c.at_end() {
        c.expect(",")?;
    }
    Ok(true)
}

/// An argument that is a file's number.
fn file_number(vm: &mut Vm, index: usize) -> Result<i16> {
    vm.refuse(crate::vm::hooks::Moment::File)?;
    if vm.is_msx() {
        let number = vm.byte(index)?;
        return if number <= vm.peek(msx::MAXFIL) {
            Ok(number.into())
        } else {
            Err(Error::BadFileNumber)
        };
    }
    match vm.integer(index)? {
        PRINTER => Err(vm.lacking("a printer")),
        number @ (SCREEN | TAPE) => Ok(number),
        _ => Err(Error::BadFileNumber),
    }
}

/// The address of an MSX file's control block.
pub(super) fn control_block(vm: &mut Vm, number: u8) -> u16 {
    let table = vm.peek_word(msx::FILTAB);
    vm.peek_word(table.wrapping_add(2 * u16::from(number)))
}

fn open(vm: &mut Vm, number: i16, device: impl FnOnce(&mut Vm) -> Result<Device>) -> Result<Flow> {
    if vm.state.files.iter().any(|file| file.number == number) {
        return Err(Error::FileAlreadyOpen);
    }
    let device = device(vm)?;
    let block = vm.is_msx().then(|| control_block(vm, number as u8));
    let column = block.map_or(0, |block| vm.peek(block.wrapping_add(8)));
    vm.state.files.push(File { number, column, device });
    Ok(Flow::Done)
}

fn open_msx(vm: &mut Vm) -> Result<Flow> {
    let (path, reads) = (vm.text(0)?, vm.flag(1));
    let number = Some(file_number(vm, 2)?).filter(|&number| number > 0);
    let colon = path.iter().position(|&code| code == b':');
    let (device, name) =
        colon.map_or((&b"CAS"[..], &path[..]), |at| (&path[..at], &path[at + 1..]));
    open(vm, number.ok_or(Error::BadFileNumber)?, |vm| {
        match (&*device.to_ascii_uppercase(), reads) {
            (b"CRT", false) => Ok(Device::Screen),
            (b"GRP", false) => Ok(Device::Graphics),
            (b"CAS", false) => Ok(Device::Recorder),
            (b"CAS", true) => Ok(Device::Reader(crate::tape::open(vm, name)?, 0)),
            (b"LPT", false) => Err(vm.lacking("a printer")),
            _ => Err(super::extensions::unknown_device(vm)),
        }
    })
}

fn open_dragon(vm: &mut Vm) -> Result<Flow> {
    let (mode, number) = (vm.text(0)?, file_number(vm, 1)?);
    let name = vm.optional(2, Vm::text)?.unwrap_or_default();
    if number == SCREEN {
        return Ok(Flow::Done);
    }
    open(vm, number, |vm| match mode.first() {
        Some(b'I') => Ok(Device::Reader(crate::tape::open(vm, &name)?, 0)),
        Some(b'O') => Ok(Device::Recorder),
        _ => Err(Error::BadFileMode),
    })
}

fn close(vm: &mut Vm) -> Result<Flow> {
    let number = vm.optional(0, file_number)?;
    vm.notify_closing();
    let open = vm.state.files.len();
    vm.state.files.retain(|file| number.is_some_and(|number| file.number != number));
    vm.charge(Cost::CloseFile, (open - vm.state.files.len()) as u32);
    Ok(Flow::Done)
}

fn select(vm: &mut Vm, index: usize, reads: bool) -> Result<Flow> {
    let number = file_number(vm, index)?;
    if number == SCREEN && !reads && !vm.is_msx() {
        return Ok(Flow::Done);
    }
    let file =
        vm.state.files.iter().find(|file| file.number == number).ok_or(Error::FileNotOpen)?;
    if matches!(file.device, Device::Reader(..)) != reads {
        return Err(Error::BadFileMode);
    }
    vm.state.channel = Some(number);
    Ok(Flow::Done)
}

pub(super) fn select_output(vm: &mut Vm) -> Result<Flow> {
    select(vm, 0, false)
}

pub(super) fn select_input(vm: &mut Vm) -> Result<Flow> {
    select(vm, 0, true)
}

pub(super) fn deselect(vm: &mut Vm) -> Result<Flow> {
    vm.state.channel = None;
    Ok(Flow::Done)
}

fn reader<'a>(vm: &'a mut Vm) -> Option<(&'a [u8], &'a mut usize)> {
    let channel = vm.state.channel;
    match &mut vm.state.files.iter_mut().find(|file| Some(file.number) == channel)?.device {
        Device::Reader(data, read) => Some((data, read)),
        _ => None,
    }
}

/// What is left of the selected file.
fn unread<'a>(vm: &'a mut Vm) -> &'a [u8] {
    reader(vm).map_or(&[], |(data, read)| &data[*read..])
}

/// Takes bytes from the selected file while `wanted` holds, up to `most`.
fn take(vm: &mut Vm, most: usize, wanted: impl Fn(u8) -> bool) -> Vec<u8> {
    let Some((data, read)) = reader(vm) else { return Vec::new() };
    let taken: Vec<u8> =
        data[*read..].iter().copied().take(most).take_while(|&b| wanted(b)).collect();
    *read += taken.len();
    taken
}

/// Takes the text up to one of `ends` or the end of the line, and what ends it.
fn take_field(vm: &mut Vm, ends: &[u8]) -> Vec<u8> {
    let text = take(vm, 255, |code| code != b'\r' && !ends.contains(&code));
    take(vm, 1, |code| code == b'"' && ends.contains(&code));
    take(vm, usize::MAX, |code| code == b' ');
    if take(vm, 1, |code| code == b',' || code == b'\r') == b"\r" {
        take(vm, 1, |code| code == b'\n');
    }
    text
}

fn assign_text(vm: &mut Vm, text: &[u8]) -> Result<Flow> {
    let text = vm.new_text(text)?;
    vm.store(vm.place(0)?, Value::Text(text)).map(|()| Flow::Done)
}

fn check_unread(vm: &mut Vm, count: usize) -> Result {
    if unread(vm).len() < count { Err(Error::InputPastEnd) } else { Ok(()) }
}

pub(super) fn read_line(vm: &mut Vm) -> Result<Flow> {
    check_unread(vm, 1)?;
    let line = take_field(vm, b"");
    assign_text(vm, &line)
}

pub(super) fn read_item(vm: &mut Vm) -> Result<Flow> {
    take(vm, usize::MAX, |code| code == b' ');
    check_unread(vm, 1)?;
    let place = vm.place(0)?;
    if place.of == Type::Text {
        let quoted = !take(vm, 1, |code| code == b'"').is_empty();
        let text = take_field(vm, if quoted { b"\"" } else { b"," });
        return assign_text(vm, &text);
    }
    let text = take_field(vm, b", ");
    let (number, len) = strings::parse(vm, &text)?;
    if len < text.len() && !vm.is_msx() {
        return Err(Error::BadFileData);
    }
    vm.store(place, Value::Number(number)).map(|()| Flow::Done)
}

/// INPUT$ from a file.
pub(super) fn read_characters(vm: &mut Vm) -> Result<Flow> {
    let (count, outer) = (vm.byte(0)?.into(), vm.state.channel);
    select(vm, 1, true)?;
    check_unread(vm, count)?;
    let text = take(vm, count, |_| true);
    vm.state.channel = outer;
    vm.give_text(&text)
}
