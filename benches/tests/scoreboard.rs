//! The contenders agree on the small forms, and the harness notices when they do not.

use std::collections::HashSet;
use std::hint::black_box;

use statespace_benches::{
    Contender, Figures, Role, Row, Section, Settings, Workload, chart, json, markdown, measure,
    workloads,
};

#[test]
fn contenders_agree_on_every_workload() {
    let all = workloads();
    assert_eq!(all.iter().map(|workload| &workload.name).collect::<HashSet<_>>().len(), all.len());
    let measured = all.iter().map(|workload| measure(workload, &Settings::check()));
    let rows = measured.collect::<Result<Vec<_>, _>>().unwrap();
    let tables = markdown(&rows);
    for Row { workload, figures, .. } in &rows {
        let names: HashSet<_> = figures.iter().map(|figures| &figures.name).collect();
        assert_eq!(names.len(), figures.len(), "{}", workload.name);
        assert!(figures.len() > 1 || workload.section == Section::Indexing, "{}", workload.name);
        assert!(tables.contains(&workload.title), "{}", workload.name);
    }
}

fn complaint(ours: &'static [Option<f64>], peer: &'static [Option<f64>]) -> Option<String> {
    let workload = Workload::new("row", "", move |bench| {
        bench.race([
            Contender::ours("A", |record| ours.iter().for_each(|&answer| record.answer(answer))),
            Contender::peer("B", |record| peer.iter().for_each(|&answer| record.answer(answer))),
        ]);
    });
    measure(&workload, &Settings::check()).err().map(|error| error.to_string())
}

#[test]
fn answers_may_differ_only_by_rounding() {
    assert_eq!(complaint(&[Some(0.1 + 0.2), None], &[Some(0.3), None]), None);
    let message = complaint(&[None, Some(3.0)], &[None, Some(4.0)]).unwrap();
    assert!(message.starts_with("in row, the answers to query 1 disagree: B claims"), "{message}");
    assert!(complaint(&[Some(0.0)], &[None]).is_some());
    assert!(complaint(&[Some(1.0)], &[]).is_some());
}

#[test]
fn a_wrong_count_of_expansions_is_a_disagreement() {
    let workload = Workload::new("row", "", |bench| {
        bench.expect_expansions(6);
        bench.race([Contender::ours("A", |record| record.expanded(black_box(5)))]);
    });
    let error = measure(&workload, &Settings::check()).err().unwrap();
    assert_eq!(error.to_string(), "in row, A expanded 5 states instead of 6");
}

fn figures(role: Role, seconds: &[f64], heap: usize) -> Figures {
    Figures {
        name: format!("{role:?} {heap}"),
        role,
        seconds: seconds.to_vec(),
        expanded: Some(1_002_003),
        stored: None,
        peak_heap: Some(heap),
        longest_slices: Vec::new(),
    }
}

#[test]
fn reports_compare_the_fastest_of_each_side_by_medians() {
    let under = |name, section| {
        let mut workload = Workload::new(name, "a < b | c", |_| ());
        workload.section = section;
        workload
    };
    let quick = under("quick", Section::Pathfinding);
    let heavy = under("heavy", Section::Pathfinding);
    let hand = under("hand", Section::Hand);
    let row = |workload, peer| {
        let ours = [figures(Role::Ours, &[3.0], 1), figures(Role::Ours, &[9.0, 1.0, 0.5], 60)];
        let figures = ours.into_iter().chain([figures(Role::Peer, peer, 100)]).collect();
        Row { workload, set_up: 0.0, units: None, figures }
    };
    let rows = [row(&quick, &[1.0, 3.0]), row(&heavy, &[8.0]), row(&hand, &[0.25])];
    assert_eq!(rows.each_ref().map(|row| row.ratio().unwrap()), [2.0, 8.0, 4.0]);

    let board: serde_json::Value = serde_json::from_str(&json(&rows)).unwrap();
    assert_eq!(board["pathfinding"][1]["name"], "heavy");
    assert_eq!(board["pathfinding"][1]["ratio"], 8.0);
    assert!((board["geomean"].as_f64().unwrap() - 4.0).abs() < 1e-12);
    let tables = markdown(&rows);
    assert!(tables.contains("a < b \\| c") && tables.contains("1,002,003 / 1,002,003"));
    assert!(chart(&rows).contains(">a &lt; b | c<") && chart(&rows).contains(">4.00×<"));
}
