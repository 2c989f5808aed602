/**
 * The boundary between an agent and its providers. {@link dev.docket.gateway.Gateway} puts its
 * parts together.
 */
@NullMarked
package dev.docket.gateway;

import org.jspecify.annotations.NullMarked;
