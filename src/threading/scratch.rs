//! Thread-local scratch memory that is reused between jobs.

use std::cell::Cell;
use std::thread::LocalKey;

pub type ScratchSlot<T> = Cell<Option<Box<T>>>;

/// Calls `work` with the value in `slot`, or with one from `create` if the slot is empty. That includes a thread that
/// is exiting, whose thread-locals may be destroyed while the program's destructors still draw.
#[inline(always)]
pub fn with_scratch<T, R>(
    slot: &'static LocalKey<ScratchSlot<T>>,
    create: impl FnOnce() -> Box<T>,
    work: impl FnOnce(&mut T) -> R,
) -> R {
    let mut scratch = slot.try_with(Cell::take).ok().flatten().unwrap_or_else(create);
    let result = work(&mut scratch);
    let _ = slot.try_with(|slot| slot.set(Some(scratch)));
    result
}
