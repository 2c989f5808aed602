package dev.docket.ledger.receipt;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.text.BadInputException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The layout of {@code .docket/}: ledgers in {@code runs/}, receipts, and the latest of them. */
public record DocketDirectory(Path root) {
  public static final String DEFAULT = ".docket";
  public static final String RECEIPT_SUFFIX = ".receipt.json";
  public static final String LEDGER_SUFFIX = ".jsonl";

  private static final byte[] IGNORE_ALL = "*\n".getBytes(US_ASCII);

  /** The user's own directory, for keys and whatever runs share. */
  public static DocketDirectory ofUser(Map<String, String> environment) {
    String home = environment.getOrDefault("DOCKET_HOME", "");
    return new DocketDirectory(
        home.isEmpty()
            ? Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), DEFAULT)
            : Path.of(home));
  }

  public Path runs() {
    return root.resolve("runs");
  }

  public Path receipts() {
    return root.resolve("receipts");
  }

  public Path ledger(String sessionId) {
    return runs().resolve(sessionId + LEDGER_SUFFIX);
  }

  public Path receipt(String docketNumber) {
    return receipts().resolve(docketNumber + RECEIPT_SUFFIX);
  }

  /** Every ledger, the one written longest ago first. */
  public List<Path> ledgersByAge() {
    return byAge(list(runs(), LEDGER_SUFFIX));
  }

  static List<Path> byAge(List<Path> files) {
    Map<Path, Long> written = new HashMap<>();
    return files.stream()
        .sorted(
            Comparator.comparing(
                file -> written.computeIfAbsent(file, first -> file.toFile().lastModified())))
        .toList();
  }

  /**
   * The receipt that a user means: a path, a docket number, or with neither the latest run's.
   *
   * @throws BadInputException if there is none
   */
  public Path locate(@Nullable String name) {
    Path path = name == null ? latestReceipt() : Path.of(name);
    if (name != null && !Files.exists(path) && name.matches("(?i)DKT-[\\w-]+")) {
      path = receipt(name.toUpperCase(Locale.ROOT));
    }
    if (!Files.exists(path)) {
      throw new BadInputException(
          (name == null ? "there is no " : "there is no receipt or docket number (DKT-...) ")
              + path
              + (name == null ? ": no run has finished there, or the last one has no receipt" : "")
              + "; `docket ls` lists the runs");
    }
    return path;
  }

  public Path latestReceipt() {
    return root.resolve("latest" + RECEIPT_SUFFIX);
  }

  /**
   * Makes what is missing, private and ignored by git. The root may be a directory with the user's
   * own files in it, such as a checked-in policy, so its ignore file names only Docket's.
   */
  public void prepare() throws IOException {
    boolean fresh = !Files.exists(root);
    PrivateFiles.createDirectories(root);
    for (Path folder : List.of(runs(), receipts())) {
      PrivateFiles.createDirectories(folder);
      ignore(folder, IGNORE_ALL);
    }
    ignore(
        root,
        fresh ? IGNORE_ALL : "/.gitignore\n/latest\n/latest.receipt.json\n".getBytes(US_ASCII));
  }

  /** Makes a further private folder, such as {@code restores}, that git ignores. */
  public Path folder(String name) throws IOException {
    PrivateFiles.createDirectories(root.resolve(name));
    ignore(root.resolve(name), IGNORE_ALL);
    return root.resolve(name);
  }

  private static void ignore(Path folder, byte[] rules) throws IOException {
    try (FileChannel file =
        PrivateFiles.open(folder.resolve(".gitignore"), StandardOpenOption.CREATE_NEW)) {
      file.write(ByteBuffer.wrap(rules));
    } catch (FileAlreadyExistsException e) {
      // An ignore file that is there already is the user's to keep.
    }
  }

  /** Forgets which run was the latest, so that nothing takes an older run for the current one. */
  public void clearLatest() throws IOException {
    Files.deleteIfExists(root.resolve("latest"));
    Files.deleteIfExists(latestReceipt());
  }

  public void markLatest(String docketNumber) throws IOException {
    PrivateFiles.replace(latestReceipt(), out -> Files.copy(receipt(docketNumber), out));
    PrivateFiles.replace(
        root.resolve("latest"), out -> out.write((docketNumber + "\n").getBytes(UTF_8)));
  }

  /** The regular files in a folder whose names end so, by name; none if it cannot be listed. */
  public static List<Path> list(Path folder, String suffix) {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().endsWith(suffix) && Files.isRegularFile(file))
          .sorted()
          .toList();
    } catch (IOException e) {
      return List.of();
    }
  }
}
