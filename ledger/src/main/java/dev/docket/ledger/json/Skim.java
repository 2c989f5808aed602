package dev.docket.ledger.json;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Which members a reader leaves out, by name and at any depth. */
public final class Skim {
  public static final Skim NOTHING = new Skim(Set.of(), Set.of());

  private final Map<String, Treatment> byName = new HashMap<>();

  enum Treatment {
    SKIP,
    SKIM,
    KEEP_WHOLE
  }

  /**
   * Names the members to leave out.
   *
   * @param keptWhole members within which names are somebody else's, so that none is left out
   */
  public Skim(Set<String> skipped, Set<String> keptWhole) {
    skipped.forEach(name -> byName.put(name, Treatment.SKIP));
    keptWhole.forEach(name -> byName.put(name, Treatment.KEEP_WHOLE));
  }

  Treatment of(String name) {
    return byName.isEmpty() ? Treatment.SKIM : byName.getOrDefault(name, Treatment.SKIM);
  }
}
