//! Maps with a letter for each cell: plain text, and Moving AI's with its header.

use crate::error::{Error, Result, quoted};
use crate::input::Source;
use crate::level::{Format, Level, Meaning};
use rustc_hash::FxHashMap;
use wayfield::limits::MAX_SIDE;

type Row<'a> = (usize, &'a str);

const GROUND: Meaning = Meaning::Cost(1.0);

pub(super) fn read_text(source: &Source) -> Result<Level> {
    // Spaces at the end of a row are cells only if the map is a rectangle with them alone.
    let trimmed = rows(source.numbered_lines(), str::trim_end)?;
    let spaced = rows(source.numbered_lines(), |line| line)?;
    let has_spaces = trimmed.iter().any(|(_, row)| row.contains(' '));
    let keeps_spaces = is_rectangle(&spaced)
        && !trimmed.is_empty()
        && (!is_rectangle(&trimmed) || has_spaces && spaced.len() > trimmed.len());
    let rows = if keeps_spaces { spaced } else { trimmed };

    let width = commonest(rows.iter().map(|(_, row)| row.chars().count()));
    check_widths(source, &rows, width, &format!("other rows have {width}"))?;
    let digits = ('1'..='9').zip(1..).map(|(digit, cost)| (digit, Meaning::Cost(cost.into())));
    let defaults = [('.', GROUND), ('#', Meaning::Wall)].into_iter().chain(digits);
    fill(Format::Text, &rows, width, defaults)
}

/// Whether the first line is one of a Moving AI header.
pub(super) fn has_header(source: &Source) -> bool {
    let first = source.text().split_whitespace().next().unwrap_or_default();
    ["type", "height", "width"].iter().any(|word| first.eq_ignore_ascii_case(word))
}

pub(super) fn read_moving_ai(source: &Source) -> Result<Level> {
    const HEADER: &str = "a Moving AI map starts with the lines 'type octile', 'height N', \
                          'width N' and 'map'; name a map of letters alone .txt";
    let mut lines = source.numbered_lines().filter(|(_, line)| !line.trim().is_empty());
    let (mut width, mut height) = (None, None);
    let end = loop {
        let (_, line) = lines.next().ok_or_else(|| source.error(source.end(), HEADER))?;
        let is_gap = |letter: char| letter.is_whitespace() || ":=;".contains(letter);
        let (word, value) = line.trim().split_once(is_gap).unwrap_or((line.trim(), ""));
        let value = value.trim_matches(is_gap);
        let size = || match value.parse::<u64>() {
            Ok(size) => Ok(Some((size, line))),
            Err(_) => Err(source.error(value, format!("{} is not a {word}", quoted(value)))),
        };
        match word.to_lowercase().as_str() {
            "type" => {}
            "width" => width = size()?,
            "height" => height = size()?,
            "map" => break line,
            _ => return Err(source.error(line, format!("{} is unknown: {HEADER}", quoted(word)))),
        }
    };
    let lacks = |word| source.error(end, format!("the header has no {word}: {HEADER}"));
    let (width, height) =
        (width.ok_or_else(|| lacks("width"))?, height.ok_or_else(|| lacks("height"))?);
    let bounds = Level::area((0, 0), width.0, height.0);
    let bounds = bounds.map_err(|error| source.error(width.max(height).1, error.message()))?;

    let rows = rows(lines, str::trim_end)?;
    let (width, height) = (bounds.width() as usize, bounds.height() as usize);
    check_widths(source, &rows, width, &format!("the header says width {width}"))?;
    if rows.len() != height {
        let at = rows.get(height).map_or(source.end(), |&(_, extra)| extra);
        let message =
            format!("the map has {} rows, but the header says height {height}", rows.len());
        return Err(source.error(at, message));
    }
    let ground = ".GS".chars().map(|letter| (letter, GROUND));
    fill(Format::MovingAi, &rows, width, ground.chain("@OTW".chars().map(|c| (c, Meaning::Wall))))
}

fn rows<'a>(lines: impl Iterator<Item = Row<'a>>, trim: fn(&str) -> &str) -> Result<Vec<Row<'a>>> {
    let rows = lines.map(|(number, line)| (number, trim(line))).filter(|(_, row)| !row.is_empty());
    let rows: Vec<_> = rows.take(2 * MAX_SIDE as usize + 1).collect();
    if rows.len() > 2 * MAX_SIDE as usize {
        return Err(Error::new(format!("the map is past the limit of {MAX_SIDE} rows")));
    }
    Ok(rows)
}

fn is_rectangle(rows: &[Row]) -> bool {
    let mut widths = rows.iter().map(|(_, row)| row.chars().count());
    widths.next().is_none_or(|first| widths.all(|width| width == first))
}

/// The width of most rows, so that the odd row is the one blamed. The earlier row wins a tie.
pub(super) fn commonest(widths: impl Iterator<Item = usize>) -> usize {
    let mut counts = FxHashMap::default();
    for (row, width) in widths.enumerate() {
        counts.entry(width).or_insert((0, std::cmp::Reverse(row))).0 += 1;
    }
    counts.into_iter().max_by_key(|&(_, rank)| rank).map_or(0, |(width, _)| width)
}

fn check_widths(source: &Source, rows: &[Row], width: usize, expected: &str) -> Result<()> {
    let odd = rows.iter().position(|(_, row)| row.chars().count() != width);
    let Some((index, (_, row))) = odd.map(|index| (index, rows[index])) else { return Ok(()) };
    let end = row.char_indices().nth(width).map_or(row.len(), |(end, _)| end);
    let cure = if index == 0 { "; if it is a title, remove it" } else { "; make all rows equal" };
    let found = row.chars().count();
    Err(source.error(&row[end..], format!("this row has {found} cells, but {expected}{cure}")))
}

fn fill(
    format: Format,
    rows: &[Row],
    width: usize,
    defaults: impl Iterator<Item = (char, Meaning)>,
) -> Result<Level> {
    let mut level = Level::new(format, Level::area((0, 0), width as u64, rows.len() as u64)?)?;
    level.row_lines = rows.iter().map(|&(line, _)| line).collect();
    let mut kinds = FxHashMap::default();
    for (letter, meaning) in defaults {
        kinds.insert(letter, level.kind(&letter.to_string(), Some(meaning), &[])?);
    }
    for (index, letter) in rows.iter().flat_map(|(_, row)| row.chars()).enumerate() {
        level.cells[index] = match kinds.get(&letter) {
            Some(&kind) => kind,
            None => {
                let also: &[_] = if letter == ' ' { &["space"] } else { &[] };
                *kinds.entry(letter).or_insert(level.kind(&letter.to_string(), None, also)?)
            }
        };
    }
    Ok(level)
}
