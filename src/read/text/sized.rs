//! The reading in which the first numbers are a size.

use super::body::Body;
use super::fields::{Splitter, is_character, is_numeric};
use super::plan::Plan;
use super::sample::{MOST_TITLES, has_cells, is_title, skipped_title};
use super::size::{Size, integers};
use crate::lines::{Line, words};
use crate::read::{Alphabet, Options};

/// A size, and how the lines under it bear it out.
pub struct WithSize {
    pub size: Size,
    pub plan: Plan,
    /// Whether the rows are as many and as wide as it says.
    pub fits: bool,
    /// The rows and columns that there are, if the rows are equally wide.
    pub found: Option<(u64, u64)>,
    pub has_its_width: bool,
    /// Whether the rows have any digit, and whether they have anything else.
    pub has_digits: bool,
    pub has_letters: bool,
}

impl WithSize {
    /// The size at the top of the lines, under any titles. If none fits, it is the likeliest one.
    pub fn find(lines: &[&Line], is_complete: bool, options: &Options) -> Option<WithSize> {
        let lines = &lines[lines.iter().position(|line| has_cells(&line.text))?..];
        let count = lines.iter().take(MOST_TITLES).take_while(|it| is_no_row(it, options)).count();
        let (titles, lines) = lines.split_at(count);
        let lines = &lines[lines.iter().position(|line| has_cells(&line.text))?..];

        let mut readings = Vec::new();
        let mut numbers = Vec::new();
        let mut pasted = None;
        for (at, line) in lines.iter().enumerate() {
            let rest = &lines[at + 1..];
            if rest.is_empty() && is_complete && !options.verbatim {
                pasted = WithSize::of_paste(numbers.clone(), lines[0], line, options);
            }
            let Some(more) = more_numbers(&numbers, line, rest, options) else { break };
            numbers.extend(more);
            let size = Size::new(&numbers, lines[0], options);
            readings.push((size, line.number, rest));
        }
        let under = |(size, above, rest): &(Size, u64, &[&Line])| {
            WithSize::new(size.clone(), *above, rest, is_complete, options)
        };
        let likeness = |it: &WithSize| (it.fits, it.has_its_width);
        let mut best = readings.iter().map(under).chain(pasted).reduce(|best, next| {
            if !best.fits && likeness(&next) >= likeness(&best) { next } else { best }
        })?;
        if !best.fits {
            let mut readings = readings.iter().rev();
            let later = readings.find_map(|it| past_numbers(&it.0, it.2, is_complete, options));
            best = later.unwrap_or(best);
        }
        best.plan.notes.splice(0..0, titles.iter().map(|title| skipped_title(title)));
        if let Some(extra @ [_, ..]) = best.size.numbers.get(options.size_numbers()..) {
            let extra = Vec::from_iter(extra.iter().map(u128::to_string)).join(" ");
            best.plan.notes.push(format!("skipped what follows the size: {extra}").into());
        }
        Some(best)
    }

    fn new(size: Size, above: u64, lines: &[&Line], is_complete: bool, options: &Options) -> Self {
        let most = if options.ignore_rest { size.rows } else { u64::MAX };
        let lines = &lines[..(lines.len() as u64).min(most) as usize];
        let over = |prefers_table| {
            WithSize::over(
                size.clone(),
                above,
                &Body::of(lines, prefers_table, options),
                is_complete,
            )
        };
        let plain = over(false);
        // Over a square of digits, `3 1` is more likely `N K`.
        let is_square = size.cols == 1 && plain.found == Some((size.rows, size.rows));
        let table = (!plain.fits && !is_square).then(|| over(true));
        table.filter(|table| table.fits).unwrap_or(plain)
    }

    fn over(size: Size, above: u64, body: &Body<'_>, is_complete: bool) -> WithSize {
        let plan = Plan::new(body, Some(size.clone()), above);
        let bare = Plan::new(body, None, above);
        let rows = body.rows.len() as u64;
        let has_its_height = rows > 0 && (rows == size.rows || !is_complete && rows < size.rows);
        let rows_with_cells = body.rows.iter().filter(|row| has_cells(&row.0.text));
        let mut bytes = rows_with_cells.flat_map(|row| body.style().row(&row.0.text));
        WithSize {
            fits: has_its_height && body.titles.is_empty() && plan.fits(body),
            found: (rows > 0 && bare.fits(body)).then_some((rows, bare.cols as u64)),
            has_its_width: body.rows.iter().any(|row| plan.is_row(row.1.width)),
            has_digits: bytes.clone().any(u8::is_ascii_digit),
            has_letters: !body.is_numeric && !bytes.all(u8::is_ascii_digit),
            size,
            plan,
        }
    }

    /// The reading of a last line that holds the rest of the size, and then all the rows or cells.
    fn of_paste(
        mut numbers: Vec<u128>,
        first: &Line,
        line: &Line,
        options: &Options,
    ) -> Option<WithSize> {
        /// A paste is typed or copied by hand. This bounds the work on one very long row.
        const MOST_WORDS: usize = 1 << 20;
        let all = Vec::from_iter(words(&line.text).take(MOST_WORDS + 1));
        // As many words as there are numbers above them are the second row of a table.
        let is_row = all.len() == numbers.len() && all.len() > options.size_numbers();
        if is_row || !(2..=MOST_WORDS).contains(&all.len()) {
            return None;
        }
        let mut faulty = None;
        for (at, word) in all.iter().enumerate() {
            let rest = &all[at..];
            if !numbers.is_empty() {
                let size = Size::new(&numbers, first, options);
                // One line of cells under a size of one column is more likely a swapped size.
                let is_likely = at > 0 || size.cols > 1;
                let per_row = if rest.len() as u64 == size.rows { 1 } else { size.cols };
                if rest.len() as u64 == size.rows.saturating_mul(per_row) && is_likely {
                    let sized = WithSize::cut(size.clone(), line, rest, per_row as usize, options);
                    if sized.fits {
                        return Some(sized);
                    }
                }
                let has_rows = rest.iter().any(|word| !is_character(word) && !is_numeric(word));
                faulty = (has_rows && at > 0).then_some((size, rest));
            }
            match integers(word) {
                Some(more) if numbers.len() + more.len() <= options.size_numbers() => {
                    numbers.extend(more)
                }
                _ => break,
            }
        }
        faulty.map(|(size, rest)| WithSize::cut(size, line, rest, 1, options))
    }

    /// Cuts a pasted line into rows. Each takes `per_row` of its words.
    fn cut(
        size: Size,
        line: &Line,
        words: &[&[u8]],
        per_row: usize,
        options: &Options,
    ) -> WithSize {
        let start = |word: &[u8]| word.as_ptr().addr() - line.text.as_ptr().addr();
        let range =
            |row: &[&[u8]]| start(row[0])..start(row[row.len() - 1]) + row[row.len() - 1].len();
        let ranges = Vec::from_iter(words.chunks(per_row).map(range));
        let rows = Vec::from_iter(ranges.iter().map(|range| line.part(range.clone())));
        let mut sized = WithSize::new(size, line.number, &Vec::from_iter(&rows), true, options);
        sized.plan.paste = Some((line.clone(), ranges));
        sized
    }
}

/// Whether a line above a size is a title, and not a row of another grid.
fn is_no_row(line: &Line, options: &Options) -> bool {
    let could_be_row = if options.alphabet.is_any() {
        // The rest may well start with numbers that pass for a size.
        options.ignore_rest && line.trimmed().iter().all(u8::is_ascii_graphic)
    } else {
        options.alphabet.reads(line.trimmed())
    };
    is_title(line) && !could_be_row
}

/// The numbers that a line adds to a size, which may take several lines.
fn more_numbers(
    size: &[u128],
    line: &Line,
    rest: &[&Line],
    options: &Options,
) -> Option<Vec<u128>> {
    let text = line.trimmed();
    let more = integers(text).filter(|_| !matches!(text, [b'0', b'0'..=b'9', ..]))?;
    // Extra numbers, as in `H W K`, are on the first line and between spaces.
    let may_have_extra = size.is_empty() && !text.iter().any(|byte| b",;\t".contains(byte));
    // Digits that are as wide as the size says are a row, and not the seconds of `bomber`.
    let is_over_digits = rest.first().is_some_and(|next| integers(&next.text).is_some());
    let is_row = !options.volume
        && size.get(1) == Some(&(text.len() as u128))
        && (Alphabet::Bombs.reads(text) || text.len() > 1 && is_over_digits);
    (!is_row && (may_have_extra || size.len() + more.len() <= options.size_numbers()))
        .then_some(more)
}

/// The reading without the lines of numbers under a size, such as a maze's start and goal, if that
/// fits and they are not just more rows of its grid of characters.
fn past_numbers(
    size: &Size,
    lines: &[&Line],
    is_complete: bool,
    options: &Options,
) -> Option<WithSize> {
    // Single numbers above a last number are more likely one column.
    let least_words = if is_numeric(lines.last()?.trimmed()) { 2 } else { 1 };
    let is_skipped = |line: &&&Line| {
        let count = words(&line.text).count();
        words(&line.text).all(|word| word.len() <= 20 && is_numeric(word))
            && count >= least_words
            && (count > 1 || line.trimmed().len() as u64 != size.cols)
    };
    let (skipped, rest) = lines.split_at(lines.iter().take_while(is_skipped).count());
    let (first, last) = (skipped.first()?.number, skipped.last()?.number);
    let mut sized = WithSize::new(size.clone(), last, rest, is_complete, options);
    let splitter = Splitter::new(sized.plan.style);
    let is_row = |line: &&Line| {
        let census = splitter.census(&line.text);
        census.words == 0 && sized.plan.is_row(census.width)
    };
    // If the size line is as wide too, all of them may be rows, and `is_size` refuses to guess.
    let is_doubtful = is_row(&&size.line) && !sized.has_digits;
    if !sized.fits
        || skipped.iter().any(is_row) && !is_doubtful
        || sized.plan.style.is_table() && !sized.has_letters
    {
        return None;
    }
    let lines =
        if first == last { format!("line {first}") } else { format!("lines {first} to {last}") };
    sized.plan.notes.push(format!("skipped the numbers on {lines}").into());
    Some(sized)
}
