//! Drops what cannot be reached from the start, and what cannot help toward the goal.

use super::propositional::{GroundEffect, Literal, Propositional};
use crate::lists::Lists;
use crate::meter::{Meter, Stop};

/// The parts of a propositional task that are still in use.
pub struct Kept {
    /// By literal: whether it may ever hold.
    reached: Vec<bool>,
    /// The atoms that need a place in the state.
    pub atoms: Vec<bool>,
    pub operators: Vec<bool>,
    /// By place among the items of the task's effects.
    pub effects: Vec<bool>,
}

impl Kept {
    pub fn is_reached(&self, literal: Literal) -> bool {
        self.reached[literal.index()]
    }

    pub fn effects_of<'t>(
        &self,
        task: &'t Propositional<'_>,
        operator: usize,
    ) -> impl Iterator<Item = &'t GroundEffect> + Clone {
        let kept = task.effects.range(operator).filter(|&effect| self.effects[effect]);
        kept.map(|effect| &task.effects.items()[effect])
    }
}

/// A set of literals, with a list of those that have not been dealt with.
struct Worklist {
    has: Vec<bool>,
    waiting: Vec<Literal>,
}

impl Worklist {
    fn new(atoms: usize) -> Self {
        Self { has: vec![false; 2 * atoms], waiting: Vec::new() }
    }

    fn add(&mut self, literal: Literal) {
        if !std::mem::replace(&mut self.has[literal.index()], true) {
            self.waiting.push(literal);
        }
    }
}

/// For each literal, the lists that have it.
fn occurrences(lists: &Lists<Literal>, atoms: usize) -> Lists<u32> {
    let pairs =
        lists.iter().zip(0..).flat_map(|(list, at)| list.iter().map(move |l| (l.index(), at)));
    Lists::grouped(2 * atoms, pairs)
}

/// Keeps what can be reached if a literal that has once held holds for ever.
///
/// This sees more than the Datalog program did: negations, universal conditions and missing costs.
pub fn reachable(task: &Propositional<'_>, meter: &mut Meter) -> Result<Kept, Stop> {
    let effects = task.effects.items();
    let by_precondition = occurrences(&task.preconditions, task.atoms.len());
    let by_condition = occurrences(&task.conditions, task.atoms.len());
    let conditional = effects.iter().zip(0..).filter(|(effect, _)| effect.condition != 0);
    let conditional = conditional.map(|(effect, at)| (effect.condition as usize, at));
    let effects_under = Lists::grouped(task.conditions.len(), conditional);
    let lengths = |lists: &Lists<_>| lists.iter().map(|list| list.len() as u32).collect::<Vec<_>>();
    let (mut unmet, mut unmet_in_condition) =
        (lengths(&task.preconditions), lengths(&task.conditions));

    let mut reached = Worklist::new(task.atoms.len());
    for (id, atom) in task.atoms.iter().enumerate() {
        reached.add(Literal::new(id, atom.is_initial));
    }
    let mut fired = vec![false; effects.len()];
    let ready = (0..unmet.len()).filter(|&operator| unmet[operator] == 0);
    let mut to_try: Vec<usize> = ready.flat_map(|operator| task.effects.range(operator)).collect();
    loop {
        meter.work(1 + to_try.len())?;
        for at in to_try.drain(..) {
            let GroundEffect { literal, condition, operator } = effects[at];
            if unmet[operator as usize] == 0 && unmet_in_condition[condition as usize] == 0 {
                fired[at] = true;
                reached.add(literal);
            }
        }
        let Some(literal) = reached.waiting.pop() else { break };
        for &operator in &by_precondition[literal.index()] {
            unmet[operator as usize] -= 1;
            if unmet[operator as usize] == 0 {
                to_try.extend(task.effects.range(operator as usize));
            }
        }
        for &condition in &by_condition[literal.index()] {
            unmet_in_condition[condition as usize] -= 1;
            if unmet_in_condition[condition as usize] == 0 {
                to_try.extend(effects_under[condition as usize].iter().map(|&at| at as usize));
            }
        }
    }
    Ok(Kept {
        atoms: reached.has.chunks(2).map(|both| both[0] && both[1]).collect(),
        operators: unmet.iter().map(|&count| count == 0).collect(),
        effects: fired,
        reached: reached.has,
    })
}

/// Keeps the operators that achieve a literal which the goal needs, at any remove, and their
/// effects on the atoms of such literals. A plan stays a plan without the other operators.
pub fn keep_relevant(
    task: &Propositional<'_>,
    kept: &mut Kept,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let effects = task.effects.items();
    let is_live = |at: usize| kept.effects[at] && kept.operators[effects[at].operator as usize];
    let live = (0..effects.len()).filter(|&at| is_live(at));
    let by_atom =
        Lists::grouped(task.atoms.len(), live.map(|at| (effects[at].literal.atom(), at as u32)));

    let mut needed = Worklist::new(task.atoms.len());
    task.goal_literals().for_each(|literal| needed.add(literal));
    let mut atoms = vec![false; task.atoms.len()];
    let mut operators = vec![false; kept.operators.len()];
    operators[task.axiom_operator()] = true;
    let mut relevant = vec![false; effects.len()];
    let mut to_keep = Vec::new();
    while let Some(literal) = needed.waiting.pop() {
        if !kept.atoms[literal.atom()] {
            continue;
        }
        atoms[literal.atom()] = true;
        meter.work(1 + by_atom[literal.atom()].len())?;
        for at in by_atom[literal.atom()].iter().map(|&at| at as usize) {
            let operator = effects[at].operator as usize;
            if operators[operator] {
                to_keep.push(at);
            } else if effects[at].literal == literal {
                operators[operator] = true;
                task.preconditions[operator].iter().for_each(|&literal| needed.add(literal));
                let matters = |&at: &usize| kept.effects[at] && atoms[effects[at].literal.atom()];
                to_keep.extend(task.effects.range(operator).filter(matters));
            }
        }
        for at in to_keep.drain(..) {
            relevant[at] = true;
            // An effect may help or harm, so its conditions matter both ways.
            for &condition in task.condition(&effects[at]) {
                needed.add(condition);
                needed.add(!condition);
            }
        }
    }
    (kept.atoms, kept.operators, kept.effects) = (atoms, operators, relevant);
    Ok(())
}
