//! The core that does what an instruction says at once.
//!
//! Everything here is inlined into one loop, so that the program counter and the clock stay in
//! host registers. Only accesses to devices leave it.

use std::marker::PhantomData;

use crate::isa::{Core, Isa, Reg, State};
use crate::value::Value;
use crate::{Bus, Cycles, Devices, Exit, Transfer};

type Word = Value<u64>;

pub(crate) struct Interpreter<'a, I> {
    state: &'a mut State,
    bus: &'a mut Bus,
    devices: &'a mut dyn Devices,
    pc: u16,
    /// The address of the instruction under way.
    start: u16,
    now: u64,
    /// When to stop. Whatever needs a look at the boundary sets it to zero.
    horizon: u64,
    exit: Option<Exit>,
    isa: PhantomData<I>,
}

impl<'a, I: Isa> Interpreter<'a, I> {
    /// Lends a core to `act`, and gives what it had to report.
    #[inline(always)]
    pub fn with(
        state: &'a mut State,
        bus: &'a mut Bus,
        devices: &'a mut dyn Devices,
        act: impl FnOnce(&mut Self),
    ) -> Option<Exit> {
        let (pc, now, isa) = (state.pc, bus.now.0, PhantomData);
        let mut c = Self { state, bus, devices, pc, start: pc, now, horizon: 0, exit: None, isa };
        act(&mut c);
        c.state.pc = c.pc;
        c.bus.now = Cycles(c.now);
        c.exit
    }

    /// Executes one instruction, and more until `horizon` or an address at which `pause` holds.
    #[inline(always)]
    pub fn execute(&mut self, horizon: Cycles, pause: impl Fn(u16) -> bool) {
        self.horizon = horizon.0;
        loop {
            self.start = self.pc;
            I::step(self);
            if self.now >= self.horizon || pause(self.pc) {
                break;
            }
        }
    }

    /// The length of an access.
    #[inline(always)]
    fn access(&self, address: u16) -> u64 {
        I::ACCESS.unwrap_or_else(|| self.bus.memory.pace(address))
    }

    /// Spends `count` accesses, and gives the time of the first one's strobe.
    #[inline(always)]
    fn spend(&mut self, address: u16, count: u64) -> u64 {
        let length = self.access(address);
        let start =
            if I::ACCESS.is_some() { self.now } else { self.bus.memory.turn(self.now, length) };
        self.now = start + count * length;
        start + I::LEAD
    }

    /// Calls a device at the time `strobe`. It may stretch the access by moving the clock on.
    #[inline(always)]
    fn device<T>(&mut self, strobe: u64, call: impl FnOnce(&mut dyn Devices, &mut Bus) -> T) -> T {
        std::hint::cold_path();
        self.bus.now = Cycles(strobe);
        self.horizon = 0;
        let result = call(self.devices, self.bus);
        self.now += self.bus.now.0.saturating_sub(strobe);
        result
    }
}

impl<I: Isa> Core for Interpreter<'_, I> {
    type Isa = I;
    type Number = u64;

    #[inline(always)]
    fn get(&mut self, reg: Reg) -> Word {
        Value(self.state[reg])
    }

    #[inline(always)]
    fn set(&mut self, reg: Reg, value: impl Into<Word>) {
        self.state[reg] = value.into().0;
    }

    #[inline(always)]
    fn pc(&self) -> Word {
        Value(self.pc.into())
    }

    #[inline(always)]
    fn jump(&mut self, target: Word) {
        self.pc = target.0 as u16;
    }

    #[inline(always)]
    fn tick(&mut self, cycles: u64) {
        if I::ACCESS.is_some() {
            self.now += cycles;
        } else if cycles > 0 {
            self.spend(0xFFFF, cycles);
        }
    }

    #[inline(always)]
    fn wait(&mut self) {
        self.now += u64::from(self.state.wait);
    }

    #[inline(always)]
    fn glance(&mut self, address: Word) {
        self.spend(address.0 as u16, 1);
    }

    #[inline(always)]
    fn opcode(&mut self) -> u8 {
        self.operand().0 as u8
    }

    #[inline(always)]
    fn unfetch(&mut self) {
        self.pc = self.pc.wrapping_sub(1);
        self.now -= self.access(self.pc);
    }

    #[inline(always)]
    fn operand(&mut self) -> Word {
        let address = self.pc();
        self.pc = self.pc.wrapping_add(1);
        self.read(address)
    }

    /// Unoptimised, 256 copies would each keep their own locals, and overflow the stack.
    #[cfg(debug_assertions)]
    #[inline(always)]
    fn specialise(&mut self, opcode: u8, execute: impl FnOnce(&mut Self, u8)) {
        execute(self, opcode);
    }

    #[cfg(not(debug_assertions))]
    #[inline(always)]
    fn specialise(&mut self, opcode: u8, execute: impl FnOnce(&mut Self, u8)) {
        seq_macro::seq!(OPCODE in 0..=255 {
            match opcode {
                #(OPCODE => execute(self, OPCODE),)*
            }
        })
    }

    #[inline(always)]
    fn read(&mut self, address: Word) -> Word {
        let address = address.0 as u16;
        let strobe = self.spend(address, 1);
        let byte = match self.bus.memory.load(address) {
            Some(byte) => byte,
            None => self.device(strobe, |devices, bus| devices.read(bus, address)),
        };
        Value(byte.into())
    }

    #[inline(always)]
    fn write(&mut self, address: Word, value: Word) {
        let (address, value) = (address.0 as u16, value.0 as u8);
        let strobe = self.spend(address, 1);
        if !self.bus.memory.store(address, value) {
            self.device(strobe, |devices, bus| devices.write(bus, address, value));
        }
        if self.bus.traps.writes.contains(address) {
            std::hint::cold_path();
            self.horizon = 0;
            self.exit.get_or_insert(Exit::Wrote(self.start));
        }
    }

    #[inline(always)]
    fn input(&mut self, port: Word) -> Word {
        self.now += 4;
        Value(self.device(self.now - 2, |devices, bus| devices.input(bus, port.0 as u16)).into())
    }

    #[inline(always)]
    fn output(&mut self, port: Word, value: Word) {
        self.now += 4;
        self.device(self.now - 2, |devices, bus| devices.output(bus, port.0 as u16, value.0 as u8));
    }

    #[inline(always)]
    fn test(&mut self, condition: Word) -> bool {
        condition.0 != 0
    }

    #[inline(always)]
    fn branch(&mut self, condition: Word) -> bool {
        let taken = self.test(condition);
        if let Some(coverage) = &mut self.bus.traps.coverage {
            coverage.edge(self.start, taken.into());
        }
        taken
    }

    #[inline(always)]
    fn unmask(&mut self, lines: Word) {
        if self.bus.raised_lines() & lines.0 != 0 {
            self.horizon = 0;
        }
    }

    #[inline(always)]
    fn respect_privacy(&mut self, target: Word, how: Transfer) {
        let memory = &self.bus.memory;
        if memory.is_private(target.0 as u16) && memory.forbidden(self.start, how).is_some() {
            std::hint::cold_path();
            self.horizon = 0;
            self.exit = Some(Exit::Trespass(how));
        }
    }

    #[inline(always)]
    fn rare(&mut self) {
        self.horizon = 0;
    }

    #[inline(always)]
    fn report(&mut self, exit: fn(u16) -> Exit) {
        self.horizon = 0;
        self.exit = Some(exit(self.start));
    }
}
