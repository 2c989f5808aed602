package dev.docket.mcpserver;

import dev.docket.ledger.json.Json;
import java.io.IOException;

/** The run that the server is inside. */
public interface LiveRun {
  LiveRun NONE =
      new LiveRun() {
        @Override
        public Json budget() throws IOException {
          throw new IOException(
              "this server is not inside a run; start its client under `docket run`, or set"
                  + " DOCKET_PROXY_URL");
        }

        @Override
        public Json note(String message) throws IOException {
          return budget();
        }
      };

  /** What the run has used and has left. */
  Json budget() throws IOException;

  /** Records a note as the agent's, and returns its {@code seq} and {@code hash}. */
  Json note(String message) throws IOException;
}
