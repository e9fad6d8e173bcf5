//! `field --flee`, run as a user would.

#[allow(dead_code, reason = "the other test programs use the rest")]
mod common;

use common::Folder;
use serde_json::json;

#[test]
fn a_bold_agent_passes_the_threat_and_a_timid_one_takes_the_corner() {
    let folder = Folder::with(&[("m.txt", &".".repeat(64))]);
    let end = |flag| {
        folder.answer(&format!("field m.txt --goal 3,0 --at 1,0 {flag}"))["at"][0]["goal"].clone()
    };
    assert_eq!(
        ["--flee", "--flee=-1.01", "--range=99"].map(end),
        [json!([63, 0]), json!([0, 0]), json!([3, 0])]
    );
}
