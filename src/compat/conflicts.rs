//! Ways of linking a program that cannot work. Each gets one message, with its cause and its cure,
//! in place of a crash somewhere else.

use std::ffi::c_void;
use std::fmt::Display;
use std::ptr;

use super::clang_base;
use crate::abi::{Class, Object, Sel, Text};
use crate::dispatch::find_method;
use crate::loader::clang::{self, Sections};
use crate::loader::relocations::LoadedImage;
use crate::loader::{Abi, image, symbols};
use crate::model::registry;
use crate::root::string::{NS_CONSTANT_STRING, TINY_STRING};
use crate::sys::{fatal, report};

// This note marks each image that holds the runtime, even one that exports none of its names.
std::arch::global_asm!(
    ".pushsection .note.objrt, \"aR\", %note",
    ".p2align 2",
    ".long 14, 0, 1",
    ".asciz \"objrt runtime\"",
    ".p2align 2",
    ".popsection",
);

/// An address in another copy of the runtime, which was loaded before this one.
fn earlier_copy() -> Option<usize> {
    let own_code = (earlier_copy as *const c_void).addr();
    // SAFETY: this runs in a constructor, while no image is unloaded.
    let images = unsafe { LoadedImage::all() }.into_iter();
    let mut earlier = images.take_while(|image| image.flags_at(own_code).is_none());
    earlier.find(|image| image.has_note(b"objrt runtime\0"))?.start()
}

/// If another runtime comes first in the link order, it gets the program's classes and the calls
/// that both runtimes have. The other calls would bring its classes here.
pub fn check_link_order() {
    // Every runtime has this function, and no program takes its address or wraps it.
    let first = symbols::exported("objc_msg_lookup_super");
    let ours = image::extent(check_link_order as *const c_void);
    let is_preempted =
        !first.is_null() && ours.is_some_and(|(addresses, _)| !addresses.contains(&first.addr()));
    if let Some(copy) = earlier_copy() {
        let copy = image::describe(ptr::without_provenance(copy));
        let own = image::describe(check_link_order as *const c_void);
        let message = format_args!(
            "there are two runtimes, in {copy} and in {own}, and neither can use the other's \
             classes. Link every part of the process with -lobjrt, and none with libobjrt.a"
        );
        // Two that see none of each other's symbols each work alone.
        return if is_preempted { fatal(message) } else { report(message) };
    }
    if !is_preempted {
        return;
    }
    let rival = image::describe(first);
    let message = format_args!(
        "another Objective-C runtime, {rival}, is linked before objrt, which cannot use its \
         classes. Link -lobjrt in place of -lobjc, or run with LD_LIBRARY_PATH=PREFIX/lib/objrt"
    );
    // A program that opened objrt for itself may still use it, through the handle alone.
    if symbols::is_global("objrt_lastError") { fatal(message) } else { report(message) }
}

/// Base's `NSString`, if it was built for that ABI.
fn string_of(abi: Abi) -> Option<Class> {
    registry::find(Text::new(c"NSString")).filter(|&class| Abi::of(class) == Some(abi))
}

fn refuse_two_bases(of_gcc: *const c_void, of_clang: *const c_void) -> ! {
    let (of_gcc, of_clang) = (image::describe(of_gcc), image::describe(of_clang));
    fatal(format_args!(
        "{of_gcc} needs a GNUstep Base for GCC's ABI, but {of_clang} is a Base for gnustep-2.x. A \
         process can have only one: build all its parts with the flags of one gnustep-config"
    ))
}

/// Refuses a module of GCC's ABI that brings its own Base, beside the one that clang built.
pub fn check_gcc_module(address: *const c_void) {
    if clang_base::is_loaded()
        && let Some(string) = string_of(Abi::Gnustep2)
        && symbols::is_linked_to(address, "__objc_class_name_GSString")
    {
        refuse_two_bases(address, string.as_ptr().cast());
    }
}

/// Refuses a Base that comes too late, and an image for gnustep-2.x that is linked to a Base which
/// GCC built. Its class names would
/// mean the built-in classes, and that Base reads through the pointers that hold short literals.
pub fn check_gnustep_image(sections: &Sections) {
    let address = ptr::from_ref(sections).cast();
    if let Some(user) = clang::user_of_built_in_classes()
        && clang_base::is_preempted(sections)
    {
        let (user, base) = (image::describe(user), image::describe(address));
        fatal(format_args!(
            "{user} already uses objrt's built-in classes, which the GNUstep Base in {base} would \
             replace. Compile it with Base's headers, and link it to Base"
        ));
    }
    let Some(string) = string_of(Abi::Gcc) else { return };
    if clang_base::is_base(sections) {
        refuse_two_bases(string.as_ptr().cast(), address);
    }
    if symbols::is_linked_to(address, "__objc_class_name_GSString") {
        refuse_gnustep_code(image::describe(address));
    }
}

/// Refuses a message of Base's strings to a literal of gnustep-2.x. That can come about if the
/// image was not linked to Base.
pub fn check_missing_method(receiver: Object, name: Sel) {
    if [TINY_STRING.class(), NS_CONSTANT_STRING.class()].contains(&receiver.class())
        && string_of(Abi::Gcc).is_some_and(|class| find_method(class, name.canonical()).is_some())
    {
        refuse_gnustep_code(format_args!("a string literal that was sent {}", name.canonical()));
    }
}

fn refuse_gnustep_code(culprit: impl Display) -> ! {
    fatal(format_args!(
        "{culprit} was compiled with -fobjc-runtime=gnustep-2.x, but this GNUstep Base was built \
         for GCC's ABI. Compile it with gcc, with clang -fobjc-runtime=gcc, or for ARC with \
         objrt-cc --foundation"
    ))
}
