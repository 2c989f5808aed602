package dev.docket.gateway.dialect;

import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Service;
import dev.docket.ledger.price.Usage;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an answer said about its call.
 *
 * @param model the model that it names, if any
 * @param usage its counts, as far as they were readable
 * @param doubt why those counts are not the whole bill; null if they are
 * @param textChars how much it generated, for an estimate
 * @param shares parts of the usage that other models served
 * @param stated the charge that the provider named
 * @param unpriced hosted tools that it used whose fee cannot be told from it
 * @param continuesAs the id under which the provider goes on working after this exchange
 */
public record Reading(
    @Nullable String model,
    Usage usage,
    @Nullable String doubt,
    long textChars,
    Service service,
    List<Answer.Share> shares,
    @Nullable Money stated,
    List<ToolRequest> tools,
    Set<String> unpriced,
    @Nullable String continuesAs) {
  /** A tool call that the model asked for. */
  public record ToolRequest(String name, String argumentsSha256) {}

  /** For a call of which no answer was seen. */
  public static Reading none(String doubt) {
    return new Reading(
        null, Usage.NONE, doubt, 0, Service.STANDARD, List.of(), null, List.of(), Set.of(), null);
  }
}
