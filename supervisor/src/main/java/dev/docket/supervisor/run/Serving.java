package dev.docket.supervisor.run;

import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.ledger.receipt.Series;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.UserFile;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.process.Signals;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A run with no command, which serves whoever has its URLs until it is told to stop. */
public final class Serving {
  private static final int FIRST_PORT = 20_000;
  private static final int PORTS = 10_000;

  private static final List<String> COMMAND = List.of("docket", "serve");

  private Serving() {}

  /** The cap at which the directory's latest run ended, if it was a server's and crossed one. */
  public static @Nullable String lastCrossed(DocketDirectory directory) throws IOException {
    Json receipt =
        Files.exists(directory.latestReceipt())
            ? ReceiptFile.glance(directory.latestReceipt())
            : Json.ABSENT;
    Json session = receipt.get("session");
    return isServer(session) && !Series.of(receipt).continues()
        ? session.get("breached").text()
        : null;
  }

  private static boolean isServer(Json session) {
    return session.get("argv").equals(Json.strings(COMMAND));
  }

  /**
   * Serves until a signal comes, or a cap at which the policy stops the run.
   *
   * @param resume whether to go on with the run of a server that died, if there is one
   * @param ready is shown the run once it listens
   */
  public static Segment.Closed serve(
      RunOptions options, boolean resume, Map<String, String> environment, Consumer<Run> ready)
      throws IOException {
    CompletableFuture<String> signal = new CompletableFuture<>();
    Signals.handle(List.of("INT", "TERM", "HUP"), signal::complete);
    Json address = address(DocketDirectory.ofUser(environment));
    Map<String, String> withToken = new HashMap<>(environment);
    withToken.merge(
        "DOCKET_TOKEN",
        address.get("token").textOr(""),
        (given, kept) -> given.isEmpty() ? kept : given);
    Run run =
        new Run(
            options.port() == 0 ? options.withPort((int) address.get("port").longOr(0)) : options,
            COMMAND,
            withToken,
            Watching.NEVER,
            resume ? Recovery.adopt(options, Serving::isServer) : null);
    run.journal().flush();
    ready.accept(run);
    run.gateway().expectModelCalls();
    CompletableFuture.anyOf(signal, run.mustStop()).join();
    run.gateway().drain(options.policy().duration(Keys.GRACE_SECONDS));
    return run.finish(ExitCode.OK, false);
  }

  /** The user's own port and token, made once, since clients keep their URLs in files. */
  private static Json address(DocketDirectory user) throws IOException {
    Path file = user.folder("serve").resolve("address.json");
    if (!Files.exists(file)) {
      Json fresh = Json.object().put("port", freePort()).put("token", Segment.randomHex(16));
      PrivateFiles.replace(file, out -> out.write(Canonical.of(fresh)));
    }
    Json address;
    try {
      address = JsonReader.parse(UserFile.read(file));
    } catch (MalformedJsonException e) {
      address = Json.ABSENT;
    }
    long port = address.get("port").longOr(0);
    if (port < 1024 || port > 65_535 || address.get("token").textOr("").isEmpty()) {
      throw new BadInputException(file + " is damaged; delete it to get new URLs");
    }
    return address;
  }

  /** Below the range from which systems pick ports for outgoing connections. */
  private static int freePort() throws IOException {
    for (int attempt = 0; ; attempt++) {
      try (ServerSocket trial =
          new ServerSocket(
              FIRST_PORT + ThreadLocalRandom.current().nextInt(PORTS),
              1,
              InetAddress.getLoopbackAddress())) {
        return trial.getLocalPort();
      } catch (BindException e) {
        if (attempt == 100) {
          throw e;
        }
      }
    }
  }
}
