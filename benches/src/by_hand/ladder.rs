//! Bidirectional breadth-first search over numbered words.

use super::{Entry, SLOTS, path_back, slots};

/// Stamps mark what each side has seen, so nothing is cleared between queries, and the inner loop
/// does not branch on whether a word is new.
pub struct TwoEnded<'a> {
    neighbours: &'a [Vec<u16>],
    stamps: Box<[u16; SLOTS]>,
    last_stamp: u16,
    queues: [Box<[Entry; SLOTS]>; 2],
}

impl<'a> TwoEnded<'a> {
    pub fn new(neighbours: &'a [Vec<u16>]) -> Self {
        Self { neighbours, stamps: slots(), last_stamp: 0, queues: [slots(), slots()] }
    }

    /// The path, and the expansions.
    pub fn solve(&mut self, start: u16, target: u16) -> (Option<Vec<u16>>, u64) {
        if start == target {
            return (Some(vec![start]), 0);
        }
        if self.last_stamp > u16::MAX - 2 {
            self.stamps.fill(0);
            self.last_stamp = 0;
        }
        let marks = [self.last_stamp + 1, self.last_stamp + 2];
        self.last_stamp += 2;
        for (side, word) in [start, target].into_iter().enumerate() {
            (self.stamps[usize::from(word)], self.queues[side][0]) = (marks[side], (word, 0));
        }
        let mut layers = [0..1_u16, 0..1];
        while layers.iter().all(|layer| !layer.is_empty()) {
            let side = usize::from(layers[1].len() < layers[0].len());
            let (mine, theirs) = (marks[side], marks[1 - side]);
            let (queue, stamps) = (&mut *self.queues[side], &mut *self.stamps);
            let mut tail = layers[side].end;
            for head in layers[side].clone() {
                for &next in &self.neighbours[usize::from(queue[usize::from(head)].0)] {
                    let stamp = std::mem::replace(&mut stamps[usize::from(next)], mine);
                    if stamp == theirs {
                        let other = layers[1 - side].clone();
                        let expanded = u64::from(head + 1 + other.start);
                        return (Some(self.join(side, head, next, other)), expanded);
                    }
                    queue[usize::from(tail)] = (next, head);
                    tail += u16::from(stamp != mine);
                }
            }
            layers[side] = layers[side].end..tail;
        }
        (None, u64::from(layers[0].start + layers[1].start))
    }

    /// The path through the entry `head` of `side`, and `word` in the other side's last layer.
    fn join(&self, side: usize, head: u16, word: u16, mut layer: std::ops::Range<u16>) -> Vec<u16> {
        let met = layer.find(|&at| self.queues[1 - side][usize::from(at)].0 == word);
        let mut ends = [met.expect("an earlier layer would have met already"); 2];
        ends[side] = head;
        let mut path = Vec::with_capacity(32);
        path.extend(path_back(&self.queues[0], ends[0]));
        path.reverse();
        path.extend(path_back(&self.queues[1], ends[1]));
        path
    }
}
