package dev.docket.supervisor.process;

import dev.docket.ledger.text.BadInputException;
import java.util.List;
import java.util.Map;

/** The launcher sets a UTF-8 locale for Docket's own sake; a child gets the user's back. */
public final class UserLocale {
  private static final String SAVED = "DOCKET_USER_LC_ALL";

  private UserLocale() {}

  public static void restore(Map<String, String> variables) {
    String locale = variables.remove(SAVED);
    if (locale != null) {
      variables.compute("LC_ALL", (name, ours) -> locale.isEmpty() ? null : locale);
    }
  }

  /**
   * Checks that a command can be passed on.
   *
   * @throws BadInputException if Java has spoiled one of its words
   */
  public static void requireIntact(List<String> argv) {
    if (argv.stream().anyMatch(argument -> argument.contains("\uFFFD"))) {
      throw new BadInputException(
          "an argument has characters that Java cannot pass on in this locale; set LC_ALL=C.UTF-8");
    }
  }
}
