import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
import javax.tools.*;

/**
 * Compiles one submission and calls its members for `ticklife grade`. It judges nothing.
 *
 * <p>Each line of input is a request: a word, and then numbers, in which a board is its height, its width and its
 * cells. Each reply is the JSON of a Rust `Result`, after a mark, since the submission may find a way to print too.
 */
final class Driver {
    private static final String MARK = "@ticklife ";
    private static final int LONGEST_TEXT = 1 << 16;

    /** Something that the sheet requires is missing, or the compiler said no. */
    private static final class Refusal extends Exception {
        private static final long serialVersionUID = 1;

        Refusal(String message) {
            super(message);
        }
    }

    private final Path classes;
    private final Path source;
    private final String name;
    private Class<?> type;
    private Object game;
    private int[][] seed;

    private Driver(Path classes, Path source) {
        this.classes = classes;
        this.source = source;
        this.name = source.getFileName().toString().replace(".java", "");
    }

    /** Takes a folder for the compiled classes, and the file of the sheet's class. */
    public static void main(String[] arguments) throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream replies = System.out;
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        Driver driver = new Driver(Path.of(arguments[0]), Path.of(arguments[1]));
        for (String request; (request = requests.readLine()) != null; ) {
            replies.println("\n" + MARK + driver.reply(new StringTokenizer(request)));
            replies.flush();
        }
        Runtime.getRuntime().halt(0);
    }

    private String reply(StringTokenizer request) {
        try {
            return "{\"Ok\":" + json(answer(request)) + "}";
        } catch (Refusal refusal) {
            return "{\"Err\":{\"DoesNotCompile\":" + json(refusal.getMessage()) + "}}";
        } catch (Throwable thrown) {
            // The game may be what has used up the memory.
            game = thrown instanceof OutOfMemoryError || thrown.getCause() instanceof OutOfMemoryError ? null : game;
            return "{\"Err\":{\"Crashed\":" + json(report(thrown)) + "}}";
        }
    }

    private Object answer(StringTokenizer request) throws Exception {
        String word = request.nextToken();
        if (word.equals("compile")) {
            return compile();
        } else if (type == null) {
            type = load();
        }
        boolean isBoard = name.equals("Board");
        switch (word) {
            case "new":
                seed = board(request);
                return drop(game = construct(seed, number(request)));
            case "new-other":
                return drop(construct(board(request), number(request)));
            case "step":
                return drop(method(isBoard ? "tick" : "evolveOnce").invoke(game));
            case "text":
                return String.valueOf(game.toString());
            case "counter":
                return isBoard ? field("generationCount").get(game) : method("getCurrentTick").invoke(game);
            case "stored":
                return isBoard ? universe() : stored(number(request));
            case "max-tick":
                return method("getMaxTick").invoke(game);
            case "new-state":
                return method("newState", int.class, int.class).invoke(game, number(request), number(request));
            case "equals":
                return Boolean.TRUE.equals(equalsMethod().invoke(game, (Object) board(request))) ? 1 : 0;
            case "clone-and-change":
                int[][] original = board(request);
                Object clone = method("cloneOneBoard", int[][].class).invoke(game, (Object) original);
                change(original);
                return clone;
            case "change-seed":
                return drop(change(seed));
            default:
                int[][] currentBoard = board(request);
                int[][] newBoard = board(request);
                method(word, int[][].class, int[][].class).invoke(game, currentBoard, newBoard);
                return newBoard;
        }
    }

    /** Compiles every file in the folder. One that has errors is left out if the sheet's class can do without it. */
    private Object compile() throws IOException, Refusal {
        List<JavaFileObject> files = new ArrayList<>(List.of(read(source)));
        // Of two classes that have one name, the first is kept.
        Comparator<Path> nearestFirst = Comparator.<Path, Boolean>comparing(path -> !Objects.equals(path.getParent(), source.getParent()))
                .thenComparing(Comparator.naturalOrder());
        try (Stream<Path> paths = Files.walk(Path.of("."))) {
            for (Path path : paths.map(Path::normalize).sorted(nearestFirst).collect(Collectors.toList())) {
                // No class can be named as "Cell copy.java" and "module-info.java" are.
                boolean isSource = path.getFileName().toString().matches("\\p{javaJavaIdentifierPart}+\\.java");
                if (isSource && Files.isRegularFile(path) && !path.equals(source)) {
                    files.add(read(path));
                }
            }
        }
        JavaFileObject main = files.get(0);
        List<String> options = List.of("-d", classes.toString(), "-cp", classes.toString(), "-proc:none", "-nowarn");
        List<String> messages = new ArrayList<>();
        while (true) {
            DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
            if (ToolProvider.getSystemJavaCompiler().getTask(null, null, found, options, null, files).call()) {
                return null;
            }
            List<Diagnostic<? extends JavaFileObject>> errors = new ArrayList<>(found.getDiagnostics());
            errors.removeIf(error -> error.getKind() != Diagnostic.Kind.ERROR);
            errors.sort(Comparator.comparing(error -> error.getSource() != main));
            errors.forEach(error -> messages.add(error.toString()));
            boolean isInMain = errors.stream().anyMatch(error -> error.getSource() == main);
            if (isInMain || !files.removeIf(file -> errors.stream().anyMatch(error -> error.getSource() == file))) {
                throw new Refusal(messages.stream().distinct().limit(5).collect(Collectors.joining("\n")));
            }
        }
    }

    /** A comment in another encoding than UTF-8 is no reason to refuse a file. */
    private static JavaFileObject read(Path path) throws IOException {
        String text = new String(Files.readAllBytes(path), StandardCharsets.UTF_8).replace("\uFEFF", "");
        return new SimpleJavaFileObject(path.toUri(), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoresErrors) {
                return text;
            }

            @Override
            public String getName() {
                return path.toString();
            }
        };
    }

    /** Finds the sheet's class, in whatever package it is. */
    private Class<?> load() throws Exception {
        try (Stream<Path> paths = Files.walk(classes)) {
            Optional<Path> file = paths.filter(path -> path.endsWith(name + ".class")).findFirst();
            Path path = classes.relativize(file.orElseThrow(() -> new Refusal(source + " has no class " + name + ".")));
            ClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
            return loader.loadClass(path.toString().replace(File.separatorChar, '.').replace(".class", ""));
        }
    }

    private Object construct(int[][] rows, int room) throws Exception {
        try {
            return name.equals("Board")
                    ? open(type.getDeclaredConstructor(int.class, int[][].class)).newInstance(rows.length, rows)
                    : open(type.getDeclaredConstructor(int[][].class, int.class)).newInstance(rows, room);
        } catch (NoSuchMethodException missing) {
            throw lacking("constructor " + name + (name.equals("Board") ? "(int, int[][])" : "(int[][], int)"));
        }
    }

    private Method method(String method, Class<?>... parameters) throws Refusal {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            try {
                return open(owner.getDeclaredMethod(method, parameters));
            } catch (NoSuchMethodException missing) {
                // It may be inherited.
            }
        }
        String types = Stream.of(parameters).map(Class::getSimpleName).collect(Collectors.joining(", "));
        throw lacking("method " + method + "(" + types + ")");
    }

    /** The one that the sheet's test would call. */
    private Method equalsMethod() throws Refusal {
        try {
            return method("equals", int[][].class);
        } catch (Refusal missing) {
            return method("equals", Object.class);
        }
    }

    private Field field(String field) throws Refusal {
        try {
            return open(type.getDeclaredField(field));
        } catch (NoSuchFieldException missing) {
            throw lacking("field " + field);
        }
    }

    private Refusal lacking(String member) {
        return new Refusal(name + " has no " + member + ", which the sheet requires.");
    }

    /** The sheet does not name the field of Cell, so it is known by being the one that setAlive changes. */
    private int[][] universe() throws Exception {
        Class<?> row = field("universe").getType().getComponentType();
        Class<?> cell = row == null ? null : row.getComponentType();
        if (cell == null || cell.isPrimitive()) {
            throw lacking("field Cell[][] universe");
        }
        Object sample = open(cell.getDeclaredConstructor()).newInstance();
        Method setAlive = open(cell.getDeclaredMethod("setAlive", boolean.class));
        for (Field state : cell.getDeclaredFields()) {
            setAlive.invoke(sample, false);
            Object dead = open(state).get(sample);
            setAlive.invoke(sample, true);
            Object alive = state.get(sample);
            if (!Objects.equals(dead, alive) && !Modifier.isStatic(state.getModifiers())) {
                Object[][] cells = (Object[][]) field("universe").get(game);
                int[][] rows = new int[cells.length][];
                for (int r = 0; r < rows.length; r++) {
                    rows[r] = new int[cells[r].length];
                    for (int c = 0; c < rows[r].length; c++) {
                        rows[r][c] = Objects.equals(state.get(cells[r][c]), alive) ? 1 : 0;
                    }
                }
                return rows;
            }
        }
        throw new Refusal("In Cell, setAlive changes no field of the cell.");
    }

    private int[][] stored(int tick) throws IllegalAccessException {
        for (Field history : type.getDeclaredFields()) {
            if (history.getType() == int[][][].class) {
                int[][][] boards = (int[][][]) open(history).get(game);
                return boards != null && tick < boards.length ? boards[tick] : null;
            }
        }
        return null;
    }

    private static <T extends AccessibleObject> T open(T member) {
        member.trySetAccessible();
        return member;
    }

    private static Object drop(Object result) {
        return null;
    }

    private static int number(StringTokenizer request) {
        return Integer.parseInt(request.nextToken());
    }

    private static int[][] board(StringTokenizer request) {
        int[][] rows = new int[number(request)][number(request)];
        for (int[] row : rows) {
            Arrays.setAll(row, column -> number(request));
        }
        return rows;
    }

    private static int[][] change(int[][] rows) {
        for (int[] row : rows) {
            Arrays.setAll(row, column -> row[column] == 0 ? 1 : 0);
        }
        return rows;
    }

    /** What was thrown, and where in the submission. */
    private static String report(Throwable thrown) {
        while ((thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError)
                && thrown.getCause() != null) {
            thrown = thrown.getCause();
        }
        Stream<StackTraceElement> calls = Stream.of(thrown.getStackTrace())
                .filter(call -> call.getModuleName() == null && !"Driver.java".equals(call.getFileName()));
        return thrown + calls.limit(5).map(call -> "\n    at " + call).collect(Collectors.joining());
    }

    private static String json(Object value) {
        if (value instanceof int[][]) {
            return Arrays.deepToString((int[][]) value);
        } else if (value == null || value instanceof Number) {
            return String.valueOf(value);
        }
        StringBuilder text = new StringBuilder("\"");
        for (int point : value.toString().codePoints().limit(LONGEST_TEXT).toArray()) {
            boolean isPlain = point >= ' ' && point <= '~' && point != '"' && point != '\\';
            for (char unit : Character.toChars(Character.getType(point) == Character.SURROGATE ? '?' : point)) {
                text.append(isPlain ? String.valueOf(unit) : "\\u" + Integer.toHexString(0x10000 | unit).substring(1));
            }
        }
        return text.append('"').toString();
    }
}
