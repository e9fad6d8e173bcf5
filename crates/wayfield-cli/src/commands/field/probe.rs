//! What a field says of one cell.

use serde_json::{Value, json};
use wayfield::{Cell, Step};

pub struct Probe {
    pub cell: Cell,
    pub cost: Option<f64>,
    pub step: Step,
    /// Where its route ends, and why it costs what it does.
    pub route: Option<(Cell, Parts)>,
}

#[derive(Default)]
pub struct Parts {
    pub walking: f64,
    pub terrain: f64,
    pub breaching: f64,
    pub links: f64,
    pub worth: f64,
}

impl Probe {
    fn state(&self) -> &'static str {
        match self.step {
            Step::Go(_) => "go",
            Step::Link(_) => "link",
            Step::Arrived(_) => "arrived",
            Step::TooFar => "too_far",
            Step::InWall(_) => "in_wall",
            Step::Avoided(_) => "avoided",
            Step::Outside(_) => "outside",
            _ => "unreachable",
        }
    }

    pub fn json(&self) -> Value {
        let pair = |cell: Cell| [cell.x, cell.y];
        let parts = |route| parts(route).into_iter().collect::<Value>();
        json!({
            "cell": pair(self.cell),
            "cost": self.cost,
            "state": self.state(),
            "next": self.step.toward().map(pair),
            "goal": self.route.as_ref().map(|&(goal, _)| pair(goal)),
            "parts": self.route.as_ref().map(|(_, route)| parts(route)),
        })
    }

    pub fn row(&self) -> [String; 5] {
        let made_of = self.route.as_ref().map(|(goal, route)| {
            let mut text = format!("walking {} to {goal}", short(route.walking));
            for (name, part) in parts(route).into_iter().skip(1).filter(|&(_, part)| part != 0.0) {
                let sign = if (part < 0.0) == (name == "worth") { '+' } else { '-' };
                text += &format!(" {sign} {name} {}", short(part.abs()));
            }
            text
        });
        let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".into());
        [
            self.cell.to_string(),
            or_dash(self.cost.map(short)),
            self.state().replace('_', " "),
            or_dash(self.step.toward().map(|next| next.to_string())),
            made_of.unwrap_or_default(),
        ]
    }
}

/// The cost is the sum of these, with the worth taken off.
fn parts(route: &Parts) -> [(&'static str, f64); 5] {
    [
        ("walking", route.walking),
        ("terrain", route.terrain),
        ("breaching", route.breaching),
        ("links", route.links),
        ("worth", route.worth),
    ]
}

/// With up to four decimals.
fn short(value: f64) -> String {
    ((value * 1e4).round() / 1e4 + 0.0).to_string()
}
