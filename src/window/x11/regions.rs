//! Splits an image into the rectangles that hold only the clear color, and those whose pixels must be uploaded.
//!
//! Tiles that were cleared and never drawn on are a large part of many frames. Over a socket, a fill request for them
//! costs almost nothing. From shared memory, one copy of the whole image is as fast.

use crate::image::{Image, Rect, TILE_SIZE};

/// `cleared` and `drawn` together cover each pixel exactly once.
pub struct UploadRegions {
    pub clear_color: u32,
    pub cleared: Vec<Rect>,
    pub drawn: Vec<Rect>,
}

impl UploadRegions {
    pub fn from_image(image: &Image) -> Self {
        let (tile_xs, tile_ys) = ((0..image.width()).step_by(TILE_SIZE), (0..image.height()).step_by(TILE_SIZE));
        let get_uniform_color = |x, y| {
            Some(image.planes()[0].get_fast_clear(x, y, 0)).filter(|clear| clear.is_uniform()).map(|clear| clear.value)
        };
        let clear_color = tile_ys.clone().find_map(|y| tile_xs.clone().find_map(|x| get_uniform_color(x, y)));
        let mut regions = Self { clear_color: clear_color.unwrap_or(0), cleared: Vec::new(), drawn: Vec::new() };
        for y in tile_ys {
            let is_drawn = |&x: &usize| clear_color.is_none() || get_uniform_color(x, y) != clear_color;
            let (first_x, last_x) = (tile_xs.clone().find(is_drawn), tile_xs.clone().rfind(is_drawn));
            let (start, end) = first_x.zip(last_x).map_or((0, 0), |(first_x, last_x)| (first_x, last_x + TILE_SIZE));
            let create_span = |x0: usize, x1: usize| {
                Rect::new(x0 as i32, y as i32, x1 as i32 - x0 as i32, TILE_SIZE as i32).intersect(image.bounds())
            };
            push_or_merge(&mut regions.drawn, create_span(start, end));
            push_or_merge(&mut regions.cleared, create_span(0, start));
            push_or_merge(&mut regions.cleared, create_span(end, image.width()));
        }
        regions
    }
}

fn push_or_merge(rectangles: &mut Vec<Rect>, new: Rect) {
    match rectangles.last_mut() {
        _ if new.is_empty() => {}
        Some(last) if (last.x0, last.x1, last.y1) == (new.x0, new.x1, new.y0) => last.y1 = new.y1,
        _ => rectangles.push(new),
    }
}

#[test]
fn regions_cover_each_pixel_once_and_cleared_regions_are_uniform() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let (width, height) = (random.usize(1..300), random.usize(1..300));
        let mut image = Image::new_surface(crate::image::TexelFormat::RGBA8, [width, height, 1]).unwrap();
        let drawn_pixel_count = random.usize(..6);
        for _ in 0..drawn_pixel_count {
            image.planes_mut()[0].update_row(random.usize(..width), random.usize(..height), 0, 1, |row| row[0] = 9);
        }
        let UploadRegions { clear_color, cleared, drawn } = UploadRegions::from_image(&image);
        assert!(drawn.iter().map(|rect| rect.height()).sum::<usize>() <= drawn_pixel_count * TILE_SIZE);

        let (mut coverage_counts, mut row) = (vec![0; width * height], vec![0; width]);
        for rect in cleared.iter().chain(&drawn) {
            for y in rect.y0 as usize..rect.y1 as usize {
                image.planes()[0].read_row(0, y, 0, &mut row);
                for x in rect.x0 as usize..rect.x1 as usize {
                    coverage_counts[y * width + x] += 1;
                    assert!(row[x] == clear_color || drawn.contains(rect));
                }
            }
        }
        assert!(coverage_counts.iter().all(|&count| count == 1));
    }
}
