package dev.docket.ledger.receipt;

/** The two tags that a receipt can carry. */
public final class ReceiptFormat {
  /** Every row's cost follows from its three token counts and its model's one tariff. */
  public static final String V1 = "docket/receipt/v1";

  /** Each row names its tariff, and may have further quantities. */
  public static final String ITEMIZED = "docket/receipt/v1+itemized";

  private ReceiptFormat() {}
}
