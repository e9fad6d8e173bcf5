//! Orders, single routes and next-step tables beside their rivals. Every timed answer is checked.

mod level;
mod orders;
mod rivals;
mod routes;
mod tables;

const PARTS: [(&str, fn()); 5] = [
    ("orders", orders::run),
    ("routes", routes::uniform),
    ("weighted", routes::weighted),
    ("table", tables::small),
    ("hierarchy", tables::large),
];

fn main() {
    let wanted = std::env::args().nth(1);
    let parts =
        PARTS.iter().filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == name));
    if parts.map(|(_, run)| run()).count() == 0 {
        eprintln!("usage: bench-routes [{}]", PARTS.map(|(name, _)| name).join("|"));
        std::process::exit(2);
    }
}
