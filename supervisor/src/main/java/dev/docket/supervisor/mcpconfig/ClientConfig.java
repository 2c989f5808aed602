package dev.docket.supervisor.mcpconfig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.UserFile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A client's configuration file, and what wrapping or unwrapping would make of it. */
public final class ClientConfig {
  private final Path file;
  private final String text;
  private final List<ServerEntry> entries;

  /**
   * A file's new text.
   *
   * @param changed the names of the entries that differ
   * @param left a sentence on each entry that stays as it is for a reason
   */
  public record Plan(String before, String after, List<String> changed, List<String> left) {}

  /**
   * Reads a file.
   *
   * @throws BadInputException if it is malformed, or has no servers
   */
  public ClientConfig(Path file) {
    this.file = file;
    this.text = UserFile.read(file);
    this.entries = entries(text);
    if (entries.isEmpty()) {
      throw new BadInputException(
          file + " has no MCP servers under mcpServers, servers or mcp_servers");
    }
  }

  private List<ServerEntry> entries(String content) {
    try {
      return file.toString().toLowerCase(Locale.ROOT).endsWith(".toml")
          ? TomlEntries.of(content)
          : JsonEntries.of(content);
    } catch (BadInputException e) {
      throw new BadInputException(file + ": " + e.getMessage());
    }
  }

  /**
   * Plans to wrap every stdio server.
   *
   * @param docket the command line that starts Docket
   * @param flags for {@code docket mcp}
   */
  public Plan wrap(List<String> docket, List<String> flags) {
    return plan(
        entry -> {
          List<String> words = entry.words();
          if (Stream.of("url", "httpUrl", "serverUrl")
              .anyMatch(key -> entry.value().get(key).exists())) {
            return left(
                "it is a remote server; name it under [mcp.servers] in a policy, and use the URL"
                    + " that `docket serve` prints");
          } else if (words.isEmpty() || words.get(0).isBlank()) {
            return left(
                "it needs one command that is a string, and args that are a list of strings");
          } else if (Rewriter.wrappedAt(words) >= 0) {
            return left("it is wrapped already");
          } else if (entry.name().startsWith("-") || entry.name().isBlank()) {
            return left("its name is blank or starts with a dash");
          }
          List<String> prefix =
              Stream.of(docket, List.of("mcp", "--name", entry.name()), flags, List.of("--"))
                  .flatMap(List::stream)
                  .toList();
          return new Step(
              Rewriter.wrap(text, entry, prefix),
              Stream.concat(prefix.stream(), words.stream()).toList(),
              null);
        });
  }

  public Plan unwrap() {
    return plan(
        entry -> {
          List<String> words = entry.words();
          int wrapped = Rewriter.wrappedAt(words);
          return wrapped < 0
              ? left("it is not wrapped")
              : new Step(Rewriter.unwrap(text, entry), words.subList(wrapped, words.size()), null);
        });
  }

  /** What to do to one entry, and the words that it should then have; or why to leave it. */
  private record Step(List<Rewriter.Edit> edits, List<String> expected, @Nullable String reason) {}

  private static Step left(String reason) {
    return new Step(List.of(), List.of(), reason);
  }

  private Plan plan(Function<ServerEntry, Step> decide) {
    List<Rewriter.Edit> edits = new ArrayList<>();
    List<List<String>> expected = new ArrayList<>();
    List<String> changed = new ArrayList<>();
    List<String> left = new ArrayList<>();
    for (ServerEntry entry : entries) {
      Step step = decide.apply(entry);
      edits.addAll(step.edits());
      expected.add(step.edits().isEmpty() ? entry.words() : step.expected());
      if (step.edits().isEmpty()) {
        left.add(
            entry.name()
                + " is left as it is: "
                + requireNonNullElse(step.reason(), "its layout cannot be edited safely"));
      } else {
        changed.add(entry.name());
      }
    }
    String after = Rewriter.apply(text, edits);
    if (!entries(after).stream().map(ServerEntry::words).toList().equals(expected)) {
      throw new BadInputException(
          file + " has a layout that cannot be edited safely; nothing was changed");
    }
    return new Plan(text, after, changed, left);
  }

  /** Replaces the file in one step, keeping its encoding, mode and owner, and any link to it. */
  public void write(Plan plan) throws IOException {
    Path real = file.toRealPath();
    byte[] stored = Files.readAllBytes(real);
    for (Charset charset : List.of(UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
      for (String mark : List.of("", "\uFEFF")) {
        if (Arrays.equals(stored, (mark + plan.before()).getBytes(charset))) {
          replace(real, (mark + plan.after()).getBytes(charset));
          return;
        }
      }
    }
    throw new BadInputException(file + " changed while it was being edited; try again");
  }

  private static void replace(Path real, byte[] content) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(real, PosixFileAttributeView.class);
    PosixFileAttributes old = view == null ? null : view.readAttributes();
    PrivateFiles.replace(real, out -> out.write(content));
    if (view != null && old != null) {
      view.setPermissions(old.permissions());
      if (!view.getOwner().equals(old.owner())) {
        view.setOwner(old.owner());
        view.setGroup(old.group());
      }
    }
  }
}
