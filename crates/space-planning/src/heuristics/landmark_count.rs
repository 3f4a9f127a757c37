//! The landmark-count heuristic (Richter and Westphal 2010).

use super::Landmarks;
use crate::lists::Lists;
use crate::{Task, Values};

/// The landmarks that the path to a state has passed, as a place in [`LandmarkCount`]'s store.
#[derive(Clone, Copy)]
pub struct Passed(usize);

/// Counts the landmarks that a path has not passed, and those that it must come back to.
pub struct LandmarkCount<'a> {
    task: &'a Task,
    landmarks: Landmarks,
    /// For each fact, the landmarks that it satisfies.
    satisfied_by: Lists<u32>,
    /// The landmarks that hold in the state at hand, as bits.
    holding: Vec<u64>,
    /// Sets of landmarks, end to end. A state that passes no new one shares its parent's.
    store: Vec<u64>,
}

fn has(bits: &[u64], index: usize) -> bool {
    bits[index / 64] >> (index % 64) & 1 == 1
}

impl<'a> LandmarkCount<'a> {
    pub fn new(task: &'a Task, landmarks: Landmarks) -> Self {
        let holding = vec![0; landmarks.facts.len().div_ceil(64)];
        let satisfied_by = landmarks.facts.inverted(task.fact_count());
        Self { task, landmarks, satisfied_by, store: holding.clone(), holding }
    }

    pub fn estimate(&mut self, values: &Values<'_>, parent: Option<Passed>) -> (u64, Passed) {
        let Self { task, landmarks, satisfied_by, holding, store } = self;
        holding.fill(0);
        for fact in values.facts() {
            for &landmark in &satisfied_by[task.fact_index(fact)] {
                holding[landmark as usize / 64] |= 1 << (landmark % 64);
            }
        }
        let Passed(mut at) = parent.unwrap_or(Passed(0));
        if holding.iter().zip(&store[at..]).any(|(now, before)| now & !before != 0) {
            store.extend_from_within(at..at + holding.len());
            at = store.len() - holding.len();
            store[at..].iter_mut().zip(&*holding).for_each(|(passed, now)| *passed |= now);
        }
        let is_passed = |landmark: usize| has(&store[at..], landmark);
        let any_ahead = |others: &[u32]| others.iter().any(|&other| !is_passed(other as usize));
        let is_wanted = |&landmark: &usize| match has(holding, landmark) {
            true => any_ahead(&landmarks.undone_by[landmark]),
            false => {
                !is_passed(landmark)
                    || landmarks.is_goal[landmark]
                    || any_ahead(&landmarks.needed_for[landmark])
            }
        };
        ((0..landmarks.facts.len()).filter(is_wanted).count() as u64, Passed(at))
    }

    pub fn bytes(&self) -> usize {
        self.store.capacity() * size_of::<u64>() + self.satisfied_by.bytes()
    }
}
