//! A domain without its labels, compiled to operations on 128 bits.

use std::sync::Arc;

use smallvec::SmallVec;

use super::variable::{Allowed, Change, Condition, Effect, Slot};

pub type Bits = u128;

impl Slot {
    pub fn width(&self) -> u32 {
        self.last.max(1).ilog2() + 1
    }

    fn mask(&self) -> u32 {
        (1 << self.width()) - 1
    }

    pub fn read(&self, bits: Bits) -> u32 {
        (bits >> self.shift) as u32 & self.mask()
    }

    pub fn write(&self, bits: Bits, value: u32) -> Bits {
        bits & !(Bits::from(self.mask()) << self.shift) | Bits::from(value) << self.shift
    }
}

/// A condition that is known to be sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    pub variable: u8,
    shift: u8,
    mask: u16,
    pub allowed: Allowed,
}

impl Test {
    fn new(slot: &Slot, allowed: Allowed) -> Self {
        Self {
            variable: slot.index as u8,
            shift: slot.shift as u8,
            mask: slot.mask() as u16,
            allowed,
        }
    }

    #[inline]
    pub fn value(&self, bits: Bits) -> u32 {
        u32::from((bits >> self.shift) as u16 & self.mask)
    }
}

/// Tests that must all pass. Those for one value are made together, with a mask.
#[derive(Clone, Debug, Default)]
pub struct Conjunction {
    mask: Bits,
    wanted: Bits,
    /// The first `ranges` of them are not in the mask.
    pub tests: SmallVec<[Test; 4]>,
    ranges: usize,
}

impl Conjunction {
    fn push(&mut self, test: Test) {
        let (Allowed { low, high, is_negated }, field) =
            (test.allowed, Bits::from(test.mask) << test.shift);
        if low == high && !is_negated && self.mask & field == 0 {
            self.mask |= field;
            self.wanted |= Bits::from(low) << test.shift;
            self.tests.push(test);
        } else {
            self.tests.insert(self.ranges, test);
            self.ranges += 1;
        }
    }

    #[inline]
    pub fn holds(&self, bits: Bits) -> bool {
        bits & self.mask == self.wanted
            && self.tests[..self.ranges].iter().all(|test| test.allowed.has(test.value(bits)))
    }
}

#[derive(Debug)]
pub struct Action {
    /// They include that its counters stay in range.
    pub conditions: Conjunction,
    /// The bits that it does not overwrite, and what it then adds.
    kept: Bits,
    added: Bits,
    pub cost: u32,
}

impl Action {
    #[inline]
    pub fn apply(&self, bits: Bits) -> Bits {
        (bits & self.kept).wrapping_add(self.added)
    }
}

/// An action that changes some variable.
#[derive(Clone, Copy, Debug)]
pub struct Writer {
    pub action: usize,
    pub change: Change,
}

#[derive(Debug)]
struct Uses {
    slot: Arc<Slot>,
    writers: Vec<Writer>,
    is_added_to: bool,
}

#[derive(Debug, Default)]
pub struct Rules {
    variables: Vec<Uses>,
    pub actions: Vec<Action>,
}

impl Rules {
    pub fn slots(&self) -> impl ExactSizeIterator<Item = &Slot> + DoubleEndedIterator {
        self.variables.iter().map(|uses| &*uses.slot)
    }

    pub fn add_variable(&mut self, slot: Arc<Slot>) {
        self.variables.push(Uses { slot, writers: Vec::new(), is_added_to: false });
    }

    pub fn add_action(&mut self, cost: u32) {
        let conditions = Conjunction::default();
        self.actions.push(Action { conditions, kept: Bits::MAX, added: 0, cost });
    }

    pub fn add_condition(&mut self, action: usize, condition: &Condition) -> Result<(), String> {
        let test = self.test(condition)?;
        self.actions[action].conditions.push(test);
        Ok(())
    }

    pub fn add_effect(&mut self, index: usize, effect: &Effect) -> Result<(), String> {
        let (slot, change) = (&effect.slot, effect.change.clone()?);
        self.check(slot)?;
        let (action, uses) = (&mut self.actions[index], &mut self.variables[slot.index]);
        if uses.writers.last().is_some_and(|writer| writer.action == index) {
            return Err(format!("`{}` is changed twice", slot.name));
        }
        uses.writers.push(Writer { action: index, change });
        let added = match change {
            Change::Set(value) => {
                action.kept = slot.write(action.kept, 0);
                Bits::from(value)
            }
            Change::Add(amount) => {
                let (up, down) = (amount.max(0).unsigned_abs(), amount.min(0).unsigned_abs());
                action.conditions.push(Test::new(slot, Allowed::between(down, slot.last - up)));
                uses.is_added_to = true;
                i128::from(amount).cast_unsigned()
            }
        };
        action.added = action.added.wrapping_add(added << slot.shift);
        Ok(())
    }

    /// Fails if the variable is not one of these rules' own.
    pub fn check(&self, slot: &Arc<Slot>) -> Result<(), String> {
        match self.variables.get(slot.index) {
            Some(own) if Arc::ptr_eq(&own.slot, slot) => Ok(()),
            _ => Err(format!("`{}` is a variable of another domain", slot.name)),
        }
    }

    fn test(&self, condition: &Condition) -> Result<Test, String> {
        self.check(&condition.slot)?;
        Ok(Test::new(&condition.slot, condition.allowed.clone()?))
    }

    pub fn conjunction(&self, conditions: &[Condition]) -> Result<Conjunction, String> {
        let mut all = Conjunction::default();
        for condition in conditions {
            all.push(self.test(condition)?);
        }
        Ok(all)
    }

    /// The writers that can bring a failing test nearer to passing.
    #[inline]
    pub fn achievers(&self, test: Test) -> impl Iterator<Item = Writer> + Clone {
        let (uses, allowed) = (&self.variables[usize::from(test.variable)], test.allowed);
        uses.writers.iter().copied().filter(move |writer| match writer.change {
            Change::Set(value) => uses.is_added_to || allowed.has(value),
            Change::Add(_) if allowed.is_negated => true,
            Change::Add(1..) => allowed.low > 0,
            Change::Add(_) => allowed.high < uses.slot.last,
        })
    }
}
