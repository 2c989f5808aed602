/**
 * The gateway's side towards agents: the listener, each connection's requests, and the token that
 * guards them.
 */
@NullMarked
package dev.docket.gateway.server;

import org.jspecify.annotations.NullMarked;
