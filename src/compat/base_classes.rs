//! Tells Base's own classes from the program's. Base's code compares the real classes of its objects.

use crate::abi::Object;
use crate::loader::image::Image;

/// False if the program compiled the object's class, and each of its superclasses but the root.
pub fn is_bases(object: Object) -> bool {
    let class = object.class();
    let Some(root) = class.ancestry().last().filter(|&root| root != class) else { return true };
    // A class that was made at run time may be one of Base's, for key-value observing.
    let images = [Image::of(root), Some(Image::Dynamic)];
    class.ancestry().take_while(|&it| it != root).any(|it| images.contains(&Image::of(it)))
}
