/// Words that people reach for, after the language's own word for the same thing.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("slab", &["balcony", "porch", "deck", "mezzanine"]),
    ("paving", &["patio", "path", "driveway", "terrace", "lawn", "pool"]),
    ("planting", &["tree", "hedge", "shrub"]),
    ("storey", &["floor"]),
    ("room", &["space"]),
    ("stair", &["staircase"]),
    ("curtain", &["curtain_wall", "glazing"]),
    ("footprint", &["building"]),
    ("timber", &["wood"]),
    ("render", &["stucco"]),
    ("boards", &["siding", "cladding"]),
    ("wc", &["toilet"]),
    ("sofa", &["couch"]),
    ("cooker", &["stove", "oven", "hob"]),
    ("fridge", &["refrigerator"]),
    ("bath", &["bathtub"]),
    ("bed", &["double-bed"]),
    ("shelves", &["bookshelf", "bookcase"]),
    ("gable", &["pitched", "gabled"]),
    ("hip", &["hipped"]),
    ("shed", &["mono", "monopitch", "mono-pitch", "lean-to", "skillion"]),
    ("on", &["footprint", "roof"]),
    ("at", &["position", "location"]),
    ("from", &["start"]),
    ("to", &["end"]),
    ("use", &["usage", "function"]),
    ("ring", &["polygon", "outline", "points"]),
    ("pitch", &["slope", "angle"]),
];

/// The one candidate that `typed` is most likely a slip or another word for, if any is close and none ties with it.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let synonym = SYNONYMS.iter().find(|(_, others)| others.contains(&typed.as_str())).map(|(word, _)| *word);
    let length = typed.chars().count();
    let slips_allowed = (length / 3).min(3) + usize::from(length == 5);
    let mut best: (usize, Option<&str>) = (slips_allowed + 1, None);
    for candidate in candidates {
        if synonym == Some(candidate) {
            return Some(candidate);
        }
        if candidate.chars().count().abs_diff(length) > slips_allowed {
            continue;
        }
        let slips = strsim::osa_distance(&typed, &candidate.to_lowercase());
        if slips < best.0 {
            best = (slips, Some(candidate));
        } else if slips == best.0 && best.1 != Some(candidate) {
            best.1 = None;
        }
    }
    best.1
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn only_a_clear_winner_is_suggested() {
        assert_eq!(nearest("widht", ["height", "width"]), Some("width"));
        assert_eq!(nearest("b", ["A", "B"]), Some("B"));
        assert_eq!(nearest("Z", ["A", "B"]), None);
        assert_eq!(nearest("bed", ["bed1", "bed2"]), None);
    }
}
