//! Vectors for the engines' large arrays, mapped straight from the system on Linux.
//!
//! That gains three things over the ordinary allocator. They get 2 MB pages, which are up to ten times faster to
//! touch for the first time and spare a random look-up its walk through the page tables. They grow without being
//! copied, whatever their alignment. And what they free goes back at once, so that a limit on memory holds.
#![allow(unsafe_code, reason = "an allocator")]

use std::alloc::{Layout, handle_alloc_error};
use std::ptr::NonNull;

use allocator_api2::alloc::{AllocError, Allocator, Global};
use allocator_api2::boxed::Box;
use bytemuck::Zeroable;

pub(crate) const HUGE_PAGE: usize = 2 << 20;

pub(crate) type BigVec<T> = allocator_api2::vec::Vec<T, Pages>;

pub(crate) fn empty<T>() -> BigVec<T> {
    BigVec::new_in(Pages)
}

/// `length` zeroes. Large numbers of them take no memory until they are touched.
pub(crate) fn zeroed<T: Zeroable>(length: usize) -> BigVec<T> {
    // SAFETY: all zeroes are a valid `T`, as it is `Zeroable`.
    unsafe { Box::<[T], _>::new_zeroed_slice_in(length, Pages).assume_init() }.into_vec()
}

/// Lengthens a vector to `length`, with zeroes that take no memory until they are touched.
pub(crate) fn extend_with_zeroes<T: Zeroable>(vector: &mut BigVec<T>, length: usize) {
    if vector.is_empty() {
        *vector = zeroed(length);
    } else if length > vector.len() {
        let (old, new) = (Layout::for_value(&vector[..]), Layout::array::<T>(length).expect("the items fit in memory"));
        let block = NonNull::from(Box::leak(std::mem::replace(vector, empty()).into_boxed_slice()));
        // SAFETY: the block came from `Pages` with the old layout, which is the smaller.
        let block = unsafe { Pages.grow_zeroed(block.cast(), old, new) }.unwrap_or_else(|_| handle_alloc_error(new));
        // SAFETY: the block has the layout of `length` items, which are the old ones and then valid zeroes.
        *vector = unsafe { BigVec::from_raw_parts_in(block.as_ptr().cast(), length, length, Pages) };
    }
}

/// Asks for huge pages for an ordinary vector that is about to be filled, where some interface demands one.
pub(crate) fn prefer_huge_pages<T>(vector: &Vec<T>) {
    let bytes = vector.capacity() * size_of::<T>();
    if bytes >= 2 * HUGE_PAGE {
        advise(vector.as_ptr().cast(), bytes, Advice::HugePages);
    }
}

/// Has the system provide the pages under these items now.
pub(crate) fn touch<T>(items: &[T]) {
    advise(items.as_ptr().cast(), size_of_val(items), Advice::Populate);
}

enum Advice {
    HugePages,
    Populate,
}

/// Only Linux takes advice, and Miri does not model it.
fn advise(start: *const u8, bytes: usize, advice: Advice) {
    #[cfg(all(target_os = "linux", not(miri)))]
    {
        let advice = if let Advice::HugePages = advice { libc::MADV_HUGEPAGE } else { libc::MADV_POPULATE_WRITE };
        let offset = start.addr() % 4096;
        // SAFETY: this advice changes neither the contents nor the validity of any memory, and may fail harmlessly.
        unsafe { libc::madvise(start.wrapping_sub(offset) as *mut _, bytes + offset, advice) };
    }
    let _ = (start, bytes, advice);
}

/// Starts fetching `items[index]` into the cache, so that several misses can overlap. Any index is harmless.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let start = items.as_ptr().wrapping_add(index).cast::<u8>();
    prefetch_line(start);
    // Other sizes may straddle two cache lines.
    if !size_of::<T>().is_power_of_two() {
        prefetch_line(start.wrapping_add(size_of::<T>() - 1));
    }
}

#[inline(always)]
fn prefetch_line(address: *const u8) {
    // SAFETY: a prefetch never faults and reads nothing, and every x86-64 processor has the instruction.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    // SAFETY: likewise for every 64-bit Arm processor.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Pages;

type Block = Result<NonNull<[u8]>, AllocError>;

#[cfg(not(target_os = "linux"))]
// SAFETY: every call is passed on to the global allocator.
unsafe impl Allocator for Pages {
    fn allocate(&self, layout: Layout) -> Block {
        Global.allocate(layout)
    }

    fn allocate_zeroed(&self, layout: Layout) -> Block {
        Global.allocate_zeroed(layout)
    }

    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        // SAFETY: the global allocator gave out the block.
        unsafe { Global.deallocate(block, layout) }
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use super::{Advice, AllocError, Allocator, Block, Global, HUGE_PAGE, Layout, NonNull, Pages, advise};

    const SMALLEST_MAPPING: usize = 128 << 10;
    /// An array's last page is half empty on average, and HashLife has two arrays for each level.
    const SMALLEST_ON_HUGE_PAGES: usize = 4 * HUGE_PAGE;

    /// The bytes that are mapped for a layout, or `None` if it is left to the global allocator.
    fn mapped(layout: Layout) -> Option<usize> {
        // Linux lines up a mapping with huge pages if its length is a multiple of theirs.
        let unit = if layout.size() >= SMALLEST_ON_HUGE_PAGES { HUGE_PAGE } else { SMALLEST_MAPPING };
        (layout.size() >= SMALLEST_MAPPING && layout.align() <= 4096).then(|| layout.size().next_multiple_of(unit))
    }

    fn adopt(mapping: *mut libc::c_void, bytes: usize, layout: Layout) -> Block {
        let start = NonNull::new(mapping.cast()).filter(|_| mapping != libc::MAP_FAILED).ok_or(AllocError)?;
        if bytes >= SMALLEST_ON_HUGE_PAGES {
            advise(mapping.cast(), bytes, Advice::HugePages);
        }
        mapping.expose_provenance();
        Ok(NonNull::slice_from_raw_parts(start, layout.size()))
    }

    /// A box's own pointer may reach only the bytes of its layout. This one may reach the whole mapping, as
    /// [`adopt`] has exposed it.
    fn whole_mapping(block: NonNull<u8>) -> *mut libc::c_void {
        std::ptr::with_exposed_provenance_mut(block.addr().get())
    }

    /// # Safety
    /// `block` came from [`Pages`] with the layout `old`.
    unsafe fn resize(block: NonNull<u8>, old: Layout, new: Layout) -> Block {
        if let (Some(old_bytes), Some(bytes)) = (mapped(old), mapped(new)) {
            // SAFETY: the block is a whole mapping of `old_bytes`, and the caller gives it up if this succeeds.
            return adopt(
                unsafe { libc::mremap(whole_mapping(block), old_bytes, bytes, libc::MREMAP_MAYMOVE) },
                bytes,
                new,
            );
        }
        let moved = Pages.allocate(new)?;
        // SAFETY: the two blocks are distinct, both hold the bytes copied, and the caller gives up the old one.
        unsafe {
            block.copy_to_nonoverlapping(moved.cast(), old.size().min(new.size()));
            Pages.deallocate(block, old);
        }
        Ok(moved)
    }

    // SAFETY: a block is either a private mapping, page-aligned and at least as long as asked, or the global
    // allocator's. Its layout alone says which, and that is exactly the layout asked for.
    unsafe impl Allocator for Pages {
        fn allocate(&self, layout: Layout) -> Block {
            let Some(bytes) = mapped(layout) else { return Global.allocate(layout) };
            let (access, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
            // SAFETY: a new anonymous mapping overlaps no memory in use.
            adopt(unsafe { libc::mmap(std::ptr::null_mut(), bytes, access, flags, -1, 0) }, bytes, layout)
        }

        fn allocate_zeroed(&self, layout: Layout) -> Block {
            if mapped(layout).is_some() { self.allocate(layout) } else { Global.allocate_zeroed(layout) }
        }

        unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
            // SAFETY: the block goes back to where `allocate` got it for this layout.
            unsafe {
                match mapped(layout) {
                    Some(bytes) => _ = libc::munmap(whole_mapping(block), bytes),
                    None => Global.deallocate(block, layout),
                }
            }
        }

        unsafe fn grow(&self, block: NonNull<u8>, old: Layout, new: Layout) -> Block {
            // SAFETY: the caller's promise is passed on.
            unsafe { resize(block, old, new) }
        }

        unsafe fn grow_zeroed(&self, block: NonNull<u8>, old: Layout, new: Layout) -> Block {
            // SAFETY: the caller's promise is passed on.
            let grown = unsafe { resize(block, old, new) }?;
            // New pages are zero already, but the end of an old mapping may have been used before it shrank.
            let dirty_end = mapped(new).map_or(new.size(), |_| mapped(old).unwrap_or(old.size()).min(new.size()));
            // SAFETY: these bytes are within the new block.
            unsafe { grown.cast::<u8>().add(old.size()).write_bytes(0, dirty_end - old.size()) };
            Ok(grown)
        }

        unsafe fn shrink(&self, block: NonNull<u8>, old: Layout, new: Layout) -> Block {
            // SAFETY: the caller's promise is passed on.
            unsafe { resize(block, old, new) }
        }
    }
}

/// `.ci/slow` runs these under Miri.
#[cfg(test)]
mod tests {
    use super::*;

    /// Miri would take minutes over every word.
    fn some_places(length: usize) -> impl Iterator<Item = usize> {
        (0..length).step_by(2039).chain(length.checked_sub(1))
    }

    #[test]
    fn a_vector_keeps_its_items_and_gains_zeroes_at_every_size() {
        // From the ordinary allocator to a small mapping and a huge one, back, and out again over what was used before.
        let mut vector = empty::<u64>();
        for length in [1, 900, 20_000, 20_001, 140_000, 1_200_000, 1_070_000, 1_080_000, 17_000, 30_000, 5, 0, 40_000] {
            let kept = vector.len().min(length);
            vector.truncate(kept);
            vector.shrink_to_fit();
            extend_with_zeroes(&mut vector, length);
            for place in some_places(length) {
                assert_eq!(vector[place], if place < kept { 0x0101_0101_0101_0101 } else { 0 }, "{place} of {length}");
                prefetch(&vector, 3 * place);
            }
            touch(&vector);
            bytemuck::cast_slice_mut(&mut vector).copy_from_slice(&vec![1u8; 8 * length]);
        }
    }
}
