/**
 * Makes the gateway misbehave on purpose, reproducibly, so that an agent can be tried against it.
 */
@NullMarked
package dev.docket.gateway.fault;

import org.jspecify.annotations.NullMarked;
