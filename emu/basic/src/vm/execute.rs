//! The loop that carries out operations.

use super::{Flow, Frame, Mode, Origin, Text, Value, Vm};
use crate::compile::DIRECT;
use crate::compile::op::{After, Native, Op, Operator, Pc, Slot, Statement};
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::number::Number;
use crate::{Leave, language};

/// Why the loop stopped.
pub(super) enum Pause {
    /// There is work to pay for, or guest code to run.
    Pay,
    /// An interrupt must come first.
    Wait,
    /// This probed line comes next.
    Line(u16),
}

impl Vm<'_> {
    #[inline]
    fn pop(&mut self) -> Value {
        self.state.stack.pop().unwrap_or(Value::Missing)
    }

    #[inline(always)]
    fn pop_number(&mut self) -> Result<Number> {
        let Some(&Value::Number(number)) = self.state.stack.last() else {
            return Err(Error::TypeMismatch);
        };
        self.state.stack.pop();
        Ok(number)
    }

    #[inline(always)]
    fn push(&mut self, value: Value) {
        self.state.stack.push(value);
    }

    #[inline(never)]
    fn push_variable(&mut self, slot: Slot) {
        let value = self.value_of(slot);
        self.push(value);
    }

    /// Replaces the two values on top of the stack with the result of an operator.
    #[inline(always)]
    fn combine_top(&mut self, operator: Operator) -> Result {
        let Some(&Value::Number(right)) = self.state.stack.last() else {
            return self.combine_texts(operator);
        };
        self.state.stack.pop();
        self.combine(operator, right)
    }

    /// Runs until a statement cannot be paid for at once, or must be suspended.
    pub(super) fn execute(&mut self, leave: Leave) -> Result<Pause> {
        let mut reached = 0;
        self.operate(leave, &mut reached).inspect_err(|_| {
            // What the statement did not get to takes no time.
            self.spent = self.spent.saturating_sub(self.code.cost_after(reached).into());
        })
    }

    #[inline(always)]
    fn operate(&mut self, leave: Leave, reached: &mut Pc) -> Result<Pause> {
        let code = self.code;
        // Whether nothing has been done yet in this step.
        let mut first = true;
        // `state.pc` is kept up to date only for what may read it.
        let mut next = self.state.pc;
        loop {
            let pc = next;
            (*reached, next) = (pc, pc + 1);
            match code.ops[pc as usize] {
                Op::Statement(ref statement) if statement.after == After::Branch => {
                    if !self.is_current(statement) {
                        return Ok(self.recompile(self.state.statement));
                    }
                    self.spend(statement.cost);
                }
                Op::Statement(ref statement) => {
                    self.state.pc = pc;
                    if !first {
                        if !self.host.pass(self.owed(), leave.limit) {
                            return Ok(Pause::Pay);
                        }
                        (self.spent, self.delay) = (0, 0);
                    }
                    if !self.is_current(statement) {
                        return Ok(self.recompile(pc));
                    }
                    let probed = statement.after == After::LineNumber
                        && leave.probed_lines.contains(statement.line)
                        && !(first && leave.line_reported);
                    if let Some(pause) = self.begin(statement, probed)? {
                        return Ok(pause);
                    }
                    self.spend(statement.cost);
                }
                Op::End => {
                    self.state.pc = pc;
                    if first {
                        language::flow::run_off(self)?;
                    }
                    return Ok(Pause::Pay);
                }
                Op::Fail(error) => return Err(error),
                Op::Spend(cycles) => self.spend(cycles),
                Op::Count(item, count) => self.charge(item, count),

                Op::Number(index) => self.push(Value::Number(code.numbers[index as usize])),
                Op::Text(at) => {
                    self.need_descriptor(self.state.stack.len())?;
                    self.push(Value::Text(Text { at, origin: Origin::Literal }));
                }
                Op::Missing => self.push(Value::Missing),
                Op::Load(slot) => match self.known_number(slot) {
                    Some(number) => self.push(Value::Number(number)),
                    None => self.push_variable(slot),
                },
                Op::Place(slot) => {
                    let place = self.find_or_make(slot)?;
                    self.push(Value::Place(place));
                }
                Op::LoadElement(slot, rank) => {
                    let place = self.pop_element(slot, rank)?;
                    let value = self.load(place);
                    self.push(value);
                }
                Op::PlaceElement(slot, rank) => {
                    let place = self.pop_element(slot, rank)?;
                    self.push(Value::Place(place));
                }
                Op::Parameter(slot) => {
                    let value = language::parameter(self, slot);
                    self.push(value);
                }
                Op::Check(want) => self.check(want)?,
                Op::Store => {
                    match self.state.stack[..] {
                        [.., Value::Place(place), Value::Number(number)] => {
                            self.assign_number(place, number)?;
                        }
                        [.., Value::Place(place), value] => self.store(place, value)?,
                        _ => {}
                    }
                    self.state.stack.truncate(self.state.stack.len().saturating_sub(2));
                }
                Op::Negate => {
                    let number = self.pop_number()?;
                    self.push(Value::Number(number.neg()));
                }
                Op::Binary(operator) => self.combine_top(operator)?,
                Op::BinaryNumber(operator, index) => {
                    self.combine(operator, code.numbers[index as usize])?;
                }
                Op::BinaryLoad(operator, slot) => match self.known_number(slot) {
                    Some(right) => self.combine(operator, right)?,
                    None => {
                        self.push_variable(slot);
                        self.combine_top(operator)?;
                    }
                },
                Op::Call(native, arguments) => {
                    self.state.pc = next;
                    if let Some(pause) = self.call(native, arguments, pc)? {
                        return Ok(pause);
                    }
                    next = self.state.pc;
                }

                Op::Jump(to) => next = to,
                Op::Unless(to, skipped) => {
                    let holds = !self.pop_number()?.is_zero();
                    self.cover(pc as u16, holds.into());
                    if !holds {
                        self.charge(Cost::IfFalse, 1);
                        self.charge_all(skipped.work());
                        next = to;
                    }
                }
                Op::Goto(ref target) => next = self.resolve(target)?,
                Op::Gosub(ref target) => {
                    next = self.resolve(target)?;
                    self.push_frame(Frame::Subroutine { resume: self.after(pc), event: None })?;
                }
                Op::Return => next = self.leave_subroutine()?,
                Op::On(count) => {
                    let choice = self.pop_number()?;
                    let choice =
                        u8::try_from(self.fix(choice)?).or(Err(Error::IllegalFunctionCall))?;
                    self.cover(pc as u16, choice.min(count).into());
                    let passed = choice.wrapping_sub(1).min(count);
                    self.charge_choice(&code.ops[next as usize..][..count.into()], passed.into());
                    next += Pc::from(passed);
                }
                Op::Next { named } => {
                    let variable = match named.then(|| self.pop()) {
                        Some(Value::Place(place)) => Some(place),
                        _ => None,
                    };
                    next = self.next(variable)?.unwrap_or(next);
                }
            }
            first = false;
        }
    }

    /// The operation that follows a GOSUB and any others in its list.
    #[inline]
    fn after(&self, pc: Pc) -> Pc {
        let others =
            self.code.ops[pc as usize..].iter().take_while(|op| matches!(op, Op::Gosub(_)));
        pc + others.count() as Pc
    }

    /// What happens before a statement: a probe, the look at the keyboard, and events.
    #[inline]
    fn begin(&mut self, statement: &Statement, probed: bool) -> Result<Option<Pause>> {
        let Statement { line, after, .. } = *statement;
        let starts_line = after == After::LineNumber && line != DIRECT;
        if probed && starts_line && self.state.phase == 0 && !self.event_waits() {
            return Ok(Some(Pause::Line(line)));
        }
        self.state.statement = self.state.pc;
        if !self.between_statements()? {
            return Ok(Some(Pause::Pay));
        }
        if starts_line {
            self.cover(self.state.line, line);
            if self.peek(self.workspace().trace) != 0 && self.state.phase < TRACED {
                self.charge_line_number(line);
                self.print(format!("[{line}]").as_bytes());
                self.state.phase = TRACED;
                return Ok(Some(Pause::Pay));
            }
        }
        self.state.phase = 0;
        if line != self.state.line {
            self.set_line(line);
        }
        Ok(None)
    }

    /// Has the changed text compiled, to go on from this statement.
    #[cold]
    fn recompile(&mut self, statement: Pc) -> Pause {
        self.state.mode = Mode::Compile(self.code.address_of(statement));
        Pause::Pay
    }

    /// Whether the statement's text is still what it was compiled from.
    #[inline(always)]
    fn is_current(&mut self, statement: &Statement) -> bool {
        let (compiled, len) = (&self.code.text[statement.text as usize..], statement.len.into());
        let present = self.ram().from(statement.address);
        match (present.first_chunk(), compiled.first_chunk()) {
            // Most statements are too short to be worth a call of `memcmp`.
            (Some(&present), Some(&compiled)) if len <= size_of::<u128>() => {
                let difference = u128::from_le_bytes(present) ^ u128::from_le_bytes(compiled);
                difference.trailing_zeros() as usize >= 8 * len
            }
            _ => present.starts_with(&compiled[..len]),
        }
    }

    #[inline]
    fn cover(&mut self, from: u16, to: u16) {
        if let Some(coverage) = &mut self.host.bus.traps.coverage {
            coverage.edge(from, to);
        }
    }

    /// Runs the statement or function at `pc`, and says if the step must end.
    #[inline]
    fn call(&mut self, native: Native, arguments: u8, pc: Pc) -> Result<Option<Pause>> {
        self.base = self.state.stack.len().saturating_sub(arguments.into());
        let result = match native(self)? {
            Flow::Done => None,
            Flow::Value(value) => Some(value),
            flow @ (Flow::Again | Flow::Wait) => {
                (self.state.pc, self.state.phase) =
                    (pc, self.state.phase.checked_add(1).unwrap_or(2));
                return Ok(Some(if matches!(flow, Flow::Wait) { Pause::Wait } else { Pause::Pay }));
            }
        };
        self.state.phase = 0;
        self.drop_arguments();
        match result {
            Some(Value::Number(number)) => self.push(Value::Number(number)),
            other => self.state.stack.extend(other),
        }
        let state = &self.state;
        let ends = self.spent > LONGEST_STEP
            || state.called
            || state.has_errands()
            || state.mode != Mode::Running;
        Ok(ends.then_some(Pause::Pay))
    }

    /// Drops the arguments, and gives back the room of temporary strings among them.
    #[inline]
    pub fn drop_arguments(&mut self) {
        for depth in (self.base..self.state.stack.len()).rev() {
            if let Value::Text(text) = self.state.stack[depth] {
                self.release(text);
            }
        }
        self.drop_arguments_unreleased();
    }

    /// Drops the arguments, one of which lives on as the result.
    pub fn drop_arguments_unreleased(&mut self) {
        self.state.stack.truncate(self.base);
    }

    /// Goes back to the start of the innermost statement, once this operation has finished.
    pub fn repeat_statement(&mut self) {
        let before = &self.code.ops[..self.state.pc as usize];
        let start = before.iter().rposition(|op| matches!(op, Op::Statement(_)));
        self.state.pc = start.unwrap_or_default() as Pc;
    }

    /// Makes the values from this depth of the stack on the arguments, which are dropped at the end.
    pub fn claim_arguments(&mut self, depth: usize) {
        self.base = depth.min(self.state.stack.len());
    }
}

/// Work after which a step ends even within a statement, which functions can make endless.
const LONGEST_STEP: u64 = 200_000;

/// The phase of a statement whose line number TRON has printed.
const TRACED: u32 = 2;
