package dev.docket.supervisor.mcp;

import dev.docket.javaagent.join.Form;
import dev.docket.javaagent.join.LiveRuns;
import dev.docket.javaagent.join.Ticket;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The run that the wrappers of one client share outside {@code docket run}. */
public final class SharedRun {
  private SharedRun() {}

  /**
   * Finds that of the nearest ancestor that has one. It may begin or end at any time.
   *
   * @throws IOException if there is none, or more than one
   */
  public static Ticket find() throws IOException {
    List<Path> files = DocketDirectory.list(LiveRuns.directory(), "");
    for (Optional<ProcessHandle> up = ProcessHandle.current().parent();
        up.isPresent();
        up = up.get().parent()) {
      List<Ticket> runs = new ArrayList<>();
      for (Path file : files) {
        if (file.getFileName().toString().matches(up.get().pid() + "-\\d+-\\p{XDigit}+")) {
          live(file).ifPresent(runs::add);
        }
      }
      if (runs.size() == 1) {
        return runs.get(0);
      } else if (runs.size() > 1) {
        throw new IOException(
            "this client's wrapped servers are in "
                + runs.size()
                + " runs; wrap them all with the same flags");
      }
    }
    throw new IOException(
        "this server is not inside a run, and no wrapped server of its client has begun one; call"
            + " such a server's tool, start the client under `docket run`, or set"
            + " DOCKET_PROXY_URL");
  }

  /** Reads the meeting file of a {@link SharedSideCar}: its process's name, and then its ticket. */
  private static Optional<Ticket> live(Path file) throws IOException {
    Matcher stored = Pattern.compile("(\\d{1,18})-\\d+\n(.+)").matcher(Files.readString(file));
    return stored.matches()
        ? ProcessHandle.of(Long.parseLong(stored.group(1)))
            .flatMap(sideCar -> sideCar.info().command())
            .map(running -> new Ticket(Form.decode(stored.group(2))))
        : Optional.empty();
  }
}
