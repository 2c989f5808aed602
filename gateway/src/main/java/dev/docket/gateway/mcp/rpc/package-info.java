/** JSON-RPC messages as raw bytes: read in place, so that what is forwarded is what was sent. */
@NullMarked
package dev.docket.gateway.mcp.rpc;

import org.jspecify.annotations.NullMarked;
