//! Running a workload's contenders in turn, and checking that they agree.

use std::time::{Duration, Instant};

use super::contender::{Contender, Record, Role};
use super::heap::peak_during;
use super::workload::{Facts, Size, Workload};

/// A quick run is repeated until a sample lasts this long.
const SAMPLE: Duration = Duration::from_millis(100);

/// Sums of floats differ with the order of their terms.
const TOLERANCE: f64 = 1e-9;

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

/// A contender's answer differs from the first contender's, or from what the workload states.
#[derive(Debug, thiserror::Error)]
#[error("in {workload}, {contender} {cause}")]
pub struct Disagreement {
    workload: String,
    contender: String,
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

/// Measures a workload.
///
/// Each contender first runs untimed, to count its heap and expansions and to warm it up. Then
/// they take turns, and the turn to go first rotates. Every sample's answers are checked.
pub fn measure<'a>(workload: &'a Workload, settings: &Settings) -> Result<Row<'a>, Disagreement> {
    let began = Instant::now();
    let mut row = Ok(Row { workload, set_up: 0.0, units: None, figures: Vec::new() });
    workload.enter(settings.size, |mut contenders, facts| {
        let set_up = began.elapsed().as_secs_f64();
        contenders.retain(|contender| settings.admits(contender));
        let mut judge = Judge { workload, facts, first: None };
        let figures = race(&mut contenders, &mut judge, settings);
        row = figures.map(|figures| Row { workload, set_up, units: facts.units, figures });
    });
    row
}

fn race(
    contenders: &mut [Contender<'_>],
    judge: &mut Judge<'_>,
    settings: &Settings,
) -> Result<Vec<Figures>, Disagreement> {
    let mut all = Vec::new();
    for contender in contenders.iter_mut() {
        let (mut record, mut peak_heap) = (Record::untimed(), None);
        if settings.only.is_none() {
            peak_heap = Some(peak_during(|| contender.run(&mut record)));
            judge.check(contender, &record)?;
        }
        all.push(Figures {
            name: contender.name.clone(),
            role: contender.role,
            seconds: Vec::new(),
            expanded: record.expanded,
            stored: record.stored,
            peak_heap,
            longest_slices: Vec::new(),
        });
    }
    let is_repeated = settings.only.is_none() && settings.size == Size::Full;
    let mut record = Record::timed();
    for round in 0..settings.rounds {
        for turn in 0..contenders.len() {
            let at = (round + turn) % contenders.len();
            let (began, mut runs) = (Instant::now(), 0.0);
            while runs == 0.0 || is_repeated && began.elapsed() < SAMPLE {
                contenders[at].run(&mut record);
                all[at].longest_slices.extend(record.longest_slice.map(|time| time.as_secs_f64()));
                runs += 1.0;
            }
            all[at].seconds.push(began.elapsed().as_secs_f64() / runs);
            judge.check(&contenders[at], &record)?;
        }
    }
    Ok(all)
}

/// Holds each run to the answers of the first.
struct Judge<'a> {
    workload: &'a Workload,
    facts: Facts,
    first: Option<(String, Vec<Option<f64>>)>,
}

impl Judge<'_> {
    fn check(&mut self, contender: &Contender<'_>, record: &Record) -> Result<(), Disagreement> {
        let answers = &record.answers;
        let (first, expected) =
            self.first.get_or_insert_with(|| (contender.name.clone(), answers.clone()));
        let differs = |(a, b): (&Option<f64>, &Option<f64>)| match a.zip(*b) {
            Some((a, b)) => (a - b).abs() > TOLERANCE * a.abs(),
            None => a != b,
        };
        let cause = if answers.len() != expected.len() {
            format!("gave {} answers and {first} gave {}", answers.len(), expected.len())
        } else if let Some(at) = answers.iter().zip(&*expected).position(differs) {
            format!(
                "answered query {at} with {:?} and {first} with {:?}",
                answers[at], expected[at]
            )
        } else if let Some((made, due)) = record.expanded.zip(self.facts.expansions)
            && made != due
        {
            format!("expanded {made} states instead of {due}")
        } else {
            return Ok(());
        };
        let (workload, contender) = (self.workload.name.clone(), contender.name.clone());
        Err(Disagreement { workload, contender, cause })
    }
}
