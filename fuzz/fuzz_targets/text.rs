#![no_main]

mod grid;

libfuzzer_sys::fuzz_target!(|data: &[u8]| grid::check(data, Some(masume::Form::Text)));
