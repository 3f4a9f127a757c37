//! Works out the derived variables of a state.

use super::{Effect, Fact, Values, Variable};
use crate::lists::Lists;

/// The axioms, sorted by stratum.
#[derive(Clone, Debug)]
pub struct Axioms {
    heads: Vec<Fact>,
    bodies: Lists<Fact>,
    /// For each variable, the axioms of its own stratum that need it, in order.
    dependents: Lists<u32>,
}

impl Axioms {
    pub fn new(variables: &[Variable], heads: &[Fact], bodies: &Lists<Fact>) -> Self {
        let stratum = |fact: &Fact| variables[fact.variable as usize].stratum;
        let mut order: Vec<usize> = (0..heads.len()).collect();
        order.sort_by_key(|&axiom| stratum(&heads[axiom]));
        let mut sorted = Lists::default();
        let mut needs = Vec::new();
        for &axiom in &order {
            let index = sorted.push(bodies[axiom].iter().copied()) as u32;
            let recursive = bodies[axiom].iter().filter(|f| stratum(f) == stratum(&heads[axiom]));
            needs.extend(recursive.map(|fact| (fact.variable as usize, index)));
        }
        Self {
            heads: order.iter().map(|&axiom| heads[axiom]).collect(),
            bodies: sorted,
            dependents: Lists::grouped(variables.len(), needs.iter().copied()),
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Effect<'_>> + Clone {
        self.bodies.iter().zip(&self.heads).map(|(conditions, &fact)| Effect { conditions, fact })
    }

    /// Tries each axiom in turn. When one fires, the earlier ones that need its head are tried again.
    pub fn evaluate(&self, values: &mut Values<'_>) {
        values.clear_derived();
        let mut again = Vec::new();
        for latest in 0..self.heads.len() as u32 {
            let mut next = Some(latest);
            while let Some(axiom) = next {
                let head = self.heads[axiom as usize];
                if values.hold(&self.bodies[axiom as usize]) && !values.holds(head) {
                    values.derive(head);
                    let dependents = self.dependents[head.variable as usize].iter();
                    again.extend(dependents.take_while(|&&dependent| dependent <= latest));
                }
                next = again.pop();
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.heads[..]) + self.bodies.bytes() + self.dependents.bytes()
    }
}
