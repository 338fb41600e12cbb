//! What code for Apple's ABI takes for granted of a Foundation, where GNUstep Base does otherwise.
//! None of it is changed in a process that has no such code.

pub mod by_image;
pub mod forwarding;
mod hook_classes;
mod invocation;
mod kept_blocks;
mod main_queue;
mod observing;
mod selectors;
mod thread_pool;

use std::ptr;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::libobjc2::blocks;
use super::{NO_FOUNDATION, weak_keys};
use crate::abi::Text;
use crate::foundation;
use crate::loader::{Abi, symbols};
use crate::model::registry;

/// Comes before each such image is loaded.
pub fn prepare_base() {
    static IS_PREPARED: AtomicBool = AtomicBool::new(false);
    // The image may come before a Base that it is not linked to. Its `NSObject` and its literals
    // must still be that Base's.
    if ptr::eq(foundation::current(), &NO_FOUNDATION) {
        for marker in ["__objc_class_name_GSString", "._OBJC_CLASS_GSMutableString"] {
            symbols::start_library_of(marker);
        }
    }
    let Some(invocations) = registry::find(Text::new(c"GSFFIInvocation")) else { return };
    if !IS_PREPARED.swap(true, Relaxed) {
        invocation::adapt(invocations);
        selectors::adapt();
        kept_blocks::adapt();
        weak_keys::adapt();
        by_image::bind_gnustep_images();
        if let Some(root) = invocations.ancestry().last() {
            blocks::join_as_on_apple(root);
            forwarding::take_over(root);
            if Abi::of(root) == Some(Abi::Gcc) {
                thread_pool::adapt();
                main_queue::adapt();
                observing::adapt(root);
                hook_classes::move_under(root);
            }
        }
    }
}
