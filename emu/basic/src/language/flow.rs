//! GOTO, GOSUB, RETURN, ON, FOR, NEXT, END, STOP, CONT, RUN and comments. IF shapes a whole line,
//! so the compiler has it.

use super::Compile;
use crate::compile::op::{Op, Target};
use crate::compile::{Compiler, DIRECT, Known, Want};
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::memory::msx;
use crate::memory::tables::Type;
use crate::number::{Kind, Number};
use crate::text::tokens::data_len;
use crate::vm::{Flow, Frame, Loop, Vm, hooks};

pub(super) fn statement(c: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        "GOTO" => goto,
        "GOSUB" => gosub,
        "GO" if c.eat("TO") => goto,
        "GO" => |c| if c.eat_word("SUB") { gosub(c) } else { Err(Error::Syntax) },
        "RETURN" if c.is_msx() && !c.at_end() => |c| {
            c.call(|vm| vm.leave_subroutine().map(|_| Flow::Done))?;
            goto(c)
        },
        "RETURN" => |c| if c.at_end() { c.consume(Op::Return) } else { Err(Error::Syntax) },
        "ON" if !c.sees("ERROR") => on,
        "FOR" => begin_loop,
        "NEXT" => next,
        "REM" | "'" => |c| {
            let len = c.ahead().len();
            c.ignore(len);
            Ok(())
        },
        "END" if c.at_end() => |c| c.call(end),
        "STOP" if c.at_end() => |c| c.call(stop),
        "CONT" if c.at_end() => |c| c.call(resume),
        "END" | "STOP" | "CONT" => |_| Err(Error::Syntax),
        "RUN" if c.at_end() || c.sees_line_number() || !c.is_msx() => |c| {
            if !c.at_end() {
                let number = c.target()?.number;
                c.constant(number);
            }
            c.call(|vm| vm.run(vm.given(0).then(|| vm.constant(0) as u16)).map(|()| Flow::Done))
        },
        _ => return None,
    })
}

/// A jump to the line whose number comes next.
pub(crate) fn goto(c: &mut Compiler) -> Result {
    jump(c, Op::Goto)
}

fn gosub(c: &mut Compiler) -> Result {
    let len = data_len(c.ahead());
    c.charge(Cost::ReturnSkip, if c.is_msx() { 0 } else { len as u32 });
    jump(c, Op::Gosub)
}

fn jump(c: &mut Compiler, op: fn(Target) -> Op) -> Result {
    let target = c.target()?;
    c.charge(Cost::Jump, 1);
    if !c.is_msx() {
        c.charge_skipping_line();
    }
    c.skip_statement();
    c.consume(op(target))
}

fn on(c: &mut Compiler) -> Result {
    c.argument(Want::Byte)?;
    let calls = c.eat_word("GOSUB") || c.eat_all(&["GO", "SUB"]);
    if !(calls || c.is_msx() && c.eat("GOTO") || c.eat_all(&["GO", "TO"])) {
        return Err(Error::Syntax);
    }
    let op = if calls { Op::Gosub } else { Op::Goto };
    let mut targets = Vec::new();
    // The stock ROMs read only as far as the line that they take.
    let list: Result = c.without_cost(|c| {
        loop {
            let absent = c.is_msx() && !c.sees_line_number();
            targets.push(if absent { Target::ABSENT } else { c.target()? });
            if !c.eat(",") || targets.len() == 255 {
                return Ok(());
            }
        }
    });
    // What follows the list is at fault only if no line is taken, since RETURN passes over it.
    if list.is_err() || !c.at_end() {
        c.constant(targets.len() as u8);
        c.call(|vm| {
            let taken = (1..=vm.constant(1)).contains(&vm.byte(0)?.into());
            if taken { Ok(Flow::Value(vm.argument(0))) } else { Err(Error::Syntax) }
        })?;
        c.skip_statement();
    }
    c.consume(Op::On(targets.len() as u8))?;
    targets.into_iter().try_for_each(|target| c.consume(op(target)))
}

fn begin_loop(c: &mut Compiler) -> Result {
    let name = c.name()?;
    let slot = c.slot(name);
    c.element(slot, 0);
    c.expect("=")?;
    c.typed_expression()?;
    c.call(|vm| vm.store(vm.place(0)?, vm.argument(1)).map(|()| Flow::Value(vm.argument(0))))?;
    c.pushed();
    c.expect("TO")?;
    c.check(Known::Neither, Want::Counter);
    c.typed_expression()?;
    if c.eat_word("STEP") {
        c.check(Known::Neither, Want::Limit);
        c.typed_expression()?;
    }
    c.call(open_loop)
}

fn open_loop(vm: &mut Vm) -> Result<Flow> {
    let place = vm.place(0)?;
    let Type::Number(kind) = place.of else { return Err(Error::TypeMismatch) };
    let limit = vm.number(1)?;
    let limit = vm.convert(limit, kind)?;
    let step = match vm.optional(2, Vm::number)? {
        Some(step) => vm.convert(step, kind)?,
        None => Number::whole(vm.dialect, 1).convert(kind)?,
    };
    let open = vm.state.frames.iter().rev().take_while(|frame| matches!(frame, Frame::Loop(_)));
    vm.charge(Cost::ForOpen, open.count() as u32);
    vm.charge(Cost::ForFloat, matches!(kind, Kind::Single | Kind::Double).into());
    // The Dragon closes an open loop of the same variable, and the MSX one of the same statement.
    // NEXT comes back to the end of the statement, past any fault in the rest of it.
    let faulty = matches!(vm.code.ops[vm.state.pc as usize], Op::Fail(_));
    let (resume, msx) = (vm.state.pc + u32::from(faulty), vm.is_msx());
    let same =
        |open: &Loop| if msx { open.resume == resume } else { open.variable == place.address };
    if let Some((depth, _)) = vm.find_loop(same) {
        vm.close_frames(depth);
    }
    vm.push_frame(Frame::Loop(Loop { variable: place.address, kind, limit, step, resume }))?;
    Ok(Flow::Done)
}

fn next(c: &mut Compiler) -> Result {
    if c.at_end() {
        return c.consume(Op::Next { named: false });
    }
    loop {
        c.charge(Cost::NextName, 1);
        c.place()?;
        c.consume(Op::Next { named: true })?;
        if !c.sees(",") {
            return Ok(());
        }
        c.advance(1);
        c.run_on();
        c.charge(Cost::NextMore, 1);
        if c.is_msx() && c.at_end() {
            return Err(Error::NextWithoutFor);
        }
    }
}

/// The program or the direct line has no more statements.
pub(crate) fn run_off(vm: &mut Vm) -> Result {
    if vm.phase() == 0 && vm.is_hooked(vm.dialect.statement_hooks()[0]) {
        vm.call_between();
        return Ok(());
    }
    if vm.is_msx() && vm.state.line != DIRECT && vm.peek(msx::ONEFLG) != 0 {
        return Err(Error::NoResume);
    }
    vm.charge(Cost::RunOff, 1);
    vm.note_stop(vm.state.pc);
    vm.notify(hooks::PRGE, 0);
    vm.stop();
    Ok(())
}

fn end(vm: &mut Vm) -> Result<Flow> {
    if vm.is_msx() {
        vm.poke(msx::ONEFLG, 0);
    }
    vm.state.files.clear();
    vm.notify_closing();
    vm.note_stop(vm.state.pc);
    vm.stop();
    Ok(Flow::Done)
}

fn stop(vm: &mut Vm) -> Result<Flow> {
    vm.note_stop(vm.state.pc);
    vm.break_in();
    Ok(Flow::Done)
}

fn resume(vm: &mut Vm) -> Result<Flow> {
    let address = vm.peek_word(vm.workspace().old_text);
    if address == 0 || vm.state.line != DIRECT {
        return Err(Error::CannotContinue);
    }
    vm.jump(vm.code.at_address(address));
    Ok(Flow::Done)
}
