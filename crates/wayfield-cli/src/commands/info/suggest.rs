//! A guess at the flags that a level needs.

use wayfield_io::{Format, Key, KeyKind, Legend, Level, Meaning};

/// Flags that would give every key a meaning, word by word.
pub fn flags(level: &Level, legend: &Legend, keys: &[Key], has_tile_ids: bool) -> Vec<String> {
    let format = level.format();
    let open = keys.iter().filter(|key| key.needs_meaning).count();
    let words = |words: &[&str]| words.iter().map(|&word| word.into()).collect();
    // An exported layer with gaps most likely holds the walls, and one with none the floor.
    let others = if keys.iter().any(|key| key.name == "empty") { "wall" } else { "ignore" };
    match format {
        Format::Png if open > 16 => return words(&["--threshold", "128"]),
        Format::Csv | Format::Npy if open > 0 && has_tile_ids => {
            return words(&["--others", others]);
        }
        Format::Csv | Format::Npy if looks_like_tile_ids(keys) => {
            return words(&["--tile-ids", "--others", "wall"]);
        }
        _ => {}
    }
    let marks_walls = |key: &&Key| match key.kind {
        KeyKind::Property => key.looks_solid,
        // Rock and stone are as often floors, when they are terrains.
        KeyKind::Terrain => ["wall", "water", "cliff", "lava"]
            .iter()
            .any(|word| key.name.to_lowercase().contains(word)),
        _ => false,
    };
    let marks: Vec<_> =
        keys.iter().filter(marks_walls).filter(|key| key.meaning.is_none()).collect();
    let mut flags: Vec<_> =
        marks.iter().flat_map(|key| ["--wall".into(), key.name.clone()]).collect();
    let marked =
        marks.iter().fold(legend.clone(), |legend, key| legend.with(&key.name, Meaning::Wall));
    let keys = if marks.is_empty() { keys } else { &level.keys(&marked) };
    flags.extend(keys.iter().filter(|key| key.needs_meaning).flat_map(|key| match format {
        _ if sounds_solid(&key.name, format) => ["--wall".into(), key.name.clone()],
        // A cost on an upper layer would hide the costs below it.
        Format::Tiled => ["--ignore".into(), key.name.clone()],
        _ => ["--cost".into(), format!("{}=1", key.name)],
    }));
    flags
}

/// A table of costs may also have -1, for its walls. But it is mostly 1 or other small numbers,
/// whereas an exported layer has large ids or is mostly empty.
fn looks_like_tile_ids(keys: &[Key]) -> bool {
    let ids: Option<Vec<(i64, u64)>> =
        keys.iter().map(|key| Some((key.name.parse().ok()?, key.cells))).collect();
    let ids = ids.unwrap_or_default();
    let cells = |is_wanted: fn(i64) -> bool| -> u64 {
        ids.iter().filter(|&&(id, _)| is_wanted(id)).map(|&(_, cells)| cells).sum()
    };
    let (empty, filled) = (cells(|id| id == -1), cells(|id| id != -1));
    keys.iter().any(|key| key.name == "-1" && key.needs_meaning)
        && 2 * cells(|id| id == 1) < filled
        && (cells(|id| !(-1..10).contains(&id)) > 0 || empty > filled)
}

fn sounds_solid(key: &str, format: Format) -> bool {
    const WORDS: [&str; 9] =
        ["wall", "solid", "colli", "block", "obstacle", "rock", "stone", "water", "tree"];
    let is_dark = |at| key.get(at..at + 1).is_some_and(|digit| digit < "4");
    match format {
        Format::Png => key.starts_with('#') && [1, 3, 5].into_iter().all(is_dark),
        Format::Csv | Format::Npy => true,
        Format::Text | Format::MovingAi => {
            key.chars().all(|c| matches!(c, '─'..='▟' | '|' | '-' | 'X'))
        }
        _ => WORDS.iter().any(|word| key.to_lowercase().contains(word)),
    }
}
