package dev.docket.supervisor.run;

import dev.docket.gateway.provider.BaseUrl;
import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.signing.Attester;
import dev.docket.supervisor.policy.Policy;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that a run is told, whether by flags, by the Java agent's options or by a policy file.
 *
 * @param policy the file's settings with the flags laid over them
 * @param signingKey the file that the attester's signing key came from, which must never be copied
 * @param upstreams by route name
 * @param port zero for any free one
 * @param minimalProfile whether to point only OpenAI's and Anthropic's variables at the gateway
 */
public record RunOptions(
    Policy policy,
    @Nullable Path policyFile,
    DocketDirectory directory,
    Path cwd,
    @Nullable String label,
    PriceTable prices,
    Attester attester,
    @Nullable Path signingKey,
    Map<String, BaseUrl> upstreams,
    int port,
    boolean minimalProfile,
    boolean recordBodies,
    boolean syncAlways) {
  /** These options, with further upstreams for the routes that no flag has named. */
  public RunOptions withUpstreams(Map<String, BaseUrl> configured) {
    Map<String, BaseUrl> all = new TreeMap<>(configured);
    all.putAll(upstreams);
    return with(all, port);
  }

  RunOptions withPort(int other) {
    return with(upstreams, other);
  }

  private RunOptions with(Map<String, BaseUrl> all, int listening) {
    return new RunOptions(
        policy,
        policyFile,
        directory,
        cwd,
        label,
        prices,
        attester,
        signingKey,
        all,
        listening,
        minimalProfile,
        recordBodies,
        syncAlways);
  }
}
