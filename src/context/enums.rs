//! OpenGL's C types and constants, and the mapping between constants and Rust's enums.

#![allow(non_upper_case_globals, reason = "the registry's names")]

use super::error::{GlError, GlResult};
use std::fmt;

pub type GLenum = u32;
pub type GLboolean = u8;
pub type GLbitfield = u32;
pub type GLbyte = i8;
pub type GLubyte = u8;
pub type GLshort = i16;
pub type GLushort = u16;
pub type GLint = i32;
pub type GLuint = u32;
pub type GLsizei = i32;
pub type GLfloat = f32;
pub type GLclampf = f32;
pub type GLdouble = f64;
pub type GLclampd = f64;
pub type GLchar = std::ffi::c_char;
pub type GLcharARB = GLchar;
pub type GLhandleARB = u32;
pub type GLDEBUGPROC = Option<
    unsafe extern "C-unwind" fn(GLenum, GLenum, GLuint, GLenum, GLsizei, *const GLchar, *const std::ffi::c_void),
>;
pub type GLDEBUGPROCARB = GLDEBUGPROC;
pub type GLintptr = isize;
pub type GLsizeiptr = isize;
pub type GLintptrARB = isize;
pub type GLsizeiptrARB = isize;

include!(concat!(env!("OUT_DIR"), "/gl_constants.rs"));

/// A Rust enum whose variants GL names by constants.
pub trait GlEnum: Copy {
    /// For error messages: the usual name of the parameter, and a description of its legal values.
    const DESCRIPTION: (&str, &str);

    fn try_from_gl(constant: GLenum) -> Option<Self>;

    #[inline]
    fn from_gl(constant: GLenum) -> GlResult<Self> {
        let (parameter, expected) = Self::DESCRIPTION;
        Self::try_from_gl(constant).ok_or_else(|| GlError::invalid_enum(parameter, constant, expected))
    }
    fn to_gl(self) -> GLenum;
}

/// Implements [`GlEnum`] from its [`GlEnum::DESCRIPTION`] and a list of pairs.
macro_rules! gl_enum {
    ($type:ty, $parameter:literal, $expected:literal, { $($constant:ident => $variant:ident),+ $(,)? }) => {
        impl $crate::context::enums::GlEnum for $type {
            const DESCRIPTION: (&str, &str) = ($parameter, $expected);

            #[inline]
            fn try_from_gl(constant: u32) -> Option<Self> {
                match constant {
                    $($crate::context::enums::$constant => Some(Self::$variant),)+
                    _ => None,
                }
            }

            fn to_gl(self) -> u32 {
                match self {
                    $(Self::$variant => $crate::context::enums::$constant,)+
                }
            }
        }
    };
}

/// Returns the index of `constant` in the `count` consecutive constants from `first`, such as `GL_LIGHT0 + i`.
#[inline(always)]
pub fn get_enum_index(constant: GLenum, first: GLenum, count: usize) -> Option<usize> {
    Some(constant.wrapping_sub(first) as usize).filter(|&index| index < count)
}

/// Displays a constant by its name, or in hexadecimal if it has no unique name.
#[derive(Clone, Copy)]
pub struct EnumName(pub GLenum);

pub fn find_enum_name(constant: GLenum) -> Option<&'static str> {
    static NAMES: &[(GLenum, &str)] = include!(concat!(env!("OUT_DIR"), "/gl_constant_names.rs"));
    NAMES.binary_search_by_key(&constant, |&(value, _)| value).ok().map(|index| NAMES[index].1)
}

impl fmt::Display for EnumName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match find_enum_name(self.0) {
            Some(name) => f.write_str(name),
            None => write!(f, "{:#x}", self.0),
        }
    }
}
