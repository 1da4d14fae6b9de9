// BFS over squares that sweeps each maximal diagonal run only once.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

public class DiagonalRuns {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        int n = Integer.parseInt(in.readLine());
        int width = n + 2; // a blocked border saves the bounds checks
        int start = square(in.readLine(), width), goal = square(in.readLine(), width);
        boolean[] free = new boolean[width * width];
        for (int row = 1; row <= n; row++) {
            String line = in.readLine();
            for (int column = 1; column <= n; column++) free[row * width + column] = line.charAt(column - 1) == '.';
        }

        boolean[][] unswept = {free, free.clone()};
        int[] steps = {width + 1, width - 1};
        int[] moves = new int[width * width], queue = new int[n * n];
        int queued = 0;
        queue[queued++] = start;
        for (int head = 0; head < queued; head++) {
            int from = queue[head];
            for (int diagonal = 0; diagonal < 2; diagonal++) {
                int at = from, step = steps[diagonal];
                while (unswept[diagonal][at - step]) at -= step;
                for (; unswept[diagonal][at]; at += step) {
                    unswept[diagonal][at] = false;
                    if (at == start || moves[at] > 0) continue;
                    moves[at] = moves[from] + 1;
                    queue[queued++] = at;
                }
            }
        }
        System.out.println(moves[goal] > 0 ? moves[goal] : -1);
    }

    static int square(String line, int width) {
        String[] words = line.split(" ");
        return Integer.parseInt(words[0]) * width + Integer.parseInt(words[1]);
    }
}
