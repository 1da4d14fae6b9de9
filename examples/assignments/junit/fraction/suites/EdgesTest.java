import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class EdgesTest {
    @Test
    void keepsTheSignOnTop() {
        assertEquals("-1/2", new Fraction(1, -2).toString());
    }

    @Test
    void refusesZeroBelow() {
        assertThrows(IllegalArgumentException.class, () -> new Fraction(1, 0));
    }
}
