//! Any bytes are refused with an offset inside them, or are a type that C could lay out.

use std::ffi::CString;

use objrt::capi::{Text, objc_alignof_type, objc_sizeof_type, objc_skip_typespec};
use objrt::encoding::{self, Kind, Type};

pub fn check(input: &[u8]) {
    match encoding::parse_type(input) {
        Ok((ty, length)) => {
            assert!((1..=input.len()).contains(&length));
            assert!(ty.same_layout(&ty) || ty.kind == Kind::Unknown);
            is_well_laid_out(&ty);
        }
        Err(error) => assert!(error.offset <= input.len()),
    }

    is_measured_as_parsed(input);

    let spans = encoding::split_method(input);
    for span in spans.iter().filter(|span| !span.is_empty()) {
        assert!(encoding::parse_type(&input[span.start..]).is_ok_and(|it| it.1 == span.len()));
    }
    assert!(spans.windows(2).all(|pair| pair[0].end <= pair[1].start));
    assert!(spans.last().is_none_or(|span| span.end <= input.len()));
    assert!(encoding::plain_method_types(input).len() <= input.len());
    match encoding::parse_method(input) {
        Ok(method) => {
            let parameters = [&method.result].into_iter().chain(&method.arguments);
            assert!(parameters.map(|parameter| &parameter.span).eq(&spans));
        }
        Err(error) => assert!(error.offset <= input.len()),
    }
}

/// GCC's functions read most types without the parser. They allow a name in front, and their `l` is
/// another type.
fn is_measured_as_parsed(input: &[u8]) {
    let is_read_alike = input.len() <= encoding::MAX_LENGTH
        && !input.starts_with(b"\"")
        && !input.iter().any(|byte| matches!(byte, b'l' | b'L'));
    let Some(text) = CString::new(input).ok().filter(|_| is_read_alike) else { return };
    let (layout, length) = match encoding::parse_type(input) {
        Ok((ty, length)) if ty.kind == Kind::Void => ((1, 1), length),
        Ok((ty, length)) if ty.kind == Kind::Unknown || ty.size > i32::MAX as usize => {
            ((0, 0), length)
        }
        Ok((ty, length)) => ((ty.size, ty.align), length),
        Err(_) => ((0, 0), input.len()),
    };
    // SAFETY: the text outlives the calls, and what they give back.
    unsafe {
        let types = Some(Text::borrow(&text));
        assert_eq!((objc_sizeof_type(types) as usize, objc_alignof_type(types) as usize), layout);
        assert_eq!(objc_skip_typespec(types).unwrap().bytes(), &input[length..]);
    }
}

fn is_well_laid_out(ty: &Type) {
    if matches!(ty.kind, Kind::Unknown | Kind::Void) {
        return;
    }
    assert!(ty.align.is_power_of_two() && ty.size.is_multiple_of(ty.align));
    match &ty.kind {
        Kind::Struct(fields) | Kind::Union(fields) => {
            for field in fields {
                is_well_laid_out(&field.ty);
                assert!(field.offset.is_multiple_of(field.ty.align));
                let bytes = match field.ty.kind {
                    Kind::BitField { shift, width } => (shift + width).div_ceil(8),
                    _ => field.ty.size,
                };
                assert!(field.offset + bytes <= ty.size);
            }
        }
        Kind::Array { element, count } => {
            is_well_laid_out(element);
            assert_eq!(element.size.checked_mul(*count), Some(ty.size));
        }
        _ => {}
    }
}
