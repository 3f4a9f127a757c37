//! Reads a domain and a problem into one model, with every name resolved.

mod actions;
mod declarations;
mod formulas;
pub(crate) mod model;
mod names;
mod problem;
mod reader;
mod show;
pub(crate) mod syntax;

use std::path::Path;

use search_core::Limits;

use crate::meter::Meter;
use crate::{Error, Task, Verdict};
use model::Model;
pub use syntax::Source;

/// A domain and a problem, as their PDDL states them.
#[derive(Clone, Debug)]
pub struct Pddl {
    model: Model,
}

impl Pddl {
    /// Reads the two files.
    pub fn read(domain: impl AsRef<Path>, problem: impl AsRef<Path>) -> Result<Self, Error> {
        let domain = Source::open(domain, Limits::none())?;
        Self::from_sources(&domain, &Source::open(problem, Limits::none())?, Limits::none())
    }

    /// Reads text that is already in memory. Errors call the two `domain` and `problem`.
    pub fn parse(domain: &str, problem: &str) -> Result<Self, Error> {
        let (domain, problem) = (Source::new("domain", domain), Source::new("problem", problem));
        Self::from_sources(&domain, &problem, Limits::none())
    }

    /// Reads any two texts, under the limits on time and memory.
    pub fn from_sources(domain: &Source, problem: &Source, limits: Limits) -> Result<Self, Error> {
        Ok(Self { model: reader::read(domain, problem, &mut Meter::new(limits))? })
    }

    /// Fills in the actions' parameters in every way that can matter.
    ///
    /// The task leaves out what cannot be reached from the start and what cannot help toward the
    /// goal, but keeps a cheapest plan. The limits on time and memory apply, and the cancel flag.
    pub fn ground(&self, limits: Limits) -> Result<Task, Error> {
        crate::ground::ground(&self.model, &mut Meter::new(limits))
    }

    /// Replays a plan in the competitions' format on the rules as they are written, without grounding.
    ///
    /// It fails if the text is not a list of steps, or at a limit.
    pub fn check(&self, plan: &Source, limits: Limits) -> Result<Verdict, Error> {
        crate::check::check(&self.model, plan, &mut Meter::new(limits))
    }
}
