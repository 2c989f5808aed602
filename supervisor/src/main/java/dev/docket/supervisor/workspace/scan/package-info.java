/** Reads a tree: which paths are watched, what each holds, and how two readings differ. */
@NullMarked
package dev.docket.supervisor.workspace.scan;

import org.jspecify.annotations.NullMarked;
