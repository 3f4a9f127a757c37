//! The calls that can use more than one thread.

use search_core::generics::{FromQuery, Targets};
use search_core::{
    Error, Heuristic, IdaStar, Limits, OutcomeOf, PatternTable, Query, TableFile, TableFileError,
};

use crate::abstraction::Abstraction;
use crate::position::{Packing, Position};
use crate::space::Tiles;

#[derive(Clone, Copy)]
pub enum Threads {
    One,
    #[cfg(feature = "parallel")]
    Pool,
}

impl Threads {
    pub fn build(
        self,
        space: &Abstraction,
        entries: usize,
        limits: Limits,
    ) -> Result<PatternTable, Error> {
        let (goals, entry) = ([space.goal()], |state: &u32| space.entry(*state));
        match self {
            Self::One => PatternTable::build_minimized(space, goals, entries, entry, limits),
            #[cfg(feature = "parallel")]
            Self::Pool => PatternTable::par_build_minimized(space, goals, entries, entry, limits),
        }
    }

    pub fn load_or_build(
        self,
        file: TableFile,
        space: &Abstraction,
        entries: usize,
        limits: Limits,
    ) -> Result<PatternTable, TableFileError> {
        let (goals, entry) = ([space.goal()], |state: &u32| space.entry(*state));
        match self {
            Self::One => {
                PatternTable::load_or_build_minimized(file, space, goals, entries, entry, limits)
            }
            #[cfg(feature = "parallel")]
            Self::Pool => PatternTable::par_load_or_build_minimized(
                file, space, goals, entries, entry, limits,
            ),
        }
    }

    pub fn ida_star<P: Packing, H: Heuristic<Tiles<P>> + Sync>(
        self,
        tiles: &Tiles<P>,
        query: Query<Position<P>, u32, Targets, FromQuery<H>>,
    ) -> Result<OutcomeOf<Tiles<P>>, Error> {
        let mut engine = IdaStar::new().parent_only();
        match self {
            Self::One => engine.search(tiles, query),
            #[cfg(feature = "parallel")]
            Self::Pool => engine.par_search(tiles, query),
        }
    }
}
