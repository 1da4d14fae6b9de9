import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Starts the class named first. If any of its threads throws, the exit code is 255 in place of 1 or 0. */
class JudgeLauncher {
    public static void main(String[] arguments) throws Throwable {
        Thread.setDefaultUncaughtExceptionHandler(new Thread.UncaughtExceptionHandler() {
            public void uncaughtException(Thread thread, Throwable crash) {
                crash.printStackTrace();
                Runtime.getRuntime().halt(255);
            }
        });
        Method main = Class.forName(arguments[0]).getMethod("main", String[].class);
        main.setAccessible(true);
        try {
            main.invoke(null, (Object) Arrays.copyOfRange(arguments, 1, arguments.length));
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }
}
