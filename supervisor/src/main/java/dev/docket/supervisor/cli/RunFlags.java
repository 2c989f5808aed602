package dev.docket.supervisor.cli;

import static java.util.Objects.requireNonNull;

import dev.docket.gateway.provider.BaseUrl;
import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.policy.Kind;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.policy.PolicyFile;
import dev.docket.supervisor.run.Routes;
import dev.docket.supervisor.run.RunOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flags of every command that starts a run. */
final class RunFlags {
  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(
      names = {"-p", "--policy"},
      paramLabel = "FILE",
      order = 1,
      description = "A policy in TOML. Flags beat it.")
  private @Nullable Path policyFile;

  @Mixin private PolicyFlags overrides = new PolicyFlags();
  @Mixin private PoolStoreFlag poolStore = new PoolStoreFlag();
  @Mixin private ResilienceFlags resilience = new ResilienceFlags();
  @Mixin private BoundaryFlags boundary = new BoundaryFlags();
  @Mixin DirectoryFlag directory = new DirectoryFlag();
  @Mixin private KeyFlags keys = new KeyFlags();

  @Option(
      names = "--cwd",
      paramLabel = "DIR",
      order = 31,
      description = "The command's working directory.")
  private Path cwd = Path.of("");

  @Option(
      names = "--label",
      paramLabel = "TEXT",
      order = 32,
      description = "A note for the receipt, such as a ticket number.")
  private @Nullable String label;

  @Option(
      names = "--prices",
      paramLabel = "FILE",
      order = 33,
      description = "A price table in place of the bundled one.")
  private @Nullable Path prices;

  @Option(
      names = "--upstream",
      paramLabel = "NAME=URL",
      order = 34,
      description =
          "Send a provider's calls elsewhere, or add an OpenAI-compatible one. Repeatable.")
  private List<String> upstreams = new ArrayList<>();

  @Option(
      names = "--port",
      paramLabel = "N",
      order = 35,
      description = "The gateway's loopback port, from 1024. Default: any free one.")
  private int port;

  @Option(
      names = "--profile",
      paramLabel = "full|minimal",
      order = 36,
      description = "With minimal, set only OpenAI's and Anthropic's base-URL variables.")
  private String profile = "full";

  @Option(
      names = "--record-bodies",
      order = 37,
      description = "Store request bodies, prompts included, in the ledger.")
  private boolean recordBodies;

  @Option(
      names = "--fsync",
      paramLabel = "grouped|always",
      order = 38,
      description = "With always, calls wait until their events are on the disk.")
  private String fsync = "grouped";

  /** What a command sets unless the file or a flag does. */
  Policy defaults = Policy.DEFAULT;

  /** The policy file with the flags laid over it. */
  Policy policy() {
    Policy policy =
        defaults
            .overriddenBy(policyFile == null ? Policy.DEFAULT : PolicyFile.load(policyFile))
            .overriddenBy(overrides.policy())
            .overriddenBy(poolStore.policy())
            .overriddenBy(resilience.policy())
            .overriddenBy(boundary.policy());
    policy.check();
    return policy.completed();
  }

  Path cwd() {
    return cwd.toAbsolutePath().normalize();
  }

  /** Checks the flags, and then reads the files that they name. */
  RunOptions options() throws IOException {
    boolean minimal =
        Flags.parse(command, "--profile", Kind.oneOf("full", "minimal"), profile).equals("minimal");
    boolean sync =
        Flags.parse(command, "--fsync", Kind.oneOf("grouped", "always"), fsync).equals("always");
    if (port != 0 && (port < 1024 || port > 65535)) {
      throw new ParameterException(
          requireNonNull(command).commandLine(), "--port must be from 1024 to 65535, not " + port);
    }
    Map<String, BaseUrl> routes = new TreeMap<>();
    for (String upstream : upstreams) {
      Map.Entry<String, BaseUrl> route = Flags.parse(command, "", () -> Routes.parse(upstream));
      routes.put(route.getKey(), route.getValue());
    }
    // From here on a failure must not leave an older receipt standing as the latest.
    if (Files.isWritable(directory.get().root()) && Files.isDirectory(directory.get().root())) {
      directory.get().clearLatest();
    }

    if (!Files.isDirectory(cwd)) {
      throw new BadInputException("--cwd " + cwd + " is not a directory");
    }
    Policy policy = policy();
    if (policyFile == null && Files.exists(cwd.resolve(PolicyFile.USUAL_NAME))) {
      Console.note(
          cwd.resolve(PolicyFile.USUAL_NAME) + " is not applied; pass it with -p to use it");
    }
    PriceTable table = prices == null ? PriceTable.bundled() : PriceTable.load(prices);
    return new RunOptions(
        policy,
        policyFile,
        directory.get(),
        cwd(),
        label,
        table,
        keys.attester(),
        keys.signingKey,
        routes,
        port,
        minimal,
        recordBodies,
        sync);
  }
}
