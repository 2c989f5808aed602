package dev.docket.ledger.receipt;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonToken;

/**
 * A receipt on disk, ours or anyone's. All but its rows is held in memory; the rows are read again
 * from the file each time they are wanted, so their number does not matter.
 */
public final class ReceiptFile {
  private static final Json NO_ROWS = new Json.Array(List.of());

  /** From this size on, finding the end of the rows takes long enough to do it on the side. */
  static final int LONG_BYTES = 1 << 20;

  private static final int BATCH_CHARS = 64 << 10;

  private final Path path;
  private final Json summary;

  private ReceiptFile(Path path, Json summary) {
    this.path = path;
    this.summary = summary;
  }

  /**
   * Reads all but the rows.
   *
   * @throws MalformedJsonException if the file is not JSON that the format reads
   */
  public static ReceiptFile open(Path path) throws IOException {
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw new FileSystemException(path.toString(), null, "not a regular file");
    }
    try (JsonReader reader = JsonReader.open(Files.newInputStream(path))) {
      Json summary = readWithoutRows(reader, List.of("appendix", "usage"));
      reader.expectEnd();
      return new ReceiptFile(path, summary);
    }
  }

  /** Work on a receipt, which can be done again from the start. */
  @FunctionalInterface
  public interface Work<T> {
    T on(ReceiptFile receipt) throws IOException;
  }

  /**
   * Gives what the work makes of the opened receipt. On a long one it starts from what the file's
   * end appears to say, and that result stands only if reading the whole file says the same.
   */
  public static <T> T read(Path path, Work<T> work) throws IOException {
    byte[] tail =
        Files.isRegularFile(path) && Files.size(path) > LONG_BYTES
            ? afterRows(path, LONG_BYTES)
            : null;
    if (tail == null) {
      return work.on(open(path));
    }
    FutureTask<ReceiptFile> whole = new FutureTask<>(() -> open(path));
    Thread reader = new Thread(whole, "docket-receipt");
    reader.setDaemon(true);
    reader.start();
    try {
      Json apparent = JsonReader.parse(tail);
      T result = work.on(new ReceiptFile(path, apparent));
      if (whole.get().summary.equals(apparent)) {
        return result;
      }
    } catch (RuntimeException | ExecutionException | InterruptedException e) {
      // Whatever is wrong with the file, the plain way names it.
    }
    return work.on(open(path));
  }

  /**
   * What follows the rows in our own layout, as a document; null if the file's end has no such
   * part.
   */
  private static byte @Nullable [] afterRows(Path path, int mostBytes) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      byte[] tail = new byte[(int) Math.min(file.length(), mostBytes)];
      file.seek(file.length() - tail.length);
      file.readFully(tail);
      String text = new String(tail, ISO_8859_1);
      int at = text.indexOf(ReceiptWriter.END_OF_ROWS + "\"proof_included\"");
      return at < 0
          ? null
          : ("{\"appendix\":{\"usage\":[" + text.substring(at)).getBytes(ISO_8859_1);
    }
  }

  /** The next value, with the array at the given path, if there is one, left empty. */
  private static Json readWithoutRows(JsonReader reader, List<String> path) {
    JsonToken token = reader.next();
    if (path.isEmpty() && token == JsonToken.START_ARRAY) {
      reader.skip();
      return NO_ROWS;
    }
    if (path.isEmpty() || token != JsonToken.START_OBJECT) {
      return reader.value();
    }
    SortedMap<String, Json> members = new TreeMap<>(JsonObject.CODE_POINT_ORDER);
    while (reader.next() != JsonToken.END_OBJECT) {
      String name = reader.name();
      if (members.containsKey(name)) {
        throw reader.repeated(name);
      }
      if (name.equals(path.get(0))) {
        members.put(name, readWithoutRows(reader, path.subList(1, path.size())));
      } else {
        reader.next();
        members.put(name, reader.value());
      }
    }
    JsonObject object = Json.object();
    members.forEach(object::put);
    return object;
  }

  /** The receipt less its rows, for a listing. In our own layout the rows are not even read. */
  public static Json glance(Path path) throws IOException {
    byte[] rest = afterRows(path, 16 << 10);
    rest = rest != null ? rest : afterRows(path, LONG_BYTES);
    return rest == null
        ? open(path).summary
        : JsonReader.skim(
            rest,
            0,
            rest.length,
            Set.of("findings", "limits_disclosure", "policy", "price_table")::contains);
  }

  public Path path() {
    return path;
  }

  /** The receipt, with an empty list in place of its rows. */
  public Json summary() {
    return summary;
  }

  public Rows rows() throws IOException {
    return new Rows();
  }

  /**
   * Feeds the canonical bytes of the receipt to a sink, with the given members in place of its own.
   */
  public void canonical(JsonObject members, OutputStream sink) throws IOException {
    Canonical form = new Canonical();
    Json appendix = members.get("appendix");
    if (!(appendix.get("usage") instanceof Json.Array)) {
      sink.write(Canonical.of(members));
      return;
    }
    // No receipt can contain this string by chance, so it marks where the rows belong.
    String marker = UUID.randomUUID().toString();
    String around =
        new String(
            Canonical.of(
                members
                    .without()
                    .put("appendix", Json.object().putAll(appendix).put("usage", marker))),
            UTF_8);
    int at = around.indexOf(marker);
    sink.write((around.substring(0, at - 1) + "[").getBytes(UTF_8));
    try (Rows rows = rows()) {
      String separator = "";
      for (Json row = rows.next(); row != null; row = rows.next()) {
        form.clear().raw(separator).value(row);
        sink.write(form.bytes(), 0, form.length());
        separator = ",";
      }
    }
    sink.write(("]" + around.substring(at + marker.length() + 1)).getBytes(UTF_8));
  }

  /** A cursor over the rows. After the first batch, another thread parses one batch ahead. */
  public final class Rows implements AutoCloseable {
    private final JsonReader reader;
    private boolean more;
    private Queue<Json> batch = new ArrayDeque<>();
    private @Nullable ForkJoinTask<Queue<Json>> ahead;

    private Rows() throws IOException {
      reader = JsonReader.open(Files.newInputStream(path));
      more = summary.get("appendix").get("usage") instanceof Json.Array;
      if (more) {
        reader.next();
        enter("appendix");
        enter("usage");
      }
    }

    private void enter(String member) {
      while (true) {
        reader.next();
        boolean found = reader.name().equals(member);
        reader.next();
        if (found) {
          return;
        }
        reader.skip();
      }
    }

    /** The next row, or null after the last. */
    public @Nullable Json next() {
      if (batch.isEmpty()) {
        batch = ahead == null ? parseBatch() : ahead.join();
        ahead = more ? ForkJoinTask.adapt(this::parseBatch).fork() : null;
      }
      return batch.poll();
    }

    private Queue<Json> parseBatch() {
      Queue<Json> rows = new ArrayDeque<>();
      long end = reader.position() + BATCH_CHARS;
      while (more && reader.position() < end) {
        more = reader.next() != JsonToken.END_ARRAY;
        reader.forget();
        if (more) {
          rows.add(reader.value());
        }
      }
      return rows;
    }

    @Override
    public void close() {
      if (ahead != null) {
        ahead.quietlyJoin();
      }
      reader.close();
    }
  }
}
