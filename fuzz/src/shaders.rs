//! The pointer arguments of the shader commands: mutated source text, and the names of its variables.

use crate::api::{FUNCTIONS, RawArgument, find_constant};
use crate::pointers::PendingCall;
use crate::session::Session;
use std::ffi::CStr;

/// GLSL sources that compile as either stage. Only a fragment shader has `FRAGMENT` defined.
const GLSL_SOURCES: [&str; 3] = [
    "uniform sampler2D image; varying vec4 tint; varying vec2 st;
     #ifdef FRAGMENT
     void main() { gl_FragColor = texture2D(image, st) * tint; }
     #else
     attribute vec4 position; void main() { gl_Position = position; tint = gl_Color; st = gl_Vertex.xy; }
     #endif",
    "uniform vec4 color[3]; uniform int count; uniform mat4 matrix; uniform samplerCube image; centroid varying vec3 st;
     vec4 sum(vec4 v) { for (int i = 0; i < count && i < 9; i++) { if (v.x > 1.0) break; v += color[i]; } return v; }
     #ifdef FRAGMENT
     void main() { vec4 v = sum(gl_Color) + textureCube(image, st, gl_FogFragCoord); if (v.y < dFdx(v.z)) discard;
         gl_FragData[0] = v * gl_SecondaryColor; gl_FragData[1] = gl_FragCoord; gl_FragDepth = gl_PointCoord.x; }
     #else
     attribute mat2 position; void main() { gl_Position = ftransform(); gl_ClipVertex = matrix * gl_Vertex;
         st = textureCubeLod(image, gl_Normal, position[1].x).xyz; gl_PointSize = color[int(st.x * 4.0)].x;
         gl_FrontColor = sum(gl_LightSource[count].diffuse); gl_BackSecondaryColor = gl_Color; }
     #endif",
    "uniform sampler2DShadow image; uniform sampler3D volume; uniform bool count; uniform float color;
     #ifdef FRAGMENT
     void main() { float list[4]; list[int(gl_Color.x * 5.0)] = color;
         gl_FragColor = count && gl_FrontFacing ? shadow2DProj(image, gl_TexCoord[1]) : texture3D(volume, vec3(list[1])); }
     #else
     void main() { gl_Position = gl_Vertex / color; gl_TexCoord[1] = gl_TextureMatrix[1] * gl_MultiTexCoord1; }
     #endif",
];

/// The sources of a vertex program and of a fragment program.
const ASSEMBLY_SOURCES: [&str; 2] = [
    "!!ARBvp1.0 ADDRESS a; PARAM p[] = { state.matrix.mvp, program.env[0..3] }; TEMP t; ARL a.x, vertex.attrib[1].x;
     LIT t, p[a.x + 1]; ADD result.position, vertex.position, program.local[0]; MOV result.color, t;
     MOV result.texcoord[1], vertex.normal; MOV result.pointsize, t.y; END",
    "!!ARBfp1.0 OPTION ARB_fog_exp; TEMP t; TXP t, fragment.texcoord[1], texture[0], 2D; KIL t;
     TXB t, t, texture[1], CUBE; MAD result.color, t, fragment.color, program.env[1]; MOV result.depth, t; END",
];

/// Assembly text is padded to this length, which `arguments.txt` also gives as `len`.
const ASSEMBLY_LENGTH: usize = 400;

const VARIABLE_NAMES: [&CStr; 8] =
    [c"image", c"color", c"color[2]", c"count", c"matrix", c"position", c"gl_Color", c"["];

impl Session<'_> {
    /// Returns `source`, occasionally with a few words copied or deleted.
    fn mutate_source(&mut self, source: &str) -> Vec<u8> {
        let mut words: Vec<_> = source.split_inclusive(|character: char| !character.is_alphanumeric()).collect();
        while self.input.choose_one_in(4) {
            let (index, other) = (self.input.choose_below(words.len()), *self.input.choose(&words));
            words[index] = if self.input.choose_one_in(3) { "" } else { other };
        }
        words.concat().into_bytes()
    }

    fn store_bytes(&mut self, bytes: Vec<u8>) -> RawArgument {
        let address = bytes.as_ptr() as RawArgument;
        self.arrays.push(bytes);
        address
    }

    /// Whether [`Self::choose_shader_pointer`] handles the pointers of the function `name`.
    pub fn is_shader_command(name: &str) -> bool {
        let parts = [
            "Shader",
            "Uniform",
            "AttribLocation",
            "ActiveAttrib",
            "InfoLog",
            "Attached",
            "ProgramString",
            "Parameters4fv",
        ];
        parts.iter().any(|part| name.contains(part))
    }

    /// `arena` is valid for any uniform array and for any result. Returns `None` if no valid pointer can be generated.
    pub fn choose_shader_pointer(
        &mut self,
        call: PendingCall,
        parameter_index: usize,
        arena: RawArgument,
    ) -> Option<RawArgument> {
        let (function, arguments) = (&FUNCTIONS[call.function], call.raw_arguments);
        let parameter = &function.parameters[parameter_index];
        Some(match parameter.name {
            _ if !parameter.is_const => arena,
            "length" => 0,
            "name" => self.input.choose(&VARIABLE_NAMES).as_ptr() as RawArgument,
            "string" if function.name.starts_with("glShaderSource") => {
                (arguments[1] <= 1).then_some(())?;
                let definition = if self.is_fragment_shader_latest { "#define FRAGMENT\n" } else { "" };
                let source = format!("#version 120\n{definition}{}", self.input.choose(&GLSL_SOURCES));
                let text = [self.mutate_source(&source), vec![0]].concat();
                let address = self.store_bytes(text) as usize;
                self.store_bytes(address.to_ne_bytes().to_vec())
            }
            "string" => {
                (arguments[2] <= ASSEMBLY_LENGTH as RawArgument).then_some(())?;
                let mut text = self.mutate_source(
                    ASSEMBLY_SOURCES[usize::from(arguments[0] == find_constant("FRAGMENT_PROGRAM_ARB"))],
                );
                text.resize(ASSEMBLY_LENGTH, b' ');
                self.store_bytes(text)
            }
            _ => arena,
        })
    }

    /// Records the object that a call of `name` has returned, if that is a shader or a program.
    pub fn record_shader_object(&mut self, name: &str, arguments: &[RawArgument], result: RawArgument) {
        if name.starts_with("glCreateShader") {
            self.is_fragment_shader_latest = arguments[0] == find_constant("FRAGMENT_SHADER");
            self.handles.insert_handle("Shader", result);
        } else if name.starts_with("glCreateProgram") {
            self.handles.insert_handle("Program", result);
        }
    }
}
