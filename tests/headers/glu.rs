//! `glu.h`, whose constants are written by hand.

use crate::{check_header, generate_declarations};

#[test]
fn the_header_is_current() {
    let prototypes = generate_declarations("src/abi/glu/mod.rs", vec![cbindgen::ItemType::Functions], false);
    check_header("include/GL/glu.h", "", &prototypes.replace("\n\n", "\n").replace("struct ", ""));
}
