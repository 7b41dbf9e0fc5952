//! Options, each declared once. The `options!` macro makes a builder method of a declaration, and
//! a row of a table. The command, Python and the workbench set options by name through that table.

mod arguments;

pub use arguments::{Argument, Choice, Places, Points, Values, split_costs};

use crate::{Result, Value};

/// What an option takes. A front end reads or converts its user's input by this.
#[derive(Clone, Debug, PartialEq)]
pub enum Takes {
    /// Yes or no.
    Switch,
    /// A whole number from `least` to 2^64 − 1.
    Number { least: u64 },
    /// A whole number for all axes, or one for each.
    Radii,
    /// A fraction for all axes, or one for each.
    Sizes,
    /// The word `own`, pairs of a cell's value and a number, or both.
    Costs,
    /// The value of one cell.
    Value,
    /// The values of cells.
    Values { may_be_empty: bool },
    /// Places, each with an index for every axis.
    Places,
    /// Points on a map, each with an x and a y.
    Points,
    /// Up to `most` of these choices. Each has a name, and perhaps other names after it.
    Choices { names: Vec<&'static [&'static str]>, most: usize },
    /// Any text.
    Text,
}

/// What a front end gives an option. Values are numbers, and choices are words.
#[derive(Clone, Debug)]
pub enum Given {
    Switch(bool),
    Numbers(Vec<Value>),
    Places(Vec<Vec<Value>>),
    Points(Vec<[f64; 2]>),
    Reals(Vec<f64>),
    /// The costs of some values, and whether each other cell costs its own number.
    Costs {
        own: bool,
        pairs: Vec<(Value, f64)>,
    },
    Words(Vec<String>),
}

/// One option of a `Q`.
pub struct Declared<Q> {
    /// Its name in Rust and Python. The command's flag has hyphens in place of the underscores.
    pub name: &'static str,
    /// What it does.
    pub help: &'static str,
    /// What its argument is called.
    pub argument: &'static str,
    pub takes: fn() -> Takes,
    /// Fails if what is given is not what it takes.
    pub set: fn(Q, Given) -> Result<Q>,
}

/// A builder whose options can be set by name.
pub trait HasOptions: Default + 'static {
    const OPTIONS: &'static [Declared<Self>];
}

/// Declares the options of a builder, each as `name(argument: Type) { what it sets }`.
///
/// With `as` in place of the colon, the method takes whatever converts into the type. What the option
/// [`Takes`] follows from the type, unless it is stated after a comma. The doc comment is also the
/// command's help.
macro_rules! options {
    (impl $builder:ty as $this:ident {$(
        $(#[doc = $help:literal])+
        $name:ident($argument:ident $mode:tt $type:ty $(, $takes:expr)?) $body:block
    )*}) => {
        #[allow(clippy::wrong_self_convention)]
        impl $builder {
            /// Every option at its default.
            pub fn new() -> Self {
                Self::default()
            }

            $(
                $(#[doc = $help])+
                #[must_use]
                pub fn $name(self, $argument: options!(@type $mode $type)) -> Self {
                    #[allow(clippy::useless_conversion)]
                    let $argument: $type = $argument.into();
                    let mut $this = self;
                    $body;
                    $this
                }
            )*
        }

        impl $crate::option::HasOptions for $builder {
            const OPTIONS: &'static [$crate::option::Declared<Self>] = &[$($crate::option::Declared {
                name: stringify!($name),
                help: concat!($($help),+),
                argument: stringify!($argument),
                takes: || options!(@takes $type $(, $takes)?),
                set: |builder, given| {
                    let argument: $type = $crate::option::Argument::of(stringify!($name), given)?;
                    Ok(builder.$name(argument))
                },
            }),*];
        }
    };
    (@type : $type:ty) => { $type };
    (@type as $type:ty) => { impl Into<$type> };
    (@takes $type:ty) => { <$type as $crate::option::Argument>::takes() };
    (@takes $type:ty, $takes:expr) => { $takes };
}
pub(crate) use options;
