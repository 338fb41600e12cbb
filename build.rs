//! Refuses a target that the runtime has no stubs for, where the compiler's errors would be obscure.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = ["OS", "ARCH", "POINTER_WIDTH", "ENDIAN"]
        .map(|key| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default());
    let target = target.each_ref().map(String::as_str);
    if !matches!(target, ["linux", "x86_64" | "aarch64", "64", "little"]) {
        let triple = env::var("TARGET").unwrap_or_default();
        println!("cargo::error=objrt needs Linux on x86-64 or AArch64, not {triple}");
    }
}
