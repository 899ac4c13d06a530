//! Generates pointers that meet the API's preconditions: null, an offset into a bound buffer, or valid for the
//! whole range that the call accesses. Short arrays are allocated at their exact length, so that a sanitizer detects an
//! overrun.

use crate::api::{FUNCTIONS, Parameter, RawArgument, find_constant};
use crate::input::BOUNDARY_FLOATS;
use crate::session::Session;
use crate::state::{get_integer, get_level_size};
use std::sync::LazyLock;

const MAX_ELEMENT_COUNT: RawArgument = 4096;
const MAX_VERTEX_COUNT: RawArgument = 1 << 16;
const MAX_STRIDE: RawArgument = 256;
const MAX_X_PIXEL_COUNT: RawArgument = 1 << 19;
const REGION_SIZE: usize = 1 << 16;
const REGION_COUNT: usize = 5;
/// The number of valid bytes after any pointer into an arena.
const ARENA_CAPACITY: RawArgument = MAX_VERTEX_COUNT * MAX_STRIDE;

/// The address of the input arena: regions of floats, doubles, boundary floats, small integers and random bits.
static INPUT: LazyLock<RawArgument> = LazyLock::new(|| {
    let mut random = fastrand::Rng::with_seed(0);
    let bytes = allocate_arena();
    for (offset, element) in (0..REGION_COUNT * REGION_SIZE).step_by(8).zip(bytes.iter_mut()) {
        let [a, b] = [(); 2].map(|()| random.f32() * 3.0 - 1.5);
        let pair = |a: f32, b: f32| u64::from(a.to_bits()) << 32 | u64::from(b.to_bits());
        *element = match offset / REGION_SIZE {
            0 => pair(a, b),
            1 => f64::from(a).to_bits(),
            2 => pair(
                a,
                random.choice(BOUNDARY_FLOATS).filter(|_| b > 0.0).map_or(b, |boundary_value| boundary_value as f32),
            ),
            3 => random.u64(..) & 0x0003_0001_0003_0007,
            _ => random.u64(..),
        };
    }
    bytes.as_ptr() as RawArgument
});
static OUTPUT: LazyLock<RawArgument> = LazyLock::new(|| allocate_arena().as_mut_ptr() as RawArgument);
static OSMESA_BUFFER: LazyLock<RawArgument> = LazyLock::new(|| allocate_arena().as_mut_ptr() as RawArgument);

fn allocate_arena() -> &'static mut [u64] {
    vec![0; (ARENA_CAPACITY as usize + 2 * REGION_COUNT * REGION_SIZE) / 8].leak()
}

/// A call whose scalar arguments have been chosen, but not its pointers.
#[derive(Clone, Copy)]
pub struct PendingCall<'a> {
    pub function: usize,
    pub raw_arguments: &'a [RawArgument],
}

impl PendingCall<'_> {
    fn name(self) -> &'static str {
        FUNCTIONS[self.function].name
    }

    /// Returns the maximum of the scalar arguments whose parameter names start with one of `names`.
    fn find_max_argument(self, names: &[&str]) -> Option<RawArgument> {
        let is_named = |it: &Parameter| !it.is_pointer && names.iter().any(|name| it.name.starts_with(name));
        let arguments = FUNCTIONS[self.function].parameters.iter().zip(self.raw_arguments);
        arguments.filter(|(parameter, _)| is_named(parameter)).map(|(_, word)| *word).max()
    }

    fn is_at_most(self, names: &[&str], limit: RawArgument) -> bool {
        self.find_max_argument(names).is_none_or(|number| number <= limit)
    }

    /// Returns an upper bound on the size of the client image, in bytes.
    fn estimate_image_size(self, packing: &str) -> f64 {
        let dimensions = match self.name() {
            name if name.starts_with("glGet") && name.contains("TexImage") => {
                get_level_size(self.raw_arguments[0], self.raw_arguments[1])
            }
            _ => ["width", "height", "depth"].map(|dimension| self.find_max_argument(&[dimension]).unwrap_or(1)),
        };
        let [width, height, depth] = dimensions.map(|dimension| dimension.max(1) as f64);
        let mode = |name| get_integer(&format!("{packing}_{name}")) as f64;
        let row = width + 32.0 + mode("ROW_LENGTH") + mode("SKIP_PIXELS");
        16.0 * row * (height + 32.0 + mode("IMAGE_HEIGHT") + mode("SKIP_ROWS")) * (depth + mode("SKIP_IMAGES"))
    }

    /// Returns the array length for a pointer parameter that is not an image.
    fn get_element_count(self, parameter: &Parameter) -> RawArgument {
        let name = self.name();
        let digit = name.bytes().find(u8::is_ascii_digit).map(|digit| RawArgument::from(digit - b'0'));
        let counted = self.find_max_argument(&["drawcount", "primcount", "config_size", "max_devices"]);
        match () {
            () if parameter.name.starts_with("num_") => 1,
            () if FUNCTIONS[self.function].parameters[0].name == "n" => self.raw_arguments[0],
            () if name.starts_with("glGetMap") => 30 * 30 * 4,
            () if name.starts_with("glGet") || name.starts_with("glu") || name.contains("Matrix") => 16,
            () => counted.or(digit).unwrap_or(4),
        }
    }
}

impl Session<'_> {
    /// Whether the call accesses only the client memory that the arenas provide.
    pub fn is_within_client_memory(&self, call: PendingCall) -> bool {
        let name = call.name();
        let is_draw = ["Elements", "DrawArrays", "ArrayElement"].iter().any(|part| name.contains(part));
        if is_draw && self.uses_client_arrays {
            let has_unbounded_indices = call.find_max_argument(&["type"]) == Some(find_constant("UNSIGNED_INT"))
                && get_integer("ELEMENT_ARRAY_BUFFER_BINDING") != 0;
            let first = if name.contains("ArrayElement") {
                call.raw_arguments[0]
            } else {
                call.find_max_argument(&["first"]).unwrap_or(0)
            };
            return !has_unbounded_indices
                && first + call.find_max_argument(&["count"]).unwrap_or(0) < MAX_VERTEX_COUNT;
        }
        match name {
            "XOpenDisplay" => true,
            // Xlib needs a display, and the allocation limit does not apply to the server.
            _ if name.starts_with('X') => {
                let dimension = |dimension| {
                    call.find_max_argument(&[dimension]).map_or(1, |dimension| RawArgument::from(dimension as u16))
                };
                call.raw_arguments[0] != 0 && dimension("width") * dimension("height") <= MAX_X_PIXEL_COUNT
            }
            "OSMesaPixelStore" => call.is_at_most(&["value"], 1024),
            "OSMesaMakeCurrent" => call.is_at_most(&["width", "height"], 1024),
            _ => true,
        }
    }

    /// Returns `None` if no valid pointer can be generated.
    pub fn choose_pointer(&mut self, call: PendingCall, parameter_index: usize) -> Option<RawArgument> {
        let (name, parameter) = (call.name(), &FUNCTIONS[call.function].parameters[parameter_index]);
        let arena = if parameter.is_const { self.choose_input_address() } else { *OUTPUT };
        if Self::is_shader_command(name) {
            return self.choose_shader_pointer(call, parameter_index, arena);
        }
        let arena_if = |fits: bool| if fits { arena } else { 0 };
        Some(match parameter.name {
            "native_display" | "display_name" => 0,
            "native_window" | "native_pixmap" => {
                let c_type = if parameter.name == "native_window" { "Window" } else { "Pixmap" };
                let id = self.handles.choose(c_type, &mut self.input);
                self.store_array(&[id], size_of::<usize>())
            }
            // Debug messages and labels: strings of the given length, and arrays of the given count.
            "buf" | "message" | "label" | "messageLog" => {
                if parameter.is_const && call.is_at_most(&["length"], 0) {
                    c"text".as_ptr() as RawArgument
                } else {
                    arena
                }
            }
            "sources" | "types" | "ids" | "severities" | "lengths" if name.contains("DebugMessage") => {
                call.is_at_most(&["count"], 4096).then_some(arena)?
            }
            "font_name" => self.input.choose(&[c"fixed", c"cursor", c""]).as_ptr() as RawArgument,
            "mask" if name.starts_with("glX") => self.generate_array(call, parameter_index, 1, parameter.size)?,
            "pointer" if !parameter.is_const => arena,
            "pointer" if get_integer("ARRAY_BUFFER_BINDING") != 0 => self.choose_buffer_offset(parameter),
            "pointer" => (self.uses_client_arrays && call.is_at_most(&["stride"], MAX_STRIDE)).then_some(arena)?,
            "buffer" if name == "OSMesaMakeCurrent" => *OSMESA_BUFFER,
            "buffer" if name.starts_with("gl") => arena_if(call.is_at_most(&["size"], ARENA_CAPACITY / 4)),
            "data" if name.contains("Buffer") => {
                arena_if(call.is_at_most(&["size"], ARENA_CAPACITY) && !self.input.choose_one_in(8))
            }
            "points" => arena_if(call.is_at_most(&["stride", "ustride", "vstride"], ARENA_CAPACITY / 512)),
            "pixels" | "img" | "bitmap" | "mask" | "values" | "data" | "data_in" | "data_out"
                if parameter.c_type == "void" || parameter.name != "data" =>
            {
                let packing = if parameter.is_const { "UNPACK" } else { "PACK" };
                let is_glu = name.starts_with("glu");
                if !is_glu && get_integer(&format!("PIXEL_{packing}_BUFFER_BINDING_ARB")) != 0 {
                    return Some(self.choose_buffer_offset(parameter));
                }
                let fits = call.estimate_image_size(packing) <= ARENA_CAPACITY as f64;
                arena_if(
                    fits && call.is_at_most(&["imageSize", "mapsize"], ARENA_CAPACITY / 4)
                        && !self.input.should_use_boundary_value(),
                )
            }
            "indices" if parameter.c_type == "void" => {
                self.generate_indices(call, parameter_index, call.find_max_argument(&["count"])?)?
            }
            "indices" => {
                let lists = (0..call.get_element_count(parameter).min(8))
                    .map(|_| self.generate_indices(call, parameter_index, 300));
                let addresses = lists.collect::<Option<Vec<_>>>()?;
                (call.get_element_count(parameter) <= 8).then(|| self.store_array(&addresses, 8))?
            }
            "lists" => self.generate_array(call, parameter_index, call.raw_arguments[0], 4)?,
            "attrib_list" | "list" => self.generate_attribute_list(call, parameter_index),
            "name" | "extensions" | "filter" => {
                self.input.choose(&[c"", c"glBegin", c"GL_EXT_bgra GL_EXT", c" "]).as_ptr() as RawArgument
            }
            _ if self.input.should_use_boundary_value() && self.input.choose_one_in(8) => 0,
            _ => self.generate_array(call, parameter_index, call.get_element_count(parameter), parameter.size)?,
        })
    }

    fn choose_input_address(&mut self) -> RawArgument {
        let region = self.input.choose_below(2 * REGION_COUNT).saturating_sub(REGION_COUNT);
        *INPUT
            + (region * REGION_SIZE
                + 8 * self.input.choose_below(64)
                + usize::from(self.input.should_use_boundary_value())) as RawArgument
    }

    fn choose_buffer_offset(&mut self, parameter: &Parameter) -> RawArgument {
        if self.input.should_use_boundary_value() {
            self.input.choose_boundary_value(parameter) as RawArgument
        } else {
            4 * self.input.choose_below(8) as RawArgument
        }
    }

    /// Stores `raw_arguments` as elements of `size` bytes until the call returns, and returns their address.
    fn store_array(&mut self, raw_arguments: &[RawArgument], size: usize) -> RawArgument {
        let mut bytes = Vec::with_capacity(raw_arguments.len() * size);
        raw_arguments.iter().for_each(|word| bytes.extend(&word.to_le_bytes()[..size]));
        self.arrays.push(bytes);
        self.arrays.last_mut().map_or(0, |bytes| bytes.as_mut_ptr() as RawArgument)
    }

    fn generate_array(
        &mut self,
        call: PendingCall,
        parameter_index: usize,
        count: RawArgument,
        size: usize,
    ) -> Option<RawArgument> {
        let parameter = &FUNCTIONS[call.function].parameters[parameter_index];
        let previous = parameter_index.checked_sub(1).map_or(0, |before| call.raw_arguments[before]);
        let mut element =
            |_| match (parameter.is_const, self.choose_argument(call.function, parameter_index, previous, None)) {
                (false, _) => 0,
                (true, word) if ["first", "count"].contains(&parameter.name) => word.min(300),
                (true, word) if parameter.name == "indices" && self.uses_client_arrays => word & (MAX_VERTEX_COUNT - 1),
                (true, word) => word,
            };
        let mut raw_arguments: Vec<_> = (0..count.min(48)).map(&mut element).collect();
        raw_arguments.resize((count <= MAX_ELEMENT_COUNT).then_some(count.max(0))? as usize, 0);
        Some(self.store_array(&raw_arguments, size))
    }

    fn generate_indices(
        &mut self,
        call: PendingCall,
        parameter_index: usize,
        count: RawArgument,
    ) -> Option<RawArgument> {
        if get_integer("ELEMENT_ARRAY_BUFFER_BINDING") != 0 {
            return Some(self.choose_buffer_offset(&FUNCTIONS[call.function].parameters[parameter_index]));
        }
        let types = ["UNSIGNED_BYTE", "UNSIGNED_SHORT"].map(find_constant);
        let size =
            types.iter().position(|&it| Some(it) == call.find_max_argument(&["type"])).map_or(4, |index| index + 1);
        self.generate_array(call, parameter_index, count, size)
    }

    fn generate_attribute_list(&mut self, call: PendingCall, parameter_index: usize) -> RawArgument {
        let mut raw_arguments = Vec::new();
        for _ in 0..2 * self.input.choose_below(4) {
            raw_arguments.push(self.choose_argument(
                call.function,
                parameter_index,
                raw_arguments.last().copied().unwrap_or(0),
                None,
            ));
        }
        raw_arguments.push(if call.name().starts_with("egl") { find_constant("EGL_NONE") } else { 0 });
        // Some attributes of this function take no value, so the first terminator may be parsed as one.
        raw_arguments.extend((call.name() == "glXChooseVisual").then_some(0));
        self.store_array(&raw_arguments, FUNCTIONS[call.function].parameters[parameter_index].size)
    }
}
