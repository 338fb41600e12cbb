//! Any attribute string has a reading, and the C API gives back the attributes that it was given.

use std::ffi::CString;

use objrt::capi::*;
use objrt::encoding::property::{self, Attribute};

pub fn check(input: &[u8]) {
    let attributes = property::parse(input);
    assert!(
        attributes.iter().map(|it| it.name.len() + it.value.len()).sum::<usize>() <= input.len()
    );
    let written = property::format(&attributes);
    // Quotes have no escape, and a comma can hide in a type, so only plain strings must come back.
    if !input.iter().any(|byte| b"\"T".contains(byte)) {
        assert_eq!(property::parse(&written), attributes);
    }
    if !input.contains(&0) {
        through_a_class(&attributes, &written);
    }
}

fn through_a_class(attributes: &[Attribute], written: &[u8]) {
    let strings = |it: &Attribute| [it.name, it.value].map(|text| CString::new(text).unwrap());
    let owned: Vec<_> = attributes.iter().map(strings).collect();
    let name = Some(Text::new(c"FuzzedProperty"));
    // SAFETY: the strings outlive the calls, and the copied list is freed once.
    unsafe {
        let attribute = |[name, value]: &[CString; 2]| objc_property_attribute_t {
            name: Some(Text::borrow(name)),
            value: Some(Text::borrow(value)),
        };
        let given: Vec<_> = owned.iter().map(attribute).collect();
        let class = objc_allocateClassPair(None, name, 0);
        assert_eq!(class_addProperty(class, name, given.as_ptr(), given.len() as u32), YES);
        let added = class_getProperty(class, name);
        assert_eq!(property_getAttributes(added).unwrap().bytes(), written);

        let (expected, mut count) = (property::parse(written), 0);
        let list = property_copyAttributeList(added, Some(&mut count));
        assert_eq!(count as usize, expected.len());
        for (index, expected) in expected.iter().enumerate() {
            let found = &*list.add(index);
            assert_eq!(found.name.unwrap().bytes(), expected.name);
            assert_eq!(found.value.unwrap().bytes(), expected.value);
        }
        objc_free(list.cast());
        objc_disposeClassPair(class);
    }
}
