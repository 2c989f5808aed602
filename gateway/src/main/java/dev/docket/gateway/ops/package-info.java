/** What a running gateway tells probes and monitoring: liveness, readiness and metrics. */
@NullMarked
package dev.docket.gateway.ops;

import org.jspecify.annotations.NullMarked;
