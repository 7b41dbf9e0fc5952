#![no_main]

mod pattern;

libfuzzer_sys::fuzz_target!(|data: &[u8]| pattern::check(data, masume::text::Format::Cells));
