using System.Numerics;

static class Numbers {
    public static BigInteger Add(BigInteger a, BigInteger b) => a + b;

    public static int Depth(int n) => n == 0 ? 0 : Depth(n - 1) + 1;
}
