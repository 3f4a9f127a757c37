//! A row of the scoreboard, before it is measured.

use super::contender::{Contender, Role};

/// How large a workload makes itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// Small enough for a test.
    Small,
    /// Full, unless a run would take seconds: criterion runs everything at least eleven times.
    Brief,
    /// As its title says.
    Full,
}

/// A table of the scoreboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    /// Against `pathfinding`: the rows of the geometric mean.
    Pathfinding,
    /// Real programs against `pathfinding`, with the same code.
    SameCode,
    /// Real programs against `pathfinding`, each side with the techniques that it can take.
    Features,
    /// Real programs, packed and lent, against `pathfinding` as first written.
    Packed,
    /// One program, made faster step by step.
    Steps,
    /// Against petgraph's own algorithms.
    Petgraph,
    /// Against `rpid`.
    Rpid,
    /// Plans for game characters, against `pathfinding` and the GOAP crates.
    Characters,
    /// Against a loop written for the one puzzle.
    Hand,
    /// Against the methods that people write first.
    Textbook,
    /// `Pathfinder` against our own A*.
    JumpPoints,
    /// A transposition table against none.
    Transpositions,
    /// A prepared `Pathfinder` against A* on a binary heap, written by hand.
    Landmarks,
    /// Repairing a flow field against building it.
    Repair,
    /// Time and bytes per state as a space grows.
    Growth,
    /// Time and bytes per letter as a word list grows.
    Indexing,
    /// The longest slice of a paused search.
    Slices,
    /// Limits that are set but not hit, against none.
    Limits,
    /// All threads against one.
    Threads,
    /// Other spaces against `pathfinding`, outside the mean.
    Shapes,
}

impl Section {
    /// Its name in filters and in JSON.
    pub fn key(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Whether criterion compares the engines on its workloads.
    pub fn compares_engines(self) -> bool {
        matches!(self, Self::Pathfinding | Self::Petgraph | Self::Shapes)
    }

    /// Whether its table ends with a geometric mean.
    pub(crate) fn has_mean(self) -> bool {
        matches!(
            self,
            Self::Pathfinding
                | Self::SameCode
                | Self::Features
                | Self::Packed
                | Self::Landmarks
                | Self::Repair
                | Self::Characters
        )
    }

    /// Whether its ratio is our time over the peer's.
    pub(crate) fn is_overhead(self) -> bool {
        matches!(self, Self::Hand | Self::Limits)
    }
}

/// Some queries, and the contenders that answer them.
pub struct Workload {
    /// A short name, for filters.
    pub name: String,
    /// What it is, for tables.
    pub title: String,
    /// The table that it belongs to.
    pub section: Section,
    set_up: Box<dyn Fn(&mut Bench<'_>)>,
}

impl Workload {
    /// A workload among the [other shapes](Section::Shapes). `set_up` builds the data, and then
    /// calls [`Bench::race`].
    pub fn new(name: &str, title: &str, set_up: impl Fn(&mut Bench<'_>) + 'static) -> Self {
        Self {
            name: name.to_owned(),
            title: title.to_owned(),
            section: Section::Shapes,
            set_up: Box::new(set_up),
        }
    }

    pub(crate) fn under(self, section: Section) -> Self {
        Self { section, ..self }
    }

    /// Sets the workload up and hands its contenders to `race`, with the facts that it stated.
    pub fn enter(&self, size: Size, mut race: impl FnMut(Vec<Contender<'_>>, Facts)) {
        (self.set_up)(&mut Bench { size, facts: Facts::default(), race: &mut race });
    }
}

/// What a workload knows of itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Facts {
    /// The states or letters by which time and memory are divided.
    pub units: Option<u64>,
    /// The expansions that every contender must make.
    pub expansions: Option<u64>,
}

/// Where a workload brings its contenders, which may borrow its data.
pub struct Bench<'a> {
    size: Size,
    facts: Facts,
    race: &'a mut dyn FnMut(Vec<Contender<'_>>, Facts),
}

impl Bench<'_> {
    /// `small` in a test, and otherwise `full`.
    pub fn pick<T>(&self, small: T, full: T) -> T {
        if self.size == Size::Small { small } else { full }
    }

    /// As [`pick`](Self::pick), with a size between the two for criterion.
    pub(crate) fn pick_of<T>(&self, small: T, brief: T, full: T) -> T {
        if self.size == Size::Brief { brief } else { self.pick(small, full) }
    }

    /// States that every contender must expand exactly this many states.
    pub fn expect_expansions(&mut self, expansions: u64) {
        self.facts.expansions = Some(expansions);
    }

    pub(crate) fn divide_by(&mut self, units: u64) {
        self.facts.units = Some(units);
    }

    /// Ends the set-up, and runs the contenders.
    pub fn race<'c>(&mut self, contenders: impl IntoIterator<Item = Contender<'c>>) {
        (self.race)(contenders.into_iter().collect(), self.facts);
    }

    /// As [`race`](Self::race), with `extras` in the role [`Role::Extra`]. Without the feature
    /// `all-engines` they are not compiled.
    pub fn race_with<'c, E: IntoIterator<Item = Contender<'c>>>(
        &mut self,
        contenders: impl IntoIterator<Item = Contender<'c>>,
        extras: impl FnOnce() -> E,
    ) {
        let mut all: Vec<_> = contenders.into_iter().collect();
        if cfg!(feature = "all-engines") {
            all.extend(extras().into_iter().map(|extra| extra.role(Role::Extra)));
        }
        self.race(all);
    }
}
