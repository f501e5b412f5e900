//! `identify` and `search`.

use serde_json::{Value, json};

use crate::Folder;

#[test]
fn identify_adds_to_the_summary_just_the_fields_that_apply() {
    let folder = Folder::new();
    let added = |input: &str| {
        let (mut found, summary) =
            (folder.json(&format!("identify {input}")), folder.json(&format!("convert {input}")));
        for (name, value) in summary.as_object().unwrap() {
            assert_eq!(found.as_object_mut().unwrap().remove(name).as_ref(), Some(value));
        }
        found
    };
    assert_eq!(added("diehard"), json!({"kind": "dies", "lifespan": "130", "final_population": "0"}));
    assert_eq!(
        added("lwss"),
        json!({
            "kind": "spaceship", "period": "4", "displacement": ["-2", "0"], "speed": "c/2 orthogonal", "heat": 11.0,
            "population_range": ["9", "12"], "apgcode": "xq4_6frc", "name": "lightweight spaceship",
            "census": {"xq4_6frc": 1}, "mod": "2", "symmetry": "C1",
            "period_bounds": {"left": "-2", "top": "0", "right": "4", "bottom": "4"},
            "min_rule": "B3aij/S2eik3aijnr", "max_rule": "B2kn345-a67e8/S1e234-aw5-jy6-kn78",
        })
    );
    assert_eq!(
        added("glider --size 9"),
        json!({"kind": "settles", "period": "1", "lifespan": "15", "final_population": "4", "census": {"xs4_33": 1}})
    );
    let gun = json!({"kind": "grows", "period": "30", "growth": {"cells": "5", "generations": "30"},
        "growth_code": "yl30_1_5_74055a5f5e513fd2e62fb8d6117d3f03", "emits": {"xq4_153": 1}});
    assert_eq!(added("gosper-gun"), gun);
}

#[test]
fn a_lifespan_counts_from_the_input() {
    let folder = Folder::new();
    folder.output("run diehard -n 100 -o later.rle");
    assert_eq!(folder.json("identify later.rle")["lifespan"], "30");
    assert_eq!(folder.output("identify later.rle"), "Dies at generation 130, 30 generations on\n");
}

#[test]
fn unknown_is_an_answer_unless_a_limit_on_time_cut_it_short() {
    let folder = Folder::new();
    assert_eq!(folder.output("identify acorn -n 1000"), "Unknown after 1,000 generations\n");
    let finished = folder.ticklife("identify acorn --timeout 0 --json");
    assert_eq!((finished.status, finished.stderr.as_str()), (Some(3), "note: the limit on time was reached\n"));
    let answer: Value = serde_json::from_str(&finished.stdout).unwrap();
    assert_eq!([&answer["kind"], &answer["stopped"]], ["unknown", "timeout"]);
}

#[test]
fn a_soup_opens_in_any_command_as_the_bits_of_its_hash() {
    let folder = Folder::new();
    // The SHA-256 of "abc" begins with ba78 16bf, and each row has its lowest bit leftmost.
    assert!(
        folder
            .ticklife("convert soup:abc --size 16 --format matrix")
            .stdout
            .starts_with("0001111001011101\n1111110101101000\n")
    );
    assert_ne!(folder.json("run soup:abc -n 0"), folder.json("run soup:ABC -n 0"));
    folder.refuses("run soup:", &["needs its ID"]);
    for rule in ["B3/S23", "B36/S125:T30,21"] {
        let searched = folder.json(&format!("search --seed One_ --first 7 --soups 1 --rule {rule}"));
        let identified = folder.json(&format!("identify soup:One_7 --rule {rule}"));
        assert_eq!(searched["census"], identified["census"]);
        assert_eq!(searched["longest_lived"], json!([{"soup": "One_7", "lifespan": identified["lifespan"]}]));
    }
}

#[test]
fn saved_searches_merge_into_the_whole() {
    let folder = Folder::new();
    folder.output("search --soups 20 -o a.json");
    let second = folder.output("search --first 20 --soups 10 --json -o b.json");
    assert_eq!(second, folder.read("b.json"));
    assert_eq!(
        folder.output("search --merge b.json a.json -o all.json"),
        folder.output("search --soups 30 --threads 1")
    );
    assert_eq!(folder.piping(&second, "search --merge a.json - --json").quietly(), folder.read("all.json"));

    folder.output("search --first 50 --soups 1 --rule B36/S125 -o other.json");
    folder.refuses("search --merge a.json all.json -o sum.json", &["all.json", "overlap", "ticklife_0"]);
    folder.refuses("search --merge a.json other.json", &["other.json", "B3/S23 and B36/S125"]);
    folder.refuses("search --merge a.json missing.json", &["missing.json"]);
    folder.refuses("search --merge a.json --seed x", &["--seed"]);
    assert_eq!(folder.names(), ["a.json", "all.json", "b.json", "other.json"]);
}

#[test]
fn a_saved_search_may_be_gzipped() {
    let folder = Folder::new();
    let table = folder.output("search --soups 3 -o a.json.gz");
    let packed = std::fs::read(folder.path("a.json.gz")).unwrap();
    assert_eq!(packed[..2], [0x1f, 0x8b]);
    assert_eq!(folder.output("search --merge a.json.gz"), table);
    std::fs::write(folder.path("cut.gz"), &packed[..packed.len() / 2]).unwrap();
    folder.refuses("search --merge cut.gz", &["cut.gz", "cut short"]);
}

#[test]
fn bad_searches_are_refused_before_they_start() {
    let folder = Folder::with("glider.rle", "bo$2bo$3o!");
    folder.refuses("search --merge glider.rle", &["glider.rle", "not a saved search", "line 1"]);
    folder.refuses("search --soups 1e15 -o missing/a.json", &["missing/a.json"]);
    folder.refuses("search --soups 1e30", &["below 2^63"]);
    folder.refuses("search --first -1", &["negative"]);
    folder.refuses("search --seed a\u{1b}b", &["control characters"]);
    folder.refuses("search --rule B3/S23:T8,8", &["16x16", "8x8"]);
}

#[test]
fn text_from_a_saved_search_cannot_command_the_terminal() {
    let saved = Folder::new().output("search --seed mark --soups 2 --json").replace("mark", r"\u001b[2J");
    let shown = Folder::with("saved.json", &saved).output("search --merge saved.json");
    assert!(shown.contains("[2J") && !shown.contains('\u{1b}'), "{shown}");
}

#[test]
fn a_search_that_runs_out_of_time_keeps_its_tally_and_says_how_to_go_on() {
    let folder = Folder::new();
    let finished = folder.ticklife("search --seed it's --first 5 --soups 1e15 --timeout 0.05 -o part.json");
    let soups = folder.json("search --merge part.json")["soups"].as_u64().unwrap();
    assert_eq!(finished.status, Some(3));
    let advice = format!("search --seed \"it's\" --first {} --soups {}", 5 + soups, 10u64.pow(15) - soups);
    assert!(finished.stderr.contains(&advice), "{finished:?}");
    assert_eq!(finished.stdout, folder.output(&format!("search --seed it's --first 5 --soups {soups}")));
}

#[cfg(unix)]
#[test]
fn an_interrupted_search_keeps_its_tally() {
    let folder = Folder::new();
    // A signal that comes before the search has begun ends the program at once, so each try waits longer.
    let interrupted = (0..).map(|tries| {
        let child = folder.command("search --soups 1e15 --json -o part.json").spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(100 << tries));
        crate::stopping::signal(&child, "INT");
        crate::Finished::of(child)
    });
    let finished = interrupted.take(8).find(|finished| finished.stdout.contains("xs4_33")).unwrap();
    let summary = folder.read("part.json").replace("}\n", ",\"stopped\":\"interrupt\"}\n");
    assert_eq!((finished.status, &finished.stdout), (Some(130), &summary));
    let soups = &serde_json::from_str::<Value>(&finished.stdout).unwrap()["soups"];
    assert_eq!(folder.read("part.json"), folder.output(&format!("search --soups {soups} --json")));
}

#[test]
fn a_merge_goes_on_from_the_last_saved_soup() {
    let folder = Folder::new();
    folder.output("search --seed on_ -n 20 -o a.json");
    assert_eq!(folder.json("search --merge a.json -n 10"), folder.json("search --seed on_ -n 30"));
}

#[test]
fn a_saved_search_holds_the_table_of_its_rule_file() {
    let definition = |transition: &str| {
        format!("@RULE My\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n{transition}\n")
    };
    let folder = Folder::with("My.rule", &definition("1,1,0,0,0,0"));
    folder.output("search --rule My -n 5 -o a.json");
    let whole = folder.json("search --rule My -n 9");
    std::fs::write(folder.path("My.rule"), definition("1,0,1,0,0,0")).unwrap();
    folder.refuses("search --merge a.json --rule My -n 4", &["My and My"]);
    std::fs::remove_file(folder.path("My.rule")).unwrap();
    assert_eq!(folder.json("search --merge a.json -n 4"), whole);
}

#[test]
fn only_a_path_overrules_the_inputs_own_rule() {
    let definition = |transition: &str| {
        format!("@RULE My\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n{transition}\n")
    };
    let folder = Folder::with("a.rle", &format!("x = 1, y = 1, rule = My\nA!\n{}", definition("1,0,0,0,0,2")));
    std::fs::write(folder.path("My.rule"), definition("1,0,0,0,0,0")).unwrap();
    for (options, population) in [("", "1"), (" --rules . --rule My", "1"), (" --rule My.rule", "0")] {
        assert_eq!(folder.json(&format!("run a.rle{options}"))["population"], population, "{options}");
    }
}

#[test]
fn a_search_that_is_killed_goes_on_from_its_file() {
    let folder = Folder::with("night.json", "other work");
    let mut child = folder.command("search --symmetry D2_x --soups 1e15 -o night.json").spawn().unwrap();
    while folder.read("night.json") == "other work" {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(folder.read("night.json.old"), "other work");
    let soups = folder.json("search --merge night.json")["soups"].as_u64().unwrap();
    let command = format!("search --symmetry D2_x --soups {}", soups + 50);
    let resumed = folder.ticklife(&format!("{command} -o night.json --json"));
    assert!(resumed.stderr.contains("going on after"), "{resumed:?}");
    assert_eq!((resumed.stdout, folder.names().len()), (folder.ticklife(&format!("{command} --json")).stdout, 2));
}

#[test]
fn a_search_keeps_its_symmetry_and_puts_it_in_the_commands_that_it_suggests() {
    let folder = Folder::new();
    assert!(folder.output("search --symmetry C2_4 -n 5 -o a.json").trim_end().ends_with("--symmetry C2_4"));
    assert_eq!(folder.json("search --merge a.json -n 5"), folder.json("search --symmetry C2_4 -n 10"));
    folder.refuses("search --merge a.json -n 5 --symmetry C1", &["C2_4 and C1"]);
    folder.refuses("search --symmetry C3", &["C3", "D8_4"]);
    assert_eq!(folder.json("convert soup:a --symmetry 1x256")["bounds"]["bottom"], "0");
}

#[test]
fn a_rare_find_is_announced_with_its_soup() {
    let finished = Folder::new().ticklife("search --seed race --first 25 --soups 1 --rule HighLife --json");
    assert!(
        finished.stderr.contains("zz_LINEAR; to look at it: ticklife identify soup:race25 --rule B36/S23"),
        "{finished:?}"
    );
}

#[test]
fn a_smaller_search_does_not_destroy_a_larger_one() {
    let folder = Folder::new();
    let larger = folder.output("search --soups 9 -o a.json --json");
    assert!(folder.ticklife("search --soups 5 -o a.json").stderr.contains("a.json.old"));
    assert_eq!(folder.read("a.json.old"), larger);
}
