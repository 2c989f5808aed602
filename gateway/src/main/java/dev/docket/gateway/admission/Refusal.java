package dev.docket.gateway.admission;

import org.jspecify.annotations.Nullable;

/**
 * Why a call does not go.
 *
 * @param code for programs; a cap's name if a cap is the cause
 * @param retryAfterSeconds when to try again; null if trying again is no use
 */
public record Refusal(int status, String code, String message, @Nullable Long retryAfterSeconds) {
  public static final int CAP_SPENT = 402;

  public static Refusal lasting(int status, String code, String message) {
    return new Refusal(status, code, message, null);
  }

  public static Refusal passing(String code, String message) {
    return new Refusal(503, code, message, 1L);
  }

  public @Nullable String cap() {
    return status == CAP_SPENT ? code : null;
  }
}
