//! Random texture, pixel and framebuffer commands, with edge values among their arguments. None may panic, and a
//! command that fails must leave the textures as they were.

use fastrand::Rng;
use fixgl::context::Context;
use fixgl::context::client_memory::{ClientMemory, ClientRange, Unaligned};
use fixgl::context::drawable::{BufferFormat, Drawable, DrawableBuffers};
use fixgl::context::enums::*;
use fixgl::context::error::{ErrorCode, GlError, GlResult};
use fixgl::context::parameter_values::ParameterValues;
use fixgl::context::pixels::PixelArguments;
use fixgl::context::texture::TexImageArguments;
use fixgl::image::{ChannelType, Image, Rect, TexelFormat};
use glam::Vec4;
use parking_lot::Mutex;
use std::sync::Arc;

const COLOR: GLbitfield = GL_COLOR_BUFFER_BIT;
const DEPTH_STENCIL: GLbitfield = GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
const SIZE: (usize, usize) = (70, 9);

/// A client address is an index into the vector.
impl ClientMemory for &mut MockClientMemory {
    fn read(&self, range: ClientRange) -> GlResult<&[u8]> {
        self.0.get(range.address()..).and_then(|rest| rest.get(..range.length())).ok_or_else(create_bounds_error)
    }
    fn write(&mut self, range: ClientRange) -> GlResult<&mut [u8]> {
        self.0
            .get_mut(range.address()..)
            .and_then(|rest| rest.get_mut(..range.length()))
            .ok_or_else(create_bounds_error)
    }
}

struct MockClientMemory(Vec<u8>);

fn create_bounds_error() -> GlError {
    GlError::new(ErrorCode::InvalidOperation, &|f| f.write_str("the range is outside the test's memory"))
}

struct MockDrawable(BufferFormat, Mutex<DrawableBuffers>);

impl Drawable for MockDrawable {
    fn format(&self) -> BufferFormat {
        self.0
    }
    fn size(&self) -> (usize, usize) {
        SIZE
    }
    fn notify_viewport_change(&self, _viewport: Rect) {}
    fn with_buffers(&self, _touches_front: bool, work: &mut dyn FnMut(&mut DrawableBuffers)) {
        work(&mut self.1.lock());
    }
    fn present_front_buffer(&self) {}
    fn wait_until_presented(&self) {}
}

fn create_context(samples: u8) -> Context {
    let format = BufferFormat {
        color_index: false,
        double_buffered: true,
        has_alpha: true,
        channel_type: ChannelType::Unorm8,
        depth_bits: 16,
        stencil_bits: 8,
        has_accum: true,
        samples,
    };
    let create_image = |format| Image::new_surface(format, [SIZE.0, SIZE.1, samples.into()]).unwrap();
    let color_format = TexelFormat::Color(format.color_format());
    let buffers = DrawableBuffers {
        front: create_image(color_format),
        back: Some(create_image(color_format)),
        back_is_stale: true,
        depth_stencil: format.depth_stencil_format().map(create_image),
        accum: None,
    };
    let drawable = Arc::new(MockDrawable(format, Mutex::new(buffers)));
    let mut gl = Context::new(format, None);
    gl.attach(drawable.clone(), drawable);
    gl
}

const TARGETS: [GLenum; 5] = [GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_RECTANGLE, GL_TEXTURE_CUBE_MAP];

struct ArgumentGenerator(Rng);

impl ArgumentGenerator {
    fn choose_element<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    fn choose_integer(&mut self) -> i32 {
        match self.0.u8(..16) {
            0 => self.choose_element(&[i32::MIN, i32::MIN + 1, -1, -5, 70, 1 << 20, i32::MAX]),
            _ => self.choose_element(&[0, 0, 1, 1, 2, 3, 4, 4, 8]),
        }
    }

    fn choose_integers<const N: usize>(&mut self) -> [i32; N] {
        [(); N].map(|()| self.choose_integer())
    }

    fn choose_small_integer(&mut self) -> i32 {
        self.choose_element(&[0, 0, 0, 0, 1, 1, 2])
    }

    fn choose_float(&mut self) -> f32 {
        self.choose_element(&[1.0, 1.0, 1.0, 0.0, -1.0, 0.3, 2.5, 1e30, -1e-40, f32::INFINITY, f32::NAN])
    }

    fn choose_2d_target(&mut self) -> GLenum {
        let face = GL_TEXTURE_CUBE_MAP_POSITIVE_X + self.0.u32(..6);
        self.choose_element(&[GL_TEXTURE_2D, GL_TEXTURE_2D, GL_TEXTURE_RECTANGLE, face])
    }

    fn choose_internal_format(&mut self) -> GLenum {
        self.choose_element(&[
            GL_RGBA,
            GL_RGBA,
            GL_RGB,
            GL_INTENSITY,
            GL_DEPTH24_STENCIL8,
            GL_COMPRESSED_RGB_S3TC_DXT1_EXT,
        ])
    }

    fn choose_tex_image_arguments(&mut self, dimensions: usize) -> TexImageArguments {
        let target = [GL_TEXTURE_1D, self.choose_2d_target(), GL_TEXTURE_3D][dimensions - 1];
        TexImageArguments::new(
            dimensions,
            target,
            self.choose_small_integer(),
            self.choose_internal_format(),
            self.choose_small_integer(),
        )
    }

    fn choose_pixel_arguments<const N: usize>(&mut self) -> PixelArguments {
        let (format, data_type) = self.choose_element(&[
            (GL_RGBA, GL_UNSIGNED_BYTE),
            (GL_RGB, GL_FLOAT),
            (GL_LUMINANCE_ALPHA, GL_SHORT),
            (GL_RGB, GL_UNSIGNED_SHORT_5_6_5),
            (GL_COLOR_INDEX, GL_BITMAP),
            (GL_STENCIL_INDEX, GL_BITMAP),
            (GL_DEPTH_COMPONENT, GL_FLOAT),
            (GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8),
        ]);
        PixelArguments::new(self.choose_integers::<N>(), format, data_type, self.choose_element(&[0, 4, 4, 7]))
    }
}

fn run_texture_command(gl: &mut Context, random: &mut ArgumentGenerator, memory: &mut MockClientMemory) -> GlResult {
    let dxt1 = GL_COMPRESSED_RGB_S3TC_DXT1_EXT;
    match random.0.u8(..14) {
        0 => gl.set_tex_image(random.choose_tex_image_arguments(1), random.choose_pixel_arguments::<1>(), memory),
        1 | 2 => gl.set_tex_image(random.choose_tex_image_arguments(2), random.choose_pixel_arguments::<2>(), memory),
        3 => gl.set_tex_image(random.choose_tex_image_arguments(3), random.choose_pixel_arguments::<3>(), memory),
        4 => gl.set_tex_sub_image(
            random.choose_2d_target(),
            random.choose_small_integer(),
            random.choose_integers::<2>(),
            random.choose_pixel_arguments::<2>(),
            memory,
        ),
        5 => gl.set_tex_sub_image(
            GL_TEXTURE_3D,
            random.choose_small_integer(),
            random.choose_integers::<3>(),
            random.choose_pixel_arguments::<3>(),
            memory,
        ),
        6 => gl.copy_tex_image(random.choose_tex_image_arguments(2), random.choose_integers()),
        7 => gl.copy_tex_sub_image(
            random.choose_2d_target(),
            random.choose_small_integer(),
            random.choose_integers::<2>(),
            random.choose_integers(),
        ),
        8 => gl.copy_tex_sub_image(
            GL_TEXTURE_3D,
            random.choose_small_integer(),
            random.choose_integers::<3>(),
            random.choose_integers(),
        ),
        9 => gl.set_compressed_tex_image(
            random.choose_tex_image_arguments(2),
            random.choose_integers::<2>(),
            (4, random.choose_element(&[0, 8, 16])),
            memory,
        ),
        10 => {
            let (subresource, region) = (
                (random.choose_2d_target(), random.choose_small_integer()),
                [random.choose_integers::<2>(), random.choose_integers()],
            );
            gl.set_compressed_tex_sub_image(subresource, region, dxt1, (4, random.choose_element(&[0, 8])), memory)
        }
        11 => gl.generate_mipmap(random.choose_element(&TARGETS)),
        12 => {
            let name = random.choose_element(&[
                GL_TEXTURE_BASE_LEVEL,
                GL_TEXTURE_MAX_LEVEL,
                GL_GENERATE_MIPMAP,
                GL_TEXTURE_MIN_FILTER,
            ]);
            let value = if name == GL_TEXTURE_MIN_FILTER { GL_LINEAR as i32 } else { random.choose_integer() };
            gl.set_tex_parameter(random.choose_element(&TARGETS), name, ParameterValues::new(&[Unaligned(value)]))
        }
        _ => {
            let PixelArguments { format, data_type, .. } = random.choose_pixel_arguments::<0>();
            let target = [random.choose_2d_target(), GL_TEXTURE_3D][random.0.usize(..2)];
            gl.get_tex_image((target, random.choose_small_integer()), [format, data_type], 4, memory)
        }
    }
}

fn run_framebuffer_command(
    gl: &mut Context,
    random: &mut ArgumentGenerator,
    memory: &mut MockClientMemory,
) -> GlResult {
    let point = random.choose_element(&[GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT0, GL_DEPTH_STENCIL_ATTACHMENT]);
    let (kind, name) = (random.0.usize(..TARGETS.len()), random.choose_small_integer() as u32);
    match random.0.u8(..22) {
        0 => gl.draw_pixels(random.choose_pixel_arguments::<2>(), memory),
        1 => gl.read_pixels(random.choose_integers(), random.choose_pixel_arguments::<2>(), memory),
        2 => gl.copy_pixels(
            random.choose_integers(),
            random.choose_element(&[GL_COLOR, GL_DEPTH, GL_STENCIL, GL_DEPTH_STENCIL]),
        ),
        3 => gl.submit_bitmap(
            random.choose_integers(),
            [random.choose_float(), random.choose_float()],
            [0.0; 2],
            4,
            memory,
        ),
        4 => gl.blit_framebuffer(
            random.choose_integers(),
            random.choose_integers(),
            random.choose_element(&[COLOR, COLOR | DEPTH_STENCIL]),
            GL_NEAREST + name,
        ),
        5 => gl.apply_accum_operation(GL_ACCUM + random.0.u32(..5), random.choose_float()),
        6 => gl.clear_buffers(COLOR | DEPTH_STENCIL | GL_ACCUM_BUFFER_BIT),
        7 => {
            gl.set_pixel_zoom(random.choose_float(), random.choose_float());
            gl.set_pixel_transfer(
                random.choose_element(&[GL_RED_SCALE, GL_DEPTH_BIAS, GL_INDEX_SHIFT]),
                ParameterValues::new(&[Unaligned(random.choose_float())]),
            )
        }
        8 => {
            let mode = random.choose_element(&[GL_UNPACK_SWAP_BYTES, GL_PACK_SWAP_BYTES]) + random.0.u32(..6);
            gl.set_pixel_store(mode, ParameterValues::new(&[Unaligned(random.choose_integer())]))
        }
        9 => gl.bind_framebuffer(
            random.choose_element(&[GL_FRAMEBUFFER, GL_FRAMEBUFFER, GL_READ_FRAMEBUFFER]),
            name,
            false,
        ),
        10 => gl.attach_texture(
            2,
            [GL_FRAMEBUFFER, point, random.choose_2d_target()],
            random.0.u32(..6),
            [random.choose_small_integer(), 0],
        ),
        11 => gl.attach_texture(
            3,
            [GL_FRAMEBUFFER, point, GL_TEXTURE_3D],
            3,
            [random.choose_small_integer(), random.choose_integer()],
        ),
        12 => {
            gl.bind_renderbuffer(GL_RENDERBUFFER, name)?;
            gl.allocate_renderbuffer_storage(
                GL_RENDERBUFFER,
                random.choose_element(&[0, 0, 4]),
                random.choose_internal_format(),
                random.choose_integers(),
            )?;
            gl.attach_renderbuffer([GL_FRAMEBUFFER, point, GL_RENDERBUFFER], name)
        }
        13 => gl.set_draw_buffer(random.choose_element(&[GL_NONE, GL_BACK, GL_FRONT_AND_BACK, GL_COLOR_ATTACHMENT0])),
        14 => gl.bind_texture(TARGETS[kind], kind as u32 + 1),
        15 => gl.set_capability(TARGETS[kind], random.0.bool()),
        16 => gl.push_attrib(GL_ALL_ATTRIB_BITS),
        17 => gl.pop_attrib(),
        18 => {
            gl.set_scissor(random.choose_integers()).and_then(|()| gl.set_capability(GL_SCISSOR_TEST, random.0.bool()))
        }
        19 | 20 => {
            gl.set_window_position(Vec4::new(
                random.choose_integer() as f32,
                random.choose_float(),
                random.choose_float(),
                1.0,
            ));
            Ok(())
        }
        _ => {
            gl.delete_textures(&[Unaligned(random.0.u32(..30))]);
            Ok(())
        }
    }
}

#[test]
fn random_commands_fail_atomically_without_panic() {
    let get_level_parameters = |gl: &Context| {
        let names = [GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT, GL_TEXTURE_INTERNAL_FORMAT];
        TARGETS.map(|target| names.map(|name| gl.get_tex_level_parameter(target, 0, name)))
    };
    let mut successes = 0;
    for seed in 0..400 {
        let mut random = ArgumentGenerator(Rng::with_seed(seed));
        let mut memory = MockClientMemory((0..1 << 14).map(|_| random.0.u8(..)).collect());
        let mut gl = create_context(random.choose_element(&[1, 4]));
        for _ in 0..300 {
            let before = get_level_parameters(&gl);
            let command = random.choose_element(&[run_texture_command, run_framebuffer_command]);
            match command(&mut gl, &mut random, &mut memory) {
                Ok(()) => successes += 1,
                Err(error) => assert_eq!(get_level_parameters(&gl), before, "seed {seed}: {error}"),
            }
        }
        gl.finish();
    }
    assert!(successes > 400 * 100, "only {successes} commands were valid");
}
