//! A user's settings for an automaton, and the rule that they name.

use super::Pattern;
use crate::error::{refuse, shortened};
use crate::grid::DEFAULT_MAX_CELLS;
use crate::hint::hint;
use crate::life::DEFAULT_MAX_MEMORY;
use crate::life::bounds::{Bounds, split_rule};
use crate::life::rule::{AnyRule, left_out};
use crate::option::{Choice, Takes, options};
use crate::watch::Watch;
use crate::{Edge, Error, Position, Result, Setting, Value, Values, Watcher};
use std::fs::File;
use std::path::{Path, PathBuf};

/// Where Golly's packages install their rules.
const GOLLY_RULES: &[&str] =
    &["/usr/share/golly/Rules", "/usr/local/share/golly/Rules", "/Applications/Golly/Rules"];

/// How to run a pattern. `rule` and `edge` each override their part of a pattern's file.
#[derive(Clone, Debug)]
pub struct Options {
    rule: Option<String>,
    /// `Some(None)` is the open plane.
    pub(super) edge: Option<Option<Edge>>,
    pub(crate) mark: Option<Value>,
    pub(crate) fixed: Vec<Value>,
    /// Where to look for `.rule` files, in order. With none, no file is read.
    rule_folders: Vec<PathBuf>,
    /// In bytes.
    pub(super) max_memory: u64,
    has_several_marks: bool,
    states: Option<String>,
    pub(crate) max_cells: u64,
    pub(crate) watch: Watch,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            rule: None,
            edge: None,
            mark: None,
            fixed: Vec::new(),
            rule_folders: Vec::new(),
            max_memory: DEFAULT_MAX_MEMORY,
            has_several_marks: false,
            states: None,
            max_cells: DEFAULT_MAX_CELLS,
            watch: Watch::default(),
        }
    }
}

options! {
    impl Options as options {
        /// A rule as Golly spells it, or a .rule file's name, with optional bounds as in
        /// B3/S23:T40,30. By default the file's, or B3/S23.
        rule(rule as String) { options.rule = Some(rule) }
        /// What lies beyond the edge. By default a grid is bounded, and a pattern has its rule's
        /// bounds, or else the open plane.
        edge(edge as Option<Edge>) { options.edge = Some(edge) }
        /// The live cell of a grid. By default whichever of `#O*1` it holds, or all numbers but 0.
        mark(value as Values, Takes::Value) {
            options.mark = value.0.first().copied();
            options.has_several_marks = value.0.len() > 1;
        }
        /// The characters of a text grid that stand for states 0, 1, 2 and so on.
        states(chars as String) { options.states = Some(chars) }
        /// The cells of a grid that never change. They count as dead.
        fixed(values as Values) { options.fixed = values.0 }
        /// The most memory for a pattern on the open plane, in MiB. By default, 1024.
        max_memory(mib: u64) { options.max_memory = mib.saturating_mul(1 << 20) }
    }
}

/// `None` is the open plane.
impl Choice for Option<Edge> {
    const CHOICES: &[(Self, &[&str])] =
        &[(Some(Edge::Bounded), &["bounded"]), (Some(Edge::Wrap), &["wrap"]), (None, &["open"])];
}

impl Options {
    /// The most cells in a grid that the automaton holds or gives. A file that was opened has its own limit.
    #[must_use]
    pub fn max_cells(self, max_cells: u64) -> Options {
        Options { max_cells, ..self }
    }

    /// Tells `watcher` what was assumed about the grid, and then follows the automaton with it.
    #[must_use]
    pub fn watch(self, watcher: impl Watcher + 'static) -> Options {
        Options { watch: Watch::new(watcher), ..self }
    }

    /// Lets a rule be the name of a `.rule` file. Without this call, no file is read.
    ///
    /// It looks first beside the `pattern`'s file, or without one in the working folder. Then it
    /// looks in `folder`, or without one in `$MASUME_RULES` and where Golly's packages put their rules.
    pub fn look_for_rules(&mut self, pattern: Option<&Path>, folder: Option<&Path>) {
        let own = pattern.and_then(Path::parent).filter(|own| *own != Path::new(""));
        let listed = std::env::var_os("MASUME_RULES").unwrap_or_default();
        let usual = std::env::split_paths(&listed).chain(GOLLY_RULES.iter().map(PathBuf::from));
        self.rule_folders = vec![own.unwrap_or(Path::new(".")).into()];
        match folder {
            Some(folder) => self.rule_folders.push(folder.into()),
            None => self.rule_folders.extend(usual),
        }
    }

    /// The character for each of a rule's states, if they are named.
    pub(crate) fn characters(&self, states: usize) -> Result<Option<&[u8]>> {
        let Some(named) = self.states.as_ref().map(String::as_bytes) else { return Ok(None) };
        let correct = hint!["give one character for each state to ", Setting::named("states")];
        if !named.iter().all(|cell| (b' '..=b'~').contains(cell)) {
            return refuse("cells are printable ASCII characters", correct);
        }
        if named.len() != states {
            let cause = format!("the rule has {states} states, not {}", named.len());
            return refuse(cause, hint![correct, ", or choose another ", Setting::named("rule")]);
        }
        if let Some(at) = (1..states).find(|&at| named[..at].contains(&named[at])) {
            return refuse(format!("`{}` stands for two states", char::from(named[at])), correct);
        }
        if self.mark.is_some() {
            let fix = hint!["leave out ", Setting::named("mark")];
            return refuse("the states already name the live cell", fix);
        }
        if named.iter().any(|&cell| self.fixed.contains(&cell.into())) {
            let fix = hint!["leave it out of ", Setting::named("fixed")];
            return refuse("a state cannot be fixed", fix);
        }
        Ok(Some(named))
    }

    /// The rule that is given here, or else the one that the pattern's file states.
    pub(crate) fn chosen_rule(&self, pattern: Option<&Pattern>) -> Result<AnyRule> {
        if self.has_several_marks {
            return Err(Error::invalid("mark takes a single value"));
        }
        let given = self.rule.as_deref().map(|rule| split_rule(rule).0.trim());
        let given = given.filter(|rule| !rule.is_empty());
        let stated = pattern.and_then(|pattern| pattern.rule.as_ref());
        if let Some(own) = pattern.and_then(|pattern| pattern.own_rule.as_ref()) {
            let wanted = given.or(stated.map(|stated| stated.text.trim()));
            if wanted.is_none_or(|wanted| wanted.eq_ignore_ascii_case(&own.name)) {
                return own.parse();
            }
            if given.is_none() {
                let name = shortened(own.name.as_bytes());
                self.watch.note(hint![
                    format!("skipped `@RULE {name}`, since the header names another; "),
                    Setting::named("rule"),
                    " chooses it"
                ]);
            }
        }
        match (given, stated) {
            (Some(path), _) if self.is_path(path) => read_rule(Path::new(path)),
            (Some(rule), _) => self.named(rule),
            (None, Some(stated)) => self.named(stated.text.trim()).map_err(|error| {
                let fix = hint!["correct it, or give another with ", Setting::named("rule")];
                stated.locate(error, fix)
            }),
            (None, None) => Ok(crate::life::Rule::CONWAY.into()),
        }
    }

    pub(super) fn bounds(&self) -> Result<Option<Bounds>> {
        self.rule.as_deref().and_then(|rule| split_rule(rule).1).map(Bounds::parse).transpose()
    }

    fn named(&self, name: &str) -> Result<AnyRule> {
        match AnyRule::parse(name) {
            Ok(Some(rule)) => return Ok(rule),
            Err(error) if left_out::kind(name).is_none() => return Err(error),
            _ => {}
        }
        match self.in_folders(name) {
            Some(path) => read_rule(&path),
            None if name.ends_with(".rule") => {
                Err(Error::invalid(format!("there is no file `{}`", crate::printable(name))))
            }
            None => Err(unknown(name)),
        }
    }

    fn is_path(&self, rule: &str) -> bool {
        rule.to_ascii_lowercase().ends_with(".rule")
            && !self.rule_folders.is_empty()
            && Path::new(rule).is_file()
    }

    /// Only names that a folder lists are found, so a pattern's file cannot lead elsewhere.
    fn in_folders(&self, name: &str) -> Option<PathBuf> {
        let wanted = format!("{}.rule", name.trim_end_matches(".rule").replace('/', "_"));
        let in_folder = |folder: &PathBuf| {
            let entries = folder.read_dir().ok()?.flatten();
            let alike = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(&wanted));
            alike.map(|entry| (entry.file_name() != *wanted, entry.path())).min()
        };
        self.rule_folders.iter().find_map(in_folder).map(|(_, path)| path)
    }
}

/// The `.rule` file that a rule without bounds stands for, in the usual folders, if it stands for one.
pub fn rule_file(rule: &str) -> Option<PathBuf> {
    let (mut options, rule) = (Options::new(), rule.trim());
    options.look_for_rules(None, None);
    if options.is_path(rule) {
        return Some(rule.into());
    }
    options.in_folders(rule).filter(|_| !matches!(AnyRule::parse(rule), Ok(Some(_))))
}

fn read_rule(path: &Path) -> Result<AnyRule> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let rule = File::open(path).map_err(Error::from).and_then(|file| AnyRule::read(&name, file));
    rule.map_err(|error| {
        let path = crate::printable(&path.to_string_lossy());
        let (Some(Position { line, column, .. }), Some(hint)) = (error.position(), error.hint())
        else {
            return Error::invalid(format!("cannot read {path}: {error}"));
        };
        // The position goes into the words, since it is not in the file that the user gave.
        Error::advised(format!("{path}:{line}:{column}: {}", error.cause()), hint.clone())
    })
}

fn unknown(name: &str) -> Error {
    let shown = shortened(name.as_bytes());
    let what = left_out::kind(name).unwrap_or("not a rule like B3/S23, with digits from 0 to 8");
    let fix = hint!["name the folder that has that file with ", Setting::named("rules")];
    Error::advised(format!("`{shown}` is {what}, and no .rule file has that name"), fix)
}
