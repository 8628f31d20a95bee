//! Deterministic, cycle-accurate MSX1 and Dragon 32 machines.
//!
//! A [`Machine`] is a plain value. Its future depends only on its [`Setup`] and on the
//! [`Input`]s that it is given, so a clone is a snapshot.
//!
//! ```
//! use retick_emu::{KeyScript, Machine, Model, Program, Setup};
//!
//! let program = Program::new("hello.bas", "10 INPUT N$\n20 PRINT \"HELLO \";N$");
//! let setup = Setup::new(Model::named("msx")?).with_program(program);
//! let keys = KeyScript::parse(r#"10f type "Ada\n""#, &setup)?;
//!
//! let (mut machine, mut inputs) = (Machine::new(&setup)?, keys.inputs.as_slice());
//! machine.play_until(&mut inputs, setup.timing().frames(100));
//! assert!(machine.screen().iter().any(|row| row.trim() == "HELLO Ada"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod address;
mod board;
mod container;
mod digest;
mod dragon;
mod event;
mod input;
mod machine;
mod model;
mod msx;
mod output;
mod script;
mod setup;
mod time;

pub use address::parse_number;
pub use board::Model;
pub use digest::Digest;
pub use event::{Event, Fault, Interrupt, Probes, Status};
pub use input::{Input, Key, KeyInfo, KeyRole, TimedInput};
pub use machine::{BasicLine, Machine};
pub use model::UnknownName;
pub use output::{Picture, SAMPLE_RATE};
pub use retick_basic::{Value, Variable, VariableName, Work};
pub use retick_cpu::{AddressSet, Coverage, Cycles, Instruction, Line};
pub use script::{KeyScript, ScriptError};
pub use setup::{Firmware, LoadError, Program, Region, Setup};
pub use time::{Span, SpanError, Timing};

/// Every machine that retick emulates.
pub static MODELS: &[&Model] = &[&msx::MODEL, &dragon::MODEL];

/// The behaviour revision. It rises whenever the same setup and inputs could run differently,
/// whether through a chip, a kernel, the built-in BASIC or its costs.
pub const REVISION: u32 = 2;
