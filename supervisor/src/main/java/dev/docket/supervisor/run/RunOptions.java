package dev.docket.supervisor.run;

import dev.docket.gateway.provider.BaseUrl;
import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.supervisor.policy.Policy;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a run is told, whether by flags, by the Java agent's options or by a policy file.
 *
 * @param policy the file's settings with the flags laid over them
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
    Map<String, BaseUrl> upstreams,
    int port,
    boolean minimalProfile,
    boolean recordBodies,
    boolean syncAlways) {}
