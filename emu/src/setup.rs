//! Everything that decides a machine's state at time zero.

use std::sync::Arc;

use retick_basic::ListingError;

use sha2::{Digest, Sha256};

use crate::board::PowerOn;
use crate::{MODELS, Model, Timing, container};

/// A television standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// 60 Hz.
    Ntsc,
    /// 50 Hz.
    Pal,
}

impl std::fmt::Display for Region {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Ntsc => "NTSC",
            Self::Pal => "PAL",
        })
    }
}

/// Which firmware a machine runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Firmware {
    /// Whether it is retick's own, whose BASIC timing is modelled.
    pub built_in: bool,
    /// The SHA-256 of the ROM, or of the built-in kernel and BASIC's cost table.
    pub sha256: [u8; 32],
}

impl Firmware {
    /// The identity of a ROM image.
    pub fn of_rom(image: &[u8]) -> Self {
        Self { built_in: false, sha256: Sha256::digest(image).into() }
    }
}

impl std::fmt::Display for Firmware {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.built_in {
            f.write_str("built-in (BASIC timing is modelled)")
        } else {
            write!(f, "ROM {} (timing is exact)", hex::encode(&self.sha256[..8]))
        }
    }
}

/// A program file, exactly as it was saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// The file's name without its folder. Its extension helps to tell the format.
    pub name: String,
    /// The file's contents.
    pub bytes: Arc<[u8]>,
}

impl Program {
    /// The largest file that is accepted: the largest cartridge that a mapper can address.
    pub const MAX_LEN: usize = 4 << 20;

    /// A program from its file name and contents.
    pub fn new(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self { name: name.to_owned(), bytes: bytes.as_ref().into() }
    }

    /// The SHA-256 of the file.
    pub fn sha256(&self) -> [u8; 32] {
        Sha256::digest(&self.bytes).into()
    }

    /// The file name's extension, in lower case.
    pub fn extension(&self) -> String {
        self.name.rsplit_once('.').map_or_else(String::new, |(_, end)| end.to_ascii_lowercase())
    }

    /// The machine that the file is for, if the file settles it.
    pub fn model(&self) -> Option<&'static Model> {
        let only = |claims: &dyn Fn(&Model) -> bool| {
            let mut claimants = MODELS.iter().copied().filter(|model| claims(model));
            claimants.next().filter(|_| claimants.next().is_none())
        };
        only(&|model| (model.claims)(self))
            .or_else(|| only(&|model| model.dialect.claims(&self.bytes)))
            .filter(|_| container::describe(self).is_none())
    }

    /// Why no machine can load the file, if none can: each different reason once.
    pub fn refusals(&self) -> Option<Vec<LoadError>> {
        let refusal = |&model| Setup::new(model).with_program(self.clone()).power_on().err();
        let mut refusals: Vec<_> = MODELS.iter().map(refusal).collect::<Option<_>>()?;
        refusals.dedup();
        Some(refusals)
    }
}

/// A machine, its firmware and its program.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The kind of machine.
    pub model: &'static Model,
    /// Its television standard.
    pub region: Region,
    /// A ROM to run in place of the built-in firmware.
    pub rom: Option<Arc<[u8]>>,
    /// The program, if any.
    pub program: Option<Program>,
    /// Whether a BASIC program is typed on the keyboard rather than placed in memory.
    pub typed: bool,
    /// The built-in BASIC's statement costs, as a percentage of the calibrated ones.
    pub cost_percent: u16,
}

impl Setup {
    /// A machine with its built-in firmware and no program.
    pub fn new(model: &'static Model) -> Self {
        let region = model.regions[0];
        Self { model, region, rom: None, program: None, typed: false, cost_percent: 100 }
    }

    /// The same with a program.
    #[must_use]
    pub fn with_program(self, program: Program) -> Self {
        Self { program: Some(program), ..self }
    }

    /// The other machine that the program file is for, if it settles on one.
    pub fn likelier_model(&self) -> Option<&'static Model> {
        self.program.as_ref()?.model().filter(|&other| other != self.model)
    }

    /// What has to be changed in the program to load it, and what it has that the machine lacks.
    pub fn warnings(&self) -> Vec<String> {
        let (Some(program), Ok(loaded)) = (&self.program, self.power_on()) else {
            return Vec::new();
        };
        let substitutions = self.model.dialect.substitutions(&program.bytes).into_iter();
        (loaded.warning.map(|cause| LoadError::program(program, cause)).into_iter())
            .chain(substitutions.map(|it| LoadError::listing(program, it)))
            .map(|warning| warning.to_string())
            .collect()
    }

    /// Makes the board, and reads the program for it.
    pub(crate) fn power_on(&self) -> Result<PowerOn, LoadError> {
        match self.program.as_ref().and_then(|it| Some((it, container::describe(it)?))) {
            Some((program, cause)) => Err(LoadError::program(program, cause)),
            None => (self.model.power_on)(self),
        }
    }

    /// The rates of the machine's clocks.
    pub fn timing(&self) -> Timing {
        (self.model.timing)(self.region)
    }

    /// The identity of the firmware.
    pub fn firmware(&self) -> Firmware {
        match &self.rom {
            Some(image) => Firmware::of_rom(image),
            None => {
                let whole =
                    [self.model.kernel, self.model.dialect.cost_table().as_bytes()].concat();
                Firmware { built_in: true, ..Firmware::of_rom(&whole) }
            }
        }
    }
}

/// Why a machine could not be brought to time zero.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    /// The program file is at fault.
    #[error("{name}{}: {cause}", line.map_or_else(String::new, |line| format!(":{line}")))]
    Program {
        /// The file's name.
        name: String,
        /// The line of the file, where there is one.
        line: Option<usize>,
        /// What is wrong, and what to do about it.
        cause: String,
    },
    /// The ROM or the choice of machine is at fault.
    #[error("{0}")]
    Machine(String),
}

impl LoadError {
    pub(crate) fn program(program: &Program, cause: impl Into<String>) -> Self {
        Self::Program { name: program.name.clone(), line: None, cause: cause.into() }
    }

    pub(crate) fn listing(program: &Program, error: ListingError) -> Self {
        Self::Program { name: program.name.clone(), line: error.line, cause: error.cause }
    }
}
