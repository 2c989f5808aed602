package dev.docket.mcpserver;

import dev.docket.ledger.json.Json;
import java.io.IOException;

/** The run that the server is inside. */
public interface LiveRun {
  /** What the run has used and has left. */
  Json budget() throws IOException;

  /** Records a note as the agent's, and returns its {@code seq} and {@code hash}. */
  Json note(String message) throws IOException;
}
