package dev.docket.mcpserver;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.text.BadInputException;
import java.io.IOException;

record NoteTool(LiveRun run) implements Tool {
  private static final int LONGEST = 100_000;
  private static final Schema OUTPUT =
      new Schema()
          .with("seq", "integer", "The note's place in the ledger.")
          .with("hash", "string", "The hash of its event.");

  @Override
  public Definition definition() {
    return new Definition(
        "add_note",
        "Add a note to the live run's ledger. It is marked as the agent's own word, and cannot be"
            + " removed.",
        new Schema().with("message", "string", "The note, up to 100,000 characters."),
        OUTPUT,
        false);
  }

  @Override
  public Json call(Json arguments) throws IOException {
    String message = arguments.get("message").textOr("");
    if (message.isBlank() || message.length() > LONGEST) {
      throw new BadInputException("a note has from 1 to 100,000 characters");
    }
    return OUTPUT.select(run.note(message));
  }
}
