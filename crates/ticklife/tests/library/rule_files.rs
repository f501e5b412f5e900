//! What the tables and trees of `.rule` files mean, and how a faulty one is refused.

use ticklife::{Pattern, Rule, Topology, Universe};

fn table(neighbourhood: &str, symmetries: &str, body: &str) -> String {
    format!("@RULE Trial\n@TABLE\nn_states:4\nneighborhood:{neighbourhood}\nsymmetries:{symmetries}\n{body}")
}

/// The next state of the middle cell of nine.
fn next(definition: &str, cells: [u8; 9]) -> u8 {
    let rule = Rule::from_definition(definition).unwrap();
    let mut universe = Universe::new(Pattern::from_array(3, &cells), rule, Topology::board(9, 9).unwrap()).unwrap();
    universe.advance(1).unwrap();
    universe.get(1, 1)
}

#[test]
fn bound_values_are_tried_before_symmetries() {
    let definition = table("vonNeumann", "rotate4", "var a={2,1}\nvar b={1,2}\n0,a,0,b,0,a");
    for cells in [[0, 1, 0, 0, 0, 0, 0, 2, 0], [0, 2, 0, 0, 0, 0, 0, 1, 0]] {
        assert_eq!(next(&definition, cells), 2);
    }
}

#[test]
fn the_first_name_varies_fastest() {
    // Both a = 1, b = 2 and a = 2, b = 1 fit, and the second comes first.
    let definition = table("vonNeumann", "rotate4", "var a={1,2}\nvar b={1,2}\n0,a,b,a,b,a");
    assert_eq!(next(&definition, [0, 1, 0, 2, 0, 2, 0, 1, 0]), 2);
}

#[test]
fn each_symmetry_gives_its_own_arrangements() {
    let cases = [
        ("Moore", "0,1,2,0,0,0,0,0,0,3", &[("none", 1), ("reflect_horizontal", 2), ("rotate4", 4)][..]),
        ("Moore", "0120000003", &[("rotate8", 8), ("rotate4reflect", 8), ("rotate8reflect", 16), ("permute", 56)]),
        ("hexagonal", "0 1 2 0 0 0 0 3", &[("rotate2", 2), ("rotate3", 3), ("rotate6", 6), ("rotate6reflect", 12)]),
        ("oneDimensional", "0,1,2,3 # a comment", &[("none", 1), ("reflect", 2), ("permute", 2)]),
    ];
    for (neighbourhood, transition, symmetries) in cases {
        for &(symmetry, count) in symmetries {
            let places = (0..81).map(|pair| (pair / 9, pair % 9)).filter(|&(a, b)| a != b && a != 4 && b != 4);
            let cells = |(a, b)| std::array::from_fn(|place| u8::from(place == a) + 2 * u8::from(place == b));
            let definition = table(neighbourhood, symmetry, transition);
            assert_eq!(places.filter(|&pair| next(&definition, cells(pair)) == 3).count(), count, "{symmetry}");
        }
    }
}

#[test]
fn a_tree_branches_in_its_own_order() {
    // The new state is that of the second branch, which is to the west.
    let nodes = "1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 5\n5 6 6\n";
    let definition = format!("@RULE Trial\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=8\n{nodes}");
    assert_eq!(
        [1, 3, 4, 5, 7].map(|live| next(&definition, std::array::from_fn(|at| (at == live).into()))),
        [0, 1, 0, 0, 0]
    );
}

#[test]
fn a_faulty_file_gives_its_line() {
    let tree = |body: &str| format!("@RULE Trial\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n{body}");
    let cases = [
        (table("Margolus", "none", ""), "line 4: the neighborhood must be"),
        (table("vonNeumann", "rotate8", ""), "line 5: vonNeumann has the symmetries"),
        (table("vonNeumann", "none", "\n0,1,1,1"), "line 7: a transition has 6 entries, and this has 4"),
        (table("vonNeumann", "none", "0,1,1,1,q,1"), "line 6: \"q\" is neither"),
        (table("vonNeumann", "none", "0,{1,2},1,1,1,1"), "line 6: a set needs a name"),
        (table("vonNeumann", "none", "var a={1,4}"), "line 6: the rule has no state 4"),
        (table("vonNeumann", "none", "var a={1,2}\n0,1,1,1,1,a"), "line 7: the new state \"a\" must be among"),
        ("@RULE Trial\n@TABLE\nn_states:2\n0,1,1,1,1,1".into(), "line 4: neighborhood must come first"),
        ("@RULE Trial\n@COLORS\n1 0 0 0".into(), "line 1: it has neither"),
        (tree("1 0 2"), "line 6: the rule has no state 2"),
        (tree("1 0 1\n3 0 0"), "line 7: node 0 is not"),
        (tree("1 0 1"), "line 5: num_nodes is"),
        (tree("1 0 1\n2 0 0"), "line 7: the last node must be of level 5"),
    ];
    for (definition, words) in cases {
        let message = Rule::from_definition(&definition).expect_err(words).to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn filling_empty_space_needs_a_bounded_grid() {
    let definition = table("vonNeumann", "none", "0,0,0,0,0,2");
    assert_eq!(next(&definition, [0; 9]), 2);
    let refusal = Universe::new(Pattern::default(), Rule::from_definition(&definition).unwrap(), Topology::plane());
    assert!(refusal.unwrap_err().to_string().contains("bounded grid"));
}

#[test]
fn colours_come_by_state_or_as_a_gradient() {
    let definition =
        table("Moore", "none", "@COLORS\n0 1 2 3 dark\n0 0 0 200 100 0\n3 9 9 9\n77 1 1 1\n@ICONS\n1 5 5 5");
    let colours = Rule::from_definition(&definition).unwrap().colours();
    assert_eq!(colours.unwrap(), [[1, 2, 3], [0, 0, 0], [100, 50, 0], [9, 9, 9]]);
    assert_eq!(Rule::default().colours(), None);
}
