public class MyTest {
    public static void main(String[] args) {
        System.out.println(new Fraction(1, 2).times(new Fraction(2, 3)));
    }
}
