#![no_main]

mod automaton;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (folder, name) = (std::env::temp_dir(), format!("Fuzzed{}", std::process::id()));
    let file = folder.join(format!("{name}.rule"));
    std::fs::write(&file, data).unwrap();
    let mut options = masume::life::Options::new().rule(name);
    options.look_for_rules(None, Some(&folder));
    automaton::check(b"bo$2bo$3o!", masume::Form::Rle, options);
    std::fs::remove_file(file).unwrap();
});
