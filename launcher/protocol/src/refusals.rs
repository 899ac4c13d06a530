//! The refused contexts and unresolved function names of a program, which are reported only if it fails.

use crate::{Event, EventType};
use std::collections::BTreeSet;

/// Function loaders look up about 3,000 names. Further distinct refusals are dropped.
const MAX_REFUSAL_COUNT: usize = 8192;
const MAX_LISTED_COUNT: usize = 12;

#[derive(Default)]
pub struct Refusals {
    recorded: BTreeSet<Event>,
    context_messages: Vec<String>,
    function_names: Vec<String>,
}

impl Refusals {
    pub const fn new() -> Self {
        Self { recorded: BTreeSet::new(), context_messages: Vec::new(), function_names: Vec::new() }
    }

    /// Returns true if `event` is a refusal that had not been recorded.
    pub fn insert(&mut self, event: &Event) -> bool {
        let list = match event.event_type {
            EventType::RefusedContext => &mut self.context_messages,
            EventType::UnresolvedFunction => &mut self.function_names,
            _ => return false,
        };
        let is_new = self.recorded.len() < MAX_REFUSAL_COUNT && self.recorded.insert(event.clone());
        if is_new {
            list.push(event.text.clone());
        }
        is_new
    }

    /// Returns zero or more complete lines. They list the latest refusals, which are the likeliest cause of a failure.
    pub fn format_report(&self) -> String {
        let mut lines = get_latest(&self.context_messages).to_vec();
        if !self.function_names.is_empty() {
            let names = get_latest(&self.function_names);
            let mut line = Self::format_unresolved(&names.join(", "));
            if let omitted_count @ 1.. = self.function_names.len() - names.len() {
                line += &format!(" and {omitted_count} earlier names, which --debug lists");
            }
            lines.push(line);
        }
        lines.iter().map(|line| format!("FixGL: {line}\n")).collect()
    }

    pub fn format_unresolved(names: &str) -> String {
        format!("not implemented, so GetProcAddress returned NULL: {names}")
    }
}

fn get_latest(list: &[String]) -> &[String] {
    &list[list.len().saturating_sub(MAX_LISTED_COUNT)..]
}
