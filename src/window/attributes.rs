//! The attribute lists of GLX, EGL and OSMesa, and the matching of configs against them.

use std::ffi::c_int;

/// `GLX_DONT_CARE` and `EGL_DONT_CARE`.
pub const DONT_CARE: c_int = -1;

/// How a config's value is compared with the requested value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MatchRule {
    Exact,
    AtLeast,
    Mask,
    Ignored,
}

/// An attribute's name, its match rule, and its default value.
pub type MatchCriterion = (c_int, MatchRule, c_int);

/// Name-value pairs. The last value of a repeated name takes precedence.
#[derive(Default)]
pub struct AttributeList(Vec<(c_int, c_int)>);

impl FromIterator<(c_int, c_int)> for AttributeList {
    fn from_iter<I: IntoIterator<Item = (c_int, c_int)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl AttributeList {
    pub fn iter(&self) -> impl Iterator<Item = (c_int, c_int)> {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, name: c_int) -> Option<c_int> {
        self.0.iter().rfind(|pair| pair.0 == name).map(|pair| pair.1)
    }

    pub fn get_or(&self, name: c_int, default: c_int) -> c_int {
        self.get(name).unwrap_or(default)
    }

    pub fn set(&mut self, name: c_int, value: c_int) {
        self.0.retain(|pair| pair.0 != name);
        self.0.push((name, value));
    }

    /// Returns the first name that is not in `supported_names`.
    pub fn find_unsupported_name(&self, supported_names: &[c_int]) -> Option<c_int> {
        self.iter().map(|(name, _)| name).find(|name| !supported_names.contains(name))
    }

    pub fn is_positive(&self, name: c_int) -> bool {
        self.get_or(name, 0) > 0
    }

    /// Returns true if the config whose values `get_config_value` returns meets all `criteria`.
    pub fn matches_config(
        &self,
        criteria: &[MatchCriterion],
        get_config_value: impl Fn(c_int) -> Option<c_int>,
    ) -> bool {
        criteria.iter().all(|&(name, rule, default)| {
            let (requested, actual) = (self.get_or(name, default), get_config_value(name).unwrap_or_default());
            match rule {
                _ if requested == DONT_CARE => true,
                MatchRule::Ignored => true,
                MatchRule::Exact => actual == requested,
                MatchRule::AtLeast => actual >= requested,
                MatchRule::Mask => actual & requested == requested,
            }
        })
    }
}
