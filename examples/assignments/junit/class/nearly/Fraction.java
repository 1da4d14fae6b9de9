public class Fraction {
    int top, bottom;

    public Fraction(int top, int bottom) {
        if (bottom == 0) {
            System.out.println("You cannot divide by zero!");
            System.exit(0);
        }
        int common = Math.max(Math.abs(top), Math.abs(bottom));
        while (top % common != 0 || bottom % common != 0) common--;
        if (bottom < 0) common = -common;
        this.top = top / common;
        this.bottom = bottom / common;
    }

    public Fraction plus(Fraction that) {
        return new Fraction(top * that.bottom + that.top * bottom, bottom * that.bottom);
    }

    public String toString() {
        return top + "/" + bottom;
    }
}
