//! A class, messages, a block, an exception and a weak reference, all through the objc2 crate.
//! docs/languages.md has the commands that build it.

use std::cell::{Cell, RefCell};
use std::ffi::CStr;
use std::panic::AssertUnwindSafe;
use std::ptr::null;

use block2::{DynBlock, RcBlock};
use objc2::rc::{Retained, Weak, autoreleasepool};
use objc2::runtime::{NSObject, NSObjectProtocol};
use objc2::{AnyThread, ClassType, DefinedClass, class, define_class, exception, msg_send};

type Observer = dyn Fn(i64);

#[derive(Default)]
struct State {
    balance: Cell<i64>,
    observer: RefCell<Option<RcBlock<Observer>>>,
}

define_class!(
    // SAFETY: NSObject asks nothing of a subclass, and Account does not implement Drop.
    #[unsafe(super(NSObject))]
    #[name = "Account"]
    #[ivars = State]
    struct Account;

    impl Account {
        #[unsafe(method(setObserver:))]
        fn set_observer(&self, observer: &DynBlock<Observer>) {
            self.ivars().observer.replace(Some(observer.copy()));
        }

        #[unsafe(method(add:))]
        fn add(&self, amount: i64) -> i64 {
            let State { balance, observer } = self.ivars();
            if balance.get() + amount < 0 {
                raise(c"Overdrawn", c"the balance is too low");
            }
            balance.set(balance.get() + amount);
            observer.borrow().iter().for_each(|observer| observer.call((amount,)));
            balance.get()
        }
    }

    unsafe impl NSObjectProtocol for Account {}
);

fn raise(name: &CStr, reason: &CStr) {
    // SAFETY: these are the types of the three methods.
    unsafe {
        let [name, reason]: [Retained<NSObject>; 2] = [name, reason]
            .map(|text| msg_send![class!(NSString), stringWithUTF8String: text.as_ptr()]);
        let exception: Retained<NSObject> = msg_send![
            class!(NSException), exceptionWithName: &*name, reason: &*reason, userInfo: null::<NSObject>()
        ];
        msg_send![&exception, raise]
    }
}

fn main() {
    let weak = autoreleasepool(|_| {
        let account = Account::alloc().set_ivars(State::default());
        // SAFETY: this is the type of NSObject's `init`.
        let account: Retained<Account> = unsafe { msg_send![super(account), init] };
        println!("an NSObject: {}", account.isKindOfClass(NSObject::class()));
        println!("description: {:?}", **account);

        let currency = String::from("EUR");
        let observer = RcBlock::new(move |amount: i64| println!("observed: {amount} {currency}"));
        // SAFETY: these are the types of the methods above.
        let add = |amount: i64| -> i64 { unsafe { msg_send![&account, add: amount] } };
        // SAFETY: the method takes such a block.
        let () = unsafe { msg_send![&account, setObserver: &*observer] };
        drop(observer);
        println!("balance: {}", add(30));

        if let Err(Some(thrown)) = exception::catch(AssertUnwindSafe(|| add(-50))) {
            println!("caught: {thrown}");
        }

        let weak = Weak::from_retained(&account);
        println!("alive while retained: {}", weak.load().is_some());
        weak
    });
    println!("alive afterwards: {}", weak.load().is_some());
}
