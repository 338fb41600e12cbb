//! Time: nanoseconds for events, and the cheapest ticks that there are for counters.

/// Monotonic time, which every process reads alike.
pub fn nanoseconds() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call writes only to `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// Whether the kernel trusts the cycle counter to be steady, and alike on all cores.
pub fn has_cycle_counter() -> bool {
    let source = "/sys/devices/system/clocksource/clocksource0/current_clocksource";
    std::fs::read(source).is_ok_and(|name| name == b"tsc\n")
}

#[inline(always)]
pub fn ticks(has_cycle_counter: bool) -> u64 {
    match has_cycle_counter {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has the instruction.
        true => unsafe { std::arch::x86_64::_rdtsc() },
        _ => nanoseconds(),
    }
}

/// Measures the length of a tick over a whole run.
pub struct Calibration {
    has_cycle_counter: bool,
    ticks: u64,
    nanoseconds: u64,
}

impl Calibration {
    pub fn start(has_cycle_counter: bool) -> Calibration {
        Calibration {
            has_cycle_counter,
            nanoseconds: nanoseconds(),
            ticks: ticks(has_cycle_counter),
        }
    }

    pub fn nanoseconds_per_tick(&self) -> f64 {
        let now = Calibration::start(self.has_cycle_counter);
        (now.nanoseconds - self.nanoseconds) as f64 / now.ticks.saturating_sub(self.ticks) as f64
    }
}
