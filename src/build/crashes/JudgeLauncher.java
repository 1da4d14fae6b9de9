import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Starts the class named first. If that throws, the exit code is 255 in place of 1. */
class JudgeLauncher {
    public static void main(String[] arguments) {
        try {
            Method main = Class.forName(arguments[0]).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) Arrays.copyOfRange(arguments, 1, arguments.length));
        } catch (Throwable crash) {
            (crash instanceof InvocationTargetException ? crash.getCause() : crash).printStackTrace();
            System.exit(255);
        }
    }
}
