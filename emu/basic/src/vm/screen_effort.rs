//! What characters cost on a text screen, beyond the kernel's own time.

use super::{FORM_FEED, Vm};
use crate::cost::Cost;
use crate::memory::{dragon, msx};

const ESCAPE: u8 = 27;
/// What ESCCNT holds straight after an escape.
const ESCAPED: u8 = 0xFF;
const ESCCNT: u16 = 0xFCA7;
/// The width under which the kernel scrolls no faster than the stock ROM.
const NARROW: u8 = 15;

impl Vm<'_> {
    /// Charges for clearing the MSX's screen.
    pub fn charge_clearing(&mut self) {
        let costs = [Cost::ClearText, Cost::ClearText1, Cost::ClearGraphics, Cost::ClearBlocks];
        let mode = self.peek(msx::SCRMOD);
        self.charge(costs[usize::from(mode % 4)], 1);
    }

    /// Charges for the scrolling and clearing that these characters will cause.
    pub(super) fn charge_screen(&mut self, characters: &[u8]) {
        let (is_msx, ram) = (self.is_msx(), self.ram());
        let (line_feed, width, rows, mut column, mut row) = if is_msx {
            let rows = ram.byte(msx::CRTCNT).wrapping_add(ram.byte(msx::CNSDFG));
            (b'\n', ram.byte(msx::LINLEN), rows, ram.byte(msx::CSRX), ram.byte(msx::CSRY))
        } else {
            let cell = ram.word(dragon::CURSOR) % 512;
            (b'\r', 32, 16, (cell % 32) as u8 + 1, (cell / 32) as u8 + 1)
        };
        let wide = if is_msx { u32::from(width.saturating_sub(NARROW)) } else { 0 };
        let mut escaped = is_msx && ram.byte(ESCCNT) == ESCAPED;
        for &code in characters {
            let follows_escape = std::mem::replace(&mut escaped, is_msx && code == ESCAPE);
            let below = u32::from(rows.saturating_sub(row));
            match (follows_escape, code) {
                (true, b'E' | b'j') | (false, FORM_FEED) if is_msx => {
                    self.charge_clearing();
                    (column, row) = (1, 1);
                }
                (true, b'J') => self.charge(Cost::RowErased, below),
                (true, b'L' | b'M') => self.charge(Cost::RowMovedColumn, below * wide),
                (true, _) => {}
                (false, _) => {
                    column = if code == b'\r' {
                        1
                    } else {
                        column.saturating_add((code >= b' ').into())
                    };
                    if code == line_feed || column > width {
                        if below == 0 {
                            self.charge(Cost::Scroll, 1);
                            self.charge(Cost::ScrollColumn, wide);
                        }
                        (column, row) = (1, row + u8::from(below > 0));
                    }
                }
            }
        }
    }
}
