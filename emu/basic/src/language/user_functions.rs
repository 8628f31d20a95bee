//! DEF FN and FN.
//!
//! A function's variable holds the address of its definition. On the MSX its parameters are local.
//! The Dragon lends it the variable of its one parameter, and puts the old value back afterwards.

use super::Compile;
use crate::compile::op::{Op, Slot};
use crate::compile::{Compiler, Function, Want};
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::memory::tables::Type;
use crate::text::tokens::Piece;
use crate::vm::{Call, Flow, Origin, Place, Text, Value, Vm};

/// The bytes of the stock ROM's stack that a call takes, roughly.
const CALL_BYTES: u32 = 24;

pub(super) fn statement(c: &mut Compiler, word: &str) -> Option<Compile> {
    (word == "DEF" && c.eat("FN")).then_some(define)
}

pub(super) fn function(_: &mut Compiler, word: &str) -> Option<Compile> {
    (word == "FN").then_some(|c| {
        let slot = function_name(c)?;
        c.constant(slot);
        if c.is_msx() {
            arguments(c)?;
            if c.ahead().first().is_some_and(|&tag| c.dialect.constant_len(tag).is_some()) {
                return c.call(call_before_number);
            }
        } else {
            c.expect("(")?;
            let known = c.typed_expression()?;
            c.expect(")")?;
            c.check(known, Want::Number);
        }
        c.call(call)
    })
}

/// The MSX finds the definition first, and holds each argument to it as soon as it has that.
fn arguments(c: &mut Compiler) -> Result {
    let mut count = 0;
    let mut more = c.eat("(");
    while more {
        c.constant(count);
        c.call_beside(1, next_argument);
        c.expression()?;
        (count, more) = (count + 1, c.eat(","));
    }
    if count > 0 && !c.eat(")") {
        c.constant(count);
        c.call_beside(1, next_argument);
        return Err(Error::Syntax);
    }
    Ok(())
}

fn function_name(c: &mut Compiler) -> Result<Slot> {
    let name = c.name()?;
    if !c.is_msx() && name.suffix == Some(Type::Text) {
        return Err(Error::TypeMismatch);
    }
    Ok(c.slot(name.of_function()))
}

fn define(c: &mut Compiler) -> Result {
    let slot = function_name(c)?;
    if c.is_direct() {
        return Err(Error::IllegalDirect);
    }
    let (start, mut parameters) = (c.address(), Vec::new());
    let (head, head_cost) = c.cost_of(|c| head(c, &mut parameters));
    let address = if c.is_msx() { start } else { c.address() };
    let skip = c.emit(Op::Jump(0));
    let (outcome, cost) = c.cost_of(|c| head.and_then(|()| body(c, slot, &parameters)));
    c.parameters.clear();
    c.code.functions.push(Function { address, parameters, body: skip + 1, cost: head_cost + cost });
    if let Err(error) = outcome {
        c.consume(Op::Fail(error))?;
        c.skip_statement();
    }
    c.land((skip, 0));
    c.charge_skipping_from(address);
    c.constant(slot);
    c.constant(address);
    c.call(record)?;
    head
}

fn head(c: &mut Compiler, parameters: &mut Vec<Slot>) -> Result {
    if c.eat("(") {
        loop {
            let name = c.name()?;
            parameters.push(c.slot(name));
            if !(c.is_msx() && c.eat(",")) {
                break;
            }
        }
        c.expect(")")?;
    }
    // The MSX looks for the sign only when the function is called.
    if c.is_msx() { Ok(()) } else { c.expect("=") }
}

fn body(c: &mut Compiler, slot: Slot, parameters: &[Slot]) -> Result {
    if c.is_msx() {
        c.parameters = parameters.to_vec();
        c.expect("=")?;
    }
    c.expression()?;
    if !c.at_end() {
        return Err(Error::Syntax);
    }
    c.constant(slot);
    c.call(finish)
}

fn index_of(vm: &Vm, address: u16) -> Result<usize> {
    let index = vm.code.functions.binary_search_by_key(&address, |function| function.address);
    index.map_err(|_| Error::UndefinedFunction)
}

fn record(vm: &mut Vm) -> Result<Flow> {
    let (place, address) = (vm.find_or_make(vm.constant(0) as Slot)?, vm.constant(1) as u16);
    vm.poke_word(place.address, address);
    let parameters = &vm.code.functions[index_of(vm, address)?].parameters;
    let made = parameters.iter().map(|&parameter| vm.find_or_make(parameter));
    match made.collect::<Result<Vec<_>>>()?[..] {
        _ if vm.is_msx() => {}
        [Place { of: Type::Text, .. }] => return Err(Error::TypeMismatch),
        [lent] => vm.poke_word(place.address + 2, lent.address),
        _ => return Err(Error::Syntax),
    }
    Ok(Flow::Done)
}

/// The index of the definition that a function's variable leads to.
fn find(vm: &mut Vm, name: Value) -> Result<usize> {
    let place = vm.find_or_make(name.number()?.to_whole() as Slot)?;
    let address = vm.peek_word(place.address);
    index_of(vm, address)
}

/// Checks the last of the arguments so far, and that the function takes another.
fn next_argument(vm: &mut Vm) -> Result<Flow> {
    let (count, end) = (vm.constant(0) as usize, vm.state.stack.len() - 1);
    let index = vm.without_cost(|vm| find(vm, vm.state.stack[end - 1 - count]))?;
    let parameters = &vm.code.functions[index].parameters;
    if let Some(&last) = parameters.get(count.wrapping_sub(1)) {
        vm.without_cost(|vm| typed(vm, last, vm.state.stack[end - 1]))?;
    }
    if count < parameters.len() { Ok(Flow::Done) } else { Err(Error::Syntax) }
}

/// Leaves the arguments on the stack, over the function's name, and enters the body.
fn call(vm: &mut Vm) -> Result<Flow> {
    vm.optional(1, |vm, at| if vm.is_msx() { Ok(()) } else { vm.number(at).map(drop) })?;
    let index = find(vm, vm.argument(0))?;
    let (function, count) = (&vm.code.functions[index], vm.argument_count() - 1);
    if function.parameters.len() != count {
        if let Some(&last) = function.parameters.get(count.wrapping_sub(1)) {
            typed(vm, last, vm.argument(count))?;
        }
        return Err(Error::Syntax);
    }
    vm.need(CALL_BYTES * (vm.state.calls.len() as u32 + 1))?;
    let base = vm.state.stack.len() - function.parameters.len();
    for (&parameter, depth) in function.parameters.iter().zip(base..) {
        vm.charge(Cost::Parameter, 1);
        let argument = vm.state.stack[depth];
        vm.state.stack[depth] = if vm.is_msx() {
            // The stock ROM looks for a variable of the name, and pays for that.
            vm.find(parameter);
            match typed(vm, parameter, argument)? {
                Value::Text(text) => Value::Text(vm.keep(text)?),
                number => number,
            }
        } else {
            // The stock ROM keeps the variable's address, and has no need to search.
            let lent = vm.without_cost(|vm| vm.find_or_make(parameter))?;
            let old = vm.load(lent);
            vm.store(lent, argument)?;
            vm.state.stack.push(Value::Place(lent));
            old
        };
    }
    vm.spend(function.cost);
    vm.state.calls.push(Call { function: index, resume: vm.state.pc, base });
    vm.jump(function.body);
    vm.claim_arguments(usize::MAX);
    Ok(Flow::Done)
}

/// The MSX has already read the number that follows the call, and keeps its place in the text with
/// it. A number in the function replaces both, and the program runs on inside the definition.
fn call_before_number(vm: &mut Vm) -> Result<Flow> {
    let address = vm.code.functions[vm.without_cost(|vm| find(vm, vm.argument(0)))?].address;
    let derails = (vm.dialect.pieces(vm.ram().from(address)))
        .take_while(|(piece, _)| *piece != Piece::Character(b':'))
        .any(|(piece, _)| matches!(piece, Piece::Constant(_)));
    if derails { Err(vm.lacking("the crash at a number straight after FN")) } else { call(vm) }
}

/// The value of a name in the body of an MSX function: its last parameter of that name and type,
/// or else the variable.
pub(crate) fn parameter(vm: &mut Vm, slot: Slot) -> Value {
    let argument = vm.state.calls.last().copied().and_then(|call| {
        let parameters = &vm.code.functions[call.function].parameters;
        let same = |&other: &Slot| other == slot || vm.slot_key(other) == vm.slot_key(slot);
        let index = parameters.iter().rposition(same)?;
        vm.state.stack.get(call.base + index).copied()
    });
    match argument {
        Some(Value::Text(text)) => Value::Text(Text { origin: Origin::Variable, ..text }),
        Some(value) => value,
        None => vm.value_of(slot),
    }
}

/// A value as the type of a name.
fn typed(vm: &mut Vm, name: Slot, value: Value) -> Result<Value> {
    match vm.slot_key(name).of {
        Type::Number(kind) => vm.convert(value.number()?, kind).map(Value::Number),
        Type::Text => value.text().map(Value::Text),
    }
}

fn finish(vm: &mut Vm) -> Result<Flow> {
    let mut result = typed(vm, vm.constant(1) as Slot, vm.argument(0))?;
    let call = vm.state.calls.pop().ok_or(Error::Syntax)?;
    if let Value::Text(text @ Text { origin: Origin::Variable, .. }) = result {
        // It may be an argument, whose room is about to be given back.
        let characters = vm.characters(text).to_vec();
        result = Value::Text(vm.new_text(&characters)?);
    }
    vm.state.stack.truncate(vm.state.stack.len() - 2);
    if let [.., old, Value::Place(lent)] = vm.state.stack[call.base..] {
        vm.store(lent, old)?;
    }
    vm.claim_arguments(call.base - 1);
    vm.jump(call.resume);
    Ok(Flow::Value(result))
}
