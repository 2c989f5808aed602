package dev.docket.supervisor.launch;

import dev.docket.gateway.provider.BaseUrl;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Points one agent at the gateway without editing any of the user's files. */
public interface Adapter {
  /** Makes the private directory for files that the agent is given; it goes when the run ends. */
  @FunctionalInterface
  interface Folder {
    Path get() throws IOException;
  }

  /** The endpoints that the agent's own settings name, by route. They become the upstreams. */
  default Map<String, BaseUrl> upstreams() {
    return Map.of();
  }

  /**
   * The command line to run.
   *
   * @param variables the child's whole environment, the run's included, which this may change
   */
  List<String> redirect(Map<String, String> variables, Folder folder) throws IOException;
}
