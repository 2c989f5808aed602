package dev.docket.gateway.provider;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A model vendor.
 *
 * @param origin its public API; null if every customer has their own
 * @param sdkPath the part of its paths that its SDKs expect inside the base URL
 * @param apiPath what its API's paths begin with, added for clients that leave it out
 * @param variables the environment variables from which clients take its base URL
 * @param priceLists the providers under which its models are looked up, in order
 */
public record Provider(
    String name,
    @Nullable String origin,
    String sdkPath,
    String apiPath,
    List<String> variables,
    List<String> priceLists,
    ErrorShape errors) {
  private static final List<String> MAKERS =
      List.of("openai", "anthropic", "gemini", "deepseek", "xai", "mistral");

  public static final Provider OPENAI =
      new Provider(
          "openai",
          "https://api.openai.com",
          "/v1",
          "/v1",
          List.of("OPENAI_BASE_URL", "OPENAI_API_BASE"),
          MAKERS,
          ErrorShape.OPENAI);
  public static final Provider ANTHROPIC =
      new Provider(
          "anthropic",
          "https://api.anthropic.com",
          "",
          "/v1",
          List.of("ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE", "ANTHROPIC_API_URL"),
          MAKERS,
          ErrorShape.ANTHROPIC);
  public static final Provider GEMINI =
      new Provider(
          "gemini",
          "https://generativelanguage.googleapis.com",
          "",
          "/v1beta",
          List.of("GOOGLE_GEMINI_BASE_URL", "GEMINI_API_BASE_URL", "GEMINI_API_BASE"),
          MAKERS,
          ErrorShape.GOOGLE);
  public static final Provider VERTEX =
      new Provider(
          "vertex",
          "https://aiplatform.googleapis.com",
          "",
          "/v1",
          List.of("GOOGLE_VERTEX_BASE_URL", "ANTHROPIC_VERTEX_BASE_URL"),
          List.of("gemini", "anthropic"),
          ErrorShape.GOOGLE);
  public static final Provider AZURE =
      new Provider(
          "azure",
          null,
          "",
          "",
          List.of("AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_BASE_URL", "AZURE_API_BASE"),
          List.of("azure", "openai", "anthropic", "deepseek", "xai"),
          ErrorShape.OPENAI);
  public static final Provider BEDROCK =
      new Provider(
          "bedrock",
          "https://bedrock-runtime.us-east-1.amazonaws.com",
          "",
          "",
          List.of("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "ANTHROPIC_BEDROCK_BASE_URL"),
          List.of("bedrock"),
          ErrorShape.BEDROCK);
  public static final Provider OLLAMA =
      new Provider(
          "ollama",
          "http://127.0.0.1:11434",
          "",
          "",
          List.of("OLLAMA_BASE_URL", "OLLAMA_API_BASE"),
          List.of("ollama"),
          ErrorShape.OLLAMA);

  public static final List<Provider> KNOWN =
      List.of(
          OPENAI,
          ANTHROPIC,
          GEMINI,
          VERTEX,
          AZURE,
          BEDROCK,
          compatible("deepseek", "https://api.deepseek.com", "", ""),
          compatible("mistral", "https://api.mistral.ai", "", "/v1"),
          compatible("groq", "https://api.groq.com", "", "/openai/v1"),
          compatible("openrouter", "https://openrouter.ai", "/api/v1", "/api/v1"),
          compatible("xai", "https://api.x.ai", "/v1", "/v1"),
          OLLAMA);

  private static final Map<String, String> HOSTS =
      Map.of(
          "(.+\\.)?api\\.openai\\.com", "openai",
          "(.+-)?aiplatform(\\..+\\.rep)?\\.googleapis\\.com", "vertex",
          ".+\\.(openai|services\\.ai|cognitiveservices)\\.azure\\.com", "azure",
          "bedrock-runtime(-fips)?\\.[a-z0-9-]+\\.amazonaws\\.com", "bedrock",
          "api(\\.eu|\\.us)\\.mistral\\.ai", "mistral");

  private static Provider compatible(String name, String origin, String sdkPath, String apiPath) {
    String prefix = name.toUpperCase(Locale.ROOT);
    return new Provider(
        name,
        origin,
        sdkPath,
        apiPath,
        List.of(prefix + "_BASE_URL", prefix + "_API_BASE"),
        List.of(name),
        ErrorShape.OPENAI);
  }

  /** The known provider of that name, or else an OpenAI-compatible one of the user's own. */
  public static Provider named(String name) {
    return KNOWN.stream()
        .filter(provider -> provider.name.equals(name))
        .findFirst()
        .orElseGet(
            () ->
                new Provider(
                    name,
                    null,
                    "/v1",
                    "/v1",
                    List.of(),
                    Stream.concat(Stream.of(name), MAKERS.stream()).toList(),
                    ErrorShape.OPENAI));
  }

  /** The vendor whose public API a host belongs to, if any. */
  public static @Nullable Provider ofHost(String anyCase) {
    String host = anyCase.toLowerCase(Locale.ROOT);
    for (Provider provider : KNOWN) {
      if (("https://" + host).equals(provider.origin)) {
        return provider;
      }
    }
    return HOSTS.entrySet().stream()
        .filter(rule -> host.matches(rule.getKey()))
        .map(rule -> named(rule.getValue()))
        .findFirst()
        .orElse(null);
  }

  /** Whether it reports a chat stream's usage only when asked to. Mistral refuses the asking. */
  public boolean needsUsageOption() {
    return !name.equals("mistral") && !name.equals("openrouter");
  }

  /** By name. The comparison that a record generates would add 20 ms to every start. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Provider that && name.equals(that.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }
}
