import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class BasicsTest {
    @Test
    void isInLowestTerms() {
        assertEquals("1/2", new Fraction(2, 4).toString());
    }

    @Test
    void adds() {
        assertEquals("5/6", new Fraction(1, 2).plus(new Fraction(1, 3)).toString());
    }
}
