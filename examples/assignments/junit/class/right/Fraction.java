public class Fraction {
    private final int top, bottom;

    public Fraction(int top, int bottom) {
        if (bottom == 0) throw new IllegalArgumentException();
        int common = gcd(Math.abs(top), Math.abs(bottom)) * (bottom < 0 ? -1 : 1);
        this.top = top / common;
        this.bottom = bottom / common;
    }

    private static int gcd(int a, int b) {
        return b == 0 ? a : gcd(b, a % b);
    }

    public Fraction plus(Fraction that) {
        return new Fraction(top * that.bottom + that.top * bottom, bottom * that.bottom);
    }

    public String toString() {
        return top + "/" + bottom;
    }
}
