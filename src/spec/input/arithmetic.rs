//! Arithmetic on values. An error says what is wrong with the spec.

use num_bigint::BigUint;

use super::syntax::Function;
use super::value::{Decimal, MOST_DECIMALS, Value};

const OVERFLOW: &str = "a result does not fit in 128 bits";
const DECIMALS_OF_A_QUOTIENT: u32 = 12;
/// With these, the test of Miller and Rabin is exact up to 3 * 10^24.
const WITNESSES: [u128; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];

pub fn apply(function: Function, left: &Value, right: &Value) -> Result<Value, String> {
    let operands = left.as_decimal().zip(right.as_decimal());
    let (first, second) =
        operands.ok_or_else(|| format!("{left} and {right} are not both numbers"))?;
    if matches!(function, Function::Divide | Function::Remainder) && second.digits == 0 {
        return Err("division by zero".to_owned());
    }
    let result = match (left, right) {
        (Value::Integer(first), Value::Integer(second)) => {
            on_integers(function, *first, *second).map(Value::Integer)
        }
        _ if matches!(function, Function::Remainder | Function::Power) => {
            return Err("`%` and `^` take integers".to_owned());
        }
        _ => on_reals(function, first, second).map(Value::Real),
    };
    result.ok_or_else(|| OVERFLOW.to_owned())
}

/// A quotient is rounded down, and a remainder is never negative.
pub fn on_integers(function: Function, first: i128, second: i128) -> Option<i128> {
    match function {
        Function::Add => first.checked_add(second),
        Function::Subtract => first.checked_sub(second),
        Function::Multiply => first.checked_mul(second),
        Function::Divide => first.checked_div_euclid(second),
        Function::Remainder => first.checked_rem_euclid(second),
        Function::Power => first.checked_pow(u32::try_from(second).ok()?),
        _ => None,
    }
}

fn on_reals(function: Function, first: Decimal, second: Decimal) -> Option<Decimal> {
    let with = |number: Decimal, decimals: u32| {
        number
            .digits
            .checked_mul(10_i128.checked_pow(decimals - number.decimals)?)
    };
    let common = first.decimals.max(second.decimals);
    let (digits, decimals) = match function {
        Function::Multiply => (
            first.digits.checked_mul(second.digits)?,
            first.decimals + second.decimals,
        ),
        Function::Divide => {
            let dividend = with(first, common + DECIMALS_OF_A_QUOTIENT)?;
            (
                dividend.checked_div_euclid(with(second, common)?)?,
                DECIMALS_OF_A_QUOTIENT,
            )
        }
        _ => (
            on_integers(function, with(first, common)?, with(second, common)?)?,
            common,
        ),
    };
    let kept = decimals.min(MOST_DECIMALS);
    Some(Decimal {
        digits: Decimal { digits, decimals }.floor_to(kept),
        decimals: kept,
    })
}

pub fn gcd(first: i128, second: i128) -> i128 {
    let (mut larger, mut smaller) = (first.unsigned_abs(), second.unsigned_abs());
    while smaller != 0 {
        (larger, smaller) = (smaller, larger % smaller);
    }
    i128::try_from(larger).unwrap_or(i128::MAX)
}

pub fn is_prime(number: i128) -> bool {
    let Ok(number @ 2..) = u128::try_from(number) else {
        return false;
    };
    if let Some(&divisor) = WITNESSES.iter().find(|&&divisor| number % divisor == 0) {
        return number == divisor;
    }
    let halvings = (number - 1).trailing_zeros();
    WITNESSES.iter().all(|&witness| {
        let mut power = power_modulo(witness, (number - 1) >> halvings, number);
        let mut is_plausible = power == 1;
        for _ in 0..halvings {
            is_plausible |= power == number - 1;
            power = power_modulo(power, 2, number);
        }
        is_plausible
    })
}

fn power_modulo(mut base: u128, mut exponent: u128, modulus: u128) -> u128 {
    if modulus > u64::MAX.into() {
        let power = BigUint::from(base).modpow(&exponent.into(), &modulus.into());
        return u128::try_from(power).unwrap_or_default();
    }
    let mut power = 1;
    while exponent > 0 {
        if exponent % 2 == 1 {
            power = power * base % modulus;
        }
        base = base * base % modulus;
        exponent /= 2;
    }
    power
}
