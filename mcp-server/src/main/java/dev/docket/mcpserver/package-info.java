/**
 * Docket's own MCP server. A tool is one class, listed in {@link
 * dev.docket.mcpserver.DocketServer}. None can loosen a cap or change a record.
 */
@NullMarked
package dev.docket.mcpserver;

import org.jspecify.annotations.NullMarked;
