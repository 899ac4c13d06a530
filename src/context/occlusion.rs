//! Occlusion queries (sections 4.1.7 and 6.1.12, and ARB_occlusion_query2).

use super::Context;
use super::client_memory::Unaligned;
use super::enums::*;
use super::error::{GlError, GlResult, ensure, ensure_enum, gl_error};
use super::names::NameTable;
use super::snapshot::DirtyFlags;
use super::value::StateValue;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Queued draws hold a reference to the counter, so the result is final when they have all released it.
type SampleCounter = Arc<AtomicU64>;

#[derive(Clone)]
pub struct QueryObject {
    target: GLenum,
    counter: SampleCounter,
}

#[derive(Default)]
pub struct OcclusionQueries {
    pub(super) objects: NameTable<QueryObject>,
    /// The active query. The two query targets cannot be active at the same time.
    active: Option<(GLuint, QueryObject)>,
}

impl OcclusionQueries {
    pub fn active_counter(&self) -> Option<SampleCounter> {
        self.active.as_ref().map(|(_, query)| query.counter.clone())
    }

    fn active_name(&self) -> GLuint {
        self.active.as_ref().map_or(0, |&(name, _)| name)
    }

    fn is_active(&self, target: GLenum) -> bool {
        self.active.as_ref().is_some_and(|(_, query)| query.target == target)
    }
}

fn check_target(target: GLenum) -> GlResult {
    let is_target = matches!(target, GL_SAMPLES_PASSED | GL_ANY_SAMPLES_PASSED);
    ensure_enum(is_target, "target", target, "GL_SAMPLES_PASSED or GL_ANY_SAMPLES_PASSED")
}

impl Context {
    pub fn gen_queries(&mut self, names: &mut [Unaligned<GLuint>]) -> GlResult {
        self.queries.objects.generate_names(names)
    }

    pub fn is_query(&self, name: GLuint) -> GlResult<bool> {
        Ok(self.queries.objects.get(name).is_some())
    }

    /// Deletes query objects, and ends the active query if it is among them.
    pub fn delete_queries(&mut self, names: &[Unaligned<GLuint>]) {
        for &Unaligned(name) in names {
            self.queries.objects.remove(name);
            if self.queries.active.take_if(|(active, _)| *active == name).is_some() {
                self.release_fragment_state();
            }
        }
    }

    pub fn begin_query(&mut self, target: GLenum, name: GLuint) -> GlResult {
        check_target(target)?;
        ensure!(name != 0, InvalidOperation, "id=0 is reserved")?;
        ensure!(
            self.queries.active.is_none(),
            InvalidOperation,
            "query {} is already active",
            self.queries.active_name()
        )?;
        let has_target = self.queries.objects.get(name).is_none_or(|query| query.target == target);
        ensure!(has_target, InvalidOperation, "id={name} was created with a target other than {}", EnumName(target))?;
        let query = QueryObject { target, counter: SampleCounter::default() };
        self.queries.objects.insert(name, query.clone())?;
        self.queries.active = Some((name, query));
        self.dirty |= DirtyFlags::FRAGMENT;
        Ok(())
    }

    pub fn end_query(&mut self, target: GLenum) -> GlResult {
        check_target(target)?;
        ensure!(self.queries.is_active(target), InvalidOperation, "no query of target={} is active", EnumName(target))?;
        self.queries.active = None;
        self.release_fragment_state();
        Ok(())
    }

    pub fn get_query_target_parameter(&self, target: GLenum, name: GLenum) -> GlResult<StateValue> {
        check_target(target)?;
        match name {
            GL_CURRENT_QUERY => Ok(if self.queries.is_active(target) { self.queries.active_name() } else { 0 }.into()),
            GL_QUERY_COUNTER_BITS => Ok(if target == GL_SAMPLES_PASSED { u32::BITS } else { 1 }.into()),
            _ => Err(GlError::invalid_enum("pname", name, "a query target parameter")),
        }
    }

    /// Querying `GL_QUERY_RESULT_AVAILABLE` flushes, because applications poll it in a loop.
    pub fn get_query_result(&mut self, query: GLuint, name: GLenum) -> GlResult<StateValue> {
        let object = self.queries.objects.get(query).filter(|_| query != self.queries.active_name());
        let QueryObject { target, counter } =
            object.ok_or_else(|| gl_error!(InvalidOperation, "id={query} is active or is not a query object"))?.clone();
        let is_parameter = matches!(name, GL_QUERY_RESULT | GL_QUERY_RESULT_AVAILABLE);
        ensure_enum(is_parameter, "pname", name, "a query object parameter")?;
        // The name table and this function each hold one reference.
        if Arc::strong_count(&counter) > 2 {
            self.flush_rendering();
        }
        let count = counter.load(Ordering::Acquire);
        Ok(match (name, target) {
            (GL_QUERY_RESULT, GL_SAMPLES_PASSED) => count.into(),
            (GL_QUERY_RESULT, _) => (count > 0).into(),
            _ => true.into(),
        })
    }
}
