package dev.docket.supervisor.cli;

import static java.util.Objects.requireNonNull;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.policy.Kind;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Makes a bad value of a flag a usage error. */
final class Flags {
  private Flags() {}

  /**
   * The parsed value.
   *
   * @param flag put in front of the parser's complaint; empty if that names the flag itself
   */
  static <T> T parse(@Nullable CommandSpec command, String flag, Supplier<T> parser) {
    try {
      return parser.get();
    } catch (BadInputException e) {
      throw new ParameterException(
          requireNonNull(command).commandLine(), (flag + " " + e.getMessage()).strip());
    }
  }

  static <T> T parse(@Nullable CommandSpec command, String flag, Kind<T> kind, String value) {
    return parse(command, flag, () -> kind.parse(Json.of(value)));
  }
}
