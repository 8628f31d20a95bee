//! Jumps, loops and subroutines.
//!
//! The stock ROMs keep open loops and subroutines on the CPU's stack. Here they are a list, and
//! only their size is held against free memory.

use super::{Place, Vm};
use crate::compile::op::{Op, Pc, Target};
use crate::compile::{Code, DIRECT, Line};
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::number::{Kind, Number};
use crate::text::tokens::tag;
use crate::{Dialect, language};

/// An open FOR.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Loop {
    /// The address of its variable's value.
    pub variable: u16,
    pub kind: Kind,
    pub limit: Number,
    pub step: Number,
    pub resume: Pc,
}

/// An open FOR or GOSUB.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Frame {
    Loop(Loop),
    /// `event` is the tag of the trap that made the call, if one did.
    Subroutine {
        resume: Pc,
        event: Option<u16>,
    },
}

impl Frame {
    #[inline]
    fn size(&self, dialect: Dialect) -> u16 {
        match (self, dialect) {
            (Self::Loop(_), Dialect::Msx) => 25,
            (Self::Loop(_), Dialect::Dragon) => 18,
            (Self::Subroutine { .. }, _) => 7,
        }
    }

    pub(super) fn resume_mut(&mut self) -> &mut Pc {
        match self {
            Self::Loop(Loop { resume, .. }) | Self::Subroutine { resume, .. } => resume,
        }
    }

    pub(super) fn view(mut self, code: &Code, out: &mut Vec<u8>) {
        out.extend(code.address_of(*self.resume_mut()).to_le_bytes());
        match self {
            Self::Loop(open) => {
                out.push(1);
                out.extend(open.variable.to_le_bytes());
                out.extend([open.limit, open.step].into_iter().flat_map(Number::to_bytes));
            }
            Self::Subroutine { event, .. } => {
                out.push(0);
                out.extend(event.unwrap_or(u16::MAX).to_le_bytes());
            }
        }
    }
}

impl Vm<'_> {
    /// The bytes between the arrays and the stack.
    #[inline]
    pub fn free_memory(&mut self) -> i32 {
        let (at, used) = (self.workspace(), i32::from(self.state.frame_bytes));
        let ram = self.ram();
        i32::from(ram.word(at.stack)) - i32::from(ram.word(at.end)) - used
    }

    /// Checks that this many bytes can be taken, and leave the stack its room.
    #[inline]
    pub fn need(&mut self, bytes: u32) -> Result {
        let margin = if self.is_msx() { 150 } else { 66 };
        if self.free_memory() - margin < bytes as i32 { Err(Error::OutOfMemory) } else { Ok(()) }
    }

    #[inline]
    pub fn push_frame(&mut self, frame: Frame) -> Result {
        let size = frame.size(self.dialect);
        self.need(size.into())?;
        self.state.frame_bytes += size;
        self.state.frames.push(frame);
        Ok(())
    }

    /// Closes all but the first `depth` frames.
    #[inline]
    pub fn close_frames(&mut self, depth: usize) {
        while self.state.frames.len() > depth
            && let Some(frame) = self.state.frames.pop()
        {
            self.state.frame_bytes -= frame.size(self.dialect);
        }
    }

    /// The innermost loop of the present subroutine, of those that are `wanted`, and its depth.
    #[inline]
    pub fn find_loop(&self, wanted: impl Fn(&Loop) -> bool) -> Option<(usize, Loop)> {
        let frames = self.state.frames.iter().enumerate().rev();
        let mut loops = frames.map_while(|(depth, frame)| match frame {
            Frame::Loop(open) => Some((depth, *open)),
            Frame::Subroutine { .. } => None,
        });
        loops.find(|(_, open)| wanted(open))
    }

    /// NEXT. It gives the start of the loop if that goes round again.
    #[inline]
    pub(super) fn next(&mut self, variable: Option<Place>) -> Result<Option<Pc>> {
        let wanted = |open: &Loop| variable.is_none_or(|place| place.address == open.variable);
        let (depth, open) = self.find_loop(wanted).ok_or(Error::NextWithoutFor)?;
        let value = self.ram().number(open.kind, open.variable);
        let sum = self.summed(value, open.step, value.add(open.step)?).truncate(open.kind)?;
        self.charge(Cost::NextSingle, u32::from(open.kind == Kind::Single));
        self.charge(Cost::NextFloat, u32::from(open.kind == Kind::Double));
        self.store_number(open.variable, sum);
        // With a step of zero, the Dragon's loop ends at its limit and the MSX's never does.
        let direction = open.step.sign();
        let again = sum.compare(open.limit) as i8 != direction || direction == 0 && self.is_msx();
        self.close_frames(depth + usize::from(again));
        self.charge(Cost::NextLast, u32::from(!again));
        if again && self.is_msx() {
            // RESUME NEXT may have left the number of a DATA line there.
            self.set_line(self.state.line);
        }
        Ok(again.then_some(open.resume))
    }

    /// Finds a line as a jump does, and charges for the search.
    pub fn find_line(&mut self, number: u16) -> Result<Line> {
        self.search_line(self.state.line, number)
    }

    /// The same, passing every line before it.
    pub fn find_line_from_start(&mut self, number: u16) -> Result<Line> {
        self.search_line(DIRECT, number)
    }

    fn search_line(&mut self, from: u16, number: u16) -> Result<Line> {
        let (line, passed) = self.code.search(from, number).ok_or(Error::UndefinedLine)?;
        self.charge(Cost::LineSearch, 1);
        self.charge(Cost::LinePassed, passed.into());
        Ok(line)
    }

    /// Where a jump goes.
    #[inline]
    pub(super) fn resolve(&mut self, target: &Target) -> Result<Pc> {
        if self.is_msx() {
            let [low, high] = target.pointer.to_le_bytes();
            if self.ram().array(target.operand) != [tag::POINTER, low, high] {
                return self.resolve_operand(target);
            }
        } else {
            self.charge(Cost::LinePassed, target.passed.into());
        }
        if target.pc == Pc::MAX { Err(Error::UndefinedLine) } else { Ok(target.pc) }
    }

    /// Follows an MSX operand as it now stands, and leaves a pointer in place of a line number.
    #[cold]
    fn resolve_operand(&mut self, target: &Target) -> Result<Pc> {
        if target.operand == Target::ABSENT.operand {
            return Err(Error::Syntax);
        }
        let [tag, low, high] = self.ram().array(target.operand);
        let word = u16::from_le_bytes([low, high]);
        if tag == tag::POINTER {
            return Ok(self.code.at_address(word));
        }
        self.charge_rest_of_line(target.operand);
        let line = self.find_line(if tag == tag::LINE { word } else { target.number })?;
        if tag == tag::LINE && self.state.line != DIRECT {
            let [low, high] = line.address.wrapping_sub(1).to_le_bytes();
            self.poke_all(target.operand, &[tag::POINTER, low, high]);
        }
        Ok(line.pc)
    }

    /// A search for a line first passes over the rest of the present one.
    fn charge_rest_of_line(&mut self, from: u16) {
        let len = self.dialect.line_len(self.ram().slice(from, 320));
        self.charge(Cost::Skip, len as u32);
    }

    /// Charges for an ON that passes so many of these jumps, and takes the next if there is one.
    pub(super) fn charge_choice(&mut self, jumps: &[Op], passed: usize) {
        self.charge(Cost::OnPassed, passed as u32);
        self.charge(Cost::OnTaken, (passed < jumps.len()).into());
        let calls = matches!(jumps.get(passed), Some(Op::Gosub(_)));
        self.charge(Cost::OnLeft, if calls { (jumps.len() - passed - 1) as u32 } else { 0 });
        for (index, jump) in jumps.iter().enumerate() {
            let (Op::Goto(target) | Op::Gosub(target)) = jump else { continue };
            let digits = if self.is_msx() { 0 } else { target.number.max(1).ilog10() + 1 };
            self.charge(Cost::LineDigit, if index <= passed { digits } else { 0 });
            self.charge(Cost::ReturnSkip, if calls && index >= passed { digits } else { 0 });
            if index == passed && !self.is_msx() {
                self.charge_rest_of_line(target.operand.wrapping_add(digits as u16));
            }
        }
    }

    /// Between statements, calls the line at this address for an event. RETURN hands `event` to
    /// `language::event_returned`.
    pub fn call_for_event(&mut self, line_address: u16, event: u16) -> Result {
        self.push_frame(Frame::Subroutine { resume: self.state.pc, event: Some(event) })?;
        self.state.pc = self.code.at_address(line_address);
        Ok(())
    }

    /// Closes the innermost subroutine, and gives where it was called from.
    #[inline]
    pub fn leave_subroutine(&mut self) -> Result<Pc> {
        let found =
            self.state.frames.iter().enumerate().rev().find_map(|(depth, frame)| match *frame {
                Frame::Subroutine { resume, event } => Some((depth, resume, event)),
                Frame::Loop(_) => None,
            });
        let (depth, resume, event) = found.ok_or(Error::ReturnWithoutGosub)?;
        self.close_frames(depth);
        if let Some(event) = event {
            language::event_returned(self, event);
        }
        Ok(resume)
    }

    /// From a statement or function, goes on at another operation once it has finished.
    #[inline]
    pub fn jump(&mut self, pc: Pc) {
        self.state.pc = pc;
    }
}
