//! Gives an image its own hidden copy of a send's hit path, from `crates/cc/near`. Some
//! CPUs charge more for the jump into a shared library than for a whole send.

use super::input::Input;
use super::libraries::has_static_runtime;
use super::resolution::Resolution;

/// Leaves the copies out, so that every call goes to the library's exported function.
pub const OPT_OUT: &str = "--no-near-calls";

pub const OBJECT: &str = "near-sends.o";

/// What the object defines.
const SENDS: [&str; 3] = ["objc_msgSend", "objc_msgSend_stret", "objc_msgSendSuper2"];

/// The static runtime is near already, and a copy must not displace a function of the program's own.
pub fn would_help(inputs: &[Input], resolution: &Resolution) -> bool {
    !has_static_runtime(inputs)
        && SENDS.iter().any(|&name| resolution.wanted.contains(name))
        && !SENDS.iter().any(|name| resolution.is_defined_outside_runtime(name))
}
