//! `objrt::typed`, as a program uses it.

use std::ffi::{CString, c_void};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier, Mutex};
use std::{panic, thread};

use objrt::capi;
use objrt::typed::*;

structure! {
    #[derive(Debug, PartialEq)]
    struct Point { x: f32, y: f32 }

    #[derive(Debug, PartialEq)]
    struct Large { tag: u8, at: Point, words: [i64; 3] }
}

fn root() -> Class {
    Class::named("NSObject").unwrap()
}

fn class(name: &str) -> ClassBuilder {
    ClassBuilder::new(name, root())
}

/// The count of an `Arc` tells how many instances still have their state.
fn counted(name: &str) -> (ClassBuilder<Arc<()>>, impl Fn() -> usize + use<>) {
    let token = Arc::new(());
    let watcher = Arc::downgrade(&token);
    let builder = ClassBuilder::with_state(name, root(), move || token.clone());
    let builder = builder.method("init", |this, ()| {
        let _: &Arc<()> = this;
        this.send_super::<Object>("init", ())
    });
    (builder, move || watcher.strong_count() - 1)
}

#[track_caller]
fn refused<T>(outcome: Result<T>, reason: &str) {
    let Err(error) = outcome else { panic!("not refused") };
    assert!(error.reason().contains(reason), "{error}");
}

#[test]
fn every_kind_of_value_goes_there_and_back() -> Result<()> {
    type Many = (i8, u16, i32, u64, f32, f64, bool, Point, isize, u8, i16, String);
    let class = class("Echo")
        .method("large:", |_, it: Large| Ok(Large { tag: it.tag + 1, ..it }))
        .method("point:", |_, it: Point| Ok(it))
        .method("not:", |_, it: bool| Ok(!it))
        .method("object:", |_, it: Option<Object>| Ok(it))
        .method("class:", |_, it: Class| Ok(it.superclass()))
        .method("selector:", |_, it: Selector| Ok(it))
        .method("text:", |_, it: Option<CString>| Ok(it))
        .method("address:", |_, it: *const u8| Ok(it.addr()))
        .method("many::::::::::::", |_, it: Many| Ok(format!("{it:?}")))
        .register()?;
    let echo = class.send::<Object>("new", ())?;
    let at = Point { x: 1.5, y: -2.0 };
    let large = Large { tag: 1, at, words: [3, 4, 5] };
    assert_eq!(echo.send::<Large>("large:", large)?, Large { tag: 2, ..large });
    assert_eq!(echo.send::<Point>("point:", at)?, at);
    assert!(echo.send::<bool>("not:", false)?);
    assert_eq!(echo.send::<Object>("object:", &echo)?, echo);
    assert_eq!(echo.send::<String>("object:", "naïve ☃")?, "naïve ☃");
    assert_eq!(echo.send::<Option<Object>>("object:", None::<&Object>)?, None);
    assert_eq!(echo.send::<Class>("class:", class)?, root());
    assert_eq!(echo.send::<Selector>("selector:", Selector::named("a:")?)?.to_string(), "a:");
    assert_eq!(echo.send::<CString>("text:", c"\xff bytes")?.as_c_str(), c"\xff bytes");
    // SAFETY: the method does not follow the pointer.
    assert_eq!(unsafe { echo.send_unsafe::<usize>("address:", 24 as *const u8) }?, 24);
    let many: Many = (-1, 2, -3, 4, 5.5, 6.5, true, at, -9, 10, -11, "twelve".into());
    assert_eq!(echo.send::<String>("many::::::::::::", many.clone())?, format!("{many:?}"));

    refused(echo.send::<Point>("point:", 1.0), "argument 0 of -[Echo point:] is {Point=ff}, not");
    refused(echo.send::<f64>("point:", at), "the result of -[Echo point:]");
    refused(echo.send::<Point>("point:", ()), "takes 1 argument, not 0");
    refused(echo.send::<bool>("not:", 2_u8), "argument 0");
    refused(echo.send::<i64>("hash", ()), "the result");
    refused(echo.send::<Class>("class:", &echo), "argument 0");
    refused(echo.send::<Object>("object:", 8_usize), "argument 0");
    refused(echo.send::<Object>("object:", None::<Object>), "needs an Option");
    refused(echo.send::<Class>("object:", &echo), "not a class");
    refused(echo.send::<String>("object:", &echo), "not a string");
    refused(echo.send::<String>("object:", "a\0b"), "zero byte");
    refused(echo.send::<()>("fly", ()), "-[Echo fly]: unrecognized selector");
    Ok(())
}

#[test]
fn references_follow_the_selectors_family() -> Result<()> {
    let (builder, alive) = counted("Owned");
    let make = |class: Class, ()| class.create("init", ());
    let class = builder
        .class_method("newOne", make)
        .class_method("newsworthy", make)
        .method("copy", move |this, ()| make(this.object()?.class(), ()))
        .method("initAsAnother", move |this, ()| {
            this.send_super::<Object>("init", ())?;
            make(Class::named("Owned")?, ())
        })
        .method("initCount", |_, ()| Ok(3))
        .method("initAndFail", |this, ()| {
            let _: &Arc<()> = this;
            Err::<Object, _>(Error::new("Failed", "as asked"))
        })
        .register()?;
    let first = class.send::<Object>("newOne", ())?;
    let all = [
        class.send("newsworthy", ())?,
        class.send("new", ())?,
        first.send("copy", ())?,
        class.create("initAsAnother", ())?,
        first.clone(),
    ];
    refused(class.create("initAndFail", ()), "as asked");
    refused(class.create("initAndFail", 1), "takes 0 arguments");
    refused(class.send::<String>("newOne", ()), "not a string");
    assert_eq!(first.send::<i32>("initCount", ())?, 3);
    assert_eq!(alive(), 5);
    let weak = first.downgrade().clone();
    drop(all);
    assert_eq!((alive(), weak.upgrade().as_ref()), (1, Some(&first)));
    drop(first);
    assert_eq!((alive(), weak.upgrade()), (0, None));
    Ok(())
}

#[test]
fn safe_code_cannot_reach_what_no_check_covers() -> Result<()> {
    let object = root().create("init", ())?;
    for name in ["retain", "release", "autorelease", "dealloc", ".cxx_destruct"] {
        refused(object.send::<()>(name, ()), "left to the runtime");
        refused(class("Counting").method(name, |_, ()| Ok(())).register(), "left to the runtime");
    }
    refused(object.send::<Object>("performSelector:", Selector::named("release")?), "foreign");
    refused(object.send::<Object>("init", ()), "only by Class::create");
    refused(root().send::<Object>("alloc", ()), "foreign");
    refused(root().create("self", ()), "not an initializer");
    refused(object.hook("class").after(|_| Ok(())), "hook_unsafe");
    let pool = Class::named("NSAutoreleasePool")?;
    refused(pool.send::<Object>("new", ()), "foreign");
    refused(pool.create("init", ()), "foreign");
    refused(object.send::<Object>("description", ())?.share(), "foreign");
    refused(ClassBuilder::new("Pond", pool).register(), "allow_foreign");
    refused(class("NSDictionary").register(), "kept for Foundation");
    refused(class("Protocol").register(), "already");
    refused(class("Liar").method("class", |_, ()| Ok(root())).register(), "allow_foreign");
    refused(class("Liar").method("_tryRetain", |_, ()| Ok(true)).register(), "allow_foreign");
    refused(class("Liar").method("description", |_, ()| Ok(1.0)).register(), "the result");
    refused(class("Liar").method("add:", |_, ()| Ok(())).register(), "a colon for each");
    let twice = class("Liar").method("run", |_, ()| Ok(())).method("run", |_, ()| Ok(()));
    refused(twice.register(), "twice");
    refused(Class::named("Liar"), "no class named Liar");
    Ok(())
}

#[test]
fn a_refused_builder_drops_its_closures() {
    let token = Arc::new(());
    let (state, body) = (token.clone(), token.clone());
    let builder = ClassBuilder::with_state("Protocol", root(), move || state.clone());
    refused(
        builder.method("count", move |_, ()| Ok(Arc::strong_count(&body))).register(),
        "already",
    );
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn a_subclass_has_its_own_state_and_reaches_super() -> Result<()> {
    let base = ClassBuilder::with_state("Base", root(), || 40_i32)
        .method("value", |this, ()| Ok(**this))
        .register()?;
    let middle = ClassBuilder::with_state("Middle", base, || 2_u8)
        .method("value", |this, ()| Ok(this.send_super::<i32>("value", ())? + i32::from(**this)))
        .register()?;
    let object = ClassBuilder::new("Leaf", middle).register()?.create("init", ())?;
    assert_eq!(object.send::<i32>("value", ())?, 42);
    assert_eq!(
        (object.state(), object.state(), object.state::<f64>()),
        (Some(&40), Some(&2_u8), None)
    );
    refused(ClassBuilder::new("Odd", base).method("value", |_, ()| Ok(1.0)).register(), "is int");
    Ok(())
}

#[test]
fn a_bitwise_copy_gets_state_of_its_own() -> Result<()> {
    let (builder, alive) = counted("Copied");
    let original = builder.register()?.create("init", ())?;
    // SAFETY: the original is alive, and the copy is released once.
    unsafe {
        let copy = capi::object_copy(Some(original.as_raw()), 0);
        assert!(Object::retain(copy.unwrap())?.state::<Arc<()>>().is_some());
        assert_eq!(alive(), 2);
        capi::objc_release(copy);
    }
    assert_eq!(alive(), 1);
    Ok(())
}

#[test]
fn errors_and_panics_are_exceptions_to_a_c_caller() -> Result<()> {
    unsafe extern "C-unwind" fn send_panic(object: *mut c_void) {
        type Send = unsafe extern "C-unwind" fn(*mut c_void, capi::SEL);
        // SAFETY: the method takes and returns nothing.
        unsafe {
            let name = capi::sel_registerName(capi::text(c"panic"));
            std::mem::transmute::<capi::Imp, Send>(capi::objc_msgSend)(object, name)
        }
    }
    static THROWN: AtomicUsize = AtomicUsize::new(0);
    let class = class("Failing")
        .method("fail", |_, ()| Err::<(), _>(Error::new("Overdrawn", "by 5")))
        .method("panic", |_, ()| -> Result<()> { panic::resume_unwind(Box::new("oh")) })
        .method("relay", |this, ()| {
            let error = this.send::<()>("fail", ()).unwrap_err();
            THROWN.store(error.exception().unwrap().as_ptr().addr(), SeqCst);
            Err::<(), _>(error)
        })
        .register()?;
    let object = class.create("init", ())?;
    let error = object.send::<()>("relay", ()).unwrap_err();
    assert_eq!(error.to_string(), "Overdrawn: by 5");
    assert_eq!(error.exception().unwrap().as_ptr().addr(), THROWN.load(SeqCst));
    thread::spawn(move || assert!(error.exception().is_none())).join().unwrap();
    assert_eq!(object.send::<()>("panic", ()).unwrap_err().to_string(), "RustPanic: oh");
    // SAFETY: the function expects this object, and the exception is released once.
    unsafe {
        let thrown = capi::objrt_try(Some(send_panic), object.as_ptr());
        assert_eq!(Object::retain(thrown.unwrap())?.to_string(), "oh");
        capi::objc_release(thrown);
    }
    assert!(!thread::panicking());
    Ok(())
}

#[test]
fn a_panic_in_the_states_destructor_stays_there() -> Result<()> {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic::resume_unwind(Box::new(()));
        }
    }
    let object =
        ClassBuilder::with_state("Bomb", root(), || Bomb).register()?.create("init", ())?;
    assert!(object.state::<Bomb>().is_some());
    let weak = object.downgrade();
    drop(object);
    assert_eq!(weak.upgrade(), None);
    Ok(())
}

#[test]
fn a_forwarded_message_is_checked_against_its_target() -> Result<()> {
    let worker = class("Worker").method("double:", |_, it: i32| Ok(2 * it)).register()?;
    let worker = worker.create("init", ())?.share()?;
    let front = class("Front")
        .method("forwardingTargetForSelector:", move |_, name: Selector| {
            Ok(match name.to_string().as_str() {
                "length" => Some(worker.send::<Object>("description", ())?),
                _ => Some(Object::clone(&worker)),
            })
        })
        .register()?
        .create("init", ())?;
    assert_eq!(front.send::<i32>("double:", 21)?, 42);
    refused(front.send::<i32>("double:", 21.0), "is int, not double");
    refused(front.send::<usize>("length", ()), "foreign");
    refused(front.send::<()>("fly", ()), "unrecognized");
    // SAFETY: the method is in Rust.
    refused(unsafe { front.send_unsafe::<f32>("double:", 21) }, "is int, not float");
    Ok(())
}

#[test]
fn hooks_read_and_change_a_call() -> Result<()> {
    let class = class("Greeter")
        .method("greet:times:", |_, (name, times): (CString, usize)| {
            Ok(name.to_string_lossy().repeat(times))
        })
        .class_method("answer", |_, ()| Ok(41))
        .register()?;
    let (one, other) = (class.create("init", ())?, class.create("init", ())?);
    let greet = |object: &Object| object.send::<String>("greet:times:", (c"a", 2_usize));
    let before = one.hook("greet:times:").before(|call| {
        refused(call.argument::<u32>(1), "argument 1 of -[Greeter greet:times:]");
        refused(call.argument::<usize>(2), "has 2 arguments");
        refused(call.set_result(1), "the result");
        refused(call.call_original(), "only an instead");
        assert_eq!(call.receiver()?.class().to_string(), "Greeter");
        autoreleasepool(|| call.set_argument(0, CString::from(c"b")))
    })?;
    let instead = class.hook("greet:times:").instead(|call| {
        refused(autoreleasepool(|| call.call_original()), "pool");
        call.call_original()?;
        call.set_result(call.result::<String>()? + "!")
    })?;
    assert_eq!((greet(&one)?, greet(&other)?), ("bb!".into(), "aa!".into()));
    drop((before, instead));
    assert_eq!(greet(&one)?, "aa");

    let _veto = other.hook("greet:times:").before(|_| Err(Error::new("Denied", "no")))?;
    assert_eq!(greet(&other).unwrap_err().name(), "Denied");
    let _more = class.hook("+answer").after(|call| call.set_result(call.result::<i32>()? + 1))?;
    assert_eq!(class.send::<i32>("answer", ())?, 42);
    Ok(())
}

#[test]
fn a_hook_keeps_the_counts_of_an_initializer() -> Result<()> {
    let (builder, alive) = counted("Replaced");
    let class = builder.register()?;
    let spare = class.create("init", ())?.share()?;
    let expected = spare.downgrade();
    let hook = class.hook("init").instead(move |call| {
        call.call_original()?;
        call.set_result(&spare)
    })?;
    assert_eq!(Some(class.create("init", ())?), expected.upgrade());
    assert_eq!(alive(), 1);
    drop(hook);
    assert_eq!(alive(), 0);
    Ok(())
}

#[test]
fn a_dying_receiver_cannot_be_kept() -> Result<()> {
    let object = class("Mortal").register()?.create("init", ())?;
    let seen = Arc::new(Mutex::new(None));
    let reason = seen.clone();
    // SAFETY: the handler changes nothing.
    let _hook = unsafe { object.hook_unsafe("dealloc") }.before(move |call| {
        *reason.lock().unwrap() = call.receiver().err();
        Ok(())
    })?;
    drop(object);
    assert_eq!(seen.lock().unwrap().take().unwrap().reason(), "this Mortal is being deallocated");
    Ok(())
}

#[test]
fn a_handler_outlives_its_guard_until_its_calls_end() -> Result<()> {
    let class = class("Busy").method("run", |_, ()| Ok(())).register()?;
    let object = class.create("init", ())?.share()?;
    let barrier = Arc::new(Barrier::new(2));
    let inside = barrier.clone();
    let hook = class.hook("run").instead(move |call| {
        inside.wait();
        inside.wait();
        call.call_original()
    })?;
    let sender = object.clone();
    let sender = thread::spawn(move || sender.send::<()>("run", ()));
    barrier.wait();
    drop(hook);
    object.send::<()>("run", ())?;
    assert_eq!(Arc::strong_count(&barrier), 2);
    barrier.wait();
    sender.join().unwrap()?;
    assert_eq!(Arc::strong_count(&barrier), 1);

    let guard = Arc::new(Mutex::new(None));
    let own = guard.clone();
    *guard.lock().unwrap() = Some(object.hook("run").after(move |_| {
        own.lock().unwrap().take();
        assert_eq!(Arc::strong_count(&own), 2);
        Ok(())
    })?);
    object.send::<()>("run", ())?;
    assert_eq!(Arc::strong_count(&guard), 1);
    Ok(())
}
