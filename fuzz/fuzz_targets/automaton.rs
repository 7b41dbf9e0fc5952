use masume::life::{Automaton, Options};
use masume::{Form, read};

fn open(data: &[u8], form: Option<Form>, options: &Options) -> masume::Result<Automaton> {
    let reading = form.into_iter().fold(read::Options::new(), read::Options::from_);
    read::open(data, &reading.max_cells(1 << 14))?.start(options)
}

/// Any bytes give an error, or a pattern that steps, and reads back as itself once it is written.
pub fn check(data: &[u8], form: Form, options: Options) {
    let Ok(mut automaton) = open(data, Some(form), &options.max_memory(1)) else { return };
    if automaton.advance(1).is_err() {
        return;
    }
    let mut options = Options::new().max_memory(64);
    options.look_for_rules(None, Some(&std::env::temp_dir()));
    let written = if form == Form::Macrocell { form } else { Form::Rle };
    let Ok(write) = automaton.writer(written, true) else { return };
    let mut text = Vec::new();
    write(&mut text).unwrap();
    let facts = |of: &Automaton| (of.rule(), of.generation(), of.population(), of.extent());
    match open(&text, None, &options) {
        Ok(again) => assert_eq!(facts(&again), facts(&automaton)),
        // One step may take a pattern past a limit.
        Err(error) => assert!(
            ["limit", "past", "memory"].iter().any(|word| error.to_string().contains(word)),
            "{error}"
        ),
    }
}
