//! The encodings that a watched method is given, true and false, and what each lets a handler read.

use fastrand::Rng;

use crate::passed::{Passed, Trace};
use crate::scalars::Family;

pub const LIES: [&str; 7] = [
    "too short",
    "too long",
    "no colons",
    "integers for floating-point",
    "another argument",
    "another result",
    "empty",
];

/// One of each way of being passed, and an object, which the runtime might send a message to.
const DECOYS: [&str; 7] = ["q", "d", "D", "@", "{s=qq}", "{s=dd}", "{s=[9q]}"];

/// `struct claim` in `watched.h`.
pub struct Claim {
    name: &'static str,
    selector: String,
    types: String,
    result: Trace,
    arguments: Vec<Trace>,
}

impl Claim {
    /// With frame offsets, as a compiler writes it.
    pub fn truth(stem: &str, result: Option<&Passed>, arguments: &[Passed]) -> Claim {
        let (mut list, mut offset) = (String::from("@0:8"), 16);
        for ty in arguments {
            list += &format!("{}{offset}", ty.encoding);
            offset += if ty.family == Some(Family::Integer) { ty.size.max(4) } else { ty.size };
        }
        Claim {
            name: "true",
            selector: format!("{stem}{}", ":".repeat(arguments.len())),
            types: format!("{}{offset}{list}", result.map_or("v", |ty| &ty.encoding)),
            result: result.map_or(Trace::Told, |ty| ty.trace),
            arguments: arguments.iter().map(|ty| ty.numbered_trace).collect(),
        }
    }

    pub fn lie(
        rng: &mut Rng,
        name: &'static str,
        stem: &str,
        result: Option<&Passed>,
        arguments: &[Passed],
    ) -> Claim {
        let decoy = (DECOYS[rng.usize(..DECOYS.len())], Trace::Hidden);
        let false_result = false_result(rng, result);
        let mut result = result.map_or(("v", Trace::Told), |ty| (&ty.encoding, ty.trace));
        let mut listed: Vec<_> = arguments.iter().map(|ty| (&*ty.encoding, ty.trace)).collect();
        let mut colons = arguments.len();
        let some = rng.usize(..arguments.len().max(1));
        match name {
            "too short" => listed.truncate(some),
            "too long" => listed.extend([decoy; 9]),
            "no colons" => {
                colons = 0;
                if rng.bool() && !arguments.iter().any(|ty| as_wide_struct(ty).is_some()) {
                    listed.truncate(some);
                }
            }
            "integers for floating-point" => {
                for (entry, ty) in listed.iter_mut().zip(arguments) {
                    if ty.family == Some(Family::Float) {
                        *entry = ("q", Trace::Hidden);
                    }
                }
            }
            "another argument" if !listed.is_empty() => {
                listed[some] = (as_wide_struct(&arguments[some]).unwrap_or(decoy.0), Trace::Hidden);
            }
            "empty" => (result, listed) = (("", Trace::Doubted), Vec::new()),
            _ => result = (false_result, Trace::Hidden),
        }
        let list: String = listed.iter().map(|entry| entry.0).collect();
        let mut traces: Vec<_> = listed.iter().map(|entry| entry.1).collect();
        traces.resize(arguments.len(), Trace::Doubted);
        Claim {
            name,
            selector: format!("{stem}{}", ":".repeat(colons)),
            types: if name == "empty" { String::new() } else { format!("{}@:{list}", result.0) },
            result: result.1,
            arguments: traces,
        }
    }

    /// How many of the first arguments a handler must be able to read.
    pub fn told(&self) -> usize {
        self.arguments.iter().take_while(|&&trace| trace == Trace::Told).count()
    }

    pub fn table_row(&self) -> String {
        let Claim { name, selector, types, .. } = self;
        let trusted = self.arguments.iter().take_while(|&&trace| trace != Trace::Hidden).count();
        let result = format!("{:?}", self.result).to_uppercase();
        format!(
            "      {{\"{name}\", \"{selector}\", \"{types}\", {}, {trusted}, {result}}},\n",
            self.told()
        )
    }
}

/// A hook keeps the upper lanes of vector registers only if the encoding gives it a reason to. So a
/// wide vector is called a struct of its size, and is never left out without a trace.
fn as_wide_struct(ty: &Passed) -> Option<&'static str> {
    match ty.size {
        32 if ty.encoding.starts_with('!') => Some("{s=[8f]}"),
        64 if ty.encoding.starts_with('!') => Some("{s=[16f]}"),
        _ => None,
    }
}

/// A hook keeps the x87 stack only if the encoding gives it a reason to.
fn false_result(rng: &mut Rng, result: Option<&Passed>) -> &'static str {
    if let Some(ty @ Passed { held: None, .. }) = result {
        if let Some(encoding) = as_wide_struct(ty) {
            return if rng.bool() { encoding } else { "?" };
        }
        if ty.encoding == "jD" || ty.encoding.contains('D') && ty.size == 16 {
            return "?";
        }
    }
    if rng.bool() { "v" } else { DECOYS[rng.usize(..DECOYS.len())] }
}
