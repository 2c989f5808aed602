/**
 * Carries a request to an upstream and its answer back, with nothing sent before its events are
 * written.
 */
@NullMarked
package dev.docket.gateway.relay;

import org.jspecify.annotations.NullMarked;
