//! Defines a class in Rust, sends it a struct, hooks it, and survives an unknown selector.

#![forbid(unsafe_code)]

use objrt::typed::{Class, ClassBuilder, Result, structure};

structure! {
    struct Size { width: f64, height: f64 }
}

fn main() -> Result<()> {
    let class = ClassBuilder::new("Surveyor", Class::named("NSObject")?)
        .method("areaOf:", |_, size: Size| Ok(size.width * size.height))
        .register()?;
    let surveyor = class.create("init", ())?;
    let area = || surveyor.send::<f64>("areaOf:", Size { width: 3.0, height: 4.0 });
    println!("area: {}", area()?);

    let hook = class.hook("areaOf:").after(|call| call.set_result(2.0 * call.result::<f64>()?))?;
    println!("hooked: {}", area()?);
    drop(hook);
    println!("unhooked: {}", area()?);

    if let Err(error) = surveyor.send::<()>("fly", ()) {
        println!("error: {}", error.reason());
    }
    Ok(())
}
