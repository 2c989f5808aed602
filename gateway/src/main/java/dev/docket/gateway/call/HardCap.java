package dev.docket.gateway.call;

import static java.util.Objects.requireNonNull;

import dev.docket.gateway.admission.Refusal;
import dev.docket.gateway.dialect.ChatCompletions;
import dev.docket.gateway.dialect.Dialect;
import dev.docket.gateway.dialect.RequestBody;
import dev.docket.ledger.price.ModelPrices;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a hard cap needs of a request: a worst case that is certain, and a limit that can be
 * lowered.
 */
final class HardCap {
  private HardCap() {}

  /** The refusal for a request whose cost has no bound, or null if it has one. */
  static @Nullable Refusal unbounded(CallRequest request, ModelPrices prices) {
    Dialect dialect = requireNonNull(request.operation().dialect());
    String why;
    if (request.body().usesHostedTools()) {
      why = "it lets the provider run tools, which add passes and fees without limit";
    } else if (!request.body().isJson()
        || (dialect.generates() && dialect.outputLimits().isEmpty())) {
      why = "this API has no limit on its output";
    } else if (request.body().member("models").isTruthy()
        || request.body().member("fallbacks").isTruthy()) {
      why = "it lets the provider choose among several models";
    } else if (!prices.knowsTier(request.body().member("service_tier").text())
        || !prices.knowsTier(request.body().member("speed").text())) {
      why = "the price table has no price for the service tier that it asks for";
    } else {
      return null;
    }
    return Refusal.lasting(
        403,
        "unbounded",
        "under a hard cap a call needs a worst case, and this one has none: " + why);
  }

  /** The member in which to set an output limit; null if the request cannot be given one. */
  static @Nullable String limitMember(CallRequest request) {
    Dialect dialect = request.operation().dialect();
    if (dialect == null
        || !dialect.generates()
        || request.signed()
        || dialect.outputLimits().isEmpty()) {
      return null;
    }
    // Only OpenAI's own hosts are sure to know the newer name for chat.
    boolean olderName =
        dialect instanceof ChatCompletions
            && !Set.of("openai", "azure").contains(request.route().vendor().name());
    return dialect.outputLimits().stream()
        .filter(path -> request.body().member(path.replaceFirst("\\.\\w+$", "")).isTruthy())
        .findFirst()
        .orElse(olderName ? "max_tokens" : dialect.outputLimits().get(0));
  }

  /** Anthropic refuses a limit that is not above the thinking budget, whose least is 1,024. */
  static long smallestLimit(CallRequest request) {
    return request.body().member("thinking.budget_tokens").exists() ? 1025 : 1;
  }

  /** The members to set, by dotted path, so that the request has this lower output limit. */
  static Map<String, Long> lowering(CallRequest request, long limit) {
    RequestBody body = request.body();
    Map<String, Long> changes = new LinkedHashMap<>();
    List<String> limits = requireNonNull(request.operation().dialect()).outputLimits();
    limits.stream()
        .filter(path -> body.member(path).isTruthy())
        .forEach(path -> changes.put(path, limit));
    if (changes.isEmpty()) {
      changes.put(requireNonNull(limitMember(request)), limit);
    }
    if (body.member("thinking.budget_tokens").longOr(0) >= limit) {
      changes.put("thinking.budget_tokens", limit - 1);
    }
    return changes;
  }
}
