//! Classes and custom properties, as each version of Tiled wrote them.

use crate::input::Element;
use crate::level::{Faults, Properties};

/// The class of a tile or an object. Only Tiled 1.9 wrote it as `class`.
pub(super) fn class<'e>(element: &'e Element) -> Option<&'e str> {
    element.text("type").or(element.text("class"))
}

pub(super) fn properties(owner: &Element, faults: &mut Faults) -> Properties {
    let mut found = Properties::default();
    add_listed(owner, "", &mut found, faults);
    found
}

/// The members of a property that is itself a class go by `PROPERTY.MEMBER`.
fn add_listed(owner: &Element, prefix: &str, found: &mut Properties, faults: &mut Faults) {
    for holder in owner.all("properties") {
        // XML wraps them in one element. JSON lists them, or before Tiled 1.2 had one object.
        let has_value =
            holder.attributes().any(|a| a.0 == "value") || holder.child("value").is_some();
        let is_listed = holder.text("name").is_some() && has_value;
        for property in holder.all("property").chain(is_listed.then_some(holder)) {
            let name = format!("{prefix}{}", property.text("name").unwrap_or_default());
            match (property.text("value"), property.child("value")) {
                (None, Some(members)) => add_members(members, &format!("{name}."), found, faults),
                (None, _) if !property.content.trim().is_empty() => {
                    add_listed(property, &format!("{name}."), found, faults);
                }
                (value, _) => {
                    found.set(&name, value.unwrap_or_default(), faults, |why| property.error(why));
                }
            }
        }
        if !is_listed {
            add_members(holder, prefix, found, faults);
        }
    }
}

/// Properties that are the members of one JSON object.
pub(super) fn add_members(
    object: &Element,
    prefix: &str,
    found: &mut Properties,
    faults: &mut Faults,
) {
    for (name, value) in object.attributes() {
        found.set(&format!("{prefix}{name}"), value, faults, |why| object.error(why));
    }
    for inner in object.children().iter().filter(|_| !prefix.is_empty()) {
        add_members(inner, &format!("{prefix}{}.", inner.tag), found, faults);
    }
}
