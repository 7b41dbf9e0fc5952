//! Decides the plan. Where two readings are both likely, it refuses, and names the option for each.
//! `docs/reading.md` gives these rules in words.

use super::body::Body;
use super::fields::{Separator, is_numeric};
use super::heading::find_labels;
use super::plan::Plan;
use super::sample::{MOST_TITLES, Sample, is_fence, is_title, skipped_title};
use super::size::shape;
use super::sized::WithSize;
use crate::hint::hint;
use crate::lines::{Line, words};
use crate::read::{Header, Options};
use crate::{Error, Result, Setting};

pub fn decide(sample: &Sample, options: &Options) -> Result<Plan> {
    let mut lines =
        Vec::from_iter(sample.lines.iter().filter(|line| !line.is_blank(options.verbatim)));
    let mut above = 0;
    // Excel names the separator on a line of its own.
    if !options.verbatim
        && lines.first().is_some_and(|it| matches!(it.trimmed(), b"sep=," | b"sep=;"))
    {
        above = lines.remove(0).number;
    }
    let fence = find_fence(&lines, sample.is_complete).filter(|_| !options.verbatim);
    let (open, close) = fence.unwrap_or((0, lines.len()));
    let (titles, fenced) = lines[..close].split_at(open);
    if fence.is_some() {
        above = fenced[0].number;
    }
    let lines = &fenced[usize::from(fence.is_some())..];
    if lines.is_empty() {
        return Err(Error::at(1, b"", 0, "the input is empty", "give a grid, one row a line"));
    }
    let mut plan = choose(lines, above, sample.is_complete, options)?;
    plan.is_fenced = fence.is_some();
    plan.notes.splice(0..0, titles.iter().map(|title| skipped_title(title)));
    Ok(plan)
}

/// Where a Markdown fence opens and closes. With more backticks between, they are all cells.
fn find_fence(lines: &[&Line], is_complete: bool) -> Option<(usize, usize)> {
    let open = lines.iter().take(MOST_TITLES + 1).position(|line| is_fence(&line.text))?;
    let close = (open + 1..lines.len()).find(|&at| lines[at].text.contains(&b'`'));
    let is_closed = close.map_or(!is_complete, |close| is_fence(&lines[close].text));
    let is_under_titles = lines[..open].iter().all(|line| is_title(line));
    (is_closed && is_under_titles).then_some((open, close.unwrap_or(lines.len())))
}

/// Chooses between the readings with and without a size.
fn choose(lines: &[&Line], above: u64, is_complete: bool, options: &Options) -> Result<Plan> {
    let sized =
        options.may_have_size().then(|| WithSize::find(lines, is_complete, options)).flatten();
    let body = body_of(lines, options);
    let mut bare = Plan::new(&body, None, above);
    let fits = sized.as_ref().is_some_and(|sized| sized.fits);
    let is_requested = options.header.is_some_and(|header| header != Header::No);
    let has_labels = !fits && find_labels(&body, &mut bare, options)?;
    if let Some(sized) = sized.filter(|_| !has_labels) {
        if is_requested || is_size(&sized, &body, &bare, options)? {
            return checked(sized, is_complete, options);
        }
        if fits {
            find_labels(&body, &mut bare, options)?;
        }
    } else if !has_labels && (is_requested || options.may_have_size() && starts_with_numbers(lines))
    {
        let numbers = match options.size_numbers() {
            _ if options.volume => "LAYERS ROWS COLS",
            2 => "ROWS COLS",
            _ => "ROWS COLS SECONDS",
        };
        let fix = format!("write `{numbers}` as whole numbers from 0, or leave the line out");
        return Err(lines[0].fault(0, "this is not a size line", fix));
    }
    if !options.verbatim && options.form.is_none() {
        refuse_look_alikes(&body)?;
    }
    Ok(bare)
}

/// The lines as rows. If the rest is to be ignored, the first row alone tells the separator.
fn body_of<'a>(lines: &[&'a Line], options: &Options) -> Body<'a> {
    if !options.ignore_rest {
        return Body::of(lines, false, options);
    }
    let is_prose = |line: &&&Line| {
        line.text.windows(2).any(|two| two.iter().all(u8::is_ascii_alphabetic))
            && !line.trimmed().iter().all(|byte| byte.is_ascii_graphic() && !b",;".contains(byte))
    };
    let titles = lines.iter().take(MOST_TITLES).take_while(is_prose).count();
    let top = Body::of(&lines[..lines.len().min(titles + 1)], false, options);
    let Some(&(first, census)) = top.rows.last() else { return top };
    let start = lines.iter().take_while(|line| line.number < first.number).count();
    let goes_on = |two: &&[&Line]| {
        let next = top.splitter.census(&two[1].text);
        two[1].number == two[0].number + 1
            && (next.width.total, next.words) == (census.width.total, 0)
    };
    Body::split(
        &lines[..=start + lines[start..].windows(2).take_while(goes_on).count()],
        top.style(),
    )
}

/// Whether a line of numbers stands above a row of characters.
fn starts_with_numbers(lines: &[&Line]) -> bool {
    matches!(lines, [first, second, ..] if words(&first.text).count() > 1
        && words(&first.text).all(is_numeric)
        && words(&second.text).count() == 1
        && !second.text.iter().any(u8::is_ascii_digit)
        && !is_numeric(second.trimmed()))
}

/// Whether the first numbers are meant as a size, or else as the first row of `body`.
fn is_size(sized: &WithSize, body: &Body<'_>, bare: &Plan, options: &Options) -> Result<bool> {
    let size = &sized.size;
    let first = body.rows.iter().position(|row| row.0.number == size.line.number);
    let Some(first) = first else { return Ok(sized.fits) };
    let census = body.rows[first].1;
    let width = census.width;
    let is_csv = matches!(bare.style.separator, Separator::Byte(_));
    // A spreadsheet fills a size line up with empty fields.
    let is_padded = width.filled < bare.full.filled;
    let has_zero_first =
        || words(&size.line.text).any(|word| matches!(word, [b'0', b'0'..=b'9', ..]));
    let could_be_row = bare.fits(body)
        && body.all(|row| row.words == 0)
        && !(options.ignore_rest && body.rows.len() == first + 1 && sized.found.is_some())
        && !(sized.has_letters && (is_padded || !options.alphabet.is_any()))
        && !(sized.plan.paste.is_some() && has_zero_first());
    if could_be_row && is_csv && !is_padded {
        return Ok(false);
    }
    if sized.fits && could_be_row {
        return Err(size.or_a_row("a size that fits what follows", Setting::with("header", "yes")));
    }
    // As in `1` over `25`, or `2` over `-1` and `10`.
    if sized.fits && (size.cols == 1 || sized.has_letters) && body.could_be_column() {
        let (yes, csv) = (Setting::with("header", "yes"), Setting::with("from", "csv"));
        let fix = hint!["pass ", yes, " for a size, or ", csv, " for one number a line"];
        return Err(size.error("this could be a size, or the top of a column of numbers", fix));
    }
    if sized.fits {
        return Ok(true);
    }
    // From here on it does not fit, so a size only gives the better error.
    let has_sides = (2..=options.size_numbers()).contains(&size.numbers.len());
    if has_sides && first == 0 && !is_csv && sized.has_letters && !sized.has_digits {
        return Ok(true);
    }
    if !could_be_row {
        let is_like_next =
            body.rows.get(first + 1).is_some_and(|next| next.1.width == width && census.words == 0);
        return Ok(!is_like_next && (has_sides || sized.has_its_width || options.ignore_rest));
    }
    if bare.style.separator == Separator::Spaces && !options.volume {
        if size.numbers.len() == 2 && sized.found == Some((size.cols, size.rows)) {
            return Err(size.or_a_row("a swapped size", Setting::with("header", "wh")));
        }
        if sized.found == Some((size.rows, size.rows)) {
            let what = "the side of a square with other numbers";
            return Err(size.or_a_row(what, Setting::with("skip", "1")));
        }
    }
    Ok(false)
}

/// The plan, unless its rows make a grid of another shape. Uneven rows are left to their reader.
fn checked(sized: WithSize, is_complete: bool, options: &Options) -> Result<Plan> {
    let size = &sized.size;
    if size.numbers.iter().take(options.size_numbers()).any(|&number| number > u64::MAX.into()) {
        let fix = format!("write numbers up to {}", u64::MAX);
        return Err(size.error("a number in the size line is too large", fix));
    }
    let Some((rows, cols)) = sized.found.filter(|_| !sized.has_its_width) else {
        return Ok(sized.plan);
    };
    let more = if is_complete { "" } else { "at least " };
    let error = size.mismatch(&format!("the grid has {more}{}", shape(rows, cols)));
    if cols != size.rows || is_complete && rows != size.cols || options.volume {
        return Err(error);
    }
    let other = if options.header == Some(Header::WidthFirst) { "yes" } else { "wh" };
    Err(error
        .with_hint(hint!["the numbers look swapped, so pass ", Setting::with("header", other)]))
}

/// Refuses rows that are as likely meant in a way that gives other cells.
fn refuse_look_alikes(body: &Body<'_>) -> Result<()> {
    let Some(&(first, top)) = body.rows.first() else { return Ok(()) };
    let texts = Vec::from_iter(body.rows.iter().map(|row| row.0.trimmed()));
    let is_even = texts.iter().all(|text| text.len() == texts[0].len());
    let is_column = if body.style().is_table() {
        is_even
            && top.width.total == 1
            && texts.iter().any(|it| matches!(it, [b'0', b'0'..=b'9', ..]))
    } else {
        texts.iter().any(|text| !text.iter().all(u8::is_ascii_digit))
    };
    let as_text = hint![Setting::with("from", "text"), " if every character is a cell"];
    if is_column && body.could_be_column() {
        let fix =
            hint!["pass ", Setting::with("from", "csv"), " for one number a line, or ", as_text];
        let cause = "this could be a column of numbers, or rows of characters";
        return Err(first.fault(0, cause, fix));
    }
    if body.style().is_table() || body.style().is_quoted {
        return Ok(());
    }
    let separators = |text: &[u8]| memchr::memchr2_iter(b',', b';', text).count();
    let below = &texts[usize::from(texts.len() > 2)..];
    let commas = separators(below[0]);
    let (at, cause, fix) = if let Some(at) = markdown_rule(&texts) {
        (at, "this looks like a Markdown table", "write its rows with commas, and no heading")
    } else if is_even && texts.iter().all(|text| has_bars(text)) {
        (0, "`|` may stand between the cells", "put commas there")
    } else if is_even && commas > 0 && below.iter().all(|text| separators(text) == commas) {
        (0, "this could be a table of words", "make each cell a number or one character")
    } else if let Some(at) = texts.iter().position(|text| is_setting(text)).filter(|_| is_even) {
        (at, "this could be a title", "remove it")
    } else {
        return Ok(());
    };
    Err(body.rows[at].0.fault(0, cause, hint![fix, ", or pass ", as_text]))
}

/// The line of dashes under the heading of a Markdown table.
fn markdown_rule(texts: &[&[u8]]) -> Option<usize> {
    let bars = |text: &[u8]| memchr::memchr_iter(b'|', text).count();
    let is_dashes = |cell: &[u8]| cell.contains(&b'-') && cell.iter().all(|c| b"-: ".contains(c));
    (1..texts.len().min(MOST_TITLES + 2)).find(|&at| {
        inside_bars(texts[at]).split(|&byte| byte == b'|').all(is_dashes)
            && bars(texts[at]) > 0
            && texts[at - 1..].iter().all(|text| bars(text) == bars(texts[at]))
    })
}

fn inside_bars(text: &[u8]) -> &[u8] {
    let text = text.strip_prefix(b"|").unwrap_or(text);
    text.strip_suffix(b"|").unwrap_or(text)
}

/// Whether a line is numbers, or three characters or more, with `|` between them.
fn has_bars(text: &[u8]) -> bool {
    let mut cells = inside_bars(text).split(|&byte| byte == b'|');
    match cells.clone().count() {
        1 => false,
        2 => cells.all(is_numeric),
        _ => cells.all(|cell| cell.len() == 1 || is_numeric(cell)),
    }
}

/// Whether a line is like `z=0`, as the title of a layer is.
fn is_setting(text: &[u8]) -> bool {
    matches!(text, [b'a'..=b'z', b'=', number @ ..] if is_numeric(number))
}
