//! `objc_enumerateClasses`.

use std::mem;

use super::{Image, image};
use crate::abi::{Bool, Class, ClassFlags, Imp, Text};
use crate::block::Block;
use crate::model::{Protocol, registry};
use crate::sys::{HASHER, Map};

/// [`Image::of`] reads through all of an image's symbols, so it is asked once for each path.
fn classes_of(image: Image) -> impl Iterator<Item = Class> {
    let mut by_path = Map::with_hasher(HASHER);
    registry::all().into_iter().filter(move |&class| {
        let is_compiled = class.is(ClassFlags::COMPILED);
        let path = is_compiled.then(|| image::path(class.metaclass().as_ptr().cast()));
        let key = path.map(|path| path.map(Text::as_ptr));
        *by_path.entry(key).or_insert_with(|| Image::of(class)) == Some(image)
    })
}

pub struct ClassFilter {
    pub prefix: Option<Text>,
    pub protocol: Option<Protocol>,
    pub superclass: Option<Class>,
}

impl ClassFilter {
    fn passes(&self, class: Class) -> bool {
        self.prefix.is_none_or(|prefix| class.name.bytes().starts_with(prefix.bytes()))
            && self.superclass.is_none_or(|above| class != above && class.inherits_from(above))
            && self
                .protocol
                .is_none_or(|protocol| class.ancestry().any(|c| c.conforms_to(protocol)))
    }

    pub fn enumerate(&self, image: Image, block: Block) {
        type Visit = unsafe extern "C-unwind" fn(Block, Class, &mut Bool);
        let mut stop = 0;
        for class in classes_of(image).filter(|&class| self.passes(class)) {
            // SAFETY: the API takes a block of type `void (^)(Class, BOOL *)`.
            unsafe { mem::transmute::<Imp, Visit>(block.invoke())(block, class, &mut stop) };
            if stop != 0 {
                break;
            }
        }
    }
}
