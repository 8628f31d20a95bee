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

pub(crate) mod added_words;
mod data;
mod editing;
pub(crate) mod errors;
pub(crate) mod extensions;
pub(crate) mod files;
pub(crate) mod flow;
mod input;
mod joystick;
pub(crate) mod line_editor;
mod maths;
mod print;
pub(crate) mod strings;
mod system;
mod user_functions;
mod using;
mod variables;

use crate::compile::Compiler;
pub(crate) use crate::controls::events::{
    cleared, event_is_due, event_returned, take_event, traps_stop,
};
use crate::cost::Item;
use crate::error::{Error, Result};
use crate::vm::Vm;
pub(crate) use print::fit_zones;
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
    let token = c.ahead();
    if c.is_msx() && (c.eat("_") || c.eat("CALL")) {
        return extensions::call(c);
    }
    let last = c.dialect.token(if c.is_msx() { "LOCATE" } else { "RENUM" });
    match (token, c.word()) {
        ([] | [0..0x80, ..], _) => variables::assignment(c),
        ([..=0xFE, ..], None) if !c.is_msx() => added_words::statement(c),
        (_, None) => Err(Error::Syntax),
        (_, Some(word)) => {
            c.eat_word(word);
            extensions::after_word(c, word);
            dispatch(c, STATEMENTS, (word, token), token[0] <= last)
        }
    }
}

/// Compiles the rest of a statement for machine code that has called its routine.
pub(crate) fn statement_of(c: &mut Compiler, word: &'static str) -> Result {
    let token = [c.dialect.token(word)];
    c.charge(Item::of_token(&token), 1);
    extensions::after_word(c, word);
    dispatch(c, STATEMENTS, (word, &token), true)
}

/// Compiles the function that comes next.
pub(crate) fn function(c: &mut Compiler) -> Result {
    let words = ["ATTR$", "DSKI$", "POINT", "PLAY", "SPRITE", "VDP", "BASE"];
    match (c.ahead(), c.word()) {
        (&[0xFF, code @ 0x80..=0xFF, ..], None) if !c.is_msx() => added_words::function(c, code),
        (_, None) => Err(Error::Syntax),
        (token, Some(word)) => {
            let known = token[0] == 0xFF || c.is_msx() && words.contains(&word);
            c.eat_word(word);
            dispatch(c, FUNCTIONS, (word, token), known)
        }
    }
}

/// Compiles what follows a word, given with its token. `known` says whether the stock ROM takes
/// that word in this position.
fn dispatch(
    c: &mut Compiler,
    areas: &[Lookup],
    (word, token): (&'static str, &[u8]),
    known: bool,
) -> Result {
    match areas.iter().find_map(|lookup| lookup(c, word)) {
        Some(compile) => compile(c),
        // These two are whole: what no area takes of them is a slip, not a lack.
        None if known && !matches!(word, "DEF" | "SPRITE") => extensions::lacking(c, word, token),
        None => Err(Error::Syntax),
    }
}
