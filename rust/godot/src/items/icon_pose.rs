use godot::prelude::*;

super::resource! {
    /// How an item's mesh is turned and framed in its icon.
    ///
    /// Share one pose between similar items, and their icons can be baked again together.
    NsIconPose {
        /// Turns the mesh before it is framed, in radians.
        #[export(range = (-180.0, 180.0, 0.1, or_greater, or_less, radians_as_degrees))]
        rotation: Vector3 => get_rotation, set_rotation,
        /// At 1 the outline just fits the icon.
        #[export(range = (0.1, 4.0, 0.01, or_greater))]
        #[init(val = 1.0)]
        zoom: f64 => get_zoom, set_zoom,
        /// Moves the picture by this fraction of the icon's size.
        #[export]
        offset: Vector2 => get_offset, set_offset,
        /// Mirrors the picture from left to right.
        #[export]
        flip_horizontal: bool => get_flip_horizontal, set_flip_horizontal,
    }
}
