//! Something better is never replaced by something worse.

use std::fs;

use crate::{BOARD, Finished, Folder};

#[test]
fn an_unfinished_result_keeps_the_file_that_it_replaces() {
    for (command, name) in
        [("run acorn -n 5000", "a.rle"), ("search --soups 30", "a.json"), ("render acorn -n 9", "a.gif")]
    {
        let folder = Folder::with(name, "earlier");
        let stopped = folder.ticklife(&format!("{command} --timeout 0 -o {name}"));
        assert_eq!((stopped.status, folder.read(&format!("{name}.old"))), (Some(3), "earlier".into()), "{command}");
        assert!(stopped.stderr.contains(".old"), "{stopped:?}");
        // A result that is finished may replace anything.
        assert_eq!(folder.ticklife(&format!("{command} -o {name}")).status, Some(0));
        assert_eq!(folder.names().len(), 2, "{command}");
    }
}

#[test]
fn a_kept_file_is_never_replaced_or_kept_twice() {
    let folder = Folder::new();
    for contents in ["first", "second", "first"] {
        fs::remove_file(folder.path("a.rle")).ok();
        fs::write(folder.path("a.rle"), contents).unwrap();
        folder.ticklife("run acorn -n 5000 --timeout 0 -o a.rle");
    }
    assert_eq!(folder.names(), ["a.rle", "a.rle.old", "a.rle.old2"]);
    assert_eq!([folder.read("a.rle.old"), folder.read("a.rle.old2")], ["first", "second"]);
}

#[test]
fn a_run_that_goes_on_from_its_own_files_keeps_no_copy() {
    let folder = Folder::new();
    folder.output("run acorn -n 50 -o a.rle --checkpoint a.mc");
    for options in ["a.rle -o a.rle --checkpoint a.mc", "a.mc -o a.mc --checkpoint ./a.mc"] {
        assert_eq!(folder.ticklife(&format!("run {options} -n 5000 --timeout 0")).status, Some(3));
    }
    assert_eq!(folder.names(), ["a.mc", "a.rle"]);
}

#[test]
fn the_input_is_not_replaced_by_less() {
    let (two, outside) = ("x = 3, y = 1\n3o!\nx = 2, y = 1\n2o!\n", "x = 9, y = 1, rule = B3/S23:T4,4\n9o!\n");
    for (contents, command) in [
        (two, "run a.rle -o a.rle"),
        (two, "convert a.rle --pick 2 -o ./a.rle"),
        (two, "run a.rle --checkpoint a.rle"),
        (outside, "find a.rle block --remove -o a.rle"),
        ("#C a note\n3o!", "convert a.rle -o a.rle --format matrix"),
        (two, "run a --patterns . -o a.rle"),
        ("3o!", "find glider a.rle --remove -o a.rle"),
        ("# my notes\n010\n010\n", "run a.rle -o a.rle --format matrix"),
        ("3o!\n@RULE My\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n", "run a.rle --rule Life -o a.rle"),
        ("<p>My glider</p>\n<pre>x = 3, y = 1\n3o!</pre>\n", "convert a.rle -o a.rle"),
        ("3o!", "render a.rle -o a.rle --format png"),
        ("3o!", "components a.rle --object 1 -o a.rle"),
    ] {
        let folder = Folder::with("a.rle", contents);
        folder.refuses(command, &["it is the input"]);
        assert_eq!((folder.read("a.rle").as_str(), folder.names().len()), (contents, 1));
    }
    let folder = Folder::with("board.txt", BOARD);
    folder.output("run board.txt -n 3 -o board.txt");
    assert_eq!(folder.read("board.txt"), "010\n101\n000\n");
}

#[cfg(target_os = "linux")]
#[test]
fn the_input_is_known_through_standard_input() {
    let folder = Folder::with("a.rle", "3o!");
    let input = fs::File::open(folder.path("a.rle")).unwrap();
    let child = folder.command("render - -o a.rle --format png").stdin(input).spawn().unwrap();
    assert_eq!((Finished::of(child).status, folder.read("a.rle")), (Some(2), "3o!".into()));
}

#[cfg(unix)]
#[test]
fn a_file_that_another_program_adds_to_is_refused() {
    use ticklife::format::OutputFile;
    let folder = Folder::with("taken.rle", "3o!");
    let mut held = OutputFile::open(&folder.path("taken.rle")).unwrap();
    held.claim().unwrap();
    held.adopt();
    // The claim passes to the file that replaces this one.
    held.write(|_| {}, |out| out.write_all(b"2o!")).unwrap();
    for command in ["search --soups 1 -o taken.rle", "run glider --checkpoint taken.rle", "run taken.rle -o taken.rle"]
    {
        folder.refuses(command, &["another program"]);
    }
    drop(held);
    folder.output("run taken.rle -o taken.rle");

    // Of two that found no file, the second to write fails.
    let [first, second] = [(); 2].map(|()| {
        let mut file = OutputFile::open(&folder.path("new")).unwrap();
        file.claim().map(|()| file).unwrap()
    });
    first.write(|_| {}, |out| out.write_all(b"first")).unwrap();
    assert!(second.write(|_| {}, |out| out.write_all(b"second")).is_err());
    drop(first);
    second.write(|_| {}, |out| out.write_all(b"second")).unwrap();
    assert_eq!([folder.read("new"), folder.read("new.old")], ["second", "first"]);
}

#[test]
fn a_format_that_would_change_the_future_is_refused_before_the_run() {
    let folder = Folder::new();
    folder.refuses("run random:99 --rule /2/3 -n 10^30 -o a.lif", &["3 states", "RLE"]);
    folder.refuses("run random:99 --rule B013/S23 -n 1000000000001 -o a.cells", &["multiple of 2", "RLE"]);
    assert!(folder.names().is_empty());
}

#[test]
fn the_limit_on_memory_holds_for_reading_and_drawing() {
    let folder = Folder::new();
    folder.refuses("run random:20000 --memory 10M --json", &["memory"]);
    folder.refuses("render random:900 --cell 4 -n 3 --memory 10M -o a.gif", &["memory"]);
}

#[test]
fn the_limit_on_time_holds_for_reading() {
    let folder = Folder::new();
    let mut child = folder.command("run - --timeout 0").stdin(std::process::Stdio::piped()).spawn().unwrap();
    let _never_closed = child.stdin.take();
    let finished = Finished::of(child);
    assert!(finished.status == Some(2) && finished.stderr.contains("before the input had been read"), "{finished:?}");
}
