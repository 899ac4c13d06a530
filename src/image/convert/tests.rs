use super::*;
use crate::image::row::TexelRow;
use crate::image::tests::create_image;
use crate::image::texel::DEPTH;
use crate::image::{
    BaseInternalFormat, ChannelType, ColorFormat, DepthType, Image, ImageAspect, InitialContents, MAX_PLANE_COUNT,
    TexelFormat,
};
use glam::Vec4;

const COLOR_FORMATS: [ClientFormat; 12] = {
    use ClientFormat::*;
    [Red, Green, Blue, Alpha, Rg, Rgb, Bgr, Rgba, Bgra, Abgr, Luminance, LuminanceAlpha]
};

fn list_color_pixel_formats() -> Vec<PixelFormat> {
    let widths = [[3, 3, 2, 0], [5, 6, 5, 0], [4, 4, 4, 4], [5, 5, 5, 1], [8, 8, 8, 8], [10, 10, 10, 2]];
    let packed = widths.into_iter().flat_map(|widths| [false, true].map(|reversed| PackedType { widths, reversed }));
    let plain = [
        DataType::U8,
        DataType::I8,
        DataType::U16,
        DataType::I16,
        DataType::U32,
        DataType::I32,
        DataType::F16,
        DataType::F32,
    ];
    let types = plain.into_iter().chain(packed.map(DataType::Packed));
    types.flat_map(|data_type| COLOR_FORMATS.map(|format| PixelFormat::new(format, data_type))).flatten().collect()
}

fn create_row_layout(format: ClientFormat, data_type: DataType, width: usize) -> ClientLayout {
    ClientLayout::new(PixelFormat::new(format, data_type).unwrap(), [width, 1, 1], PixelStore::TIGHT).unwrap()
}

fn select_texel_format(layout: &ClientLayout) -> TexelFormat {
    match layout.pixel().format().aspect() {
        ImageAspect::Color => TexelFormat::RGBA8,
        aspect => {
            let depth = aspect.has_depth().then_some(DepthType::Unorm24);
            TexelFormat::DepthStencil { depth, has_stencil: aspect.has_stencil() }
        }
    }
}

fn unpack_row(layout: &ClientLayout, bytes: &[u8], transfer: PixelTransfer) -> Vec<u32> {
    let mut words = vec![0; layout.size()[0]];
    let image = ClientImage { layout: layout.clone(), bytes: bytes.into() };
    Unpacker::new(&image, transfer, select_texel_format(layout))
        .read_row([0; 3], &mut TexelRow::from_words(&mut words));
    words
}

fn pack_image(packer: &Packer, layout: &ClientLayout) -> Vec<u8> {
    let mut bytes = vec![0; layout.span().len()];
    packer.pack_image([0, 0], &mut bytes);
    bytes
}

fn pack_row(layout: &ClientLayout, words: &[u32]) -> Vec<u8> {
    let image = create_image(select_texel_format(layout), words.len(), words);
    pack_image(&Packer::for_texture(image.create_reader(0), layout), layout)
}

fn assert_fast_paths_match(pixel: PixelFormat, format: TexelFormat, random: &mut fastrand::Rng) {
    const WIDTH: usize = 1099;
    let layout = create_row_layout(pixel.format(), pixel.data_type(), WIDTH);
    let mut bytes: Vec<u8> = layout.span().map(|_| random.u8(..)).collect();
    match pixel.data_type() {
        // Random bits are mostly out of range. These values include the ties between two bytes.
        DataType::F32 => bytes.as_chunks_mut().0.fill_with(|| (random.i32(-9..520) as f32 / 510.0).to_ne_bytes()),
        // Only the fast paths preserve the payload of a NaN.
        DataType::F16 => bytes.as_chunks_mut().0.fill_with(|| (random.u16(..) & !0x0400).to_ne_bytes()),
        _ => {}
    }
    let client = ClientImage { layout: layout.clone(), bytes: bytes.into() };
    let [mut fast, mut general] =
        [(); 2].map(|()| Image::new_texture(format, None, [WIDTH, 1, 1], InitialContents::Zero).unwrap());
    let (bounds, mut unpacker) = (fast.bounds(), Unpacker::new(&client, PixelTransfer::NONE, format));
    client.unpack_region([0, 0], PixelTransfer::NONE, fast.create_writer(0..1), bounds);
    unpacker.fast = None;
    general.create_writer(0..1).write_rows(bounds, &|position, out| unpacker.read_row(position, out));
    let [fast_words, general_words] = [&fast, &general].map(|image| {
        let mut planes = [[0; WIDTH]; MAX_PLANE_COUNT];
        image.create_reader(0).read_row([0; 3], &mut TexelRow(planes.each_mut().map(|plane| &mut plane[..])));
        planes
    });
    assert!(fast_words == general_words, "unpacking {pixel:?} to {format:?}");

    let reader = fast.create_reader(0);
    let for_framebuffer = Packer::for_framebuffer(reader, &layout, PixelTransfer::NONE, true);
    for mut packer in [Packer::for_texture(reader, &layout), for_framebuffer] {
        let fast_bytes = pack_image(&packer, &layout);
        packer.fast = None;
        assert!(fast_bytes == pack_image(&packer, &layout), "packing {format:?} to {pixel:?}");
    }
}

#[test]
fn fast_color_paths_match_general_path() {
    use {BaseInternalFormat::*, ChannelType::*};
    let mut random = fastrand::Rng::with_seed(1);
    for base in [Rgba, Rgb, Rg, Red, Alpha, Luminance, LuminanceAlpha, Intensity] {
        for channel_type in [Unorm8, Unorm16, Float16, Float32] {
            let format = TexelFormat::Color(ColorFormat { base, channel_type });
            let pixels = list_color_pixel_formats().into_iter();
            pixels.filter(|&pixel| fast::FastFormat::new(pixel, format).is_some()).for_each(|pixel| {
                assert_fast_paths_match(pixel, format, &mut random);
            });
        }
    }
}

#[test]
fn fast_depth_and_stencil_paths_match_general_path() {
    let mut random = fastrand::Rng::with_seed(4);
    for (format, data_type, depth) in [
        (ClientFormat::Depth, DataType::F32, Some(DepthType::Unorm24)),
        (ClientFormat::Depth, DataType::F32, Some(DepthType::Float32)),
        (ClientFormat::Depth, DataType::U32, Some(DepthType::Unorm24)),
        (ClientFormat::Stencil, DataType::U8, None),
        (ClientFormat::DepthStencil, DataType::Packed(PackedType::DEPTH_STENCIL), Some(DepthType::Unorm24)),
    ] {
        let texel_format = TexelFormat::DepthStencil { depth, has_stencil: format.aspect().has_stencil() };
        assert_fast_paths_match(PixelFormat::new(format, data_type).unwrap(), texel_format, &mut random);
    }
}

#[test]
fn wide_types_round_trip_in_any_storage_mode() {
    use DataType::*;
    let mut random = fastrand::Rng::with_seed(2);
    for data_type in [U8, U16, I16, U32, I32, F16, F32] {
        for format in [ClientFormat::Rgba, ClientFormat::Bgra, ClientFormat::Abgr] {
            let store = PixelStore { swap_bytes: random.bool(), alignment: 8, ..PixelStore::TIGHT };
            let layout = ClientLayout::new(PixelFormat::new(format, data_type).unwrap(), [150, 1, 1], store).unwrap();
            let texels: Vec<u32> = (0..150).map(|_| random.u32(..)).collect();
            let bytes = pack_row(&layout, &texels);
            assert_eq!(unpack_row(&layout, &bytes, PixelTransfer::NONE), texels, "{format:?} {data_type:?}");
        }
    }
}

#[test]
fn packed_field_offsets_match_table_3_10() {
    let texel = |format, widths, reversed, word: u16| {
        unpack_row(
            &create_row_layout(format, DataType::Packed(PackedType { widths, reversed }), 1),
            &word.to_ne_bytes(),
            PixelTransfer::NONE,
        )[0]
    };
    assert_eq!(texel(ClientFormat::Rgb, [5, 6, 5, 0], false, 0xF800), 0xFFFF_0000);
    assert_eq!(texel(ClientFormat::Rgb, [5, 6, 5, 0], true, 0xF800), 0xFF00_00FF);
    assert_eq!(texel(ClientFormat::Rgba, [4, 4, 4, 4], false, 0x1234), 0x4411_2233);
    assert_eq!(texel(ClientFormat::Bgra, [5, 5, 5, 1], true, 0x801F), 0xFF00_00FF);
}

#[test]
fn layout_follows_the_storage_modes() {
    let store = PixelStore { row_length: 5, image_height: 4, skip_pixels: 1, skip_rows: 2, ..PixelStore::default() };
    let pixel = PixelFormat::new(ClientFormat::Rgb, DataType::U8).unwrap();
    let layout = ClientLayout::new(pixel, [3, 2, 2], PixelStore { skip_images: 1, ..store }).unwrap();
    // Rows of 15 bytes are padded to 16, so images have 64.
    assert_eq!(layout.span(), 64 + 32 + 3..64 + 32 + 3 + 64 + 16 + 9);
    assert_eq!(layout.get_row_range(1, 1), 80..89);
    assert_eq!(ClientLayout::new(pixel, [1 << 31; 3], PixelStore::TIGHT), None);
}

#[test]
fn depth_values_round_trip() {
    let mut random = fastrand::Rng::with_seed(3);
    let depths: Vec<u32> = [0, DEPTH].into_iter().chain((0..999).map(|_| random.u32(..=DEPTH))).collect();
    for data_type in [DataType::U32, DataType::I32, DataType::F32] {
        let layout = create_row_layout(ClientFormat::Depth, data_type, depths.len());
        assert!(unpack_row(&layout, &pack_row(&layout, &depths), PixelTransfer::NONE) == depths);
    }
}

#[test]
fn transfer_scales_shifts_and_maps() {
    let mut maps = PixelMaps::default();
    maps.set(PixelMap::IndexToGreen, vec![0.0, 0.2, 0.4, 1.0]);
    let scale = Vec4::new(2.0, 1.0, 0.0, 1.0);
    let modes = TransferModes { scale, bias: Vec4::Z, index_shift: 1, index_offset: 1, ..TransferModes::IDENTITY };
    let transfer = PixelTransfer { modes: &modes, maps: &maps, color_index: false };
    assert_eq!(
        unpack_row(&create_row_layout(ClientFormat::Luminance, DataType::U8, 1), &[0x20], transfer),
        [0xFF40_20FF]
    );
    assert_eq!(
        unpack_row(&create_row_layout(ClientFormat::ColorIndex, DataType::U8, 2), &[0, 3], transfer),
        [0x3300, 0xFF00]
    );
    assert_eq!(
        unpack_row(&create_row_layout(ClientFormat::Stencil, DataType::Bitmap, 2), &[0x40], transfer),
        [1 << 24, 3 << 24]
    );
}

#[test]
fn bitmaps_round_trip_at_any_bit_offset() {
    let bits = [0b1010_0111, 0b101, 0b0001_1000, 0b010];
    for (skip_pixels, lsb_first) in (0..17).flat_map(|skip| [(skip, false), (skip, true)]) {
        let store = PixelStore { skip_pixels, lsb_first, row_length: 32, ..PixelStore::default() };
        let layout = ClientLayout::new(PixelFormat::BITMAP, [11, 2, 1], store).unwrap();
        let mut bytes = vec![0xFF; layout.span().len()];
        pack_bits(&bits, &layout, &mut bytes);
        let image = ClientImage { layout, bytes: bytes.into() }.try_to_owned().unwrap();
        assert_eq!(unpack_bits(&image).unwrap(), bits);
    }
}

#[test]
fn resampling_averages_and_interpolates() {
    let scale = |bytes: &[u8], width| {
        let source = ClientImage {
            layout: create_row_layout(ClientFormat::Luminance, DataType::U8, bytes.len()),
            bytes: bytes.into(),
        };
        let mut out = vec![0; width];
        resample_image(&source, &create_row_layout(ClientFormat::Luminance, DataType::U8, width), &mut out).unwrap();
        out
    };
    assert_eq!(scale(&[0, 100, 20, 40], 2), [50, 30]);
    assert_eq!(scale(&[0, 90, 30], 2), [30, 50]);
    assert_eq!(scale(&[0, 100], 4), [0, 25, 75, 100]);
}
