//! GET and PUT: rectangles of the screen, kept in the bytes of an array.
//!
//! With `G`, or with an action, the array holds the rectangle's own bits, row after row without a
//! gap. Otherwise it holds whole bytes of the screen.

use std::ops::Range;

use retick_cpu::Memory;

use super::canvas::{DragonCanvas, merge};
use super::figures::{corners, place};
use crate::compile::Compiler;
use crate::compile::op::Slot;
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::graphics::{Canvas, Point};
use crate::memory::tables::Type;
use crate::vm::{Flow, Vm};

/// What PUT makes of a bit of the screen and one of the array.
type Action = fn(bool, bool) -> bool;

const ACTIONS: [(&str, Action); 5] = [
    ("PSET", |_, kept| kept),
    ("PRESET", |_, kept| !kept),
    ("OR", |shown, kept| shown | kept),
    ("AND", |shown, kept| shown & kept),
    ("NOT", |shown, _| !shown),
];

/// The first five arguments: two corners and an array.
struct Transfer {
    canvas: DragonCanvas,
    /// The top left pixel.
    corner: Point,
    /// What a row takes, counted either way.
    row_bits: i32,
    row_bytes: u16,
    rows: Range<i32>,
    array: Range<u16>,
}

impl Transfer {
    fn compile(c: &mut Compiler) -> Result {
        corners(c)?;
        c.expect(",")?;
        c.bare_name()
    }

    fn of_arguments(vm: &mut Vm) -> Result<Self> {
        let (a, b, canvas) = (place(vm, 0)?, place(vm, 2)?, DragonCanvas::of(vm));
        let (left, width) = (a.x.min(b.x), (a.x - b.x).abs());
        let corner = canvas.pixel(Point::new(left, a.y.min(b.y)));
        let extent = canvas.pixel(Point::new(width, (a.y - b.y).abs()));
        // As on the stock ROM, widths come partly from the program's coordinates. So a row may end
        // in half a pixel, or lack its last byte.
        let row_bits = 1 + if canvas.depth() == 2 { width } else { extent.x };
        let in_a_byte = 8 / canvas.depth();
        let row_bytes =
            1 + ((left % in_a_byte + width) / (in_a_byte << canvas.coarseness().x)) as u16;
        // The stock ROM also makes a simple variable of the array's name.
        vm.find_or_make(vm.constant(4) as Slot)?;
        let array = vm.array(4)?;
        if vm.key(4).of == Type::Text {
            return Err(Error::IllegalFunctionCall);
        }
        vm.charge(Cost::RectangleRow, extent.y as u32 + 1);
        Ok(Self {
            canvas,
            corner,
            row_bits,
            row_bytes,
            rows: corner.y..corner.y + extent.y + 1,
            array,
        })
    }

    /// The address of each whole byte of the screen.
    fn bytes(&self) -> impl Iterator<Item = u16> {
        self.rows.clone().flat_map(move |y| {
            let (first, _) = self.canvas.locate(Point::new(self.corner.x, y));
            (0..self.row_bytes).map(move |byte| first.wrapping_add(byte))
        })
    }

    /// The address and the mask of each bit of the screen.
    fn bits(&self) -> impl Iterator<Item = (u16, u8)> {
        let first = self.corner.x * self.canvas.depth();
        let bits = first..first + self.row_bits;
        self.rows.clone().flat_map(move |y| {
            let (row, _) = self.canvas.locate(Point::new(0, y));
            bits.clone().map(move |bit| (row.wrapping_add(bit as u16 / 8), 0x80 >> (bit % 8)))
        })
    }

    /// Pairs places on the screen with those in the array, which it is an error to run out of.
    fn each<S, A>(
        vm: &mut Vm,
        cost: Cost,
        mut screen: impl Iterator<Item = S>,
        mut array: impl Iterator<Item = A>,
        mut transfer: impl FnMut(&mut Memory, S, A),
    ) -> Result<Flow> {
        let (memory, mut count) = (vm.memory(), 0);
        let done = screen.try_for_each(|place| {
            count += 1;
            array.next().map(|kept| transfer(memory, place, kept))
        });
        vm.charge(cost, count);
        done.map(|()| Flow::Done).ok_or(Error::IllegalFunctionCall)
    }

    fn array_bits(&self) -> impl Iterator<Item = (u16, u8)> {
        self.array.clone().flat_map(|address| (0..8).map(move |bit| (address, 0x80 >> bit)))
    }
}

fn is_set(memory: &Memory, (address, mask): (u16, u8)) -> bool {
    memory.peek(address) & mask != 0
}

fn set(memory: &mut Memory, (address, mask): (u16, u8), bit: bool) {
    merge(memory, address, mask, if bit { mask } else { 0 });
}

pub(super) fn get(c: &mut Compiler) -> Result {
    Transfer::compile(c)?;
    if !c.eat(",") {
        return c.call(|vm| {
            let get = Transfer::of_arguments(vm)?;
            let copy = |memory: &mut Memory, shown, kept| memory.poke(kept, memory.peek(shown));
            Transfer::each(vm, Cost::RectangleByte, get.bytes(), get.array.clone(), copy)
        });
    }
    c.expect("G")?;
    c.call(|vm| {
        let get = Transfer::of_arguments(vm)?;
        // The stock ROM clears one byte too many: the low byte of the array's first dimension.
        vm.poke_all(get.array.start.wrapping_sub(1), &vec![0; get.array.len() + 1]);
        vm.charge(Cost::RectangleClear, get.array.len() as u32);
        let mut ones = 0;
        let flow = Transfer::each(
            vm,
            Cost::GetBit,
            get.bits(),
            get.array_bits(),
            |memory, shown, kept| {
                let bit = is_set(memory, shown);
                set(memory, kept, bit);
                ones += u32::from(bit);
            },
        );
        vm.charge(Cost::GetOne, ones);
        flow
    })
}

pub(super) fn put(c: &mut Compiler) -> Result {
    Transfer::compile(c)?;
    if !c.eat(",") {
        return c.call(|vm| {
            let put = Transfer::of_arguments(vm)?;
            let copy = |memory: &mut Memory, shown, kept| memory.poke(shown, memory.peek(kept));
            Transfer::each(vm, Cost::RectangleByte, put.bytes(), put.array.clone(), copy)
        });
    }
    let action = ACTIONS.iter().position(|(word, _)| c.eat(word)).ok_or(Error::Syntax)?;
    c.constant(action as u8);
    c.call(|vm| {
        let (put, (_, action)) = (Transfer::of_arguments(vm)?, ACTIONS[vm.constant(5) as usize]);
        let mut written = 0;
        let place = |memory: &mut Memory, shown, kept| {
            let kept = is_set(memory, kept);
            written += u32::from(action(false, kept) || !action(true, kept));
            set(memory, shown, action(is_set(memory, shown), kept));
        };
        let flow = Transfer::each(vm, Cost::PutBit, put.bits(), put.array_bits(), place);
        vm.charge(Cost::PutWritten, written);
        flow
    })
}
