//! OPEN and CLOSE, and reading and writing open files.

use std::sync::Arc;

use super::maths::of_one;
use super::variables::each;
use super::{Compile, data, strings};
use crate::compile::op::Native;
use crate::compile::{Compiler, Want};
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::memory::msx;
use crate::memory::tables::Type;
use crate::tape::{self, BLOCK};
use crate::vm::{Flow, Value, Vm};

/// The Dragon's numbers for its devices.
const SCREEN: i16 = 0;
const TAPE: i16 = -1;
const PRINTER: i16 = -2;

/// The words for the MSX's modes, and their numbers.
const MODES: [&[&str]; 3] = [&["FOR", "INPUT"], &["FOR", "OUT", "PUT"], &["FOR", "APP", "END"]];
const INPUT: i32 = 0;
const OUTPUT: i32 = 1;
const RANDOM: i32 = 3;
/// The most of a line that the Dragon reads from a file.
const LONGEST: usize = 249;

/// What an open file is connected to.
#[derive(Clone, Debug)]
pub(crate) enum Device {
    /// The MSX's CRT:.
    Screen,
    /// The MSX's GRP:.
    Graphics,
    /// A recording, which nothing keeps, and the bytes that it has yet to take time for.
    Recorder(usize),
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
    device: Device,
    /// Whether the MSX opened it for neither direction, so that only its device can object.
    random: bool,
}

impl File {
    /// Counts characters, and says where they go.
    pub fn note_printed(&mut self, characters: &[u8]) -> &Device {
        if let Device::Recorder(waiting) = &mut self.device {
            *waiting += characters.len();
        }
        &self.device
    }

    pub fn view(&self, out: &mut Vec<u8>) {
        let (kind, read) = match self.device {
            Device::Screen => (0, 0),
            Device::Graphics => (1, 0),
            Device::Recorder(waiting) => (2, waiting as u32),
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
            let mode = MODES.iter().position(|words| c.eat_all(words));
            c.constant(mode.map_or(RANDOM, |mode| mode as i32));
            c.expect("AS")?;
            numbered(c, open_msx)
        },
        "OPEN" => |c| {
            c.expression()?;
            c.expect(",")?;
            c.eat("#");
            c.expression()?;
            c.expect(",")?;
            c.argument(Want::Text)?;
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
            let ended = match (file_number(vm, 0)?, vm.is_msx()) {
                (SCREEN, false) => false,
                (PRINTER, false) => return Err(Error::BadFileMode),
                (number, msx) => match &file(vm, number)?.device {
                    Device::Reader(data, read) => *read == data.len(),
                    Device::Recorder(_) if msx => false,
                    _ => return Err(Error::BadFileMode),
                },
            };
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
        number @ (SCREEN | TAPE | PRINTER) => Ok(number),
        _ => Err(Error::BadFileNumber),
    }
}

/// The address of an MSX file's control block.
pub(super) fn control_block(vm: &mut Vm, number: u8) -> u16 {
    let table = vm.peek_word(msx::FILTAB);
    vm.peek_word(table.wrapping_add(2 * u16::from(number)))
}

fn file<'a>(vm: &'a Vm, number: i16) -> Result<&'a File> {
    vm.state.files.iter().find(|file| file.number == number).ok_or(Error::FileNotOpen)
}

fn open(vm: &mut Vm, number: i16, device: impl FnOnce(&mut Vm) -> Result<Device>) -> Result<Flow> {
    if file(vm, number).is_ok() {
        return Err(Error::FileAlreadyOpen);
    }
    let device = device(vm)?;
    let block = vm.is_msx().then(|| control_block(vm, number as u8));
    let column = block.map_or(0, |block| vm.peek(block.wrapping_add(8)));
    if let Device::Recorder(_) = device {
        tape::record(vm, [1, 0, 0]);
    }
    let random = vm.is_msx() && vm.constant(1) == RANDOM;
    vm.state.files.push(File { number, column, device, random });
    Ok(Flow::Done)
}

fn open_msx(vm: &mut Vm) -> Result<Flow> {
    let (path, mode) = (vm.text(0)?, vm.constant(1));
    let number = Some(file_number(vm, 2)?).filter(|&number| number > 0);
    let colon = path.iter().position(|&code| code == b':');
    let (device, name) =
        colon.map_or((&b"CAS"[..], &path[..]), |at| (&path[..at], &path[at + 1..]));
    open(vm, number.ok_or(Error::BadFileNumber)?, |vm| {
        match (&*device.to_ascii_uppercase(), mode) {
            _ if path.is_empty() => Err(Error::BadFileName),
            (b"CRT", OUTPUT | RANDOM) => Ok(Device::Screen),
            (b"GRP", OUTPUT | RANDOM) => Ok(Device::Graphics),
            (b"CAS", OUTPUT) => Ok(Device::Recorder(0)),
            (b"CAS", INPUT) => Ok(Device::Reader(tape::open(vm, name)?, 0)),
            (b"LPT", OUTPUT | RANDOM) => Err(vm.lacking("a printer")),
            (b"CRT" | b"GRP" | b"CAS" | b"LPT", _) => Err(Error::BadFileName),
            _ => Err(super::extensions::unknown_device(vm)),
        }
    })
}

fn open_dragon(vm: &mut Vm) -> Result<Flow> {
    let (mode, number) = (vm.text(0)?, file_number(vm, 1)?);
    let name = vm.text(2)?;
    if number != TAPE {
        return Ok(Flow::Done);
    }
    open(vm, number, |vm| match mode.first() {
        Some(b'I') => Ok(Device::Reader(tape::open(vm, &name)?, 0)),
        Some(b'O') => Ok(Device::Recorder(0)),
        _ => Err(Error::BadFileMode),
    })
}

fn close(vm: &mut Vm) -> Result<Flow> {
    let number = vm.optional(0, file_number)?;
    vm.notify_closing();
    let closes = |file: &mut File| number.is_none_or(|number| file.number == number);
    for file in vm.state.files.extract_if(.., closes).collect::<Vec<_>>() {
        vm.charge(Cost::CloseFile, 1);
        match file.device {
            Device::Recorder(_) if vm.is_msx() => tape::record(vm, [0, 1, BLOCK]),
            Device::Recorder(left) => tape::record(vm, [0, 1 + usize::from(left > 0), left]),
            _ => {}
        }
    }
    Ok(Flow::Done)
}

fn select(vm: &mut Vm, index: usize, reads: bool) -> Result<Flow> {
    let number = file_number(vm, index)?;
    if number == SCREEN && !reads && !vm.is_msx() {
        return Ok(Flow::Done);
    }
    if number == PRINTER && !reads {
        return Err(vm.lacking("a printer"));
    }
    let file = file(vm, number)?;
    if matches!(file.device, Device::Reader(..)) != reads {
        return Err(if vm.is_msx() && !file.random {
            Error::BadFileNumber
        } else {
            Error::BadFileMode
        });
    }
    vm.state.channel = Some(number);
    Ok(Flow::Done)
}

pub(super) fn select_output(vm: &mut Vm) -> Result<Flow> {
    select(vm, 0, false)
}

pub(super) fn select_input(vm: &mut Vm) -> Result<Flow> {
    if !vm.is_msx() {
        // No items are left of the last line.
        vm.state.cursor = vm.workspace().buffer - 1;
        vm.poke(vm.state.cursor, 0);
    }
    select(vm, 0, true)
}

/// Ends a statement's use of a file, and takes the time to record any blocks that it has filled.
pub(super) fn deselect(vm: &mut Vm) -> Result<Flow> {
    let channel = vm.state.channel.take();
    let file = vm.state.files.iter_mut().find(|file| Some(file.number) == channel);
    if let Some(File { device: Device::Recorder(waiting), .. }) = file {
        let blocks = *waiting / BLOCK;
        *waiting %= BLOCK;
        tape::record(vm, [0, blocks, blocks * BLOCK]);
    }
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

/// Takes the text up to one of `ends`, and whatever ends it, as the MSX does.
fn take_field(vm: &mut Vm, ends: &[u8]) -> Vec<u8> {
    let text = take(vm, 255, |code| !ends.contains(&code));
    take(vm, 1, |code| code == b'"' && ends.contains(&code));
    take(vm, usize::MAX, |code| code == b' ');
    if take(vm, 1, |code| code == b',' || code == b'\r') == b"\r" {
        take(vm, 1, |code| code == b'\n');
    }
    text
}

/// Takes a whole line, less any control codes, as the Dragon does.
fn take_line(vm: &mut Vm) -> Result<Vec<u8>> {
    let line = take(vm, usize::MAX, |code| code != b'\r');
    check_unread(vm, 1)?;
    take(vm, 1, |_| true);
    Ok(line.into_iter().filter(|&code| code >= b' ').take(LONGEST).collect())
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
    let line = if vm.is_msx() { take_field(vm, b"\r") } else { take_line(vm)? };
    assign_text(vm, &line)
}

pub(super) fn read_item(vm: &mut Vm) -> Result<Flow> {
    if vm.is_msx() { read_item_msx(vm) } else { read_item_dragon(vm) }
}

fn read_item_msx(vm: &mut Vm) -> Result<Flow> {
    take(vm, usize::MAX, |code| code == b' ');
    check_unread(vm, 1)?;
    let place = vm.place(0)?;
    if place.of == Type::Text && !take(vm, 1, |code| code == b'"').is_empty() {
        let text = take_field(vm, b"\"");
        return assign_text(vm, &text);
    }
    let mut text = take_field(vm, if place.of == Type::Text { b",\r" } else { b", \r" });
    text.retain(|&code| code != b'\n');
    if place.of == Type::Text {
        return assign_text(vm, &text);
    }
    let (number, _) = strings::parse(vm, &text)?;
    vm.store(place, Value::Number(number)).map(|()| Flow::Done)
}

/// The Dragon reads a line as if it were typed, but that a string runs on past any comma.
fn read_item_dragon(vm: &mut Vm) -> Result<Flow> {
    if vm.peek(vm.state.cursor) == 0 {
        let line = take_line(vm)?;
        vm.state.cursor = vm.workspace().buffer - 1;
        vm.poke_all(vm.state.cursor, &[b",", &line[..], b"\0"].concat());
    }
    let (place, start) = (vm.place(0)?, vm.state.cursor.wrapping_add(1));
    let quoted = vm.ram().slice(start, LONGEST).trim_ascii_start().starts_with(b"\"");
    let separators: &[u8] = if place.of == Type::Text && !quoted { b"" } else { b",:" };
    let (value, end) = data::item(vm, place, start, separators)?;
    vm.store(place, value)?;
    vm.state.cursor = end.ok_or(Error::BadFileData)?;
    Ok(Flow::Done)
}

/// INPUT$ from a file.
pub(super) fn read_characters(vm: &mut Vm) -> Result<Flow> {
    let (count, outer) = (vm.byte(0)?.into(), vm.state.channel);
    if count == 0 {
        return Err(Error::IllegalFunctionCall);
    }
    select(vm, 1, true)?;
    check_unread(vm, count)?;
    let text = take(vm, count, |_| true);
    vm.state.channel = outer;
    vm.give_text(&text)
}
