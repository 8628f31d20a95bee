//! A ROM's claim that only it may jump to most of its code.

/// The addresses of a ROM that are no entry points; see
/// [`Memory::set_privacy`](crate::Memory::set_privacy).
pub struct Privacy {
    marks: Box<[u8; 0x10000]>,
    ends: [u16; 2],
}

const PRIVATE: u8 = 1;
const ANNEX: u8 = 2;

impl Privacy {
    /// `annex` is the RAM in which the ROM keeps code of its own, which may return to any of it.
    pub fn new(private: impl Iterator<Item = u16>, annex: impl Iterator<Item = u16>) -> Self {
        let mut marks: Box<[u8; 0x10000]> = vec![0; 0x10000].try_into().expect("one an address");
        private.for_each(|address| marks[usize::from(address)] = PRIVATE);
        annex.for_each(|address| marks[usize::from(address)] = ANNEX);
        let is_private = |&mark: &u8| mark == PRIVATE;
        let ends = [marks.iter().position(is_private), marks.iter().rposition(is_private)];
        Self { marks, ends: ends.map(|end| end.unwrap_or(0) as u16) }
    }

    #[inline(always)]
    pub(crate) fn is_private(&self, address: u16) -> bool {
        self.marks[usize::from(address)] == PRIVATE
    }

    #[inline(always)]
    pub(crate) fn is_annex(&self, address: u16) -> bool {
        self.marks[usize::from(address)] == ANNEX
    }

    /// The lowest and the highest private address.
    pub(crate) fn ends(&self) -> [u16; 2] {
        self.ends
    }

    /// Where there is a byte for each address, whose low bit says that it is private.
    pub(crate) fn host_address(&self) -> usize {
        self.marks.as_ptr().expose_provenance()
    }
}

/// How an instruction passes control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    /// By a call, a jump or a branch.
    Jump,
    /// To an address that it takes off a stack.
    Return,
}
