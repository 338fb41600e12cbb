//! Any bytes are refused with an offset inside them, or are a type that C could lay out.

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

    let spans = encoding::split_method(input);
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
