package dev.docket.ledger.receipt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.json.Skim;
import dev.docket.ledger.text.BadInputException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonToken;

/**
 * A receipt on disk, ours or anyone's. All but its rows is held in memory; the rows are read again
 * from the file each time they are wanted, so their number does not matter.
 */
public final class ReceiptFile {
  private static final Json NO_ROWS = new Json.Array(List.of());
  private static final Skim BULKY =
      new Skim(Set.of("findings", "limits_disclosure", "policy", "price_table"), Set.of());

  /** From this size on, it pays not to look for the end of the rows before the work begins. */
  static final int LONG_BYTES = 1 << 20;

  private final HeldFile file;
  private final Json summary;
  private final @Nullable OwnLayout layout;

  /** A cursor over the rows. */
  public interface Rows extends AutoCloseable {
    /** The next row, or null after the last. */
    @Nullable Json next();

    @Override
    void close();
  }

  /** Work on a receipt, which can be done again from the start. */
  @FunctionalInterface
  public interface Work<T> {
    T on(ReceiptFile receipt) throws IOException;
  }

  private ReceiptFile(HeldFile file, Json summary, @Nullable OwnLayout layout) {
    this.file = file;
    this.summary = summary;
    this.layout = layout;
  }

  /**
   * The receipt, with an empty list in place of its rows.
   *
   * @throws MalformedJsonException if the file is not JSON that the format reads
   */
  public static Json summaryOf(Path path) throws IOException {
    try (HeldFile file = HeldFile.open(path)) {
      return summaryOf(file);
    }
  }

  private static Json summaryOf(HeldFile file) {
    try (JsonReader reader = JsonReader.open(file.stream())) {
      Json summary = readWithoutRows(reader, List.of("appendix", "usage"));
      reader.expectEnd();
      return summary;
    }
  }

  /** The same as {@link #read(HeldFile, Work)}, holding the file for just that long. */
  public static <T> T read(Path path, Work<T> work) throws IOException {
    try (HeldFile file = HeldFile.open(path)) {
      return read(file, work);
    }
  }

  /**
   * Gives what the work makes of a receipt. On a long one it starts from what the file's end
   * appears to say, and that result stands only if all that came before proved to be rows.
   *
   * @throws MalformedJsonException if the file is not JSON that the format reads
   */
  public static <T> T read(HeldFile file, Work<T> work) throws IOException {
    OwnLayout layout = file.size() > LONG_BYTES ? OwnLayout.of(file, LONG_BYTES) : null;
    if (layout != null) {
      try {
        T result = work.on(new ReceiptFile(file, JsonReader.parse(layout.withoutRows()), layout));
        if (layout.isConfirmed()) {
          return result;
        }
      } catch (MalformedJsonException | BadInputException e) {
        // Whatever is wrong with the file, the plain way names it.
      }
    }
    return work.on(new ReceiptFile(file, summaryOf(file), null));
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
    try (HeldFile file = HeldFile.open(path)) {
      return glance(file);
    }
  }

  public static Json glance(HeldFile file) throws IOException {
    OwnLayout layout = OwnLayout.of(file, 12 << 10);
    layout = layout != null ? layout : OwnLayout.of(file, LONG_BYTES);
    if (layout == null) {
      return summaryOf(file);
    }
    byte[] rest = layout.withoutRows();
    return JsonReader.skim(rest, 0, rest.length, BULKY);
  }

  public Path path() {
    return file.path();
  }

  public long size() throws IOException {
    return file.size();
  }

  /** The receipt, with an empty list in place of its rows. */
  public Json summary() {
    return summary;
  }

  public Rows rows() {
    return layout != null
        ? layout.rows()
        : new ParsedRows(file, summary.get("appendix").get("usage") instanceof Json.Array);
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
}
