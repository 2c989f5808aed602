package dev.docket.gateway.endpoint;

import dev.docket.gateway.admission.Refusal;
import dev.docket.gateway.provider.ErrorShape;
import dev.docket.gateway.server.Reply;
import io.netty.handler.codec.http.HttpHeaders;

/** What particular clients need in order to take a refusal as final. */
final class ClientQuirks {
  private ClientQuirks() {}

  /** A refusal in a provider's shape, for the client that sent these headers. */
  static Reply refusal(HttpHeaders client, ErrorShape shape, Refusal refusal) {
    return forCodex(client, refusal, Reply.refusal(shape, forOpencode(client, refusal)));
  }

  /** opencode retries when a message holds a number such as 500 or 429, which an amount may. */
  private static Refusal forOpencode(HttpHeaders client, Refusal refusal) {
    return client.get("user-agent", "").contains("opencode") && refusal.cap() != null
        ? Refusal.lasting(
            refusal.status(), refusal.code(), "the cap " + refusal.code() + " is spent")
        : refusal;
  }

  /** Codex retries every refusal but a 400. */
  private static Reply forCodex(HttpHeaders client, Refusal refusal, Reply reply) {
    return client.get("originator", "").startsWith("codex") && refusal.retryAfterSeconds() == null
        ? reply.withStatus(400)
        : reply;
  }
}
