//! The player, driven as a front end drives it.

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use ticklife::format::ReadOptions;
use ticklife::picture::Zoom;
use ticklife::{BigInt, BigUint, Bounds, Pattern, Reason, Rule, Symmetry, Topology};

use super::*;
use crate::viewer::read_pasted;

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

struct Front {
    player: Player,
    events: Receiver<Event>,
    messages: Vec<String>,
}

fn opened(input: &str) -> Box<Opened> {
    Box::new(Opened { document: read_pasted(input.as_bytes(), &ReadOptions::default()).unwrap(), source: None })
}

fn at(x: i64, y: i64) -> Place {
    (x.into(), y.into())
}

impl Front {
    fn new(name: &str) -> Self {
        let (sender, events) = channel();
        let player = Player::start(*opened(name), Settings::default(), move |event| drop(sender.send(event))).unwrap();
        player.look(Look::Resize(Screen { width: 120, height: 80, fitted_cell: 4 }));
        Self { player, events, messages: Vec::new() }
    }

    fn until(&mut self, is_wanted: impl Fn(&Frame) -> bool) -> Box<Frame> {
        self.player.look(Look::Theme(Theme::Dark));
        self.player.want_frame();
        loop {
            match self.events.recv_timeout(PATIENCE).unwrap() {
                Event::Frame(frame) if is_wanted(&frame) => return frame,
                Event::Frame(_) => self.player.want_frame(),
                Event::Note(text) | Event::Error(text) => self.messages.push(text),
            }
        }
    }

    fn after(&mut self, actions: impl IntoIterator<Item = Action>) -> Box<Frame> {
        actions.into_iter().for_each(|action| self.player.act(action));
        self.until(|frame| !frame.is_working)
    }

    fn cells_after(&mut self, actions: impl IntoIterator<Item = Action>) -> Pattern {
        self.after(actions).scene.pattern.clone()
    }
}

fn byte_at(frame: &Frame, (x, y): &Place) -> u8 {
    let view = &frame.viewport;
    let pixel = |cell, origin: &BigInt| u16::try_from(view.zoom.pixel_of(cell) - origin).unwrap();
    frame.cells.at(pixel(x, &view.left), pixel(y, &view.top))
}

#[test]
fn frames_show_what_a_raster_does_at_every_zoom() {
    let mut front = Front::new("random:150x90");
    for steps in [0, 1, 2, 3, -7, -3] {
        front.player.look(Look::Zoom(steps, Some((51, 37))));
        front.player.look(Look::Pan(-3, 1));
        let frame = front.after([]);
        let drawn =
            Vec::from_iter((0..80).flat_map(|y| (0..120).map(move |x| (x, y))).map(|(x, y)| frame.cells.at(x, y)));
        assert!(drawn.iter().any(|&shade| shade > 0));
        assert_eq!(drawn, ticklife::picture::Raster::default().draw(&frame.scene.pattern, &frame.viewport));
    }
}

#[test]
fn zooming_keeps_the_cell_under_the_pointer() {
    let mut front = Front::new("glider");
    let before = front.after([]).viewport.cell_at(21, 62);
    front.player.look(Look::Zoom(4, Some((21, 62))));
    let view = front.after([]).viewport;
    assert_eq!((view.zoom, view.cell_at(21, 62)), (Zoom::In(16), before));
}

#[test]
fn time_goes_both_ways_at_any_scale() {
    let (mut front, glider) = (Front::new("glider"), Pattern::from_cells(GLIDER));
    assert_eq!(front.cells_after([3, 3, 3, -1].map(|by| Action::Step(by.into()))), glider.translate(2, 2));
    assert_eq!(front.cells_after([Action::Scrub(0.4)]), glider.translate(10, 10));
    assert_eq!(front.cells_after([Action::Step((-1000).into())]), glider);

    let far = BigInt::from(10).pow(30);
    front.player.look(Look::Follow(true));
    let frame = front.after([Action::GoTo(far.magnitude() * 4u8)]);
    assert_eq!(byte_at(&frame, &(&far + 1, far.clone())), 255);
    assert!(frame.scene.graph.is_logarithmic && frame.scene.graph.points.len() > 2);
    let drawn = front.cells_after([Action::Touch((&far - 5, far.clone()), 1)]);
    assert_eq!(drawn, glider.union(&Pattern::from_cells([(-5, 0)])).translate(far.clone(), far));
    assert_eq!(front.cells_after([Action::Scrub(0.0)]), glider);
}

#[test]
fn play_doubles_its_steps() {
    let mut front = Front::new("blinker");
    front.player.act(Action::Speed(Speed::DOUBLING));
    front.player.act(Action::PlayOrPause);
    let generation = front.until(|frame| frame.scene.generation > 10u8.into()).scene.generation.clone();
    assert_eq!((generation + 1u8).count_ones(), 1);
    assert!(!front.after([Action::PlayOrPause]).is_playing);
}

#[test]
fn an_endless_seek_can_be_panned_over_and_paused() {
    let mut front = Front::new("random:256x256");
    let chaos = Action::SetRule("B2/S".parse().unwrap(), Topology::torus(999, 997).unwrap());
    let left = front.after([chaos]).viewport.left;
    front.player.act(Action::GoTo(BigUint::from(10u8).pow(30)));
    front.until(|frame| frame.scene.target.is_some());
    front.player.look(Look::Pan(7, 0));
    let frame = front.until(|_| true);
    assert!(frame.is_working && frame.viewport.left == left + 7);
    front.player.act(Action::PlayOrPause);
    assert!(!front.until(|_| true).is_running);
    let scene = front.after([]).scene;
    assert!(scene.target.is_none() && scene.generation > BigUint::ZERO);
}

#[test]
fn no_frame_comes_unasked_and_the_next_is_the_newest() {
    let mut front = Front::new("glider");
    front.after([]);
    (0..40).for_each(|_| front.player.act(Action::Step(1.into())));
    let (sender, done) = channel();
    front.player.inspect(Part::Whole, move |_| sender.send(()).unwrap());
    done.recv_timeout(PATIENCE).unwrap();
    assert!(front.events.try_recv().is_err());
    assert_eq!(front.after([]).scene.generation, 40u8.into());
}

#[test]
fn a_stroke_is_one_undo_and_stays_on_the_board() {
    let mut front = Front::new("00000\n00000\n00000");
    let row = Pattern::from_cells((-1..=2).map(|x| (x, 0)));
    let stroke = [Action::Touch(at(-1, 0), 1), Action::Drag(vec![at(1, 0)]), Action::Drag(vec![at(9, 0)])];
    assert_eq!(front.cells_after(stroke), row);
    assert_eq!(front.cells_after([Action::Touch(at(2, 0), 1), Action::Drag(vec![at(0, 0)])]).population(), 1u8.into());
    assert_eq!(front.cells_after([Action::Undo]), row);
    assert!(front.cells_after([Action::Undo]).is_empty());
    assert_eq!(front.cells_after([Action::Redo]), row);
    assert_eq!(front.cells_after([Action::Touch(at(0, 1), 2)]), row);
    assert_eq!(front.messages, ["the rule has no state 2"]);
}

#[test]
fn undo_brings_back_a_discarded_future_and_a_replaced_pattern() {
    let mut front = Front::new("acorn");
    front.after([Action::GoTo(90u8.into())]);
    front.after([Action::GoTo(10u8.into())]);
    assert_eq!(front.after([Action::Touch(at(50, 50), 1), Action::GoToFurthest]).scene.generation, 10u8.into());
    let scene = front.after([Action::Open(opened("glider")), Action::Undo, Action::Undo, Action::GoToFurthest]).scene;
    assert_eq!((scene.notes.title(), &scene.generation, scene.can_undo), (Some("acorn"), &90u8.into(), false));
}

#[test]
fn a_paste_floats_until_it_is_placed() {
    let mut front = Front::new("block");
    let block = front.cells_after([]);
    let frame = front.after([Action::Paste(opened("blinker")), Action::Transform(Symmetry::RotateClockwise)]);
    assert!(frame.paste.is_some() && frame.scene.pattern == block);
    front.player.mark(Mark::Hover(at(7, 0)));
    assert_eq!(front.cells_after([Action::PlacePaste]), block.union(&Pattern::from_cells([(7, -1), (7, 0), (7, 1)])));
}

#[test]
fn a_paste_wraps_round_a_torus_or_a_tube_that_can_hold_it() {
    let paste = |grid: &str, x, y| {
        let mut front = Front::new(&format!("x = 0, y = 0, rule = B3/S23:{grid}\n!"));
        front.after([Action::Paste(opened("glider"))]);
        front.player.mark(Mark::Hover(at(x, y)));
        let held = front.after([]);
        let cells = front.cells_after([Action::PlacePaste]);
        (cells, front.messages.concat(), held)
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
    let to = |rule: &str| Action::SetRule(rule.parse().unwrap(), Topology::plane());
    let mut front = Front::new("glider");
    let before = front.cells_after([Action::GoTo(7u8.into())]);
    let scene = front.after([to("B03/S23")]).scene;
    assert_eq!((&scene.pattern, &scene.generation), (&before, &BigUint::ZERO));
    assert_eq!(front.messages, ["this is now generation 0, as B03/S23 swaps live and dead at odd ones"]);
    assert_eq!(front.after([Action::GoTo(3u8.into()), to("B013/S23")]).scene.generation, 3u8.into());
    assert_eq!(front.after([to("B3/S23")]).scene.generation, 3u8.into());
    assert_eq!(front.messages[1..], ["empty space is dead under B3/S23, so the cells shown are alive"]);
}

#[test]
fn a_sparse_pattern_keeps_its_full_colour_from_afar() {
    let mut front = Front::new("gosper-gun");
    front.after([Action::GoTo(BigUint::from(10u8).pow(30))]);
    front.player.look(Look::Fit);
    let frame = front.after([]);
    let densest = frame.cells.bytes.iter().copied().max().unwrap();
    assert_eq!((densest, frame.palette[usize::from(densest)]), (1, Theme::Dark.colours().alive));
}

#[test]
fn history_cells_become_live_ones_under_two_states() {
    let (history, live) = ("x = 4, y = 1, rule = LifeHistory\nABCD!", Pattern::from_cells([(0, 0), (2, 0)]));
    assert_eq!(Front::new(history).cells_after([Action::SetRule(Rule::default(), Topology::plane())]), live);
    let mut front = Front::new("block");
    front.after([Action::Paste(opened(history))]);
    front.player.mark(Mark::Hover(at(50, 0)));
    assert_eq!(front.cells_after([Action::PlacePaste]).population(), 6u8.into());
}

#[test]
fn a_turn_never_takes_in_other_cells() {
    let mut front = Front::new("3b2o$3b2o2$7o!");
    let before = front.cells_after([]);
    front.player.mark(Mark::Select(Bounds::new(0, 3, 6, 3)));
    assert_eq!(front.cells_after([Action::Transform(Symmetry::RotateClockwise)]), before);
    assert!(front.messages.concat().contains("in the way"));
}

#[test]
fn the_last_edit_outlives_its_cells_and_its_pattern() {
    let mut front = Front::new("x = 0, y = 0\n!");
    front.after([Action::Touch(at(3, 4), 1), Action::GoTo(20u8.into())]);
    front.after([Action::Open(opened("acorn"))]);
    let (sender, rescued) = channel();
    front.player.inspect(Part::LastEdit, move |inspection| drop(sender.send(inspection.document.pattern)));
    assert_eq!(rescued.recv_timeout(PATIENCE).unwrap(), Pattern::from_cells([(3, 4)]));
}

#[test]
fn edits_apply_to_the_selection_of_their_time() {
    let mut front = Front::new("glider");
    front.player.mark(Mark::Select(Bounds::new(10, 0, 12, 0)));
    front.player.act(Action::Fill(1.0));
    front.player.act(Action::Transform(Symmetry::RotateClockwise));
    front.player.mark(Mark::Select(Bounds::new(0, 0, 2, 1)));
    front.player.act(Action::Clear);
    front.player.mark(Mark::Dismiss);
    assert_eq!(front.cells_after([]), Pattern::from_cells([(0, 2), (1, 2), (2, 2), (11, -1), (11, 0), (11, 1)]));
}

#[test]
fn a_grid_that_is_too_small_is_refused() {
    let mut front = Front::new("gosper-gun");
    let on = |width| Action::SetRule(Rule::default(), Topology::torus(width, 20).unwrap());
    assert!(front.after([on(20)]).board.is_none());
    assert_eq!(front.messages, ["live cells lie outside the 20x20 grid: they span 36x9"]);
    let frame = front.after([on(40)]);
    assert_eq!(frame.board, Some(Rectangle { left: 20, top: 20, right: 100, bottom: 60 }));
    assert_eq!(frame.scene.population, 36u8.into());
}

#[test]
fn the_learner_sees_each_fate() {
    let mut front = Front::new("blinker");
    front.player.look(Look::Learn(true));
    front.player.look(Look::Point(Some(at(0, 0))));
    let frame = front.after([]);
    let marks = [at(0, 0), at(1, 0), at(1, 1), at(0, 1)].map(|place| byte_at(&frame, &place));
    assert_eq!(marks, [ImageContent::DIES, ImageContent::SURVIVES, ImageContent::BORN, 0]);
    assert!(matches!(frame.lesson, Some(Lesson::Marked(Some(fate))) if fate.reason == Reason::Underpopulation));
    front.player.look(Look::Zoom(-9, None));
    assert!(matches!(front.after([]).lesson, Some(Lesson::Unavailable(_))));
}

#[test]
fn a_fit_can_ignore_a_stream_of_gliders() {
    let mut front = Front::new("gosper-gun");
    front.after([Action::GoTo(300_000u32.into())]);
    front.player.look(Look::Fit);
    assert!(matches!(front.after([]).viewport.zoom, Zoom::Out(_)));
    front.player.act(Action::FitWithoutShips);
    assert_eq!(byte_at(&front.until(|frame| frame.viewport.zoom == Zoom::In(3)), &at(0, 4)), 255);
}

#[test]
fn a_rule_with_more_states_has_its_own_colours() {
    let mut front = Front::new("x = 2, y = 1, rule = WireWorld\nBA!");
    front.player.look(Look::Learn(true));
    let frame = front.after([Action::Touch(at(2, 0), 3), Action::Drag(vec![at(3, 0)]), Action::Step(1.into())]);
    assert_eq!([0, 1, 2, 3].map(|x| byte_at(&frame, &at(x, 0))), [3, 2, 1, 3]);
    assert_eq!(Some(&frame.palette[..4]), frame.scene.rule.colours().as_deref());
    assert!(matches!(frame.lesson, Some(Lesson::Unavailable(_))));
    assert_eq!(front.cells_after([Action::SetRule(Rule::default(), Topology::plane())]), frame.scene.pattern);
    assert_eq!(front.messages, ["some cells have state 3, and B3/S23 has none above 1"]);
}
