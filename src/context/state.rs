//! GL state in its attribute groups (section 6.2), so that `glPushAttrib` is a clone of each selected group.

use super::enums::*;
use super::*;

/// Declares a struct of groups, each with its attribute bit, and a struct that holds copies of some of them.
macro_rules! attribute_groups {
    ($state:ident, $saved:ident { $($group:ident: $type:ty = $bit:expr,)+ }) => {
        #[derive(Default)]
        pub struct $state {
            $(pub $group: $type,)+
        }

        pub struct $saved {
            $($group: Option<Box<$type>>,)+
        }

        impl $state {
            pub fn save_groups(&self, mask: GLbitfield) -> $saved {
                $saved { $($group: (mask & $bit != 0).then(|| Box::new(Clone::clone(&self.$group))),)+ }
            }

            pub fn restore_groups(&mut self, saved: $saved) {
                $(if let Some(group) = saved.$group {
                    self.$group = *group;
                })+
            }
        }
    };
}

attribute_groups!(
    ServerState,
    SavedServerState {
        accum: framebuffer::AccumState = GL_ACCUM_BUFFER_BIT,
        color_buffer: color_buffer::ColorBufferState = GL_COLOR_BUFFER_BIT,
        depth: depth_stencil::DepthState = GL_DEPTH_BUFFER_BIT,
        fog: fog::FogState = GL_FOG_BIT,
        grids: evaluator::EvaluatorGrids = GL_EVAL_BIT,
        hints: hint::Hints = GL_HINT_BIT,
        lighting: lighting::LightingState = GL_LIGHTING_BIT,
        lines: primitive::LineAttributes = GL_LINE_BIT,
        list_base: list::ListBase = GL_LIST_BIT,
        material: material::MaterialState = GL_LIGHTING_BIT,
        multisample: scissor_multisample::MultisampleState = GL_MULTISAMPLE_BIT,
        pixel_clamp: color_clamp::PixelClampState = GL_COLOR_BUFFER_BIT | GL_ENABLE_BIT,
        pixel_mode: pixels::PixelMode = GL_PIXEL_MODE_BIT,
        points: primitive::PointAttributes = GL_POINT_BIT,
        polygon_stipple: pixels::PolygonStipple = GL_POLYGON_STIPPLE_BIT,
        polygons: primitive::PolygonAttributes = GL_POLYGON_BIT,
        raster: raster_position::RasterPosition = GL_CURRENT_BIT,
        scissor: scissor_multisample::ScissorState = GL_SCISSOR_BIT,
        stencil: depth_stencil::StencilState = GL_STENCIL_BUFFER_BIT,
        tex_gen: tex_gen::TexGenState = GL_TEXTURE_BIT,
        texture: texture::TextureState = GL_TEXTURE_BIT,
        transform: transform::TransformState = GL_TRANSFORM_BIT,
        vertex_clamp: color_clamp::VertexClampState = GL_LIGHTING_BIT | GL_ENABLE_BIT,
        viewport: transform::ViewportState = GL_VIEWPORT_BIT,
    }
);

attribute_groups!(
    ClientState,
    SavedClientState {
        arrays: arrays::ArrayState = GL_CLIENT_VERTEX_ARRAY_BIT,
        pixel_buffers: buffer::PixelBindings = GL_CLIENT_PIXEL_STORE_BIT,
        pixel_stores: pixels::PixelStores = GL_CLIENT_PIXEL_STORE_BIT,
        vertex_buffers: buffer::VertexBindings = GL_CLIENT_VERTEX_ARRAY_BIT,
    }
);
