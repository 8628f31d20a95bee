//! Characters on their way to the screen or a file.

use super::{Vm, entry};
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::language::files::Device;
use crate::memory::{dragon, msx};

/// The most characters that the workspace's buffer for numbers can hand to the kernel.
const BATCH: usize = 40;
/// Clears the MSX's screen.
pub(crate) const FORM_FEED: u8 = 12;

impl Vm<'_> {
    /// Prints on the present channel. The kernel gets the characters once this operation returns.
    pub fn print(&mut self, characters: &[u8]) {
        let shown = characters.iter().filter(|&&code| code >= b' ').count();
        self.charge(Cost::PrintCharacter, shown as u32);
        self.charge(Cost::PrintControl, (characters.len() - shown) as u32);
        let channel = self.state.channel;
        self.charge(Cost::PrintToFile, if channel.is_some() { characters.len() as u32 } else { 0 });
        let file = self.state.files.iter_mut().find(|file| Some(file.number) == channel);
        let device = file.map_or(&Device::Screen, |file| file.note_printed(characters));
        if let Device::Screen | Device::Graphics = device {
            self.state.output_is_graphic = matches!(device, Device::Graphics);
            self.state.output.extend(characters);
        }
    }

    pub fn print_new_line(&mut self) {
        // The kernel keeps the column only on a text screen.
        if self.is_msx() && self.state.channel.is_none() && self.peek(msx::SCRMOD) >= 2 {
            self.poke(msx::TTYPOS, 0);
        }
        self.print(if self.is_msx() { b"\r\n" } else { b"\r" });
    }

    /// Starts a new line, unless one has just been started.
    pub fn end_line(&mut self) {
        if self.column() != 0 {
            self.print_new_line();
        }
    }

    /// The column of the present channel, from 0, before what this operation has printed.
    pub fn column(&mut self) -> u8 {
        match self.state.files.iter().find(|file| Some(file.number) == self.state.channel) {
            Some(file) => file.column,
            None => self.screen_column(),
        }
    }

    /// The same for the screen, whatever the channel.
    pub fn screen_column(&mut self) -> u8 {
        if self.is_msx() { self.peek(msx::TTYPOS) } else { self.peek(dragon::CURSOR + 1) % 32 }
    }

    /// Drops what waits for GRP: if there is no graphics screen to take it.
    pub(super) fn check_output(&mut self) -> Result {
        let waits = self.state.output_is_graphic && !self.state.output.is_empty();
        if waits && self.peek(msx::SCRMOD) < 2 {
            self.state.output.clear();
            return Err(Error::IllegalFunctionCall);
        }
        Ok(())
    }

    /// Hands the kernel the next characters that wait.
    pub(super) fn flush(&mut self) {
        let mut output = std::mem::take(&mut self.state.output);
        let len = output.len().min(BATCH);
        let (buffer, pointer, routine) = match (self.is_msx(), self.state.output_is_graphic) {
            (true, true) => (msx::FBUFFR, "hl", entry::MSX_PRINT_GRAPHIC),
            (true, false) if self.output_is_hooked() => {
                (msx::FBUFFR, "hl", entry::MSX_PRINT_HOOKED)
            }
            (true, false) => (msx::FBUFFR, "hl", entry::MSX_PRINT),
            (false, _) => (dragon::TEXT_BUFFER, "x", entry::DRAGON_PRINT),
        };
        if self.state.output_is_graphic {
            crate::graphics::charge_text(self, &output[..len]);
        } else {
            self.charge_screen(&output[..len]);
        }
        self.poke_all(buffer, &output[..len]);
        self.call_guest(routine, &[(pointer, buffer), ("b", len as u16)]);
        output.drain(..len);
        self.state.output = output;
    }
}
