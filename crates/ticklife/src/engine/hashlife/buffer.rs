//! Lists that are filled anew for every batch.

use std::ops::{Deref, DerefMut};

/// A list whose length changes at no cost, because it never forgets or clears what it held.
#[derive(Default)]
pub(super) struct Buffer<T> {
    items: Vec<T>,
    length: usize,
}

impl<T: Copy + Default> Buffer<T> {
    /// The items up to the old length stay, and any others are arbitrary.
    #[inline(always)]
    pub fn set_len(&mut self, length: usize) -> &mut [T] {
        if self.items.len() < length {
            self.grow(length);
        }
        self.length = length;
        self
    }

    #[cold]
    fn grow(&mut self, length: usize) {
        self.items.resize(length, T::default());
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.length]
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.length]
    }
}
