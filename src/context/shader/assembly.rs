//! The program objects and parameters of ARB_vertex_program and ARB_fragment_program.

use crate::context::Context;
use crate::context::client_memory::{ClientMemory, Unaligned, write_optional};
use crate::context::enums::*;
use crate::context::error::{GlError, GlResult, ensure, ensure_enum, gl_error};
use crate::context::snapshot::DirtyFlags;
use crate::context::value::StateValue;
use crate::shader::arb::{AssemblyProgram, ResourceCounts, compile_assembly};
use crate::shader::interface::ShaderStage;
use crate::shader::limits::*;
use crate::sys::memory::{track_allocation, try_with_capacity};
use glam::Vec4;
use parking_lot::Mutex;
use std::ffi::{CStr, CString};
use std::sync::Arc;

pub(super) const ASSEMBLY_TARGETS: [GLenum; 2] = [GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB];

const LIMITS: ResourceCounts = ResourceCounts {
    alu_instructions: MAX_PROGRAM_INSTRUCTIONS,
    texture_instructions: MAX_PROGRAM_INSTRUCTIONS,
    texture_indirections: MAX_PROGRAM_INSTRUCTIONS,
    temporaries: MAX_PROGRAM_TEMPORARIES,
    parameters: MAX_PROGRAM_PARAMETERS,
    attributes: MAX_VERTEX_ATTRIBS,
    address_registers: MAX_PROGRAM_ADDRESS_REGISTERS,
};

pub struct AssemblyObject {
    pub(super) name: GLuint,
    stage: ShaderStage,
    pub(super) data: Mutex<AssemblyData>,
}

#[derive(Default)]
pub(super) struct AssemblyData {
    source: Vec<u8>,
    pub program: Option<AssemblyProgram>,
    /// The uniform storage. Queued draws share it, so it is copied on write.
    pub words: Arc<Vec<u32>>,
    /// The local parameters. Indices past the end read as zero.
    pub local_parameters: Vec<Vec4>,
}

impl AssemblyObject {
    fn new(name: GLuint, stage: ShaderStage) -> Arc<Self> {
        Arc::new(Self { name, stage, data: Mutex::default() })
    }
}

/// The state of assembly programs. Arrays are indexed by stage.
pub(super) struct AssemblyState {
    pub bound: [Arc<AssemblyObject>; 2],
    defaults: [Arc<AssemblyObject>; 2],
    /// The environment parameters. Indices past the end read as zero.
    pub env_parameters: [Vec<Vec4>; 2],
    pub error_position: i32,
    error_string: CString,
}

impl Default for AssemblyState {
    fn default() -> Self {
        let defaults = ShaderStage::ALL.map(|stage| AssemblyObject::new(0, stage));
        Self {
            bound: defaults.clone(),
            defaults,
            env_parameters: Default::default(),
            error_position: -1,
            error_string: CString::default(),
        }
    }
}

fn parse_target(target: GLenum) -> GlResult<ShaderStage> {
    let index = ASSEMBLY_TARGETS.iter().position(|&candidate| candidate == target);
    index
        .map(|index| ShaderStage::ALL[index])
        .ok_or_else(|| GlError::invalid_enum("target", target, "a program target"))
}

fn check_parameter_range(is_local: bool, index: GLuint, count: usize) -> GlResult<usize> {
    let limit = if is_local { MAX_PROGRAM_LOCAL_PARAMETERS } else { MAX_PROGRAM_ENV_PARAMETERS };
    ensure!(
        (index as usize).saturating_add(count) <= limit,
        InvalidValue,
        "index={index} + count={count} exceeds the {limit} parameters"
    )?;
    Ok(index as usize)
}

impl Context {
    pub fn gen_assembly_programs(&mut self, names: &mut [Unaligned<GLuint>]) -> GlResult {
        self.shared.assembly_programs.lock().generate_names(names)
    }

    pub fn is_assembly_program(&self, name: GLuint) -> GlResult<bool> {
        Ok(self.shared.assembly_programs.lock().get(name).is_some())
    }

    pub fn bind_assembly_program(&mut self, target: GLenum, name: GLuint) -> GlResult {
        let (stage, state) = (parse_target(target)?, &mut self.shaders.assembly);
        let object = match name {
            0 => state.defaults[stage as usize].clone(),
            _ => self.shared.assembly_programs.lock().get_or_create(name, || AssemblyObject::new(name, stage))?.clone(),
        };
        ensure!(
            object.stage == stage,
            InvalidOperation,
            "program={name} was created with a target other than {}",
            EnumName(target)
        )?;
        state.bound[stage as usize] = object;
        Ok(())
    }

    pub fn delete_assembly_programs(&mut self, names: &[Unaligned<GLuint>]) {
        let AssemblyState { bound, defaults, .. } = &mut self.shaders.assembly;
        for deleted in names.iter().filter_map(|name| self.shared.assembly_programs.lock().remove(name.0)) {
            if Arc::ptr_eq(&bound[deleted.stage as usize], &deleted) {
                bound[deleted.stage as usize] = defaults[deleted.stage as usize].clone();
            }
        }
    }

    pub fn set_program_string(&mut self, target: GLenum, format: GLenum, text: GlResult<&[Unaligned<u8>]>) -> GlResult {
        let source = text.and_then(|text| {
            let mut source = try_with_capacity(text.len())?;
            source.extend(text.iter().map(|byte| byte.0));
            Ok(source)
        });
        self.compile_or_execute(move |gl| {
            gl.load_assembly_program(target, format, source.as_ref().map_err(Clone::clone)?)
        })
    }

    fn load_assembly_program(&mut self, target: GLenum, format: GLenum, source: &[u8]) -> GlResult {
        let (stage, state) = (parse_target(target)?, &mut self.shaders.assembly);
        ensure_enum(format == GL_PROGRAM_FORMAT_ASCII_ARB, "format", format, "GL_PROGRAM_FORMAT_ASCII_ARB")?;
        track_allocation(source.len())?;
        let program = compile_assembly(stage, source).map_err(|error| {
            state.error_position = error.position as i32;
            state.error_string = CString::new(error.message.replace('\0', "")).unwrap_or_default();
            gl_error!(InvalidOperation, "{}", error.message)
        })?;
        (state.error_position, state.error_string) = (-1, CString::default());
        self.register_shader(&program.shader);
        let mut data = self.shaders.assembly.bound[stage as usize].data.lock();
        (data.source, data.words) = (source.to_vec(), Arc::new(program.initial_words.clone()));
        data.program = Some(program);
        self.dirty |= DirtyFlags::SHADERS;
        Ok(())
    }

    pub(in crate::context) fn get_program_error_string(&self) -> &CStr {
        &self.shaders.assembly.error_string
    }

    pub fn set_program_parameter(&mut self, target: GLenum, is_local: bool, index: GLuint, value: Vec4) -> GlResult {
        self.compile_or_execute_per_vertex(move |gl| {
            gl.write_program_parameters(target, is_local, index, [value].into_iter())
        })
    }

    /// Sets consecutive parameters (EXT_gpu_program_parameters).
    pub fn set_program_parameters(
        &mut self,
        target: GLenum,
        is_local: bool,
        index: GLuint,
        values: GlResult<&[Unaligned<[f32; 4]>]>,
    ) -> GlResult {
        match values.and_then(|values| check_parameter_range(is_local, index, values.len()).map(|_| values)) {
            Err(error) => self.raise_or_compile_error(error),
            Ok(values) => {
                let values: Vec<_> = values.iter().map(|value| Vec4::from_array(value.0)).collect();
                self.compile_or_execute_per_vertex(move |gl| {
                    gl.write_program_parameters(target, is_local, index, values.iter().copied())
                })
            }
        }
    }

    fn write_program_parameters(
        &mut self,
        target: GLenum,
        is_local: bool,
        index: GLuint,
        values: impl ExactSizeIterator<Item = Vec4>,
    ) -> GlResult {
        self.ensure_outside_begin_end()?;
        let (stage, first) = (parse_target(target)? as usize, check_parameter_range(is_local, index, values.len())?);
        let AssemblyState { bound, env_parameters, .. } = &mut self.shaders.assembly;
        let parameters =
            if is_local { &mut bound[stage].data.lock().local_parameters } else { &mut env_parameters[stage] };
        parameters.resize(parameters.len().max(first + values.len()), Vec4::ZERO);
        parameters[first..].iter_mut().zip(values).for_each(|(parameter, value)| *parameter = value);
        Ok(())
    }

    pub fn get_program_parameter(&self, target: GLenum, is_local: bool, index: GLuint) -> GlResult<StateValue> {
        let (stage, index, state) =
            (parse_target(target)? as usize, check_parameter_range(is_local, index, 1)?, &self.shaders.assembly);
        let parameters =
            if is_local { &state.bound[stage].data.lock().local_parameters } else { &state.env_parameters[stage] };
        Ok(parameters.get(index).copied().unwrap_or_default().into())
    }

    pub fn get_program_string(
        &self,
        target: GLenum,
        name: GLenum,
        address: usize,
        mut memory: impl ClientMemory,
    ) -> GlResult {
        let object = &self.shaders.assembly.bound[parse_target(target)? as usize];
        ensure_enum(name == GL_PROGRAM_STRING_ARB, "pname", name, "GL_PROGRAM_STRING_ARB")?;
        write_optional(&mut memory, address, &object.data.lock().source)
    }

    pub fn get_assembly_program_state(&self, target: GLenum, name: GLenum) -> GlResult<StateValue> {
        let stage = parse_target(target)?;
        let object = &self.shaders.assembly.bound[stage as usize];
        let data = object.data.lock();
        let counts = data.program.as_ref().map(|program| program.counts).unwrap_or_default();
        // Each resource has consecutive constants: its count, its limit, its native count and its native limit.
        let choose = |is_limit: bool| if is_limit { LIMITS } else { counts };
        let value = match name {
            GL_PROGRAM_LENGTH_ARB => data.source.len(),
            GL_PROGRAM_FORMAT_ARB => GL_PROGRAM_FORMAT_ASCII_ARB as usize,
            GL_PROGRAM_BINDING_ARB => object.name as usize,
            GL_PROGRAM_UNDER_NATIVE_LIMITS_ARB => 1,
            GL_MAX_PROGRAM_LOCAL_PARAMETERS_ARB => MAX_PROGRAM_LOCAL_PARAMETERS,
            GL_MAX_PROGRAM_ENV_PARAMETERS_ARB => MAX_PROGRAM_ENV_PARAMETERS,
            GL_PROGRAM_INSTRUCTIONS_ARB..=GL_MAX_PROGRAM_NATIVE_ADDRESS_REGISTERS_ARB => {
                let (offset, is_vertex) = ((name - GL_PROGRAM_INSTRUCTIONS_ARB) as usize, stage == ShaderStage::Vertex);
                let counts = choose(offset % 2 == 1);
                let instructions =
                    (counts.alu_instructions + counts.texture_instructions).min(MAX_PROGRAM_INSTRUCTIONS);
                let address_registers = if is_vertex { counts.address_registers } else { 0 };
                [instructions, counts.temporaries, counts.parameters, counts.attributes, address_registers][offset / 4]
            }
            GL_PROGRAM_ALU_INSTRUCTIONS_ARB..=GL_MAX_PROGRAM_NATIVE_TEX_INDIRECTIONS_ARB
                if stage == ShaderStage::Fragment =>
            {
                let counts = choose(name >= GL_MAX_PROGRAM_ALU_INSTRUCTIONS_ARB);
                let offset = (name - GL_PROGRAM_ALU_INSTRUCTIONS_ARB) as usize;
                [counts.alu_instructions, counts.texture_instructions, counts.texture_indirections][offset % 3]
            }
            _ => return Err(GlError::invalid_enum("pname", name, "a parameter of this program target")),
        };
        Ok(value.into())
    }
}
