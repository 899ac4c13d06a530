//! Selects the instruction set that the kernels run on.

use crate::sys::settings;
use fearless_simd::Level;
use std::sync::LazyLock;

/// The levels that this CPU has, best first.
#[cfg(target_arch = "x86_64")]
pub(super) fn list_available_levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    let levels = [
        ("avx512", best.as_avx512().map(Level::Avx512)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
        ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
        ("sse2", best.as_sse2().map(Level::Sse2)),
    ];
    levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) fn list_available_levels() -> Vec<(&'static str, Level)> {
    vec![("portable", Level::new())]
}

static SELECTED_LEVEL: LazyLock<(&'static str, Level)> = LazyLock::new(|| {
    let levels = list_available_levels();
    let names: Vec<_> = levels.iter().map(|(name, _)| *name).collect();
    let expected = format!("one that this CPU has: {}", names.join(", "));
    let normalize_name = |name: &str| name.replace(['.', '-', '_', ' '], "");
    let requested = settings::read_value("FIXGL_SIMD", &expected, |value| {
        levels.iter().find(|(name, _)| normalize_name(name) == normalize_name(value)).copied()
    });
    requested.unwrap_or(levels[0])
});

/// The best level of this CPU, or the one that `FIXGL_SIMD` names.
#[inline]
pub fn level() -> Level {
    SELECTED_LEVEL.1
}

pub fn get_level_name() -> &'static str {
    SELECTED_LEVEL.0
}
