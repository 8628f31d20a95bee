//! The reader of the command strings of DRAW and PLAY.
//!
//! A command is a letter, in either case on the MSX, and perhaps a number: digits, or `=NAME;` for
//! a variable's value. `XNAME$;` takes commands from another string and then comes back. Spaces
//! count for nothing, except that the Dragon allows none at the end. A semicolon may end a number
//! on the MSX. On the Dragon it, or an apostrophe, may end any command. Whatever is malformed is an
//! illegal function call.

use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::vm::{Text, Value, Vm};

/// The bytes of stack that the stock ROMs take to remember a string during an `X`.
const STACK_FOR_A_STRING: u32 = 5;

/// A place in a command string. It is a plain value, so a statement can keep it between steps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Macro {
    /// What is left of the string being read.
    rest: Text,
    /// What is left of each string whose `X` has not finished.
    callers: Vec<Text>,
}

impl Macro {
    pub fn new(text: Text) -> Self {
        Self { rest: text, callers: Vec::new() }
    }

    /// Passes the next command's letter, or gives `None` at the end.
    ///
    /// `X` has been obeyed when it is given. Strings can call one another for ever, so the caller
    /// must return `Flow::Again` from time to time.
    pub fn command(&mut self, vm: &mut Vm) -> Result<Option<u8>> {
        loop {
            match self.next(vm) {
                Some(b';' | b'\'') if !vm.is_msx() => {}
                Some(b'X') => {
                    let called = self.variable(vm)?.text()?;
                    self.callers.push(std::mem::replace(&mut self.rest, called));
                    vm.need(STACK_FOR_A_STRING * self.callers.len() as u32)?;
                    return Ok(Some(b'X'));
                }
                Some(letter) => return Ok(Some(letter)),
                None => match self.callers.pop() {
                    Some(caller) => self.rest = caller,
                    None => return Ok(None),
                },
            }
        }
    }

    /// Whether nothing is left of any string.
    pub fn is_finished(&self) -> bool {
        self.callers.iter().chain([&self.rest]).all(|text| text.at.len == 0)
    }

    /// The next character of this string that is not a space.
    pub fn peek(&mut self, vm: &mut Vm) -> Option<u8> {
        let characters = vm.characters(self.rest);
        let Some((spaces, &character)) = characters.iter().enumerate().find(|&(_, &c)| c != b' ')
        else {
            return (self.rest.at.len > 0 && !vm.is_msx()).then_some(b' ');
        };
        self.advance(spaces);
        vm.charge(Cost::MacroSpace, spaces as u32);
        Some(if vm.is_msx() { character.to_ascii_uppercase() } else { character })
    }

    /// Passes that character.
    pub fn next(&mut self, vm: &mut Vm) -> Option<u8> {
        let character = self.peek(vm)?;
        self.advance(1);
        vm.charge(Cost::MacroCharacter, 1);
        Some(character)
    }

    /// Goes back before the character that has just been passed.
    pub fn back(&mut self) {
        self.rest.at.address = self.rest.at.address.wrapping_sub(1);
        self.rest.at.len += 1;
    }

    /// Passes this character if it comes next.
    pub fn eat(&mut self, vm: &mut Vm, character: u8) -> bool {
        self.peek(vm) == Some(character) && self.next(vm).is_some()
    }

    /// Passes a number if one comes next. On the MSX it may have signs, and wraps at 16 bits; on
    /// the Dragon it is at most 255.
    pub fn number(&mut self, vm: &mut Vm) -> Result<Option<i16>> {
        let (is_msx, mut sign) = (vm.is_msx(), None);
        while let Some(character @ (b'+' | b'-')) = self.peek(vm).filter(|_| is_msx) {
            self.next(vm);
            sign = Some(sign.unwrap_or(1) * if character == b'-' { -1 } else { 1 });
        }
        let value = match self.peek(vm) {
            Some(b'=') => {
                self.next(vm);
                let number = self.variable(vm)?.number()?;
                vm.fix(number)?
            }
            Some(b'0'..=b'9') => self.digits(vm)? as i16,
            Some(b';') if is_msx => self.digits(vm)? as i16,
            Some(_) if sign.is_some() => 0,
            None if sign.is_some() => return Err(Error::IllegalFunctionCall),
            _ => return Ok(None),
        };
        if !is_msx && (u8::try_from(value).is_err() || self.peek(vm) == Some(b' ')) {
            return Err(Error::IllegalFunctionCall);
        }
        Ok(Some(value.wrapping_mul(sign.unwrap_or(1))))
    }

    /// Appends the place in each string, outermost first, for the digest.
    pub fn view(&self, out: &mut Vec<u8>) {
        out.extend((self.callers.len() as u16).to_le_bytes());
        for text in self.callers.iter().chain([&self.rest]) {
            out.extend(text.at.address.to_le_bytes());
            out.push(text.at.len);
        }
    }

    fn digits(&mut self, vm: &mut Vm) -> Result<u16> {
        let mut value = 0_u16;
        while let Some(digit @ b'0'..=b'9') = self.peek(vm) {
            self.advance(1);
            vm.charge(Cost::MacroDigit, 1);
            let next = u32::from(value) * 10 + u32::from(digit - b'0');
            value = next.try_into().map_err(|_| Error::IllegalFunctionCall)?;
        }
        if vm.is_msx() {
            self.eat(vm, b';');
        }
        Ok(value)
    }

    /// Passes a variable's name and the semicolon after it.
    fn variable(&mut self, vm: &mut Vm) -> Result<Value> {
        let characters = vm.characters(self.rest);
        let end = characters.iter().position(|&c| c == b';').ok_or(Error::IllegalFunctionCall)?;
        let name = characters[..end].to_vec();
        self.advance(end + 1);
        vm.charge(Cost::MacroVariable, 1);
        vm.charge(Cost::MacroCharacter, end as u32);
        Ok(vm.named(&name)?.0)
    }

    fn advance(&mut self, len: usize) {
        self.rest.at.address = self.rest.at.address.wrapping_add(len as u16);
        self.rest.at.len -= len as u8;
    }
}
