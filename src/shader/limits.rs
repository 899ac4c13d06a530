//! The limits of shaders. `docs/shaders.md` states them for users.

/// Bytes of source text in one shader object or assembly program.
pub const MAX_SOURCE_LENGTH: usize = 4 << 20;
/// Tokens that the preprocessor may produce or copy for one shader object.
pub const MAX_TOKENS: usize = 1 << 20;
/// Depth of parentheses, statements and macro arguments.
pub const MAX_NESTING: usize = 1024;
pub const MAX_STRUCT_NESTING: usize = 32;
/// Depth of a syntax tree, in which a chain such as `a + b + c` is as deep as it is long, plus that of inlined calls.
pub const MAX_TREE_DEPTH: usize = 4096;
/// Scalars in one variable.
pub const MAX_VARIABLE_SIZE: usize = 1 << 16;
/// Scalar operations and copies in one stage, after inlining.
pub const MAX_INLINED_SIZE: usize = 1 << 22;
/// Instructions of the IR in one stage.
pub const MAX_IR_LENGTH: usize = 1 << 19;
/// Iterations of all the loops of one invocation together.
pub const MAX_LOOP_ITERATIONS: u32 = 1 << 16;
/// Instructions that the loops of one invocation may execute.
pub const MAX_LOOP_INSTRUCTIONS: u32 = 1 << 22;

pub const MAX_VERTEX_ATTRIBS: usize = 16;
pub const MAX_VARYING_FLOATS: usize = 128;
pub const MAX_UNIFORM_COMPONENTS: usize = 16384;
pub const MAX_TEXTURE_COORDS: usize = 8;
/// Texture image units in each stage.
pub const MAX_TEXTURE_IMAGE_UNITS: usize = 16;
pub const MAX_COMBINED_TEXTURE_IMAGE_UNITS: usize = 2 * MAX_TEXTURE_IMAGE_UNITS;
pub const MAX_FRAGMENT_COLORS: usize = 8;
pub const LIGHT_COUNT: usize = 8;
pub const CLIP_PLANE_COUNT: usize = 8;
pub const FIXED_TEXTURE_UNIT_COUNT: usize = 8;

// Limits of assembly programs.
pub const MAX_PROGRAM_INSTRUCTIONS: usize = 16384;
pub const MAX_PROGRAM_TEMPORARIES: usize = 256;
pub const MAX_PROGRAM_PARAMETERS: usize = 4096;
pub const MAX_PROGRAM_ENV_PARAMETERS: usize = 1024;
pub const MAX_PROGRAM_LOCAL_PARAMETERS: usize = 1024;
pub const MAX_PROGRAM_ADDRESS_REGISTERS: usize = 1;
pub const MAX_PROGRAM_MATRICES: usize = 8;
