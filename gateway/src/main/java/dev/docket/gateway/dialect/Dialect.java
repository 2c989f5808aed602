package dev.docket.gateway.dialect;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Usage;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One API's way of stating limits and usage. */
public interface Dialect {
  /** Takes in a whole answer, or one event of a streamed one. */
  void read(Json event, Answer answer);

  /** The usage that the answer's counts add up to. */
  Usage usage(Answer answer);

  /** The request members, as dotted paths, that limit output. The first is the one to set. */
  List<String> outputLimits();

  /** The request members that multiply the output, such as the number of choices. */
  default List<String> outputMultipliers() {
    return List.of();
  }

  /** Whether answers have output tokens at all. */
  default boolean generates() {
    return true;
  }

  /** Sees the answer's headers, by lower-case name. */
  default void headers(Function<String, @Nullable String> header, Answer answer) {}
}
