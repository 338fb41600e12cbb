//! A thread's callers, by method name where they have one. Both that and the walk need only the
//! unwind tables, which stripping leaves in place.

use std::ffi::{c_char, c_int, c_void};
use std::fmt::Write;
use std::mem::{self, MaybeUninit};
use std::ptr;
use std::sync::OnceLock;

use objrt_trace_session::Escaped;

use crate::runtime::{bytes, objrt_describeAddress, text_of};
use crate::signals::Blocked;
use crate::{startup, tables};

/// With those of the hooks, which are not shown.
const MAX_FRAMES: usize = 512;
const MAX_LINES: usize = 64;

type Visit = unsafe extern "C" fn(context: *mut c_void, backtrace: *mut c_void) -> c_int;
const GO_ON: c_int = 0;
const END_OF_STACK: c_int = 5;

unsafe extern "C" {
    safe fn _Unwind_FindEnclosingFunction(return_address: usize) -> usize;
    fn _Unwind_Backtrace(visit: Visit, backtrace: *mut c_void) -> c_int;
    fn _Unwind_GetIPInfo(context: *mut c_void, was_interrupted: &mut c_int) -> usize;
    static program_invocation_name: *const c_char;
}

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Backtrace {
    /// The innermost first.
    return_addresses: Vec<usize>,
    is_in_signal_handler: bool,
}

impl Backtrace {
    #[inline(never)]
    pub fn capture() -> Backtrace {
        unsafe extern "C" fn visit(context: *mut c_void, backtrace: *mut c_void) -> c_int {
            // SAFETY: `capture` passes its backtrace.
            let backtrace = unsafe { &mut *backtrace.cast::<Backtrace>() };
            let mut was_interrupted = 0;
            // SAFETY: the unwinder gives the context of a frame.
            let address = unsafe { _Unwind_GetIPInfo(context, &mut was_interrupted) };
            if address == 0 || backtrace.return_addresses.len() == MAX_FRAMES {
                return END_OF_STACK;
            }
            backtrace.is_in_signal_handler |= was_interrupted != 0;
            backtrace.return_addresses.push(address + usize::from(was_interrupted != 0));
            GO_ON
        }
        let mut backtrace = Backtrace::default();
        // SAFETY: `visit` gets what it expects.
        unsafe { _Unwind_Backtrace(visit, (&raw mut backtrace).cast()) };
        backtrace
    }

    /// A line for each caller, as far as `main`.
    pub fn lines(&self) -> String {
        let (mut text, blocked) = (String::new(), &Blocked::new());
        // `main` may have ended in a tail call, but the tracer's function that calls it has not.
        let inside_main = (self.return_addresses.iter())
            .take_while(|&&it| !startup::calls_main(_Unwind_FindEnclosingFunction(it)));
        let names = inside_main.filter_map(|&address| self.name_of(blocked, address));
        for (index, name) in names.enumerate() {
            let _ = writeln!(text, "    from {}", if index < MAX_LINES { &name } else { "..." });
            if index == MAX_LINES {
                break;
            }
        }
        text
    }

    /// Both the runtime and `dladdr` take locks, so a signal handler asks neither.
    fn name_of(&self, blocked: &Blocked, return_address: usize) -> Option<String> {
        let address = return_address - 1;
        let known = tables::lock_for_calls(blocked).callers.get(&address).cloned();
        // SAFETY: `text_of` gives a buffer of that size.
        let describe = |buffer, size| unsafe { objrt_describeAddress(address as _, buffer, size) };
        let method = if self.is_in_signal_handler { String::new() } else { text_of(describe) };
        let name = if !method.is_empty() {
            Some(method).filter(|name| !name.starts_with("-[ObjrtZombie "))
        } else if let Some(name) = known {
            return name;
        } else if startup::main_address() == Some(_Unwind_FindEnclosingFunction(return_address)) {
            Some("main".into())
        } else if self.is_in_signal_handler {
            return symbol_of(address, locate_image(address));
        } else {
            symbol_of(address, locate(address))
        };
        tables::lock_for_calls(blocked).callers.insert(address, name.clone());
        name
    }
}

/// The start of glibc's `struct link_map`.
#[repr(C)]
struct LinkMap {
    _bias: usize,
    name: *const c_char,
}

/// glibc's `struct dl_find_object`.
#[repr(C)]
struct FoundObject {
    _flags: u64,
    start: *mut c_void,
    _end: usize,
    link_map: *const LinkMap,
    _rest: [usize; 8],
}

type FindObject = unsafe extern "C" fn(usize, *mut FoundObject) -> c_int;

struct Images {
    /// glibc has it from 2.35 on.
    find_object: Option<FindObject>,
    /// Where the runtime and the tracer start.
    ours: [usize; 2],
}

static IMAGES: OnceLock<Images> = OnceLock::new();

/// Asks the dynamic linker now for what a signal handler cannot.
pub fn prepare() {
    let ours = [objrt_describeAddress as *const (), prepare as *const ()];
    // SAFETY: the name is a C string, and the function has that type.
    let find_object = unsafe {
        let function = libc::dlsym(libc::RTLD_DEFAULT, c"_dl_find_object".as_ptr());
        mem::transmute::<*mut c_void, Option<FindObject>>(function)
    };
    let ours = ours.map(|code| locate(code.addr()).dli_fbase.addr());
    IMAGES.get_or_init(|| Images { find_object, ours });
}

/// Like `locate`, but with no lock and no symbol.
fn locate_image(address: usize) -> libc::Dl_info {
    // SAFETY: zeros are valid for both records. An image that has a frame on this stack stays loaded.
    unsafe {
        let (mut found, mut object): (libc::Dl_info, FoundObject) = mem::zeroed();
        if let Some(Images { find_object: Some(find), .. }) = IMAGES.get()
            && find(address, &mut object) == 0
        {
            let name = (*object.link_map).name;
            found.dli_fname = if bytes(name).is_empty() { program_invocation_name } else { name };
            found.dli_fbase = object.start;
        }
        found
    }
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
fn symbol_of(address: usize, found: libc::Dl_info) -> Option<String> {
    if IMAGES.get()?.ours.contains(&found.dli_fbase.addr()) {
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
