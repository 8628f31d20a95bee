//! A ROM's claim that only it may jump to most of its code.

/// The addresses of a ROM that are no entry points; see
/// [`Memory::set_privacy`](crate::Memory::set_privacy).
pub struct Privacy(Box<[u8; 0x10000]>);

const PRIVATE: u8 = 1;
const ANNEX: u8 = 2;

impl Privacy {
    /// `annex` is the RAM in which the ROM keeps code of its own, which may return to any of it.
    pub fn new(private: impl Iterator<Item = u16>, annex: impl Iterator<Item = u16>) -> Self {
        let mut marks: Box<[u8; 0x10000]> = vec![0; 0x10000].try_into().expect("one an address");
        private.for_each(|address| marks[usize::from(address)] = PRIVATE);
        annex.for_each(|address| marks[usize::from(address)] = ANNEX);
        Self(marks)
    }

    #[inline(always)]
    pub(crate) fn is_private(&self, address: u16) -> bool {
        self.0[usize::from(address)] == PRIVATE
    }

    #[inline(always)]
    pub(crate) fn is_annex(&self, address: u16) -> bool {
        self.0[usize::from(address)] == ANNEX
    }

    /// Where there is a byte for each address, whose low bit says that it is private.
    pub(crate) fn host_address(&self) -> usize {
        self.0.as_ptr().expose_provenance()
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
