package dev.docket.mcpserver;

import java.io.IOException;

/** One of the SDK's two stacks, neither of which answers the other's clients. */
interface Era {
  /** The messages that answer a request, which is a line of JSON. */
  reactor.core.publisher.Flux<?> answer(String request) throws IOException;
}
