//! The locations and values of uniforms (section 2.15.3).

use crate::context::Context;
use crate::context::client_memory::Unaligned;
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure, gl_error};
use crate::context::number::GlNumber;
use crate::shader::glsl::{ActiveUniform, BaseType, GlslType, NumericType};
use crate::shader::limits::MAX_COMBINED_TEXTURE_IMAGE_UNITS;
use std::collections::HashMap;
use std::sync::Arc;

/// Each element of an array has a location, and they are consecutive.
pub(super) struct UniformLocations {
    /// The uniform index and the element index of each location.
    elements: Vec<(usize, usize)>,
    first_locations: HashMap<String, usize>,
}

impl UniformLocations {
    pub fn new(uniforms: &[ActiveUniform]) -> Self {
        let (mut elements, mut first_locations) = (Vec::new(), HashMap::new());
        for (index, uniform) in uniforms.iter().enumerate().filter(|(_, uniform)| !uniform.name.starts_with("gl_")) {
            first_locations.insert(uniform.name.clone(), elements.len());
            elements.extend((0..uniform.array_length.unwrap_or(1)).map(|element| (index, element)));
        }
        Self { elements, first_locations }
    }

    fn find_location(&self, uniforms: &[ActiveUniform], name: &str) -> Option<usize> {
        let Some((array, digits)) = name.strip_suffix(']').and_then(|name| name.rsplit_once('[')) else {
            return self.first_locations.get(name).copied();
        };
        let element = digits.parse().ok().filter(|element: &usize| element.to_string() == digits)?;
        let first = *self.first_locations.get(array)?;
        (element < uniforms[self.elements[first].0].array_length?).then(|| first + element)
    }

    /// The uniform at `location`, and the words from that element to its end.
    fn resolve_location<'a>(
        &self,
        uniforms: &'a [ActiveUniform],
        location: GLint,
    ) -> GlResult<(&'a ActiveUniform, std::ops::Range<usize>)> {
        let Some(&(index, element)) = self.elements.get(location as usize) else {
            return Err(gl_error!(InvalidOperation, "location={location} is not that of a uniform of the program"));
        };
        let (uniform, size) = (&uniforms[index], uniforms[index].element_type.scalar_count());
        Ok((uniform, uniform.word + element * size..uniform.word + uniform.array_length.unwrap_or(1) * size))
    }
}

impl Context {
    pub fn get_uniform_location(&self, program: GLuint, name: Option<&[u8]>) -> GlResult<GLint> {
        let link = self.shared.glsl_objects.lock().find_program(program)?.get_link(program)?.clone();
        let location =
            name.and_then(|name| link.locations.find_location(&link.program.uniforms, str::from_utf8(name).ok()?));
        Ok(location.map_or(-1, |location| location as GLint))
    }

    pub fn set_uniform<T: GlNumber + Send + Sync, const N: usize>(
        &mut self,
        location: GLint,
        values: [T; N],
    ) -> GlResult {
        self.set_uniform_array(location, [1, N], false, Ok(&values.map(Unaligned)))
    }

    /// `values` are whole elements of `shape`, which is their columns and rows.
    pub fn set_uniform_array<T: GlNumber + Send + Sync>(
        &mut self,
        location: GLint,
        shape: [usize; 2],
        is_transposed: bool,
        values: GlResult<&[Unaligned<T>]>,
    ) -> GlResult {
        match values {
            Err(error) => self.raise_or_compile_error(error),
            Ok(values) if self.is_compiling() => {
                let copy: Vec<_> = values.to_vec();
                self.compile_or_execute_per_vertex(move |gl| gl.write_uniform(location, shape, is_transposed, &copy))
            }
            Ok(values) => self.write_uniform(location, shape, is_transposed, values),
        }
    }

    fn write_uniform<T: GlNumber>(
        &mut self,
        location: GLint,
        shape: [usize; 2],
        is_transposed: bool,
        values: &[Unaligned<T>],
    ) -> GlResult {
        self.ensure_outside_begin_end()?;
        let current = self.shaders.current_program.as_ref();
        let link = &current.ok_or_else(|| gl_error!(InvalidOperation, "GL_CURRENT_PROGRAM is 0"))?.link;
        if location == -1 {
            return Ok(());
        }
        let (uniform, range) = link.locations.resolve_location(&link.program.uniforms, location)?;
        let (ActiveUniform { name, element_type, .. }, [columns, rows]) = (uniform, shape);
        let numeric = element_type.as_numeric().unwrap_or(NumericType { scalar: BaseType::Int, rows: 1, columns: 1 });
        let is_boolean = numeric.scalar == BaseType::Bool;
        ensure!(
            [numeric.columns, numeric.rows] == shape
                && (is_boolean || T::IS_INTEGER == (numeric.scalar == BaseType::Int)),
            InvalidOperation,
            "the command does not match the type of `{element_type} {name}`"
        )?;
        let size = numeric.scalar_count();
        ensure!(
            uniform.array_length.is_some() || values.len() <= size,
            InvalidOperation,
            "count={} exceeds 1, and `{name}` is not an array",
            values.len() / size
        )?;
        let values = &values[..values.len().min(range.len())];
        let get_word = |index: usize| {
            let within = index % size;
            let Unaligned(value) =
                values[if is_transposed { index - within + within % rows * columns + within / rows } else { index }];
            if is_boolean { u32::from(value.into() != 0.0) } else { bytemuck::cast(value) }
        };
        if let GlslType::Sampler(_) = element_type
            && let Some(unit) =
                (0..values.len()).map(get_word).find(|&unit| unit as usize >= MAX_COMBINED_TEXTURE_IMAGE_UNITS)
        {
            return Err(gl_error!(
                InvalidValue,
                "sampler `{name}` cannot refer to unit {}: there are {MAX_COMBINED_TEXTURE_IMAGE_UNITS}",
                unit as i32
            ));
        }
        let mut words = link.words.lock();
        if (0..values.len()).any(|index| words[range.start + index] != get_word(index)) {
            let words = &mut Arc::make_mut(&mut words)[range.start..][..values.len()];
            words.iter_mut().enumerate().for_each(|(index, word)| *word = get_word(index));
        }
        Ok(())
    }

    pub fn get_uniform<T: GlNumber>(&self, program: GLuint, location: GLint) -> GlResult<Vec<T>> {
        let link = self.shared.glsl_objects.lock().find_program(program)?.get_link(program)?.clone();
        let (uniform, range) = link.locations.resolve_location(&link.program.uniforms, location)?;
        let is_float = uniform.element_type.as_numeric().is_some_and(|numeric| numeric.scalar == BaseType::Float);
        let convert = |&word: &u32| {
            if is_float {
                T::from_state(f32::from_bits(word).into(), false)
            } else {
                T::from_integer((word as i32).into())
            }
        };
        Ok(link.words.lock()[range][..uniform.element_type.scalar_count()].iter().map(convert).collect())
    }
}
