package dev.docket.gateway.provider;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteTest {
  @ParameterizedTest
  @CsvSource({
    "openai,http://h,/v1/chat/completions,/v1/chat/completions",
    "openai,http://h/,/chat/completions,/v1/chat/completions",
    "openai,http://h/v1/,/v1/chat/completions,/v1/chat/completions",
    "openai,http://h/api/v3,/v1/responses?a=1,/api/v3/responses?a=1",
    "anthropic,http://h,/messages,/v1/messages",
    "anthropic,http://h/proxy,/v1/messages,/proxy/v1/messages",
    "anthropic,http://h/proxy,/messages,/proxy/v1/messages",
    "anthropic,http://h/v1,/messages,/v1/messages",
    "gemini,http://h,/models/m:generateContent,/v1beta/models/m:generateContent",
    "groq,http://h,/openai/v1/chat/completions,/openai/v1/chat/completions",
    "openrouter,http://h/or,/api/v1/chat/completions,/or/chat/completions",
    "local,http://h/v1?k=1,/v1/models?a=2,/v1/models?a=2&k=1"
  })
  void anUpstreamStandsWhereTheSdksBaseUrlWould(
      String provider, String upstream, String target, String expected) {
    assertThat(
            Route.to(Provider.named(provider), BaseUrl.parse(upstream, "test"), true)
                .target(target))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "global,aiplatform.googleapis.com",
    "us-east5,us-east5-aiplatform.googleapis.com",
    "eu,aiplatform.eu.rep.googleapis.com",
    "evil.test,aiplatform.googleapis.com"
  })
  void vertexGoesToTheLocationInThePath(String location, String host) {
    Route route = Route.to(Provider.VERTEX, BaseUrl.parse(Provider.VERTEX.origin(), "test"), false);
    assertThat(route.origin("/v1/projects/p/locations/" + location + "/publishers").host())
        .isEqualTo(host);
  }
}
