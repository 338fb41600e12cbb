//! Gives an image its own hidden copies of the runtime's hottest paths, from `crates/cc/near`. Some
//! CPUs charge more for the jump into a shared library than for a whole send.

use super::input::Input;
use super::libraries::has_static_runtime;
use super::resolution::Resolution;

/// Leaves the copies out, so that every call goes to the library's exported function.
pub const OPT_OUT: &str = "--no-near-calls";

/// Each object, the CPUs that have it, and what it defines.
const COPIES: [(&str, &[&str], &[&str]); 2] = [
    (
        "near-sends.o",
        &["x86_64", "aarch64"],
        &["objc_msgSend", "objc_msgSend_stret", "objc_msgSendSuper2"],
    ),
    ("near-counts.o", &["x86_64"], &["objc_retain", "objc_release"]),
];

/// The static runtime is near already, and a copy must not displace a function of the program's own.
pub fn objects_for(cpu: &str, inputs: &[Input], resolution: &Resolution) -> Vec<&'static str> {
    let would_help = |names: &[&str]| {
        !has_static_runtime(inputs)
            && names.iter().any(|&name| resolution.wanted.contains(name))
            && !names.iter().any(|name| resolution.is_defined_outside_runtime(name))
    };
    let copies = COPIES.iter().filter(|(_, cpus, names)| cpus.contains(&cpu) && would_help(names));
    copies.map(|&(object, ..)| object).collect()
}
