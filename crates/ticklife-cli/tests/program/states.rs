//! Rules with more than two states, through each command.

use crate::Folder;

/// A cell takes the state of the one to its west.
const DRIFT: &str = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n\
    var c={0,1,2}\nvar w=c\nvar e=c\nc,w,e,w\n@COLORS\n1 1 2 3\n2 250 128 0\n";

fn folder() -> Folder {
    let folder = Folder::with("pair.rle", "x = 2, y = 1, rule = Drift\nAB!\n");
    std::fs::create_dir(folder.path("mine")).unwrap();
    std::fs::write(folder.path("mine/Drift.rule"), DRIFT).unwrap();
    folder
}

#[test]
fn a_rule_is_found_by_option_or_by_environment() {
    let (folder, wanted) = (folder(), "#CXRLE Pos=5,0 Gen=5\nx = 2, y = 1, rule = Drift\nAB!\n");
    folder.refuses("run pair.rle", &["pair.rle, line 1", "Drift", "no .rule file"]);
    assert_eq!(folder.output("run pair.rle -n 5 --rules mine"), wanted);
    let listed = folder.command("run pair.rle -n 5").env("TICKLIFE_RULES", "mine").output().unwrap();
    assert_eq!(String::from_utf8(listed.stdout).unwrap(), wanted);
    assert_eq!(folder.json("run glider --rule Drift --rules mine -n 10^30")["bounds"]["left"], format!("1{:030}", 0));
}

#[test]
fn periods_take_states_into_account() {
    let folder = folder();
    let ship = folder.json("identify pair.rle --rules mine");
    assert_eq!((&ship["kind"], &ship["speed"]), (&"spaceship".into(), &"c orthogonal".into()));
    // The wire never changes its shape or its population.
    std::fs::write(folder.path("clock.rle"), "x = 4, y = 3, rule = WireWorld\n.BA$C2.C$.2C!").unwrap();
    assert_eq!(folder.json("identify clock.rle")["period"], "6");
}

#[test]
fn a_picture_has_the_rules_colours() {
    let folder = folder();
    assert_eq!(folder.ticklife("render pair.rle --rules mine -o pair.svg").status, Some(0));
    assert!(["#010203", "#fa8000"].iter().all(|colour| folder.read("pair.svg").contains(colour)));
}

#[test]
fn what_cannot_apply_says_so() {
    let folder = Folder::new();
    folder.refuses("search --rule /2/3", &["two states"]);
    folder.refuses("run glider --rule LifeHistory --explain 0,0", &["two states"]);
    folder.refuses("run glider --rule Bugs --engine hashlife", &["hashlife", "3x3"]);
    folder.refuses("run glider --rule Bugs --size 8", &["at least 10x10"]);
}
