//! Flow fields beside their rivals. Every timed answer is checked.

mod budgets;
mod dijkstra;
mod maps;
mod peers;
mod repair;
mod scale;
mod solve;

extern crate wayfield;

/// Runs on the maps whose names contain its argument.
type Part = fn(&str);

const PARTS: [(&str, Part); 7] = [
    ("flee", solve::flee),
    ("solve", solve::public_maps),
    ("weighted", solve::weighted_maps),
    ("peers", peers::run),
    ("scale", scale::run),
    ("repair", repair::run),
    ("budgets", budgets::run),
];

fn main() {
    let mut arguments = std::env::args().skip(1);
    let (wanted, maps) = (arguments.next(), arguments.next().unwrap_or_default());
    let parts =
        PARTS.iter().filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == name));
    if parts.map(|(_, run)| run(&maps)).count() == 0 {
        let names = PARTS.map(|(name, _)| name).join("|");
        eprintln!("usage: bench-fields [{names} [PART OF A MAP'S NAME]]");
        std::process::exit(2);
    }
}
