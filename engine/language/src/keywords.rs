//! The closed sets of words that fields choose from.

use crate::value::keywords;

keywords! {
    /// Where a footprint's walls stand against its outline.
    Align { Centre "centre", Inside "inside" }

    Hand { Left "left", Right "right" }

    DoorStyle { Single "single", Double "double", Sliding "sliding", Garage "garage", Glazed "glazed" }

    WindowStyle { Casement "casement", Fixed "fixed" }

    RoofForm { Flat "flat", Shed "shed", Gable "gable", Hip "hip", Gambrel "gambrel", Mansard "mansard" }

    StairForm { Straight "straight", L "l", U "u", Spiral "spiral" }

    /// A column's or beam's cross-section. A round one's diameter is its first size.
    Profile { Rectangle "rectangle", Round "round", I "i" }

    /// The furniture catalogue.
    Item {
        Bed "bed", SingleBed "single-bed", Wardrobe "wardrobe", Cabinet "cabinet", Shelves "shelves",
        Sofa "sofa", Armchair "armchair", CoffeeTable "coffee-table", Table "table", DiningTable "dining-table",
        Chair "chair", Desk "desk", Counter "counter", Sink "sink", Cooker "cooker", Fridge "fridge",
        Wc "wc", Basin "basin", Bath "bath", Shower "shower", Car "car",
    }
}

impl Hand {
    pub fn other(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}
