//! `cargo bench`: every engine that applies to each workload, with the peers beside them.

use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use statespace_benches::{Record, Size, workloads};

fn main() {
    // `cargo test --all-targets` runs this too, without the flag.
    let size =
        if std::env::args().any(|flag| flag == "--bench") { Size::Brief } else { Size::Small };
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1500))
        .configure_from_args();
    for workload in workloads().iter().filter(|workload| workload.section.compares_engines()) {
        let mut group = criterion.benchmark_group(&workload.name);
        group.sampling_mode(SamplingMode::Flat);
        workload.enter(size, |contenders, _| {
            for mut contender in contenders {
                let mut record = Record::timed();
                group.bench_function(contender.name.clone(), |bencher| {
                    bencher.iter(|| contender.run(&mut record));
                });
            }
        });
        group.finish();
    }
    criterion.final_summary();
}
