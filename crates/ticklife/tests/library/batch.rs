//! Many boards at once give what each gives alone.

use ticklife::format::Document;
use ticklife::{Bounds, Control, Error, Pattern, Rule, Settings, Topology, Universe, step_boards};

fn stepped(boards: &[u8], grid: Topology, rules: &[Rule], generations: u64) -> Result<Vec<u8>, Error> {
    let (mut next, settings) = (vec![9; boards.len()], Settings::default());
    step_boards(boards, &mut next, grid, rules, &generations.into(), &settings, Control::default()).map(|()| next)
}

fn alone(board: &[u8], grid: Topology, rule: &Rule, generations: u64) -> Vec<u8> {
    let mut document = Document::from_array(grid.width().unwrap() as usize, board, rule.clone()).unwrap();
    document.place(Some(grid), None, None).unwrap();
    let mut universe = Universe::from_document(document).unwrap();
    universe.advance(generations).unwrap();
    universe.to_document().to_array(&grid.bounds().unwrap()).unwrap()
}

fn noise(cells: u32) -> Vec<u8> {
    Pattern::random(cells, 1, 0.4, cells.into()).unwrap().to_array(&Bounds::new(0, 0, cells - 1, 0)).unwrap()
}

#[test]
fn boards_of_any_shape_and_number_match_a_universe_under_each_kind_of_circuit() {
    let names =
        ["B3/S23", "B36/S125", "B2n3/S23-q", "B2-a/S12H|B3/S23H", "W110", "B013/S23", "B0123478/S34678", "/2/3"];
    let rules = Vec::from_iter(names.iter().filter_map(|name| Rule::from_notation(name).ok()));
    assert!(rules.len() >= 7);
    for (width, height, count) in [(1, 1, 9), (2, 5, 300), (32, 32, 70), (33, 3, 17), (67, 8, 1), (5, 130, 41)] {
        let (boards, area) = (noise(width * height * count), (width * height) as usize);
        for (rule, generations) in rules.iter().flat_map(|rule| [0, 1, 6].map(|generations| (rule, generations))) {
            let grids = [Topology::torus(width, height), Topology::board(width, height)].map(Result::unwrap);
            for &grid in &grids[..if rule.has_b0() { 1 } else { 2 }] {
                let expected =
                    Vec::from_iter(boards.chunks(area).flat_map(|board| alone(board, grid, rule, generations)));
                let found = stepped(&boards, grid, std::slice::from_ref(rule), generations).unwrap();
                assert!(found == expected, "{count} of {rule}:{grid} for {generations}");
            }
        }
    }
}

#[test]
fn each_board_may_have_its_own_rule_and_a_far_future() {
    let (boards, grid) = (noise(64 * 30), Topology::torus(8, 8).unwrap());
    let rules =
        Vec::from_iter(["B3/S23", "B2/S", "Critters"].iter().cycle().take(30).map(|name| name.parse().unwrap()));
    for (generations, count) in [(3, 30), (1 << 40, 1)] {
        let each =
            boards.chunks(64).zip(&rules).take(count).flat_map(|(board, rule)| alone(board, grid, rule, generations));
        assert_eq!(stepped(&boards[..64 * count], grid, &rules[..count], generations).unwrap(), Vec::from_iter(each));
    }
}

#[test]
fn what_does_not_fit_is_refused() {
    let (life, board) = ([Rule::default()], Topology::board(2, 2).unwrap());
    assert_eq!(stepped(&[], board, &life, 1), Ok(Vec::new()));
    assert!(stepped(&[0; 5], board, &life, 1).is_err() && stepped(&[0; 4], Topology::plane(), &life, 1).is_err());
    assert!(stepped(&[0; 12], board, &[Rule::default(), Rule::default()], 1).is_err());
    assert!(stepped(&[0; 4], board, &["B0/S8".parse().unwrap()], 1).is_err());
    assert_eq!(stepped(&[0, 0, 0, 3], board, &["/2/3".parse().unwrap()], 1), Err(Error::NoSuchState(3)));
}
