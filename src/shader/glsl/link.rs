//! Joins the shader objects of one stage: their global variables and their functions.

use super::layout::WordKind;
use super::lower::lower_stage;
use super::tree::{ConstantValue, ExpressionKind, FunctionId, StorageClass, TranslationUnit, Variable, VariableAccess};
use super::types::GlslType;
use super::{CompileResult, create_link_error, run_with_large_stack};
use crate::shader::interface::SamplerBinding;
use crate::shader::ir::ShaderIr;
use foldhash::HashMap;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct FunctionReference {
    pub unit: usize,
    pub function: FunctionId,
}

pub(super) enum GlobalLocation {
    /// The variable is unreachable from `main`.
    Unused,
    Private,
    /// The index of the variable's first word of uniform storage.
    Uniform(usize),
    /// The input scalar index for each scalar of the variable.
    Input(Vec<usize>),
    /// The index of the variable's first output scalar.
    Output(usize),
}

pub(super) struct StageGlobal {
    /// The declarations of all the units, merged.
    pub variable: Variable,
    /// The unit that `variable.initializer` is an expression of.
    pub initializer_unit: usize,
    pub constant_value: Option<ConstantValue>,
    pub location: GlobalLocation,
}

#[derive(Default)]
pub struct LinkedStage {
    pub(super) units: Vec<Arc<TranslationUnit>>,
    pub(super) globals: Vec<StageGlobal>,
    /// Maps a unit and a variable to an index in `globals`.
    pub(super) global_indices: Vec<Vec<Option<usize>>>,
    /// Maps a unit and a function to the function's definition.
    pub(super) callees: Vec<Vec<Option<FunctionReference>>>,
    pub(super) main: FunctionReference,
    /// The side effects that a call may have.
    pub(super) globals_written_by_callees: BTreeSet<usize>,
    pub(super) discards_in_callee: bool,
    /// The type of each word of the program's uniform storage.
    pub(super) word_kinds: Arc<[WordKind]>,
    pub(super) samplers: Vec<SamplerBinding>,
}

impl StageGlobal {
    /// Merges a redeclaration of the variable from this stage or, for a uniform, from the other stage.
    pub fn merge_declaration(&mut self, other: &Self) -> CompileResult<()> {
        let (known, new, name) = (&mut self.variable, &other.variable, &other.variable.name);
        known.min_length = known.min_length.max(new.min_length);
        if known.value_type.is_unsized()
            && new.value_type.is_array()
            && known.value_type.strip_array() == new.value_type.strip_array()
        {
            known.value_type = new.value_type.clone();
        }
        let is_compatible = match (&known.value_type, &new.value_type) {
            (GlslType::Array(element, length @ 1..), GlslType::Array(new_element, new_length)) => {
                element == new_element && (*new_length == 0 || new_length == length) && known.min_length <= *length
            }
            (known, new) => known == new,
        };
        if !is_compatible {
            let (first, second) = (known.get_sized_type(), new.get_sized_type());
            return create_link_error(format_args!(
                "`{name}` has the type `{first}` in one shader and `{second}` in another"
            ));
        }
        let get_qualifiers = |variable: &Variable| (variable.storage, variable.is_invariant, variable.is_centroid);
        if get_qualifiers(known) != get_qualifiers(new) && !name.starts_with("gl_") {
            return create_link_error(format_args!("`{name}` has different qualifiers in two shaders"));
        }
        known.is_invariant |= new.is_invariant;
        known.is_used |= new.is_used;
        known.whole_use_count += new.whole_use_count;
        known.is_written |= new.is_written;
        known.has_dynamic_index |= new.has_dynamic_index;
        if known.initializer.is_none() {
            known.initializer = new.initializer;
            (self.initializer_unit, self.constant_value) = (other.initializer_unit, other.constant_value.clone());
        } else if new.initializer.is_some()
            && (self.constant_value.is_none() || self.constant_value != other.constant_value)
        {
            return create_link_error(format_args!(
                "the initializers of `{name}` in two shaders are not the same constant"
            ));
        }
        Ok(())
    }
}

impl LinkedStage {
    /// Afterwards each global's location is `Unused` or `Private`.
    pub(super) fn new(units: Vec<Arc<TranslationUnit>>) -> CompileResult<Self> {
        let mut stage = Self { units, ..Self::default() };
        stage.merge_globals()?;
        stage.resolve_functions()?;
        stage.check_recursion()?;
        stage.mark_reachable_globals();
        Ok(stage)
    }

    /// Lowers the stage with the uniforms of `known_words` as constants. Returns `None` if the result exceeds a limit.
    pub(in crate::shader) fn specialize(&self, known_words: &HashMap<u32, u32>) -> Option<ShaderIr> {
        run_with_large_stack(|| lower_stage(self, known_words, true)).ok().map(|(ir, _)| ir)
    }

    fn merge_globals(&mut self) -> CompileResult<()> {
        let mut indices_by_name = HashMap::default();
        for (unit_index, unit) in self.units.iter().enumerate() {
            let mut indices = vec![None; unit.variables.len()];
            for (index, variable) in indices.iter_mut().zip(&unit.variables) {
                if variable.storage == StorageClass::Local {
                    continue;
                }
                let constant_value = variable.initializer.and_then(|value| match &unit.expressions[value].kind {
                    ExpressionKind::Constant(value) => Some(value.clone()),
                    _ => None,
                });
                let location = GlobalLocation::Unused;
                let global =
                    StageGlobal { variable: variable.clone(), initializer_unit: unit_index, constant_value, location };
                let merged_index = *index.insert(*indices_by_name.entry(&variable.name).or_insert(self.globals.len()));
                match self.globals.get_mut(merged_index) {
                    Some(known) => known.merge_declaration(&global)?,
                    None => self.globals.push(global),
                }
            }
            self.global_indices.push(indices);
        }
        Ok(())
    }

    fn resolve_functions(&mut self) -> CompileResult<()> {
        let mut definitions = HashMap::<&str, Vec<FunctionReference>>::default();
        let find = |definitions: &HashMap<&str, Vec<FunctionReference>>, name: &str, types: &[GlslType]| {
            let has_types =
                |found: &&FunctionReference| self.units[found.unit].functions[found.function].parameter_types == types;
            definitions.get(name)?.iter().find(has_types).copied()
        };
        for (unit_index, unit) in self.units.iter().enumerate() {
            for (index, function) in
                unit.functions.iter().enumerate().filter(|(_, function)| function.definition.is_some())
            {
                if find(&definitions, &function.name, &function.parameter_types).is_some() {
                    return create_link_error(format_args!("function `{}` is defined in two shaders", function.name));
                }
                definitions
                    .entry(&function.name)
                    .or_default()
                    .push(FunctionReference { unit: unit_index, function: index });
            }
        }
        for unit in &self.units {
            let mut callees = Vec::new();
            for function in &unit.functions {
                let callee = find(&definitions, &function.name, &function.parameter_types);
                if callee.is_some_and(|callee| {
                    self.units[callee.unit].functions[callee.function].return_type != function.return_type
                }) {
                    return create_link_error(format_args!(
                        "function `{}` has different return types in two shaders",
                        function.name
                    ));
                }
                callees.push(callee);
            }
            self.callees.push(callees);
        }
        let Some(main) = find(&definitions, "main", &[]) else {
            return create_link_error(format_args!("the {} shader has no `main` function", self.units[0].stage.name()));
        };
        self.main = main;
        Ok(())
    }

    fn get_accesses(&self, FunctionReference { unit, function }: FunctionReference) -> &[VariableAccess] {
        let unit = &self.units[unit];
        unit.functions[function]
            .definition
            .as_ref()
            .map_or(&[], |definition| &unit.accesses[definition.accesses.clone()])
    }

    fn iter_callees(&self, caller: FunctionReference) -> impl Iterator<Item = FunctionReference> {
        self.get_accesses(caller).iter().filter_map(move |access| match access {
            VariableAccess::Call(function) => self.callees[caller.unit][*function],
            _ => None,
        })
    }

    /// A depth-first search of the call graph.
    fn check_recursion(&self) -> CompileResult<()> {
        // For each visited function, whether its traversal has finished.
        let mut is_finished = HashMap::default();
        for &root in self.callees.iter().flatten().flatten() {
            let mut stack = vec![(root, self.iter_callees(root))];
            if *is_finished.entry((root.unit, root.function)).or_insert(false) {
                continue;
            }
            while let Some((caller, callees)) = stack.last_mut() {
                let Some(callee) = callees.next() else {
                    is_finished.insert((caller.unit, caller.function), true);
                    stack.pop();
                    continue;
                };
                match is_finished.get(&(callee.unit, callee.function)) {
                    Some(true) => {}
                    Some(false) => {
                        let name = &self.units[callee.unit].functions[callee.function].name;
                        return create_link_error(format_args!(
                            "function `{name}` has static recursion, which GLSL does not allow"
                        ));
                    }
                    None => {
                        is_finished.insert((callee.unit, callee.function), false);
                        stack.push((callee, self.iter_callees(callee)));
                    }
                }
            }
        }
        Ok(())
    }

    fn mark_reachable_globals(&mut self) {
        let units = self.units.clone();
        let mut pending = vec![(self.main.unit, self.get_accesses(self.main).to_vec(), false)];
        // An access outside all functions belongs to a global initializer.
        for (unit_index, unit) in units.iter().enumerate() {
            let mut is_outside = vec![true; unit.accesses.len()];
            for definition in unit.functions.iter().filter_map(|function| function.definition.as_ref()) {
                is_outside[definition.accesses.clone()].fill(false);
            }
            let accesses =
                unit.accesses.iter().zip(is_outside).filter_map(|(&access, is_outside)| is_outside.then_some(access));
            pending.push((unit_index, accesses.collect(), false));
        }
        let mut reached = BTreeSet::new();
        while let Some((unit, accesses, is_callee)) = pending.pop() {
            for access in accesses {
                match access {
                    VariableAccess::Read(variable) | VariableAccess::Write(variable) => {
                        let is_constant = units[unit].variables[variable].is_constant;
                        let Some(global) = self.global_indices[unit][variable].filter(|_| !is_constant) else {
                            continue;
                        };
                        self.globals[global].location = GlobalLocation::Private;
                        if is_callee && matches!(access, VariableAccess::Write(_)) {
                            self.globals_written_by_callees.insert(global);
                        }
                    }
                    VariableAccess::Call(function) => {
                        let callee = self.callees[unit][function]
                            .filter(|callee| reached.insert((callee.unit, callee.function)));
                        pending.extend(callee.map(|callee| (callee.unit, self.get_accesses(callee).to_vec(), true)));
                    }
                    VariableAccess::Discard => self.discards_in_callee |= is_callee,
                    VariableAccess::Return => {}
                }
            }
        }
        // A non-constant initializer may have side effects. A uniform with an initializer is active, as on Mesa.
        for global in &mut self.globals {
            let is_uniform = global.variable.storage == StorageClass::Uniform;
            if global.variable.initializer.is_some() && (is_uniform || global.constant_value.is_none()) {
                global.location = GlobalLocation::Private;
            }
        }
    }
}
