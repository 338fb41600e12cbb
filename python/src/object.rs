//! The proxy: the one Python object for an Objective-C object, which owns one reference to it.

use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::{mem, ptr};

use foldhash::fast::FixedState;
use pyo3::exceptions::{
    PyBaseException, PyMemoryError, PyReferenceError, PySystemExit, PyTypeError,
};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use pyo3::{PyTraverseError, PyTypeInfo, PyVisit, ffi};
use smallvec::SmallVec;

use crate::class::{self, Mirror};
use crate::gil::UnderGil;
use crate::holder::{self, Attachment};
use crate::interpreter::{self, imported};
use crate::runtime::*;
use crate::thread::{self, Caller};

/// The address of each object's proxy. A proxy takes itself out as it dies.
static PROXIES: UnderGil<HashMap<Id, usize, FixedState>> =
    UnderGil::new(HashMap::with_hasher(FixedState::with_seed(0)));

/// The Python exception that an `NSException` stands for.
pub static CARRIED: Attachment<Py<PyBaseException>> = Attachment::new();

static ESTATE: Attachment<Estate> = Attachment::new();

#[pyclass(subclass, frozen, weakref, module = "objrt._bridge")]
#[derive(Default)]
pub struct Proxy {
    /// Zero if there is no object, as while an initializer has it.
    object: AtomicUsize,
    /// The object refused to be retained.
    is_borrowed: AtomicBool,
    /// It came from `alloc`, which may give every caller one placeholder. So it is not in `PROXIES`.
    needs_init: AtomicBool,
    /// The proxy's own address, while it is in `PROXIES`.
    listed_as: AtomicUsize,
    /// Present if the object may have been dying when it was retained.
    has_died: OnceLock<Arc<AtomicBool>>,
    attributes: OnceLock<(Py<PyDict>, &'static Mirror)>,
    /// Its own references to the estate's sentinel, and to a block's function. See `__traverse__`.
    sentinel: UnderGil<Option<Py<PyAny>>>,
    function: OnceLock<Py<PyAny>>,
    /// A `str` or a number stands for it.
    is_presented: AtomicBool,
    /// It was made for a handler, of an object that is not yet initialized or is being freed.
    is_unfinished: AtomicBool,
}

/// What an object owns for its proxies. Both parts go at one moment, so a proxy whose object has not
/// died can count on that object's reference to the attributes.
#[derive(Default)]
pub struct Estate {
    pub has_died: Arc<AtomicBool>,
    /// The `__dict__` of an instance of a Python class, which must outlive each of its proxies.
    attributes: OnceLock<Py<PyDict>>,
    /// `__del__` and Python's `dealloc` have begun.
    pub is_finalized: AtomicBool,
    /// Present if there are such finalizers, or hooks. See `cycle.rs`.
    pub sentinel: UnderGil<Option<Py<PyAny>>>,
    retain_count: OnceLock<Option<Method>>,
}

/// Another language's exception, while it passes through Python.
#[pyclass(frozen, module = "objrt._bridge")]
pub struct Stopped(pub UnderGil<Option<Box<Foreign>>>);

impl Estate {
    /// # Safety
    /// The object must be alive while the result is in use.
    pub unsafe fn of<'a>(_: Python, id: Id) -> PyResult<&'a Estate> {
        // SAFETY: the object is alive, and the GIL lets only one thread give it an estate.
        unsafe {
            if ESTATE.get(id).is_none() {
                ESTATE.set(id, Estate::default())?;
            }
            ESTATE.get(id).ok_or_else(|| PyMemoryError::new_err(last_error()))
        }
    }
}

/// The sentinel of the proxy's object, which is made if there is none. An object that can have no
/// estate does not die, and needs none.
pub fn sentinel<'py>(proxy: &Bound<'py, Proxy>) -> PyResult<Option<Bound<'py, PyAny>>> {
    let (py, id) = (proxy.py(), proxy.get().existing()?);
    // SAFETY: the proxy keeps its object alive.
    let (Ok(estate), class) = (unsafe { (Estate::of(py, id), id.class()) }) else {
        return Ok(None);
    };
    _ = proxy.get().has_died.set(estate.has_died.clone());
    _ = estate.retain_count.set(class::mirror(py, class)?.retain_count);
    if estate.sentinel.get(py).is_none() {
        let new = interpreter::call(imported!(py, "_finalizers", "Sentinel")?, (proxy,))?;
        // One that was dropped would end the object. Another thread may have come first.
        let mut sentinel = estate.sentinel.get(py);
        match *sentinel {
            None => *sentinel = Some(new.unbind()),
            Some(_) => mem::forget(new),
        }
    }
    let sentinel = estate.sentinel.get(py).as_ref().map(|it| it.bind(py).clone());
    let _spent =
        mem::replace(&mut *proxy.get().sentinel.get(py), sentinel.clone().map(Bound::unbind));
    Ok(sentinel)
}

/// Gives a flag that is set as the object dies, and shares it with the proxy. It is for an object that a
/// reference does not keep: one that is dying, or one whose initializer may send it `dealloc`.
///
/// # Safety
/// The object must be alive.
pub unsafe fn watch(py: Python, id: Id) -> Arc<AtomicBool> {
    // SAFETY: the object is alive. One that can have no estate does not die.
    let has_died = unsafe { Estate::of(py, id) }.map(|it| it.has_died.clone()).unwrap_or_default();
    if let Some(proxy) = listed(py, id) {
        _ = proxy.get().has_died.set(has_died.clone());
    }
    has_died
}

impl Drop for Estate {
    fn drop(&mut self) {
        self.has_died.store(true, Relaxed);
    }
}

impl Proxy {
    #[inline(always)]
    pub fn living(&self) -> Option<Id> {
        let has_died = self.has_died.get().is_some_and(|it| it.load(Relaxed));
        Id::at(self.object.load(Relaxed)).filter(|_| !has_died)
    }

    pub fn needs_init(&self) -> bool {
        self.needs_init.load(Relaxed)
    }

    pub fn is_unfinished(&self) -> bool {
        self.is_unfinished.load(Relaxed)
    }

    #[inline(always)]
    pub fn usable(&self) -> Option<Id> {
        self.living().filter(|_| !self.needs_init())
    }

    /// Whether the object has a variable of that name, which hides a method.
    #[inline(always)]
    pub fn has_attribute(&self, name: &Bound<PyAny>) -> bool {
        self.attributes.get().is_some_and(|it| it.0.bind(name.py()).contains(name).unwrap_or(true))
    }

    /// The object, initialized or not.
    pub fn existing(&self) -> PyResult<Id> {
        self.living().ok_or_else(|| {
            PyReferenceError::new_err(
                "the object was deallocated, or its init gave another in its place",
            )
        })
    }

    /// The object, which lives as long as the proxy does.
    pub fn id(&self) -> PyResult<Id> {
        let id = self.existing()?;
        if self.needs_init() {
            return Err(PyTypeError::new_err(
                "the object is not initialized: use what init returns",
            ));
        }
        Ok(id)
    }

    /// A reference for an initializer to consume. A new object gives up its own, since an
    /// initializer that fails may free it whatever its count.
    pub fn give_to_init(&self, py: Python, initializer: &str) -> PyResult<Id> {
        let id = self.existing()?;
        if self.needs_init() {
            self.object.store(0, Relaxed);
        } else {
            // SAFETY: the proxy keeps the object alive.
            unsafe {
                // The root class's `init` cannot fail, and an object with attributes is watched.
                if initializer != "init" {
                    watch(py, id);
                }
                mem::forget(Strong::retain(id));
            }
        }
        Ok(id)
    }

    pub fn has_finalizer(&self) -> bool {
        self.attributes.get().is_some_and(|it| it.1.has_finalizer)
    }

    /// Whether nothing but this proxy owns the object.
    fn is_sole_owner(&self, retain_count: Method) -> bool {
        type RetainCount = unsafe extern "C-unwind" fn(Id, Sel) -> usize;
        // SAFETY: the method takes nothing and returns a count, and the proxy keeps its receiver.
        let count = |id| unsafe {
            let imp = method_getImplementation(Some(retain_count))?;
            let imp = mem::transmute::<unsafe extern "C-unwind" fn(), RetainCount>(imp);
            thread::called_by(Caller::Collector, || catch(|| imp(id, retain_count.selector())).ok())
        };
        self.living().and_then(count) == Some(1)
    }
}

#[pymethods]
impl Proxy {
    #[new]
    fn empty() -> Proxy {
        Proxy::default()
    }

    /// What the object owns counts as the proxy's while nothing else owns the object. That lets the
    /// collector free a cycle through its attributes, its hooks, or a block's function.
    ///
    /// Another thread may retain the object between the collector's passes. So the proxy has its own
    /// reference to each of those, by which the second pass still finds it.
    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        // SAFETY: the collector has the GIL.
        let py = unsafe { Python::assume_attached() };
        let (attributes, sentinel) = (self.attributes.get().map(|it| &it.0), self.sentinel.get(py));
        visit.call(attributes)?;
        visit.call(&*sentinel)?;
        visit.call(self.function.get())?;
        let Some(id) = self.living().filter(|_| !self.is_borrowed.load(Relaxed)) else {
            return Ok(());
        };
        // SAFETY: the proxy keeps its object alive.
        unsafe {
            if self.function.get().is_some() && holder::is_unshared(id) {
                visit.call(self.function.get())?;
            }
            if (attributes.is_some() || sentinel.is_some())
                && let Some(estate) = ESTATE.get(id)
                && let Some(&Some(retain_count)) = estate.retain_count.get()
                && self.is_sole_owner(retain_count)
            {
                let is_own = |it: &&Py<PyAny>| sentinel.as_ref().is_some_and(|own| own.is(*it));
                visit.call(attributes)?;
                visit.call(estate.sentinel.get(py).as_ref().filter(is_own))?;
            }
        }
        Ok(())
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        // SAFETY: a proxy is dropped only as Python frees it.
        let py = unsafe { Python::assume_attached() };
        if let Some(id) = Id::at(*self.object.get_mut()) {
            let mut proxies = PROXIES.get(py);
            if proxies.get(&id) == Some(self.listed_as.get_mut()) {
                proxies.remove(&id);
            }
        }
        let is_owner = interpreter::is_running() && !self.is_borrowed.load(Relaxed);
        let Some(id) = self.living().filter(|_| is_owner) else { return };
        // `dealloc` may run Python code, while an exception is on its way.
        let pending = PyErr::take(py);
        // SAFETY: the proxy owned a reference.
        let release = || in_pool(|| unsafe { objc_release(Some(id)) });
        match interpreter::without_python(py, release) {
            Ok(()) | Err(Thrown::Exit) => {}
            Err(thrown) => from_thrown(py, thrown).write_unraisable(py, None),
        }
        if let Some(error) = pending {
            error.restore(py);
        }
    }
}

#[inline(always)]
pub fn listed(py: Python, id: Id) -> Option<Bound<Proxy>> {
    let proxy = ptr::with_exposed_provenance_mut::<ffi::PyObject>(*PROXIES.get(py).get(&id)?);
    // SAFETY: a listed proxy has not been freed. With no references, it is being torn down.
    let proxy: Bound<Proxy> = unsafe {
        (ffi::Py_REFCNT(proxy) > 0)
            .then(|| Bound::from_borrowed_ptr(py, proxy).cast_into_unchecked())?
    };
    proxy.get().living().map(|_| proxy)
}

/// Makes this the object's proxy, unless it has one. Gives that.
fn enlist(proxy: Bound<Proxy>, id: Id) -> Bound<Proxy> {
    listed(proxy.py(), id).unwrap_or_else(|| {
        let address = proxy.as_ptr().expose_provenance();
        PROXIES.get(proxy.py()).insert(id, address);
        proxy.get().listed_as.store(address, Relaxed);
        proxy
    })
}

/// A proxy that is not listed.
///
/// # Safety
/// The object must be alive, and the reference must be to it.
unsafe fn create<'py>(
    py: Python<'py>,
    mirror: &'static Mirror,
    id: Id,
    reference: Option<Strong>,
) -> PyResult<Bound<'py, Proxy>> {
    // SAFETY: a mirror is a subclass of `Proxy`, whose `tp_new` takes no arguments.
    let proxy: Bound<Proxy> = unsafe {
        let new = ffi::PyType_GetSlot(Proxy::type_object_raw(py), ffi::Py_tp_new);
        let new = mem::transmute::<*mut c_void, ffi::newfunc>(new);
        let proxy = new(mirror.ty.as_ptr().cast(), PyTuple::empty(py).as_ptr(), ptr::null_mut());
        Bound::from_owned_ptr_or_err(py, proxy)?.cast_into_unchecked()
    };
    proxy.get().is_borrowed.store(reference.map(Strong::into_raw).is_none(), Relaxed);
    proxy.get().object.store(id.address(), Relaxed);
    proxy.get().is_presented.store(mirror.present.is_some(), Relaxed);
    if mirror.has_attributes {
        // SAFETY: the object is alive, and its attributes are a dict.
        unsafe {
            let fresh = PyDict::new(py).unbind();
            let estate = Estate::of(py, id)?;
            let attributes = estate.attributes.get_or_init(|| fresh).bind(py).clone();
            if ffi::PyObject_GenericSetDict(proxy.as_ptr(), attributes.as_ptr(), ptr::null_mut())
                < 0
            {
                return Err(PyErr::fetch(py));
            }
            _ = proxy.get().attributes.set((attributes.unbind(), mirror));
            // A method may be called for an object that another thread is already freeing.
            _ = proxy.get().has_died.set(estate.has_died.clone());
            _ = estate.retain_count.set(mirror.retain_count);
            if mirror.has_finalizer || estate.sentinel.get(py).is_some() {
                sentinel(&proxy)?;
            }
        }
    // SAFETY: the object is alive.
    } else if let Some(function) = unsafe { holder::function_of(id) } {
        _ = proxy.get().function.set(function.clone_ref(py));
    }
    Ok(proxy)
}

/// The proxies that were made for the values of one callback.
///
/// Objective-C passes dying objects too, and a reference does not keep those alive. So a proxy that
/// outlives its callback is told if its object dies.
#[derive(Default)]
pub struct Arrivals {
    proxies: SmallVec<[Py<Proxy>; 2]>,
    /// A string or a number stays a proxy, as one must that is not initialized.
    is_raw: bool,
}

impl Arrivals {
    pub fn new(is_raw: bool) -> Arrivals {
        Arrivals { proxies: SmallVec::new(), is_raw }
    }

    pub fn is_empty(&self) -> bool {
        self.proxies.is_empty()
    }

    pub fn append(&mut self, mut others: Arrivals) {
        if others.is_raw {
            others.proxies.iter().for_each(|it| it.get().is_unfinished.store(true, Relaxed));
        }
        self.proxies.append(&mut others.proxies);
    }

    /// For when the callback has dropped all of its own references.
    pub fn end(self, py: Python) {
        // SAFETY: the proxy is alive.
        let has_escaped = |proxy: &Py<Proxy>| unsafe { ffi::Py_REFCNT(proxy.as_ptr()) } > 1;
        for proxy in self.proxies.into_iter().filter(has_escaped) {
            let proxy = proxy.into_bound(py);
            proxy.get().is_unfinished.store(false, Relaxed);
            let Some(id) = proxy.get().living() else { continue };
            // SAFETY: the object outlives the callback.
            unsafe { watch(py, id) };
        }
    }
}

/// # Safety
/// The object must be alive, and the reference must be to it.
unsafe fn find_or_create<'py>(
    py: Python<'py>,
    mut id: Id,
    reference: Option<Strong>,
    arrivals: &mut Arrivals,
) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: the object is alive.
    unsafe {
        if let Some(class) = id.as_class() {
            return Ok(class::mirror(py, class)?.ty.bind(py).clone().into_any());
        }
        let mut mirror = class::mirror(py, id.class())?;
        let proxy = match listed(py, id) {
            Some(proxy) => proxy,
            None => {
                let reference = reference.or_else(|| Strong::retain(id));
                // Retaining a block may have moved it to the heap.
                if let Some(copy) = reference.as_ref().map(Strong::id).filter(|&it| it != id) {
                    (id, mirror) = (copy, class::mirror(py, copy.class())?);
                }
                let proxy = enlist(create(py, mirror, id, reference)?, id);
                arrivals.proxies.push(proxy.clone().unbind());
                proxy
            }
        };
        match &mirror.present {
            Some(present) if !arrivals.is_raw => interpreter::call(present.bind(py), (proxy,)),
            _ => Ok(proxy.into_any()),
        }
    }
}

/// # Safety
/// The object must be alive.
pub unsafe fn wrap<'py>(
    py: Python<'py>,
    id: Option<Id>,
    arrivals: &mut Arrivals,
) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: the object is alive.
    id.map_or(Ok(py.None().into_bound(py)), |id| unsafe { find_or_create(py, id, None, arrivals) })
}

/// For a caller that has not told PyO3 that the thread is attached.
///
/// # Safety
/// The object must be alive, and the reference must be to it or to its copy.
#[inline(always)]
pub unsafe fn wrap_result(
    py: Python,
    id: Option<Id>,
    reference: Option<Strong>,
) -> PyResult<Bound<PyAny>> {
    let Some(id) = reference.as_ref().map(Strong::id).or(id) else {
        return Ok(py.None().into_bound(py));
    };
    match listed(py, id).filter(|proxy| !proxy.get().is_presented.load(Relaxed)) {
        Some(proxy) => Ok(proxy.into_any()),
        // SAFETY: the object is alive.
        None => interpreter::attached(py, || unsafe {
            find_or_create(py, id, reference, &mut Arrivals::default())
        }),
    }
}

pub fn adopt_as(py: Python, object: Strong, is_raw: bool) -> PyResult<Bound<PyAny>> {
    let mut arrivals = Arrivals::new(is_raw);
    // SAFETY: the reference keeps the object alive.
    unsafe { find_or_create(py, object.id(), Some(object), &mut arrivals) }
}

pub fn adopt(py: Python, object: Strong) -> PyResult<Bound<PyAny>> {
    adopt_as(py, object, false)
}

/// What was thrown, as a Python exception.
pub fn from_thrown(py: Python, thrown: Thrown) -> PyErr {
    let convert = || {
        let object = match thrown {
            Thrown::Exit => return Err(PySystemExit::new_err(())),
            Thrown::Foreign(foreign) => {
                let [name, reason] = foreign.type_and_reason();
                let arguments = (name, reason, Stopped(UnderGil::new(Some(foreign))));
                return interpreter::call(imported!(py, "_errors", "from_foreign")?, arguments);
            }
            // SAFETY: the object is held here, and nothing replaces its attachment.
            Thrown::Object(Some(thrown)) => match unsafe { CARRIED.get(thrown.id()) } {
                Some(carried) => return Ok(carried.bind(py).clone().into_any()),
                None => adopt(py, thrown)?,
            },
            Thrown::Object(None) => py.None().into_bound(py),
        };
        interpreter::call(imported!(py, "_errors", "from_thrown")?, (object,))
    };
    convert().map_or_else(|failure| failure, PyErr::from_value)
}

/// For the result of `alloc`.
pub fn adopt_allocated(py: Python, object: Strong) -> PyResult<Bound<PyAny>> {
    let id = object.id();
    // SAFETY: the reference keeps the object alive.
    unsafe {
        let mirror = class::mirror(py, id.class())?;
        if !mirror.needs_init {
            return adopt_as(py, object, true);
        }
        let proxy = create(py, mirror, id, Some(object))?;
        proxy.get().needs_init.store(true, Relaxed);
        Ok(proxy.into_any())
    }
}

/// Gives a proxy back the object that it gave to an initializer.
pub fn restore(proxy: &Bound<Proxy>, object: Id) {
    // SAFETY: the caller has the initializer's result, which is this object.
    if let Some(reference) = unsafe { Strong::retain(object) } {
        proxy.get().object.store(reference.into_raw().address(), Relaxed);
        proxy.get().needs_init.store(false, Relaxed);
        enlist(proxy.clone(), object);
    }
}

/// The object of a proxy or a class; nothing for any other value.
pub fn id_of(value: &Bound<PyAny>) -> PyResult<Option<Id>> {
    match value.cast::<Proxy>() {
        Ok(proxy) => proxy.get().id().map(Some),
        Err(_) => Ok(class::of_type(value).map(Class::id)),
    }
}

/// The object for any value that has one, and what keeps it alive.
pub fn convert<'py>(value: &Bound<'py, PyAny>) -> PyResult<(Id, Bound<'py, PyAny>)> {
    if let Some(id) = id_of(value)? {
        return Ok((id, value.clone()));
    }
    let proxy = interpreter::call(imported!(value.py(), "_values", "to_proxy")?, (value,))?;
    Ok((proxy.cast::<Proxy>()?.get().id()?, proxy))
}
