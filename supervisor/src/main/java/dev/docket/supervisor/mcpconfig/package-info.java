/**
 * Puts docket mcp into MCP clients' configuration files, and takes it out, touching no other byte.
 */
@NullMarked
package dev.docket.supervisor.mcpconfig;

import org.jspecify.annotations.NullMarked;
