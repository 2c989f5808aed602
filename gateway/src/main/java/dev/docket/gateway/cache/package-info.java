/** Answers a repeated request from memory. It knows nothing of sockets. */
@NullMarked
package dev.docket.gateway.cache;

import org.jspecify.annotations.NullMarked;
