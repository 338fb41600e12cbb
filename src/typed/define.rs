//! Classes whose methods are closures.
//!
//! A method's IMP is that of a global block, which holds the closure. Neither is ever freed.

use std::ffi::CString;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};
use std::{mem, ptr};

use super::check::{self, Role};
use super::class::{Class, Selector, with_text};
use super::error::{Error, Result, catch, refuse, throw_errors};
use super::object::Object;
use super::send::{Arguments, Message, for_tuples};
use super::state::{self, Ivar, Slot};
use super::trust::{self, Standing};
use super::value::{FromObjc, IntoObjc, NoPointer};
use crate::abi::{self, BlockDescriptor, BlockLiteral, Imp, Text};
use crate::block::{self, Block};
use crate::dispatch::find_method;
use crate::invocation::{Family, Signature};
use crate::memory::{self, Strong};
use crate::model::pair;
use crate::{change, selector, sys};

/// The methods of `NSObject` that any closure of the right types can stand in for.
const OVERRIDABLE: &[&str] = &[
    "init",
    "initialize",
    "copy",
    "mutableCopy",
    "description",
    "debugDescription",
    "hash",
    "isEqual:",
    "compare:",
    "forwardingTargetForSelector:",
];

/// The parameters of a method: `()`, one [`FromObjc`] type, or a tuple of up to twelve.
pub trait Parameters: Receive {}

impl<T: Receive> Parameters for T {}

#[diagnostic::on_unimplemented(message = "`{Self}` cannot be the parameters of a method")]
pub trait Receive: Sized + 'static {
    fn encode(text: &mut String);

    /// The function of a `Closure<Self, R>`.
    fn invoke<R: IntoObjc>() -> Imp;
}

type Body<A, R> = Box<dyn Fn(abi::Object, A) -> Result<R> + Send + Sync>;

#[repr(C)]
struct Closure<A, R> {
    literal: BlockLiteral,
    family: Family,
    body: Body<A, R>,
}

impl<A, R: IntoObjc> Closure<A, R> {
    /// # Safety
    /// The method must have been called on this receiver, as ARC would call it.
    unsafe fn run(&self, receiver: abi::Object, arguments: impl FnOnce() -> Result<A>) -> R::Raw {
        throw_errors(|| {
            // The body may end the reference that the caller relies on, while it borrows the state.
            let _receiver = match self.family {
                // SAFETY: the caller of an initializer gives it a reference.
                Family::Init => Some(unsafe { Strong::adopt(receiver) }),
                _ if memory::is_dying(receiver) => None,
                _ => Strong::retain(receiver),
            }
            .map(Object::new);
            let (raw, reference) = (self.body)(receiver, arguments()?)?.give()?;
            match reference {
                Some(reference) if self.family == Family::None => _ = reference.autorelease(),
                owned => mem::forget(owned),
            }
            Ok(raw)
        })
    }
}

/// Implements `Receive` for `$all`, which `$gather` makes from the arguments.
macro_rules! receive {
    ($all:ty = $gather:expr; $($name:ident $type:ident)*) => {
        impl<$($type: FromObjc + 'static),*> Receive for $all {
            fn encode(text: &mut String) {
                $(if size_of::<$type::Raw>() > 0 {
                    $type::encode(text);
                })*
            }

            fn invoke<R: IntoObjc>() -> Imp {
                unsafe extern "C-unwind" fn invoke<R: IntoObjc, $($type: FromObjc),*>(
                    closure: &Closure<$all, R>,
                    receiver: abi::Object,
                    $($name: $type::Raw),*
                ) -> R::Raw {
                    // SAFETY: the method's caller has passed values of its types.
                    unsafe {
                        closure.run(receiver, || {
                            $(let $name = $type::take($name)?;)*
                            Ok($gather)
                        })
                    }
                }
                // SAFETY: an IMP is cast back to its real type before it is called.
                unsafe { mem::transmute(invoke::<R, $($type),*> as *const ()) }
            }
        }
    };
    ($($name:ident $type:ident)*) => { receive!(($($type,)*) = ($($name,)*); $($name $type)*); };
}

receive!(A = a; a A);
for_tuples!(receive);

/// The receiver of a method. It dereferences to the instance's state.
pub struct This<S: 'static> {
    object: abi::Object,
    slot: &'static Slot<S>,
    thread: PhantomData<*mut ()>,
}

impl<S> This<S> {
    /// A reference to the receiver. Refused while it is being deallocated.
    pub fn object(&self) -> Result<Object> {
        // SAFETY: the receiver lives while its method runs, on this thread.
        unsafe { Object::retain(self.object) }
    }

    /// [`Object::send`] to `self`.
    pub fn send<R: FromObjc>(
        &self,
        name: &str,
        arguments: impl Arguments + NoPointer,
    ) -> Result<R> {
        // SAFETY: the receiver lives while its method runs.
        unsafe { Message::new(self.object, name, None)?.send_safely(arguments) }
    }

    /// [`Object::send`] to `super`. An initializer may be sent this way.
    pub fn send_super<R: FromObjc>(
        &self,
        name: &str,
        arguments: impl Arguments + NoPointer,
    ) -> Result<R> {
        // SAFETY: the receiver lives while its method runs, and inherits from the class.
        unsafe { self.to_super(name)?.send_safely(arguments) }
    }

    /// [`Object::send_unsafe`] to `super`.
    ///
    /// # Safety
    /// As for that function.
    pub unsafe fn send_super_unsafe<R: FromObjc>(
        &self,
        name: &str,
        arguments: impl Arguments,
    ) -> Result<R> {
        // SAFETY: the receiver lives while its method runs, and the caller vouches for the method.
        catch(|| unsafe { self.to_super(name)?.send(arguments) })
    }

    fn to_super(&self, name: &str) -> Result<Message> {
        Message::new(self.object, name, self.slot.class.superclass())
    }
}

impl<S> Deref for This<S> {
    type Target = S;

    fn deref(&self) -> &S {
        // SAFETY: the receiver is an instance of the class, and lives while its method runs.
        unsafe { self.slot.get(self.object) }
    }
}

struct Method {
    is_for_class: bool,
    selector: selector::Selector,
    signature: &'static Signature,
    /// Leaks the closure, so it is called only once the class is sure to be made.
    into_imp: Box<dyn FnOnce() -> sys::Result<Imp>>,
}

/// Makes a class whose instances each have an `S`. Any fault is reported by
/// [`register`](ClassBuilder::register).
///
/// ```
/// # use objrt::typed::{Class, ClassBuilder, Object};
/// # use std::sync::{Arc, OnceLock};
/// let class = ClassBuilder::with_state("Person", Class::named("NSObject")?, OnceLock::new)
///     .method("initWithName:", |this, name: String| {
///         this.get_or_init(|| name);
///         this.send_super::<Object>("init", ())
///     })
///     .method("description", |this, ()| Ok(this.get().cloned()))
///     .class_method("named:", |class, name: String| class.create("initWithName:", name))
///     .register()?;
/// assert_eq!(class.send::<Object>("named:", "Ada")?.to_string(), "Ada");
/// # Ok::<(), objrt::typed::Error>(())
/// ```
#[must_use]
pub struct ClassBuilder<S: 'static = ()> {
    name: String,
    superclass: Class,
    allows_foreign: bool,
    make: Box<dyn Fn() -> S + Send + Sync>,
    /// Set as the class is made, so that a builder that is refused leaks nothing.
    slot: Arc<OnceLock<&'static Slot<S>>>,
    methods: Vec<Result<Method>>,
}

impl ClassBuilder {
    /// The superclass is `NSObject`, or another class from Rust; see
    /// [`allow_foreign`](ClassBuilder::allow_foreign) for the rest.
    pub fn new(name: &str, superclass: Class) -> ClassBuilder {
        ClassBuilder::with_state(name, superclass, || ())
    }
}

impl<S: Send + Sync> ClassBuilder<S> {
    /// Like [`new`](ClassBuilder::new). `make` gives an instance its state when that is first
    /// used, and the state is dropped as the instance dies. If threads race to that first use,
    /// each may call `make`, and one result is kept.
    pub fn with_state(
        name: &str,
        superclass: Class,
        make: impl Fn() -> S + Send + Sync + 'static,
    ) -> ClassBuilder<S> {
        let (name, make, slot) = (name.into(), Box::new(make), Arc::default());
        ClassBuilder { name, superclass, allows_foreign: false, make, slot, methods: vec![] }
    }

    /// Allows a foreign superclass, and overrides of any foreign method but those that count
    /// references. Without it, only these of `NSObject` can be overridden: `init`, `+initialize`,
    /// `copy`, `mutableCopy`, `description`, `debugDescription`, `hash`, `isEqual:`, `compare:` and
    /// `forwardingTargetForSelector:`.
    ///
    /// # Safety
    /// Each method must keep the promises that foreign code relies on, as the `count` of an array
    /// must be true. An initializer must send one to `super`, once, before the object is otherwise
    /// used; and no hook or subclass may upset these things.
    pub unsafe fn allow_foreign(mut self) -> Self {
        self.allows_foreign = true;
        self
    }

    /// Adds an instance method, whose encoding comes from the closure's types. An override must
    /// have the types of the inherited method. An initializer returns the object.
    pub fn method<A: Parameters, R: IntoObjc + NoPointer + 'static>(
        self,
        name: &str,
        body: impl Fn(&This<S>, A) -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        // SAFETY: the result has no pointer.
        unsafe { self.method_unsafe(name, body) }
    }

    /// Like [`method`](ClassBuilder::method), for one that returns a pointer.
    ///
    /// # Safety
    /// The pointer must be what the method's callers expect.
    pub unsafe fn method_unsafe<A: Parameters, R: IntoObjc + 'static>(
        mut self,
        name: &str,
        body: impl Fn(&This<S>, A) -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        let slot = self.slot.clone();
        let body = move |object, arguments| {
            body(&This { object, slot: slot.wait(), thread: PhantomData }, arguments)
        };
        self.methods.push(Method::new(name, false, Box::new(body)));
        self
    }

    /// Adds a class method. The closure gets the class that was sent the message.
    pub fn class_method<A: Parameters, R: IntoObjc + NoPointer + 'static>(
        mut self,
        name: &str,
        body: impl Fn(Class, A) -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        let body = move |class: abi::Object, arguments| body(Class::new(class.class()), arguments);
        self.methods.push(Method::new(name, true, Box::new(body)));
        self
    }

    /// Makes the class, which lasts for ever.
    pub fn register(mut self) -> Result<Class> {
        let methods: Vec<_> = mem::take(&mut self.methods).into_iter().collect::<Result<_>>()?;
        self.check_class()?;
        for (index, method) in methods.iter().enumerate() {
            self.check_method(method, &methods[..index])?;
        }
        with_text(&self.name.clone(), |name| {
            catch(|| self.make(name, methods).map_err(|error| Error::refusal(error.0)))
        })
    }

    fn check_class(&self) -> Result<()> {
        let ClassBuilder { name, superclass, .. } = self;
        if Class::named(name).is_ok() {
            refuse!("there is already a class named {name}");
        }
        // The runtime finds a Foundation's classes by name, and calls them with no check.
        if !self.allows_foreign && (name.starts_with("NS") || name.starts_with("GS")) {
            refuse!("the name {name} is kept for Foundation: use allow_foreign");
        }
        if !self.allows_foreign && !trust::is_all_rust(superclass.0) {
            refuse!("{name} would inherit from foreign code in {superclass}: use allow_foreign");
        }
        Ok(())
    }

    fn check_method(&self, method: &Method, earlier: &[Method]) -> Result<()> {
        let &Method { is_for_class, selector, signature, .. } = method;
        let name = selector.name();
        let describe = || format!("{}[{} {name}]", if is_for_class { '+' } else { '-' }, self.name);
        trust::refuse_counting(selector)?;
        if earlier.iter().any(|it| (it.is_for_class, it.selector) == (is_for_class, selector)) {
            refuse!("{} is defined twice", describe());
        }
        let count = signature.arguments.len() - 2;
        if selector.colons() != count {
            refuse!("{} needs a colon for each argument, and its closure has {count}", describe());
        }
        let parent = if is_for_class { self.superclass.0.metaclass() } else { self.superclass.0 };
        let inherited = find_method(parent, selector);
        // The runtime asks some questions of any class that has a method for them.
        let is_foreign = inherited.is_some()
            || trust::is_among(selector, &["allowsWeakReference", "retainWeakReference"])
            || matches!(name.first_byte(), b'_' | b'.');
        if is_foreign
            && !self.allows_foreign
            && !trust::is_among(selector, OVERRIDABLE)
            && trust::standing(parent, selector) != Standing::Rust
        {
            refuse!("foreign code relies on what {} does: use allow_foreign", describe());
        }
        let Some(inherited) = inherited else { return Ok(()) };
        let theirs = Signature::intern(inherited.types()).map_err(|it| Error::refusal(it.0))?;
        check::whole_call(signature, theirs, Role::Takes, &|| parent.describe(selector))
    }

    fn make(self, name: Text, methods: Vec<Method>) -> sys::Result<Class> {
        let class = pair::allocate(Some(self.superclass.0), name, 0)?;
        let offset = class.next_ivar_offset(align_of::<Ivar<S>>());
        let slot =
            *self.slot.get_or_init(|| Box::leak(Box::new(Slot { class, offset, make: self.make })));
        if Slot::<S>::is_stored() {
            Self::add_state(slot)?;
        }
        for Method { is_for_class, selector, signature, into_imp } in methods {
            let owner = if is_for_class { class.metaclass() } else { class };
            // An override keeps the inherited encoding, which its callers were compiled for.
            let types = find_method(owner, selector).map_or(signature.text(), |it| it.types());
            change::add_method(owner, selector, into_imp()?, Some(types));
            trust::record(owner, selector, Standing::Rust);
        }
        state::record(slot);
        pair::register(class)?;
        Ok(Class(class))
    }

    /// Adds the ivar and its destructor.
    fn add_state(slot: &'static Slot<S>) -> sys::Result<()> {
        unsafe extern "C-unwind" fn destruct<S>(closure: &Destructor<S>, object: abi::Object) {
            // SAFETY: the runtime calls `.cxx_destruct` once, as an instance is destroyed.
            unsafe { closure.1.clear(object) }
        }
        #[repr(C)]
        struct Destructor<S: 'static>(BlockLiteral, &'static Slot<S>);

        let class = slot.class;
        let name = CString::new(format!("_rustStateOf{class}")).unwrap_or_default();
        let alignment = align_of::<Ivar<S>>().ilog2() as u8;
        // SAFETY: `add_ivar` copies the name. The function takes its block and a receiver, and the
        // block is never freed.
        unsafe {
            let name = Text::borrow(&name);
            class.add_ivar(name, size_of::<Ivar<S>>(), alignment, Some(Text::new(c"[2^v]")))?;
            let invoke = mem::transmute::<*const (), Imp>(destruct::<S> as *const ());
            let imp = imp_of(Destructor(literal(invoke, false), slot))?;
            let selector = selector::Selector::named(c".cxx_destruct");
            change::add_method(class, selector, imp, Some(Text::new(c"v@:")));
        }
        Ok(())
    }
}

impl Method {
    fn new<A: Receive, R: IntoObjc + 'static>(
        name: &str,
        is_for_class: bool,
        body: Body<A, R>,
    ) -> Result<Method> {
        let selector = Selector::named(name)?.0;
        let signature = check::signature_of::<R>(A::encode)?;
        let family = Family::of(selector, signature, is_for_class);
        let into_imp = Box::new(move || {
            let literal = literal(A::invoke::<R>(), signature.plan.returns_in_memory());
            // SAFETY: the closure starts with a literal, whose function is the one for its types.
            unsafe { imp_of(Closure { literal, family, body }) }
        });
        Ok(Method { is_for_class, selector, signature, into_imp })
    }
}

fn literal(invoke: Imp, returns_in_memory: bool) -> BlockLiteral {
    static DESCRIPTOR: BlockDescriptor =
        BlockDescriptor { reserved: 0, size: size_of::<BlockLiteral>() };
    let returning = if returns_in_memory { abi::BLOCK_RETURNS_IN_MEMORY } else { 0 };
    BlockLiteral {
        isa: (&raw const block::class::_NSConcreteGlobalBlock).cast(),
        flags: abi::BLOCK_IS_GLOBAL | returning,
        reserved: 0,
        invoke,
        descriptor: &DESCRIPTOR,
    }
}

/// # Safety
/// `block` must start with a [`literal`], whose function takes a `&T` and a receiver.
unsafe fn imp_of<T>(block: T) -> sys::Result<Imp> {
    // SAFETY: it is a block, and is never freed.
    block::imp::create(unsafe {
        let object = abi::Object::from_ptr(ptr::from_mut(Box::leak(Box::new(block))));
        Block::new(object.expect("an allocation"))
    })
}
