use super::row::TexelRow;
use super::s3tc::S3tcFormat;
use super::texel::ALPHA;
use super::*;
use crate::simd::prelude::*;
use fastrand::Rng;
use glam::{DVec2, Vec4};

const RED_FLOAT: TexelFormat =
    TexelFormat::Color(ColorFormat { base: BaseInternalFormat::Red, channel_type: ChannelType::Float32 });

/// Creates a texture image from the words of its first plane.
pub fn create_image(format: TexelFormat, width: usize, words: &[u32]) -> Image {
    let mut image = Image::new_texture(format, None, [width, words.len() / width, 1], InitialContents::Zero).unwrap();
    let bounds = image.bounds();
    image.create_writer(0..1).write_rows(bounds, &|[x, y, _], out| {
        out.0[0].copy_from_slice(&words[y * width + x..][..out.texel_count()]);
    });
    image
}

fn read_words(reader: ImageReader) -> Vec<u32> {
    let mut words = vec![0; reader.bounds().area()];
    let rows = words.chunks_mut(reader.bounds().width()).enumerate();
    rows.for_each(|(y, row)| reader.read_row([0, y, 0], &mut TexelRow::from_words(row)));
    words
}

fn create_random_region(random: &mut Rng, bounds: Rect) -> Rect {
    let (x0, y0) = (random.i32(0..bounds.x1), random.i32(0..bounds.y1));
    Rect { x0, y0, x1: random.i32(x0 + 1..=bounds.x1), y1: random.i32(y0 + 1..=bounds.y1) }
}

/// Asserts that lookups return the texels and the wrap padding of `expected`, a planar image.
fn assert_same_lookups(image: &Image, expected: &Image, lookup_count: usize) {
    let (lookups, [width, height, layers]) = ([image, expected].map(|it| it.create_lookup(lookup_count)), image.size());
    let alpha = if image.lacks_initial_alpha() { ALPHA } else { 0 };
    fearless_simd::dispatch!(crate::simd::level(), simd => for row in 0..(height + 1) * layers {
        for x in (0..=width).step_by(LANES) {
            let x = (lane_indices(simd) + x as u32).min(width as u32).cast_signed();
            let [y, layer] = [row % (height + 1), row / (height + 1)].map(|value| I32s::splat(simd, value as i32));
            let [actual, expected] = lookups.map(|lookup| lookup.gather_words(0, lookup.get_indices([x, y, layer])));
            assert_eq!((actual | alpha).to_array(), expected.to_array(), "row {row}");
        }
    });
}

#[test]
fn compact_and_lazily_cleared_textures_match_fully_written_planes() {
    use BaseInternalFormat::*;
    let mut random = Rng::with_seed(1);
    for base in [Rgb, Rg, Red, Alpha, Luminance, LuminanceAlpha, Intensity].repeat(3) {
        let format = TexelFormat::Color(ColorFormat { base, ..ColorFormat::RGBA8 });
        let size = [random.usize(1..200), random.usize(1..100), 2];
        let mut image = Image::new_texture(format, None, size, InitialContents::Zero).unwrap();
        let mut expected = Image::new_planar_texture(format, size, InitialContents::Overwritten).unwrap();
        let bounds = image.bounds();
        expected.create_writer(0..2).zero_region(bounds);
        for _ in 0..3 {
            let (region, layer, seed) = (create_random_region(&mut random, bounds), random.usize(..2), random.u32(..));
            for image in [&mut image, &mut expected] {
                image.create_writer(layer..layer + 1).write_rows(region, &|[x, y, _], out| {
                    let texels = out.0[0].iter_mut().zip((x + 1000 * y) as u32..);
                    texels.for_each(|(word, index)| *word = base.convert_color(seed.wrapping_mul(index)));
                });
            }
            assert_eq!(read_words(image.create_reader(layer)), read_words(expected.create_reader(layer)));
            assert_same_lookups(&image, &expected, 0);
        }
    }
}

#[test]
fn compressed_lookups_match_with_and_without_the_decoded_copy() {
    let mut random = Rng::with_seed(2);
    for s3tc in [S3tcFormat::Dxt1Rgb, S3tcFormat::Dxt1Rgba, S3tcFormat::Dxt3, S3tcFormat::Dxt5] {
        let size = [random.usize(130..150), random.usize(65..80), 2];
        let mut image = Image::new_texture(TexelFormat::RGBA8, Some(s3tc), size, InitialContents::Zero).unwrap();
        let (bounds, corner) = (image.bounds(), Rect { x0: 8, y0: 60, ..image.bounds() });
        for (region, layer, lookup_count) in [(bounds, 1, 0), (bounds, 0, 1 << 20), (corner, 1, 0)] {
            let blocks =
                Vec::from_iter((0..s3tc.get_byte_size(region.width(), region.height())).map(|_| random.u8(..)));
            let ImageStorage::Compressed(storage) = image.storage_mut() else { unreachable!() };
            storage.replace_blocks(region, layer, &blocks);
            assert_same_lookups(&image, &image.try_expand().unwrap(), lookup_count);
        }
    }
}

#[test]
fn compression_preserves_uniform_blocks_in_any_region() {
    let get_color = |x: usize, y: usize| [0xFFFF_0000, 0xFF00_FF00, 0xFF00_00FF][(x / 4 + y / 4) % 3];
    for s3tc in [S3tcFormat::Dxt1Rgb, S3tcFormat::Dxt1Rgba, S3tcFormat::Dxt3, S3tcFormat::Dxt5] {
        let mut image =
            Image::new_texture(TexelFormat::RGBA8, Some(s3tc), [10, 139, 2], InitialContents::Zero).unwrap();
        let initial = read_words(image.create_reader(0))[0];
        image.create_writer(1..2).write_rows(Rect { x0: 4, y0: 68, x1: 10, y1: 139 }, &|[x, y, _], out| {
            out.0[0].iter_mut().zip(x..).for_each(|(word, x)| *word = get_color(x, y));
        });
        for (index, word) in read_words(image.create_reader(1)).into_iter().enumerate() {
            let (x, y) = (index % 10, index / 10);
            assert_eq!(word, if x >= 4 && y >= 68 { get_color(x, y) } else { initial }, "{s3tc:?} at {x}, {y}");
        }
    }
}

#[test]
fn copy_on_write_reuses_the_previous_version_without_losing_writes() {
    let (mut random, mut expected) = (Rng::with_seed(3), vec![0; 150 * 100]);
    let mut image = CopyOnWriteImage::new(create_image(TexelFormat::RGBA8, 150, &expected));
    for value in 1..30 {
        let (snapshot, old_words) = (random.bool().then(|| image.get().clone()), expected.clone());
        let region = create_random_region(&mut random, image.get().bounds());
        image.make_renderable().unwrap().create_writer(0..1).write_rows(region, &|_, out| out.0[0].fill(value));
        for y in region.y0..region.y1 {
            expected[(y * 150 + region.x0) as usize..][..region.width()].fill(value);
        }
        assert!(read_words(image.get().create_reader(0)) == expected);
        assert!(snapshot.is_none_or(|snapshot| read_words(snapshot.create_reader(0)) == old_words));
    }
}

#[test]
fn resolve_averages_at_the_precision_of_the_format() {
    let resolve = |channel_type, reds: [f32; 4]| {
        let format = ColorFormat { base: BaseInternalFormat::Red, channel_type };
        let mut image = Image::new_surface(TexelFormat::Color(format), [1, 1, 4]).unwrap();
        let words = reds.map(|red| format.encode_color(Vec4::splat(red))[0]);
        image.create_writer(0..4).write_rows(Rect::of_size(1, 1), &|[.., sample], out| out.0[0][0] = words[sample]);
        read_words(image.create_reader(0).with_resolve(4))[0]
    };
    assert_eq!(resolve(ChannelType::Float32, [-8.0, 0.5, 100.0, 1.5]), 23.5f32.to_bits());
    assert_eq!(resolve(ChannelType::Unorm16, [0.0, 0.0, 0.0, 1.0]), 0x4000);
    assert_eq!(resolve(ChannelType::Srgb8, [0.0, 0.0, 1.0, 1.0]), 0xFFBC_0000);
}

fn downsample_row(format: TexelFormat, border: usize, row: &[u32]) -> Vec<u32> {
    let generator = MipmapGenerator { border: [border, 0, 0] };
    let size = generator.get_next_size([row.len(), 1, 1]).unwrap();
    let mut next = Image::new_texture(format, None, size, InitialContents::Overwritten).unwrap();
    generator.downsample_level(&create_image(format, row.len(), row), &mut next, None);
    read_words(next.create_reader(0))
}

#[test]
fn mipmap_levels_average_the_texels_nearest_each_center() {
    let format = TexelFormat::RGBA8;
    assert_eq!(downsample_row(format, 0, &[0x10_0000, 0x30_0002, ALPHA, ALPHA]), [0x20_0001, ALPHA]);
    assert_eq!(downsample_row(format, 0, &[10, 20, 99, 40, 60]), [15, 50]);
    assert_eq!(downsample_row(format, 1, &[7, 10, 20, 9]), [7, 15, 9]);
    assert_eq!(downsample_row(RED_FLOAT, 0, &[-1.0, 6.0].map(f32::to_bits)), [2.5f32.to_bits()]);
}

/// Returns the first pixel and the values of a blit of the row 0, 100, 200 between two pairs of x coordinates.
fn blit_row(source: [f64; 2], destination: [f64; 2], is_linear: bool) -> (i32, Vec<u32>) {
    let image = create_image(TexelFormat::RGBA8, 3, &[0, 100, 200]);
    let [source, destination] = [source, destination].map(|[x0, x1]| [DVec2::new(x0, 0.0), DVec2::new(x1, 1.0)]);
    let mapping = BlitMapping::new(source, image.bounds(), destination, Rect::of_size(8, 8), is_linear);
    let mut blitted = create_image(TexelFormat::RGBA8, mapping.bounds.width(), &vec![0; mapping.bounds.width()]);
    mapping.blit(image.create_reader(0), blitted.create_writer(0..1), [mapping.bounds.x0, 0]);
    (mapping.bounds.x0, read_words(blitted.create_reader(0)))
}

#[test]
fn blitted_pixels_sample_the_source_at_their_centers() {
    assert_eq!(blit_row([0.0, 3.0], [5.0, 2.0], false), (2, vec![200, 100, 0]));
    assert_eq!(blit_row([1.0, 3.0], [0.0, 4.0], false), (0, vec![100, 100, 200, 200]));
    assert_eq!(blit_row([0.0, 2.0], [0.0, 4.0], true), (0, vec![0, 25, 75, 100]));
}

#[test]
fn clipping_does_not_shift_a_blit() {
    assert_eq!(blit_row([-2.0, 9.0], [0.0, 11.0], false), (2, vec![0, 100, 200]));
    assert_eq!(blit_row([0.0, 3.0], [-1.0, 2.0], true), (0, vec![100, 200]));
}

#[test]
fn equal_fractions_of_an_image_accumulate_to_the_image() {
    let words = Vec::from_iter((0..256).map(|value| value * 0x0101_0101));
    let [image, mut returned] = [&words[..], &[0; 256]].map(|words| create_image(TexelFormat::RGBA8, 256, words));
    let (bounds, mut buffer) = (image.bounds(), AccumulationBuffer::new(image.bounds()).unwrap());
    buffer.clear_region(bounds, Vec4::NEG_ONE);
    (0..16).for_each(|pass| buffer.accumulate_colors(bounds, image.create_reader(0), 1.0 / 16.0, pass != 0));
    buffer.return_colors(bounds, 1.0, true, returned.create_writer(0..1));
    assert_eq!(read_words(returned.create_reader(0)), words);
}

#[test]
fn accumulated_channels_are_signed() {
    let mut returned = create_image(TexelFormat::RGBA8, 1, &[0]);
    let (bounds, mut buffer) = (returned.bounds(), AccumulationBuffer::new(returned.bounds()).unwrap());
    buffer.clear_region(bounds, Vec4::new(-0.4, 0.0, 0.4, -1.0));
    buffer.scale_and_bias(bounds, -1.0, 0.2);
    buffer.return_colors(bounds, 1.0, true, returned.create_writer(0..1));
    assert_eq!(read_words(returned.create_reader(0)), [0xFF99_3300]);
}

#[test]
fn sizes_that_overflow_fail_to_allocate() {
    assert!(Image::new_texture(TexelFormat::RGBA8, None, [1 << 20; 3], InitialContents::Zero).is_err());
    assert!(Image::new_surface(TexelFormat::RGBA8, [1 << 30, 1 << 30, 1 << 30]).is_err());
}
