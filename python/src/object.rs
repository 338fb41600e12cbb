//! The proxy: the one Python object for an Objective-C object, which owns one reference to it.

use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::{mem, ptr};

use foldhash::fast::FixedState;
use pyo3::exceptions::{PyBaseException, PyMemoryError, PyReferenceError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use pyo3::{PyTraverseError, PyTypeInfo, PyVisit, ffi};
use smallvec::SmallVec;

use crate::class::{self, Mirror};
use crate::gil::UnderGil;
use crate::holder::Attachment;
use crate::interpreter::{self, imported};
use crate::runtime::*;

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
    /// A `str` or a number stands for it.
    is_presented: AtomicBool,
    /// It was made for a handler, of an object that is not yet initialized or is being freed.
    is_unfinished: AtomicBool,
}

/// What an object owns for its proxies. Both parts go at one moment, so a proxy whose object has not
/// died can count on that object's reference to the attributes.
struct Estate {
    has_died: Arc<AtomicBool>,
    /// The `__dict__` of an instance of a Python class, which must outlive each of its proxies.
    attributes: OnceLock<Py<PyDict>>,
}

impl Estate {
    /// # Safety
    /// The object must be alive while the result is in use.
    unsafe fn of<'a>(_: Python, id: Id) -> PyResult<&'a Estate> {
        // SAFETY: the object is alive, and the GIL lets only one thread give it an estate.
        unsafe {
            if ESTATE.get(id).is_none() {
                ESTATE.set(id, Estate { has_died: Arc::default(), attributes: OnceLock::new() })?;
            }
            ESTATE.get(id).ok_or_else(|| PyMemoryError::new_err(last_error()))
        }
    }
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
                // Otherwise it is the root class's `init`, which cannot fail.
                if initializer != "init" || self.attributes.get().is_some() {
                    watch(py, id);
                }
                mem::forget(Strong::retain(id));
            }
        }
        Ok(id)
    }

    /// Whether nothing but this proxy owns the object.
    fn is_sole_owner(&self, retain_count: Method) -> bool {
        type RetainCount = unsafe extern "C-unwind" fn(Id, Sel) -> usize;
        // SAFETY: the method takes nothing and returns a count, and the proxy keeps its receiver.
        let count = |id| unsafe {
            let imp = method_getImplementation(Some(retain_count))?;
            let imp = mem::transmute::<unsafe extern "C-unwind" fn(), RetainCount>(imp);
            catch(|| imp(id, retain_count.selector())).ok()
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

    /// The object's own reference to its attributes counts as the proxy's while nothing else owns
    /// the object. That lets the collector free a cycle through them.
    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        let Some((attributes, mirror)) = self.attributes.get() else { return Ok(()) };
        visit.call(attributes)?;
        if mirror.retain_count.is_some_and(|method| self.is_sole_owner(method)) {
            visit.call(attributes)?;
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
        // SAFETY: the call needs no state.
        let is_exiting = unsafe { ffi::Py_IsInitialized() } == 0;
        let is_owner = !is_exiting && !self.is_borrowed.load(Relaxed);
        let Some(id) = self.living().filter(|_| is_owner) else { return };
        // `dealloc` may run Python code, while an exception is on its way.
        let pending = PyErr::take(py);
        // SAFETY: the proxy owned a reference.
        if let Err(thrown) = py.detach(|| in_pool(|| unsafe { objc_release(Some(id)) })) {
            from_thrown(py, thrown).write_unraisable(py, None);
        }
        if let Some(error) = pending {
            error.restore(py);
        }
    }
}

#[inline(always)]
fn listed(py: Python, id: Id) -> Option<Bound<Proxy>> {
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
            let attributes = Estate::of(py, id)?.attributes.get_or_init(|| fresh).bind(py).clone();
            if ffi::PyObject_GenericSetDict(proxy.as_ptr(), attributes.as_ptr(), ptr::null_mut())
                < 0
            {
                return Err(PyErr::fetch(py));
            }
            _ = proxy.get().attributes.set((attributes.unbind(), mirror));
        }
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
        None => Python::attach(|_| unsafe {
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
pub fn from_thrown(py: Python, Thrown(thrown): Thrown) -> PyErr {
    let convert = || {
        let object = match thrown {
            // SAFETY: the object is held here, and nothing replaces its attachment.
            Some(thrown) => match unsafe { CARRIED.get(thrown.id()) } {
                Some(carried) => return Ok(carried.bind(py).clone().into_any()),
                None => adopt(py, thrown)?,
            },
            None => py.None().into_bound(py),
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
