//! `objrt::typed` on GNUstep Base's own classes.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

use objrt::typed::*;

structure! {
    #[derive(Debug, PartialEq)]
    struct NSRange { location: usize, length: usize }

    #[derive(Debug, PartialEq)]
    struct Pair { first: f64, second: f64 }

    #[derive(Debug, PartialEq)]
    struct NSRect { origin: Pair, size: Pair }
}

fn trusted(class: &str, methods: &[&str]) -> Result<Class> {
    let class = Class::named(class)?;
    // SAFETY: every method that this file names only takes and returns values, and retains any
    // object that it keeps.
    unsafe { class.trust(methods) }?;
    Ok(class)
}

fn strings_and_structs() -> Result<()> {
    trusted(
        "NSString",
        &["initWithString:", "rangeOfString:", "substringWithRange:", "hasPrefix:"],
    )?;
    let text =
        trusted("NSMutableString", &["appendString:"])?.create("initWithString:", "naïve")?;
    text.send::<()>("appendString:", " ☃ café")?;
    let range = text.send::<NSRange>("rangeOfString:", "café")?;
    assert_eq!(range, NSRange { location: 8, length: 4 });
    assert_eq!(text.send::<String>("substringWithRange:", range)?, "café");
    assert!(text.send::<bool>("hasPrefix:", "na")?);
    assert!(text.send::<Pair>("rangeOfString:", "café").is_err());
    let error = text.send::<String>("substringWithRange:", NSRange { length: 99, ..range });
    assert_eq!(error.unwrap_err().name(), "NSRangeException");

    let pair = Pair { first: 1.0, second: 2.0 };
    let rect = NSRect { origin: pair, size: pair };
    let values = trusted("NSValue", &["+valueWithRect:", "rectValue"])?;
    assert_eq!(
        values.send::<Object>("valueWithRect:", rect)?.send::<NSRect>("rectValue", ())?,
        rect
    );
    Ok(())
}

fn base_calls_rust() -> Result<()> {
    let token = Arc::new(());
    let held = token.clone();
    let state = move || (AtomicUsize::new(0), held.clone());
    let class = ClassBuilder::with_state("Card", Class::named("NSObject")?, state)
        .method("rank", |this, ()| Ok(this.0.load(SeqCst)))
        .method("setRank:", |this, rank: usize| Ok(this.0.store(rank, SeqCst)))
        .method("description", |this, ()| Ok(format!("card{}", this.0.load(SeqCst))))
        .method("compare:", |this, other: Object| {
            Ok(this.0.load(SeqCst).cmp(&other.send("rank", ())?) as isize)
        })
        .method("tear", |_, ()| Err::<(), _>(Error::new("Torn", "in half")))
        .register()?;
    let methods = ["init", "addObject:", "objectAtIndex:", "componentsJoinedByString:"];
    let array = trusted("NSMutableArray", &methods)?.create("init", ())?;
    for rank in [3_usize, 1, 2] {
        let card = class.create("init", ())?;
        card.send::<()>("setRank:", rank)?;
        array.send::<()>("addObject:", card)?;
    }
    // SAFETY: the cards have these methods, with the types that Base expects, and that key.
    autoreleasepool(|| unsafe {
        array.send_unsafe::<()>("sortUsingSelector:", Selector::named("compare:")?)?;
        let torn = array.send_unsafe::<()>("makeObjectsPerformSelector:", Selector::named("tear")?);
        assert_eq!(torn.unwrap_err().to_string(), "Torn: in half");
        assert_eq!(array.send_unsafe::<Object>("valueForKey:", "rank")?.to_string(), "(1, 2, 3)");
        Ok::<(), Error>(())
    })?;
    assert_eq!(array.send::<String>("componentsJoinedByString:", " ")?, "card1 card2 card3");
    let error = array.send::<Object>("objectAtIndex:", 3_usize).unwrap_err();
    assert_eq!(error.name(), "NSRangeException");
    assert!(error.reason().contains("out of range"), "{error}");

    let card = array.send::<Object>("objectAtIndex:", 0_usize)?.share()?;
    let weak = card.downgrade();
    let _hook = card.hook("rank").after(|call| call.set_result(call.result::<usize>()? + 10))?;
    assert_eq!(thread::spawn(move || card.send::<usize>("rank", ())).join().unwrap()?, 11);
    assert_eq!(Arc::strong_count(&token), 5);
    drop((array, error));
    assert_eq!((weak.upgrade(), Arc::strong_count(&token)), (None, 2));
    Ok(())
}

fn foreign_hooks_and_subclasses() -> Result<()> {
    let array = Class::named("NSMutableArray")?.create("init", ())?;
    let added = Arc::new(Mutex::new(Vec::new()));
    let log = added.clone();
    // SAFETY: the handler only reads an object that the caller holds.
    let hook = unsafe { array.hook_unsafe("addObject:") }.before(move |call| {
        log.lock().unwrap().push(call.argument::<String>(0)?);
        Ok(())
    })?;
    array.send::<()>("addObject:", "seen")?;
    drop(hook);
    array.send::<()>("addObject:", "unseen")?;
    assert_eq!(*added.lock().unwrap(), ["seen"]);

    let enumerators = trusted("NSEnumerator", &["init", "allObjects"])?;
    let builder = ClassBuilder::with_state("Countdown", enumerators, || AtomicUsize::new(3));
    // SAFETY: an enumerator may give any objects.
    let class = unsafe { builder.allow_foreign() }
        .method("nextObject", |this, ()| {
            let left = this.fetch_update(SeqCst, SeqCst, |left| left.checked_sub(1));
            Ok(left.ok().map(|left| left.to_string()))
        })
        .register()?;
    let all = class.create("init", ())?.send::<Object>("allObjects", ())?;
    assert_eq!(all.to_string(), "(3, 2, 1)");
    Ok(())
}

fn a_proxy_is_checked_against_its_signature() -> Result<()> {
    let array = Class::named("NSMutableArray")?.create("init", ())?;
    // SAFETY: the array outlives the manager, which sends it a message that it has.
    unsafe {
        let manager = Class::named("NSUndoManager")?.send_unsafe::<Object>("new", ())?;
        manager.send_unsafe::<()>("setGroupsByEvent:", false)?;
        manager.send_unsafe::<()>("beginUndoGrouping", ())?;
        let proxy = manager.send_unsafe::<Object>("prepareWithInvocationTarget:", &array)?;
        assert!(proxy.send::<()>("addObject:", "undone").is_err());
        let error = proxy.send_unsafe::<()>("addObject:", 1.5).unwrap_err();
        assert!(error.reason().ends_with("is id, not double"), "{error}");
        proxy.send_unsafe::<()>("addObject:", "undone")?;
        manager.send_unsafe::<()>("endUndoGrouping", ())?;
        manager.send_unsafe::<()>("undo", ())?;

        let mut first: *mut c_void = ptr::null_mut();
        let range = NSRange { location: 0, length: 1 };
        array.send_unsafe::<()>("getObjects:range:", (&raw mut first, range))?;
        assert_eq!(first, array.send::<Object>("objectAtIndex:", 0_usize)?.as_ptr());
    }
    assert_eq!(array.to_string(), "(undone)");
    Ok(())
}

fn main() -> Result<()> {
    strings_and_structs()?;
    base_calls_rust()?;
    foreign_hooks_and_subclasses()?;
    autoreleasepool(a_proxy_is_checked_against_its_signature)
}
