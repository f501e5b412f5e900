import java.lang.reflect.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import javax.tools.*;

/**
 * Says of each folder whether its class behaves as that of the first does. It shares nothing with the grader: it only
 * records what both do on many random boards. A line is "same", "differs", or "fails" if it throws, loops or is refused.
 */
public class Oracle {
    public static void main(String[] folders) throws Exception {
        String original = record(Path.of(folders[0]));
        for (String folder : Arrays.copyOfRange(folders, 1, folders.length)) {
            String own = record(Path.of(folder));
            System.out.println(own == null ? "fails" : own.equals(original) ? "same" : "differs");
        }
        System.exit(0);
    }

    static String record(Path folder) throws Exception {
        Path classes = Files.createTempDirectory(Path.of("."), "classes");
        String name = Files.exists(folder.resolve("Board.java")) ? "Board" : "GameOfLife";
        String[] options = {"-d", classes + "", "-cp", folder + "", "-proc:none", folder.resolve(name + ".java") + ""};
        if (ToolProvider.getSystemJavaCompiler().run(null, null, java.io.OutputStream.nullOutputStream(), options) != 0) {
            return null;
        }
        Class<?> type = new URLClassLoader(new URL[] {classes.toUri().toURL()}, null).loadClass(name);
        FutureTask<String> task = new FutureTask<>(() -> play(type));
        new Thread(task).start();
        try {
            return task.get(20, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException failure) {
            return null;
        }
    }

    static String play(Class<?> type) throws Exception {
        boolean isBoard = type.getName().equals("Board");
        Random random = new Random(1);
        StringBuilder seen = new StringBuilder();
        for (int round = 0; round < 600; round++) {
            int height = (isBoard ? 4 : 2) + random.nextInt(6);
            int[][] seed = board(random, height, isBoard ? height : 2 + random.nextInt(6), isBoard);
            Object game = isBoard
                    ? type.getConstructor(int.class, int[][].class).newInstance(height, seed)
                    : type.getConstructor(int[][].class, int.class).newInstance(seed, 1 + round % 5);
            for (int tick = 0; tick < 4; tick++) {
                seen.append(game);
                if (!isBoard) {
                    seen.append(type.getMethod("getCurrentTick").invoke(game)).append(type.getMethod("getMaxTick").invoke(game));
                    int[][] near = Arrays.stream(seed).map(int[]::clone).toArray(int[][]::new);
                    near[random.nextInt(height)][random.nextInt(seed[0].length)] ^= 1;
                    int[][] taller = Arrays.copyOf(seed, height + 1);
                    taller[height] = seed[0];
                    int[][] wider = Arrays.stream(seed).map(row -> Arrays.copyOf(row, row.length + 1)).toArray(int[][]::new);
                    for (int[][] other : List.of(seed, near, taller, wider, board(random, 2, 2, false))) {
                        seen.append(type.getMethod("equals", int[][].class).invoke(game, (Object) other));
                    }
                }
                type.getMethod(isBoard ? "tick" : "evolveOnce").invoke(game);
            }
        }
        return seen.toString();
    }

    static int[][] board(Random random, int height, int width, boolean hasAnyNumber) {
        double density = random.nextDouble();
        int[][] rows = new int[height][width];
        for (int[] row : rows) {
            Arrays.setAll(row, c -> random.nextDouble() > density ? 0 : hasAnyNumber ? new int[] {1, 1, 3, -1}[random.nextInt(4)] : 1);
        }
        return rows;
    }
}
