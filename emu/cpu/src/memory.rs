//! The 64 KiB that a CPU sees, mapped in pages onto RAM, ROM and devices.

#![allow(unsafe_code, reason = "every access goes through a table of host addresses")]

use std::ops::Range;
use std::sync::Arc;

use crate::{Cycles, Privacy, Transfer};

/// A ROM image held by a [`Memory`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RomId(usize);

/// Where reads of a page come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// RAM, from this offset.
    Ram(usize),
    /// A ROM, from this offset. Past its end, reads give `$FF`.
    Rom(RomId, usize),
    /// Nothing: reads give `$FF`.
    Open,
    /// [`Devices::read`](crate::Devices::read). [`Memory::peek`] gives `$FF`.
    Device,
}

/// Where writes to a page go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sink {
    /// RAM, from this offset.
    Ram(usize),
    /// Nowhere.
    Ignore,
    /// [`Devices::write`](crate::Devices::write).
    Device,
}

/// What an open page reads as.
static OPEN: [u8; Memory::PAGE] = [0xFF; Memory::PAGE];

/// For each page, the number to add to a CPU address to get the host address, or zero for a device.
///
/// Every other entry leads to a whole page inside [`OPEN`] or the RAM or a ROM of the [`Memory`]
/// that holds the table, and those for writing only to its RAM. None of these ever moves.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct Pages {
    pub read: [usize; 256],
    pub write: [usize; 256],
}

/// RAM, shared ROM images and the page table over them. A clone copies the RAM only.
pub struct Memory {
    /// The RAM, and then a page that takes ignored writes.
    ram: Vec<u8>,
    roms: Vec<Arc<[u8]>>,
    pages: Pages,
    /// Whether a device has ever been mapped for reading.
    device_reads: bool,
    paces: [u8; 256],
    /// The pace of every page, if they have the same.
    uniform_pace: Option<u8>,
    /// How often it has been mapped or paced.
    pub(crate) changes: u64,
    /// The pace whose cycles begin on odd ticks, or zero.
    offbeat_pace: u8,
    privacy: Option<&'static Privacy>,
    /// The entry in the page table of the ROM that has it, or else one that no page has.
    private_entry: usize,
}

impl Memory {
    /// The unit of mapping, in bytes.
    pub const PAGE: usize = 256;

    /// Holds `ram` as it is at power-on, with nothing mapped.
    pub fn new(mut ram: Vec<u8>) -> Self {
        ram.extend([0; Self::PAGE]);
        let pages = Pages { read: [0; 256], write: [0; 256] };
        let (paces, uniform_pace) = ([1; 256], Some(1));
        let mut memory = Self {
            ram,
            roms: Vec::new(),
            pages,
            device_reads: false,
            paces,
            uniform_pace,
            changes: 0,
            offbeat_pace: 0,
            privacy: None,
            private_entry: usize::MAX,
        };
        memory.map(0, 0x10000, Source::Open, Sink::Ignore);
        memory
    }

    /// Makes a ROM image available to [`Memory::map`].
    pub fn add_rom(&mut self, mut image: Arc<[u8]>) -> RomId {
        let padding = image.len().next_multiple_of(Self::PAGE) - image.len();
        if padding > 0 {
            image = [&image, &OPEN[..padding]].concat().into();
        }
        self.roms.push(image);
        RomId(self.roms.len() - 1)
    }

    /// Has the CPU report each way into the private code of a ROM that is mapped from `base`. It
    /// must be set before the CPU first runs.
    pub fn set_privacy(&mut self, rom: RomId, base: u16, privacy: &'static Privacy) {
        self.privacy = Some(privacy);
        self.private_entry = self.roms[rom.0].as_ptr().addr().wrapping_sub(base.into());
    }

    /// Whether a ROM's private code is mapped at an address.
    #[inline(always)]
    pub fn is_private(&self, address: u16) -> bool {
        self.entry(address) == self.private_entry
            && self.privacy.is_some_and(|privacy| privacy.is_private(address))
    }

    /// What the instruction at `from` must keep out of, and that ROM's entry in the page table.
    #[inline(always)]
    pub(crate) fn forbidden(&self, from: u16, how: Transfer) -> Option<(&'static Privacy, usize)> {
        let privacy = self.privacy.filter(|_| self.entry(from) != self.private_entry)?;
        (how == Transfer::Jump || !privacy.is_annex(from)).then_some((privacy, self.private_entry))
    }

    /// Maps `len` bytes from `start`. Both, and the offsets, are multiples of [`Memory::PAGE`].
    pub fn map(&mut self, start: u16, len: usize, source: Source, sink: Sink) {
        let (first, count) = (usize::from(start) / Self::PAGE, len / Self::PAGE);
        let (ram, size) = (self.ram.as_mut_ptr().expose_provenance(), self.ram().len());
        let in_ram = |offset: usize| {
            assert!(offset.is_multiple_of(Self::PAGE), "RAM is mapped in whole pages");
            assert!(offset <= size && len <= size - offset, "a mapping lies within the RAM");
            ram + offset
        };
        // The first `whole` pages run on from `host`, and the rest all lead to `spare`.
        let fill = |table: &mut [usize; 256], host: usize, whole: usize, spare: usize| {
            let (run, rest) = table[first..][..count].split_at_mut(whole.min(count));
            run.fill(host.wrapping_sub(first * Self::PAGE));
            for (entry, page) in rest.iter_mut().zip(first + run.len()..) {
                *entry = spare.wrapping_sub(page * Self::PAGE);
            }
        };
        let (read, open) = (&mut self.pages.read, OPEN.as_ptr().expose_provenance());
        match source {
            Source::Ram(offset) => fill(read, in_ram(offset), count, open),
            Source::Rom(id, offset) => {
                let image = self.roms[id.0].get(offset..).unwrap_or_default();
                fill(read, image.as_ptr().expose_provenance(), image.len() / Self::PAGE, open);
            }
            Source::Open => fill(read, 0, 0, open),
            Source::Device => read[first..][..count].fill(0),
        }
        self.changes += 1;
        self.device_reads |= source == Source::Device;
        let write = &mut self.pages.write;
        match sink {
            Sink::Ram(offset) => fill(write, in_ram(offset), count, 0),
            Sink::Ignore => fill(write, 0, 0, ram + size),
            Sink::Device => write[first..][..count].fill(0),
        }
    }

    /// Sets how far the clock moves for each 6809 cycle that addresses these pages (1 at first).
    /// A pace is a power of two, and a cycle waits to begin at a multiple of its pace. But
    /// beside slower ones, a cycle of two ticks begins on an odd tick: as under the SAM, the first
    /// of a run of fast cycles is longer than the rest.
    pub fn set_pace(&mut self, start: u16, len: usize, ticks: u8) {
        assert!(ticks.is_power_of_two(), "a pace is a power of two");
        self.paces[usize::from(start) / Self::PAGE..][..len / Self::PAGE].fill(ticks);
        self.changes += 1;
        self.uniform_pace = (self.paces == [self.paces[0]; 256]).then_some(self.paces[0]);
        self.offbeat_pace = if self.paces.iter().any(|&pace| pace > 2) { 2 } else { 0 };
    }

    /// Reads a byte without touching any device.
    #[inline]
    pub fn peek(&self, address: u16) -> u8 {
        self.load(address).unwrap_or(0xFF)
    }

    /// Writes a byte if RAM is mapped there, without touching any device.
    #[inline]
    pub fn poke(&mut self, address: u16, value: u8) {
        self.store(address, value);
    }

    /// Peeks at `N` bytes in a row. Addresses wrap.
    #[inline]
    pub fn peek_array<const N: usize>(&self, address: u16) -> [u8; N] {
        match host(&self.pages.read, address, N) {
            // SAFETY: the bytes lie in one page that `Pages` vouches for.
            Some(bytes) => unsafe { bytes.cast::<[u8; N]>().read() },
            None => std::array::from_fn(|step| self.peek(address.wrapping_add(step as u16))),
        }
    }

    /// Pokes bytes in a row. Addresses wrap.
    #[inline]
    pub fn poke_slice(&mut self, address: u16, bytes: &[u8]) {
        if let Some(target) = host(&self.pages.write, address, bytes.len()) {
            // SAFETY: the bytes lie in one page of the RAM, which `self` has to itself.
            unsafe { target.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        } else {
            for (step, &byte) in bytes.iter().enumerate() {
                self.poke(address.wrapping_add(step as u16), byte);
            }
        }
    }

    /// Writes a byte of RAM by its offset, however it is mapped.
    #[inline]
    pub fn poke_ram(&mut self, offset: usize, value: u8) {
        self.write_ram(offset, &[value]);
    }

    /// Writes bytes of RAM from an offset.
    #[inline]
    pub fn write_ram(&mut self, offset: usize, bytes: &[u8]) {
        let target = self.ram_at(offset, bytes.len());
        // SAFETY: the range is in the RAM, which `self` has to itself.
        unsafe { target.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }

    /// Copies a range of RAM to an offset. The two may overlap.
    #[inline]
    pub fn copy_ram(&mut self, from: Range<usize>, to: usize) {
        let (source, target) = (self.ram_at(from.start, from.len()), self.ram_at(to, from.len()));
        // SAFETY: both ranges are in the RAM, which `self` has to itself.
        unsafe { target.copy_from(source, from.len()) };
    }

    /// A range of RAM. A mutable slice would claim it all, and void the table's addresses.
    #[inline]
    fn ram_at(&mut self, offset: usize, len: usize) -> *mut u8 {
        let size = self.ram.len() - Self::PAGE;
        assert!(offset <= size && len <= size - offset, "a range lies within the RAM");
        self.ram.as_mut_ptr().wrapping_add(offset)
    }

    /// All of the RAM, however it is mapped.
    #[inline]
    pub fn ram(&self) -> &[u8] {
        &self.ram[..self.ram.len() - Self::PAGE]
    }

    /// Reads a byte, unless a device must.
    #[inline(always)]
    pub(crate) fn load(&self, address: u16) -> Option<u8> {
        // SAFETY: `Pages` vouches for the address.
        host(&self.pages.read, address, 1).map(|byte| unsafe { byte.read() })
    }

    /// Writes a byte, or gives `false` if a device must.
    #[inline(always)]
    pub(crate) fn store(&mut self, address: u16, value: u8) -> bool {
        // SAFETY: `Pages` vouches that the address is in the RAM, which `self` has to itself.
        host(&self.pages.write, address, 1).map(|byte| unsafe { byte.write(value) }).is_some()
    }

    #[inline(always)]
    pub(crate) fn pace(&self, address: u16) -> u64 {
        self.paces[usize::from(address) / Self::PAGE].into()
    }

    /// When a cycle of this length can begin, from `now` on.
    #[inline(always)]
    pub(crate) fn turn(&self, now: u64, pace: u64) -> u64 {
        if pace == self.offbeat_pace.into() { now | 1 } else { (now + pace - 1) & !(pace - 1) }
    }

    /// The pace, if every cycle from `now` on will take just that long.
    #[inline(always)]
    pub(crate) fn steady_pace(&self, now: Cycles) -> Option<u64> {
        self.uniform_pace.map(u64::from).filter(|pace| now.0 & (pace - 1) == 0)
    }

    #[inline(always)]
    pub(crate) fn pages(&self) -> &Pages {
        &self.pages
    }

    #[inline(always)]
    pub(crate) fn has_device_reads(&self) -> bool {
        self.device_reads
    }

    pub(crate) fn roms(&self) -> &[Arc<[u8]>] {
        &self.roms
    }

    /// The entry in [`Pages::read`] for an address.
    #[inline(always)]
    pub(crate) fn entry(&self, address: u16) -> usize {
        self.pages.read[usize::from(address) / Self::PAGE]
    }

    pub(crate) fn is_device(&self, write: bool, address: u16) -> bool {
        host(if write { &self.pages.write } else { &self.pages.read }, address, 1).is_none()
    }

    /// Whether an address reads from RAM.
    pub(crate) fn in_ram(&self, address: u16) -> bool {
        let ram = self.ram.as_ptr_range();
        host(&self.pages.read, address, 1).is_some_and(|byte| ram.contains(&byte.cast_const()))
    }
}

/// Where `len` bytes from `address` are, if they are all in one page that is not a device's.
#[inline(always)]
fn host(table: &[usize; 256], address: u16, len: usize) -> Option<*mut u8> {
    let address = usize::from(address);
    let entry = table[address / Memory::PAGE];
    if entry == 0 || address % Memory::PAGE + len > Memory::PAGE {
        return None;
    }
    Some(std::ptr::with_exposed_provenance_mut(entry.wrapping_add(address)))
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        let (mut ram, mut pages) = (self.ram.clone(), self.pages.clone());
        let (old, new) = (self.ram.as_ptr().addr(), ram.as_mut_ptr().expose_provenance());
        for table in [&mut pages.read, &mut pages.write] {
            for (page, entry) in table.iter_mut().enumerate() {
                let offset = entry.wrapping_add(page * Self::PAGE).wrapping_sub(old);
                if *entry != 0 && offset < ram.len() {
                    *entry = entry.wrapping_sub(old).wrapping_add(new);
                }
            }
        }
        Self { ram, roms: self.roms.clone(), pages, ..*self }
    }
}
