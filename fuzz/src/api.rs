//! Any sequence of calls that makes, changes, hooks and destroys classes and objects agrees with a
//! plain model of them. Each step is three bytes: what to do, and two numbers that say to what.

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::rc::Rc;
use std::{iter, mem, ptr};

use objrt::capi::*;

const SLOTS: usize = 4;
const CLASS_NAMES: [&CStr; SLOTS] = [c"FuzzA", c"FuzzB", c"FuzzC", c"FuzzD"];
const SELECTORS: [&CStr; SLOTS] = [c"fuzzA", c"fuzzB", c"fuzzC", c"fuzzD"];
const BODIES: [Body; SLOTS] = [body::<0>, body::<1>, body::<2>, body::<3>];

type Body = unsafe extern "C-unwind" fn(id, SEL) -> usize;

extern "C-unwind" fn body<const N: usize>(_: id, _: SEL) -> usize {
    N
}

struct ModelClass {
    handle: Class,
    parent: Option<usize>,
    /// For each selector, the index of its body.
    methods: [Option<usize>; SLOTS],
}

struct ModelObject {
    handle: id,
    class: usize,
    /// A weak variable that watches its associated value.
    watcher: Box<id>,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Class(usize),
    Object(usize),
}

struct ModelHook {
    token: u64,
    target: Target,
    selector: usize,
    /// The runtime has the other share until it releases the hook.
    runs: Rc<Cell<usize>>,
}

#[derive(Default)]
struct Model {
    classes: [Option<ModelClass>; SLOTS],
    objects: [Option<ModelObject>; SLOTS],
    hooks: Vec<ModelHook>,
    /// Each variable, and what it should hold.
    weak: [(Box<id>, id); SLOTS],
}

pub fn check(input: &[u8]) {
    let mut model = Model::default();
    // SAFETY: the model passes only live handles, and disposes of no class that has instances.
    unsafe {
        for step in input.chunks_exact(3) {
            let (a, b) = (usize::from(step[1]), usize::from(step[2]));
            model.step(step[0], a % SLOTS, b % SLOTS, b / SLOTS % SLOTS);
        }
        (0..SLOTS).for_each(|slot| _ = model.release(slot));
        (0..SLOTS * SLOTS).for_each(|slot| _ = model.dispose(slot % SLOTS));
    }
    assert!(model.hooks.is_empty() && model.classes.iter().all(Option::is_none));
}

fn text(text: &'static CStr) -> CText {
    Some(Text::new(text))
}

unsafe fn selector(index: usize) -> SEL {
    // SAFETY: the name is a C string.
    unsafe { sel_registerName(text(SELECTORS[index])) }
}

unsafe extern "C-unwind" fn count_run(info: *mut aspect_info_t, runs: *mut c_void) {
    // SAFETY: the context is a share of the hook's counter.
    unsafe {
        (*runs.cast::<Cell<usize>>()).update(|runs| runs + 1);
        aspect_invokeOriginal(info);
    }
}

unsafe extern "C-unwind" fn drop_share(runs: *mut c_void) {
    // SAFETY: as above.
    drop(unsafe { Rc::from_raw(runs.cast::<Cell<usize>>()) });
}

// A step gives nothing if what it needs is not there.
#[allow(unsafe_op_in_unsafe_fn)]
impl Model {
    unsafe fn step(&mut self, action: u8, a: usize, b: usize, c: usize) -> Option<()> {
        match action % 20 {
            0 | 1 => self.make_class(a, b),
            2 => self.dispose(a),
            3 | 4 => self.replace_method(a, b, c),
            5 => self.exchange(a, b, c),
            6 => self.move_class(a, b),
            7 | 8 => self.make_object(a, b),
            9 => self.release(a),
            10 => self.set_class(a, b),
            11 => self.hook(Target::Class(a), b, c),
            12 => self.hook(Target::Object(a), b, c),
            13 => self.unhook(a * SLOTS + b),
            14 => self.associate(a),
            15 => self.store_weak(a, b),
            _ => self.send(a, b),
        }
    }

    fn class(&self, slot: usize) -> Option<&ModelClass> {
        self.classes[slot].as_ref()
    }

    fn ancestry(&self, class: usize) -> impl Iterator<Item = usize> {
        iter::successors(Some(class), |&class| self.class(class)?.parent)
    }

    /// The class that has the method, and its body.
    fn find(&self, class: usize, name: usize) -> Option<(usize, usize)> {
        self.ancestry(class).find_map(|owner| Some((owner, self.class(owner)?.methods[name]?)))
    }

    unsafe fn make_class(&mut self, slot: usize, parent: usize) -> Option<()> {
        let above = self.class(parent).map(|class| class.handle);
        let superclass = above.unwrap_or(objc_getClass(text(c"NSObject")));
        let handle = objc_allocateClassPair(superclass, text(CLASS_NAMES[slot]), 0);
        assert_eq!(handle.is_some(), self.class(slot).is_none());
        objc_registerClassPair(Some(handle?));
        let parent = above.map(|_| parent);
        self.classes[slot] = Some(ModelClass { handle, parent, methods: [None; SLOTS] });
        Some(())
    }

    unsafe fn dispose(&mut self, slot: usize) -> Option<()> {
        let is_unused = self.objects.iter().flatten().all(|object| object.class != slot);
        objc_disposeClassPair(self.class(slot).filter(|_| is_unused)?.handle);
        let has_subclass = self.classes.iter().flatten().any(|class| class.parent == Some(slot));
        assert_eq!(objc_getClass(text(CLASS_NAMES[slot])).is_some(), has_subclass);
        self.classes[slot].take_if(|_| !has_subclass)?;
        self.hooks_end(|hook| hook.target == Target::Class(slot))
    }

    unsafe fn replace_method(&mut self, class: usize, name: usize, body: usize) -> Option<()> {
        let class = self.classes[class].as_mut()?;
        let imp = mem::transmute::<Body, IMP>(BODIES[body]);
        let old = class_replaceMethod(class.handle, selector(name), imp, text(c"Q@:"));
        let old = mem::transmute::<IMP, Option<Body>>(old).map(|old| old(None, None));
        assert_eq!(old, class.methods[name].replace(body));
        Some(())
    }

    unsafe fn exchange(&mut self, class: usize, first: usize, second: usize) -> Option<()> {
        let (one, other) = (self.find(class, first)?, self.find(class, second)?);
        let handle = self.class(class)?.handle;
        let method = |name| class_getInstanceMethod(handle, selector(name));
        method_exchangeImplementations(method(first), method(second));
        self.classes[one.0].as_mut()?.methods[first] = Some(other.1);
        self.classes[other.0].as_mut()?.methods[second] = Some(one.1);
        Some(())
    }

    unsafe fn move_class(&mut self, class: usize, parent: usize) -> Option<()> {
        let old = class_setSuperclass(self.class(class)?.handle, self.class(parent)?.handle);
        assert_eq!(old.is_none(), self.ancestry(parent).any(|above| above == class));
        self.classes[class].as_mut()?.parent = Some(old.map(|_| parent)?);
        Some(())
    }

    unsafe fn make_object(&mut self, slot: usize, class: usize) -> Option<()> {
        let handle = class_createInstance(self.class(class)?.handle, 0);
        self.release(slot);
        self.objects[slot] = Some(ModelObject { handle, class, watcher: Box::new(None) });
        Some(())
    }

    unsafe fn release(&mut self, slot: usize) -> Option<()> {
        let object = self.objects[slot].take()?;
        objc_release(object.handle);
        assert!(object.watcher.is_none());
        for (variable, expected) in &mut self.weak {
            expected.take_if(|held| Some(*held) == object.handle);
            assert!(**variable == *expected);
        }
        self.hooks_end(|hook| hook.target == Target::Object(slot))
    }

    unsafe fn set_class(&mut self, slot: usize, class: usize) -> Option<()> {
        let (handle, object) = (self.class(class)?.handle?, self.objects[slot].as_mut()?);
        assert!(!object_setClass(object.handle, handle.as_ptr()).is_null());
        object.class = class;
        Some(())
    }

    unsafe fn hook(&mut self, target: Target, name: usize, position: usize) -> Option<()> {
        let (class, object) = match target {
            Target::Class(class) => (class, None),
            Target::Object(slot) => self.objects[slot].as_ref().map(|it| (it.class, it.handle))?,
        };
        let (handle, sel, runs) =
            (self.class(class)?.handle, selector(name), Rc::new(Cell::new(0)));
        let options = (position as u32 % 3) | AspectOptionAllowHierarchy;
        let share = Rc::into_raw(Rc::clone(&runs)).cast_mut().cast();
        let token = if object.is_some() {
            aspect_hookObject(object, sel, options, Some(count_run), share, Some(drop_share), None)
        } else {
            aspect_hookClass(handle, sel, options, Some(count_run), share, Some(drop_share), None)
        };
        assert_eq!(token != 0, self.find(class, name).is_some());
        match token {
            0 => drop_share(share),
            _ => self.hooks.push(ModelHook { token, target, selector: name, runs }),
        }
        Some(())
    }

    unsafe fn unhook(&mut self, index: usize) -> Option<()> {
        let token = self.hooks[index.checked_rem(self.hooks.len())?].token;
        assert_eq!([aspect_remove(token, None), aspect_remove(token, None)], [YES, NO]);
        self.hooks_end(|hook| hook.token == token)
    }

    unsafe fn hooks_end(&mut self, has_ended: impl Fn(&ModelHook) -> bool) -> Option<()> {
        for hook in &self.hooks {
            assert_eq!(aspect_isInstalled(hook.token) == NO, has_ended(hook));
            assert_eq!(Rc::strong_count(&hook.runs) == 1, has_ended(hook));
        }
        self.hooks.retain(|hook| !has_ended(hook));
        Some(())
    }

    unsafe fn associate(&mut self, slot: usize) -> Option<()> {
        let (object, key) = (self.objects[slot].as_mut()?, ptr::null());
        assert!(objc_getAssociatedObject(object.handle, key) == *object.watcher);
        let value = class_createInstance(objc_getClass(text(c"NSObject")), 0);
        objc_setAssociatedObject(object.handle, key, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
        assert!(object.watcher.is_none());
        objc_release(objc_storeWeak(&mut *object.watcher, value));
        Some(())
    }

    unsafe fn store_weak(&mut self, variable: usize, slot: usize) -> Option<()> {
        let (variable, expected) = &mut self.weak[variable];
        let loaded = objc_loadWeakRetained(&mut **variable);
        assert!(loaded == *expected);
        objc_release(loaded);
        *expected = self.objects[slot].as_ref().and_then(|object| object.handle);
        assert!(objc_storeWeak(&mut **variable, *expected) == *expected);
        Some(())
    }

    unsafe fn send(&mut self, slot: usize, name: usize) -> Option<()> {
        let object = self.objects[slot].as_ref()?;
        let found = self.find(object.class, name);
        let responds = class_respondsToSelector(object_getClass(object.handle), selector(name));
        assert_eq!(responds == YES, found.is_some());
        let (owner, body) = found?;
        let send = mem::transmute::<Imp, Body>(objc_msgSend);
        assert_eq!(send(object.handle, selector(name)), body);

        // Dispatch reaches each class up to the one that has the method.
        let passed = self.ancestry(object.class).take_while(|&class| class != owner);
        let reached: Vec<_> = passed.chain([owner]).map(Target::Class).collect();
        for hook in &self.hooks {
            let is_reached = hook.target == Target::Object(slot) || reached.contains(&hook.target);
            assert_eq!(hook.runs.take(), usize::from(is_reached && hook.selector == name));
        }
        Some(())
    }
}
