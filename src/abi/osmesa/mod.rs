//! The OSMesa entry points. `window::osmesa` implements them.

mod entry_points;
