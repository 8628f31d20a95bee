//! The MSX's Math-Pack, after appendix 2 of the MSX2 Technical Handbook.
//!
//! The arithmetic is BASIC's own, and so is its cost. Where the stock ROM is seen to differ from
//! the handbook, as in MOVFM and IMOD, this follows the ROM.

use std::cmp::Ordering;

use super::{Routine, give_value};
use crate::Dialect;
use crate::compile::op::Operator;
use crate::error::{Error, Result};
use crate::language::strings;
use crate::memory::msx::{ARG, DAC, FBUFFR, VALTYP};
use crate::number::{Field, Kind, Number};
use crate::vm::{Flow, Value, Vm};
use Operator::{Add, Divide, DivideWhole, Modulo, Multiply, Raise, Subtract};
use Place::{Arg, Dac, De, Hl, Typed};

#[rustfmt::skip]
pub(super) const ROUTINES: &[Routine] = &[
    Routine::plain(0x268C, -800, |vm| on_doubles(vm, Subtract)),                // DECSUB
    Routine::plain(0x269A, -1020, |vm| on_doubles(vm, Add)),                    // DECADD
    Routine::plain(0x26FA, 450, normalise),                                     // DECNRM
    Routine::plain(0x273C, 0, normalise),                                       // DECROU
    Routine::plain(0x27E6, -2570, |vm| on_doubles(vm, Multiply)),               // DECMUL
    Routine::plain(0x289F, -4540, |vm| on_doubles(vm, Divide)),                 // DECDIV
    Routine::function(0x2993, "COS", give_digits),
    Routine::function(0x29AC, "SIN", give_digits),
    Routine::function(0x29FB, "TAN", give_digits),
    Routine::function(0x2A14, "ATN", give_digits),
    Routine::function(0x2A72, "LOG", give_value),
    Routine::function(0x2AFF, "SQR", give_digits),
    Routine::function(0x2B4A, "EXP", give_value),
    Routine::function(0x2BDF, "RND", give_digits),
    Routine::plain(0x2C4D, 50, |vm| copy(vm, Dac, Arg, 8, FROM_HL)),            // MAF
    Routine::plain(0x2C50, 40, |vm| copy(vm, Hl, Arg, 8, FROM_HL)),             // MAM
    Routine::plain(0x2C53, 30, |vm| copy(vm, Hl, De, 8, FROM_HL)),              // MOV8DH
    Routine::plain(0x2C59, 60, |vm| copy(vm, Arg, Dac, 8, FROM_HL)),            // MFA
    Routine::plain(0x2C5C, 50, |vm| copy(vm, Hl, Dac, 8, FROM_HL)),             // MFM
    Routine::plain(0x2C67, 0, |vm| copy(vm, Dac, Hl, 8, FROM_DE)),              // MMF
    Routine::plain(0x2C6A, 0, |vm| copy(vm, De, Hl, 8, FROM_DE)),               // MOV8HD
    Routine::plain(0x2C6F, 990, exchange),                                      // XTF
    Routine::plain(0x2CC7, 160, |vm| push(vm, ARG, 8)),                         // PHA
    Routine::plain(0x2CCC, 150, |vm| push(vm, DAC, 8)),                         // PHF
    Routine::plain(0x2CDC, 160, |vm| pop(vm, ARG)),                             // PPA
    Routine::plain(0x2CE1, 140, |vm| pop(vm, DAC)),                             // PPF
    Routine::plain(0x2E71, 0, sign),                                            // SIGN
    Routine::plain(0x2E82, 240, |vm| of_number(vm, Number::abs)),               // ABSFN
    Routine::plain(0x2E8D, 0, negate),                                          // NEG
    Routine::plain(0x2E97, 150, |vm| of_number(vm, Number::sgn)),               // SGN
    Routine::plain(0x2EB1, 0, |vm| push(vm, DAC, 4)),                           // PUSHF
    Routine::plain(0x2EBE, 30, |vm| load(vm, Hl, EDCB).and(store(vm))),         // MOVFM
    Routine::plain(0x2EC1, 0, store),                                           // MOVFR
    Routine::plain(0x2ECC, 0, |vm| load(vm, Dac, CBED)),                        // MOVRF
    Routine::plain(0x2ED6, 0, |vm| load(vm, Hl, CBED)),                         // MOVRMI
    Routine::plain(0x2EDF, 0, |vm| load(vm, Hl, EDCB)),                         // MOVRM
    Routine::plain(0x2EE8, 0, |vm| copy(vm, Dac, Hl, 4, FROM_DE)),              // MOVMF
    Routine::plain(0x2EEB, 0, |vm| copy(vm, De, Hl, 4, FROM_DE)),               // MOVE
    Routine::plain(0x2EEF, 0, |vm| copy_typed(vm, Hl, Arg)),                    // VMOVAM
    Routine::plain(0x2EF2, 0, |vm| copy_typed(vm, Hl, De)),                     // MOVVFM
    Routine::plain(0x2EF3, 0, |vm| copy_typed(vm, De, Hl)),                     // VMOVE
    Routine::plain(0x2F05, 90, |vm| copy_typed(vm, Arg, Typed)),                // VMOVFA
    Routine::plain(0x2F08, 80, |vm| copy_typed(vm, Hl, Typed)),                 // VMOVFM
    Routine::plain(0x2F0D, 70, |vm| copy_typed(vm, Typed, Arg)),                // VMOVAF
    Routine::plain(0x2F10, 60, |vm| copy_typed(vm, Typed, Hl)),                 // VMOVMF
    Routine::plain(0x2F21, 160, compare_singles),                               // FCOMP
    Routine::plain(0x2F4D, 0, compare_integers),                                // ICOMP
    Routine::plain(0x2F5C, 200, compare_doubles),                               // XDCOMP
    Routine::plain(0x2F8A, 0, |vm| convert(vm, Kind::Integer)),                 // FRCINT
    Routine::plain(0x2F99, 0, make_integer),                                    // MAKINT
    Routine::plain(0x2FB2, 0, |vm| convert(vm, Kind::Single)),                  // FRCSNG
    Routine::plain(0x303A, 120, |vm| convert(vm, Kind::Double)),                // FRCDBL
    Routine::plain(0x30BE, 250, |vm| of_number(vm, Number::fix)),               // FIXER
    Routine::plain(0x314A, 1230, multiply_unsigned),                            // UMULT
    Routine::plain(0x3167, 180, |vm| on_integers(vm, Subtract)),                // ISUB
    Routine::plain(0x3172, 30, |vm| on_integers(vm, Add)),                      // IADD
    Routine::plain(0x3193, 0, |vm| on_integers(vm, Multiply)),                  // IMULT
    Routine::plain(0x31E6, 2220, |vm| divide_integers(vm, DivideWhole)),        // IDIV
    Routine::plain(0x323A, 2430, |vm| divide_integers(vm, Modulo)),             // IMOD
    Routine::plain(0x3299, 530, parse),                                         // FIN
    Routine::plain(0x3425, -1330, |vm| format(vm, 0)),                          // FOUT
    Routine::plain(0x3426, 5960, format_as_asked),                              // PUFOUT
    Routine::plain(0x371A, 3200, |vm| in_radix(vm, |it| format!("{it:b}"))),    // FOUTB
    Routine::plain(0x371E, 2340, |vm| in_radix(vm, |it| format!("{it:o}"))),    // FOUTO
    Routine::plain(0x3722, 1960, |vm| in_radix(vm, |it| format!("{it:X}"))),    // FOUTH
    Routine::plain(0x37C8, -62000, |vm| raise(vm, Kind::Single)),               // SNGEXP
    Routine::plain(0x37D7, -51880, |vm| raise(vm, Kind::Double)),               // DBLEXP
    Routine::plain(0x383F, -2700, raise_integers),                              // INTEXP
];

/// Where a move starts or ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Dac,
    /// The part of DAC that VALTYP says is in use.
    Typed,
    Arg,
    Hl,
    De,
}

/// The registers that a move leaves past its source and past its destination.
const FROM_HL: [&str; 2] = ["hl", "de"];
const FROM_DE: [&str; 2] = ["de", "hl"];
/// The orders in which registers hold the bytes of a single.
const CBED: [&str; 4] = ["c", "b", "e", "d"];
const EDCB: [&str; 4] = ["e", "d", "c", "b"];

fn address(vm: &mut Vm, place: Place) -> u16 {
    match place {
        Typed if vm.peek(VALTYP) < 4 => DAC + 2,
        Dac | Typed => DAC,
        Arg => ARG,
        Hl => vm.register("hl"),
        De => vm.register("de"),
    }
}

fn copy(vm: &mut Vm, from: Place, to: Place, len: u8, [source, target]: [&str; 2]) -> Result {
    const BYTE: u32 = 44;
    let (mut from, mut to, mut byte) = (address(vm, from), address(vm, to), 0);
    for _ in 0..len {
        byte = vm.memory().peek(from);
        vm.memory().poke(to, byte);
        (from, to) = (from.wrapping_add(1), to.wrapping_add(1));
    }
    vm.spend(BYTE * u32::from(len.saturating_sub(2)));
    vm.set_registers(&[(source, from), (target, to), ("a", byte.into()), ("b", 0)]);
    Ok(())
}

fn copy_typed(vm: &mut Vm, from: Place, to: Place) -> Result {
    let len = vm.peek(VALTYP);
    copy(vm, from, to, len, FROM_DE)
}

fn load(vm: &mut Vm, from: Place, order: [&str; 4]) -> Result {
    let at = address(vm, from);
    for (name, byte) in order.into_iter().zip(vm.memory().peek_array::<4>(at)) {
        vm.set_registers(&[(name, byte.into())]);
    }
    if from == Hl {
        vm.set_registers(&[("hl", at.wrapping_add(4))]);
    }
    Ok(())
}

fn single_in_registers(vm: &mut Vm) -> [u8; 8] {
    std::array::from_fn(|index| CBED.get(index).map_or(0, |name| vm.register(name) as u8))
}

fn store(vm: &mut Vm) -> Result {
    let bytes = single_in_registers(vm);
    vm.poke_all(DAC, &bytes[..4]);
    Ok(())
}

fn push(vm: &mut Vm, from: u16, len: u8) -> Result {
    let (bytes, sp) = (vm.ram().array::<8>(from), vm.register("sp").wrapping_sub(len.into()));
    vm.memory().poke_slice(sp, &bytes[..len.into()]);
    vm.set_stack_pointer(sp);
    Ok(())
}

fn pop(vm: &mut Vm, to: u16) -> Result {
    let bytes: [u8; 8] = vm.pop_bytes();
    vm.poke_all(to, &bytes);
    Ok(())
}

fn exchange(vm: &mut Vm) -> Result {
    pop(vm, ARG)?;
    push(vm, DAC, 8)?;
    vm.copy(ARG, DAC, 8);
    Ok(())
}

/// Puts a result in DAC, and an integer in HL too.
fn give(vm: &mut Vm, number: Number) -> Result {
    vm.put_number(number);
    if number.kind() == Kind::Integer {
        vm.set_registers(&[("hl", number.to_whole() as u16)]);
    }
    Ok(())
}

/// Puts a double in DAC, and leaves VALTYP alone.
fn put_digits(vm: &mut Vm, number: Number) -> Result {
    vm.poke_all(DAC, &number.convert(Kind::Double)?.to_bytes());
    Ok(())
}

fn give_digits(vm: &mut Vm) -> Result<Flow> {
    vm.number(0).and_then(|number| put_digits(vm, number)).map(|()| Flow::Done)
}

/// The result of one of BASIC's operators, charged for.
fn operate(vm: &mut Vm, left: Number, operator: Operator, right: Number) -> Result<Number> {
    vm.state.stack.push(Value::Number(left));
    vm.combine(operator, right)?;
    vm.state.stack.pop().unwrap_or(Value::Missing).number()
}

fn floats(vm: &mut Vm, kind: Kind) -> [Number; 2] {
    [DAC, ARG].map(|address| vm.ram().number(kind, address))
}

fn integers(vm: &mut Vm) -> [Number; 2] {
    ["de", "hl"].map(|name| Number::integer(vm.register(name) as i16))
}

fn on_doubles(vm: &mut Vm, operator: Operator) -> Result {
    let [left, right] = floats(vm, Kind::Double);
    operate(vm, left, operator, right).and_then(|result| put_digits(vm, result))
}

fn on_integers(vm: &mut Vm, operator: Operator) -> Result {
    let [left, right] = integers(vm);
    operate(vm, left, operator, right).and_then(|result| give(vm, result))
}

/// It leaves twice the size of the remainder in DE.
fn divide_integers(vm: &mut Vm, operator: Operator) -> Result {
    let [left, right] = integers(vm);
    on_integers(vm, operator)?;
    vm.set_registers(&[("de", (left.modulo(right)?.to_whole().abs() * 2) as u16)]);
    Ok(())
}

fn multiply_unsigned(vm: &mut Vm) -> Result {
    let product = vm.register("bc").checked_mul(vm.register("de")).ok_or(Error::BadSubscript)?;
    vm.set_registers(&[("de", product)]);
    Ok(())
}

fn raise(vm: &mut Vm, kind: Kind) -> Result {
    let [left, right] = floats(vm, kind);
    operate(vm, left, Raise, right).and_then(|result| give(vm, result))
}

fn raise_integers(vm: &mut Vm) -> Result {
    let [left, right] = integers(vm);
    let result = operate(vm, left, Raise, right)?;
    let whole = result.convert(Kind::Integer).ok().filter(|_| right.sign() >= 0);
    give(vm, whole.unwrap_or(result))
}

/// Makes a double of DAC's 16 digits, which may start with zeros.
fn normalise(vm: &mut Vm) -> Result {
    let (head, digits) = (vm.peek(DAC), u64::from_be_bytes(vm.ram().array(DAC + 1)));
    let sign = if head < 0x80 { '+' } else { '-' };
    let text = format!("{sign}.{digits:016X}D{}", i32::from(head & 0x7F) - 64);
    let (number, _) = Number::parse(Dialect::Msx, if head == 0 { b"0" } else { text.as_bytes() })?;
    put_digits(vm, number)
}

fn of_number(vm: &mut Vm, function: fn(Number) -> Number) -> Result {
    vm.accumulator().number().and_then(|number| give(vm, function(number)))
}

fn convert(vm: &mut Vm, kind: Kind) -> Result {
    let number = vm.accumulator().number()?;
    vm.convert(number, kind).and_then(|number| give(vm, number))
}

fn make_integer(vm: &mut Vm) -> Result {
    let [_, number] = integers(vm);
    give(vm, number)
}

fn negate(vm: &mut Vm) -> Result {
    let head = vm.peek(DAC);
    vm.poke(DAC, if head == 0 { 0 } else { head ^ 0x80 });
    Ok(())
}

/// Gives -1, 0 or 1 in A.
fn give_order(vm: &mut Vm, order: Ordering) -> Result {
    vm.set_a(order as u8, order.is_lt());
    Ok(())
}

fn sign(vm: &mut Vm) -> Result {
    let head = vm.peek(DAC) as i8;
    give_order(vm, head.cmp(&0))
}

fn compare_singles(vm: &mut Vm) -> Result {
    let [right, _] = floats(vm, Kind::Single);
    let left = Number::from_bytes(Kind::Single, single_in_registers(vm));
    give_order(vm, right.compare(left))
}

fn compare_integers(vm: &mut Vm) -> Result {
    let [left, right] = integers(vm);
    give_order(vm, right.compare(left))
}

fn compare_doubles(vm: &mut Vm) -> Result {
    let [right, left] = floats(vm, Kind::Double);
    give_order(vm, right.compare(left))
}

fn parse(vm: &mut Vm) -> Result {
    let start = vm.register("hl");
    let text: [u8; 255] = vm.memory().peek_array(start);
    let (number, len) = strings::parse(vm, &text)?;
    let spaces = text[len..].iter().take_while(|&&code| code == b' ').count();
    let mantissa = text[..len].split(u8::is_ascii_alphabetic).next().unwrap_or_default();
    let digits = |text: &[u8]| text.iter().filter(|code| code.is_ascii_digit()).count() as u16;
    let after = |mark: fn(&u8) -> bool| mantissa.iter().position(mark).map(|at| &mantissa[at..]);
    let places = after(|&code| code == b'.').map(digits);
    vm.poke_all(DAC, &[0; 8]);
    vm.put_number(number);
    vm.set_registers(&[
        ("hl", start.wrapping_add((len + spaces) as u16)),
        ("b", places.unwrap_or(0)),
        ("c", if places.is_some() { 0 } else { 0xFF }),
        ("d", after(|code| (b'1'..=b'9').contains(code)).map_or(0, digits)),
    ]);
    Ok(())
}

/// Leaves text and a zero in FBUFFR, with HL at its start.
fn give_text(vm: &mut Vm, text: &[u8]) -> Result {
    vm.poke_all(FBUFFR + 1, &[text, &[0]].concat());
    vm.set_registers(&[("hl", FBUFFR + 1)]);
    Ok(())
}

fn format(vm: &mut Vm, flags: u8) -> Result {
    const FORMATTED: u8 = 0x80;
    const PLUS: u8 = 0x08;
    let number = vm.accumulator().number()?;
    vm.state.stack.push(Value::Number(number));
    let mut text = strings::format(vm, 0)?.to_vec();
    if flags & FORMATTED != 0 {
        let [width, places] = ["b", "c"].map(|name| vm.register(name) as u8);
        text = Field::of_flags(flags, width, places).format(number)?;
    } else if flags & PLUS != 0 && text[0] == b' ' {
        text[0] = b'+';
    }
    vm.put_number(number.abs().convert(Kind::Double)?);
    give_text(vm, &text)
}

fn format_as_asked(vm: &mut Vm) -> Result {
    let flags = vm.register("a") as u8;
    format(vm, flags)
}

fn in_radix(vm: &mut Vm, digits: fn(u16) -> String) -> Result {
    let word = vm.accumulator().number()?.to_address()?;
    vm.put_number(Number::integer(word as i16));
    give_text(vm, digits(word).as_bytes())
}
