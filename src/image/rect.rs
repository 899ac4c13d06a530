//! Rectangles with integer coordinates.

/// The pixels with `x0 <= x < x1` and `y0 <= y < y1`. As everywhere in OpenGL, y points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub x0: i32,
    pub y0: i32,
    pub x1: i32,
    pub y1: i32,
}

impl Rect {
    #[inline]
    pub fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x0: x, y0: y, x1: x.saturating_add(width), y1: y.saturating_add(height) }
    }

    #[inline]
    pub fn of_size(width: usize, height: usize) -> Self {
        Self::new(0, 0, width as i32, height as i32)
    }

    #[inline]
    pub fn intersect(self, other: Self) -> Self {
        Self {
            x0: self.x0.max(other.x0),
            y0: self.y0.max(other.y0),
            x1: self.x1.min(other.x1),
            y1: self.y1.min(other.y1),
        }
    }

    /// Returns the bounding box of `self` and `other`.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            x0: self.x0.min(other.x0),
            y0: self.y0.min(other.y0),
            x1: self.x1.max(other.x1),
            y1: self.y1.max(other.y1),
        }
    }

    /// Returns the translated rectangle, with saturating arithmetic.
    #[inline]
    pub fn translate(self, [dx, dy]: [i32; 2]) -> Self {
        let Self { x0, y0, x1, y1 } = self;
        Self {
            x0: x0.saturating_add(dx),
            y0: y0.saturating_add(dy),
            x1: x1.saturating_add(dx),
            y1: y1.saturating_add(dy),
        }
    }

    #[inline]
    pub fn area(self) -> usize {
        self.width().saturating_mul(self.height())
    }

    #[inline]
    pub fn scale_by(self, factor: i32) -> Self {
        Self { x0: self.x0 * factor, y0: self.y0 * factor, x1: self.x1 * factor, y1: self.y1 * factor }
    }

    /// Returns this rectangle in coordinates whose origin is the first pixel of `other`.
    #[inline]
    pub fn relative_to(self, other: Self) -> Self {
        Self { x0: self.x0 - other.x0, y0: self.y0 - other.y0, x1: self.x1 - other.x0, y1: self.y1 - other.y0 }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.x0 >= self.x1 || self.y0 >= self.y1
    }

    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self.intersect(other) == other
    }

    #[inline]
    pub fn width(self) -> usize {
        self.x1.saturating_sub(self.x0).max(0) as usize
    }

    #[inline]
    pub fn height(self) -> usize {
        self.y1.saturating_sub(self.y0).max(0) as usize
    }
}
