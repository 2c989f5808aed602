/** The events that tell what changed on disk. */
@NullMarked
package dev.docket.supervisor.workspace.event;

import org.jspecify.annotations.NullMarked;
