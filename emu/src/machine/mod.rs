//! The driver that all machines share: probes, stalls, and the built-in BASIC's turn on the CPU.
//!
//! One rule makes every run independent of how it is sliced and observed: nothing that changes
//! state happens in no time. So the machine at cycle `t` is the same however it got there.

mod boot;
mod inspect;
mod trespass;

use std::collections::VecDeque;

use retick_basic::{Basic, Leave, Step};
use retick_cpu::{Coverage, Cycles, Exit, Resume};

pub use inspect::BasicLine;
pub(crate) use trespass::Hooks;
use trespass::Returns;

use crate::board::{Board, Landmarks};
use crate::{Event, Fault, Input, Interrupt, Model, Probes, Status, TimedInput, Timing};

/// The shortest time there is.
const CYCLE: Cycles = Cycles(1);

/// A running machine. A clone is a snapshot, probes included.
#[derive(Clone)]
pub struct Machine {
    model: &'static Model,
    timing: Timing,
    board: Box<dyn Board>,
    landmarks: Landmarks,
    /// Time zero, in the board's cycles since power-on. All other times here are the board's.
    origin: Cycles,
    interpreter: Option<Interpreter>,
    delayed_until: Cycles,
    stalled_until: Cycles,
    /// Where the stalled program was interrupted, and is kept.
    stalled_at: Option<Resume>,
    returns: Returns,

    status: Status,
    /// Whether a program was given, so that coming back to the prompt is its end.
    has_program: bool,
    /// Where machine code gets control.
    entry: Option<u16>,
    /// The error that the firmware is printing.
    error: Option<Fault>,
    /// How often the firmware has come to its prompt.
    prompts: u64,

    probes: Probes,
    next_frame: Cycles,
    /// Events, each held back until the given time, which is past whatever caused it.
    queue: VecDeque<(Cycles, Event)>,
}

/// The built-in BASIC, and the guest time that it owes.
#[derive(Clone)]
struct Interpreter {
    basic: Basic,
    /// Never zero while guest code runs, so that no step competes with an interrupt on return.
    debt: Cycles,
    /// Whether the debt is forgiven at the next interrupt.
    waiting: bool,
    line_reported_at: Option<Cycles>,
}

impl Clone for Box<dyn Board> {
    fn clone(&self) -> Self {
        self.clone_box()
    }
}

impl Machine {
    /// The kind of machine.
    pub fn model(&self) -> &'static Model {
        self.model
    }

    /// The rates of its clocks.
    pub fn timing(&self) -> Timing {
        self.timing
    }

    /// Cycles since time zero.
    pub fn now(&self) -> Cycles {
        self.board.now() - self.origin
    }

    /// How far the program has got.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// Does something to the machine, now.
    pub fn apply(&mut self, input: Input) {
        let now = self.board.now();
        match input {
            Input::Down(key) => self.board.set_key(key, true),
            Input::Up(key) => self.board.set_key(key, false),
            Input::Clock(ticks) => self.board.set_clock(ticks),
            Input::Delay(span) => self.delayed_until = self.delayed_until.max(now + span),
            Input::Stall(span) => self.stalled_until = self.stalled_until.max(now + span),
        }
    }

    /// Runs to the first instruction boundary at or after `until`, whatever happens on the way.
    pub fn run_until(&mut self, until: Cycles) {
        while self.next_event(until).is_some() {}
    }

    /// The same, applying the inputs that fall due and removing them from the front of `inputs`.
    pub fn play_until(&mut self, inputs: &mut &[TimedInput], until: Cycles) {
        while self.play(inputs, until).is_some() {}
    }

    /// Like [`Machine::next_event`], applying the inputs that fall due and removing them from the
    /// front of `inputs`. When it returns `None`, all inputs up to the present have been applied.
    pub fn play(&mut self, inputs: &mut &[TimedInput], until: Cycles) -> Option<Event> {
        loop {
            let next = inputs.first().map_or(Cycles::NEVER, |input| input.at);
            if let Some(event) = self.next_event(next.min(until)) {
                return Some(event);
            }
            if next > self.now() {
                return None;
            }
            self.apply(inputs[0].input);
            *inputs = &inputs[1..];
        }
    }

    /// Runs until something happens, or else to the first instruction boundary at or after `until`.
    ///
    /// An event about what comes next (`Line`, `Instruction`, `Frame`, `Started`) is reported only
    /// before `until`. To see one at cycle `t` again, a replay must run to `t + 1`.
    pub fn next_event(&mut self, until: Cycles) -> Option<Event> {
        let until = self.origin + until;
        loop {
            let now = self.board.now();
            let held_back = self.queue.front().map_or(Cycles::NEVER, |&(due, _)| due);
            if now >= held_back {
                return self.queue.pop_front().map(|(_, event)| event);
            }
            if now >= until {
                return None;
            }
            if now >= self.next_frame {
                self.next_frame += self.timing.frame;
                return Some(Event::Frame);
            }
            if let Some(event) = self.advance(now, until.min(held_back).min(self.next_frame)) {
                return Some(event);
            }
        }
    }

    /// Replaces the probes, and clears the coverage.
    pub fn set_probes(&mut self, probes: Probes) {
        let marks = self.landmarks;
        let line = marks.line.map(|(address, _)| address).filter(|_| !probes.lines.is_empty());
        let statement = marks.statement.filter(|_| probes.statements);
        let own = [
            marks.gate,
            marks.door,
            marks.lacking,
            marks.prompt,
            marks.error,
            line,
            statement,
            self.entry,
        ];
        let traps = &mut self.board.host().bus.traps;
        traps.breakpoints = own.into_iter().flatten().collect();
        traps.breakpoints.merge(&probes.instructions);
        traps.writes = probes.writes.clone();
        traps.coverage = probes.coverage.then(Coverage::default);
        traps.interpret = probes.interpret;
        self.next_frame = if probes.frames {
            self.origin + self.timing.frames(self.now().0 / self.timing.frame.0 + 1)
        } else {
            Cycles::NEVER
        };
        self.probes = probes;
    }

    /// The edges counted since [`Probes::coverage`] was set.
    pub fn coverage(&self) -> Option<&Coverage> {
        self.board.bus().traps.coverage.as_ref()
    }

    /// Gives the time up to `limit` to whoever has it: a delay, a stall, BASIC or the CPU.
    fn advance(&mut self, now: Cycles, limit: Cycles) -> Option<Event> {
        if now < self.delayed_until {
            self.board.freeze(limit.min(self.delayed_until));
            return None;
        }
        let position = self.board.position();
        let exit = if self.is_held(now, position) {
            self.board.idle(limit.min(self.stalled_until))
        } else if self.is_gate(position.pc) {
            let interpreter = self.interpreter.as_mut().expect("only built-in firmware has a gate");
            if interpreter.debt == Cycles::ZERO {
                return self.step_basic(now, limit);
            }
            let exit = self.board.idle(limit.min(now + interpreter.debt));
            interpreter.debt = match exit {
                Exit::Interrupt { .. } if std::mem::take(&mut interpreter.waiting) => CYCLE,
                Exit::Interrupt { taken, .. } => interpreter.debt.since(taken - now).max(CYCLE),
                _ if interpreter.waiting => interpreter.debt,
                _ => interpreter.debt.since(self.board.now() - now),
            };
            exit
        } else {
            let exit = self.board.execute(limit);
            if let Some(fault) = self.board.take_fault() {
                self.report(Cycles::ZERO, fault);
            }
            exit
        };
        match exit {
            Exit::Limit => {}
            Exit::Breakpoint(address) => return self.breakpoint(address),
            Exit::Interrupt { line, raised, taken, resume } => {
                let memory = &self.board.bus().memory;
                if memory.is_private(resume.pc) {
                    self.returns.interrupt(resume);
                }
                if memory.is_private(self.board.position().pc) {
                    self.trespass();
                }
                if taken >= self.stalled_until {
                    self.hold(None);
                } else if self.stalled_at.is_none() {
                    self.hold(Some(resume));
                }
                let (raised, taken) = (raised.since(self.origin), taken.since(self.origin));
                return Some(Event::Interrupt(Interrupt { line, raised, taken }));
            }
            Exit::Wrote(address) => return Some(Event::Wrote(address)),
            Exit::Illegal(address) => self.report(Cycles::ZERO, Fault::Illegal(address)),
            Exit::Stuck(address) => self.report(Cycles::ZERO, Fault::Stuck(address)),
            Exit::Trespass(how) if self.returns.allow(&*self.board, &self.model.hooks, how) => {}
            Exit::Trespass(_) => self.trespass(),
        }
        None
    }

    fn is_held(&self, now: Cycles, position: Resume) -> bool {
        now < self.stalled_until && self.stalled_at == Some(position)
    }

    fn hold(&mut self, at: Option<Resume>) {
        if self.stalled_at != at {
            self.stalled_at = at;
            self.board.host().bus.traps.rendezvous = at.map(|resume| resume.pc);
        }
    }

    fn is_gate(&self, address: u16) -> bool {
        self.landmarks.gate == Some(address) && self.board.firmware_at(address)
    }

    fn step_basic(&mut self, now: Cycles, limit: Cycles) -> Option<Event> {
        let interpreter = self.interpreter.as_mut()?;
        let leave = Leave {
            probed_lines: &self.probes.lines,
            line_reported: interpreter.line_reported_at == Some(now),
            limit: if self.probes.statements { now } else { limit },
        };
        let step = interpreter.basic.step(self.board.host(), leave);
        let now = self.board.now();
        if let Step::Line(number) = step {
            interpreter.line_reported_at = Some(now);
            return Some(Event::Line(number));
        }
        self.settle(now, step);
        self.probes.statements.then_some(Event::Statement)
    }

    /// At the door, lets BASIC start on the routine that was called, and says whether it has one.
    fn serve(&mut self) -> bool {
        let interpreter = self.interpreter.as_mut();
        let step = interpreter.and_then(|it| it.basic.serve(self.board.host(), it.debt));
        step.map(|step| self.settle(self.board.now(), step)).is_some()
    }

    /// Notes what a step of BASIC has left to pay and to report.
    #[inline]
    fn settle(&mut self, now: Cycles, step: Step) {
        let Some(interpreter) = &mut self.interpreter else { return };
        interpreter.debt = CYCLE;
        let Resume { pc, sp } = self.board.position();
        // A step that ends a routine leaves the gate too, but for its caller.
        if let Some(gate) =
            self.landmarks.gate.filter(|&gate| gate != pc && gate == self.board.peek_word(sp))
        {
            self.returns.basic = Some(Resume { pc: gate, sp: sp.wrapping_add(2) });
        }
        match step {
            Step::Line(_) => {}
            Step::Spent(cost) => interpreter.debt = cost.max(CYCLE),
            Step::Deaf { span, cost } => {
                (self.delayed_until, interpreter.debt) = (now + span, cost.max(CYCLE));
            }
            Step::Wait => (interpreter.debt, interpreter.waiting) = (Cycles::NEVER, true),
            Step::Error(message) => self.basic_error(now, message),
            Step::Prompt => self.prompt(now),
        }
    }

    fn breakpoint(&mut self, address: u16) -> Option<Event> {
        let now = self.board.now();
        if self.is_gate(address) || self.is_held(now, self.board.position()) {
            return None;
        }
        let (marks, here) = (self.landmarks, Some(address));
        let in_firmware = self.board.firmware_at(address);
        if in_firmware && here == marks.door && self.serve() {
            return None;
        }
        let cartridge = self.status == Status::Booting && !in_firmware;
        if here == self.entry && cartridge {
            self.status = Status::Running;
            self.queue.push_back((now, Event::Started));
        }
        if in_firmware {
            if here == marks.prompt {
                self.prompt(now);
            } else if here == marks.error {
                self.stock_error(now);
            } else if here == marks.statement && self.probes.statements {
                self.queue.push_back((now, Event::Statement));
            } else if here == marks.lacking {
                self.lacking(now, self.board.lacking());
            } else if let Some((_, register)) = marks.line.filter(|line| line.0 == address) {
                let number = self.board.cpu().register(register).unwrap_or_default();
                if self.probes.lines.contains(number) {
                    self.queue.push_back((now, Event::Line(number)));
                }
            }
        }
        let probed = self.probes.instructions.contains(address);
        if probed && self.queue.front().is_some_and(|&(due, _)| due <= now) {
            self.queue.push_back((now, Event::Instruction(address)));
            return None;
        }
        probed.then_some(Event::Instruction(address))
    }

    /// Stops the CPU for good, as what lies ahead would do anything but what the program means.
    #[cold]
    fn trespass(&mut self) {
        self.delayed_until = Cycles::NEVER;
        self.lacking(self.board.now(), self.pc());
    }

    fn lacking(&mut self, now: Cycles, address: u16) {
        self.report(now + CYCLE, Fault::Lacking(address));
        self.stop(now, Status::Failed(Fault::Lacking(address)));
    }

    fn stock_error(&mut self, now: Cycles) {
        let Some(code) = self.board.error_code() else { return };
        let message = self.model.dialect.error_message(code);
        let line = self.board.error_line().or_else(|| self.current_line());
        let place = line.map_or_else(String::new, |line| format!(" in {line}"));
        self.basic_error(now, message + &place);
    }

    fn basic_error(&mut self, now: Cycles, message: String) {
        self.error = Some(Fault::Basic(message.clone()));
        self.report(now + CYCLE, Fault::Basic(message));
    }

    fn prompt(&mut self, now: Cycles) {
        self.prompts += 1;
        if self.has_program {
            let status = self.error.take().map_or(Status::Ended, Status::Failed);
            self.stop(now, status);
        }
    }

    /// Reports a fault of the program. What firmware does before or after it is not its fault.
    fn report(&mut self, due: Cycles, fault: Fault) {
        if self.status == Status::Running {
            self.queue.push_back((due, Event::Fault(fault)));
        }
    }

    fn stop(&mut self, now: Cycles, status: Status) {
        if matches!(self.status, Status::Booting | Status::Running) {
            self.status = status;
            self.queue.push_back((now + CYCLE, Event::Stopped));
        }
    }
}
