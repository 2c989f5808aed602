package dev.docket.gateway.dialect;

import dev.docket.ledger.price.Item;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a request is, judged by its method and path alone. Paths are matched by their ends, since
 * providers serve each other's APIs under prefixes of their own.
 *
 * @param dialect how to meter it; null if it is free or cannot be metered
 * @param model the model that the path names, if it names one
 */
public record Operation(Kind kind, @Nullable Dialect dialect, @Nullable String model) {
  /** Whether a call costs money, and whether its answer says how much. */
  public enum Kind {
    FREE,
    METERED,
    UNMETERABLE
  }

  private record Rule(Pattern path, @Nullable Dialect dialect) {
    Rule(String path, @Nullable Dialect dialect) {
      this(Pattern.compile(".*" + path + "/?"), dialect);
    }
  }

  private static final Operation FREE = new Operation(Kind.FREE, null, null);
  private static final Operation UNMETERABLE = new Operation(Kind.UNMETERABLE, null, null);
  private static final Pattern MODEL_IN_PATH =
      Pattern.compile(
          "/model/(.+)/[a-z-]+/?$|/(?:models|tunedModels|endpoints)/([^/:]+):|/deployments/([^/]+)/");

  /** The first rule that fits decides; one without a dialect is free. */
  private static final List<Rule> POSTS =
      List.of(
          new Rule("/threads/[^/]+/messages", null),
          new Rule("/model/.+/converse(?:-stream)?", new BedrockConverse()),
          new Rule("/model/.+/invoke(?:-with-response-stream)?", new BedrockInvoke()),
          new Rule("/chat/completions", new ChatCompletions(true)),
          new Rule("/completions", new ChatCompletions(false)),
          new Rule("/(?:responses|responses/compact|decisions)", new Responses()),
          new Rule("/messages", new AnthropicMessages()),
          new Rule("/count-tokens:rawPredict", null),
          new Rule(
              "/publishers/anthropic/models/[^/]+:(?:streamR|r)awPredict", new AnthropicMessages()),
          new Rule("/v1internal:(?:streamG|g)enerateContent", new Gemini(true, "request.")),
          new Rule("/v1internal:(?:load|onboard|retrieve|list|record|fetch|get|set)\\w+", null),
          new Rule(":(?:streamG|g)enerateContent", new Gemini(true)),
          new Rule(":(?:embedContent|batchEmbedContents)", new Gemini(false)),
          new Rule("/interactions", new GeminiInteractions()),
          new Rule("/api/(?:chat|generate)", new Ollama(true)),
          new Rule("/api/embed(?:dings)?", new Ollama(false)),
          new Rule("/embeddings", new OpenAiMedia(false, Item.OUTPUT)),
          new Rule("/images/(?:generations|edits)", new OpenAiMedia(true, Item.OUTPUT_IMAGE)),
          new Rule("/audio/transcriptions", new OpenAiMedia(true, Item.OUTPUT)),
          new Rule(
              "(?:/count[_-]tokens|/input_tokens|:countTokens|:computeTokens|/moderations|/cancel|/files|/chat/completions/chatcmpl[^/]+)",
              null),
          new Rule(
              "/(?:conversations(?:/[^/]+(?:/items)?)?|uploads(?:/[^/]+/(?:parts|complete))?|api/(?:show|pull|push|create|copy))",
              null));

  private static final Map<String, Operation> RECENT = new ConcurrentHashMap<>();

  /**
   * Classifies a request. A POST that is not known to be free is taken to cost money.
   *
   * @param path percent-decoded, without its query
   */
  public static Operation of(String method, String path) {
    if (!method.equalsIgnoreCase("POST")) {
      return FREE;
    }
    if (RECENT.size() > 256) {
      RECENT.clear();
    }
    return RECENT.computeIfAbsent(path, Operation::ofPost);
  }

  private static Operation ofPost(String path) {
    for (Rule rule : POSTS) {
      if (rule.path().matcher(path).matches()) {
        return rule.dialect() == null
            ? FREE
            : new Operation(Kind.METERED, rule.dialect(), modelIn(path));
      }
    }
    return UNMETERABLE;
  }

  private static @Nullable String modelIn(String path) {
    Matcher model = MODEL_IN_PATH.matcher(path);
    return model.find()
        ? Stream.of(model.group(1), model.group(2), model.group(3))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null)
        : null;
  }
}
