//! Optional values and lists of values.

use std::marker::PhantomData;

use modeller_model::Code;
use serde_json::{Value, json};

use super::{Fault, Field, Placement, Reader, Repair};
use crate::limits;

impl<F: Field> Field for Option<F> {
    type Value = Option<F::Value>;

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<Self::Value, Fault> {
        F::read(value, reader).map(Some)
    }

    fn absent() -> Option<Self::Value> {
        Some(None)
    }

    fn form() -> String {
        F::form()
    }

    fn words() -> Vec<&'static str> {
        F::words()
    }

    fn schema() -> Value {
        F::schema()
    }

    fn place(value: &mut Self::Value, placement: &Placement<'_>) {
        value.iter_mut().for_each(|value| F::place(value, placement));
    }
}

impl<F: Field> Field for Vec<F> {
    type Value = Vec<F::Value>;

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<Self::Value, Fault> {
        let items = value.as_array().ok_or_else(|| Fault::expected::<Self>(value))?;
        if items.len() > limits::COUNT {
            let message = format!("the list has {} items, and may have {}", items.len(), limits::COUNT);
            return Err(Fault::new(Code::TooLarge, message, "split it between several entities"));
        }
        // An item's repair is not the list's.
        items.iter().map(|item| F::read(item, reader).map_err(|fault| fault.repair(None::<Repair>))).collect()
    }

    fn form() -> String {
        format!("[{}, …]", F::form())
    }

    fn schema() -> Value {
        json!({"type": "array", "items": F::schema()})
    }

    fn place(values: &mut Self::Value, placement: &Placement<'_>) {
        values.iter_mut().for_each(|value| F::place(value, placement));
    }
}

impl<F: Field, const N: usize> Field for [F; N] {
    type Value = [F::Value; N];

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<Self::Value, Fault> {
        if value.as_array().is_none_or(|items| items.len() != N) {
            return Err(Fault::expected::<Self>(value));
        }
        Vec::<F>::read(value, reader)?.try_into().map_err(|_| Fault::expected::<Self>(value))
    }

    fn form() -> String {
        format!("[{}]", vec![F::form(); N].join(", "))
    }

    fn schema() -> Value {
        json!({"type": "array", "items": F::schema(), "minItems": N, "maxItems": N})
    }

    fn place(values: &mut Self::Value, placement: &Placement<'_>) {
        values.iter_mut().for_each(|value| F::place(value, placement));
    }
}

/// A list, or one value that stands for a list of one.
#[derive(Debug)]
pub struct OneOrMore<F>(PhantomData<F>);

impl<F: Field> Field for OneOrMore<F> {
    type Value = Vec<F::Value>;

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<Self::Value, Fault> {
        let mentions = reader.mentions.len();
        // The one value may itself be a list, as a fixed point is.
        match F::read(value, reader) {
            Err(_) if value.is_array() => {
                reader.mentions.truncate(mentions);
                Vec::<F>::read(value, reader)
            }
            one => one.map(|one| vec![one]),
        }
    }

    fn form() -> String {
        format!("{} or list", F::form())
    }

    fn schema() -> Value {
        json!({"anyOf": [F::schema(), Vec::<F>::schema()]})
    }

    fn place(values: &mut Self::Value, placement: &Placement<'_>) {
        Vec::<F>::place(values, placement);
    }
}
