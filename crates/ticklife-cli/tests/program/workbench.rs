//! `components`, `find`, `collide`, `predecessor` and the map of periods.

use serde_json::{Value, json};

use crate::Folder;

fn status_and_json(folder: &Folder, arguments: &str) -> (Option<i32>, Value) {
    let finished = folder.ticklife(&format!("{arguments} --json"));
    (finished.status, serde_json::from_str(&finished.stdout).unwrap())
}

#[test]
fn a_component_is_written_in_its_place() {
    let folder = Folder::with("two.rle", "#CXRLE Pos=5,7 Gen=3\nx = 0, y = 0\n2o5bo$2o4b3o$6bo!");
    let listed = &folder.json("components two.rle")["components"];
    assert_eq!(
        (&listed[0]["name"], &listed[1]["kind"], listed[1].get("apgcode")),
        (&json!("block"), &json!("active"), None)
    );
    assert_eq!(listed[1]["rle"], folder.output("components two.rle --object 2"));
    assert!(folder.output("components two.rle --object 2").starts_with("#CXRLE Pos=11,7 Gen=3"));
    folder.refuses("components two.rle --object 3", &["no object 3", "2 objects"]);
    folder.refuses("components two.rle -o out.rle", &["--object"]);
}

#[test]
fn finding_nothing_is_status_1_and_changes_nothing() {
    let folder = Folder::new();
    let (status, answer) = status_and_json(&folder, "find pulsar block");
    assert_eq!((status, &answer["count"], &answer["matches"]), (Some(1), &json!("0"), &json!([])));
    let removed = folder.ticklife("find pulsar block --remove");
    assert_eq!((removed.status, removed.stdout), (Some(1), folder.output("convert pulsar")));
    folder.refuses("find - -", &["standard input"]);
    folder.refuses("find pulsar missing.rle", &["missing.rle"]);
}

#[test]
fn a_synthesis_pipes_into_identify() {
    let folder = Folder::new();
    let synthesis = folder.ticklife("collide --makes eater").stdout;
    let answer: Value = serde_json::from_str(&folder.piping(&synthesis, "identify - --json").quietly()).unwrap();
    assert_eq!(answer["census"], json!({"xs7_178c": 1}));
    let (status, answer) = status_and_json(&folder, "collide --makes tub");
    assert_eq!((status, &answer["collisions"], &answer["results"]), (Some(1), &json!(71), &json!([])));
    folder.refuses("collide --rule B2/S", &["glider"]);
    folder.refuses("collide --gliders 4", &["2 or 3"]);
}

#[test]
fn each_verdict_on_a_predecessor_has_its_status() {
    let folder = Folder::new();
    for (arguments, status, verdict) in [
        ("blinker --fewest", 0, "found"),
        ("blinker --margin 0", 1, "none-within-margin"),
        ("xs4_252 --rule B/S8", 1, "none"),
        ("random:60x60 -n 4 --timeout 0", 3, "unknown"),
    ] {
        let (got, answer) = status_and_json(&folder, &format!("predecessor {arguments}"));
        assert_eq!(
            (got, &answer["verdict"], answer.get("rle").is_some()),
            (Some(status), &json!(verdict), status == 0)
        );
    }
    folder.refuses("predecessor blinker --rule 345/2/4", &["two states"]);
}

#[test]
fn a_map_of_periods_has_a_colour_and_a_label_for_each() {
    let folder = Folder::new();
    let map = folder.output("render pentadecathlon --periods --format svg -o -");
    assert!(map.contains(">p15<") && !map.contains(">p1<"), "{map}");
    let map = folder.output("render blinker --periods --format svg -o -");
    assert!(map.contains(">p1<") && map.contains(">p2<"), "{map}");
    folder.refuses("render glider --periods -o map.png", &["oscillator"]);
}
