//! Python handlers as the runtime's hooks. One [`Handlers`] has a hook for each position that it uses.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ffi::{CString, c_uint, c_void};
use std::ptr;
use std::sync::{Arc, OnceLock};

use pyo3::exceptions::{PyAttributeError, PyValueError};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};
use smallvec::SmallVec;

use crate::call::{Call, Spare};
use crate::gil::UnderGil;
use crate::info::{Info, Position};
use crate::interpreter::{self, without_python};
use crate::message::Message;
use crate::runtime::*;
use crate::{cache, class, coverage, cycle, guard, object, reentry};

type Handler = unsafe extern "C-unwind" fn(*mut aspect_info_t, *mut c_void);

struct Handlers {
    before: Option<Py<PyAny>>,
    instead: Option<Py<PyAny>>,
    after: Option<Py<PyAny>>,
    is_reentrant: bool,
    dealloc: Sel,
    tokens: OnceLock<Vec<u64>>,
    spare: UnderGil<Option<Spare>>,
}

/// The arguments of a call whose after handler is still to run, since its method may free them.
struct Held {
    /// The addresses of the handlers and of the info.
    call: (usize, usize),
    _arguments: SmallVec<[Strong; 2]>,
}

thread_local! {
    static HELD: RefCell<Vec<Held>> = const { RefCell::new(Vec::new()) };
}

impl Handlers {
    /// Gives nothing from inside one of these handlers: its own messages, and those that convert
    /// its values, do not run it again.
    #[inline(always)]
    fn enter<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        reentry::enter(ptr::from_ref(self).addr(), self.is_reentrant, work)
    }

    /// Gives false if the handler has not run. May throw. The position is a closure, so that each gets
    /// code of its own.
    #[inline(always)]
    fn run(
        &self,
        handler: &Option<Py<PyAny>>,
        info: Info,
        position: impl Fn() -> Position,
    ) -> bool {
        // A handler's own sends use pools, which must not be caught half changed.
        let Some(handler) = handler.as_ref().filter(|_| !info.is_for_pool()) else { return false };
        let run = |py: Python| match Call::run(handler.bind(py), info, position(), &self.spare) {
            // An exception would leave the object half alive.
            Err(error) if info.shape.message.selector == self.dealloc => {
                error.write_unraisable(py, Some(handler.bind(py)));
                Ok(())
            }
            outcome => outcome,
        };
        self.enter(|| guard::callback(run)) == Some(true)
    }

    fn before(&self, info: Info) {
        self.run(&self.before, info, || Position::Before);
    }

    fn instead(&self, info: Info) {
        if !self.run(&self.instead, info, || Position::Instead) {
            info.invoke_original();
        }
    }

    fn key(&self, info: Info) -> (usize, usize) {
        (ptr::from_ref(self).addr(), info.address)
    }

    fn hold_for_after(&self, info: Info) {
        if info.shape.takes_objects
            && !info.is_for_pool()
            && let Some(_arguments) = self.enter(|| info.retain_arguments())
        {
            _ = HELD
                .try_with(|held| held.borrow_mut().push(Held { call: self.key(info), _arguments }));
        }
    }

    fn after(&self, info: Info) {
        let take = |held: &RefCell<Vec<Held>>| {
            let index = held.borrow().iter().rposition(|it| it.call == self.key(info))?;
            Some(held.borrow_mut().remove(index))
        };
        let held = info.shape.takes_objects.then(|| HELD.try_with(take).ok().flatten());
        if held.as_ref().is_none_or(Option::is_some) && !info.has_thrown() {
            self.run(&self.after, info, || Position::After);
        }
    }
}

impl cycle::OwnHook for Handlers {
    fn traverse(&self, visit: &PyVisit) -> Result<(), PyTraverseError> {
        [&self.before, &self.instead, &self.after].into_iter().try_for_each(|it| visit.call(it))
    }

    fn remove(&self, py: Python) {
        remove_all(py, self.tokens.get().map_or(&[], Vec::as_slice));
    }
}

fn remove_all(py: Python, tokens: &[u64]) {
    // SAFETY: any token may be given, and no error is asked for.
    let remove = |&token| _ = catch(|| unsafe { aspect_remove(token, ptr::null_mut()) });
    without_python(py, || tokens.iter().rev().for_each(remove));
    // An optional method may have gone.
    cache::forget_methods();
}

/// The C function for one of the methods of [`Handlers`].
macro_rules! handler {
    ($method:ident $(, $otherwise:ident)?) => {{
        unsafe extern "C-unwind" fn handler(info: *mut aspect_info_t, handlers: *mut c_void) {
            // SAFETY: the hook owns its handlers until its last call has ended, and the info is not
            // used after this returns.
            unsafe {
                match Info::new(info) {
                    Some(info) => (*handlers.cast::<Handlers>()).$method(info),
                    None => { $($otherwise(info))? }
                }
            }
        }
        handler as Handler
    }};
}

unsafe extern "C-unwind" fn release(handlers: *mut c_void) {
    // SAFETY: the hook owned this reference.
    interpreter::drop_in_python(unsafe { Arc::from_raw(handlers.cast::<Handlers>()) });
}

#[derive(Clone)]
enum Target {
    Pattern(CString),
    Class(Class, Sel),
    Object(Id, Sel),
}

impl Target {
    /// May throw.
    ///
    /// # Safety
    /// An object must be alive.
    unsafe fn install(
        &self,
        options: c_uint,
        handler: Handler,
        handlers: &Arc<Handlers>,
    ) -> PyResult<u64> {
        let context = Arc::into_raw(handlers.clone()).cast_mut().cast();
        let (handler, dispose): (aspect_handler_t, _) = (Some(handler), Some(release as _));
        let error = &mut aspect_error_t { code: 0, message: [0; _] };
        // SAFETY: the target is alive, and the handler and `release` expect this context. The
        // error's message is a C string.
        let reason = unsafe {
            let token = match *self {
                Target::Pattern(ref pattern) => {
                    aspect_hookMatching(pattern.as_ptr(), options, handler, context, dispose, error)
                }
                Target::Class(class, selector) => {
                    let (class, selector) = (Some(class), Some(selector));
                    let options = options | AspectOptionIgnoreHierarchy;
                    aspect_hookClass(class, selector, options, handler, context, dispose, error)
                }
                Target::Object(object, selector) => {
                    let (object, selector) = (Some(object), Some(selector));
                    aspect_hookObject(object, selector, options, handler, context, dispose, error)
                }
            };
            if token != 0 {
                return Ok(token);
            }
            release(context);
            text(error.message.as_ptr()).to_string_lossy().into_owned()
        };
        Err(if error.code == AspectErrorDoesNotRespondToSelector {
            PyAttributeError::new_err(reason)
        } else {
            PyValueError::new_err(reason)
        })
    }
}

/// What a hook covers. It outlives a hooked object, so it has that object's class.
struct Reach {
    target: Target,
    overrides: bool,
    is_only_before: bool,
}

impl Reach {
    fn methods(&self) -> BTreeSet<String> {
        let pattern = match self.target {
            Target::Pattern(ref pattern) => pattern,
            Target::Class(class, selector) => {
                return coverage::of_class(class, selector, self.overrides);
            }
            Target::Object(..) => return BTreeSet::new(),
        };
        let can_hook = |selector: Sel| match selector.name().to_bytes() {
            b"retain" | b"release" | b"autorelease" | b"forwardInvocation:" => false,
            name => name != b"dealloc" || self.is_only_before,
        };
        // SAFETY: the text is a C string, which the runtime has accepted. The pattern is freed last.
        unsafe {
            let pattern = objrt_patternCreate(pattern.as_ptr());
            let matches = |class, selector| objrt_patternMatches(pattern, class, selector) != 0;
            let has_selector = |it| matches(None, Some(it)) && can_hook(it);
            let names =
                coverage::methods(|it| matches(Some(it), None), has_selector, self.overrides);
            objrt_patternFree(pattern);
            names
        }
    }
}

/// The runtime's hooks for one `objrt.hook`. They are added and resumed in this order, and removed
/// and paused in the other, so that no call holds arguments for an after hook that does not run.
#[pyclass(frozen, module = "objrt._bridge")]
pub struct Tokens(Vec<u64>, Reach);

type Functions = (Option<Py<PyAny>>, Option<Py<PyAny>>, Option<Py<PyAny>>);

#[pymethods]
impl Tokens {
    /// With no selector the target is a pattern. A class method's selector starts with `+`.
    #[new]
    fn new(
        target: &Bound<PyAny>,
        selector: Option<&str>,
        functions: Functions,
        overrides: bool,
        optional: bool,
        is_reentrant: bool,
    ) -> PyResult<Tokens> {
        let named = |name| Message::named(name).map(|message| message.selector);
        let place = match (selector, class::of_type(target)) {
            (None, _) => Target::Pattern(c_string(target.extract()?)?),
            (Some(name), Some(class)) => match name.strip_prefix('+') {
                Some(name) => Target::Class(class.metaclass(), named(name)?),
                None => Target::Class(class, named(name)?),
            },
            (Some(name), None) => {
                Target::Object(target.cast::<object::Proxy>()?.get().id()?, named(name)?)
            }
        };
        let (before, instead, after) = functions;
        let options = (c_uint::from(overrides) * AspectOptionOverrides)
            | (c_uint::from(optional) * AspectOptionOptionalMethod);
        let hooks = [
            (after.is_some(), AspectPositionAfter | AspectOptionAlways, handler!(after)),
            (before.is_some(), AspectPositionBefore, handler!(before)),
            (instead.is_some(), AspectPositionInstead, handler!(instead, aspect_invokeOriginal)),
            (after.is_some(), AspectPositionBefore, handler!(hold_for_after)),
        ];
        let covered = match (&place, class::of_type(&target.get_type())) {
            (&Target::Object(_, selector), Some(class)) => Target::Class(class, selector),
            _ => place.clone(),
        };
        let is_only_before = instead.is_none() && after.is_none();
        let reach = Reach { target: covered, overrides, is_only_before };
        let handlers = Arc::new(Handlers {
            before,
            instead,
            after,
            is_reentrant,
            dealloc: Sel::named(c"dealloc"),
            tokens: OnceLock::new(),
            spare: UnderGil::default(),
        });
        let mut tokens = Tokens(Vec::new(), reach);
        let outcome = guard::run(target.py(), || {
            hooks.into_iter().filter(|hook| hook.0).try_for_each(|(_, position, handler)| {
                // SAFETY: the target's proxy keeps it alive.
                tokens.0.push(unsafe { place.install(options | position, handler, &handlers) }?);
                Ok(())
            })
        });
        outcome.flatten().inspect_err(|_| tokens.remove(target.py()))?;
        // A handler for `dealloc` must outlast its object, so no cycle can end it.
        if matches!(place, Target::Object(_, selector) if selector.name() != c"dealloc") {
            _ = handlers.tokens.set(tokens.0.clone());
            let own = Arc::downgrade(&handlers);
            cycle::own_hook(target.cast()?, own).inspect_err(|_| tokens.remove(target.py()))?;
        }
        Ok(tokens)
    }

    fn remove(&self, py: Python) {
        remove_all(py, &self.0);
    }

    fn pause(&self, py: Python) {
        // SAFETY: any token may be given.
        let pause = |&token| _ = unsafe { aspect_setEnabled(token, 0) };
        without_python(py, || self.0.iter().rev().for_each(pause));
    }

    fn resume(&self, py: Python) {
        // SAFETY: any token may be given.
        let resume = |&token| _ = unsafe { aspect_setEnabled(token, 1) };
        without_python(py, || self.0.iter().for_each(resume));
    }

    fn matches(&self, py: Python) -> Vec<String> {
        without_python(py, || Vec::from_iter(self.1.methods()))
    }

    fn is_installed(&self) -> bool {
        // SAFETY: any token may be given.
        self.0.iter().any(|&token| unsafe { aspect_isInstalled(token) } != 0)
    }
}
