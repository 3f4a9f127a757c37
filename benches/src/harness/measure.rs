//! A workload's contenders as solvers of `search-bench`, which times and checks them.

use std::time::{Duration, Instant};

use search_bench::Answer;
use search_bench::harness::{Rounds, Solver};

use super::contender::{Contender, Record, Role};
use super::workload::{Facts, Size, Workload};

/// A quick run is repeated until a sample lasts this long.
const SAMPLE: Duration = Duration::from_millis(100);

/// How to measure.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The size of the workloads.
    pub size: Size,
    /// How often each contender is timed.
    pub rounds: usize,
    /// Whether the [extras](Role::Extra) run too.
    pub extras: bool,
    /// Runs just the contenders with this name, or in this role (`ours`, `peer`), exactly once a
    /// round and with nothing counted, so that a profiler sees nothing else.
    pub only: Option<String>,
}

impl Settings {
    /// One round of everything at the small size: enough to see that the answers agree.
    pub fn check() -> Self {
        Self { size: Size::Small, rounds: 1, extras: true, only: None }
    }

    fn admits(&self, contender: &Contender<'_>) -> bool {
        match self.only.as_deref() {
            None => self.extras || contender.role != Role::Extra,
            Some("ours") => contender.role == Role::Ours,
            Some("peer") => contender.role == Role::Peer,
            Some(name) => contender.name.eq_ignore_ascii_case(name),
        }
    }
}

/// A contender's answers differ from another's, or from what the workload states.
#[derive(Debug, thiserror::Error)]
#[error("in {workload}, {cause}")]
pub struct Disagreement {
    workload: String,
    cause: String,
}

/// One contender's measurements, each for all of the workload's queries together.
#[derive(Clone, Debug)]
pub struct Figures {
    /// The contender's name.
    pub name: String,
    /// Its role.
    pub role: Role,
    /// The seconds that a run took, in each round.
    pub seconds: Vec<f64>,
    /// The states that it expanded, if it counts them.
    pub expanded: Option<u64>,
    /// The most states that it stored at once, if it counts them.
    pub stored: Option<usize>,
    /// The peak heap of its first run, which starts with no scratch memory.
    pub peak_heap: Option<usize>,
    /// The seconds of the longest slice in each run, if it pauses.
    pub longest_slices: Vec<f64>,
}

impl Figures {
    /// The median seconds of a run.
    pub fn median(&self) -> f64 {
        median(&self.seconds)
    }
}

pub(crate) fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let last = sorted.len().saturating_sub(1);
    sorted.get(last / 2).map_or(f64::NAN, |low| low.midpoint(sorted[last.div_ceil(2)]))
}

/// A measured workload.
pub struct Row<'a> {
    /// The workload.
    pub workload: &'a Workload,
    /// The seconds spent building its data, which no contender's time includes.
    pub set_up: f64,
    /// The states or letters by which its figures are divided.
    pub units: Option<u64>,
    /// Each contender's measurements.
    pub figures: Vec<Figures>,
}

impl Row<'_> {
    /// The fastest contender in a role.
    pub fn best(&self, role: Role) -> Option<&Figures> {
        let in_role = self.figures.iter().filter(|figures| figures.role == role);
        in_role.min_by(|a, b| a.median().total_cmp(&b.median()))
    }

    /// How many times faster our best is than the best peer. Against a hand-written loop or
    /// a search with no limits, it is how many times slower.
    pub fn ratio(&self) -> Option<f64> {
        Some(self.ratio_of(self.best(Role::Ours)?, self.best(Role::Peer)?))
    }

    pub(crate) fn ratio_of(&self, ours: &Figures, peer: &Figures) -> f64 {
        let gain = peer.median() / ours.median();
        if self.workload.section.is_overhead() { gain.recip() } else { gain }
    }
}

/// Measures a workload, and checks that its contenders agree.
pub fn measure<'a>(workload: &'a Workload, settings: &Settings) -> Result<Row<'a>, Disagreement> {
    let began = Instant::now();
    let mut row = Ok(Row { workload, set_up: 0.0, units: None, figures: Vec::new() });
    workload.enter(settings.size, |mut contenders, facts| {
        let set_up = began.elapsed().as_secs_f64();
        contenders.retain(|contender| settings.admits(contender));
        let figures = race(contenders.into_iter().map(Runner::new).collect(), facts, settings);
        row = figures.map(|figures| Row { workload, set_up, units: facts.units, figures });
    });
    row.map_err(|cause| Disagreement { workload: workload.name.clone(), cause })
}

/// Checks that a workload's contenders agree, and has criterion time them.
pub fn register(
    workload: &Workload,
    size: Size,
    criterion: &mut criterion::Criterion,
) -> Result<(), Disagreement> {
    let mut result = Ok(());
    workload.enter(size, |contenders, _| {
        let mut runners: Vec<_> = contenders.into_iter().map(Runner::new).collect();
        let solvers = runners.iter_mut().collect();
        result = search_bench::harness::register(criterion, &workload.name, solvers).map(drop);
    });
    let workload = workload.name.clone();
    result.map_err(|error| Disagreement { workload, cause: error.to_string() })
}

fn race(
    mut runners: Vec<Runner<'_>>,
    facts: Facts,
    settings: &Settings,
) -> Result<Vec<Figures>, String> {
    let mut rounds = Rounds { count: settings.rounds, sample: Duration::ZERO };
    if settings.only.is_some() {
        // The first run stands for a round.
        rounds.count = rounds.count.saturating_sub(1);
        runners.iter_mut().for_each(|runner| runner.untimed = Record::timed());
    } else if settings.size == Size::Full {
        rounds.sample = SAMPLE;
    }
    let table = rounds.measure(runners.iter_mut().collect()).map_err(|error| error.to_string())?;
    let queries = table.rows().iter().map(|row| row.answers().len()).max();
    let figures = |(runner, row): (Runner<'_>, &search_bench::Row<f64>)| {
        let Runner { contender: Contender { name, role, .. }, untimed, longest_slices, .. } =
            runner;
        let Record { expanded, stored, .. } = untimed;
        match expanded.zip(facts.expansions) {
            _ if Some(row.answers().len()) != queries => Err(format!("{name} left out answers")),
            Some((made, due)) if made != due => {
                Err(format!("{name} expanded {made} states instead of {due}"))
            }
            _ => {
                let seconds = row.times().iter().map(Duration::as_secs_f64).collect();
                let peak_heap = row.peak_bytes().filter(|_| settings.only.is_none());
                Ok(Figures { name, role, seconds, expanded, stored, peak_heap, longest_slices })
            }
        }
    };
    runners.into_iter().zip(table.rows()).map(figures).collect()
}

/// A contender, with what it reported.
struct Runner<'a> {
    contender: Contender<'a>,
    untimed: Record,
    timed: Record,
    was_timed: bool,
    longest_slices: Vec<f64>,
}

impl<'a> Runner<'a> {
    fn new(contender: Contender<'a>) -> Self {
        let (untimed, timed) = (Record::untimed(), Record::timed());
        Self { contender, untimed, timed, was_timed: false, longest_slices: Vec::new() }
    }
}

impl Solver<f64> for &mut Runner<'_> {
    fn name(&self) -> String {
        self.contender.name.clone()
    }

    fn run(&mut self, is_timed: bool) -> Result<(), search_bench::Error> {
        self.was_timed = is_timed;
        if is_timed {
            self.contender.run(&mut self.timed);
            self.longest_slices.extend(self.timed.longest_slice.map(|time| time.as_secs_f64()));
        } else {
            self.contender.run(&mut self.untimed);
        }
        Ok(())
    }

    fn answers(&self) -> Vec<Answer<f64>> {
        let last = if self.was_timed { &self.timed } else { &self.untimed };
        last.answers.iter().copied().map(Answer::from).collect()
    }
}
