//! Traces as programs print them.

use ticklife::Grid;
use ticklife::check::{Mistake, Verdict};

use super::*;

/// Checks that a right program and a wrong one are both read cell for cell, when `print` writes each tick.
#[track_caller]
fn reads(print: impl Fn(usize, &Rows) -> String) {
    for (width, height, seed) in [(9, 7, 1), (6, 6, 2), (12, 5, 3)] {
        let text = |boards: &[Rows]| String::from_iter(boards.iter().enumerate().map(|(tick, b)| print(tick, b)));
        let right = text(&run(soup(width, height, seed), life));
        let read = report(&right);
        assert_eq!((read.boards, read.width, read.height), (5, width, height), "\n{right}");
        assert_eq!(read.verdict(), Verdict::Correct, "{read}\n{right}");

        let boards = run(soup(width, height, seed), in_place);
        let fault = report(&text(&boards)).fault.unwrap();
        assert_eq!((&fault.given.to_rows(), fault.expected.to_rows()), (&boards[1], life(&boards[0])), "\n{right}");
    }
}

fn lines(text: String, line: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(index, text)| line(index, text) + "\n").collect()
}

#[track_caller]
fn refuses(text: &str, line: usize, words: &str) {
    let error = check::trace(text.as_bytes(), &Options::default()).unwrap_err();
    assert!(error.line() == Some(line) && error.to_string().contains(words), "{error}");
}

#[test]
fn any_two_characters_with_any_gap() {
    for pair in
        ["01", ".#", "#.", ".O", ".0", "-*", "-+", "_X", " #", " 1", "DA", "XO", "12", "08", "⬜⬛", "⬛⬜", "~@"]
    {
        let marks = Vec::from_iter(pair.chars().map(String::from));
        for gap in ["", " ", ", ", "\t", "|"] {
            reads(|tick, board| format!("Generation {tick}\n{}", draw(board, [&marks[0], &marks[1]], gap)));
        }
    }
    for marks in [["  ", "██"], ["..", "##"], ["  ", "[]"], ["[ ]", "[X]"], [".", ","], ["_", "|"]] {
        reads(|_, board| draw(board, marks, "") + "\n");
    }
    reads(|_, board| lines(draw(board, [" ", "*"], ""), |_, row| format!("   {row}")) + "\n");
}

#[test]
fn rows_of_dead_letters_are_no_borders() {
    // The second board lacks a cell in its last row.
    let trace = ".....\n..#..\n...#.\n.###.\n.....\n\n.....\n.....\n.#.#.\n..##.\n.....\n";
    for [dead, alive] in [["o", "O"], ["O", "o"], ["D", "A"], ["A", "D"], ["X", "o"], ["x", "O"]] {
        let read = report(&trace.replace('.', dead).replace('#', alive));
        assert_eq!(
            (read.height, read.fault.map(|fault| (fault.row, fault.column))),
            (5, Some((4, 2))),
            "{dead}{alive}"
        );
    }
}

#[test]
fn lists_of_words_and_of_numpys_scalars() {
    for marks in [
        ["np.int64(0)", "np.int64(1)"],
        ["np.False_", "np.True_"],
        ["DEAD", "LIVE"],
        ["np.float32(0.0)", "np.float32(1.0)"],
        ["np.str_('.')", "np.str_('#')"],
    ] {
        reads(|_, board| lines(draw(board, marks, ", "), |_, row| format!("[{row}]")) + "\n");
    }
    let pasted = b"[[np.uint8(0), np.uint8(1), np.uint8(1)],\n [np.uint8(1), np.uint8(0), np.uint8(0)]]\n";
    let read = |text: &[u8]| ticklife::format::read(text, &Default::default()).unwrap().pattern;
    assert_eq!(read(pasted), read(b"011\n100\n"));
}

#[test]
fn matrices_in_every_spelling() {
    let nested = |board: &Rows, marks, gap| {
        format!("[{}]\n", lines(draw(board, marks, gap), |_, row| format!("[{row}]")).trim())
    };
    reads(|_, board| format!("{board:?}\n"));
    reads(|tick, board| format!("tick {tick}: {board:#?}\n"));
    reads(|_, board| format!("array({board:?}, dtype=int8)\n").replace("], ", "],\n       "));
    reads(|_, board| {
        format!("{board:?}\n").replace('[', "{").replace(']', "}").replace('0', "false").replace('1', "true")
    });
    reads(|_, board| nested(board, ["0.", "1."], " "));
    reads(|_, board| nested(board, ["' '", "'#'"], " "));
    reads(|_, board| lines(draw(board, ["'.'", "'O'"], ", "), |_, row| format!("[{row}]")) + "\n");
    reads(|_, board| format!("[{}]\n", draw(board, ["0", "1"], " ").trim().replace('\n', "; ")));
    reads(|tick, board| format!("{tick}: {}\n", draw(board, ["0", "1"], "").trim().replace('\n', "/")));
    reads(|_, board| draw(board, ["False", "True"], " ") + "\n");
    reads(|_, board| draw(board, ["0", "1"], " ").replace("1 1", "1 7") + "\n");
    reads(|_, board| format!("{:?}\n\n", Vec::from_iter(draw(board, [".", "#"], "").lines())));
    assert_eq!(report(&format!("{:?}", run(soup(5, 4, 1), life))).boards, 5);
}

#[test]
fn headings_borders_and_labels() {
    for marks in [["0", "1"], [".", "O"], [" ", "#"], ["-", "*"]] {
        let (tight, spaced) = (|b: &Rows| draw(b, marks, ""), |b: &Rows| draw(b, marks, " "));
        let framed = |board: &Rows, corner: &str, stroke: &str, side: &str| {
            let edge = format!("{corner}{}{corner}\n", stroke.repeat(board[0].len()));
            format!("{edge}{}{edge}", lines(tight(board), |_, row| format!("{side}{row}{side}")))
        };
        reads(|tick, board| format!("{tick}\n{}", tight(board)));
        reads(|tick, board| format!("=== Step {} ===\r\n{}Population: 101\n\n", tick + 1, spaced(board)));
        reads(|tick, board| format!("Gen {tick}: {}", spaced(board)));
        reads(|_, board| format!("{}{}\n", tight(board), "-".repeat(30)));
        reads(|_, board| format!("{}Live cells: [(1, 2), (3, 4)]\nPress Enter to go on...\n", spaced(board)));
        reads(|_, board| framed(board, "+", "-", "|"));
        reads(|_, board| framed(board, "╬", "═", "║"));
        reads(|_, board| framed(board, "#", "#", "#") + "\n");
        reads(|_, board| lines(spaced(board), |_, row| format!("{row}\n")) + "\n");
        reads(|_, board| lines(spaced(board), |_, row| format!("{row}\n\n")) + "\n");
        reads(|tick, board| format!("Tick {tick}\n") + &lines(spaced(board), |_, row| format!("{row}\n\n\n")));
        reads(|_, board| {
            let rule = "+---".repeat(board[0].len()) + "+";
            lines(draw(board, marks, " | "), |_, row| format!("{rule}\n| {row} |")) + &rule + "\n"
        });
        reads(|_, board| {
            let numbers = String::from_iter((0..board[0].len()).map(|column| format!(" {}", column % 10)));
            format!("  {numbers}\n{}", lines(spaced(board), |index, row| format!("{index}: {row}")))
        });
    }
    reads(|_, board| format!("{}Press Enter to continue...", draw(board, [".", "O"], "")));
    reads(|tick, board| lines(format!("Tick {tick}\n{}", draw(board, [".", "O"], "")), |_, line| format!("> {line}")));
}

#[test]
fn colours_and_cleared_screens() {
    for marks in
        [["\x1b[90m.\x1b[0m", "\x1b[1;32m#\x1b[m"], ["\x1b[31m■", "\x1b[32m■"], ["  ", "\x1b[48;5;2m  \x1b[0m"]]
    {
        reads(|_, board| format!("\x1b[H\x1b[2J{}", draw(board, marks, "")));
    }
}

#[test]
fn frames_that_are_drawn_over_each_other() {
    let picture = |board: &Rows| draw(board, [".", "#"], "");
    let place =
        |board: &Rows, y: usize, x: usize| format!("\x1b[{};{}H{}", y + 3, x + 5, [".", "#"][board[y][x] as usize]);
    reads(|_, board| lines(picture(board), |y, row| format!("\x1b[{};1H{row}", y + 1)).replace('\n', ""));
    reads(|tick, board| {
        format!(
            "{}\x1b[HTick {tick}\n{}",
            if tick == 0 { "A title that is longer than a row\n" } else { "" },
            picture(board)
        )
    });
    reads(|tick, board| format!("{}{}", if tick == 0 { "Life\n\x1b7" } else { "\x1b8" }, picture(board)));
    reads(|tick, board| format!("{}{}", if tick == 0 { "\x1b[s" } else { "\x1b[u" }, picture(board)));
    reads(|tick, board| format!("{}{}", "\x1b[A\x1b[2K".repeat(tick.min(1) * board.len()), picture(board)));
    reads(|_, board| {
        format!("\x1b]0;Life\x07\x1b[?25l\x1bc{}", lines(picture(board), |_, row| format!("{row}\x1b(B\x1b[m\n")))
    });
    reads(|tick, board| {
        let by_columns = (0..board[0].len()).flat_map(|x| (0..board.len()).map(move |y| (y, x)));
        String::from_iter(by_columns.map(|(y, x)| place(board, y, x))) + &format!("\x1b[HGeneration {tick}")
    });

    // As curses does, this draws only the cells that have changed.
    let boards = run(soup(8, 8, 1), life);
    let changes = |tick: usize| {
        let has_changed =
            |&cell: &usize| tick == 0 || boards[tick][cell / 8][cell % 8] != boards[tick - 1][cell / 8][cell % 8];
        String::from_iter((0..64).filter(has_changed).map(|cell| place(&boards[tick], cell / 8, cell % 8)))
    };
    let read = report(&String::from_iter((0..5).map(changes)));
    assert!(read.boards == 5 && read.verdict() == Verdict::Correct, "{read}");
    refuses("\x1b[2J\x1b[H.#.\n.#.\n.#.\n\x1b[2J\x1b[H...\n#o#\n...\n", 5, "has \"o\" in it");
}

#[test]
fn source_code_is_no_trace() {
    let (flat, upright) = ("[[0, 0, 0], [1, 1, 1], [0, 0, 0]]", "[[0, 1, 0], [0, 1, 0], [0, 1, 0]]");
    let java = format!("public class Test {{\n int[][] a = {flat};\n int[][] b = {upright};\n}}\n");
    refuses(&java.replace("[[", "{{").replace("], [", "}, {").replace("]]", "}}"), 1, "source code");
    refuses(&format!("a = {flat}\nb = {upright}\nassert step(a) == b\n"), 3, "source code");
    refuses(&format!("// Boards\nconst a = {flat};\nconst b = {upright};\n"), 2, "source code");
    assert_eq!(
        report(&format!("import finished in time\nbefore = {flat}\nafter = {upright}\n")).verdict(),
        Verdict::Correct
    );
}

#[test]
fn a_crash_is_never_correct() {
    let boards = print(&run(soup(6, 6, 2), life));
    for (ending, words) in [
        ("Exception in thread \"main\" java.lang.NullPointerException\n\tat Board.tick(Board.java:9)", "NullPointer"),
        ("java.lang.IllegalStateException: full\n\tat Board.tick(Board.java:9)", "IllegalState"),
        (
            "Traceback (most recent call last):\n  File \"life.py\", line 9\n    print(b[y])\nIndexError: out of range",
            "IndexError",
        ),
        ("thread 'main' (7) panicked at src/main.rs:9:5:\nindex out of bounds", "panicked"),
        ("TypeError: Cannot read properties of undefined\n    at step (life.js:9:5)", "TypeError"),
        ("Segmentation fault (core dumped)", "Segmentation"),
    ] {
        let read = report(&format!("{boards}{ending}\n"));
        assert_eq!(read.verdict(), Verdict::Crashes, "{ending}");
        assert!(read.crash.is_some_and(|crash| crash.line == 36 && crash.message.contains(words)), "{ending}");
    }
    for ending in [
        "Done, with 0 errors and no exceptions.",
        "Error: none",
        "Traceback (most recent call last):\nKeyboardInterrupt",
    ] {
        assert_eq!(report(&format!("{boards}{ending}\n")).verdict(), Verdict::Correct, "{ending}");
    }
}

#[test]
fn a_counter_must_count_but_a_title_need_not() {
    let boards = run(soup(8, 8, 1), life);
    let mistakes = |heading: &dyn Fn(usize) -> String| {
        report(&String::from_iter((0..5).map(|tick| format!("{}\n{}", heading(tick), print(&boards[tick..=tick])))))
            .mistakes()
    };
    let wrong: [&dyn Fn(usize) -> String; 7] = [
        &|_| "Generation Count: 0".into(),
        &|_| "generation 1".into(),
        &|tick| format!("Step {}", tick.min(1)),
        &|tick| format!("Generation: {}", 2 * tick),
        &|tick| format!("Generation: {}", -(tick as i32)),
        &|tick| format!("At time tick {tick}:\nCurrent time tick = 0"),
        &|tick| format!("At time tick {tick}:\nCurrent time tick = {}", tick + 1),
    ];
    wrong.iter().for_each(|heading| assert_eq!(mistakes(heading), [Mistake::WrongCounter], "{}", heading(2)));
    let right: [&dyn Fn(usize) -> String; 12] = [
        &|_| "Press 1 to tick, 0 to quit".into(),
        &|_| "Next generation? (0 = quit)".into(),
        &|tick| format!("Deaths this tick: {}", [0, 3, 3, 2, 5][tick]),
        &|tick| format!("{tick}th generation: {} alive", [9, 12, 7, 8, 5][tick]),
        &|tick| format!("{tick}. generation, {} alive", [9, 12, 7, 8, 5][tick]),
        &|_| "Homework 4".into(),
        &|_| "Day 4, step 1".into(),
        &|tick| format!("Round 1, generation {tick}"),
        &|tick| format!("Generation - {tick}\nLast generation: 4"),
        &|tick| format!("Tick {tick}\nMax tick: 9"),
        &|tick| format!("Tick {tick} (next tick {})", tick + 1),
        &|tick| format!("Generation {}", tick + 1),
    ];
    right.iter().for_each(|heading| assert_eq!(mistakes(heading), [], "{}", heading(2)));
}

#[test]
fn the_second_sheets_test_gives_away_more_than_boards() {
    let required = include_str!("../phase1.txt");
    let complaint = "   010\nEither starting board not initialized properly or method equals doesn't work\n At";
    for (old, new, mistake) in [
        (
            "live cell with 4 live neighbours will be dead",
            "live cell with 4 live neighbours will be live",
            Mistake::WrongRule,
        ),
        ("allowed: 9", "allowed: 10", Mistake::WrongCounter),
        ("end: 3", "end: 4", Mistake::WrongCounter),
        ("   010\n At", complaint, Mistake::WrongEquals),
        ("\n   ", "\n ", Mistake::WrongFormat),
    ] {
        assert_eq!(report(&required.replace(old, new)).mistakes(), [mistake], "{new}");
    }
}

#[test]
fn the_start_and_the_ticks_may_be_given() {
    let boards = run(soup(8, 6, 1), life);
    let judged = |shown: &[usize], ticks| {
        let mut options = Options::default();
        (options.start, options.ticks) = (Some(Grid::from_rows(&boards[0]).unwrap()), ticks);
        let text = String::from_iter(shown.iter().map(|&tick| draw(&boards[tick], [".", "#"], "")));
        let report = check::trace(text.as_bytes(), &options).unwrap();
        (report.verdict() == Verdict::Correct, report.mistakes())
    };
    for (shown, ticks) in
        [(&[1][..], None), (&[1, 2, 3], None), (&[0, 1, 2], None), (&[4], Some(4)), (&[0, 2], Some(2))]
    {
        assert_eq!(judged(shown, ticks), (true, vec![]), "{shown:?}");
    }
    for (shown, ticks) in [(&[2][..], None), (&[3], Some(4)), (&[0, 1, 2], Some(3)), (&[1, 2, 3], Some(2))] {
        assert_eq!(judged(shown, ticks), (false, vec![Mistake::SkippedTick]), "{shown:?}");
    }
    assert_eq!(judged(&[2, 3, 4], Some(2)), (false, vec![Mistake::WrongStart]));
}

#[test]
fn headings_give_the_ticks() {
    let boards = run(soup(8, 8, 1), life);
    let text = |ticks: &[(&str, usize)]| {
        String::from_iter(ticks.iter().map(|&(title, tick)| format!("{title}\n{}", print(&boards[tick..=tick]))))
    };
    let below =
        report(&String::from_iter([0, 2, 4].map(|tick| format!("{}Generation {tick}\n", print(&boards[tick..=tick])))));
    assert_eq!(below.verdict(), Verdict::Correct);
    let sparse = report(&text(&[("Start", 0), ("After 4 generations:", 4)]));
    assert!(sparse.fault.is_none() && sparse.warnings[0].to_string().contains("4 ticks after"));
    assert_eq!(report(&text(&[("Start", 0), ("After 4 generations:", 3)])).fault.unwrap().tick, 4);
    assert!(report(&text(&[("Seed", 0), ("Tick 0", 0), ("Tick 1", 1)])).fault.is_none());
    assert!(report(&text(&[("Tick 0", 0), ("Tick 0", 1), ("Tick 0", 2)])).fault.is_none());
    let from_one = report(&text(&[("Generation 1", 0), ("Generation 2", 2)]));
    assert!(from_one.to_string().contains("tick 1, on line 12, which your program numbers 2"));
    refuses(&text(&[("Tick 0", 0), ("Tick 1", 1), ("Tick 2", 2), ("Tick 0", 0)]), 32, "one run at a time");
    refuses(&text(&[("Tick 0", 0), ("Tick 18446744073709551615", 1)]), 12, "the limit is 1048576");
}

#[test]
fn a_guess_at_the_live_character_is_admitted_and_can_be_overruled() {
    let text = String::from_iter(run(soup(8, 8, 1), life).iter().map(|board| draw(board, ["D", "A"], "") + "\n"));
    assert!(report(&text).warnings[0].to_string().starts_with("line 1: \"A\" was read as alive"));
    let with = |alive| {
        let mut options = Options::default();
        options.alive = Some(alive);
        check::trace(text.as_bytes(), &options).map(|report| (report.fault.is_some(), report.warnings.len()))
    };
    assert_eq!((with('A').unwrap(), with('D').unwrap()), ((false, 0), (true, 0)));
    assert!(with('#').unwrap_err().to_string().contains("cannot be the live cell"));
}

#[test]
fn what_cannot_be_read_is_refused_at_its_line() {
    refuses("\nTraceback (most recent call last):\nIndexError\n", 2, "crashed");
    refuses("\nHello, world\n", 2, "no boards");
    refuses("Tick 0\n010\n010\n010\n", 2, "only one board");
    refuses("010\n010\n010\n\n000\n111\n", 5, "cut short");
    refuses("0100\n0100\n0100\n\n000\n111\n000\n000\n", 5, "swap rows and columns");
    refuses("0100\n0100\n0100\n\n00000\n00000\n00000\n\n0100\n0100\n0100\n", 5, "this board is 5x3");
    refuses(".#..\n.#..\n.#..\n\n....\n##.\n....\n", 6, "this row has 3 cells");
    refuses(".#..\n.#..\n.#..\n\n....\n#o#.\n....\n", 6, "has \"o\" in it");
    refuses(".#..\n.#..\n.#..\n\n----\n***-\n-*--\n\n.#..\n.#..\n.#..\n", 6, "only \"#\" and \".\"");
    refuses(&"Gen: #####\n# # #\n#  ##\n##  #\n#####\n".repeat(2), 1, "on a line of its own");
    refuses(" #\n  #\n###\n\n# #\n ##\n #\n", 2, "print dead cells as \".\"");
}

/// Damage may change the verdict or be refused, but it never panics.
#[test]
fn a_damaged_trace_is_survived() {
    let boards = run(soup(4, 3, 1), life);
    let texts = [print(&boards), format!("t=0 {:?}\nt=2 {:?}", boards[0], boards[2]), print(&boards).replace('0', " ")];
    for text in texts {
        for at in 0..text.len() {
            for damage in ["", "\n", "é", "[", "]", "|", ":", "\x1b[", "2 ", "#"] {
                let damaged = format!("{}{damage}{}", &text[..at], &text[at + 1..]);
                match check::trace(damaged.as_bytes(), &Options::default()) {
                    Ok(report) => assert!(report.to_string().starts_with("Read ")),
                    Err(error) => assert!(error.line().is_some(), "{error}"),
                }
            }
        }
    }
}

#[test]
fn a_line_of_live_cells_between_boards_is_a_border() {
    let read = report("Tick 0\n.....\n.###.\n.....\n#####\nTick 1\n..#..\n..#..\n..#..\n#####\n");
    assert!(read.fault.is_none() && read.height == 3 && read.warnings[0].to_string().contains("border"), "{read}");
}

#[test]
fn a_line_of_dashes_may_be_dead_cells_until_the_size_is_known() {
    let boards = run(soup(8, 8, 1), life);
    let text = (0..5).map(|tick| format!("Tick {tick}\n{}--------\n", draw(&boards[tick], ["-", "*"], "")));
    let (text, mut options) = (String::from_iter(text), Options::default());
    assert!(report(&text).warnings[0].to_string().contains("--start"));
    options.start = Some(Grid::from_rows(&boards[0]).unwrap());
    assert_eq!(check::trace(text.as_bytes(), &options).unwrap().verdict(), Verdict::Correct);
}

#[test]
fn a_ring_of_live_cells_on_some_boards_is_no_frame() {
    let flood = |board: &Rows| each(board, |y, x| (neighbours(board, y, x) <= 3).into());
    let text = String::from_iter(run(soup(8, 8, 1), flood).iter().map(|board| draw(board, [".", "#"], "") + "\n"));
    assert!(text.matches("########").count() >= 4 && report(&text).mistakes() == [Mistake::WrongRule], "{text}");
}

#[test]
fn a_board_that_is_printed_again_is_no_tick() {
    let (flat, upright) = ("000\n111\n000\n", "010\n010\n010\n");
    let in_pairs = report(&format!("Before:\n{flat}After:\n{upright}Before:\n{upright}After:\n{flat}"));
    assert!(in_pairs.fault.is_none() && in_pairs.boards == 3, "{in_pairs}");
    let at_the_end = report(&format!("Generation 0\n{flat}Generation 1\n{upright}Final board\n{upright}"));
    assert!(at_the_end.fault.is_none() && at_the_end.boards == 2, "{at_the_end}");
    assert!(report(&format!("Before:\n{flat}After:\n{flat}Before:\n{flat}After:\n{flat}")).fault.is_some());
}
