//! Program objects (section 2.15.2).

use super::object::GlslObjectKind;
use super::uniform::UniformLocations;
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure, gl_error};
use crate::context::snapshot::DirtyFlags;
use crate::context::{Context, SharedObjects};
use crate::shader::glsl::{LinkedProgram, link_program};
use crate::shader::interface::SamplerBinding;
use crate::shader::limits::{MAX_COMBINED_TEXTURE_IMAGE_UNITS, MAX_VERTEX_ATTRIBS};
use crate::simd::prelude::iter_set_bits;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct ProgramObject {
    pub shaders: Vec<GLuint>,
    attribute_bindings: HashMap<String, usize>,
    /// The result of the last link, if that succeeded.
    pub link: Option<Arc<ProgramLink>>,
    pub is_validated: bool,
}

pub(super) struct ProgramLink {
    pub program: LinkedProgram,
    pub locations: UniformLocations,
    /// The uniform storage. Queued draws share it, so it is copied on write.
    pub words: Mutex<Arc<Vec<u32>>>,
}

impl ProgramLink {
    /// A unit from `first_unit` on that samplers of two types refer to.
    pub fn find_sampler_conflict(&self, first_unit: usize) -> Option<usize> {
        let (words, mut types) = (self.words.lock(), [None; MAX_COMBINED_TEXTURE_IMAGE_UNITS]);
        let shaders = self.program.stages.iter().flatten();
        let samplers =
            shaders.flat_map(|shader| iter_set_bits(shader.generic.used_samplers).map(|index| shader.samplers[index]));
        let mut units =
            samplers.map(|SamplerBinding { word, sampler_type }| (words[word as usize] as usize, sampler_type));
        units
            .find(|&(unit, sampler_type)| {
                unit >= first_unit && *types[unit].get_or_insert(sampler_type) != sampler_type
            })
            .map(|(unit, _)| unit)
    }
}

/// A context's reference to its current program. It keeps the last successful link.
pub(super) struct CurrentProgram {
    name: GLuint,
    pub link: Arc<ProgramLink>,
    shared: Arc<SharedObjects>,
}

impl Drop for CurrentProgram {
    fn drop(&mut self) {
        self.shared.glsl_objects.lock().release_reference(self.name);
    }
}

impl Context {
    pub fn create_program(&mut self) -> GlResult<GLuint> {
        self.create_glsl_object(GlslObjectKind::Program(ProgramObject::default()))
    }

    pub fn attach_shader(&mut self, program: GLuint, shader: GLuint) -> GlResult {
        let mut objects = self.shared.glsl_objects.lock();
        objects.find_program(program)?;
        objects.find_shader(shader)?;
        let shaders = &mut objects.find_program(program)?.shaders;
        ensure!(
            !shaders.contains(&shader),
            InvalidOperation,
            "shader={shader} is already attached to program={program}"
        )?;
        shaders.push(shader);
        objects.find_object(shader)?.reference_count += 1;
        Ok(())
    }

    pub fn detach_shader(&mut self, program: GLuint, shader: GLuint) -> GlResult {
        let mut objects = self.shared.glsl_objects.lock();
        objects.find_program(program)?;
        objects.find_shader(shader)?;
        let shaders = &mut objects.find_program(program)?.shaders;
        ensure!(shaders.contains(&shader), InvalidOperation, "shader={shader} is not attached to program={program}")?;
        shaders.retain(|&attached| attached != shader);
        objects.release_reference(shader);
        Ok(())
    }

    pub fn bind_attribute_location(&mut self, program: GLuint, index: GLuint, name: Option<&[u8]>) -> GlResult {
        let mut objects = self.shared.glsl_objects.lock();
        let bindings = &mut objects.find_program(program)?.attribute_bindings;
        let Some(name) = name.map(String::from_utf8_lossy) else { return Ok(()) };
        ensure!(!name.starts_with("gl_"), InvalidOperation, "name={name} has the reserved prefix gl_")?;
        ensure!(
            (index as usize) < MAX_VERTEX_ATTRIBS,
            InvalidValue,
            "index={index} is not below GL_MAX_VERTEX_ATTRIBS={MAX_VERTEX_ATTRIBS}"
        )?;
        bindings.insert(name.into(), index as usize);
        Ok(())
    }

    pub fn link_program(&mut self, name: GLuint) -> GlResult {
        let mut objects = self.shared.glsl_objects.lock();
        let program = objects.find_program(name)?;
        let (shaders, bindings) = (program.shaders.clone(), program.attribute_bindings.clone());
        let get_unit = |&shader: &GLuint| {
            let unit = objects.find_shader(shader).ok().and_then(|shader| shader.unit.clone());
            unit.ok_or_else(|| format!("error: shader {shader} is not compiled\n"))
        };
        let units: Result<Vec<_>, _> = shaders.iter().map(get_unit).collect();
        drop(objects);

        let (link, info_log) = match units.and_then(|units| link_program(&units, &bindings)) {
            Ok(program) => {
                program.stages.iter().flatten().for_each(|shader| self.register_shader(shader));
                let (locations, words) =
                    (UniformLocations::new(&program.uniforms), Arc::new(program.initial_words.clone()));
                (Some(Arc::new(ProgramLink { program, locations, words: Mutex::new(words) })), String::new())
            }
            Err(info_log) => (None, info_log),
        };
        match (&link, &mut self.shaders.current_program) {
            (Some(link), Some(current)) if current.name == name => {
                current.link = link.clone();
                self.dirty |= DirtyFlags::SHADERS;
            }
            (Some(_), _) => {}
            (None, _) => {
                self.report_compiler_error(format_args!("program {name} does not link: {}", info_log.trim_end()))
            }
        }
        let mut objects = self.shared.glsl_objects.lock();
        let program = objects.find_program(name)?;
        (program.link, program.is_validated) = (link, false);
        objects.find_object(name)?.info_log = info_log;
        Ok(())
    }

    pub fn validate_program(&mut self, name: GLuint) -> GlResult {
        let mut objects = self.shared.glsl_objects.lock();
        let program = objects.find_program(name)?;
        // Programs validate right after linking, when every sampler still refers to unit 0.
        let conflict = program.link.as_ref().map(|link| link.find_sampler_conflict(1));
        program.is_validated = conflict == Some(None);
        if let Some(conflict) = conflict {
            let describe = |unit| format!("error: samplers of different types refer to texture unit {unit}\n");
            objects.find_object(name)?.info_log = conflict.map(describe).unwrap_or_default();
        }
        Ok(())
    }

    pub fn use_program(&mut self, name: GLuint) -> GlResult {
        let current = (name != 0).then(|| {
            let mut objects = self.shared.glsl_objects.lock();
            let link = objects.find_program(name)?.get_link(name)?.clone();
            objects.find_object(name)?.reference_count += 1;
            GlResult::Ok(CurrentProgram { name, link, shared: self.shared.clone() })
        });
        self.shaders.current_program = current.transpose()?;
        self.dirty |= DirtyFlags::SHADERS;
        Ok(())
    }

    pub(super) fn get_current_program_name(&self) -> GLuint {
        self.shaders.current_program.as_ref().map_or(0, |current| current.name)
    }
}

impl ProgramObject {
    pub fn get_link(&self, name: GLuint) -> GlResult<&Arc<ProgramLink>> {
        self.link.as_ref().ok_or_else(|| gl_error!(InvalidOperation, "program={name} is not linked"))
    }
}
