//! Volumes and graphs beside their rivals. Every timed answer is checked.

mod graph;
mod volume;

fn main() {
    println!("| Work | Wayfield, ms | Rival, ms | Ratio |\n|---|--:|--:|--:|");
    volume::run();
    graph::run();
}

fn report(work: &str, own: f64, rival: f64) {
    println!("| {work} | {:.0} | {:.0} | {:.1}× |", own * 1e3, rival * 1e3, rival / own);
}
