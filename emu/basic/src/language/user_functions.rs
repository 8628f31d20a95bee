//! DEF FN and FN.
//!
//! A function's variable holds the address of its definition. On the MSX its parameters are local.
//! The Dragon lends it the variable of its one parameter, and puts the old value back afterwards.

use super::Compile;
use super::variables::each;
use crate::compile::op::{Op, Slot};
use crate::compile::{Compiler, Function};
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::memory::tables::Type;
use crate::vm::{Call, Flow, Place, Text, Value, Vm};

/// The bytes of the stock ROM's stack that a call takes, roughly.
const CALL_BYTES: u32 = 24;

pub(super) fn statement(c: &mut Compiler, word: &str) -> Option<Compile> {
    (word == "DEF" && c.eat("FN")).then_some(define)
}

pub(super) fn function(_: &mut Compiler, word: &str) -> Option<Compile> {
    (word == "FN").then_some(|c| {
        let slot = function_name(c)?;
        c.constant(slot);
        if !c.is_msx() {
            c.bracketed(1)?;
        } else if c.eat("(") {
            each(c, |c| c.expression())?;
            c.expect(")")?;
        }
        c.call(call)
    })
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
    let (mut address, skip) = (c.address(), c.emit(Op::Jump(0)));
    let (outcome, cost) = c.cost_of(|c| {
        let mut parameters = Vec::new();
        let outcome = head(c, &mut parameters);
        address = if c.is_msx() { address } else { c.address() };
        let outcome = outcome.and_then(|()| body(c, slot, &parameters));
        c.parameters.clear();
        c.code.functions.push(Function { address, parameters, body: skip + 1, cost: 0 });
        outcome
    });
    c.code.functions.last_mut().into_iter().for_each(|function| function.cost = cost);
    if let Err(error) = outcome {
        c.consume(Op::Fail(error))?;
        c.skip_statement();
    }
    c.land((skip, 0));
    c.charge_skipping_from(address);
    c.constant(slot);
    c.constant(address);
    c.call(record)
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
    c.expect("=")
}

fn body(c: &mut Compiler, slot: Slot, parameters: &[Slot]) -> Result {
    if c.is_msx() {
        c.parameters = parameters.to_vec();
    }
    c.expression()?;
    if !c.at_end() {
        return Err(Error::Syntax);
    }
    c.constant(slot);
    c.call(finish)
}

fn definition<'a>(vm: &Vm<'a>, address: u16) -> Result<&'a Function> {
    let functions = &vm.code.functions;
    let index = functions.binary_search_by_key(&address, |function| function.address);
    index.map(|index| &functions[index]).map_err(|_| Error::UndefinedFunction)
}

fn record(vm: &mut Vm) -> Result<Flow> {
    let (place, address) = (vm.find_or_make(vm.constant(0) as Slot)?, vm.constant(1) as u16);
    vm.poke_word(place.address, address);
    let parameters = &definition(vm, address)?.parameters;
    let made = parameters.iter().map(|&parameter| vm.find_or_make(parameter));
    match made.collect::<Result<Vec<_>>>()?[..] {
        _ if vm.is_msx() => {}
        [Place { of: Type::Text, .. }] => return Err(Error::TypeMismatch),
        [lent] => vm.poke_word(place.address + 2, lent.address),
        _ => return Err(Error::Syntax),
    }
    Ok(Flow::Done)
}

/// Leaves the arguments on the stack, over the function's name, and enters the body.
fn call(vm: &mut Vm) -> Result<Flow> {
    let place = vm.find_or_make(vm.constant(0) as Slot)?;
    let address = vm.peek_word(place.address);
    let function = definition(vm, address)?;
    if function.parameters.len() != vm.argument_count() - 1 {
        return Err(Error::Syntax);
    }
    vm.need(CALL_BYTES * (vm.state.calls.len() as u32 + 1))?;
    let base = vm.state.stack.len() - function.parameters.len();
    for (&parameter, depth) in function.parameters.iter().zip(base..) {
        vm.charge(Cost::Parameter, 1);
        let argument = vm.state.stack[depth];
        vm.state.stack[depth] = if vm.is_msx() {
            typed(vm, parameter, argument)?
        } else {
            let lent = vm.find_or_make(parameter)?;
            let old = vm.load(lent);
            vm.store(lent, argument)?;
            vm.state.stack.push(Value::Place(lent));
            old
        };
    }
    vm.spend(function.cost);
    vm.state.calls.push(Call { resume: vm.state.pc, base });
    vm.jump(function.body);
    vm.claim_arguments(usize::MAX);
    Ok(Flow::Done)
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
    if let Value::Text(text @ Text { temporary: false, .. }) = result {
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
