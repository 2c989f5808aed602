/** Small conventions over Netty that both sides of the gateway share. */
@NullMarked
package dev.docket.gateway.net;

import org.jspecify.annotations.NullMarked;
