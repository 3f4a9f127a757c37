//! `cargo bench`: every engine that applies to each workload, with the peers beside them.

use std::time::Duration;

use criterion::Criterion;
use statespace_benches::{Disagreement, Size, register, workloads};

fn main() -> Result<(), Disagreement> {
    // `cargo test --all-targets` runs this too, without the flag.
    let size =
        if std::env::args().any(|flag| flag == "--bench") { Size::Brief } else { Size::Small };
    let mut criterion = Criterion::default()
        .sample_size(10)
        .nresamples(5000)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(800))
        .configure_from_args();
    for workload in workloads().iter().filter(|workload| workload.section.compares_engines()) {
        register(workload, size, &mut criterion)?;
    }
    criterion.final_summary();
    Ok(())
}
