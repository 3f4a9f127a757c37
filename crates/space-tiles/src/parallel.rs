//! The solver on many threads.

use std::ops::ControlFlow;
use std::time::Duration;

use search_core::{Limits, Outcome, par_stream};

use crate::additive::AdditiveTables;
use crate::board::Board;
use crate::error::Error;
use crate::slide::Slide;
use crate::solver::Solver;
use crate::threads::Threads;

impl Solver {
    /// As [`solve`](Self::solve), on the current rayon pool. It finds the same path.
    pub fn par_solve(
        &self,
        board: &Board,
        limits: Limits,
    ) -> Result<Outcome<Board, Slide, u32>, Error> {
        self.solve_on(Threads::Pool, board, limits)
    }

    /// As [`tables_for_goal`](Self::tables_for_goal), on the current rayon pool.
    pub fn par_tables_for_goal(
        &self,
        goal: &Board,
        limits: Limits,
    ) -> Result<AdditiveTables, Error> {
        self.tables_on(Threads::Pool, goal, limits)
    }

    /// Solves each of `boards` under its own copy of `limits`, on the current rayon pool.
    ///
    /// `deliver` gets the results in order, on the calling thread; if it breaks, the rest are
    /// left. Tables are built once, and a limit on each board's time does not apply to that.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use search_core::Limits;
    /// use space_tiles::Solver;
    ///
    /// let (boards, mut moves) = (["412/503".parse()?, "213/450".parse()?], Vec::new());
    /// let _: ControlFlow<()> = Solver::new().par_solve_all(&boards, Limits::none(), |result| {
    ///     moves.push(result.unwrap().path().map(|path| path.moves()));
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!(moves, [Some(5), None]);
    /// # Ok::<(), space_tiles::Error>(())
    /// ```
    pub fn par_solve_all<B>(
        &self,
        mut boards: &[Board],
        limits: Limits,
        mut deliver: impl FnMut(Result<Outcome<Board, Slide, u32>, Error>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        // Boards of a size go one at a time until tables are needed, so that threads do not race to
        // build them. By the solver's own rule that is a small part of the work.
        let mut settled = Vec::new();
        while let [board, rest @ ..] = boards {
            let goal = self.goal_for(board);
            if !settled.contains(&goal.size()) && self.lazy_tables(&goal).expansions_left() == 0 {
                // Whatever stops this, each board's own search reports.
                _ = self.par_tables_for_goal(&goal, limits.clone().max_time(Duration::MAX));
                settled.push(goal.size());
            }
            let ready = boards.iter().take_while(|board| settled.contains(&board.size())).count();
            if ready < 2 {
                deliver(self.par_solve(board, limits.clone()))?;
                boards = rest;
            } else {
                let solve = |_: &mut (), board: &Board| self.solve(board, limits.clone());
                par_stream(&boards[..ready], || (), solve, &mut deliver)?;
                boards = &boards[ready..];
            }
        }
        ControlFlow::Continue(())
    }
}
