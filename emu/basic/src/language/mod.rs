//! The statements and functions, and the one place where they are registered.
//!
//! Each area has a `lookup` that gives the compiler of a reserved word, if the word is the area's.
//! That compiler reads the arguments with a [`Compiler`] and names the Rust function to call:
//!
//! ```text
//! pub(crate) fn statement(c: &mut Compiler, word: &str) -> Option<Compile> {
//!     Some(match word {
//!         "OUT" => |c| c.arguments(&[Want::Address, Want::Byte]).and_then(|()| c.call(out)),
//!         _ => return None,
//!     })
//! }
//!
//! fn out(vm: &mut Vm) -> Result<Flow> {
//!     let (port, value) = (vm.byte(0)?, vm.byte(1)?);
//!     vm.host.output(port, value);
//!     Ok(Flow::Done)
//! }
//! ```

mod data;
mod editing;
pub(crate) mod errors;
pub(crate) mod files;
pub(crate) mod flow;
mod input;
mod joystick;
pub(crate) mod line_editor;
mod maths;
mod print;
mod strings;
mod system;
mod user_functions;
mod using;
mod variables;

use crate::compile::Compiler;
pub(crate) use crate::controls::events::{
    cleared, event_is_due, event_returned, take_event, traps_stop,
};
use crate::error::{Error, Result};
use crate::vm::{Flow, Vm};
pub(crate) use user_functions::parameter;

/// Compiles the rest of a statement or function, whose first word has been passed.
pub(crate) type Compile = fn(&mut Compiler) -> Result;

/// Gives the compiler of a word. The word has been passed, and what follows may be looked at, so
/// that two areas can share a word; an area that declines must pass nothing more.
type Lookup = fn(&mut Compiler, &str) -> Option<Compile>;

/// The first area that accepts a word gets it.
const STATEMENTS: &[Lookup] = &[
    input::statement,
    // Areas that share a word with those below, such as ON and STOP, go here.
    crate::controls::statement,
    crate::sound::statement,
    crate::graphics::statement,
    flow::statement,
    variables::statement,
    print::statement,
    data::statement,
    errors::statement,
    system::statement,
    strings::statement,
    user_functions::statement,
    files::statement,
    editing::statement,
    line_editor::statement,
    crate::tape::statement,
];

const FUNCTIONS: &[Lookup] = &[
    maths::function,
    crate::controls::function,
    crate::sound::function,
    crate::graphics::function,
    strings::function,
    system::function,
    input::function,
    print::function,
    errors::function,
    files::function,
    user_functions::function,
    joystick::function,
];

/// RUN is starting the program, after [`cleared`].
pub(crate) fn started(vm: &mut Vm) {
    crate::graphics::started(vm);
    crate::sound::started(vm);
}

/// Compiles the statement that comes next.
pub(crate) fn statement(c: &mut Compiler) -> Result {
    match c.ahead() {
        [b'_', ..] if c.is_msx() => lacking(c, &[c.dialect.token("CALL")]),
        [] | [0..0x80, ..] => variables::assignment(c),
        token => {
            let last = c.dialect.token(if c.is_msx() { "LOCATE" } else { "RENUM" });
            dispatch(c, STATEMENTS, token[0] <= last)
        }
    }
}

/// Compiles the function that comes next.
pub(crate) fn function(c: &mut Compiler) -> Result {
    let words = ["ATTR$", "DSKI$", "POINT", "PLAY", "SPRITE", "VDP", "BASE"];
    let known = c.ahead()[0] == 0xFF || c.is_msx() && c.word().is_some_and(|w| words.contains(&w));
    dispatch(c, FUNCTIONS, known)
}

/// `known` says whether the stock ROM takes the next word in this position.
fn dispatch(c: &mut Compiler, areas: &[Lookup], known: bool) -> Result {
    let token = c.ahead();
    let word = c.word().ok_or(Error::Syntax)?;
    c.eat_word(word);
    match areas.iter().find_map(|lookup| lookup(c, word)) {
        Some(compile) => compile(c),
        None if known && word != "DEF" => lacking(c, token),
        None => Err(Error::Syntax),
    }
}

/// Compiles an error that names the word that starts `token`.
fn lacking(c: &mut Compiler, token: &[u8]) -> Result {
    fn raise(vm: &mut Vm) -> Result<Flow> {
        let word = vm.dialect.keyword(&(vm.constant(0) as u16).to_le_bytes());
        // Programs look for a disk or an extension by handling the error that its absence gives.
        let handled = vm.is_msx() && errors::has_handler(vm);
        Err(match word.map(|(word, _)| word) {
            Some(word @ ("LPRINT" | "LLIST")) => vm.lacking(word),
            None | Some("MAX") => Error::Syntax,
            Some("CALL") if handled => Error::Syntax,
            Some(_) if handled => Error::IllegalFunctionCall,
            Some(word) => vm.lacking(word),
        })
    }
    c.constant(u16::from_le_bytes([token[0], token.get(1).copied().unwrap_or(0)]));
    c.call(raise)?;
    Err(Error::Syntax)
}
