//! Tables of costs, as scripts and spreadsheets in any language save them.

use super::{Format, costs, letters};
use crate::error::{Error, Result, quoted};
use crate::input::{Source, number, unquoted};
use crate::level::Level;
use wayfield::limits::MAX_SIDE;

pub(super) fn read(source: &Source) -> Result<Level> {
    let has_content = |line: &str| line.chars().any(|c| !c.is_whitespace() && !",;\"".contains(c));
    let lines = source.numbered_lines().filter(|(_, line)| has_content(line));
    let mut rows: Vec<_> = lines.take(2 * MAX_SIDE as usize).collect();
    let last = rows.last().map_or("", |(_, line)| line.trim());
    let separator = ['\t', ';', ',', '|'].into_iter().find(|&mark| last.contains(mark));
    // Numbers with decimal commas, set apart by spaces.
    let separator = separator.filter(|&mark| mark != ',' || !is_spaced(last));

    let has_number = |line| fields(line, separator).any(|field| number(field).is_some());
    let titles = rows.iter().take_while(|(_, line)| !has_number(line)).count();
    let titles: Vec<_> = rows.drain(..titles).collect();
    if rows.is_empty() {
        return Err(Error::new("the table has no numbers; name a map of letters .txt"));
    }

    let width = letters::commonest(rows.iter().map(|(_, line)| fields(line, separator).count()));
    let bounds = Level::area((0, 0), width as u64, rows.len() as u64)?;
    for (index, &(_, line)) in rows.iter().enumerate() {
        let found = fields(line, separator).count();
        if found != width {
            let cure = if index == 0 { "if it is a title, remove it" } else { "fill every cell" };
            let message =
                format!("this row has {found} cells, but other rows have {width}; {cure}");
            return Err(source.error(line, message));
        }
    }
    let value = |field: &str| {
        number(field).ok_or_else(|| {
            let found = if field.is_empty() { "an empty cell".into() } else { quoted(field) };
            source.error(field, format!("{found} is not a cost; write a number, or inf for a wall"))
        })
    };
    let values = || rows.iter().flat_map(|(_, line)| fields(line, separator)).map(value);
    let mut level = costs::level(Format::Csv, bounds, values)?;
    level.row_lines = rows.iter().map(|&(line, _)| line).collect();
    for (line, _) in titles {
        level.note(format!("line {line} has no number, and is taken as a title"));
    }
    Ok(level)
}

fn is_spaced(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let is_number =
        |word: &str| !word.ends_with(',') && !word.starts_with(',') && number(word).is_some();
    words.clone().count() > 1 && words.all(is_number)
}

/// Splits at `separator` outside quotes, or else at white space. Empty cells at the end are dropped.
fn fields(line: &str, separator: Option<char>) -> impl Iterator<Item = &str> {
    let parts = move |letter: char| separator.map_or(letter.is_whitespace(), |mark| letter == mark);
    let mut in_quotes = false;
    line.trim_end_matches(|letter: char| parts(letter) || letter.is_whitespace())
        .split(move |letter| {
            in_quotes ^= letter == '"';
            !in_quotes && parts(letter)
        })
        .filter(move |field| separator.is_some() || !field.is_empty())
        .map(unquoted)
}
