//! The built-in BASIC against the stock ROMs, and against programs that make no sense.

mod bench;
mod cases;
mod dialogue;
mod drawing;
mod expression;
mod generated;
mod program;
mod random;
mod system;
mod timing;
mod wild;
