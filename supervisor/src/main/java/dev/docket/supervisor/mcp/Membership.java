package dev.docket.supervisor.mcp;

import dev.docket.gateway.mcp.GatewayLink;
import dev.docket.javaagent.join.SharedSideCar;
import dev.docket.javaagent.join.Ticket;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A wrapper's place in a run: the enclosing one, or else its client's side-car, joined when first
 * needed.
 */
public final class Membership implements Closeable {
  private static final Pattern SHELL = Pattern.compile("(?i).*[/\\\\](sh|bash|dash|zsh|cmd\\.exe)");

  private final @Nullable Ticket enclosing;
  private final List<String> flags;
  private final Consumer<String> notes;
  private final ProcessHandle client = client();
  private @Nullable SharedSideCar sideCar;
  private volatile @Nullable Links links;

  /** One connection stays open as a sign of life; the others carry a direction each. */
  record Links(GatewayLink lifeline, GatewayLink fromClient, GatewayLink fromServer) {}

  /**
   * Prepares to join.
   *
   * @param flags those of a side-car, should one be needed
   */
  public Membership(@Nullable Ticket enclosing, List<String> flags, Consumer<String> notes) {
    this.enclosing = enclosing;
    this.flags = flags;
    this.notes = notes;
  }

  /** The process that started this one, past any shell that only passed the command on. */
  private static ProcessHandle client() {
    ProcessHandle client = ProcessHandle.current().parent().orElse(ProcessHandle.current());
    ProcessHandle.Info info = client.info();
    boolean relay =
        SHELL.matcher(info.command().orElse("")).matches()
            && Stream.of(info.arguments().orElse(new String[0]))
                .anyMatch(word -> word.matches("-l?c|/[cC]"));
    return relay ? client.parent().orElse(client) : client;
  }

  boolean isInsideARun() {
    return enclosing != null;
  }

  @Nullable Links links() {
    return links;
  }

  synchronized Links join(String route, byte[] greeting) throws IOException {
    Links joined = links;
    if (joined == null) {
      Ticket ticket = enclosing;
      if (ticket == null) {
        String program = client.info().command().orElse("unknown client");
        sideCar =
            sideCar != null ? sideCar : SharedSideCar.join(client, flags, List.of(program), notes);
        ticket = sideCar.ticket();
      }
      joined =
          new Links(
              new GatewayLink(ticket.url()),
              new GatewayLink(ticket.url()),
              new GatewayLink(ticket.url()));
      joined.lifeline().post(route, greeting);
      links = joined;
      if (enclosing == null) {
        notes.accept(
            "docket: the receipt goes to "
                + new DocketDirectory(
                        Path.of(ticket.variables().getOrDefault("DOCKET_DOCKET_DIR", "")))
                    .receipts()
                + " when this client's last wrapped server ends");
      }
    }
    return joined;
  }

  /** Leaves. The last wrapper of a side-car waits for the receipt. */
  @Override
  public synchronized void close() throws IOException {
    Links joined = links;
    if (joined != null) {
      joined.lifeline().close();
    }
    if (sideCar != null) {
      sideCar.close();
    }
  }
}
