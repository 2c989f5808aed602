/**
 * The life of one model call, apart from the HTTP exchange that carries it: bounding, admitting,
 * pricing and recording.
 */
@NullMarked
package dev.docket.gateway.call;

import org.jspecify.annotations.NullMarked;
