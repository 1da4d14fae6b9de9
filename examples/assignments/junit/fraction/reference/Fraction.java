import java.math.BigInteger;

public class Fraction {
    private final int numerator;
    private final int denominator;

    public Fraction(int numerator, int denominator) {
        if (denominator == 0) {
            throw new IllegalArgumentException("the denominator is zero");
        }
        int divisor = BigInteger.valueOf(numerator).gcd(BigInteger.valueOf(denominator)).intValue();
        divisor *= Integer.signum(denominator);
        this.numerator = numerator / divisor;
        this.denominator = denominator / divisor;
    }

    public Fraction plus(Fraction other) {
        return new Fraction(
            numerator * other.denominator + other.numerator * denominator, denominator * other.denominator);
    }

    @Override
    public String toString() {
        return numerator + "/" + denominator;
    }
}
