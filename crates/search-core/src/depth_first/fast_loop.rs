//! A run of ordinary expansions in a deepening search.
//!
//! It keeps counts in locals and never allocates. Whatever is rare ends the run, and is left to
//! the general loop.

use std::hint::cold_path;

use crate::depth_first::bound::{Beyond, Gauge, Pending, sums};
use crate::depth_first::path::Trail;
use crate::memory::appender::Appender;
use crate::search::monitor::{Interrupt, Monitor};
use crate::vocabulary::cost::{Cost, is_infinite};
use crate::vocabulary::error::Fault;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::{Collect, Sink};

/// Expands the last of `pending`, and then up to `most` in all for as long as they are ordinary: no
/// goal, and no estimate below `lowest`. False if it could not do even the first.
#[inline(never)]
pub fn dive<const CYCLES: bool, S: StateSpace, M: Cost>(
    space: &S,
    gauge: &impl Gauge<S, Measure = M>,
    trail: &mut Trail<S::State>,
    pending: &mut Vec<Pending<S::State, M>>,
    (bound, lowest, most): (M, M, usize),
    beyond: &mut Beyond<M>,
    monitor: &mut Monitor,
) -> Result<bool, Interrupt> {
    let Some(mut next_bound) = beyond.next_bound else { return Ok(false) };
    let most = monitor.grant(most)?;
    let (mut steps, mut out) = (trail.steps(), Appender::new(pending));
    let (mut left, mut generated, mut fault, mut last, mut redo) = (most, 0, None, 0, None);
    while let Some(Pending { state, g, h, depth }) = out.pop_if(|next| {
        steps.is_ready_for(next.depth as usize) && next.h >= lowest && !gauge.is_goal(&next.state)
    }) {
        let at = depth as usize;
        let Some(slot) = steps.vacancy::<CYCLES>(at, &state) else {
            last = depth - 1;
            continue;
        };
        steps.set::<CYCLES>(at, state, slot);
        let (state, parent) = steps.state_and_parent(at);
        let bounded = Bounded {
            gauge,
            state,
            parent,
            g,
            h,
            depth: depth + 1,
            bound,
            next_bound,
            out: &mut out,
        };
        let mut sink = Sink::new(bounded, &mut fault);
        sink.expand(space, state)?;
        last = depth;
        if sink.collector.out.is_full() {
            redo = Some(Pending { state: state.clone(), g, h, depth });
            break;
        }
        (next_bound, generated) = (sink.collector.next_bound, generated + sink.generated);
        left -= 1;
        if left == 0 {
            break;
        }
    }
    drop(out);
    beyond.next_bound = Some(next_bound);
    monitor.expanded += (most - left) as u64;
    monitor.generated += generated;
    if left < most {
        trail.len = last as usize + 1;
    }
    if let Some(again) = redo {
        while pending.pop_if(|next| next.depth > again.depth).is_some() {}
        pending.push(again);
    }
    Ok(left < most)
}

/// Keeps the successors within the bound. If one is out of the ordinary, it fills `out`.
struct Bounded<'a, 'b, T, M, Y> {
    gauge: &'a Y,
    state: &'a T,
    parent: &'a T,
    g: M,
    h: M,
    /// That of the successors.
    depth: u32,
    bound: M,
    next_bound: M,
    out: &'a mut Appender<'b, Pending<T, M>>,
}

impl<S: StateSpace, Y: Gauge<S>> Collect<S> for Bounded<'_, '_, S::State, Y::Measure, Y> {
    #[inline(always)]
    fn take(&mut self, action: S::Action, next: S::State, cost: S::Cost) -> Result<(), Fault> {
        if next == *self.parent {
            return Ok(());
        }
        let h = self.gauge.update(self.state, self.h, &action, &next);
        let price = self.gauge.price(cost);
        let Some((g, f)) = sums(self.g, price, h) else {
            cold_path();
            let is_dead_end = h.is_valid() && is_infinite(h) && self.g.checked_add(price).is_some();
            if !is_dead_end {
                self.out.seal();
            }
            return Ok(());
        };
        if f <= self.bound {
            self.out.push_if(true, Pending { state: next, g, h, depth: self.depth });
        } else if f < self.next_bound {
            cold_path();
            self.next_bound = f;
        }
        Ok(())
    }
}
