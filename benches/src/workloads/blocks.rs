//! Parent-only IDA* with and without its blocks, on spaces that are not judged. Blocks gain where
//! it is hard to foresee which moves stay within the bound, and lose where it is easy.

use search_core::{Heuristic, IdaStar, Informed, Limits, Moves, StateSpace};

use crate::{Bench, Trial, Workload, estimate, priced_neighbours};

pub fn workloads() -> [Workload; 2] {
    [
        Workload::new("top-spin", "Top Spin with 16 tokens, IDA*", top_spin),
        Workload::new("open-plain", "an open four-way plain, a weak heuristic, IDA*", plain),
    ]
}

fn race<S: Informed<Cost = u32>>(bench: &mut Bench<'_>, trial: &Trial<'_, S>) {
    let engine = || IdaStar::new().parent_only();
    // A byte limit this small turns blocks off.
    let singly =
        trial.engine_with(engine(), |query| query.limits(Limits::none().max_bytes(1 << 20)));
    bench.race([
        trial.engine(engine()).named("IdaStar, parent only"),
        singly.named("the same, no blocks"),
        trial.idastar(
            |space, state| priced_neighbours::<_, 4>(space, state).into_iter().rev(),
            estimate,
        ),
    ]);
}

/// A ring of tokens, four bits each. A move turns the ring or reverses its first four tokens.
struct TopSpin;

impl TopSpin {
    const SORTED: u64 = 0xfedc_ba98_7654_3210;

    #[inline]
    fn flipped(ring: u64) -> u64 {
        let four = (ring as u16).swap_bytes();
        ring & !0xffff | u64::from(four >> 4 & 0x0f0f | (four & 0x0f0f) << 4)
    }
}

impl StateSpace for TopSpin {
    type State = u64;
    type Action = ();
    type Cost = u32;

    #[inline]
    fn successors(&self, &ring: &u64, out: &mut impl Moves<Self>) {
        out.push((), ring.rotate_left(4));
        out.push((), ring.rotate_right(4));
        out.push((), Self::flipped(ring));
    }
}

impl Informed for TopSpin {
    /// Toward any turn of the sorted ring. A flip mends at most two gaps, and a turn lies between
    /// two flips.
    fn heuristic(&self, _: &u64) -> impl Heuristic<Self> {
        |&ring: &u64| {
            let step = |at: u32| (ring >> at).wrapping_sub(ring.rotate_right(at + 4)) & 15;
            let gaps = (0..16).filter(|at| !matches!(step(4 * at), 1 | 15)).count() as u32;
            gaps.saturating_sub(1)
        }
    }
}

fn top_spin(bench: &mut Bench<'_>) {
    let mut random = fastrand::Rng::with_seed(16);
    let spin = |ring: u64, _| TopSpin::flipped(ring.rotate_left(4 * random.u32(1..=2)));
    let start = (0..bench.pick(3, 13)).fold(TopSpin::SORTED, spin);
    race(bench, &Trial::new(&TopSpin, [(start, TopSpin::SORTED)]));
}

struct Plain;

impl StateSpace for Plain {
    type State = (i32, i32);
    type Action = ();
    type Cost = u32;

    #[inline]
    fn successors(&self, &(x, y): &(i32, i32), out: &mut impl Moves<Self>) {
        for next in [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)] {
            out.push((), next);
        }
    }
}

impl Informed for Plain {
    fn heuristic(&self, &(to_x, to_y): &(i32, i32)) -> impl Heuristic<Self> {
        move |&(x, y): &(i32, i32)| (x.abs_diff(to_x) + y.abs_diff(to_y)) / 2
    }
}

fn plain(bench: &mut Bench<'_>) {
    let far = bench.pick(3, 9);
    race(bench, &Trial::new(&Plain, [((0, 0), (far, far))]));
}
