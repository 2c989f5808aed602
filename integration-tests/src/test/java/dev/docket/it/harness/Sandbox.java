package dev.docket.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A scratch home and working directory, in which the packaged jar runs with a cleared environment.
 */
public final class Sandbox {
  public static final Path JAR = Needs.ROOT.resolve("supervisor/target/docket.jar");
  public static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  /** Set here, since hundreds of short runs would each spend seconds on it. */
  public static final String NO_PRACTICE = "DOCKET_NO_PRACTICE";

  public final Path work;
  public final Path home;

  /** All that a process started here inherits. */
  public final Map<String, String> environment = new TreeMap<>();

  private final Path logs;

  public Sandbox(Path root) {
    try {
      work = Files.createDirectories(root.resolve("work"));
      home = Files.createDirectories(root.resolve("home"));
      logs = Files.createDirectories(root.resolve("logs"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    environment.putAll(
        Map.of(
            "HOME",
            home.toString(),
            "PATH",
            JAVA.getParent() + ":/usr/bin:/bin",
            "LC_ALL",
            "C.UTF-8",
            NO_PRACTICE,
            "1",
            // Its maker would outlive the test.
            Launcher.NO_ARCHIVE,
            "1"));
  }

  /** The command line of a Docket command. An argument that is a list stands for its elements. */
  public static List<String> command(Object... arguments) {
    return words(
        JAVA, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-jar", JAR, List.of(arguments));
  }

  /** The command line that runs a test class's {@code main} with the tests' class path. */
  public static List<String> program(Class<?> main, Object... arguments) {
    return words(
        JAVA,
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-cp",
        classPath(),
        main.getName(),
        List.of(arguments));
  }

  /** The tests' class path without the agent's module, which would hide the packaged agent. */
  public static String classPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(entry -> !Path.of(entry).startsWith(Needs.ROOT.resolve("javaagent")))
        .collect(Collectors.joining(File.pathSeparator));
  }

  public static List<String> words(Object... parts) {
    return Stream.of(parts)
        .flatMap(
            part ->
                part instanceof List<?> list
                    ? words(list.toArray()).stream()
                    : Stream.of(part.toString()))
        .toList();
  }

  /** Runs a Docket command to its end. */
  public Result docket(Object... arguments) throws IOException {
    return start(command(arguments)).finish();
  }

  public Running start(List<String> command) throws IOException {
    Path out = Files.createTempFile(logs, "out", "");
    Path err = Files.createTempFile(logs, "err", "");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(work.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    return new Running(builder.start(), out, err);
  }

  /** Starts a run whose child only waits, so that the test itself can be the agent. */
  public LiveRun live(Object... flags) throws IOException {
    return new LiveRun(
        start(
            command("run", List.of(flags), "--", "sh", "-c", "echo $DOCKET_PROXY_URL; exec cat")));
  }

  @CanIgnoreReturnValue
  public Path write(String name, String text) throws IOException {
    Files.createDirectories(work.resolve(name).getParent());
    return Files.writeString(work.resolve(name), text);
  }

  public static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public DocketDirectory directory() {
    return new DocketDirectory(work.resolve(".docket"));
  }

  /** The latest receipt, once the packaged verifier has accepted it together with its ledger. */
  @CanIgnoreReturnValue
  public Json verifiedReceipt() throws IOException {
    Json report = docket("verify", "--json").expect(0).json();
    assertThat(report.get("ledger").text()).isNotNull();
    return JsonReader.parse(read(directory().latestReceipt()));
  }

  /** The ledger of the only run so far. */
  public Path ledger() {
    List<Path> ledgers = DocketDirectory.list(directory().runs(), DocketDirectory.LEDGER_SUFFIX);
    assertThat(ledgers).hasSize(1);
    return ledgers.get(0);
  }

  /** The data of that ledger's events of one type. */
  public List<Json> events(String type) {
    String text = read(ledger());
    return text.substring(0, text.lastIndexOf('\n') + 1)
        .lines()
        .map(JsonReader::parse)
        .filter(event -> event.get("type").is(type))
        .map(event -> event.get("data"))
        .toList();
  }

  /** The kinds of a receipt's disclosures. */
  public static List<String> disclosed(Json receipt) {
    return receipt.get("disclosures").items().stream()
        .map(disclosure -> disclosure.get("kind").textOr(""))
        .toList();
  }

  /** Everything that Docket has stored in the working directory, as one text. */
  public String everythingStored() throws IOException {
    try (Stream<Path> files = Files.walk(directory().root())) {
      return files.filter(Files::isRegularFile).map(Sandbox::read).collect(Collectors.joining());
    }
  }
}
