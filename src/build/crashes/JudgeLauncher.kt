import java.lang.reflect.InvocationTargetException

/** Starts the class named first. If any of its threads throws, the exit code is 255 in place of 1 or 0. */
object JudgeLauncher {
    @JvmStatic
    fun main(arguments: Array<String>) {
        Thread.setDefaultUncaughtExceptionHandler { _, crash ->
            crash.printStackTrace()
            Runtime.getRuntime().halt(255)
        }
        val main = Class.forName(arguments[0]).getMethod("main", Array<String>::class.java)
        main.isAccessible = true
        try {
            main.invoke(null, arguments.copyOfRange(1, arguments.size))
        } catch (wrapper: InvocationTargetException) {
            throw wrapper.targetException
        }
    }
}
