/**
 * How a process finds the run that it is inside, or starts a side-car supervisor. Plain JDK code,
 * for the Java agent and the MCP wrapper alike.
 */
@NullMarked
package dev.docket.javaagent.join;

import org.jspecify.annotations.NullMarked;
