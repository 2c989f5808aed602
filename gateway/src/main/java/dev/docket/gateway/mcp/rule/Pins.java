package dev.docket.gateway.mcp.rule;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.gateway.mcp.rpc.Span;
import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** One server's tool definitions as first seen, in a file that all the user's runs share. */
public final class Pins {
  private static final String SUFFIX = ".json";
  private static final long VERSION = 1;

  private final Path file;
  private final String server;
  private final String source;

  /** A tool's whole definition, spelled so that neither order nor white space matters. */
  public record Definition(String tool, String text) {
    public static Definition of(Span tool) {
      String text;
      try {
        text = JsonText.compact(JsonReader.parse(tool.toBytes()));
      } catch (MalformedJsonException e) {
        text = tool.toString();
      }
      return new Definition(tool.get("name").text(), text);
    }
  }

  /** A definition that differs from its pin. */
  public record Change(String tool, String pinned, String seen) {}

  private Pins(Path file, String server, String source) {
    this.file = file;
    this.server = server;
    this.source = source;
  }

  /**
   * The pins of a server.
   *
   * @param source its command or URL, without secrets
   */
  public static Pins of(DocketDirectory user, String server, String source) {
    return new Pins(folder(user).resolve(prefix(server) + digest(source) + SUFFIX), server, source);
  }

  /** The pins of every server that has had this name. */
  public static List<Pins> named(DocketDirectory user, String server) throws IOException {
    List<Pins> found = new ArrayList<>();
    for (Path file : DocketDirectory.list(folder(user), SUFFIX)) {
      if (file.getFileName().toString().startsWith(prefix(server))) {
        found.add(new Pins(file, server, read(file).get("source").textOr("")));
      }
    }
    return found;
  }

  private static Path folder(DocketDirectory user) {
    return user.root().resolve("pins");
  }

  private static String prefix(String server) {
    return digest(server) + "-";
  }

  private static String digest(String text) {
    return Sha256.hex(text.getBytes(UTF_8)).substring(0, 32);
  }

  public String source() {
    return source;
  }

  /** Pins the tools that are new, and notes and returns those that have changed. */
  public List<Change> compare(List<Definition> listed) throws IOException {
    return update(
        tools -> {
          List<Change> changes = new ArrayList<>();
          Set<String> differing = new HashSet<>();
          for (Definition definition : listed) {
            String tool = definition.tool();
            String pinned = tools.get(tool).get("pinned").textOr(definition.text());
            if (!pinned.equals(definition.text())) {
              differing.add(tool);
              changes.add(new Change(tool, pinned, definition.text()));
              tools.put(tool, Json.object().put("pinned", pinned).put("seen", definition.text()));
            } else if (!differing.contains(tool)) {
              tools.put(tool, Json.object().put("pinned", pinned));
            }
          }
          return changes;
        });
  }

  /** The changes that nobody has accepted. */
  public List<Change> changes() throws IOException {
    return changes(Json.object().putAll(read(file).get("tools")));
  }

  private static List<Change> changes(JsonObject tools) {
    List<Change> changes = new ArrayList<>();
    tools.forEach(
        (tool, pin) -> {
          if (pin.get("seen") instanceof Json.Text seen) {
            changes.add(new Change(tool, pin.get("pinned").textOr(""), seen.value()));
          }
        });
    return changes;
  }

  /** Makes the definitions last seen the pinned ones, and returns what that changed. */
  public List<Change> trust() throws IOException {
    return update(
        tools -> {
          List<Change> changes = changes(tools);
          changes.forEach(
              change -> tools.put(change.tool(), Json.object().put("pinned", change.seen())));
          return changes;
        });
  }

  private List<Change> update(Function<JsonObject, List<Change>> edit) throws IOException {
    PrivateFiles.createDirectories(requireNonNull(file.getParent()));
    try (FileChannel lock =
        PrivateFiles.open(file.resolveSibling(".lock"), StandardOpenOption.CREATE)) {
      lock.lock();
      Json before = read(file).get("tools");
      JsonObject tools = Json.object().putAll(before);
      List<Change> changes = edit.apply(tools);
      if (!tools.equals(before)) {
        Json document =
            Json.object()
                .put("server", server)
                .put("source", source)
                .put("tools", tools)
                .put("version", VERSION);
        PrivateFiles.replace(file, out -> out.write(JsonText.pretty(document).getBytes(UTF_8)));
      }
      return changes;
    }
  }

  private static Json read(Path file) throws IOException {
    try {
      Json document = JsonReader.parse(Files.readAllBytes(file));
      if (document.get("version").longOr(0) != VERSION) {
        throw new IOException(file + " is not a pin file of version 1");
      }
      return document;
    } catch (NoSuchFileException e) {
      return Json.ABSENT;
    } catch (MalformedJsonException e) {
      throw new IOException(file + " is damaged; delete it to pin the server afresh", e);
    }
  }
}
