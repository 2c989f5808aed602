package dev.docket.gateway;

import dev.docket.gateway.admission.Caps;
import dev.docket.gateway.admission.ModelRules;
import dev.docket.gateway.endpoint.Custody;
import dev.docket.gateway.provider.Route;
import dev.docket.gateway.upstream.HostFiles;
import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.text.Glob;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What a gateway is told by its run.
 *
 * @param routes by name
 * @param free the models that the user declares to cost nothing
 * @param syncAlways whether calls wait for the disk, and not only for the operating system
 * @param silence how long an upstream may send nothing
 * @param environment where proxy and CA settings are read
 */
public record GatewaySettings(
    String token,
    Map<String, Route> routes,
    Caps caps,
    Resilience resilience,
    ModelRules models,
    PriceTable prices,
    List<Glob> free,
    boolean recordBodies,
    boolean syncAlways,
    Duration silence,
    HostFiles hostFiles,
    Custody custody,
    Map<String, String> environment) {
  @Override
  public String toString() {
    return "GatewaySettings" + routes.keySet();
  }
}
