//! Isolates FixGL's arithmetic from a host that unmasks floating-point traps or changes the rounding mode.
#![allow(unsafe_code, reason = "inline assembly")]

/// While this guard exists, the thread rounds to nearest, keeps denormals and never traps. Dropping it restores the
/// host's mode. If the host has the default mode, it costs one read of the control register.
pub struct FloatMode {
    host: Option<u32>,
    /// The mode belongs to the thread, so the guard is not `Send`.
    thread_bound: std::marker::PhantomData<*const ()>,
}

impl FloatMode {
    #[inline(always)]
    pub fn standard() -> Self {
        Self::enter(control::STANDARD)
    }

    /// The mode of shaders. Results that would be subnormal, and so very slow on some CPUs, are zero.
    #[inline(always)]
    pub fn flushing_to_zero() -> Self {
        Self::enter(control::STANDARD | control::FLUSH_TO_ZERO)
    }

    #[inline(always)]
    fn enter(mode: u32) -> Self {
        let host = control::read();
        let differs = host & control::MODE_BITS != mode;
        if differs {
            control::write(mode);
        }
        Self { host: differs.then_some(host), thread_bound: std::marker::PhantomData }
    }
}

impl Drop for FloatMode {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(host) = self.host {
            control::write(host);
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod control {
    use std::arch::asm;

    pub const STANDARD: u32 = 0x1F80;
    /// All of MXCSR but the sticky exception flags.
    pub const MODE_BITS: u32 = 0xFFC0;
    pub const FLUSH_TO_ZERO: u32 = 1 << 15;

    #[inline(always)]
    pub fn read() -> u32 {
        let mut value = std::mem::MaybeUninit::<u32>::uninit();
        // SAFETY: stores four bytes into `value`.
        unsafe {
            asm!("stmxcsr [{}]", in(reg) value.as_mut_ptr(), options(nostack, preserves_flags));
            value.assume_init()
        }
    }

    #[inline(always)]
    pub fn write(value: u32) {
        // SAFETY: loads either the mode that Rust assumes or, on return to the host, the host's mode.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const value, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod control {
    use std::arch::asm;

    pub const STANDARD: u32 = 0;
    pub const MODE_BITS: u32 = !0;
    pub const FLUSH_TO_ZERO: u32 = 1 << 24;

    #[inline(always)]
    pub fn read() -> u32 {
        let value: u64;
        // SAFETY: reads a register.
        unsafe { asm!("mrs {}, fpcr", out(reg) value, options(nostack, preserves_flags)) };
        value as u32
    }

    #[inline(always)]
    pub fn write(value: u32) {
        // SAFETY: loads either the mode that Rust assumes or, on return to the host, the host's mode.
        unsafe { asm!("msr fpcr, {}", in(reg) u64::from(value), options(nostack)) };
    }
}
