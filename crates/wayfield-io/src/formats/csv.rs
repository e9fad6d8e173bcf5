//! Tables of numbers, as scripts and spreadsheets in any language save them.

use super::options::ReadOptions;
use super::{letters, numbers};
use crate::error::{Error, Result, quoted};
use crate::input::{Source, number, unquoted};
use crate::level::{Format, Level};
use wayfield::limits::MAX_SIDE;

/// Enough for the widest map, with numbers in full and padded.
const LONGEST_LINE: usize = 256 * MAX_SIDE as usize;

/// A line that has something in it.
struct Row<'a> {
    number: usize,
    text: &'a str,
    width: usize,
    has_number: bool,
    first: &'a str,
}

struct Table<'a> {
    source: &'a Source,
    separator: u8,
    rows: Vec<Row<'a>>,
    /// Whether each row starts with its name, which is no cell.
    has_row_names: bool,
    notes: Vec<String>,
}

pub(super) fn read(source: &Source, options: &ReadOptions) -> Result<Level> {
    let mut table = Table::new(source)?;
    table.remove_headings(options.tile_ids)?;
    table.check_gaps()?;
    let names = usize::from(table.has_row_names);
    let width = table.check_widths()? - names;
    let bounds = Level::area((0, 0), width as u64, table.rows.len() as u64)?;

    let value = |field: &str| {
        number(field).ok_or_else(|| {
            let found = if field.is_empty() { "an empty cell".into() } else { quoted(field) };
            let cure = match options.tile_ids {
                true => "a tile id; write a whole number, or -1 for no tile",
                false => "a cost; write a number, or inf for a wall",
            };
            source.error(field, format!("{found} is not {cure}"))
        })
    };
    let cells = |row: &Row<'_>| {
        fields(row.text, table.separator).into_iter().skip(names).map(value).collect::<Vec<_>>()
    };
    let mut level =
        numbers::level(Format::Csv, bounds, options, || table.rows.iter().flat_map(cells))?;
    if !table.has_row_names {
        level.row_lines = table.rows.iter().map(|row| row.number).collect();
    }
    table.notes.iter().for_each(|note| level.note(note));
    Ok(level)
}

impl<'a> Table<'a> {
    fn new(source: &'a Source) -> Result<Self> {
        let lines = source.numbered_lines().filter(|(_, line)| has_content(line));
        let lines: Vec<_> = lines.take(2 * MAX_SIDE as usize).collect();
        if let Some((_, line)) = lines.iter().find(|(_, line)| line.len() > LONGEST_LINE) {
            return Err(
                source.error(line, format!("the row is past the limit of {MAX_SIDE} cells"))
            );
        }
        let last =
            lines.iter().rfind(|(_, line)| line.contains(|letter: char| letter.is_ascii_digit()));
        let separator = separator(last.or(lines.last()).map_or("", |(_, line)| line.trim()));
        let row = |(line, text): (usize, &'a str)| {
            let fields = fields(text, separator);
            let has_number = fields.iter().any(|field| number(field).is_some());
            let first = fields.first().copied().unwrap_or_default();
            Row { number: line, text, width: fields.len(), has_number, first }
        };
        let rows = lines.into_iter().map(row).collect();
        Ok(Self { source, separator, rows, has_row_names: false, notes: Vec::new() })
    }

    /// Takes off titles and the names of columns, and finds out whether the rows have names.
    fn remove_headings(&mut self, are_tile_ids: bool) -> Result<()> {
        let titles = self.rows.iter().take_while(|row| !row.has_number).count();
        let mut headings: Vec<_> = self.rows.drain(..titles).collect();
        if self.rows.is_empty() {
            return Err(Error::new("the table has no numbers; name a map of letters .txt"));
        }
        let say = |row: &Row| format!("line {} has no number, and is taken as a title", row.number);
        self.notes.extend(headings.iter().map(say));
        if self.starts_with_column_numbers(are_tile_ids) {
            headings.push(self.rows.remove(0));
        }

        let width = letters::commonest(self.rows.iter().map(|row| row.width));
        self.has_row_names = headings.last().is_some_and(|header| {
            let has_corner = header.width == width && header.first.is_empty();
            let has_named_corner = header.has_number && number(header.first).is_none();
            // R's `write.table` quotes the names, and leaves the corner out.
            let lacks_corner = header.width + 1 == width
                && self
                    .rows
                    .iter()
                    .all(|row| row.text.starts_with('"') && !row.text.trim_end().ends_with('"'));
            width > 1 && (has_corner || has_named_corner || lacks_corner)
        });
        let firsts = || self.rows.iter().map(|row| row.first);
        if self.has_row_names {
            self.notes.push("the first column is taken as the names of the rows".into());
        } else if width > 1
            && self.rows.len() >= if headings.is_empty() { 4 } else { 2 }
            && counts_up(firsts()).is_some_and(|from| from <= 1)
        {
            let note =
                "the first column counts up, and is read as cells; remove it if it is an index";
            self.notes.push(note.into());
        }
        Ok(())
    }

    /// Whether the first row is the header that pandas gives columns that have no names.
    fn starts_with_column_numbers(&mut self, are_tile_ids: bool) -> bool {
        let [row, _, ..] = &self.rows[..] else { return false };
        let (line, fields) = (row.number, fields(row.text, self.separator));
        let has_corner = number(row.first).is_none();
        let from = counts_up(fields.into_iter().skip(has_corner.into()));
        let names_rows = || {
            row.first.is_empty() || counts_up(self.rows[1..].iter().map(|row| row.first)).is_some()
        };
        let (is_header, note) = match from {
            Some(_) if has_corner && row.width == self.rows[1].width && names_rows() => {
                (true, "is taken as a header")
            }
            // `0,1` is just as likely a row of a mask, and editors export no header.
            Some(0) if row.first == "0" && row.width > 1 && (row.width == 2 || are_tile_ids) => {
                (false, "is read as cells; if it is a header, remove it")
            }
            Some(0) if row.first == "0" && row.width > 2 => {
                (true, "is taken as a header; if it holds cells, write its 0 as 0.0")
            }
            _ => return false,
        };
        self.notes.push(format!("line {line} counts up, and {note}"));
        is_header
    }

    /// A row that was dropped in silence would move every row below it.
    fn check_gaps(&mut self) -> Result<()> {
        let (first, last) = (self.rows[0].number, self.rows[self.rows.len() - 1].number);
        let inside = self.source.numbered_lines().take(last).skip(first);
        let mut gaps = inside.filter(|(_, line)| !has_content(line));
        if let Some((_, line)) = gaps.clone().find(|(_, line)| {
            !line.trim().is_empty() || line.contains('\t') && self.separator == b'\t'
        }) {
            let message = "this row of the table is empty; fill every cell, or remove the line";
            return Err(self.source.error(line, message));
        }
        let is_double_spaced = self.rows.len() > 2
            && self.rows.windows(2).all(|pair| pair[1].number - pair[0].number == 2);
        if let Some((line, _)) = gaps.next().filter(|_| !is_double_spaced) {
            self.notes
                .push(format!("line {line} is blank and is no row, so the rows below it move up"));
        }
        Ok(())
    }

    fn check_widths(&self) -> Result<usize> {
        let width = letters::commonest(self.rows.iter().map(|row| row.width));
        let Some(index) = self.rows.iter().position(|row| row.width != width) else {
            return Ok(width);
        };
        let Row { text, width: found, .. } = self.rows[index];
        let cure = if index == 0 { "if it is a title, remove it" } else { "fill every cell" };
        let message = format!("this row has {found} cells, but other rows have {width}; {cure}");
        Err(self.source.error(text, message))
    }
}

fn has_content(line: &str) -> bool {
    line.chars().any(|letter| !letter.is_whitespace() && !",;|\"".contains(letter))
}

/// The first of some whole numbers, if each is 1 more than the one before.
fn counts_up<'a>(mut fields: impl Iterator<Item = &'a str>) -> Option<u32> {
    let first = number(fields.next()?).filter(|&first| f64::from(first as u32) == first)?;
    let counts =
        fields.zip(1..).all(|(field, step)| number(field) == Some(first + f64::from(step)));
    counts.then_some(first as u32)
}

fn separator(row: &str) -> u8 {
    // Numbers with decimal commas may be set apart by spaces.
    let is_number = |word: &str| word.trim_matches(',') == word && number(word).is_some();
    let words = row.split_whitespace();
    let is_spaced = words.clone().count() > 1 && words.clone().all(is_number);
    let found = b"\t;,|".iter().find(|mark| row.as_bytes().contains(mark));
    found.copied().filter(|&mark| mark != b',' || !is_spaced).unwrap_or(b' ')
}

/// A line's fields as slices of it, so that an error can point at one. Empty ones at the end are
/// dropped.
fn fields(line: &str, separator: u8) -> Vec<&str> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(separator)
        .from_reader(line.as_bytes());
    let record = reader.records().next().and_then(Result::ok).unwrap_or_default();
    let mut rest = line;
    let locate = |field: &str| {
        let field = unquoted(field);
        // A field with an escaped quote is not in the line as it stands, and is no number anyway.
        let (start, length) = rest.find(field).map_or((0, rest.len()), |at| (at, field.len()));
        let (found, after) = rest[start..].split_at(length);
        rest =
            after.split_once(char::from(separator)).map_or(&after[after.len()..], |(_, next)| next);
        found
    };
    let mut fields: Vec<_> =
        record.iter().filter(|field| separator != b' ' || !field.is_empty()).map(locate).collect();
    while fields.pop_if(|last| last.is_empty()).is_some() {}
    fields
}
