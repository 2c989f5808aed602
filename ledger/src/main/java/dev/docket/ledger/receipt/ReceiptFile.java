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
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      byte[] tail = new byte[(int) Math.min(file.length(), 16 << 10)];
      file.seek(file.length() - tail.length);
      file.readFully(tail);
      String text = new String(tail, ISO_8859_1);
      int at = text.indexOf(ReceiptWriter.END_OF_ROWS + "\"proof_included\"");
      if (at < 0) {
        return open(path).summary;
      }
      byte[] rest =
          ("{\"appendix\":{" + text.substring(at + ReceiptWriter.END_OF_ROWS.length()))
              .getBytes(ISO_8859_1);
      return JsonReader.skim(
          rest,
          0,
          rest.length,
          Set.of("findings", "limits_disclosure", "policy", "price_table")::contains);
    }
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

  /** A cursor over the rows. */
  public final class Rows implements AutoCloseable {
    private final JsonReader reader;
    private boolean more;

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
      more = more && reader.next() != JsonToken.END_ARRAY;
      reader.forget();
      return more ? reader.value() : null;
    }

    @Override
    public void close() {
      reader.close();
    }
  }
}
