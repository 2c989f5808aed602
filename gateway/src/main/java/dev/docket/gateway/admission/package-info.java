/**
 * Decides whether a call may go, must wait or is refused. It knows nothing of HTTP, and runs on the
 * gateway's one thread.
 */
@NullMarked
package dev.docket.gateway.admission;

import org.jspecify.annotations.NullMarked;
