/** The gateway's side towards providers: pooled connections, TLS, and the company's proxy. */
@NullMarked
package dev.docket.gateway.upstream;

import org.jspecify.annotations.NullMarked;
