//! A thread's callers, by method name where they have one. Both that and the walk need only the
//! unwind tables, which stripping leaves in place.

use std::ffi::{c_char, c_void};
use std::fmt::Write;
use std::mem::MaybeUninit;
use std::ptr;

use objrt_trace_session::Escaped;

use crate::runtime::{bytes, text_of};
use crate::{startup, tables};

/// With those of the hooks, which are not shown.
const MAX_FRAMES: usize = 512;
const MAX_LINES: usize = 64;

unsafe extern "C" {
    fn objrt_describeAddress(address: usize, buffer: *mut c_char, size: usize) -> usize;
    safe fn _Unwind_FindEnclosingFunction(return_address: usize) -> usize;
}

/// Return addresses, the innermost first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Backtrace(Vec<usize>);

impl Backtrace {
    #[inline(never)]
    pub fn capture() -> Backtrace {
        let mut addresses = vec![0usize; MAX_FRAMES];
        // SAFETY: the list has room for that many.
        let count = unsafe { libc::backtrace(addresses.as_mut_ptr().cast(), MAX_FRAMES as _) };
        Backtrace(addresses[..count as usize].to_vec())
    }

    /// A line for each caller, as far as `main`.
    pub fn lines(&self) -> String {
        let mut text = String::new();
        // `main` may have ended in a tail call, but the tracer's function that calls it has not.
        let inside_main = self
            .0
            .iter()
            .take_while(|&&it| !startup::calls_main(_Unwind_FindEnclosingFunction(it)));
        for (index, name) in inside_main.filter_map(|&address| name_of(address)).enumerate() {
            let _ = writeln!(text, "    from {}", if index < MAX_LINES { &name } else { "..." });
            if index == MAX_LINES {
                break;
            }
        }
        text
    }
}

fn name_of(return_address: usize) -> Option<String> {
    let address = return_address.checked_sub(1)?;
    // SAFETY: `text_of` gives a buffer of that size.
    let method = text_of(|buffer, size| unsafe { objrt_describeAddress(address, buffer, size) });
    if !method.is_empty() {
        return Some(method).filter(|name| !name.starts_with("-[ObjrtZombie "));
    }
    if startup::main_address() == Some(_Unwind_FindEnclosingFunction(return_address)) {
        return Some("main".into());
    }
    let known = tables::lock().symbols.get(&address).cloned();
    known.unwrap_or_else(|| {
        let name = symbol_of(address);
        tables::lock().symbols.insert(address, name.clone());
        name
    })
}

pub fn locate(address: usize) -> libc::Dl_info {
    let mut found = MaybeUninit::zeroed();
    // SAFETY: any address may be asked about, and zeros are a valid result.
    unsafe {
        libc::dladdr(ptr::without_provenance::<c_void>(address), found.as_mut_ptr());
        found.assume_init()
    }
}

/// An exported function, or else an image and an offset for `addr2line`. Nothing for the runtime's
/// and the tracer's own code.
fn symbol_of(address: usize) -> Option<String> {
    let found = locate(address);
    let ours = [objrt_describeAddress as *const (), symbol_of as *const ()];
    if ours.iter().any(|code| locate(code.addr()).dli_fbase == found.dli_fbase) {
        return None;
    }
    // SAFETY: each name is null, or belongs to an image that has a frame on some stack.
    let (symbol, path) = unsafe { (bytes(found.dli_sname), bytes(found.dli_fname)) };
    let image = Escaped(path.rsplit(|&byte| byte == b'/').next().unwrap_or(path));
    Some(match symbol {
        [] => format!("{image}+{:#x}", address - found.dli_fbase.addr()),
        _ => format!("{} ({image})", Escaped(symbol)),
    })
}
