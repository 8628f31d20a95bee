//! The interpreter as a machine holds it.

use std::sync::Arc;

use retick_cpu::Cycles;

use crate::compile::Code;
use crate::cost::{ITEMS, Item, Table, Work};
use crate::memory::Ram;
use crate::vm::{Mode, Routine, State, Vm};
use crate::{Dialect, Host, Leave, Step, TapeFile};

/// The interpreter. Like the machine around it, it is a plain value.
#[derive(Clone)]
pub struct Basic {
    dialect: Dialect,
    costs: &'static Table,
    code: Arc<Code>,
    state: State,
}

impl Basic {
    /// An interpreter whose first step is a cold start. `cost_percent` scales its cost model; at
    /// zero the work is counted instead, for [`Basic::work`].
    pub fn new(dialect: Dialect, tape: Arc<[TapeFile]>, cost_percent: u16) -> Self {
        let tally = (cost_percent == 0).then(|| Box::new([0; ITEMS]));
        let state =
            State { tape, tally, cost_percent, scale: cost_percent.into(), ..State::default() };
        Self { dialect, costs: dialect.costs(), code: Arc::default(), state }
    }

    /// Runs statements until one cannot be paid for at once or calls guest code. The CPU is at the
    /// kernel's gate, and whatever is called returns there.
    #[inline]
    pub fn step<'a>(&'a mut self, host: Host<'a>, leave: Leave) -> Step {
        if let Mode::Compile(_) | Mode::CompileDirect(_) = self.state.mode {
            self.compile(&host);
        }
        Vm::new(self.dialect, host, &self.code, self.costs, &mut self.state).step(leave)
    }

    /// With the CPU at the kernel's door, starts on the routine that machine code has called, if
    /// it is one of BASIC's. Steps at the gate finish it, and the last gives `debt` back.
    pub fn serve(&mut self, mut host: Host, debt: Cycles) -> Option<Step> {
        let (dialect, sp) = (self.dialect, host.cpu.position().sp);
        let after_trap = dialect.word(host.bus.memory.peek_array(sp));
        let routine = Routine::at(dialect, after_trap.wrapping_sub(1))?;
        if self.code.ops.is_empty() {
            self.code = Arc::new(self.code_with(&host, dialect.direct_buffer()));
            self.state.found = vec![None; self.code.names.len()];
        }
        let mut vm = Vm::new(dialect, host.lend(), &self.code, self.costs, &mut self.state);
        let (step, fragment) = match vm.admit(routine, debt) {
            Ok(fragment) => (vm.conclude(Ok(None)), fragment),
            Err(error) => (vm.conclude(Err(error)), None),
        };
        if let Some(fragment) = fragment {
            let depth = self.state.callers.len();
            let code = Arc::make_mut(&mut self.code);
            let (pc, names) = code.append(Ram::of(dialect, &host.bus.memory), &fragment, depth);
            self.state.found.truncate(names);
            self.state.found.resize(code.names.len(), None);
            (self.state.mode, self.state.pc) = (Mode::Running, pc);
        }
        Some(step)
    }

    fn code_with(&self, host: &Host, direct: u16) -> Code {
        Code::new(Ram::of(self.dialect, &host.bus.memory), direct, self.state.tally.is_some())
    }

    #[cold]
    fn compile(&mut self, host: &Host) {
        let (address, direct) = match self.state.mode {
            Mode::Compile(address) => (address, self.dialect.direct_buffer()),
            Mode::CompileDirect(address) => (address, address),
            _ => return,
        };
        let code = self.code_with(host, direct);
        self.state.enter(&self.code, &code, address);
        self.code = Arc::new(code);
    }

    /// Appends the state that is not in guest memory, in the order that the digest documents.
    pub fn view(&self, out: &mut Vec<u8>) {
        self.state.view(&self.code, out);
    }

    /// How often each row of the cost table has been charged, if `cost_percent` is zero.
    pub fn work(&self) -> Vec<Work> {
        let counts = self.state.tally.iter().flat_map(|tally| tally.iter().zip(0..));
        let row = |(&count, item)| {
            let (name, cycles) = (Item(item).name(self.dialect)?, self.costs[usize::from(item)]);
            Some(Work { name, cycles, count })
        };
        counts.filter_map(row).collect()
    }
}
