#![no_main]

mod automaton;
mod pattern;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    pattern::check(data, masume::text::Format::Rle);
    automaton::check(data, masume::read::Form::Rle, Default::default());
});
