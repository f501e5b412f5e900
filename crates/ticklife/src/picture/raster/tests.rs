//! Every way of drawing, held against counting the cells one by one.

use num_bigint::{BigInt, BigUint};

use super::Raster;
use crate::bitmap::Bitmap;
use crate::pattern::splitmix64;
use crate::picture::{Viewport, Zoom};
use crate::{Bounds, Control, Pattern, Universe};

fn naive(cells: &[(i64, i64)], viewport: &Viewport) -> Vec<u8> {
    let [left, top] = [&viewport.left, &viewport.top].map(|at| i64::try_from(at).unwrap());
    let (width, height) = (i64::from(viewport.width), i64::from(viewport.height));
    let (cell, level) = (i64::from(viewport.zoom.cell()), viewport.zoom.level());
    let mut counts = vec![0u32; (width * height) as usize];
    for &(x, y) in cells {
        let pixels = |at: i64, first: i64, length: i64| {
            let start = ((at * cell) >> level) - first;
            start.max(0)..length.min(start + cell)
        };
        pixels(y, top, height).for_each(|y| pixels(x, left, width).for_each(|x| counts[(y * width + x) as usize] += 1));
    }
    let shade = |count: u32| 1 + (254.0 * (count as f32 / 4f32.powi(level as i32)).sqrt()) as u8;
    counts.into_iter().map(|count| if count == 0 { 0 } else { shade(count) }).collect()
}

#[test]
fn trees_and_bitmaps_are_counted_exactly_at_every_zoom_and_offset() {
    let mut random = (0..).map(|count| splitmix64(7, count));
    let mut below = |end: i64| (random.next().unwrap() % end as u64) as i64;
    // One raster for all, so that a table kept too long would show.
    let mut raster = Raster::default();
    for round in 0..60 {
        let (width, height, percent) = (1 + below(300), 1 + below(200), [100, 40, 1][round % 3]);
        let (left, top) = (below(600) - 400, below(600) - 400);
        let mut bitmap = Bitmap::new(width as usize, height as usize);
        let mut cells = Vec::from_iter((0..width * height).map(|at| (at % width, at / width)));
        cells.retain(|_| below(100) < percent);
        cells.iter().for_each(|&(x, y)| bitmap.set(x as usize, y as usize, true));
        let patterns = [Pattern::from_bitmap(bitmap, 0, 0), Pattern::from_cells(cells.clone())];
        for zoom in [1, 2, 7].map(Zoom::In).into_iter().chain((0..12).chain([40]).map(Zoom::Out)) {
            for nudge in [0, 0, 3] {
                let (left, top) = (left + nudge, top - nudge);
                let placed = Vec::from_iter(cells.iter().map(|(x, y)| (x + left, y + top)));
                let (columns, rows) = (below(90), below(70));
                let mut start = |first: i64, cells: i64, pixels: i64| {
                    zoom.pixel_of(&(first + below(cells)).into()) - below(pixels + 3)
                };
                let (x, y) = (start(left, width, columns), start(top, height, rows));
                let viewport = Viewport { left: x, top: y, width: columns as u16, height: rows as u16, zoom };
                let expected = naive(&placed, &viewport);
                for pattern in &patterns {
                    assert_eq!(raster.draw(&pattern.translate(left, top), &viewport), expected, "{round} {viewport:?}");
                }
            }
        }
        assert_eq!(patterns[0].distinct_leaves(), None, "the bitmap was hashed");
    }
}

#[test]
fn a_far_glider_stream_is_an_unbroken_line_and_its_gun_can_be_seen_close_up() {
    let mut gun = Universe::load("gosper-gun").unwrap();
    let (start, mut raster) = (gun.snapshot(), Raster::default());
    gun.advance_with(&(BigUint::from(10u8).pow(60) * 30u8), Control::default()).unwrap();
    let (stream, bounds) = (gun.snapshot(), gun.bounds().unwrap());
    let shades = raster.draw(&stream, &Viewport::fitting(&bounds, 200, 200));
    let rows = Vec::from_iter(shades.chunks(200).zip(0usize..).filter(|(row, _)| row.contains(&1)));
    assert!(rows.len() >= 100 && rows[rows.len() - 1].1 - rows[0].1 == rows.len() - 1);
    assert!(rows.iter().all(|(row, y)| row.iter().zip(0usize..).all(|(&shade, x)| shade == 0 || x.abs_diff(*y) <= 1)));

    let close = Viewport { left: bounds.left * 2, top: bounds.top * 2, width: 72, height: 16, zoom: Zoom::In(2) };
    let far = BigInt::from(10u8).pow(40);
    let moved = Viewport { left: &close.left - &far * 2, ..close.clone() };
    let expected = raster.draw(&start, &close).to_vec();
    assert!(expected.contains(&255));
    assert_eq!(raster.draw(&stream.translate(-far, 0), &moved), expected);
}

#[test]
fn a_fitted_view_holds_both_corners_and_is_not_needlessly_far() {
    for side in [1, 2, 33, 99, 100, 101, 198, 199, 200, 201, 400, 12_345, 1 << 50] {
        for first in [0i64, -1, 5, -77] {
            let last = first + side - 1;
            let viewport = Viewport::fitting(&Bounds::new(first, first, last, last), 100, 120);
            let (near, far) = (viewport.cell_at(0, 0), viewport.cell_at(99, 119));
            let reach = (1i64 << viewport.zoom.level()) - 1;
            let shown = Bounds::new(near.0, near.1, far.0 + reach, far.1 + reach);
            assert!(shown.contains(&Bounds::new(first, first, last, last)), "{side} {first} {viewport:?}");
            assert!(shown.width() <= (3 * side as u64).into(), "{side} {viewport:?}");
        }
    }
}
