//! From the cold start to the prompt, into a program and back: errors, breaks and typed lines.

use retick_cpu::Cycles;

use super::execute::Pause;
use super::hooks::{self, Moment};
use super::{Vm, entry};
use crate::compile::DIRECT;
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::language::added_words;
use crate::memory::msx;
use crate::number::Seed;
use crate::{Dialect, Leave, Listing, ProgramLine, Step, language};

const BELL: u8 = 7;

/// What the interpreter does next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Print the banner.
    #[default]
    Cold,
    /// Show the function keys.
    Warm,
    /// Go back to the text screen, and then print this message, if any, and the prompt.
    Stopping(Vec<u8>),
    /// The same, on the text screen.
    Stopped(Vec<u8>),
    /// Print the prompt, now that its hook has returned.
    Ready,
    /// Tell the machine that a command is awaited.
    Prompted,
    /// Call the line editor.
    Edit,
    /// Take the line that was typed.
    Entered,
    /// Compile the text, and run from the statement at this address.
    Compile(u16),
    /// The same for text outside the program, which runs as a direct command.
    CompileDirect(u16),
    Running,
    /// Go back to the machine code that called a routine.
    Returning,
}

impl Dialect {
    /// Where a direct command is kept, tokenised.
    pub(crate) fn direct_buffer(self) -> u16 {
        match self {
            Self::Msx => msx::KBUF,
            Self::Dragon => self.workspace().buffer,
        }
    }
}

impl Vm<'_> {
    /// Does the next piece of work.
    #[inline]
    pub fn step(mut self, leave: Leave) -> Step {
        let outcome = self.advance(leave);
        self.conclude(outcome)
    }

    /// Ends a step, which may have said already what it amounts to.
    #[inline]
    pub fn conclude(&mut self, outcome: Result<Option<Step>>) -> Step {
        match outcome {
            Ok(Some(step)) => return step,
            Ok(None) => {}
            Err(error) => {
                if let Some(message) = self.fail(error) {
                    self.state.unpaid = self.spent;
                    return Step::Error(message);
                }
            }
        }
        if self.state.has_errands() && !self.state.called {
            if let Err(error) = self.check_output() {
                return self.conclude(Err(error));
            }
            if self.state.notices.is_empty() { self.flush() } else { self.deliver_notice() }
        }
        match Cycles(self.deaf) {
            Cycles::ZERO => Step::Spent(self.owed()),
            span => Step::Deaf { span, cost: self.owed().since(span) },
        }
    }

    #[inline]
    fn advance(&mut self, leave: Leave) -> Result<Option<Step>> {
        if std::mem::take(&mut self.state.called) {
            self.note_speed();
        }
        if self.state.has_errands() {
            return Ok(None);
        }
        if self.state.mode != Mode::Running {
            return self.converse();
        }
        Ok(match self.execute(leave)? {
            Pause::Line(number) => Some(Step::Line(number)),
            // Work that was done on the way to a wait is paid for first.
            Pause::Wait if self.spent + self.delay == 0 && !self.state.called => Some(Step::Wait),
            Pause::Wait | Pause::Pay => None,
        })
    }

    /// One step of the dialogue at the prompt.
    #[cold]
    fn converse(&mut self) -> Result<Option<Step>> {
        match std::mem::replace(&mut self.state.mode, Mode::Prompted) {
            Mode::Cold => self.cold_start()?,
            Mode::Warm => {
                if self.is_msx() {
                    self.call_guest(entry::DSPFNK, &[]);
                }
                self.state.mode = Mode::Stopped(Vec::new());
            }
            Mode::Stopping(message) => {
                self.spent += std::mem::take(&mut self.state.unpaid);
                // The MSX starts its new line while the graphics screen is still on.
                if self.is_msx() && self.peek(msx::SCRMOD) > 1 {
                    self.poke(msx::TTYPOS, 0);
                }
                self.show_text_screen();
                self.state.mode = Mode::Stopped(message);
            }
            Mode::Stopped(message) => {
                self.charge(Cost::Prompt, 1);
                if !message.is_empty() {
                    self.print_message(&message);
                }
                self.notify(hooks::READ, 0);
                self.state.mode = Mode::Ready;
            }
            Mode::Ready => {
                self.end_line();
                self.print(if self.is_msx() { b"Ok" } else { b"OK" });
                self.print_new_line();
            }
            Mode::Prompted => {
                self.state.mode = Mode::Edit;
                self.set_line(DIRECT);
                self.notify(hooks::MAIN, 0);
                if let Some((number, _)) = self.state.auto {
                    let taken = self.ram().lines().any(|line| line.number == number);
                    self.print(format!("{number}{}", if taken { '*' } else { ' ' }).as_bytes());
                }
                return Ok(Some(Step::Prompt));
            }
            Mode::Edit => {
                self.call_guest(
                    if self.is_msx() { entry::PINLIN } else { entry::DRAGON_LINE },
                    &[],
                );
                self.state.mode = Mode::Entered;
            }
            Mode::Entered if self.carry() => {
                if self.is_msx() {
                    self.poke(msx::INTFLG, 0);
                }
                self.state.auto = None;
            }
            Mode::Entered => {
                let text = self.typed_line();
                self.enter_line(text)?;
            }
            Mode::Returning => self.return_to_caller(),
            mode @ (Mode::Compile(_) | Mode::CompileDirect(_) | Mode::Running) => {
                self.state.mode = mode;
            }
        }
        Ok(None)
    }

    /// Prints the message of an error or a break, and its line.
    fn print_message(&mut self, message: &[u8]) {
        self.charge(Cost::Error, 1);
        if !message.starts_with(b"\r") {
            self.end_line();
        }
        self.print(message);
        self.notify(hooks::ERRF, 0);
        let place = self.whereabouts();
        self.print(if self.is_msx() { place } else { place.to_ascii_uppercase() }.as_bytes());
    }

    fn cold_start(&mut self) -> Result {
        self.set_line(DIRECT);
        self.reseed();
        if self.is_msx() && self.peek(msx::BASROM) != 0 {
            self.read_cartridge();
            return self.run(None);
        }
        self.load_program(&Listing::default())?;
        let free = self.free_for_program();
        // It has as many rows as the stock ROM's, so that what a program prints lands alike.
        let banner = match self.dialect {
            Dialect::Msx => {
                format!("retick BASIC for MSX\r\nTiming is modelled\r\n{free} Bytes free\r\n")
            }
            Dialect::Dragon => {
                format!("RETICK BASIC FOR THE DRAGON 32\rTIMING IS MODELLED\r{free} BYTES FREE\r\r")
            }
        };
        self.print(banner.as_bytes());
        self.state.mode = Mode::Warm;
        Ok(())
    }

    /// What FRE(0) and MEM give.
    pub fn free_for_program(&mut self) -> i32 {
        self.free_memory() - if self.is_msx() { 14 } else { 12 }
    }

    /// The line that the kernel's editor has read.
    pub fn typed_line(&mut self) -> Vec<u8> {
        let buffer = self.workspace().buffer;
        self.ram().slice(buffer, 255).iter().copied().take_while(|&code| code != 0).collect()
    }

    /// Stores a line that has a number, and runs one that has none.
    pub fn enter_line(&mut self, mut text: Vec<u8>) -> Result {
        if self.state.auto.is_some()
            && let Some(mark) = text.iter_mut().find(|code| !code.is_ascii_digit())
            && *mark == b'*'
        {
            *mark = b' ';
        }
        let text = text.trim_ascii_start();
        if !text.is_empty() {
            self.refuse(Moment::Always).and_then(|()| self.refuse(Moment::Typing))?;
            self.notify(hooks::DIRD, 0);
        }
        let Some((number, body)) = self.dialect.split_number(text) else {
            if !text.is_empty() {
                let mut tokens = added_words::crunch(self, text)?;
                tokens.truncate(315);
                tokens.extend([0; 3]);
                self.poke_all(self.dialect.direct_buffer(), &tokens);
                self.state.mode = Mode::Compile(self.dialect.direct_buffer());
            }
            return Ok(());
        };
        let number = number.ok_or(Error::Syntax)?;
        let tokens = added_words::crunch(self, body)?;
        let auto = self.state.auto;
        self.state.auto = auto.and_then(|(_, step)| Some((number.checked_add(step)?, step)));
        let mut listing = self.program();
        match listing.lines.binary_search_by_key(&number, |line| line.number) {
            _ if tokens.is_empty() && auto.is_some() => return Ok(()),
            Ok(index) if tokens.is_empty() => drop(listing.lines.remove(index)),
            Ok(index) => listing.lines[index].tokens = tokens,
            Err(_) if tokens.is_empty() && self.is_msx() => return Err(Error::UndefinedLine),
            Err(_) if tokens.is_empty() => {}
            Err(index) => listing.lines.insert(index, ProgramLine { number, tokens }),
        }
        if self.is_msx() {
            self.poke_word(msx::DOT, number);
        }
        self.notify(hooks::FINI, 0);
        self.load_program(&listing)?;
        self.notify(hooks::FINE, 0);
        Ok(())
    }

    /// The program in memory.
    pub fn program(&mut self) -> Listing {
        self.dialect.program(self.memory())
    }

    /// Replaces the program, and clears the variables. The statement that does so must go on to
    /// [`Vm::stop`] or [`Vm::run`].
    pub fn load_program(&mut self, listing: &Listing) -> Result {
        self.dialect.install(listing, self.memory()).map_err(|_| Error::OutOfMemory)?;
        self.notify(hooks::RUNC, 0);
        self.clear();
        Ok(())
    }

    /// Clears variables, strings, loops, the place in DATA, traps and files.
    pub fn clear(&mut self) {
        let at = self.workspace();
        let [variables, top, program] =
            [at.variables, at.top, at.program].map(|at| self.peek_word(at));
        self.poke_word(at.arrays, variables);
        self.poke_word(at.end, variables);
        self.poke_word(at.strings, top);
        self.poke_word(at.data, program.wrapping_sub(1));
        self.poke_word(at.old_text, 0);
        if self.is_msx() {
            self.poke_all(msx::DEFTBL, &[8; 26]);
            self.poke_word(msx::ONELIN, 0);
            self.poke(msx::ONEFLG, 0);
            self.reseed();
            self.state.files.clear();
        }
        self.close_frames(0);
        self.forget_variables();
        self.reset_stack();
        self.free_descriptors();
        language::cleared(self);
        [hooks::CLEA, hooks::LOPD, hooks::STKE].into_iter().for_each(|hook| self.notify(hook, 0));
    }

    fn reseed(&mut self) {
        let seed = Seed::of(self.dialect);
        self.poke_all(seed.address, seed.initial);
    }

    /// Clears the variables and runs the program as it now is, from its start or from a line.
    pub fn run(&mut self, from: Option<u16>) -> Result {
        self.refuse(Moment::Always)?;
        if from.is_none() {
            self.notify(hooks::RUNC, 0);
        }
        self.notify_closing();
        self.clear();
        self.state.files.clear();
        language::started(self);
        let address = match from {
            Some(number) => {
                let passed = self.ram().lines().take_while(|line| line.number < number).count();
                // The MSX keeps a pointer to the line, once it has found it.
                self.charge(Cost::LinePassed, if self.is_msx() { 0 } else { passed as u32 });
                let line = self.ram().lines().find(|line| line.number == number);
                line.ok_or(Error::UndefinedLine)?.address
            }
            None => self.peek_word(self.workspace().program),
        };
        self.state.mode = Mode::Compile(address);
        Ok(())
    }

    /// Goes back to the prompt.
    pub fn stop(&mut self) {
        self.stop_with(Vec::new());
    }

    fn stop_with(&mut self, message: Vec<u8>) {
        self.abandon_statement();
        self.state.mode = Mode::Stopping(message);
    }

    /// Drops what the running statement has in hand.
    pub fn abandon_statement(&mut self) {
        self.state.stack.clear();
        self.state.calls.clear();
        (self.state.phase, self.state.channel, self.base) = (0, None, 0);
    }

    #[inline]
    pub fn set_line(&mut self, line: u16) {
        self.state.line = line;
        self.poke_word(self.workspace().line, line);
    }

    /// Notes that CONT would go on from the first statement at or after an operation.
    pub fn note_stop(&mut self, pc: crate::compile::op::Pc) {
        if self.state.line != DIRECT {
            self.poke_word(self.workspace().old_line, self.state.line);
            self.poke_word(self.workspace().old_text, self.code.address_of(pc));
        }
    }

    /// ` in 100`, or nothing in direct mode.
    fn whereabouts(&self) -> String {
        if self.state.line == DIRECT { String::new() } else { format!(" in {}", self.state.line) }
    }

    /// Stops with a message, in the dialect's manner.
    fn complain(&mut self, message: &str) {
        self.stop_with(match self.dialect {
            Dialect::Msx => [&[BELL], message.as_bytes()].concat(),
            Dialect::Dragon => message.to_ascii_uppercase().into(),
        });
    }

    /// Stops as STOP and the break key do.
    pub fn break_in(&mut self) {
        self.complain(if self.is_msx() { "Break" } else { "\rBREAK" });
    }

    /// Deals with an error, and gives its message unless the program's handler takes it.
    #[cold]
    fn fail(&mut self, error: Error) -> Option<String> {
        if self.hand_over_error(error) {
            return None;
        }
        self.leave_machine_code();
        self.free_descriptors();
        self.state.auto = None;
        if error != Error::Break {
            self.notify(hooks::STKE, 0);
        }
        let message = match error {
            Error::Break => {
                if self.is_msx() {
                    self.poke(msx::INTFLG, 0);
                }
                self.note_stop(self.state.statement);
                self.break_in();
                return None;
            }
            Error::NotOnTape => "No disk, and no such file on tape".into(),
            Error::Lacking => format!("The built-in BASIC lacks {}", self.lacking),
            _ if self.is_msx() && language::errors::catch(self, error) => return None,
            _ => self.dialect.error_message(error.code(self.dialect)),
        };
        if self.is_msx() {
            self.note_stop(self.state.statement);
        } else {
            self.poke_word(self.workspace().old_text, 0);
        }
        self.close_frames(0);
        self.notify(hooks::ERRP, error.code(self.dialect));
        self.complain(&message);
        let remedy = if error == Error::Lacking { ": use a stock ROM with --rom" } else { "" };
        Some(message + &self.whereabouts() + remedy)
    }
}
