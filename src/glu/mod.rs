//! The OpenGL Utility Library 1.3, except the tessellator and NURBS, which the system's libGLU provides.

pub mod images;
pub mod project;
pub mod quadric;
pub mod quadric_style;
pub mod strings;

use crate::context::error::{ErrorCode, GlError};

pub type GluResult<T = ()> = Result<T, GluError>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum GluError {
    InvalidEnum = 100_900,
    InvalidValue = 100_901,
    OutOfMemory = 100_902,
    InvalidOperation = 100_904,
}

impl<T: Into<GlError>> From<T> for GluError {
    fn from(error: T) -> Self {
        match error.into().code {
            ErrorCode::InvalidEnum => Self::InvalidEnum,
            ErrorCode::InvalidValue => Self::InvalidValue,
            ErrorCode::OutOfMemory => Self::OutOfMemory,
            _ => Self::InvalidOperation,
        }
    }
}
