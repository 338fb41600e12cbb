//! The frames of this thread, as lines for a report. Methods are named in a stripped program too.

use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::ptr;

use super::method_map::with_method_at;
use super::unwinder;
use crate::abi::Text;

const MOST_FRAMES: usize = 64;

/// What the dynamic linker knows of an address.
struct Place {
    image_start: usize,
    /// `image+0x1234`, where the number is what `addr2line` takes.
    text: String,
    symbol: Option<String>,
}

fn locate(address: usize) -> Option<Place> {
    const RTLD_DL_LINKMAP: i32 = 2;
    let (mut info, mut record) = (MaybeUninit::uninit(), ptr::null_mut());
    // SAFETY: on success the call fills in both. The names last while the image is loaded, and the
    // linker's record starts with how far that was moved.
    unsafe {
        let pointer = ptr::without_provenance(address);
        if libc::dladdr1(pointer, info.as_mut_ptr(), &mut record, RTLD_DL_LINKMAP) == 0 {
            return None;
        }
        let info = info.assume_init();
        let [path, symbol] = [info.dli_fname, info.dli_sname]
            .map(|it| (!it.is_null()).then(|| Text::borrow(CStr::from_ptr(it)).to_string()));
        let offset = address.wrapping_sub(record.cast::<usize>().read());
        let text = format!("{}+{offset:#x}", path?.rsplit('/').next()?);
        Some(Place { image_start: info.dli_fbase.addr(), text, symbol })
    }
}

/// Leaves out the frames of the runtime's library that have no name.
pub fn lines() -> Vec<String> {
    // SAFETY: the call has no preconditions.
    let program = locate(unsafe { libc::getauxval(libc::AT_ENTRY) } as usize);
    let [own, program] =
        [locate(lines as *const () as usize), program].map(|it| it.map(|place| place.image_start));

    let (mut lines, mut sites) = (Vec::new(), unwinder::call_sites().into_iter());
    while lines.len() < MOST_FRAMES
        && let Some(site) = sites.next()
    {
        let method = with_method_at(site, |it| it.owner().describe(it.selector()));
        let (name, place, image) = match locate(site) {
            Some(it) => (method.or(it.symbol), it.text, Some(it.image_start)),
            None => (method, format!("{site:#x}"), None),
        };
        match name {
            Some(name) => lines.push(format!("  #{:<2} {name} at {place}", lines.len())),
            None if image == own && own != program => {}
            None => lines.push(format!("  #{:<2} {place}", lines.len())),
        }
    }
    if sites.len() > 0 {
        lines.push(format!("  and {} more", sites.len()));
    }
    lines
}
