/**
 * The MCP proxy's transports: remote servers, servers that the gateway starts, and wrappers. Each
 * hands its messages to an inspector.
 */
@NullMarked
package dev.docket.gateway.mcp;

import org.jspecify.annotations.NullMarked;
