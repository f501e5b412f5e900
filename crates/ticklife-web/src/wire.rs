//! A frame as the bytes that a page receives. The page's `link.js` has the types.
//!
//! First comes the length of its JSON in four bytes, least significant first. Then come the JSON, the palette, the bytes
//! of the cells and those of the paste.

use std::fmt::LowerHex;
use std::sync::Arc;

use serde_json::{Value, json};
use ticklife::picture::Zoom;
use ticklife::{CellFate, Tiling};
use ticklife_player::{Frame, Image, ImageContent, Lesson, Rectangle, Scene, Speed};

/// The characters of a pattern's name or comments that are shown.
const LONGEST_NAME: usize = 200;
const LONGEST_COMMENTS: usize = 50_000;

/// Leaves out what the page already has.
#[derive(Default)]
pub(crate) struct FrameEncoder {
    sent: Option<Arc<Scene>>,
}

impl FrameEncoder {
    pub fn encode(&mut self, frame: &Frame) -> Vec<u8> {
        let head = self.head(frame).to_string();
        let paste = frame.paste.as_ref().map_or(&[][..], |(_, image)| &image.bytes);
        let length = (head.len() as u32).to_le_bytes();
        [&length, head.as_bytes(), frame.palette.as_flattened(), &frame.cells.bytes, paste].concat()
    }

    fn head(&mut self, frame: &Frame) -> Value {
        let (now, sent, view) = (&frame.scene, self.sent.replace(frame.scene.clone()), &frame.viewport);
        let (cell, level) = match view.zoom {
            Zoom::In(cell) => (cell, 0),
            Zoom::Out(level) => (1, level),
        };
        let selection = frame.selection.as_ref().map(|(bounds, area)| {
            json!({
                "area": rectangle(area), "left": hex(&bounds.left), "top": hex(&bounds.top),
                "width": hex(&bounds.width()), "height": hex(&bounds.height()),
            })
        });
        let lesson = frame.lesson.as_ref().map(|lesson| match lesson {
            Lesson::Marked(pointed) => {
                let marks = [ImageContent::SURVIVES, ImageContent::DIES, ImageContent::BORN];
                json!({"fate": pointed.as_ref().map(fate), "marks": marks})
            }
            Lesson::Unavailable(why) => json!({"why": why}),
        });
        json!({
            "scene": sent.as_ref().is_none_or(|sent| !Arc::ptr_eq(sent, now)).then(|| scene(now)),
            "about": sent.is_none_or(|sent| !Arc::ptr_eq(&sent.notes, &now.notes)).then(|| about(now)),
            "view": {
                "left": hex(&view.left), "top": hex(&view.top), "width": view.width, "height": view.height,
                "cell": cell, "level": level,
            },
            "cells": image(&frame.cells),
            "paste": frame.paste.as_ref().map(|(area, cells)| json!({"area": rectangle(area), "cells": image(cells)})),
            "selection": selection,
            "board": frame.board.as_ref().map(rectangle),
            "lesson": lesson,
            "speed": {
                "number": frame.speed.number(), "fastest": Speed::DOUBLING.number(),
                "stride": hex(&frame.speed.stride()), "words": frame.speed.to_string(),
            },
            "isRunning": frame.is_running,
            "isWorking": frame.is_working,
            "follows": frame.follows,
        })
    }
}

fn scene(scene: &Scene) -> Value {
    let graph = &scene.graph;
    // In ten-thousandths, which are shorter to write.
    let points = graph.points.iter().flat_map(|&(place, height)| [place, height].map(|share| (share * 1e4) as u16));
    json!({
        "generation": hex(&scene.generation),
        "population": hex(&scene.population),
        "target": scene.target.as_ref().map(hex),
        "isInverted": scene.rule.background(&scene.generation) != 0,
        "edition": hex(&scene.edition),
        "draft": hex(&scene.draft),
        "canUndo": scene.can_undo,
        "canRedo": scene.can_redo,
        "graph": {
            "first": hex(&graph.first), "last": hex(&graph.last), "peak": hex(&graph.peak),
            "isLogarithmic": graph.is_logarithmic, "isSampled": graph.is_sampled, "now": graph.now,
            "points": Value::from_iter(points),
        },
    })
}

fn about(scene: &Scene) -> Value {
    let (author, comments) = (&scene.notes.header.author, &scene.notes.header.comments);
    let short = |text: Option<&str>| text.map(|text| String::from_iter(text.chars().take(LONGEST_NAME)));
    let comments = comments.iter().flat_map(|line| line.chars().chain(['\n'])).take(LONGEST_COMMENTS);
    json!({
        "opening": hex(&scene.notes.opening),
        "name": short(scene.notes.title()),
        "author": short(author.as_deref()),
        "comments": String::from_iter(comments).trim_end(),
        "rule": scene.rule.to_string(),
        "colours": scene.rule.colours(),
        "grid": scene.topology.to_string(),
        "sides": [scene.topology.width(), scene.topology.height()],
        "tiling": tiling(scene.rule.tiling(&scene.topology)),
    })
}

fn tiling(tiling: Tiling) -> Option<Value> {
    let corners = [false, true].map(|is_odd| tiling.corners(is_odd));
    (tiling != Tiling::Squares)
        .then(|| json!({"slant": tiling.slant(), "rowHeight": tiling.row_height(), "corners": corners}))
}

fn fate(fate: &CellFate) -> Value {
    json!({"neighbourhood": fate.neighbourhood.as_flattened(), "words": fate.to_string()})
}

fn image(image: &Image) -> Value {
    let rows = image.bytes.len().checked_div(image.columns).unwrap_or(0);
    json!({"left": image.left, "top": image.top, "scale": image.scale, "columns": image.columns, "rows": rows})
}

fn rectangle(area: &Rectangle) -> Value {
    json!([area.left, area.top, area.right - area.left, area.bottom - area.top])
}

fn hex(number: &impl LowerHex) -> String {
    format!("{number:x}")
}
