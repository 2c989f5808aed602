package dev.docket.supervisor.drill;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.gateway.provider.BaseUrl;
import dev.docket.gateway.provider.Provider;
import dev.docket.gateway.provider.Route;
import dev.docket.gateway.upstream.Proxies;
import dev.docket.ledger.chain.LedgerFile;
import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.signing.SigningKey;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.isolation.Bubblewrap;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.process.Executables;
import dev.docket.supervisor.run.Recovery;
import dev.docket.supervisor.run.Routes;
import dev.docket.supervisor.run.Version;
import dev.docket.verify.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Looks at whether this machine can run, record and verify. */
public final class Doctor {
  private final DocketDirectory directory;
  private final Map<String, String> environment;

  /**
   * A look at one thing. It throws to fail, and gives a skip for something optional that is
   * missing.
   */
  @FunctionalInterface
  private interface Look {
    String see() throws IOException;
  }

  public Doctor(DocketDirectory directory, Map<String, String> environment) {
    this.directory = directory;
    this.environment = environment;
  }

  public List<Verdict> examine() {
    return List.of(
        look(
            "java",
            () ->
                "Docket "
                    + Version.CURRENT
                    + " on Java "
                    + Runtime.version()
                    + ", "
                    + System.getProperty("os.name")),
        look("docket-dir", () -> writable(directory.root())),
        look("user-dir", () -> writable(DocketDirectory.ofUser(environment).root())),
        look("prices", Doctor::prices),
        look("upstreams", this::upstreams),
        look("signing", Doctor::signing),
        look("node", this::node),
        look("isolation", Doctor::isolation),
        look("unfinished-runs", this::unfinished));
  }

  private static Verdict look(String name, Look look) {
    try {
      return new Verdict(name, Verdict.Status.PASS, look.see());
    } catch (UnsupportedOperationException e) {
      return new Verdict(name, Verdict.Status.SKIP, String.valueOf(e.getMessage()));
    } catch (IOException | BadInputException e) {
      return new Verdict(
          name,
          Verdict.Status.FAIL,
          e instanceof IOException io
              ? BadInputException.cause(io)
              : String.valueOf(e.getMessage()));
    }
  }

  /** Tries the nearest directory that exists, so that looking creates nothing. */
  private static String writable(Path wanted) {
    Path existing =
        Stream.iterate(wanted.toAbsolutePath(), Objects::nonNull, Path::getParent)
            .filter(Files::exists)
            .findFirst()
            .orElseThrow();
    try {
      Files.delete(Files.createTempFile(existing, ".docket-doctor", ""));
    } catch (IOException e) {
      throw new BadInputException(wanted + " cannot be written: " + BadInputException.cause(e));
    }
    long free = existing.toFile().getUsableSpace();
    if (free < Policy.DEFAULT.get(Keys.MIN_FREE_BYTES)) {
      throw new BadInputException(wanted + " has only " + free + " bytes free");
    }
    return wanted + " can be written, with " + (free >> 20) + " MiB free";
  }

  private static String prices() {
    PriceTable table = PriceTable.bundled();
    return Printable.count(table.families().size(), "price")
        + " as of "
        + table.asOf()
        + (table.isStale(LocalDate.now(ZoneOffset.UTC)) ? ", over 90 days ago" : "");
  }

  private String upstreams() {
    Secrets secrets = Secrets.inEnvironment(environment);
    Proxies proxies = new Proxies(environment, secrets);
    List<String> notes = new ArrayList<>();
    for (Route route : Routes.resolve(Map.of(), environment).values()) {
      BaseUrl proxy = proxies.forOrigin(route.upstream().origin());
      if (route.chosen() || (proxy != null && route.provider().equals(Provider.OPENAI))) {
        notes.add(
            route.name()
                + " goes to "
                + route.upstream().origin()
                + (proxy == null ? "" : " through " + proxy.origin()));
      }
    }
    return notes.isEmpty()
        ? "each provider's own host, with no proxy"
        : secrets.mask(String.join("; ", notes));
  }

  private static String signing() throws IOException {
    try (Scratch scratch = new Scratch(false)) {
      Path key = scratch.root().resolve("key");
      if (!SigningKey.generate(key, false).publicKey().equals(SigningKey.read(key).publicKey())) {
        throw new BadInputException("a key did not read back as it was written");
      }
      return "Ed25519 keys can be made and read";
    }
  }

  private String node() throws IOException {
    Path node = Executables.find("node", Path.of(""), environment);
    String version =
        node == null
            ? ""
            : new String(
                    new ProcessBuilder(node.toString(), "--version")
                        .start()
                        .getInputStream()
                        .readAllBytes(),
                    UTF_8)
                .strip();
    if (!version.matches("v([2-9]\\d|\\d{3})\\..*")) {
      throw new UnsupportedOperationException(
          "no Node.js 20 or newer on PATH; only `docket verify --impl node` needs it");
    }
    return version + ", for the second verifier";
  }

  private static String isolation() {
    try {
      return "--isolate is available, on " + Bubblewrap.require();
    } catch (BadInputException e) {
      throw new UnsupportedOperationException(e.getMessage(), e);
    }
  }

  private String unfinished() throws IOException {
    long dead = 0;
    for (Path ledger : Recovery.unfinished(directory)) {
      dead += LedgerFile.isLive(ledger) ? 0 : 1;
    }
    if (dead > 0) {
      throw new BadInputException(
          Printable.count(dead, "run") + " ended without a receipt; run `docket recover`");
    }
    return "every run that has ended has its receipt";
  }
}
