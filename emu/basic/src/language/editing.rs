//! LIST, NEW, DELETE, RENUM, AUTO, TRON and TROFF.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::Compile;
use crate::compile::Compiler;
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::memory::msx;
use crate::text::list::constant;
use crate::text::tokens::{Piece, tag};
use crate::vm::hooks::Moment;
use crate::vm::{Flow, Vm};
use crate::{Dialect, Listing, ProgramLine};

/// Stands for the MSX's `.`, the line last entered, listed or at fault.
const DOT: i32 = -1;

pub(super) fn statement(_: &mut Compiler, word: &str) -> Option<Compile> {
    Some(match word {
        "LIST" => |c| range(c).and_then(|()| c.call(list)),
        "DELETE" | "DEL" => |c| {
            if c.at_end() {
                return Err(Error::IllegalFunctionCall);
            }
            range(c).and_then(|()| c.call(delete))
        },
        "NEW" => |c| if c.at_end() { c.call(new) } else { Err(Error::Syntax) },
        "RENUM" => |c| numbers(c, 3).and_then(|()| c.call(renumber)),
        "AUTO" => |c| numbers(c, 2).and_then(|()| c.call(auto)),
        "TRON" => |c| trace(c, if c.is_msx() { 0xAF } else { 0x4F }),
        "TROFF" => |c| trace(c, 0),
        _ => return None,
    })
}

/// Passes a line number or a dot, if one comes next.
fn number(c: &mut Compiler) -> Result<Option<i32>> {
    if c.is_msx() && c.eat(".") { Ok(Some(DOT)) } else { Ok(c.line_number()?.map(i32::from)) }
}

fn push(c: &mut Compiler, number: Option<i32>) {
    match number {
        Some(number) => c.constant(number),
        None => c.missing(),
    }
}

fn range(c: &mut Compiler) -> Result {
    let first = number(c)?;
    let last = if c.eat("-") { number(c)? } else { first };
    [first, last].into_iter().for_each(|number| push(c, number));
    if c.at_end() { Ok(()) } else { Err(Error::Syntax) }
}

fn numbers(c: &mut Compiler, count: usize) -> Result {
    for index in 0..count {
        let given = if index == 0 || c.eat(",") { number(c)? } else { None };
        push(c, given);
    }
    if c.at_end() { Ok(()) } else { Err(Error::Syntax) }
}

fn line_argument(vm: &mut Vm, index: usize, default: u16) -> u16 {
    match vm.constant(index) {
        _ if !vm.given(index) => default,
        DOT => vm.peek_word(msx::DOT),
        number => number as u16,
    }
}

fn range_argument(vm: &mut Vm) -> RangeInclusive<u16> {
    line_argument(vm, 0, 0)..=line_argument(vm, 1, u16::MAX)
}

fn trace(c: &mut Compiler, flag: u8) -> Result {
    c.constant(flag);
    c.call(|vm| {
        vm.poke(vm.workspace().trace, vm.constant(0) as u8);
        Ok(Flow::Done)
    })
}

/// Prints a line in each odd phase, and looks at the keyboard in each even one.
fn list(vm: &mut Vm) -> Result<Flow> {
    vm.check_break()?;
    if vm.phase() == 0 {
        vm.refuse(Moment::Listing)?;
        let first = *range_argument(vm).start();
        vm.state.cursor = vm.code.lines.partition_point(|line| line.number < first) as u16;
        vm.charge(Cost::LinePassed, vm.state.cursor.into());
    }
    if vm.phase().is_multiple_of(2) {
        vm.poll_keys();
        return Ok(Flow::Again);
    }
    let last = line_argument(vm, 1, u16::MAX);
    let next = vm.code.lines.get(usize::from(vm.state.cursor)).filter(|line| line.number <= last);
    let Some(line) = next else {
        vm.stop();
        return Ok(Flow::Done);
    };
    let (dialect, ram) = (vm.dialect, vm.ram());
    let text = ram.from(line.address.wrapping_add(4));
    let mut tokens = text[..dialect.line_len(text)].to_vec();
    let (mut words, mut passed, mut numbers) = (0, 0, Vec::new());
    for (piece, place) in dialect.pieces(text) {
        if let Piece::Keyword(word) = piece {
            let letter = word.as_bytes()[0].wrapping_sub(b'A').min(26);
            words += 1;
            passed += u32::from(if dialect == Dialect::Msx {
                letter
            } else {
                text[place.end - 1] & 0x7F
            });
        }
        if let Piece::Constant(_) = piece {
            numbers.push(constant(&text[place.clone()]));
        }
        if piece == Piece::Constant(tag::POINTER) {
            let pointer = dialect.word([text[place.start + 1], text[place.start + 2]]);
            tokens[place.start + 1..place.end]
                .copy_from_slice(&ram.array::<2>(pointer.wrapping_add(3)));
        }
    }
    vm.charge_all([
        (Cost::ListLine, 1),
        (Cost::ListByte, tokens.len() as u32),
        (Cost::ListWord, words),
        (Cost::ListWordPassed, passed),
    ]);
    vm.charge_line_number(line.number);
    numbers.into_iter().for_each(|number| vm.charge_format(number));
    if !vm.is_msx() {
        vm.end_line();
    }
    vm.print(format!("{} ", line.number).as_bytes());
    let text = super::added_words::list(vm, &ProgramLine { number: line.number, tokens });
    vm.print(&text);
    if vm.is_msx() {
        vm.print_new_line();
    }
    vm.state.cursor += 1;
    Ok(Flow::Again)
}

fn replace(vm: &mut Vm, listing: &Listing) -> Result<Flow> {
    vm.load_program(listing)?;
    vm.stop();
    Ok(Flow::Done)
}

fn new(vm: &mut Vm) -> Result<Flow> {
    if vm.is_msx() {
        vm.poke(vm.workspace().trace, 0);
    }
    replace(vm, &Listing::default())
}

fn delete(vm: &mut Vm) -> Result<Flow> {
    let (range, mut listing) = (range_argument(vm), vm.program());
    if vm.is_msx() && !listing.lines.iter().any(|line| line.number == *range.end()) {
        return Err(Error::IllegalFunctionCall);
    }
    listing.lines.retain(|line| !range.contains(&line.number));
    replace(vm, &listing)
}

fn auto(vm: &mut Vm) -> Result<Flow> {
    let first = line_argument(vm, 0, if vm.given(1) { 0 } else { 10 });
    let step = Some(line_argument(vm, 1, 10)).filter(|&step| step > 0);
    vm.state.auto = Some((first, step.ok_or(Error::IllegalFunctionCall)?));
    vm.abandon_statement();
    vm.state.mode = crate::vm::Mode::Prompted;
    Ok(Flow::Done)
}

fn renumber(vm: &mut Vm) -> Result<Flow> {
    let [first, from, step] = [(0, 10), (1, 0), (2, 10)].map(|(at, or)| line_argument(vm, at, or));
    if vm.is_msx() {
        vm.end_line();
    }
    let mut listing = vm.program();
    let mut numbers = BTreeMap::new();
    let mut next = u32::from(first);
    for line in &listing.lines {
        let moves = line.number >= from;
        if step == 0
            || if moves { next > vm.dialect.last_line().into() } else { line.number >= first }
        {
            return Err(Error::IllegalFunctionCall);
        }
        numbers.insert(line.number, if moves { next as u16 } else { line.number });
        next += if moves { step.into() } else { 0 };
    }
    let mut warnings = Vec::new();
    for line in &mut listing.lines {
        let shown = if vm.is_msx() { line.number } else { numbers[&line.number] };
        vm.charge(Cost::RenumberLine, 1);
        vm.charge(Cost::RenumberByte, line.tokens.len() as u32);
        line.tokens = with_new_numbers(vm.dialect, &line.tokens, |old| {
            vm.charge(Cost::RenumberJump, 1);
            if !numbers.contains_key(&old) && old != 0 {
                let words = if vm.is_msx() { ["Undefined line", "in"] } else { ["UL", "IN"] };
                warnings.push(format!("{} {old} {} {}", words[0], words[1], shown));
            }
            numbers.get(&old).copied().unwrap_or(old)
        });
        line.number = numbers[&line.number];
    }
    if !vm.is_msx() {
        warnings.iter().for_each(|warning| vm.print(format!("{warning}\r").as_bytes()));
        return replace(vm, &listing);
    }
    // The prompt ends the last line.
    vm.print(warnings.join("\r\n").as_bytes());
    // The MSX's lines keep their lengths, and so its variables stay.
    let start = vm.peek_word(vm.workspace().program);
    vm.poke_all(start, &vm.dialect.image(&listing, start));
    vm.stop();
    Ok(Flow::Done)
}

/// A line's tokens with each line number in them changed.
fn with_new_numbers(dialect: Dialect, tokens: &[u8], mut new: impl FnMut(u16) -> u16) -> Vec<u8> {
    let (mut out, mut expected, mut passed) = (Vec::new(), false, 0);
    let mut last_word = "";
    for (piece, place) in dialect.pieces(tokens) {
        let bytes = &tokens[place.clone()];
        match piece {
            _ if place.start < passed => {}
            Piece::Constant(tag::LINE) => {
                out.push(tag::LINE);
                out.extend(new(u16::from_le_bytes([bytes[1], bytes[2]])).to_le_bytes());
            }
            Piece::Character(b'0'..=b'9') if expected && dialect == Dialect::Dragon => {
                let digits = tokens[place.start..].iter().take_while(|code| code.is_ascii_digit());
                let digits: String = digits.map(|&digit| char::from(digit)).collect();
                passed = place.start + digits.len();
                out.extend(digits.parse().map_or(digits, |old| new(old).to_string()).bytes());
            }
            _ => {
                out.extend(bytes);
                expected = match piece {
                    Piece::Keyword("THEN" | "ELSE" | "SUB") => true,
                    Piece::Keyword("TO") => last_word == "GO",
                    Piece::Character(b' ' | b',') => expected,
                    _ => false,
                };
                if let Piece::Keyword(word) = piece {
                    last_word = word;
                }
            }
        }
    }
    out
}
