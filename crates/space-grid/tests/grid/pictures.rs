//! Pictures, read back by an XML parser.

use std::collections::BTreeSet;

use roxmltree::{Document, Node};
use search_core::{AStar, Bfs, BidirectionalBfs, Limits, Query};
use space_grid::{Cell, Grid, Map, Movement, Picture, Recorder, Terrain};

/// The cells that a path element's horizontal strokes cover.
fn covered(path: Node<'_, '_>) -> BTreeSet<Cell> {
    let (mut x, mut y, mut cells) = (0.0, 0.0, BTreeSet::new());
    for stroke in path.attribute("d").unwrap().split(['M', 'm']).skip(1) {
        let numbers: Vec<f64> = stroke.split([' ', 'h']).map(|n| n.parse().unwrap()).collect();
        (x, y) = (x + numbers[0], y + numbers[1]);
        for _ in 0..numbers[2] as usize {
            cells.insert(Cell::new((x + 0.5) as u16, y as u16));
            x += 1.0;
        }
    }
    cells
}

fn texts(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.filter_map(|node| node.text().map(String::from)).collect()
}

#[test]
fn the_picture_shows_the_walls_the_expanded_cells_and_the_path() {
    let map = Map::parse(&"..#.....\n#S#.#.G#\n....#...".into(), Movement::FourWay).unwrap();
    let (grid, (start, target)) = (map.grid(), map.ends(None, None).unwrap());
    let recorder = Recorder::new(grid);
    let outcome = Bfs::new().search(&recorder, Query::new(start, target)).unwrap();
    let svg = Picture::new(grid, start, target).add_panel("BFS", &recorder, &outcome).to_string();

    let cells = || (0..8).flat_map(|x| (0..3).map(move |y| Cell::new(x, y)));
    let walls: BTreeSet<_> = cells().filter(|&c| grid.get(c) == Some(Terrain::Wall)).collect();
    let expanded: BTreeSet<_> = cells().filter(|&cell| recorder.is_expanded(cell)).collect();
    assert!(expanded.contains(&Cell::new(0, 0)) && !expanded.contains(&Cell::new(7, 2)));

    let document = Document::parse(&svg).unwrap();
    let strokes: Vec<_> = document.descendants().filter(|n| n.has_attribute("stroke")).collect();
    assert_eq!(covered(strokes[0]), walls);
    assert_eq!(&covered(strokes[1]) - &walls, expanded);
    assert!(strokes[2].attribute("d").unwrap().starts_with("M1,1 1,2 3,2 3,0 "));
    assert!(strokes[2].attribute("d").unwrap().ends_with(" 6,1"));
}

#[test]
fn captions_stay_text_and_tell_the_outcome() {
    let map = Map::parse(&"S...#G".into(), Movement::FourWay).unwrap();
    let (grid, (start, target)) = (map.grid(), map.ends(None, None).unwrap());
    let mut picture = Picture::new(grid, start, target);
    assert!(texts(&picture.to_string()).contains(&"wall".into()));
    for (title, limits) in [("<b>&\u{1}é", Limits::none()), ("2", Limits::none().max_expansions(2))]
    {
        let recorder = Recorder::new(grid);
        let outcome = AStar::new().search(&recorder, Query::new(start, target).limits(limits));
        picture.add_panel(title, &recorder, &outcome.unwrap());
    }
    let expected = ["<b>& é", "unreachable, 4 expanded", "2", "stopped, 2 expanded"];
    assert_eq!(texts(&picture.to_string())[..4], expected);
}

#[test]
fn a_large_noisy_map_is_drawn_once_and_compactly() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (start, target) = (Cell::new(5, 5), Cell::new(500, 500));
    let noise = |cell| match rng.u8(..10) {
        0 if cell != start && cell != target => Terrain::Wall,
        _ => Terrain::OPEN,
    };
    let grid = Grid::from_fn(512, 512, Movement::EightWay, noise).unwrap();
    let recorder = Recorder::new(&grid);
    let outcome = BidirectionalBfs::new().search(&recorder, Query::new(start, target)).unwrap();
    let mut picture = Picture::new(&grid, start, target);
    for _ in 0..4 {
        picture.add_panel("both ways", &recorder, &outcome);
    }
    let svg = picture.to_string();
    assert!(texts(&svg).contains(&"expanded backward".into()));
    assert!(svg.len() < 250_000, "{} bytes", svg.len());
}

#[test]
fn a_field_has_an_arrow_for_each_cell_that_moves_on() {
    let grid = Map::parse(&"...\n.#.".into(), Movement::FourWay).unwrap().into_grid();
    let (start, target) = (Cell::new(0, 1), Cell::new(2, 1));
    let field = space_grid::Pathfinder::new(grid.clone()).flow_field([target]).unwrap();
    let svg = Picture::new(&grid, start, target).add_field("<field>", &field).to_string();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let shapes: Vec<_> = document.descendants().filter_map(|node| node.attribute("d")).collect();
    let arrows = shapes.iter().find(|shape| shape.matches('M').count() == 4).unwrap();
    let tips: Vec<_> = arrows.split(' ').skip(1).step_by(2).collect();
    assert_eq!(tips, ["0.20,0.00", "1.20,0.00", "2.00,0.20", "0.00,0.80"]);
    assert!(shapes.contains(&"M0,1 0,0 2,0 2,1") && svg.contains("5 cells"));
}

#[test]
fn a_pathfinder_records_its_jump_points_and_waypoints_are_drawn() {
    let grid = Map::parse(&".#.\n...".into(), Movement::CutCorners).unwrap().into_grid();
    let (start, target, recorder) = (Cell::new(0, 0), Cell::new(2, 0), Recorder::new(&grid));
    let mut finder = space_grid::Pathfinder::new(grid.clone());
    let outcome = finder.search_recorded(start, target, Default::default(), &recorder).unwrap();
    assert!(recorder.is_expanded(Cell::new(1, 1)) && !recorder.is_expanded(Cell::new(0, 1)));
    let mut picture = Picture::new(&grid, start, target);
    picture
        .add_panel("JPS", &recorder, &outcome)
        .add_waypoints(&grid.smooth(outcome.path().unwrap()));
    assert!(picture.to_string().contains("waypoints"));
}
