//! Sets the link options of a libGL, and generates its constants and entry points. See `docs/extending.md`.

mod generator;

fn main() {
    // Programs may export GL names of their own, which must not capture our calls. Our threads outlive `dlclose`.
    // `sys::library_aliases` needs the run path.
    for option in ["-soname,libGL.so.1", "-Bsymbolic", "-z,nodelete", "--enable-new-dtags,-rpath,$ORIGIN"] {
        println!("cargo::rustc-cdylib-link-arg=-Wl,{option}");
    }
    generator::generate_sources();
}
