/** Reports the tool calls that frameworks make inside the process. */
@NullMarked
package dev.docket.javaagent.tool;

import org.jspecify.annotations.NullMarked;
