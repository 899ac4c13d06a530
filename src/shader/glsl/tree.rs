//! The typed syntax tree of one shader object. Nodes refer to each other by index, so dropping it does not recurse.

use super::builtin_functions::BuiltinFunction;
use super::types::GlslType;
use crate::shader::interface::ShaderStage;
use arrayvec::ArrayVec;
use std::ops::Range;
use std::sync::Arc;

pub type ExpressionId = usize;
pub type StatementId = usize;
pub type VariableId = usize;
pub type FunctionId = usize;

/// The bits of each scalar, as the IR represents them.
pub type ConstantValue = Arc<[u32]>;

pub struct TranslationUnit {
    pub stage: ShaderStage,
    pub warnings: String,
    pub(super) expressions: Vec<Expression>,
    pub(super) statements: Vec<Statement>,
    pub(super) variables: Vec<Variable>,
    pub(super) functions: Vec<Function>,
    /// The variable accesses in source order. Each function and each loop has a range in this list.
    pub(super) accesses: Vec<VariableAccess>,
    pub(super) is_all_invariant: bool,
}

#[derive(Clone, Copy)]
pub enum VariableAccess {
    Read(VariableId),
    Write(VariableId),
    Call(FunctionId),
    /// A write of the function's return value.
    Return,
    Discard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StorageClass {
    Local,
    Global,
    Uniform,
    Attribute,
    Varying,
    /// A built-in variable, with its first slot.
    Input(usize),
    Output(usize),
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub value_type: GlslType,
    pub storage: StorageClass,
    pub is_read_only: bool,
    /// The variable is declared `const`, and is not a parameter.
    pub is_constant: bool,
    pub is_invariant: bool,
    pub is_centroid: bool,
    pub is_used: bool,
    /// The number of uses, excluding element accesses at a constant index.
    pub whole_use_count: usize,
    pub is_written: bool,
    /// The variable, or a component of it, is indexed by a non-constant expression.
    pub has_dynamic_index: bool,
    /// The greatest constant index applied to the variable, plus 1.
    pub min_length: usize,
    /// The initializer of a constant, a uniform or a global.
    pub initializer: Option<ExpressionId>,
}

impl Variable {
    pub fn new(name: &str, value_type: GlslType, storage: StorageClass) -> Self {
        Self {
            name: name.into(),
            value_type,
            storage,
            is_read_only: matches!(storage, StorageClass::Uniform | StorageClass::Attribute | StorageClass::Input(_)),
            is_constant: false,
            is_invariant: false,
            is_centroid: false,
            is_used: false,
            whole_use_count: 0,
            is_written: false,
            has_dynamic_index: false,
            min_length: 1,
            initializer: None,
        }
    }

    /// Returns the variable's type, with an array truncated after the last element that the shader can read.
    pub fn get_active_type(&self) -> GlslType {
        match &self.value_type {
            GlslType::Array(element, _) if self.whole_use_count == 0 && self.initializer.is_none() => {
                GlslType::Array(element.clone(), self.min_length)
            }
            whole => whole.clone(),
        }
    }

    /// Returns the variable's type, with an implicitly sized array extended to cover its indices.
    pub fn get_sized_type(&self) -> GlslType {
        match &self.value_type {
            GlslType::Array(element, 0) => GlslType::Array(element.clone(), self.min_length),
            sized => sized.clone(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ParameterQualifiers {
    pub is_in: bool,
    pub is_out: bool,
    pub is_const: bool,
}

pub struct Function {
    pub name: String,
    pub return_type: GlslType,
    pub parameter_types: Vec<GlslType>,
    pub parameter_qualifiers: Vec<ParameterQualifiers>,
    pub definition: Option<FunctionDefinition>,
}

pub struct FunctionDefinition {
    pub parameters: Vec<VariableId>,
    pub body: StatementId,
    pub accesses: Range<usize>,
}

pub enum Statement {
    Expression(ExpressionId),
    Declare(VariableId, Option<ExpressionId>),
    /// A compound statement, which is the scope of the variables that it declares.
    Block(Vec<StatementId>),
    If {
        condition: ExpressionId,
        branches: [Option<StatementId>; 2],
    },
    Loop(LoopStatement),
    Return(Option<ExpressionId>),
    Break,
    Continue,
    Discard,
}

pub struct LoopStatement {
    pub condition: Option<ExpressionId>,
    pub step: Option<ExpressionId>,
    pub body: StatementId,
    /// Whether the condition precedes the first iteration: false for a `do` loop.
    pub tests_first: bool,
    /// The variables from this one on are declared in the body.
    pub first_variable: VariableId,
    pub accesses: Range<usize>,
}

pub struct Expression {
    pub kind: ExpressionKind,
    pub value_type: GlslType,
    /// Whether this is a constant expression (section 4.3.3).
    pub is_constant: bool,
}

pub enum ExpressionKind {
    Constant(ConstantValue),
    Variable(VariableId),
    Field {
        base: ExpressionId,
        offset: usize,
    },
    Swizzle {
        base: ExpressionId,
        components: ArrayVec<usize, 4>,
    },
    Index {
        base: ExpressionId,
        index: ExpressionId,
    },
    Construct(Vec<ExpressionId>),
    Negate(ExpressionId),
    Not(ExpressionId),
    Binary(BinaryOperator, [ExpressionId; 2]),
    /// An assignment, `++` or `--`. The postfix forms yield the previous value.
    Assign {
        target: ExpressionId,
        operator: Option<BinaryOperator>,
        value: ExpressionId,
        yields_previous: bool,
    },
    Conditional([ExpressionId; 3]),
    Sequence([ExpressionId; 2]),
    Call(FunctionId, Vec<ExpressionId>),
    Builtin(BuiltinFunction, Vec<ExpressionId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Xor,
}
