package dev.docket.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;

/** How a process ended. */
public record Result(int exit, String out, String err) {
  public Json json() {
    return JsonReader.parse(out);
  }

  /** This result, once its exit code has been checked. */
  @CanIgnoreReturnValue
  public Result expect(int code) {
    assertThat(exit).as("exit code; stdout:%n%s%nstderr:%n%s", out, err).isEqualTo(code);
    return this;
  }
}
