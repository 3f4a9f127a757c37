//! Every published optimum of the tours and the knapsacks is reached and proved.

use search_core::{AStar, Beam, BranchAndBound, Error, Outcome, Query, weighted_space_from_fn};

use crate::{read, rows};

fn numbers(file: &str) -> Vec<u32> {
    read(file).split_whitespace().map(|number| number.parse().unwrap()).collect()
}

fn assert_proved<T, A>(outcome: Result<Outcome<T, A, u32>, Error>, row: &[String]) {
    let Outcome::Found { path, optimal: true, .. } = outcome.unwrap() else {
        panic!("{} is not proved", row[0]);
    };
    assert_eq!(path.cost().to_string(), row[1], "{}", row[0]);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Tour {
    unvisited: u128,
    at: usize,
    time: u32,
}

fn members(set: u128) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(set), |set| Some(set & set.wrapping_sub(1)))
        .take_while(|&set| set != 0)
        .map(|set| set.trailing_zeros() as usize)
}

/// Floyd and Warshall's algorithm. Rounding can make a detour quicker than the direct road.
fn quickest_times(roads: &[&[u32]]) -> Vec<Vec<u32>> {
    let mut times = Vec::from_iter(roads.iter().map(|row| row.to_vec()));
    for via in 0..roads.len() {
        for from in 0..roads.len() {
            for to in 0..roads.len() {
                times[from][to] = times[from][to].min(times[from][via] + times[via][to]);
            }
        }
    }
    times
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn tours_with_time_windows() {
    for row in rows("tsptw/optima.tsv") {
        let numbers = numbers(&format!("tsptw/{}", row[0]));
        let places = numbers[0] as usize;
        let (roads, windows) = numbers[1..].split_at(places * places);
        let (roads, windows) = (Vec::from_iter(roads.chunks(places)), windows.as_chunks::<2>().0);
        let quickest = quickest_times(&roads);
        let into = |to| (0..places).filter(|&from| from != to).map(|from| roads[from][to]).min();
        let shortest_into = Vec::from_iter((0..places).filter_map(into));

        let tours = weighted_space_from_fn(|tour: &Tour, out| {
            for to in members(if tour.unvisited == 1 { 1 } else { tour.unvisited & !1 }) {
                let road = roads[tour.at][to];
                let time = (tour.time + road).max(windows[to][0]);
                if members(tour.unvisited).all(|it| time + quickest[to][it] <= windows[it][1]) {
                    let unvisited = tour.unvisited ^ 1 << to;
                    out.push_weighted(to, Tour { unvisited, at: to, time }, road);
                }
            }
        });
        let query = || {
            Query::from_start(Tour { unvisited: (1 << places) - 1, at: 0, time: 0 })
                .goal(|tour| tour.unvisited == 0)
                .heuristic(|tour| members(tour.unvisited).map(|to| shortest_into[to]).sum())
                .dominance(|tour| (tour.unvisited, tour.at), |a, b| a.time <= b.time)
        };
        assert_proved(AStar::new().search(&tours, query()), &row);
        assert_proved(Beam::new().search(&tours, query()), &row);
    }
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn knapsacks() {
    for row in rows("knapsack/optima.tsv") {
        let numbers = numbers(&format!("knapsack/{}", row[0]));
        let (count, capacity) = (numbers[0] as usize, numbers[1]);
        let mut items = numbers[2..].as_chunks::<2>().0[..count].to_vec();
        items.sort_by(|[a, a_weight], [b, b_weight]| (b * a_weight).cmp(&(a * b_weight)));

        let choices = weighted_space_from_fn(|&(item, room): &(usize, u32), out| {
            let Some(&[profit, weight]) = items.get(item) else { return };
            if weight <= room {
                out.push_weighted(true, (item + 1, room - weight), profit);
            }
            out.push_weighted(false, (item + 1, room), 0);
        });
        // Dantzig's bound: whole items while they fit, and then a part of one.
        let bound = |&(item, mut room): &(usize, u32)| {
            let mut most = 0;
            for &[profit, weight] in &items[item..] {
                if weight > room {
                    return most + profit * room / weight;
                }
                (most, room) = (most + profit, room - weight);
            }
            most
        };
        let query = || {
            Query::from_start((0, capacity))
                .goal(|_| true)
                .maximize(bound)
                .dominance(|state| state.0, |a, b| a.1 >= b.1)
        };
        assert_proved(AStar::new().search(&choices, query()), &row);
        assert_proved(Beam::new().search(&choices, query()), &row);
        assert_proved(BranchAndBound::new().search(&choices, query()), &row);
    }
}
