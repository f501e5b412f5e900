//! Pictures, decoded and compared with the cells that `run` gives.

use std::collections::BTreeSet;
use std::fs;

use crate::{BOARD, Folder};

type Cells = BTreeSet<(usize, usize)>;

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const COLOURS: &str = "--alive red --dead #00f";

#[derive(Clone, PartialEq)]
struct Image {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Image {
    fn size(&self) -> (usize, usize) {
        (self.width, self.pixels.len() / self.width)
    }

    fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }

    /// The cells of this size whose middle pixel is red.
    fn cells(&self, cell: usize) -> Cells {
        let places = (0..self.size().1 / cell).flat_map(|y| (0..self.width / cell).map(move |x| (x, y)));
        places.filter(|(x, y)| self.at(x * cell + cell / 2, y * cell + cell / 2) == RED).collect()
    }
}

fn png(folder: &Folder, arguments: &str) -> Image {
    folder.output(&format!("render {arguments} -o out.png {COLOURS}"));
    read_png(folder)
}

fn read_png(folder: &Folder) -> Image {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(fs::read(folder.path("out.png")).unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    Image { width, pixels: bytes.as_chunks().0.to_vec() }
}

/// Each frame as a viewer would show it, with its delay.
fn gif(folder: &Folder, arguments: &str) -> Vec<(Image, u16)> {
    let finished = folder.ticklife(&format!("render {arguments} -o out.gif {COLOURS}"));
    assert_eq!(finished.status, Some(0), "{finished:?}");
    read_gif(folder)
}

fn read_gif(folder: &Folder) -> Vec<(Image, u16)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(fs::File::open(folder.path("out.gif")).unwrap()).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    let width = usize::from(decoder.width());
    let mut screen = Image { width, pixels: vec![[0; 3]; width * usize::from(decoder.height())] };
    let show = |frame: gif::Frame| {
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        for (at, pixel) in frame.buffer.chunks(4).enumerate().filter(|pixel| pixel.1[3] != 0) {
            screen.pixels[(top + at / across) * width + left + at % across].copy_from_slice(&pixel[..3]);
        }
        (screen.clone(), frame.delay)
    };
    decoder.into_iter().map(Result::unwrap).map(show).collect()
}

/// The cells of each panel of an SVG.
fn svg(folder: &Folder, arguments: &str) -> Vec<Cells> {
    let text = folder.output(&format!("render {arguments} -o - --format svg {COLOURS}"));
    let document = roxmltree::Document::parse(&text).unwrap();
    let cells = |panel: roxmltree::Node| {
        let paths = panel.children().filter(|path| path.attribute("fill") == Some("#ff0000"));
        let runs = paths.flat_map(|path| path.attribute("d").unwrap().split('M').skip(1)).flat_map(|run| {
            let [x, y, length] = [0, 1, 2].map(|at| run.split([' ', 'h', 'v']).nth(at).unwrap().parse().unwrap());
            (x..x + length).map(move |x| (x, y))
        });
        runs.collect()
    };
    document.descendants().filter(|node| node.attribute("class") == Some("cells")).map(cells).collect()
}

/// The cells that `run` gives, counted from (`left`, `top`).
fn ran(folder: &Folder, arguments: &str, left: i64, top: i64) -> Cells {
    let text = folder.ticklife(&format!("run {arguments} --format life106")).stdout;
    let places = text.lines().filter(|line| !line.starts_with('#')).map(|line| line.split_once(' ').unwrap());
    let from = |at: &str, first: i64| (at.parse::<i64>().unwrap() - first) as usize;
    let cells = Cells::from_iter(places.map(|(x, y)| (from(x, left), from(y, top))));
    assert!(!cells.is_empty());
    cells
}

#[test]
fn each_format_shows_the_cells_that_run_gives() {
    let (folder, region) = (Folder::new(), "--region -30,-20,49,29");
    let expected = |generation| ran(&folder, &format!("gosper-gun -n {generation}"), -30, -20);
    for cell in [1, 2, 7] {
        let image = png(&folder, &format!("gosper-gun -n 30 {region} --cell {cell} --no-grid-lines"));
        assert_eq!((image.size(), image.cells(cell)), ((80 * cell, 50 * cell), expected(30)));
        assert!(image.pixels.iter().all(|pixel| [RED, BLUE].contains(pixel)));
    }
    assert_eq!(svg(&folder, &format!("gosper-gun --skip 20 -n 10 {region}")), [expected(30)]);
    let generations = [0, 7, 14, 21, 28, 30];
    assert_eq!(svg(&folder, &format!("gosper-gun -n 30 --every 7 --sheet {region}")), generations.map(expected));
    let frames = gif(&folder, &format!("gosper-gun -n 30 --every 7 --fps 30 --cell 6 {region}"));
    assert_eq!(Vec::from_iter(frames.iter().map(|frame| frame.0.cells(6))), generations.map(expected));
    assert_eq!(Vec::from_iter(frames.iter().map(|frame| frame.1)), [3, 4, 3, 3, 4, 100]);
}

#[test]
fn the_view_holds_every_generation() {
    let folder = Folder::new();
    let counts = gif(&folder, "r-pentomino -n 200 --every 50 --cell 2").into_iter().map(|frame| frame.0.cells(2).len());
    let expected = [0, 50, 100, 150, 200].map(|n| ran(&folder, &format!("r-pentomino -n {n}"), -999, -999).len());
    assert_eq!(Vec::from_iter(counts), expected);
}

#[test]
fn grid_lines_part_large_cells() {
    let folder = Folder::new();
    let image = png(&folder, "block --cell 8");
    assert_eq!((image.size(), image.cells(8)), ((49, 49), [(2, 2), (2, 3), (3, 2), (3, 3)].into()));
    let line = image.at(0, 4);
    assert!(line != RED && line != BLUE && [(24, 20), (20, 24), (48, 4)].map(|(x, y)| image.at(x, y)) == [line; 3]);
    assert_eq!((png(&folder, "block --cell 4").width, png(&folder, "block --cell 4 --grid-lines").width), (24, 25));
}

#[test]
fn a_board_has_a_solid_edge_and_a_torus_a_dashed_one() {
    let folder = Folder::with("board.txt", BOARD);
    for (edges, is_solid) in [("dead", true), ("wrap", false)] {
        let image = png(&folder, &format!("board.txt --edges {edges} --cell 10 --no-grid-lines"));
        assert_eq!((image.size(), image.cells(10)), ((50, 50), [(3, 1), (1, 2), (2, 2), (3, 2), (2, 3)].into()));
        let (page, edge) = (image.at(0, 0), image.at(9, 9));
        assert!(page != edge && page != BLUE && edge != BLUE);
        let around = (9..=40).flat_map(|at| [(at, 9), (at, 40), (9, at), (40, at)]);
        assert_eq!(around.map(|(x, y)| image.at(x, y)).all(|pixel| pixel == edge), is_solid);
    }
}

#[test]
fn what_repeats_loops_without_a_jump() {
    let folder = Folder::new();
    let cases = [
        ("block", 1),
        ("pulsar", 3),
        ("pulsar -n 10", 12),
        ("pulsar --every 2", 3),
        ("lwss", 4),
        ("glider -n 30", 32),
        ("glider --edges wrap --size 6x9", 72),
        ("glider --rule B3/S23:T0,6", 24),
        ("gosper-gun --skip 120 -n 30 --region -2,-2,43,21", 30),
    ];
    for (arguments, length) in cases {
        let delays = Vec::from_iter(gif(&folder, arguments).iter().map(|frame| frame.1));
        assert_eq!(delays, vec![10; length], "{arguments}");
    }
    // The view glides a quarter of a cell a generation, and the ship stays whole.
    let frames = gif(&folder, "glider -n 8 --cell 8");
    assert!(frames[..4] == frames[4..]);
    for ((image, _), line) in frames.iter().zip([0, 6, 4, 2]) {
        assert_eq!(image.pixels.iter().filter(|&&pixel| pixel == RED).count(), 5 * 7 * 7);
        assert_eq!((0..8).find(|&x| image.at(x, 1) != BLUE), Some(line));
    }
}

#[test]
fn the_search_for_a_period_gives_up_on_a_pattern_that_explodes() {
    assert_eq!(gif(&Folder::new(), "glider --rule B0/S8 --cell 1").len(), 101);
}

#[test]
fn huge_patterns_are_scaled_to_fit_and_shaded() {
    let folder = Folder::new();
    let stream = png(&folder, "gosper-gun -n 10^30 --fit 200x200");
    assert!((100..=200).contains(&stream.width));
    assert!((10..stream.width - 10).all(|at| stream.at(at, at) != BLUE && stream.at(at, 2) == BLUE));
    let redness = |density: &str| {
        let image = png(&folder, &format!("random:2000x2000 --density {density} --cell 1/32"));
        image.at(30, 30)[0]
    };
    assert!(0 < redness("0.01") && redness("0.01") < redness("0.2") && redness("0.2") < redness("0.9"));
}

#[test]
fn a_sheet_has_its_panels_in_reading_order() {
    let image = png(&Folder::new(), "blinker --sheet -n 3 --columns 3 --cell 4");
    let panel = |column: usize, row: usize| {
        let (left, top) = (16 + column * (28 + 16), 16 + row * (28 + 22 + 16));
        let pixels = (0..28 * 28).map(|at| image.at(left + at % 28, top + at / 28)).collect();
        Image { width: 28, pixels }.cells(4)
    };
    let (across, down) = (Cells::from([(2, 3), (3, 3), (4, 3)]), Cells::from([(3, 2), (3, 3), (3, 4)]));
    let panels = [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1)].map(|(column, row)| panel(column, row));
    assert_eq!(panels, [across.clone(), down.clone(), across, down, Cells::new()]);
}

#[test]
fn a_graph_plots_the_numbers_in_the_csv() {
    let (folder, run) = (Folder::new(), "r-pentomino -n 100 --every 10");
    let csv = folder.output(&format!("run {run} --csv"));
    let populations = csv.lines().skip(1).map(|row| row.split(',').nth(1).unwrap().parse::<f32>().unwrap());
    let text = folder.output(&format!("render {run} --graph -o - --format svg"));
    let document = roxmltree::Document::parse(&text).unwrap();
    let line = document.descendants().find(|node| node.has_tag_name("polyline")).unwrap().attribute("points").unwrap();
    let points = Vec::from_iter(line.split(' ').map(|point| {
        let (x, y) = point.split_once(',').unwrap();
        (x.parse::<f32>().unwrap(), y.parse::<f32>().unwrap())
    }));
    let label = |words| document.descendants().find(|node| node.has_tag_name("text") && node.text() == Some(words));
    // A label's baseline is 4 pixels below its line.
    let height = |words| label(words).unwrap().attribute("y").unwrap().parse::<f32>().unwrap() - 3.5;
    let image = png(&folder, &format!("{run} --graph"));
    assert_eq!(points.len(), 11);
    for ((x, y), population) in points.into_iter().zip(populations) {
        assert!((100.0 * (y - height("0")) / (height("100") - height("0")) - population).abs() < 0.5);
        assert!(image.at(x as usize, y as usize)[0] > 200);
    }
}

#[test]
fn one_colour_gets_the_theme_that_it_shows_against() {
    let folder = Folder::new();
    let drawn = |options: &str| folder.ticklife(&format!("render glider -o - --format svg {options}"));
    assert_eq!(drawn("--alive white").quietly(), drawn("--alive white --theme dark").quietly());
    assert_eq!(drawn("--alive red").quietly(), drawn("--alive red --theme light").quietly());
    assert_eq!(drawn("--alive 000080").quietly(), drawn("--alive Navy").quietly());
    assert!(drawn("--alive white --theme light").stderr.contains("hardly show"));
}

#[test]
fn help_tells_the_boards_size_from_the_pictures() {
    let help = Vec::from_iter(Folder::new().output("render --help").split_whitespace()).join(" ");
    assert!(help.contains("The board's size in cells; --fit") && help.contains("middle of a board"), "{help}");
}

#[test]
fn a_name_stays_text() {
    let name = "</title><b>&amp; \"ü\" ]]>";
    let folder = Folder::with("in.rle", &format!("#N {name}\nx = 3, y = 1\n3o!"));
    for (option, expected) in [("", name), (" --title a\u{1b}\u{ffff}<b", "a\u{fffd}\u{fffd}<b")] {
        let text = folder.output(&format!("render in.rle --graph -n 5 -o - --format svg{option}"));
        let document = roxmltree::Document::parse(&text).unwrap();
        assert_eq!(document.descendants().filter(|node| node.is_text() && node.text() == Some(expected)).count(), 2);
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_before_the_run_and_leaves_the_old_file() {
    let folder = Folder::with("out.gif", "old");
    let endless = "render random:200x150 --edges wrap --rule B34/S34 --skip 1e30";
    let cases = [
        ("-o out.gif -n 10001 --every 1", "limit of 10,000"),
        ("-o out.gif -n 1001 --every 1 --sheet", "limit of 1,000"),
        ("-o out.gif -n 1e6 --every 1 --graph", "limit of 100,000"),
        ("-o out.gif --cell 100", "limit of 16,384"),
        ("-o out.gif --cell 30 -n 1000", "all the frames"),
        ("-o out.gif --fit 10000x10000", "limit of 16,384"),
        ("-o out.svg --region 0,0,3000,3000 --cell 1", "in an SVG"),
        ("-o out.gif --graph --fit 10x10", "at least"),
        ("-o out.gif --fps 0", "rate"),
        ("-o out.gif --cell 1/3", "power of two"),
        ("-o out.gif --region 5,0,1,9", "come first"),
        ("-o out.gif --alive bleu", "colour"),
        ("-o out.png --every 2", "--sheet"),
        ("-o out.png --sheet --title a", "--title needs"),
        ("-o out.jpg", ".png"),
        ("-o missing/out.png", "cannot write"),
    ];
    cases.iter().for_each(|(options, words)| folder.refuses(&format!("{endless} {options}"), &[words]));
    folder.refuses("render gosper-gun -n 1e30 --cell 4 -o out.gif", &["limit of 16,384"]);
    assert_eq!((folder.read("out.gif"), folder.names()), ("old".into(), vec!["out.gif".into()]));
}

#[test]
fn a_stopped_picture_ends_with_the_generation_that_is_named() {
    let (folder, soup) = (Folder::new(), "random:200x150 --edges wrap --rule B34/S34");
    let stopped = |options: &str, cause: &str| {
        let finished = folder.ticklife(&format!("render {soup} --region -100,-75,99,74 --cell 1 {COLOURS} {options}"));
        assert_eq!(finished.status, Some(3), "{finished:?}");
        let (_, generation) =
            finished.stderr.split_once(&format!("{cause} was reached; stopped at generation ")).unwrap();
        ran(&folder, &format!("{soup} -n {}", generation.trim()), -100, -75)
    };
    for options in ["-n 1e30", "--skip 1e30"] {
        let expected = stopped(&format!("{options} --timeout 0.1 -o out.png"), "time");
        assert_eq!(read_png(&folder).cells(1), expected);
    }
    let expected = stopped("-n 1000 --memory 500k -o out.gif", "memory");
    assert_eq!(read_gif(&folder).pop().unwrap().0.cells(1), expected);
}

#[cfg(unix)]
#[test]
fn a_signal_ends_an_animation_on_a_whole_frame() {
    use std::io::Read;

    let folder = Folder::new();
    let arguments = "render random:200x150 --edges wrap --rule B34/S34 -n 1000 --cell 1 -o - --format gif";
    let mut child = folder.command(arguments).spawn().unwrap();
    // The file is larger than a pipe holds, so the program is still writing.
    let (mut pipe, mut bytes) = (child.stdout.take().unwrap(), vec![0]);
    pipe.read_exact(&mut bytes).unwrap();
    crate::stopping::signal(&child, "INT");
    pipe.read_to_end(&mut bytes).unwrap();
    fs::write(folder.path("out.gif"), bytes).unwrap();
    let finished = crate::Finished::of(child);
    let said = format!("note: interrupted; stopped at generation {}\n", read_gif(&folder).len() - 1);
    assert_eq!((finished.status, finished.stderr), (Some(130), said));
}

#[test]
fn csv_has_a_row_for_each_generation_shown() {
    let (folder, header) =
        (Folder::with("pair.rle", "#N =1+1\nx = 2, y = 1\n2o!"), "generation,population,left,top,right,bottom");
    assert_eq!(
        folder.output("run pair.rle -n 3 --every 2 --csv"),
        format!("{header}\n0,2,0,0,1,0\n2,0,,,,\n3,0,,,,\n")
    );
    assert_eq!(folder.output("run glider -n 4 --csv -o out.rle"), format!("{header}\n4,5,1,1,3,3\n"));
    assert_eq!(folder.read("out.rle"), folder.output("run glider -n 4"));
    assert_eq!(folder.ticklife("run glider -n 4 --csv --timeout 0").stdout, format!("{header}\n0,5,0,0,2,2\n"));
    assert!(folder.ticklife("run glider --rule B0/S8 --csv").stdout.ends_with(",alive\n"));
    folder.refuses("run glider --csv --json", &["--json"]);
    folder.refuses("run glider --csv -o numbers.csv", &["standard output"]);
}

#[test]
fn hexagons_and_triangles_have_their_own_areas_and_places() {
    let folder = Folder::new();
    let red_rows = |rule: &str, cells: &str| {
        fs::write(folder.path("in.rle"), format!("x = 2, y = 2, rule = {rule}\n{cells}")).unwrap();
        let image = png(&folder, "in.rle --cell 40 --no-grid-lines");
        let red = |y| Vec::from_iter((0..image.width).filter(|&x| image.at(x, y) == RED));
        Vec::from_iter((0..image.size().1).map(red).filter(|row| !row.is_empty()))
    };
    // Each comes to a point at the top and at the bottom, and the lower one lies half a cell to the left.
    let hexagons = red_rows("B2/S34H", "o$o!");
    let (top, bottom) = (&hexagons[0], hexagons.last().unwrap());
    assert!(top.len() < 6 && bottom.len() < 6 && top[0].abs_diff(bottom[0] + 20) < 3, "{top:?} {bottom:?}");
    assert!(hexagons.concat().len().abs_diff(2 * 1386) < 100);
    let triangle = red_rows("B456/S34L", "o!");
    assert!(triangle[0].len() > 75 && triangle.last().unwrap().len() < 4 && triangle.len().abs_diff(69) < 3);
}
