package dev.docket.ledger.json;

/** Text that is not JSON this format reads, or a value that has no canonical form. */
public final class MalformedJsonException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public MalformedJsonException(String reason) {
    super(reason, null, false, false);
  }

  /** The reason, which is never null. */
  public String reason() {
    return String.valueOf(getMessage());
  }
}
