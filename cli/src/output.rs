//! What a command says, where it says it, and its exit status.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::sync::OnceLock;

use retick_emu::{Cycles, Timing};

/// How a command that could do its job came out. One that could not returns an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// Held or matched.
    Held = 0,
    /// Violated, vacuous or diverged.
    Failed = 1,
    /// Bad input, which has been reported.
    BadInput = 2,
}

impl Outcome {
    pub fn held_if(held: bool) -> Self {
        if held { Self::Held } else { Self::Failed }
    }
}

/// Standard output and standard error. A closed pipe is not an error, and never a panic.
pub struct Output {
    json: bool,
    lost: OnceLock<io::Error>,
}

impl Output {
    pub fn new(json: bool) -> Self {
        // Wrapping would break the paths, hashes and commands in a message.
        let handler = || miette::MietteHandlerOpts::new().wrap_lines(false).build();
        let _ = miette::set_hook(Box::new(move |_| Box::new(handler())));
        Self { json, lost: OnceLock::new() }
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    /// A line or more of the result in prose: on standard output, unless JSON goes there.
    pub fn say(&self, text: impl Display) {
        if self.json { self.note(text) } else { self.raw(line(&text).as_bytes()) }
    }

    /// A line that is not part of the result, on standard error.
    pub fn note(&self, text: impl Display) {
        let _ = io::stderr().write_all(line(&text).as_bytes());
    }

    /// One object on standard output, under `--json`.
    pub fn json(&self, object: &serde_json::Value) {
        if self.json {
            self.raw(format!("{object}\n").as_bytes());
        }
    }

    /// Bytes on standard output.
    pub fn raw(&self, bytes: &[u8]) {
        if self.lost.get().is_none()
            && let Err(error) = io::stdout().write_all(bytes)
        {
            let _ = self.lost.set(error);
        }
    }

    /// The screen in a frame, less its empty last rows. Under `--json` the object holds it.
    pub fn screen(&self, rows: &[String]) {
        if !self.json {
            let used = rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1);
            rows[..used].iter().for_each(|row| self.say(format!("  │{row}")));
        }
    }

    /// Reports an error on standard error.
    pub fn error(&self, error: &miette::Report) {
        let _ = writeln!(io::stderr(), "{}", format!("{error:?}").trim_end());
    }

    /// Reports a command's error, if it had one, and gives the exit status.
    pub fn finish(&self, result: miette::Result<Outcome>) -> ExitCode {
        let result = match self.lost.get().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
            Some(error) => Err(miette::miette!("cannot write to standard output: {error}")),
            None => result,
        };
        let outcome = result.inspect_err(|error| self.error(error)).unwrap_or(Outcome::BadInput);
        ExitCode::from(outcome as u8)
    }
}

/// Writes the first few warnings on standard error.
pub fn warn(warnings: &[String]) {
    let (shown, rest) = warnings.split_at(warnings.len().min(5));
    let more = (!rest.is_empty()).then(|| format!("and {} more like that", rest.len()));
    for warning in shown.iter().chain(&more) {
        let _ = write!(io::stderr(), "warning: {}", line(warning));
    }
}

fn line(text: &impl Display) -> String {
    printable(&text.to_string()).into_owned() + "\n"
}

/// Text with its control characters spelt out, so that a file's contents cannot drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let unsafe_to_show = |c: char| c.is_control() && c != '\n' && c != '\t';
    if !text.contains(unsafe_to_show) {
        return text.into();
    }
    let spell =
        |c: char| if unsafe_to_show(c) { c.escape_default().collect() } else { String::from(c) };
    text.chars().map(spell).collect()
}

/// A path or other word as it must be typed in a shell.
pub fn quoted(word: impl AsRef<OsStr>) -> String {
    shell_words::quote(&word.as_ref().to_string_lossy()).into_owned()
}

/// A moment of a run, for people.
pub fn moment(timing: Timing, at: Cycles) -> String {
    format!("{:.3} s (cycle {at})", timing.seconds(at))
}

/// An error that is only a message, which may hold a file's text.
pub fn failure(message: impl Display) -> miette::Report {
    miette::miette!("{}", printable(&message.to_string()))
}
