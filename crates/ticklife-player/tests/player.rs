//! The player, driven as a host drives it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use ticklife::format::ReadOptions;
use ticklife::picture::Zoom;
use ticklife::{BigInt, BigUint, Bounds, Pattern, Reason, Rule, Settings, Symmetry, Topology};
use ticklife_player::*;

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const SLICE: Duration = Duration::from_millis(16);

struct Host {
    player: Player,
    /// It moves on by a slice at a time, however long that really takes.
    clock: Duration,
    drafts: BTreeMap<u64, Arc<Edition>>,
}

fn opened(input: &str) -> Opened {
    Opened::pasted(input.as_bytes(), &ReadOptions::default()).unwrap()
}

fn at(x: i64, y: i64) -> Place {
    Place(x.into(), y.into())
}

fn go_to(generation: &str) -> Command {
    Command::GoTo(generation.into())
}

impl Host {
    fn new(name: &str) -> Self {
        let mut player = Player::new(opened(name), Settings::default(), 1).unwrap();
        player.obey(Command::Resize(Screen { width: 120, height: 80, fitted_cell: 4 }));
        Self { player, clock: Duration::ZERO, drafts: BTreeMap::new() }
    }

    fn until(&mut self, is_wanted: impl Fn(&Frame) -> bool) -> Frame {
        self.player.obey(Command::Dark(true));
        loop {
            if let Some(frame) = self.player.frame().filter(&is_wanted) {
                return frame;
            }
            assert!(self.player.next_work().is_some(), "the frame will never come");
            self.player.work(self.clock, SLICE);
            self.clock += SLICE;
        }
    }

    fn after(&mut self, commands: impl IntoIterator<Item = Command>) -> Frame {
        commands.into_iter().for_each(|command| self.player.obey(command));
        self.until(|frame| !frame.is_working)
    }

    fn cells_after(&mut self, commands: impl IntoIterator<Item = Command>) -> Pattern {
        self.after(commands);
        self.player.inspect().document().pattern
    }

    /// The generation and the population of each.
    fn drafts(&mut self) -> Vec<(u32, u32)> {
        let changes = self.player.take_draft_changes();
        self.drafts.extend(changes.written);
        self.drafts.retain(|draft, _| !changes.removed.contains(draft));
        let figures = |edition: &Arc<Edition>| {
            (edition.generation().try_into().unwrap(), edition.document().pattern.population().try_into().unwrap())
        };
        self.drafts.values().map(figures).collect()
    }

    fn save(&mut self) {
        self.player.inspect().edition().into_iter().for_each(|edition| self.player.mark_saved(edition));
    }

    fn notices(&mut self) -> Vec<String> {
        self.player.take_notices().into_iter().map(|notice| notice.text).collect()
    }
}

fn byte_at(frame: &Frame, Place(x, y): &Place) -> u8 {
    let view = &frame.viewport;
    let pixel = |cell, origin: &BigInt| u16::try_from(view.zoom.pixel_of(cell) - origin).unwrap();
    frame.cells.at(pixel(x, &view.left), pixel(y, &view.top))
}

#[test]
fn frames_show_what_a_raster_does_at_every_zoom() {
    let mut host = Host::new("random:150x90");
    for steps in [0, 1, 2, 3, -7, -3] {
        host.player.obey(Command::Zoom(steps, Some((51, 37))));
        host.player.obey(Command::Pan(-3, 1));
        let frame = host.after([]);
        let drawn =
            Vec::from_iter((0..80).flat_map(|y| (0..120).map(move |x| (x, y))).map(|(x, y)| frame.cells.at(x, y)));
        assert!(drawn.iter().any(|&shade| shade > 0));
        assert_eq!(drawn, ticklife::picture::Raster::default().draw(&host.cells_after([]), &frame.viewport));
    }
}

#[test]
fn zooming_keeps_the_cell_under_the_pointer() {
    let mut host = Host::new("glider");
    let before = host.after([]).viewport.cell_at(21, 62);
    host.player.obey(Command::Zoom(4, Some((21, 62))));
    let view = host.after([]).viewport;
    assert_eq!((view.zoom, view.cell_at(21, 62)), (Zoom::In(16), before));
}

#[test]
fn time_goes_both_ways_at_any_scale() {
    let (mut host, glider) = (Host::new("glider"), Pattern::from_cells(GLIDER));
    assert_eq!(host.cells_after([3, 3, 3, -1].map(|by| Command::Step(by.into()))), glider.translate(2, 2));
    assert_eq!(host.cells_after([Command::Scrub(0.4)]), glider.translate(10, 10));
    assert_eq!(host.cells_after([Command::Step((-1000).into())]), glider);

    let far = BigInt::from(10).pow(30);
    host.player.obey(Command::Follow(true));
    let frame = host.after([go_to("4e30")]);
    assert_eq!(byte_at(&frame, &Place(&far + 1, far.clone())), 255);
    assert!(frame.scene.graph.is_logarithmic && frame.scene.graph.points.len() > 2);
    let drawn = host.cells_after([Command::Touch(Place(&far - 5, far.clone()), 1)]);
    assert_eq!(drawn, glider.union(&Pattern::from_cells([(-5, 0)])).translate(far.clone(), far));
    assert_eq!(host.cells_after([Command::Scrub(0.0)]), glider);
}

#[test]
fn play_doubles_its_steps() {
    let mut host = Host::new("blinker");
    host.player.obey(Command::Speed(Speed::DOUBLING.number()));
    host.player.obey(Command::PlayOrPause);
    let generation = host.until(|frame| frame.scene.generation > 10u8.into()).scene.generation.clone();
    assert_eq!((generation + 1u8).count_ones(), 1);
    assert!(!host.after([Command::PlayOrPause]).is_playing);
}

#[test]
fn an_endless_seek_can_be_panned_over_and_paused() {
    let mut host = Host::new("random:256x256");
    host.player.set_rule("B2/S".parse().unwrap(), Topology::torus(999, 997).unwrap()).unwrap();
    let left = host.after([]).viewport.left;
    host.player.obey(go_to("10^30"));
    host.until(|frame| frame.scene.target.is_some());
    host.player.obey(Command::Pan(7, 0));
    let frame = host.until(|_| true);
    assert!(frame.is_working && frame.viewport.left == left + 7);
    host.player.obey(Command::PlayOrPause);
    assert!(!host.until(|_| true).is_running);
    let scene = host.after([]).scene;
    assert!(scene.target.is_none() && scene.generation > BigUint::ZERO);
}

#[test]
fn a_frame_comes_only_after_a_change_and_a_paused_player_has_no_work() {
    let mut host = Host::new("glider");
    assert_eq!(host.after(vec![Command::Step(1.into()); 40]).scene.generation, 40u8.into());
    assert!(host.player.frame().is_none() && host.player.next_work().is_none());
}

#[test]
fn play_keeps_to_the_hosts_clock() {
    let mut host = Host::new("glider");
    host.player.obey(Command::Play);
    for millisecond in 0..1000 {
        host.player.work(Duration::from_millis(millisecond), Duration::MAX);
    }
    assert_eq!(
        (host.player.scene().generation.clone(), Speed::default().to_string()),
        (20u8.into(), "20 a second".into())
    );
}

#[test]
fn a_pan_reads_the_cells_that_it_uncovers() {
    let mut host = Host::new("random:600x600");
    host.after([Command::Zoom(5, None), go_to("300")]);
    let (mut whole, mut raster) = (Host::new("random:600x600"), ticklife::picture::Raster::default());
    let cells = whole.cells_after([go_to("300")]);
    for (dx, dy) in [(0, 0), (130, 0), (-400, 300), (9, -700)] {
        let frame = host.after([Command::Pan(dx, dy)]);
        let drawn = Vec::from_iter((0..120 * 80).map(|pixel| frame.cells.at(pixel % 120, pixel / 120)));
        assert!(drawn.contains(&255) && drawn == raster.draw(&cells, &frame.viewport));
    }
}

#[test]
fn a_stroke_is_one_undo_and_stays_on_the_board() {
    let mut host = Host::new("00000\n00000\n00000");
    let row = Pattern::from_cells((-1..=2).map(|x| (x, 0)));
    let stroke = [Command::Touch(at(-1, 0), 1), Command::Drag(vec![at(1, 0)]), Command::Drag(vec![at(9, 0)])];
    assert_eq!(host.cells_after(stroke), row);
    assert_eq!(host.cells_after([Command::Touch(at(2, 0), 1), Command::Drag(vec![at(0, 0)])]).population(), 1u8.into());
    assert_eq!(host.cells_after([Command::Undo]), row);
    assert!(host.cells_after([Command::Undo]).is_empty());
    assert_eq!(host.cells_after([Command::Redo]), row);
    assert_eq!(host.cells_after([Command::Touch(at(0, 1), 2)]), row);
    assert_eq!(host.notices(), ["the rule has no state 2"]);
}

#[test]
fn undo_brings_back_a_discarded_future_and_a_replaced_pattern() {
    let mut host = Host::new("acorn");
    host.after([go_to("90")]);
    host.after([go_to("10")]);
    assert_eq!(host.after([Command::Touch(at(50, 50), 1), Command::GoToFurthest]).scene.generation, 10u8.into());
    host.player.open(opened("glider")).unwrap();
    let scene = host.after([Command::Undo, Command::Undo, Command::GoToFurthest]).scene;
    assert_eq!((scene.notes.title(), &scene.generation, scene.can_undo), (Some("acorn"), &90u8.into(), false));
}

#[test]
fn a_paste_floats_until_it_is_placed() {
    let mut host = Host::new("block");
    let block = host.cells_after([]);
    host.player.paste(opened("blinker")).unwrap();
    let frame = host.after([Command::Transform(Symmetry::RotateClockwise)]);
    assert!(frame.paste.is_some() && host.cells_after([]) == block);
    host.player.obey(Command::Hover(at(7, 0)));
    assert_eq!(host.cells_after([Command::PlacePaste]), block.union(&Pattern::from_cells([(7, -1), (7, 0), (7, 1)])));
}

#[test]
fn a_paste_wraps_round_a_torus_or_a_tube_that_can_hold_it() {
    let paste = |grid: &str, x, y| {
        let mut host = Host::new(&format!("x = 0, y = 0, rule = B3/S23:{grid}\n!"));
        host.player.paste(opened("glider")).unwrap();
        host.player.obey(Command::Hover(at(x, y)));
        let held = host.after([]);
        let cells = host.cells_after([Command::PlacePaste]);
        (cells, host.notices().concat(), held)
    };
    let corners = Pattern::from_cells([(3, 2), (-4, 3), (2, -3), (3, -3), (-4, -3)]);
    let (cells, _, mut held) = paste("T8,7", 3, 3);
    held.cells = held.paste.take().unwrap().1;
    assert_eq!((cells, byte_at(&held, &at(-4, -3))), (corners.clone(), 255));
    assert_eq!(paste("T8,7", 3 - 16, 3 + 7).0, corners);
    assert_eq!(paste("T8,0", 3, 50).0, Pattern::from_cells([(3, 49), (-4, 50), (2, 51), (3, 51), (-4, 51)]));
    for grid in ["P8,7", "K8*,7", "T8+1,7", "T2,7"] {
        let (cells, message, _) = paste(grid, 3, 3);
        assert!(cells.is_empty() && message.contains("cannot place the paste"), "{grid}: {message}");
    }
}

#[test]
fn a_change_to_a_b0_rule_keeps_the_live_cells_alive() {
    let mut host = Host::new("glider");
    let before = host.cells_after([go_to("7")]);
    let change = |host: &mut Host, rule: &str| {
        host.player.set_rule(rule.parse().unwrap(), Topology::plane()).unwrap();
        (host.after([]).scene.generation.to_string(), host.notices().concat())
    };
    let renumbered = "this is now generation 0, as B03/S23 swaps live and dead at odd ones";
    assert_eq!(change(&mut host, "B03/S23"), ("0".into(), renumbered.into()));
    assert_eq!(host.cells_after([]), before);
    host.after([go_to("3")]);
    assert_eq!(change(&mut host, "B013/S23"), ("3".into(), String::new()));
    let inverted = "empty space is dead under B3/S23, so the cells shown are alive";
    assert_eq!(change(&mut host, "B3/S23"), ("3".into(), inverted.into()));
}

#[test]
fn a_sparse_pattern_keeps_its_full_colour_from_afar() {
    let mut host = Host::new("gosper-gun");
    host.after([go_to("10^30")]);
    host.player.obey(Command::Fit);
    let frame = host.after([]);
    let densest = frame.cells.bytes.iter().copied().max().unwrap();
    assert_eq!((densest, frame.palette[usize::from(densest)]), (1, Theme::Dark.colours().alive));
}

#[test]
fn history_cells_become_live_ones_under_two_states() {
    let (history, live) = ("x = 4, y = 1, rule = LifeHistory\nABCD!", Pattern::from_cells([(0, 0), (2, 0)]));
    let mut host = Host::new(history);
    host.player.set_rule(Rule::default(), Topology::plane()).unwrap();
    assert_eq!(host.cells_after([]), live);
    let mut host = Host::new("block");
    host.player.paste(opened(history)).unwrap();
    host.player.obey(Command::Hover(at(50, 0)));
    assert_eq!(host.cells_after([Command::PlacePaste]).population(), 6u8.into());
}

#[test]
fn a_turn_never_takes_in_other_cells() {
    let mut host = Host::new("3b2o$3b2o2$7o!");
    let before = host.cells_after([]);
    host.player.obey(Command::Select(at(0, 3), at(6, 3)));
    assert_eq!(host.cells_after([Command::Transform(Symmetry::RotateClockwise)]), before);
    assert!(host.notices().concat().contains("in the way"));
}

#[test]
fn every_pattern_with_unsaved_edits_has_a_draft() {
    let (mut host, pair) = (Host::new("x = 0, y = 0\n!"), Pattern::from_cells([(3, 4), (4, 4)]));
    host.after([Command::Touch(at(3, 4), 1), Command::Drag(vec![at(4, 4)]), go_to("20")]);
    host.player.open(opened("block")).unwrap();
    assert_eq!(host.drafts(), [(0, 2)]);
    assert_eq!(host.drafts.values().next().unwrap().document().pattern, pair);
    host.after([Command::Touch(at(9, 9), 1)]);
    assert_eq!(host.drafts(), [(0, 2), (0, 5)]);
    host.after([Command::Undo]);
    assert_eq!(host.drafts(), [(0, 2)]);
    host.after([Command::Redo]);
    host.save();
    assert_eq!(host.drafts(), [(0, 2)]);
    host.player.set_rule("B36/S23".parse().unwrap(), Topology::plane()).unwrap();
    assert_eq!(host.drafts(), [(0, 2), (0, 5)]);
    host.player.give_up_edits();
    assert_eq!(host.drafts(), [(0, 2)]);
}

#[test]
fn a_save_of_another_generation_leaves_the_draft() {
    let mut host = Host::new("block");
    host.after([go_to("50")]);
    host.after([Command::Touch(at(9, 9), 1), Command::Scrub(0.0)]);
    host.save();
    assert_eq!((host.drafts(), host.player.has_unsaved_edits()), (vec![(50, 5)], true));
    host.after([go_to("51")]);
    host.save();
    assert_eq!((host.drafts(), host.player.has_unsaved_edits()), (vec![(50, 5)], false));
    host.after([go_to("50")]);
    host.save();
    assert_eq!(host.drafts(), []);
}

#[test]
fn a_drawing_keeps_its_draft_when_another_generation_is_edited() {
    let mut host = Host::new("block");
    for generation in ["0", "7", "9"] {
        host.after([go_to(generation)]);
        host.after([Command::Touch(at(9, 9), 1)]);
    }
    assert_eq!(host.drafts(), [(0, 5), (9, 5)]);
    host.after([go_to("3")]);
    host.after([Command::Touch(at(9, 9), 1)]);
    assert_eq!(host.drafts(), [(0, 5), (9, 5), (3, 5)]);
    host.after([Command::Undo, Command::Undo, Command::Undo]);
    assert_eq!(host.drafts(), [(0, 5)]);
}

#[test]
fn a_draft_that_is_opened_is_replaced_by_a_new_one_even_after_an_undo() {
    let mut host = Host::new("block");
    host.player.open(Opened { draft: Some(77), ..opened("glider") }).unwrap();
    host.after([Command::Undo]);
    let changes = host.player.take_draft_changes();
    assert_eq!((changes.written.len(), changes.written.contains_key(&77), changes.removed), (1, false, vec![77]));
}

#[test]
fn the_graph_keeps_its_peak_and_says_when_it_is_sampled() {
    let mut host = Host::new("r-pentomino");
    for _ in 0..2500 {
        host.after([Command::Step(1.into())]);
    }
    let graph = &host.after([]).scene.graph;
    assert_eq!((&graph.peak, graph.is_sampled, graph.points.len() < 1000), (&319u32.into(), false, true));
    assert!(host.after([go_to("9000")]).scene.graph.is_sampled);
}

#[test]
fn a_ship_is_followed_and_a_gun_is_not() {
    let mut host = Host::new("lwss");
    assert!(!host.after([go_to("4")]).follows);
    let frame = host.after([go_to("400")]);
    assert!(frame.follows && frame.cells.bytes.contains(&255));
    assert_eq!(host.after([Command::Touch(at(-190, 0), 1)]).viewport, frame.viewport);
    host.player.open(opened("gosper-gun")).unwrap();
    assert!(!host.after([go_to("4000")]).follows);
    host.player.open(opened("lwss")).unwrap();
    assert!(!host.after([Command::Pan(1, 0), go_to("400")]).follows);
}

#[test]
fn a_bookmark_gives_the_same_zoom_and_nearly_the_same_place() {
    for steps in -9..6 {
        let (mut host, mut other) = (Host::new("acorn"), Host::new("acorn"));
        let view = host.after([Command::Zoom(steps, None), Command::Pan(131, -77), go_to("9")]).viewport;
        other.player.go_to_bookmark(host.player.bookmark());
        let frame = other.after([]);
        let cell = if let Zoom::In(pixels) = view.zoom { pixels } else { 1 };
        assert_eq!((frame.viewport.zoom, &frame.scene.generation), (view.zoom, &9u8.into()));
        assert!(
            [frame.viewport.left - view.left, frame.viewport.top - view.top]
                .iter()
                .all(|by| *by.magnitude() <= cell.into())
        );
    }
}

#[test]
fn edits_apply_to_the_selection_of_their_time() {
    let mut host = Host::new("glider");
    host.player.obey(Command::Select(at(10, 0), at(12, 0)));
    host.player.obey(Command::Fill(1.0));
    host.player.obey(Command::Transform(Symmetry::RotateClockwise));
    host.player.obey(Command::Select(at(0, 0), at(2, 1)));
    host.player.obey(Command::Clear);
    host.player.obey(Command::Dismiss);
    assert_eq!(host.cells_after([]), Pattern::from_cells([(0, 2), (1, 2), (2, 2), (11, -1), (11, 0), (11, 1)]));
}

#[test]
fn a_grid_that_is_too_small_is_refused() {
    let mut host = Host::new("gosper-gun");
    let refusal = host.player.set_rule(Rule::default(), Topology::torus(20, 20).unwrap()).unwrap_err();
    assert!(host.after([]).board.is_none());
    assert_eq!(refusal, "live cells lie outside the 20x20 grid: they span 36x9");
    host.player.set_rule(Rule::default(), Topology::torus(40, 20).unwrap()).unwrap();
    let frame = host.after([]);
    assert_eq!(frame.board, Some(Rectangle { left: 20, top: 20, right: 100, bottom: 60 }));
    assert_eq!(frame.scene.population, 36u8.into());
}

#[test]
fn the_learner_sees_each_fate() {
    let mut host = Host::new("blinker");
    host.player.obey(Command::Learn(true));
    host.player.obey(Command::Point(Some(at(0, 0))));
    let frame = host.after([]);
    let marks = [at(0, 0), at(1, 0), at(1, 1), at(0, 1)].map(|place| byte_at(&frame, &place));
    assert_eq!(marks, [ImageContent::DIES, ImageContent::SURVIVES, ImageContent::BORN, 0]);
    assert!(matches!(frame.lesson, Some(Lesson::Marked(Some(fate))) if fate.reason == Reason::Underpopulation));
    host.player.obey(Command::Zoom(-9, None));
    assert!(matches!(host.after([]).lesson, Some(Lesson::Unavailable(_))));
}

#[test]
fn a_fit_can_ignore_a_stream_of_gliders() {
    let mut host = Host::new("gosper-gun");
    host.after([go_to("300_000")]);
    host.player.obey(Command::Fit);
    assert!(matches!(host.after([]).viewport.zoom, Zoom::Out(_)));
    host.player.obey(Command::FitWithoutShips);
    assert_eq!(byte_at(&host.until(|frame| frame.viewport.zoom == Zoom::In(3)), &at(0, 4)), 255);
}

#[test]
fn a_fit_without_ships_shows_the_ash_or_else_the_ship() {
    for (name, generation, staying) in [("r-pentomino", "100000", 86u8), ("lwss", "0", 9)] {
        let mut host = Host::new(name);
        let view = host.after([go_to(generation), Command::Pan(999, 0), Command::FitWithoutShips]).viewport;
        let seen = Bounds::between(view.cell_at(0, 0), view.cell_at(119, 79));
        assert!(seen.width() < 300u32.into(), "{name}");
        assert_eq!(host.cells_after([]).crop(&seen).population(), staying.into(), "{name}");
    }
}

#[test]
fn a_fit_without_ships_covers_all_of_a_large_pattern() {
    let block = Pattern::from_cells([(0, 0), (1, 0), (0, 1), (1, 1)]);
    let blocks = [(-900, 500), (2100, -400), (700, 1600)].map(|(x, y)| block.translate(x, y));
    let soup = Pattern::random(1200, 1200, 0.5, 1).unwrap().union(&Pattern::from_cells(GLIDER).translate(9000, 9000));
    let (mut host, mut large) = (Host::new("glider"), opened("glider"));
    large.document.pattern = blocks.iter().fold(soup, |all, block| all.union(block));
    host.player.open(large).unwrap();
    let view = host.after([Command::Fit, Command::FitWithoutShips]).viewport;
    let seen = Bounds::between(view.cell_at(0, 0), view.cell_at(119, 79));
    assert!(seen.contains(&Bounds::new(-900, -400, 2101, 1601)) && seen.right < 9000.into(), "{seen:?}");
}

#[test]
fn a_rule_with_more_states_has_its_own_colours() {
    let mut host = Host::new("x = 2, y = 1, rule = WireWorld\nBA!");
    host.player.obey(Command::Learn(true));
    let frame = host.after([Command::Touch(at(2, 0), 3), Command::Drag(vec![at(3, 0)]), Command::Step(1.into())]);
    assert_eq!([0, 1, 2, 3].map(|x| byte_at(&frame, &at(x, 0))), [3, 2, 1, 3]);
    assert_eq!(Some(&frame.palette[..4]), frame.scene.rule.colours().as_deref());
    assert!(matches!(frame.lesson, Some(Lesson::Unavailable(_))));
    let before = host.cells_after([]);
    let refusal = host.player.set_rule(Rule::default(), Topology::plane()).unwrap_err();
    assert_eq!(host.cells_after([]), before);
    assert_eq!(refusal, "some cells have state 3, and B3/S23 has none above 1");
}
