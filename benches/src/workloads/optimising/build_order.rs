//! A build order. Robots of three kinds collect what further robots cost, and those of a fourth
//! kind each gain one a minute. A move waits until one kind is affordable, and builds it.

use search_core::{Moves, StateSpace};

use super::recursion::Puzzle;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Works {
    minutes: u16,
    robots: [u16; 3],
    stock: [u16; 3],
}

pub struct Factory {
    minutes: u16,
    prices: [[u16; 3]; 4],
    /// More robots than this collect more than can be spent.
    enough: [u16; 3],
}

impl Factory {
    pub fn several(count: usize, minutes: u16) -> Vec<Self> {
        let mut random = fastrand::Rng::with_seed(19);
        let new = |_| {
            let [a, b, c, d] = [(); 4].map(|()| random.u16(2..=4));
            let [second, third] = [(); 2].map(|()| random.u16(5..=20));
            let prices = [[a, 0, 0], [b, 0, 0], [c, second, 0], [d, 0, third]];
            Self { minutes, prices, enough: [b.max(c).max(d), second, third] }
        };
        (0..count).map(new).collect()
    }

    /// The works once a robot of this kind is built, if that can be done in time.
    #[inline]
    fn build(&self, works: &Works, kind: usize) -> Option<Works> {
        let (price, mut wait) = (self.prices[kind], 0);
        for good in (0..3).filter(|&good| price[good] > works.stock[good]) {
            let lack = price[good] - works.stock[good];
            wait = wait.max((lack - 1).checked_div(works.robots[good])? + 1);
        }
        Some(Works {
            minutes: works.minutes.checked_sub(wait + 2)? + 1,
            robots: [0, 1, 2].map(|good| works.robots[good] + u16::from(good == kind)),
            stock: [0, 1, 2]
                .map(|good| works.stock[good] + (wait + 1) * works.robots[good] - price[good]),
        })
    }
}

impl Puzzle for Factory {
    fn start(&self) -> Works {
        Works { minutes: self.minutes, robots: [1, 0, 0], stock: [0; 3] }
    }

    #[inline]
    fn is_goal(&self, _: &Works) -> bool {
        true
    }

    /// As if a robot that gains were built every minute.
    #[inline]
    fn bound(&self, works: &Works) -> u32 {
        u32::from(works.minutes * (works.minutes - 1) / 2)
    }

    #[inline]
    fn moves(&self, works: &Works, mut visit: impl FnMut(Works, u32)) {
        for kind in (0..4).rev() {
            if (kind == 3 || works.robots[kind] < self.enough[kind])
                && let Some(next) = self.build(works, kind)
            {
                visit(next, if kind == 3 { next.minutes.into() } else { 0 });
            }
        }
    }
}

impl StateSpace for Factory {
    type State = Works;
    type Action = ();
    type Cost = u32;

    #[inline]
    fn successors(&self, state: &Works, out: &mut impl Moves<Self>) {
        self.moves(state, |next, gain| out.push_weighted((), next, gain));
    }
}
