package dev.docket.javaagent.link;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Tells model calls from other traffic. It needs no supervisor, since that may be gone. */
public final class ModelTraffic {
  private static final int OLLAMA_PORT = 11434;
  private static final Pattern PROVIDER =
      Pattern.compile(
          "(?:(?:.+\\.)?api\\.(?:openai\\.com|anthropic\\.com|deepseek\\.com|groq\\.com|x\\.ai|(?:eu\\.|us\\.)?mistral\\.ai)|openrouter\\.ai|.+\\.openai\\.azure\\.com"
              + "|(?:generativelanguage|(?:.+-)?aiplatform(?:\\..+\\.rep)?)\\.googleapis\\.com|bedrock-runtime(?:-fips)?\\.[a-z0-9-]+\\.amazonaws\\.com)\\.?");
  private static final Pattern MODEL_PATH =
      Pattern.compile(
          ".*(?:/chat/completions|/(?:v\\d\\w*|openai|deployments/[^/]+)/(?:completions|responses|embeddings|images/generations|audio/transcriptions)"
              + "|(?::|%3[aA])(?:(?:streamG|g)enerateContent|embedContent|batchEmbedContents|(?:streamR|r)awPredict)|/model/.+/(?:converse(?:-stream)?|invoke(?:-with-response-stream)?))/?");

  /** Paths that other services use as well. */
  private static final Pattern SHARED_PATH =
      Pattern.compile(".*(?:/v1/messages|/api/(?:chat|generate|embed(?:dings)?))/?");

  private static final Pattern SOCKET_PATH =
      Pattern.compile(".*(?:/(?:v1|openai)/(?:realtime|responses)|BidiGenerateContent)/?");

  private ModelTraffic() {}

  /**
   * Whether a request is for a model.
   *
   * @param hasHeader whether the request has, or may yet be given, a header
   */
  public static boolean matches(String method, Target target, Predicate<String> hasHeader) {
    if (PROVIDER.matcher(target.host()).matches()) {
      return true;
    } else if (!method.equalsIgnoreCase("POST")) {
      return SOCKET_PATH.matcher(target.path()).matches() && hasHeader.test("upgrade");
    }
    // Without TLS a detour breaks nothing, and the gateway can look for a model in the body.
    return MODEL_PATH.matcher(target.path()).matches()
        || (SHARED_PATH.matcher(target.path()).matches()
            && (!target.tls()
                || target.port() == OLLAMA_PORT
                || target.host().contains("ollama")
                || hasHeader.test("anthropic-version")));
  }
}
