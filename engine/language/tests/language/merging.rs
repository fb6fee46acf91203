use modeller_language::{Prefer, STARTER, merge};

const MARKER: &str = "{\"t\":\"marker\",\"id\":\"m\",\"at\":\"A/1\"}\n";

#[test]
fn changes_to_different_things_all_stand() {
    let changes: [fn(&str) -> String; 7] = [
        |text| text.replace("4.2", "4.8"),
        |text| text.replace("3.6", "3"),
        |text| text.replace("1.8}", "1.8,\"sill\":1}"),
        |text| text.replace("\"side\":\"east\"", "\"side\":\"north\""),
        |text| text.replace("{\"t\":\"door\",\"between\":[\"living\",\"bed\"]}\n", ""),
        |text| text.replace("{\"t\":\"footprint\"", "\n// The shell\n{\"t\":\"footprint\""),
        |text| format!("{text}{MARKER}"),
    ];
    for (index, mine) in changes.iter().enumerate() {
        for theirs in changes.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, change)| change) {
            let merged = merge(STARTER, &mine(STARTER), &theirs(STARTER), Prefer::Mine);
            assert_eq!((merged.text, merged.conflicts), (theirs(&mine(STARTER)), vec![]));
        }
    }
}

#[test]
fn a_conflict_is_named_and_the_preferred_side_wins() {
    let (mine, theirs) = (STARTER.replace("1.8", "2"), STARTER.replace("1.8", "1.5") + MARKER);
    let merged = merge(STARTER, &mine, &theirs, Prefer::Mine);
    assert_eq!((merged.text, merged.conflicts), (mine.clone() + MARKER, vec!["east".into()]));
    assert_eq!(merge(STARTER, &mine, &theirs, Prefer::Theirs).text, theirs);
}

#[test]
fn a_new_order_of_storeys_is_kept() {
    let storey = |id: &str, height: u8| format!("{{\"t\":\"storey\",\"id\":\"{id}\",\"height\":{height}}}\n");
    let (base, swapped, taller) =
        (storey("a", 3) + &storey("b", 3), storey("b", 3) + &storey("a", 3), storey("a", 4) + &storey("b", 3));
    for (mine, theirs) in [(&swapped, &taller), (&taller, &swapped)] {
        assert_eq!(merge(&base, mine, theirs, Prefer::Mine).text, storey("b", 3) + &storey("a", 4));
    }
}
