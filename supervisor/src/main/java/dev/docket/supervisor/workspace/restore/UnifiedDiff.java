package dev.docket.supervisor.workspace.restore;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import dev.docket.supervisor.workspace.scan.Names;
import dev.docket.supervisor.workspace.scan.Node;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a restore would take back, as a diff from what it wants to what is there now. */
public final class UnifiedDiff {
  private static final long LARGEST = 1 << 20;
  private static final int CONTEXT = 3;
  private static final String NO_NEWLINE = "\n\\ No newline at end of file";

  private UnifiedDiff() {}

  /** The diff, safe for a terminal: of control characters it holds only tabs and line ends. */
  public static String of(Restore restore) {
    StringBuilder text = new StringBuilder();
    for (Step step : restore.steps()) {
      // A refusal without a finding never got as far as the disk.
      if (step.outcome().writes() || (step.outcome() == Outcome.REFUSED && step.found() != null)) {
        try {
          lines(step, restore.setting()).forEach(line -> text.append(printable(line)).append('\n'));
        } catch (IOException e) {
          text.append(Printable.of("No diff of " + step.path() + ": " + BadInputException.cause(e)))
              .append('\n');
        }
      }
    }
    return text.toString();
  }

  private static List<String> lines(Step step, Restore.Setting setting) throws IOException {
    Node old = step.wanted() != null && step.wanted().hasContent() ? step.wanted() : null;
    Node now = step.found() != null && step.found().hasContent() ? step.found() : null;
    Path file = setting.root().resolve(Names.path(step.path()));
    String name = Printable.of(setting.secrets().mask(step.path()));
    List<String> lines = new ArrayList<>();
    if (old != null && now != null && old.mode() != now.mode()) {
      lines.add(
          String.format("Mode of %s changed from %04o to %04o", name, old.mode(), now.mode()));
    }
    if (Objects.equals(old == null ? null : old.sha256(), now == null ? null : now.sha256())) {
      return lines;
    } else if ((old != null && old.size() > LARGEST)
        || (now != null && (now.size() > LARGEST || setting.keys().include(file, now)))) {
      throw new IOException("it is a key, or over 1 MiB");
    }
    String before = old == null ? "" : new String(setting.store().read(old.sha256()), UTF_8);
    String after = "";
    if (now != null) {
      try (InputStream in = Channels.newInputStream(now.open(file))) {
        after = new String(in.readNBytes((int) LARGEST), UTF_8);
      }
    }
    String from = old == null ? "/dev/null" : "a/" + name;
    String to = now == null ? "/dev/null" : "b/" + name;
    if (before.contains("\0") || after.contains("\0") || before.equals(after)) {
      lines.add(
          (before.isEmpty() && after.isEmpty() ? "Empty" : "Binary")
              + " files "
              + from
              + " and "
              + to
              + " differ");
      return lines;
    }
    List<String> original = split(before);
    removalsFirst(
            UnifiedDiffUtils.generateUnifiedDiff(
                from,
                to,
                original,
                DiffUtils.diff(original, split(after), new MyersDiffWithLinearSpace<>()),
                CONTEXT))
        .forEach(
            line ->
                lines.addAll(
                    List.of(
                        line.replaceFirst("^@@ -1,0 ", "@@ -0,0 ")
                            .replaceFirst("^(@@ \\S+) \\+1,0 ", "$1 +0,0 ")
                            .split("\n", -1))));
    return lines;
  }

  /**
   * The linear-space algorithm mixes added and removed lines; readers expect the removed ones
   * first.
   */
  private static List<String> removalsFirst(List<String> diff) {
    List<String> ordered = new ArrayList<>();
    List<String> added = new ArrayList<>();
    for (String line : diff) {
      if (!line.startsWith("+") && !line.startsWith("-")) {
        ordered.addAll(added);
        added.clear();
      }
      (line.startsWith("+") ? added : ordered).add(line);
    }
    ordered.addAll(added);
    return ordered;
  }

  private static List<String> split(String text) {
    List<String> lines = new ArrayList<>(List.of(text.split("\n", -1)));
    String last = lines.remove(lines.size() - 1);
    if (!last.isEmpty()) {
      lines.add(last + NO_NEWLINE);
    }
    return lines;
  }

  private static String printable(String line) {
    String end = line.endsWith("\r") ? "\r" : "";
    return Stream.of(line.substring(0, line.length() - end.length()).split("\t", -1))
        .map(Printable::of)
        .collect(Collectors.joining("\t", "", end));
  }
}
