//! From the command line to the programs under test.

use std::path::{Path, PathBuf};

use miette::Result;
use retick_emu::Span;
use retick_props::{Spec, SpecFile, Subject, SubjectError};

use crate::args::{MachineArgs, cycles};
use crate::files::{self, about};
use crate::output::failure;

/// Folders that hold other tools' products.
const SKIPPED: [&str; 2] = ["target", "node_modules"];

/// A spec, or a program that has none.
pub struct Target {
    pub path: PathBuf,
}

impl Target {
    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn is_spec(&self) -> bool {
        is_toml(&self.path)
    }
}

/// What may be changed about a spec's program and machine.
#[derive(clap::Args)]
pub struct SubjectArgs {
    /// Test this program in place of the spec's
    #[arg(long, value_name = "FILE")]
    pub program: Option<PathBuf>,
    /// The emulated time of a case [default: the spec's, or 20s]
    #[arg(long, value_name = "D")]
    pub length: Option<Span>,
    #[command(flatten)]
    pub machine: MachineArgs,
}

impl SubjectArgs {
    /// The targets that `paths` name. Of the specs in a folder, `--machine` picks that machine's.
    pub fn targets(&self, paths: &[PathBuf]) -> Result<Vec<Target>> {
        let mut found = Vec::new();
        let here = [PathBuf::from(".")];
        for path in if paths.is_empty() { &here } else { paths } {
            if !path.is_dir() {
                found.push(path.clone());
                continue;
            }
            let before = found.len();
            self.search(path, &mut found)?;
            match &self.program {
                _ if found.len() > before => {}
                Some(program) if paths.is_empty() => found.push(program.clone()),
                _ => {
                    let cause = "there is no spec in this folder; `retick init` writes one, and \
                                 `retick check PROGRAM --machine M` needs none";
                    return Err(about(path, cause));
                }
            }
        }
        let plain = |path: PathBuf| path.strip_prefix(".").map_or(path.clone(), Path::to_owned);
        Ok(found.into_iter().map(|path| Target { path: plain(path) }).collect())
    }

    /// Reads a target's files and boots its program.
    pub fn open(&self, target: &Target) -> Result<Subject> {
        let (file, program) = if target.is_spec() {
            let file = SpecFile::open(&target.path)?;
            let program = match &self.program {
                Some(path) => files::program(path)?,
                None => file.read_program()?,
            };
            (file, program)
        } else {
            let file = SpecFile { spec: Spec::empty(&target.name()), program: None, symbols: None };
            (file, files::program(self.program.as_ref().unwrap_or(&target.path))?)
        };
        let mut setup = self.machine.setup_of(Some(program), file.spec.machine()?)?;
        if let Some(region) = file.spec.region()?.filter(|_| !self.machine.pal) {
            setup.region = region;
        }
        let (symbols, length) =
            (file.read_symbols()?, cycles(self.length.as_ref(), setup.timing())?);
        Subject::new(setup, file.spec, symbols, length).map_err(|error| match error {
            SubjectError::Load(error) if target.is_spec() => about(&target.path, error),
            SubjectError::Load(error) => failure(error),
            SubjectError::Spec(error) => error.into(),
        })
    }

    /// Adds the specs under `folder`, in order of name.
    fn search(&self, folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
        let entries = std::fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let mut entries =
            entries.map_err(|error| about(folder, format!("cannot list it: {error}")))?;
        entries.sort_by_key(|entry| (entry.path().is_dir(), entry.file_name()));
        for entry in entries {
            let (path, name) = (entry.path(), entry.file_name());
            if name.as_encoded_bytes().starts_with(b".") || SKIPPED.iter().any(|skip| name == *skip)
            {
                continue;
            }
            // A link to a folder is not followed, since it may lead in a circle.
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                self.search(&path, found)?;
            } else if is_toml(&path)
                && path.is_file()
                && SpecFile::recognises(&path)
                && self.wants(&path)
            {
                found.push(path);
            }
        }
        Ok(())
    }

    fn wants(&self, spec: &Path) -> bool {
        let named = || SpecFile::open(spec).ok()?.spec.machine().ok()?;
        self.machine.machine.is_none_or(|wanted| named().is_none_or(|model| model == wanted))
    }
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}
