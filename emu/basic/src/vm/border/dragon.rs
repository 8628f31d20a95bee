//! The routines of Dragon BASIC that machine code calls, as published memory maps list them.

use super::{Routine, cold_start, cut_short, fail, give_value, next_statement, prepare_run};
use super::{read_value, run, show_prompt};
use crate::Listing;
use crate::error::{Error, Result};
use crate::memory::dragon;
use crate::number::{Kind, Number, Seed};
use crate::vm::{Flow, Vm};

pub(super) const ROUTINES: &[Routine] = &[
    // Only the kernel goes to these three.
    Routine::plain(0x8038, 0, cold_start),
    Routine::plain(0x8039, 0, |_| Err(Error::Break)),
    Routine::plain(0x803A, 0, cut_short),
    Routine::plain(0x835E, 0, fail),
    Routine::plain(0x8371, 0, show_prompt),
    Routine::plain(0x8417, 0, |vm| vm.load_program(&Listing::default()).and(prepare_run(vm))),
    Routine::plain(0x841F, 0, prepare_run),
    Routine::plain(0x8434, 0, reset_stack),
    Routine::plain(0x849F, 0, next_statement),
    Routine::plain(0x84A6, 0, next_statement_unhooked),
    Routine::plain(0x85A5, 0, run),
    // Reading the text.
    Routine::reads(0x8872, 0, |c| c.expression(), |vm| vm.number(0).and_then(|_| give_value(vm))),
    Routine::plain(0x8877, 0, |vm| vm.descriptor_in_accumulator().map(drop)),
    Routine::reads(0x8887, 0, read_value, give_value),
    Routine::plain(0x89A4, 0, |vm| expect(vm, b')')),
    Routine::plain(0x89A7, 0, |vm| expect(vm, b'(')),
    Routine::plain(0x89AA, 0, |vm| expect(vm, b',')),
    Routine::plain(0x89AC, 0, expect_b),
    Routine::reads(0x8A94, 0, |c| c.place(), give_place),
    Routine::reads(0x8E51, 0, |c| c.expression(), give_byte),
    Routine::reads(0x8E83, 0, |c| c.expression(), give_word),
    // Statements.
    Routine::statement(0x86BC, "LET"),
    Routine::statement(0x872B, "INPUT"),
    Routine::statement(0x8777, "READ"),
    Routine::statement(0x8A8B, "DIM"),
    Routine::statement(0x8E9D, "POKE"),
    Routine::statement(0x903D, "PRINT"),
    Routine::statement(0xA6EF, "PSET"),
    Routine::statement(0xA6F3, "PRESET"),
    Routine::statement(0xA749, "LINE"),
    Routine::statement(0xA8C0, "PCLS"),
    Routine::statement(0xA8D4, "COLOR"),
    Routine::statement(0xA9AF, "PMODE"),
    Routine::statement(0xA9FE, "SCREEN"),
    Routine::statement(0xAABE, "PCOPY"),
    Routine::statement(0xAAF0, "GET"),
    Routine::statement(0xAAF3, "PUT"),
    Routine::statement(0xAC87, "PAINT"),
    Routine::statement(0xADBD, "PLAY"),
    Routine::statement(0xB051, "DRAW"),
    Routine::statement(0xB238, "CIRCLE"),
    Routine::statement(0xB9D2, "SET"),
    Routine::statement(0xBA03, "RESET"),
    Routine::statement(0xBA5F, "CLS"),
    Routine::statement(0xBA9A, "SOUND"),
    Routine::statement(0xBADF, "AUDIO"),
    // Strings.
    Routine::plain(0x8CD7, 0, collect_garbage),
    Routine::plain(0x8D9A, 0, |vm| vm.descriptor_in_accumulator().map(|at| free_string(vm, at))),
    Routine::plain(0x8D9F, 0, free_string_at_x),
    // Numbers.
    Routine::function(0x923C, "LOG", give_value),
    Routine::plain(0x93BF, 0, load_number),
    Routine::function(0x9425, "SGN", give_value),
    Routine::function(0x943E, "ABS", give_value),
    Routine::function(0x9499, "INT", give_value),
    Routine::function(0x9697, "SQR", give_value),
    Routine::function(0x9713, "EXP", give_value),
    Routine::function(0x9772, "RND", give_value),
    Routine::plain(0x978E, 2800, step_random),
    Routine::function(0x97CB, "COS", give_value),
    Routine::function(0x97D1, "SIN", give_value),
    Routine::function(0x9816, "TAN", give_value),
    Routine::function(0x9877, "ATN", give_value),
    Routine::function(0x9956, "FIX", give_value),
];

fn next_statement_unhooked(vm: &mut Vm) -> Result {
    vm.leave_machine_code();
    vm.go_on_unhooked()
}

fn reset_stack(vm: &mut Vm) -> Result {
    vm.close_frames(0);
    vm.free_descriptors();
    vm.reset_stack();
    vm.poke_word(vm.workspace().old_text, 0);
    Ok(())
}

/// Passes a character that must be at the text pointer.
fn expect(vm: &mut Vm, character: u8) -> Result {
    let at = vm.text_pointer();
    if vm.peek(at) != character {
        return Err(Error::Syntax);
    }
    vm.set_registers(&[("b", character.into())]);
    vm.set_text_pointer(at.wrapping_add(1));
    Ok(())
}

fn expect_b(vm: &mut Vm) -> Result {
    let character = vm.register("b") as u8;
    expect(vm, character)
}

fn give_place(vm: &mut Vm) -> Result<Flow> {
    let place = vm.place(0)?;
    vm.set_type(place.of);
    vm.poke_word(dragon::VARIABLE, place.address);
    vm.set_registers(&[("x", place.address)]);
    Ok(Flow::Done)
}

/// Leaves a whole number in a register, and in the low word of the accumulator.
fn give_whole(vm: &mut Vm, register: &str, value: u16) -> Result<Flow> {
    give_value(vm)?;
    vm.poke_all(dragon::ACCUMULATOR + 1, &u32::from(value).to_be_bytes());
    vm.set_registers(&[(register, value)]);
    Ok(Flow::Done)
}

fn give_byte(vm: &mut Vm) -> Result<Flow> {
    vm.byte(0).and_then(|value| give_whole(vm, "b", value.into()))
}

fn give_word(vm: &mut Vm) -> Result<Flow> {
    vm.address(0).and_then(|value| give_whole(vm, "x", value))
}

fn collect_garbage(vm: &mut Vm) -> Result {
    vm.collect_garbage();
    Ok(())
}

/// Gives a string's address in X and its length in B.
fn free_string(vm: &mut Vm, descriptor: u16) {
    let text = vm.ram().descriptor(descriptor);
    vm.free_descriptor(descriptor);
    vm.set_registers(&[("x", text.address), ("b", text.len.into())]);
}

fn free_string_at_x(vm: &mut Vm) -> Result {
    let descriptor = vm.register("x");
    free_string(vm, descriptor);
    Ok(())
}

fn load_number(vm: &mut Vm) -> Result {
    let address = vm.register("x");
    let number = Number::from_bytes(Kind::Binary, vm.memory().peek_array(address));
    vm.put_number(number);
    Ok(())
}

/// Steps RND's generator, whose bytes machine code then takes from the workspace.
fn step_random(vm: &mut Vm) -> Result {
    let seed = Seed::of(vm.dialect);
    let mut state = vm.ram().array(seed.address);
    let number = Number::zero(Kind::Binary).rnd(&mut state)?;
    vm.poke_all(seed.address, &state[..seed.initial.len()]);
    vm.put_number(number);
    Ok(())
}
