//! The values of a script, and its arithmetic. Nothing is ever rounded, but for a division of integers.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::{BigInt, Sign};
use num_rational::BigRational;

use crate::support::text;

/// A longer result would take seconds to work out.
const MOST_BITS: u64 = 1_000_000;
const SHOWN_WIDTH: usize = 40;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Value {
    Integer(BigInt),
    Float(BigRational),
    String(Vec<u8>),
    Truth(bool),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    /// It holds for these orders of its operands.
    Compare(&'static [Ordering]),
}

/// An error says what is wrong with the script.
type Outcome<T> = Result<T, String>;

impl Value {
    pub fn integer(&self) -> Outcome<&BigInt> {
        match self {
            Self::Integer(integer) => Ok(integer),
            other => Err(format!("{other} is not an integer")),
        }
    }

    pub fn string(&self) -> Outcome<&[u8]> {
        match self {
            Self::String(bytes) => Ok(bytes),
            other => Err(format!("{other} is not a string")),
        }
    }

    pub fn truth(&self) -> Outcome<bool> {
        match self {
            Self::Truth(truth) => Ok(*truth),
            other => Err(format!("{other} is not a condition")),
        }
    }

    fn fraction(&self) -> Outcome<BigRational> {
        match self {
            Self::Integer(integer) => Ok(integer.clone().into()),
            Self::Float(fraction) => Ok(fraction.clone()),
            other => Err(format!("{other} is not a number")),
        }
    }

    /// The same for all values that are equal, such as 2 and 2.0.
    pub fn canonical(&self) -> Self {
        match self {
            Self::Float(fraction) if fraction.is_integer() => Self::Integer(fraction.to_integer()),
            other => other.clone(),
        }
    }

    /// How much work it is to handle, in machine words.
    pub fn weight(&self) -> u64 {
        self.bits() / 64
    }

    fn bits(&self) -> u64 {
        match self {
            Self::Integer(integer) => integer.bits(),
            Self::Float(fraction) => fraction.numer().bits() + fraction.denom().bits(),
            Self::String(bytes) => 8 * bytes.len() as u64,
            Self::Truth(_) => 1,
        }
    }

    pub fn order(&self, other: &Self) -> Outcome<Ordering> {
        match (self, other) {
            (Self::Integer(own), Self::Integer(other)) => Ok(own.cmp(other)),
            (Self::String(own), other) => Ok(own.as_slice().cmp(other.string()?)),
            _ => Ok(self.fraction()?.cmp(&other.fraction()?)),
        }
    }

    pub fn negative(&self) -> Outcome<Self> {
        match self {
            Self::Integer(integer) => Ok(Self::Integer(-integer)),
            other => Ok(Self::Float(-other.fraction()?)),
        }
    }

    fn power(&self, exponent: &Self) -> Outcome<Self> {
        let Ok(exponent) = u32::try_from(exponent.integer()?) else {
            return Err(format!("the exponent {exponent} is negative or too large"));
        };
        refuse_too_large(self.bits().saturating_sub(1) * u64::from(exponent))?;
        if let Self::Integer(integer) = self {
            return Ok(Self::Integer(integer.pow(exponent)));
        }
        let (numerator, denominator) = self.fraction()?.into_raw();
        let raised = BigRational::new_raw(numerator.pow(exponent), denominator.pow(exponent));
        Ok(Self::Float(raised))
    }
}

impl Operator {
    pub fn apply(self, left: &Value, right: &Value) -> Outcome<Value> {
        let result = match (self, left, right) {
            (Self::Compare(orders), ..) => {
                return Ok(Value::Truth(orders.contains(&left.order(right)?)));
            }
            (Self::Power, ..) => left.power(right)?,
            (Self::Divide | Self::Remainder, ..)
                if right.fraction()?.numer().sign() == Sign::NoSign =>
            {
                return Err("division by zero".to_owned());
            }
            (Self::Remainder, ..) => Value::Integer(left.integer()? % right.integer()?),
            (Self::Add, Value::Integer(a), Value::Integer(b)) => Value::Integer(a + b),
            (Self::Subtract, Value::Integer(a), Value::Integer(b)) => Value::Integer(a - b),
            (Self::Multiply, Value::Integer(a), Value::Integer(b)) => Value::Integer(a * b),
            (Self::Divide, Value::Integer(a), Value::Integer(b)) => Value::Integer(a / b),
            (Self::Add, ..) => Value::Float(left.fraction()? + right.fraction()?),
            (Self::Subtract, ..) => Value::Float(left.fraction()? - right.fraction()?),
            (Self::Multiply, ..) => Value::Float(left.fraction()? * right.fraction()?),
            (Self::Divide, ..) => Value::Float(left.fraction()? / right.fraction()?),
        };
        refuse_too_large(result.bits())?;
        Ok(result)
    }
}

fn refuse_too_large(bits: u64) -> Outcome<()> {
    if bits > MOST_BITS {
        return Err(format!("a number grows beyond {MOST_BITS} bits"));
    }
    Ok(())
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = match self {
            Self::Integer(integer) => integer.to_string().into_bytes(),
            Self::Float(fraction) => fraction.to_string().into_bytes(),
            Self::String(bytes) => [b"\"", &bytes[..], b"\""].concat(),
            Self::Truth(truth) => truth.to_string().into_bytes(),
        };
        f.write_str(&text::quote(&shown, SHOWN_WIDTH))
    }
}
