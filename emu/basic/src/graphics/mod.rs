//! The graphics statements and functions of both dialects.
//!
//! Lines, boxes, [`paint`] and [`draw`] are written once, over a [`Canvas`]. [`msx`] and [`dragon`]
//! each have a canvas, their syntax and their circle. Which pixels a figure covers follows the
//! stock ROMs exactly. A figure is drawn at once and then paid for, except that PAINT goes a run
//! at a time and DRAW a command at a time.

mod canvas;
mod dragon;
mod draw;
mod msx;
mod paint;

use canvas::{Canvas, Point};
pub(crate) use dragon::started;
pub(crate) use msx::{charge_text, routines};

use crate::compile::Compiler;
use crate::error::{Error, Result};
use crate::language::Compile;
use crate::macro_language::Macro;
use crate::vm::Vm;

pub(crate) fn statement(c: &mut Compiler, word: &str) -> Option<Compile> {
    if c.is_msx() { msx::statement(c, word) } else { dragon::statement(word) }
}

pub(crate) fn function(c: &mut Compiler, word: &str) -> Option<Compile> {
    if c.is_msx() { msx::function(word) } else { dragon::function(word) }
}

/// What a DRAW or a PAINT has still to do. Each starts its own afresh.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unfinished {
    commands: Macro,
    runs: Vec<paint::Run>,
}

impl Unfinished {
    /// Appends the state that the digest covers.
    pub fn view(&self, out: &mut Vec<u8>) {
        self.commands.view(out);
        out.extend((self.runs.len() as u16).to_le_bytes());
        self.runs.iter().for_each(|run| run.view(out));
    }
}

/// A comma and an expression, or else the mark of a missing argument.
fn further(c: &mut Compiler) -> Result {
    if c.eat(",") {
        return c.expression();
    }
    c.missing();
    Ok(())
}

/// An argument from 0 to `largest`.
fn up_to(vm: &mut Vm, index: usize, largest: u8) -> Result<u8> {
    Some(vm.byte(index)?).filter(|&value| value <= largest).ok_or(Error::IllegalFunctionCall)
}

/// What LINE draws between its two points.
#[derive(Clone, Copy)]
enum Figure {
    Line,
    Box,
    FilledBox,
}

impl Figure {
    /// Compiles the `,B` or `,BF` that may end a LINE into one argument.
    fn compile(c: &mut Compiler) -> Result {
        let mut figure = Self::Line;
        if c.eat(",") {
            c.expect("B")?;
            figure = if c.eat("F") { Self::FilledBox } else { Self::Box };
        }
        c.constant(figure as u8);
        Ok(())
    }

    fn of_constant(constant: i32) -> Self {
        [Self::Line, Self::Box, Self::FilledBox][constant as usize]
    }
}
