//! Any text gives an error, or a rule that reads back as itself.
#![no_main]

mod automaton;

use masume::text::parse_rule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok((rule, _)) = parse_rule(text) {
        assert_eq!(parse_rule(&rule.to_string()).unwrap(), (rule, None));
    }
    let mut options = masume::life::Options::default();
    options.rule = Some(text.into());
    automaton::check(b"bo$2bo$3o!", masume::read::Form::Rle, options);
});
