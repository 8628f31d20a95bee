//! The Dragon's EDIT, which changes a line by one-letter commands.
//!
//! | Key | Does, *n* times if a number comes first |
//! |---|---|
//! | Space, ← | Moves on, or back |
//! | `D`, `C` | Deletes, or changes to the next key |
//! | `S`, `K` | Moves, or deletes, up to the next key |
//! | `I`, `X`, `H` | Inserts here, at the end, or in place of the rest, until SHIFT+↑ |
//! | `L`, `A` | Lists the line, or starts again without the changes |
//! | ENTER, `E`, `Q` | Stores the line with or without showing the rest, or leaves it as it was |

use super::Compile;
use crate::compile::Compiler;
use crate::error::{Error, Result};
use crate::vm::{Flow, Mode, Vm, entry};

const BACKSPACE: u8 = 8;
const ENTER: u8 = b'\r';
const ESCAPE: u8 = 0x1B;
const LONGEST: usize = 249;

/// The line being edited.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edit {
    text: Vec<u8>,
    at: usize,
    count: u8,
    /// The command that the next key belongs to, or zero.
    command: u8,
}

impl Edit {
    pub fn view(&self, out: &mut Vec<u8>) {
        out.extend([self.at as u8, self.count, self.command, self.text.len() as u8]);
        out.extend(&self.text);
    }

    /// Moves on by up to `count` characters, and shows them.
    fn pass(&mut self, vm: &mut Vm, count: usize) {
        let end = self.text.len().min(self.at + count);
        vm.print(&self.text[self.at..end]);
        self.at = end;
    }

    fn delete(&mut self, count: usize) {
        self.text.drain(self.at..self.text.len().min(self.at + count));
    }

    /// A key that the last command asked for.
    fn continue_command(&mut self, vm: &mut Vm, key: u8) {
        let command = std::mem::take(&mut self.command);
        match (command, key) {
            (b'S' | b'K', _) => {
                let mut places = (self.at + 1..self.text.len()).filter(|&at| self.text[at] == key);
                let end = places.nth(usize::from(self.count) - 1);
                let len = end.unwrap_or(self.text.len()) - self.at;
                if command == b'S' { self.pass(vm, len) } else { self.delete(len) }
            }
            (b'C', b' '..) if self.at < self.text.len() => {
                self.text[self.at] = key;
                self.pass(vm, 1);
                self.count -= 1;
                self.command = if self.count > 0 { command } else { 0 };
            }
            (b'C', _) | (_, ESCAPE) => {}
            _ => {
                self.command = command;
                if key == BACKSPACE && self.at > 0 {
                    self.at -= 1;
                    self.delete(1);
                    vm.print(&[key]);
                } else if key >= b' ' && self.text.len() < LONGEST {
                    self.text.insert(self.at, key);
                    self.pass(vm, 1);
                }
            }
        }
        self.count = if self.command == 0 { 0 } else { self.count };
    }

    /// A key that is a command or a digit of its count.
    fn start_command(&mut self, vm: &mut Vm, key: u8) {
        let count = std::mem::take(&mut self.count);
        let times = usize::from(count.max(1));
        match key {
            b'0'..=b'9' => self.count = count.wrapping_mul(10).wrapping_add(key - b'0'),
            b' ' => self.pass(vm, times),
            BACKSPACE => {
                let times = times.min(self.at);
                vm.print(&vec![key; times]);
                self.at -= times;
            }
            b'D' => self.delete(times),
            b'C' | b'S' | b'K' => (self.command, self.count) = (key, times as u8),
            b'I' | b'X' | b'H' => {
                self.delete(if key == b'H' { LONGEST } else { 0 });
                self.pass(vm, if key == b'X' { LONGEST } else { 0 });
                self.command = b'I';
            }
            b'L' => self.list(vm),
            _ => {}
        }
    }

    /// Shows the rest of the line, and starts again under it.
    fn list(&mut self, vm: &mut Vm) {
        self.pass(vm, LONGEST);
        vm.print(format!("\r{} ", vm.constant(0)).as_bytes());
        self.at = 0;
    }
}

pub(super) fn statement(_: &mut Compiler, word: &str) -> Option<Compile> {
    (word == "EDIT").then_some(|c| {
        let number = c.line_number()?.unwrap_or(0);
        c.constant(number);
        if c.at_end() { c.call(edit) } else { Err(Error::Syntax) }
    })
}

fn open(vm: &mut Vm) -> Result<Edit> {
    let number = vm.constant(0) as u16;
    let line = vm.program().lines.into_iter().find(|line| line.number == number);
    let mut text = super::added_words::list(vm, &line.ok_or(Error::UndefinedLine)?);
    text.truncate(LONGEST);
    let mut edit = Edit { text, ..Edit::default() };
    vm.print(format!("{number} ").as_bytes());
    edit.list(vm);
    Ok(edit)
}

/// Scans the keyboard in each odd phase, and acts on the key in each even one.
fn edit(vm: &mut Vm) -> Result<Flow> {
    if !vm.phase().is_multiple_of(2) {
        vm.call_guest(entry::DRAGON_KEY, &[]);
        return Ok(Flow::Again);
    }
    let (mut edit, key) = (std::mem::take(&mut vm.state.edit), vm.register("a") as u8);
    match (edit.command, key) {
        _ if vm.phase() == 0 => edit = open(vm)?,
        (_, 0) => {}
        (0 | b'I', ENTER) | (0, b'E') => {
            edit.pass(vm, if key == ENTER { LONGEST } else { 0 });
            vm.print_new_line();
            let line = [format!("{} ", vm.constant(0)).as_bytes(), &edit.text].concat();
            vm.state.mode = Mode::Prompted;
            return vm.enter_line(line).map(|()| Flow::Done);
        }
        (0, b'Q') => {
            vm.print_new_line();
            vm.stop();
            return Ok(Flow::Done);
        }
        (0, b'A') => {
            vm.print_new_line();
            edit = open(vm)?;
        }
        (0, _) => edit.start_command(vm, key),
        _ => edit.continue_command(vm, key),
    }
    vm.state.edit = edit;
    Ok(Flow::Again)
}
