//! The core that notes what an instruction would do.

use std::marker::PhantomData;

use super::callout::Access;
use super::graph::{Graph, Node, Symbol, Term};
use super::{COVERAGE, Mode, RAISED, WATCHED};
use crate::isa::{Core, Isa, Reg, SLOTS, join};
use crate::value::Value;
use crate::{AddressSet, Coverage, Exit, Memory, Transfer};

pub type Expression<'g> = Value<Symbol<'g>>;

/// Something done before an instruction changes anything.
#[derive(Clone, Copy)]
pub enum Step {
    /// Unless this is other than zero, the interpreter must take the instruction.
    Guard(Term),
    /// This [`Node::Load`] is read.
    Load(Term),
}

#[derive(Clone, Copy)]
pub struct Store {
    /// The CPU's address, unless this is a coverage counter.
    pub address: Option<Term>,
    pub host: Term,
    pub value: Term,
    pub wide: bool,
}

/// An access to a device.
#[derive(Clone, Copy)]
pub struct Call {
    pub access: Access,
    pub address: Term,
    /// What is written, or the [`Node::Reply`] that is read.
    pub value: Term,
    /// The cycle of the strobe, since the block began.
    pub at: u64,
}

impl Call {
    pub fn reads(&self) -> bool {
        matches!(self.access, Access::Read | Access::Input)
    }
}

/// The effects of one way through an instruction.
#[derive(Clone)]
pub struct Path {
    pub steps: Vec<Step>,
    pub stores: Vec<Store>,
    /// An instruction that calls a device writes no memory, except what it reads from a port.
    pub call: Option<Call>,
    pub slots: [Term; SLOTS],
    /// The cycles since the block began.
    pub cycles: u64,
    pub next: Term,
}

/// A byte of an instruction.
#[derive(Clone, Copy)]
pub struct Fetched {
    pub address: u16,
    pub byte: u8,
    /// Whether it is data, which native code could read as it runs.
    pub operand: bool,
}

/// What translation depends on.
#[derive(Clone, Copy)]
pub struct Context<'g> {
    pub graph: &'g Graph,
    pub memory: &'g Memory,
    pub mode: Mode,
    pub wait: u8,
    /// Operands in RAM that the program has been seen to rewrite.
    pub volatile: &'g AddressSet,
}

impl<'g> Context<'g> {
    pub fn expression(&self, term: Term) -> Expression<'g> {
        Value(Symbol { term, graph: Some(self.graph) })
    }

    /// The page table's entry for an address.
    pub fn entry(&self, write: bool, address: Expression) -> Expression<'g> {
        let node = Node::Page { write, page: (address >> 8).0.term };
        self.expression(self.graph.insert(node, u64::MAX))
    }

    /// Whether the value of this byte is compiled in.
    pub fn is_fixed(&self, byte: Fetched) -> bool {
        !(byte.operand && self.volatile.contains(byte.address) && self.memory.in_ram(byte.address))
    }
}

/// Goes one way through one instruction.
pub struct Translator<'g, I> {
    context: Context<'g>,
    /// The instruction's place in its block, and its address.
    index: usize,
    start: u16,
    /// What a test is told.
    answer: bool,
    pub path: Path,
    pub fetched: Vec<Fetched>,
    /// The condition that was tested, and how many steps came before it.
    pub test: Option<(Term, usize)>,
    /// Whether only the interpreter can execute this.
    pub refused: bool,
    isa: PhantomData<I>,
}

impl<'g, I: Isa> Translator<'g, I> {
    /// Translates the instruction at `start`, which `before` leads to.
    pub fn follow(
        context: Context<'g>,
        before: &Path,
        index: usize,
        start: u16,
        answer: bool,
    ) -> Self {
        let (steps, stores, next) = (Vec::new(), Vec::new(), Term::Const(start.into()));
        let path = Path { steps, stores, call: None, next, ..*before };
        let (fetched, test, refused, isa) = (Vec::new(), None, false, PhantomData);
        let mut translator =
            Self { context, index, start, answer, path, fetched, test, refused, isa };
        I::step(&mut translator);
        if let Path { call: Some(call), stores, cycles, next, .. } = &translator.path {
            // A device may change the pace of any cycles that follow its own.
            let paced = I::ACCESS.is_none() && *cycles > call.at + 1;
            let writes = call.access != Access::Input && !stores.is_empty();
            translator.refused |= paced || writes || matches!(next, Term::Node(_));
        }
        translator
    }

    /// Notes an access to a device, `lead` cycles from now, and gives what it reads.
    #[inline(never)]
    fn call(
        &mut self,
        access: Access,
        lead: u64,
        address: Expression,
        written: Option<Expression>,
    ) -> Expression<'g> {
        let reply = || self.context.graph.insert(Node::Reply { instruction: self.index }, 0xFF);
        let value = written.map_or_else(reply, |value| value.0.term);
        let call = Call { access, address: address.0.term, value, at: self.path.cycles + lead };
        self.refused |= self.path.call.replace(call).is_some();
        self.context.expression(value)
    }

    /// Reads or writes a byte of a device, if this address is known to be one's.
    fn device(
        &mut self,
        address: Expression<'g>,
        written: Option<Expression<'g>>,
    ) -> Option<Expression<'g>> {
        let (Term::Const(known), write) = (address.0.term, written.is_some()) else { return None };
        if !self.context.memory.is_device(write, known as u16) {
            return None;
        }
        self.guard(self.context.entry(write, address).equals(0));
        let value =
            self.call(if write { Access::Write } else { Access::Read }, I::LEAD, address, written);
        self.spend(false);
        Some(value)
    }

    /// Refuses a step that follows a call, as steps are taken first. Only a port read lets one
    /// pass it: it maps no memory, and no instruction makes an address of the reply.
    fn step_ahead(&mut self) {
        self.refused |= self.path.call.is_some_and(|call| call.access != Access::Input);
    }

    fn guard(&mut self, condition: Expression<'g>) {
        self.step_ahead();
        match condition.0.term {
            Term::Const(number) => self.refused |= number == 0,
            term => self.path.steps.push(Step::Guard(term)),
        }
    }

    fn load(&mut self, host: Expression<'g>, wide: bool) -> Expression<'g> {
        self.step_ahead();
        let node = Node::Load { host: host.0.term, wide, instruction: self.index };
        let term = self.context.graph.insert(node, if wide { 0xFFFF } else { 0xFF });
        self.path.steps.push(Step::Load(term));
        self.context.expression(term)
    }

    fn spend(&mut self, wide: bool) {
        self.path.cycles += I::ACCESS.unwrap_or(1) << u8::from(wide);
    }

    /// Spends an access, and gives its host address. It must be to memory, and within a page.
    fn locate(&mut self, write: bool, address: Expression<'g>, wide: bool) -> Expression<'g> {
        self.spend(wide);
        if let Term::Const(address) = address.0.term {
            self.refused |= self.context.memory.is_device(write, address as u16);
        }
        let entry = self.context.entry(write, address);
        if write || self.context.mode.device_reads {
            self.guard(entry);
        }
        if wide {
            self.guard(address.byte().equals(0xFF) ^ 1);
        }
        entry + address
    }

    #[inline(never)]
    fn store(&mut self, address: Expression<'g>, value: Expression<'g>, wide: bool) {
        if wide && address.byte().0.term == Term::Const(0xFF) {
            let (first, second) = if I::BIG_ENDIAN { (8, 0) } else { (0, 8) };
            self.store(address, (value >> first).byte(), false);
            return self.store((address + 1).word(), (value >> second).byte(), false);
        }
        let watched = if self.context.mode.watch { 1 + u64::from(wide) } else { 0 };
        for step in 0..watched {
            let (set, address) = (self.get(WATCHED), (address + step).word());
            let members = self.load(set + (address >> 3), false);
            self.guard((members >> (address & 7) & 1).equals(0));
        }
        if !wide && self.device(address, Some(value)).is_some() {
            return;
        }
        let host = self.locate(true, address, wide).0.term;
        let (address, value) = (Some(address.0.term), value.0.term);
        self.path.stores.push(Store { address, host, value, wide });
    }

    #[inline(never)]
    fn fetch(&mut self, operand: bool) -> Fetched {
        let Term::Const(address) = self.path.next else { unreachable!("a fetch after a jump") };
        let address = address as u16;
        self.refused |= self.context.memory.is_device(false, address);
        self.path.next = Term::Const(address.wrapping_add(1).into());
        self.spend(false);
        let fetched = Fetched { address, byte: self.context.memory.peek(address), operand };
        self.fetched.push(fetched);
        fetched
    }
}

impl<'g, I: Isa> Core for Translator<'g, I> {
    type Isa = I;
    type Number = Symbol<'g>;

    fn get(&mut self, reg: Reg) -> Expression<'g> {
        self.context.expression(self.path.slots[usize::from(reg.0)])
    }

    fn set(&mut self, reg: Reg, value: impl Into<Expression<'g>>) {
        self.path.slots[usize::from(reg.0)] = value.into().0.term;
    }

    fn pc(&self) -> Expression<'g> {
        self.context.expression(self.path.next)
    }

    fn jump(&mut self, target: Expression<'g>) {
        self.path.next = target.word().0.term;
    }

    fn tick(&mut self, cycles: u64) {
        self.path.cycles += cycles;
    }

    fn wait(&mut self) {
        self.tick(self.context.wait.into());
    }

    fn glance(&mut self, _: Expression<'g>) {
        self.spend(false);
    }

    fn opcode(&mut self) -> u8 {
        self.fetch(false).byte
    }

    fn unfetch(&mut self) {
        self.rare();
    }

    #[inline(never)]
    fn operand(&mut self) -> Expression<'g> {
        let (address, fetched) = (self.pc(), self.fetch(true));
        if self.context.is_fixed(fetched) {
            return u64::from(fetched.byte).into();
        }
        self.load(self.context.entry(false, address) + address, false)
    }

    fn specialise(&mut self, opcode: u8, execute: impl FnOnce(&mut Self, u8)) {
        execute(self, opcode);
    }

    #[inline(never)]
    fn read(&mut self, address: Expression<'g>) -> Expression<'g> {
        self.device(address, None).unwrap_or_else(|| {
            let host = self.locate(false, address, false);
            self.load(host, false)
        })
    }

    #[inline(never)]
    fn read_word(&mut self, address: Expression<'g>) -> Expression<'g> {
        // Two reads cost less than a guard, where they need none.
        let whole = match address.byte().0.term {
            Term::Const(low) => low != 0xFF,
            Term::Node(_) => self.context.mode.device_reads,
        };
        if !whole {
            return join::<Self>(self.read(address), self.read((address + 1).word()));
        }
        let host = self.locate(false, address, true);
        self.load(host, true)
    }

    fn write(&mut self, address: Expression<'g>, value: Expression<'g>) {
        self.store(address, value, false);
    }

    fn write_word(&mut self, address: Expression<'g>, value: Expression<'g>) {
        self.store(address, value, true);
    }

    fn write_word_down(&mut self, address: Expression<'g>, value: Expression<'g>) {
        self.store(address, value, true);
    }

    fn input(&mut self, port: Expression<'g>) -> Expression<'g> {
        let value = self.call(Access::Input, 2, port, None);
        self.tick(4);
        value
    }

    fn output(&mut self, port: Expression<'g>, value: Expression<'g>) {
        self.call(Access::Output, 2, port, Some(value));
        self.tick(4);
    }

    #[inline(never)]
    fn test(&mut self, condition: Expression<'g>) -> bool {
        match condition.0.term {
            Term::Const(number) => number != 0,
            term => {
                self.refused |= self.path.call.is_some_and(|call| call.reads());
                self.test = Some((term, self.path.steps.len()));
                self.answer
            }
        }
    }

    #[inline(never)]
    fn branch(&mut self, condition: Expression<'g>) -> bool {
        let taken = self.test(condition);
        if self.context.mode.coverage {
            let counter = self.get(COVERAGE) + Coverage::index(self.start, taken.into()) as u64;
            let count = self.load(counter, false);
            let (host, value) = (counter.0.term, (count + count.below(0xFF)).0.term);
            self.path.stores.push(Store { address: None, host, value, wide: false });
        }
        taken
    }

    #[inline(never)]
    fn unmask(&mut self, lines: Expression<'g>) {
        let address = self.get(RAISED);
        let raised = self.load(address, false);
        self.guard((raised & lines).equals(0));
    }

    #[inline(never)]
    fn respect_privacy(&mut self, target: Expression<'g>, how: Transfer) {
        let Context { memory, graph, .. } = self.context;
        let Some((privacy, rom)) = memory.forbidden(self.start, how) else { return };
        let private = match target.0.term {
            // The page that this instruction is in is not the ROM's.
            Term::Const(to) if to >> 8 == u64::from(self.start >> 8) => return,
            Term::Const(to) if !privacy.is_private(to as u16) => return,
            Term::Const(_) => Term::Const(1),
            index => graph.insert(Node::Lookup { table: privacy.host_address(), index }, 0xFF),
        };
        // A guard may fail needlessly. That is rare while all of the ROM is in its place.
        let mapped = match private {
            Term::Node(_) if privacy.ends().iter().all(|&end| memory.is_private(end)) => 1.into(),
            _ => self.context.entry(false, target).equals(rom as u64),
        };
        self.guard((mapped & self.context.expression(private)).equals(0));
    }

    fn rare(&mut self) {
        self.refused = true;
    }

    fn report(&mut self, _: fn(u16) -> Exit) {
        self.rare();
    }
}
