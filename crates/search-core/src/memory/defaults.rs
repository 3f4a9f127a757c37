//! `Default` for generic types whose parameters have none, which `derive` would require.

/// The fields that are only named get their own defaults.
macro_rules! impl_default {
    ([$($generics:tt)*] $type:ty { $($field:ident)* $(; $($given:ident: $value:expr),*)? }) => {
        impl<$($generics)*> Default for $type {
            #[inline]
            fn default() -> Self {
                Self { $($field: Default::default(),)* $($($given: $value),*)? }
            }
        }
    };
}

pub(crate) use impl_default;
