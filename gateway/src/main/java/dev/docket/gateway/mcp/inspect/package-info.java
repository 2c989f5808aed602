/**
 * The one path on which every MCP message is judged and recorded, whatever its transport. It runs
 * on the gateway's thread.
 */
@NullMarked
package dev.docket.gateway.mcp.inspect;

import org.jspecify.annotations.NullMarked;
