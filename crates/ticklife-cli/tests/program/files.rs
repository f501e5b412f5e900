//! What `-o` does to files, links, devices and pipes.

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, symlink};
use std::process::Command;

use crate::{Finished, Folder};

/// Three cells whose picture would have 10^12.
const SPARSE: &str = "x = 0, y = 0\n2o1000000$1000000bo!";

#[test]
fn a_file_is_replaced_in_one_step_and_keeps_its_permissions() {
    let folder = Folder::with("out.rle", "old");
    fs::set_permissions(folder.path("out.rle"), Permissions::from_mode(0o640)).unwrap();
    let reader = File::open(folder.path("out.rle")).unwrap();
    folder.output("run glider -o out.rle");
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
    assert_eq!(folder.read("out.rle"), folder.output("run glider"));
    assert_eq!(fs::metadata(folder.path("out.rle")).unwrap().mode() & 0o777, 0o640);
    assert_eq!(folder.names(), ["out.rle"]);
}

#[test]
fn a_new_file_has_the_usual_permissions() {
    let folder = Folder::with("usual", "");
    folder.output("run glider -o new.rle");
    let mode = |name| fs::metadata(folder.path(name)).unwrap().mode();
    assert_eq!(mode("new.rle"), mode("usual"));
}

#[test]
fn a_failure_leaves_the_old_file() {
    let folder = Folder::with("out.cells", "old");
    fs::write(folder.path("sparse"), SPARSE).unwrap();
    folder.refuses("run missing -o out.cells", &["missing"]);
    folder.refuses("run sparse -n 0 -o out.cells", &["out.cells"]);
    folder.refuses("convert sparse -o new.cells.gz", &["new.cells.gz"]);
    assert_eq!((folder.read("out.cells"), folder.names()), ("old".into(), vec!["out.cells".into(), "sparse".into()]));
}

#[test]
fn a_link_is_followed_even_to_a_file_that_does_not_exist_yet() {
    let folder = Folder::new();
    fs::create_dir(folder.path("inner")).unwrap();
    symlink("inner/second", folder.path("first.rle")).unwrap();
    symlink("real", folder.path("inner/second")).unwrap();
    for input in ["glider", "acorn"] {
        folder.output(&format!("run {input} -o first.rle"));
        assert_eq!(folder.read("inner/real"), folder.output(&format!("run {input}")));
        assert!(folder.path("first.rle").is_symlink() && folder.path("inner/second").is_symlink());
    }
}

#[test]
fn a_named_pipe_is_written_to_and_not_replaced() {
    let folder = Folder::new();
    assert!(Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
    let child = folder.command("run glider -o pipe").spawn().unwrap();
    assert_eq!(folder.read("pipe"), folder.output("run glider"));
    Finished::of(child).quietly();
    assert!(fs::metadata(folder.path("pipe")).unwrap().file_type().is_fifo());
}

#[test]
fn standard_output_by_name_is_appended_to() {
    let folder = Folder::with("log", "earlier\n");
    let log = File::options().append(true).open(folder.path("log")).unwrap();
    Finished::of(folder.command("run glider -o /dev/fd/1").stdout(log).spawn().unwrap()).quietly();
    assert_eq!(folder.read("log"), format!("earlier\n{}", folder.output("run glider")));
}

#[test]
fn an_unwritable_file_is_found_before_the_run() {
    let folder = Folder::with("file", "");
    symlink("loop", folder.path("loop")).unwrap();
    for option in ["-o", "--checkpoint"] {
        for path in ["missing/out.rle", "file/out.rle", ".", "missing/", "loop"] {
            // The run would never end.
            let run = "run random:999x999 --engine dense -n 1e30 --rule B1357/S1357";
            folder.refuses(&format!("{run} {option} {path}"), &["cannot write to", path]);
        }
    }
    folder.refuses("run glider --checkpoint saved.cells", &["saved.cells", "resumed"]);
    assert_eq!(folder.names(), ["file", "loop"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for arguments in ["run glider", "run glider --json", "run glider --every 1", "convert glider", "list"] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let finished = Finished::of(Folder::new().command(arguments).stdout(full).spawn().unwrap());
        assert_eq!(finished.status, Some(2));
        assert!(finished.stderr.contains("cannot write to standard output: No space"), "{finished:?}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly_but_files_are_still_written() {
    let folder = Folder::new();
    let commands = [
        "run blinker -n 1e30 --every 1",
        "run blinker -n 1e30 --every 1 --json",
        "run random:2000x2000",
        "convert random:2000x2000",
        "run blinker -n 10000 --every 1 -o out.rle",
    ];
    for arguments in commands {
        let mut child = folder.command(arguments).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        Finished::of(child).quietly();
    }
    assert_eq!(folder.json("convert out.rle")["generation"], "10000");
}
