fun main() {
    val hoard = mutableListOf<LongArray>()
    when (readln().toInt()) {
        1 -> println(add(1, 2))
        2 -> println(depth(100000))
        3 -> println(hoard[5])
        else -> while (true) hoard.add(LongArray(1 shl 20) { 1 })
    }
}
