//! The Z80 and MC6809E of the retick emulator, exact to the bus cycle.
//!
//! A board owns a CPU, a [`Bus`] and its [`Devices`]. It calls [`Cpu::run`] with a limit no later
//! than its next device event, and every access that reaches a device carries its own time.

mod bus;
mod cpu;
mod disassemble;
mod engine;
mod interpret;
mod isa;
mod m6809;
mod memory;
mod native;
mod privacy;
mod rig;
mod time;
mod traps;
mod value;
mod z80;

pub use bus::{Bus, Devices, Line};
pub use cpu::{Cpu, Exit, Instruction, Resume};
pub use m6809::M6809;
pub use memory::{Memory, RomId, Sink, Source};
pub use privacy::{Privacy, Transfer};
pub use rig::check_native_code;
pub use time::Cycles;
pub use traps::{AddressSet, Coverage, Traps};
pub use z80::Z80;
