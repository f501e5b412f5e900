//! Rules with more than two states, through each command.

use crate::Folder;

/// A cell takes the state of the one to its west.
pub const DRIFT: &str = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n\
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
    assert_eq!(folder.output("run pair.rle -n 5 --rule mine/Drift.rule"), wanted);
    assert_eq!(folder.json("run pair.rle --rule mine/Drift.rule:T8,8")["rule"], "Drift:T8,8");
    folder.refuses("run pair.rle --rule mine/WireWorld.rule", &["--rule", "no such file"]);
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
    folder.refuses("search --rule Bugs", &["3x3"]);
    folder.refuses("run glider --rule LifeHistory --explain 0,0", &["two states"]);
    folder.refuses("run glider --rule Bugs --engine hashlife", &["hashlife", "3x3"]);
    folder.refuses("run glider --rule Bugs --size 8", &["at least 10x10"]);
}

#[test]
fn a_history_pattern_is_pointed_to_its_plain_rule() {
    let folder = Folder::with("marked.rle", "x = 3, y = 3, rule = LifeHistory\n.AB$2BA$3A!");
    let said = folder.ticklife("identify marked.rle").stderr;
    assert!(said.contains("dead cells") && said.contains("--rule Life "), "{said}");
    assert_eq!(folder.json("identify marked.rle --rule Life")["name"], "glider");
    assert!(folder.ticklife("identify marked.rle --rule B36/S23History").stderr.contains("--rule B36/S23 "));
}

#[test]
fn frames_that_would_lose_states_are_refused() {
    let folder = folder();
    folder.refuses("run pair.rle --rules mine -n 3 --every 1 --format cells", &["3 states"]);
    folder.output("run glider --rule HighLife -n 3 --every 1 --format cells");
}

#[test]
fn a_rule_file_of_two_states_can_be_searched_and_merged() {
    let folder = folder();
    let lonely = "@RULE Lonely\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,0\n";
    std::fs::write(folder.path("mine/Lonely.rule"), lonely).unwrap();
    let table = folder.output("search --rule Lonely --rules mine --soups 2 -o a.json");
    assert!(table.starts_with("2 soups under Lonely"), "{table}");
    assert_eq!(folder.output("search --rule mine/Lonely.rule --soups 2"), table);
    assert_eq!(folder.output("search --merge a.json --rules mine"), table);
}
