package dev.docket.mcpserver;

import dev.docket.ledger.json.Json;
import java.io.IOException;

/** One tool of the server, in the terms of neither protocol era. */
interface Tool {
  /** What clients are told of a tool. */
  record Definition(
      String name, String description, Schema input, Schema output, boolean readOnly) {}

  Definition definition();

  /**
   * Does the work. The arguments fit the input schema.
   *
   * @throws BadInputException with words for the model, if it cannot be done
   */
  Json call(Json arguments) throws IOException;
}
