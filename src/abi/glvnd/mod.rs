//! The vendor interface of libglvnd, as `glvnd/libglxabi.h` and `glvnd/libeglabi.h` define it.
//!
//! libglvnd dispatches OpenGL and the core of GLX and EGL to our ordinary entry points. For each extension function
//! that it does not know, a vendor supplies a dispatch function, which must also reach the other vendors.

mod dispatch;
mod egl;
mod glx;
