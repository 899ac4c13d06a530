//! Runs one input: decodes it into calls, and executes and checks each call.

use crate::api::{FUNCTIONS, Function, RawArgument, find_function};
use crate::grammar::{CallPattern, GRAMMAR, ValueSet};
use crate::handles::{self, HandleTable};
use crate::input::FuzzInput;
use crate::pointers::PendingCall;
use crate::state::{self, StateSnapshot};
use crate::{process_limits, x_server};
use fixgl::context::enums::{GL_NO_ERROR, GL_OUT_OF_MEMORY};
use std::sync::LazyLock;

static IS_TRACED: LazyLock<bool> = LazyLock::new(|| std::env::var_os("FUZZ_TRACE").is_some());

pub struct Session<'a> {
    pub input: FuzzInput<'a>,
    /// Whether client arrays are in use. If false, all arrays are in buffer objects, and any index is legal.
    pub uses_client_arrays: bool,
    /// The arrays that the arguments of the current call point to.
    pub arrays: Vec<Vec<u8>>,
    pub handles: HandleTable,
    /// Whether the most recently created shader, which receives the next source, is a fragment shader.
    pub is_fragment_shader_latest: bool,
    checks_state: bool,
    has_float_traps: bool,
}

pub fn run_input(bytes: &[u8]) {
    let mut input = FuzzInput { bytes, boundary_value_period: 0 };
    input.boundary_value_period = *input.choose(&[128, 64, 24, 8]);
    let [uses_client_arrays, checks_state, has_float_traps] = [2, 4, 2].map(|period| input.choose_one_in(period));
    let (arrays, handles, is_fragment_shader_latest) = Default::default();
    let mut session = Session {
        input,
        uses_client_arrays,
        arrays,
        handles,
        is_fragment_shader_latest,
        checks_state,
        has_float_traps,
    };
    session.create_contexts();
    while !session.input.bytes.is_empty() {
        session.input.choose(&GRAMMAR.sequences).iter().for_each(|pattern| session.run_pattern(pattern));
        // Without a current context, most of the remaining calls would have no effect.
        if !state::has_context() && session.input.choose_one_in(3) {
            session.create_contexts();
        }
    }
    session.destroy_objects();
}

impl Session<'_> {
    fn run_pattern(&mut self, pattern: &CallPattern) {
        for _ in 0..=self.input.choose_below(pattern.max_repeat_count) {
            let group = self.input.choose(&pattern.functions);
            let function = *self.input.choose(group);
            if let Some(raw_arguments) =
                self.generate_arguments(function, pattern).filter(|_| !self.input.should_use_boundary_value())
            {
                self.invoke_and_check(&FUNCTIONS[function], &raw_arguments);
            }
            self.arrays.clear();
        }
    }

    fn generate_arguments(&mut self, function: usize, pattern: &CallPattern) -> Option<Vec<RawArgument>> {
        let parameters = FUNCTIONS[function].parameters;
        let is_data = |at: usize| parameters[at].is_pointer && handles::get_handle_type(&parameters[at]).is_none();
        let mut raw_arguments = Vec::new();
        for (parameter_index, parameter) in parameters.iter().enumerate() {
            let explicit_values = pattern.arguments.get(parameter_index).and_then(Option::as_ref);
            raw_arguments.push(match handles::get_handle_type(parameter) {
                Some(c_type) => self.handles.choose(c_type, &mut self.input),
                None if is_data(parameter_index)
                    || ["EGLNativeDisplayType", "_GLUfuncptr", "GLDEBUGPROC", "GLDEBUGPROCARB"]
                        .contains(&parameter.c_type) =>
                {
                    0
                }
                None => self.choose_argument(
                    function,
                    parameter_index,
                    raw_arguments.last().copied().unwrap_or(0),
                    explicit_values,
                ),
            });
        }
        self.is_within_client_memory(PendingCall { function, raw_arguments: &raw_arguments }).then_some(())?;
        for parameter_index in (0..raw_arguments.len()).filter(|&parameter_index| is_data(parameter_index)) {
            raw_arguments[parameter_index] =
                self.choose_pointer(PendingCall { function, raw_arguments: &raw_arguments }, parameter_index)?;
        }
        Some(raw_arguments)
    }

    pub fn choose_argument(
        &mut self,
        function: usize,
        parameter_index: usize,
        previous: RawArgument,
        explicit_values: Option<&ValueSet>,
    ) -> RawArgument {
        let parameter = &FUNCTIONS[function].parameters[parameter_index];
        parameter.encode_value(if self.input.should_use_boundary_value() {
            self.input.choose_boundary_value(parameter)
        } else {
            explicit_values
                .unwrap_or_else(|| GRAMMAR.get_valid_values(function, parameter_index, previous))
                .choose(parameter, &mut self.input)
        })
    }

    /// Executes a call, and checks that the state is unchanged if the call raises an error.
    fn invoke_and_check(&mut self, function: &'static Function, raw_arguments: &[RawArgument]) {
        // A display list continues after a failed command, and the GLU and font functions make several GL calls.
        let is_compound = ["glu", "glCallList", "glXUseXFont"].iter().any(|it| function.name.starts_with(it));
        // A program string that fails to load sets `GL_PROGRAM_ERROR_POSITION_ARB`.
        let is_atomic = function.name.starts_with("gl") && !is_compound && function.name != "glProgramStringARB";
        state::take_error();
        x_server::take_glx_error();
        let (binding, before) =
            (get_glx_binding(), (self.checks_state && is_atomic).then(StateSnapshot::take).flatten());
        let result = self.invoke(function, raw_arguments);
        // After `GL_OUT_OF_MEMORY` the specification leaves the state undefined.
        let has_failed = ![GL_NO_ERROR, GL_OUT_OF_MEMORY].contains(&state::take_error()) | x_server::take_glx_error();
        if has_failed && is_atomic {
            let rebound = (binding != get_glx_binding()).then(|| "the current GLX binding".into());
            if let Some(change) = rebound.or_else(|| before?.find_change()) {
                panic!("{} raised an error, and changed {change}", format_call(function, raw_arguments));
            }
        }
        if function.return_type == "GLXFBConfig *" && result != 0 {
            self.choose_config_from_array(result, 1);
        }
    }

    pub fn call_by_name(&mut self, name: &str, raw_arguments: &[RawArgument]) -> RawArgument {
        self.invoke(find_function(name), raw_arguments)
    }

    fn invoke(&mut self, callee: &'static Function, raw_arguments: &[RawArgument]) -> RawArgument {
        if *IS_TRACED {
            eprintln!("{}", format_call(callee, raw_arguments));
        }
        // SAFETY: the pointers are valid, as `pointers` explains.
        let work = || unsafe { (callee.invoke)(raw_arguments) };
        let result = if self.has_float_traps { process_limits::with_float_traps(work) } else { work() };
        self.handles.insert_handle(callee.return_type, result);
        self.record_shader_object(callee.name, raw_arguments, result);
        match callee.name {
            "gluDeleteQuadric" => self.handles.remove_handle("GLUquadric", raw_arguments[0]),
            "XCloseDisplay" => self.handles.remove_handle("Display", raw_arguments[0]),
            name if name.starts_with('X') && callee.parameters[0].c_type == "Display" => {
                // SAFETY: the display has just been used. This delivers its errors, and makes the request visible to
                // other connections.
                unsafe { (find_function("XSync").invoke)(&[raw_arguments[0], 0]) };
                x_server::clear_errors();
            }
            _ => {}
        }
        result
    }
}

fn get_glx_binding() -> [RawArgument; 4] {
    let queries =
        ["glXGetCurrentDisplay", "glXGetCurrentContext", "glXGetCurrentDrawable", "glXGetCurrentReadDrawable"];
    // SAFETY: these functions take no arguments.
    queries.map(|name| unsafe { (find_function(name).invoke)(&[]) })
}

fn format_call(function: &Function, raw_arguments: &[RawArgument]) -> String {
    let arguments: Vec<_> =
        function.parameters.iter().zip(raw_arguments).map(|(it, &word)| it.format_argument(word)).collect();
    format!("{}({})", function.name, arguments.join(", "))
}
