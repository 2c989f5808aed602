package dev.docket.supervisor.drill;

import dev.docket.gateway.provider.BaseUrl;
import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.signing.Attester;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.process.Executables;
import dev.docket.supervisor.run.RunOptions;
import dev.docket.supervisor.run.Segment;
import dev.docket.supervisor.run.Supervision;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A throwaway workspace in which the scripted agent runs against the scripted provider. */
public final class Scratch implements AutoCloseable {
  private final Path root;
  private final boolean keep;

  public Scratch(boolean keep) throws IOException {
    this.root = Files.createTempDirectory("docket-");
    this.keep = keep;
  }

  public Path root() {
    return root;
  }

  /** Runs the scripted agent under a real supervisor, with none of the user's keys or settings. */
  public Segment.Closed run(
      Policy policy, FakeUpstream provider, String label, Map<String, String> agentSettings)
      throws IOException {
    RunOptions options =
        new RunOptions(
            policy,
            null,
            new DocketDirectory(root.resolve(DocketDirectory.DEFAULT)),
            root,
            label,
            PriceTable.bundled(),
            Attester.NONE,
            null,
            Map.of("openai", BaseUrl.parse(provider.url(), "the scripted provider")),
            0,
            false,
            false,
            false);
    Map<String, String> environment = new HashMap<>(agentSettings);
    environment.put("HOME", root.toString());
    return Supervision.run(
        options, Executables.docket("script-agent"), environment, ProcessBuilder.Redirect.DISCARD);
  }

  @Override
  public void close() throws IOException {
    if (!keep) {
      PrivateFiles.deleteTree(root);
    }
  }
}
