package dev.docket.supervisor.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;

/** The commented policy that {@code docket init} writes. */
public final class StarterPolicy {
  @SuppressWarnings("InlineFormatString") // A page of text reads better apart from the code.
  private static final String TEMPLATE =
      """
      # A Docket policy. Apply it with: docket run -p %s -- <your agent>
      # Every key is optional, and a flag beats the file.

      [policy]
      name = %s

      [caps]
      max_usd = "%s"
      # max_tokens = 2000000       # input plus output
      # max_model_calls = 200
      # max_wall_seconds = 1800
      warn_at = 0.8                # record a warning at this share of a cap
      on_breach = "kill"           # "deny" refuses further calls and lets the agent live
      grace_seconds = 5            # between TERM and KILL
      # hard = true                # never cross: a call goes only if its worst case fits

      [models]
      # Globs, blind to case. Deny wins, and an allow list excludes the rest.
      allow = []
      deny = []
      # free = ["local/*"]         # models that cost you nothing
      """;

  private StarterPolicy() {}

  public static void write(Path file, String name, Money cap, boolean overwrite) {
    // A JSON string with only quotes and backslashes escaped is a TOML string too.
    String quoted = new String(Canonical.of(Json.of(Printable.of(name))), UTF_8);
    String text =
        String.format(
            Locale.ROOT,
            TEMPLATE,
            Printable.of(file.toString()),
            quoted,
            Kind.MONEY.writer().apply(cap).textOr(""));
    try {
      Files.writeString(
          file,
          text,
          overwrite ? StandardOpenOption.CREATE : StandardOpenOption.CREATE_NEW,
          StandardOpenOption.TRUNCATE_EXISTING);
    } catch (FileAlreadyExistsException e) {
      throw new BadInputException(file + " already exists; pass --force to replace it");
    } catch (IOException e) {
      throw new BadInputException("cannot write " + file + ": " + BadInputException.cause(e));
    }
  }
}
