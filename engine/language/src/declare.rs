//! Turns the declarations in `entities.rs` into types, readers and descriptions.

use serde_json::Value;

/// What the reference and the properties panel know about an entity.
#[derive(Clone, Debug)]
pub struct EntitySpec {
    /// Its `t`.
    pub name: &'static str,
    pub about: &'static str,
    /// Apart from `t` and `id`.
    pub fields: Vec<FieldSpec>,
}

#[derive(Clone, Debug)]
pub struct FieldSpec {
    pub name: &'static str,
    /// Empty where the name says it all.
    pub about: &'static str,
    /// How a value is written: `length`, `point`, `room id`, `[length, length]`, `left|right`, …
    pub form: String,
    /// The words to choose from, if it is a closed set.
    pub words: Vec<&'static str>,
    pub default: Option<Value>,
    pub required: bool,
    /// JSON Schema.
    pub schema: Value,
}

impl EntitySpec {
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().iter().find(|spec| spec.name == name)
    }

    pub fn field(&self, name: &str) -> Option<&FieldSpec> {
        self.fields.iter().find(|field| field.name == name)
    }
}

/// The first of its arguments.
macro_rules! first {
    ($first:expr $(, $rest:expr)*) => {
        $first
    };
}

macro_rules! entity {
    ($(#[doc = $about:literal])+ $name:ident outlined { $($fields:tt)* }) => {
        $crate::declare::entity!($(#[doc = $about])+ $name {
            /// Two opposite corners.
            rect: Option<[Point; 2]>,
            /// Three or more points, instead of `rect`.
            ring: Option<Vec<Point>>,
            /// Each a `rect` or a `ring`.
            holes: Vec<Shape> = [],
            $($fields)*
        });
    };
    ($(#[doc = $about:literal])+ $name:ident hosted { $($fields:tt)* }) => {
        $crate::declare::entity!($(#[doc = $about])+ $name {
            /// With `side`: a room's wall.
            room: Option<Ref<Room>>,
            /// With `side`: an outer wall.
            footprint: Option<Ref<Footprint>>,
            side: Option<Compass>,
            /// Two rooms: the wall that they share.
            between: Option<[Ref<Room>; 2]>,
            /// A `wall` or `curtain`.
            wall: Option<Ref<WallHost>>,
            /// Where its centre is; a list gives one at each.
            at: OneOrMore<Position> = "centre",
            /// How many share the edge evenly.
            count: Count = 1,
            /// Puts `count` in each grid bay along the edge.
            per_bay: bool = false,
            /// Height of its top.
            head: Option<Size>,
            /// By default all that its hosts share.
            storey: Option<Storeys>,
            $($fields)*
        });
    };
    (
        $(#[doc = $about:literal])+ $name:ident {
            $($(#[doc = $doc:literal])? $field:ident $(as $key:literal)?: $reader:ty $(= $default:tt)?,)*
        }
    ) => {
        $(#[doc = $about])+
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $($(#[doc = $doc])? pub $field: <$reader as Field>::Value,)*
        }

        impl $name {
            fn read(reader: &mut Reader<'_>) -> Option<Self> {
                $(let $field = reader.field::<$reader>(
                    $crate::declare::first!($($key,)? stringify!($field)),
                    $crate::declare::first!($(Some(|| serde_json::json!($default)),)? None),
                );)*
                Some(Self { $($field: $field?,)* })
            }

            fn fields() -> Vec<$crate::FieldSpec> {
                vec![$(describe::<$reader>(
                    $crate::declare::first!($($key,)? stringify!($field)),
                    $crate::declare::first!($($doc,)? ""),
                    $crate::declare::first!($(Some(serde_json::json!($default)),)? None),
                ),)*]
            }

            fn place(&mut self, placement: &Placement<'_>) {
                $(<$reader as Field>::place(&mut self.$field, placement);)*
            }
        }
    };
}

macro_rules! entities {
    ($(#[doc = $about:literal] $name:ident $t:literal $($mixin:ident)? { $($fields:tt)* })*) => {
        $(
            $crate::declare::entity!(#[doc = $about] $name $($mixin)? { $($fields)* });

            impl Target for $name {
                const KINDS: &'static [&'static str] = &[$t];
            }
        )*

        /// What one line of the file says.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Entity {
            $($name(Box<$name>),)*
        }

        impl Entity {
            pub const NAMES: &'static [&'static str] = &[$($t),*];

            /// Its `t`.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$name(_) => $t,)*
                }
            }

            pub(crate) fn read(name: &str, reader: &mut Reader<'_>) -> Option<Self> {
                match name {
                    $($t => $name::read(reader).map(|entity| Self::$name(Box::new(entity))),)*
                    _ => None,
                }
            }

            /// Carries each field to where a `copy` puts it.
            pub(crate) fn place_fields(&mut self, placement: &Placement<'_>) {
                match self {
                    $(Self::$name(entity) => entity.place(placement),)*
                }
            }
        }

        impl $crate::EntitySpec {
            pub fn all() -> &'static [Self] {
                static ALL: std::sync::OnceLock<Vec<$crate::EntitySpec>> = std::sync::OnceLock::new();
                ALL.get_or_init(|| vec![$(Self { name: $t, about: $about.trim(), fields: $name::fields() },)*])
            }
        }
    };
}

pub(crate) use {entities, entity, first};
