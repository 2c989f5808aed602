package dev.docket.gateway.call;

import static java.util.Objects.requireNonNullElse;

import dev.docket.gateway.admission.Budget;
import dev.docket.gateway.admission.Spend;
import dev.docket.gateway.dialect.Dialect;
import dev.docket.gateway.dialect.RequestBody;
import dev.docket.ledger.json.Integers;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.ModelPrices;
import dev.docket.ledger.price.Rates;
import dev.docket.ledger.price.Usage;
import java.util.List;

/** The most that a request can use, and a fair guess at what it does use. */
final class Bounds {
  /** Providers wrap a prompt, and above all its tools, in text of their own. */
  private static final long WRAPPING_TOKENS = 1024;

  /** The output taken for a call of which none was seen. */
  private static final long UNSEEN_OUTPUT = 1000;

  private static final long HOSTED_SEARCHES = 10;
  private static final long CHARS_PER_TOKEN = 4;

  private final Rates ceiling;
  private final long input;
  private final long guessedInput;
  private final long choices;
  private final long searches;
  private final long limit;

  Bounds(Dialect dialect, RequestBody body, ModelPrices prices) {
    // A token is at least a byte long.
    boolean unbounded = body.refersElsewhere() || body.usesHostedTools();
    long bySize = body.length() + WRAPPING_TOKENS;
    long window = prices.contextWindow();
    // A batch of embeddings is many inputs, each with a window of its own.
    input =
        !dialect.generates()
            ? Math.max(bySize, unbounded ? window : 0)
            : unbounded ? window : Math.min(bySize, window);
    guessedInput = Math.min(tokensIn(body.length()), input);
    ceiling = prices.ceilingFor(input);
    searches = body.usesHostedTools() ? HOSTED_SEARCHES : 0;
    choices = Math.min(largest(body, dialect.outputMultipliers(), 1), 1024);
    limit =
        dialect.generates()
            ? Math.min(largest(body, dialect.outputLimits(), prices.maxOutput()), 10_000_000)
            : 0;
  }

  private static long largest(RequestBody body, List<String> paths, long fallback) {
    long largest = 0;
    for (String path : paths) {
      largest = Math.max(largest, requireNonNullElse(Integers.loose(body.member(path)), 0L));
    }
    return largest > 0 ? largest : fallback;
  }

  private static long tokensIn(long chars) {
    return Math.max(1, (chars + CHARS_PER_TOKEN - 1) / CHARS_PER_TOKEN);
  }

  /** The output limit of one choice: the request's, or else the model's. */
  long limit() {
    return limit;
  }

  Spend worstCase(long outputLimit) {
    Usage most = Usage.of(input, 0, outputLimit * choices).with(Item.WEB_SEARCH, searches);
    return new Spend(ceiling.cost(most), most.tokens());
  }

  /** The largest output limit whose worst case fits the room; zero if none does. */
  long limitWithin(Budget.Room room) {
    long low = 0;
    long high = limit;
    while (low < high) {
      long middle = (low + high + 1) / 2;
      if (room.tooSmallFor(worstCase(middle)) == null) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** Fills in what an answer did not report. It never lowers a count that the answer did give. */
  Usage estimate(Usage reported, long textChars) {
    long output =
        textChars > 0
            ? tokensIn(textChars)
            : reported.output() > 1 ? 0 : Math.min(limit, UNSEEN_OUTPUT);
    return reported
        .with(Item.INPUT, reported.input() > 0 ? reported.input() : guessedInput)
        .with(Item.OUTPUT, Math.max(reported.output(), output));
  }
}
