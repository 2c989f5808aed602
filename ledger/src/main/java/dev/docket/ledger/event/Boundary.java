package dev.docket.ledger.event;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.util.Collection;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What kept a run's agent from going round the gateway, from the weakest to the strongest. */
public enum Boundary {
  COOPERATIVE("cooperative"),
  KEYS_HELD("keys-held"),
  ISOLATED("isolated");

  private final String word;

  Boundary(String word) {
    this.word = word;
  }

  /** The boundary of that name; null if there is none. */
  public static @Nullable Boundary named(String word) {
    return Stream.of(values()).filter(each -> each.word.equals(word)).findFirst().orElse(null);
  }

  /**
   * The boundary that a session states. One that states none had none.
   *
   * @param session the data of a {@code session.start}, or a receipt's {@code session}
   */
  public static Boundary of(Json session) {
    return requireNonNullElse(named(session.get("host").get("boundary").textOr("")), COOPERATIVE);
  }

  /** Its members of a session's {@code host}, which every receipt takes over whole. */
  public JsonObject describe(Collection<String> heldVariables) {
    return Json.object().put("boundary", word).put("held_keys", Json.strings(heldVariables));
  }

  public boolean isAtLeast(Boundary other) {
    return compareTo(other) >= 0;
  }

  public String word() {
    return word;
  }
}
