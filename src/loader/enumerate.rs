//! `objc_enumerateClasses`.

use std::mem;

use super::Image;
use crate::abi::{Bool, Class, Imp, Text};
use crate::block::Block;
use crate::model::{Protocol, registry};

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
        let classes = registry::all().into_iter().filter(|&class| Image::of(class) == Some(image));
        for class in classes.filter(|&class| self.passes(class)) {
            // SAFETY: the API takes a block of type `void (^)(Class, BOOL *)`.
            unsafe { mem::transmute::<Imp, Visit>(block.invoke())(block, class, &mut stop) };
            if stop != 0 {
                break;
            }
        }
    }
}
