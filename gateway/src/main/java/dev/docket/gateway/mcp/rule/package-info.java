/** Which tools may be called, with which arguments, and as first defined. */
@NullMarked
package dev.docket.gateway.mcp.rule;

import org.jspecify.annotations.NullMarked;
