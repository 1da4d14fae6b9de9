fun add(a: Int, b: Int) = a + b

fun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) + 1
