/**
 * How each API states its usage. A dialect is bytes in, usage out, and knows nothing of sockets.
 */
@NullMarked
package dev.docket.gateway.dialect;

import org.jspecify.annotations.NullMarked;
