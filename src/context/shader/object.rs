//! The namespace that shader and program objects share, and shader objects (section 2.15.1).

use super::program::ProgramObject;
use crate::context::Context;
use crate::context::enums::*;
use crate::context::error::{GlResult, gl_error};
use crate::context::names::NameTable;
use crate::shader::glsl::{TranslationUnit, compile_shader};
use crate::shader::interface::ShaderStage;
use crate::sys::memory::track_allocation;
use std::sync::Arc;

gl_enum!(ShaderStage, "type", "GL_VERTEX_SHADER or GL_FRAGMENT_SHADER", {
    GL_VERTEX_SHADER => Vertex,
    GL_FRAGMENT_SHADER => Fragment,
});

pub struct GlslObject {
    pub(super) kind: GlslObjectKind,
    pub(super) info_log: String,
    pub(super) is_deleted: bool,
    /// The number of programs that a shader is attached to, or of contexts in which a program is current.
    pub(super) reference_count: usize,
}

pub(super) enum GlslObjectKind {
    Shader(ShaderObject),
    Program(ProgramObject),
}

pub(super) struct ShaderObject {
    pub stage: ShaderStage,
    pub source: Option<Arc<Vec<u8>>>,
    /// The result of the last compilation, if that succeeded.
    pub unit: Option<Arc<TranslationUnit>>,
}

impl GlslObject {
    pub fn is_program(&self) -> bool {
        matches!(self.kind, GlslObjectKind::Program(_))
    }
}

impl NameTable<GlslObject> {
    pub(super) fn find_object(&mut self, name: GLuint) -> GlResult<&mut GlslObject> {
        self.get_mut(name).ok_or_else(|| gl_error!(InvalidValue, "{name} is not the name of a shader or a program"))
    }

    pub(super) fn find_shader(&mut self, name: GLuint) -> GlResult<&mut ShaderObject> {
        match &mut self.find_object(name)?.kind {
            GlslObjectKind::Shader(shader) => Ok(shader),
            GlslObjectKind::Program(_) => Err(gl_error!(InvalidOperation, "shader={name} is a program object")),
        }
    }

    pub(super) fn find_program(&mut self, name: GLuint) -> GlResult<&mut ProgramObject> {
        match &mut self.find_object(name)?.kind {
            GlslObjectKind::Program(program) => Ok(program),
            GlslObjectKind::Shader(_) => Err(gl_error!(InvalidOperation, "program={name} is a shader object")),
        }
    }

    /// Fails unless the object is of the type `expected`: `GL_SHADER`, `GL_PROGRAM`, or `GL_NONE` for either.
    pub(super) fn find_object_of_type(&mut self, name: GLuint, expected: GLenum) -> GlResult<&mut GlslObject> {
        match expected {
            GL_SHADER => drop(self.find_shader(name)?),
            GL_PROGRAM => drop(self.find_program(name)?),
            _ => {}
        }
        self.find_object(name)
    }

    pub(super) fn release_reference(&mut self, name: GLuint) {
        self.get_mut(name).into_iter().for_each(|object| object.reference_count -= 1);
        self.remove_if_unreferenced(name);
    }

    fn remove_if_unreferenced(&mut self, name: GLuint) {
        if self.get(name).is_some_and(|object| object.is_deleted && object.reference_count == 0)
            && let Some(GlslObject { kind: GlslObjectKind::Program(program), .. }) = self.remove(name)
        {
            program.shaders.into_iter().for_each(|shader| self.release_reference(shader));
        }
    }
}

impl Context {
    pub(super) fn create_glsl_object(&mut self, kind: GlslObjectKind) -> GlResult<GLuint> {
        let mut objects = self.shared.glsl_objects.lock();
        let name = objects.reserve_names(1)?;
        objects.insert(name, GlslObject { kind, info_log: String::new(), is_deleted: false, reference_count: 0 })?;
        Ok(name)
    }

    pub fn create_shader(&mut self, stage: GLenum) -> GlResult<GLuint> {
        self.create_glsl_object(GlslObjectKind::Shader(ShaderObject {
            stage: ShaderStage::from_gl(stage)?,
            source: None,
            unit: None,
        }))
    }

    /// `object_type` is `GL_SHADER`, `GL_PROGRAM`, or `GL_NONE` for either.
    pub fn delete_glsl_object(&mut self, name: GLuint, object_type: GLenum) -> GlResult {
        let mut objects = self.shared.glsl_objects.lock();
        if name != 0 {
            objects.find_object_of_type(name, object_type)?.is_deleted = true;
            objects.remove_if_unreferenced(name);
        }
        Ok(())
    }

    pub fn is_glsl_object(&self, name: GLuint, object_type: GLenum) -> GlResult<bool> {
        Ok(self
            .shared
            .glsl_objects
            .lock()
            .get(name)
            .is_some_and(|object| object.is_program() == (object_type == GL_PROGRAM)))
    }

    pub fn set_shader_source(
        &mut self,
        name: GLuint,
        read_source: impl FnOnce() -> GlResult<Arc<Vec<u8>>>,
    ) -> GlResult {
        let mut objects = self.shared.glsl_objects.lock();
        let (shader, source) = (objects.find_shader(name)?, read_source()?);
        track_allocation(source.len())?;
        shader.source = Some(source);
        Ok(())
    }

    pub fn compile_shader(&mut self, name: GLuint) -> GlResult {
        let (stage, source) =
            self.shared.glsl_objects.lock().find_shader(name).map(|shader| (shader.stage, shader.source.clone()))?;
        let result = source
            .ok_or_else(|| "error: the shader has no source\n".into())
            .and_then(|source| compile_shader(stage, &source));
        let (info_log, unit) = match result {
            Ok(unit) => (unit.warnings.clone(), Some(Arc::new(unit))),
            Err(info_log) => (info_log, None),
        };
        if unit.is_none() {
            self.report_compiler_error(format_args!(
                "{} shader {name} does not compile: {}",
                stage.name(),
                info_log.trim_end()
            ));
        }
        let mut objects = self.shared.glsl_objects.lock();
        objects.find_shader(name)?.unit = unit;
        objects.find_object(name)?.info_log = info_log;
        Ok(())
    }
}
