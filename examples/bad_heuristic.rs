//! A heuristic that overestimates makes A* return a path that costs too much, and nothing in the
//! search shows it. The checker does.

use search_core::{AStar, Checker, Query, Rule, space_from_fn};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Stairs up to floor 10, and a lift from the basement.
    let tower = space_from_fn(|&floor: &u32, out| {
        if floor < 10 {
            out.push("up", floor + 1);
        }
        match floor {
            0 => out.push_weighted("lift", 10, 2),
            _ => out.push("down", floor - 1),
        }
    });
    let cost_with = |heuristic: fn(&u32) -> u32| {
        let outcome = AStar::new().search(&tower, Query::new(1, 10).heuristic(heuristic));
        outcome.map(|outcome| outcome.path().map(|path| path.cost()))
    };

    // Counting the floors left looks safe, but forgets the lift.
    let floors_left = |floor: &u32| 10 - floor;
    assert_eq!(cost_with(floors_left)?, Some(9));
    let report = Checker::new(&tower, 1).target(10).heuristic(floors_left).check().unwrap_err();
    println!("{report}");
    assert!(report.breaks(Rule::Overestimate));

    let stairs_or_lift = |floor: &u32| (10 - floor).min(floor + 2);
    let report = Checker::new(&tower, 1).target(10).heuristic(stairs_or_lift).check()?;
    println!("{report}");
    assert!(report.is_whole());
    assert_eq!(cost_with(stairs_or_lift)?, Some(3));
    Ok(())
}
