//! The commands that README.md and the pages in docs/ show.
//!
//! A `console` block is run, and must print what the page says. Every other command must get past
//! the argument parser.

use super::everywhere::in_a_shell;
use super::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The code on one Markdown page.
#[derive(Default)]
struct Page {
    name: String,
    /// The language and the text of each fenced block.
    blocks: Vec<(String, String)>,
    /// The inline code.
    spans: Vec<String>,
}

impl Page {
    fn parse(name: &str, markdown: &str) -> Page {
        let mut page = Page { name: name.into(), ..Page::default() };
        let mut prose = String::new();
        let mut lines = markdown.lines();
        while let Some(line) = lines.next() {
            if let Some(language) = line.trim_start().strip_prefix("```") {
                let inside = lines.by_ref().take_while(|line| line.trim() != "```");
                page.blocks.push((language.into(), inside.collect::<Vec<_>>().join("\n")));
            } else {
                prose.extend([line, " "]);
            }
        }
        assert!(prose.matches('`').count().is_multiple_of(2), "{name} has an unpaired backtick");
        // A table needs a backslash before each pipe, even in code.
        let spans = prose.split('`').skip(1).step_by(2);
        page.spans = spans.map(|span| span.replace("\\|", "|")).collect();
        page
    }

    fn blocks_in<'a>(&'a self, languages: &'a [&str]) -> impl Iterator<Item = &'a str> {
        let blocks = self.blocks.iter();
        blocks
            .filter(|(language, _)| languages.contains(&language.as_str()))
            .map(|(_, text)| &**text)
    }

    /// The words of each command that is shown without its output.
    fn commands(&self) -> Vec<Vec<String>> {
        let blocks = self.blocks_in(&["sh", "bash", "text", ""]);
        let scripts = blocks.map(|text| text.replace("\\\n", " ")).chain(self.spans.clone());
        scripts
            .flat_map(|script| script.lines().flat_map(commands_in).collect::<Vec<_>>())
            .collect()
    }
}

fn pages() -> Vec<Page> {
    let root = Path::new(ROOT);
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    docs.chain([root.join("README.md")])
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(|path| Page::parse(path.to_str().unwrap(), &std::fs::read_to_string(&path).unwrap()))
        .collect()
}

/// Splits a line of shell into its commands, and leaves out their redirections.
fn commands_in(line: &str) -> Vec<Vec<String>> {
    let Some(words) = shlex::split(line) else {
        assert!(!line.contains("masume "), "a quote is not closed in: {line}");
        return Vec::new();
    };
    let commands = words.split(|word| ["|", "&&", "||", ";"].contains(&word.as_str()));
    let is_argument = |word: &&String| !["<", ">", ">>", "2>"].contains(&word.as_str());
    commands.map(|words| words.iter().take_while(is_argument).cloned().collect()).collect()
}

fn as_strs(words: &[String]) -> Vec<&str> {
    words.iter().map(String::as_str).collect()
}

/// Cuts arguments before `--`, after which they belong to another program.
fn split_at_dashes<'a>(words: &'a [&'a str]) -> (&'a [&'a str], &'a [&'a str]) {
    words.split_at(words.iter().position(|&word| word == "--").unwrap_or(words.len()))
}

/// Runs masume with no input and no files, and returns its message if the parser refuses.
fn parse(arguments: &[&str]) -> Result<(), String> {
    let run = run_with(folder_with(&[]).path(), arguments, "");
    if run.stderr.contains("For more information, try") { Err(run.stderr) } else { Ok(()) }
}

/// Checks each flag and value, but not whether the arguments are complete or go together.
fn parse_in_part(arguments: &[&str]) -> Result<(), String> {
    let (own, rest) = split_at_dashes(arguments);
    // The parser goes from left to right, so it checks everything before it comes to `--help`.
    parse(&[own, &["--help"], rest].concat())
}

fn check_masume(arguments: &[&str]) -> Result<(), String> {
    // These two need no input, and would keep running.
    let is_endless = matches!(arguments, ["serve", ..] | ["blocks", "bench", ..]);
    // Prose names a command without the arguments that it needs.
    let is_a_name = matches!(arguments, [] | [_] | ["blocks", _]);
    if is_endless || is_a_name { parse_in_part(arguments) } else { parse(arguments) }
}

/// Checks part of a command, where a flag may lack its value, as in "see `groups --top`".
fn check_mention(arguments: &[&str]) -> Result<(), String> {
    match parse_in_part(arguments) {
        Err(message) if message.contains("a value is required") => Ok(()),
        verdict => verdict,
    }
}

/// The verdict on a command, or `None` if it is another program's.
fn check(command: &[&str]) -> Option<Result<(), String>> {
    match command {
        // A dependency in Cargo.toml.
        ["masume", "=", ..] => None,
        ["masume", arguments @ ..] => Some(check_masume(arguments)),
        ["cargo", "run", rest @ ..] => Some(check_masume(split_at_dashes(rest).1.get(1..)?)),
        // Prose and tables leave out the program's name.
        ["count" | "life" | "groups" | "distance" | "fall" | "bomber" | "blocks", _, ..] => {
            Some(check_mention(command))
        }
        // Another program is given the start of a command, and adds the files.
        _ => {
            let inner = command.iter().find_map(|word| word.strip_prefix("masume "))?;
            Some(parse_in_part(&as_strs(&shlex::split(inner)?)))
        }
    }
}

/// The verdict on each of a page's commands that can be checked.
fn verdicts(page: &Page) -> Vec<Result<(), String>> {
    let verdict = |command: &Vec<String>| {
        let in_place = |message| format!("{}: {}\n{message}", page.name, command.join(" "));
        Some(check(&as_strs(command))?.map_err(in_place))
    };
    page.commands().iter().filter_map(verdict).collect()
}

#[test]
fn console_examples_print_what_the_page_says() {
    let mut examples = 0;
    for page in pages() {
        for block in page.blocks_in(&["console"]) {
            let block = block.strip_prefix("$ ").expect("a console block starts with a command");
            for example in block.split("\n$ ") {
                let (script, printed) = example.split_once('\n').expect("an example has output");
                let run = in_a_shell(script).append_context("page", page.name.clone());
                run.stdout(format!("{printed}\n"));
                examples += 1;
            }
        }
    }
    assert!(examples > 0);
}

#[test]
fn every_other_command_is_accepted() {
    let verdicts: Vec<_> = pages().iter().flat_map(verdicts).collect();
    assert!(!verdicts.is_empty());
    let refusals: Vec<_> = verdicts.into_iter().filter_map(Result::err).collect();
    assert!(refusals.is_empty(), "{}", refusals.join("\n"));
}

#[test]
fn a_wrong_command_on_a_page_is_found() {
    let cases = [
        ("masume cuont", "unrecognized subcommand"),
        ("cat grid | masume count --radios 2 > out", "unexpected argument"),
        ("masume count --shape star", "invalid value"),
        ("masume fall --edge wrap", "unexpected argument"),
        ("masume groups --labels --grid", "cannot be used with"),
        ("masume distance maze.txt", "required arguments"),
        ("masume serve --port many", "invalid value"),
        ("masume blocks bench --tiem 1 -- ./solver", "unexpected argument"),
        ("groups --top few", "invalid value"),
        ("blocks bench --agianst", "unexpected argument"),
        ("oj test --judge-command 'masume blocks score --checker pj'", "invalid value"),
        ("cargo run --release -- blocks gem", "unrecognized subcommand"),
    ];
    for (command, cause) in cases {
        for markdown in [format!("Try `{command}`."), format!("```sh\n{command}  # a comment\n```")]
        {
            let verdicts = verdicts(&Page::parse("page", &markdown));
            assert!(
                matches!(&verdicts[..], [Err(message)] if message.contains(cause)),
                "{markdown}: {verdicts:?}"
            );
        }
    }
}
