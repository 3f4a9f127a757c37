//! The heap count covers the whole process, so this test has one to itself.

use std::hint::black_box;

use statespace_benches::{Contender, CountingAllocator, Settings, Workload, measure};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[test]
fn the_peak_counts_kept_memory_and_not_the_set_up() {
    let workload = Workload::new("row", "", |bench| {
        let _data = black_box(vec![1_u8; 9_000_000]);
        let mut kept = Vec::<u8>::new();
        bench.race([Contender::ours("A", |_| {
            kept.reserve_exact(500_000);
            kept.reserve_exact(1_000_000);
            (0..3).for_each(|_| drop(black_box(vec![0_u8; 2_000_000])));
        })]);
    });
    let peak = measure(&workload, &Settings::check()).unwrap().figures[0].peak_heap.unwrap();
    assert!(peak.abs_diff(3_000_000) < 10_000, "{peak}");
}
