//! Puts a task together, and checks it.

use super::{Axioms, Fact, OperatorId, Operators, Packing, SuccessorGenerator, Task, Variable};
use crate::Error;
use crate::lists::{Lists, Names};

/// Makes a [`Task`] from variables, operators and axioms, given in any order.
///
/// ```
/// use space_planning::{Fact, TaskBuilder};
///
/// let mut builder = TaskBuilder::new();
/// let variable = builder.variable(["locked", "shut", "open"], 0);
/// let [locked, shut, open] = [0, 1, 2].map(|value| Fact { variable, value });
/// builder.operator("unlock", 2, &[locked], &[shut]);
/// builder.operator("push", 1, &[shut], &[open]);
/// let task = builder.build(&[open])?;
/// assert!(!task.is_goal(&task.initial_state()));
/// # Ok::<(), space_planning::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct TaskBuilder {
    variables: Vec<Variable>,
    fact_names: Names,
    initial: Vec<Fact>,
    operators: Operators,
    heads: Vec<Fact>,
    bodies: Lists<Fact>,
    pub(crate) mutex_groups: Lists<Fact>,
    /// Room in which to sort a list of facts.
    sorted: Vec<Fact>,
}

/// The operator that was just added to a [`TaskBuilder`].
#[derive(Debug)]
pub struct OperatorBuilder<'a>(&'a mut TaskBuilder);

impl OperatorBuilder<'_> {
    /// Adds a conditional effect. It overrides the effects that were given before it.
    pub fn when(&mut self, conditions: &[Fact], fact: Fact) -> &mut Self {
        let TaskBuilder { operators, sorted, .. } = self.0;
        operators.conditional.extend_last([fact]);
        operators.conditions.push(as_set(conditions, sorted));
        self
    }

    /// How paths will name the operator.
    pub fn id(&self) -> OperatorId {
        OperatorId(self.0.operators.costs.len() as u32 - 1)
    }
}

impl TaskBuilder {
    /// A builder with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a variable with a value for each name, and gives its number.
    pub fn variable(&mut self, names: impl IntoIterator<Item: AsRef<str>>, initial: u32) -> u32 {
        let variable = self.add_variable(names, None);
        self.initial.push(Fact { variable, value: initial });
        variable
    }

    /// Adds a derived variable, and gives its number. Its axioms may need variables of its own
    /// stratum to be true, and those of lower strata to be true or false.
    pub fn derived_variable(&mut self, name: &str, stratum: u32) -> u32 {
        self.add_variable([&format!("(not {name})"), name], Some(stratum))
    }

    fn add_variable(
        &mut self,
        names: impl IntoIterator<Item: AsRef<str>>,
        stratum: Option<u32>,
    ) -> u32 {
        let first_fact = self.fact_names.len() as u32;
        names.into_iter().for_each(|name| self.fact_names.push(name.as_ref()));
        let size = self.fact_names.len() as u32 - first_fact;
        self.variables.push(Variable { first_fact, size, stratum });
        self.variables.len() as u32 - 1
    }

    /// Adds an operator.
    pub fn operator(
        &mut self,
        name: &str,
        cost: u64,
        preconditions: &[Fact],
        effects: &[Fact],
    ) -> OperatorBuilder<'_> {
        self.operators.names.push(name);
        self.operators.costs.push(cost);
        self.operators.preconditions.push(as_set(preconditions, &mut self.sorted));
        self.operators.effects.push(as_set(effects, &mut self.sorted));
        self.operators.conditional.push([]);
        OperatorBuilder(self)
    }

    /// Adds an axiom: the derived `variable` is true wherever `conditions` hold.
    pub fn axiom(&mut self, conditions: &[Fact], variable: u32) {
        self.heads.push(Fact { variable, value: 1 });
        self.bodies.push(as_set(conditions, &mut self.sorted));
    }

    /// The task of reaching `goal`.
    ///
    /// It fails if a fact does not exist, a list gives one variable two values, an operator sets a
    /// derived variable, or an axiom breaks the order of strata.
    pub fn build(mut self, goal: &[Fact]) -> Result<Task, Error> {
        let goal: Vec<Fact> = as_set(goal, &mut self.sorted).collect();
        self.check(&goal).map_err(Error::InvalidTask)?;
        let Self { variables, fact_names, operators, .. } = self;
        let packing = Packing::new(&variables);
        let mut initial = packing.zeros();
        self.initial.iter().for_each(|&fact| packing.set(initial.words_mut(), fact));
        Ok(Task {
            axioms: Axioms::new(&variables, &self.heads, &self.bodies),
            has_derived: variables.iter().any(|variable| variable.stratum.is_some()),
            generator: SuccessorGenerator::new(&operators),
            unreachable_goal: None,
            mutex_groups: self.mutex_groups,
            variables,
            fact_names,
            packing,
            operators,
            initial,
            goal,
        })
    }

    fn check(&self, goal: &[Fact]) -> Result<(), String> {
        self.check_facts(&self.initial).map_err(|cause| format!("the initial state {cause}"))?;
        self.check_facts(goal).map_err(|cause| format!("the goal {cause}"))?;
        for operator in self.operators.iter() {
            let check = || {
                self.check_facts(operator.preconditions())?;
                self.check_effects(operator.effects())?;
                operator.conditional_effects().try_for_each(|effect| {
                    self.check_facts(effect.conditions)?;
                    self.check_effects(&[effect.fact])
                })
            };
            check().map_err(|cause| format!("the operator {} {cause}", operator.name()))?;
        }
        self.heads.iter().zip(self.bodies.iter()).try_for_each(|(&head, body)| {
            let checked = self.check_axiom(head, body);
            checked.map_err(|cause| format!("an axiom for variable {} {cause}", head.variable))
        })
    }

    fn check_facts(&self, sorted: &[Fact]) -> Result<(), String> {
        for &Fact { variable, value } in sorted {
            if self.variables.get(variable as usize).is_none_or(|known| value >= known.size) {
                return Err(format!("uses value {value} of variable {variable}, which is unknown"));
            }
        }
        match sorted.windows(2).find(|pair| pair[0].variable == pair[1].variable) {
            Some(pair) => Err(format!("gives variable {} two values", pair[0].variable)),
            None => Ok(()),
        }
    }

    fn check_effects(&self, sorted: &[Fact]) -> Result<(), String> {
        self.check_facts(sorted)?;
        match sorted.iter().find(|&&fact| self.stratum(fact).is_some()) {
            Some(fact) => Err(format!("sets variable {}, which is derived", fact.variable)),
            None => Ok(()),
        }
    }

    fn check_axiom(&self, head: Fact, body: &[Fact]) -> Result<(), String> {
        self.check_facts(&[head])?;
        self.check_facts(body)?;
        let own = self.stratum(head).ok_or("sets a variable that is not derived")?;
        let is_too_high = |&&fact: &&Fact| {
            self.stratum(fact).is_some_and(|other| other > own || other == own && fact.value == 0)
        };
        match body.iter().find(is_too_high) {
            Some(fact) => Err(format!("needs variable {} in a lower stratum", fact.variable)),
            None => Ok(()),
        }
    }

    fn stratum(&self, fact: Fact) -> Option<u32> {
        self.variables[fact.variable as usize].stratum
    }
}

/// The facts in order, each once.
fn as_set<'a>(facts: &[Fact], room: &'a mut Vec<Fact>) -> impl Iterator<Item = Fact> + use<'a> {
    room.extend_from_slice(facts);
    room.sort_unstable();
    room.dedup();
    room.drain(..)
}
