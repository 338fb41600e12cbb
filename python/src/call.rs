//! What a hook's handler is given. Values are converted only when they are asked for.

use std::mem;
use std::sync::OnceLock;

use pyo3::exceptions::{PyAttributeError, PyReferenceError, PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit, ffi};

use crate::buffer::{Buffer, read_word};
use crate::decode::decode;
use crate::encode::Encoder;
use crate::gil::UnderGil;
use crate::info::{Info, Position};
use crate::interpreter::{self, imported};
use crate::message::Family;
use crate::object::{self, Arrivals};
use crate::runtime::catch;
use crate::{backtrace, error, guard, reentry};

/// One hooked call. It can be kept after its handler has returned, and can then only be read.
#[pyclass(frozen, module = "objrt")]
pub struct Call {
    state: UnderGil<State>,
    /// `args`, which is filled when it is first asked for.
    arguments: Py<PyList>,
    /// What is left for a call that is kept.
    record: OnceLock<Box<Record>>,
}

#[derive(Default)]
struct State {
    live: Option<Live>,
    has_arguments: bool,
    /// The arguments that the call has, to tell which the handler has replaced.
    passed: Vec<Py<PyAny>>,
    arrivals: Arrivals,
    /// What `original()` gave, while that is still the call's result.
    original_result: Option<Py<PyAny>>,
}

#[derive(Clone, Copy)]
struct Live {
    info: Info,
    position: Position,
    thread: libc::pthread_t,
}

struct Record {
    receiver: Py<PyAny>,
    selector: &'static str,
    result: Option<Py<PyAny>>,
    description: String,
}

/// A call that nothing refers to, and the tuple that passes it to a handler.
pub struct Spare(Py<Call>, Py<PyTuple>);

fn this_thread() -> libc::pthread_t {
    // SAFETY: the call cannot fail.
    unsafe { libc::pthread_self() }
}

fn references<T>(object: &Py<T>) -> isize {
    // SAFETY: the object is alive.
    unsafe { ffi::Py_REFCNT(object.as_ptr()) }
}

#[inline(always)]
fn put(list: &Bound<PyList>, index: usize, value: Bound<PyAny>) -> PyResult<()> {
    // SAFETY: the call checks the index, and takes the reference in either case.
    let status =
        unsafe { ffi::PyList_SetItem(list.as_ptr(), index.cast_signed(), value.into_ptr()) };
    if status < 0 { Err(PyErr::fetch(list.py())) } else { Ok(()) }
}

impl Spare {
    #[cold]
    fn new(py: Python) -> PyResult<Spare> {
        let call = Call {
            state: UnderGil::default(),
            arguments: PyList::empty(py).unbind(),
            record: OnceLock::new(),
        };
        let call = Py::new(py, call)?;
        let tuple = PyTuple::new(py, [&call])?;
        Ok(Spare(call, tuple.unbind()))
    }

    /// Whether the handler has kept the call, or its list of arguments.
    fn is_shared(&self) -> bool {
        references(&self.0) > 2
            || references(&self.1) > 1
            || references(&self.0.get().arguments) > 1
    }
}

impl Call {
    /// Runs a handler with a call of its own, which is the spare one if there is one.
    #[inline(always)]
    pub fn run(
        handler: &Bound<PyAny>,
        info: Info,
        position: Position,
        spare: &UnderGil<Option<Spare>>,
    ) -> PyResult<()> {
        let py = handler.py();
        let own = spare.get(py).take();
        let own = own.map_or_else(|| Spare::new(py), Ok)?;
        let call = own.0.get();
        call.state.get(py).live = Some(Live { info, position, thread: this_thread() });
        let outcome =
            interpreter::call_with(handler, own.1.bind(py)).and_then(|returned| match position {
                Position::Before => call.apply_arguments(py, info),
                Position::Instead => call.apply_returned(returned),
                _ => Ok(()),
            });
        let is_shared = own.is_shared();
        if is_shared && references(&own.0) > 2 {
            _ = call.keep(py, info);
        }
        let (has_arguments, original_result, arrivals) = {
            let mut state = call.state.get(py);
            state.live = None;
            (
                state.has_arguments,
                state.original_result.take(),
                (!state.arrivals.is_empty()).then(|| mem::take(&mut state.arrivals)),
            )
        };
        drop(original_result);
        if has_arguments {
            call.forget_arguments(py, is_shared)?;
        }
        if is_shared {
            drop(own);
        } else {
            let _other = spare.get(py).replace(own);
        }
        if let Some(arrivals) = arrivals {
            arrivals.end(py);
        }
        outcome
    }

    /// The method's own result is left as it is: a round trip would copy a C string.
    #[inline(always)]
    fn apply_returned(&self, returned: Bound<PyAny>) -> PyResult<()> {
        let is_unchanged = returned.is_none()
            || self
                .state
                .get(returned.py())
                .original_result
                .as_ref()
                .is_some_and(|it| returned.is(it));
        if is_unchanged { Ok(()) } else { self.store_result(&returned) }
    }

    #[inline(always)]
    fn store_result(&self, value: &Bound<PyAny>) -> PyResult<()> {
        let Live { info, position, .. } = self.live(value.py())?;
        if position == Position::Before {
            return Err(PyAttributeError::new_err(
                "a before handler cannot set the result: use instead=",
            ));
        }
        let (ty, name) = (info.shape.result, &info.shape.message.name);
        if let Some(bits) = ty.word.and_then(|word| word.encode_number(value)) {
            // SAFETY: the low bytes are the value.
            return unsafe { info.set_result(&bits.to_le_bytes()) };
        }
        info.result()?;
        let (mut encoder, mut bytes) = (Encoder::default(), Buffer::zeroed(ty.size)?);
        encoder
            .encode(ty, value, &mut bytes)
            .map_err(|error| error::locate(value.py(), error, format!("the result of {name}")))?;
        // SAFETY: the bytes have the result's type.
        unsafe { info.set_result(&bytes) }?;
        // The runtime retains an object, and gives the caller what the method's family says.
        if ty.is_object() { Ok(()) } else { encoder.autorelease() }
    }

    /// A spare list keeps its length, which the next call is likely to need.
    #[inline(always)]
    fn forget_arguments(&self, py: Python, is_shared: bool) -> PyResult<()> {
        let mut passed = mem::take(&mut self.state.get(py).passed);
        while let Some(value) = passed.pop() {
            value.drop_ref(py);
        }
        if !is_shared {
            let list = self.arguments.bind(py);
            (0..list.len()).try_for_each(|index| put(list, index, py.None().into_bound(py)))?;
            let mut state = self.state.get(py);
            (state.has_arguments, state.passed) = (false, passed);
        }
        Ok(())
    }

    #[cold]
    fn keep(&self, py: Python, info: Info) -> PyResult<()> {
        // What cannot be located stays unread, and asking for it later still raises.
        _ = self.args(py);
        let (receiver, result) =
            (self.receiver(py)?.unbind(), self.result(py).ok().map(Bound::unbind));
        let (selector, description) = (&info.shape.message.name, info.describe());
        _ = self.record.set(Box::new(Record { receiver, selector, result, description }));
        Ok(())
    }

    #[inline(always)]
    fn live(&self, py: Python) -> PyResult<Live> {
        match self.state.get(py).live {
            Some(live) if live.thread == this_thread() => Ok(live),
            Some(_) => {
                Err(PyRuntimeError::new_err("the call's handler is running on another thread"))
            }
            None => Err(PyRuntimeError::new_err("the call has ended")),
        }
    }

    /// Converts a value of the call, which may run Python code.
    fn receive<T>(&self, py: Python, is_raw: bool, convert: impl FnOnce(&mut Arrivals) -> T) -> T {
        let mut arrivals = Arrivals::new(is_raw);
        let value = convert(&mut arrivals);
        self.state.get(py).arrivals.append(arrivals);
        value
    }

    /// Passes on the arguments that the handler has replaced: all of them, or none.
    #[inline(always)]
    fn apply_arguments(&self, py: Python, info: Info) -> PyResult<()> {
        let (state, given) = (self.state.get(py), self.arguments.bind(py));
        // SAFETY: the index is within the list.
        let is_same = |(index, before): (usize, &Py<PyAny>)| unsafe {
            ffi::PyList_GetItem(given.as_ptr(), index.cast_signed()) == before.as_ptr()
        };
        if !state.has_arguments
            || given.len() == state.passed.len() && state.passed.iter().enumerate().all(is_same)
        {
            return Ok(());
        }
        drop(state);
        self.replace_arguments(&given.to_tuple(), info)
    }

    fn replace_arguments(&self, given: &Bound<PyTuple>, info: Info) -> PyResult<()> {
        let (py, types, name) = (given.py(), &info.shape.arguments, &info.shape.message.name);
        if given.len() != types.len() {
            let reason = format!("call.args of {name} must keep its length, {}", types.len());
            return Err(PyTypeError::new_err(reason));
        }
        let (mut encoder, mut values) = (Encoder::default(), Vec::new());
        encoder.block_signature = info.shape.message.block_signature();
        for (index, (ty, value)) in types.iter().zip(given).enumerate() {
            if !value.is(&self.state.get(py).passed[index]) {
                let mut bytes = Buffer::zeroed(ty.size)?;
                let locate =
                    |error| error::locate(py, error, format!("argument {} of {name}", index + 1));
                encoder.encode(ty, &value, &mut bytes).map_err(locate)?;
                values.push((index, bytes));
            }
        }
        // SAFETY: each value has its argument's type.
        values.iter().for_each(|(index, bytes)| unsafe { info.set_argument(*index, bytes) });
        let passed = given.iter().map(Bound::unbind).collect();
        let _replaced = mem::replace(&mut self.state.get(py).passed, passed);
        // The runtime keeps an object until the call ends.
        if values.iter().all(|it| types[it.0].is_object()) { Ok(()) } else { encoder.autorelease() }
    }

    #[inline(always)]
    fn read_arguments(&self, py: Python) -> PyResult<()> {
        let info = self.live(py)?.info;
        let mut passed = mem::take(&mut self.state.get(py).passed);
        for (index, ty) in info.shape.arguments.iter().enumerate() {
            let value = match info
                .word_argument(index)
                .and_then(|(word, bits)| word.decode_number(py, bits))
            {
                Some(number) => number,
                // SAFETY: the caller keeps its arguments alive, and for an after hook so does the bridge.
                None => self.receive(py, false, |it| unsafe {
                    decode(py, ty, &info.argument(index)?, it)
                })?,
            };
            passed.push(value.unbind());
        }
        let list = self.arguments.bind(py);
        if list.len() == passed.len() {
            passed
                .iter()
                .enumerate()
                .try_for_each(|(index, it)| put(list, index, it.bind(py).clone()))?;
        } else {
            list.set_slice(0, usize::MAX >> 1, PyTuple::new(py, &passed)?.as_any())?;
        }
        let mut state = self.state.get(py);
        (state.has_arguments, state.passed) = (true, passed);
        Ok(())
    }
}

#[pymethods]
impl Call {
    /// The object or the class that was sent the message; None if the method has freed it.
    #[getter]
    fn receiver<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        if let Some(record) = self.record.get() {
            return Ok(record.receiver.bind(py).clone());
        }
        let info = self.live(py)?.info;
        // A string that is being made or freed has no characters to read.
        let is_raw = info.family() == Some(Family::Init) || info.shape.message.name == "dealloc";
        // SAFETY: a receiver that is not nil is alive.
        self.receive(py, is_raw, |arrivals| unsafe { object::wrap(py, info.receiver(), arrivals) })
    }

    /// The selector's name, with its colons.
    #[getter]
    fn selector(&self, py: Python) -> PyResult<&'static str> {
        let live = || Ok(self.live(py)?.info.shape.message.name.as_str());
        self.record.get().map_or_else(live, |record| Ok(record.selector))
    }

    /// The arguments, as a list. Assign into it to change them for the rest of the call.
    #[getter]
    fn args<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        if !self.state.get(py).has_arguments {
            self.read_arguments(py)?;
        }
        Ok(self.arguments.bind(py).clone())
    }

    #[setter]
    fn set_args(&self, values: &Bound<PyAny>) -> PyResult<()> {
        self.live(values.py())?;
        self.args(values.py())?.set_slice(0, usize::MAX >> 1, values)
    }

    /// The result so far. An instead or an after handler can assign to it.
    #[getter]
    fn result<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        if let Some(Record { result: Some(result), .. }) = self.record.get().map(Box::as_ref) {
            return Ok(result.bind(py).clone());
        }
        let info = self.live(py)?.info;
        let (ty, bytes) = (info.shape.result, info.result()?);
        if let Some(truth) = info.shape.message.as_truth(ty, &bytes) {
            return truth.into_bound_py_any(py);
        }
        if let Some(number) = ty
            .word
            .filter(|_| ty.size == 8)
            .and_then(|it| it.decode_number(py, read_word(&bytes) as u64))
        {
            return Ok(number);
        }
        let is_raw = info.family() == Some(Family::Alloc);
        // SAFETY: the result is zero, or a value for the caller.
        self.receive(py, is_raw, |arrivals| unsafe { decode(py, ty, &bytes, arrivals) })
    }

    #[setter]
    fn set_result(&self, value: &Bound<PyAny>) -> PyResult<()> {
        self.store_result(value)?;
        let _replaced = self.state.get(value.py()).original_result.take();
        Ok(())
    }

    /// In an instead handler, runs the method with the present `args`, and gives its result.
    fn original<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let Live { info, position, .. } = self.live(py)?;
        if position != Position::Instead {
            return Err(PyRuntimeError::new_err("only an instead handler can run the original"));
        }
        self.apply_arguments(py, info)?;
        // The method may free its arguments, which the handler can still ask for.
        if !info.shape.arguments.iter().all(|ty| ty.is_plain()) && info.has_all_arguments() {
            self.args(py)?;
        }
        let _replaced = self.state.get(py).original_result.take();
        if info.family() == Some(Family::Init) {
            let gone = || PyReferenceError::new_err("the initializer has freed its receiver");
            let receiver = info.receiver().ok_or_else(gone)?;
            // SAFETY: a receiver that is not nil is alive.
            unsafe { object::watch(py, receiver) };
        }
        let invoke = || reentry::outside_handler(|| catch(|| info.invoke_original()));
        if let Err(error) = guard::as_sender(py, invoke) {
            interpreter::call(imported!(py, "_errors", "let_pass")?, (error.value(py),))?;
            return Err(error);
        }
        // The caller still gets a result that cannot be located.
        if info.result().is_err() {
            return Ok(py.None().into_bound(py));
        }
        let result = self.result(py)?;
        self.state.get(py).original_result = Some(result.clone().unbind());
        Ok(result)
    }

    /// The names of the callers, the innermost first. Only the running handler can ask.
    fn backtrace(&self, py: Python) -> PyResult<Vec<String>> {
        self.live(py)?;
        Ok(interpreter::without_python(py, backtrace::callers))
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let live = || Ok(self.live(py)?.info.describe());
        self.record.get().map_or_else(live, |record| Ok(record.description.clone()))
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.arguments)?;
        let Some(record) = self.record.get() else { return Ok(()) };
        visit.call(&record.receiver)?;
        visit.call(&record.result)
    }
}
