//! The state of vertex arrays (section 2.8).

mod draw;
mod generic;
mod interleaved;
mod object;

pub use object::VertexArrayObjects;

use super::Context;
use super::buffer::{self, BufferBinding};
use super::enums::*;
use super::error::{GlError, GlResult, ensure, ensure_enum, ensure_non_negative, gl_error};
use super::value::StateValue;
use super::vertex::get_texture_unit_index;
use crate::geometry::input::{Attribute, AttributeSet, ElementFormat, ScalarType};
use crate::shader::limits::MAX_VERTEX_ATTRIBS;
use std::ops::RangeInclusive;

gl_enum!(ScalarType, "type", "a data type", {
    GL_BYTE => I8,
    GL_UNSIGNED_BYTE => U8,
    GL_SHORT => I16,
    GL_UNSIGNED_SHORT => U16,
    GL_INT => I32,
    GL_UNSIGNED_INT => U32,
    GL_FLOAT => F32,
    GL_DOUBLE => F64,
});

/// The number of arrays. Each is indexed by its attribute.
pub const ARRAY_COUNT: usize = Attribute::generic(MAX_VERTEX_ATTRIBS).index();
/// The value of `GL_MAX_ELEMENTS_VERTICES`. It is large, so that applications do not split their draws.
const SUGGESTED_MAX_ELEMENTS: i32 = 1 << 20;

/// A row of table 2.4, and the constants that name the array's state.
pub struct ArrayKind {
    /// For texture coordinates, unit 0 is a placeholder for the client's active unit.
    attribute: Attribute,
    sizes: RangeInclusive<i32>,
    scalars: &'static [ScalarType],
    normalized: bool,
    capability: GLenum,
    pointer: GLenum,
    /// The size, type, stride, buffer binding and count. `GL_NONE` where there is no such value.
    values: [GLenum; 5],
}

macro_rules! array_kinds {
    ($($kind:ident: $attribute:expr, $sizes:expr, [$($scalar:ident)+], $normalized:literal,
        $capability:ident $pointer:ident $($value:ident)+;)+) => {
        $(pub const $kind: &ArrayKind = &ArrayKind {
            attribute: $attribute,
            sizes: $sizes,
            scalars: &[$(ScalarType::$scalar),+],
            normalized: $normalized,
            capability: $capability,
            pointer: $pointer,
            values: [$($value),+],
        };)+

        const ARRAY_KINDS: &[&ArrayKind] = &[$($kind),+];
    };
}

array_kinds! {
    POSITIONS: Attribute::POSITION, 2..=4, [I16 I32 F32 F64], false,
        GL_VERTEX_ARRAY GL_VERTEX_ARRAY_POINTER GL_VERTEX_ARRAY_SIZE GL_VERTEX_ARRAY_TYPE
        GL_VERTEX_ARRAY_STRIDE GL_VERTEX_ARRAY_BUFFER_BINDING GL_VERTEX_ARRAY_COUNT_EXT;
    TEX_COORDS: Attribute::tex_coord(0), 1..=4, [I16 I32 F32 F64], false,
        GL_TEXTURE_COORD_ARRAY GL_TEXTURE_COORD_ARRAY_POINTER GL_TEXTURE_COORD_ARRAY_SIZE GL_TEXTURE_COORD_ARRAY_TYPE
        GL_TEXTURE_COORD_ARRAY_STRIDE GL_TEXTURE_COORD_ARRAY_BUFFER_BINDING GL_TEXTURE_COORD_ARRAY_COUNT_EXT;
    COLORS: Attribute::COLOR, 3..=4, [I8 U8 I16 U16 I32 U32 F32 F64], true,
        GL_COLOR_ARRAY GL_COLOR_ARRAY_POINTER GL_COLOR_ARRAY_SIZE GL_COLOR_ARRAY_TYPE
        GL_COLOR_ARRAY_STRIDE GL_COLOR_ARRAY_BUFFER_BINDING GL_COLOR_ARRAY_COUNT_EXT;
    NORMALS: Attribute::NORMAL, 3..=3, [I8 I16 I32 F32 F64], true,
        GL_NORMAL_ARRAY GL_NORMAL_ARRAY_POINTER GL_NONE GL_NORMAL_ARRAY_TYPE
        GL_NORMAL_ARRAY_STRIDE GL_NORMAL_ARRAY_BUFFER_BINDING GL_NORMAL_ARRAY_COUNT_EXT;
    SECONDARY_COLORS: Attribute::SECONDARY_COLOR, 3..=3, [I8 U8 I16 U16 I32 U32 F32 F64], true,
        GL_SECONDARY_COLOR_ARRAY GL_SECONDARY_COLOR_ARRAY_POINTER GL_SECONDARY_COLOR_ARRAY_SIZE
        GL_SECONDARY_COLOR_ARRAY_TYPE GL_SECONDARY_COLOR_ARRAY_STRIDE GL_SECONDARY_COLOR_ARRAY_BUFFER_BINDING GL_NONE;
    FOG_COORDS: Attribute::FOG_COORD, 1..=1, [F32 F64], false,
        GL_FOG_COORD_ARRAY GL_FOG_COORD_ARRAY_POINTER GL_NONE GL_FOG_COORD_ARRAY_TYPE
        GL_FOG_COORD_ARRAY_STRIDE GL_FOG_COORD_ARRAY_BUFFER_BINDING GL_NONE;
    EDGE_FLAGS: Attribute::EDGE_FLAG, 1..=1, [U8], false,
        GL_EDGE_FLAG_ARRAY GL_EDGE_FLAG_ARRAY_POINTER GL_NONE GL_NONE
        GL_EDGE_FLAG_ARRAY_STRIDE GL_EDGE_FLAG_ARRAY_BUFFER_BINDING GL_EDGE_FLAG_ARRAY_COUNT_EXT;
    COLOR_INDICES: Attribute::INDEX, 1..=1, [U8 I16 I32 F32 F64], false,
        GL_INDEX_ARRAY GL_INDEX_ARRAY_POINTER GL_NONE GL_INDEX_ARRAY_TYPE
        GL_INDEX_ARRAY_STRIDE GL_INDEX_ARRAY_BUFFER_BINDING GL_INDEX_ARRAY_COUNT_EXT;
}

/// The kind of all generic arrays, which have separate commands and queries.
const GENERICS: &ArrayKind = &ArrayKind {
    attribute: Attribute::generic(0),
    sizes: 1..=4,
    scalars: COLORS.scalars,
    normalized: false,
    capability: GL_NONE,
    pointer: GL_NONE,
    values: [GL_NONE; 5],
};

#[derive(Clone)]
struct ClientArray {
    format: ElementFormat,
    /// The stride that the client specified. Zero means tightly packed.
    stride: usize,
    /// A client address, or an offset into `buffer`.
    address: usize,
    buffer: BufferBinding,
    /// EXT_vertex_array's count of elements that will not change.
    static_count: GLsizei,
}

#[derive(Clone)]
pub struct ArrayState {
    arrays: [ClientArray; ARRAY_COUNT],
    enabled: AttributeSet,
    active_unit: usize,
    /// The `first` and `count` of `glLockArraysEXT`. Only queries use them: a draw reads the range of its indices.
    locked: Option<[i32; 2]>,
}

impl Default for ArrayState {
    fn default() -> Self {
        let arrays = std::array::from_fn(|index| {
            let kind = ARRAY_KINDS.iter().find(|kind| kind.attribute.index() == index);
            let &ArrayKind { ref sizes, scalars, normalized, .. } = *kind.unwrap_or(&TEX_COORDS);
            let scalar = if scalars.contains(&ScalarType::F32) { ScalarType::F32 } else { scalars[0] };
            let format = ElementFormat { scalar, components: *sizes.end() as u8, normalized };
            ClientArray { format, stride: 0, address: 0, buffer: None, static_count: 0 }
        });
        Self { arrays, enabled: AttributeSet::EMPTY, active_unit: 0, locked: None }
    }
}

impl ArrayState {
    #[inline]
    fn get_attribute(&self, kind: &ArrayKind) -> Attribute {
        let is_per_unit = kind.capability == GL_TEXTURE_COORD_ARRAY;
        if is_per_unit { Attribute::tex_coord(self.active_unit) } else { kind.attribute }
    }

    #[inline]
    fn get_array_index(&self, kind: &ArrayKind) -> usize {
        self.get_attribute(kind).index()
    }

    fn set_enabled(&mut self, kind: &ArrayKind, enabled: bool) {
        self.set_attribute_enabled(self.get_attribute(kind), enabled);
    }

    fn set_attribute_enabled(&mut self, attribute: Attribute, enabled: bool) {
        let array = AttributeSet::EMPTY.with_attribute(attribute);
        self.enabled = if enabled { self.enabled.union(array) } else { self.enabled.difference(array) };
    }

    /// Returns the attributes that have an enabled array. Generic attribute 0 counts as the position.
    #[inline]
    fn get_supplied_attributes(&self) -> AttributeSet {
        let others = self.enabled.difference(AttributeSet::EMPTY.with_attribute(Attribute::generic(0)));
        if others == self.enabled { others } else { others.with_attribute(Attribute::POSITION) }
    }

    #[inline]
    fn get_supplying_array(&self, attribute: Attribute) -> &ClientArray {
        let is_generic = attribute == Attribute::POSITION && self.enabled.contains(Attribute::generic(0));
        &self.arrays[if is_generic { Attribute::generic(0) } else { attribute }.index()]
    }

    /// Returns `None` if `capability` is not a vertex array.
    pub fn is_enabled(&self, capability: GLenum) -> Option<bool> {
        Some(self.enabled.contains(self.get_attribute(find_array_kind(capability)?)))
    }

    /// Returns the address of the array whose pointer state is `name`.
    pub fn get_pointer(&self, name: GLenum) -> Option<usize> {
        ARRAY_KINDS.iter().find(|kind| kind.pointer == name).map(|kind| self.arrays[self.get_array_index(kind)].address)
    }

    /// Detaches the arrays from a buffer that is being deleted. Their offsets must not become addresses.
    pub fn detach_buffer(&mut self, deleted: &buffer::BufferObject) {
        for array in &mut self.arrays {
            if array.buffer.take_if(|buffer| std::ptr::eq(&**buffer, deleted)).is_some() {
                array.address = 0;
            }
        }
    }
}

fn find_array_kind(capability: GLenum) -> Option<&'static ArrayKind> {
    ARRAY_KINDS.iter().copied().find(|kind| kind.capability == capability)
}

impl Context {
    /// Implements the `gl*Pointer` commands. `static_count` is nonzero only for those of EXT_vertex_array.
    #[inline]
    pub fn set_array_pointer(
        &mut self,
        kind: &ArrayKind,
        size: GLint,
        scalar: GLenum,
        stride: GLsizei,
        static_count: GLsizei,
        address: usize,
    ) -> GlResult {
        ensure!(
            kind.sizes.contains(&size),
            InvalidValue,
            "size={size} is outside [{}, {}]",
            kind.sizes.start(),
            kind.sizes.end()
        )?;
        ensure_non_negative("stride", stride)?;
        ensure_non_negative("count", static_count)?;
        let scalar = ScalarType::from_gl(scalar)?;
        ensure_enum(kind.scalars.contains(&scalar), "type", scalar.to_gl(), "a type of this array")?;
        let format = ElementFormat { scalar, components: size as u8, normalized: kind.normalized };
        let buffer = self.client.vertex_buffers.array.clone();
        let object_name = self.vertex_arrays.bound_name;
        ensure!(
            buffer.is_some() || address == 0 || object_name == 0,
            InvalidOperation,
            "pointer={address:#x} is client memory, but vertex array object {object_name} is bound"
        )?;
        let state = &mut self.client.arrays;
        state.arrays[state.get_array_index(kind)] =
            ClientArray { format, stride: stride as usize, address, buffer, static_count };
        Ok(())
    }

    pub fn set_array_enabled(&mut self, capability: GLenum, enabled: bool) -> GlResult {
        self.client.arrays.set_enabled(
            find_array_kind(capability).ok_or_else(|| GlError::invalid_enum("array", capability, "a vertex array"))?,
            enabled,
        );
        Ok(())
    }

    pub fn set_client_active_texture(&mut self, texture: GLenum) -> GlResult {
        self.client.arrays.active_unit = get_texture_unit_index(texture)?;
        Ok(())
    }

    pub fn lock_arrays(&mut self, first: GLint, count: GLsizei) -> GlResult {
        ensure_non_negative("first", first)?;
        ensure!(count > 0, InvalidValue, "count={count} is not positive")?;
        ensure!(self.client.arrays.locked.is_none(), InvalidOperation, "the arrays are already locked")?;
        self.client.arrays.locked = Some([first, count]);
        Ok(())
    }

    pub fn unlock_arrays(&mut self) -> GlResult {
        self.client
            .arrays
            .locked
            .take()
            .map(drop)
            .ok_or_else(|| gl_error!(InvalidOperation, "the arrays are not locked"))
    }

    pub(super) fn query_array_state(&self, name: GLenum) -> Option<StateValue> {
        let state = &self.client.arrays;
        Some(match name {
            GL_NONE => return None,
            GL_CLIENT_ACTIVE_TEXTURE => (GL_TEXTURE0 + state.active_unit as GLenum).into(),
            GL_VERTEX_ARRAY_BINDING => self.vertex_arrays.bound_name.into(),
            GL_ARRAY_ELEMENT_LOCK_FIRST_EXT => state.locked.unwrap_or_default()[0].into(),
            GL_ARRAY_ELEMENT_LOCK_COUNT_EXT => state.locked.unwrap_or_default()[1].into(),
            GL_MAX_ELEMENTS_VERTICES | GL_MAX_ELEMENTS_INDICES => SUGGESTED_MAX_ELEMENTS.into(),
            _ => ARRAY_KINDS.iter().find_map(|kind| {
                let index = kind.values.iter().position(|&value| value == name)?;
                let ClientArray { format, stride, buffer, static_count, .. } =
                    &state.arrays[state.get_array_index(kind)];
                let (size, buffer) = (format.components.into(), buffer::get_bound_name(buffer));
                Some([size, format.scalar.to_gl(), *stride as u32, buffer, *static_count as u32][index].into())
            })?,
        })
    }
}
