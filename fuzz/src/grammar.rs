//! The grammar that makes most calls valid: `arguments.txt` and `sequences.txt`, each of which documents its syntax.

use crate::api::{CONSTANTS, FUNCTIONS, Function, Parameter, RawArgument};
use crate::input::FuzzInput;
use std::sync::LazyLock;
use wildmatch::WildMatch;

pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(Grammar::parse);

pub struct Grammar {
    rules: Vec<ArgumentRule>,
    /// For each parameter of each function, the rules that may apply.
    candidates: Vec<Vec<Vec<usize>>>,
    pub sequences: Vec<Vec<CallPattern>>,
}

struct ArgumentRule {
    functions: Vec<WildMatch>,
    /// If not empty, the rule applies only when the preceding argument is one of these.
    preceding_values: Vec<RawArgument>,
    parameters: Vec<WildMatch>,
    values: ValueSet,
}

pub struct CallPattern {
    pub max_repeat_count: usize,
    /// Groups of indices into `FUNCTIONS`. All groups have equal probability.
    pub functions: Vec<Vec<usize>>,
    pub arguments: Vec<Option<ValueSet>>,
}

pub struct ValueSet(Vec<ValueTerm>);

enum ValueTerm {
    OneOf(Vec<RawArgument>),
    Range(f64, f64),
}

fn match_constants(pattern: &str) -> Vec<RawArgument> {
    let glob = WildMatch::new(pattern);
    let start = pattern.split(['*', '?']).next().unwrap_or(pattern);
    let rest = CONSTANTS[CONSTANTS.partition_point(|(name, _)| *name < start)..].iter();
    let candidates = rest.take_while(|(name, _)| name.starts_with(start));
    let found: Vec<_> = candidates.filter(|(name, _)| glob.matches(name)).map(|(_, value)| *value).collect();
    assert!(!found.is_empty(), "no constant matches {pattern}");
    found
}

fn match_functions(pattern: &str) -> Vec<usize> {
    let glob = WildMatch::new(pattern);
    let found: Vec<_> = (0..FUNCTIONS.len()).filter(|&index| glob.matches(FUNCTIONS[index].name)).collect();
    assert!(!found.is_empty(), "no function matches {pattern}");
    found
}

fn read_rule_lines(table: &str) -> Vec<String> {
    let joined = table.replace("\\\n", " ");
    joined.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(String::from).collect()
}

impl ValueSet {
    fn parse<'a>(terms: impl Iterator<Item = &'a str>) -> Self {
        let term = |text: &str| {
            let (low, high) = text.split_once("..").unwrap_or((text, text));
            match (low.parse(), high.parse()) {
                (Ok(low), Ok(high)) => ValueTerm::Range(low, high),
                _ => ValueTerm::OneOf(match_constants(text)),
            }
        };
        Self(terms.map(term).collect())
    }

    pub fn choose(&self, parameter: &Parameter, input: &mut FuzzInput) -> f64 {
        match *input.choose(&self.0) {
            ValueTerm::OneOf(ref constants) => *input.choose(constants) as f64,
            ValueTerm::Range(low, high) if parameter.is_float => {
                low + (high - low) * input.choose_below(121) as f64 / 120.0
            }
            ValueTerm::Range(low, high) => low + input.choose_below((high - low) as usize + 1) as f64,
        }
    }
}

impl ArgumentRule {
    fn parse(line: &str) -> Self {
        let (subjects, rest) = line.split_once(':').expect(line);
        let (parameters, values) = rest.split_once('=').expect(line);
        let (subjects, preceding_values) = subjects.split_once(" after ").unwrap_or((subjects, ""));
        Self {
            functions: subjects.split_whitespace().map(WildMatch::new).collect(),
            preceding_values: preceding_values.split_whitespace().flat_map(match_constants).collect(),
            parameters: parameters.split_whitespace().map(WildMatch::new).collect(),
            values: ValueSet::parse(values.split_whitespace()),
        }
    }
}

impl CallPattern {
    fn parse(text: &str) -> Self {
        let (max_repeat_count, call) =
            text.split_once('×').map_or((1, text), |(n, call)| (n.parse().expect(text), call));
        let (names, arguments) = call.trim_end_matches(')').split_once('(').unwrap_or((call, "_"));
        let argument = |text: &str| (text != "_").then(|| ValueSet::parse(text.split('|')));
        let (functions, arguments) = (names.split('|').map(match_functions), arguments.split(',').map(argument));
        Self { max_repeat_count, functions: functions.collect(), arguments: arguments.collect() }
    }
}

impl Grammar {
    fn parse() -> Self {
        let rules: Vec<_> =
            read_rule_lines(include_str!("../arguments.txt")).iter().map(|line| ArgumentRule::parse(line)).collect();
        let matches_any = |globs: &[WildMatch], name| globs.iter().any(|glob| glob.matches(name));
        let candidates = |function: &'static Function| {
            let function_rules: Vec<_> =
                (0..rules.len()).filter(|&rule| matches_any(&rules[rule].functions, function.name)).collect();
            let find_rules = |&Parameter { name, c_type, .. }: &Parameter| {
                let applies =
                    |&rule: &usize| [name, c_type].iter().any(|word| matches_any(&rules[rule].parameters, *word));
                function_rules.iter().copied().filter(applies).collect()
            };
            function.parameters.iter().map(find_rules).collect()
        };
        let parse_sequence = |line: &String| line.split_whitespace().map(CallPattern::parse).collect();
        Self {
            candidates: FUNCTIONS.iter().map(candidates).collect(),
            rules,
            sequences: read_rule_lines(include_str!("../sequences.txt")).iter().map(parse_sequence).collect(),
        }
    }

    /// Returns the valid values of a function's parameter, given the preceding argument.
    pub fn get_valid_values(&self, function: usize, parameter_index: usize, previous: RawArgument) -> &ValueSet {
        let mut rules = self.candidates[function][parameter_index].iter().map(|&rule| &self.rules[rule]);
        let rule = rules.find(|rule| rule.preceding_values.is_empty() || rule.preceding_values.contains(&previous));
        &rule.expect("the last rule applies to everything").values
    }
}
