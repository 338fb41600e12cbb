//! `aspects.h`: hooks.

use std::ffi::{c_char, c_int, c_uint, c_void};

use super::convert::*;
use super::*;
use crate::hook::{self, Call, Function, Info, Refusal, Request, Target};
use crate::invocation::Slot;
use crate::sys::Result;

pub use crate::hook::Call as aspect_info_t;

/// Names a hook. Zero means failure, and no token is used twice.
pub type aspect_token_t = u64;

/// The function that a hook runs, on the thread that sent the message. `info` is valid until it
/// returns.
pub type aspect_handler_t =
    Option<unsafe extern "C-unwind" fn(info: *mut aspect_info_t, context: *mut c_void)>;

/// Runs after the method.
pub const AspectPositionAfter: c_uint = 0;
/// Runs in place of the method, which it may call with `aspect_invokeOriginal`.
pub const AspectPositionInstead: c_uint = 1;
/// Runs before the method.
pub const AspectPositionBefore: c_uint = 2;
/// The bits of the options that are the position.
pub const AspectPositionFilter: c_uint = 7;
/// Runs exactly once, and is then removed.
pub const AspectOptionAutomaticRemoval: c_uint = 8;
/// Installs a class hook although a superclass or subclass has one on the same selector.
pub const AspectOptionAllowHierarchy: c_uint = 16;
/// For an after hook: runs also when an exception passes, which then goes on.
pub const AspectOptionAlways: c_uint = 0x40000;
/// Messages that the handler sends, at any depth, do not run it again on that thread.
pub const AspectOptionNoReentry: c_uint = 0x80000;
/// For a class hook: covers the overrides of subclasses too, once for each message.
pub const AspectOptionOverrides: c_uint = 0x100000;
/// Hooks an optional method of an adopted protocol although the class lacks it. The receiver then
/// responds, and the original returns zero.
pub const AspectOptionOptionalMethod: c_uint = 0x200000;
/// Like `AspectOptionAllowHierarchy`, and later hooks are not refused because of this one either.
/// For tools that watch a program which has hooks of its own.
pub const AspectOptionIgnoreHierarchy: c_uint = 0x400000;
/// Has no effect: a hooked method always gets all its arguments.
pub const AspectOptionVariadic: c_uint = 0x800000;
/// Like `AspectOptionAlways`, but catches nothing. An exception that nothing else catches ends the
/// process where it was thrown, and the hook does not run.
pub const AspectOptionOnUnwind: c_uint = 0x1000000;
/// Does not run for a call that is made under one of the runtime's locks, such as the
/// `retainWeakReference` of a weak load. A pattern with a wildcard in its selector implies it.
pub const AspectOptionOutsideLocks: c_uint = 0x2000000;

/// The selector is `retain`, `release`, `autorelease` or `forwardInvocation:`.
pub const AspectErrorSelectorBlacklisted: c_int = 0;
/// There is no such method, even after the resolver was asked, and the message is not forwarded.
pub const AspectErrorDoesNotRespondToSelector: c_int = 1;
/// `dealloc` can be hooked only before it runs.
pub const AspectErrorSelectorDeallocPosition: c_int = 2;
/// A superclass or subclass has a class hook on the selector. The message names it.
pub const AspectErrorSelectorAlreadyHookedInClassHierarchy: c_int = 3;
/// The object's subclass could not be made.
pub const AspectErrorFailedToAllocateClassPair: c_int = 4;
/// The block carries no signature.
pub const AspectErrorMissingBlockSignature: c_int = 5;
/// The block's parameters are not a prefix of the info and the method's arguments.
pub const AspectErrorIncompatibleBlockSignature: c_int = 6;
/// A NULL target, selector or handler, a non-block, a malformed pattern, unknown or clashing
/// options, or a tagged or dying object.
pub const AspectErrorInvalidArgument: c_int = 7;
/// The method's encoding is malformed, or has no receiver and selector.
pub const AspectErrorUnsupportedSignature: c_int = 8;
/// The token's hook is gone: it was removed, or its object died.
pub const AspectErrorRemoveObjectAlreadyDeallocated: c_int = 100;

/// Why a hook was refused: one of the `AspectError` codes, and a message.
#[repr(C)]
pub struct aspect_error_t {
    pub code: c_int,
    pub message: [c_char; 252],
}

/// An installed hook.
#[repr(C)]
pub struct aspect_hook_description_t {
    pub token: aspect_token_t,
    pub selector: SEL,
    /// The options that the hook was installed with; `options & AspectPositionFilter` is the
    /// position.
    pub options: c_uint,
}

fn report<T>(
    outcome: std::result::Result<T, Refusal>,
    error: Option<&mut aspect_error_t>,
) -> Option<T> {
    let explain = |Refusal { code, reason }| {
        reason.record();
        let mut message = [0; 252];
        let text = &reason.0[..reason.0.floor_char_boundary(message.len() - 1)];
        message.iter_mut().zip(text.bytes()).for_each(|(to, from)| *to = from as c_char);
        give(error, aspect_error_t { code: code as c_int, message });
    };
    outcome.map_err(explain).ok()
}

fn request(target: Option<Target>, selector: SEL, options: c_uint) -> Request {
    Request { target, selector, options: options as usize }
}

fn list(target: Option<Target>, count: Option<&mut c_uint>) -> *mut aspect_hook_description_t {
    let hooks = target.map(hook::list).unwrap_or_default();
    let describe = |(token, selector, options)| aspect_hook_description_t {
        token,
        selector: Some(crate::abi::Sel::from(selector)),
        options,
    };
    copy_list(hooks.into_iter().map(describe), count)
}

/// # Safety
/// `info` must be null or what a handler was given, and that handler must not return during `'a`.
#[inline]
pub(super) unsafe fn call<'a>(info: *const aspect_info_t) -> Result<&'a Call> {
    // SAFETY: the caller gave null or the info of a handler that is running.
    given(unsafe { Info::call_of(info.cast()) }, "info of a running handler")
}

/// Hooks a method for the instances of a class and of its subclasses; for a class method, pass the
/// metaclass. `release`, if not NULL, gets the context once the hook is gone and its last call has
/// ended, but not if this call fails.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_hookClass(
    cls: Class,
    sel: SEL,
    options: c_uint,
    handler: aspect_handler_t,
    context: *mut c_void,
    release: Option<unsafe extern "C-unwind" fn(context: *mut c_void)>,
    error: Option<&mut aspect_error_t>,
) -> aspect_token_t {
    let request = request(cls.map(Target::Class), sel, options);
    report(request.with_function(Function { handler, context, release }), error).unwrap_or(0)
}

/// Hooks a method for one object. The hook does not keep the object alive, and ends with it.
/// `release`, if not NULL, gets the context once the hook is gone and its last call has ended, but
/// not if this call fails.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_hookObject(
    obj: id,
    sel: SEL,
    options: c_uint,
    handler: aspect_handler_t,
    context: *mut c_void,
    release: Option<unsafe extern "C-unwind" fn(context: *mut c_void)>,
    error: Option<&mut aspect_error_t>,
) -> aspect_token_t {
    let request = request(obj.map(Target::Object), sel, options);
    report(request.with_function(Function { handler, context, release }), error).unwrap_or(0)
}

/// Hooks every method that matches a pattern such as `-[NS*Array add*]`, now or later. A method that
/// cannot be hooked is passed over. `release`, if not NULL, gets the context once the hook is gone
/// and its last call has ended, but not if this call fails.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_hookMatching(
    pattern: CText,
    options: c_uint,
    handler: aspect_handler_t,
    context: *mut c_void,
    release: Option<unsafe extern "C-unwind" fn(context: *mut c_void)>,
    error: Option<&mut aspect_error_t>,
) -> aspect_token_t {
    let function = Function { handler, context, release };
    report(hook::install_matching(pattern, options as usize, function), error).unwrap_or(0)
}

/// Hooks a class's method with a copy of a block. The block takes nothing; or the info, as
/// `aspect_info_t *` or `id<AspectInfo>`; or the info and the method's first arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_hookClassWithBlock(
    cls: Class,
    sel: SEL,
    options: c_uint,
    block: BlockId,
    error: Option<&mut aspect_error_t>,
) -> aspect_token_t {
    report(request(cls.map(Target::Class), sel, options).with_block(block), error).unwrap_or(0)
}

/// Hooks one object's method with a copy of a block. The block takes nothing; or the info, as
/// `aspect_info_t *` or `id<AspectInfo>`; or the info and the method's first arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_hookObjectWithBlock(
    obj: id,
    sel: SEL,
    options: c_uint,
    block: BlockId,
    error: Option<&mut aspect_error_t>,
) -> aspect_token_t {
    report(request(obj.map(Target::Object), sel, options).with_block(block), error).unwrap_or(0)
}

/// Removes a hook, from any thread or from inside a handler. Calls that have begun still run it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_remove(
    token: aspect_token_t,
    error: Option<&mut aspect_error_t>,
) -> BOOL {
    report(hook::remove(token), error).is_some().into()
}

/// Pauses a hook or lets it run again, from any thread or from inside a handler. It keeps its place
/// in the order. Calls that have begun are not affected. Gives NO if the hook is gone.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_setEnabled(token: aspect_token_t, enabled: BOOL) -> BOOL {
    report(hook::set_enabled(token, enabled != 0), None).is_some().into()
}

/// Whether the token's hook is still installed.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_isInstalled(token: aspect_token_t) -> BOOL {
    hook::is_installed(token).into()
}

/// The hooks on the class itself, as installed, in a list that ends in a zero token; NULL if there
/// are none. Release it with `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_copyClassHookList(
    cls: Class,
    outCount: Option<&mut c_uint>,
) -> *mut aspect_hook_description_t {
    list(cls.map(Target::Class), outCount)
}

/// The hooks on one object, as installed, in a list that ends in a zero token; NULL if there are
/// none. Release it with `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_copyObjectHookList(
    obj: id,
    outCount: Option<&mut c_uint>,
) -> *mut aspect_hook_description_t {
    list(obj.map(Target::Object), outCount)
}

/// The receiver of the hooked call.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_getInstance(info: *const aspect_info_t) -> id {
    // SAFETY: the C caller passes the info that its running handler was given.
    answer(|| Ok(unsafe { call(info) }?.instance()))
}

/// The selector of the hooked call, as `sel_registerName` gives it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_getSelector(info: *const aspect_info_t) -> SEL {
    // SAFETY: the C caller passes the info that its running handler was given.
    answer(|| Ok(unsafe { call(info) }?.selector()))
}

/// The class whose method the hooked call runs: a metaclass for a class method, and Nil for a message
/// that is forwarded.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_getMethodClass(info: *const aspect_info_t) -> Class {
    // SAFETY: the C caller passes the info that its running handler was given.
    answer(|| Ok(unsafe { call(info) }?.method_class()))
}

/// The object that is being thrown past a hook with `AspectOptionAlways`. Nil if the call has not
/// thrown, and for another language's exception.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_getException(info: *const aspect_info_t) -> id {
    // SAFETY: the C caller passes the info that its running handler was given.
    answer(|| Ok(unsafe { call(info) }?.exception()))
}

/// Whether the handler is running because an exception, of any language, or the end of the thread
/// is passing through the call.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_isUnwinding(info: *const aspect_info_t) -> BOOL {
    // SAFETY: the C caller passes the info that its running handler was given.
    answer(|| Ok(unsafe { call(info) }?.is_unwinding().into()))
}

/// The caller's stack pointer as it made the hooked call. On one stack, a call inside another has a
/// lower one, unless it is a tail call. So a tool can tell that `longjmp` has left a call.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_getStackPointer(info: *const aspect_info_t) -> usize {
    // SAFETY: the C caller passes the info that its running handler was given.
    answer(|| Ok(unsafe { call(info) }?.stack_pointer()))
}

/// Whether the hooked call is the tail call of a method whose after hooks have yet to run. Both calls
/// then have the same stack pointer.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_isTailCall(info: *const aspect_info_t) -> BOOL {
    // SAFETY: the C caller passes the info that its running handler was given.
    answer(|| Ok(unsafe { call(info) }?.is_tail_call().into()))
}

/// How many arguments the hooked call has. `self` is 0 and `_cmd` is 1.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_getArgumentCount(info: *const aspect_info_t) -> c_uint {
    // SAFETY: the C caller passes the info that its running handler was given.
    answer(|| Ok(unsafe { call(info) }?.signature().arguments.len() as c_uint))
}

/// The encoding of an argument, or NULL if there is no such argument. It lives for ever.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_getArgumentType(
    info: *const aspect_info_t,
    index: c_uint,
) -> CText {
    answer(|| {
        // SAFETY: the C caller passes the info that its running handler was given.
        Ok(Some(Text::new(&unsafe { call(info) }?.signature().argument(index as usize)?.encoding)))
    })
}

/// The encoding of the result. It lives for ever.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_getReturnType(info: *const aspect_info_t) -> CText {
    // SAFETY: the C caller passes the info that its running handler was given.
    answer(|| Ok(Some(Text::new(&unsafe { call(info) }?.signature().result.encoding))))
}

/// Copies an argument out: exactly as many bytes as its type has. Gives NO if the encoding does not
/// tell where it is.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_getArgument(
    info: *const aspect_info_t,
    index: c_uint,
    value: *mut c_void,
) -> BOOL {
    // SAFETY: the info is a running handler's, and the C caller's buffer has room for the
    // argument's type.
    succeeds(|| unsafe { call(info)?.get(Slot::Argument(index as usize), value.cast()) })
}

/// Changes an argument for all that comes later in the call. An object is retained until the call
/// ends.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_setArgument(
    info: *mut aspect_info_t,
    index: c_uint,
    value: *const c_void,
) -> BOOL {
    // SAFETY: the info is a running handler's, and the C caller's buffer holds a value of the
    // argument's type.
    succeeds(|| unsafe { call(info)?.set(Slot::Argument(index as usize), value.cast()) })
}

/// Copies the result out. It is zero until the method has run or a handler has set it. Gives NO if
/// the encoding does not tell where it is.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_getReturnValue(
    info: *const aspect_info_t,
    value: *mut c_void,
) -> BOOL {
    // SAFETY: the info is a running handler's, and the C caller's buffer has room for the result's
    // type.
    succeeds(|| unsafe { call(info)?.get(Slot::Result, value.cast()) })
}

/// Changes the result for later hooks and for the caller. An object is treated as ARC treats a
/// returned one: the handler supplies no reference. Gives NO if the encoding does not tell where
/// the result goes.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_setReturnValue(
    info: *mut aspect_info_t,
    value: *const c_void,
) -> BOOL {
    // SAFETY: the info is a running handler's, and the C caller's buffer holds a value of the
    // result's type.
    succeeds(|| unsafe { call(info)?.set(Slot::Result, value.cast()) })
}

/// Called from an instead hook, runs the next instead hook, or the method if there is none. Called
/// from a before or after hook, does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_invokeOriginal(info: *mut aspect_info_t) {
    // SAFETY: the C caller passes the info that its running handler was given.
    answer(|| unsafe { call(info) }.map(Call::invoke_original))
}

/// An `NSInvocation` of this call, valid until the handler returns. Invoking it is
/// `aspect_invokeOriginal`. If it and its arguments are retained, it can be invoked later, and then
/// runs the method without its hooks.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_getInvocation(info: *mut aspect_info_t) -> id {
    // SAFETY: the C caller passes the info that its running handler was given.
    answer(|| unsafe { call(info) }?.invocation().map(Some))
}
