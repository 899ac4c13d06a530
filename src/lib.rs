//! FixGL: OpenGL 2.1 drawn on the CPU.
//!
//! The modules are layers, listed here from the C boundary down. Each imports only from those after it.
//! `docs/architecture.md` follows a triangle through them.

pub mod abi;

pub mod window;

pub mod diagnostics;

pub mod glu;

pub mod context;

pub mod render;

pub mod geometry;

pub mod raster;

pub mod fragment;

pub mod shader;

pub mod tile;

pub mod image;

pub mod simd;

pub mod threading;

pub mod sys;
