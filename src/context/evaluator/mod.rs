//! Evaluators: their maps and grids (section 5.1).

mod bezier;
mod generate;

use super::Context;
use super::client_memory::{ClientMemory, ClientRange};
use super::enums::*;
use super::error::{GlError, GlResult, ensure, ensure_enum};
use super::number::GlNumber;
use super::value::{FloatArray, StateValue};
use bezier::{BezierPatch, MAX_ORDER};
use glam::Vec4;

/// The component count and initial value of each kind of map, in the order of the constants from `GL_MAP1_COLOR_4`.
const MAP_KINDS: [(usize, Vec4); 9] = [
    (4, Vec4::ONE),
    (1, Vec4::X),
    (3, Vec4::Z),
    (1, Vec4::W),
    (2, Vec4::W),
    (3, Vec4::W),
    (4, Vec4::W),
    (3, Vec4::W),
    (4, Vec4::W),
];

/// The lowest 1D target and the lowest 2D target.
const FIRST_TARGETS: [GLenum; 2] = [GL_MAP1_COLOR_4, GL_MAP2_COLOR_4];

/// The 1D maps, then the 2D maps.
pub struct EvaluatorMaps([[BezierPatch; MAP_KINDS.len()]; 2]);

impl Default for EvaluatorMaps {
    fn default() -> Self {
        Self(std::array::from_fn(|_| MAP_KINDS.map(|(_, initial)| BezierPatch::from_constant(initial))))
    }
}

/// One axis of `glMap1` or `glMap2`: the domain, the stride and the order.
pub type MapAxis<T> = ([T; 2], GLint, GLint);

#[derive(Clone, Copy)]
struct GridAxis {
    segment_count: GLint,
    domain: [f32; 2],
}

#[derive(Clone)]
pub struct EvaluatorGrids {
    curve: GridAxis,
    surface: [GridAxis; 2],
}

impl Default for EvaluatorGrids {
    fn default() -> Self {
        let axis = GridAxis { segment_count: 1, domain: [0.0, 1.0] };
        Self { curve: axis, surface: [axis; 2] }
    }
}

impl GridAxis {
    fn new<T: GlNumber>((segment_count, domain): (GLint, [T; 2])) -> GlResult<Self> {
        ensure!(segment_count > 0, InvalidValue, "the segment count n={segment_count} is not positive")?;
        Ok(Self { segment_count, domain: domain.map(T::to_f32) })
    }

    fn get_coordinate(self, index: GLint) -> f32 {
        let [start, end] = self.domain;
        if index == self.segment_count {
            end
        } else {
            index as f32 * ((end - start) / self.segment_count as f32) + start
        }
    }
}

/// Returns the dimension count of `target`, and its index in `MAP_KINDS`.
fn parse_map_target(target: GLenum) -> GlResult<(usize, usize)> {
    let kinds = FIRST_TARGETS.map(|first| get_enum_index(target, first, MAP_KINDS.len()));
    (1..)
        .zip(kinds)
        .find_map(|(dimension_count, kind)| Some((dimension_count, kind?)))
        .ok_or_else(|| GlError::invalid_enum("target", target, "a map target"))
}

fn read_patch<T: GlNumber>(
    target: GLenum,
    axes: &[MapAxis<T>],
    address: usize,
    memory: &impl ClientMemory,
) -> GlResult<BezierPatch> {
    let (dimension_count, kind) = parse_map_target(target)?;
    ensure_enum(dimension_count == axes.len(), "target", target, "a map target of this command's dimension")?;
    let components = MAP_KINDS[kind].0;
    let mut patch = BezierPatch { points: Vec::new(), ..BezierPatch::from_constant(Vec4::ZERO) };
    let mut strides = [0; 2];
    for (axis_index, &(domain, stride, order)) in axes.iter().enumerate() {
        let (domain, axis) = (domain.map(T::to_f32), ["u", "v"][axis_index]);
        ensure!(domain[0] != domain[1], InvalidValue, "{axis}1={} equals {axis}2", domain[0])?;
        ensure!(
            (1..=MAX_ORDER as GLint).contains(&order),
            InvalidValue,
            "{axis}order={order} is outside [1, {MAX_ORDER}]"
        )?;
        ensure!(
            stride >= components as GLint,
            InvalidValue,
            "{axis}stride={stride} is less than the {components} components of a control point"
        )?;
        (patch.domains[axis_index], patch.orders[axis_index]) = (domain, order as usize);
        strides[axis_index] = stride as usize;
    }
    for (i, j) in (0..patch.orders[0]).flat_map(|i| (0..patch.orders[1]).map(move |j| (i, j))) {
        let first = i.saturating_mul(strides[0]).saturating_add(j.saturating_mul(strides[1]));
        let range = ClientRange::from_strided_array(address, size_of::<T>(), size_of::<T>(), first, components)?;
        let stored = memory.read(range)?.chunks_exact(size_of::<T>());
        let mut point = Vec4::W;
        stored.enumerate().for_each(|(axis, bytes)| point[axis] = bytemuck::pod_read_unaligned::<T>(bytes).to_f32());
        patch.points.push(point);
    }
    Ok(patch)
}

impl Context {
    pub fn set_evaluator_map<T: GlNumber>(
        &mut self,
        target: GLenum,
        axes: &[MapAxis<T>],
        address: usize,
        memory: impl ClientMemory,
    ) -> GlResult {
        let patch = read_patch(target, axes, address, &memory);
        self.compile_or_execute(move |gl| {
            let (patch, (dimension_count, kind)) = (patch.clone()?, parse_map_target(target)?);
            ensure!(
                gl.state.texture.active == 0,
                InvalidOperation,
                "GL_ACTIVE_TEXTURE is GL_TEXTURE{}, not GL_TEXTURE0",
                gl.state.texture.active
            )?;
            gl.evaluator_maps.0[dimension_count - 1][kind] = patch;
            Ok(())
        })
    }

    pub fn get_map_parameter(&self, target: GLenum, name: GLenum) -> GlResult<FloatArray> {
        let (dimension_count, kind) = parse_map_target(target)?;
        let BezierPatch { orders, domains, points } = &self.evaluator_maps.0[dimension_count - 1][kind];
        Ok(FloatArray(match name {
            GL_COEFF => points.iter().flat_map(|point| point.to_array().into_iter().take(MAP_KINDS[kind].0)).collect(),
            GL_ORDER => orders[..dimension_count].iter().map(|&order| order as f32).collect(),
            GL_DOMAIN => domains[..dimension_count].concat(),
            _ => return Err(GlError::invalid_enum("query", name, "GL_COEFF, GL_ORDER or GL_DOMAIN")),
        }))
    }

    pub fn set_map_grid_1<T: GlNumber>(&mut self, u: (GLint, [T; 2])) -> GlResult {
        self.state.grids.curve = GridAxis::new(u)?;
        Ok(())
    }

    pub fn set_map_grid_2<T: GlNumber>(&mut self, u: (GLint, [T; 2]), v: (GLint, [T; 2])) -> GlResult {
        self.state.grids.surface = [GridAxis::new(u)?, GridAxis::new(v)?];
        Ok(())
    }

    pub(super) fn query_evaluator_state(&self, name: GLenum) -> Option<StateValue> {
        let EvaluatorGrids { curve, surface } = &self.state.grids;
        Some(match name {
            GL_MAP1_GRID_DOMAIN => curve.domain.into(),
            GL_MAP1_GRID_SEGMENTS => curve.segment_count.into(),
            GL_MAP2_GRID_DOMAIN => bytemuck::cast::<_, [f32; 4]>(surface.map(|axis| axis.domain)).into(),
            GL_MAP2_GRID_SEGMENTS => surface.map(|axis| axis.segment_count).into(),
            GL_MAX_EVAL_ORDER => MAX_ORDER.into(),
            _ => return None,
        })
    }
}
