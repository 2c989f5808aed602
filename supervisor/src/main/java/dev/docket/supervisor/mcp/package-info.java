/**
 * The processes that an MCP client starts: the wrapper round a stdio server, and the way from
 * Docket's own server to a live run.
 */
@NullMarked
package dev.docket.supervisor.mcp;

import org.jspecify.annotations.NullMarked;
