//! Advice to the processor and the kernel. It changes speed and nothing else.
#![allow(unsafe_code)]

/// Starts loading `items[at]` into the processor's cache, without waiting. `at` may be out of range.
///
/// It is meant for [`StateSpace::prefetch`](crate::StateSpace::prefetch), and does nothing on
/// processors other than x86-64.
#[inline]
pub fn prefetch<T>(items: &[T], at: usize) {
    let address = items.as_ptr().wrapping_add(at);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and every x86-64 has SSE.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// `bytes`, rounded to a size that, with an allocator's header, fills whole huge pages. Linux
/// aligns such a block, so its huge pages survive when it grows and moves.
pub fn whole_huge_pages(bytes: usize) -> usize {
    const HUGE_PAGE: usize = 2 << 20;
    const HEADER: usize = 64;
    bytes.next_multiple_of(HUGE_PAGE) - HEADER
}

/// Asks for huge pages under a large buffer, which spares most page faults and TLB misses.
pub fn use_huge_pages<T>(buffer: &Vec<T>) {
    #[cfg(target_os = "linux")]
    {
        const PAGE: usize = 4096;
        let start = buffer.as_ptr().cast::<u8>();
        // Advising whole pages keeps the allocator's mapping in one piece, so it can grow in place.
        let lead = start.addr() % PAGE;
        let length = lead + buffer.capacity() * size_of::<T>();
        // SAFETY: this advice changes no contents and no permissions, and a bad range is only an
        // error code.
        unsafe {
            libc::madvise(start.wrapping_sub(lead).cast_mut().cast(), length, libc::MADV_HUGEPAGE)
        };
    }
    #[cfg(not(target_os = "linux"))]
    let _ = buffer;
}
