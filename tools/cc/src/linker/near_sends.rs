//! Gives an image its own hidden copy of the hit path of a send, from `tools/cc/near`. Some CPUs
//! charge more for the jump into a shared library than for the whole look-up.

use super::input::Input;
use super::libraries::has_static_runtime;
use super::resolution::Resolution;

/// Leaves the copy out, so that every send goes through the library's exported functions.
pub const OPT_OUT: &str = "--no-near-sends";

/// What the copy defines.
const SENDS: [&str; 3] = ["objc_msgSend", "objc_msgSend_stret", "objc_msgSendSuper2"];

/// The static runtime is near already, and the copy must not displace a send of the program's own.
pub fn would_help(inputs: &[Input], resolution: &Resolution) -> bool {
    !has_static_runtime(inputs)
        && SENDS.iter().any(|&name| resolution.wanted.contains(name))
        && !SENDS.iter().any(|name| resolution.is_defined_outside_runtime(name))
}
