//! The rasterizer: binning, primitive set-up, coverage and the early depth test, one tile at a time.
//!
//! Vertex processing fills [`Bins`]. A thread then takes a tile, keeps its pixels in the cache, and runs every command
//! that touches it. A primitive is set up by each tile that it touches.

mod arena;
mod binning;
mod bitmap;
mod blocks;
mod command;
mod coverage;
mod depth_query;
mod draw_state;
mod edge_equations;
mod hidden_surface;
mod setup;
mod state;
mod tile_commands;
mod tile_rasterizer;
mod tile_spans;

pub use arena::Arena;
pub use binning::{Bins, TileRange, UnsortedCommands};
pub use bitmap::Bitmap;
pub use command::{ClearCommand, Command, CommandType};
pub use depth_query::{QueryScratch, TileTriangles};
pub use setup::{count_line_fragments, get_image_bounds};
pub use state::{LineState, LineStipple, PointRasterState, PolygonOffset, RasterState};
pub use tile_commands::{TileScratch, rasterize_tile};
pub use tile_rasterizer::{TileOptions, TileTarget};

/// A primitive may span twice this many pixels. More would overflow the 32-bit edge functions within a tile.
pub const GUARD_BAND: f32 = 16000.0;
