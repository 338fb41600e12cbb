//! The runtime from safe Rust: objects, messages, classes and hooks.
//!
//! ```
//! use objrt::typed::{Class, ClassBuilder};
//! use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
//!
//! let class = ClassBuilder::with_state("Account", Class::named("NSObject")?, AtomicI64::default)
//!     .method("deposit:", |this, amount: i64| Ok(this.fetch_add(amount, Relaxed) + amount))
//!     .register()?;
//! let account = class.create("init", ())?;
//! assert_eq!(account.send::<i64>("deposit:", 10_i64)?, 10);
//!
//! let error = account.send::<i64>("deposit:", 2.5).unwrap_err();
//! assert_eq!(error.reason(), "argument 0 of -[Account deposit:] is long, not double");
//! # Ok::<(), objrt::typed::Error>(())
//! ```
//!
//! # Types
//!
//! | Objective-C | given as | received as |
//! |---|---|---|
//! | A number | The type of that size and sign | The same |
//! | `BOOL`, `bool` | `bool` | `bool` |
//! | `id` | `&Object`, [`Object`], [`Shared`] | [`Object`] |
//! | `NSString *` | Those, `&str`, `String` | That, `String` |
//! | `Class`, `SEL` | [`Class`], [`Selector`] | The same |
//! | `const char *` | `&CStr`, `CString` | `CString` |
//! | A struct | One from [`structure!`] | The same |
//! | A pointer | `*const T`, `*mut T`, with `unsafe` | The same |
//! | A block | A pointer | [`Object`], which is a copy on the heap |
//! | `void` | `()` | `()` |
//!
//! Where nil or NULL may come, use an `Option`; without one it is an error. Several arguments are
//! a tuple, and none are `()`.
//!
//! # What is safe, and why
//!
//! An encoding tells how values travel, and that is always checked. It does not tell what a method
//! does with them. `setDelegate:` may keep an object without retaining it, `arrayWithObjects:`
//! reads arguments that were never passed, `performSelector:` can send `release`, and a `char *`
//! may be a buffer. So a *foreign* method, one that was not made by [`ClassBuilder`], is treated as
//! Rust treats a C function: it is `unsafe` to call until someone declares it safe.
//!
//! | to | a method in Rust | a foreign method |
//! |---|---|---|
//! | Send | [`Object::send`] | The same after [`Class::trust`], which is like `safe fn` in an `unsafe extern` block; or [`Object::send_unsafe`] |
//! | Hook | [`Class::hook`], [`Object::hook`] | [`Class::hook_unsafe`], [`Object::hook_unsafe`] |
//! | Override | [`ClassBuilder::method`] | The same after [`ClassBuilder::allow_foreign`] |
//!
//! Foreign code that is in the process is taken to keep Objective-C's own rules, as `std` takes
//! libc to keep C's: its encodings are true, it counts references as its selectors' names say, it
//! calls a method with that method's types, and `+initialize` and these messages are harmless:
//! `class`, `superclass`, `self`, `hash`, `isEqual:`, `isKindOfClass:`, `isMemberOfClass:`,
//! `isProxy`, `respondsToSelector:`, `description` and `debugDescription`.
//!
//! - **References** are counted as ARC counts them. `retain`, `release`, `autorelease` and
//!   `dealloc` cannot be sent or defined. [`Class::create`] sends `alloc` and the initializer
//!   together, so that no uninitialized object is left in reach. An object that is being
//!   deallocated cannot be had as an [`Object`]. A safe send has a pool of its own.
//! - **Threads.** A foreign object may belong to one thread, so an [`Object`] stays on its own.
//!   One whose class is all Rust can become [`Shared`]. Any thread may call a method or a handler
//!   and end an object, so closures and state are `Send + Sync + 'static`.
//! - **Exceptions.** A send gives one as an [`Error`]. An `Err` or a panic in a closure is thrown
//!   to its caller as an Objective-C exception.
//!
//! The compiler enforces the rest. An object cannot move to another thread, or be lent to one:
//!
//! ```compile_fail,E0277
//! fn f(object: objrt::typed::Object) { std::thread::spawn(move || drop(object)); }
//! ```
//! ```compile_fail,E0277
//! fn f(weak: &'static objrt::typed::Weak) { std::thread::spawn(move || drop(weak.upgrade())); }
//! ```
//!
//! Safe code cannot give a pointer, even inside a struct:
//!
//! ```compile_fail,E0277
//! fn f(object: objrt::typed::Object) { object.send::<()>("read:", 8 as *const u8); }
//! ```
//! ```compile_fail,E0277
//! objrt::typed::structure! { struct Slice { start: *const u8, length: usize } }
//! fn f(object: objrt::typed::Object, slice: Slice) { object.send::<()>("read:", slice); }
//! ```
//! ```compile_fail,E0277
//! fn f(class: objrt::typed::ClassBuilder) { class.method("bytes", |_, ()| Ok(8 as *const u8)); }
//! ```
//!
//! A closure cannot borrow, or hold what only one thread may use. Nor can state:
//!
//! ```compile_fail,E0373
//! fn f(class: objrt::typed::Class, limit: i64) {
//!     std::mem::forget(class.hook("count").after(|call| call.set_result(limit)));
//! }
//! ```
//! ```compile_fail,E0277
//! fn f(class: objrt::typed::ClassBuilder, count: std::cell::Cell<i32>) {
//!     class.method("count", move |_, ()| Ok(count.get()));
//! }
//! ```
//! ```compile_fail,E0277
//! fn f(root: objrt::typed::Class) {
//!     objrt::typed::ClassBuilder::with_state("Counter", root, || std::cell::Cell::new(0));
//! }
//! ```
//!
//! A call cannot be kept after its handler has returned:
//!
//! ```compile_fail,E0521
//! fn keep(_: &'static objrt::typed::Call) {}
//! fn f(class: objrt::typed::Class) { class.hook("count").before(|call| Ok(keep(call))); }
//! ```

mod check;
mod class;
mod define;
mod error;
mod hook;
mod object;
mod pool;
mod send;
mod state;
mod trust;
mod value;

pub use class::{Class, Selector};
pub use define::{ClassBuilder, Parameters, This};
pub use error::{Error, Result};
pub use hook::{Call, Hook, HookPoint};
pub use object::{Object, Shared, Weak};
pub use pool::autoreleasepool;
pub use send::Arguments;
pub use value::{Field, FromObjc, IntoObjc, NoPointer, Plain};

#[doc(inline)]
pub use value::structure;

/// Runs the manual's examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct Manual;
